"""A queue of commands on one account: no login, no balance, numbered cards, results to poll for, refusals as 200."""

from decimal import Decimal

from tests.servers.game import Refusal
from tests.servers.shape import Reply, Shape, at, minor_units, number_in, typed, without_nulls

TICKETS_KEPT = 1000
LINES = {"ante": "AN", "play": "PL", "ante_bonus": "AB", "pair_plus": "PP", "six_card_bonus": "SC"}

DECLARATIONS = """card_format = "suit_major_ace_first"
money_format = "float"
payout_format = "returned"
"""
STEP = """
[STEP]
post = "/command"
FIELDS
refused = "code != `0`"
dealer = "result.bank"
payouts = { PAYOUTS }

[STEP.poll]
get = "/ticket"
query = { id = "{ticket}" }
until = "state == 'DONE'"
every = 0.001
"""
DEAL = """json = { cmd = "deal", stakes = [BETS] }
keep = { ticket = "ticket", game = "game" }
player = "result.punter\""""
DECISION = """json = { cmd = "STEP", game = "{game}" }
keep = { ticket = "ticket" }"""


def spell(hand):
    return hand and [13 * suit + (rank - 1) % 13 for rank, suit in hand]


class PollingShape(Shape):
    step = 25
    unsupported = frozenset(
        # There are no sessions.
        {"fixed_wallet", "small_wallet", "shared_account", "tokens_expire", "tokens_expire_mid_round"}
        # These show only in a balance.
        | {"debits_at_end", "no_deal_balance", "play_not_debited", "takes_over_wallet", "debits_refused_bet"}
        | {"paid_twice", "paid_twice_refused", "paid_twice_cached", "paid_twice_race", "free_second_deal"}
        | {"play_and_fold_race", "leaks_in_header", "leaks_in_cookie"}
    )

    def __init__(self, names, settings):
        super().__init__(names, settings)
        self.token = self.game.open(10**15).token
        self.issued = 0
        self.tickets = {}  # the replies still to give for each; the last one stays

    def description(self, url):
        wagers = self.game.rules.wagers
        payouts = ", ".join(f'{line} = "result.paid.{LINES[line]}"' for line in [*wagers, "play", "ante_bonus"])
        deal = DEAL.replace("BETS", ", ".join(f'"{{{wager}}}"' for wager in wagers))
        steps = (
            STEP.replace("FIELDS", fields).replace("STEP", step).replace("PAYOUTS", payouts)
            for step, fields in (("deal", deal), ("play", DECISION), ("fold", DECISION))
        )
        return self.heading(url) + DECLARATIONS + "".join(steps)

    def answer(self, request):
        session = self.game.session(self.token)
        match request.method, request.path:
            case "POST", ["command"]:
                return self.queue(self.command(session, request.body))
            case "GET", ["ticket"]:
                replies = at(self.tickets, number_in(at(request.query, "id")))
                return Reply(replies.pop(0) if len(replies) > 1 else replies[0])
        raise Refusal(404, "There is no such path.")

    def command(self, session, body):
        match at(body, "cmd"):
            case "deal":
                places = enumerate(self.game.rules.wagers)
                bets = {wager: minor_units(typed(at(body, "stakes", place), int, Decimal)) for place, wager in places}
                return self.game.deal(session, bets)
            case "play" | "fold" as decision:
                return self.game.decide(session, typed(at(body, "game"), int), decision)
        raise Refusal(400, "There is no such command.")

    def queue(self, view):
        paid = view.returned and {LINES[line]: amount / 100 for line, amount in view.returned.items()}
        result = without_nulls(
            punter=spell(view.player),
            bank=spell(view.dealer),
            paid=paid,
            shoe=spell(view.leaked_dealer),
            scene=view.leaked_outcome,
        )
        self.issued += 1
        waits = {1: 1, 2: 2}.get(self.issued % 7, 0)
        pending = [{"code": 0, "state": "PENDING"}] * waits
        self.tickets[self.issued] = [*pending, {"code": 0, "state": "DONE", "result": result}]
        self.tickets.pop(self.issued - TICKETS_KEPT, None)
        return Reply({"code": 0, "ticket": self.issued, "game": view.round})

    def refuse(self, refusal):
        return Reply({"code": refusal.status, "text": str(refusal)}, 500 if refusal.status == 500 else 200)
