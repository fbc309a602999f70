"""Rounds for a simulated log, played at the engine's live table."""

from collections.abc import Callable, Sequence

import msgspec
from msgspec import Raw

from tcpverify.engines.messages import EngineFault, ProtocolError
from tcpverify.engines.recovery import Supervisor
from tcpverify.evidence.offer import TableOffer
from tcpverify.evidence.table import View
from tcpverify.game.cards import is_hand
from tcpverify.game.spec import Spec
from tcpverify.game.wagers import WAGERS, Bet
from tcpverify.result.model import Action
from tcpverify.sources.table.scenarios import DEAL, NEW_BET, chips, deal_on, decision
from tcpverify.sources.table.view import read_view

_PLENTY = 10**9  # for a long session, and within a 32-bit wallet


class Seats:
    """Raises ProtocolError or EngineFault if a round is not finished, since leaving it out could bias the log."""

    def __init__(self, supervisor: Supervisor, spec: Spec, is_played: Callable[[str], bool], *, stays: bool) -> None:
        """With `stays`, a session goes on while its wallet lasts, since a new one may have a new meter."""
        offer = supervisor.engine.hello.table or TableOffer()
        self._supervisor, self._is_played, self._chipless = supervisor, is_played, "chip" not in offer.actions
        self._clearing = [NEW_BET] * (NEW_BET.do in offer.actions and NEW_BET.do in spec.table.controls)
        self._stays, self._seats = stays, 1 if self._chipless else min(offer.seats, spec.table.hands)
        self._last: View | None = None  # after the session's latest round
        self._has_results: bool | None = None

    def most(self, bet: Bet) -> int:
        """Seats share a wallet, so there can be several only if each has a result. A round that is not logged tells."""
        if self._has_results is None and self._seats > 1:
            self._open([bet], 1)
            self._has_results = 0 in self._round([bet])[-1].results
        return self._seats if self._has_results else 1

    def rounds(self, count: int, bets: Sequence[Bet]) -> list[list[Raw]]:
        """Plays a bet at each seat, and returns each seat's rounds as the `rounds` op would."""
        view = self._open(bets, count)
        if not view.shows_balance:  # a round that is never logged, whatever it holds, may show it
            view = self._round(bets)[-1]
        rounds: list[list[Raw]] = [[] for _ in bets]
        for _ in range(count):
            before, (hands, view) = view, self._round(bets)
            dealer = view.dealer if is_hand(view.dealer) else None  # it may stay masked
            for seat, (bet, hand) in enumerate(zip(bets, hands, strict=True)):
                taken = {"decision": "play" if self._is_played(hand) else "fold"} if bet.decision else {}
                if not dealer and ("play" in taken.values() or any(WAGERS[each].sees_dealer for each in bet.stakes)):
                    raise ProtocolError("A round at the table ended without a `dealer`, though a wager depended on it.")
                shown = {"player": hand, "dealer": dealer, "result": _result(before, view, seat, alone=len(bets) == 1)}
                rounds[seat].append(Raw(msgspec.json.encode(shown | taken)))
        return rounds

    def _open(self, bets: Sequence[Bet], count: int) -> View:
        needed = 2 * (count + 1) * sum(sum(bet.spots().values()) for bet in bets)
        if self._stays and self._last and self._last.shows_balance and self._last.balance >= needed:
            return self._last
        self._last = None
        return self._take(Action("open", balance=max(needed, _PLENTY * self._stays)))

    def _round(self, bets: Sequence[Bet]) -> tuple[list[str], View]:
        """Returns each seat's hand, and the table at the round's end."""
        placed = [action for seat, bet in enumerate(bets) for action in chips(bet.stakes, seat)]
        dealing = [deal_on(bets[0].stakes)] if self._chipless else [*self._clearing * bool(self._last), *placed, DEAL]
        view = self._take(*dealing)
        if not all(hands := [view.cards.get(seat, "") for seat in range(len(bets))]):
            raise ProtocolError("A deal at the table did not show the seat's `cards`.")
        decisions = [decision(seat, self._is_played(hands[seat])) for seat, bet in enumerate(bets) if bet.decision]
        self._last = self._take(*decisions) if decisions else view
        return hands, self._last

    def _take(self, *actions: Action) -> View:
        views = [read_view(each, chipless=self._chipless) for each in self._supervisor.play(actions)[-1]]
        for action, view in zip(actions, views, strict=False):
            if view.unpayable:
                raise EngineFault(f"The engine gave an amount that {view.unpayable.error}")
            if view.error:
                raise EngineFault(f"The engine gave no usable answer at the table: {view.error}")
            if view.refused:
                raise ProtocolError(f"The table refused `{action.do}`. Hint: check its stake limits and its balance.")
        if len(views) < len(actions):
            raise ProtocolError("A reply from the table was lost.")
        return views[-1]


def _result(before: View, after: View, seat: int, *, alone: bool) -> dict[str, int]:
    """The round's own result comes first, since play money may refill a wallet, which would look like a win."""
    if (result := after.results.get(seat)) and (won := result.won()) is not None:
        return {"net": won} | ({"meter": result.meter} if result.meter else {})
    if not alone:
        raise ProtocolError("A round of several hands at the table lacks a seat's `result`, which others had.")
    if not (before.shows_balance and after.shows_balance):
        raise ProtocolError("A round at the table has no result, nor a balance before and after it, to show its pay.")
    return {"net": after.balance - before.balance}
