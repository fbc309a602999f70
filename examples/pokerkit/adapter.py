"""PokerKit's three-card hands (from Rhode Island hold'em), on the Python kit.

tcpverify audit --only hands examples/pokerkit/adapter.py
"""

from importlib import metadata

from pokerkit import Label, RhodeIslandHoldemHand

name = "PokerKit"
version = metadata.version("pokerkit")
category_codes = {Label.ONE_PAIR: "pair"}  # the kit knows the other labels by their names


def strength(hand):
    return RhodeIslandHoldemHand("".join(hand))


def classify(hand):
    return strength(hand).entry.label
