"""The deals that the audit chooses to ask about. Hands are indexes into HANDS until `spread` out."""

from collections.abc import Callable, Collection
from itertools import combinations

import numpy as np
from numpy.random import Generator

from tcpverify.game.wagers import RANKING, WAGERS, Grading
from tcpverify.oracle.counts import pairs_that_meet, pay_kinds_that_meet
from tcpverify.oracle.endings import ENDINGS
from tcpverify.oracle.graders import GRADERS
from tcpverify.oracle.hands import (
    HAND_COUNT,
    KIND,
    KIND_COUNT,
    PAY_KIND,
    PAY_KIND_HAND,
    Array,
    dealer_hands,
    disjoint,
    group,
    hand_index,
    rows_of_each,
    spread,
)
from tcpverify.oracle.ranking import ACE_TWO_THREE, MINI_ROYAL
from tcpverify.oracle.settle import Game

Hands = tuple[Array, Array]  # the player's and the dealer's
ALL_HANDS = np.arange(HAND_COUNT)
_DEALERS_TRIED, _OF_EACH_CATEGORY, _DEALERS_MET = 8, 500, 5_000
_SPLITS = [(*mine, *(n for n in range(6) if n not in mine)) for mine in combinations(range(6), 3)]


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
    """One deal for each pair of kinds, drawn fairly among its suits. The player's are pay kinds."""
    players, dealers = np.zeros((2, len(player_kinds)), np.intp)
    clash, any_player, any_dealer = np.arange(len(player_kinds)), _any_of(PAY_KIND, rng), _any_of(KIND, rng)
    while clash.size:
        players[clash] = any_player(player_kinds[clash])
        dealers[clash] = any_dealer(dealer_kinds[clash])
        clash = clash[~disjoint(players[clash], dealers[clash])]
    return players, dealers


def _any_of(kind_by_hand: Array, rng: Generator) -> Callable[[Array], Array]:
    """A function that draws one hand of each kind given."""
    by_kind, size = np.argsort(kind_by_hand.astype(np.int16), kind="stable"), np.bincount(kind_by_hand)
    starts = np.cumsum(size) - size
    return lambda kinds: np.asarray(by_kind[starts[kinds] + rng.integers(size[kinds])])


def all_pairs(rng: Generator) -> Hands:
    """One deal for each pay kind of the player's with each kind of the dealer's."""
    player_kinds, dealer_kinds = np.nonzero(pay_kinds_that_meet())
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
    """One deal for each category that a pay table tells apart, and for A-2-3, with each way that it can end."""
    pay_kinds, kinds = np.arange(len(PAY_KIND_HAND)), KIND[PAY_KIND_HAND]
    players = np.tile(pay_kinds, 11)
    weakest_first = np.argsort(game.strength)
    stronger = weakest_first[np.minimum(game.strength[kinds] + 1, KIND_COUNT - 1)]
    any_kinds, weakest = rng.integers(KIND_COUNT, size=8 * len(kinds)), np.full(len(kinds), weakest_first[0])
    dealers = np.concatenate([any_kinds, kinds, stronger, weakest])
    order = rng.permutation(np.flatnonzero(pay_kinds_that_meet()[players, dealers]))
    players, dealers = players[order], dealers[order]
    held = game.prize_category[PAY_KIND_HAND[players]] * 2 + ACE_TWO_THREE[kinds[players]]
    chosen = group(held * ENDINGS + game.showdown(kinds[players], dealers))[0]
    return of_kinds(players[chosen], dealers[chosen], rng)


def rare_prizes(game: Game, rng: Generator, dealers: int) -> Hands:
    """Each Mini Royal and three aces, against a dealer for each way that it can end, and so many more at random."""
    players, chosen = np.flatnonzero(game.prize_category >= MINI_ROYAL), []
    for player in players.tolist():
        met = rng.permutation(dealer_hands(player))
        chosen.append(np.r_[met[group(game.showdown(KIND[player], KIND[met]))[0]], met[:dealers]])
    return np.repeat(players, list(map(len, chosen))), np.concatenate(chosen)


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


def prizes_together(game: Game, wagers: Collection[str], rng: Generator) -> Hands:
    """One deal for each way that was found for these wagers' tables to win together, with each ending.

    The deals made for each grading are split between the two hands in all ways, and each category of the player's hand
    meets many dealers.
    """
    lines = (line for wager in wagers for line in WAGERS[wager].lines)
    gradings = list(dict.fromkeys(line.grading for line in lines if line.grading is not RANKING))
    players = rows_of_each(game.prize_category, _DEALERS_MET, rng)
    found = [np.column_stack(each) for each in (every_situation(game, rng), (players, random_dealers(players, rng)))]
    for grading in gradings:
        found.append(hand_index(made_for(grading, rng, every=False)[0][:, _SPLITS].reshape(-1, 2, 3)))
    players, dealers = rng.permutation(np.concatenate(found)).T
    way = game.prize_category[players] * ENDINGS + game.showdown(KIND[players], KIND[dealers])
    for grading in gradings:
        way = way * len(grading.categories) + GRADERS[grading].grade(players, dealers)
    chosen = group(way)[0]
    return players[chosen], dealers[chosen]
