"""Faults in arithmetic and in the wallet."""

from ctypes import c_float, c_int32
from typing import cast

from tcpverify.game.spec import Spec
from tcpverify.game.wagers import Decision
from tcpverify.reference.engine import Money, ReferenceEngine
from tcpverify.selftest.planted import Shelf

shelf = Shelf(one_finding=True, areas=("payouts",))
plant = shelf.plant


class HighRoller(ReferenceEngine):
    def __init__(self, spec: Spec) -> None:
        super().__init__(spec)
        self.stakes = {"min": 1, "max": 10**9}


@plant("payouts.stakes", "Pair Plus wins overflow 32 bits")
class Overflow(HighRoller):
    def side_bet(self, wager: str, stake: int, line: str) -> int:
        return c_int32(super().side_bet(wager, stake, line)).value


@plant("payouts.stakes", "Pair Plus wins pass through a 32-bit float")
class SinglePrecision(HighRoller):
    def side_bet(self, wager: str, stake: int, line: str) -> int:
        return int(c_float(super().side_bet(wager, stake, line)).value)


@plant("payouts.stakes", "Pair Plus wins are rounded down to ten minor units")
class WinsRoundedDown(ReferenceEngine):
    def side_bet(self, wager: str, stake: int, line: str) -> int:
        won = super().side_bet(wager, stake, line)
        return won - won % 10 if won > 0 else won


@plant("payouts.stakes", "Pair Plus wins stop at a cap that the rules do not print")
class HiddenCap(ReferenceEngine):
    def side_bet(self, wager: str, stake: int, line: str) -> int:
        return min(super().side_bet(wager, stake, line), 25_000_000)


@plant("payouts.stakes", "A winning Play bet from 200.00 to 700.00 is only returned")
class OneStakeRange(ReferenceEngine):
    def play(self, stake: int, outcome: str) -> int:
        return 0 if outcome == "player" and 20_000 <= stake <= 70_000 else super().play(stake, outcome)


@plant("payouts.whole-units", "Wins go through floating point and are never rounded")
class FractionsOfACent(ReferenceEngine):
    def side_bet(self, wager: str, stake: int, line: str) -> int:
        return cast(int, super().side_bet(wager, stake, line) / 100 * 100)


@plant("payouts.wallet", "The Play bet is never debited; the lines are right")
class PlayNeverDebited(ReferenceEngine):
    def debit(self, bets: Money, decision: Decision | None) -> int:
        return sum(bets.values())


@plant("payouts.wallet", "The Ante Bonus is shown but never credited")
class BonusNeverCredited(ReferenceEngine):
    def credit(self, bets: Money, decision: Decision | None, lines: Money) -> int:
        return super().credit(bets, decision, lines) - lines.get("ante_bonus", 0)
