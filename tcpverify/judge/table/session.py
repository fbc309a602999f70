"""Follows one session, and holds each answer of the table against the rules."""

from collections.abc import Iterator
from typing import Any, NoReturn

import msgspec
from msgspec.structs import replace

from tcpverify.evidence import table as ids
from tcpverify.evidence.play import Placing
from tcpverify.evidence.refusals import NO_ANTE, BetClass, unequal
from tcpverify.evidence.table import Breach, Fault, Message, Round, Spot, Trail, View
from tcpverify.game.cards import is_hand, split_cards
from tcpverify.game.figures import money
from tcpverify.game.spec import Spec
from tcpverify.game.wagers import JACKPOT_WAGER, label
from tcpverify.judge.table.meter_watch import MeterWatch
from tcpverify.judge.table.model import REBETS, Expectation, TableModel
from tcpverify.judge.table.state import EITHER, TableState, with_chip
from tcpverify.judge.table.timing import early_payments, exposure
from tcpverify.result.model import Action, Counterexample

_OPENING = Expectation(True, ids.WALLET, "to open a session")
_PLACINGS = {how.name.lower(): number for number, how in enumerate(Placing)}
_OF_A_CONTROL = {"undo": Fault.UNDO, "clear": Fault.CLEAR} | dict.fromkeys(
    ("repeat_bets", *REBETS), Fault.BETTING_AGAIN
)
LARGE_WALLET = 2**24 - 1
_encode = msgspec.json.Encoder(decimal_format="number").encode


class LostTrack(Exception):
    """The model can no longer tell how the table stands, so the session ends."""


class DealerMissing(Exception):
    """A round ended with no dealer's hand, though a wager depended on it."""


def _classes(bets: dict[Spot, int], spec: Spec) -> Iterator[BetClass]:
    """Those on which the spec may have left a rule out."""
    for (seat, wager), stake in bets.items():
        own, ante = spec.rules_of(wager), bets.get((seat, "ante"))
        if ante != stake and not (own.stake if ante else own.needs):
            yield unequal(wager) if ante else NO_ANTE


