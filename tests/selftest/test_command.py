from dataclasses import replace

import pytest
from click.testing import CliRunner

from tcpverify.cli import tcpverify as cli
from tcpverify.selftest import run
from tcpverify.selftest.planted import Planted
from tests.tools import tcpverify

[FAULT] = run.choose(["pay-lines-swapped"], "quick")


def crash(profile):
    raise ZeroDivisionError("in the audit")


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"produce": Planted(areas=("spec",))}, "MISSED: odd. The verdict was pass."),
        ({"catcher": "spec.examples"}, "MISSED: odd. The verdict was fail, with spec.pay-tables (fail)."),
        ({"catcher": None}, "FALSE ALARM: odd. The verdict was fail"),
        ({"catcher": None, "produce": Planted(areas=("hands",), offers=("shuffle",))}, "verdict was incomplete"),
        ({"produce": crash}, "CRASHED: odd. ZeroDivisionError: in the audit"),
    ],
)
def test_anything_unexpected_fails_the_selftest(monkeypatch, change, words):
    monkeypatch.setattr(run, "ENTRIES", (replace(FAULT, name="odd", **change), FAULT))
    done = CliRunner().invoke(cli, ["selftest", "--jobs", "1"])
    assert done.exit_code == 1
    assert words in done.output
    assert "caught" in next(line for line in done.output.splitlines() if line.startswith(FAULT.name))


def test_named_entries_run_side_by_side_and_print_as_markdown():
    done = tcpverify("selftest", "--jobs", "2", "--markdown", "pay-lines-swapped", "example-omits-bonus")
    assert done.returncode == 0, done.stderr
    lines = done.stdout.splitlines()
    assert lines[2].startswith("| `pay-lines-swapped` | `spec.pay-tables` | quick | caught | 1 | ")
    assert lines[3].startswith("| `example-omits-bonus` | `spec.examples` | quick | caught | 1 | ")
    assert "2 of 2" in lines[-1]


def test_a_profile_takes_in_the_lesser_ones_and_a_name_overrides_it():
    assert {entry.profile for entry in run.choose((), "standard")} == {"quick", "standard"}
    assert run.choose((), "full") == list(run.ENTRIES)
    assert [entry.profile for entry in run.choose(["one-deal-lost"], "quick")] == ["full"]


def test_an_unknown_name_is_refused_with_the_nearest():
    done = CliRunner().invoke(cli, ["selftest", "tie-looses"])
    assert done.exit_code == 2
    assert "Did you mean tie-loses?" in done.output
