import ast
import shutil
import sys
import textwrap
from itertools import combinations

import pytest

from tcpverify.game.cards import CARDS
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


def settler(result, declarations=""):
    return (
        f"from decimal import Decimal\nwagers = ['ante', 'pair_plus']\n{declarations}\n"
        f"def settle(player, dealer, bets, decision): return {result}"
    )


def test_the_kit_is_written_in_python_3_8():
    assert ast.parse(KIT.read_text(encoding="utf-8"), feature_version=(3, 8)).body


def test_hello_offers_what_the_adapter_has(command):
    source = settler("0", "name = 'Café'\nversion = '2'\nstakes = {'min': 500}\nstrength = max")
    assert talk(command(source), HELLO) == [
        {
            "id": 1,
            "protocol": 1,
            "name": "Café",
            "version": "2",
            "ops": ["compare", "settle", "sweep"],
            "wagers": ["ante", "pair_plus"],
            "stakes": {"min": 500, "max": 1_000_000, "step": 1},
        }
    ]


@pytest.mark.parametrize(
    ("declarations", "hand"),
    [
        ("", ["Td", "As", "2c"]),
        ("card_format = '10D'", ["10D", "AS", "2C"]),
        ("card_format = 'D10'", ["D10", "SA", "C2"]),
        ("card_format = '10♦'", ["10♦", "A♠", "2♣"]),
        ("card_format = 'td'", ["td", "as", "2c"]),
        ("card_format = 'rank_suit'", [(10, "diamonds"), (14, "spades"), (2, "clubs")]),
        ("card_format = 'rank_suit'; suit_values = [4, 3, 2, 1]", [(10, 3), (14, 1), (2, 4)]),
        ("card_format = 'rank_major'", [33, 51, 0]),
        ("card_format = 'suit_major'", [21, 51, 0]),
        ("card_format = 'suit_major_ace_first'", [22, 39, 1]),
        ("card_format = 'suit_major'; suit_values = [3, 2, 1, 0]", [34, 12, 39]),
        ("make_card = lambda r, s: {r: s}", [{"T": "d"}, {"A": "s"}, {"2": "c"}]),
    ],
)
def test_cards_go_to_the_engine_and_come_back(command, declarations, hand):
    source = f"{declarations}\nqualifies = lambda hand: hand == {hand!r}\nshuffle = lambda: {hand!r}"
    there, back = talk(
        command(source), {"op": "qualifies", "cases": ["TdAs2c", "TdAs2d"]}, {"op": "shuffle", "count": 1}
    )
    assert (there["results"], back["results"]) == ([True, False], ["TdAs2c"])


@pytest.mark.parametrize("reader", ["", "read_card = lambda card: (card.rank, card.suit)"])
def test_card_objects_are_fresh_and_read_back_without_equality(command, reader):
    source = f"""
        class Card:
            def __init__(self, rank, suit): self.rank, self.suit = rank, suit
        card_format, make_card = 'rank_suit', Card
        {reader}
        def qualifies(hand):
            hand[0].rank += 1
            return hand[0].rank == 11
        def shuffle(): return [Card(14, 'hearts'), Card(2, 'clubs')]
    """
    there, back = talk(command(source), {"op": "qualifies", "cases": ["TdAs2c"] * 2}, {"op": "shuffle", "count": 1})
    assert (there["results"], back["results"]) == ([True, True], ["Ah2c"])


@pytest.mark.parametrize(("order", "hand"), [("ascending", "2cTdAs"), ("descending", "AsTd2c")])
def test_sorted_hands(ask, order, hand):
    source = f"sort_hands = {order!r}\nqualifies = lambda hand: ''.join(hand) == {hand!r}"
    assert ask(source, {**CLASSIFY, "op": "qualifies"}) == [True]


def test_a_card_outside_the_deck_is_that_shuffles_error(ask):
    (result,) = ask("shuffle = lambda: ['As', 'Joker']", {"op": "shuffle", "count": 1})
    assert "'Joker' is not one of the 52 cards" in result["error"]


