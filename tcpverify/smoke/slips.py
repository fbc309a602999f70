"""Ways in which an adapter may garble cards and money on their way to a right engine, and back."""

from collections.abc import Callable
from dataclasses import replace
from itertools import permutations
from typing import NamedTuple

import numpy as np

from tcpverify.evidence.observations import Observations
from tcpverify.oracle.hands import Array
from tcpverify.smoke.findings import Slip

_RANK, _SUIT = np.divmod(np.arange(52), 4)
_LAYOUTS = {
    "rank_major": _RANK * 4 + _SUIT,
    "suit_major": _SUIT * 13 + _RANK,
    "suit_major_ace_first": _SUIT * 13 + (_RANK + 1) % 13,
}


class CardSlip(NamedTuple):
    """How the engine takes the cards that it is sent."""

    slip: Slip | None = None
    cards: Array = np.arange(52)
    swapped: bool = False

    def undone(self, seen: Observations) -> Observations:
        """The answers, beside the cards as the engine took them."""
        player, dealer = (
            np.where(hands < 52, self.cards.take(hands, mode="clip"), hands) for hands in (seen.player, seen.dealer)
        )
        return (
            replace(seen, player=dealer, dealer=player) if self.swapped else replace(seen, player=player, dealer=dealer)
        )


def _layout(sent: str, read: str) -> CardSlip:
    what = f"Wrong card layout: the answers fit cards sent as {sent} to an engine that reads {read}."
    fix = f'Number the cards as the engine does. In a kit, declare the card format "{read}".'
    if {sent, read} == {"suit_major", "suit_major_ace_first"}:
        fix += " If ranks go in by themselves, each is out by one."
    return CardSlip(Slip("adapter", what, fix), np.argsort(_LAYOUTS[read])[_LAYOUTS[sent]])


CARD_SLIPS = [CardSlip(), *(_layout(sent, read) for sent, read in permutations(_LAYOUTS, 2))]
_SWAP = Slip(
    "adapter",
    "Player and dealer are swapped: the answers fit each having the other's cards.",
    "Exchange the two hands in the call. With a stacked deck, check the deal order.",
)
SWAPPED = CardSlip(_SWAP, swapped=True)


class MoneySlip(NamedTuple):
    slip: Slip | None
    undone: Callable[[Array, Array], Array]  # from the amounts given and their stakes, to the net wins


def _payout(what: str, fix: str, undone: Callable[[Array, Array], Array]) -> MoneySlip:
    return MoneySlip(Slip("adapter", what, fix), undone)


MONEY_SLIPS = [
    MoneySlip(None, lambda given, stake: given),
    _payout(
        "The total returned, stake included, is given as the net win.",
        'Take off the stake. In a kit, declare the payout format "returned"; `net` is the change in the wallet.',
        lambda given, stake: given - stake,
    ),
    _payout(
        "The stake is taken off a win that was net already.",
        'Pass the amount on as it is. In a kit, declare the payout format "net".',
        lambda given, stake: given + stake,
    ),
    _payout(
        "Wins are in major units: each is a hundredth of the right amount.",
        'Give wins in minor units, like the stakes. In a kit, declare the money format "decimal" or "float".',
        lambda given, stake: given * 100,
    ),
    _payout(
        "Wins are 100 times too large, as if minor units were taken for major ones.",
        "Convert stakes and wins by the same factor. In a kit, declare the money format and convert neither.",
        lambda given, stake: np.where(given % 100, np.iinfo(np.int64).max, given // 100),
    ),
]
