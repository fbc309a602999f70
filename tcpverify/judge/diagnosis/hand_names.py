"""Kinds of hand within a sentence."""

import numpy as np

from tcpverify.game.cards import RANKS
from tcpverify.game.figures import listed
from tcpverify.oracle.hands import KIND_RANKS, KIND_SUITED, Array, group
from tcpverify.oracle.ranking import ACE_TWO_THREE, HIGH, KING_ACE_TWO, LOW, MIDDLE, QUEEN, rank_key

PLURALS = ("high-card hands", "pairs", "flushes", "straights", "three of a kind hands", "straight flushes")
TRIPLE = group(rank_key(HIGH, MIDDLE, LOW))[1]  # by kind: a number for its three ranks, suited or not
ACE_LOW_WORDS = {
    "lowest": "the lowest straight",
    "second_highest": "the second-highest straight",
    "none": "no straight",
    "highest": "the highest straight",
}


def opening(words: str) -> str:
    return words[0].upper() + words[1:]


def ranks_of(kind: int) -> str:
    """A run reads upward, as 2-3-4, but for A-K-Q. Any other hand has its best card first."""
    if ACE_TWO_THREE[kind] or KING_ACE_TWO[kind]:
        return "A-2-3" if ACE_TWO_THREE[kind] else "K-A-2"
    low, middle, high = KIND_RANKS[kind].tolist()
    rises = (middle, high) == (low + 1, low + 2) and low != QUEEN
    return "-".join(RANKS[rank] for rank in ((low, middle, high) if rises else (high, middle, low)))


def suiting(kind: int) -> str:
    """The word that tells a kind from the other with its ranks, with a space; or nothing if there is no other."""
    return "suited " if KIND_SUITED[kind] else "mixed " if LOW[kind] < MIDDLE[kind] < HIGH[kind] else ""


def hands_named(kinds: Array) -> list[str]:
    """A name for each set of ranks among the kinds marked."""
    sets = (np.flatnonzero(kinds & (triple == TRIPLE)) for triple in np.unique(TRIPLE[kinds]))
    return [suiting(some[0]) * (len(some) == 1) + ranks_of(some[0]) for some in sets]


def categories_named(categories: tuple[int, ...]) -> str:
    return listed([PLURALS[category] for category in categories if category < len(PLURALS)])
