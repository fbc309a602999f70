"""Three Card Poker over WebSocket, in cents, with a wallet of play money for each connection.

> {"type": "deal", "ante": 500, "pair_plus": 100}
< {"round": 1, "player": ["9c", "8d", "2h"], "balance": 1999999400}
> {"type": "play", "round": 1}
< {"dealer": ["Qs", "Td", "3c"], "balance": 1999998900}
> {"type": "fold", "round": 1}
< {"error": "that round is not open", "balance": 1999998900}
"""

import argparse
import asyncio
import json
from contextlib import suppress
from random import SystemRandom

from websockets.asyncio.server import serve
from websockets.exceptions import ConnectionClosed

RANKS = "23456789TJQKA"
DECK = [rank + suit for rank in RANKS for suit in "cdhs"]
HIGH_CARD, PAIR, FLUSH, STRAIGHT, THREE_OF_A_KIND, STRAIGHT_FLUSH = range(6)
ANTE_BONUS = {STRAIGHT: 1, THREE_OF_A_KIND: 4, STRAIGHT_FLUSH: 5}
PAIR_PLUS = {PAIR: 1, FLUSH: 3, STRAIGHT: 6, THREE_OF_A_KIND: 30, STRAIGHT_FLUSH: 40}
QUEEN_HIGH = (HIGH_CARD, [12, 3, 2])
MIN_BET, MAX_BET = 100, 10_000
WALLET = 2_000_000_000  # outlasts 50,000 rounds lost at the largest bets


class Refused(Exception):
    pass


def score(hand):
    """The kind of hand, then its ranks with the weightiest first."""
    held = [RANKS.index(card[0]) + 2 for card in hand]
    ranks = sorted(set(held), key=lambda rank: (held.count(rank), rank), reverse=True)
    if len(ranks) < 3:
        return (PAIR if len(ranks) == 2 else THREE_OF_A_KIND), ranks
    if ranks == [14, 3, 2]:
        ranks = [3, 2, 1]
    suited = len({card[1] for card in hand}) == 1
    if ranks[0] - ranks[2] == 2:
        return (STRAIGHT_FLUSH if suited else STRAIGHT), ranks
    return (FLUSH if suited else HIGH_CARD), ranks


class Session:
    def __init__(self):
        self.balance, self.round, self.awaiting_decision = WALLET, 0, False

    def answer(self, text):
        try:
            said = self.act(json.loads(text))
        except (Refused, ValueError, RecursionError) as error:
            said = {"error": str(error)}
        return json.dumps({**said, "balance": self.balance})

    def act(self, message):
        if not isinstance(message, dict) or message.get("type") not in ("deal", "play", "fold"):
            raise Refused("send an object whose type is deal, play or fold")
        if message["type"] == "deal":
            return self.deal(message.get("ante", 0), message.get("pair_plus", 0))
        if not self.awaiting_decision or message.get("round") != self.round:
            raise Refused("that round is not open")
        if message["type"] == "play":
            self.play()
        return self.finish()

    def deal(self, ante, pair_plus):
        if self.awaiting_decision:
            raise Refused("play or fold first")
        if not all(type(bet) is int and (bet == 0 or MIN_BET <= bet <= MAX_BET) for bet in (ante, pair_plus)):
            raise Refused(f"a bet is a whole number of cents from {MIN_BET} to {MAX_BET}")
        if not (ante or pair_plus):
            raise Refused("place a bet")
        if 2 * ante + pair_plus > self.balance:
            raise Refused("the wallet must cover the bets, and the Play bet to come")
        cards = SystemRandom().sample(DECK, 6)
        self.player, self.dealer, self.ante, self.pair_plus = cards[:3], cards[3:], ante, pair_plus
        self.balance -= ante + pair_plus
        self.round += 1
        self.awaiting_decision = True
        return {"round": self.round, "player": self.player, **({} if ante else self.finish())}

    def play(self):
        mine, theirs = score(self.player), score(self.dealer)
        # Antes that come back for the Ante and Play bets together.
        back = 3 if theirs < QUEEN_HIGH else 4 if mine > theirs else 2 if mine == theirs else 0
        self.balance -= self.ante
        self.balance += self.ante * (back + ANTE_BONUS.get(mine[0], 0))

    def finish(self):
        if odds := PAIR_PLUS.get(score(self.player)[0]):
            self.balance += self.pair_plus * (odds + 1)
        self.awaiting_decision = False
        return {"dealer": self.dealer}


async def attend(connection):
    session = Session()
    with suppress(ConnectionClosed):
        async for text in connection:
            await connection.send(session.answer(text))


async def main(port):
    async with serve(attend, "127.0.0.1", port, max_size=4096) as server:
        print(f"ws://127.0.0.1:{server.sockets[0].getsockname()[1]}", flush=True)
        await server.serve_forever()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Serves the game on loopback, and prints its address.")
    parser.add_argument("--port", type=int, default=8765, help="0 picks a free one (default: %(default)s)")
    with suppress(KeyboardInterrupt):
        asyncio.run(main(parser.parse_args().port))
