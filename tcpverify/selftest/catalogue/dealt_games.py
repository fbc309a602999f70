"""Faults of a built-in strategy, and of a progressive, in the rounds that an engine deals for itself."""

from tcpverify.game.wagers import Decision
from tcpverify.reference.engine import Cards, Money
from tcpverify.selftest.planted import Edited, Shelf
from tcpverify.selftest.shuffling import Shuffling

shelf = Shelf(areas=("payouts",), offers=("settle", "play_round"), printed=Edited(table={"strategy": "Q-6-4"}))
swap = shelf.swap
_TABLE = Edited("progressive-table")


class _StrategyFaults(Shuffling):
    @swap("decision_on", "payouts.strategy", "The built-in strategy folds Q-6-4, the least hand that it should play")
    def folds_the_least_hand(self, cards: Cards) -> Decision:
        return "play" if self.reaches(cards, "Q-6-5") else "fold"


@shelf.plant(
    "shuffle.prizes",
    "No progressive bet is ever dealt a prize",
    printed=_TABLE,
    areas=("shuffle",),
    offers=("play_round",),
)
class ProgressivePrizesWithheld(Shuffling):
    bets_on_it = False

    def deal(self) -> tuple[list[str], list[str]]:
        player, dealer = super().deal()
        while self.bets_on_it and self.odds("progressive", self.pay_line(player)):
            player, dealer = super().deal()
        return player, dealer

    def play_round(self, bets: Money, decision: Decision | None) -> dict[str, object]:
        self.bets_on_it = bool(bets.get("progressive"))
        return super().play_round(bets, decision)


shelf.add("keeps-to-best-play", None, "The built-in strategy is best play", printed=Edited(table={"strategy": "best"}))
