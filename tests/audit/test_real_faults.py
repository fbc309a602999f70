"""Faults of the selftest's catalogue, seen through less than it shows the audit."""

import pytest

from tcpverify.selftest.catalogue.correct import WalletOnly
from tcpverify.selftest.planted import Planted
from tcpverify.selftest.run import choose
from tests.brief import brief_audit
from tests.memory import planted_in_memory
from tests.tools import failed

MET_IN_PUBLIC_ENGINES = """
    wheel-is-no-straight wheel-too-high pairs-by-top-card odd-card-ignored flush-by-top-card flush-over-straight
    pair-taken-for-straight ranks-as-text tie-loses unqualified-is-compared unqualified-takes-ante bonus-only-on-win
    no-bonus stakes-as-winnings play-never-debited
"""


def quick_audit(out, area, name, every_hand=False):
    [entry] = choose([name], "quick")
    return brief_audit(out, "--only", area, "--", *entry.produce.command(), every_hand=every_hand)


@pytest.mark.parametrize("entry", choose(MET_IN_PUBLIC_ENGINES.split(), "quick"), ids=lambda entry: entry.name)
def test_a_real_fault_shows_in_the_wallet_alone(entry):
    result = planted_in_memory(Planted(classes=(WalletOnly, *entry.produce.classes), offers=("settle",)))
    assert result.verdict == "fail"
    [finding] = result.findings
    assert finding.check == entry.catcher
    assert finding.counterexample.expected["net"] != finding.counterexample.actual["net"]


def test_a_flush_at_four_to_one_fails_the_claim(tmp_path):
    done, result = quick_audit(tmp_path, "rtp", "flush-pays-four", every_hand=True)
    assert done.returncode == 1
    assert failed(result) == {"rtp.claim", "rtp.exact"}
    assert "97.68%" in result["claims"][0]["explanation"]


def test_an_ordering_fault_fails_payouts_when_hands_are_out_of_scope(tmp_path):
    done, result = quick_audit(tmp_path, "payouts", "odd-card-ignored")
    assert failed(result) == {"payouts.showdown"}
    assert "\nFAIL (payouts only):" in done.stdout


def test_reported_results_are_settled_again(tmp_path):
    _, result = quick_audit(tmp_path, "shuffle", "rounds-short-change")
    assert failed(result) == {"shuffle.round-results"}
    assert result["findings"][0]["counterexample"]["op"] == "rounds"


def test_a_fault_in_real_rounds_alone_fails_its_rule_and_the_return(tmp_path):
    _, result = quick_audit(tmp_path, "payouts,rtp,shuffle", "rounds-short-change")
    assert failed(result) >= {"shuffle.round-results", "payouts.wallet", "rtp.exact"}
