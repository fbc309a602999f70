"""A reference engine that answers `sweep` in seconds, where the kit would take tens of minutes."""

import json
import sys
from collections.abc import Callable
from functools import lru_cache
from itertools import combinations
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tcpverify.game.cards import CARD_NUMBERS, CARDS, split_cards
from tcpverify.game.spec import Spec
from tcpverify.kits.tcpverify_kit import _Server
from tcpverify.reference.engine import Cards, Money, ReferenceEngine

_FIRST_MARK = ord("0")
_ENDINGS = 4  # the dealer is lower, equal, higher, or does not qualify


class Sweeping(ReferenceEngine):
    """Settles one dealer hand for each way that a deal can end, so it takes no six-card wager."""

    def __init__(self, spec: Spec) -> None:
        super().__init__(spec)
        self._dealers: list[tuple[str, ...]] = list(combinations(CARDS, 3))
        hands = [self._read(cards) for cards in self._dealers]
        self._places = {strength: place for place, strength in enumerate(sorted({hand.strength for hand in hands}))}
        self._strengths = np.array([self._places[hand.strength] for hand in hands])
        self._qualified = np.array([hand.qualifies for hand in hands])
        numbers = np.array(list(combinations(range(len(CARDS)), 3)))
        self._without = {card: (numbers != number).all(axis=1) for card, number in CARD_NUMBERS.items()}
        self._marks = lru_cache(4)(self._marks_against)

    def dealers_apart(self, player: Cards) -> list[tuple[str, ...]]:
        """Dealer hands, ascending, that `settle` treats unlike the others of their ending."""
        return []

    def _marks_against(self, place: int) -> NDArray[np.uint8]:
        endings = np.where(self._qualified, np.sign(self._strengths - place) + 1, _ENDINGS - 1)
        return np.asarray(endings + _FIRST_MARK, np.uint8)

    def sweep(self, player: Cards, bets: Money, decision: Any) -> str:
        first, second, third = (self._without[card] for card in player)
        left = first & second & third
        marks = self._marks(self._places[self._read(tuple(player)).strength]).copy()
        apart = self.dealers_apart(player)
        for number, dealer in enumerate(apart, _ENDINGS):
            marks[self._dealers.index(dealer)] = _FIRST_MARK + number
        among_all = (marks * left).tobytes()
        found = [among_all.find(_FIRST_MARK + number) for number in range(_ENDINGS + len(apart))]
        # An ending that this hand never meets still needs a place in the list.
        outcomes = [self.settle(player, self._dealers[at if at >= 0 else max(found)], bets, decision) for at in found]
        return f'{{"outcomes":{json.dumps(outcomes)},"index":"{marks[left].tobytes().decode()}"}}'

    def serve(self, adapter: object) -> None:
        sweep = self.sweep

        class Server(_Server):
            def sweep(self, request: dict[str, Any]) -> Callable[[str], str]:
                return lambda player: sweep(split_cards(player), request["bets"], request.get("decision"))

        server = Server(adapter)
        for line in sys.stdin.buffer:
            print(server.reply(line), flush=True)
