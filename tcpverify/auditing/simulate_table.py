"""Rounds for a simulated log, played at one seat of the engine's live table."""

from collections.abc import Callable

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


class Seat:
    """Raises ProtocolError or EngineFault if a round is not finished, since leaving it out could bias the log."""

    def __init__(self, supervisor: Supervisor, spec: Spec, is_worth_playing: Callable[[str], bool]) -> None:
        actions = (supervisor.engine.hello.table or TableOffer()).actions
        self._supervisor, self._is_worth_playing, self._chipless = supervisor, is_worth_playing, "chip" not in actions
        self._clearing = [NEW_BET] * (NEW_BET.do in actions and NEW_BET.do in spec.table.controls)

    def rounds(self, count: int, bet: Bet) -> list[Raw]:
        """Plays a session, and returns its rounds as the `rounds` op would."""
        view = self._take(Action("open", balance=2 * (count + 1) * sum(bet.spots().values())))
        if not view.shows_balance:  # a round that is never logged, whatever it holds, may show it
            view = self._round(bet)[-1]
        rounds = []
        for number in range(count):
            before, (hand, plays, view) = view, self._round(bet, again=number > 0)
            taken = {"decision": "play" if plays else "fold"} if bet.decision else {}
            dealer = view.dealer if is_hand(view.dealer) else None  # it may stay masked
            if not dealer and ((bet.decision and plays) or any(WAGERS[wager].sees_dealer for wager in bet.stakes)):
                raise ProtocolError("A round at the table ended without a `dealer`, though a wager depended on it.")
            shown = {"player": hand, "dealer": dealer, "result": {"net": _net(before, view)}}
            rounds.append(Raw(msgspec.json.encode(shown | taken)))
        return rounds

    def _round(self, bet: Bet, *, again: bool = False) -> tuple[str, bool, View]:
        """Returns the hand, whether it was played, and the table at the round's end."""
        dealing = [deal_on(bet.stakes)] if self._chipless else [*self._clearing * again, *chips(bet.stakes), DEAL]
        view = self._take(*dealing)
        if not (hand := view.cards.get(0)):
            raise ProtocolError("A deal at the table did not show the seat's `cards`.")
        plays = self._is_worth_playing(hand)
        return hand, plays, self._take(decision(0, plays)) if bet.decision else view

    def _take(self, *actions: Action) -> View:
        views = [read_view(each, chipless=self._chipless) for each in self._supervisor.play(actions)[-1]]
        for action, view in zip(actions, views, strict=False):
            if view.unpayable:
                raise EngineFault(f"The engine gave an amount that {view.unpayable.error}")
            if view.error:
                raise EngineFault(f"The engine threw or stopped at the table: {view.error}")
            if view.refused:
                raise ProtocolError(f"The table refused `{action.do}`. Hint: check its stake limits and its balance.")
        if len(views) < len(actions):
            raise ProtocolError("A reply from the table was lost.")
        return views[-1]


def _net(before: View, after: View) -> int:
    """The round's own result comes first, since play money may refill a wallet."""
    if 0 in after.results and (won := after.results[0].won()) is not None:
        return won
    if not (before.shows_balance and after.shows_balance):
        raise ProtocolError("A round at the table has no result, nor a balance before and after it, to show its pay.")
    return after.balance - before.balance
