"""Whether each line of each pay table is dealt as often as it should be."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from tcpverify.evidence.play import PlayedRounds
from tcpverify.game.cards import HIDDEN
from tcpverify.game.spec import Spec
from tcpverify.game.wagers import LINES, RANKING, Grading, a_hand, label
from tcpverify.oracle.graders import GRADERS, among, category_counts
from tcpverify.oracle.hands import DEAL_COUNT, Array, both_hands
from tcpverify.oracle.settle import Game
from tcpverify.stats.dependence import bets_on, is_fair_sample
from tcpverify.stats.laws import Outcome, about, binomial, times


class Prizes:
    """The player's hands are counted by every category, since one that is paid as the line below is a prize too."""

    def __init__(self, spec: Spec, game: Game) -> None:
        self._spec, self._category = spec, game.prize_category.astype(np.uint8)  # by hand
        self._lines = {LINES[name].grading: name for name in spec.pays if LINES[name].grading is not RANKING}
        self._counts = {each: np.zeros(len(each.categories), np.int64) for each in (RANKING, *self._lines)}
        self._hidden = dict.fromkeys(self._lines, 0)

    def feed(self, cards: Array, rounds: PlayedRounds | None = None) -> None:
        """Takes cards [row, 6]. If they are those of `rounds`, six cards count only where they were bet on."""
        player, dealer = both_hands(cards) if rounds is None else (rounds.deals.player, rounds.deals.dealer)
        shown = cards[:, 3] != HIDDEN
        self._add(RANKING, self._category.take(player))
        for grading in self._lines:
            due = np.ones(len(cards), bool) if rounds is None else bets_on(grading, rounds)
            self._hidden[grading] += int(np.count_nonzero(due & ~shown))
            rows = np.flatnonzero(due & shown)
            self._add(grading, GRADERS[grading].grade(player[rows], dealer[rows]))

    def _add(self, grading: Grading, categories: Array) -> None:
        self._counts[grading] += np.bincount(categories, minlength=len(grading.categories))

    @property
    def unseen(self) -> list[str]:
        """The pay tables for which no fair sample of six cards was shown."""
        return [label(line) for grading, line in self._lines.items() if not self._sampled(grading)]

    def _sampled(self, grading: Grading) -> bool:
        return is_fair_sample(int(self._counts[grading].sum()), self._hidden.get(grading, 0))

    def finish(self) -> list[Outcome]:
        return [test for grading in self._counts if self._sampled(grading) for test in self._tests(grading)]

    def _tests(self, grading: Grading) -> Iterator[Outcome]:
        named, holder, table = self._spec.told_apart(grading), "the player held", ""
        merged = partial(np.bincount, among(grading, named), minlength=len(grading.categories))
        counts = merged(weights=self._counts[grading]).astype(np.int64).tolist()
        chances = merged(weights=category_counts(grading, self._category)) / DEAL_COUNT
        if grading is not RANKING:
            holder, table = "the six cards made", f" for {label(self._lines[grading])}"
        rows = sum(counts)
        for name, count, chance in list(zip(grading.categories, counts, chances.tolist(), strict=True))[1:]:
            if name not in named:
                continue
            due = f"{about(rows * chance)} expected"
            detail = f"{holder} {a_hand(name)} {times(count)} in {rows:,} deals; {due}"
            test = binomial(label(name) + table, count, rows, chance, detail)
            yield test._replace(law=f"{test.law}; {due}", p_if_absent=2 * (1 - chance) ** rows)
