"""Correct tables, some in unusual styles. Each must pass."""

import secrets

from tcpverify.game.cards import CARD_NUMBERS
from tcpverify.game.spec import Spec
from tcpverify.reference.engine import ReferenceEngine
from tcpverify.reference.table import Chip, ReferenceTable, Seat, require, total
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
plant = shelf.plant

shelf.add("three-hands", None, "The reference table with three hands", printed=MULTI_HAND)
shelf.add("pair-plus-at-deal", None, "Pays Pair Plus at the deal, as its rules say", printed=PAID_AT_DEAL)
shelf.add("pair-plus-equals-ante", None, "Pair Plus must equal the Ante, as its rules say", printed=TIED)
shelf.add("decides-in-any-order", None, "Hands are decided in any order, as its rules say", printed=ANY_ORDER)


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


@plant(None, "Takes any chip, and all its bets with the deal, where it refuses a bad one", printed=CASINO)
class TakesBetsWithTheDeal(ReferenceTable):
    offered: tuple[Chip, ...] = ()

    def chip(self, seat: int, wager: str, amount: int) -> None:
        self.offered += (Chip(seat, wager, amount),)

    def deal(self) -> None:
        offered, self.offered = self.layout(list(self.offered)), ()
        chips = [Chip(n, wager, stake) for n, seat in enumerate(offered) for wager, stake in seat.bets.items() if stake]
        require(self.phase != "deciding" and all(self.is_amount(chip.amount) for chip in chips), "no such bet")
        self.check_chips(chips)
        self.check_deal(chips)
        self.place(chips)
        self.start_round()

    def view(self) -> dict[str, object]:
        pending = self.offered and self.phase != "deciding"
        return super().view() | ({"seats": [*map(self.shown_seat, self.layout([*self.offered]))]} if pending else {})


@plant(None, "Does the same, shows no bet before the deal, and declares it", printed=CASINO)
class DeclaresBetsWithTheDeal(TakesBetsWithTheDeal):
    table_bets = "with_deal"

    def view(self) -> dict[str, object]:
        return ReferenceTable.view(self)


@plant(None, "Tops a spot up to its maximum, by a chip or by doubling", printed=LIMITED)
class TopsUpToTheMaximum(ReferenceTable):
    def chip(self, seat: int, wager: str, amount: int) -> None:
        held = sum(chip.amount for chip in self.chips if chip[:2] == (seat, wager))
        super().chip(seat, wager, min(amount, (self.maximum(wager) or 0) - held))

    def double_and_deal(self) -> None:
        bets = [(n, *bet) for n, seat in enumerate(self.layout(self.last_chips)) for bet in seat.bets.items()]
        self.deal_again([Chip(n, wager, min(2 * stake, self.maximum(wager) or 0)) for n, wager, stake in bets])


@plant(None, "Every session starts with 1,000.00, whatever is asked for", printed=CASINO)
class FixedOpeningBalance(ReferenceTable):
    def __init__(self, engine: ReferenceEngine, spec: Spec, balance: int) -> None:
        super().__init__(engine, spec, 100_000)


@plant(None, "Has one test account of 300.00, which runs dry", printed=CASINO)
class AccountRunsDry(ReferenceTable):
    def __init__(self, engine: ReferenceEngine, spec: Spec, balance: int) -> None:
        super().__init__(engine, spec, getattr(vars(engine).get("table"), "balance", 30_000))
        vars(engine)["table"] = self


@plant(None, "Will not open a wallet of over a million")
class WalletHasACeiling(ReferenceTable):
    def __init__(self, engine: ReferenceEngine, spec: Spec, balance: int) -> None:
        require(balance <= 10**8, "too large for a test account")
        super().__init__(engine, spec, balance)
