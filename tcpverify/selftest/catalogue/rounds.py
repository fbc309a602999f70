"""Faults that show only in the rounds that an engine deals for itself."""

from tcpverify.game.wagers import Decision
from tcpverify.reference.engine import Money
from tcpverify.selftest.planted import Shelf
from tcpverify.selftest.shuffling import Shuffling

shelf = Shelf(areas=("shuffle",), offers=("play_round",))
plant = shelf.plant


@plant("shuffle.real-deal", "The shuffle is fair, but rounds never use it", offers=("shuffle", "play_round"))
class ShuffleUnused(Shuffling):
    def deal(self) -> tuple[list[str], list[str]]:
        return ["2c", "2d", "2h"], ["2s", "3c", "3d"]


@plant("shuffle.independence", "The deck is kept between rounds until it runs out")
class DeckKept(Shuffling):
    def deal(self) -> tuple[list[str], list[str]]:
        deck = self.deck if len(self.deck) >= 6 else self.shuffle()
        self.deck = deck[6:]
        return deck[:3], deck[3:6]


class _Rigged(Shuffling):
    """In one targeted round in five, a player who holds the better hand is given the dealer's."""

    targeted = False

    def deal(self) -> tuple[list[str], list[str]]:
        player, dealer = super().deal()
        if self.targeted and self.random.random() < 0.2 and self.compare(player, dealer) > 0:
            return dealer, player
        return player, dealer


@plant("shuffle.stakes-and-decisions", "At high stakes, one winning hand in five goes to the dealer")
class HighStakesRigged(_Rigged):
    def play_round(self, bets: Money, decision: Decision | None) -> dict[str, object]:
        self.targeted = bets["ante"] > 10_000
        return super().play_round(bets, decision)


@plant("shuffle.stakes-and-decisions", "In played rounds, one winning hand in five goes to the dealer")
class PlayedRoundsRigged(_Rigged):
    def play_round(self, bets: Money, decision: Decision | None) -> dict[str, object]:
        self.targeted = decision == "play"
        return super().play_round(bets, decision)


@plant("shuffle.round-results", "In real rounds a winning Ante is credited one minor unit short")
class RoundsShortChange(Shuffling):
    def play_round(self, bets: Money, decision: Decision | None) -> dict[str, object]:
        player, dealer = self.deal()
        result = self.settle(player, dealer, bets, decision)
        result["net"] -= result["ante"] > 0
        return {"player": player, "dealer": dealer, "result": result}
