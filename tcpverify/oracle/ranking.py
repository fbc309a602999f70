"""The category and strength of every kind of hand."""

from functools import cache
from typing import NamedTuple

import numpy as np

from tcpverify.game.cards import RANKS
from tcpverify.game.spec import Rules
from tcpverify.game.wagers import CATEGORIES, HAND_ORDER, RANKING
from tcpverify.oracle.hands import KIND, KIND_RANKS, KIND_SUITED, SPADE_ROYAL_HAND, Array, group

HIGH_CARD, PAIR, FLUSH, STRAIGHT, THREE_OF_A_KIND, STRAIGHT_FLUSH, MINI_ROYAL, THREE_ACES, SPADE_ROYAL = range(9)
QUEEN, KING, ACE = 10, 11, 12

LOW, MIDDLE, HIGH = KIND_RANKS.T
ACE_TWO_THREE = (LOW == 0) & (MIDDLE == 1) & (HIGH == ACE)
KING_ACE_TWO = (LOW == 0) & (MIDDLE == KING) & (HIGH == ACE)
ODD_CARD = LOW + HIGH - MIDDLE  # of a pair, whose rank is always the middle one


USUAL_ORDER = (0, 1, 2, 3, 4, 5, 5)


class Ranking(NamedTuple):
    """By kind: the category, and a number that orders the hands within it."""

    category: Array
    within: Array
    order: tuple[int, ...] = USUAL_ORDER  # by category: its place, from 0 for the worst

    def strength(self) -> Array:
        """Returns strengths [kind], from 0 for the worst hand."""
        return group(np.array(self.order)[self.category] * 2**20 + self.within)[1]


def rank_key(first: Array | int, second: Array | int = 0, third: Array | int = 0) -> Array:
    return np.asarray((first * 32 + second) * 32 + third)


@cache
def ranking(
    ace_low_straight: str = "lowest", hand_order: tuple[str, ...] = HAND_ORDER, best_three_of_a_kind: str = "A"
) -> Ranking:
    wheel = ACE_TWO_THREE & (ace_low_straight != "none")
    run = (MIDDLE - LOW == 1) & (HIGH - MIDDLE == 1) | wheel
    category = np.select(
        [run & KIND_SUITED & (LOW == QUEEN), run & KIND_SUITED, LOW == HIGH, run, KIND_SUITED],
        [MINI_ROYAL, STRAIGHT_FLUSH, THREE_OF_A_KIND, STRAIGHT, FLUSH],
        np.where((LOW == MIDDLE) | (MIDDLE == HIGH), PAIR, HIGH_CARD),
    )
    # Read as A-3-2, the wheel already falls between A-K-Q and K-Q-J, which is "second_highest".
    best = (wheel & (ace_low_straight == "highest")) | (LOW == HIGH) & (RANKS.index(best_three_of_a_kind) == HIGH)
    within = np.select(
        [category == PAIR, wheel & (ace_low_straight == "lowest"), best],
        [rank_key(MIDDLE, ODD_CARD), rank_key(MIDDLE), rank_key(ACE, ACE, ACE) + (HIGH < ACE)],
        rank_key(HIGH, MIDDLE, LOW),
    )
    places = (hand_order[::-1].index(RANKING.paid_as(each, hand_order)) for each in CATEGORIES)
    return Ranking(category, within, tuple(places))


def ranking_of(rules: Rules) -> Ranking:
    return ranking(rules.ace_low_straight, rules.hand_order, rules.best_three_of_a_kind)


def at_least(category: Array, strength: Array, least: str) -> Array:
    """Marks the kinds that reach a high card ("Q") or a hand of mixed suits ("Q-6-4"); or with "always", all."""
    ranks = [0] if least == "always" else [RANKS.index(rank) for rank in least.split("-")]
    if len(ranks) == 1:
        return np.asarray((category > HIGH_CARD) | (ranks[0] <= HIGH))
    return np.asarray(strength >= strength[mixed_kind(least)])


def mixed_kind(hand: str) -> Array:
    """Marks the one kind with these ranks, such as "Q-6-4", in mixed suits."""
    return np.asarray(np.equal(KIND_RANKS, sorted(map(RANKS.index, hand.split("-")))).all(axis=1) & ~KIND_SUITED)


def prize_categories(category: Array) -> Array:
    """Returns the category of RANKING [hand], which also tells the special ones apart, from that of each kind."""
    by_hand = np.where((category == THREE_OF_A_KIND) & (LOW == ACE), THREE_ACES, category).take(KIND)
    if by_hand[SPADE_ROYAL_HAND] == MINI_ROYAL:
        by_hand[SPADE_ROYAL_HAND] = SPADE_ROYAL
    return by_hand
