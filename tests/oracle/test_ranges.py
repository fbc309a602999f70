"""Ranges of the total won, against plain convolution, a known law and simulation."""

from fractions import Fraction

import numpy as np
import pytest
from scipy.stats import binom

from tcpverify.game.loader import load_spec
from tcpverify.oracle.outcomes import distribution
from tcpverify.oracle.par import CONFIDENCE, ROUNDS
from tcpverify.oracle.ranges import net_range
from tcpverify.oracle.returns import Analysis
from tcpverify.oracle.settle import Game

ROYAL = load_spec("six-card-royal").spec
LAWS = {wager: distribution(Analysis(Game.of(ROYAL)), wager) for wager in ROYAL.wagers}
TRIALS = 100_000
SLACK = 5 * (0.025 * 0.975 / TRIALS) ** 0.5


def simulated(law, rounds):
    deals = np.array(list(law.values()))
    return np.random.default_rng(rounds).multinomial(rounds, deals / deals.sum(), TRIALS) @ np.array(list(law))


@pytest.mark.parametrize("rounds", [1, 7, 1000])
@pytest.mark.parametrize("law", [*LAWS.values(), {-1: 900, 7: 99, 23: 1}, {-1: 900, 7: 99, 100: 1}])
def test_ranges_are_the_quantiles_of_a_plain_convolution(law, rounds):
    least, deals = min(law), sum(law.values())
    chances = np.zeros(8000)  # higher totals are dropped, which changes nothing below them
    chances[0] = 1
    for _ in range(rounds):
        before, chances = chances, np.zeros(len(chances))
        for pay, count in law.items():
            chances[pay - least :] += before[: len(before) - pay + least] * (count / deals)
    low, high = np.searchsorted(chances.cumsum(), [0.025, 0.975]) + least * rounds
    assert net_range(law, rounds, CONFIDENCE) == (low, high, False)


@pytest.mark.parametrize("rounds", ROUNDS)
def test_one_prize_follows_the_binomial_law(rounds):
    wins = binom.ppf([0.005, 0.995], rounds, 1 / 5525)
    assert net_range({-1: 5524, 5000: 1}, rounds, Fraction(99, 100))[:2] == tuple(wins * 5001 - rounds)


@pytest.mark.parametrize("rounds", ROUNDS)
@pytest.mark.parametrize("wager", LAWS)
def test_simulated_play_leaves_each_end_as_often_as_stated(wager, rounds):
    low, high, _ = net_range(LAWS[wager], rounds, CONFIDENCE)
    totals = simulated(LAWS[wager], rounds)
    assert (totals < low).mean() - SLACK <= 0.025 <= (totals <= low).mean() + SLACK
    assert (totals > high).mean() - SLACK <= 0.025 <= (totals >= high).mean() + SLACK


@pytest.mark.parametrize("rounds", [ROUNDS[0], ROUNDS[-1]])
def test_pays_too_far_apart_give_a_range_that_is_wider_and_says_so(rounds):
    law = {-1: 16440, 1: 3744, 3: 1096, 6: 720, 40: 96, 1_000_000: 4}
    low, high, widened = net_range(law, rounds, CONFIDENCE)
    totals = simulated(law, rounds)
    assert widened
    assert max((totals < low).mean(), (totals > high).mean()) <= 0.025 + SLACK


def test_a_certain_pay_has_no_spread():
    assert net_range({-1: 5}, 1000, CONFIDENCE) == (-1000, -1000, False)
