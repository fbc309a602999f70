"""A small table in this process, dealt from a seed, with habits and faults to switch on."""

import json
import random
from itertools import count

from tcpverify.engines.engine import Target
from tcpverify.engines.messages import EngineFault, read_reply
from tcpverify.engines.transport import Output
from tcpverify.evidence.profiles import PROFILES
from tcpverify.game.cards import CARDS, split_cards
from tcpverify.game.loader import load_spec
from tcpverify.game.wagers import Bet
from tcpverify.reference.engine import ReferenceEngine
from tests.memory import audited_at


class Refused(Exception):
    pass


def require(condition):
    if not condition:
        raise Refused


class Table:
    def __init__(self, spec, quirks, sent, seed):
        self.spec, self.quirks, self.sent, self.engine = spec, quirks, sent, ReferenceEngine(spec)
        self.random, self.output, self.pid = random.Random(seed), Output(), None

    def close(self):
        pass

    def exchange(self, request, timeout, longest):
        asked = json.loads(request)
        if asked["op"] == "hello":
            actions = {"chip", "deal", "play", "fold", "void", *self.spec.table.controls}
            offer = {
                "seats": self.spec.table.hands,
                "actions": sorted(a for a in actions if f"no {a}" not in self.quirks),
            }
            ops = [op for op in ("settle", "table") if f"no {op}" not in self.quirks]
            reply = {"protocol": 1, "ops": ops, "wagers": self.spec.wagers, "table": offer}
        elif asked["op"] == "settle":
            bet = Bet.of(asked["bets"], asked.get("decision"))
            reply = {"results": [self.settle(*case, bet) for case in asked["cases"]]}
        else:
            reply = {"results": [self.act(**case) for case in asked["cases"]]}
        line = json.dumps({"id": asked["id"], **reply}).encode()
        return read_reply(line), line

    def settle(self, player, dealer, bet):
        lines = self.engine.settle(split_cards(player), split_cards(dealer), bet.stakes, bet.decision)
        del lines["net"]
        if "pairs pay double" in self.quirks and lines.get("pair_plus") == bet.stakes.get("pair_plus", 0) > 0:
            lines["pair_plus"] *= 2
        return lines

    def act(self, do, **fields):
        if f"dies on {do}" in self.quirks:
            raise EngineFault("The engine died.")
        if f"throws on {do}" in self.quirks:
            return {"error": "no such method"}
        view = {}
        try:
            getattr(self, do)(**fields)
        except Refused:
            view["refused"] = True
            self.bank -= "refusals cost" in self.quirks
        held = sum(self.bets.values()) if self.waiting or "late debit" not in self.quirks else 0
        view["balance"] = self.bank - held + self.early
        view["seats"] = [
            {"bets": self.at(seat, self.bets), "cards": self.cards.get(seat)} for seat in range(self.spec.table.hands)
        ]
        if self.cards and (not self.waiting or "shows dealer" in self.quirks):
            view["dealer"] = self.dealer
        if self.waiting and self.sent:
            view["sent"] = self.sent(self)
        return view

    def at(self, seat, bets):
        return {wager: stake for (where, wager), stake in bets.items() if where == seat}

    def open(self, balance):
        self.bank, self.early, self.last, self.waiting, self.left_out = balance, 0, {}, [], ""
        self.clear()

    def clear(self):
        require(not self.waiting)
        self.bets, self.chips, self.cards, self.decided = {}, [], {}, {}

    new_bet = clear

    def check(self, bets, most):
        require(not self.waiting and bets and sum(bets.values()) <= self.bank)
        require((sum if "limit on the total" in self.quirks else max)(bets.values()) <= (most or 10**9))

    def chip(self, seat, wager, amount):
        bets = self.bets | {(seat, wager): self.bets.get((seat, wager), 0) + amount}
        require(amount > 0 or ("takes less than zero" if amount else "takes zero") in self.quirks)
        self.check(bets, self.spec.limits.max)
        self.bets, self.cards, self.decided = bets, {}, {}
        self.chips.append(((seat, wager), amount))

    def undo(self):
        require(not self.waiting and self.chips)
        spot, amount = self.chips.pop(0 if "undoes the first" in self.quirks else -1)
        self.bets[spot] -= amount
        self.bets = {spot: stake for spot, stake in self.bets.items() if stake}

    def repeat_bets(self):
        self.check(self.last, None)
        self.bets, self.cards, self.decided = dict(self.last), {}, {}

    def rebet_and_deal(self):
        self.deal(self.last)

    def double_and_deal(self):
        self.deal({spot: 2 * stake for spot, stake in self.last.items()})

    def deal(self, bets=None):
        bets = self.bets if bets is None else bets
        self.check(bets, None)
        require("needs an Ante" not in self.quirks or all((seat, "ante") in bets for seat, _ in bets))
        require(min(bets.values()) >= (self.spec.limits.min or 0))
        self.bets, self.last, self.chips, self.decided = dict(bets), dict(bets), [], {}
        self.deck = [card for card in CARDS if card not in self.left_out]
        self.random.shuffle(self.deck)
        seats = sorted({seat for seat, _ in bets})
        self.dealer = "".join(self.deck[:3])
        self.cards = {seat: "".join(self.deck[3 + 3 * seat : 6 + 3 * seat]) for seat in seats}
        if "a deck a seat" in self.quirks:
            self.cards = {seat: "".join(self.random.sample(self.deck[3:], 3)) for seat in seats}
        self.waiting, self.left_out = [seat for seat in seats if (seat, "ante") in bets], ""
        if "pays early" in self.quirks:
            sides = [(self.cards[seat], bets.get((seat, "pair_plus"), 0)) for seat in seats]
            self.early = sum(
                n + sum(self.settle(cards, self.dealer, Bet.of({"pair_plus": n})).values()) for cards, n in sides
            )
        self.end()

    def play(self, seat):
        if "pays twice" in self.quirks and seat in self.decided and not self.waiting:
            self.bank += self.won
            return
        require(self.waiting[:1] == [seat])
        short = sum(self.bets.values()) + self.bets[seat, "ante"] > self.bank + self.early
        require(not short or "plays on credit" in self.quirks)
        self.bets[seat, "play"] = self.bets[seat, "ante"]
        self.decided[self.waiting.pop(0)] = "play"
        if "taxes clubs" in self.quirks and self.cards[seat][1::2] == "ccc":
            self.bank -= 1
        if "swaps suits" in self.quirks:
            hand = self.cards[seat]
            self.cards[seat] = hand[0] + hand[3] + hand[2] + hand[1] + hand[4:]
        self.end()

    def fold(self, seat):
        require(self.waiting[:1] == [seat])
        self.decided[self.waiting.pop(0)] = "fold"
        self.left_out = self.cards[seat] * ("keeps folded cards" in self.quirks)
        self.end()

    def void(self):
        require(self.waiting)
        self.bank -= sum(self.bets.values()) * ("void keeps stakes" in self.quirks)
        self.waiting, self.early = [], 0
        self.clear()

    def end(self):
        if self.waiting:
            return
        self.won = 0
        for seat, cards in self.cards.items():
            decision = self.decided.get(seat)
            if "one fold for all" in self.quirks and "fold" in self.decided.values():
                decision = "fold"
            lines = self.settle(cards, self.dealer, Bet.of(self.at(seat, self.last), decision))
            self.won += sum(lines.values()) + lines.get("play", 0) * ("double Play" in self.quirks)
        self.bank, self.bets, self.early = self.bank + self.won, {}, 0


def table_at(name, *quirks, sent=None):
    spec, seeds = load_spec(name).spec, count()
    return Target("command", ("table",), lambda interrupt: Table(spec, quirks, sent, next(seeds)), 30)


def audit_table(name, *quirks, sent=None, only=("table",), rounds=400):
    profile = PROFILES["quick"]._replace(table_rounds=rounds)
    return audited_at(table_at(name, *quirks, sent=sent), *only, spec=load_spec(name).spec, profile=profile)


def having(result, status):
    return {check.id: check for check in result.checks if check.status == status and check.id.startswith("table.")}
