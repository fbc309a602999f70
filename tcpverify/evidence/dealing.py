"""The deals that the audit chooses to ask about. Hands are indexes into HANDS until `spread` out."""

from functools import cache
from itertools import product

import numpy as np
from numpy.random import Generator

from tcpverify.oracle.counts import pairs_that_meet
from tcpverify.oracle.hands import (
    HAND_COUNT,
    HANDS,
    KIND,
    KIND_COUNT,
    KIND_SIZE,
    ORDERS,
    Array,
    disjoint,
    group,
    hand_index,
)
from tcpverify.oracle.settle import ENDINGS, Game
from tcpverify.oracle.six_cards import club_flushes, prime_category, rank_sets, six_card_category

Hands = tuple[Array, Array]  # the player's and the dealer's
ALL_HANDS = np.arange(HAND_COUNT)
_SETS_OF_A_SHAPE = 40


def spread(hands: Array, orders: Array) -> Array:
    """The cards of each hand, in the given one of the six orders."""
    return np.asarray(HANDS.ravel().take(hands[:, None].astype(np.intp) * 3 + ORDERS.take(orders, axis=0)))


def in_any_order(hands: Hands, rng: Generator) -> Hands:
    player, dealer = (spread(side, rng.integers(6, size=len(side))) for side in hands)
    return player, dealer


def in_every_order(hands: Hands, rng: Generator) -> Hands:
    """Each deal six times, so that either hand comes in all its orders."""
    turn = np.repeat(np.arange(6), len(hands[0]))
    player, dealer = (
        spread(np.tile(side, 6), (np.tile(rng.integers(6, size=len(side)), 6) + turn) % 6) for side in hands
    )
    return player, dealer


@cache
def equal_hands() -> Array:
    """For each hand another of its strength, each used once. Three of a kind gets the next rank."""
    ranks, suits = (HANDS >> 2).astype(np.intp), (HANDS & 3).astype(np.intp)
    trips = ranks[:, 0] == ranks[:, 2]
    ranks[trips] = (ranks[trips] + 1) % 13
    moved = (suits + 1) % 4
    for first in (0, 1):
        pair = np.flatnonzero((ranks[:, first] == ranks[:, first + 1]) & ~trips)
        free = (np.arange(4) != suits[pair, first, None]) & (np.arange(4) != suits[pair, first + 1, None])
        moved[pair, first : first + 2] = np.nonzero(free)[1].reshape(-1, 2)
    return hand_index(ranks * 4 + moved)


def random_dealers(players: Array, rng: Generator) -> Array:
    dealers = np.array(players)
    while (clash := np.flatnonzero(~disjoint(players, dealers))).size:
        dealers[clash] = rng.integers(HAND_COUNT, size=len(clash))
    return dealers


def of_kinds(player_kinds: Array, dealer_kinds: Array, rng: Generator) -> Hands:
    """One deal for each pair of kinds, drawn fairly among its suits."""
    by_kind, first = np.argsort(KIND, kind="stable"), np.cumsum(KIND_SIZE) - KIND_SIZE
    players, dealers = np.zeros((2, len(player_kinds)), np.intp)
    clash = np.arange(len(player_kinds))
    while clash.size:
        for hands, kinds in ((players, player_kinds[clash]), (dealers, dealer_kinds[clash])):
            hands[clash] = by_kind[first[kinds] + rng.integers(KIND_SIZE[kinds])]
        clash = clash[~disjoint(players[clash], dealers[clash])]
    return players, dealers


def all_pairs(rng: Generator) -> Hands:
    player_kinds, dealer_kinds = np.nonzero(pairs_that_meet())
    return of_kinds(player_kinds, dealer_kinds, rng)


def neighbours(game: Game, rng: Generator) -> Hands:
    """Each strength against itself and the two on either side, where one deck holds both."""
    near = np.abs(game.strength[:, None] - game.strength) <= 2
    player_kinds, dealer_kinds = np.nonzero(near & pairs_that_meet())
    return of_kinds(player_kinds, dealer_kinds, rng)


def every_situation(game: Game, rng: Generator) -> Hands:
    """One deal for each category of the player's hand with each way that it can end."""
    kinds = np.arange(KIND_COUNT)
    players = np.concatenate([np.tile(kinds, 8), kinds, kinds])
    stronger = np.argsort(game.strength)[np.minimum(game.strength + 1, KIND_COUNT - 1)]
    dealers = np.concatenate([rng.integers(KIND_COUNT, size=8 * KIND_COUNT), kinds, stronger])
    order = rng.permutation(np.flatnonzero(pairs_that_meet()[players, dealers]))
    players, dealers = players[order], dealers[order]
    chosen = group(game.category[players] * ENDINGS + game.showdown(players, dealers))[0]
    return of_kinds(players[chosen], dealers[chosen], rng)


def six_card_sets(rng: Generator, *, every_set: bool) -> Hands:
    """Deals for Six Card Bonus, whose best lines a random deal all but never makes.

    The sets are every choice of six ranks and every flush. A sample takes as many of each shape: a line,
    the straights that its ranks hold, and whether five or six cards share a suit. A shape
    with few sets repeats them, in other suits and seats.
    """
    sets = _six_card_sets()
    rows = _of_each(_six_card_shapes(), _SETS_OF_A_SHAPE, rng)
    return _seated(np.concatenate([sets, sets[rows]]) if every_set else sets[rows], rng)


def every_six_card_line(rng: Generator) -> Hands:
    sets = _six_card_sets()
    return _seated(sets[_of_each(six_card_category(*_halves(sets)), 1, rng)], rng)


def every_suit_pattern(rng: Generator) -> Hands:
    """Cards, not hands: each of the 4,096 ways to give the six places a suit, and so every pattern of colours."""
    suits = np.array(list(product(range(4), repeat=6)))
    ranks = rng.permuted(np.tile(np.arange(13), (len(suits), 1)), axis=1)[:, :6]
    cards = (ranks * 4 + suits).astype(np.uint8)
    return cards[:, :3], cards[:, 3:]


def every_prime_line(rng: Generator) -> Hands:
    player, dealer = map(hand_index, every_suit_pattern(rng))
    rows = _of_each(prime_category(player, dealer), 1, rng)
    return player[rows], dealer[rows]


@cache
def _six_card_sets() -> Array:
    return np.concatenate([rank_sets()[0], club_flushes()])


@cache
def _six_card_shapes() -> Array:
    sets = _six_card_sets()
    ranks = np.bitwise_or.reduce(2 << (sets >> 2).astype(np.int64), axis=1)
    ranks |= ranks >> 13  # an ace is also low
    straights = ranks & ranks >> 1 & ranks >> 2 & ranks >> 3 & ranks >> 4
    clubs = np.maximum((sets & 3 == 0).sum(axis=1), 4)
    return np.asarray((straights * 8 + clubs) * 8 + six_card_category(*_halves(sets)))


def _of_each(keys: Array, count: int, rng: Generator) -> Array:
    """`count` rows for each distinct key, none twice until all of that key's rows are used."""
    return np.concatenate([np.resize(rng.permutation(np.flatnonzero(keys == key)), count) for key in np.unique(keys)])


def _seated(sets: Array, rng: Generator) -> Hands:
    """Each set with its suits renamed, and split at random between the player and the dealer."""
    names = rng.permuted(np.tile(np.arange(4), (len(sets), 1)), axis=1)
    cards = (sets >> 2) * 4 + np.take_along_axis(names, sets & 3, axis=1)
    return _halves(rng.permuted(cards, axis=1))


def _halves(sets: Array) -> Hands:
    return hand_index(sets[:, :3]), hand_index(sets[:, 3:])
