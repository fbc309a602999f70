"""Whether each tick in the table of clauses is true."""

import re
from fnmatch import filter as matching
from pathlib import Path

import pytest
from msgspec.structs import replace

from tcpverify.evidence import cards
from tcpverify.judge.checks.registry import all_checks
from tcpverify.jurisdictions.groups import GROUPS
from tcpverify.jurisdictions.loader import load_jurisdictions
from tcpverify.report import clauses, levels
from tcpverify.report.page import draw_page
from tcpverify.report.rtp_sheet import RtpSheet
from tcpverify.result.acceptance import Acceptance
from tcpverify.result.jurisdiction import Clause, Jurisdiction
from tcpverify.result.model import Finding, Parties, SpecInfo
from tcpverify.result.reading import read_result
from tests import games
from tests.report.results import RETURNS, SPEC, attempt, check, passing, shuffle

RELEASED = Path(__file__).parents[1] / "releases" / "847365e" / "results"
TOPICS = (cards.STAKE, cards.DECISION, cards.STREAK, cards.HOLD)
ONLY_SOME = "the game's own return was measured for only some wagers"
RANDOM = [("gb", "RTS 7A"), ("gli-19", "3.2.2"), ("us-pa", "58 Pa. Code 810a.5"), ("us-cfr-547", "547.14(b)")]


def sample(p=0.4, topics=TOPICS, **fields):
    first = attempt(p)
    first.statistics += [replace(attempt().statistics[0], name=f"cards by {t}", source="rounds") for t in topics]
    return replace(first, **fields)


def whole(statuses=None, **fields):
    """A result in which every check passed, but for those given. A status of None leaves the check out."""
    found = {each.id: "pass" for each in all_checks() if each.id != "rtp.floor"} | (statuses or {})
    required = {each.id: each.required for each in all_checks()}
    checks = [check(id, status, required=required[id]) for id, status in found.items() if status]
    return passing(**{"checks": checks, "shuffle": shuffle(sample())} | fields)


def found(result, code, cite=None, resting_on=None):
    jurisdiction = next(each for each in clauses.shown(result) if each.code == code)
    wanted = (c for c in jurisdiction.clauses if cite in (None, c.cite) and (not resting_on or resting_on in c.checks))
    return clauses.support(result, jurisdiction, next(wanted))


def ticks(result):
    every = ((each, clause) for each in clauses.shown(result) for clause in each.clauses)
    return {name for each, c in every if clauses.support(result, each, c).status == "pass" for name in c.checks}


def of_game(spec, **fields):
    sheet = RtpSheet.of(spec)
    return whole(**{"spec": SpecInfo(source=spec.name, sha256="", content=spec), "returns": sheet.returns} | fields)


def test_groups_name_checks_and_topics_that_exist():
    ids = [each.id for each in all_checks()]
    for group in GROUPS.values():
        patterns = "|".join(group.needed + group.if_run + group.faults + group.doubts).split("|")
        assert all(matching(ids, pattern) for pattern in patterns)
        assert set(group.varied) <= set(TOPICS)


def test_a_whole_audit_ticks_all_that_an_audit_can_show():
    assert ticks(whole()) == set(GROUPS) - {"unpredictable"} | {"rtp.claim", "rtp.exact", "rtp.floor", "decision-rule"}


def test_scaling_can_only_fail_and_a_display_is_never_judged():
    (pennsylvania, gli) = load_jurisdictions(["us-pa", "gli-19"])
    scaling = next(each for each in pennsylvania.clauses if "scaling" in each.asks.lower())
    assert clauses.support(whole(), pennsylvania, scaling).outcome == "Not shown"
    assert clauses.support(whole({"shuffle.card-position": "fail"}), pennsylvania, scaling).status == "fail"
    assert "4.7.2" in [each.cite for each in clauses.beyond(gli)]


def test_a_stored_built_in_clause_is_drawn_as_mended_but_a_labs_own_is_kept():
    (today,) = load_jurisdictions(["us-pa"])
    old = replace(today, clauses=(replace(today.clauses[0], asks="Passes at 95%; scaling adds no bias."),))
    assert clauses.shown(whole(jurisdictions=[old]))[0] == today
    for kept in (replace(old, sha256="4f"), replace(old, confidence="99%")):
        assert clauses.shown(whole(jurisdictions=[kept]))[0] == kept


@pytest.mark.parametrize(
    "id", [each.id for each in all_checks() if each.area != "spec" and each.id not in ("shuffle.answers", "rtp.floor")]
)
def test_every_failure_shows_against_some_clause(id):
    result = whole({id: "fail"})
    every = ((each, c) for each in clauses.shown(result) for c in each.clauses if "rtp.floor" not in c.checks)
    assert "fail" in {clauses.support(result, *pair).status for pair in every}


