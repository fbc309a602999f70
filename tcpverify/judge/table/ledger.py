"""Takes each session at the table as it ends, and hands its payouts, cards and messages to their judges."""

from collections import Counter
from dataclasses import replace

import numpy as np

from tcpverify.evidence.observations import Settlements, Source
from tcpverify.evidence.table import Round, played_rounds, settlements_of
from tcpverify.game.wagers import WAGERS, Decision
from tcpverify.judge.cards import CardSample
from tcpverify.judge.leaks.search import LeakSearch, WatchedRound
from tcpverify.judge.pay_lines import PayLine, chances_of_lines, lines_paid
from tcpverify.judge.table.model import TableModel
from tcpverify.judge.table.session import Session
from tcpverify.judge.table.whole_deck import MOST_PAIRS, group_of
from tcpverify.judge.tally import Tally
from tcpverify.stats.history import History

LONG_RUN = 10  # wins in a row
_ROUNDS_AT_ONCE = 2_000
_RUN = 30  # rounds kept from the start of each session, for the test of a whole deck
_MOST_OVERLAPPED = 12_000  # rounds that are also tested as a sample of their own
_WITHIN_REACH = 4  # times that a prize must be due, to be worth playing on for


def kind_of(each: Round) -> tuple[bool, bool]:
    return each.rebet, len(each.bets) > 1


class TableLedger:
    def __init__(self, model: TableModel, tally: Tally, sample: CardSample, stride: int) -> None:
        """One round in `stride` is searched for leaks, and none if that is 0."""
        self._model, self._tally, self.sample = model, tally, sample
        self.leaks, self.runs = LeakSearch(model.game), list[list[Round]]()
        self.mispaid: dict[tuple[bool, bool], Round] = {}  # of each kind, the one reached in the fewest steps
        self.long_runs = self._sessions = 0
        self.overlaps = False  # the sessions are played several at a time
        self._won_at_the_top = set[str]()  # wagers
        self._kept = Counter[str]()  # the rounds of `runs`, by group
        self._stride = stride
        self._history, self._waiting, self._entered = History(), list[Round](), 0
        self._paid_at_the_top, self._telling_folds = set[PayLine](), Counter[str]()

    def enter(self, session: Session, *, scripted: bool = False) -> None:
        """Takes the next session of the engine's life."""
        self._sessions += 1
        groups = Counter(map(group_of, session.rounds[: _RUN - 1]))
        if any(self._kept[group] < 2 * MOST_PAIRS for group in groups):
            self.runs.append(session.rounds[:_RUN])
            self._kept += groups
        wins = 0
        for each in session.dealt:
            self._entered += 1
            # A hostile client's rounds all count, as a refusal may tell what no other reply does.
            searched = self._model.chipless if scripted else self._stride and self._entered % self._stride == 0
            if searched and each.is_sound:
                stakes = next(iter(each.bets.values()))
                stake = stakes.get("ante") or max(stakes.values())
                self.leaks.feed(
                    WatchedRound(list(each.cards.values()), each.dealer, each.before, each.sent, each.balance, stake)
                )
            each.before, each.sent, each.session = [], [], self._sessions
            self.long_runs += wins == LONG_RUN and each.decisions == dict.fromkeys(list(each.bets)[:1], "play")
            wins = wins + 1 if (each.moved or 0) > 0 else 0
        self._waiting += session.dealt
        if len(self._waiting) >= _ROUNDS_AT_ONCE:
            self.flush()

    def enter_apart(self, session: Session, *, overlapped: bool) -> None:
        """Takes the one session of another start, or of another connection."""
        self.pay(session.dealt)
        rounds, _ = played_rounds(session.dealt)
        if overlapped:
            self.sample.feed_overlapped(rounds.cards)
        else:
            self.sample.feed_play(rounds, History())

    def flush(self) -> None:
        if not (rounds := self._waiting):
            return
        self._waiting = []
        self.pay(rounds)
        first_hands, later_hands = played_rounds(rounds)
        self.sample.feed_play(first_hands, self._history)
        self.sample.feed_later(later_hands)
        if self.overlaps and self._entered <= _MOST_OVERLAPPED:
            self.sample.feed_overlapped(first_hands.cards)

    def lacks_a_top_prize(self, rounds: int) -> bool:
        """Whether some line that is likely in so many more rounds has not been paid at the top stake."""
        self.flush()
        likely = {
            line
            for line, chance in chances_of_lines(self._model.spec, self._model.game).items()
            if chance * rounds >= _WITHIN_REACH
        }
        return any(line.wager in self._model.betting.wagers for line in likely - self._paid_at_the_top)

    def lacks_a_jackpot(self) -> bool:
        """Whether a table of several seats has a progressive that only long play can show paid."""
        model = self._model
        return model.has_progressive and model.seats > 1 and not model.stacks and not model.meter.jackpots().cases

    def never_won_at_the_top(self) -> list[str]:
        return [wager for wager in self._model.betting.wagers if wager not in self._won_at_the_top]

    def wanted_decisions(self) -> set[Decision]:
        """Those that could still show a situation that is required of a black box."""
        self.flush()
        return self._tally.sightings.wanted(self._model.betting) if self._tally.sightings else set()

    def fewest_telling_folds(self) -> float:
        """Of the lines that the rules leave `unstated` after a fold: the fewest folds that would have won on one."""
        self.flush()
        return min((self._telling_folds[line] for line in self._model.unstated), default=np.inf)

    def pay(self, rounds: list[Round]) -> None:
        for seen, owners in settlements_of(rounds):
            self._tally.add(seen)
            for each in self._model.mispaid_among(seen, owners):
                self._model.meter.errs_elsewhere |= not self._model.jackpot.winners(each)
                self.mispaid[kind_of(each)] = min(
                    self.mispaid.get(kind_of(each), each), each, key=lambda r: len(r.trail)
                )
            self._note_reach(seen)

    def _note_reach(self, seen: Settlements) -> None:
        model = self._model
        tops = np.array([model.tops.get(wager, 0) for wager in WAGERS])
        at_the_top = replace(seen, stakes=seen.stakes * (seen.stakes == tops))
        due = model.game.settle(at_the_top.deals)
        self._won_at_the_top |= {wager for wager in model.betting.wagers if (due[wager] > 0).any()}
        self._paid_at_the_top |= lines_paid(at_the_top, model.spec, model.game)
        if seen.source is Source.TABLE and model.unstated:
            lost, paid = (game.settle(seen.deals) for game in (model.games[0], model.games[-1]))
            self._telling_folds.update({line: int((lost[line] != paid[line]).sum()) for line in model.unstated})
