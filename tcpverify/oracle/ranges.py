"""Where the total won over many rounds should fall, from that total's own distribution.

The total is a whole number, and its discrete Fourier transform is one round's to the power of the
rounds. All but a few hundred terms of it provably vanish, so the rest are summed directly: the work
does not grow with the rounds, as that of a full FFT would.
"""

import math
from bisect import bisect_left
from collections import Counter
from collections.abc import Mapping
from fractions import Fraction
from functools import cached_property
from typing import NamedTuple

import numpy as np

from tcpverify.oracle.hands import Array

_NEGLIGIBLE = 23  # what is left out has a probability, or a size, below e to the minus this
_MOST_TERMS = 1 << 17
_MOST_BITS = 32  # in a pay, counted in steps of the lattice


class NetRange(NamedTuple):
    low: int
    high: int
    widened: bool


def net_range(deals_by_pay: Mapping[int, int], rounds: int, confidence: Fraction) -> NetRange:
    """Returns a range that the total won leaves on each side with a chance of at most (1 - confidence) / 2."""
    tail = float(1 - confidence) / 2
    least = min(deals_by_pay)
    step = math.gcd(*(pay - least for pay in deals_by_pay)) or 1
    step <<= ((max(deals_by_pay) - least) // step >> _MOST_BITS).bit_length()
    while True:
        # Pays of a vast spread go on a coarser lattice: down for the low end and up for the high one.
        down: Counter[int] = Counter()
        up: Counter[int] = Counter()
        for pay, deals in deals_by_pay.items():
            down[(pay - least) // step] += deals
            up[-((least - pay) // step)] += deals
        lower = _Total(down, rounds)
        upper = lower if up == down else _Total(up, rounds)
        if max(lower.terms, upper.terms) <= _MOST_TERMS:
            low, high = lower.quantile(tail), upper.quantile(1 - tail)
            return NetRange(least * rounds + low * step, least * rounds + high * step, up != down)
        step *= 2


class _Total:
    """The sum of independent rounds, on a window of `size` whole numbers from `start` that all but surely holds it."""

    def __init__(self, deals_by_pay: Mapping[int, int], rounds: int) -> None:
        commonest_first = sorted(deals_by_pay, key=deals_by_pay.__getitem__, reverse=True)
        self.rounds, self.pays = rounds, np.array(commonest_first, np.int64)
        self.chances = np.array([deals_by_pay[pay] for pay in commonest_first]) / sum(deals_by_pay.values())
        if len(self.pays) == 1:
            self.start, self.size, self.terms, self.gap = rounds * commonest_first[0], 1, 0, 1
            return
        self.start = -self._most(-self.pays)
        self.size = self._most(self.pays) - self.start + 1
        self.gap = abs(commonest_first[0] - commonest_first[1])
        while math.gcd(self.size, 2 * self.gap) > 1:
            self.size += 1
        # With p and q the chances of the two commonest pays, `gap` apart, term k of the transform is at
        # most exp(-2 * rounds * p * q * sin(pi * k * gap / size) ** 2).
        sine = math.sqrt(_NEGLIGIBLE / (2 * rounds * self.chances[0] * self.chances[1]))
        self.terms = int(self.size * math.asin(min(sine, 1)) / math.pi)

    def quantile(self, level: float) -> int:
        """The least total that has at least this probability at or below it."""
        return self.start + bisect_left(range(1, self.size), level, key=self._chance_of_first)

    def _most(self, pays: Array) -> int:
        """Chernoff's bound, at the best of a spread of tilts."""
        top = int(pays.max())
        tilts = 2 ** np.arange(-36, 4, 0.5)
        cumulants = np.log(np.exp(tilts[:, None] * (pays - top)) @ self.chances)
        bound = float(((self.rounds * cumulants + _NEGLIGIBLE) / tilts).min())
        return self.rounds * top + min(0, math.ceil(bound))

    @cached_property
    def _series(self) -> tuple[Array, Array]:
        """The frequencies that matter, one of each conjugate pair, and their weights in a cumulative sum."""
        frequencies = np.arange(1, self.terms + 1, dtype=np.int64) * pow(self.gap, -1, self.size) % self.size
        one_round = sum(
            chance * self._wave(frequencies, pay) for pay, chance in zip(self.pays.tolist(), self.chances, strict=True)
        )
        transform = np.asarray(one_round) ** self.rounds
        kept = np.abs(transform) > math.exp(-_NEGLIGIBLE)
        frequencies = frequencies[kept]
        return frequencies, transform[kept] * self._wave(frequencies, -self.start) / (1 - self._wave(frequencies, -1))

    def _chance_of_first(self, count: int) -> float:
        """Returns the chance that the total is among the first `count` numbers of the window."""
        frequencies, weights = self._series
        return float(count + 2 * (weights @ (1 - self._wave(frequencies, -count))).real) / self.size

    def _wave(self, frequencies: Array, at: int) -> Array:
        # Whole turns are taken off in integers, where nothing is lost.
        return np.asarray(np.exp(frequencies * (at % self.size) % self.size * (2j * math.pi / self.size)))
