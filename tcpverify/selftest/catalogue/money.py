"""Faults in arithmetic and in the wallet."""

from ctypes import c_float, c_int32
from typing import cast

from tcpverify.game.spec import Spec
from tcpverify.game.wagers import Decision
from tcpverify.reference.engine import Money, ReferenceEngine
from tcpverify.selftest.planted import Shelf

shelf = Shelf(one_finding=True, areas=("payouts",))
swap = shelf.swap


class HighRoller(ReferenceEngine):
    def __init__(self, spec: Spec) -> None:
        super().__init__(spec)
        self.stakes = {"min": 1, "max": 10**9}


class _LargeStakeFaults(HighRoller):
    @swap("side_bet", "payouts.stakes", "Pair Plus wins overflow 32 bits")
    def overflow(self, wager: str, stake: int, line: str) -> int:
        return c_int32(super().side_bet(wager, stake, line)).value

    @swap("side_bet", "payouts.stakes", "Pair Plus wins pass through a 32-bit float")
    def single_precision(self, wager: str, stake: int, line: str) -> int:
        return int(c_float(super().side_bet(wager, stake, line)).value)


class _MoneyFaults(ReferenceEngine):
    @swap("side_bet", "payouts.stakes", "Pair Plus wins are rounded down to ten minor units")
    def wins_rounded_down(self, wager: str, stake: int, line: str) -> int:
        won = super().side_bet(wager, stake, line)
        return won - won % 10 if won > 0 else won

    @swap("side_bet", "payouts.stakes", "Pair Plus wins stop at a cap that the rules do not print")
    def hidden_cap(self, wager: str, stake: int, line: str) -> int:
        return min(super().side_bet(wager, stake, line), 25_000_000)

    @swap("play", "payouts.stakes", "A winning Play bet from 200.00 to 700.00 is only returned")
    def one_stake_range(self, stake: int, outcome: str) -> int:
        return 0 if outcome == "player" and 20_000 <= stake <= 70_000 else super().play(stake, outcome)

    @swap("side_bet", "payouts.whole-units", "Wins go through floating point and are never rounded")
    def fractions_of_a_cent(self, wager: str, stake: int, line: str) -> int:
        return cast(int, super().side_bet(wager, stake, line) / 100 * 100)

    @swap("debit", "payouts.wallet", "The Play bet is never debited; the lines are right")
    def play_never_debited(self, bets: Money, decision: Decision | None) -> int:
        return sum(bets.values())

    @swap("credit", "payouts.wallet", "The Ante Bonus is shown but never credited")
    def bonus_never_credited(self, bets: Money, decision: Decision | None, lines: Money) -> int:
        return super().credit(bets, decision, lines) - lines.get("ante_bonus", 0)
