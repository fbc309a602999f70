"""The adapters that test_every_kit.py describes, for the Python kit."""

import io
import sys
from decimal import Decimal
from enum import Enum
from functools import partialmethod
from pathlib import Path
from types import SimpleNamespace

sys.path.insert(0, str(Path(__file__).parents[4] / "tcpverify" / "kits"))
from tcpverify_kit import serve

WAGERS = ["ante", "pair_plus"]
Kind = Enum("Kind", "MINI_ROYAL")


class Card:
    def __init__(self, rank, suit):
        self.rank, self.suit = rank, suit


class Slotted:
    __slots__ = ("hole",)

    def __init__(self):
        self.hole = "4h"


class Awaited:
    def __await__(self):
        yield


WRAPPED = [[io.BytesIO(b"4h"), io.StringIO("4h"), Slotted()], [io.BufferedReader(io.BytesIO(b"4h"))], [Awaited()]]


def in_turn(*values):
    waiting = list(values)
    return lambda *_: waiting.pop(0)


def cards(expected, **declared):
    return {"qualifies": lambda hand: hand == expected, "shuffle": lambda: expected, **declared}


def promote(hand):
    hand[0].rank += 1
    return hand[0].rank == 11


def top(hand):
    return int(hand[0][0])


def paying(*results, **declared):
    """A result may be a function of the bets."""
    following = in_turn(*results)

    def settle(player, dealer, bets, decision):
        result = following()
        return result(bets) if callable(result) else result

    return {"wagers": WAGERS, "settle": settle, **declared}


def settle_deck(deck, bets, decision):
    whole = len(set(deck)) == len(deck) == 52
    return int(not whole or [deck.pop() for _ in range(7)][1:] != ["Td", "3h", "As", "4h", "2c", "5h"])


REUSED = {}


def settle_by_number(p, d, bets, decision):
    if p[0] == 0 and d[2] == 50:
        raise ValueError("no")
    REUSED["ante"] = (p[0] + d[0] + 3 * d[1] + 7 * d[2]) % (65 if p[0] == 1 else 64)
    p.reverse()
    d.reverse()
    return REUSED


def settle_rudely(player, dealer, bets, decision):
    print('{"id": 1, "results": []}\nunfinished', end="")
    assert sys.stdin.read() == ""
    if player[0] == "9c":
        raise ValueError("gone")
    total = bets["ante"] + len(player) + len(dealer)
    for given in (player, dealer, bets):
        given.clear()
    return total


class ShortTable:
    def __init__(self, balance):
        if not balance:
            raise ValueError("closed")
        self.shown = {"balance": balance}

    def view(self):
        return self.shown

    def chip(self, seat, wager, amount):
        if amount <= 0:
            return False
        self.shown = {"balance": self.shown["balance"] - amount, "seats": [None] * seat + [{"bets": {wager: amount}}]}
        return True

    def deal(self):
        hand = [Card(14, "hearts"), Card(2, "clubs"), Card(10, "spades")]
        sent = {"hand": hand, "note": SimpleNamespace(hole=Card(3, "hearts")), "odds": [5, 1], "raw": b"4h"}
        self.shown = {"balance": 1, "seats": [{"cards": hand}], "sent": sent}

    def play(self, seat):
        if seat:
            raise LookupError("not your turn")
        seats = [{"bets": {"ante": 1.1, "play": 1.1}, "result": {"ante": 2.2, "play": 1.1}}]
        self.shown = {"balance": 0.1 * 3, "seats": seats, "dealer": [Card(rank, "hearts") for rank in (3, 4, 5)]}

    def fold(self, seat):
        if seat:
            raise ValueError("jammed")
        self.shown = {"balance": 1, "seats": [{"result": -2}]}


class FullTable(ShortTable):
    def note(self, action):
        self.shown = {"balance": 1, "sent": action}


for name in ("undo", "clear", "repeat_bets", "rebet_and_deal", "double_and_deal", "new_bet", "void"):
    setattr(FullTable, name, partialmethod(FullTable.note, name))

TABLE = {
    "wagers": WAGERS,
    "card_format": "rank_suit",
    "make_card": Card,
    "money_format": "float",
    "open_table": ShortTable,
    "refusals": [LookupError],
}


