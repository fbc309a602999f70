"""Faults in the rules that only some casinos offer, and correct engines for two such games."""

import math
from ctypes import c_int32
from fractions import Fraction

from tcpverify.game.prizes import METER
from tcpverify.reference.engine import Hand, ReferenceEngine
from tcpverify.selftest.planted import RULES, Edited, Shelf

shelf = Shelf(one_finding=True, areas=("payouts",), offers=("settle",))
swap = shelf.swap

_PROGRESSIVE = Edited("progressive-table")
_BRAG = Edited("three-card-brag")
_ROUNDED = Edited(
    pays={"ante_bonus": {"straight": "3 to 2"}},
    rules={"rounding": "nearest", "rounding_unit": 25},
    claims=[],
    examples=[],
)
_SETS_METER = ("settle", "set_meter")


class _ProgressiveFaults(ReferenceEngine):
    @swap("progressive", "payouts.progressive", "The stake comes back beside the meter", printed=_PROGRESSIVE)
    def stake_beside_meter(self, stake: int, player: Hand, outcome: str | None) -> int:
        return super().progressive(stake, player, outcome) + stake * (
            self.odds("progressive", player.pay_line) == METER
        )

    @swap("set_meter", "payouts.progressive", "The meter overflows 32 bits", printed=_PROGRESSIVE, offers=_SETS_METER)
    def meter_overflows(self, amount: int) -> None:
        super().set_meter(c_int32(amount).value)


class _PrizeFaults(ReferenceEngine):
    @swap("rounded", "payouts.rounding", "A win at 3 to 2 is rounded down, not to the nearest 0.25", printed=_ROUNDED)
    def rounds_down(self, win: Fraction) -> int:
        return math.floor(win / 25) * 25


shelf.add("brag", None, "Plays Three Card Brag", printed=_BRAG, areas=(*RULES, "rtp"), offers=("settle", "compare"))
shelf.add(
    "progressive",
    None,
    "Takes a progressive, at any meter",
    printed=_PROGRESSIVE,
    areas=("payouts", "rtp"),
    offers=_SETS_METER,
)
