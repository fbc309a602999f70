"""Follows one session, and holds each answer of the table against the rules."""

from typing import Any, NoReturn

from msgspec.structs import replace

from tcpverify.evidence import table as ids
from tcpverify.evidence.table import Breach, Round, Spot, View
from tcpverify.game.cards import is_hand, split_cards
from tcpverify.game.figures import money
from tcpverify.game.wagers import label
from tcpverify.judge.table.model import REBETS, TableModel
from tcpverify.judge.table.state import Expectation, TableState
from tcpverify.judge.table.timing import early_payments, exposure
from tcpverify.result.model import Action, Counterexample

_OPENING = Expectation(True, ids.WALLET, "to open a session")


class LostTrack(Exception):
    """The model can no longer tell how the table stands, so the session ends."""


class DealerMissing(Exception):
    """A round ended with no dealer's hand, though a wager depended on it."""


class Session(TableState):
    """`step` raises LostTrack at a breach that leaves the table's state in doubt; after others it carries on.

    What a round paid is only written down here, for the one judge of payouts.
    """

    def __init__(self, model: TableModel) -> None:
        super().__init__(model)
        self.actions: list[Action] = []
        self.breaches: list[Breach] = []
        self.rounds: list[Round] = []  # those that ended
        self._sent: list[tuple[str, Any]] = []

    def step(self, action: Action, view: View) -> None:
        expected = _OPENING if action.do == "open" else self.expectation(action)
        if expected is None:
            raise LostTrack
        self.actions.append(action)
        self.model.cases.update({ids.ANSWERS, expected.check} if expected.allowed is not None else (ids.ANSWERS,))
        if view.error:
            self._halt(ids.ANSWERS, f"The table gave no answer to `{action.do}`.", actual={"error": view.error})
        if fraction := view.unpayable:
            self._halt("payouts.whole-units", "", actual={"error": fraction.error}, unpayable=fraction.unpayable)
        if expected.allowed is view.refused:
            self._halt(expected.check, f"The table {'refused' if view.refused else 'accepted'} {expected.what}.")
        if view.refused:
            self._unchanged(action, view, expected)
        else:
            self.model.cases[action.do] += 1
            self._apply(action, view)
        self.balance = view.balance

    def _breach(self, check: str, sentence: str, **case: Any) -> Breach:
        return Breach(check, sentence, Counterexample(op="table", actions=list(self.actions), **case))

    def _halt(self, check: str, sentence: str, **case: Any) -> NoReturn:
        self.breaches.append(self._breach(check, sentence, **case))
        raise LostTrack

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
        self._expect_balance(self.balance, view, check, f"The table refused `{action.do}`, yet the balance changed.")
        if self.phase == "betting":
            self._expect_bets(self.layout, view.bets, check, f"After a refused `{action.do}`")
        elif self.phase == "deciding" and self.round:
            self._expect_live(self.round, view, check, f"After a refused `{action.do}`")
            self._watch(self.round, action, view)
        elif action.do == "new_bet":
            self.phase = "betting"
        elif action.do in ("chip", "repeat_bets"):
            self.fresh = False

    def _apply(self, action: Action, view: View) -> None:
        do = action.do
        if do == "open":
            self.bank = action.balance or 0
            self._expect_balance(self.bank, view, ids.WALLET, "A new session does not start with the balance given.")
            self._expect_bets({}, view.bets, ids.CONTROLS, "In a new session")
        elif do == "deal" or do in REBETS:
            if do in REBETS:
                self.layout = {spot: stake * REBETS[do] for spot, stake in self.last_bets.items()}
            self._deal_round(action, view)
        elif self.round and self.phase == "deciding":
            (self._void if do == "void" else self._decide)(self.round, action, view)
        elif do == "void":
            self._expect_balance(self.bank, view, ids.VOID, "A void with no round in progress changed the balance.")
            self.fresh = False
            if self.round:
                self.round.voided = True
        else:
            self._bet(action, view)

    def _bet(self, action: Action, view: View) -> None:
        do, late = action.do, self._next_round() == ids.TIMING
        if do == "chip":
            spot, amount = (action.seat or 0, action.wager or ""), action.amount or 0
            self.layout[spot] = self.layout.get(spot, 0) + amount
            if self.chips is not None:
                self.chips.append((spot, amount))
        elif do == "undo" and self.chips:
            spot, amount = self.chips.pop()
            self.layout[spot] -= amount
            self.layout = {spot: stake for spot, stake in self.layout.items() if stake}
        elif do == "repeat_bets" and self.last_bets:
            self.layout, self.chips = dict(self.last_bets), None
        elif do == "clear":
            self.layout, self.chips = {}, []
        self.fresh = False
        if self.phase == "betting" or do not in ("undo", "clear"):
            self.phase = "betting"
            self._expect_bets(self.layout, view.bets, ids.CONTROLS, f"After `{do}`")
        model, staked = self.model, sum(self.layout.values())
        if model.takes_chips_at_once is None and staked and view.balance in (self.bank, self.bank - staked):
            model.takes_chips_at_once = view.balance != self.bank
        check = ids.TIMING if late else ids.WALLET if do == "chip" else ids.CONTROLS
        due = self.bank - staked * (model.takes_chips_at_once is not False)
        self._expect_balance(due, view, check, f"After `{do}`, the balance does not match the chips on the layout.")
        if view.sent is not None and self.phase == "betting":
            self._sent.append((do, view.sent))

    def _deal_round(self, action: Action, view: View) -> None:
        bets: dict[int, dict[str, int]] = {}
        for (seat, wager), stake in sorted(self.layout.items()):
            bets.setdefault(seat, {})[wager] = stake
        rebet, waiting = action.do in REBETS, [seat for seat in bets if "ante" in bets[seat]]
        if view.cards.keys() != bets.keys():
            check = ids.SEATS if self.model.seats > 1 and not rebet else ids.CONTROLS
            self._halt(check, f"`{action.do}` did not deal to exactly the seats that had a bet.")
        self.round = now = Round(bets, view.cards, rebet, waiting, self._sent)
        self.last_bets, self.phase, self.fresh, self._sent = self.layout, "deciding", False, []
        self.layout, self.chips = {}, []
        self._go_on(now, action, view)

    def _decide(self, now: Round, action: Action, view: View) -> None:
        now.decisions[now.waiting.pop(0)] = action.do
        self.model.cases[ids.HIDDEN_DEALER] += 1
        if now.exposed:
            self.breaches.append(now.exposed)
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
        live = [seat for seat in now.bets if now.decisions.get(seat) != "fold"]
        shown = {spot: stake for spot, stake in view.bets.items() if now.decisions.get(spot[0]) != "fold"}
        placed = {spot: stake for spot, stake in self.last_bets.items() if spot[0] in live}
        due = {spot: stake for spot, stake in placed.items() if spot[1] == "ante" or spot in shown}
        plays = {(seat, "play"): now.bets[seat]["ante"] for seat in live if seat in now.decisions}
        self._expect_bets(due, {spot: stake for spot, stake in shown.items() if spot not in plays}, check, when)
        self._expect_bets(plays, {spot: shown.get(spot, 0) for spot in plays}, ids.PLAY_BET, when)

    def _watch(self, now: Round, action: Action, view: View) -> None:
        if view.sent is not None:
            now.sent.append((action.do, view.sent))
        stale = bool(self.rounds) and view.dealer == self.rounds[-1].dealer
        if view.dealer is not None and not is_hand(view.dealer):
            now.sent.append((action.do, {"(dealer)": view.dealer}))
        if sentence := exposure(now, replace(view, dealer=None) if stale else view):
            dealer = view.dealer if is_hand(view.dealer) else None
            now.exposed = self._breach(ids.HIDDEN_DEALER, sentence, dealer=dealer)

    def _void(self, now: Round, action: Action, view: View) -> None:
        self._expect_balance(self.bank, view, ids.VOID, "A voided round did not leave the wallet as it was before it.")
        self.phase, now.voided = "over", True

    def _finish(self, now: Round, view: View) -> None:
        seen, several = self.model.cases, len(now.bets) > 1
        now.dealer = view.dealer if is_hand(view.dealer) else None
        now.shown_ended = bool(now.dealer or view.results)
        check = ids.SEATS if several else ids.WHOLE_DECK
        if any({*split_cards(now.cards.get(seat, ""))} != {*split_cards(hand)} for seat, hand in view.cards.items()):
            self._halt(check, "A seat's cards changed during the round.")
        cards = split_cards("".join([*now.cards.values(), now.dealer or ""]))
        if len(set(cards)) < len(cards):
            held = ", ".join(now.cards.values())
            sentence = "One round holds the same card twice, so it did not come from one deck."
            self.breaches.append(self._breach(check, sentence, dealer=now.dealer, note=f"The seats held {held}."))
        elif not now.dealer and (now.needs_dealer or "play" in now.decisions.values()):
            if now.decisions or now.shown_ended:
                raise DealerMissing
            self.breaches.append(self._breach(ids.TIMING, "A round with no Ante did not end at the deal."))
        else:
            now.moved, now.results, now.actions = view.balance - self.bank, view.results, list(self.actions)
            seen.update([ids.WALLET, *[ids.SEATS] * several, *[ids.PLAY_BET] * ("play" in now.decisions.values())])
            seen[ids.TIMING] += not now.decisions and now.moved > 0
            if now.mistimed and not self.model.mispaid([now]):
                self.breaches.append(now.mistimed)
        self.rounds.append(now)
        self.bank, self.phase, self.fresh = view.balance, "over", True
