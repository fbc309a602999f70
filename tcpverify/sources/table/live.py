"""Long play at the table, by one player after another, within a budget of rounds, time and test money."""

import time
from collections.abc import Callable, Iterator
from random import Random

from tcpverify.evidence.profiles import Progress
from tcpverify.judge.table.ledger import TableLedger
from tcpverify.judge.table.session import Session
from tcpverify.result.model import Action
from tcpverify.sources.table.player import Player
from tcpverify.sources.table.purse import Purse
from tcpverify.sources.table.sitting import sit
from tcpverify.sources.table.sittings import Kind, Sitting, Sittings

SLOW, DRY, CUT_OFF = "the engine was too slow", "the test account ran out of money", "its sessions kept ending early"
_MOST_HALTED, _MOST_IDLE, _MOST_RESTARTS = 200, 50, 3  # sessions; the idle ones are in a row, and end no round
_SECONDS_A_SITTING = 5  # so that a slow engine still shows progress, and meets many players
_ROUNDS_TO_A_LONG_RUN = 1_400  # with so many rounds asked for each run of ten wins, `standard` meets 35
_MOST_LONG_RUNS = 100
_TELLING_FOLDS, _MOST_FOLDS = 4, 750  # enough to show a rule; at one straight in 27 hands, 28 are due


class LivePlay:
    def __init__(self, player: Player, ledger: TableLedger, rounds: int, seconds: float, seed: int) -> None:
        self._player, self._ledger, self._model = player, ledger, player.model
        self._asked, self._seconds, self._rng = rounds, seconds, Random(seed)
        self._sittings = Sittings(self._model, rounds, self._rng)
        self.rounds, self.stopped = 0, ""  # the latter says why, if it was before the end
        self._halted = self._idle = 0
        self._began = time.monotonic()
        self._purse = Purse(self._model, self._sittings.bettor)

    @property
    def top_stake(self) -> int:
        return self._sittings.bettor.most

    def play(self, progress: Progress, stage: str) -> None:
        if self._model.sets_balance is False:
            plenty = self._model.plenty
            self._purse.note(self._player.play([Action("open", balance=plenty)]), plenty, self._asked)
        for sitting in self._plan():
            self._fit(sitting)
            session = sit(self._player, sitting, self._rng, self._purse.reserve)
            self._note(sitting, session)
            self._ledger.enter(session)
            self._player.keep_only_faults()
            if self.rounds - len(session.rounds) < self._asked:
                progress(stage, self.rounds, self._asked)
            else:
                progress(f"{stage}, for rare hands and runs", self.rounds - self._asked, 0)
            if self.stopped:
                return

    @property
    def _done(self) -> float:
        return max(self.rounds / self._asked, (time.monotonic() - self._began) / self._seconds)

    def _plan(self) -> Iterator[Sitting]:
        """The budget, and then more of whoever can reach what it did not."""
        sittings, ledger = self._sittings, self._ledger
        while (done := self._done) < 1:
            # An account that cannot last is spent mostly on best play, which loses the least.
            sparing = self._purse.is_thin and self._rng.random() < 0.7
            sitting = sittings.of(Kind.REGULAR if sparing else sittings.next_kind(done), done)
            sitting.rounds = min(sitting.rounds, self._asked - self.rounds)
            yield sitting
        if self.rounds < self._asked:
            self.stopped = SLOW
            return
        long_runs, more = min(self._asked // _ROUNDS_TO_A_LONG_RUN, _MOST_LONG_RUNS), self._asked // 2
        goals: list[tuple[Kind, int, Callable[[], bool]]] = [
            (Kind.FOLDER, _MOST_FOLDS, lambda: ledger.fewest_telling_folds() < _TELLING_FOLDS),
            (Kind.HIGH_ROLLER, more, lambda: self._purse.left is None and ledger.lacks_a_top_prize(more)),
            (Kind.STREAKER, self._asked, lambda: long_runs >= 10 and ledger.long_runs < long_runs),
        ]
        for kind, most, wanted in goals:
            last = self.rounds + most
            while self.rounds < last and time.monotonic() - self._began < self._seconds and wanted():
                yield sittings.of(kind, 1)

    def _fit(self, sitting: Sitting) -> None:
        pace = (self.rounds + 10) / (time.monotonic() - self._began + 1)
        sitting.rounds = min(sitting.rounds, max(5, round(pace * _SECONDS_A_SITTING)))
        sitting.balance = min(sitting.balance, self._model.largest_wallet)
        if (left := self._purse.left) is not None and sitting.kind is not Kind.REGULAR:
            sitting.rounds = min(sitting.rounds, max(5, left // (200 * self.top_stake)))

    def _note(self, sitting: Sitting, session: Session) -> None:
        played = len(session.rounds)
        self.rounds += played
        self._sittings.played[sitting.kind] += sitting.rounds if session.halted or not played else played
        self._halted += session.halted
        self._idle = 0 if played else self._idle + 1
        if session.halted and session.actions[-1].do != "new_bet":
            self._player.shun(session.actions[-1])
        supervisor = self._player.supervisor
        if self._halted >= _MOST_HALTED or supervisor.hangs or supervisor.restarts >= _MOST_RESTARTS:
            self.stopped = CUT_OFF
        self._purse.note(session, sitting.balance, self._asked - self.rounds)
        if self._idle >= _MOST_IDLE:
            self.stopped = DRY if self._purse.limited and not self._halted else CUT_OFF
