"""Faults at the live table."""

from contextlib import suppress

from tcpverify.game.cards import CARDS
from tcpverify.reference.engine import Money
from tcpverify.reference.table import Chip, ReferenceTable, Refused, Seat, require, total
from tcpverify.selftest.tables import (
    ANTE_NEEDED,
    ANY_ORDER,
    CASINO,
    LIMITED,
    MULTI_HAND,
    PAID_AT_DEAL,
    TIED,
    table_shelf,
)

shelf = table_shelf()
plant, swap = shelf.plant, shelf.swap


class _BettingFaults(ReferenceTable):
    @swap("undo", "table.controls", "Undo takes back the first chip, not the last")
    def undo_takes_first_chip(self) -> None:
        self.chips = self.chips[1:] + self.chips[:1]
        super().undo()

    @swap("clear", "table.controls", "Clear leaves the chips on Pair Plus")
    def clear_leaves_pair_plus(self) -> None:
        kept = [chip for chip in self.chips if chip.wager == "pair_plus"]
        super().clear()
        self.place(kept)

    @swap("repeat_bets", "table.controls", "Repeat bets also deals", printed=MULTI_HAND)
    def repeat_bets_deals(self) -> None:
        super().repeat_bets()
        self.deal()

    @swap("rebet_and_deal", "table.controls", "Rebet and deal drops Pair Plus from beside an Ante")
    def rebet_drops_pair_plus(self) -> None:
        self.deal_again([chip for chip in self.last_chips if chip.wager == "ante"] or self.last_chips)

    @swap("double_and_deal", "table.controls", "Double and deal doubles only the Ante")
    def doubles_ante_only(self) -> None:
        self.deal_again(self.last_chips + [chip for chip in self.last_chips if chip.wager == "ante"])

    @swap("new_bet", "table.controls", "New bet leaves the last round's bets on the layout")
    def new_bet_keeps_bets(self) -> None:
        super().new_bet()
        with suppress(Refused):
            self.repeat_bets()

    @swap("within_maximum", "table.limits", "The maximum is applied to a seat's spots together", printed=MULTI_HAND)
    def maximum_on_the_total(self, bets: Money) -> bool:
        return super().within_maximum({"ante": sum(bets.values())})

    @swap("within_maximum", "table.limits", "A spot takes one minor unit more than the maximum", printed=CASINO)
    def maximum_off_by_one(self, bets: Money) -> bool:
        return super().within_maximum({wager: stake - 1 for wager, stake in bets.items()})

    @swap("reaches_minimum", "table.limits", "Pair Plus is dealt below the minimum", printed=CASINO)
    def minimum_on_ante_only(self, bets: Money) -> bool:
        return super().reaches_minimum({wager: stake for wager, stake in bets.items() if wager == "ante"})

    @swap("within_maximum", "table.limits", "Doubling may pass the maximum", printed=LIMITED)
    def doubles_past_maximum(self, bets: Money) -> bool:
        return self.phase == "ended" or super().within_maximum(bets)

    @swap("affords", "table.refusals", "A bet may overdraw the wallet")
    def overdraft(self, amount: int) -> bool:
        return True

    @swap("is_amount", "table.refusals", "A negative chip is taken")
    def negative_chip(self, amount: int) -> bool:
        return amount != 0

    @swap("is_amount", "table.refusals", "A chip of nothing is taken")
    def zero_chip(self, amount: int) -> bool:
        return amount >= 0

    @swap("matches_ante", "table.refusals", "Pair Plus need not equal the Ante, though the rules say so", printed=TIED)
    def unequal_bets_dealt(self, bets: Money) -> bool:
        return True

    @swap("may_decide", "table.seats", "Hands must be decided in turn, though any order is allowed", printed=ANY_ORDER)
    def keeps_to_the_turn(self) -> list[Seat]:
        return self.undecided()[:1]

    @swap("chip", "table.refusals", "A bet can be raised after the cards are seen")
    def chip_after_the_deal(self, seat: int, wager: str, amount: int) -> None:
        if self.phase != "deciding":
            super().chip(seat, wager, amount)
            return
        bets = self.asked(seat).bets
        require(wager in bets and self.is_amount(amount) and self.affords(amount), "no such chip")
        self.balance -= amount
        bets[wager] += amount


@plant("table.refusals", "A chip refused as above the maximum still leaves the wallet", printed=MULTI_HAND)
class RefusedChipDebited(ReferenceTable):
    def check_chips(self, chips: list[Chip]) -> None:
        try:
            super().check_chips(chips)
        except Refused:
            self.balance -= total(chips) if self.affords(total(chips)) else 0
            raise


@plant("table.refusals", "A seat may decide before its turn", printed=MULTI_HAND)
class DecidesOutOfTurn(ReferenceTable):
    def asked(self, number: int) -> Seat:
        require(number in range(len(self.seats)) and self.seats[number] in self.undecided(), "no such hand")
        return self.seats[number]


@plant("table.refusals", "Pair Plus is dealt without the Ante that it needs", printed=ANTE_NEEDED)
class SideBetWithoutAnte(ReferenceTable):
    def has_needed_ante(self, bets: Money) -> bool:
        return True

    def settlement(self, seat: Seat) -> Money:
        if "ante" in seat.bets:
            return super().settlement(seat)
        won = self.engine.side_bet("pair_plus", seat.bets["pair_plus"], self.engine.pay_line(seat.cards))
        return {"pair_plus": won, "net": won}


