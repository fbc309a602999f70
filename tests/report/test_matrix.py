import pytest

from tcpverify.game.wagers import PRIZE_LINES
from tcpverify.game.wording import rules_in_words
from tcpverify.judge.checks.registry import all_checks
from tcpverify.report.matrix import GENERAL_RULES, OF_THE_PROGRESSIVE, SPEC_RULES, checks_by_rule
from tcpverify.report.page import draw_page
from tests.report.results import SPEC, check, passing


def test_every_check_has_one_rule():
    placed = [id for ids in (SPEC_RULES | GENERAL_RULES).values() for id in ids]
    placed += [line.check for line in PRIZE_LINES.values()] + [*OF_THE_PROGRESSIVE]
    assert sorted(placed) == sorted({check.id for check in all_checks()})


def test_every_rule_in_words_has_checks():
    rows = checks_by_rule(passing(checks=[check(each.id) for each in all_checks()]))
    assert [heading for heading, _ in rules_in_words(SPEC) if not rows[heading]] == []


def test_neither_an_unchecked_rule_nor_an_unknown_check_is_dropped():
    ties, unknown = check("payouts.ties"), check("payouts.unknown")
    rows = checks_by_rule(passing(checks=[ties, unknown]))
    assert (rows["Ties"], rows["Aces"], rows["Other rules"]) == ([ties], [], [unknown])
    assert "Prime" not in rows


@pytest.mark.parametrize(("status", "shown"), [("pass", "exhaustive"), ("error", "unfinished"), ("not_tested", "none")])
def test_only_a_finished_check_is_called_exhaustive(status, shown):
    assert f"<td>{shown}</td>" in draw_page(passing(checks=[check("payouts.ties", status, coverage="exhaustive")]))
