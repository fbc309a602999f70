"""What a regulator needs in order to approve a game, and what the rest of the printed report must keep."""

import re
from hashlib import sha256

import pytest
from msgspec.structs import replace

from tcpverify.judge.checks.registry import all_checks
from tcpverify.report import depth, summary, untested
from tcpverify.report.cost import favours
from tcpverify.report.markdown import draw_markdown
from tcpverify.result.acceptance import Acceptance, AcceptanceFile
from tcpverify.result.comparison import Compared, ComparedFinding, Comparison
from tcpverify.result.model import Attachment, Cost, FileDigest, Finding, InputFile, LoggedRounds, Parties
from tcpverify.result.reading import read_result
from tests.report.results import attempt, bare, check, failing, passing, shuffle
from tests.report.test_page import Page
from tests.tools import ROOT

FIRST_RELEASE = ROOT / "tests/releases/847365e/results"
LOG = ROOT / "tests/browser/log-result.json"
STORED = [ROOT / "reports/samples/pass", ROOT / "reports/samples/fail", LOG, *sorted(FIRST_RELEASE.iterdir())]


def whole(id, status="pass", **fields):
    return check(id, status, coverage="exhaustive", **fields)


@pytest.mark.parametrize(
    ("checks", "level", "words"),
    [
        ([whole("payouts.every-deal", cases=407_170_400)], depth.EVERY_DEAL, "all 407,170,400 deals"),
        ([whole("payouts.every-deal", "fail", cases=407_170_400)], depth.EVERY_DEAL, "all 407,170,400 deals"),
        ([check("payouts.every-deal", "error"), whole("payouts.fold")], depth.EVERY_PAIR, "payouts were checked"),
        ([check("payouts.showdown", "fail"), whole("payouts.fold")], depth.EVERY_PAIR, "payouts were checked"),
        ([check("payouts.showdown", "error"), whole("payouts.fold")], depth.SAMPLE, "a selection of deals"),
        ([whole("hands.ordering"), check("payouts.showdown")], depth.SAMPLE, "a selection of deals"),
        ([whole("hands.ordering"), check("payouts.showdown", "not_tested")], depth.EVERY_PAIR, "but no payout"),
        ([whole("spec.pay-tables"), check("shuffle.integrity")], depth.SAMPLE, "a selection of cases"),
        ([whole("spec.pay-tables"), check("hands.ordering", "not_tested")], depth.RULES_ONLY, "nothing was"),
        ([check("payouts.answers", "fail")], depth.SAMPLE, "a selection of cases"),
        ([], depth.NOTHING, "no check"),
    ],
)
def test_depth_comes_from_the_checks_and_stands_beside_the_verdict(checks, level, words):
    result = bare(checks=checks, profile="full")
    said = summary.how_deep(result)
    assert said.startswith(f"{level}: ")
    assert words in said
    assert said in Page(result).first_page.partition("Scope")[0]
    assert said in draw_markdown(result)


def test_depth_of_the_first_releases_results():
    levels = {name: depth.depth_of(read_result(FIRST_RELEASE / name)).level for name in ("signed", "log", "decks")}
    assert levels == {"signed": depth.SAMPLE, "log": depth.OBSERVED, "decks": depth.OBSERVED}


@pytest.mark.parametrize("stored", STORED, ids=lambda path: path.stem)
def test_page_one_has_no_protocol_word_and_paper_keeps_every_check_and_reason(stored):
    result = read_result(stored)
    page = Page(result, printed=True)
    assert not re.search(r"`|\s--[a-z]|\b(net|sweep|settle)\b", page.first_page)
    assert all(each.id in page.text for each in result.checks)
    unanswered = [each for each in result.checks if each.status in ("not_tested", "error")]
    assert all(each.detail.replace("`", "") in page.text for each in unanswered)
    assert all(note.replace("`", "") in page.text for note in result.notes)
    assert not result.shuffle or page.text.count(result.shuffle.decision_rule) == 1


def test_the_build_is_one_digest_whatever_the_order_of_its_files():
    def first_page(*digests, named=True):
        files = [FileDigest(path=f"{each[0]}.js", sha256=each, named=named) for each in digests]
        return Page(passing(engine=replace(passing().engine, files=files))).first_page

    a, b = "a" * 64, "b" * 64
    assert f"SHA-256 of a.js:{a}" in first_page(a)
    both = sha256(f"{a}\n{b}\n".encode()).hexdigest()
    assert all(both in page and "digests of 2 files" in page for page in (first_page(a, b), first_page(b, a)))
    assert "may be only an adapter" in first_page(a, named=False)
    assert a in Page(bare(inputs=[InputFile(name="log.csv", sha256=a, rows=1, unreadable=0)])).first_page


