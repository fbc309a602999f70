"""Faults at the live table."""

from contextlib import suppress

from tcpverify.game.cards import CARDS
from tcpverify.reference.engine import Money
from tcpverify.reference.table import Chip, ReferenceTable, Refused, Seat, require, total
from tcpverify.selftest.tables import ante_needed, casino_table, multi_hand, paid_at_deal, stud_with_limits, table_shelf

shelf = table_shelf()
plant = shelf.plant


@plant("table.controls", "Undo takes back the first chip, not the last")
class UndoTakesFirstChip(ReferenceTable):
    def undo(self) -> None:
        self.chips = self.chips[1:] + self.chips[:1]
        super().undo()


@plant("table.controls", "Clear leaves the chips on Pair Plus")
class ClearLeavesPairPlus(ReferenceTable):
    def clear(self) -> None:
        kept = [chip for chip in self.chips if chip.wager == "pair_plus"]
        super().clear()
        self.place(kept)


@plant("table.controls", "Repeat bets also deals", printed=multi_hand)
class RepeatBetsDeals(ReferenceTable):
    def repeat_bets(self) -> None:
        super().repeat_bets()
        self.deal()


@plant("table.controls", "Rebet and deal drops Pair Plus from beside an Ante")
class RebetDropsPairPlus(ReferenceTable):
    def rebet_and_deal(self) -> None:
        self.deal_again([chip for chip in self.last_chips if chip.wager == "ante"] or self.last_chips)


@plant("table.controls", "Double and deal doubles only the Ante")
class DoublesAnteOnly(ReferenceTable):
    def double_and_deal(self) -> None:
        self.deal_again(self.last_chips + [chip for chip in self.last_chips if chip.wager == "ante"])


@plant("table.controls", "New bet leaves the last round's bets on the layout")
class NewBetKeepsBets(ReferenceTable):
    def new_bet(self) -> None:
        super().new_bet()
        with suppress(Refused):
            self.repeat_bets()


@plant("table.limits", "The maximum is applied to a seat's spots together", printed=multi_hand)
class MaximumOnTheTotal(ReferenceTable):
    def within_maximum(self, bets: Money) -> bool:
        return super().within_maximum({"all": sum(bets.values())})


@plant("table.limits", "A spot takes one minor unit more than the maximum", printed=casino_table)
class MaximumOffByOne(ReferenceTable):
    def within_maximum(self, bets: Money) -> bool:
        return super().within_maximum({wager: stake - 1 for wager, stake in bets.items()})


@plant("table.limits", "Pair Plus is dealt below the minimum", printed=casino_table)
class MinimumOnAnteOnly(ReferenceTable):
    def reaches_minimum(self, bets: Money) -> bool:
        return super().reaches_minimum({wager: stake for wager, stake in bets.items() if wager == "ante"})


@plant("table.limits", "Doubling may pass the maximum", printed=stud_with_limits)
class DoublesPastMaximum(ReferenceTable):
    def within_maximum(self, bets: Money) -> bool:
        return self.phase == "ended" or super().within_maximum(bets)


@plant("table.refusals", "A bet may overdraw the wallet")
class Overdraft(ReferenceTable):
    def affords(self, amount: int) -> bool:
        return True


@plant("table.refusals", "A negative chip is taken")
class NegativeChip(ReferenceTable):
    def is_amount(self, amount: int) -> bool:
        return amount != 0


@plant("table.refusals", "A chip of nothing is taken")
class ZeroChip(ReferenceTable):
    def is_amount(self, amount: int) -> bool:
        return amount >= 0


@plant("table.refusals", "A bet can be raised after the cards are seen")
class ChipAfterTheDeal(ReferenceTable):
    def chip(self, seat: int, wager: str, amount: int) -> None:
        if self.phase != "deciding":
            super().chip(seat, wager, amount)
            return
        bets = self.asked(seat).bets
        require(wager in bets and self.is_amount(amount) and self.affords(amount), "no such chip")
        self.balance -= amount
        bets[wager] += amount


@plant("table.refusals", "A chip refused as above the maximum still leaves the wallet", printed=multi_hand)
class RefusedChipDebited(ReferenceTable):
    def check_chips(self, chips: list[Chip]) -> None:
        try:
            super().check_chips(chips)
        except Refused:
            self.balance -= total(chips) if self.affords(total(chips)) else 0
            raise


@plant("table.refusals", "A seat may decide before its turn", printed=multi_hand)
class DecidesOutOfTurn(ReferenceTable):
    def asked(self, number: int) -> Seat:
        require(number in range(len(self.seats)) and self.seats[number] in self.undecided(), "no such hand")
        return self.seats[number]


@plant("table.refusals", "Pair Plus is dealt without the Ante that it needs", printed=ante_needed)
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


@plant("table.play-bet", "Every seat's Play bet equals the first Ante at the table", printed=multi_hand)
class PlayBetOfFirstSeat(ReferenceTable):
    def play_bet(self, seat: Seat) -> int:
        return next(each.bets["ante"] for each in self.seats if "ante" in each.bets)