@pytest.mark.parametrize(
    "source",
    [
        "strength = top",
        "strength = lambda hand: (0, -top(hand)); better = 'lower'",
        "compare = lambda a, b: (top(a) - top(b)) * 0.25",
        "compare = lambda a, b: top(b) - top(a); better = 'lower'",
        "compare = lambda dealer, player: top(player) - top(dealer); dealer_first = True",
        "compare = lambda a, b: (top(a) > top(b)) + 2 * (top(a) < top(b))\nresult_codes = ['tie', 'first', 'second']",
        "beats = lambda a, b: top(a) > top(b)",
        "beats = lambda dealer, player: top(player) > top(dealer); dealer_first = True",
    ],
)
def test_ways_to_compare(ask, source):
    cases = [["9c2c3c", "5d2d3d"], ["5c2c3c", "5d2d3d"], ["5c2c3c", "9d2d3d"]]
    source = f"top = lambda hand: int(hand[0][0])\n{source}"
    assert ask(source, {"op": "compare", "cases": cases}) == [1, 0, -1]


def test_no_tie_is_made_from_a_boolean_or_nan(ask):
    request = {"op": "compare", "cases": [DEAL]}
    assert "name it beats" in ask("compare = lambda a, b: False", request)
    assert "NaN" in ask("strength = lambda hand: float('nan')", request)[0]["error"]


@pytest.mark.parametrize(
    ("label", "codes", "category"),
    [
        ("'Three of a Kind'", None, "three_of_a_kind"),
        ("Kind.MINI_ROYAL", None, "mini_royal"),
        ("Kind.TRIPS", {7: "three_of_a_kind"}, "three_of_a_kind"),
        ("None", {None: "high_card"}, "high_card"),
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


def test_an_undeclared_label_is_not_guessed(ask):
    assert "category_codes" in ask("classify = lambda hand: None", CLASSIFY)[0]["error"]


RETURNED, PROFIT = "payout_format = 'returned'", "payout_format = 'profit'"
FLOAT, DECIMAL = "money_format = 'float'", "money_format = 'decimal'"


@pytest.mark.parametrize(
    ("declarations", "result", "settlement"),
    [
        ("", "{'ante': 110.0, 'play': -110}", {"ante": 110, "play": -110, "pair_plus": 0}),
        ("", "{'ante': 110, 'net': 7}", {"ante": 110, "play": 0, "pair_plus": 0, "net": 7}),
        ("", "-290", {"net": -290}),
        ("", "{'before': 1000, 'after': 710}", {"net": -290}),
        (RETURNED, "{'ante': 220, 'play': 110}", {"ante": 110, "play": 0, "pair_plus": -70}),
        (RETURNED, "{'ante_bonus': 5}", {"ante": -110, "play": -110, "ante_bonus": 5, "pair_plus": -70}),
        (RETURNED, "330", {"net": 40}),
        (RETURNED, "{'net': 330}", {"net": 330}),
        (PROFIT, "{'ante': 110, 'play': 'push', 'pair_plus': 0}", {"ante": 110, "play": 0, "pair_plus": -70}),
        (
            "payout_format = {'pair_plus': 'returned'}",
            "{'ante': 110, 'pair_plus': 140}",
            {"ante": 110, "play": 0, "pair_plus": 70},
        ),
        (FLOAT, "bets['ante'] * 3 + bets['pair_plus']", {"net": 400}),
        (FLOAT, "{'before': 1e6, 'after': 1e6 - 1.1 - 1.1 - 0.7}", {"net": -290}),
        (FLOAT, "bets['pair_plus'] * 0.95", {"net": pytest.approx(66.5)}),
        (FLOAT, "1.100001", {"net": pytest.approx(110.0001, abs=1e-8)}),
        (DECIMAL, "bets['ante'] * Decimal('1.05')", {"net": 115.5}),
        (DECIMAL + "; minor_units = 1000", "bets['ante'] + Decimal(1)", {"net": 1110}),
    ],
)
def test_money(ask, declarations, result, settlement):
    assert ask(settler(result, declarations), settle(ante=110, pair_plus=70)) == [settlement]


def test_a_fold_stakes_no_play_bet(ask):
    assert ask(settler("0", RETURNED), settle("fold")) == [{"net": -500}]


@pytest.mark.parametrize("result", ["None", "float('nan')", "[1]", "Decimal('5.00000000000000000001')"])
def test_what_is_not_money_is_the_cases_error(ask, result):
    assert list(ask(settler(result), settle())[0]) == ["error"]


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        (settler("{'bonus': 5}"), "'bonus'"),
        (settler("{'after': 5}"), "both 'before' and 'after'"),
        (settler("0", PROFIT), "hides which stakes were lost"),
    ],
)
def test_an_adapters_slip_refuses_the_request(ask, source, cause):
    assert cause in ask(source, settle())


