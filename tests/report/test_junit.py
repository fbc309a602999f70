from xml.etree.ElementTree import fromstring

import pytest

from tcpverify.report.junit import draw_junit
from tests.report.results import bare, check, failing, incomplete, passing, saying


def suite(result):
    return fromstring(draw_junit(result).encode()).find("testsuite")


def outcomes(result):
    return {case.get("name"): case[0].tag if len(case) else "pass" for case in suite(result).iter("testcase")}


def test_a_pass_is_green_and_skips_optional_checks():
    assert outcomes(passing()) == {
        "hands.ordering": "pass",
        "payouts.ties": "pass",
        "payouts.wallet": "skipped",
    }


def test_a_required_check_that_did_not_run_is_an_error():
    assert outcomes(incomplete()) == {"hands.ordering": "pass", "payouts.ties": "error"}


def test_an_optional_check_that_broke_is_an_error():
    result = bare(checks=[check("payouts.wallet", "error", required=False)])
    assert outcomes(result) == {"payouts.wallet": "error"}


def test_each_problem_is_an_error_though_every_check_passed():
    result = bare(checks=[check("hands.ordering")], problems=["A wrong id.", "No reply."])
    assert outcomes(result) == {
        "hands.ordering": "pass",
        "audit.problem-1": "error",
        "audit.problem-2": "error",
    }


@pytest.mark.parametrize(("verdict", "outcome"), [("fail", "failure"), ("incomplete", "error")])
def test_a_verdict_that_no_check_shows_is_not_green(verdict, outcome):
    assert outcomes(bare(verdict=verdict)) == {"audit.verdict": outcome}


def test_a_narrowed_pass_names_its_scope_and_is_green():
    checks = [check("hands.ordering"), check("payouts.ties", "not_tested")]
    result = passing(scope=["hands"], narrowed=True, checks=checks)
    assert suite(result).get("name") == "tcpverify: PASS (hands only)"
    assert outcomes(result) == {"hands.ordering": "pass", "payouts.ties": "skipped"}


def test_a_failure_has_totals_and_its_counterexample():
    drawn = suite(failing(problems=["No reply."]))
    assert [drawn.get(total) for total in ("tests", "failures", "errors", "skipped")] == ["5", "3", "1", "0"]
    text = drawn.find("testcase[@name='payouts.ties']/failure").text
    assert "F1: A tie loses the Ante." in text
    assert "Player: QcTd2h; Dealer: QdTh2s" in text
    assert "Ante: expected 0.00, actual -5.00 (differs)" in text


def test_characters_that_xml_forbids_are_spelt_out():
    message = suite(saying("]]><a>&\x00\x1b\uffff\udc80")).find("testcase/failure").get("message")
    assert message == r"Failed: ]]><a>&\x00\x1b\uffff\udc80"
