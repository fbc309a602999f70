"""Three Card Stud for play money, on loopback: `python server.py [PORT]`. Port 0 picks a free one.

POST /sessions                 a token, to send as X-Session, and a new wallet
POST /rounds                   {"bets": {"ante": "5.00", "pairPlus": "0"}}
POST /rounds/ID/play, /fold    the decision
"""

import argparse
import contextlib
import itertools
import json
import re
import secrets
import threading
from collections import OrderedDict
from dataclasses import dataclass
from decimal import Decimal
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

# Money is in cents.
MIN_BET, MAX_BET, BET_STEP = 100, 50_000, 100
NEW_WALLET = 100_000_000
MAX_SESSIONS = 10_000
MAX_BODY = 4096

RANKS = dict(enumerate(["2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K", "A"], start=2))
DECK = [(rank, suit) for rank in RANKS for suit in "CDHS"]
HIGH_CARD, PAIR, FLUSH, STRAIGHT, THREE_OF_A_KIND, STRAIGHT_FLUSH = range(6)
QUEEN_HIGH = (HIGH_CARD, 12)
ANTE_BONUS = {STRAIGHT_FLUSH: 5, THREE_OF_A_KIND: 4, STRAIGHT: 1}
PAIR_PLUS = {STRAIGHT_FLUSH: 40, THREE_OF_A_KIND: 30, STRAIGHT: 6, FLUSH: 3, PAIR: 1}


def strength(hand):
    """The category, then the ranks that break a tie."""
    high, middle, low = sorted((rank for rank, _ in hand), reverse=True)
    if (high, middle, low) == (14, 3, 2):
        high, middle, low = 3, 2, 1
    flush = len({suit for _, suit in hand}) == 1
    if high == low:
        return THREE_OF_A_KIND, high
    if middle in (high, low):
        return PAIR, middle, low if middle == high else high
    if high - low == 2:
        return STRAIGHT_FLUSH if flush else STRAIGHT, high
    return FLUSH if flush else HIGH_CARD, high, middle, low


@dataclass
class Round:
    id: int
    ante: int
    pair_plus: int
    hand: list
    dealer: list

    def returned(self, played):
        """All that goes back to the wallet, stakes included."""
        player, dealer = strength(self.hand), strength(self.dealer)
        category = player[0]
        side = self.pair_plus * (PAIR_PLUS[category] + 1) if category in PAIR_PLUS else 0
        if not played:
            return side
        if dealer < QUEEN_HIGH:
            antes = 3  # the Ante wins and the Play bet is returned
        elif player == dealer:
            antes = 2
        else:
            antes = 4 if player > dealer else 0
        return side + self.ante * (antes + ANTE_BONUS.get(category, 0))


@dataclass
class Session:
    balance: int = NEW_WALLET
    round: Round | None = None  # only while it waits for a decision


class Refusal(Exception):
    def __init__(self, status, reason):
        super().__init__(reason)
        self.status = status


def read_bets(body):
    try:
        bets = json.loads(body)["bets"]
    except (ValueError, KeyError, TypeError, RecursionError):
        bets = None
    if not isinstance(bets, dict) or bets.keys() - {"ante", "pairPlus"}:
        raise Refusal(400, "Send JSON with bets.ante, bets.pairPlus or both.")
    return read_stake(bets.get("ante", "0")), read_stake(bets.get("pairPlus", "0"))


def read_stake(text):
    if not isinstance(text, str) or not re.fullmatch(r"[0-9]{1,12}(\.[0-9]{1,2})?", text):
        raise Refusal(400, 'A bet is an amount as text, such as "5.00".')
    cents = int(Decimal(text) * 100)
    if cents and (not MIN_BET <= cents <= MAX_BET or cents % BET_STEP):
        raise Refusal(422, f"A bet is {money(MIN_BET)} to {money(MAX_BET)}, in steps of {money(BET_STEP)}.")
    return cents