class EchoGame:
    def __init__(self):
        self.rounds, self.heard = 0, []

    def open_session(self, balance):
        if not balance:
            raise ValueError("closed")
        if balance > 100:
            raise LookupError("too rich")
        return balance + 1 if balance > 1 else None

    def deal(self, bets):
        ante = bets["ante"]
        if ante == 7:
            return False
        if ante == 8:
            raise ValueError("jammed \ud83d")
        if ante == 9:
            return {}
        self.rounds += 1
        sent = {"bets": [ante, bets["pair_plus"]], "heard": self.heard}
        said = {"player": ["AH", "2C", "10S"], "round": self.rounds, "sent": sent}
        self.heard = []
        return said if ante else {**said, "dealer": ["3H", "4H", "5H"], "result": 3, "balance": 0}

    def decide(self, number, decision):
        self.heard.append(f"{decision} {number}")
        if number == 2 and decision == "fold":
            raise LookupError("not now")
        if number == 3:
            return {"refused": True, "balance": 2, "sent": "\udc00 \U0001f0a1 \\ud800", "result": 1}
        if number == 4:
            raise ValueError("jammed")
        if number == 5:
            return {"player": ["AH", "2C", "10S"]}
        return {"dealer": ["3H", "4H", "5H"], "balance": 0.1 * 3, "result": {"ante": 2.2}}


GAME = EchoGame()
PAIR = {
    "wagers": WAGERS,
    "card_format": "10D",
    "money_format": "float",
    "payout_format": "returned",
    "refusals": [LookupError],
    "deal": GAME.deal,
    "decide": GAME.decide,
}
NO_CHIPS = ["deal", "play", "fold"]


class Jackpot:
    """The game that test_progressive.py describes."""

    wagers = ("ante", "progressive")
    card_format, money_format, payout_format = "10D", "decimal", "returned"
    refusals = (LookupError,)
    meter, hands = 7, None

    def set_meter(self, amount):
        if amount < 1:
            raise ValueError("below the seed")
        self.meter = amount

    def settle(self, player, dealer, bets, decision):
        if player[0] == "AS":
            return {"progressive": self.meter, "envy": None, "meter": self.meter}
        if player[0] == "KS":
            return {"net": 24, "meter": self.meter}
        return {"envy": Decimal("0.25") if dealer[0] == "2C" else 1}

    def play_round(self, bets, decision):
        self.meter += 1
        taken = {1: "play", 2: "fold"}.get(bets["ante"]) if decision == "auto" else None
        return {"player": ["AS", "KS", "QS"], "decision": taken, "result": {"ante": 0, "meter": self.meter}}

    def stack(self, hands, dealer):
        if len(hands) > 2:
            raise LookupError("too many hands")
        self.hands = [*hands, dealer]

    def deal(self, bets):
        return {"player": self.hands[0], "meter": Decimal("7.25"), "sent": self.hands}

    def decide(self, handle, decision):
        return {"meter": 0, "result": {"envy": 25, "meter": Decimal("7.25")}}


class JackpotTable(Jackpot):
    def __init__(self, balance):
        self.seats = []

    def chip(self, seat, wager, amount):
        self.seats = [{"bets": {wager: amount}, "result": {"envy": 25, "meter": 7}}]

    def deal(self):
        pass

    def play(self, seat):
        pass

    fold = play

    def view(self):
        return {"balance": 1, "meter": Decimal("7.25"), "seats": self.seats, "sent": self.hands}


def jackpot(*functions, **declared):
    game = Jackpot()
    names = ("wagers", "card_format", "money_format", "payout_format", "refusals", *functions)
    return {**{name: getattr(game, name) for name in names}, **declared}


STACKING = ["chip", *NO_CHIPS, "stack"]

CARD_OBJECTS = {
    "card_format": "rank_suit",
    "make_card": Card,
    "qualifies": promote,
    "shuffle": in_turn([Card(14, "hearts"), Card(2, "clubs")], [Card(15, "clubs")]),
}

