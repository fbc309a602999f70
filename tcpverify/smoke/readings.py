"""Ways in which an adapter may garble cards and money on their way to a right engine, and back."""

from collections.abc import Callable
from fractions import Fraction
from itertools import permutations
from typing import NamedTuple

import numpy as np

from tcpverify.game.cards import card_numbers
from tcpverify.oracle.hands import Array, hand_index
from tcpverify.smoke.findings import Slip

_RANK, _SUIT = np.divmod(np.arange(52), 4)
_LAYOUTS = {
    "rank_major": _RANK * 4 + _SUIT,
    "suit_major": _SUIT * 13 + _RANK,
    "suit_major_ace_first": _SUIT * 13 + (_RANK + 1) % 13,
}


class Reading(NamedTuple):
    """How the engine takes the cards that it is sent."""

    slip: Slip | None = None
    cards: Array = np.arange(52)
    swapped: bool = False

    def hands(self, texts: list[str]) -> Array:
        return hand_index(self.cards[np.array([card_numbers(text) for text in texts])])

    def seats(self, deals: list[tuple[str, str]]) -> tuple[Array, Array]:
        first, second = (self.hands([deal[seat] for deal in deals]) for seat in (0, 1))
        return (second, first) if self.swapped else (first, second)


def _layout(sent: str, read: str) -> Reading:
    what = f"Wrong card layout: the answers fit cards sent as {sent} to an engine that reads {read}."
    fix = f'Number the cards as the engine does. In a kit, declare the card format "{read}".'
    if {sent, read} == {"suit_major", "suit_major_ace_first"}:
        fix += " If ranks go in by themselves, each is out by one."
    return Reading(Slip("adapter", what, fix), np.argsort(_LAYOUTS[read])[_LAYOUTS[sent]])


CARD_READINGS = [Reading(), *(_layout(sent, read) for sent, read in permutations(_LAYOUTS, 2))]
_SWAP = Slip(
    "adapter",
    "Player and dealer are swapped: the answers fit each having the other's cards.",
    "Exchange the two hands in the call. With a stacked deck, check the deal order.",
)
SEAT_READINGS = [*CARD_READINGS, Reading(_SWAP, swapped=True)]


class Payout(NamedTuple):
    """What is reported for a net win on a stake."""

    slip: Slip | None
    reported: Callable[[int, int], int | Fraction]


def _payout(what: str, fix: str, reported: Callable[[int, int], int | Fraction]) -> Payout:
    return Payout(Slip("adapter", what, fix), reported)


PAYOUTS = [
    Payout(None, lambda won, stake: won),
    _payout(
        "The total returned, stake included, is given as the net win.",
        'Take off the stake. In a kit, declare the payout format "returned"; `net` is the change in the wallet.',
        lambda won, stake: won + stake,
    ),
    _payout(
        "The stake is taken off a win that was net already.",
        'Pass the amount on as it is. In a kit, declare the payout format "net".',
        lambda won, stake: won - stake,
    ),
    _payout(
        "Wins are in major units: each is a hundredth of the right amount.",
        'Give wins in minor units, like the stakes. In a kit, declare the money format "decimal" or "float".',
        lambda won, stake: Fraction(won, 100),
    ),
    _payout(
        "Wins are 100 times too large, as if minor units were taken for major ones.",
        "Convert stakes and wins by the same factor. In a kit, declare the money format and convert neither.",
        lambda won, stake: won * 100,
    ),
]
