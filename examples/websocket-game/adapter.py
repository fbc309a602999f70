"""A game behind a WebSocket, on the Python kit. GAME_URL is the address that server.py prints."""

import atexit
import json
import os
from contextlib import ExitStack

from websockets.sync.client import connect

name, wagers = "WebSocket game", ["ante", "pair_plus"]
stakes = {"min": 100, "max": 10_000}

closing = ExitStack()
atexit.register(closing.close)
game = closing.enter_context(connect(os.environ.get("GAME_URL", "ws://127.0.0.1:8765"), proxy=None))


def ask(message, *keys):
    game.send(json.dumps(message))
    reply = json.loads(game.recv())
    return {"refused": "error" in reply, "sent": reply, **{key: reply.get(key) for key in keys}}


def deal(bets):
    return ask({"type": "deal", **bets}, "round", "player", "dealer", "balance")


def decide(round, decision):
    return ask({"type": decision, "round": round}, "dealer", "balance")
