"""A kit's sweep gives what `settle` would, whatever the engine does with its hands, its bets and its results.

habits/ holds one engine a language. Its Ante line is `worth`, and the Ante's stake chooses its habit.
"""

import json
import os
import subprocess
import sys
from itertools import combinations
from pathlib import Path

import msgspec
import pytest

from tcpverify.game.cards import CARDS
from tests.kits.talk import run
from tests.tools import BRIEF_JVM, ROOT, need

KITS, ENGINES = ROOT / "tcpverify" / "kits", Path(__file__).parent / "habits"
HARMLESS = {
    "has no habit": 1,
    "sorts its hands and changes its bets": 2,
    "changes its hands and restores them": 3,
    "changes a hand on two rare deals, the second undoing the first": 4,
    "keeps its hands and changes them at the next deal": 5,
    "keys a cache by the identity of its hands and bets": 6,
    "gives the same result object each time": 7,  # in Java it is the kit's own
    "is async": 8,  # only JavaScript's settle may be
    "is async on two rare deals": 9,
}
ON_RARE_DEALS = {"pays play": 10, "pays prime": 11, "makes a slip": 12, "throws": 13, "throws the unreadable": 14}
PLAYERS = [(33, 51, 0), (2, 1, 50)]
RARE = [(30, 40, 45), (31, 41, 46)]
PAIR_PLUS = 7


def text(hand):
    return "".join(CARDS[card] for card in hand)


def dealers(player):
    return combinations([card for card in range(52) if card not in player], 3)


def worth(player, dealer):
    won = (player[0] + 2 * player[1] + dealer[0] + dealer[2] // 8 + PAIR_PLUS) % 5
    return {"ante": won, "play": 0, "pair_plus": 0}


def settlements(sweep):
    return [sweep["outcomes"][ord(mark) - 48] for mark in sweep["index"]]


@pytest.fixture(scope="module", params=["python", "js", "java"])
def replies(request, tmp_path_factory):
    """The reply to `hello`, and to a sweep under each habit, as the audit's own strict reader takes them."""
    if request.param == "python":
        command = [sys.executable, "-S", ENGINES / "habits.py"]
    elif request.param == "js":
        command = [need("node"), ENGINES / "habits.cjs"]
    else:
        classes, flags = tmp_path_factory.mktemp("habits"), [f"-J{flag}" for flag in BRIEF_JVM]
        subprocess.run(
            [need("javac"), *flags, "-d", classes, KITS / "TcpverifyKit.java", ENGINES / "Habits.java"], check=True
        )
        command = [need("java"), *BRIEF_JVM, "-cp", classes, "Habits"]
    habits = HARMLESS | ON_RARE_DEALS
    sweep = {"op": "sweep", "decision": "play", "cases": [*map(text, PLAYERS)]}
    sweeps = [sweep | {"bets": {"ante": stake, "pair_plus": PAIR_PLUS}} for stake in habits.values()]
    done = run(command, {"op": "hello"}, *sweeps, env=os.environ | {"PYTHONPATH": str(KITS)})
    assert done.returncode == 0, done.stderr
    return dict(zip(["hello", *habits], map(msgspec.json.decode, filter(None, done.stdout.split("\n"))), strict=True))


@pytest.mark.parametrize("habit", HARMLESS)
def test_a_habit_changes_no_settlement(replies, habit):
    for player, sweep in zip(PLAYERS, replies[habit]["results"], strict=True):
        assert settlements(sweep) == [worth(player, dealer) for dealer in dealers(player)]


@pytest.mark.parametrize("line", ["play", "prime"])
def test_one_more_line_on_a_rare_deal_is_seen(replies, line):
    for player, sweep in zip(PLAYERS, replies[f"pays {line}"]["results"], strict=True):
        expected = [worth(player, dealer) | ({line: 9} if dealer in RARE else {}) for dealer in dealers(player)]
        assert settlements(sweep) == expected


def test_a_slip_on_a_rare_deal_refuses_the_request(replies):
    """A line called "bonus"; or in Java, which has no such line, AFTER with no BEFORE."""
    assert "results" not in replies["makes a slip"]
    assert any(words in replies["makes a slip"]["error"] for words in ("'bonus'", "both 'before' and 'after'"))


@pytest.mark.parametrize(("habit", "words"), [("throws", "a \ufffd b \U0001f0a1"), ("throws the unreadable", "")])
def test_an_error_names_its_deal_whatever_its_text(replies, habit, words):
    errors = [result["error"] for result in replies[habit]["results"]]
    assert [error.startswith(f"against {text(RARE[0])}: ") and words in error for error in errors] == [True, True]


def test_a_lone_surrogate_in_a_name_is_replaced(replies):
    assert replies["hello"]["name"] == "a \ufffd b"


def test_the_python_kit_writes_utf_8_under_a_windows_code_page():
    request = {"id": 1, "op": "settle", "bets": {"ante": 13}, "cases": [[text(PLAYERS[0]), text(RARE[0])]]}
    done = subprocess.run(
        [sys.executable, "-S", ENGINES / "habits.py"],
        input=json.dumps(request).encode() + b"\r\n",
        env=os.environ | {"PYTHONPATH": str(KITS), "PYTHONIOENCODING": "cp1252"},
        capture_output=True,
        check=True,
    )
    assert msgspec.json.decode(done.stdout)["results"][0]["error"].startswith("ValueError: a \ufffd b")
    assert done.stderr.decode().strip() == "\u2660 \\ud800"
