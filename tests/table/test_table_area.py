import pytest

from tcpverify.report.counterexample import in_lines
from tests.table.tables import audit_table, having

STUD, MULTI, CASINO = "three-card-stud", "multi-hand", "casino-table"
NEED_MORE = {"table.fair-deal", "table.circumstances", "table.prizes", "table.hidden-next-deal"}  # rounds, or `sent`


@pytest.mark.parametrize(
    ("spec", "habits", "left_out"),
    [
        (STUD, ["late debit", "pays early"], 2),
        (MULTI, [], 0),
        (CASINO, ["pays early"], 0),
        ("six-card-royal", ["late debit"], 0),
    ],
)
def test_a_sound_table_passes_whichever_way_it_takes_an_open_rule(spec, habits, left_out):
    result = audit_table(spec, *habits, rounds=1_000)
    assert (result.verdict, result.cautions) == ("pass", [])
    assert list(having(result, "not_tested")) == ["table.hidden-next-deal"]  # it sends nothing
    assert len(having(result, "pass")) == 15 - left_out
    assert "no `sent`" in having(result, "pass")["table.hidden-dealer"].detail


@pytest.mark.parametrize(
    ("spec", "fault", "check", "steps"),
    [
        (STUD, "undoes the first", "controls", 4),
        (CASINO, "limit on the total", "limits", 3),
        (STUD, "takes zero", "refusals", 2),
        (STUD, "double Play", "play-bet", 4),
        (MULTI, "pays early", "timing", 4),
        (STUD, "pays twice", "wallet", 5),
        (STUD, "shows dealer", "hidden-dealer", 3),
        (MULTI, "a deck a seat", "seats", 6),
        (MULTI, "one fold for all", "seats", 6),
        (STUD, "keeps folded cards", "whole-deck", 0),
        (STUD, "void keeps stakes", "void", 4),
        (STUD, "throws on undo", "answers", 2),
    ],
)
def test_one_fault_fails_one_check_with_a_short_case(spec, fault, check, steps):
    result = audit_table(spec, fault)
    [finding] = result.findings
    # A wrong payout also breaks the wallet's own rule, and a short deck the fair deal. Those point to the finding.
    follows = {"double Play": "wallet", "one fold for all": "wallet", "keeps folded cards": "fair-deal"}
    also = {f"table.{follows[fault]}": [finding.id]} if fault in follows else {}
    assert {name: each.caused_by for name, each in having(result, "fail").items()} == {f"table.{check}": []} | also
    assert len(finding.counterexample.actions if finding.counterexample else []) <= steps


def test_cards_that_swap_suits_during_a_round_have_changed():
    assert [each.sentence for each in audit_table(STUD, "swaps suits").findings] == [
        "A seat's cards changed during the round."
    ]


def test_one_fault_hides_no_other():
    result = audit_table(STUD, "undoes the first", "void keeps stakes", "double Play", "shows dealer")
    assert {finding.check for finding in result.findings} == {
        "table.controls",
        "table.void",
        "table.play-bet",
        "table.hidden-dealer",
    }


def test_a_death_is_traced_to_its_action_and_told_in_steps():
    result = audit_table(STUD, "dies on void")
    assert set(having(result, "not_tested")) == {"table.void", *NEED_MORE}
    [finding] = result.findings
    assert finding.check == "table.answers"
    assert in_lines(finding.counterexample)[0].startswith("1. Sit down with")
    assert finding.counterexample.actions[-1].do == "void"


def test_a_wrong_pay_table_is_one_finding():
    result = audit_table(STUD, "pairs pay double", only=("payouts", "table"))
    [finding] = result.findings
    assert {name: check.caused_by for name, check in having(result, "fail").items()} == {"table.wallet": [finding.id]}


def test_what_the_table_lacks_is_not_passed():
    assert set(having(audit_table(STUD, "no undo", "no void"), "not_tested")) == {
        "table.controls",
        "table.void",
        *NEED_MORE,
    }


@pytest.mark.parametrize("lacking", ["no table", "no fold"])
def test_asking_for_a_table_that_is_not_there_is_incomplete(lacking):
    result = audit_table(STUD, lacking)
    assert (result.verdict, [check.status for check in result.checks]) == ("incomplete", ["not_tested"])
