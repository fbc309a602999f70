"""What only the Python kit has; test_every_kit.py has the rest."""

import ast
import json
import shutil
import subprocess
import sys
import textwrap
import threading
from subprocess import PIPE

import pytest

from tests.kits.talk import run, talk
from tests.tools import ROOT

KIT = ROOT / "tcpverify" / "kits" / "tcpverify_kit.py"
PYTHON = [sys.executable, "-S"]  # no installed package is in reach
HELLO = {"op": "hello", "protocol": 1}
CLASSIFY = {"op": "classify", "cases": ["TdAs2c"]}
DEAL = ["TdAs2c", "3h4h5h"]
FLUSH = "def classify(hand): return 'flush'\n"


@pytest.fixture
def command(tmp_path):
    def write(source):
        path = tmp_path / "my-adapter.py"
        path.write_text(textwrap.dedent(source), encoding="utf-8")
        return [*PYTHON, KIT, path]

    return write


@pytest.fixture
def ask(command):
    """One request's results, or the text of its refusal."""

    def ask(source, request):
        (reply,) = talk(command(source), request)
        return reply.get("results", reply.get("error"))

    return ask


def settle(decision="play", cases=(DEAL,), **bets):
    return {"op": "settle", "bets": bets or {"ante": 500}, "decision": decision, "cases": cases}


def test_the_kit_is_written_in_python_3_8():
    assert ast.parse(KIT.read_text(encoding="utf-8"), feature_version=(3, 8)).body


@pytest.mark.parametrize(
    ("declarations", "hand"),
    [
        ("card_format = 'td'", ["td", "as", "2c"]),
        ("card_format = 'rank_suit'", [(10, "diamonds"), (14, "spades"), (2, "clubs")]),
        ("card_format = 'rank_suit'; suit_values = [4, 3, 2, 1]", [(10, 3), (14, 1), (2, 4)]),
        ("make_card = lambda r, s: {r: s}", [{"T": "d"}, {"A": "s"}, {"2": "c"}]),
    ],
)
def test_cards_go_to_the_engine_and_come_back(command, declarations, hand):
    source = f"{declarations}\nqualifies = lambda hand: hand == {hand!r}\nshuffle = lambda: {hand!r}"
    there, back = talk(
        command(source), {"op": "qualifies", "cases": ["TdAs2c", "TdAs2d"]}, {"op": "shuffle", "count": 1}
    )
    assert (there["results"], back["results"]) == ([True, False], ["TdAs2c"])


def test_no_tie_is_made_from_a_boolean_or_nan(ask):
    request = {"op": "compare", "cases": [DEAL]}
    assert "name it beats" in ask("compare = lambda a, b: False", request)
    assert "NaN" in ask("strength = lambda hand: float('nan')", request)[0]["error"]


@pytest.mark.parametrize(
    ("label", "codes", "category"),
    [
        ("Kind.TRIPS", {7: "three_of_a_kind"}, "three_of_a_kind"),
        ("1", ["straight_flush", "flush"], "flush"),
    ],
)
def test_categories(ask, label, codes, category):
    source = f"""
        import enum
        Kind = enum.Enum('Kind', dict(MINI_ROYAL=1, TRIPS=7))
        category_codes = {codes!r}
        classify = lambda hand: {label}
    """
    assert ask(source, CLASSIFY) == [category]


