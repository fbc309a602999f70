"""Finds a number from rough values of its multiples: the hidden number problem.

Given c[i] * x mod m to within a few bits each, take short integer vectors w with w . c = 0 mod m. For the true values
v, w . v is a whole multiple of m, and w is so short that rounding w . (the rough values) / m says which. Enough of
those fix x.
"""

from functools import cache

import numpy as np

from tcpverify.oracle.hands import Array


def hidden_numbers(factors: tuple[int, ...], modulus: int, rough: Array) -> Array:
    """Returns the x of each trial. `rough` [factor, trial] is near factor * x / modulus, give or take whole numbers."""
    inverse = pow(factors[0], -1, modulus)
    vectors, weights = _short_vectors(tuple(factor * inverse % modulus for factor in factors), modulus)
    multiples = np.rint(vectors @ rough).astype(np.int64)
    shares = np.array([weight * inverse % modulus for weight in weights])
    return np.asarray((shares[:, None] * multiples).sum(axis=0) % modulus, np.uint64)


@cache
def _short_vectors(factors: tuple[int, ...], modulus: int) -> tuple[Array, list[int]]:
    """Lenstra, Lenstra and Lovasz's reduction, in whole numbers. Also returns what one multiple of each adds to x."""
    size = len(factors)
    rows = [[-factor, *(int(at == own) for at in range(1, size))] for own, factor in enumerate(factors)]
    rows[0][0], weights = modulus, [1, *[0] * (size - 1)]
    # Gram and Schmidt's coefficients are overlaps[i][j] / volumes[j + 1]; volumes[i] is that of i rows, squared.
    volumes = [1, *[modulus * modulus] * size]
    overlaps = [[-factor * modulus, *[0] * size][:own] for own, factor in enumerate(factors)]

    def shorten(at: int, by: int) -> None:
        if times := (2 * overlaps[at][by] + volumes[by + 1]) // (2 * volumes[by + 1]):
            rows[at] = [own - times * other for own, other in zip(rows[at], rows[by], strict=True)]
            weights[by] += times * weights[at]
            overlaps[at][by] -= times * volumes[by + 1]
            for earlier, overlap in enumerate(overlaps[by]):
                overlaps[at][earlier] -= times * overlap

    at = 1
    while at < size:
        shorten(at, at - 1)
        shared = overlaps[at][at - 1]
        swapped = (volumes[at - 1] * volumes[at + 1] + shared * shared) // volumes[at]
        if 10 * swapped >= 9 * volumes[at]:
            for by in range(at - 2, -1, -1):
                shorten(at, by)
            at += 1
            continue
        rows[at - 1], rows[at], weights[at - 1], weights[at] = rows[at], rows[at - 1], weights[at], weights[at - 1]
        overlaps[at - 1], overlaps[at] = overlaps[at][:-1], [*overlaps[at - 1], shared]
        for later in overlaps[at + 1 :]:
            old = later[at]
            later[at] = (volumes[at + 1] * later[at - 1] - shared * old) // volumes[at]
            later[at - 1] = (swapped * old + shared * later[at]) // volumes[at + 1]
        volumes[at], at = swapped, max(1, at - 1)
    return np.array(rows, float), weights
