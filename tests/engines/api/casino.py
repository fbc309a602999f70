"""The house for any spec: it keeps each wager's limits, shows its meter, and has a hook to set the next deal."""

import json
from decimal import Decimal
from fractions import Fraction

from tcpverify.cli.init import description_for
from tcpverify.game.cards import CARDS
from tcpverify.reference.engine import ReferenceEngine
from tests.engines.api.house import House

STACK = """
[stack]
post = "/next"
headers = { X-Session = "{token}" }
json = { player = "{player_cards}", dealer = "{dealer_cards}" }
"""


def described(spec, *edits, stack=True):
    """What `init --api` writes, with each pair of texts replaced."""
    text = description_for(spec).decode().replace("http://127.0.0.1:8080", "URL") + STACK * stack
    wish = ('post = "/sessions"', 'post = "/sessions"\njson = { balance = "{balance}" }')
    for old, new in (wish, *edits):
        assert old in text
        text = text.replace(old, new)
    return text


class Casino(House):
    def __init__(self, spec, **habits):
        self.rules = {wager: spec.stake_rule(wager) for wager in spec.wagers}
        self.seed, self.share = spec.jackpot.seed, Fraction((spec.jackpot.contribution or "0").rstrip("%")) / 100
        self.show_meter, self.withheld = self.money, 0
        self.stacked = {}  # by account
        super().__init__(**{"engine": ReferenceEngine(spec)} | habits)
        self.engine.needs = {}  # it is `takes` that refuses

    def play(self, request):
        if request.path == "/next" and (account := self.accounts.get(request.headers["X-Session"])):
            hands, cards = json.loads(request.body), {json.dumps(self.card(card)): card for card in CARDS}
            try:
                self.stacked[id(account)] = [cards[json.dumps(card)] for card in hands["player"] + hands["dealer"]]
            except KeyError:
                return 422, {"error": "no such card"}
            return 200, hands
        status, reply = super().play(request)
        if request.path == "/sessions":
            account = self.accounts[reply["session"]["token"]]
            account.balance = int(Decimal(json.loads(request.body)["balance"]) * 100)
            reply["wallet"]["balance"] = self.money(account.balance)
        if status == 200 and self.seed:
            reply["jackpot"] = {"amount": self.show_meter(self.engine.meter)}
        return status, reply

    def takes(self, bets):
        rules = self.rules
        return super().takes(bets) and all(
            wager in rules and rules[wager].allows(stake) and any(map(bets.get, rules[wager].needs or [wager]))
            for wager, stake in bets.items()
        )

    def draw(self, account, bets):
        self.engine.meter += int(bets.get("progressive", 0) * self.share)
        return self.stacked.pop(id(account), None) or super().draw(account, bets)

    def settle(self, account, name, decision):
        bets, player, dealer = self.rounds[name]
        if decision == "play" and account.balance < bets["ante"]:
            return 422, {"error": "too little for the Play bet"}
        wins_the_meter = "progressive" in bets and set(player) == {"As", "Ks", "Qs"}
        self.engine.meter -= self.withheld * wins_the_meter
        status, reply = super().settle(account, name, decision)
        if wins_the_meter:
            self.engine.meter = self.seed
        reply["round"]["dealer"] = self.hand(map(self.card, dealer))
        return status, reply
