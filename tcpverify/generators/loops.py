"""The fair loops that turn draws into a deck, each with its inverse.

A deck is given as its `sources` [place, trial]: where in the pack the card at each place came from.
"""

from bisect import bisect_left
from collections.abc import Hashable, Sequence
from typing import Protocol

import numpy as np

from tcpverify.oracle.hands import Array

DECK = 52
EVERY_PLACE = tuple(range(DECK))
_FALLING, _RISING = tuple(range(DECK, 1, -1)), tuple(range(2, DECK + 1))
_HIGHEST = np.array(_FALLING, np.uint8)[:, None] - 1
KNOWN_CARDS = 36  # the draws that place so many are enough to recover a congruential generator


class Loop(Hashable, Protocol):
    bounds: tuple[int, ...]
    known: slice  # the draws that follow from where KNOWN_CARDS cards lie; they have the largest bounds

    def sources(self, draws: Array, places: Sequence[int]) -> Array:
        """Of these places alone. A loop that settles them first may be given only its first draws."""

    def draws(self, sources: Array) -> Array: ...


def _at(places: Sequence[int], draws: Array) -> Array:
    """Where to start following places back through a shuffle, its last step first."""
    return np.repeat(np.array(places, np.uint8)[:, None], draws.shape[1], axis=1)


def _inverse(sources: Array) -> Array:
    places = np.empty_like(sources)
    np.put_along_axis(places, sources, np.arange(DECK, dtype=np.uint8)[:, None], axis=0)
    return places


class Down:
    """Each place from the last swaps with itself or an earlier one, as in `Collections.shuffle`."""

    bounds, known = _FALLING, slice(KNOWN_CARDS)

    def sources(self, draws: Array, places: Sequence[int]) -> Array:
        rising = sorted(places)
        at = _at(rising, draws)
        for step, partner in zip(range(DECK - len(draws), DECK), draws[::-1].astype(np.uint8), strict=True):
            earlier = at[: bisect_left(rising, step)]  # later places were settled before this swap
            np.maximum(earlier, (earlier == partner).view(np.uint8) * np.uint8(step), out=earlier)
            if step in rising:
                at[len(earlier)] = partner
        return at[[rising.index(place) for place in places]]

    def draws(self, sources: Array) -> Array:
        partners = sources.copy()  # where the card due at each place is now
        for step in range(DECK - 1, 1, -1):
            due = partners[:step]
            due ^= (partners[step] ^ np.uint8(step)) * (due == step).view(np.uint8)
        return partners[:0:-1]


class Up:
    """Each place from the first swaps with itself or a later one."""

    bounds, known = _FALLING, slice(KNOWN_CARDS)

    def sources(self, draws: Array, places: Sequence[int]) -> Array:
        mirrored = Down().sources(_HIGHEST[: len(draws)] - draws, [DECK - 1 - place for place in places])
        return np.asarray(DECK - 1 - mirrored)

    def draws(self, sources: Array) -> Array:
        return np.asarray(_HIGHEST - Down().draws(DECK - 1 - sources[::-1]))


class Picking:
    """Cards are taken out of the pack one at a time, and the gap is closed."""

    bounds, known = _FALLING, slice(KNOWN_CARDS)

    def sources(self, draws: Array, places: Sequence[int]) -> Array:
        at = np.zeros((max(places) + 1, draws.shape[1]), np.uint8)
        at[: len(draws)] = draws[: len(at)]
        for step in range(len(at) - 2, -1, -1):
            at[step + 1 :] += (at[step + 1 :] >= at[step]).view(np.uint8)
        return at[list(places)]

    def draws(self, sources: Array) -> Array:
        return np.stack([(sources[step:] < sources[step]).sum(axis=0, dtype=np.uint8) for step in range(DECK - 1)])


class Growing:
    """Each place from the second swaps with itself or an earlier one, as in `std::random_shuffle`."""

    bounds, known = _RISING, slice(-KNOWN_CARDS, None)

    def sources(self, draws: Array, places: Sequence[int]) -> Array:
        at = _at(places, draws)
        for step, partner in zip(range(DECK - 1, 0, -1), draws[::-1].astype(np.uint8), strict=True):
            at ^= (partner ^ np.uint8(step)) * ((at == step) | (at == partner)).view(np.uint8)
        return at

    def draws(self, sources: Array) -> Array:
        return Down().draws(_inverse(sources))[::-1]


class GrowingInPairs:
    """The same, with one draw for two swaps after the first, as in GCC's `std::shuffle`."""

    bounds, known = (2, *((bound - 1) * bound for bound in _RISING[2::2])), slice(-KNOWN_CARDS // 2, None)
    _second = np.array(_RISING[2::2], np.uint16)[:, None]

    def sources(self, draws: Array, places: Sequence[int]) -> Array:
        single = np.empty((DECK - 1, draws.shape[1]), np.uint8)
        single[0], single[1::2] = draws[0], (first := draws[1:] // self._second)
        single[2::2] = draws[1:] - first * self._second
        return Growing().sources(single, places)

    def draws(self, sources: Array) -> Array:
        single = Growing().draws(sources)
        return np.vstack([single[:1], single[1::2] * self._second + single[2::2]])


class Inserting:
    """Each card goes in among those before it. A sort on random keys comes to this."""

    bounds, known = (1, *_RISING), slice(0)

    def sources(self, draws: Array, places: Sequence[int]) -> Array:
        at = _at(places, draws)
        found = np.zeros_like(at)
        for card in range(DECK - 1, 0, -1):
            np.maximum(found, (at == draws[card]).view(np.uint8) * np.uint8(card), out=found)
            at -= (at > draws[card]).view(np.uint8)
        return found

    def draws(self, sources: Array) -> Array:
        places = _inverse(sources)
        return np.stack([(places[: card + 1] < places[card]).sum(axis=0, dtype=np.uint8) for card in range(DECK)])


PLAIN: tuple[Loop, ...] = (Down(), Up(), Picking(), Growing())
IN_PAIRS: Loop = GrowingInPairs()
INSERTING: Loop = Inserting()
