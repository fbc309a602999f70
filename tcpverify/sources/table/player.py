"""Takes actions at the engine's table, and has the model follow them."""

from collections.abc import Sequence
from contextlib import suppress
from itertools import takewhile

from msgspec import Raw

from tcpverify.engines.messages import EngineFault, ProtocolError
from tcpverify.engines.recovery import Supervisor
from tcpverify.evidence.table import View
from tcpverify.judge.table.model import NEEDED, TableModel
from tcpverify.judge.table.session import DealerMissing, LostTrack, Session
from tcpverify.result.model import Action
from tcpverify.sources.table.view import read_view

_MOST_KEPT = 1_000  # sessions of long play


class Player:
    """Raises ProtocolError if the adapter breaks the protocol, or the engine cannot go on."""

    def __init__(self, supervisor: Supervisor, model: TableModel) -> None:
        self.supervisor, self.model = supervisor, model
        self.sessions: list[Session] = []  # all that were played
        self.actions_taken = 0
        self.shunned: set[str] = set()  # controls that stopped the engine, left alone so that the rest is tested

    def sit_down(self) -> Session:
        self.sessions.append(Session(self.model))
        return self.sessions[-1]

    def play(self, actions: Sequence[Action]) -> Session:
        """Plays a list that starts with `open`, for as long as the model can follow. Returns its last session."""
        actions = list(takewhile(lambda action: action.do not in self.shunned, actions))
        for results in self.supervisor.play(actions):
            session = self.sit_down()
            self.actions_taken += len(results)
            with suppress(LostTrack):
                for action, result in zip(actions, results, strict=False):
                    self._follow(session, action, result)
            if len(session.actions) < len(results):
                self.note_fault(results[-1], actions[: len(results)])
        return session

    def take(self, session: Session, *actions: Action) -> None:
        """More actions in a session. Raises LostTrack if they end it."""
        if any(action.do in self.shunned for action in actions):
            raise LostTrack
        results, before = self.supervisor.play(actions)[-1], len(session.actions)
        # Of several actions in one request, it is not known which stopped the engine.
        stopped = bool(results) and isinstance(results[-1], EngineFault)
        if len(actions) > 1 and stopped:
            self.note_fault(results.pop(), [*session.actions[:before], *actions])
        for action, result in zip(actions, results, strict=False):
            self._follow(session, action, result)
        if len(results) < len(actions):
            if session.round and session.phase == "deciding" and not stopped:
                session.round.lost = True
            raise LostTrack

    def leave(self) -> None:
        """Ends the last session, where it could outlive the engine."""

    def view_of(self, result: Raw | EngineFault) -> View:
        return read_view(result, chipless=self.model.chipless)

    def note_fault(self, result: Raw | EngineFault, actions: Sequence[Action]) -> None:
        """Records a death or a hang that the model did not follow the session to."""
        if isinstance(result, EngineFault):
            self.supervisor.note_stoppage("table", result, actions)

    def shun(self, action: Action) -> None:
        self.shunned |= {action.do} - {"open", "chip", *NEEDED}

    def keep_only_faults(self) -> None:
        """Forgets the last session, or all of it but its breaches."""
        session = self.sessions.pop()
        if session.breaches and len(self.sessions) < _MOST_KEPT:
            self.sit_down().breaches = session.breaches

    def _follow(self, session: Session, action: Action, result: Raw | EngineFault | View) -> None:
        if isinstance(result, EngineFault):
            self.shun(action)
        try:
            session.step(action, result if isinstance(result, View) else self.view_of(result))
        except DealerMissing:
            raise ProtocolError(
                "A round at the table ended without a `dealer`, though a wager depended on the dealer's cards. "
                'Hint: give the hand, as in "dealer":"QsTd3c", with the last decision.'
            ) from None
