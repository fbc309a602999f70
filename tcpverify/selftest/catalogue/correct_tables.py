"""Correct tables, some in unusual styles. Each must pass."""

import secrets

from tcpverify.game.cards import CARD_NUMBERS
from tcpverify.reference.table import Chip, ReferenceTable, Seat, require, total
from tcpverify.selftest.tables import ANTE_NEEDED, CASINO, LIMITED, MULTI_HAND, PAID_AT_DEAL, table_shelf

shelf = table_shelf()
plant = shelf.plant

shelf.add("three-hands", None, "The reference table with three hands", printed=MULTI_HAND)
shelf.add("pair-plus-at-deal", None, "Pays Pair Plus at the deal, as its rules say", printed=PAID_AT_DEAL)


@plant(None, "Chips leave the wallet only at the deal", printed=LIMITED)
class DebitsAtTheDeal(ReferenceTable):
    def shown_balance(self) -> int:
        return self.balance + total(self.chips)


@plant(None, "Refuses at once a small chip, a lone side bet, or an Ante that cannot be played", printed=ANTE_NEEDED)
class RefusesAtOnce(ReferenceTable):
    def check_chips(self, chips: list[Chip]) -> None:
        super().check_chips(chips)
        self.check_deal(self.chips + chips)
        if antes := total([chip for chip in chips if chip.wager == "ante"]):
            antes += total([chip for chip in self.chips if chip.wager == "ante"])
            require(self.affords(total(chips) + antes), "too little is left for the Play bet")


@plant(None, "Shows no results, and no dealer's hand when no seat played", printed=CASINO)
class ShowsTheLeast(ReferenceTable):
    def shown_dealer(self) -> list[str] | None:
        return super().shown_dealer() if any(seat.play_bet for seat in self.seats) else None

    def shown_seat(self, seat: Seat) -> dict[str, object]:
        return {key: value for key, value in super().shown_seat(seat).items() if key != "result"}


@plant(None, "Sends random tokens, which may spell a card, and the last round's dealer hand")
class SendsTokens(ReferenceTable):
    history: tuple[str, ...] = ()

    def start_betting(self) -> None:
        self.history = tuple(self.dealer) or self.history
        super().start_betting()

    def sent(self) -> dict[str, object]:
        tokens = {"session": secrets.token_urlsafe(48), "round": secrets.token_hex(32), "frame": secrets.randbelow(52)}
        return super().sent() | tokens | {"history": self.history}


@plant(None, "Pays Pair Plus at the deal where the rules are silent, sorts hands, and allows an idle undo or clear")
class Easygoing(ReferenceTable):
    def pays_pair_plus_at_deal(self) -> bool:
        return True

    def draw(self, deck: list[str]) -> list[str]:
        return sorted(super().draw(deck), key=CARD_NUMBERS.__getitem__)

    def undo(self) -> None:
        if self.chips or self.phase != "betting":
            super().undo()

    def clear(self) -> None:
        if self.chips or self.phase != "betting":
            super().clear()
