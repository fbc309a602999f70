"""What the player's and the dealer's cards make together: Six Card Bonus and Prime."""

from functools import cache
from itertools import combinations, combinations_with_replacement, product
from math import comb

import numpy as np

from tcpverify.game.cards import SUITS
from tcpverify.game.wagers import BEST_OF_SIX
from tcpverify.oracle.hands import (
    DEAL_COUNT,
    HANDS,
    KIND,
    KIND_RANKS,
    KIND_SUITED,
    Array,
    card_bits,
    group,
    hand_index,
    rows_of_each,
)

NOTHING, TRIPS, STRAIGHT, FLUSH, FULL_HOUSE, QUADS, STRAIGHT_FLUSH, ROYAL_FLUSH = range(8)
SUPER_ROYAL, DIAMOND_SUPER_ROYAL = range(8, 10)
_DIAMONDS = SUITS.index("d")
_ROYAL, _SUPER_ROYAL = 0b11111 << 8, 0b111111 << 7
_RUNS = [0b11111 << low for low in range(9)] + [1 << 12 | 0b1111]
_SETS_OF_A_SHAPE = 40
SPLITS = comb(6, 3)  # the deals that one set of six cards makes


def _holds_run(ranks: Array) -> Array:
    return np.asarray(np.any([ranks & run == run for run in _RUNS], axis=0))


@cache
def _by_suit() -> Array:
    """The category that one suit makes, by the set of its ranks."""
    ranks = np.arange(1 << 13)
    found = [ranks == _SUPER_ROYAL, ranks & _ROYAL == _ROYAL, _holds_run(ranks), np.bitwise_count(ranks) >= 5]
    return np.select(found, [SUPER_ROYAL, ROYAL_FLUSH, STRAIGHT_FLUSH, FLUSH], NOTHING).astype(np.uint8)


@cache
def _by_ranks() -> Array:
    """The category that two kinds of hand make when suits are left aside."""
    unsuited = np.flatnonzero(~KIND_SUITED)
    held = (KIND_RANKS[unsuited, :, None] == np.arange(13)).sum(axis=1, dtype=np.uint8)
    counts = held.T[:, :, None] + held.T[:, None, :]
    most, paired = counts.max(axis=0), (counts >= 2).sum(axis=0)
    ranks = (held > 0) @ (1 << np.arange(13))
    found = [most >= 4, (most == 3) & (paired == 2), _holds_run(ranks[:, None] | ranks), most == 3]
    table = np.select(found, [QUADS, FULL_HOUSE, STRAIGHT, TRIPS], NOTHING).astype(np.uint8)
    row = group(KIND_RANKS @ np.array([1, 13, 169]))[1]
    return np.asarray(table[row][:, row])


def six_card_category(player: Array, dealer: Array) -> Array:
    """The category of BEST_OF_SIX, for hands given by index."""
    suits = _by_suit().take((card_bits()[player] | card_bits()[dealer]).view(np.uint16))
    best = _by_ranks()[KIND[player], KIND[dealer]]
    for suit in range(4):
        best = np.maximum(best, suits[suit::4])
    return np.asarray(best + (suits[_DIAMONDS::4] == SUPER_ROYAL))


@cache
def _colour() -> Array:
    """Returns colours [hand]: 1 if all red, 2 if all black, otherwise 0."""
    reds = np.isin(HANDS & 3, (1, 2)).sum(axis=1)
    return np.asarray(np.array([2, 0, 0, 1], np.uint8)[reds])


def prime_category(player: Array, dealer: Array) -> Array:
    """The category of COLOURS, for hands given by index."""
    colour = _colour()[player]
    return np.asarray((colour > 0) * (1 + (colour == _colour()[dealer])), np.uint8)


