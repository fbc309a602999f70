"""The deals that the audit chooses to ask about. Hands are indexes into HANDS until `spread` out."""

import numpy as np
from numpy.random import Generator

from tcpverify.game.wagers import Grading
from tcpverify.oracle.counts import pairs_that_meet
from tcpverify.oracle.graders import GRADERS
from tcpverify.oracle.hands import (
    HAND_COUNT,
    KIND,
    KIND_COUNT,
    KIND_SIZE,
    Array,
    disjoint,
    group,
    hand_index,
    rows_of_each,
    spread,
)
from tcpverify.oracle.ranking import ACE_TWO_THREE
from tcpverify.oracle.settle import ENDINGS, Game

Hands = tuple[Array, Array]  # the player's and the dealer's
ALL_HANDS = np.arange(HAND_COUNT)
_DEALERS_TRIED, _OF_EACH_CATEGORY = 8, 500


def in_any_order(hands: Hands, rng: Generator) -> Hands:
    player, dealer = (spread(side, rng.integers(6, size=len(side))) for side in hands)
    return player, dealer


def in_every_order(hands: Hands, rng: Generator) -> Hands:
    """Each deal six times, so that either hand comes in all its orders."""
    turn = np.repeat(np.arange(6), len(hands[0]))
    player, dealer = (np.tile(rng.integers(6, size=len(side)), 6) + turn for side in hands)
    return spread(np.tile(hands[0], 6), player % 6), spread(np.tile(hands[1], 6), dealer % 6)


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
    place = np.argsort(np.argsort(game.strength, kind="stable"))  # a faulty game may make many kinds equal
    near = np.abs(place[:, None] - place) <= 2
    player_kinds, dealer_kinds = np.nonzero(near & pairs_that_meet())
    return of_kinds(player_kinds, dealer_kinds, rng)


def showdown_neighbours(game: Game, rng: Generator) -> Hands:
    """Each kind of hand against the qualifying dealers nearest in strength, and as a dealer against both extremes.

    Only those show its place and whether it qualifies, where nothing but settlements can be asked.
    """
    qualifying = np.flatnonzero(game.qualifies)
    qualifying = qualifying[np.argsort(game.strength[qualifying], kind="stable")]
    ends = (np.searchsorted(game.strength[qualifying], game.strength, side) for side in ("left", "right"))
    places = np.hstack([end[:, None] + np.arange(-2, 2) for end in ends])
    near = np.zeros((KIND_COUNT, KIND_COUNT), bool)
    if len(qualifying):
        near[np.arange(KIND_COUNT)[:, None], qualifying.take(places, mode="clip")] = True
    near[np.argsort(game.strength)[[0, -1]]] = True
    player_kinds, dealer_kinds = np.nonzero(near & pairs_that_meet())
    return of_kinds(player_kinds, dealer_kinds, rng)


def every_situation(game: Game, rng: Generator) -> Hands:
    """One deal for each category of the player's hand, and for A-2-3, with each way that it can end."""
    kinds = np.arange(KIND_COUNT)
    players = np.concatenate([np.tile(kinds, 8), kinds, kinds])
    stronger = np.argsort(game.strength)[np.minimum(game.strength + 1, KIND_COUNT - 1)]
    dealers = np.concatenate([rng.integers(KIND_COUNT, size=8 * KIND_COUNT), kinds, stronger])
    order = rng.permutation(np.flatnonzero(pairs_that_meet()[players, dealers]))
    players, dealers = players[order], dealers[order]
    chosen = group((game.category[players] * 2 + ACE_TWO_THREE[players]) * ENDINGS + game.showdown(players, dealers))[0]
    return of_kinds(players[chosen], dealers[chosen], rng)


def made_for(grading: Grading, rng: Generator, *, every: bool) -> tuple[Array, Array]:
    """Deals [row, 6 cards] for each category of a grading, and the category of each."""
    grader = GRADERS[grading]
    if grader.examples:
        cards = grader.examples(rng, every)
        return cards, grader.grade(hand_index(cards[:, :3]), hand_index(cards[:, 3:]))
    players = np.tile(ALL_HANDS, _DEALERS_TRIED)
    grades = grader.grade(players, dealers := random_dealers(players, rng))
    rows = rows_of_each(grades, _OF_EACH_CATEGORY, rng)
    return np.hstack(in_any_order((players[rows], dealers[rows]), rng)), grades[rows]
