"""Whether the rules allow an action, as the table stands."""

from dataclasses import dataclass, field
from typing import Literal

from tcpverify.evidence.table import (
    BEYOND_THE_WALLET,
    CONTROLS,
    LIMITS,
    PLAY_BET,
    REFUSALS,
    SEATS,
    TIMING,
    VOID,
    WALLET,
    Fault,
    Round,
    Spot,
)
from tcpverify.game.figures import money
from tcpverify.game.wagers import label
from tcpverify.judge.table.model import REBETS, Expectation, TableModel
from tcpverify.result.model import Action

_MOST_KEPT = 4_096
EITHER = Expectation(None)
NO_BET = Expectation(False, REFUSALS, "a deal with no bet", fault=Fault.EMPTY_BET)


def with_chip(layout: dict[Spot, int], spot: Spot, amount: int) -> dict[Spot, int]:
    """A spot that comes to nothing has no bet."""
    return {where: stake for where, stake in (layout | {spot: layout.get(spot, 0) + amount}).items() if stake}


@dataclass
class TableState:
    """The table as the rules have it."""

    model: TableModel
    phase: Literal["betting", "deciding", "over"] = "betting"
    bank: int = 0  # the wallet, with the stakes on the table counted in
    balance: int = 0  # as last shown
    layout: dict[Spot, int] = field(default_factory=dict)
    chips: list[tuple[Spot, int]] | None = field(default_factory=list)  # None where the bets were repeated
    last_bets: dict[Spot, int] = field(default_factory=dict)
    round: Round | None = None  # the latest
    fresh: bool = False  # nothing has been touched since it ended
    doubtful: bool = False  # a chip of nothing or less was taken, for which the deal may be refused
    queued: bool = False  # a chip was taken during the round, for the next one

    def expectation(self, action: Action) -> Expectation | None:
        """What the table must do with the action; None where the protocol does not say what the action would do."""
        if action.do in ("play", "fold"):
            return self._decision(action)
        if self.queued and self.phase != "deciding":
            return None
        if self.phase == "deciding":
            if action.do == "void":
                return Expectation(True, VOID, "to void a round in progress")
            if action.do == "chip" and not self.model.judges_each_chip:
                return EITHER
            return Expectation(False, REFUSALS, f"`{action.do}` while a decision was due", fault=Fault.DURING_A_ROUND)
        if action.do == "chip":
            return None if self.phase == "over" and "new_bet" in self.model.actions else self._chip(action)
        if action.do == "deal":
            return None if self.phase == "over" else self._deal()
        if action.do in ("undo", "clear"):
            if action.do == "undo" and self.chips is None:
                return None
            return Expectation(True, CONTROLS, f"`{action.do}` with chips on the layout") if self.layout else EITHER
        if self.layout:
            return None
        if action.do == "void":
            return Expectation(None, VOID)
        if action.do == "new_bet":
            return Expectation(True, self._next_round(), "a new bet after a round") if self.fresh else EITHER
        return self._again(action.do)

    def _next_round(self) -> str:
        """A table that will not move on from side bets alone is still waiting for a decision."""
        last = self.round
        stuck = self.phase == "over" and last and not (last.decisions or last.shown_ended or last.voided)
        return TIMING if stuck else CONTROLS

    def _decision(self, action: Action) -> Expectation:
        last, do = self.round, action.do
        by_seat = self.model.spec.table.decision_order == "by_seat"
        if last and self.phase == "deciding" and action.seat in (last.waiting[:1] if by_seat else last.waiting):
            ante = last.bets[action.seat or 0]["ante"]
            if do == "play" and ante > self.balance:
                return Expectation(
                    False, REFUSALS, "a Play bet beyond the balance", BEYOND_THE_WALLET, Fault.PLAY_ON_CREDIT
                )
            if action.seat != last.waiting[0]:
                return Expectation(True, SEATS, f"`{do}` at a later seat first, though the rules allow any order")
            if last.decisions:
                return Expectation(True, SEATS, f"`{do}` from a seat whose turn came after another's decision")
            if do == "play" and ante == self.balance:
                return Expectation(True, PLAY_BET, "a Play bet though the balance was exactly the Ante")
            return Expectation(True, CONTROLS, f"`{do}` in turn")
        if last and self.phase != "betting":
            if last.voided:
                return Expectation(False, VOID, f"`{do}` in a round that had been voided")
            if action.seat in last.decisions:
                return Expectation(False, WALLET, f"`{do}` for a hand that was already decided")
            if self.phase == "over" and not last.decisions and action.seat in last.bets:
                return Expectation(False, WALLET if last.shown_ended else TIMING, f"`{do}` after a deal with no Ante")
        return Expectation(False, REFUSALS, f"`{do}` out of turn", fault=Fault.OUT_OF_TURN)

    def _chip(self, action: Action) -> Expectation:
        spot, amount = (action.seat or 0, action.wager or ""), action.amount or 0
        if amount > 0 and (bets := with_chip(self.layout, spot, amount)):
            expected = self._bets(bets, "a chip", dealing=False)
        else:
            fault = Fault.NEGATIVE_BET if amount else Fault.EMPTY_BET
            expected = Expectation(False, REFUSALS, f"a chip of {money(amount)}", fault=fault)
        if expected.allowed is False:
            return expected if self.model.judges_each_chip else EITHER
        return EITHER if amount not in self.model.betting.ranges[spot[1]] else expected

    def _again(self, do: str) -> Expectation | None:
        if self.round and self.round.voided:
            return None
        if not self.last_bets:
            return NO_BET._replace(what=f"`{do}` with no earlier round") if do in REBETS else EITHER
        bets = self.model.again(self.last_bets, do)
        expected = self._bets(bets, f"`{do}`", dealing=do in REBETS)
        cannot_double = REBETS.get(do, 1) > 1 and any(self.model.rules[wager].fixed for _, wager in bets)
        return EITHER if expected.allowed and do in REBETS and (cannot_double or not self.fresh) else expected

    def _deal(self) -> Expectation:
        expected = self._bets(self.layout, "a deal", dealing=True) if self.layout else NO_BET
        return EITHER if expected.allowed and self.doubtful else expected

    def _bets(self, bets: dict[Spot, int], what: str, *, dealing: bool) -> Expectation:
        """Players repeat their bets, so the answer is kept wherever the wallet is too large to bear on it."""
        if 2 * sum(bets.values()) >= self.bank:
            return self._by_the_rules(bets, what, dealing)
        known, key = self.model.expectations, (what, dealing, self._next_round(), *bets.items())
        if not (expected := known.get(key)):
            if len(known) >= _MOST_KEPT:
                known.clear()
            expected = known[key] = self._by_the_rules(bets, what, dealing)
        return expected

    def _by_the_rules(self, bets: dict[Spot, int], what: str, dealing: bool) -> Expectation:
        rules, betting = self.model.rules, self.model.betting
        low, total = min(bets.values()), sum(bets.values())
        if low < 0:
            return Expectation(False, REFUSALS, f"{what} with a bet of {money(low)}", fault=Fault.NEGATIVE_BET)
        outside = [(wager, stake) for (_, wager), stake in bets.items() if not rules[wager].allows(stake)]
        for wager, stake in outside:
            if (most := rules[wager].most) and stake > most:
                above = f"{what} with {money(stake)} on {self._spot(wager, 'maximum')} {money(most)}"
                return Expectation(False, LIMITS, above, fault=Fault.ABOVE_THE_MAXIMUM)
        if total > self.bank:
            beyond = f"{what} with bets of {money(total)} and a wallet of {money(self.bank)}"
            return Expectation(False, REFUSALS, beyond, BEYOND_THE_WALLET, Fault.BET_ON_CREDIT)
        for wager, stake in outside:
            below = f"{what} with {money(stake)} on {self._spot(wager, 'minimum')} {money(rules[wager].least or 0)}"
            return Expectation(False, LIMITS, below, fault=Fault.BELOW_THE_MINIMUM) if dealing else EITHER
        if broken := self._side_bet_rule(bets):
            return (
                Expectation(False, REFUSALS, f"{what} with {broken}", fault=Fault.SIDE_BET_RULE) if dealing else EITHER
            )
        with_play = total + sum(stake for (_, wager), stake in bets.items() if wager == "ante")
        if with_play > self.bank or any(stake not in betting.ranges[wager] for (_, wager), stake in bets.items()):
            return EITHER
        if with_play == self.bank:
            return Expectation(True, REFUSALS, f"{what} that the wallet covered exactly")
        if (met := self._printed_need_met(bets)) and self._next_round() == CONTROLS:
            return Expectation(
                True, REFUSALS, f"{what} with {met}, though the rules allow that", fault=Fault.SIDE_BET_RULE
            )
        if any(self._tries_a_limit(wager, stake, total) for (_, wager), stake in bets.items()):
            return Expectation(True, LIMITS, f"{what} though each spot was within the limits")
        if self._next_round() == CONTROLS and any(seat for seat, _ in bets):
            return Expectation(True, SEATS, f"{what} with a bet on a further seat")
        return Expectation(True, self._next_round(), f"{what} that the rules allow")

    def _tries_a_limit(self, wager: str, stake: int, total: int) -> bool:
        """Whether it is at a limit, or beyond one that a table might wrongly apply: another spot's, or to the total."""
        least, most, _, fixed = self.model.rules[wager]
        at_its_own = stake == least or (most and (total >= most or stake == self.model.betting.most(wager)))
        return not fixed and bool(at_its_own or not all(r.fixed or r.allows(stake) for r in self.model.rules.values()))

    def _printed_need_met(self, bets: dict[Spot, int]) -> str:
        """A side bet that its own rule lets go without an Ante, in words, if there is one."""
        lone = (wager for seat, wager in bets if (seat, "ante") not in bets and self.model.spec.rules_of(wager).needs)
        return next((f"{label(wager)} and no Ante" for wager in lone), "")

    def _spot(self, wager: str, limit: str) -> str:
        """The wager is named where the spots' limits differ."""
        rules = self.model.rules
        if rules[wager].fixed:
            return f"{label(wager)}, whose only stake is"
        alike = len({(rule.least, rule.most) for rule in rules.values()}) == 1
        return f"a spot whose {limit} is" if alike else f"{label(wager)}, whose {limit} is"

    def _side_bet_rule(self, bets: dict[Spot, int]) -> str:
        """The side bet that breaks its rule, in words, if one does."""
        for (seat, wager), stake in bets.items():
            needs = self.model.rules[wager].needs
            if needs and not any((seat, other) in bets for other in needs):
                return f"a side bet that lacks its {' or '.join(map(label, needs))} ({label(wager)})"
            if wager in self.model.betting.equal_to_ante and bets.get((seat, "ante"), stake) != stake:
                return f"a side bet unequal to its Ante ({label(wager)})"
        return ""