def money(cents):
    return f"{cents // 100}.{cents % 100:02}"


def spell(hand):
    return [RANKS[rank] + suit for rank, suit in hand]


class Casino:
    def __init__(self):
        self.lock = threading.Lock()
        self.sessions = OrderedDict()  # the longest idle first
        self.round_ids = itertools.count(1)
        self.shuffler = secrets.SystemRandom()

    def answer(self, path, token, body):
        # One request at a time, or two decisions sent together could both be paid.
        with self.lock:
            match path.split("/"):
                case ["", "sessions"]:
                    session, reply = self.open()
                case ["", "rounds"]:
                    session = self.session(token)
                    reply = {"round": self.deal(session, *read_bets(body))}
                case ["", "rounds", round_id, "play" | "fold" as decision]:
                    session = self.session(token)
                    reply = {"round": self.decide(session, round_id, played=decision == "play")}
                case _:
                    raise Refusal(404, "There is no such path.")
            return {**reply, "wallet": {"balance": money(session.balance)}}

    def open(self):
        if len(self.sessions) == MAX_SESSIONS:
            self.sessions.popitem(last=False)
        token = secrets.token_urlsafe(16)
        self.sessions[token] = Session()
        return self.sessions[token], {"session": {"token": token}}

    def session(self, token):
        if token not in self.sessions:
            raise Refusal(401, "X-Session names no session.")
        self.sessions.move_to_end(token)
        return self.sessions[token]

    def deal(self, session, ante, pair_plus):
        if session.round:
            raise Refusal(409, "Play or fold the open round first.")
        if not ante and not pair_plus:
            raise Refusal(422, "Place a bet.")
        if 2 * ante + pair_plus > session.balance:
            raise Refusal(402, "The wallet must cover the bets and a Play bet.")
        session.balance -= ante + pair_plus
        cards = self.shuffler.sample(DECK, 6)
        dealt = Round(next(self.round_ids), ante, pair_plus, cards[:3], cards[3:])
        if ante:
            session.round = dealt
        else:
            session.balance += dealt.returned(played=False)
        return {"id": dealt.id, "hand": spell(dealt.hand)}

    def decide(self, session, round_id, played):
        dealt = session.round
        if not dealt or str(dealt.id) != round_id:
            raise Refusal(409, "That round is not open.")
        session.round = None
        if played:
            session.balance -= dealt.ante
        session.balance += dealt.returned(played)
        return {"id": dealt.id, "hand": spell(dealt.hand), "dealer": spell(dealt.dealer)}


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"  # keeps connections open
    wbufsize = -1  # headers and body leave in one write
    disable_nagle_algorithm = True
    casino = Casino()

    def do_POST(self):
        try:
            status, reply = 200, self.casino.answer(self.path, self.headers["X-Session"], self.read_body())
        except Refusal as refusal:
            status, reply = refusal.status, {"error": str(refusal)}
        body = json.dumps(reply).encode()
        self.send_response_only(status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(body)))
        if self.close_connection:
            self.send_header("Connection", "close")
        self.end_headers()
        self.wfile.write(body)

    def read_body(self):
        length = self.headers.get("Content-Length", "0")
        if "Transfer-Encoding" in self.headers or not re.fullmatch("[0-9]{1,9}", length) or int(length) > MAX_BODY:
            self.close_connection = True  # the unread body would be taken for the next request
            raise Refusal(400, f"A body needs a Content-Length of at most {MAX_BODY}.")
        return self.rfile.read(int(length))


class Server(ThreadingHTTPServer):
    request_queue_size = 128


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Three Card Stud for play money, on loopback.")
    parser.add_argument("port", type=int, nargs="?", default=8080, help="8080 by default; 0 picks a free one")
    with Server(("127.0.0.1", parser.parse_args().port), Handler) as server, contextlib.suppress(KeyboardInterrupt):
        print(f"Listening on http://127.0.0.1:{server.server_port}", flush=True)
        server.serve_forever()
