"""Whole audits of engines that are only watched."""

import re
from pathlib import Path
from xml.etree.ElementTree import fromstring

import pytest
from msgspec.structs import replace

from tcpverify.game.spec import Limits
from tcpverify.reference.engine import ReferenceEngine
from tcpverify.reference.table import TableEngine
from tcpverify.report.junit import draw_junit
from tcpverify.report.markdown import draw_markdown
from tcpverify.report.page import draw_page
from tcpverify.report.terminal import print_summary
from tcpverify.result.reading import read_result
from tcpverify.selftest.catalogue.payouts import _PayFaults
from tests.memory import BRIEF, STUD, audited, check_of, having, logged, offering

RULES = ("hands", "payouts", "rtp")
USUAL = {f"shuffle.{name}" for name in ("answers", "integrity", "duplicates", "card-position", "dealt-hands")}


def black_box(engine, *only, offers=("play_round",), **options):
    return audited(lambda: offering(engine, *offers), *only, black_box=True, **options)


def at_a_table(engine, *only, rounds=1_500):
    return black_box(engine, *only, offers=("open_table",), profile=BRIEF.with_rounds(rounds))


@pytest.fixture(scope="module")
def honest():
    return black_box(ReferenceEngine(STUD), offers=("play_round", "settle"))


def test_an_honest_engine_is_played_until_it_has_shown_every_rule(honest):
    assert (honest.verdict, honest.evidence, honest.laws) == ("pass", "observed", [])
    assert all(each.times for each in honest.observed.situations if each.required)
    assert BRIEF.decks <= honest.observed.rounds < BRIEF.most_rounds
    assert {check.coverage for check in honest.checks if not check.id.startswith("spec.")} == {"sampled"}
    assert {(row.engine, row.consistent) for row in honest.returns} == {(None, True)}
    assert any("only watched" in note and "`settle`" in note for note in honest.notes)


def test_every_output_says_observed_play_and_how_far_that_reaches(honest, capsys):
    print_summary(honest, Path("out"))
    page = draw_page(honest)
    for output in (capsys.readouterr().out, page, draw_markdown(honest), draw_junit(honest)):
        assert "PASS on observed play" in output
        assert f"1 round in {honest.observed.rarest_fault:,} " in output
    assert not re.search("22,100 hands|548,756|through `settle`", " ".join(c.method for c in honest.checks))
    assert all(each.words[1:] in page for each in honest.observed.situations)


def test_junit_keeps_its_names_and_carries_cautions(honest):
    suite = fromstring(draw_junit(replace(honest, cautions=["Mind the gap."]))).find("testsuite")
    assert suite.get("name") == "tcpverify checks"
    assert "Mind the gap." in suite.find("system-out").text


def test_without_the_flag_an_engine_with_no_settle_is_incomplete():
    result = audited(lambda: offering(ReferenceEngine(STUD), "play_round"), *RULES)
    assert (result.verdict, result.evidence, result.observed) == ("incomplete", "probed", None)


def test_too_few_rounds_name_what_was_not_seen():
    result = black_box(ReferenceEngine(STUD), *RULES, profile=BRIEF.with_rounds(200))
    assert (result.verdict, result.observed.rounds) == ("incomplete", 200)
    assert result.observed.unseen("hands.ordering")[0] in check_of(result, "hands.ordering").detail
    assert {"hands.ordering", "rtp.exact", "rtp.claim"} <= having(result, "not_tested")


def test_rounds_without_results_show_no_rule():
    class Silent(ReferenceEngine):
        def play_round(self, bets, decision):
            return {key: value for key, value in super().play_round(bets, decision).items() if key != "result"}

    result = black_box(Silent(STUD), *RULES)
    assert (result.verdict, having(result, "pass")) == ("incomplete", set())


def test_a_stated_maximum_and_a_cap_are_played_to():
    spec = replace(STUD, limits=Limits(100, 10_000, 100_000))
    result = black_box(ReferenceEngine(spec), "payouts", spec=spec)
    assert {"payouts.stakes", "payouts.cap"} <= having(result, "pass")
    assert "Pair Plus wins at the top stake, 100.00" in [each.words for each in result.observed.situations]


def test_a_throw_in_a_round_is_one_finding():
    result = black_box(_PayFaults.fold_throws(STUD))
    assert [finding.check for finding in result.findings] == ["payouts.answers"]
    assert check_of(result, "shuffle.answers").caused_by == ["F1"]


def test_a_throw_at_the_table_keeps_payouts_from_passing():
    class Throws(_PayFaults.fold_throws, TableEngine):
        pass

    result = at_a_table(Throws(STUD), "payouts", rounds=50)
    assert result.verdict != "pass"
    assert check_of(result, "payouts.answers").status != "pass"


def test_a_table_alone_answers_for_the_shuffle():
    result = at_a_table(TableEngine(STUD), "shuffle")
    assert (result.verdict, result.cautions) == ("pass", [])
    assert having(result, "pass") >= USUAL
    names = [each.name for each in result.shuffle.attempts[0].statistics]
    assert len(names) == len(set(names))
    assert at_a_table(TableEngine(STUD), "shuffle", rounds=200).verdict == "incomplete"


def test_a_biased_table_fails_the_shuffle_with_one_finding():
    class Stingy(TableEngine.table_class):
        def deck(self):
            deck = super().deck()
            return super().deck() if any(card[0] == "A" for card in deck[-3:]) else deck

    class Biased(TableEngine):
        table_class = Stingy

    [finding] = at_a_table(Biased(STUD), "shuffle").findings
    assert finding.check.startswith("shuffle.")


def test_a_short_log_passes_with_its_rules_as_optional_checks(tmp_path):
    result = logged(ReferenceEngine(STUD), tmp_path, rounds=2_000)
    by_rule = [check_of(result, each) for each in ("hands.ordering", "payouts.stakes", "payouts.wagers-together")]
    assert (result.verdict, result.evidence, result.observed.rounds) == ("pass", "observed", 2_000)
    assert [(check.status, check.required) for check in by_rule[1:]] == [("pass", False), ("not_tested", False)]
    assert "Pair Plus alone" in by_rule[2].detail


@pytest.mark.parametrize(("name", "evidence"), [("signed", "probed"), ("log", "observed"), ("decks", "observed")])
def test_a_stored_result_is_read_with_its_kind_of_evidence(name, evidence):
    assert read_result(Path(__file__).parents[1] / "releases/847365e/results" / name).evidence == evidence