def test_a_stacked_deck(ask):
    source = """
        wagers, deal_order, deal_from = ['ante'], 'xpdpdpd', 'back'
        def settle_deck(deck, bets, decision):
            assert len(set(deck)) == len(deck) == 52
            assert [deck.pop() for _ in range(7)][1:] == ['Td', '3h', 'As', '4h', '2c', '5h']
            return 1
    """
    assert ask(source, settle()) == [{"net": 1}]


def test_rounds_settle_on_the_decision_taken(ask):
    source = f"""
        wagers = ['ante']; {RETURNED}
        def play_round(bets, decision): return dict(player=['As', 'Td', '2c'], decision='fold', result=0)
    """
    dealt = {"player": "AsTd2c", "dealer": None, "decision": "fold", "result": {"net": -5}}
    assert ask(source, {"op": "rounds", "bets": {"ante": 5}, "decision": "play", "count": 2}) == [dealt] * 2


def test_sweep_is_settle_against_every_dealer_hand(command):
    dealers = ["".join(hand) for hand in combinations([c for c in CARDS if c not in ("Td", "As", "2c")], 3)]
    swept, settled = talk(
        command(settler("sum(map(ord, ''.join(dealer))) % 64")),
        {**settle(cases=[DEAL[0]]), "op": "sweep"},
        settle(cases=[[DEAL[0], dealer] for dealer in dealers]),
    )
    (sweep,) = swept["results"]
    assert len(sweep["outcomes"]) == 64
    assert [sweep["outcomes"][ord(mark) - 48] for mark in sweep["index"]] == settled["results"]


@pytest.mark.parametrize(
    ("result", "cause"), [("1 // (dealer[2] != 'Ah')", "against 2d2hAh"), ("hash(tuple(dealer))", "over 64")]
)
def test_a_sweep_that_cannot_be_given_says_why(ask, result, cause):
    assert cause in ask(settler(result), {**settle(cases=[DEAL[0]]), "op": "sweep"})[0]["error"]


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


def test_a_bad_request_is_refused_and_the_next_is_served(command):
    requests = [{"op": "shuffle", "count": 1}, {"op": "classify"}, {"op": "classify", "cases": ["1x"]}]
    *refused, served = talk(command(FLUSH), *requests, CLASSIFY)
    assert [list(reply) for reply in refused] == [["id", "error"]] * 3
    assert served["results"] == ["flush"]


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("import no_such_engine", "No module named 'no_such_engine'"),
        ("\nraise KeyError(3)", "my-adapter.py, line 2"),
        ("def classify(:", "SyntaxError"),
        ("raise SystemExit(0)", "SystemExit"),
        ("", "none of classify"),
        ("from random import shuffle", "shuffle must be a function shuffle()"),
        ("def settle(a, b, c, d): pass", "wagers ="),
        (FLUSH + "card_format = 'Ah'", "ten of diamonds"),
        (FLUSH + "suit_values = 'ccdd'", "cannot be told apart"),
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


def test_serve_from_a_script_that_left_a_line_open(tmp_path):
    shutil.copy(KIT, tmp_path)
    (tmp_path / "main.py").write_text(
        f"import sys, tcpverify_kit\n{FLUSH}print('Welcome', end='', flush=True)\n"
        "tcpverify_kit.serve(sys.modules[__name__])"
    )
    done = run([*PYTHON, tmp_path / "main.py"], CLASSIFY)
    assert done.stdout.splitlines() == ["Welcome", '{"id":1,"results":["flush"]}']