@plant("table.timing", "Pair Plus alone waits for a decision", printed=multi_hand)
class PairPlusAloneWaits(ReferenceTable):
    def end_if_decided(self) -> None:
        if any("ante" in seat.bets for seat in self.seats):
            super().end_if_decided()

    def asked(self, number: int) -> Seat:
        require(self.undecided(), "no hand has an Ante")
        return super().asked(number)


@plant("table.timing", "Pair Plus is paid at the deal, though the rules say at the round's end", printed=multi_hand)
class PairPlusPaidEarly(ReferenceTable):
    def pays_pair_plus_at_deal(self) -> bool:
        return True


@plant("table.timing", "Pair Plus is paid at the round's end, though the rules say at the deal", printed=paid_at_deal)
class PairPlusPaidLate(ReferenceTable):
    def pays_pair_plus_at_deal(self) -> bool:
        return False


@plant("table.wallet", "A repeated play pays the round again")
class PlayPaysTwice(ReferenceTable):
    def play(self, seat: int) -> None:
        if self.phase == "ended" and seat in range(len(self.seats)) and self.seats[seat].paid:
            self.balance += self.seats[seat].paid
        else:
            super().play(seat)


@plant("table.wallet", "A winning seat is credited one minor unit less than it is shown")
class TableShortChanges(ReferenceTable):
    def pay(self, seat: Seat, amount: int) -> None:
        super().pay(seat, amount - (amount > seat.staked))


@plant("table.wallet", "The Play bet never leaves the wallet")
class FreePlayBet(ReferenceTable):
    def play(self, seat: int) -> None:
        super().play(seat)
        self.balance += self.seats[seat].play_bet


@plant("table.hidden-dealer", "The deal's message holds the dealer's cards, marked face down")
class DealerSentFaceDown(ReferenceTable):
    def sent(self) -> dict[str, object]:
        return super().sent() | {"dealer": [{"card": card, "up": self.phase == "ended"} for card in self.dealer]}


@plant("table.hidden-dealer", "The deal's message holds one of the dealer's cards")
class OneDealerCardSent(ReferenceTable):
    def sent(self) -> dict[str, object]:
        return super().sent() | {"preload": self.dealer[-1:]}


@plant("table.hidden-dealer", "The dealer's cards are shown once the first seat has decided", printed=multi_hand)
class DealerShownEarly(ReferenceTable):
    def shown_dealer(self) -> list[str] | None:
        return self.dealer if any(seat.decision for seat in self.seats) else super().shown_dealer()


@plant("table.seats", "A fold also folds the seats after it", printed=multi_hand)
class FoldSpreads(ReferenceTable):
    def fold(self, seat: int) -> None:
        super().fold(seat)
        for other in self.undecided():
            other.decision = "fold"
            self.end_if_decided()


@plant("table.seats", "Each seat after the first meets a dealer hand of its own", printed=casino_table)
class DealerForEachSeat(ReferenceTable):
    def settlement(self, seat: Seat) -> Money:
        if seat is self.in_play()[0]:
            return super().settlement(seat)
        dealer = self.draw([card for card in self.deck() if card not in seat.cards])
        return self.engine.settle(seat.cards, dealer, seat.bets, seat.decision)


@plant("table.seats", "Each seat is dealt from a deck of its own", printed=casino_table)
class DeckForEachSeat(ReferenceTable):
    def deal_cards(self, deck: list[str]) -> None:
        self.dealer = self.draw(deck)
        for seat in self.in_play():
            seat.cards = self.draw([card for card in self.deck() if card not in self.dealer])


@plant("table.whole-deck", "The last round's cards are left out of the next")
class LastCardsLeftOut(ReferenceTable):
    used: frozenset[str] = frozenset()

    def deal_cards(self, deck: list[str]) -> None:
        super().deal_cards([card for card in deck if card not in self.used])
        self.used = frozenset(self.dealer).union(*(seat.cards for seat in self.seats))


@plant("table.whole-deck", "The table's deck has lost its ace of spades", printed=casino_table)
class TableLacksACard(ReferenceTable):
    def deck(self) -> list[str]:
        return [card for card in super().deck() if card != CARDS[-1]]


@plant("table.void", "A void round keeps the stakes")
class VoidKeepsStakes(ReferenceTable):
    def refund(self, seat: Seat) -> int:
        return 0


@plant("table.void", "A void round keeps the Play bets already made", printed=multi_hand)
class VoidKeepsPlayBet(ReferenceTable):
    def refund(self, seat: Seat) -> int:
        return super().refund(seat) - seat.play_bet


@plant("table.void", "A void round still pays Pair Plus")
class VoidPaysPairPlus(ReferenceTable):
    def refund(self, seat: Seat) -> int:
        lines = self.engine.settle(seat.cards, self.dealer, seat.bets, "play")
        return super().refund(seat) + max(lines.get("pair_plus", 0), 0)


@plant("table.answers", "A fold with no round in play throws")
class IdleFoldThrows(ReferenceTable):
    def fold(self, seat: int) -> None:
        self.undecided()[0].cards.sort()
        super().fold(seat)
