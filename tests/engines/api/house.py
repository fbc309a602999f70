"""A small game server on loopback, in this process, which a test can bend by its attributes."""

import json
import random
import socket
import threading
from contextlib import contextmanager, suppress
from decimal import Decimal
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

from tcpverify.engines.launch import find_engine
from tcpverify.game.cards import CARDS
from tcpverify.game.loader import DEFAULT_SPEC, load_spec
from tcpverify.reference.engine import ReferenceEngine
from tcpverify.result.model import Action
from tests.engines.server import secure

SPEC = load_spec().spec
DESCRIPTION = """\
format = 1
url = "URL"
wagers = ["ante", "pair_plus"]
stakes = { min = 100, max = 50000, step = 100 }
card_format = "10D"
money_format = "decimal"

[open]
post = "/sessions"
keep = { token = "session.token" }
balance = "wallet.balance"

[deal]
post = "/rounds"
headers = { X-Session = "{token}" }
json = { bets = { ante = "{ante}", pairPlus = "{pair_plus}" } }
keep = { round = "round.id" }
player = "round.hand"
balance = "wallet.balance"

[play]
post = "/rounds/{round}/play"
headers = { X-Session = "{token}" }
dealer = "round.dealer"
balance = "wallet.balance"

[fold]
post = "/rounds/{round}/fold"
headers = { X-Session = "{token}" }
dealer = "round.dealer"
balance = "wallet.balance"
"""
NAMES = {"ante": "ante", "pair_plus": "pairPlus", "six_card_bonus": "sixCardBonus"}
NAMES |= {"prime": "prime", "progressive": "progressive"}
DROP = "drop"  # in place of a reply


def edited(*edits):
    """The description with each pair of texts replaced, wherever the first stands."""
    text = DESCRIPTION
    for old, new in edits:
        assert old in text
        text = text.replace(old, new)
    return text


class House:
    def __init__(self, **habits):
        self.engine, self.random = ReferenceEngine(SPEC), random.Random(1)
        self.card = lambda card: card.replace("T", "10").upper()
        self.hand = list
        self.scale = 100
        self.one_wallet = self.debits_late = self.closes_silently = False
        self.protocol, self.interim = "HTTP/1.1", b""
        self.meddle = lambda request: None  # may give a reply in the game's place
        self.alter = lambda request, reply: reply
        self.__dict__ |= habits
        self.requests, self.accounts, self.rounds, self.lock = [], {}, {}, threading.Lock()

    def money(self, minor):
        return str(Decimal(minor) / self.scale)

    def answer(self, request):
        with self.lock:
            self.requests.append(request)
            return self.meddle(request) or self.alter(request, self.play(request))

    def play(self, request):
        if request.path == "/sessions":
            token = f"tok-{len(self.accounts)}-5ecretf00d"
            shared = self.one_wallet and next(iter(self.accounts.values()), None)
            self.accounts[token] = account = shared or SimpleNamespace(balance=1_000_000, round=None)
            return 200, {"session": {"token": token}, "wallet": {"balance": self.money(account.balance)}}
        if not (account := self.accounts.get(request.headers["X-Session"])):
            return 401, {"error": "who are you?"}
        if request.path == "/rounds":
            return self.deal(account, json.loads(request.body)["bets"])
        _, _, name, decision = f"{request.path}///".split("/")[:4]
        if name not in self.rounds or decision not in ("play", "fold"):
            return 404, {"error": "no such thing"}
        if account.round != name:
            return 409, {"error": "decided"}
        return self.settle(account, name, decision)

    def deal(self, account, given):
        bets = {wager: int(Decimal(str(given.get(name, 0))) * self.scale) for wager, name in NAMES.items()}
        bets = {wager: stake for wager, stake in bets.items() if stake}
        if account.round:
            return 409, {"error": "a round is open"}
        if not self.takes(bets) or sum(bets.values()) > account.balance:
            return 422, {"error": "bad bet"}
        name, cards = f"r{len(self.rounds)}", self.draw(account, bets)
        self.rounds[name], account.round = (bets, cards[:3], cards[3:]), name
        account.balance -= sum(bets.values()) * (not self.debits_late)
        if "ante" not in bets:
            return self.settle(account, name, None)
        shown = {"id": name, "hand": self.hand(map(self.card, cards[:3])), "dealer": ["??"] * 3}
        return 200, {"round": shown, "wallet": {"balance": self.money(account.balance)}}

    def takes(self, bets):
        return bets and min(bets.values()) > 0

    def draw(self, account, bets):
        return self.random.sample(CARDS, 6)

    def settle(self, account, name, decision):
        (bets, player, dealer), before = self.rounds[name], account.balance
        lines = self.engine.settle(player, dealer, bets, decision)
        net = lines.pop("net")
        account.balance += net + sum(bets.values()) * (not self.debits_late)
        account.round = None
        stakes = bets | ({"play": bets["ante"]} if decision == "play" else {})
        shown = {
            "id": name,
            "hand": self.hand(map(self.card, player)),
            "dealer": None if decision == "fold" else self.hand(map(self.card, dealer)),
            "net": self.money(net),
            "returned": {line: self.money(won + stakes.get(line, 0)) for line, won in lines.items()},
        }
        wallet = {"balance": self.money(account.balance), "before": self.money(before), "limit": "500"}
        return 200, {"round": shown, "wallet": wallet}


class _Handler(BaseHTTPRequestHandler):
    disable_nagle_algorithm = True

    def setup(self):
        super().setup()
        self.protocol_version = self.server.house.protocol
        self.server.connections.append(self.connection)

    def serve(self):
        house, body = self.server.house, self.rfile.read(int(self.headers.get("Content-Length", 0)))
        reply = house.answer(SimpleNamespace(method=self.command, path=self.path, headers=self.headers, body=body))
        self.close_connection |= reply == DROP or house.closes_silently
        if reply == DROP:
            return
        status, content, *headers = reply
        data = content if isinstance(content, bytes) else json.dumps(content).encode()
        if house.interim:
            self.wfile.write(house.interim)
        self.send_response(status)
        for name, value in (*headers, ("Content-Length", len(data))):
            self.send_header(name, value)
        with suppress(OSError):
            self.end_headers()
            self.wfile.write(data)

    do_GET = do_POST = do_PUT = do_DELETE = serve

    def log_message(self, *_):
        pass


@contextmanager
def serving(house, folder, description=DESCRIPTION, **tls):
    """Yields the description's file. `house.stop()` takes the server away early."""
    server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
    server.house, server.connections, url = house, [], secure(server, **tls)
    threading.Thread(target=server.serve_forever, args=(0.005,), daemon=True).start()

    def stop():
        server.shutdown()
        server.server_close()
        for connection in server.connections:
            with suppress(OSError):
                connection.shutdown(socket.SHUT_RDWR)

    house.stop, file = stop, folder / "api.toml"
    file.write_text(description.replace("URL", url))
    try:
        yield file
    finally:
        stop()


@contextmanager
def started(house, folder, description=DESCRIPTION, timeout=10, **options):
    with (
        serving(house, folder, description) as file,
        find_engine(None, DEFAULT_SPEC, timeout, api=file, **options).start() as engine,
    ):
        yield engine


def do(engine, action, **fields):
    """The result of one action."""
    (result,) = engine.request("table", {"cases": [Action(action, **fields)]}, 1)
    return json.loads(bytes(result), parse_float=Decimal)
