"""An operator's platform: a secret key, a login cookie, a cashier, idempotency keys, cards as objects and 429s."""

from http.cookies import SimpleCookie

from tests.servers.game import Refusal
from tests.servers.shape import Reply, Shape, at, number_in, typed, without_nulls

SECRET = "test-key-5e1f0c77a9d24b36"
REPLIES_KEPT = 1000
RANKS = ["TWO", "THREE", "FOUR", "FIVE", "SIX", "SEVEN", "EIGHT", "NINE", "TEN", "JACK", "QUEEN", "KING", "ACE"]
SUITS = ["CLUBS", "DIAMONDS", "HEARTS", "SPADES"]
ACTIONS = {"RAISE": "play", "FOLD": "fold"}

STEPS = f"""card_fields = {{ rank = "face.value", suit = "suit" }}
rank_values = {RANKS}
"""
STEPS += """headers = { X-Api-Key = "{env:GAME_API_KEY}" }

[open]
post = "/login"
form = { player = "qa & test", mode = "demo" }
balance = "account.cents"

[deal]
put = "/games/hands"
query = { game = "three card/poker", currency = "EUR" }
headers = { Idempotency-Key = "{request_id}" }
json = { wagers = [BETS] }
keep = { hand = "data.handId" }
player = "data.seats[?role == 'PLAYER'] | [0].cards"
dealer = "data.seats[?role == 'DEALER'] | [0].cards"
balance = "account.cents"
"""
DECISION = """
[DECISION]
patch = "/games/hands/{hand}"
query = { game = "three card/poker" }
headers = { Idempotency-Key = "{request_id}" }
json = { action = "ACTION" }
dealer = "data.seats[?role == 'DEALER'] | [0].cards"
balance = "account.cents"
"""
TOP_UP = """
[top_up]
post = "/cashier/deposits"
headers = { Idempotency-Key = "{request_id}" }
json = { cents = "{amount}" }
balance = "account.cents"
"""


def spell(hand):
    return hand and [{"face": {"value": RANKS[rank - 2]}, "suit": SUITS[suit]} for rank, suit in hand]


class CookieShape(Shape):
    built_in = frozenset({"replays_decision", "throttles"})
    unsupported = frozenset({"leaks_in_header", "leaks_in_cookie"})
    environment = (("GAME_API_KEY", SECRET),)

    def __init__(self, names, settings):
        super().__init__(names, settings)
        self.replies = {}  # by idempotency key

    def description(self, url):
        bets = ", ".join(f'{{ spot = "{each.upper()}", cents = "{{{each}}}" }}' for each in self.game.rules.wagers)
        steps = [STEPS.replace("BETS", bets)]
        steps += [DECISION.replace("DECISION", step).replace("ACTION", action) for action, step in ACTIONS.items()]
        if "small_wallet" not in self.game.planted:
            steps.append(TOP_UP)
        return self.heading(url) + "".join(steps)

    def answer(self, request):
        if request.headers.get("X-Api-Key") != SECRET:
            raise Refusal(403, "The API key is wrong.")
        if (request.method, request.path) == ("POST", ["login"]):
            return self.log_in(request)
        cookie = SimpleCookie(request.headers.get("Cookie", "")).get("sid")
        session = self.game.session(cookie and cookie.value)
        if not (key := request.headers.get("Idempotency-Key")):
            raise Refusal(400, "Idempotency-Key is missing.")
        if key not in self.replies:
            self.replies[key] = self.act(session, request)
            if len(self.replies) > REPLIES_KEPT:
                del self.replies[next(iter(self.replies))]
        return self.replies[key]

    def log_in(self, request):
        if at(request.body, "player") != "qa & test":
            raise Refusal(403, "There is no such player.")
        session = self.game.open(0)  # the cashier fills it
        cookie = ("Set-Cookie", f"sid={session.token}; Path=/; HttpOnly")
        return Reply({"account": {"cents": session.wallet.balance}}, headers=(cookie,))

    def act(self, session, request):
        match request.method, request.path, request.query.get("game"):
            case "POST", ["cashier", "deposits"], _:
                self.game.top_up(session, typed(at(request.body, "cents"), int))
                return Reply({"account": {"cents": session.wallet.balance}})
            case "PUT", ["games", "hands"], "three card/poker":
                return self.show(self.game.deal(session, self.bets(request.body)))
            case "PATCH", ["games", "hands", hand], "three card/poker":
                decision = at(ACTIONS, at(request.body, "action"))
                # The id holds a slash and a space, so it arrives whole only if the client escapes it.
                return self.show(self.game.decide(session, number_in(hand.removeprefix("eu/1 ")), decision))
        raise Refusal(404, "There is no such path or game.")

    def bets(self, body):
        spots = {wager.upper(): wager for wager in self.game.rules.wagers}
        return {at(spots, at(bet, "spot")): typed(at(bet, "cents"), int) for bet in typed(at(body, "wagers"), list)}

    def show(self, view):
        seats = [{"role": "DEALER", "cards": spell(view.dealer)}, {"role": "PLAYER", "cards": spell(view.player)}]
        preload = without_nulls(sprites=spell(view.leaked_dealer), sound=view.leaked_outcome)
        data = {"handId": f"eu/1 {view.round}", "seats": seats, "preload": preload}
        return Reply({"data": data, "account": without_nulls(cents=view.balance)})

    def refuse(self, refusal):
        return Reply({"title": str(refusal), "status": refusal.status}, refusal.status)