@pytest.mark.parametrize(
    ("statuses", "expected"),
    [
        (["pass", "pass"], "No fault found"),
        (["pass", None], "Partly tested"),
        (["pass", "not_tested"], "Partly tested"),
        (["pass", "error"], "Partly tested"),
        (["not_tested", "fail"], "Fault found"),
        (["not_tested", "error"], "Not tested"),
        ([None, None], "Not tested"),
    ],
)
def test_a_clause_is_clear_only_if_all_its_checks_passed(statuses, expected):
    clause = Clause(cite="1", asks="Both.", read_from="original", checks=("rtp.exact", "rtp.claim"))
    result = whole(dict(zip(clause.checks, statuses, strict=True)))
    assert clauses.support(result, Jurisdiction(code="x", name="X"), clause).outcome == expected


@pytest.mark.parametrize("id", ["payouts.pair-plus", "shuffle.round-results", "table.wallet", "payouts.logged-rounds"])
def test_underpaid_rounds_from_any_source_show_against_a_clause_even_if_accepted(id):
    accepted = Acceptance(key="k", reason="Known", by="Ann", until="2099-01-01")
    result = whole({id: "fail"}, findings=[Finding(id="F1", check=id, sentence="Short.", accepted=accepted)])
    assert found(result, "gb", resting_on="settlement") == ("fail", "Fault found", "F1")
    assert "live-return" not in ticks(result)


def test_a_finding_that_no_check_accounts_for_is_a_fault_too():
    result = whole(findings=[Finding(id="F1", check="payouts.answers", sentence="The rules are broken.")])
    assert found(result, "gb", resting_on="settlement").status == "fail"


def test_an_impossible_round_is_not_called_a_wrong_payment():
    result = whole({"payouts.possible-rounds": "fail"})
    assert [found(result, "gb", resting_on=name).outcome for name in ("betting", "settlement", "randomness")] == [
        "Fault found",
        "In doubt",
        "In doubt",
    ]


@pytest.mark.parametrize("topic", [cards.STAKE, cards.DECISION])
def test_no_tick_for_what_the_rounds_never_differed_in(topic):
    result = whole(shuffle=shuffle(sample(topics=set(TOPICS) - {topic})))
    assert found(result, "ca-on") == ("error", "Partly tested", f"not compared by {topic}")


def test_foretold_cards_leave_no_tick_on_randomness_or_return():
    result = whole({"shuffle.predictable": "fail"})
    assert {found(result, *clause).status for clause in RANDOM} == {"fail"}
    assert ticks(result) == {"settlement", "betting", "usual-ranking", "live-return", "decision-rule"}
    assert "assumes a fair shuffle" in found(result, "it").detail
    assert "assumes a fair shuffle" in found(result, "gb", "RTS 3C").detail


def test_decks_alone_do_not_speak_for_an_engines_real_rounds():
    lacks = "not shown: whether rounds that the engine deals on request have fair cards"
    assert found(whole({"shuffle.real-deal": "not_tested"}), "gli-19", "3.2.2").detail == lacks


def test_settlement_needs_a_wallet():
    assert "settlement" in ticks(whole({"payouts.wallet": "not_tested"}))
    assert "settlement" not in ticks(whole({"payouts.wallet": "not_tested", "table.wallet": None}))


def test_an_unfinished_audit_ticks_nothing_about_the_game():
    assert ticks(whole(problems=["The audit was interrupted."])) == {"decision-rule"}


def test_rules_inferred_from_the_engine_are_no_published_rules():
    result = whole(spec=replace(passing().spec, content=replace(SPEC, inferred=True)))
    assert ticks(result).isdisjoint({"settlement", "betting", "rtp.claim", "rtp.exact", "rtp.floor"})


def test_a_table_that_was_left_out_of_scope_leaves_no_tick_on_cards_or_payouts():
    statuses = {each.id: None for each in all_checks() if each.area == "table"}
    assert {"randomness", "settlement"} <= ticks(whole(statuses))
    result = whole(statuses, engine=replace(passing().engine, ops=["settle", "shuffle", "table"]))
    assert found(result, "gli-19", "3.2.2") == ("error", "Partly tested", "table out of scope")
    assert "settlement" not in ticks(result)


@pytest.mark.parametrize(
    ("attempts", "expected"),
    [
        ([sample(0.025)], [False, False]),
        ([sample(0.015)], [True, False]),
        ([sample(0.002), attempt(0.4, 0.001)], [True, True]),
        ([replace(sample(), statistics=[replace(attempt().statistics[0], outright=True)])], [True, True]),
        ([sample(samples={"shuffle": 999})], [None, None]),
        ([], [None, None]),
    ],
    ids=["on the level", "between", "cleared by a retest", "outright", "too few", "none"],
)
def test_a_level_is_ticked_only_if_it_was_applied_and_met(attempts, expected):
    result = whole(shuffle=shuffle(*attempts))
    assert [levels.rejected(result, level) for level in ("95%", "99%")] == expected
    assert [found(result, *RANDOM[n]).status == "pass" for n in (2, 1)] == [each is False for each in expected]


def test_a_failed_shuffle_is_not_put_down_to_chance():
    result = whole(
        {"shuffle.independence": "fail"}, shuffle=shuffle(sample(0)), jurisdictions=load_jurisdictions(["gli-19"])
    )
    assert found(result, "gli-19", "3.2.3").outcome == "In doubt"
    assert clauses.jurisdiction_lines(result) == [
        "GLI-19 v3.0: floor of 75% in doubt (assumes a fair shuffle, and the shuffle failed); "
        "statistical tests reject the cards at 99%; fault found under 3.2.2 and 3.2.4."
    ]


