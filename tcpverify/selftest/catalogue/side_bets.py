"""Faults in the Mini Royal, the six-card wagers, the cap on payouts and the floor on return."""

from msgspec.structs import replace

from tcpverify.game.loader import load_spec
from tcpverify.game.spec import Claim, Spec
from tcpverify.reference.engine import Cards, Hand, Money, ReferenceEngine
from tcpverify.reference.ranks import ranks_of
from tcpverify.selftest.planted import Shelf


def _royal() -> Spec:
    return load_spec("six-card-royal").spec


def _floor_above_pair_plus() -> Spec:
    return replace(load_spec().spec, minimum_return="95%")


def _floor_broken_by_the_cap() -> Spec:
    return replace(_royal(), limits=replace(_royal().limits, max_payout=500_000))


def _claim_on_the_wrong_basis() -> Spec:
    return replace(load_spec().spec, claims=(Claim("97.99%", "ante", "initial"),))


shelf = Shelf(one_finding=True, areas=("payouts",), printed=_royal, offers=("settle",))
plant = shelf.plant


@plant("payouts.pair-plus", "A Mini Royal is paid as any straight flush")
class NoMiniRoyal(ReferenceEngine):
    def pay_line(self, cards: Cards) -> str:
        return self.category(cards)


@plant("payouts.six-card-bonus", "A-2-3-4-5 of one suit is only a flush in the Six Card Bonus")
class SteelWheelMissed(ReferenceEngine):
    def six_card_bonus(self, stake: int, player: Hand, dealer: Hand, outcome: str | None) -> int:
        suits = ([card for card in player.cards + dealer.cards if card[1] == suit] for suit in "cdhs")
        if any(set(ranks_of(cards)) == {14, 2, 3, 4, 5} for cards in suits):
            return self.side_bet("six_card_bonus", stake, "flush")
        return super().six_card_bonus(stake, player, dealer, outcome)


@plant("payouts.fold", "The Six Card Bonus is lost after a fold")
class FoldLosesSixCardBonus(ReferenceEngine):
    def six_card_bonus(self, stake: int, player: Hand, dealer: Hand, outcome: str | None) -> int:
        return -stake if outcome == "fold" else super().six_card_bonus(stake, player, dealer, outcome)


@plant("payouts.cap", "The printed cap is not applied")
class CapIgnored(ReferenceEngine):
    def capped(self, lines: Money, most: int) -> Money:
        return lines


@plant("payouts.cap", "The cap is half the printed one")
class CapHalved(ReferenceEngine):
    def capped(self, lines: Money, most: int) -> Money:
        return super().capped(lines, most // 2)


for name, catcher, what, printed in (
    ("return-below-floor", "rtp.floor", "Pair Plus returns less than the spec's floor", _floor_above_pair_plus),
    (
        "cap-breaks-floor",
        "rtp.floor",
        "At the top stake the cap takes a return below the floor",
        _floor_broken_by_the_cap,
    ),
    (
        "claim-on-wrong-basis",
        "rtp.claim",
        "A return per total staked is printed as per Ante",
        _claim_on_the_wrong_basis,
    ),
):
    shelf.add(name, catcher, what, areas=("rtp",), printed=printed)
