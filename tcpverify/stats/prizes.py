"""Whether each line of each pay table is dealt as often as it should be."""

from collections.abc import Iterator, Sequence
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
        # A game can withhold a jackpot only from those who bet on it, and rounds without the bet would hide that.
        self._with_a_bet = {n: np.zeros(len(RANKING.categories), np.int64) for n in spec.pays if LINES[n].jackpot}

    def feed(self, cards: Array, rounds: PlayedRounds | None = None) -> None:
        """Takes cards [row, 6]. If they are those of `rounds`, six cards count only where they were bet on."""
        player, dealer = both_hands(cards) if rounds is None else (rounds.deals.player, rounds.deals.dealer)
        shown = cards[:, 3] != HIDDEN
        self._add(RANKING, self._category.take(player))
        for line, counts in self._with_a_bet.items():
            if rounds is not None:
                counts += np.bincount(self._category.take(player[rounds.deals.stake(line) > 0]), minlength=len(counts))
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
        tests: list[Outcome] = []
        for grading in filter(self._sampled, self._counts):
            holder, table = "the player held", ""
            if grading is not RANKING:
                holder, table = "the six cards made", f" for {label(self._lines[grading])}"
            tests += self._tests(grading, self._counts[grading], self._spec.told_apart(grading)[1:], holder, table)
        for line, counts in self._with_a_bet.items():
            if counts.any():
                bet = f"with a {label(line)} bet"
                tests += self._tests(RANKING, counts, list(self._spec.pays[line]), f"{bet} the player held", f" {bet}")
                # Each prize may be too rare to be missed, where all together are not.
                paid = self._spec.pays[line]
                wins = np.array([RANKING.paid_as(each, paid) in paid for each in RANKING.categories])
                chance = float(wins @ category_counts(RANKING, self._category)) / DEAL_COUNT
                tests.append(
                    _test(f"any prize {bet}", f"{bet} the player won", int(wins @ counts), int(counts.sum()), chance)
                )
        return tests

    def _tests(self, grading: Grading, seen: Array, named: Sequence[str], holder: str, table: str) -> Iterator[Outcome]:
        """A test for each category named, which also counts its parts that are not."""
        merged = partial(np.bincount, among(grading, named), minlength=len(grading.categories))
        counts, rows = merged(weights=seen).astype(np.int64).tolist(), int(seen.sum())
        chances = (merged(weights=category_counts(grading, self._category)) / DEAL_COUNT).tolist()
        for name, count, chance in zip(grading.categories, counts, chances, strict=True):
            if name in named:
                yield _test(label(name) + table, f"{holder} {a_hand(name)}", count, rows, chance)


def _test(name: str, what: str, count: int, rows: int, chance: float) -> Outcome:
    due = f"{about(rows * chance)} expected"
    test = binomial(name, count, rows, chance, f"{what} {times(count)} in {rows:,} deals; {due}")
    return test._replace(law=f"{test.law}; {due}", p_if_absent=2 * (1 - chance) ** rows)
