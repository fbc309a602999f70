from collections import defaultdict

import numpy as np
import pytest

from tcpverify.stats.dependence import STAKES_AND_DECISIONS, Dependence
from tests.stats.dealing import as_logged, fair


@pytest.mark.parametrize("shown", [lambda decks: decks[:, :6], as_logged])
def test_fair_rounds_give_uniform_p_values(shown):
    rng, by_name = np.random.default_rng(0), defaultdict(list)
    for _ in range(300):
        dependence = Dependence()
        for asked, count in (("play", 2_200), ("fold", 1_500)):
            dependence.feed(shown(fair(rng, count)), rng.random(count) < 0.4, asked)
        for outcome in dependence.finish()[STAKES_AND_DECISIONS]:
            by_name[outcome.name].append(outcome.p)
    assert len(by_name) == 10
    for name, p in by_name.items():
        assert abs(np.mean(p) - 0.5) < 4 / np.sqrt(12 * len(p)), name
        assert sum(value < 0.01 for value in p) <= 11, name


def test_one_stake_and_no_decision_leave_nothing_to_compare():
    dependence = Dependence()
    dependence.feed(as_logged(fair(np.random.default_rng(0), 2_000)), False)
    assert dependence.finish() == {STAKES_AND_DECISIONS: []}
