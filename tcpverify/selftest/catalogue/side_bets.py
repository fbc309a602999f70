"""Faults in the Mini Royal, the six-card wagers, the cap on payouts and the floor on return."""

from functools import partial

from tcpverify.game.spec import Claim
from tcpverify.reference.engine import Cards, Hand, Money, ReferenceEngine
from tcpverify.reference.ranks import ranks_of
from tcpverify.selftest.planted import Edited, Shelf

shelf = Shelf(one_finding=True, areas=("payouts",), printed=Edited("six-card-royal"), offers=("settle",))
swap = shelf.swap


class _SideBetFaults(ReferenceEngine):
    @swap("pay_line", "payouts.pair-plus", "A Mini Royal is paid as any straight flush")
    def no_mini_royal(self, cards: Cards) -> str:
        return self.category(cards)

    @swap("six_card_bonus", "payouts.six-card-bonus", "A-2-3-4-5 of one suit is only a flush in the Six Card Bonus")
    def steel_wheel_missed(self, stake: int, player: Hand, dealer: Hand, outcome: str | None) -> int:
        suits = ([card for card in player.cards + dealer.cards if card[1] == suit] for suit in "cdhs")
        if any(set(ranks_of(cards)) == {14, 2, 3, 4, 5} for cards in suits):
            return self.side_bet("six_card_bonus", stake, "flush")
        return super().six_card_bonus(stake, player, dealer, outcome)

    @swap("six_card_bonus", "payouts.fold", "The Six Card Bonus is lost after a fold")
    def fold_loses_six_card_bonus(self, stake: int, player: Hand, dealer: Hand, outcome: str | None) -> int:
        return -stake if outcome == "fold" else super().six_card_bonus(stake, player, dealer, outcome)

    @swap("capped", "payouts.cap", "The printed cap is not applied")
    def cap_ignored(self, lines: Money, most: int) -> Money:
        return lines

    @swap("capped", "payouts.cap", "The cap is half the printed one")
    def cap_halved(self, lines: Money, most: int) -> Money:
        return super().capped(lines, most // 2)


_HIGH_FLOOR = Edited(minimum_return="95%")
_LOW_CAP = Edited("six-card-royal", limits={"max_payout": 500_000})
_WRONG_BASIS = Edited(claims=[Claim("97.99%", "ante", "initial")])

misprint = partial(shelf.add, areas=("rtp",))
misprint("return-below-floor", "rtp.floor", "Pair Plus returns less than the spec's floor", printed=_HIGH_FLOOR)
misprint("cap-breaks-floor", "rtp.floor", "At the top stake the cap takes a return below the floor", printed=_LOW_CAP)
misprint("claim-on-wrong-basis", "rtp.claim", "A return per total staked is printed as per Ante", printed=_WRONG_BASIS)
