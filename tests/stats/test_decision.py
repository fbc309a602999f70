import pytest

from tcpverify.stats.decision import ALARM, CONFIRMATION, failures, holm, judge, needs_retest
from tcpverify.stats.laws import Outcome


def attempt(p, threshold, outright=""):
    by_source = {
        "shuffle": {"one": [Outcome("low", "", 0.0, p, "off", outright)]},
        "rounds": {"two": [Outcome("usual", "", 0.0, 0.5, "not off")]},
    }
    return judge(by_source, {}, threshold)


def test_holm():
    assert holm([0.04, 0.01, 0.03, 0.9]) == pytest.approx([0.09, 0.04, 0.09, 0.9])
    assert holm([]) == []


def test_both_sources_are_one_family():
    assert not needs_retest(attempt(0.006, ALARM))
    assert needs_retest(attempt(0.004, ALARM))


def test_only_the_retest_fails_a_small_p_value():
    first = attempt(1e-30, ALARM)
    assert not failures([first])
    assert not failures([first, attempt(0.0006, CONFIRMATION)])
    assert [s.detail for s in failures([first, attempt(0.0004, CONFIRMATION)])] == ["off"]


def test_an_outright_failure_needs_no_retest_and_survives_one():
    first = attempt(1.0, ALARM, "too even")
    assert first.alarm
    assert not needs_retest(first)
    assert [s.detail for s in failures([first, attempt(0.5, CONFIRMATION)])] == ["too even"]
