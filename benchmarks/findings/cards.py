"""Cards, and what three of them are before any rule is applied."""

from functools import cache
from typing import NamedTuple

RANKS, SUITS = "23456789TJQKA", "cdhs"
DECK = tuple(rank + suit for rank in RANKS for suit in SUITS)
RANK = {card: RANKS.index(card[0]) + 2 for card in DECK}
TEN, JACK, QUEEN, KING, ACE = range(10, 15)

Cards = tuple[str, ...]
Ranks = tuple[int, ...]

ACE_LOW: Ranks = (ACE, 3, 2)
WRAPPED: Ranks = (ACE, KING, 2)


class Shape(NamedTuple):
    """All that the rules see of a hand."""

    ranks: Ranks  # highest first
    suited: bool


@cache
def shape_of(hand: Cards) -> Shape:
    a, b, c = hand
    return Shape(tuple(sorted((RANK[a], RANK[b], RANK[c]), reverse=True)), a[1] == b[1] == c[1])


def cards_of(text: str) -> Cards:
    text = text.replace(" ", "")
    return tuple(text[at : at + 2] for at in range(0, len(text), 2))
