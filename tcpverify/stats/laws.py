"""What a test finds, and the null laws that turn a statistic into a p-value."""

from collections.abc import Sequence
from math import sqrt
from typing import NamedTuple

import numpy as np
from scipy import special

from tcpverify.oracle.hands import Array

# With fewer rows only exact laws are used: a cell of card by position would expect under six.
LEAST_FOR_APPROXIMATION = 300
LEAST_VARIANCE = 25  # for a sum of wins and losses to be near normal
LEAST_IN_CELL = 50  # expected; with fewer, the tail is heavier than chi-square's


class Outcome(NamedTuple):
    name: str
    law: str
    value: float
    p: float
    detail: str  # what is off, in plain words, should p be small
    outright: str = ""  # why it fails whatever a retest shows
    p_if_absent: float = 0  # for the count of a prize: the p-value of its never coming
    names_the_cause: bool = False  # its detail does, should p be beyond chance


def least_of(tests: Sequence[Outcome], name: str, where: str) -> Outcome:
    """Several tests as one, by the least likely of them."""
    least = min(tests, key=lambda test: (not test.outright, test.p))
    law = f"{least.name}: {least.law}; times {len(tests)} tests"
    outright = least.outright and f"{where}, {least.outright}"
    return Outcome(name, law, least.value, min(1.0, least.p * len(tests)), f"{where}, {least.detail}", outright)


def chi_square(name: str, value: float, degrees: int, detail: str) -> Outcome:
    law = f"chi-square, {degrees:,} degrees of freedom"
    return Outcome(name, law, float(value), float(special.chdtrc(degrees, value)), detail)


def normal(name: str, excess: float, variance: float, detail: str) -> Outcome:
    z = float(excess / sqrt(variance))
    return Outcome(name, "standard normal, two-sided", z, float(2 * special.ndtr(-abs(z))), detail)


def poisson(name: str, count: int, mean: float, detail: str) -> Outcome:
    at_least = special.pdtrc(count - 1, mean) if count else 1.0
    p = min(1.0, 2 * float(min(special.pdtr(count, mean), at_least)))
    return Outcome(name, f"Poisson with mean {mean:.4g}, two-sided", float(count), p, detail)


def binomial(name: str, count: int, trials: int, chance: float, detail: str) -> Outcome:
    _, p = least_likely(np.array([count]), trials, chance)
    return Outcome(name, "exact binomial, two-sided", float(count), p, detail)


def gamma_tails(excess: float, variance: float, third: float, step: float = 0) -> tuple[float, float]:
    """The chances of so low and of so high an excess over the mean, by a gamma with the same three cumulants.

    `step` is the gap between the values that a count can take.
    """
    shape, scale = 4 * variance**3 / third**2, third / (2 * variance)
    below = special.gammainc(shape, max(0.0, shape + (excess + step / 2) / scale))
    above = special.gammaincc(shape, max(0.0, shape + (excess - step / 2) / scale))
    return float(below), float(above)


def least_likely(counts: Array, trials: Array | int, chance: float) -> tuple[int, float]:
    """Among binomial counts: the flat index of the least likely, and its exact p times their number."""
    suspects, size = np.arange(counts.size), counts.size
    if isinstance(trials, int):  # all have one law, so it is the lowest or the highest
        suspects = np.array([counts.argmin(), counts.argmax()])
    counts = counts.ravel()[suspects]
    tail = np.minimum(special.bdtr(counts, trials, chance), special.bdtrc(counts - 1, trials, chance))
    # Tails underflow to zero on gross faults; the larger gap then decides.
    worst = np.lexsort((-np.abs(counts - trials * chance), tail))[0]
    return int(suspects[worst]), min(1.0, 2 * size * float(tail[worst]))


def pairs_alike(counts: Array) -> int:
    return int(counts @ (counts - 1)) // 2


def collisions(name: str, counts: Array, things: str) -> Outcome:
    """Pairs of rows that fell in the same one of equally likely cells, by a gamma fitted to three moments."""
    rows, chance, found = int(counts.sum()), 1 / len(counts), pairs_alike(counts)
    mean = rows * (rows - 1) / 2 * chance
    variance = mean * (1 - chance)
    third = variance * (1 - 2 * chance) + rows * (rows - 1) * (rows - 2) * chance**2 * (1 - chance)
    below, above = gamma_tails(found - mean, variance, third, step=1)
    law = f"shifted gamma for collisions among {len(counts):,}, two-sided"
    detail = f"{found:,} pairs of deals had the same {things}; {about(mean)} expected"
    return Outcome(name, law, float(found), min(1.0, 2 * min(below, above)), detail)


def fit(name: str, counts: Array, chances: Array, labels: list[str]) -> Outcome:
    """Pearson's test against known chances, with the rarest cells pooled until they expect enough."""
    expected = chances * counts.sum()
    order = np.argsort(expected)
    rare = int((expected < LEAST_IN_CELL).sum())
    enough = int(np.searchsorted(np.cumsum(expected[order]), LEAST_IN_CELL)) + 1
    starts = [0, *range(max(rare, enough), len(order))]
    seen, due = np.add.reduceat(counts[order], starts), np.add.reduceat(expected[order], starts)
    worst = int(((counts - expected) ** 2 / (expected + 1)).argmax())
    detail = f"{labels[worst]} {times(int(counts[worst]))}; {about(expected[worst])} expected"
    return chi_square(name, ((seen - due) ** 2 / due).sum(), len(starts) - 1, detail)


def about(expected: float) -> str:
    return f"{expected:,.0f}" if expected >= 10 else f"{expected:.2g}"


def times(count: int) -> str:
    return "once" if count == 1 else f"{count:,} times"