class Session(TableState):
    """`step` raises LostTrack at a breach that leaves the table's state in doubt; after others it carries on.

    What a round paid is only written down here, for the one judge of payouts.
    """

    def __init__(self, model: TableModel) -> None:
        super().__init__(model)
        self.actions: list[Action] = []
        self.breaches: list[Breach] = []
        self.meter = MeterWatch(model, self.actions)
        self._stack: Action | None = None  # for the next deal, or of the round in play
        self.rounds: list[Round] = []  # those that ended
        self.dealt: list[Round] = []  # also those that did not
        self.opened = self.halted = False
        self.lost_track = False  # so its last balance may not be the wallet's
        self.opening = 0  # the balance with which it began
        self._fault: Fault | None = None  # that a breach at this action would show
        self._placing = 0  # of the next round
        self._messages: list[Message] = []  # since the last deal

    def step(self, action: Action, view: View) -> None:
        if action.do == "stack":
            self._stacked(action, view)
            return
        if view.meter is not None:
            self.model.meter.note_shown(view.meter)
        expected = _OPENING if action.do == "open" else self.expectation(action)
        if expected is None:
            raise LostTrack
        self.actions.append(action)
        self._fault = _OF_A_CONTROL.get(action.do) if expected.check == ids.CONTROLS else None
        if action.do == "open" and (action.balance or 0) >= LARGE_WALLET and (view.refused or view.threw):
            self.model.largest_wallet = min(self.model.largest_wallet, (action.balance or 0) // 2)
            raise LostTrack  # a test account may have a ceiling
        cases = self.model.cases
        cases[ids.ANSWERS] += 1
        if expected.allowed is not None:
            cases[expected.check] += 1
            cases[expected.reaches] += 1
        if view.error:
            self._halt(ids.ANSWERS, f"The table gave no answer to `{action.do}`.", actual={"error": view.error})
        if fraction := view.unpayable:
            self._halt("payouts.whole-units", "", actual={"error": fraction.error}, unpayable=fraction.unpayable)
        if not (expected.allowed or view.refused) and (cut := self._cut_down(action, view)):
            action, expected = cut, EITHER
        if expected.allowed is view.refused:
            self._fault = expected.fault or self._fault
            sentence = f"The table {'refused' if view.refused else 'accepted'} {expected.what}."
            if view.refused and (kinds := self._classes_untaken(action)):
                self.model.refused.setdefault(kinds[0], self._breach(expected.check, sentence))
                self.halted = True
                raise LostTrack
            self._halt(expected.check, sentence)
        if view.refused:
            self._unchanged(action, view, expected)
        else:
            cases[action.do] += 1
            self._apply(action, view)
        self.balance = view.balance
        if view.meter is not None and self.model.has_progressive and self._is_at_rest:
            self.meter.rests_at(view.meter)
        if view.sent:
            self._messages.append((action.do, view.sent))

    @property
    def _is_at_rest(self) -> bool:
        """Whether no bet on the jackpot is on the layout or in play."""
        bets = self.last_bets if self.phase == "deciding" else self.layout
        return not self.queued and all(wager != JACKPOT_WAGER for _, wager in bets)

    def _stacked(self, action: Action, view: View) -> None:
        if self.phase == "deciding" or self.layout:
            raise LostTrack
        self.actions.append(action)
        if view.refused or view.error or view.unpayable or view.unsent:
            self._cannot_stack(f"did not take it ({view.why or view.error or 'refused'})")
        if view.shows_balance and self.model.sees_wallet and view.balance != self.balance:
            self._cannot_stack("it changed the balance")
        self._stack = action

    def _expect_stacked(self, hands: list[str], asked: list[str]) -> None:
        if [sorted(split_cards(hand)) for hand in hands] != [sorted(split_cards(hand)) for hand in asked]:
            self._cannot_stack(f"dealt {' '.join(hands)} where it was asked for {' '.join(asked)}")

    def _cannot_stack(self, what: str) -> NoReturn:
        """The hook is no part of the game, so its failure is no finding."""
        self.model.stacks, self.halted = False, True
        self.model.note_refusal(f"The table offers `stack`, but {what}. Hint: mend the hook, or do not offer it.")
        raise LostTrack

    def _cut_down(self, action: Action, view: View) -> Action | None:
        """Where a table took less than was offered, to keep within its maximum or the wallet: the action as taken."""
        if self.phase == "deciding":
            return None
        if action.do == "chip" and not self.model.bets_with_deal:
            spot = action.seat or 0, action.wager or ""
            held, amount = self.layout.get(spot, 0), action.amount or 0
            room = min(
                self.model.cut_to_the_maximum(spot[1], held + amount) - held, self.bank - sum(self.layout.values())
            )
            if 0 <= room < amount and view.bets.get(spot, 0) in (held, held + room):
                return replace(action, amount=view.bets.get(spot, 0) - held)
        if action.do in ("deal", *REBETS):
            offered = self._offered(action.do)
            taken = {spot: self.model.cut_to_the_maximum(spot[1], stake) for spot, stake in offered.items()}
            if taken != offered and all(view.bets.get(spot, stake) == stake for spot, stake in taken.items()):
                self.layout = taken
                return action if self._bets(taken, "", dealing=True).allowed is not False else None
        return None

    def _classes_untaken(self, action: Action) -> list[BetClass]:
        """Those of the bets offered, which the table has never been seen to deal on."""
        if action.do not in ("chip", "deal") or self.phase == "deciding":
            return []
        bets = self._offered(action.do)
        if action.do == "chip":
            bets = with_chip(bets, (action.seat or 0, action.wager or ""), action.amount or 0)
        return [kind for kind in _classes(bets, self.model.spec) if kind not in self.model.classes_taken]

    def _offered(self, do: str) -> dict[Spot, int]:
        """The bets that an action deals on."""
        return self.layout or (self.model.again(self.last_bets, do) if do in REBETS else {})

    def _breach(self, check: str, sentence: str, **case: Any) -> Breach:
        fault = self._fault if check in (ids.CONTROLS, ids.REFUSALS, ids.LIMITS) else None
        return Breach(check, sentence, Counterexample(op="table", actions=list(self.actions), **case), fault)

    def _halt(self, check: str, sentence: str, **case: Any) -> NoReturn:
        self._note(self._breach(check, sentence, **case))
        self.halted = True
        raise LostTrack

    def _note(self, breach: Breach) -> None:
        if all(each.key != breach.key for each in self.breaches):
            self.breaches.append(breach)

    def _has_breached(self, check: str) -> bool:
        return any(breach.check == check for breach in self.breaches)

    def _expect_balance(self, due: int, view: View, check: str, sentence: str) -> None:
        if view.balance != due:
            self._halt(check, sentence, expected={"balance": due}, actual={"balance": view.balance})

    def _expect_bets(self, due: dict[Spot, int], shown: dict[Spot, int], check: str, when: str) -> None:
        if due != shown:
            spot = min(spot for spot in {*due, *shown} if due.get(spot) != shown.get(spot))
            holds = f"holds {money(shown.get(spot, 0))} where it should hold {money(due.get(spot, 0))}"
            self._halt(check, f"{when}, the {label(spot[1])[:40]} spot of seat {spot[0] + 1} {holds}.")

    def _unchanged(self, action: Action, view: View, expected: Expectation) -> None:
        check = expected.check if expected.check in (ids.WALLET, ids.VOID, ids.TIMING) else ids.REFUSALS
        # A refused deal may sweep the chips back to the wallet.
        if action.do == "deal" and self.phase == "betting" and view.balance == self.bank:
            shown_apart = view.bets != self.layout and not (view.bets and self.model.judges_each_chip)
            if shown_apart or self.model.bets_with_deal:
                if view.meter is not None and self.model.has_progressive:
                    self.meter.rests_at(view.meter)
                raise LostTrack
        self._expect_balance(self.balance, view, check, f"The table refused `{action.do}`, yet the balance changed.")
        if self.phase == "betting" and not self.model.bets_with_deal:
            self._expect_bets(self.layout, view.bets, check, f"After a refused `{action.do}`")
        elif self.phase == "deciding" and self.round:
            self._expect_live(self.round, view, check, f"After a refused `{action.do}`")
            self._watch(self.round, action, view)
        elif action.do == "new_bet" or self.phase == "betting":
            self.phase = "betting"
        elif action.do in ("chip", "repeat_bets"):
            self.fresh = False

    def _apply(self, action: Action, view: View) -> None:
        do = action.do
        if self.phase != "deciding":
            stacked = do == "chip" and (action.seat or 0, action.wager) in self.layout
            self._placing = max(self._placing, _PLACINGS.get("stacked" if stacked else do, 0))
        if do == "open":
            self._open(action.balance or 0, view)
        elif do == "deal" or do in REBETS:
            self.layout = self._offered(do)
            self._deal_round(action, view)
        elif self.round and self.phase == "deciding" and do == "chip":
            self.queued = True
            if not self.model.bets_with_deal:
                self._expect_balance(self.balance, view, ids.REFUSALS, "A chip during a round changed the balance.")
                self._expect_live(self.round, view, ids.REFUSALS, "After a chip during a round")
        elif self.round and self.phase == "deciding":
            (self._void if do == "void" else self._decide)(self.round, action, view)
        elif do == "void":
            self._expect_balance(self.bank, view, ids.VOID, "A void with no round in progress changed the balance.")
            self.fresh = False
            if self.round:
                self.round.voided = True
        else:
            self._bet(action, view)

    def _open(self, asked: int, view: View) -> None:
        """Setting the balance is no rule of the game, so the session goes on with whatever it is given."""
        model = self.model
        if view.balance < 0:
            self._expect_balance(asked, view, ids.WALLET, "A new session starts with a balance below zero.")
        self._expect_bets({}, view.bets, ids.CONTROLS, "In a new session")
        if model.sets_balance is None:
            model.sets_balance = view.balance == asked
        self.bank = self.opening = view.balance
        self.opened, self.actions[-1] = True, Action("open", balance=view.balance)
        model.openings.append((asked, view.balance))

    def _bet(self, action: Action, view: View) -> None:
        do, late = action.do, self._next_round() == ids.TIMING
        if do == "chip":
            spot, amount = (action.seat or 0, action.wager or ""), action.amount or 0
            self.layout, self.doubtful = with_chip(self.layout, spot, amount), self.doubtful or amount <= 0
            self.chips = [*self.chips, (spot, amount)] if self.chips is not None and amount > 0 else None
        elif do == "undo" and self.chips:
            spot, amount = self.chips.pop()
            self.layout = with_chip(self.layout, spot, -amount)
        elif do == "repeat_bets" and self.last_bets:
            self.layout, self.chips = dict(self.last_bets), None
        elif do == "clear":
            self.layout, self.chips = {}, []
        self.fresh = False
        if self.phase == "betting" or do not in ("undo", "clear"):
            self.phase = "betting"
            if not self.model.bets_with_deal:
                self._expect_bets(self.layout, view.bets, ids.CONTROLS, f"After `{do}`")
        if self.model.bets_with_deal:  # the game has not heard of these chips, so only its deal is judged
            return
        model, staked = self.model, sum(self.layout.values())
        if model.takes_chips_at_once is None and staked and view.balance in (self.bank, self.bank - staked):
            model.takes_chips_at_once = view.balance != self.bank
        check = ids.TIMING if late else ids.WALLET if do == "chip" else ids.CONTROLS
        due = self.bank - staked * (model.takes_chips_at_once is not False)
        self._expect_balance(due, view, check, f"After `{do}`, the balance does not match the chips on the layout.")

    def _deal_round(self, action: Action, view: View) -> None:
        bets: dict[int, dict[str, int]] = {}
        for (seat, wager), stake in sorted(self.layout.items()):
            bets.setdefault(seat, {})[wager] = stake
        self.model.classes_taken.update(_classes(self.layout, self.model.spec))
        self.model.note_tops(self.layout)
        rebet, waiting = action.do in REBETS, [seat for seat in bets if "ante" in bets[seat]]
        if view.cards.keys() != bets.keys():
            check = ids.SEATS if self.model.seats > 1 and not rebet else ids.CONTROLS
            self._halt(check, f"`{action.do}` did not deal to exactly the seats that had a bet.")
        self.round = now = Round(bets, view.cards, rebet, waiting, self.bank, self._messages)
        now.placing, self._placing, self.doubtful = self._placing, 0, False
        now.stacked = bool(self._stack)
        self.dealt.append(now)
        if self._stack:
            if len(self._stack.hands or ()) != len(bets):
                raise LostTrack
            self._expect_stacked(list(view.cards.values()), list(self._stack.hands or ()))
        if waiting:
            self.meter.dealt(now, view.meter)
        self.last_bets, self.phase, self.fresh, self._messages = self.layout, "deciding", False, []
        self.layout, self.chips = {}, []
        self._go_on(now, action, view)

    def _decide(self, now: Round, action: Action, view: View) -> None:
        now.waiting.remove(action.seat or 0)
        now.decisions[action.seat or 0] = action.do
        self.model.cases[ids.HIDDEN_DEALER] += 1
        if now.exposed:
            self._note(now.exposed)
            now.exposed = None
        self._go_on(now, action, view)

    def _go_on(self, now: Round, action: Action, view: View) -> None:
        if not now.waiting:
            self._finish(now, view)
            return
        self._expect_live(now, view, ids.SEATS if now.decisions else ids.CONTROLS, f"After `{action.do}`")
        self._watch(now, action, view)
        played = sum(now.bets[seat]["ante"] for seat, decision in now.decisions.items() if decision == "play")
        owed = self.bank - sum(self.last_bets.values()) - played
        before, now.early = now.early, view.balance - owed
        allowed = early_payments(self.model, now)
        if now.early in allowed if allowed is not None else now.early >= 0:
            return
        figures: dict[str, Any] = {"expected": {"balance": owed + min(allowed or {0})}}
        figures["actual"] = {"balance": view.balance}
        if action.do == "play" and now.early < before:
            self._halt(ids.PLAY_BET, "`play` took more than the Ante from the wallet.", **figures)
        if action.do == "play" and now.early - before == now.bets[action.seat or 0]["ante"]:
            self._halt(ids.PLAY_BET, "`play` did not take the Play bet from the wallet.", **figures)
        if now.rebet and not now.decisions:
            self._expect_bets(self.last_bets, view.bets, ids.CONTROLS, f"After `{action.do}`")
        if now.early < 0:
            self._halt(ids.WALLET, f"`{action.do}` took more than the stakes from the wallet.", **figures)
        sentence = f"With a decision still due, {money(now.early)} had been paid, which is not what is due by then."
        now.mistimed = now.mistimed or self._breach(ids.TIMING, sentence, **figures)

    def _expect_live(self, now: Round, view: View, check: str, when: str) -> None:
        """A folded seat's chips, and a side bet that is settled, may have been swept away."""
        if (self.queued and self.model.bets_with_deal) or (view.bets == self.last_bets and not now.decisions):
            return
        live = [seat for seat in now.bets if now.decisions.get(seat) != "fold"]
        shown = {spot: stake for spot, stake in view.bets.items() if now.decisions.get(spot[0]) != "fold"}
        placed = {spot: stake for spot, stake in self.last_bets.items() if spot[0] in live}
        due = {spot: stake for spot, stake in placed.items() if spot[1] == "ante" or spot in shown}
        plays = {(seat, "play"): now.bets[seat]["ante"] for seat in live if seat in now.decisions}
        self._expect_bets(due, {spot: stake for spot, stake in shown.items() if spot not in plays}, check, when)
        self._expect_bets(plays, {spot: shown.get(spot, 0) for spot in plays}, ids.PLAY_BET, when)

    def _watch(self, now: Round, action: Action, view: View) -> None:
        if view.sent:
            now.sent.append((action.do, view.sent))
        stale = bool(self.rounds) and view.dealer == self.rounds[-1].dealer
        if view.dealer is not None and not is_hand(view.dealer):
            now.sent.append((f"{action.do} (dealer)", _encode({"(dealer)": view.dealer})))
        if sentence := exposure(now, replace(view, dealer=None) if stale else view):
            dealer = view.dealer if is_hand(view.dealer) else None
            now.exposed = self._breach(ids.HIDDEN_DEALER, sentence, dealer=dealer)

    def _void(self, now: Round, action: Action, view: View) -> None:
        self._expect_balance(self.bank, view, ids.VOID, "A voided round did not leave the wallet as it was before it.")
        self.phase, now.voided, self._stack = "over", True, None
        self.meter.voided(now)

    def _finish(self, now: Round, view: View) -> None:
        seen, several = self.model.cases, len(now.bets) > 1
        now.dealer = view.dealer if is_hand(view.dealer) else None
        now.shown_ended = bool(now.dealer or view.results)
        if self._stack and now.dealer:
            self._expect_stacked([now.dealer], [self._stack.dealer or ""])
        check, self._stack = ids.SEATS if several else ids.WHOLE_DECK, None
        shown = () if view.cards == now.cards else view.cards.items()
        if any({*split_cards(now.cards.get(seat, ""))} != {*split_cards(hand)} for seat, hand in shown):
            self._halt(check, "A seat's cards changed during the round.")
        if not now.is_sound:
            held = ", ".join(now.cards.values())
            sentence = "One round holds the same card twice, so it did not come from one deck."
            self._note(self._breach(check, sentence, dealer=now.dealer, note=f"The seats held {held}."))
        elif not now.dealer and (now.needs_dealer or "play" in now.decisions.values()):
            if now.decisions or now.shown_ended:
                raise DealerMissing
            self._note(self._breach(ids.TIMING, "A round with no Ante did not end at the deal."))
        else:
            now.left_open = self.model.jackpot.is_left_open(now)
            now.moved, now.results = view.balance - self.bank, view.results
            now.trail = Trail(self.actions, len(self.actions))
            for counted in (ids.WALLET, *[ids.SEATS] * several, *[ids.PLAY_BET] * ("play" in now.decisions.values())):
                seen[counted] += 1
            seen[ids.TIMING] += not now.decisions and now.moved > 0
            if now.mistimed and not self._has_breached(ids.TIMING) and not self.model.mispaid([now]):
                self.breaches.append(now.mistimed)
        self.rounds.append(now)
        self.meter.ended(now)
        self.bank, self.phase, self.fresh = view.balance, "over", True
