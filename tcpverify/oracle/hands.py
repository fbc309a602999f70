"""All 22,100 hands, and their 741 kinds.

A kind is a hand's three ranks and whether it is suited: all that any ranking can look at. Each
ranking gives every kind its own strength, so pairs of kinds are the pairs of strengths.
"""

from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]

HAND_COUNT = 22_100
DEALER_HANDS = 18_424
DEAL_COUNT = HAND_COUNT * DEALER_HANDS
ORDERS = np.array([(0, 1, 2), (0, 2, 1), (1, 0, 2), (1, 2, 0), (2, 0, 1), (2, 1, 0)])


def _ascending_triples() -> Array:
    card = np.arange(52)
    rising = card[:, None] < card
    return np.stack(np.nonzero(rising[:, :, None] & rising), axis=1).astype(np.uint8)


def group(keys: Array) -> tuple[Array, Array]:
    """Numbers the distinct keys in ascending order: (one row of each group, each row's group)."""
    order = np.argsort(keys, kind="stable")
    starts = np.ones(len(keys), bool)
    starts[1:] = keys[order[1:]] != keys[order[:-1]]
    number = np.empty(len(keys), np.intp)
    number[order] = np.cumsum(starts) - 1
    return order[starts], number


HANDS = _ascending_triples()  # in lexicographic order, as `sweep` lists them
_RANKS, _SUITS = (HANDS >> 2).astype(np.int16), HANDS & 3
_SUITED = (_SUITS[:, 0] == _SUITS[:, 1]) & (_SUITS[:, 1] == _SUITS[:, 2])
_RANK_CODE = (_RANKS[:, 2] * 13 + _RANKS[:, 1]) * 13 + _RANKS[:, 0]

KIND_HAND, KIND = group(_RANK_CODE * 2 + _SUITED)
KIND_COUNT = len(KIND_HAND)
KIND_RANKS = _RANKS[KIND_HAND].astype(np.int64)  # low to high
KIND_SUITED = _SUITED[KIND_HAND]
KIND_SIZE = np.bincount(KIND)


@cache
def card_bits() -> Array:
    """Each hand as a set of cards: bit 16 * suit + rank."""
    bits: Array = np.uint64(1) << (_SUITS * 16 + (HANDS >> 2)).astype(np.uint64)
    return bits[:, 0] | bits[:, 1] | bits[:, 2]


@cache
def patterns() -> tuple[Array, Array]:
    """The 1,755 hands that differ by more than the names of suits: (one of each, each hand's)."""
    same = [_SUITS[:, a] == _SUITS[:, b] for a, b in ((0, 1), (1, 2), (0, 2))]
    low_pair, high_pair = _RANKS[:, 0] == _RANKS[:, 1], _RANKS[:, 1] == _RANKS[:, 2]
    # Which card of a pair shares the odd card's suit makes no difference.
    layout = np.where(low_pair | high_pair, same[0] | same[1] | same[2], same[0] + 2 * same[1] + 4 * same[2])
    return group((_RANK_CODE * 8 + layout).astype(np.int16))


@cache
def _hand_by_cards() -> Array:
    table = np.full((52, 52, 52), -1, np.int16)
    for a, b, c in ORDERS:
        table[HANDS[:, a], HANDS[:, b], HANDS[:, c]] = np.arange(HAND_COUNT)
    return table.ravel()


def hand_index(cards: Array) -> Array:
    """The row of HANDS for each row of three cards in any order; -1 if a card is repeated."""
    code = (cards[..., 0].astype(np.int32) * 52 + cards[..., 1]) * 52 + cards[..., 2]
    return _hand_by_cards().take(code)


def disjoint(first: Array, second: Array) -> Array:
    """Whether hands, given by index, share no card."""
    return np.asarray(card_bits()[first] & card_bits()[second] == 0)


def dealer_hands(player: int) -> Array:
    """The 18,424 hands that the player's cards leave, in the order of `sweep`."""
    return np.flatnonzero(card_bits() & card_bits()[player] == 0)
