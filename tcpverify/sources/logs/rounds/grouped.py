"""Sums and maxima over the transactions of each round."""

import numpy as np

from tcpverify.oracle.hands import Array


class Grouped:
    """Which rows share each key. Rounds are in the order of their first rows, since later ones follow the cards."""

    def __init__(self, keys: Array) -> None:
        self._order = np.argsort(keys, kind="stable").astype(np.int32)
        ordered = keys[self._order]
        self._starts = np.flatnonzero(np.concatenate([[True], ordered[1:] != ordered[:-1]]))
        self._by_first = np.argsort(self._order[self._starts])
        self.first = self._order[self._starts][self._by_first]
        self.of_row = np.empty(len(keys), np.int32)
        self.of_row[self._order] = np.repeat(np.argsort(self._by_first), np.diff(self._starts, append=len(keys)))

    def rows(self, group: int) -> Array:
        place = self._by_first[group]
        return self._order[self._starts[place] : self._starts[place + 1] if place + 1 < len(self._starts) else None]

    def sum(self, column: Array) -> Array:
        return np.asarray(np.add.reduceat(column[self._order], self._starts, dtype=np.int64)[self._by_first])

    def max(self, column: Array) -> Array:
        return np.asarray(np.maximum.reduceat(column[self._order], self._starts)[self._by_first])

    def agreed(self, column: Array) -> tuple[Array, Array]:
        """Returns each round's value, and a mask of those whose rows give two. 0 says nothing."""
        value = self.max(column)
        return value, self.max((column != 0) & (column != value[self.of_row]))