@plant("table.play-bet", "The Play bet equals the Ante and Pair Plus together")
class PlayBetMatchesAll(ReferenceTable):
    def play_bet(self, seat: Seat) -> int:
        return sum(seat.bets.values())

    def settlement(self, seat: Seat) -> Money:
        result = super().settlement(seat)
        if seat.play_bet:
            more = result["play"] // seat.bets["ante"] * seat.play_bet - result["play"]
            result |= {"play": result["play"] + more, "net": result["net"] + more}
        return result


@plant("table.play-bet", "Every seat's Play bet equals the first Ante at the table", printed=MULTI_HAND)
class PlayBetOfFirstSeat(ReferenceTable):
    def play_bet(self, seat: Seat) -> int:
        return next(each.bets["ante"] for each in self.seats if "ante" in each.bets)


@plant("table.timing", "Pair Plus alone waits for a decision", printed=MULTI_HAND)
class PairPlusAloneWaits(ReferenceTable):
    def end_if_decided(self) -> None:
        if any("ante" in seat.bets for seat in self.seats):
            super().end_if_decided()

    def asked(self, number: int) -> Seat:
        require(self.undecided(), "no hand has an Ante")
        return super().asked(number)


@plant("table.timing", "Pair Plus is paid at the deal, though the rules say at the round's end", printed=MULTI_HAND)
class PairPlusPaidEarly(ReferenceTable):
    def pays_pair_plus_at_deal(self) -> bool:
        return True


@plant("table.timing", "Pair Plus is paid at the round's end, though the rules say at the deal", printed=PAID_AT_DEAL)
class PairPlusPaidLate(ReferenceTable):
    def pays_pair_plus_at_deal(self) -> bool:
        return False


class _RoundFaults(ReferenceTable):
    @swap("play", "table.wallet", "A repeated play pays the round again")
    def play_pays_twice(self, seat: int) -> None:
        if self.phase == "ended" and seat in range(len(self.seats)) and self.seats[seat].paid:
            self.balance += self.seats[seat].paid
        else:
            super().play(seat)

    @swap("pay", "table.wallet", "A winning seat is credited one minor unit less than it is shown")
    def table_short_changes(self, seat: Seat, amount: int) -> None:
        super().pay(seat, amount - (amount > seat.staked))

    @swap("play", "table.wallet", "The Play bet never leaves the wallet")
    def free_play_bet(self, seat: int) -> None:
        super().play(seat)
        self.balance += self.seats[seat].play_bet

    @swap("sent", "table.hidden-dealer", "The deal's message holds the dealer's cards, marked face down")
    def dealer_sent_face_down(self) -> dict[str, object]:
        return super().sent() | {"dealer": [{"card": card, "up": self.phase == "ended"} for card in self.dealer]}

    @swap("sent", "table.hidden-dealer", "The deal's message holds one of the dealer's cards")
    def one_dealer_card_sent(self) -> dict[str, object]:
        return super().sent() | {"preload": self.dealer[-1:]}


@plant("table.hidden-dealer", "The dealer's cards are shown once the first seat has decided", printed=MULTI_HAND)
class DealerShownEarly(ReferenceTable):
    def shown_dealer(self) -> list[str] | None:
        return self.dealer if any(seat.decision for seat in self.seats) else super().shown_dealer()


class _SeatFaults(ReferenceTable):
    @swap("fold", "table.seats", "A fold also folds the seats after it", printed=MULTI_HAND)
    def fold_spreads(self, seat: int) -> None:
        super().fold(seat)
        for other in self.undecided():
            other.decision = "fold"
            self.end_if_decided()

    @swap("settlement", "table.seats", "Each seat after the first meets a dealer hand of its own", printed=CASINO)
    def dealer_for_each_seat(self, seat: Seat) -> Money:
        if seat is self.in_play()[0]:
            return super().settlement(seat)
        dealer = self.draw([card for card in self.deck() if card not in seat.cards])
        return self.engine.settle(seat.cards, dealer, seat.bets, seat.decision)

    @swap("deal_cards", "table.seats", "Each seat is dealt from a deck of its own", printed=CASINO)
    def deck_for_each_seat(self, deck: list[str]) -> None:
        self.dealer = self.draw(deck)
        for seat in self.in_play():
            seat.cards = self.draw([card for card in self.deck() if card not in self.dealer])


@plant("table.whole-deck", "The last round's cards are left out of the next")
class LastCardsLeftOut(ReferenceTable):
    used: frozenset[str] = frozenset()

    def deal_cards(self, deck: list[str]) -> None:
        super().deal_cards([card for card in deck if card not in self.used])
        self.used = frozenset(self.dealer).union(*(seat.cards for seat in self.seats))


class _DeckAndVoidFaults(ReferenceTable):
    @swap("deck", "table.whole-deck", "The table's deck has lost its ace of spades", printed=CASINO)
    def table_lacks_a_card(self) -> list[str]:
        return [card for card in super().deck() if card != CARDS[-1]]

    @swap("refund", "table.void", "A void round keeps the stakes")
    def void_keeps_stakes(self, seat: Seat) -> int:
        return 0

    @swap("refund", "table.void", "A void round keeps the Play bets already made", printed=MULTI_HAND)
    def void_keeps_play_bet(self, seat: Seat) -> int:
        return super().refund(seat) - seat.play_bet

    @swap("refund", "table.void", "A void round still pays Pair Plus")
    def void_pays_pair_plus(self, seat: Seat) -> int:
        lines = self.engine.settle(seat.cards, self.dealer, seat.bets, "play")
        return super().refund(seat) + max(lines.get("pair_plus", 0), 0)

    @swap("fold", "table.answers", "A fold with no round in play throws")
    def idle_fold_throws(self, seat: int) -> None:
        self.undecided()[0].cards.sort()
        super().fold(seat)
