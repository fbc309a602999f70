"""The suspects to try on some wrong answers: the usual ones, and those read off the answers themselves."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np

from tcpverify.evidence.observations import HandAnswers, Observations, Settlements, Source
from tcpverify.game.spec import Spec
from tcpverify.game.wagers import CATEGORIES, LINES, RANKING, WAGERS
from tcpverify.judge.compare import HAND, ORDER, QUALIFYING
from tcpverify.judge.diagnosis.category_suspects import ace_low_readings, misreadings, usual_misreadings
from tcpverify.judge.diagnosis.cut_suspects import cap_suspects, cut_wins, meter_suspects, rounding_suspects
from tcpverify.judge.diagnosis.envy_suspects import envy_suspects
from tcpverify.judge.diagnosis.implied import ante_and_play, commonest, contradicted, implied_lines
from tcpverify.judge.diagnosis.order_suspects import moved_hands, usual_orders
from tcpverify.judge.diagnosis.pay_suspects import pay_suspects, showdown_suspects
from tcpverify.judge.diagnosis.prize_suspects import prize_suspects, prizes_paid
from tcpverify.judge.diagnosis.qualifier_suspects import qualifying_lines, usual_qualifiers
from tcpverify.judge.diagnosis.stake_suspects import stake_suspects
from tcpverify.judge.diagnosis.theory import Suspect, game_of
from tcpverify.judge.situations import Situations
from tcpverify.oracle.endings import ALONE, ENDINGS, FOLD
from tcpverify.oracle.hands import KIND_COUNT, Array, group
from tcpverify.oracle.ranking import STRAIGHT_FLUSH
from tcpverify.oracle.settle import Game

_MOST_READ = 20_000  # wrong rows, and as many others; more would only repeat them


class LineUp:
    def __init__(self, spec: Spec, seen: Observations) -> None:
        self.spec, self.seen = spec, seen
        self.refuted: set[str] = set()  # sentences that a fit should not take again
        self.recasting = True  # whether a whole category may be taken for another

    @cached_property
    def _usual(self) -> list[Suspect]:
        """The likelier come first, since the first of two equal explanations is the one given."""
        spec, source = self.spec, self.seen.source
        suspects = [*usual_misreadings(spec)]
        if source not in (Source.CLASSIFY, Source.QUALIFIES):
            suspects = [*ace_low_readings(spec), *usual_orders(spec.rules), *suspects]
        if source not in (Source.CLASSIFY, Source.COMPARE):
            suspects = [*usual_qualifiers(spec), *suspects]
        return suspects + ([*pay_suspects(spec)] if isinstance(self.seen, Settlements) else [])

    @cached_property
    def _of_stakes(self) -> list[Suspect]:
        return list(stake_suspects(self.spec))

    def sample(self, game: Game, left: Array) -> Array:
        """A few right and a few more wrong rows from every situation, so that rare ones weigh as much."""
        seen = self.seen
        if seen.source is Source.SEATS:  # its rounds cannot be split
            return np.arange(len(seen))
        cases = Situations(seen, game)
        situation = (cases.prize_category * len(CATEGORIES) + cases.dealer_category) * ENDINGS + cases.ending
        situation = ((situation * 2 + cases.ace_low) << len(WAGERS) | seen.deals.wager_set) * 2 * HAND + left
        rows = np.random.default_rng(0).permutation(np.flatnonzero(seen.answered))
        rows = rows[np.argsort(situation[rows])]
        place = np.arange(len(rows)) - np.searchsorted(situation[rows], situation[rows])
        return np.asarray(rows[place < np.where(left[rows] > 0, 6, 1)])

    def of_envy(self, game: Game) -> list[Suspect]:
        """These need no chosen case to bear them out, as none could."""
        return list(envy_suspects(self.spec, self.seen, game))

    def against(self, game: Game, left: Array, sample: Array) -> list[Suspect]:
        """Those that speak of some answer that the game, which leaves the marks `left`, gets wrong."""
        rows = sample[left[sample] > 0]
        some = self.seen[rows]
        cases, marks = Situations(some, game), contradicted(some, game, left[rows])
        suspects = [*self._usual, *self._read_from_hands(game, left)]
        if isinstance(some, Settlements):
            suspects += [*self._read_from_amounts(some, game, left), *self._of_stakes]
        suspects = [suspect for suspect in suspects if self.recasting or not suspect.recasts]
        return [suspect for suspect in suspects if (suspect.scope(cases) & marks).any()]

    def _read_from_hands(self, game: Game, left: Array) -> Iterator[Suspect]:
        seen, rows = self.seen, _thinned(np.flatnonzero(left))
        marks = np.zeros_like(left)
        marks[rows] = contradicted(seen[rows], game, left[rows])
        if isinstance(seen, HandAnswers) and seen.source is Source.CLASSIFY:
            kinds = seen.deals.player_kind
            always = np.bincount(kinds, seen.answered & (left == 0), KIND_COUNT)[kinds] == 0
            # A slip that spares some hands of a kind does not go by kinds, even where it spared none of those asked.
            slip = game.category[kinds] * len(CATEGORIES) + seen.value
            rows = np.flatnonzero(left * ~np.isin(slip, slip[(left > 0) & ~always]))
            yield from misreadings(self.spec, kinds[rows], seen.value[rows])
        if (marks & ORDER).any():
            yield from moved_hands(self.spec, seen, game, marks & ORDER > 0)
        if (marks & QUALIFYING).any():
            rows = np.union1d(rows, _thinned(np.flatnonzero(left == 0)))
            yield from qualifying_lines(self.spec, seen[rows], game, marks[rows] & QUALIFYING > 0)

    def _read_from_amounts(self, some: Settlements, game: Game, left: Array) -> Iterator[Suspect]:
        spec, endings = self.spec, game.endings(some.deals)
        won, due = implied_lines(some, game), game.settle(some.deals)
        ante = np.maximum(some.deals.stake("ante"), 1)
        on_ante, on_play = ante_and_play(some, game)
        whole = (endings != ALONE) & (on_ante % ante == 0) & (on_play % ante == 0)
        whole &= (on_ante != due["ante"]) | (on_play != due["play"])
        for ending, first, second in commonest(endings, on_ante // ante, on_play // ante, where=whole):
            yield from showdown_suspects(spec, ending, first, second, apart=bool(some.itemised.any()))
        # Dealt wins seldom reach a cap on more than one line, so they cannot show that it holds for all.
        if game_of(spec).has_a_cap or some.source.chosen:
            yield from cap_suspects(spec, some, won, due)
        yield from rounding_suspects(spec, some, game)
        for line in LINES:
            yield from meter_suspects(line, some, game, won[line])
            yield from cut_wins(spec, line, won[line], due[line])
        for line in [*(table for table in spec.pays if table != "ante_bonus"), "ante_bonus"]:  # any engine may pay one
            differs = (some.deals.stake(line) > 0) & (won[line] != due[line])
            rows = np.flatnonzero(differs & (endings != FOLD))
            for row, prize in prizes_paid(line, some[rows], game, won[line][rows]):
                yield from prize_suspects(spec, line, row, prize, self.seen)
            if LINES[line].grading is RANKING and differs.any():
                yield from self._paid_as_another(game, line, left)

    def _paid_as_another(self, game: Game, line: str, left: Array) -> Iterator[Suspect]:
        deals = self.seen.deals
        usable = np.flatnonzero((left > 0) & (deals.stake(line) > 0) & ~deals.folded)
        seen = self.seen[usable[group((deals.player_kind << len(WAGERS) | deals.wager_set)[usable])[0]]]
        assert isinstance(seen, Settlements)
        paid, kinds = implied_lines(seen, game)[line], seen.deals.player_kind
        odds = game.pays[line][: STRAIGHT_FLUSH + 1, ALONE]
        as_if = (paid[:, None] == odds * seen.deals.stake(line)[:, None]) & (
            odds != odds.take(game.category[kinds], mode="clip")[:, None]
        )
        some = as_if.any(axis=1)
        return misreadings(self.spec, kinds[some], as_if.argmax(axis=1)[some])


def _thinned(rows: Array) -> Array:
    return (
        rows if len(rows) <= _MOST_READ else np.sort(np.random.default_rng(0).choice(rows, _MOST_READ, replace=False))
    )
