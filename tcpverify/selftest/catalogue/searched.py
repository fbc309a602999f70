"""Faults that no enumeration or set session meets, so that only a law, or only the state machine, can catch them."""

from tcpverify.game.wagers import Decision
from tcpverify.reference.engine import Cards, Money, ReferenceEngine
from tcpverify.reference.table import ReferenceTable
from tcpverify.selftest.planted import Shelf
from tcpverify.selftest.tables import table_shelf

by_a_law, by_the_machine = Shelf(), table_shelf()


@by_a_law.plant("hands.ordering", "Two hands that were just compared get the same answer the other way round")
class ComparisonRemembered(ReferenceEngine):
    last: tuple[set[str], int] = (set(), 0)

    def compare(self, first: Cards, second: Cards) -> int:
        if self.last[0] != {*first, *second}:
            self.last = {*first, *second}, super().compare(first, second)
        return self.last[1]


@by_a_law.plant("payouts.stakes", "Cards that were just settled on the same wagers are paid as then, at any stake")
class SettlementRemembered(ReferenceEngine):
    last: tuple[object, Money] = (None, {})

    def settle(self, player: Cards, dealer: Cards, bets: Money, decision: Decision | None) -> Money:
        if self.last[0] != (deal := (player, dealer, list(bets), decision)):
            self.last = deal, super().settle(player, dealer, bets, decision)
        return self.last[1]


@by_the_machine.plant("table.controls", "After a refusal, `clear` leaves the first chip")
class ClearAfterARefusal(ReferenceTable):
    tried = allowed = 0

    def chip(self, seat: int, wager: str, amount: int) -> None:
        self.tried += self.phase != "deciding"
        super().chip(seat, wager, amount)
        self.allowed += 1

    def clear(self) -> None:
        kept = self.chips[: self.tried > self.allowed]
        super().clear()
        self.place(kept)
