"""A Three Card Poker table that keeps a wallet in dollars and deals from a deck of its own."""

from collections import Counter
from decimal import Decimal
from enum import IntEnum
from random import SystemRandom
from typing import NamedTuple


class Card(NamedTuple):
    rank: int  # 2 to 14
    suit: str


Kind = IntEnum("Kind", "HIGH_CARD PAIR FLUSH STRAIGHT THREE_OF_A_KIND STRAIGHT_FLUSH")

DECK = [Card(rank, suit) for rank in range(2, 15) for suit in ("clubs", "diamonds", "hearts", "spades")]
ANTE_BONUS = {Kind.STRAIGHT: 1, Kind.THREE_OF_A_KIND: 4, Kind.STRAIGHT_FLUSH: 5}
PAIR_PLUS = {Kind.PAIR: 1, Kind.FLUSH: 3, Kind.STRAIGHT: 6, Kind.THREE_OF_A_KIND: 30, Kind.STRAIGHT_FLUSH: 40}
QUEEN_HIGH = (Kind.HIGH_CARD, [12, 3, 2])


def score(hand):
    """The kind of hand, then its ranks with the weightiest first."""
    counts = Counter(card.rank for card in hand)
    ranks = sorted(counts, key=lambda rank: (counts[rank], rank), reverse=True)
    if len(ranks) < 3:
        return (Kind.PAIR if len(ranks) == 2 else Kind.THREE_OF_A_KIND), ranks
    if ranks == [14, 3, 2]:
        ranks = [3, 2, 1]
    suited = len({card.suit for card in hand}) == 1
    if ranks[0] - ranks[2] == 2:
        return (Kind.STRAIGHT_FLUSH if suited else Kind.STRAIGHT), ranks
    return (Kind.FLUSH if suited else Kind.HIGH_CARD), ranks


def qualifies(hand):
    return score(hand) >= QUEEN_HIGH


def shuffled_deck():
    return SystemRandom().sample(DECK, len(DECK))


class Table:
    """A round is `deal`, then `play` or `fold`. With no Ante, `deal` ends it."""

    def __init__(self, balance):
        self.balance = Decimal(balance)
        self.stacked = None  # a deck for the next round only, as the studio's own tests use

    def deal(self, ante, pair_plus):
        self._debit(ante + pair_plus)
        self.ante, self.paid = ante, {}  # what comes back from each spot, stake included
        deck, self.stacked = self.stacked or shuffled_deck(), None
        cards = [deck.pop() for _ in range(6)]
        self.player, self.dealer = cards[0::2], cards[1::2]
        if odds := PAIR_PLUS.get(score(self.player)[0]):
            self._credit("pair_plus", pair_plus * (odds + 1))

    def fold(self):
        self._credit("ante", 0)

    def play(self):
        self._debit(self.ante)
        mine, theirs = score(self.player), score(self.dealer)
        if theirs < QUEEN_HIGH:
            ante, play = 2, 1
        else:
            ante = play = 2 if mine > theirs else 1 if mine == theirs else 0
        self._credit("ante", self.ante * ante)
        self._credit("play", self.ante * play)
        self._credit("ante_bonus", self.ante * ANTE_BONUS.get(mine[0], 0))

    def _debit(self, amount):
        if amount > self.balance:
            raise ValueError("not enough money in the wallet")
        self.balance -= amount

    def _credit(self, spot, amount):
        self.paid[spot] = amount
        self.balance += amount