@pytest.mark.parametrize(
    ("fields", "words"),
    [
        ({}, "Whom it favours is not known."),
        ({"cost": Cost(basis="")}, "Whom it favours is not known."),
        (
            {"cost": Cost(basis="", favours="house", exact=True, return_change={"ante": "-1/100"})},
            "Favours the house (return: Ante and Play -1.0000 points).",
        ),
        ({"rounds": LoggedRounds(owed=5)}, "Favours the house."),
        ({"rounds": LoggedRounds(overpaid=5)}, "Favours the player."),
        ({"rounds": LoggedRounds(owed=5, overpaid=5)}, "Favours the house in some rounds and the player in others."),
    ],
)
def test_each_finding_says_whom_it_favours(fields, words):
    finding = Finding(id="F1", check="payouts.ties", sentence="A tie loses.", **fields)
    assert favours(finding) == words
    assert f"A tie loses. {words}" in Page(failing(findings=[finding])).first_page


def test_returns_assume_a_fair_shuffle():
    assert "Assuming a fair shuffle." in Page(passing()).first_page
    assert "Assuming a fair shuffle, which was not tested." in Page(passing(shuffle=None)).first_page
    assert "Assuming a fair shuffle, but this shuffle failed its tests." in Page(failing()).first_page
    assert "Assuming a fair shuffle." in Page(failing(checks=[check("shuffle.round-results", "fail")])).first_page


def test_a_logs_return_stands_with_its_reason():
    page = Page(read_result(LOG)).first_page
    assert "Ante and Play luck +0.59, decisions -24.15 points 96.63% 73.07%" in page


def test_a_log_is_not_said_to_lack_the_wallet_that_it_records():
    wallet = check("payouts.wallet", "not_tested", required=False, cases=20_000, detail="No tie was seen.")
    result = replace(read_result(LOG), checks=[check("payouts.logged-rounds"), wallet])
    assert "wallet" not in summary.headline(result)
    assert "partly tested: whether the win or loss logged is the sum due. No tie was seen." in Page(result).first_page


def test_a_check_that_did_not_pass_is_never_worded_as_an_assurance():
    checks = [check(each.id, "not_tested", title=each.title) for each in all_checks()]
    assert set(untested.QUESTIONS) <= {each.id for each in checks}
    text = Page(bare(checks=checks), printed=True).text
    assert all(f"W{untested.question(each, bare())[1:]} {each.id}" in text for each in checks)
    assert "The printed return is true" not in text
    assert "Whether Pair Plus pays by its table" in text


def test_help_text_is_never_taken_for_tested():
    assert "The help text shown to players. It was not attached" in Page(passing()).first_page
    page = Page(passing(help_text=[Attachment(path="help.html", sha256="c" * 64)]), printed=True)
    assert "the audit did not read it: a person must compare it with the rules tested" in page.first_page
    assert "c" * 64 in page.text


def test_an_accepted_finding_is_still_a_failure():
    entry = Acceptance(key="ties/lost", reason="Fixed in 2.4", by="QA", until="2027-03-31")
    result = failing(acceptances=AcceptanceFile(name="accept.toml", sha256="d" * 64, stale=["One has expired."]))
    result.findings[0] = replace(result.findings[0], key=entry.key, accepted=entry)
    page, words = (
        Page(result),
        'Still a fault. Accepted by QA until 2027-03-31. Their reason, not checked: "Fixed in 2.4"',
    )
    assert all(each in page.first_page for each in ("Verdict FAIL", words, "One has expired."))
    assert page.text.count(words) == 2
    assert all(each in page.text for each in ("Key ties/lost", "d" * 64))


def test_a_resubmission_says_what_it_replaces():
    old = Compared(id="OLD-1", verdict="fail", finished="2026-01-04T09:30:41Z")
    one = ComparedFinding(key="k", check="payouts.ties", sentence="A tie loses.")
    remaining = [one, replace(one, untested="It was out of scope.")]
    page = Page(failing(supersedes=Comparison(old_result=old, new_result=old, fixed=[one], remaining=remaining)))
    assert "Replaces report OLD-1. Findings: 1 fixed, 0 new, 2 remaining (1 not shown to be fixed)" in page.first_page
    assert "Changes since the last report" in page.text


def test_the_record_has_addresses_and_versions():
    parties = Parties(tester="Lab", tester_address="1 High St,\r\n\r\nLeeds\n", location="Room 4")
    text = Page(passing(parties=parties, software={"Python": "3.11.7", "numpy": "2.4"}), printed=True).text
    for words in (
        "Lab. Address: 1 High St, Leeds",
        "Room 4",
        "Python 3.11.7, numpy 2.4",
        "same versions of Hypothesis",
    ):
        assert words in text


def test_the_glossary_explains_just_the_terms_that_are_used():
    def glossary(result, printed):
        return Page(result, printed).text.rpartition("Glossary")[2]

    folded = passing(checks=[check("payouts.ties", method="By the oracle.")])
    assert "Oracle" in glossary(folded, printed=False)
    assert "Oracle" not in glossary(folded, printed=True) + glossary(passing(), printed=False)
    assert "Strengths" in glossary(passing(notes=["All pairs of strengths."]), printed=True)


def test_an_alarm_that_a_retest_cleared_is_printed():
    text = Page(passing(shuffle=shuffle(attempt(0.0002), attempt(0.4, 0.001))), printed=True).text
    assert "Card by position alarm" in text
    assert "The ace of spades comes first too often." in text
    assert "Retest on a fresh sample: no alarm" in text
