"""The PAR sheet in each of its forms."""

import csv
import json
import subprocess
import sys
from fractions import Fraction

import pytest

from tcpverify.report.text import spreadsheet_cell
from tests.brief import brief_audit, run
from tests.tools import ROOT, tcpverify

ROYAL = ("--spec", "six-card-royal")


def test_the_terminal_json_and_report_show_one_sheet(tmp_path):
    # The sheet comes from the spec alone, so an engine that settles nothing will do.
    (tmp_path / "idle.py").write_text("def shuffle():\n    return []\n")
    _, result = brief_audit(tmp_path, *ROYAL, "--only", "rtp", tmp_path / "idle.py")
    printed = json.loads(run("rtp", *ROYAL, "--json").stdout)
    assert list(printed) == ["format", "game", "returns", "best_play", "claims", "par"]
    assert printed["par"] == result["par"]
    for text in (run("rtp", *ROYAL).stdout, (tmp_path / "report.html").read_text(encoding="utf-8")):
        for figure in ("3,760", "8.5614%", "1.6393", "108,290", "90.9769%", "4.2808%", "66.00% to 125.60%"):
            assert figure in text


def test_csv_holds_exact_figures_and_no_formula(tmp_path):
    text = (ROOT / "specs/six-card-royal.toml").read_text(encoding="utf-8")
    (tmp_path / "game.toml").write_text(text.replace("Six Card Royal", "=1+1, Café"), encoding="utf-8")
    done = tcpverify("rtp", "--spec", tmp_path / "game.toml", "--csv", encoding="utf-8")
    rows = list(csv.reader(done.stdout.splitlines()))
    cells = {tuple(row[:4]): row[4:] for row in rows}
    assert len(cells) == len(rows)
    assert {len(row) for row in rows} == {7}
    assert cells["game", "", "", "name"][0] == "'=1+1, Café"
    assert cells["outcome", "pair_plus", "any other hand", "pay"][0] == "-1"
    value, *exact = cells["summary", "pair_plus", "", "return_initial"]
    assert Fraction(*map(int, exact)) == Fraction(5283, 5525) == pytest.approx(float(value))
    assert cells["cap", "six_card_bonus", "", "largest_untouched_stake"][0] == "5000"
    assert cells["range", "six_card_bonus", "1000", "low"][0] == "0.66"


@pytest.mark.parametrize(
    ("text", "cell"),
    [
        *((start + "A1", f"'{start}A1") for start in "=+-@\uff1d"),
        ("\t =A1", "'=A1"),
        ("a\r\n=A1", "a =A1"),
        ('a;=A1; "=A2', "a;'=A1;' \"=A2"),
        ("Q-6-4; fold", "Q-6-4; fold"),
    ],
)
def test_text_stays_text_in_a_spreadsheet(text, cell):
    assert spreadsheet_cell(text) == cell


def test_one_form_at_a_time():
    done = run("rtp", "--json", "--csv")
    assert (done.returncode, done.stdout) == (2, "")
    assert "not both" in done.stderr


def test_no_slow_library_is_imported():
    done = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "tcpverify", "rtp"], capture_output=True, text=True, check=True
    )
    imported = {line.split()[-1].partition(".")[0] for line in done.stderr.splitlines()}
    assert imported & {"numpy", "scipy", "rich", "jinja2"} == {"numpy"}


@pytest.fixture
def boastful(tmp_path):
    lines = 'extends = "progressive-table"\nname = "=Boast"\nminimum_return = "85%"\n[[claims]]\nhouse_edge = "7.28%"'
    (tmp_path / "boast.toml").write_text(lines)
    return tmp_path / "boast.toml"


def test_several_specs_side_by_side(boastful):
    specs = ("--spec", "three-card-brag", boastful)
    done = run("rtp", *specs)
    rows = {line[:21].strip(): line[21:].split() for line in done.stdout.splitlines()}
    assert (rows["Pair Plus return"], rows["Progressive return"]) == (["97.8643%", "92.7240%"], ["-", "93.1222%"])
    assert (done.returncode, rows["Floor"]) == (0, ["-", "85%", "FAILS"])
    assert "[2] The printed 7.28% house edge does not hold" in done.stdout
    games = json.loads(run("rtp", *specs, "--json").stdout)["games"]
    assert games[1] == {"spec": str(boastful)} | json.loads(run("rtp", boastful, "--json").stdout)
    cells = {tuple(row[:5]): row[5:] for row in csv.reader(run("rtp", *specs, "--csv").stdout.splitlines())}
    assert cells[str(boastful), "jackpot", "progressive", "", "envy"][1:] == ["7", "884"]
    assert cells[str(boastful), "floor", "", "85%", "holds"][0] == "false"
    assert cells["three-card-brag", "game", "", "", "name"][0] == "Three Card Brag"


def test_a_failing_claim_or_floor_sets_the_exit_code_only_if_asked(boastful):
    done = run("rtp", boastful)
    assert (done.returncode, "72.3982% in the long run, below the floor of 85%" in done.stdout) == (0, True)
    assert [run("rtp", "--check", spec).returncode for spec in (boastful, "six-card-royal")] == [1, 0]


def test_every_form_shows_what_stakes_and_meters_change(boastful, tmp_path):
    boastful.write_text(
        'extends = "progressive-table"\nname = "x"\nrules.rounding = "down"\npays.ante_bonus.straight = 1.5\n'
        'limits.max_hand_payout = 300000\ntable.strategy = "K"\npays.pair_plus.mini_royal = { fixed = 500000 }'
    )
    (tmp_path / "idle.py").write_text("def shuffle():\n    return []\n")
    brief_audit(tmp_path / "out", "--spec", boastful, "--only", "rtp", tmp_path / "idle.py")
    assert run("report", tmp_path / "out", "--out", tmp_path / "again").returncode == 3
    for text in (run("rtp", boastful).stdout, (tmp_path / "again/report.html").read_text(encoding="utf-8")):
        for words in (
            "bonus: 3 to 2",
            "a fixed 5,000.00",
            "11,520 stakes",
            "3,000.00 a hand",
            "in: king-high",
            "5.01,",
        ):
            assert words in text
    sections = {row[0] for row in csv.reader(run("rtp", boastful, "--csv").stdout.splitlines())}
    assert sections >= {"stake", "jackpot", "hand_cap", "cap", "worst"}
