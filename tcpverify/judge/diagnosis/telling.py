"""The cases that prove a theory, and those that tell it from a rival."""

from collections.abc import Iterable, Sequence
from functools import cached_property

import numpy as np

from tcpverify.evidence.betting import Betting
from tcpverify.evidence.observations import (
    MISSING,
    WALLET,
    Answer,
    Observations,
    Purpose,
    Settlements,
    Source,
    settlements,
)
from tcpverify.game.wagers import CATEGORIES, LINES, RANKING, WAGERS, Bet
from tcpverify.judge.compare import HAND, ORDER, QUALIFYING, SHOWDOWN, SUM, expected, marks_of
from tcpverify.oracle import choosing
from tcpverify.oracle.choosing import Hands
from tcpverify.oracle.counts import pairs_that_meet
from tcpverify.oracle.endings import ENDINGS
from tcpverify.oracle.hands import KIND, KIND_COUNT, KIND_HAND, Array, group, hand_index, rows_of_each
from tcpverify.oracle.settle import Game, total

_OF_EACH_KIND = 12  # hands, in various suits and orders
_OF_EACH_GRADE = 12  # deals, which end in several ways


class Telling:
    """Makes cases for one source, on the bets that may be placed. They hold no answers."""

    def __init__(self, seen: Observations, betting: Betting, game: Game) -> None:
        self._seen, self._betting, self._game = seen, betting, game
        self._rng = np.random.default_rng(0)

    def proving(self) -> Observations:
        """An engine that looks only at kinds of hand and orders them consistently plays the game if it agrees here."""
        if self._seen.source is Source.COMPARE:
            return self._cases([(choosing.neighbours(self._game, self._rng), Bet())])
        if not isinstance(self._seen, Settlements):
            hands = rows_of_each(KIND, _OF_EACH_KIND, self._rng)
            return self._cases([((hands, hands), Bet())])
        if "ante" not in self._betting.wagers:
            return self._situations
        order = self._cases([(choosing.showdown_neighbours(self._game, self._rng), self._betting.on(("ante",)))])
        return self._situations.joined([self._situations, order])

    def against_all(self, kinds: Sequence[int]) -> Observations:
        """Each of these kinds of hand against every kind, in either seat."""
        among = np.isin(np.arange(KIND_COUNT), kinds)
        mine, theirs = np.nonzero((among[:, None] | among) & pairs_that_meet())
        hands = choosing.of_kinds(mine, theirs, self._rng)
        return self._cases([(hands, self._betting.on(("ante",)) if isinstance(self._seen, Settlements) else Bet())])

    def apart(self, rival: Game) -> tuple[Observations, Array]:
        """Cases on which the source would show the two games to differ, and the marks of what would differ."""
        cases = self._situations
        if self._seen.source not in (Source.CLASSIFY, Source.QUALIFIES) and len(
            (hands := self._other_endings(rival))[0]
        ):
            more = self._cases([(hands, self._betting.on(("ante",)) if isinstance(self._seen, Settlements) else Bet())])
            cases = cases.joined([cases, more])
        rows = np.flatnonzero(marks := self._differences(cases, rival))
        return cases[rows], marks[rows]

    def _differences(self, cases: Observations, rival: Game) -> Array:
        game, seen, deals = self._game, self._seen, cases.deals
        if not isinstance(seen, Settlements):
            return np.asarray((expected(cases, game) != expected(cases, rival)) * np.uint32(HAND | ORDER | QUALIFYING))
        one, other = game.settle(deals), rival.settle(deals)
        wallet = total(one) + game.wallet_error(deals) != total(other) + rival.wallet_error(deals)
        if seen.itemised.any():
            marks = np.bitwise_or.reduce([(one[line] != other[line]) * np.uint32(marks_of([line])) for line in LINES])
            marks |= (wallet & (seen.amounts(WALLET) != MISSING).any()) * np.uint32(SUM)
        else:
            marks = wallet * np.uint32(marks_of(LINES) | SUM)
        ending = game.endings(deals) != rival.endings(deals)
        return np.asarray(marks | (ending & (marks & SHOWDOWN > 0)) * np.uint32(ORDER | QUALIFYING))

    @cached_property
    def _situations(self) -> Observations:
        """Every category with every ending on every set of wagers, and at the top stake; or every kind of hand."""
        betting, rng = self._betting, self._rng
        if self._seen.source is Source.COMPARE:
            return self._cases([(choosing.every_situation(self._game, rng), Bet())])
        if not isinstance(self._seen, Settlements):
            return self._cases([((KIND_HAND, KIND_HAND), Bet())])
        deals = [np.column_stack(choosing.every_situation(self._game, rng))]
        for grading in dict.fromkeys(line.grading for wager in betting.wagers for line in WAGERS[wager].lines):
            if grading is not RANKING:
                cards, grades = choosing.made_for(grading, rng, every=False)
                deals.append(hand_index(cards[rows_of_each(grades, _OF_EACH_GRADE, rng)].reshape(-1, 2, 3)))
        player, dealer = np.concatenate(deals).T
        bets = [betting.on(wagers, decision) for wagers in betting.wager_sets for decision in betting.decisions]
        bets.append(Bet.of(betting.legal({wager: betting.most(wager) for wager in betting.wagers})))
        return self._cases(((player, dealer), bet) for bet in dict.fromkeys(bets))

    def _other_endings(self, rival: Game) -> Hands:
        """A deal for each way in which the rival reads or ends one otherwise."""
        game, kinds = self._game, np.arange(KIND_COUNT)
        same = all(np.array_equal(getattr(game, n), getattr(rival, n)) for n in ("category", "strength", "qualifies"))
        if same or (isinstance(self._seen, Settlements) and "ante" not in self._betting.wagers):
            return kinds[:0], kinds[:0]
        one, other = (each.showdown(kinds[:, None], kinds) for each in (game, rival))
        mine, theirs = np.nonzero(((one != other) | (game.category != rival.category)[:, None]) & pairs_that_meet())
        order = self._rng.permutation(len(mine))[: 50 * KIND_COUNT]
        mine, theirs = mine[order], theirs[order]
        way = (game.category[mine] * len(CATEGORIES) + game.category[theirs]) * len(CATEGORIES) + rival.category[mine]
        first = group((way * ENDINGS + one[mine, theirs]) * ENDINGS + other[mine, theirs])[0]
        return choosing.of_kinds(mine[first], theirs[first], self._rng)

    def _cases(self, parts: Iterable[tuple[Hands, Bet]]) -> Observations:
        def block(hands: Hands, bet: Bet) -> Settlements:
            cards, none = choosing.in_any_order(hands, self._rng), np.zeros(len(hands[0]), int)
            return settlements(self._seen.source, Purpose.FOLLOW_UP, cards, bet, [Answer()], none)

        return Settlements.joined([block(*part) for part in parts])
