"""Faults in one deal of the 407,170,400."""

from tcpverify.game.wagers import Decision
from tcpverify.reference.engine import Cards, Hand, Money
from tcpverify.selftest.planted import Shelf
from tcpverify.selftest.sweeping import Sweeping

shelf = Shelf(one_finding=True, areas=("payouts",))


class _OneDeal(Sweeping):
    player: frozenset[str]
    dealer = ("3d", "8c", "Qs")

    def dealers_apart(self, player: Cards) -> list[tuple[str, ...]]:
        return [self.dealer] if self.player.issuperset(player) else []

    def is_the_deal(self, player: Hand, dealer: Hand) -> bool:
        return self.player.issuperset(player.cards) and set(self.dealer) == set(dealer.cards)


@shelf.plant("payouts.every-deal", "Kc 9d 4h loses to Qs 8c 3d, in just those suits", "full")
class OneDealLost(_OneDeal):
    player = frozenset({"Kc", "9d", "4h"})

    def showdown(self, player: Hand, dealer: Hand) -> str:
        return "dealer" if self.is_the_deal(player, dealer) else super().showdown(player, dealer)


@shelf.plant("payouts.every-fold", "Folding 9c 6d 2h against Qs 8c 3d returns the Ante", "full")
class OneFoldRefunded(_OneDeal):
    player = frozenset({"9c", "6d", "2h"})

    def lines(self, player: Hand, dealer: Hand, bets: Money, decision: Decision | None) -> Money:
        lines = super().lines(player, dealer, bets, decision)
        return lines | {"ante": 0} if decision == "fold" and self.is_the_deal(player, dealer) else lines


shelf.add("quick-sweep", None, "The engine of the one-deal faults, without them", "full", classes=(Sweeping,))
