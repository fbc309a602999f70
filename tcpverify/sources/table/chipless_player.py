"""Takes actions in a game that has no chips, and may keep one account through all its sessions."""

from collections.abc import Sequence
from contextlib import suppress

from msgspec import Raw

from tcpverify.engines.messages import EngineFault, ProtocolError
from tcpverify.engines.recovery import Supervisor
from tcpverify.evidence.table import ANSWERS, View
from tcpverify.judge.table.chipless import ChiplessSession, PayMissing
from tcpverify.judge.table.model import TableModel
from tcpverify.judge.table.session import LostTrack, Session
from tcpverify.result.model import Action
from tcpverify.sources.table.player import Player
from tcpverify.sources.table.scenarios import FOLD, deal_on

_TRIES_AFTER_AN_ERROR = 5


class ChiplessPlayer(Player):
    def sit_down(self) -> Session:
        self.sessions.append(ChiplessSession(self.model))
        return self.sessions[-1]

    def play(self, actions: Sequence[Action]) -> Session:
        """Where a reply is lost, the list is not played again."""
        session = self.sit_down()
        self.actions_taken += len(actions)
        try:
            self._follow(session, actions[0], self._opened(actions[0]))
            self.take(session, *actions[1:])
        except LostTrack:
            session.lost_track = True
        return session

    def take(self, session: Session, *actions: Action) -> None:
        if self.model.sees_wallet:
            super().take(session, *actions)
            return
        for action in actions:  # one at a time, so that a refusal can be looked into as it stands
            try:
                super().take(session, action)
            except LostTrack:
                if action.do == "play" and isinstance(session, ChiplessSession) and session.ran_dry:
                    self._doubt_the_refusal(session)
                raise

    def _doubt_the_refusal(self, session: ChiplessSession) -> None:
        """A wallet that was too low for the Play bet cannot stake that much again, beside what the fold gives back."""
        if session.phase != "deciding" or not session.round or not (folded := self._ask(FOLD).results):
            return
        stakes, amounts = session.round.bets[0], self.model.betting.ranges["ante"]
        needed = stakes["ante"] + sum(stakes.values()) + (folded[0].won() or 0)
        ante = self.model.betting.nearest(needed + amounts.step - 1, "ante")
        if ante >= needed and self._ask(deal_on({"ante": ante})).cards:
            session.refused_for_no_reason()

    def leave(self) -> None:
        """A round left open would keep the account's next player from dealing, and `open` folds it."""
        if self.supervisor.engine.target.kind != "api":  # which folds it as it closes
            with suppress(ProtocolError):
                self.supervisor.play([Action("open", balance=self.model.plenty)])

    def _opened(self, opening: Action) -> View:
        """Where the game tells a balance only in play, one least Ante is dealt and folded to learn it."""
        view = self._ask(Action("open", balance=opening.balance or self.model.plenty))
        if view.shows_balance or view.refused or view.error or not self.model.sees_wallet:
            return view
        steps = [opening, self._least, FOLD]
        for count in (2, 3):
            if (view := self._ask(steps[count - 1])).unpayable:
                return view
            if view.threw:
                self._expect_life(view.error)
                self.note_fault(EngineFault(view.error), steps[:count])
            if view.refused or view.error:  # as when the account is empty
                raise LostTrack
        self.model.sees_wallet = view.shows_balance
        return View(view.balance, shows_balance=view.shows_balance)

    def _ask(self, action: Action) -> View:
        if not (results := self.supervisor.play([action])[-1]):
            raise LostTrack
        self.note_fault(results[0], [action])
        return self.view_of(results[0])

    def _follow(self, session: Session, action: Action, result: Raw | EngineFault | View) -> None:
        try:
            super()._follow(session, action, result)
        except PayMissing:
            raise ProtocolError(
                f"A round ended at `{action.do}` with neither a balance nor a result, so its pay cannot be seen."
            ) from None
        except LostTrack:
            if session.halted and session.breaches[-1:] and session.breaches[-1].check == ANSWERS:
                breach = session.breaches.pop()
                if not isinstance(result, EngineFault):
                    self._expect_life(breach.case.actual["error"])
                session.breaches.append(breach)
            raise

    def _expect_life(self, error: str) -> None:
        """An error is the game's own only if the game is still there."""
        for _ in range(_TRIES_AFTER_AN_ERROR):
            with suppress(LostTrack):
                if not (self._ask(Action("open", balance=self.model.plenty)).error or self._ask(self._least).error):
                    return
        raise ProtocolError(f"The game gives only errors, as when its server has gone away. The first was: {error}")

    @property
    def _least(self) -> Action:
        return deal_on({"ante": self.model.least_ante})


def player_at(supervisor: Supervisor, model: TableModel) -> Player:
    return (ChiplessPlayer if model.chipless else Player)(supervisor, model)
