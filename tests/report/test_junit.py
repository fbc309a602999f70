from itertools import product
from xml.etree.ElementTree import fromstring

import pytest
from msgspec.structs import replace

from tcpverify.report.junit import draw_junit, gate_cases
from tcpverify.report.ownership import contents_of
from tcpverify.result.acceptance import Acceptance, AcceptanceFile
from tcpverify.result.model import EngineInfo, Finding, exit_code, verdict_of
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
    assert suite(result).find("properties/property[@name='verdict']").get("value").startswith("PASS (hands only)")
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


def test_no_name_depends_on_the_verdict_scope_or_engine(tmp_path):
    reference = EngineInfo(kind="reference", target="")
    results = [passing(), failing(), incomplete(), passing(scope=["hands"], narrowed=True), passing(engine=reference)]
    names = set()
    for result in results:
        root = fromstring(draw_junit(result).encode())
        ordering = root.find("testsuite/testcase[@name='hands.ordering']")
        names.add((root.get("name"), root[0].get("name"), ordering.get("classname")))
        assert root.find("testsuite/system-out").text.startswith(result.verdict.upper())
    assert names == {("tcpverify checks", "tcpverify checks", "tcpverify.hands")}
    (tmp_path / "junit.xml").write_text(draw_junit(passing()))
    assert contents_of(tmp_path).ours == ["junit.xml"]


@pytest.mark.parametrize("result", [passing(), failing(problems=["No reply."]), incomplete(), bare(verdict="fail")])
def test_every_reason_is_in_the_text_too(result):
    said = suite(result).findall("testcase/*")
    assert said
    assert [each.text.partition("\n")[0] for each in said] == [each.get("message") for each in said]


def test_the_time_is_the_whole_runs():
    drawn = suite(passing())
    assert (drawn.get("time"), {case.get("time") for case in drawn.iter("testcase")}) == ("41", {"0"})
    assert suite(passing(finished="soon")).get("time") is None


def finding(id, check, accepted):
    entry = Acceptance(key=f"key-{id}", reason="Fixed in 2.4", by="QA", until="2027-03-31")
    return Finding(id=id, key=entry.key, check=check, sentence="It is wrong.", accepted=entry if accepted else None)


def test_an_accepted_check_stays_a_failure_and_a_stale_entry_is_one():
    result = passing(
        verdict="fail",
        checks=[check("hands.ordering"), check("payouts.ties", "fail")],
        findings=[finding("F1", "payouts.ties", True)],
        acceptances=AcceptanceFile(name="accept.toml", sha256="", stale=["One has expired."]),
    )
    ties, stale = suite(result).findall("testcase/failure")
    assert "Whom it favours is not known.\nKey: key-F1\n" in ties.text
    assert 'Still a fault. Accepted by QA until 2027-03-31. Their reason, not checked: "Fixed in 2.4"' in ties.text
    assert (stale.text, outcomes(result)["audit.acceptance-1"]) == ("One has expired.", "failure")


def test_some_case_stops_the_gate_exactly_when_the_exit_code_does():
    statuses, findings = ("pass", "fail", "error", "not_tested"), (None, False, True)
    for one, other, first, second, stale in product(statuses, statuses, findings, findings, ([], ["Expired."])):
        found = {"hands.ordering": first, "payouts.ties": second}
        result = bare(
            checks=[check("hands.ordering", one), check("payouts.ties", other, obscured_by=["hands.ordering"])],
            findings=[finding(id, id, accepted) for id, accepted in found.items() if accepted is not None],
            acceptances=AcceptanceFile(name="accept.toml", sha256="", stale=stale),
        )
        result = replace(result, verdict=verdict_of(result))
        cases = gate_cases(result)
        assert any(case.stops_the_gate for case in cases) == bool(exit_code(result)), result
        assert result.verdict != "fail" or any(case.outcome == "failure" for case in cases)
