"""A finding and the returns beside it say no more than the answers showed."""

import re

import pytest

from tcpverify.reference.engine import ReferenceEngine
from tcpverify.report.cost import cost_rows
from tests.memory import STUD, audited, check_of, offering


class NoStraights(ReferenceEngine):
    def is_straight(self, cards):
        return False


def altering(change):
    """The audit of an engine that lays `change(hand, bets, lines)` over its lines."""

    class Altered(ReferenceEngine):
        def settle(self, player, dealer, bets, decision):
            hand = self._read(tuple(player))
            lines = self.lines(hand, self._read(tuple(dealer)), bets, decision)
            return lines | change(hand, bets, lines)

    return audited(lambda: offering(Altered(STUD), "settle"), "payouts")


@pytest.mark.parametrize("function", ["compare", "settle"])
def test_an_audit_of_hands_gives_no_return(function):
    played = audited(lambda: offering(NoStraights(STUD), function), "hands").played
    assert played.returns == []
    assert "%" not in played.sentence


def test_an_engine_that_settles_nothing_has_no_return_and_does_not_lack_settle():
    result = altering(lambda *_: {"ante": float("nan")})
    assert (result.verdict, result.played.returns) == ("fail", [])
    assert "%" not in result.played.sentence
    for check in (check_of(result, "payouts.repeatable"), check_of(result, "payouts.wallet")):
        assert (check.status, check.detail) == ("not_tested", "The engine gave no usable answer to `settle`.")


@pytest.mark.parametrize("line", ["prime", "pair_plus"])
def test_money_on_a_line_that_was_not_bet_is_counted_and_not_said_to_cost_nothing(line):
    result = altering(lambda hand, bets, _: {line: 100} if hand.category == "flush" and not bets.get(line) else {})
    (finding,) = result.findings
    assert re.search(r"wrong in ([\d,]+) cases, .*holds a flush.*\. That is all of the \1 such cases", finding.sentence)
    assert cost_rows(finding)["Favours"] == "The player."
    assert "Effect on return" not in cost_rows(finding)
    assert result.played.sentence.endswith("That leaves out F1, which could not be sized.")


def test_an_amount_that_the_kit_rejects_is_not_called_a_throw_or_a_refused_bet():
    result = altering(lambda _, __, lines: {} if lines.get("play") else {"play": float("nan")})
    (finding,) = result.findings
    assert (result.verdict, result.problems, finding.key) == ("fail", [], "payouts.answers/threw")
    assert finding.sentence.endswith("an error: the engine throws, or its adapter rejects what it returned.")


def test_a_refused_bet_is_still_named_beside_another_error():
    def change(hand, bets, _):
        if hand.category == "three_of_a_kind":
            raise ValueError("trips")
        if not bets.get("ante"):
            raise ValueError("no Ante")
        return {}

    result = altering(change)
    assert [finding.key for finding in result.findings] == ["payouts.answers/threw"]
    assert result.problems[0].startswith("The engine refuses a side bet with no Ante (ValueError: no Ante).")
    assert result.played.sentence.endswith("That leaves out F1, which could not be sized.")
