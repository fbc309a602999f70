import sys
from pathlib import Path

import pytest

from tests.tools import audit, failed

PLANTED = [sys.executable, Path(__file__).with_name("real_faults.py")]
CATCHERS = {
    "WheelIsNoStraight": "hands.ace-low-straight",
    "WheelTooHigh": "hands.ace-low-straight",
    "PairsByTopCard": "hands.ordering",
    "OddCardIgnored": "hands.ordering",
    "FlushByTopCard": "hands.ordering",
    "FlushOverStraight": "hands.ordering",
    "PairTakenForStraight": "hands.classify",
    "RanksAsText": "hands.ordering",
    "TieLoses": "payouts.ties",
    "UnqualifiedIsCompared": "payouts.dealer-qualifies",
    "UnqualifiedTakesAnte": "payouts.dealer-qualifies",
    "BonusOnlyOnWin": "payouts.ante-bonus",
    "NoBonus": "payouts.ante-bonus",
    "StakesAsWinnings": "payouts.showdown",
    "PlayNeverDebited": "payouts.wallet",
}


@pytest.mark.parametrize(("fault", "check"), CATCHERS.items())
def test_a_real_fault_shows_in_the_wallet_alone(tmp_path, fault, check):
    done, result = audit(tmp_path, "--profile", "quick", "--only", "hands,payouts", "--", *PLANTED, fault, "net")
    assert done.returncode == 1
    [finding] = result["findings"]
    assert finding["check"] == check
    assert finding["counterexample"]["expected"]["net"] != finding["counterexample"]["actual"]["net"]


def test_a_flush_at_four_to_one_fails_the_claim(tmp_path):
    _, result = audit(tmp_path, "--profile", "quick", "--only", "rtp", "--", *PLANTED, "FlushPaysFour")
    assert failed(result) == {"rtp.claim", "rtp.exact"}
    assert "97.68%" in result["claims"][0]["explanation"]


def test_an_ordering_fault_fails_payouts_when_hands_are_out_of_scope(tmp_path):
    done, result = audit(tmp_path, "--profile", "quick", "--only", "payouts", "--", *PLANTED, "OddCardIgnored")
    assert failed(result) == {"payouts.showdown"}
    assert "payouts" in done.stdout.splitlines()[-2]


def test_reported_results_are_settled_again(tmp_path):
    _, result = audit(tmp_path, "--profile", "quick", "--only", "shuffle", "--", *PLANTED, "RoundsShortChange")
    assert failed(result) == {"shuffle.round-results"}
    assert result["findings"][0]["counterexample"]["op"] == "rounds"
