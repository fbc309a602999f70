"""What a test finds, and the null laws that turn a statistic into a p-value."""

from collections.abc import Sequence
from math import sqrt
from typing import NamedTuple

import numpy as np
from scipy import special

from tcpverify.evidence.cards import Restored
from tcpverify.oracle.hands import Array
from tcpverify.stats.tails import binomial_at_least, binomial_at_most, gamma_below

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
    restored: Restored | None = None  # without it, missing rows are allowed for by `dropped.of_any_test`


class Spread(NamedTuple):
    """A chi-square. Times its rows, it is the squared length of a sum with a term for each row."""

    value: float
    degrees: int
    rows: float
    pull: float  # the most that any one row points against that sum, on the scale of `value`

    def least(self, missing: int) -> float:
        """The least that it could be with so many more rows."""
        left = self.value - missing * self.pull
        return left**2 / self.value * self.rows / (self.rows + missing) if left > 0 else 0.0

    def most(self, missing: int) -> float:
        """The same for the most, where all rows are equally likely: each term's squared length is then `degrees`."""
        return (sqrt(max(0, self.rows * self.value)) + missing * sqrt(self.degrees)) ** 2 / (self.rows + missing)


def least_of(tests: Sequence[Outcome], name: str, where: str) -> Outcome:
    """Several tests as one, by the least likely of them."""
    least = min(tests, key=lambda test: (not test.outright, test.p))
    law = f"{least.name}: {least.law}; times {len(tests)} tests"
    outright = least.outright and f"{where}, {least.outright}"
    outcome = Outcome(name, law, least.value, min(1.0, least.p * len(tests)), f"{where}, {least.detail}", outright)
    if not (restored := least.restored):
        return outcome
    return outcome._replace(restored=lambda missing: restored(missing) * len(tests))


def chi_square(name: str, value: float, degrees: int, detail: str) -> Outcome:
    law = f"chi-square, {degrees:,} degrees of freedom"
    return Outcome(name, law, float(value), float(special.chdtrc(degrees, value)), detail)


def spread_test(name: str, spread: Spread, detail: str) -> Outcome:
    outcome = chi_square(name, spread.value, spread.degrees, detail)
    return outcome._replace(restored=lambda missing: float(special.chdtrc(spread.degrees, spread.least(missing))))


def normal(name: str, excess: float, variance: float, detail: str, *, reach: float, noise: float) -> Outcome:
    """One more row, anywhere among the others, moves the excess by `reach` at most, and the variance by `noise`."""

    def p_with(missing: int) -> float:
        return float(2 * special.ndtr(-max(0, abs(excess) - missing * reach) / sqrt(variance + missing * noise)))

    z = float(excess / sqrt(variance))
    return Outcome(name, "standard normal, two-sided", z, p_with(0), detail, restored=p_with)


def poisson(name: str, count: int, mean: float, detail: str, restored: Restored) -> Outcome:
    law = f"Poisson with mean {mean:.4g}, two-sided"
    return Outcome(name, law, float(count), poisson_tails(count, count, mean, mean), detail, restored=restored)


def poisson_tails(fewest: int, most: int, least_mean: float, greatest_mean: float) -> float:
    """The largest two-sided p-value of a count and a mean that lie within these bounds."""
    at_least = gamma_below(fewest, greatest_mean) if fewest else 1.0
    return min(1.0, 2 * float(min(special.pdtr(most, least_mean), at_least)))


def binomial(name: str, count: int, trials: int, chance: float, detail: str, *, of_pairs: bool = False) -> Outcome:
    """If the trials are `of_pairs` of neighbouring rows, a row put back parts one pair and makes two."""

    def restored(missing: int) -> float:
        fewer = min(count, missing * of_pairs)
        return least_likely_with(missing, np.array([count - fewer]), trials, chance, fewer + missing * of_pairs)

    _, p = least_likely(np.array([count]), trials, chance)
    return Outcome(name, "exact binomial, two-sided", float(count), p, detail, restored=restored)


def gamma_tails(excess: float, variance: float, third: float, step: float = 0) -> tuple[float, float]:
    """The chances of so low and of so high an excess over the mean, by a gamma with the same three cumulants.

    `step` is the gap between the values that a count can take.
    """
    shape, scale = 4 * variance**3 / third**2, third / (2 * variance)
    below = gamma_below(shape, max(0.0, shape + (excess + step / 2) / scale))
    above = special.gammaincc(shape, max(0.0, shape + (excess - step / 2) / scale))
    return below, float(above)


def least_likely(counts: Array, trials: Array | int, chance: float) -> tuple[int, float]:
    """Among binomial counts: the flat index of the least likely, and its exact p times their number."""
    suspects, size = np.arange(counts.size), counts.size
    if isinstance(trials, int):  # all have one law, so it is the lowest or the highest
        suspects = np.array([counts.argmin(), counts.argmax()])
    counts = counts.ravel()[suspects]
    tail = np.minimum(binomial_at_most(counts, trials, chance), binomial_at_least(counts, trials, chance))
    # Tails underflow to zero on gross faults; the larger gap then decides.
    worst = np.lexsort((-np.abs(counts - trials * chance), tail))[0]
    return int(suspects[worst]), min(1.0, 2 * size * float(tail[worst]))


def least_likely_with(missing: int, counts: Array, trials: Array | int, chance: float, further: int = 0) -> float:
    """That p at its largest after so many more trials: each count rises towards its mean by as many, and `further`."""
    trials = trials + missing
    highest = np.minimum(counts + missing + further, trials)
    below, above = binomial_at_most(highest, trials, chance), binomial_at_least(counts, trials, chance)
    return min(1.0, 2 * counts.size * float(np.minimum(below, above).min()))


def most_pairs_added(missing: int, fullest: int) -> int:
    """To those alike, by so many more rows, where the commonest value came `fullest` times."""
    return missing * fullest + missing * (missing - 1) // 2


def pairs_alike(counts: Array) -> int:
    return int(counts @ (counts - 1)) // 2


def collisions(name: str, counts: Array, things: str) -> Outcome:
    """Pairs of rows that fell in the same one of equally likely cells, by a gamma fitted to three moments."""
    rows, chance, found = int(counts.sum()), 1 / len(counts), pairs_alike(counts)
    fullest = int(counts.max())

    def tails(rows: int, found: int) -> tuple[float, float]:
        mean = rows * (rows - 1) / 2 * chance
        variance = mean * (1 - chance)
        third = variance * (1 - 2 * chance) + rows * (rows - 1) * (rows - 2) * chance**2 * (1 - chance)
        return gamma_tails(found - mean, variance, third, step=1)

    def p_with(missing: int) -> float:
        below, above = tails(rows, found + most_pairs_added(missing, fullest))[0], tails(rows + missing, found)[1]
        return min(1.0, 2 * min(below, above))

    law = f"shifted gamma for collisions among {len(counts):,}, two-sided"
    detail = f"{found:,} pairs of deals had the same {things}; {about(rows * (rows - 1) / 2 * chance)} expected"
    return Outcome(name, law, float(found), p_with(0), detail, restored=p_with)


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
    spread = Spread(((seen - due) ** 2 / due).sum(), len(starts) - 1, counts.sum(), (1 - seen / due).max())
    return spread_test(name, spread, detail)


def about(expected: float) -> str:
    return f"{expected:,.0f}" if expected >= 10 else f"{expected:.2g}"


def times(count: int) -> str:
    return "once" if count == 1 else f"{count:,} times"
