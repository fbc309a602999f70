from fractions import Fraction

import numpy as np
import pytest
from msgspec.structs import replace

from benchmarks.log_staking import SYSTEMS, fixed, played, too_often
from benchmarks.log_tolerance import MIXED, OFFERED, WIDEST, Case, analysis, compared, law_of, stated
from benchmarks.simulated_logs import Play, simulate
from tcpverify.game.loader import load_spec
from tcpverify.game.spec import Limits
from tcpverify.oracle.hands import DEAL_COUNT
from tcpverify.oracle.outcomes import distribution
from tcpverify.oracle.returns import Analysis
from tcpverify.oracle.settle import Game
from tcpverify.stats.live_return_law import WagerLaw, chance_of, tolerance
from tcpverify.stats.live_return_luck import HandClass, Lucks

ROYAL = 188 / 20_358_520


def allowed(wager, hands, seats=1):
    """`hands` is by stake."""
    classes = [HandClass(stake, stake, seats, False) for stake in hands]
    return Lucks(law_of(wager), classes).of(np.array(list(hands.values())))


@pytest.mark.parametrize("wager", OFFERED)
@pytest.mark.parametrize("hands", [{500: 100_000}, MIXED])
def test_a_long_logs_tolerance_is_close_to_the_exact_range(wager, hands):
    width, outside, _ = compared(wager, Case(hands), levels=())
    assert 1.1 < width <= WIDEST
    assert outside < 0.005


def test_the_tolerance_follows_the_decisions():
    careful, bold = (stated("ante", Case({400: 20_000}, plays_all=plays_all)) for plays_all in (False, True))
    assert bold.luck_high / careful.luck_high == pytest.approx((3.291 / 2.687) ** 0.5, rel=0.015)


@pytest.mark.parametrize("wager", OFFERED)
@pytest.mark.parametrize("hands", [{500: 60}, {500: 3_000, 2_500: 200}, {100: 500, 5_000: 1}])
def test_far_out_a_p_value_is_at_least_the_exact_chance(wager, hands):
    odds, deals = np.array(list(distribution(analysis(), wager).items())).T
    unit, size, transform, mean = min(hands), 1 << 17, 1, 0
    for stake, count in hands.items():
        wins = odds * stake // unit
        transform = transform * np.fft.rfft(np.bincount(wins + stake // unit * 2, deals / DEAL_COUNT, size)) ** count
        mean += count * (wins + stake // unit * 2) @ deals / DEAL_COUNT
    chances, luck = np.fft.irfft(transform), allowed(wager, hands)
    tails = np.minimum(chances.cumsum(), chances[::-1].cumsum()[::-1])
    totals = np.flatnonzero((tails > 1e-10) & (tails < 0.05))
    for total in totals[:: len(totals) // 100 + 1].tolist():
        assert luck.chance(Fraction((total - mean) * unit)) >= 2 * tails[total]


def test_one_royal_flush_is_as_likely_as_it_is():
    assert allowed("six_card_bonus", {500: 200}).chance(Fraction(500_000)) == pytest.approx(2 * 200 * ROYAL, rel=0.1)


@pytest.mark.parametrize("hands", [{500: 49}, {100: 100_000, 10**6: 1}])
def test_stakes_that_rest_on_few_rounds_get_only_the_bound(hands):
    luck = allowed("ante", hands)
    assert luck.tolerance() == tolerance(luck.cumulants)
    assert luck.chance(Fraction(20_000)) == chance_of(Fraction(20_000), luck.cumulants)


@pytest.mark.parametrize("wager", OFFERED)
@pytest.mark.parametrize("count", [30, 2_000, 10**9])
def test_p_ranks_ordinary_luck_and_is_one_percent_at_the_tolerance(wager, count):
    luck = allowed(wager, {5_000: count})
    for end in luck.tolerance():
        chances = [luck.chance(Fraction(end * tenths, 10)) for tenths in (2, 3, 5, 8, 10)]
        assert 1 > chances[0] > chances[1] > chances[2] > chances[3] > chances[4]
        assert chances[-1] == pytest.approx(0.01, rel=0.01)


def test_luck_beyond_the_convolution_is_still_beyond_chance():
    assert allowed("ante", {500: 100_000}).chance(Fraction(-5_000_000)) < 1e-50


def test_seats_are_tied_as_real_deals_tie_them():
    due = simulate(analysis(), Play(40_000, seats=7), np.random.default_rng(0)).due.reshape(40_000, 7, -1)
    for wager, won in (("ante", due[..., :3].sum(axis=2)), ("pair_plus", due[..., 3])):
        low, high = allowed(wager, {100: won.size}, seats=7).tolerance()
        assert 1.1 < (high - low) / (2 * 2.576 * won.sum(axis=1).std() * 200) <= WIDEST


@pytest.mark.parametrize("wager", ["ante", "six_card_bonus", "prime"])
def test_a_shared_dealer_leaves_each_hands_own_law(wager):
    alone, shared = (law_of(wager).rounds.of(1, 1, seats) for seats in (1, 2))
    assert shared.dealers @ shared.chances == pytest.approx(alone.chances[0], rel=1e-9)
    assert shared.variance() > 2 * alone.variance()


@pytest.mark.parametrize("name", ["Stops when 20 ahead or behind", "Doubles after a loss, up to 64 times"])
def test_a_player_who_follows_results_raises_no_more_alarms(name):
    assert not too_often(played("ante", SYSTEMS[name], 1_000, np.random.default_rng(0)), 0.001)


def test_simulated_long_logs_stay_within_the_tolerance():
    assert 0.001 < np.mean(fixed("six_card_bonus", MIXED, 5_000, np.random.default_rng(0)) < 0.01) < 0.01


def test_a_jackpot_that_never_came_is_no_alarm():
    spec = load_spec("six-card-royal").spec
    pays = spec.pays | {"six_card_bonus": spec.pays["six_card_bonus"] | {"royal_flush": 100_000}}
    law = WagerLaw(Analysis(Game.of(replace(spec, pays=pays, limits=Limits()))), "six_card_bonus")
    luck = Lucks(law, [HandClass(100, 100, 1, False)]).of(np.array([400]))
    # Without it, luck has this mean and a standard deviation of 9,000.
    low, high = np.array(luck.tolerance()) + 400 * 100 * 100_000 * ROYAL
    assert low < -23_000
    assert high > 30_000
