import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

from tcpverify.cli import tcpverify
from tcpverify.game.loader import built_in_specs
from tests.tools import ROOT, only_environment
from tests.tools import tcpverify as whole_process

SLIPPING = [sys.executable, str(Path(__file__).with_name("slipping.py"))]


@pytest.fixture
def smoke(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PYTHONPATH", str(ROOT))
    return lambda *args: CliRunner().invoke(tcpverify, ["smoke", *args], catch_exceptions=False)


@pytest.mark.parametrize("spec", built_in_specs())
def test_a_right_engine_shows_every_op_and_is_not_called_audited(smoke, spec):
    done = smoke("--spec", spec, "--", sys.executable, "-m", "tcpverify.reference", spec)
    assert done.exit_code == 0, done.output
    assert done.output.count(": ok\n  > {") == done.output.count("\n  > {") >= 9
    assert "not tested" not in done.output
    assert "not an audit" in done.output


@pytest.mark.parametrize(
    ("slips", "code", "words"),
    [
        ("", 0, ["qualifies: not tested (not offered)"]),
        ("slow-start", 0, ["hello: ok"]),
        ("slow-first-start", 0, ["hello: ok"]),
        ("no-flush", 3, ["hello: WRONG", "No flush"]),
        ("flush-once", 3, ["classify: WRONG", "No flush", "settle: not tested"]),
        ("layout", 3, ["sent as rank_major to an engine that reads suit_major."]),
        ("reversed", 3, ["comparison is reversed", "settle: ok"]),
        ("swapped", 3, ["Player and dealer are swapped"]),
        ("returned", 3, ["total returned"]),
        ("major", 3, ["major units"]),
        ("layout reversed returned", 3, ["reads suit_major.", "comparison is reversed", "total returned"]),
        ("sweep-order", 3, ["`sweep` disagrees with `settle`"]),
        ("one-deck", 1, ["8 shuffles gave only 1"]),
        ("fixed-seed", 1, ["repeats when the engine is started again"]),
        ("card-twice", 1, ["the ace of spades comes twice"]),
        ("one-round", 1, ["same deal came more than once"]),
        ("tie-loses", 1, ["Qc3d2h against Qd3h2s gave ante -500 (should be 0)"]),
        ("play-free", 1, ["gave net 6200 (should be 5700)"]),
        ("no-low-straight", 1, ["As2d3c gave category high_card (should be straight)"]),
        ("no-low-straight reversed", 1, ["compare: WRONG"]),
        ("one-figure", 3, ['declare `ante_includes` as ["play", "ante_bonus"]']),
        ("worse-wins", 1, ["the worse hand wins"]),
        ("fold-throws", 1, ["49 of 98 legal cases ended in an error", r"no \x1b[2Jfolding"]),
        ("fold-dies", 1, ["exited with status 7", "shuffle: not tested"]),
    ],
)
def test_each_slip_is_named_and_blamed(smoke, slips, code, words):
    done = smoke("--", *SLIPPING, *slips.split())
    assert done.exit_code == code, done.output
    assert [each for each in words if each not in done.output] == [], done.output
    assert "\x1b" not in done.output


def test_an_adapter_that_cannot_load_is_blamed(smoke):
    Path("adapter.py").write_text("import no_such_engine\n")
    done = smoke("adapter.py")
    assert done.exit_code == 3
    assert "no_such_engine" in done.output


@pytest.mark.parametrize("args", [[], ["missing.py"], ["--", "no-such-program"]])
def test_it_needs_an_engine(smoke, args):
    assert smoke(*args).exit_code == 2


def test_it_loads_no_slow_library():
    environment = only_environment(PYTHONPROFILEIMPORTTIME="1", PYTHONPATH=str(ROOT))
    done = whole_process("smoke", "--", *SLIPPING, env=environment)
    assert done.returncode == 0
    assert "tcpverify.smoke.run" in done.stderr
    assert "scipy" not in done.stderr
    assert "hypothesis" not in done.stderr


@pytest.mark.parametrize(("most", "words"), [("2", '"max_batch": 2'), ("0", "max_batch must be a whole number")])
def test_a_python_adapter_declares_max_batch(smoke, most, words):
    Path("adapter.py").write_text(f"max_batch = {most}\nshuffle = list\n")
    assert words in smoke("adapter.py").output


@pytest.mark.parametrize(
    ("quirk", "code", "words"),
    [("", 0, "table: ok"), ("tells the result", 1, "decision is still due"), ("takes only fives", 3, "`stakes`")],
)
def test_two_functions_are_adapter_enough(smoke, quirk, code, words):
    Path("adapter.py").write_text(
        f"from tests.table.test_chipless import STUD, Game\n\nengine = Game(STUD, {quirk!r}).adapter()\n"
    )
    done = smoke("adapter.py:engine")
    assert (done.exit_code, words in done.output) == (code, True), done.output
