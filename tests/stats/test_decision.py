import numpy as np
import pytest

from tcpverify.evidence.cards import CARD_POSITION
from tcpverify.stats.batteries import BlindBattery, OrderedBattery
from tcpverify.stats.decision import ALARM, CONFIRMATION, SAME_FAULT, failures, holm, judge, reasons, to_retest
from tcpverify.stats.laws import Outcome
from tests.stats.dealing import fair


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
    assert not to_retest(attempt(0.006, ALARM))
    assert to_retest(attempt(0.004, ALARM)) == ["shuffle"]


def test_only_the_retest_fails_a_small_p_value():
    first = attempt(1e-9, ALARM)
    assert not failures([first])
    assert not failures([first, attempt(0.0006, CONFIRMATION)])
    assert [s.detail for s in failures([first, attempt(0.0004, CONFIRMATION)])] == ["off"]


def test_overwhelming_evidence_needs_no_retest_and_survives_one():
    first = attempt(4e-10, ALARM)
    assert not to_retest(first)
    assert [s.detail for s in failures([first, attempt(0.5, CONFIRMATION)])] == ["off"]


def test_an_outright_failure_needs_no_retest_and_survives_one():
    first = attempt(1.0, ALARM, "too even")
    assert first.alarm
    assert not to_retest(first)
    assert [s.detail for s in failures([first, attempt(0.5, CONFIRMATION)])] == ["too even"]


def test_each_fault_is_told_once_whatever_its_words():
    tests = {"worst cell": "one", "card by position": "two", "drift": "three", "overlap": "three"}
    found = [Outcome(name, "", 0.0, 0.0, detail) for name, detail in tests.items()]
    found += [Outcome(name, "", 0.0, 1.0, "", f"{name} is too even") for name in ("this", "that")]
    assert reasons(judge({"shuffle": {"check": found}}, {}, ALARM).statistics) == "One. Three. This is too even."


def test_the_tests_that_see_one_fault_exist():
    decks, ordered, blind = fair(np.random.default_rng(0), 400), OrderedBattery(), BlindBattery()
    ordered.feed(decks)
    blind.feed(decks[:, :6])
    names = {outcome.name for battery in (ordered, blind) for outcome in battery.finish()[CARD_POSITION]}
    assert names >= {*SAME_FAULT, *SAME_FAULT.values()}
