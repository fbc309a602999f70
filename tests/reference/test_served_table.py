"""The reference table behind the Python kit, with what only Python can get wrong."""

import sys

import pytest

from tcpverify.kits import tcpverify_kit
from tcpverify.reference.table import ReferenceTable
from tcpverify.selftest.planted import Planted
from tcpverify.selftest.serve import planted_adapter
from tests.kits.talk import run, talk
from tests.memory import in_memory

ADAPTER = """
from dataclasses import dataclass
from types import SimpleNamespace
from tcpverify.game.loader import load_spec
from tcpverify.reference.table import ReferenceTable, Refused, TableEngine

@dataclass
class Card:
    rank: str
    suit: str

class Table(ReferenceTable):
    undo = None

    def sent(self):
        return SimpleNamespace(ace=Card("A", "s"), raw=b"Kd", marks={7})

spec = load_spec().spec
wagers, refusals, make_card, rank_values = spec.wagers, [Refused], Card, "23456789TJQKA"

def open_table(balance):
    return Table(TableEngine(spec), spec, balance)
"""
CASES = {"op": "table", "cases": [{"do": "deal"}, {"do": "open", "balance": 5}, {"do": "deal"}]}


def command(tmp_path, more=""):
    (tmp_path / "adapter.py").write_text(ADAPTER + more)
    return [sys.executable, tcpverify_kit.__file__, str(tmp_path / "adapter.py")]


def test_actions_are_found_and_objects_in_sent_are_opened_up(tmp_path):
    hello, reply = talk(command(tmp_path), {"op": "hello"}, CASES)
    assert (hello["ops"], hello["table"]["seats"]) == (["table"], 1)
    assert {"undo", "clear", "void"} - set(hello["table"]["actions"]) == {"undo"}
    unopened, opened, refused = reply["results"]
    assert "no table is open" in unopened["error"]
    assert opened["sent"] == {"ace": "As", "raw": "Kd", "marks": [7]}
    assert refused == {"refused": True, **opened}


def test_an_exception_that_is_not_declared_is_an_error_and_no_refusal(tmp_path):
    [reply] = talk(command(tmp_path, "refusals = KeyError"), CASES)
    assert reply["results"][2] == {"error": "Refused: there is no bet"}


@pytest.mark.parametrize(
    ("more", "says"),
    [
        ("refusals = ['Refused']", "exception classes"),
        ("table_seats = 0", "table_seats must be"),
        ("table_actions = ['chip', 'deal', 'play', 'fold', 'undo']", "no method undo"),
        ("Table.fold = None", "lacks fold"),
        ("Table.play = lambda self: None", "play(seat)"),
        ("Table.view = lambda self: {'balance': 1, 'send': 2}", "'send'"),
    ],
)
def test_a_slip_in_the_adapter_is_named(tmp_path, more, says):
    done = run(command(tmp_path, more), CASES)
    assert says in done.stdout + done.stderr
    assert '"results"' not in done.stdout


class Collecting(ReferenceTable):
    table_bets = "with_deal"


@pytest.mark.parametrize(("table", "bets"), [(ReferenceTable, "by_chip"), (Collecting, "with_deal")])
def test_a_planted_table_declares_when_it_takes_its_bets(table, bets):
    arguments = Planted(classes=(table,), offers=("open_table",)).command()[3:]
    with in_memory(lambda: planted_adapter(*arguments)).start() as engine:
        assert engine.hello.table.bets == bets
