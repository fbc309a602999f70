"""Picks out, among the draws of many seeds, those that give one of a few rows of cards."""

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import accumulate
from operator import mul
from typing import NamedTuple, Protocol

import numpy as np

from tcpverify.generators.family import Generator, Method
from tcpverify.generators.loops import Loop
from tcpverify.generators.matching import Lookup
from tcpverify.generators.packs import ENDS, Reading, places_in_packs, read_every_way, whole_readings
from tcpverify.oracle.hands import Array

_KEY_BITS = 34  # fewer would be quicker to work out, and match too often by chance
_PLAYERS_TURNS = ({0, 1, 2}, {3, 4, 5}, {0, 2, 4}, {1, 3, 5})
_DEALT_PLACES = (*ENDS[0][:6], *ENDS[1][:6])


class Match(NamedTuple):
    trial: int
    loop: Loop
    row: int
    reading: Reading


class Matcher(Protocol):
    cost: int  # of a seed, against one for whole decks
    sightings: int  # rows that must fit different seeds, to rule out chance

    def methods(self, generator: Generator) -> list[Method]: ...

    def needed(self, bounds: tuple[int, ...]) -> tuple[int, ...]:
        """Those of a loop's bounds whose draws `matches` takes."""

    def matches(self, loops: tuple[Loop, ...], draws: Array) -> Iterator[Match]:
        """The loops have the same bounds."""


class DeckMatcher:
    """A whole deck gives away its draws, so the first few are enough."""

    cost, sightings = 1, 1

    def __init__(self, decks: Array, rows: Sequence[int]) -> None:
        self._rows, self._sources = rows, read_every_way(decks[: max(rows) + 1])[:, rows]
        self._lookup = cache(self._lookup_for)

    def methods(self, generator: Generator) -> list[Method]:
        return [method for method in generator.methods if not generator.can_recover(method)]

    def needed(self, bounds: tuple[int, ...]) -> tuple[int, ...]:
        return bounds[: 1 + sum(ways < 1 << _KEY_BITS for ways in accumulate(bounds, mul))]

    def matches(self, loops: tuple[Loop, ...], draws: Array) -> Iterator[Match]:
        for trial, found in zip(*self._lookup(loops).pairs(self._keys(loops[0], draws)), strict=True):
            loop, row, reading = np.unravel_index(found, (len(loops), *self._sources.shape[1:]))
            yield Match(int(trial), loops[loop], self._rows[row], whole_readings()[reading])

    def _lookup_for(self, loops: tuple[Loop, ...]) -> Lookup:
        sources = self._sources.reshape(len(self._sources), -1)
        return Lookup(np.concatenate([self._keys(loop, loop.draws(sources)) for loop in loops]))

    def _keys(self, loop: Loop, draws: Array) -> Array:
        keys = np.zeros(draws.shape[1], np.uint64)
        for bound, draw in zip(self.needed(loop.bounds), draws, strict=False):
            keys *= np.uint64(bound)
            keys += draw
        return keys


class DealMatcher:
    """Six cards give away no draws, so each seed's shuffle is run to its end."""

    cost, sightings = 40, 2

    def __init__(self, deals: Array, rows: Sequence[int]) -> None:
        self._rows, self._sources = rows, places_in_packs()[deals[rows, :6].T]
        self._lookup = Lookup(_as_sets(self._sources.reshape(6, -1)))

    def methods(self, generator: Generator) -> list[Method]:
        return generator.methods

    def needed(self, bounds: tuple[int, ...]) -> tuple[int, ...]:
        return bounds

    def matches(self, loops: tuple[Loop, ...], draws: Array) -> Iterator[Match]:
        for loop in loops:
            for end, dealt in zip(ENDS, np.split(loop.sources(draws, _DEALT_PLACES), 2), strict=True):
                for trial, found in zip(*self._lookup.pairs(_as_sets(dealt)), strict=True):
                    row, pack = divmod(int(found), self._sources.shape[2])
                    turns = [dealt[:, trial].tolist().index(source) for source in self._sources[:, row, pack]]
                    if set(turns[:3]) in _PLAYERS_TURNS:
                        yield Match(int(trial), loop, self._rows[row], Reading(pack, tuple(end[at] for at in turns)))


def _as_sets(sources: Array) -> Array:
    return np.asarray(np.bitwise_or.reduce(np.uint64(1) << sources, axis=0))
