"""Sentences that a reader could take for more than the audit showed."""

import pytest
from msgspec.structs import replace

from tcpverify.jurisdictions.loader import load_jurisdictions
from tcpverify.report import card_tests, check_rows, clauses, summary
from tcpverify.report.page import draw_page
from tcpverify.result.model import Attachment, Finding
from tcpverify.result.observed import Observed, SituationSeen
from tcpverify.result.reading import read_result
from tests.report.results import CLAIM, RETURNS, check, failing, passing
from tests.report.test_clauses import found, whole
from tests.report.test_page import Page
from tests.report.test_page_one import LOG

UNMEASURED = "the game's own return was not measured"


@pytest.fixture
def log():
    tie = SituationSeen(words="a tie", checks=["payouts.ties"], wager="ante", chance="1/900", required=True, times=0)
    seen = Observed(rounds=1000, rounds_by_wager={"ante": 1000}, rarest_fault=217, stakes_won=None, situations=[tie])
    return replace(read_result(LOG), observed=seen)


def unmeasured():
    return whole(
        {"rtp.floor": "pass"},
        returns=[replace(row, engine=None, consistent=True) for row in RETURNS],
        claims=[replace(CLAIM, holds_for_engine=None, consistent=True)],
        jurisdictions=load_jurisdictions(["gb", "mt"]),
    )


@pytest.mark.parametrize("id", ["rtp.exact", "rtp.claim", "rtp.floor"])
def test_a_return_that_was_not_measured_is_said_to_be_that_of_the_rules(id):
    result = unmeasured()
    row = check_rows.row(check(id), result)
    assert "rules" in row.title
    assert row.words.lower() == f"{UNMEASURED}."
    assert UNMEASURED in found(result, "mt" if id == "rtp.floor" else "gb", resting_on=id).detail
    assert "not measured" not in check_rows.row(check(id), whole()).words


def test_page_one_says_whose_return_meets_the_floor():
    assert clauses.jurisdiction_lines(unmeasured())[1] == f"Malta: the rules meet the floor of 85% ({UNMEASURED})."


def test_no_advertisement_is_said_to_have_been_read():
    assert "no advertisement was read" in found(whole(), "gb", "RTS 3C").detail


def test_a_log_shows_the_mathematics_on_the_same_terms_as_a_black_box(log):
    def outcome(times):
        situations = [replace(each, times=times) for each in log.observed.situations]
        checks = [check("payouts.logged-rounds"), check("rtp.actual-return")]
        result = replace(log, observed=replace(log.observed, situations=situations), checks=checks, findings=[])
        return found(result, "gb", resting_on="rtp.exact")

    assert outcome(1)[1:] == ("No fault seen", f"the figure is that of the rules; {UNMEASURED}")
    assert outcome(0).outcome == "Partly tested"


def test_a_log_says_what_it_did_not_see(log):
    result = replace(log, checks=[check("payouts.wallet")])
    page = Page(result)
    assert "(logged rounds only)" in summary.headline(result)
    assert "only play like that logged: 1 required situation never came up." in page.first_page
    assert "Players' balances: only the wins and losses logged were checked." in page.first_page
    assert "and no player's balance" in page.text
    assert "limited to logged rounds. " in draw_page(result)


def test_a_check_that_tried_some_cases_has_one_name():
    result = passing(checks=[check("payouts.fold", "not_tested", cases=9, required=False)])
    text = Page(result).text
    assert all(words in text for words in ("1 partly tested", "checks that were partly tested", "! Partly tested"))
    assert not any(words in text for words in ("could not run", "unfinished", "1 not tested"))


def test_a_clause_names_in_words_each_check_that_it_lacks():
    result = whole(dict.fromkeys(("payouts.fold", "payouts.ties"), "not_tested"))
    assert found(result, "gb", resting_on="settlement").detail == (
        "not shown: whether ties are settled by the rules; whether folds are settled by the rules"
    )


def test_a_wrong_payout_in_dealt_rounds_is_not_counted_against_the_shuffle():
    page = Page(failing(checks=[check("shuffle.round-results", "fail"), check("shuffle.duplicates")])).first_page
    assert "Payouts 1 failed" in page
    assert "Shuffle 1 passed The table" in page


def test_a_pass_beside_failed_cards_is_no_assurance():
    foretold = Finding(id="F1", check="shuffle.predictable", sentence="The cards can be predicted.")
    passed = check("shuffle.independence")
    result = passing(verdict="fail", checks=[passed, check(foretold.check, "fail")], findings=[foretold])
    text = Page(result).text
    assert check_rows.row(passed, result).mark == "‡"
    assert check_rows.NOTES["‡"] in text
    assert "The cards failed, although no statistic below raised an alarm. See finding F1" in text
    assert not check_rows.notes(passing(checks=[passed]))
    assert "although no statistic" not in Page(failing()).text


def test_a_statistical_finding_names_its_fault_and_one_figure():
    finding = Finding(id="F1", check="shuffle.card-position", sentence="It came 9 times; 2.5 expected. 7 came too.")
    assert card_tests.in_brief(finding) == "The shuffle is biased. It came 9 times; 2.5 expected."


@pytest.mark.parametrize(("status", "listed"), [("pass", False), ("fail", False), ("not_tested", True)])
def test_voids_are_listed_as_not_tested_unless_a_check_of_them_answered(status, listed):
    assert ("Voided and interrupted" in Page(passing(checks=[check("table.void", status)])).first_page) is listed


def test_the_command_says_what_it_leaves_out_and_keeps_options_whole():
    result = passing(reproduce="tcpverify audit --engine-file <a>")
    assert "audit <span>--engine-file</span> &lt;a&gt;" in draw_page(result)
    assert "leaves out" not in Page(result).text
    helped = replace(result, help_text=[Attachment(path="help.txt", sha256="4f")])
    assert "leaves out what does not bear on the verdict: the help text." in Page(helped).text


def test_what_many_rows_share_is_said_once():
    detail = "The rule holds, though some of these cases go wrong in another way (F1)."
    checks = [check(id, detail=detail) for id in ("payouts.ties", "payouts.fold")]
    text = Page(failing(checks=[*checks, check("rtp.claim", "fail", detail=CLAIM.explanation, caused_by=["F1"])])).text
    assert text.count("in another way") == text.count(CLAIM.explanation) == 1
    assert text.count("† F1") == 2
