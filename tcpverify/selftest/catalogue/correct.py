"""Correct engines in unusual styles. Each must pass."""

from tcpverify.game.cards import CARD_NUMBERS
from tcpverify.game.spec import Spec
from tcpverify.game.wagers import Decision
from tcpverify.reference.engine import Cards, Money, ReferenceEngine
from tcpverify.reference.table import ReferenceTable
from tcpverify.selftest.catalogue.payouts import ALL_WAGERS
from tcpverify.selftest.planted import FUNCTIONS, RULES, Edited, Shelf
from tcpverify.selftest.shuffling import Shuffling

shelf = Shelf(areas=(*RULES, "rtp"))
plant = shelf.plant

shelf.add(
    "reference",
    None,
    "The reference engine, in every area",
    classes=(ReferenceTable,),
    offers=(*FUNCTIONS, "open_table"),
    areas=(),
)
shelf.add("six-card-wagers", None, "Also takes Six Card Bonus and Prime", printed=ALL_WAGERS)
shelf.add(
    "rounds-only", None, "Only deals for itself", classes=(Shuffling,), offers=("play_round",), areas=("shuffle",)
)


@plant(None, "Shows nothing but the change in the wallet", offers=("settle",))
class WalletOnly(ReferenceEngine):
    def settle(self, player: Cards, dealer: Cards, bets: Money, decision: Decision | None) -> Money:
        return {"net": super().settle(player, dealer, bets, decision)["net"]}


@plant(None, "Shows the lines of a settlement and no wallet", offers=("settle",))
class LinesOnly(ReferenceEngine):
    def settle(self, player: Cards, dealer: Cards, bets: Money, decision: Decision | None) -> Money:
        lines = super().settle(player, dealer, bets, decision)
        del lines["net"]
        return lines


@plant(None, "Pays the Ante Bonus on a fold, where the rules are silent")
class FoldKeepsBonus(ReferenceEngine):
    def __init__(self, spec: Spec) -> None:
        super().__init__(spec.reading({"ante_bonus": "paid"}))


shelf.add(
    "fold-forfeits-both",
    None,
    "A fold forfeits the Ante Bonus and Pair Plus, where the rules are silent on both",
    printed=Edited(rules={"pair_plus_on_fold": "unstated"}),
    areas=RULES,
)


@plant(None, "Takes only stakes of 5.00, 7.50 and 10.00")
class NarrowStakes(ReferenceEngine):
    def __init__(self, spec: Spec) -> None:
        super().__init__(spec)
        self.stakes = {"min": 500, "max": 1000, "step": 250}


@plant(None, "Takes only stakes from a billion to a trillion minor units")
class HugeStakes(ReferenceEngine):
    def __init__(self, spec: Spec) -> None:
        super().__init__(spec)
        self.stakes = {"min": 10**9, "max": 10**12}


@plant(None, "Sorts its hands, and hides the dealer's after a fold", offers=("play_round",), areas=("shuffle",))
class SortedAndHidden(Shuffling):
    def play_round(self, bets: Money, decision: Decision | None) -> dict[str, object]:
        player, dealer = (sorted(hand, key=CARD_NUMBERS.__getitem__) for hand in self.deal())
        result = self.settle(player, dealer, bets, decision)
        return {"player": player, "dealer": None if decision == "fold" else dealer, "result": result}


@plant(None, "Its shuffle gives only the six cards dealt", offers=("shuffle",), areas=("shuffle",))
class DealtCardsOnly(Shuffling):
    def shuffle(self) -> list[str]:
        return super().shuffle()[:6]
