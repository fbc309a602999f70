"""Tails that stay right for billions of trials, where SciPy's `bdtr`, `bdtrc`, `pdtrc` and `gammainc` do not."""

from math import cbrt, sqrt

import numpy as np
from scipy import special

from tcpverify.oracle.hands import Array

_LARGE_SHAPE = 1e6  # beyond it, SciPy cuts short its series for the lower tail, which comes out too small


def binomial_at_most(counts: Array | int, trials: Array | int, chance: float) -> Array:
    return np.where(counts < trials, special.betaincc(counts + 1, np.maximum(trials - counts, 1), chance), 1.0)


def binomial_at_least(counts: Array | int, trials: Array | int, chance: float) -> Array:
    return np.where(counts > 0, special.betainc(np.maximum(counts, 1), trials - counts + 1, chance), 1.0)


def gamma_below(shape: float, value: float) -> float:
    """It is also the chance that a Poisson count with the mean `value` is at least `shape`."""
    if shape <= _LARGE_SHAPE:
        return float(special.gammainc(shape, value))
    # The cube root is then normal (Wilson and Hilferty), to a ten-thousandth of a tail of 1e-20.
    return float(special.ndtr(3 * sqrt(shape) * (cbrt(value / shape) - 1 + 1 / (9 * shape))))
