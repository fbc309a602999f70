"""Chooses each sitting of long play, within a budget of rounds and time."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from random import Random

from tcpverify.game.wagers import Decision
from tcpverify.judge.table.ledger import TableLedger
from tcpverify.judge.table.model import TableModel
from tcpverify.sources.table.purse import Purse
from tcpverify.sources.table.sittings import Kind, Sitting, Sittings

_SECONDS_A_SITTING = 5  # so that a slow engine still shows progress, and meets many players
_ROUNDS_TO_A_LONG_RUN = 1_400  # with so many rounds asked for each run of ten wins, `standard` meets 35
_MOST_LONG_RUNS = 100
_TELLING_FOLDS, _MOST_FOLDS = 4, 750  # enough to show a rule; at one straight in 27 hands, 28 are due
# Shares of a black box's budget, from which it goes to required situations, and to the other goals.
_SEEKING_FROM, _GOALS_FROM = 0.4, 0.75
_BETWEEN_LOOKS = 200  # rounds, as a look at what is missing has a fixed cost


@dataclass(frozen=True)
class Budget:
    rounds: int
    seconds: float
    most_rounds: int | None = None  # for a black box: it is played on to so many, and never beyond


@dataclass
class _Goal:
    kind: Kind
    rounds: int  # that it may still have
    is_wanted: Callable[[], bool]


class Schedule:
    def __init__(
        self, model: TableModel, ledger: TableLedger, purse: Purse, sittings: Sittings, budget: Budget
    ) -> None:
        self._model, self._ledger, self._purse, self._sittings, self._budget = model, ledger, purse, sittings, budget
        self._rng, self._began = Random(sittings.seed()), time.monotonic()
        self.played = self._in_hand = 0  # rounds; the latter are of sittings that have not ended
        self._wanted: list[Decision] = []
        self._lacks_the_top: list[str] = []
        self._looked = self._asked_goal = -_BETWEEN_LOOKS
        long_runs, more = min(budget.rounds // _ROUNDS_TO_A_LONG_RUN, _MOST_LONG_RUNS), budget.rounds // 2
        self._goals = [
            _Goal(Kind.FOLDER, _MOST_FOLDS, lambda: ledger.fewest_telling_folds() < _TELLING_FOLDS),
            _Goal(Kind.HIGH_ROLLER, more, lambda: purse.bears_the_top and ledger.lacks_a_top_prize(more)),
            _Goal(Kind.JACKPOT_HUNTER, more // 2, ledger.lacks_a_jackpot),
            _Goal(Kind.STREAKER, budget.rounds, lambda: long_runs >= 10 and ledger.long_runs < long_runs),
        ]

    @property
    def is_late(self) -> bool:
        return self._seconds >= self._budget.seconds

    @property
    def _seconds(self) -> float:
        return time.monotonic() - self._began

    def next_sitting(self) -> Sitting | None:
        """The budget, and then more of whoever can reach what it did not. None while no more is needed."""
        asked, most, taken = self._budget.rounds, self._budget.most_rounds, self.played + self._in_hand
        if self.is_late or taken == most:
            return None
        share = taken / most if most else 0
        sitting = self._seeker() if taken >= asked or share >= _SEEKING_FROM else None
        sitting = sitting or (self._for_a_goal() if taken >= asked or share >= _GOALS_FROM else None)
        if not (sitting := sitting or (self._usual(taken) if taken < asked else None)):
            return None
        if end := asked if taken < asked else most:
            sitting.rounds = min(sitting.rounds, end - taken)
        self._fit(sitting)
        self._in_hand += sitting.rounds
        self._sittings.played[sitting.kind] += sitting.rounds
        return sitting

    def note(self, sitting: Sitting, played: int, *, halted: bool) -> None:
        self.played, self._in_hand = self.played + played, self._in_hand - sitting.rounds
        if played and not halted:  # otherwise it counts in full, so that one kind's trouble does not hold up the rest
            self._sittings.played[sitting.kind] -= sitting.rounds - played
        if self._goals and self._goals[0].kind is sitting.kind and self._asked_goal >= 0:
            self._goals[0].rounds -= played or sitting.rounds

    def _usual(self, taken: int) -> Sitting:
        done = max(taken / self._budget.rounds, self._seconds / self._budget.seconds)
        # An account that cannot last is spent mostly on best play, which loses the least.
        sparing = self._purse.is_thin and self._rng.random() < 0.7
        return self._sittings.of(Kind.REGULAR if sparing else self._sittings.next_kind(done), done)

    def _seeker(self) -> Sitting | None:
        """A player for the situations that a black box is still required to show."""
        if self._budget.most_rounds is None:
            return None
        if self.played >= self._looked + _BETWEEN_LOOKS or (self._wanted and self._lacks_the_top):
            self._looked, self._wanted = self.played, sorted(self._ledger.wanted_decisions())
            self._lacks_the_top = [each for each in self._ledger.never_won_at_the_top() if self._model.maxima[each]]
        if not self._wanted:
            return None
        if self._lacks_the_top and self._purse.bears_a_round_at_the_top:
            return self._sittings.at_the_top(self._lacks_the_top[0])
        self._lacks_the_top = []
        return self._sittings.seeker(self._rng.choice(self._wanted))

    def _for_a_goal(self) -> Sitting | None:
        while self._goals:
            goal, fresh = self._goals[0], self.played < self._asked_goal + _BETWEEN_LOOKS // 10
            if goal.rounds > 0 and (fresh or goal.is_wanted()):
                self._asked_goal = self._asked_goal if fresh else self.played
                return self._sittings.of(goal.kind, 1)
            self._goals.pop(0)
            self._asked_goal = -_BETWEEN_LOOKS
        return None

    def _fit(self, sitting: Sitting) -> None:
        pace = (self.played + 10) / (self._seconds + 1)
        sitting.rounds = min(sitting.rounds, max(5, round(pace * _SECONDS_A_SITTING)))
        sitting.balance = min(sitting.balance, self._model.largest_wallet)
        if (left := self._purse.left) is not None and sitting.kind not in (Kind.REGULAR, Kind.SEEKER):
            sitting.rounds = min(sitting.rounds, max(5, left // (200 * self._sittings.bettor.most)))
