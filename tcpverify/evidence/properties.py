"""Hypothesis properties. Each draws related cases, all of which must come out as the oracle says."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import permutations
from typing import Any

import numpy as np
from hypothesis import given, seed
from hypothesis import strategies as st
from hypothesis.errors import Flaky

from tcpverify.evidence.answers import UNASKED
from tcpverify.evidence.cases import NO_TERMS, Cases, Run
from tcpverify.evidence.dealing import equal_hands, spread
from tcpverify.evidence.inquiry import Inquiry
from tcpverify.evidence.isolation import isolated_hypothesis, quiet_settings
from tcpverify.evidence.stakes import Betting
from tcpverify.game.terms import Decision, Terms
from tcpverify.oracle.hands import KIND, Array, card_bits
from tcpverify.oracle.ranking import ACE_TWO_THREE, KING_ACE_TWO, STRAIGHT, THREE_OF_A_KIND
from tcpverify.oracle.settle import Game

_SUIT_NAMINGS = np.array(list(permutations(range(4))), np.uint8)
_MOST_SHRINKS = 150  # calls to the engine, which may be slow

Case = tuple[str, Array, Array, Terms]  # op, the players' cards, the dealers', and the terms


@lru_cache(256)
def _below(count: int) -> st.SearchStrategy[int]:
    return st.integers(0, count - 1)


@dataclass
class Drawing:
    """Draws cards and stakes. Everything shrinks toward weak hands, low stakes and sorted cards."""

    game: Game
    betting: Betting
    data: Any = None

    _pools: dict[bytes, tuple[Array, Array]] = field(default_factory=dict)

    def number(self, count: int) -> int:
        return int(self.data.draw(_below(count)))

    def hand(self, kinds: Array | None = None, *apart_from: int) -> int:
        """By category first, so that rare hands come up as often as common ones."""
        if kinds is None:
            kinds = np.minimum(self.game.category, 5) == self.number(6)
        if (key := kinds.tobytes()) not in self._pools:
            hands = np.flatnonzero(kinds.take(KIND))
            hands = hands[np.argsort(self.game.strength[KIND[hands]], kind="stable")]
            self._pools[key] = hands, card_bits()[hands]
        hands, bits = self._pools[key]
        pool = hands[bits & np.bitwise_or.reduce(card_bits()[list(apart_from)]) == 0]
        return int(pool[self.number(len(pool))]) if len(pool) else self.hand(None, *apart_from)

    def cards(self, *hands: int) -> Array:
        return spread(np.array(hands), np.array([self.number(6) for _ in hands]))

    def terms(self, decision: Decision = "play", wagers: tuple[str, ...] = ()) -> Terms:
        amounts = self.betting.amounts
        if not self.betting.wagers:
            return NO_TERMS
        return Terms.of(
            {wager: amounts[self.number(len(amounts))] for wager in wagers or self.betting.wagers}, decision
        )

    def settled(self, player: int, dealer: int, decision: Decision = "play") -> list[Case]:
        return [("settle", self.cards(player), self.cards(dealer), self.terms(decision))]

    def compared(self, first: Array, second: Array) -> list[Case]:
        """Both ways round, through whichever op shows the order."""
        both, swapped = np.concatenate([first, second]), np.concatenate([second, first])
        wagers = ("ante",) if "ante" in self.betting.wagers else ()
        return [("compare", both, swapped, NO_TERMS), ("settle", both, swapped, self.terms(wagers=wagers))]


def _total_order(draw: Drawing) -> list[Case]:
    a = draw.hand()
    b = draw.hand(None, a)
    cards = draw.cards(a, b, draw.hand(None, a, b))
    return draw.compared(cards, cards[[1, 2, 0]])


def _blind_to_suits_and_order(draw: Drawing) -> list[Case]:
    a = draw.hand()
    b = draw.hand(None, a)
    cards = draw.cards(a, b, a, b)
    cards[2:] = cards[2:] & ~np.uint8(3) | _SUIT_NAMINGS[draw.number(24)][cards[2:] & 3]
    return [*draw.compared(cards[::2], cards[1::2]), ("classify", cards, cards, NO_TERMS)]


def _ace_low(draw: Drawing) -> list[Case]:
    a = draw.hand(ACE_TWO_THREE | KING_ACE_TWO)
    cards = draw.cards(a, draw.hand(None, a))
    return [*draw.compared(cards[:1], cards[1:]), ("classify", cards, cards, NO_TERMS)]


def _qualifying(draw: Drawing) -> list[Case]:
    dealer = draw.hand(draw.game.qualifies == draw.number(2))
    cases = draw.settled(draw.hand(None, dealer), dealer)
    return [*cases, ("qualifies", cases[0][2], cases[0][2], NO_TERMS)]


def _ties(draw: Drawing) -> list[Case]:
    player = draw.hand(draw.game.qualifies & (draw.game.category != THREE_OF_A_KIND))
    return draw.settled(player, equal_hands()[player])


def _highest_only(draw: Drawing) -> list[Case]:
    player = draw.hand(draw.game.category >= THREE_OF_A_KIND)
    return draw.settled(player, draw.hand(None, player))


def _bonus_without_a_win(draw: Drawing) -> list[Case]:
    game = draw.game
    player = draw.hand(game.category >= STRAIGHT)
    mine = game.strength[KIND[player]]
    dealers = (game.strength > mine, game.strength == mine, ~game.qualifies)
    return draw.settled(player, draw.hand(dealers[draw.number(3)], player))


def _folds(draw: Drawing) -> list[Case]:
    player = draw.hand()
    return draw.settled(player, draw.hand(None, player), "fold")


def _alone_and_together(draw: Drawing) -> list[Case]:
    player = draw.hand()
    [(op, mine, theirs, terms)] = draw.settled(player, draw.hand(None, player), ("play", "fold")[draw.number(2)])
    singles = [draw.betting.alone(wager).bets for wager in draw.betting.wagers]
    apart = [Terms.of({wager: terms.bets[wager] for wager in bets}, terms.decision) for bets in singles]
    return [(op, mine, theirs, each) for each in (terms, *apart)]


def _in_proportion(draw: Drawing) -> list[Case]:
    player = draw.hand()
    [(op, mine, theirs, terms)] = draw.settled(player, draw.hand(None, player))
    return [(op, mine, theirs, each) for each in (terms, draw.betting.together())]


PROPERTIES: tuple[tuple[str, Callable[[Drawing], list[Case]]], ...] = (
    ("hands.ordering", _total_order),
    ("hands.ordering", _blind_to_suits_and_order),
    ("hands.ace-low-straight", _ace_low),
    ("payouts.dealer-qualifies", _qualifying),
    ("payouts.ties", _ties),
    ("payouts.highest-only", _highest_only),
    ("payouts.ante-bonus", _bonus_without_a_win),
    ("payouts.fold", _folds),
    ("payouts.wagers-together", _alone_and_together),
    ("payouts.stakes", _in_proportion),
)


class _Falsified(Exception):
    pass


class _Trial:
    """One property against one engine."""

    def __init__(self, inquiry: Inquiry, game: Game, ops: set[str]) -> None:
        self.inquiry, self.game, self.ops = inquiry, game, ops
        self.finished = True
        self.simplest: Cases | None = None
        self._seen: dict[tuple[str, bytes, Terms], Cases] = {}
        self._shrinks = 0

    def check(self, cases: list[Case]) -> None:
        for op, player, dealer, terms in cases:
            key = op, player.tobytes() + dealer.tobytes(), terms
            # Answers are remembered, so that an engine which wavers cannot confuse the shrinker.
            if key not in self._seen:
                if op not in self.ops or not self.finished or self._shrinks > _MOST_SHRINKS:
                    continue
                restarts = self.inquiry.asker.restarts
                self._seen[key] = self.inquiry.ask(op, Run.PROPERTY, (player, dealer), terms)
                self._shrinks += self.simplest is not None
                self.finished = self.inquiry.asker.restarts == restarts and UNASKED not in self._seen[key].state
            asked = self._seen[key]
            bad = np.flatnonzero((asked.wrong(self.game) > 0) | (asked.state > UNASKED))
            if bad.size:
                self.simplest = asked[bad[:1]]
                raise _Falsified


def try_properties(
    inquiry: Inquiry, game: Game, betting: Betting, *, areas: set[str], examples: int, seed_value: int
) -> set[str]:
    """Adds the cases tried to the inquiry; gives the checks whose properties could not be finished."""
    ops = {op for op in inquiry.ledgers if inquiry.offers(op) and (op != "settle" or betting.wagers)}
    chosen = [
        (check, cases_of)
        for check, cases_of in PROPERTIES
        if check.partition(".")[0] in areas and ("settle" in ops or check.startswith("hands"))
    ]
    drawing, unfinished = Drawing(game, betting), set()
    with isolated_hypothesis():
        for number, (check, cases_of) in enumerate(chosen):
            trial = _Trial(inquiry, game, ops)
            _search(drawing, cases_of, trial, examples, seed_value + number)
            if not trial.finished:
                unfinished.add(check)
            if case := trial.simplest:
                inquiry.ledgers[case.op].copy(Run.SHRUNK, case)
            inquiry.progress("Testing properties", number + 1, len(chosen))
    return unfinished


def _search(
    drawing: Drawing, cases_of: Callable[[Drawing], list[Case]], trial: _Trial, examples: int, seed_value: int
) -> None:
    @seed(seed_value)
    @quiet_settings(examples)
    @given(st.data())
    def holds(data: st.DataObject) -> None:
        drawing.data = data
        trial.check(cases_of(drawing))

    with suppress(_Falsified, Flaky):  # the failing cases are in the inquiry either way
        holds()
