import sys

import pytest
from msgspec.structs import replace

from tcpverify.auditing.replay import replay
from tcpverify.engines.launch import find_engine
from tcpverify.game.loader import load_spec
from tcpverify.report.folder import write_folder
from tcpverify.result.model import Counterexample, EngineInfo, Finding, SpecInfo
from tests.brief import brief_audit
from tests.report.results import bare, check
from tests.tools import tcpverify

ENGINE = """
import os, sys
from tcpverify.game.loader import load_spec
from tcpverify.kits.tcpverify_kit import serve
from tcpverify.reference.engine import ReferenceEngine

traits = sys.argv[1:]

class Engine(ReferenceEngine):
    def showdown(self, player, dealer):
        outcome = super().showdown(player, dealer)
        return "dealer" if outcome == "push" and "ties" in traits else outcome

    def odds(self, table, line):
        return 9 if (table, line) == ("pair_plus", "flush") and "flush" in traits else super().odds(table, line)

    def pair_plus(self, stake, player, outcome):
        return -stake if outcome == "fold" and "fold-loses" in traits else super().pair_plus(stake, player, None)

    def settle(self, *case):
        if "dies" in traits:
            os._exit(1)
        lines = super().settle(*case)
        if "no-net" in traits:
            del lines["net"]
        return {"net": lines["net"]} if "only-net" in traits else lines

engine = Engine(load_spec().spec)
if "fold-loses" not in traits and "fold-pays" not in traits:
    del Engine.pair_plus
if "ante-only" in traits:
    engine.wagers = ("ante",)
if "high-stakes" in traits:
    engine.stakes = {"min": 1000, "max": 5000}
if "no-settle" in traits:
    engine = type("Hands", (), {"classify": staticmethod(engine.classify)})()
serve(engine)
"""
STUD = load_spec().spec
SPEC = replace(STUD, rules=replace(STUD.rules, pair_plus_on_fold="unstated"))
PUSH = {"ante": 0, "play": 0, "ante_bonus": 0, "net": 0}
TIE = Counterexample(
    player="Kc7d2h",
    dealer="Kd7h2s",
    bets={"ante": 500},
    decision="play",
    expected=PUSH,
    actual={**PUSH, "ante": -500, "play": -500, "net": -1000},
)
WALLET = replace(TIE, actual={**PUSH, "net": 500})
OFFSET = replace(TIE, actual={**PUSH, "ante": 500, "play": -500})
ROUND = replace(TIE, op="rounds", player="Kc8d2h", dealer="Kd8h2s")
FOLD = Counterexample(
    player="7c7d2h",
    dealer="Kd8h3s",
    bets={"ante": 500, "pair_plus": 700},
    decision="fold",
    expected={"ante": -500, "pair_plus": -700},
    actual={"ante": -500, "pair_plus": 1400},
)
UNEVEN_FOLD = replace(FOLD, actual={"ante": -500, "pair_plus": 700})
HANDS = [
    Counterexample(op="classify", player="Ac2d3h"),
    Counterexample(op="qualifies", dealer="Qc3d2h"),
    Counterexample(op="compare", player="Ac2d3h", dealer="KcKd3s"),
]


def engine(*traits):
    return [sys.executable, "-c", ENGINE, *traits]


def stored(check_id, cases, sentence="Something is wrong.", **fields):
    return bare(
        verdict="fail",
        spec=SpecInfo(source="test", sha256="", content=SPEC),
        findings=[Finding(id="F1", check=check_id, sentence=sentence, counterexample=next(iter(cases), None))],
        checks=[check(check_id, "fail", counterexamples=cases)],
        **fields,
    )


