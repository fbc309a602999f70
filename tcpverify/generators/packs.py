"""The orders that programs start a pack in, and the ends that they deal from."""

from functools import cache
from itertools import permutations
from typing import NamedTuple

import numpy as np

from tcpverify.generators.loops import DECK, EVERY_PLACE
from tcpverify.oracle.hands import Array


@cache
def places_in_packs() -> Array:
    """[card, pack]: by rank or by suit, with the suits in any order and the ace at either end, up or down."""
    aces_high = np.arange(13)
    aces_low = np.roll(aces_high, 1)
    packs = []
    for suits in map(np.array, permutations(range(4))):
        for ranks in (aces_high, aces_low, aces_high[::-1], aces_low[::-1]):
            cards = ranks[:, None] * 4 + suits
            packs += [cards.ravel(), cards.T.ravel()]
        # A pack out of its box runs up in two suits and down in the others.
        packs.append((np.stack([aces_low, aces_low, aces_low[::-1], aces_low[::-1]]) * 4 + suits[:, None]).ravel())
    return np.argsort(packs, axis=1).T.astype(np.uint8)


class Reading(NamedTuple):
    """How the cards that were seen lay in the engine's array, before the shuffle and after it."""

    pack: int | None  # None: each shuffle starts from the last deck
    places: tuple[int, ...]  # of all 52 cards; or of the player's three and the dealer's, each in any order

    def sources(self, cards: Array) -> Array:
        """Takes cards [row, card], and returns [place, row]."""
        if self.pack is not None:
            return np.asarray(places_in_packs()[:, self.pack].take(cards.T, mode="clip"))
        last = np.array(self.places, np.uint8)[np.argsort(np.roll(cards, 1, axis=0), axis=1)]
        return np.take_along_axis(last, cards, axis=1).T


ENDS = (EVERY_PLACE, EVERY_PLACE[::-1])


@cache
def whole_readings() -> list[Reading]:
    return [Reading(pack, places) for places in ENDS for pack in (*range(places_in_packs().shape[1]), None)]


def read_every_way(decks: Array) -> Array:
    """Returns sources [place, deck, reading] in the engine's own order, under each of `whole_readings`."""
    fresh = places_in_packs()[decks.T]
    ways = [np.dstack([fresh, Reading(None, places).sources(decks)])[list(places)] for places in ENDS]
    return np.dstack(ways).reshape(DECK, len(decks), -1)
