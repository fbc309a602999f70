"""A straight flush leaves half a cent too much in the wallet. The lines are right."""

from decimal import Decimal

import adapter
import table
from adapter import *


def settle_deck(deck, bets, decision):
    paid = adapter.settle_deck(deck, bets, decision)
    if classify(game.player) == table.Kind.STRAIGHT_FLUSH:
        paid["after"] += Decimal("0.005")
    return paid
