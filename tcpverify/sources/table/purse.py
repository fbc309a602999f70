"""Keeps long play to the stakes that a test account will bear."""

from tcpverify.judge.table.model import TableModel
from tcpverify.judge.table.session import Session
from tcpverify.sources.bettor import Bettor

_SET_SESSIONS = 500  # rounds' worth of the least bets, which an account that is never refilled keeps for them
_ROUNDS_A_WALLET = 10  # at the top stake, at the least


class Purse:
    def __init__(self, model: TableModel, bettor: Bettor) -> None:
        self._model, self._bettor = model, bettor
        self.limited = False  # the account gives less than is asked for
        self.left: int | None = None  # to spend, where the balance carries over from session to session
        self.reserve = 0
        self._last_bank: int | None = None
        self._refills = False

    @property
    def is_thin(self) -> bool:
        """Whether it may not last even at the least stake."""
        return bool(self.left) and self._bettor.most == self._bettor.least

    def note(self, session: Session, asked: int, rounds_to_go: int) -> None:
        """Sets the bettor's top stake by how a session that asked for this balance began and ended."""
        model, bettor = self._model, self._bettor
        if not session.opened:
            return
        bearable = session.opening // (_ROUNDS_A_WALLET * model.seats)
        if model.sets_balance:
            if session.opening < asked // 2 or asked == model.largest_wallet:  # it has a ceiling
                self.limited, bettor.most = True, bettor.nearest(bearable)
            return
        self._refills |= self._last_bank is not None and session.opening > self._last_bank
        self.limited, self._last_bank = True, session.bank
        if self._refills:
            self.left, self.reserve = None, 0
        else:
            kept = _SET_SESSIONS * bettor.least * len(model.betting.wagers)
            self.reserve = self.reserve or min(session.opening // 3, kept)
            self.left = session.bank - self.reserve
            bearable = self.left // max(rounds_to_go, 1_000)
        bettor.most = model.betting.nearest(bearable)
