"""A REST API: a token in a header, money as decimal text, cards as "10D", refusals as 4xx."""

import json
from decimal import Decimal
from urllib.parse import quote
from uuid import uuid4

from tests.servers.game import Refusal
from tests.servers.shape import Reply, Shape, at, minor_units, number_in, typed, without_nulls

SPOTS = {"ante": "ante", "pair_plus": "pairPlus", "six_card_bonus": "sixCard"}
RANKS = ["2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K", "A"]

STEPS = """card_format = "10D"
money_format = "decimal"

[open]
post = "/v2/sessions"
json = { credit = "{balance}" }
keep = { token = "session.token" }
balance = "wallet.balance"

[deal]
post = "/v2/rounds"
headers = { Authorization = "Bearer {token}" }
json = { bets = { BETS } }
keep = { round = "round.id" }
player = "round.hand"
dealer = "round.dealer"
balance = "wallet.balance"
"""
DECISION = """
[DECISION]
post = "/v2/rounds/{round}/DECISION"
headers = { Authorization = "Bearer {token}" }
dealer = "round.dealer"
balance = "wallet.balance"
"""


def spell(hand):
    return hand and [RANKS[rank - 2] + "CDHS"[suit] for rank, suit in hand]


def amount(body, *keys):
    return minor_units(typed(at(body, *keys), str))


def wallet(balance):
    return None if balance is None else {"balance": str(Decimal(balance).scaleb(-2)), "currency": "EUR"}


class TokenShape(Shape):
    step = 50

    def description(self, url):
        bets = ", ".join(f'{SPOTS[wager]} = "{{{wager}}}"' for wager in self.game.rules.wagers)
        decisions = "".join(DECISION.replace("DECISION", each) for each in ("play", "fold"))
        return self.heading(url) + STEPS.replace("BETS", bets) + decisions

    def answer(self, request):
        match request.method, request.path:
            case "POST", ["v2", "sessions"]:
                session = self.game.open(amount(request.body, "credit"))
                return Reply({"session": {"token": session.token}, "wallet": wallet(session.wallet.balance)}, 201)
            case "POST", ["v2", "rounds"]:
                bets = {wager: amount(request.body, "bets", SPOTS[wager]) for wager in self.game.rules.wagers}
                shown = self.show(self.game.deal(self.session(request), bets))
                return Reply(shown, 201, tuple(self.headers(shown["round"])))
            case "POST", ["v2", "rounds", round_id, "play" | "fold" as decision]:
                if request.body is not None:
                    raise Refusal(400, "A decision has no body.")
                return Reply(self.show(self.game.decide(self.session(request), number_in(round_id), decision)))
        raise Refusal(404, "There is no such path.")

    def headers(self, dealt):
        yield "X-Request-Id", uuid4().hex
        if "leaks_in_header" in self.game.planted:
            yield "X-Preload", " ".join(dealt.pop("faceDown", ()))
        if "leaks_in_cookie" in self.game.planted:
            yield "Set-Cookie", f"state={quote(json.dumps(dealt.pop('faceDown', [])))}; Path=/"

    def session(self, request):
        return self.game.session(request.headers.get("Authorization", "").removeprefix("Bearer "))

    def show(self, view):
        shown = without_nulls(
            id=view.round,
            state="open" if view.returned is None else "settled",
            hand=spell(view.player),
            dealer=spell(view.dealer),
            faceDown=spell(view.leaked_dealer),
            animation=view.leaked_outcome,
        )
        return without_nulls(round=shown, wallet=wallet(view.balance))

    def refuse(self, refusal):
        return Reply({"error": {"message": str(refusal)}}, refusal.status)
