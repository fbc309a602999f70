"""Names the deals to come, on the guess that each is made from the same random numbers as the last.

A fresh deck then gives the same deal every time. A deck that is never reset goes through one permutation again and
again, so each card goes round a cycle of at most 52 places. Either way, where a card turns up has a short period.
"""

from collections import Counter

import numpy as np

from tcpverify.game.cards import CARDS, HIDDEN
from tcpverify.oracle.hands import Array

_LONGEST_PERIOD = len(CARDS)
GLIMPSED = _LONGEST_PERIOD + 8  # deals, in which fair cards all but surely show that they have no periods
LEARNT = 2 * _LONGEST_PERIOD  # a period that holds for so many deals divides the true one (Fine and Wilf)
# A secure engine deals a named hand once in 22,100 at best, so it matches 12 of 50 less than once in 2 ** 130.
NAMED, LEAST_RIGHT = 50, 12
_UNSEEN = -1


def whereabouts(cards: Array, *, in_order: bool) -> Array:
    """Turns [deal, place] into [deal, card]: each card's place; or, as hands may be sorted, only whose it is."""
    places = np.arange(cards.shape[1]) // (1 if in_order else 3)
    found = np.full((len(cards), len(CARDS)), _UNSEEN, np.int8)
    deal, place = np.nonzero(cards != HIDDEN)
    found[deal, cards[deal, place]] = places[place]
    return found


def periods_of(seen: Array) -> Array | None:
    """Each card's least period, if every card has one."""
    fits = np.array([(seen[period:] == seen[:-period]).all(axis=0) for period in range(1, _LONGEST_PERIOD + 1)])
    return fits.argmax(axis=0) + 1 if fits.any(axis=0).all() else None


def name_next(seen: Array) -> Array | None:
    """The whereabouts in the `NAMED` deals that follow these, if they can be told."""
    if (periods := periods_of(seen)) is not None:
        return np.take_along_axis(seen, np.arange(len(seen), len(seen) + NAMED)[:, None] % periods, axis=0)
    # Another thread may draw on the generator, and spoil some of the deals.
    usual, times = Counter(deal.tobytes() for deal in seen).most_common(1)[0]
    return np.tile(np.frombuffer(usual, seen.dtype), (NAMED, 1)) if times * NAMED >= LEAST_RIGHT * len(seen) else None