def test_a_rejection_is_told_with_its_chance_and_is_no_fault():
    result = whole(shuffle=shuffle(sample(0.015)), jurisdictions=load_jurisdictions(["us-pa", "gli-19"]))
    assert clauses.jurisdiction_lines(result) == [
        "Pennsylvania: statistical tests reject the cards at 95% (as they do fair cards up to 1 time in 20); "
        ""
        "of 3 clauses listed in all, 1 was in doubt and 2 were not tested.",
        "GLI-19 v3.0: floor of 75% met; statistical tests do not reject the cards at 99%; "
        "of 9 clauses listed in all, 4 showed no fault and 5 were not tested.",
    ]
    said = clauses.levels_in_words(result, result.jurisdictions)
    assert "reject the cards at 95%, and do not reject the cards at 99%: the least adjusted p is 0.03." in said
    assert levels.chance_of_rejection("92.5%") == "7.5% of the time"


@pytest.mark.parametrize(
    ("engine", "exact", "expected"),
    [
        ("9/10", "fail", ("Not below", "lowest is Pair Plus, 90.00% in the engine")),
        ("89999/100000", "fail", ("Below", "Pair Plus, 89.999% in the engine")),
        (None, "pass", ("The rules meet the floor", f"lowest is Pair Plus, 92.72%; {ONLY_SOME}")),
        (None, "fail", ("Not established", "by the rules alone, lowest is Pair Plus, 92.72%")),
        (None, "not_tested", ("Not established", "by the rules alone, lowest is Pair Plus, 92.72%")),
    ],
)
def test_a_floor_needs_the_engine_to_bear_the_rules_out(engine, exact, expected):
    result = whole({"rtp.exact": exact}, returns=[*RETURNS[:2], replace(RETURNS[2], engine=engine)])
    assert found(result, "it")[1:] == expected


def test_a_wager_known_only_by_the_rules_counts_against_each_floor():
    spec = replace(SPEC, pays=SPEC.pays | {"six_card_bonus": games.LOW_SIX_CARD_BONUS})
    result = of_game(spec, jurisdictions=load_jurisdictions(["mt", "gli-19"]))
    assert found(result, "mt") == ("fail", "Below", "Six Card Bonus, 84.72%")
    assert found(result, "gli-19", "4.7.1").outcome == "The rules meet the floor"
    assert clauses.jurisdiction_lines(result)[0] == "Malta: floor of 85% not met (Six Card Bonus, 84.72%)."


def test_a_floor_takes_a_progressive_in_the_long_run():
    assert found(of_game(games.game("progressive-table")), "mt") == (
        "fail",
        "Below",
        "Progressive, 72.40% in the long run",
    )


def test_a_floor_out_of_scope_is_said_to_be_untested():
    result = whole(scope=["hands"], jurisdictions=load_jurisdictions(["it"]))
    assert clauses.jurisdiction_lines(result) == ["Italy: floor of 90% not tested."]


def test_passing_another_ranking_is_no_evidence_for_new_jerseys():
    for spec in (replace(SPEC, rules=replace(SPEC.rules, ace_low_straight="none")), games.game("teen-patti")):
        assert found(whole(spec=replace(passing().spec, content=spec)), "us-nj").outcome == "Rules differ"


def test_the_report_is_recorded_only_with_addresses():
    parties = Parties(tester="A", customer="B", authoriser="C", tester_address="D", location="F")
    assert found(whole(parties=parties, engine=None), "iso-17025").detail == "lacks addresses"
    assert found(whole(parties=replace(parties, customer_address="E"), engine=None), "iso-17025").status == "pass"


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("decks", {"randomness", "unbiased", "independent"}),
        ("log", {"randomness", "unbiased", "independent"}),
        ("table", set()),
        ("half-cent", set()),
    ],
)
def test_the_first_releases_results_earn_no_tick_for_later_checks(name, expected):
    assert ticks(read_result(RELEASED / name)) == expected | {"decision-rule"}


def test_the_report_never_claims_compliance_and_says_what_was_not_read():
    page = draw_page(whole())
    assert not re.search("compl(y|ies|ian)|certified|conform|secondary", page, re.IGNORECASE)
    assert "3.2.2</bdi>‡" in page
    assert "‡ Taken from third-party summaries; the original was not consulted." in page


def test_only_the_jurisdictions_asked_for_are_shown_and_a_labs_text_stays_text():
    clause = Clause(cite="<i>1", asks="<script>", read_from="original")
    own = Jurisdiction(code="x", name="<b>Isle", source="x.toml", sha256="ab" * 32, clauses=(clause,))
    page = draw_page(whole(jurisdictions=[*load_jurisdictions(["gb"]), own]))
    assert all(words in page for words in ("RTS 5A", "7.8.6", "&lt;b&gt;Isle", "&lt;script&gt;", "ab" * 32))
    assert not any(words in page for words in ("Malta", "GLI-19", "<script>", "<b>Isle", "‡"))
