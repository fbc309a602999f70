"""It gives the lines of a settlement and no balance, so a fault in the wallet cannot be seen."""

import adapter
from adapter import *


def settle_deck(deck, bets, decision):
    adapter.settle_deck(deck, bets, decision)
    return game.paid