def test_bad_habits_do_not_reach_the_protocol(command):
    source = """
        import os, sys
        print('loading', end='')
        assert sys.stdin.read() == '' and sys.argv[1:] == []
        wagers = ['ante']
        def settle(player, dealer, bets, decision):
            print('{"id": 1, "results": []}')
            os.write(1, b'{"id"')
            os.system('echo child')
            assert os.read(0, 99) == b''
            if player[0] == '9c': sys.exit('gone')
            if player[0] == '8c': input()
            return len([player.pop(), player.pop(), dealer.clear()]) + bets.pop('ante')
    """
    request = settle(cases=[DEAL, ["9c2c3c", DEAL[1]], ["8c2c3c", DEAL[1]], DEAL])
    first, gone, read, last = talk(command(source), request, HELLO)[0]["results"]
    assert first == last == {"net": 503}
    assert gone == {"error": "SystemExit: gone"}
    assert read["error"].startswith("EOFError")


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("import no_such_engine", "No module named 'no_such_engine'"),
        ("\nraise KeyError(3)", "my-adapter.py, line 2"),
        ("def classify(:", "SyntaxError"),
        ("raise SystemExit(0)", "SystemExit"),
        ("from random import shuffle", "shuffle must be a function shuffle()"),
        ("wagers = ['ante']; deal = decide = lambda: 0", "deal must be a function deal(bets)"),
        ("deal = lambda bets: 0", "nor both deal and decide"),
        (FLUSH + "card_format = 'Ah'", "ten of diamonds"),
        (FLUSH + "category_codes = ['trips']", "'three_of_a_kind'"),
        (FLUSH + "stakes = {'min': 0.5}", "whole number"),
        (FLUSH + "import tcpverify_kit; tcpverify_kit.serve(1)", "__main__"),
    ],
)
def test_an_adapter_that_cannot_load_says_why(command, source, cause):
    done = run(command(source), HELLO)
    assert (done.returncode, done.stdout) == (1, "")
    assert cause in done.stderr
    assert "Traceback" not in done.stderr


@pytest.mark.parametrize("target", ["game.table:Table", "game.table:table", "game/table.py:table"])
def test_an_object_in_the_current_folder(tmp_path, target):
    for folder in ("game", "kit"):
        (tmp_path / folder).mkdir()
    (tmp_path / "kit" / "neighbour.py").write_text("")
    (tmp_path / "game" / "table.py").write_text(
        "import importlib.util\nassert not importlib.util.find_spec('neighbour')\n"
        "class Table:\n    def classify(self, hand): return 'pair'\ntable = Table()"
    )
    kit = shutil.copy(KIT, tmp_path / "kit")
    assert talk([*PYTHON, kit, target], CLASSIFY, cwd=tmp_path)[0]["results"] == ["pair"]


def test_async_calls_share_a_loop_that_runs_between_requests(command):
    source = """
        import asyncio, sys
        wagers, loops = ['ante'], set()
        async def open_session(balance):
            loops.add(asyncio.get_running_loop())
            asyncio.get_running_loop().call_later(0.05, lambda: print('ping', flush=True))
            return balance
        async def deal(bets):
            loops.add(asyncio.get_running_loop())
            await asyncio.sleep(0)
            return {'player': ['Td', 'As', '2c'], 'sent': len(loops)}
        async def decide(round, decision):
            raise asyncio.CancelledError if decision == 'play' else SystemExit('gone')
    """
    deal = {"do": "deal", "bets": {"ante": 5}}
    opening, playing = (
        json.dumps({"id": 1, "op": "table", "cases": cases}) + "\n"
        for cases in ([{"do": "open", "balance": 9}], [deal, {"do": "play"}, {"do": "fold"}, deal])
    )
    with subprocess.Popen(command(source), stdin=PIPE, stdout=PIPE, stderr=PIPE, text=True) as kit:
        watchdog = threading.Timer(60, kit.kill)
        watchdog.start()
        kit.stdin.write(opening)
        kit.stdin.flush()
        said = kit.stderr.readline()
        watchdog.cancel()
        assert said == "ping\n"
        opened, played = (json.loads(line)["results"] for line in kit.communicate(playing, 60)[0].splitlines())
    dealt = {"seats": [{"cards": "TdAs2c"}], "sent": 1}
    assert (opened, kit.returncode) == ([{"balance": 9}], 0)
    assert played == [dealt, {"error": "RuntimeError: the call was cancelled"}, {"error": "SystemExit: gone"}, dealt]


def test_serve_from_a_script_that_left_a_line_open(tmp_path):
    shutil.copy(KIT, tmp_path)
    (tmp_path / "main.py").write_text(
        f"import sys, tcpverify_kit\n{FLUSH}print('Welcome', end='', flush=True)\n"
        "tcpverify_kit.serve(sys.modules[__name__])"
    )
    done = run([*PYTHON, tmp_path / "main.py"], CLASSIFY)
    assert done.stdout.splitlines() == ["Welcome", '{"id":1,"results":["flush"]}']
