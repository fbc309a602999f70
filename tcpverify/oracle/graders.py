"""The logic behind each grading but the ranking of hands, which a spec can change and so belongs to a Game."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from tcpverify.game.wagers import BEST_OF_SIX, COLOURS, RANKING, Grading
from tcpverify.oracle import six_cards
from tcpverify.oracle.hands import DEAL_COUNT, HAND_COUNT, KIND_SIZE, Array


class Grader(NamedTuple):
    grade: Callable[[Array, Array], Array]  # from the player's and the dealer's index into HANDS, to the category
    counts: Callable[[], list[int]]  # of all deals, by category
    # Deals [row, 6 cards] to put to an engine, where random ones would miss a category; all of them if told True.
    examples: Callable[["np.random.Generator", bool], Array] | None = None


GRADERS: dict[Grading, Grader] = {
    BEST_OF_SIX: Grader(six_cards.six_card_category, six_cards.six_card_counts, six_cards.six_card_examples),
    COLOURS: Grader(six_cards.prime_category, six_cards.prime_counts, six_cards.every_suit_pattern),
}


def category_chances(grading: Grading, category_by_kind: Array) -> Array:
    """The chance of each category in one deal. `category_by_kind` is a Game's ranking of hands."""
    if grading is RANKING:
        return np.bincount(category_by_kind, KIND_SIZE, len(grading.categories)) / HAND_COUNT
    return np.divide(GRADERS[grading].counts(), DEAL_COUNT)
