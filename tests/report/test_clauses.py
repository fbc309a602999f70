import re

import pytest
from msgspec.structs import replace

from tcpverify.judge.checks.registry import all_checks
from tcpverify.report.clauses import CLAUSES, Checks
from tcpverify.report.page import draw_page
from tcpverify.report.rtp_sheet import RtpSheet
from tcpverify.result.model import SpecInfo
from tests import games
from tests.report.results import RETURNS, SPEC, check, passing

EVERY_CLAUSE = [clause for group in CLAUSES.values() for clause in group]


def outcome(name, **fields):
    return next(clause for clause in EVERY_CLAUSE if clause.name == name).evidence(passing(**fields)).outcome


def test_clauses_rest_on_checks_that_exist():
    evidence = [clause.evidence for clause in EVERY_CLAUSE if isinstance(clause.evidence, Checks)]
    assert {id for each in evidence for id in each.needed + each.others} <= {check.id for check in all_checks()}


@pytest.mark.parametrize(
    ("statuses", "expected"),
    [
        (["pass", "pass"], "No fault found"),
        (["pass"], "Partly tested"),
        (["pass", "not_tested"], "Partly tested"),
        (["pass", "error"], "Partly tested"),
        (["not_tested", "fail"], "Fault found"),
        (["not_tested", "error"], "Not tested"),
        ([], "Not tested"),
    ],
)
def test_a_clause_is_clear_only_if_all_its_checks_passed(statuses, expected):
    assert outcome("RTS 3C", checks=list(map(check, ["rtp.exact", "rtp.claim"], statuses))) == expected


@pytest.mark.parametrize(
    ("engine", "expected"),
    [
        (["9/10", "1"], "Not below"),
        (["89999/100000", None], "Below"),
        (["1", None], "Partly tested"),
        ([None, None], "Not tested"),
    ],
)
def test_a_floor_is_judged_by_the_engines_return_not_the_specs(engine, expected):
    assert outcome("Italy", returns=[replace(RETURNS[0], engine=figure) for figure in engine]) == expected


def test_passing_another_ranking_is_no_evidence_for_new_jerseys():
    checks = [check(f"hands.{name}") for name in ("classify", "ordering", "ace-low-straight")]
    other = replace(passing().spec, content=replace(SPEC, rules=replace(SPEC.rules, ace_low_straight="none")))
    assert outcome("N.J.A.C. 13:69F-20.3", checks=checks) == "No fault found"
    assert outcome("N.J.A.C. 13:69F-20.3", checks=checks, spec=other) == "Rules differ"


def test_the_report_never_claims_compliance():
    page = draw_page(passing(checks=[check(each.id) for each in all_checks()]))
    assert not re.search("compl(y|ies|ian)|certified|conform", page, re.IGNORECASE)
    assert "3.2.2<small>secondary" in page


@pytest.mark.parametrize(("engine", "expected"), [("1029/1105", "Below"), ("1", "Not tested"), ("1/2", "Below")])
def test_a_floor_takes_a_progressive_in_the_long_run(engine, expected):
    sheet = RtpSheet.of(games.game("progressive-table"))
    assert outcome("Malta", returns=[replace(sheet.returns[-1], engine=engine)], par=sheet.par) == expected


def test_another_order_of_hands_is_not_new_jerseys():
    spec = SpecInfo(source="teen-patti", sha256="", content=games.game("teen-patti"))
    assert outcome("N.J.A.C. 13:69F-20.3", spec=spec) == "Rules differ"
