"""Best play, worked out by settling a hand against every dealer's."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import cache
from itertools import combinations

from tcpverify.game.cards import CARDS

Cards = tuple[str, ...]
_CLOSE = 12  # strengths on each side of the line between playing and folding, where suits may decide


class BestPlay:
    def __init__(self, strength: Callable[[Cards], tuple[int, ...]], gain: Callable[[Cards, Cards], int]) -> None:
        """`gain` is what a hand wins against a dealer's by being played, over what it wins by being folded."""
        self._strength, self._gain, self._hands = strength, gain, defaultdict[tuple[int, ...], list[Cards]](list)
        for hand in combinations(CARDS, 3):
            self._hands[strength(hand)].append(hand)
        self._pays_to_play, strengths = cache(self._settle_all), sorted(self._hands)
        line = bisect_left(strengths, True, key=lambda each: self._pays_to_play(frozenset(self._hands[each][0])))
        self._close = strengths[max(line - _CLOSE, 0)], strengths[min(line + _CLOSE, len(strengths) - 1)]

    def plays(self, cards: Sequence[str]) -> bool:
        (weakest, strongest), strength = self._close, self._strength(tuple(cards))
        return self._pays_to_play(frozenset(cards)) if weakest <= strength <= strongest else strength > strongest

    def _settle_all(self, cards: frozenset[str]) -> bool:
        left = (list(filter(cards.isdisjoint, hands)) for hands in self._hands.values())
        return sum(len(hands) * self._gain(tuple(cards), hands[0]) for hands in left if hands) > 0
