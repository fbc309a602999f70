"""Faults in what a deal pays."""

import os

from msgspec.structs import replace

from tcpverify.game.loader import load_spec
from tcpverify.game.spec import Spec
from tcpverify.game.wagers import Decision
from tcpverify.reference.engine import Cards, Hand, Money, ReferenceEngine
from tcpverify.reference.ranks import RANK_VALUES, prime_category, ranks_of, six_card_category
from tcpverify.selftest.planted import RULES, Shelf

shelf = Shelf(one_finding=True, areas=("payouts",))
plant = shelf.plant

_QUEEN = RANK_VALUES["Q"]
_ALSO_MEETS = {
    "mini_royal": ("straight", "flush"),
    "straight_flush": ("straight", "flush"),
    "three_of_a_kind": ("pair",),
}


def with_six_card_wagers() -> Spec:
    spec = load_spec().spec
    six_card_bonus = {"three_of_a_kind": 5, "straight": 10, "flush": 15, "full_house": 25}
    six_card_bonus |= {"four_of_a_kind": 50, "straight_flush": 200, "royal_flush": 1000}
    pays = {"six_card_bonus": six_card_bonus, "prime": {"three_cards": 3, "six_cards": 4}}
    return replace(spec, pays=spec.pays | pays, claims=())


@plant("payouts.ties", "A tie loses", areas=RULES)
class TieLoses(ReferenceEngine):
    def showdown(self, player: Hand, dealer: Hand) -> str:
        return super().showdown(player, dealer).replace("push", "dealer")


@plant("payouts.ties", "A tie wins")
class TieWins(ReferenceEngine):
    def showdown(self, player: Hand, dealer: Hand) -> str:
        return super().showdown(player, dealer).replace("push", "player")


@plant("payouts.showdown", "Returned stakes are counted as winnings")
class StakesAsWinnings(ReferenceEngine):
    def ante(self, stake: int, outcome: str) -> int:
        return 2 * stake if outcome in ("player", "no_qualify") else super().ante(stake, outcome)

    def play(self, stake: int, outcome: str) -> int:
        return 2 * stake if outcome == "player" else super().play(stake, outcome)


@plant("payouts.dealer-qualifies", "The dealer qualifies with jack-high")
class JackQualifies(ReferenceEngine):
    def qualifies(self, cards: Cards) -> bool:
        return ranks_of(cards)[0] == _QUEEN - 1 or super().qualifies(cards)


@plant("payouts.dealer-qualifies", "The dealer needs king-high")
class KingNeeded(ReferenceEngine):
    def qualifies(self, cards: Cards) -> bool:
        return self.category(cards) != "high_card" or ranks_of(cards)[0] > _QUEEN


@plant("payouts.dealer-qualifies", "The least qualifying hand, Q-3-2, does not qualify")
class LeastQueenFails(ReferenceEngine):
    def qualifies(self, cards: Cards) -> bool:
        return self.strength(cards) > (0, _QUEEN, 3, 2)


@plant("payouts.dealer-qualifies", "The best hand that should not qualify, J-10-8, does")
class BestJackQualifies(ReferenceEngine):
    def qualifies(self, cards: Cards) -> bool:
        return self.strength(cards) >= (0, _QUEEN - 1, 10, 8)


@plant("payouts.dealer-qualifies", "Even a pair or better needs a queen, king or ace to qualify")
class LowPairsDoNotQualify(ReferenceEngine):
    def qualifies(self, cards: Cards) -> bool:
        return ranks_of(cards)[0] >= _QUEEN


@plant("payouts.dealer-qualifies", "A dealer who does not qualify still wins with the better hand")
class UnqualifiedIsCompared(ReferenceEngine):
    def showdown(self, player: Hand, dealer: Hand) -> str:
        return "dealer" if self.order(player, dealer) < 0 else super().showdown(player, dealer)


@plant("payouts.dealer-qualifies", "The Ante is lost when the dealer does not qualify")
class UnqualifiedTakesAnte(ReferenceEngine):
    def ante(self, stake: int, outcome: str) -> int:
        return -stake if outcome == "no_qualify" else super().ante(stake, outcome)


@plant("payouts.dealer-qualifies", "The Ante is pushed when the dealer does not qualify")
class UnqualifiedPushesAnte(ReferenceEngine):
    def ante(self, stake: int, outcome: str) -> int:
        return 0 if outcome == "no_qualify" else super().ante(stake, outcome)


@plant("payouts.ante-bonus", "The Ante Bonus is paid only on a win")
class BonusOnlyOnWin(ReferenceEngine):
    def ante_bonus(self, stake: int, player: Hand, outcome: str) -> int:
        return super().ante_bonus(stake, player, outcome) if outcome in ("player", "no_qualify") else 0


@plant("payouts.ante-bonus", "There is no Ante Bonus")
class NoBonus(ReferenceEngine):
    def ante_bonus(self, stake: int, player: Hand, outcome: str) -> int:
        return 0


