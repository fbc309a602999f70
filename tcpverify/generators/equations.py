"""Linear equations over GF(2), reduced once and then tried on many right-hand sides."""

import numpy as np

from tcpverify.oracle.hands import Array


class Equations:
    def __init__(self, terms: Array) -> None:
        """Takes bits [equation, unknown]."""
        self._count = count = len(terms)
        self._pivots = pivots = dict[int, int]()  # the unknowns of each are above the equations that it is the sum of
        checks = []
        for at, term in enumerate(_packed(terms)):
            row = int.from_bytes(term.tobytes(), "little") << count | 1 << at
            while pivot := pivots.get(row.bit_length()):
                row ^= pivot
            if row >> count:
                pivots[row.bit_length()] = row
            else:
                checks.append([*row.to_bytes(count // 8 + 1, "little")])
        # [check, equation]: the equations whose sums must cancel
        self.checks = np.unpackbits(np.array(checks, np.uint8), axis=1, count=count, bitorder="little").view(bool)

    def solvable(self, sums: Array) -> Array:
        """Takes sums [equation, trial] that are packed eight trials to a byte. Returns the trials with a solution."""
        failed = np.zeros_like(sums[0])
        for check in self.checks:
            failed |= np.bitwise_xor.reduce(sums[check])
            if failed.min() == 255:
                break
        return np.flatnonzero(np.unpackbits(~failed))

    def solution(self, sums: Array) -> int:
        """Takes a bit for each equation."""
        known = int.from_bytes(_packed(sums).tobytes(), "little")
        for length, row in sorted(self._pivots.items()):
            known |= (row & known).bit_count() % 2 << (length - 1)
        return known >> self._count


def _packed(bits: Array) -> Array:
    return np.packbits(bits.astype(np.uint8), axis=-1, bitorder="little")
