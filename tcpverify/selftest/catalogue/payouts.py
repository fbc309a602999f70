"""Faults in what a deal pays."""

import os

from tcpverify.game.prizes import Entry
from tcpverify.game.wagers import Decision
from tcpverify.reference.engine import Cards, Hand, Money, ReferenceEngine
from tcpverify.reference.ranks import RANK_VALUES, prime_category, ranks_of, six_card_category
from tcpverify.selftest.planted import RULES, Edited, Shelf

shelf = Shelf(one_finding=True, areas=("payouts",))
plant, swap = shelf.plant, shelf.swap

_QUEEN = RANK_VALUES["Q"]
_ALSO_MEETS = {
    "mini_royal": ("straight", "flush"),
    "straight_flush": ("straight", "flush"),
    "three_of_a_kind": ("pair",),
}
_SIX_CARD_ODDS = {"three_of_a_kind": 5, "straight": 10, "flush": 15, "full_house": 25}
_SIX_CARD_ODDS |= {"four_of_a_kind": 50, "straight_flush": 200, "royal_flush": 1000}
ALL_WAGERS = Edited(pays={"six_card_bonus": _SIX_CARD_ODDS, "prime": {"three_cards": 3, "six_cards": 4}}, claims=[])


class _TieFaults(ReferenceEngine):
    @swap("showdown", "payouts.ties", "A tie loses", areas=RULES)
    def tie_loses(self, player: Hand, dealer: Hand) -> str:
        return super().showdown(player, dealer).replace("push", "dealer")

    @swap("showdown", "payouts.ties", "A tie wins")
    def tie_wins(self, player: Hand, dealer: Hand) -> str:
        return super().showdown(player, dealer).replace("push", "player")


@plant("payouts.showdown", "Returned stakes are counted as winnings")
class StakesAsWinnings(ReferenceEngine):
    def ante(self, stake: int, outcome: str) -> int:
        return 2 * stake if outcome in ("player", "no_qualify") else super().ante(stake, outcome)

    def play(self, stake: int, outcome: str) -> int:
        return 2 * stake if outcome == "player" else super().play(stake, outcome)