class _Stacking(ReferenceEngine):
    table: str

    def odds(self, table: str, line: str) -> int | None:
        odds = super().odds(table, line)
        if odds is None or table != self.table:
            return odds
        return odds + sum(self.pays[table].get(lower, 0) for lower in _ALSO_MEETS.get(line, ()))


@plant("payouts.highest-only", "Pair Plus pays every line that a hand meets")
class PairPlusStacks(_Stacking):
    table = "pair_plus"


@plant("payouts.highest-only", "A straight flush also collects the Ante Bonus for a straight")
class BonusStacks(_Stacking):
    table = "ante_bonus"


@plant("payouts.pair-plus", "Pair Plus pays a flush 4 to 1, not 3")
class FlushPaysFour(ReferenceEngine):
    def odds(self, table: str, line: str) -> int | None:
        return 4 if (table, line) == ("pair_plus", "flush") else super().odds(table, line)


@plant("payouts.pair-plus", "A winning Pair Plus is unpaid when the dealer does not qualify")
class PairPlusNeedsQualifier(ReferenceEngine):
    def pair_plus(self, stake: int, player: Hand, outcome: str | None) -> int:
        won = super().pair_plus(stake, player, outcome)
        return min(won, 0) if outcome == "no_qualify" else won


@plant("payouts.pair-plus", "A-K-Q of spades alone is paid as a plain flush")
class SpadeRoyalUnderpaid(ReferenceEngine):
    def pair_plus(self, stake: int, player: Hand, outcome: str | None) -> int:
        if player.pay_line == "mini_royal" and player.cards[0][1] == "s":
            return self.side_bet("pair_plus", stake, "flush")
        return super().pair_plus(stake, player, outcome)


@plant("payouts.six-card-bonus", "Six Card Bonus overlooks a full house", printed=with_six_card_wagers)
class FullHouseOverlooked(ReferenceEngine):
    def six_card_bonus(self, stake: int, player: Hand, dealer: Hand, outcome: str | None) -> int:
        line = six_card_category(player.cards + dealer.cards).replace("full_house", "three_of_a_kind")
        return self.side_bet("six_card_bonus", stake, line)


@plant("payouts.prime", "Prime never looks at the dealer's colours", printed=with_six_card_wagers)
class PrimeIgnoresDealer(ReferenceEngine):
    def prime(self, stake: int, player: Hand, dealer: Hand, outcome: str | None) -> int:
        return self.side_bet("prime", stake, prime_category(player.cards, ()))


@plant("payouts.fold", "A fold is settled as a played hand")
class FoldIsPlayed(ReferenceEngine):
    def settle(self, player: Cards, dealer: Cards, bets: Money, decision: Decision | None) -> Money:
        return super().settle(player, dealer, bets, decision and "play")


@plant("payouts.fold", "A fold forfeits Pair Plus, which these rules pay")
class FoldLosesPairPlus(ReferenceEngine):
    def pair_plus(self, stake: int, player: Hand, outcome: str | None) -> int:
        return -stake if outcome == "fold" else super().pair_plus(stake, player, outcome)


@plant("payouts.fold", "Where the rules are silent, some folds get the Ante Bonus and some do not")
class FoldBonusBothWays(ReferenceEngine):
    def ante_bonus(self, stake: int, player: Hand, outcome: str) -> int:
        return super().ante_bonus(stake, player, "dealer" if player.category == "straight_flush" else outcome)


@plant("payouts.wagers-together", "A Pair Plus bet cancels the Ante Bonus")
class PairPlusCancelsBonus(ReferenceEngine):
    def lines(self, player: Hand, dealer: Hand, bets: Money, decision: Decision | None) -> Money:
        lines = super().lines(player, dealer, bets, decision)
        return lines | {"ante_bonus": 0} if {"ante", "pair_plus"} <= lines.keys() else lines


@plant("payouts.answers", "A fold throws")
class FoldThrows(ReferenceEngine):
    def play(self, stake: int, outcome: str) -> int:
        if outcome == "fold":
            raise KeyError("play")
        return super().play(stake, outcome)


@plant("payouts.answers", "The engine's process dies on three aces")
class ThreeAcesKill(ReferenceEngine):
    def ante_bonus(self, stake: int, player: Hand, outcome: str) -> int:
        if player.category == "three_of_a_kind" and player.cards[0][0] == "A":
            os._exit(1)
        return super().ante_bonus(stake, player, outcome)


class _Tiring(ReferenceEngine):
    lasts: int
    settled = 0

    def pair_plus(self, stake: int, player: Hand, outcome: str | None) -> int:
        self.settled += 1
        won = super().pair_plus(stake, player, outcome)
        return min(won, 0) if self.settled > self.lasts else won


@plant("payouts.repeatable", "Pair Plus stops paying after 65,535 bets")
class TiresEarly(_Tiring):
    lasts = 65_535


@plant("payouts.repeatable", "Pair Plus stops paying after a million bets", "standard")
class TiresLate(_Tiring):
    lasts = 1_000_000
