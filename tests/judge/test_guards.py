"""The verdict's two guards, each tried with the part of the judge before it broken."""

from dataclasses import replace

import pytest

from tcpverify.judge.checks import registry
from tcpverify.judge.checks.base import Ruling
from tcpverify.reference.table import TableEngine
from tests.memory import STUD, audited, logged, offering

run_checks = registry.run_checks


class Short(TableEngine):
    def play(self, stake, outcome):
        return super().play(stake, outcome) - (outcome == "player")


def audit_through(function, engine, folder):
    if function == "log":
        return logged(engine(STUD), folder)
    area = {"settle": "payouts", "play_round": "shuffle", "open_table": "table"}[function]
    return audited(lambda: offering(engine(STUD), function), area)


@pytest.mark.parametrize("function", ["settle", "play_round", "open_table", "log"])
def test_a_wrong_answer_fails_though_every_check_passes(function, monkeypatch, tmp_path):
    def blind(review):
        return [(check, Ruling("pass", cases=1)) for check, _ in run_checks(review)]

    monkeypatch.setattr(registry, "run_checks", blind)
    result = audit_through(function, Short, tmp_path)
    [finding] = result.findings
    assert result.verdict == "fail"
    assert finding.counterexample.actual["net"] == finding.counterexample.expected["net"] - 1


@pytest.mark.parametrize(
    ("function", "dropped"), [("settle", "payouts.ties"), ("open_table", "table.wallet"), ("log", "rtp.claim")]
)
def test_a_check_that_is_absent_forbids_a_pass(function, dropped, monkeypatch, tmp_path):
    monkeypatch.setattr(registry, "run_checks", lambda review: [r for r in run_checks(review) if r[0].id != dropped])
    result = audit_through(function, TableEngine, tmp_path)
    assert (result.verdict, result.problems) == ("incomplete", [f"Checks that were due did not run: {dropped}."])


def test_each_check_is_judged_once(monkeypatch):
    judged, checks = [], registry.all_checks()

    def counting(check):
        def judge(own, review):
            judged.append(check.id)
            return check.judge(own, review)

        return replace(check, judge=judge)

    monkeypatch.setattr(registry, "all_checks", lambda: tuple(map(counting, checks)))
    result = audited(lambda: Short(STUD))
    assert judged == [check.id for check in result.checks]