class _PayFaults(ReferenceEngine):
    def stacked(self, table: str, line: str) -> Entry | None:
        odds = super().odds(table, line)
        met = _ALSO_MEETS.get({"spade_royal": "mini_royal", "three_aces": "three_of_a_kind"}.get(line, line), ())
        lesser = sum(self.prize(1, self.pays[table].get(lower, 0)) for lower in met)
        return None if odds is None else self.prize(1, odds) + lesser

    @swap("qualifies", "payouts.dealer-qualifies", "The dealer qualifies with jack-high")
    def jack_qualifies(self, cards: Cards) -> bool:
        return ranks_of(cards)[0] == _QUEEN - 1 or super().qualifies(cards)

    @swap("qualifies", "payouts.dealer-qualifies", "The dealer needs king-high")
    def king_needed(self, cards: Cards) -> bool:
        return self.category(cards) != "high_card" or ranks_of(cards)[0] > _QUEEN

    @swap("qualifies", "payouts.dealer-qualifies", "The least qualifying hand, Q-3-2, does not qualify")
    def least_queen_fails(self, cards: Cards) -> bool:
        return self.strength(cards) > (0, _QUEEN, 3, 2)

    @swap("qualifies", "payouts.dealer-qualifies", "The best hand that should not qualify, J-10-8, does")
    def best_jack_qualifies(self, cards: Cards) -> bool:
        return self.strength(cards) >= (0, _QUEEN - 1, 10, 8)

    @swap("qualifies", "payouts.dealer-qualifies", "Even a pair or better needs a queen, king or ace to qualify")
    def low_pairs_do_not_qualify(self, cards: Cards) -> bool:
        return ranks_of(cards)[0] >= _QUEEN

    @swap("showdown", "payouts.dealer-qualifies", "A dealer who does not qualify still wins with the better hand")
    def unqualified_is_compared(self, player: Hand, dealer: Hand) -> str:
        return "dealer" if self.order(player, dealer) < 0 else super().showdown(player, dealer)

    @swap("ante", "payouts.dealer-qualifies", "The Ante is lost when the dealer does not qualify")
    def unqualified_takes_ante(self, stake: int, outcome: str) -> int:
        return -stake if outcome == "no_qualify" else super().ante(stake, outcome)

    @swap("ante", "payouts.dealer-qualifies", "The Ante is pushed when the dealer does not qualify")
    def unqualified_pushes_ante(self, stake: int, outcome: str) -> int:
        return 0 if outcome == "no_qualify" else super().ante(stake, outcome)

    @swap("ante_bonus", "payouts.ante-bonus", "The Ante Bonus is paid only on a win")
    def bonus_only_on_win(self, stake: int, player: Hand, outcome: str) -> int:
        return super().ante_bonus(stake, player, outcome) if outcome in ("player", "no_qualify") else 0

    @swap("ante_bonus", "payouts.ante-bonus", "There is no Ante Bonus")
    def no_bonus(self, stake: int, player: Hand, outcome: str) -> int:
        return 0

    @swap("odds", "payouts.highest-only", "Pair Plus pays every line that a hand meets")
    def pair_plus_stacks(self, table: str, line: str) -> Entry | None:
        return self.stacked(table, line) if table == "pair_plus" else super().odds(table, line)

    @swap("odds", "payouts.highest-only", "A straight flush also collects the Ante Bonus for a straight")
    def bonus_stacks(self, table: str, line: str) -> Entry | None:
        return self.stacked(table, line) if table == "ante_bonus" else super().odds(table, line)

    @swap("odds", "payouts.pair-plus", "Pair Plus pays a flush 4 to 1, not 3")
    def flush_pays_four(self, table: str, line: str) -> Entry | None:
        return 4 if (table, line) == ("pair_plus", "flush") else super().odds(table, line)

    @swap("pair_plus", "payouts.pair-plus", "A winning Pair Plus is unpaid when the dealer does not qualify")
    def pair_plus_needs_qualifier(self, stake: int, player: Hand, outcome: str | None) -> int:
        won = super().pair_plus(stake, player, outcome)
        return min(won, 0) if outcome == "no_qualify" else won

    @swap("pair_plus", "payouts.pair-plus", "A-K-Q of spades alone is paid as a plain flush")
    def spade_royal_underpaid(self, stake: int, player: Hand, outcome: str | None) -> int:
        if player.pay_line == "spade_royal":
            return self.side_bet("pair_plus", stake, "flush")
        return super().pair_plus(stake, player, outcome)

    @swap("six_card_bonus", "payouts.six-card-bonus", "Six Card Bonus overlooks a full house", printed=ALL_WAGERS)
    def full_house_overlooked(self, stake: int, player: Hand, dealer: Hand, outcome: str | None) -> int:
        line = six_card_category(player.cards + dealer.cards).replace("full_house", "three_of_a_kind")
        return self.side_bet("six_card_bonus", stake, line)

    @swap("prime", "payouts.prime", "Prime never looks at the dealer's colours", printed=ALL_WAGERS)
    def prime_ignores_dealer(self, stake: int, player: Hand, dealer: Hand, outcome: str | None) -> int:
        return self.side_bet("prime", stake, prime_category(player.cards, ()))

    @swap("settle", "payouts.fold", "A fold is settled as a played hand")
    def fold_is_played(self, player: Cards, dealer: Cards, bets: Money, decision: Decision | None) -> Money:
        return super().settle(player, dealer, bets, decision and "play")

    @swap("pair_plus", "payouts.fold", "A fold forfeits Pair Plus, which these rules pay")
    def fold_loses_pair_plus(self, stake: int, player: Hand, outcome: str | None) -> int:
        return -stake if outcome == "fold" else super().pair_plus(stake, player, outcome)

    @swap("ante_bonus", "payouts.fold", "Where the rules are silent, some folds get the Ante Bonus and some do not")
    def fold_bonus_both_ways(self, stake: int, player: Hand, outcome: str) -> int:
        return super().ante_bonus(stake, player, "dealer" if player.category == "straight_flush" else outcome)

    @swap("lines", "payouts.wagers-together", "A Pair Plus bet cancels the Ante Bonus")
    def pair_plus_cancels_bonus(self, player: Hand, dealer: Hand, bets: Money, decision: Decision | None) -> Money:
        lines = super().lines(player, dealer, bets, decision)
        return lines | {"ante_bonus": 0} if {"ante", "pair_plus"} <= lines.keys() else lines

    @swap("play", "payouts.answers", "A fold throws")
    def fold_throws(self, stake: int, outcome: str) -> int:
        if outcome == "fold":
            raise KeyError("play")
        return super().play(stake, outcome)

    @swap("ante_bonus", "payouts.answers", "The engine's process dies on three aces")
    def three_aces_kill(self, stake: int, player: Hand, outcome: str) -> int:
        if player.category == "three_of_a_kind" and player.cards[0][0] == "A":
            os._exit(1)
        return super().ante_bonus(stake, player, outcome)


@plant("payouts.repeatable", "Pair Plus stops paying after 65,535 bets")
class TiresEarly(ReferenceEngine):
    lasts, settled = 65_535, 0

    def pair_plus(self, stake: int, player: Hand, outcome: str | None) -> int:
        self.settled += 1
        won = super().pair_plus(stake, player, outcome)
        return min(won, 0) if self.settled > self.lasts else won


@plant("payouts.repeatable", "Pair Plus stops paying after a million bets", "standard")
class TiresLate(TiresEarly):
    lasts = 1_000_000