SCENARIOS = {
    "hello": paying(name="Café", version="2", stakes={"min": 500}, max_batch=9, strength=top),
    "cards-Td": cards(["Td", "As", "2c"]),
    "cards-10D": cards(["10D", "AS", "2C"], card_format="10D"),
    "cards-D10": cards(["D10", "SA", "C2"], card_format="D10"),
    "cards-symbols": cards(["10♦", "A♠", "2♣"], card_format="10♦"),
    "cards-rank-major": cards([33, 51, 0], card_format="rank_major"),
    "cards-suit-major": cards([21, 51, 0], card_format="suit_major"),
    "cards-ace-first": cards([22, 39, 1], card_format="suit_major_ace_first"),
    "cards-spades-first": cards([34, 12, 39], card_format="suit_major", suit_values=[3, 2, 1, 0]),
    "card-objects": CARD_OBJECTS,
    "card-reader": {**CARD_OBJECTS, "read_card": lambda card: (card.rank, card.suit)},
    "ascending": cards(["2c", "Td", "As"], sort_hands="ascending"),
    "descending": cards(["As", "Td", "2c"], sort_hands="descending"),
    "strength": {"strength": top},
    "strength-lower": {"strength": lambda hand: (0, -top(hand)), "better": "lower"},
    "difference": {"compare": lambda a, b: (top(a) - top(b)) / 8},
    "difference-lower": {"compare": lambda a, b: top(b) - top(a), "better": "lower"},
    "dealer-first": {"compare": lambda dealer, player: top(player) - top(dealer), "dealer_first": True},
    "result-codes": {
        "compare": lambda a, b: (top(a) > top(b)) + 2 * (top(a) < top(b)),
        "result_codes": ["tie", "first", "second"],
    },
    "beats": {"beats": lambda a, b: top(a) > top(b)},
    "beats-dealer-first": {"beats": lambda dealer, player: top(player) > top(dealer), "dealer_first": True},
    "categories": {
        "classify": in_turn("Straight Flush", Kind.MINI_ROYAL, 7, None, "trips", "Spade Royal", "THREE_ACES"),
        "category_codes": {7: "three_of_a_kind", None: "high_card"},
    },
    "net": paying(
        {"ante": 110.0, "play": -110},
        {"ante": 110, "net": 7},
        -290,
        {"before": 1000, "after": 710},
        {"before": 710, "after": 430},
        None,
        float("nan"),
        {"after": 5},
        {"bonus": 5},
    ),
    "returned": paying({"ante": 220, "play": 110}, {"ante_bonus": 5}, 330, {"net": 330}, payout_format="returned"),
    "profit": paying({"ante": 110, "play": "push", "pair_plus": 0}, 0, payout_format="profit"),
    "one-figure": paying({"ante": 330, "pair_plus": 0}, ante_includes=["play", "ante_bonus"]),
    "pair-plus-returned": paying({"ante": 110, "pair_plus": 140}, payout_format={"pair_plus": "returned"}),
    "float": paying(
        lambda bets: bets["ante"] * 3 + bets["pair_plus"],
        {"before": 1e6, "after": 1e6 - 1.1 - 1.1 - 0.7},
        lambda bets: bets["pair_plus"] * 0.95,
        1.100001,
        money_format="float",
    ),
    "decimal": paying(
        lambda bets: bets["ante"],
        Decimal("0.1155"),
        Decimal("5.00000000000000000001"),
        money_format="decimal",
        minor_units=1000,
    ),
    "stacked-deck": {
        "wagers": WAGERS,
        "deal_order": "xpdpdpd",
        "deal_from": "back",
        "payout_format": "returned",
        "settle_deck": settle_deck,
    },
    "rounds": {
        "wagers": WAGERS,
        "payout_format": "returned",
        "play_round": in_turn(
            {"player": ["As", "Td", "2c"], "decision": "fold", "result": 0},
            {"player": ["As", "Td", "2c"], "dealer": ["3h", "4h", "5h"], "result": 0},
        ),
    },
    "sweep": {"wagers": WAGERS, "card_format": "rank_major", "settle": settle_by_number},
    "bad-habits": {"wagers": WAGERS, "settle": settle_rudely},
    "table": {**TABLE, "payout_format": "returned", "table_seats": 3},
    "table-controls": {**TABLE, "open_table": FullTable},
    "table-declared": {**TABLE, "open_table": FullTable, "table_actions": ["chip", "deal", "play", "fold", "void"]},
    "table-with-deal": {**TABLE, "table_bets": "with_deal"},
    "table-by-chip": {**TABLE, "table_bets": "by_chip"},
    "table-bets-later": {**TABLE, "table_bets": "later"},
    "table-no-fold": {**TABLE, "table_actions": ["chip", "deal", "play"]},
    "pair": PAIR,
    "pair-sessions": {**PAIR, "open_session": GAME.open_session},
    "pair-declared": {**PAIR, "strength": top, "table_actions": NO_CHIPS},
    "pair-undeclared": {**PAIR, "strength": top, "open_session": 5},
    "pair-and-table": {**PAIR, **TABLE},
    "pair-no-decide": {**PAIR, "decide": None, "table_actions": NO_CHIPS},
    "pair-wrapped": {**PAIR, "deal": in_turn(*({"refused": True, "sent": each} for each in WRAPPED))},
    "pair-no-wagers": {**PAIR, "wagers": None},
    "jackpot": jackpot("settle", "set_meter", "play_round", decides=True),
    "jackpot-fixed": jackpot("settle", "play_round"),
    "jackpot-table": jackpot(open_table=JackpotTable, table_actions=STACKING),
    "jackpot-table-with-deal": jackpot(open_table=JackpotTable, table_actions=STACKING, table_bets="with_deal"),
    "jackpot-table-undeclared": jackpot(open_table=JackpotTable),
    "jackpot-pair": jackpot("deal", "decide", "stack", table_actions=STACKING[1:]),
    "jackpot-pair-unstacked": jackpot("deal", "decide"),
    "own-names": paying({"ante": 110}, set_meter=5, decides="the dealer"),
    "no-functions": {},
    "no-wagers": {"settle": in_turn()},
    "same-suits": {"classify": in_turn(), "suit_values": "ccdd"},
}

serve(SimpleNamespace(**SCENARIOS[sys.argv[1]]))
