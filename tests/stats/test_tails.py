from fractions import Fraction
from math import comb, exp, lgamma, log, sqrt

import numpy as np
import pytest

from tcpverify.judge.voids import _least_likely
from tcpverify.stats.laws import binomial, gamma_tails, least_likely_with, poisson_tails
from tcpverify.stats.tails import binomial_at_least, binomial_at_most

DEVIATIONS = [-9, -4.6, -0.01, 0.01, 4.6, 9]


def tail_by_sum(mean, deviation, ratio, z):
    """A count `z` deviations out, and its tail. `ratio` gives each term over the one before."""
    counts = np.arange(int(mean - 14 * deviation), int(mean + 14 * deviation))
    logs = np.cumsum(np.log(ratio(counts)))
    terms, count = np.exp(logs - logs.max()), round(mean + z * deviation)
    return count, terms[counts >= count if z > 0 else counts <= count].sum() / terms.sum()


@pytest.mark.parametrize("trials", [0, 1, 40])
def test_small_binomial_tails_are_exact_to_both_ends(trials):
    chance, counts = Fraction(1, 52), np.arange(trials + 1)
    terms = [comb(trials, count) * chance**count * (1 - chance) ** (trials - count) for count in range(trials + 1)]
    below, above = ([float(sum(terms[: k + 1])) for k in counts], [float(sum(terms[k:])) for k in counts])
    assert binomial_at_most(counts, trials, 1 / 52) == pytest.approx(below, rel=1e-11, abs=0)
    assert binomial_at_least(counts, trials, 1 / 52) == pytest.approx(above, rel=1e-11, abs=0)


@pytest.mark.parametrize("z", DEVIATIONS)
@pytest.mark.parametrize(("trials", "chance"), [(10**8, 0.5), (3 * 10**9, 1 / 52), (10**11, 4 / 22100)])
def test_a_binomial_p_holds_for_billions_of_trials(trials, chance, z):
    mean, odds = trials * chance, chance / (1 - chance)
    count, tail = tail_by_sum(mean, sqrt(mean * (1 - chance)), lambda k: (trials - k + 1) / k * odds, z)
    right = pytest.approx(2 * tail, rel=1e-6, abs=0)
    assert binomial("", count, trials, chance, "").p == right
    assert least_likely_with(0, np.array([count]), np.array([trials]), chance) == right


@pytest.mark.parametrize("z", DEVIATIONS)
@pytest.mark.parametrize("mean", [900_000, 1_100_000, 10**8, 10**9])
def test_a_poisson_p_holds_for_a_mean_of_a_billion(mean, z):
    count, tail = tail_by_sum(mean, sqrt(mean), lambda k: mean / k, z)
    assert poisson_tails(count, count, mean, mean) == pytest.approx(2 * tail, rel=1e-4, abs=0)


def test_the_lower_tail_of_a_gamma_holds_for_a_large_shape():
    shape, value = 10**8, 10**8 - 50_000
    series = np.cumprod(value / np.arange(shape + 1, shape + 100_000)).sum() + 1
    right = exp(shape * log(value) - value - lgamma(shape + 1)) * series
    assert gamma_tails(value - shape, shape, 2 * shape)[0] == pytest.approx(right, rel=1e-4)


def test_billions_of_voided_rounds_are_suspect_only_far_from_chance():
    assert _least_likely([(1_500_010_000, 3 * 10**9, 0.5, "{} won")]) == ""
    assert "1,501,000,000 won" in _least_likely([(1_501_000_000, 3 * 10**9, 0.5, "{} won")])