@cache
def rank_sets() -> tuple[Array, Array]:
    """One set of six cards with no flush for each choice of ranks, and the ways to suit those ranks."""
    ranks = np.array(list(combinations_with_replacement(range(13), 6)))
    held = (ranks[:, :, None] == np.arange(13)).sum(axis=1)
    ways = np.array([comb(4, count) for count in range(7)])[held].prod(axis=1)
    return (ranks * 4 + np.arange(6) % 4)[ways > 0].astype(np.uint8), ways[ways > 0]


@cache
def club_flushes() -> Array:
    """Every set of six cards with five or six clubs."""
    clubs = range(0, 52, 4)
    five = np.array(list(combinations(clubs, 5)))
    others = np.flatnonzero(np.arange(52) % 4)
    mixed = np.column_stack([np.repeat(five, len(others), axis=0), np.tile(others, len(five))])
    return np.concatenate([mixed, list(combinations(clubs, 6))]).astype(np.uint8)


@cache
def six_card_counts() -> list[int]:
    """Deals by Six Card Bonus category: counted by ranks, with the flushes then moved to their place."""
    counts = np.zeros(len(BEST_OF_SIX.categories), np.int64)
    cards, ways = rank_sets()
    np.add.at(counts, six_card_category(hand_index(cards[:, :3]), hand_index(cards[:, 3:])), ways)
    first, second = hand_index(club_flushes()[:, :3]), hand_index(club_flushes()[:, 3:])
    np.add.at(counts, _by_ranks()[KIND[first], KIND[second]], -4)
    np.add.at(counts, six_card_category(first, second), 4)
    counts[[SUPER_ROYAL, DIAMOND_SUPER_ROYAL]] += -1, 1  # clubs stood for every suit
    return [SPLITS * count for count in counts.tolist()]


def prime_counts() -> list[int]:
    """Deals by Prime category."""
    one_colour = 2 * comb(26, 3)
    six = one_colour * comb(23, 3)
    three = one_colour * comb(49, 3) - six
    return [DEAL_COUNT - three - six, three, six]


def six_card_examples(rng: "np.random.Generator", every_set: bool) -> Array:
    """Deals [row, 6 cards] for Six Card Bonus, whose best lines a random deal all but never makes.

    The sets are every choice of six ranks and every flush. A sample takes as many of each shape: a line, the straights
    that its ranks hold, and whether five or six cards share a suit. Suits are renamed and the cards dealt at random.
    """
    sets = np.concatenate([rank_sets()[0], club_flushes()])
    ranks = np.bitwise_or.reduce(2 << (sets >> 2).astype(np.int64), axis=1)
    ranks |= ranks >> 13  # an ace is also low
    straights = ranks & ranks >> 1 & ranks >> 2 & ranks >> 3 & ranks >> 4
    clubs = np.maximum((sets & 3 == 0).sum(axis=1), 4)
    shapes = (straights * 8 + clubs) * 8 + six_card_category(hand_index(sets[:, :3]), hand_index(sets[:, 3:]))
    sample = sets[rows_of_each(shapes, _SETS_OF_A_SHAPE, rng)]
    sets = np.concatenate([sets, sample]) if every_set else sample
    names = rng.permuted(np.tile(np.arange(4, dtype=np.uint8), (len(sets), 1)), axis=1)
    named = (sets >> 2) * 4 + np.take_along_axis(names, sets & 3, axis=1)
    super_royals = np.tile(np.arange(28, 52, dtype=np.uint8).reshape(6, 4).T, (_SETS_OF_A_SHAPE, 1))  # in each suit
    return rng.permuted(np.concatenate([named, super_royals]), axis=1)


def every_suit_pattern(rng: "np.random.Generator", every_set: bool) -> Array:
    """Deals [row, 6 cards] for Prime: each of the 4,096 ways to give the six places a suit."""
    suits = np.array(list(product(range(4), repeat=6)))
    ranks = rng.permuted(np.tile(np.arange(13), (len(suits), 1)), axis=1)[:, :6]
    return np.asarray(ranks * 4 + suits, np.uint8)
