"""Faults are named and costed from the wallet alone."""

import pytest

from tcpverify.evidence.observations import TOTAL, Source
from tcpverify.reference.engine import ReferenceEngine
from tcpverify.selftest.catalogue.money import _MoneyFaults
from tcpverify.selftest.catalogue.payouts import _PayFaults
from tcpverify.selftest.catalogue.ranking import _CardOrderFaults, _RankingFaults
from tests.judge.watching import watched
from tests.memory import STUD, audited, check_of, having, offering


def test_a_fault_has_the_cause_and_the_cost_that_settle_gives():
    engine = _PayFaults.flush_pays_four(STUD)
    [probed], [seen] = audited(lambda: offering(engine, "settle"), "payouts").findings, watched(engine).findings
    assert (seen.check, seen.sentence, seen.cost) == (probed.check, probed.sentence, probed.cost)


@pytest.mark.parametrize(
    ("fault", "check", "words"),
    [
        (_RankingFaults.odd_card_ignored, "hands.ordering", "without their odd card"),
        (_RankingFaults.suits_break_ties, "payouts.ties", "the player ties with a qualifying dealer"),
        (_CardOrderFaults.split_pair_missed, "hands.classify", "one hand or both hold a pair"),
        (
            _PayFaults.pair_plus_cancels_bonus,
            "payouts.wagers-together",
            "Pair Plus is placed and Ante Bonus is due a prize",
        ),
        (_MoneyFaults.wins_rounded_down, "payouts.stakes", "is rounded down to a multiple of 0.10"),
    ],
)
def test_a_fault_that_totals_blur_is_one_finding(fault, check, words):
    [finding] = watched(fault(STUD), budget=30_000).findings
    assert finding.check == check
    assert words in finding.sentence


def test_totals_alone_do_not_pass_the_wallet():
    result = watched(ReferenceEngine(STUD), source=Source.ROUNDS, column=TOTAL)
    assert (result.verdict, having(result, "not_tested")) == ("pass", {"payouts.wallet"})
    assert check_of(result, "payouts.wallet").detail == "No round showed the wallet."


def test_a_fault_outside_the_scope_is_a_note():
    result = watched(_PayFaults.flush_pays_four(STUD), areas=("hands",))
    assert result.verdict == "pass"
    assert any("payouts.pair-plus would fail" in note for note in result.notes)
