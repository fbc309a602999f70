"""The law of the luck of many independent rounds, convolved by Fourier transform.

The logarithm of a total's transform is the sum of its rounds', so each total costs one product with a kept table and
one small inverse transform, however many rounds it has. A slight normal blur removes the high frequencies, so amounts
need no common lattice. Unlike a normal or a saddlepoint law, this keeps the humps that rare prizes make.
"""

from collections.abc import Sequence
from math import ceil, log2, pi

import numpy as np

from tcpverify.oracle.hands import Array
from tcpverify.stats.live_return_rounds import RoundLaw

_LEAST_CHANCE = 1e-11  # added to each tail, to cover rounding and what lies outside the window
_OUTSIDE = 28  # a total leaves its window, on each side, with a chance below e to the minus this
_TILTS = 2 ** -np.arange(0, 70, 0.5)  # per minor unit
_BLUR = 7.5  # its standard deviation times the highest frequency, so that later terms are below 1e-12
_BLURS_TO_EDGE = 40  # from zero to the window's nearer edge, which makes a blur about a sixth of a standard deviation
_LEAST_TERMS, _MOST_TERMS = 128, 2048
_POINTS_A_TERM = 4
_VAST = 1e100


class Total:
    """One total's law, as its two tails on a grid of amounts."""

    def __init__(self, amounts: Array, below: Array) -> None:
        self._amounts = amounts
        self._log_below = np.log(np.maximum.accumulate(below.clip(0, 1)) + _LEAST_CHANCE)
        self._log_above = np.log(np.maximum.accumulate((1 - below[::-1]).clip(0, 1)) + _LEAST_CHANCE)  # from the top

    def tail(self, amount: float) -> float:
        """The lesser of the chances of a total below the amount and of one above it."""
        below = np.interp(amount, self._amounts, self._log_below)
        return float(np.exp(min(below, np.interp(amount, self._amounts, self._log_above[::-1]))))

    def ends(self, tail: float) -> tuple[float, float]:
        """The amounts that leave this chance below the first and above the second."""
        low = np.interp(np.log(tail), self._log_below, self._amounts)
        return float(low), float(np.interp(np.log(tail), self._log_above, self._amounts[::-1]))


class TotalLaws:
    """Makes the law of any number of rounds of each of some laws."""

    def __init__(self, laws: Sequence[RoundLaw]) -> None:
        self._laws = laws
        with np.errstate(all="ignore"):
            cumulants = np.array([law.log_transform(np.append(-_TILTS, _TILTS)) for law in laws])
        self._cumulants = np.nan_to_num(cumulants, nan=_VAST, posinf=_VAST, neginf=_VAST)
        self._tables: dict[tuple[float, int], tuple[Array, Array]] = {}

    def of(self, rounds: Array) -> Total:
        """`rounds` is a whole number for each law."""
        down, up = ((rounds @ self._cumulants + _OUTSIDE).reshape(2, -1) / _TILTS).min(axis=1).tolist()
        # Powers of two, so that totals share tables. The seventh more is room for the blur.
        width = 2.0 ** ceil(log2((down + up) * 8 / 7))
        wanted = _BLUR * _BLURS_TO_EDGE * width / (2 * pi * min(down, up))
        terms = min(max(1 << ceil(log2(wanted)), _LEAST_TERMS), _MOST_TERMS)
        start, points, number = (up - down - width) / 2, terms * _POINTS_A_TERM, np.arange(1, terms + 1)
        frequencies = number * (2 * pi / width)
        logarithm = (rounds @ self._table(width, frequencies, rounds > 0)).view(complex)
        transform = np.exp(logarithm - (_BLUR * number / terms) ** 2 / 2 - 1j * frequencies * start)
        # The density's series, integrated term by term.
        waves = np.fft.irfft(np.append(0, transform.conj() / (2j * pi * number)), points, norm="forward")
        shares = np.arange(points) / points
        return Total(start + width * shares, shares + waves - waves[0])

    def _table(self, width: float, frequencies: Array, needed: Array) -> Array:
        """[law, frequency]: the logarithms of the transforms, as pairs of reals. Rows are filled as they are needed."""
        if (key := (width, len(frequencies))) not in self._tables:
            self._tables[key] = np.zeros((len(needed), len(frequencies)), complex), np.zeros(len(needed), bool)
        table, filled = self._tables[key]
        for row in np.flatnonzero(needed & ~filled).tolist():
            table[row], filled[row] = self._laws[row].log_transform(1j * frequencies), True
        return table.view(float)
