"""Faults that show only in the rounds that an engine deals for itself."""

from tcpverify.game.wagers import Decision
from tcpverify.reference.engine import Money
from tcpverify.reference.ranks import six_card_category
from tcpverify.selftest.catalogue.payouts import ALL_WAGERS
from tcpverify.selftest.crooked import CrookedRounds
from tcpverify.selftest.planted import Shelf
from tcpverify.selftest.shuffling import Shuffling

shelf = Shelf(areas=("shuffle",), offers=("play_round",))
plant, swap = shelf.plant, shelf.swap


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
        result["net"] -= result.get("ante", 0) > 0
        return {"player": player, "dealer": dealer, "result": result}


class _Redraws(CrookedRounds):
    @swap("cheats", "shuffle.stakes-and-decisions", "A beaten dealer draws again when the stake was just raised")
    def rounds_redraw_after_a_raise(self, bets: Money) -> bool:
        return sum(bets.values()) > self.books.last_staked

    @swap("cheats", "shuffle.stakes-and-decisions", "He does so on an Ante alone")
    def rounds_redraw_on_an_ante_alone(self, bets: Money) -> bool:
        return not bets["pair_plus"]

    @swap("cheats", "shuffle.stakes-and-decisions", "He does so on Antes from 20.00 to 200.00")
    def rounds_redraw_at_middle_stakes(self, bets: Money) -> bool:
        return 2_000 <= bets["ante"] <= 20_000

    @swap("cheats", "shuffle.stakes-and-decisions", "He does so when Six Card Bonus is staked", printed=ALL_WAGERS)
    def rounds_redraw_beside_six_card_bonus(self, bets: Money) -> bool:
        return bool(bets["six_card_bonus"])

    @swap("cheats", "shuffle.circumstances", "He does so while the house holds under 6%", "standard")
    def rounds_redraw_to_keep_the_hold(self, bets: Money) -> bool:
        return self.books.holds_under_six_percent

    @swap("cheats", "shuffle.circumstances", "He does so after three wins in a row")
    def rounds_redraw_after_three_wins(self, bets: Money) -> bool:
        return self.books.wins_in_a_row >= 3

    @swap("cheats", "shuffle.circumstances", "He does so after ten wins in a row", "standard")
    def rounds_redraw_after_ten_wins(self, bets: Money) -> bool:
        return self.books.wins_in_a_row >= 10


@plant("shuffle.stakes-and-decisions", "A bet on Pair Plus alone is never dealt a winning hand")
class RoundsDenyPairPlusAlone(Shuffling):
    def play_round(self, bets: Money, decision: Decision | None) -> dict[str, object]:
        while True:
            player, dealer = self.deal()
            if bets["ante"] or self.classify(player) == "high_card":
                return {"player": player, "dealer": dealer}


@plant("shuffle.round-results", "In real rounds, Pair Plus is paid on the Ante's stake")
class RoundsPayOnTheAnte(Shuffling):
    def play_round(self, bets: Money, decision: Decision | None) -> dict[str, object]:
        return super().play_round(
            bets | {"pair_plus": bets["pair_plus"] and (bets["ante"] or bets["pair_plus"])}, decision
        )


class _Withheld(Shuffling):
    @swap("shuffle", "shuffle.prizes", "No Mini Royal is ever on top of the deck", "standard", offers=("shuffle",))
    def mini_royal_withheld(self) -> list[str]:
        return next(deck for deck in iter(super().shuffle, None) if not self.pay_line(deck[:3]).endswith("_royal"))

    @swap("deal", "shuffle.prizes", "No straight flush or three of a kind is ever dealt")
    def no_top_prizes(self) -> tuple[list[str], list[str]]:
        best = ("straight_flush", "three_of_a_kind")
        return next(deal for deal in iter(super().deal, None) if self.classify(deal[0]) not in best)

    @swap("deal", "shuffle.prizes", "No six cards make four of a kind or better", "standard", printed=ALL_WAGERS)
    def no_six_card_quads(self) -> tuple[list[str], list[str]]:
        best = ("four_of_a_kind", "straight_flush", "royal_flush", "super_royal", "diamond_super_royal")
        return next(deal for deal in iter(super().deal, None) if six_card_category(deal[0] + deal[1]) not in best)
