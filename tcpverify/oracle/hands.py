"""All 22,100 hands, and their 741 kinds.

A kind is a hand's three ranks and whether it is suited: all that any ranking can look at. Each
ranking gives every kind its own strength, so pairs of kinds are the pairs of strengths.
"""

from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tcpverify.game.cards import CARD_NUMBERS, card_numbers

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


def marked(values: Array, marks: Array) -> Array:
    """As values[marks], but several times faster, and with no copy if all are marked."""
    return values if marks.all() else values.T.compress(marks, axis=-1).T


def rows_of_each(keys: Array, count: int, rng: "np.random.Generator") -> Array:
    """`count` rows for each distinct key, none twice until all of that key's rows are used."""
    order, turns = np.argsort(keys, kind="stable"), np.arange(count)
    groups = np.split(order, np.flatnonzero(keys[order[1:]] != keys[order[:-1]]) + 1)
    return np.concatenate([rng.permutation(rows).take(turns, mode="wrap") for rows in groups])


HANDS = _ascending_triples()  # in lexicographic order, as `sweep` lists them
_RANKS, _SUITS = (HANDS >> 2).astype(np.int16), HANDS & 3
_SUITED = (_SUITS[:, 0] == _SUITS[:, 1]) & (_SUITS[:, 1] == _SUITS[:, 2])
_RANK_CODE = (_RANKS[:, 2] * 13 + _RANKS[:, 1]) * 13 + _RANKS[:, 0]

KIND_HAND, KIND = group(_RANK_CODE * 2 + _SUITED)
KIND_COUNT = len(KIND_HAND)
KIND_RANKS = _RANKS[KIND_HAND].astype(np.int64)  # low to high
KIND_SUITED = _SUITED[KIND_HAND]
KIND_SIZE = np.bincount(KIND)

# A pay table may tell one hand from the others of its kind. So it has a kind of its own here, after all the rest.
SPADE_ROYAL_HAND = int(np.equal(HANDS, card_numbers("QsKsAs")).all(axis=1).argmax())
PAY_KIND = np.where(np.arange(HAND_COUNT) == SPADE_ROYAL_HAND, KIND_COUNT, KIND)
PAY_KIND_HAND = np.append(KIND_HAND, SPADE_ROYAL_HAND)


@cache
def card_bits() -> Array:
    """Each hand as a set of cards: bit 16 * suit + rank."""
    bits: Array = np.uint64(1) << (_SUITS * 16 + (HANDS >> 2)).astype(np.uint64)
    return bits[:, 0] | bits[:, 1] | bits[:, 2]


@cache
def patterns() -> tuple[Array, Array]:
    """The 1,755 hands that differ by more than the names of suits, and A-K-Q of spades: (one of each, each hand's)."""
    same = [_SUITS[:, a] == _SUITS[:, b] for a, b in ((0, 1), (1, 2), (0, 2))]
    low_pair, high_pair = _RANKS[:, 0] == _RANKS[:, 1], _RANKS[:, 1] == _RANKS[:, 2]
    # Which card of a pair shares the odd card's suit makes no difference.
    layout = np.where(low_pair | high_pair, same[0] | same[1] | same[2], same[0] + 2 * same[1] + 4 * same[2])
    layout[SPADE_ROYAL_HAND] -= 1  # no other hand has two pairs of cards alike in suit, and not the third
    return group((_RANK_CODE * 8 + layout).astype(np.int16))


@cache
def _hand_by_cards() -> Array:
    table = np.full((52, 52, 52), -1, np.int16)
    for a, b, c in ORDERS:
        table[HANDS[:, a], HANDS[:, b], HANDS[:, c]] = np.arange(HAND_COUNT)
    return table.ravel()


def hand_index(cards: Array) -> Array:
    """The row of HANDS for each row of three cards in any order; -1 if a card is repeated, or the hand is hidden."""
    code = (cards[..., 0].astype(np.int16) * 52 + cards[..., 1]).astype(np.int32) * 52 + cards[..., 2]
    return _hand_by_cards().take(code, mode="clip")


def both_hands(cards: Array) -> tuple[Array, Array]:
    """The same, for the player and the dealer of each row of six cards; -1 if the dealer's are hidden."""
    return hand_index(cards[:, :3]).astype(np.intp), hand_index(cards[:, 3:6]).astype(np.intp)


def index_of(hand: str) -> int:
    """The same, for one hand in protocol text."""
    first, second, third = CARD_NUMBERS[hand[:2]], CARD_NUMBERS[hand[2:4]], CARD_NUMBERS[hand[4:]]
    return int(_hand_by_cards()[(first * 52 + second) * 52 + third])


def disjoint(first: Array | int, second: Array | int) -> Array:
    """Whether hands, given by index, share no card."""
    return np.asarray(card_bits()[first] & card_bits()[second] == 0)


def dealer_hands(player: int) -> Array:
    """The 18,424 hands that the player's cards leave, in the order of `sweep`."""
    return np.flatnonzero(card_bits() & card_bits()[player] == 0)


def spread(hands: Array, orders: Array) -> Array:
    """Returns the cards [row, 3] of each hand, in the given one of the six orders."""
    return np.asarray(HANDS.ravel().take(hands[:, None].astype(np.intp) * 3 + ORDERS.take(orders, axis=0)))


@cache
def equal_hands() -> Array:
    """Returns [hand]: another hand of its strength, each used once. Three of a kind gets the next rank."""
    ranks, suits = (HANDS >> 2).astype(np.intp), (HANDS & 3).astype(np.intp)
    trips = ranks[:, 0] == ranks[:, 2]
    ranks[trips] = (ranks[trips] + 1) % 13
    moved = (suits + 1) % 4
    for first in (0, 1):
        pair = np.flatnonzero((ranks[:, first] == ranks[:, first + 1]) & ~trips)
        free = (np.arange(4) != suits[pair, first, None]) & (np.arange(4) != suits[pair, first + 1, None])
        moved[pair, first : first + 2] = np.nonzero(free)[1].reshape(-1, 2)
    return hand_index(ranks * 4 + moved)


def sound(cards: Array) -> Array:
    """Returns a mask [row] of the rows that hold only cards (0 to 51), and none of them twice."""
    held = np.bitwise_or.reduce(np.uint64(1) << np.minimum(cards, 52), axis=1)
    return np.asarray(np.bitwise_count(held & np.uint64(2**52 - 1)) == cards.shape[1])
