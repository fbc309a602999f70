"""Whether the rules allow an action, as the table stands."""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from tcpverify.game.figures import money
from tcpverify.result.model import Action
from tcpverify.table.breach import CONTROLS, LIMITS, PLAY_BET, REFUSALS, SEATS, TIMING, VOID, WALLET, Round
from tcpverify.table.house import REBETS, House
from tcpverify.table.view import Spot


class Permit(NamedTuple):
    allowed: bool | None  # None: either way
    check: str = CONTROLS  # the one that fails if the table does otherwise
    what: str = ""


EITHER = Permit(None)


@dataclass
class Standing:
    """The table as the rules have it."""

    house: House
    phase: Literal["betting", "deciding", "over"] = "betting"
    bank: int = 0  # the wallet, with the stakes on the table counted in
    balance: int = 0  # as last shown
    layout: dict[Spot, int] = field(default_factory=dict)
    chips: list[tuple[Spot, int]] | None = field(default_factory=list)  # None where the bets were repeated
    last_bets: dict[Spot, int] = field(default_factory=dict)
    round: Round | None = None  # the latest
    fresh: bool = False  # nothing has been touched since it ended

    def permit(self, action: Action) -> Permit | None:
        """None where the protocol does not say what the action would do."""
        if action.do in ("play", "fold"):
            return self._decision(action)
        if self.phase == "deciding":
            if action.do == "void":
                return Permit(True, VOID, "to void a round in progress")
            return Permit(False, REFUSALS, f"`{action.do}` while a decision was due")
        if action.do == "chip":
            return None if self.phase == "over" and "new_bet" in self.house.actions else self._chip(action)
        if action.do == "deal":
            return None if self.phase == "over" else self._deal(self.layout, "a deal")
        if action.do in ("undo", "clear"):
            if action.do == "undo" and self.chips is None:
                return None
            return Permit(True, CONTROLS, f"`{action.do}` with chips on the layout") if self.layout else EITHER
        if self.layout:
            return None
        if action.do == "void":
            return Permit(None, VOID)
        if action.do == "new_bet":
            return Permit(True, self._next_round(), "a new bet after a round") if self.fresh else EITHER
        return self._again(action.do)

    def _next_round(self) -> str:
        """A table that will not move on from side bets alone is still waiting for a decision."""
        last = self.round
        stuck = self.phase == "over" and last and not (last.decisions or last.shown_ended or last.voided)
        return TIMING if stuck else CONTROLS

    def _decision(self, action: Action) -> Permit:
        last, do = self.round, action.do
        if last and self.phase == "deciding" and action.seat == last.waiting[0]:
            ante = last.bets[last.waiting[0]]["ante"]
            if do == "play" and ante > self.balance:
                return Permit(False, REFUSALS, "a Play bet beyond the balance")
            if last.decisions:
                return Permit(True, SEATS, f"`{do}` from a seat whose turn came after another's decision")
            if do == "play" and ante == self.balance:
                return Permit(True, PLAY_BET, "a Play bet though the balance was exactly the Ante")
            return Permit(True, CONTROLS, f"`{do}` in turn")
        if last and self.phase != "betting":
            if last.voided:
                return Permit(False, VOID, f"`{do}` in a round that had been voided")
            if action.seat in last.decisions:
                return Permit(False, WALLET, f"`{do}` for a hand that was already decided")
            if self.phase == "over" and not last.decisions and action.seat in last.bets:
                return Permit(False, WALLET if last.shown_ended else TIMING, f"`{do}` after a deal with no Ante")
        return Permit(False, REFUSALS, f"`{do}` out of turn")

    def _chip(self, action: Action) -> Permit:
        spot, amount = (action.seat or 0, action.wager or ""), action.amount or 0
        if amount <= 0:
            return Permit(False, REFUSALS, f"a chip of {money(amount)}")
        permit = self._bets(self.layout | {spot: self.layout.get(spot, 0) + amount}, "a chip", dealing=False)
        return EITHER if permit.allowed and amount not in self.house.betting.amounts else permit

    def _again(self, do: str) -> Permit | None:
        if self.round and self.round.voided:
            return None
        if not self.last_bets:
            return Permit(False, REFUSALS, f"`{do}` with no earlier round") if do in REBETS else EITHER
        bets = {spot: stake * REBETS.get(do, 1) for spot, stake in self.last_bets.items()}
        permit = self._bets(bets, f"`{do}`", dealing=do in REBETS)
        return EITHER if permit.allowed and do in REBETS and not self.fresh else permit

    def _deal(self, bets: dict[Spot, int], what: str) -> Permit:
        return self._bets(bets, what, dealing=True) if bets else Permit(False, REFUSALS, "a deal with no bet")

    def _bets(self, bets: dict[Spot, int], what: str, *, dealing: bool) -> Permit:
        spec, amounts = self.house.spec, self.house.betting.amounts
        least, most = spec.limits.min, spec.limits.max
        low, high, total = min(bets.values()), max(bets.values()), sum(bets.values())
        if most and high > most:
            return Permit(False, LIMITS, f"{what} with {money(high)} on a spot whose maximum is {money(most)}")
        if total > self.bank:
            return Permit(False, REFUSALS, f"{what} with bets of {money(total)} and a wallet of {money(self.bank)}")
        if least and low < least:
            below = f"{what} with {money(low)} on a spot whose minimum is {money(least)}"
            return Permit(False, LIMITS, below) if dealing else EITHER
        if spec.rules.side_bets_need_ante and any((seat, "ante") not in bets for seat, _ in bets):
            return Permit(False, REFUSALS, f"{what} with a side bet that lacks its Ante") if dealing else EITHER
        with_play = total + sum(stake for (_, wager), stake in bets.items() if wager == "ante")
        if with_play > self.bank or any(stake not in amounts for stake in bets.values()):
            return EITHER
        if with_play == self.bank:
            return Permit(True, REFUSALS, f"{what} that the wallet covered exactly")
        if low == least or (most and total >= most):
            return Permit(True, LIMITS, f"{what} though each spot was within the limits")
        if self._next_round() == CONTROLS and any(seat for seat, _ in bets):
            return Permit(True, SEATS, f"{what} with a bet on a further seat")
        return Permit(True, self._next_round(), f"{what} that the rules allow")
