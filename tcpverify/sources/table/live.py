"""Long play at the table: sitting after sitting, on one connection or on several at once."""

from collections import deque
from collections.abc import Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import replace
from itertools import islice, takewhile
from queue import SimpleQueue
from random import Random

from tcpverify.engines.allowance import AllowanceSpent
from tcpverify.engines.messages import ProtocolError
from tcpverify.evidence.profiles import Progress
from tcpverify.judge.table.ledger import TableLedger
from tcpverify.judge.table.session import Session
from tcpverify.result.model import Action
from tcpverify.sources.table.player import Player
from tcpverify.sources.table.purse import Purse
from tcpverify.sources.table.schedule import Budget, Schedule
from tcpverify.sources.table.sitting import sit
from tcpverify.sources.table.sittings import Sitting, Sittings

SLOW, DRY, CUT_OFF = "the engine was too slow", "the test account ran out of money", "its sessions kept ending early"
SPENT = "the limit on the total staked was reached"
_MOST_HALTED, _MOST_IDLE, _MOST_RESTARTS = 200, 50, 3  # sessions; the idle ones are in a row, and end no round
_AHEAD = 3  # sittings handed out for each connection, so that a long one does not leave the others idle


class LivePlay:
    """Sittings are entered in the order in which they were handed out, as that of their ends depends on the cards."""

    def __init__(self, players: Sequence[Player], ledger: TableLedger, budget: Budget, seed: int) -> None:
        self._players, self._ledger, self._model, self._asked = players, ledger, players[0].model, budget.rounds
        self._sittings = Sittings(self._model, budget.rounds, Random(seed))
        self.purse = Purse(self._model, self._sittings.bettor, players[0].supervisor.engine.target.allowance)
        self._schedule = Schedule(self._model, ledger, self.purse, self._sittings, budget)
        self._free = SimpleQueue[Player]()
        for player in players:
            self._free.put(player)
        self.stopped = ""  # why, if it was before the end
        self._halted = self._idle = 0
        self._error: ProtocolError | None = None

    @property
    def rounds(self) -> int:
        return self._schedule.played

    @property
    def top_stake(self) -> int:
        return self._sittings.bettor.boldest

    def play(self, progress: Progress, stage: str) -> None:
        """Raises ProtocolError, once all that was played has been entered."""
        if self._model.sets_balance is False:
            plenty = self._model.plenty
            self.purse.note(self._players[0].play([Action("open", balance=plenty)]), plenty)
        several, in_hand = len(self._players) > 1, deque[tuple[Sitting, Future[Session] | Session]]()
        with ThreadPoolExecutor(len(self._players)) as pool:
            try:
                while True:
                    while len(in_hand) < (_AHEAD * len(self._players) if several else 1) and (sitting := self._next()):
                        work = sitting, Random(self._sittings.seed())
                        in_hand.append((sitting, pool.submit(self._sit, *work) if several else self._sit(*work)))
                    if not in_hand:
                        break
                    sitting, ended = in_hand.popleft()
                    self._enter(sitting, ended if isinstance(ended, Session) else ended.result(), progress, stage)
            except BaseException:
                self.stopped = CUT_OFF  # lets the other threads end
                raise
        if self._error:
            raise self._error
        if not self.stopped and self.rounds < self._asked:
            self.stopped = SLOW

    def _next(self) -> Sitting | None:
        self.purse.fit(self._asked - self.rounds)
        if self.stopped or self._error or not (sitting := self._schedule.next_sitting()):
            return None
        # The bets are drawn here, as what draws them serves one thread.
        bets = list(islice(sitting.bets, sitting.rounds))
        return replace(sitting, bets=takewhile(lambda _: not (self.stopped or self._error), bets))

    def _sit(self, sitting: Sitting, rng: Random) -> Session:
        if self.stopped or self._error:
            return Session(self._model)
        player = self._free.get()
        before = len(player.sessions)
        try:
            sit(player, sitting, rng, self.purse.reserve)
        except AllowanceSpent:
            self.stopped = SPENT
        except ProtocolError as error:
            self._error = self._error or error
        finally:
            session = player.sessions[-1] if len(player.sessions) > before else player.sit_down()
            if session.halted and session.actions[-1].do != "new_bet":
                player.shun(session.actions[-1])
            player.keep_only_faults()
            self._free.put(player)
        return session

    def _enter(self, sitting: Sitting, session: Session, progress: Progress, stage: str) -> None:
        before = self.rounds
        self._schedule.note(sitting, played := len(session.rounds), halted=session.halted)
        self._ledger.enter(session)
        self.purse.note(session, sitting.balance)
        self._halted += session.halted
        self._idle = 0 if played else self._idle + 1
        stoppages = (each.supervisor.hangs or each.supervisor.restarts >= _MOST_RESTARTS for each in self._players)
        if self._halted >= _MOST_HALTED or any(stoppages):
            self.stopped = self.stopped or CUT_OFF
        if self._idle >= _MOST_IDLE:
            self.stopped = self.stopped or (DRY if self.purse.limited and not self._halted else CUT_OFF)
        if before < self._asked:
            progress(stage, self.rounds, self._asked)
        else:
            progress(f"{stage}, for rare hands and runs", self.rounds - self._asked, 0)
