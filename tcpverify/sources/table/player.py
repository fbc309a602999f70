"""Takes actions at the engine's table, and has the model follow them."""

from collections.abc import Sequence
from contextlib import suppress
from itertools import takewhile

from msgspec import Raw

from tcpverify.engines.messages import EngineFault, ProtocolError
from tcpverify.engines.recovery import Supervisor
from tcpverify.evidence.table import Round
from tcpverify.judge.table.model import NEEDED, TableModel
from tcpverify.judge.table.session import DealerMissing, LostTrack, Session
from tcpverify.result.model import Action
from tcpverify.sources.table.view import read_view


class Player:
    """Raises ProtocolError if the adapter breaks the protocol, or the engine cannot go on."""

    def __init__(self, supervisor: Supervisor, model: TableModel) -> None:
        self.supervisor, self.model = supervisor, model
        self.sessions: list[Session] = []  # all that were played
        self.actions_taken = 0
        self.shunned: set[str] = set()  # controls that stopped the engine, left alone so that the rest is tested

    @property
    def rounds(self) -> list[Round]:
        return [each for session in self.sessions for each in session.rounds]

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
            if results and isinstance(fault := results[-1], EngineFault) and len(session.actions) < len(results):
                self.supervisor.note_stoppage("table", fault, actions[: len(results)])
        return session

    def take(self, session: Session, action: Action) -> None:
        """One more action in a session. Raises LostTrack if that ends it."""
        if action.do in self.shunned or not (results := self.supervisor.play([action])[-1]):
            raise LostTrack
        self._follow(session, action, results[0])

    def _follow(self, session: Session, action: Action, result: Raw | EngineFault) -> None:
        if isinstance(result, EngineFault):
            self.shunned |= {action.do} - {"open", *NEEDED}
        try:
            session.step(action, read_view(result))
        except DealerMissing:
            raise ProtocolError(
                "A round at the table ended without a `dealer`, though a wager depended on the dealer's cards. "
                'Hint: give the hand, as in "dealer":"QsTd3c", with the last decision.'
            ) from None
