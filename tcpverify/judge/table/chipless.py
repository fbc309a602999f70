"""Follows a session with a game that has no chips: it takes the bets with the deal, and then a decision.

Such a game shows only what a reply happens to hold. A refusal gives no balance, so whether it moved money stays in
doubt until the wallet is next seen.
"""

from typing import NamedTuple, NoReturn

import msgspec
from msgspec.structs import replace

from tcpverify.evidence import table as ids
from tcpverify.evidence.table import Fault, Round, Spot, View
from tcpverify.game.cards import any_other_hand, is_hand, split_cards
from tcpverify.game.figures import listed, money
from tcpverify.game.wagers import Bet, Decision, label
from tcpverify.judge.table.model import Expectation, TableModel
from tcpverify.judge.table.refills import is_refill
from tcpverify.judge.table.session import LARGE_WALLET, LostTrack, Session
from tcpverify.judge.table.state import EITHER, NO_BET
from tcpverify.judge.table.timing import early_payments
from tcpverify.result.model import Action

_UNSEEN_WALLET = 2**50  # stands in for one that is never shown, so that no bet is thought beyond it


class PayMissing(Exception):
    """A round ended with neither a balance nor a result."""


class _Doubt(NamedTuple):
    check: str
    what: str  # may have moved the wallet unseen, as a sentence


class _Overreach(NamedTuple):
    """An unlawful deal that was taken, with no debit to show whether it was first cut down."""

    expected: Expectation
    lawful: dict[str, int]
    hand: str


