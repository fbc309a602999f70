"""Faults in the rules that only some casinos offer, and correct engines for two such games."""

import math
from ctypes import c_int32
from fractions import Fraction
from functools import partial

from tcpverify.game.prizes import METER, Entry, Fixed
from tcpverify.reference.engine import ACE_TWO_THREE, Cards, Hand, Money, ReferenceEngine
from tcpverify.reference.ranks import ranks_of
from tcpverify.selftest.planted import RULES, Edited, Shelf

shelf = Shelf(one_finding=True, areas=("payouts",), offers=("settle",))
swap = shelf.swap

_edited = partial(Edited, claims=[], examples=[])
_PROGRESSIVE, _BRAG = Edited("progressive-table"), Edited("three-card-brag")
_SPADE_ROYAL = _edited(pays={"ante_bonus": {"spade_royal": 50}})
_THREE_ACES = _edited(pays={"pair_plus": {"three_aces": 50}})
_PAIR_PUSHES = _edited(pays={"pair_plus": {"pair": 0}})
_FRACTION = _edited(pays={"ante_bonus": {"straight": "3 to 2"}})
_ROUNDED = _edited(pays=_FRACTION.changes["pays"], rules={"rounding": "nearest", "rounding_unit": 25})
_SUPER_ROYAL = _edited("six-card-royal", pays={"six_card_bonus": {"super_royal": Fixed(1_000_000)}})
_WHOLE_HAND = _edited(rules={"dealer_qualifies": "Q-6-4"})
_IF_HIGHER = _edited(rules={"dealer_not_qualified": "ante_wins_if_higher"})
_BONUS_ON_A_WIN = _edited(rules={"ante_bonus_paid": "win_or_not_qualified", "ante_bonus_on_fold": "lost"})
_HAND_CAP = _edited(limits={"min": 100, "max": 10_000, "max_hand_payout": 60_000})
_SETS_METER = ("settle", "set_meter")
_in_brag = partial(swap, printed=_BRAG, areas=("hands",), offers=("compare",))


class _BragFaults(ReferenceEngine):
    @_in_brag("category_rank", "hands.ordering", "In Brag, a straight flush beats three of a kind")
    def brag_in_poker_order(self, category: str) -> int:
        return super().category_rank(category) + 2 * (category == "straight_flush")

    @_in_brag("tie_breakers", "hands.ordering", "In Brag, 3-3-3 is not the best hand")
    def threes_not_best(self, cards: Cards, category: str) -> list[int]:
        return ranks_of(cards) if category == "three_of_a_kind" else super().tie_breakers(cards, category)

    @_in_brag("tie_breakers", "hands.ace-low-straight", "In Brag, A-2-3 ranks below A-K-Q")
    def low_straight_not_best(self, cards: Cards, category: str) -> list[int]:
        return ACE_TWO_THREE if ranks_of(cards) == ACE_TWO_THREE else super().tie_breakers(cards, category)


class _PrizeFaults(ReferenceEngine):
    @swap("odds", "payouts.ante-bonus", "A-K-Q of spades misses its own Ante Bonus", printed=_SPADE_ROYAL)
    def no_spade_royal(self, table: str, line: str) -> Entry | None:
        return super().odds(table, line.replace("spade_royal", "mini_royal"))

    @swap("odds", "payouts.pair-plus", "Three aces are paid as any three of a kind", printed=_THREE_ACES)
    def no_three_aces(self, table: str, line: str) -> Entry | None:
        return super().odds(table, line.replace("three_aces", "three_of_a_kind"))

    @swap("side_bet", "payouts.pair-plus", "A pair that should push is lost", printed=_PAIR_PUSHES)
    def push_is_lost(self, wager: str, stake: int, line: str) -> int:
        return super().side_bet(wager, stake, line) or -stake

    @swap("prize", "payouts.ante-bonus", "Odds of 3 to 2 are cut to 1 to 1", printed=_FRACTION)
    def odds_cut_to_whole(self, stake: int, entry: Entry) -> int:
        return super().prize(1, entry) * stake

    @swap("rounded", "payouts.rounding", "A win at 3 to 2 is rounded down, not to the nearest 0.25", printed=_ROUNDED)
    def rounds_down(self, win: Fraction) -> int:
        return math.floor(win / 25) * 25

    @swap("prize", "payouts.six-card-bonus", "A fixed prize grows with the stake", printed=_SUPER_ROYAL)
    def fixed_prize_scaled(self, stake: int, entry: Entry) -> int:
        return entry.fixed // 1000 * stake if isinstance(entry, Fixed) else super().prize(stake, entry)

    @swap("capped_together", "payouts.cap", "The cap on a hand is put on each line", printed=_HAND_CAP)
    def hand_cap_by_line(self, lines: Money, most: int) -> Money:
        return self.capped(lines, most)


class _EndingFaults(ReferenceEngine):
    @swap("qualifies", "payouts.dealer-qualifies", "Any queen-high qualifies, not Q-6-4", printed=_WHOLE_HAND)
    def any_queen_qualifies(self, cards: Cards) -> bool:
        return self.reaches(cards, "Q")

    @swap("unqualified_ante", "payouts.dealer-qualifies", "The Ante wins without the higher hand", printed=_IF_HIGHER)
    def lower_hand_wins_ante(self, stake: int, player: Hand, dealer: Hand) -> int:
        return stake

    @swap("earns_bonus", "payouts.ante-bonus", "A bonus that needs a win is paid on a loss", printed=_BONUS_ON_A_WIN)
    def bonus_without_a_win(self, outcome: str) -> bool:
        return True


class _ProgressiveFaults(ReferenceEngine):
    @swap("progressive", "payouts.progressive", "The stake comes back beside the meter", printed=_PROGRESSIVE)
    def stake_beside_meter(self, stake: int, player: Hand, outcome: str | None) -> int:
        wins_the_meter = self.odds("progressive", player.pay_line) == METER
        return super().progressive(stake, player, outcome) + stake * wins_the_meter

    @swap("set_meter", "payouts.progressive", "The meter overflows 32 bits", printed=_PROGRESSIVE, offers=_SETS_METER)
    def meter_overflows(self, amount: int) -> None:
        super().set_meter(c_int32(amount).value)


correct = Shelf(areas=(*RULES, "rtp"))
correct.add("brag", None, "Plays Three Card Brag", printed=_BRAG, offers=("settle", "compare"))
correct.add("progressive", None, "Takes a progressive, at any meter", printed=_PROGRESSIVE, offers=_SETS_METER)
