import numpy as np
import pytest
from scipy import stats

from tcpverify.stats.batteries import BlindBattery, OrderedBattery
from tcpverify.stats.decision import judge
from tcpverify.stats.sensitivity import shuffle_evidence
from tests.stats.dealing import as_logged, fair


def evidence(battery, cards):
    battery.feed(cards)
    return shuffle_evidence([judge({"cards": battery.finish()}, {}, 0.01)], {"cards": battery}, "", 1e-5)


def test_the_stated_bias_has_the_stated_power():
    (reach,) = evidence(OrderedBattery(), fair(np.random.default_rng(0), 10_000)).sensitivity
    alpha = 0.01 / reach.tests
    noncentrality = 51 * 10_000 * reach.position_bias**2
    assert stats.ncx2.sf(stats.chi2.isf(alpha, 2601), 2601, noncentrality) == pytest.approx(0.9)
    z = reach.win_rate_shift / np.sqrt(0.16416 / 10_000)
    assert stats.norm.sf(stats.norm.isf(alpha / 2) - z) == pytest.approx(0.9, abs=1e-3)
    assert reach.seed_bits == 24


@pytest.mark.parametrize(("battery", "shown"), [(OrderedBattery, np.asarray), (BlindBattery, as_logged)])
def test_fair_residuals_are_standardised(battery, shown):
    (residuals,) = evidence(battery(), shown(fair(np.random.default_rng(0), 20_000))).residuals
    values = np.array(residuals.values)
    assert values.std() == pytest.approx(1, abs=4 / np.sqrt(2 * values.size))


def test_a_tiny_sample_claims_nothing():
    found = evidence(OrderedBattery(), fair(np.random.default_rng(0), 50))
    assert found.sensitivity == found.residuals == []