class ChiplessSession(Session):
    def __init__(self, model: TableModel) -> None:
        super().__init__(model)
        self.ran_dry = False  # a bet was refused, and the wallet cannot be seen
        self.two_hands: list[tuple[str, Bet]] = []  # after a second deal that was taken: the one due first, last
        self.overreach: _Overreach | None = None
        self._doubt: _Doubt | None = None
        self._both: list[tuple[str, Bet, View]] = []

    def expectation(self, action: Action) -> Expectation | None:
        if action.earlier:
            settled = len(self.dealt) > 1 and self.dealt[-2].decisions
            what = f"`{action.do}` for the hand before the latest, which was already decided"
            return Expectation(False, ids.WALLET, what) if settled else None
        if action.do != "deal" or self.phase == "deciding":
            return super().expectation(action)
        if not (bets := _spots(action)):
            return NO_BET
        expected = self._bets(bets, "a deal", dealing=True)
        if any(stake not in self.model.betting.ranges[wager] for (_, wager), stake in bets.items()):
            return expected._replace(reaches="")  # it may be refused for its size alone
        # A game may ask for some room in the wallet.
        tight = self.bank < 2 * sum(bets.values()) + bets.get((0, "ante"), 0)
        return EITHER if expected.allowed and tight else expected

    def step(self, action: Action, view: View) -> None:
        if self.two_hands:
            self._play_both(action, view)
            return
        if self.overreach:
            self._fold_the_overreach(self.overreach, action, view)
        if action.do in ("open", "stack"):
            (self._begin if action.do == "open" else self._stacked)(action, view)
            return
        if view.unsent:
            raise LostTrack
        if not self.model.sees_wallet:
            view = replace(view, shows_balance=False)
        if self._was_refilled(action, view):
            self.model.cases[ids.REFILLED] += 1
            raise LostTrack
        if action.beside not in (None, action.do):
            action, view = self._winner_of_the_race(action, view)
        if (expected := self.expectation(action)) and expected.allowed is False:
            view = self._as_refusal(action, view)
            if action.do == "deal" and self.round and self.phase == "deciding" and view.cards and not view.refused:
                self.actions.append(action)
                self.two_hands = [(self.round.cards[0], self.round.bet(0)), (view.cards[0], Bet.of(action.bets or {}))]
                return
            if action.do == "deal" and self.phase != "deciding" and self._may_be_cut_down(action, view):
                self.actions.append(action)
                self.overreach = _Overreach(expected, self._lawful_part(action), view.cards[0])
                return
        elif view.refused and action.do != "fold" and not self.model.sees_wallet:
            self.ran_dry = True
            raise LostTrack
        elif expected and expected.allowed and action.do == "deal" and view.refused:
            self._lawful_deal_refused(action, view)
        if action.beside:
            self._race(action, view)
        else:
            super().step(action, self._completed(action, view))

    def _race(self, action: Action, view: View) -> None:
        sent = "A decision was sent twice" if action.beside == action.do else "`play` and `fold` were sent"
        self._doubt = doubt = _Doubt(ids.WALLET, f"{sent} at the same moment.")
        super().step(action, self._completed(action, view))
        if not view.refused:
            self._doubt = doubt  # the reply may have come before the other was paid
            self.model.cases[ids.DECIDED_AT_ONCE] += 1
            if view.again and view.again.results not in ({}, view.results) and view.results:
                self._halt(ids.WALLET, f"{doubt.what} Both were taken, with different results.")

    def _winner_of_the_race(self, action: Action, view: View) -> tuple[Action, View]:
        """Of a play and a fold at one moment, the one that the wallet shows. Either reply may tell of either."""
        replies = [each for each in (view, view.again) if each and not (each.refused or each.error or each.unpayable)]
        dealer = next((each.dealer for each in replies if is_hand(each.dealer)), None)
        balances, now = [each.balance for each in replies if each.shows_balance], self.round
        if not (now and balances) or (now.needs_dealer and not dealer):
            raise LostTrack
        open_to: tuple[Decision, ...] = ("play", "fold") if dealer else ("fold",)
        ways = [(decision, balance) for balance in balances for decision in open_to]
        dues = {decision: self._dues(now.cards[0], dealer, Bet.of(now.bets[0], decision)) for decision in open_to}
        fitting = [(decision, balance) for decision, balance in ways if balance - self.bank in dues[decision]]
        if not (fitting or dealer):
            raise LostTrack
        taken, balance = (fitting or ways)[0]
        return replace(action, do=taken, beside="fold" if taken == "play" else "play"), View(balance, dealer=dealer)

    def _was_refilled(self, action: Action, view: View) -> bool:
        model, now = self.model, self.round
        if model.sets_balance or not view.shows_balance or view.balance <= self.balance or not model.openings:
            return False
        expected = self.expectation(action)
        if not expected or (expected.allowed is False and expected.reaches != ids.BEYOND_THE_WALLET):
            return False
        bets = (action.bets or {}) if action.do == "deal" or not now else now.bets[0]
        if model.jackpot.could_be_won(view.cards.get(0) or (now.cards[0] if now else ""), bets):
            return False
        dealer = view.dealer if is_hand(view.dealer) else None
        staked, changes = sum((action.bets or {}).values()), {0, self.balance - self.bank}
        if action.do == "deal":
            changes.add(-staked)
            if view.cards and (lawful := {wager: n for wager, n in (action.bets or {}).items() if n > 0}):
                changes.update(() if "ante" in lawful else self._dues(view.cards[0], dealer, Bet.of(lawful)))
        elif now and self.phase == "deciding":
            dues = self._dues(now.cards[0], dealer, Bet.of(now.bets[0], "fold" if action.do == "fold" else "play"))
            changes.update(dues, (due + sum(now.bets[0].values()) for due in dues))
        return is_refill(view.balance, self.bank, changes, first=model.openings[0][1], least=model.least_ante)

    def _begin(self, action: Action, view: View) -> None:
        if (view.refused or view.threw) and (action.balance or 0) < LARGE_WALLET:
            self.model.note_refusal(f"The game would not open a session{_reason(view)}.")
            raise LostTrack
        if view.shows_balance or view.refused or view.error or view.unpayable:
            super().step(action, view)
        else:
            self.actions.append(Action("open"))
            self.bank = self.balance = self.opening = _UNSEEN_WALLET
            self.opened, self.model.sets_balance = True, False

    def _as_refusal(self, action: Action, view: View) -> View:
        """An error, or the last answer given again, is one more way to say no. The wallet will tell if it was not."""
        last, same_wallet = self.round, not view.shows_balance or view.balance in (self.balance, self.bank)
        if view.threw:
            self.model.cases[ids.REFUSED_BY_ERROR] += 1
            return View(refused=True, shows_balance=False, sent=msgspec.json.encode(view.error))
        if view.error or view.unpayable or not last:
            return view
        if action.earlier:  # a replay may hold the wallet as it was then
            earlier = self.dealt[-2].dealer
            another = is_hand(view.dealer) and not (earlier and _same_hand(view.dealer, earlier))
            if self.phase == "deciding" and another and not view.refused:
                raise LostTrack  # a game that names no round has decided the open one
            return View(refused=True, shows_balance=False, sent=view.sent)
        if action.do == "deal":
            again = self.phase == "deciding" and _same_hand(view.cards.get(0, ""), last.cards[0])
        else:
            again = self.phase == "over" and (view.shows_balance or view.results in ({}, last.results))
        return replace(view, refused=True) if again and same_wallet else view

    def _lawful_deal_refused(self, action: Action, view: View) -> None:
        """It is the game's fault only at a printed limit or need. Elsewhere a declaration may be wrong."""
        model, bets = self.model, action.bets or {}
        if self._doubt:  # the wallet may hold less than is thought
            raise LostTrack
        untaken = [
            (model.rules[wager], stake) for wager, stake in bets.items() if stake not in model.stakes_taken[wager]
        ]
        at_limits = all(stake in (rule.least, rule.most) for rule, stake in untaken)
        if untaken and at_limits and frozenset(bets) in model.sets_taken:
            return
        by_its_needs = "ante" not in bets and any(model.spec.rules_of(wager).needs for wager in bets)
        if by_its_needs and not (untaken or frozenset(bets) in model.sets_taken or self._classes_untaken(action)):
            return
        if (kinds := self._classes_untaken(action)) and not untaken:
            model.note_refusal(kinds[0].refused(view.why))
        placed = listed([f"{label(wager)} {money(stake)}" for wager, stake in bets.items()])
        model.note_refusal(
            f"The game refused a deal on {placed}, with {money(self.bank)} in the wallet{_reason(view)}. The spec and "
            "the declared `stakes` allow that bet. Hint: make them say what the game takes, or mend the game."
        )
        self.halted = True
        raise LostTrack

    def _completed(self, action: Action, view: View) -> View:
        """The view, with the balance that the rules give where the game showed none."""
        if view.error or view.unpayable:
            return view
        if view.refused:
            unseen = not view.shows_balance or view.balance == self.bank
            return replace(view, balance=self.balance, shows_balance=False) if unseen else view
        if action.do == "deal" and (bets := action.bets or {}).get("ante"):
            if view.results and (view.results[0].won("ante") or 0) < 0:  # it may only be a stake not yet returned
                view = replace(view, results={})
            if not view.shows_balance or view.balance == self.bank:  # some games take the stakes only at the end
                return replace(view, balance=self.bank - sum(bets.values()), shows_balance=False)
            return view
        if view.shows_balance:
            return view
        return replace(view, balance=self.bank + ((view.results[0].won() or 0) if view.results else 0))

    def _offered(self, do: str) -> dict[Spot, int]:
        return _spots(self.actions[-1])

    def _cut_down(self, action: Action, view: View) -> Action | None:
        """A game that took only the lawful part of a bet did no harm, but its round cannot be followed."""
        lawful = self._lawful_part(action)
        if view.shows_balance and lawful and sum(lawful.values()) == self.bank - view.balance:
            raise LostTrack
        if lawful and "ante" not in lawful and view.cards:  # it has ended, so its pay shows what was staked
            dealer = view.dealer if is_hand(view.dealer) else None
            if view.balance - self.bank in self._dues(view.cards[0], dealer, Bet.of(lawful)):
                raise LostTrack
        return None

    def _lawful_part(self, deal: Action) -> dict[str, int]:
        """The bets without those below zero, and cut to the maximum; none, unless just that makes them lawful."""
        cut = self.model.cut_to_the_maximum
        part = {wager: cut(wager, stake) for wager, stake in (deal.bets or {}).items() if stake > 0}
        lawful = part and self._bets(_spots(replace(deal, bets=part)), "", dealing=True).allowed is not False
        return part if lawful and part != deal.bets and self.phase != "deciding" else {}

    def _may_be_cut_down(self, deal: Action, view: View) -> bool:
        unseen = not view.shows_balance or view.balance == self.bank
        return bool(view.cards) and not view.refused and unseen and "ante" in self._lawful_part(deal)

    def _fold_the_overreach(self, overreach: _Overreach, action: Action, view: View) -> NoReturn:
        """What the fold loses shows what was staked."""
        if action.do == "fold":
            self.actions.append(action)
            shown = view.results[0].won() if view.results else None
            net = view.balance - self.bank if view.shows_balance and self.model.sees_wallet else shown
            dealer = view.dealer if is_hand(view.dealer) else None
            if view.refused or net not in self._dues(overreach.hand, dealer, Bet.of(overreach.lawful, "fold")):
                self._fault = overreach.expected.fault
                self._blame(overreach.expected.check, f"The table accepted {overreach.expected.what}.")
        raise LostTrack

    def refused_for_no_reason(self) -> None:
        """Records that the Play bet just refused was within a wallet that cannot be seen."""
        self.actions.append(Action("play", seat=0))
        sentence = "The table refused `play` in turn, and then took a new bet that was at least as large."
        self._note(self._breach(ids.CONTROLS, sentence))
        self.ran_dry = False

    def _expect_live(self, now: Round, view: View, check: str, when: str) -> None:
        """There is no layout to be shown."""

    def _unchanged(self, action: Action, view: View, expected: Expectation) -> None:
        check = ids.WALLET if expected.check == ids.WALLET else ids.REFUSALS
        self._expect_balance(self.balance, view, check, f"The table refused `{action.do}`, yet the balance changed.")
        self._doubt = _Doubt(check, f"The table was sent {expected.what or f'`{action.do}`'}.")
        self.model.cases[ids.DECIDED_AGAIN] += action.do != "deal" and (self.phase == "over" or action.earlier)
        if self.round and self.phase == "deciding":
            self._watch(self.round, replace(action, do=f"{action.do} (again)"), view)

    def _deal_round(self, action: Action, view: View) -> None:
        self.model.note_taken(action.bets or {})
        super()._deal_round(action, view)

    def _go_on(self, now: Round, action: Action, view: View) -> None:
        now.balance = now.balance if self.model.sees_wallet else -1
        if now.waiting and not view.shows_balance:
            self._watch(now, action, view)
            return
        if now.waiting:
            self.model.cases[ids.WALLET_AT_THE_DEAL] += 1
            due = self.bank - sum(self.last_bets.values())
            now.early = view.balance - due
            if self._doubt and (allowed := early_payments(self.model, now)) is not None:
                self._settle_doubt(now.early in allowed, view, due + min(allowed))
        super()._go_on(now, action, view)

    def _finish(self, now: Round, view: View) -> None:
        if not (view.shows_balance or view.results):
            raise PayMissing
        bank, now.shows_wallet = self.bank, view.shows_balance
        super()._finish(now, view)
        now.trail = now.trail if now.stacked else ()  # or else the bets and the decision say all
        self.model.cases[ids.WALLET_AT_THE_END] += view.shows_balance
        if not view.shows_balance:
            self._doubt = self._doubt or _Doubt(ids.WALLET, "A round's payouts were shown.")
        elif self._doubt and now.moved is not None:
            shown = view.results[0].won() if view.results else None
            dues = self._dues(now.cards[0], now.dealer, now.bet(0)) if shown is None else [shown]
            right = now.moved in dues
            now.moved = now.moved if right else None  # the round itself may have been paid rightly
            self._settle_doubt(right, view, bank + dues[0])

    def _dues(self, hand: str, dealer: str | None, bet: Bet) -> list[int]:
        """The net win under each reading of the rules. That of a jackpot is not known, so it ends the session."""
        if self.model.jackpot.could_be_won(hand, bet.stakes):
            raise LostTrack
        return [sum(game.settle_one(hand, dealer or any_other_hand(hand), bet).values()) for game in self.model.games]

    def _settle_doubt(self, unmoved: bool, view: View, due: int) -> None:
        doubt, self._doubt = self._doubt, None
        if doubt and not unmoved:
            way = "more" if view.balance > due else "less"
            sentence = f"{doubt.what} The wallet then held {money(abs(view.balance - due))} {way} than it should."
            self._blame(doubt.check, sentence, expected={"balance": due}, actual={"balance": view.balance})

    def _blame(self, check: str, sentence: str, **case: object) -> None:
        """A wallet that goes wrong in plain play as well shows nothing of what came before."""
        if self.model.errs_in_plain_play:
            self.model.cases[ids.UNCLEAR] += 1
            raise LostTrack
        self._halt(check, sentence, **case)

    def _play_both(self, action: Action, view: View) -> None:
        """A second deal does no harm if both hands stay in play, and each is paid on its own stakes."""
        if action.do != "play" or action.earlier != (len(self.two_hands) == 1):
            raise LostTrack
        self.actions.append(action)
        self._both.append((*self.two_hands.pop(), view))
        if self.two_hands:
            return
        self._fault = Fault.DURING_A_ROUND
        taken = "The table accepted `deal` while a decision was due"
        dealers = [view.dealer for *_, view in self._both]
        if not all(map(is_hand, dealers)) or (dealers[0] == dealers[1] and self._both[0][2].results == view.results):
            self._halt(ids.REFUSALS, f"{taken}, and only one of the two hands could then be played.")
        if self.model.sees_wallet and view.shows_balance:
            due = self.bank + sum(self._dues(hand, each.dealer, bet)[0] for hand, bet, each in self._both)
            if view.balance != due:
                sentence = f"{taken}, and the two hands were not both staked and paid."
                self._blame(ids.REFUSALS, sentence, expected={"balance": due}, actual={"balance": view.balance})
        self.model.cases[ids.SIDE_BY_SIDE] += 1
        raise LostTrack


def _spots(deal: Action) -> dict[Spot, int]:
    return {(0, wager): stake for wager, stake in (deal.bets or {}).items() if stake}


def _same_hand(first: str, second: str) -> bool:
    return sorted(split_cards(first)) == sorted(split_cards(second))


def _reason(view: View) -> str:
    return f" ({said})" if (said := view.why or view.error) else ""
