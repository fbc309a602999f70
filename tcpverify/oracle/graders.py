"""The logic behind each grading but the ranking of hands, which a spec can change and so belongs to a Game."""

from collections.abc import Callable, Collection
from typing import NamedTuple

import numpy as np

from tcpverify.game.wagers import BEST_OF_SIX, COLOURS, RANKING, Grading
from tcpverify.oracle import six_cards
from tcpverify.oracle.hands import DEALER_HANDS, Array


class Grader(NamedTuple):
    grade: Callable[[Array, Array], Array]  # from the player's and the dealer's index into HANDS, to the category
    counts: Callable[[], list[int]]  # of all deals, by category
    # Deals [row, 6 cards] to put to an engine, where random ones would miss a category; all of them if told True.
    examples: Callable[["np.random.Generator", bool], Array] | None = None


GRADERS: dict[Grading, Grader] = {
    BEST_OF_SIX: Grader(six_cards.six_card_category, six_cards.six_card_counts, six_cards.six_card_examples),
    COLOURS: Grader(six_cards.prime_category, six_cards.prime_counts, six_cards.every_suit_pattern),
}


def category_counts(grading: Grading, by_hand: Array) -> list[int]:
    """Of all deals, by category. `by_hand` is a Game's category for each hand."""
    if grading is RANKING:
        return [hands * DEALER_HANDS for hands in np.bincount(by_hand, minlength=len(grading.categories)).tolist()]
    return GRADERS[grading].counts()


def among(grading: Grading, named: Collection[str]) -> Array:
    """[category]: itself, or the one that holds it if it is not among those named."""
    return np.array([grading.categories.index(grading.paid_as(each, named)) for each in grading.categories], np.uint8)
