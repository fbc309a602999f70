"""The category and strength of every kind of hand."""

from functools import cache
from typing import NamedTuple

import numpy as np

from tcpverify.game.cards import RANKS
from tcpverify.oracle.hands import KIND_RANKS, KIND_SUITED, Array, group

HIGH_CARD, PAIR, FLUSH, STRAIGHT, THREE_OF_A_KIND, STRAIGHT_FLUSH, MINI_ROYAL = range(7)
QUEEN, KING, ACE = 10, 11, 12

LOW, MIDDLE, HIGH = KIND_RANKS.T
ACE_TWO_THREE = (LOW == 0) & (MIDDLE == 1) & (HIGH == ACE)
KING_ACE_TWO = (LOW == 0) & (MIDDLE == KING) & (HIGH == ACE)
ODD_CARD = LOW + HIGH - MIDDLE  # of a pair, whose rank is always the middle one


class Ranking(NamedTuple):
    """By kind: the category, and a number that orders the hands within it."""

    category: Array
    within: Array

    def strength(self, order: tuple[int, ...] = (0, 1, 2, 3, 4, 5, 5)) -> Array:
        """Returns strengths [kind], from 0 for the worst hand. `order` places the categories."""
        return group(np.array(order)[self.category] * 2**20 + self.within)[1]


def rank_key(first: Array | int, second: Array | int = 0, third: Array | int = 0) -> Array:
    return np.asarray((first * 32 + second) * 32 + third)


@cache
def ranking(ace_low_straight: str = "lowest") -> Ranking:
    wheel = ACE_TWO_THREE & (ace_low_straight != "none")
    run = (MIDDLE - LOW == 1) & (HIGH - MIDDLE == 1) | wheel
    category = np.select(
        [run & KIND_SUITED & (LOW == QUEEN), run & KIND_SUITED, LOW == HIGH, run, KIND_SUITED],
        [MINI_ROYAL, STRAIGHT_FLUSH, THREE_OF_A_KIND, STRAIGHT, FLUSH],
        np.where((LOW == MIDDLE) | (MIDDLE == HIGH), PAIR, HIGH_CARD),
    )
    # Read as A-3-2, the wheel already falls between A-K-Q and K-Q-J, which is "second_highest".
    within = np.select(
        [category == PAIR, wheel & (ace_low_straight == "lowest")],
        [rank_key(MIDDLE, ODD_CARD), rank_key(MIDDLE)],
        rank_key(HIGH, MIDDLE, LOW),
    )
    return Ranking(category, within)


def qualifying(category: Array, dealer_qualifies: str) -> Array:
    least = 0 if dealer_qualifies == "always" else RANKS.index(dealer_qualifies)
    return np.asarray((category > HIGH_CARD) | (least <= HIGH))
