"""Fair and unfair cards for the tests of the shuffle."""

import numpy as np

from tcpverify.game.cards import HIDDEN
from tcpverify.oracle.hands import KIND, hand_index
from tcpverify.oracle.ranking import ranking

STRENGTH = ranking().strength()[KIND]
QUEEN_SIX_FOUR = STRENGTH[hand_index(np.array([40, 17, 10]))]


def new_decks(count):
    return np.tile(np.arange(52, dtype=np.uint8), (count, 1))


def fair(rng, count):
    return rng.permuted(new_decks(count), axis=1)


def swapping(partner):
    """A loop that swaps each place, last to first, with one below `partner(place)`."""

    def shuffle(rng, count):
        decks, rows = new_decks(count), np.arange(count)
        for place in range(51, 0, -1):
            other = rng.integers(partner(place), size=count)
            decks[rows, place], decks[rows, other] = decks[rows, other], decks[rows, place]
        return decks

    return shuffle


def strength(hands):
    return STRENGTH[hand_index(hands)]


def redrawing(rng, count):
    """A beaten dealer takes the next three cards half of the time."""
    decks = fair(rng, count)
    again = (strength(decks[:, :3]) > strength(decks[:, 3:6])) & (rng.random(count) < 0.5)
    decks[again, 3:9] = np.roll(decks[again, 3:9], 3, axis=1)
    return decks


def as_logged(decks):
    """Hands sorted, and the dealer's hidden where best play folds."""
    cards = np.sort(decks[:, :6].reshape(-1, 2, 3)).reshape(-1, 6)
    cards[strength(cards[:, :3]) < QUEEN_SIX_FOUR, 3:] = HIDDEN
    return cards
