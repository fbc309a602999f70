"""Keeps long play to the stakes that a test account will bear, and that the limit on the total staked allows."""

from tcpverify.engines.allowance import Allowance
from tcpverify.judge.table.chipless import ChiplessSession
from tcpverify.judge.table.model import TableModel
from tcpverify.judge.table.session import Session
from tcpverify.sources.bettor import Bettor

_SET_SESSIONS = 500  # rounds' worth of the least bets, which an account that is never refilled keeps for them
_ROUNDS_A_WALLET = 10  # at the top stake, at the least
_FEWEST_TO_GO = 1_000  # rounds that the money must still last, as play may go on past its budget


class Purse:
    def __init__(self, model: TableModel, bettor: Bettor, allowance: Allowance) -> None:
        self._model, self._bettor, self._allowance = model, bettor, allowance
        self._top, self._spots = model.betting.greatest, len(model.betting.wagers) + 1  # with the Play bet
        self.limited = False  # the account gives less than is asked for
        self.refills = False  # a new session brings more money
        self.left: int | None = None  # to spend, where the balance carries over from session to session
        self.reserve, self.held_by_the_limit = 0, False
        self._last_bank: int | None = None
        self._bearable = self._boldest = self._top

    @property
    def is_thin(self) -> bool:
        """Whether it may not last even at the least stake."""
        return bool(self.left) and self._bettor.most == self._bettor.least

    @property
    def bears_the_top(self) -> bool:
        """Whether a high roller can go on and on."""
        return self.left is None and self._bettor.boldest == self._top

    @property
    def bears_a_round_at_the_top(self) -> bool:
        money = (self.left, self._allowance.left)
        enough = all(left is None or left >= _ROUNDS_A_WALLET * self._spots * self._top for left in money)
        return enough and (self.left is not None or 3 * self._top <= self._boldest * self._spots)

    def fit(self, rounds_to_go: int) -> None:
        """Sets the bettor's top stakes."""
        rounds, bearable, boldest = max(rounds_to_go, _FEWEST_TO_GO), self._bearable, self._boldest
        if self.left is not None:
            bearable = boldest = min(bearable, self.left // rounds)
        if (allowed := self._allowance.left) is not None:
            self.held_by_the_limit |= (each_spot := allowed // (rounds * self._spots)) < min(boldest, self._top)
            bearable, boldest = min(bearable, each_spot), min(boldest, each_spot)
        self._bettor.most, self._bettor.boldest = map(self._stake_within, (bearable, boldest))

    def _stake_within(self, amount: int) -> int:
        """The most that some spot takes of this amount, and at least the least Ante."""
        betting = self._model.betting
        stakes = (betting.nearest(amount, wager) for wager in betting.wagers)
        return max([self._bettor.least, *(stake for stake in stakes if stake <= amount)])

    def note(self, session: Session, asked: int) -> None:
        """Learns from how a session that asked for this balance began and ended."""
        model = self._model
        if not session.opened:
            return
        if isinstance(session, ChiplessSession) and not model.sees_wallet:
            if session.ran_dry and len(session.rounds) < _ROUNDS_A_WALLET:
                self.limited, self._bearable = True, self._bearable // 2
                self._boldest = self._bearable
            return
        bearable = session.opening // (_ROUNDS_A_WALLET * model.seats)
        boldest = max(bearable, session.opening // (self._spots * model.seats))
        if model.sets_balance:
            if session.opening < asked // 2 or asked == model.largest_wallet:  # it has a ceiling
                self.limited, self._bearable, self._boldest = True, bearable, boldest
            return
        self.refills |= self._last_bank is not None and session.opening > self._last_bank
        self.limited, self._last_bank = True, None if session.lost_track else session.bank
        if self.refills:
            self.left, self.reserve, self._bearable, self._boldest = None, 0, bearable, boldest
        else:
            kept = _SET_SESSIONS * sum(map(model.betting.least, model.betting.wagers))
            self.reserve = self.reserve or min(session.opening // 3, kept)
            self.left = session.bank - self.reserve
