"""Finds which of many keys are among a few."""

import numpy as np

from tcpverify.oracle.hands import Array

_FILTER_BITS = 19
_MIXER = np.uint64(0x9E3779B97F4A7C15)


class Lookup:
    def __init__(self, wanted: Array) -> None:
        self._order = np.argsort(wanted)
        self._wanted = wanted[self._order].astype(np.uint64)
        self._filter = np.zeros(1 << _FILTER_BITS, bool)
        self._filter[_hashed(self._wanted)] = True

    def pairs(self, keys: Array) -> tuple[Array, Array]:
        """Returns the index in `keys`, and that in `wanted`, of every pair that is equal."""
        likely = np.flatnonzero(self._filter.take(_hashed(keys)))
        first, end = (np.searchsorted(self._wanted, keys[likely].astype(np.uint64), side) for side in ("left", "right"))
        counts = end - first
        within = np.arange(counts.sum()) - np.repeat(np.cumsum(counts) - counts, counts)
        return np.repeat(likely, counts), self._order[np.repeat(first, counts) + within]


def _hashed(keys: Array) -> Array:
    return np.asarray(keys * _MIXER >> (64 - _FILTER_BITS)).view(np.int64)
