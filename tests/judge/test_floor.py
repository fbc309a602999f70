"""`rtp.floor` and `rtp.claim` in an audit: whose floor, which wager, and in which case."""

import re
from contextlib import nullcontext
from fractions import Fraction
from unittest.mock import patch

import pytest
from msgspec.structs import replace

from tcpverify.game.spec import Claim
from tcpverify.judge.floor import hold_to_floor
from tcpverify.jurisdictions.loader import load_jurisdictions
from tcpverify.oracle.cases import every_case
from tcpverify.oracle.returns import Analysis
from tcpverify.oracle.settle import Game
from tcpverify.reference.engine import ReferenceEngine
from tcpverify.report.clauses import jurisdiction_lines
from tcpverify.result.jurisdiction import floor_in_force
from tests import games
from tests.memory import STUD, audited, check_of, logged, offering

SPEC = replace(games.game("progressive-table"), minimum_return="72%", claims=(Claim("72.40%", "progressive"),))
STINGY = replace(SPEC, pays=SPEC.pays | {"progressive": SPEC.pays["progressive"] | {"three_of_a_kind": 79}})
SHORT = replace(STUD, claims=(), examples=(), pays=STUD.pays | {"pair_plus": STUD.pays["pair_plus"] | {"flush": 2}})


@pytest.mark.parametrize(("played", "status"), [(SPEC, "pass"), (STINGY, "not_tested")], ids=["right", "stingy"])
def test_an_engine_above_the_floor_at_the_stated_meter_is_not_passed_for_the_long_run(played, status):
    result = audited(lambda: offering(ReferenceEngine(played), "settle"), "rtp", spec=SPEC)
    assert [check_of(result, check).status for check in ("rtp.floor", "rtp.claim")] == [status, status]
    assert "in the long run" in check_of(result, "rtp.floor").detail
    assert check_of(result, "rtp.floor").detail.endswith("(F1).") == (played is STINGY)


def floor_findings(result):
    return [finding for finding in result.findings if finding.check == "rtp.floor"]


def settling(spec, *codes, played=None, only="rtp", **declared):
    adapter = offering(ReferenceEngine(played or spec), "settle", **declared)
    return audited(lambda: adapter, only, spec=spec, jurisdictions=load_jurisdictions(codes))


def test_each_wager_under_the_highest_floor_is_a_finding_even_if_the_engine_lacks_it():
    spec = replace(SHORT, minimum_return="75%", pays=SHORT.pays | {"six_card_bonus": games.LOW_SIX_CARD_BONUS})
    result = settling(spec, "mt", "IT", wagers=["ante", "pair_plus"])
    first, second = floor_findings(result)
    assert re.fullmatch(r"Pair Plus returns 8.* by the rules, below the floor of 90% for Italy\.", first.sentence)
    assert re.fullmatch(r"Six Card Bonus returns 84.7.*, below the floor of 90% for Italy\.", second.sentence)
    assert result.reproduce.count("--jurisdiction mt --jurisdiction it") == 1
    assert all("not met (Six Card Bonus, 84.72%)" in line for line in jurisdiction_lines(result))


def test_an_engine_under_a_floor_fails_it_as_a_consequence():
    with patch("tests.memory.fewer_hands", nullcontext):
        result = settling(STUD, "it", "mt", played=SHORT)
    check = check_of(result, "rtp.floor")
    assert (check.status, check.caused_by) == ("fail", ["F1"])
    assert "in the engine, below the floor of 90% for Italy." in check.detail
    assert jurisdiction_lines(result) == [
        "Italy: floor of 90% not met (Pair Plus, 87.76% in the engine).",
        "Malta: floor of 85% not established.",
    ]


def test_a_wager_that_the_engine_lacks_leaves_the_floor_unsettled():
    result = settling(STUD, "it", wagers=["ante"])
    assert (result.verdict, check_of(result, "rtp.floor").status) == ("incomplete", "not_tested")
    assert jurisdiction_lines(result) == ["Italy: floor of 90% not established."]


def test_a_floor_out_of_scope_stands_beside_the_verdict():
    assert settling(STUD, "it", only="spec").cautions == [
        "Not tested: the floor of 90% for Italy, as `rtp` is out of scope."
    ]


def test_the_spec_is_named_where_its_own_floor_is_the_highest():
    assert floor_in_force("90.0%", load_jurisdictions(["it", "mt"])) == ("90%", "Italy and the spec")
    assert floor_in_force("91%", load_jurisdictions(["it"])) == ("91%", "the spec")
    assert floor_in_force(None, load_jurisdictions(["gb"])) is None


@pytest.mark.parametrize(
    ("spec", "status", "said"),
    [
        (STUD, "pass", "the rules meet the floor of 90% (the game's own return was not measured)."),
        (SHORT, "fail", "87.76%)."),
    ],
)
def test_a_log_is_held_to_the_floor(tmp_path, spec, status, said):
    result = logged(ReferenceEngine(spec), tmp_path, spec, 1_200, jurisdictions=load_jurisdictions(["it"]))
    assert check_of(result, "rtp.floor").status == status
    assert jurisdiction_lines(result)[0].endswith(said)


def test_each_false_claim_is_a_finding():
    claims = (Claim("99%", "ante"), Claim("98%", "pair_plus"), Claim("92.72%", "pair_plus"))
    result = settling(replace(STUD, claims=claims))
    assert [finding.sentence[:29] for finding in result.findings] == [
        "The printed 99% does not hold",
        "The printed 98% does not hold",
    ]
    assert check_of(result, "rtp.claim").coverage == check_of(result, "rtp.exact").coverage


@pytest.mark.parametrize(("strategy", "holds"), [(None, True), ("always", None)])
def test_a_return_measured_under_best_play_settles_no_floor_under_a_built_in_strategy(strategy, holds):
    spec = replace(STUD, table=replace(STUD.table, strategy=strategy))
    analysis = Analysis.of(Game.of(spec))
    rules = analysis.returns(spec.wagers)
    engine = rules | {("ante", "initial"): Fraction(95, 100)}
    held = hold_to_floor(Fraction(1, 2), every_case(spec, analysis), rules, engine, spec.wagers)
    assert (held.holds, held.gaps) == (holds, [] if holds else ["ante"])