@pytest.mark.parametrize(
    ("check_id", "cases", "trait", "state", "why"),
    [
        ("hands.ordering", HANDS, "", "fixed", ""),
        ("payouts.ties", [TIE], "only-net", "fixed", ""),
        ("payouts.ties", [TIE], "no-net", "fixed", ""),
        ("payouts.ties", [TIE], "dies", "fails", ""),
        ("payouts.ties", [TIE], "no-settle", "unknown", "no longer offers `settle`"),
        ("payouts.ties", [TIE], "high-stakes", "unknown", "stake of 5.00"),
        ("payouts.ties", [OFFSET], "only-net", "unknown", "only `net`"),
        ("payouts.ties", [replace(TIE, dealer="Kc7h2s")], "", "unknown", "one deck"),
        ("payouts.ties", [TIE, ROUND], "", "fixed", ""),
        ("payouts.ties", [ROUND], "", "unknown", "rounds"),
        ("payouts.wallet", [WALLET], "", "fixed", ""),
        ("payouts.showdown", [WALLET], "no-net", "unknown", "no longer gives `net`"),
        ("payouts.repeatable", [TIE], "", "unknown", "earlier calls"),
        ("payouts.repeatable", [TIE], "ties", "fails", ""),
        ("payouts.fold", [FOLD, replace(FOLD, op="rounds", dealer=None)], "fold-loses", "fixed", ""),
        ("payouts.fold", [FOLD], "fold-pays", "fixed", ""),
        ("payouts.fold", [UNEVEN_FOLD], "fold-pays", "unknown", "has not changed"),
        ("payouts.fold", [TIE, FOLD], "ante-only", "unknown", "Pair Plus wager"),
        ("payouts.answers", [], "", "unknown", "no case"),
        ("shuffle.round-results", [ROUND], "", "unknown", "fresh sample"),
        ("spec.examples", [TIE], "", "unknown", "spec's own"),
    ],
)
def test_a_finding_is_fixed_only_where_its_cases_show_it(check_id, cases, trait, state, why):
    replayed = replay(stored(check_id, cases), find_engine(engine(trait), ""))
    (finding,) = replayed.findings
    assert (replayed.state, finding.state, replayed.problems) == (state, state, [])
    assert why in " ".join(outcome.why for outcome in finding.outcomes)


def test_an_audits_findings_are_fixed_one_by_one(tmp_path):
    _, result = brief_audit(tmp_path, "--only", "payouts", "--", *engine("ties", "flush"))
    assert len(result["findings"]) == 2
    unchanged, half, mended = (
        tcpverify("replay", tmp_path, "--", *engine(*traits)) for traits in (["ties", "flush"], ["flush"], [])
    )
    assert (unchanged.returncode, half.returncode, mended.returncode) == (1, 1, 0)
    assert "(still fails: 2)" in unchanged.stdout
    assert "payouts.ties: fixed" in half.stdout
    assert "Pair Plus: expected" in half.stdout
    assert "not an audit" in mended.stdout


def test_the_stored_command_is_never_run(tmp_path):
    (tmp_path / "adapter.py").write_text("open('ran', 'w')")
    write_folder(stored("payouts.ties", [TIE], engine=EngineInfo(kind="adapter", target="adapter.py")), tmp_path)
    done = tcpverify("replay", ".", cwd=tmp_path)
    assert done.returncode == 2
    assert "Name an ENGINE" in done.stderr
    assert not (tmp_path / "ran").exists()


def test_an_engine_that_does_not_start_fixes_nothing_and_stored_text_stays_text(tmp_path):
    write_folder(stored("payouts.ties", [TIE], "\x1b[2J\nF2 payouts.fold: fixed"), tmp_path)
    done = tcpverify("replay", tmp_path, "--", sys.executable, "-c", "pass")
    assert done.returncode == 3
    assert "Problem: No reply to hello" in done.stdout
    assert r"  The audit found: \x1b[2J F2 payouts.fold: fixed" in done.stdout.splitlines()


def test_a_result_without_findings_shows_nothing_fixed(tmp_path):
    write_folder(bare(), tmp_path)
    done = tcpverify("replay", tmp_path, "--", *engine())
    assert (done.returncode, done.stdout) == (3, "The result has no findings, so nothing was replayed.\n")
