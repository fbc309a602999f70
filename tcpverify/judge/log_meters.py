"""What the rest of a log says of the meter on each row that won it."""

from collections import defaultdict
from dataclasses import replace
from math import ceil
from typing import NamedTuple

import numpy as np

from tcpverify.evidence.logs import LoggedHands, Unverified
from tcpverify.game.figures import share_of
from tcpverify.game.spec import Spec
from tcpverify.game.wagers import JACKPOT_WAGER
from tcpverify.judge.log_envy import Earners
from tcpverify.judge.meter_trail import MeterTrail
from tcpverify.oracle.hands import Array
from tcpverify.oracle.settle import NOT_GIVEN, Game, total

_WITNESSES = 2  # rows of a round that outweigh the winner's own


class _Ruling(NamedTuple):
    due: int  # in place of the row's meter
    doubt: Unverified | None = None


class _Shown(NamedTuple):
    """The rows that give a meter."""

    key: Array
    meter: Array
    dealer: Array
    won: Array
    place: Array  # the table and the currency


class Meters:
    """Show it the whole log first, and then `finish`. It keeps about 30 bytes for each row that gives a meter."""

    def __init__(self, spec: Spec) -> None:
        self._game, self._seats, self._seed = Game.of(spec), spec.table.hands, spec.jackpot.seed or 0
        self._share = share_of(spec.jackpot.contribution or "100%")
        self._stake, self._names_tables, self._oldest_first = 0, True, True
        self._shown: list[_Shown] = []
        self._winners: dict[tuple[int, int], dict[int, LoggedHands]] = defaultdict(dict)  # by round, dealer and hand
        self._rulings: dict[tuple[int, int, int], _Ruling] = {}  # by round, file and line
        self.overruled = 0  # winners held to the meter of their round's other rows

    def __bool__(self) -> bool:
        """Whether some winner cannot be held to its own meter."""
        return bool(self._rulings)

    @property
    def _step(self) -> int:
        """The most that the bets of one round add to the meter."""
        return ceil(self._stake * self._seats * self._share)

    def add(self, hands: LoggedHands) -> None:
        if not self._game.jackpot.meter:
            return
        deals = hands.deals
        won = self._game.wins_the_meter(deals) & (deals.player >= 0)
        for row in np.flatnonzero(won).tolist():
            winners = self._winners[int(hands.round_key[row]), int(deals.dealer[row])]
            winners.setdefault(int(deals.player[row]), hands.alone(row))
        if hands.meter is not None and len(rows := np.flatnonzero(hands.meter != NOT_GIVEN)):
            self._stake = max(self._stake, int(deals.stake(JACKPOT_WAGER).max()))
            self._names_tables &= hands.table is not None and bool(hands.table.all())
            self._oldest_first &= hands.oldest_first
            parts = (each[rows].astype(np.uint64) for each in (hands.table, hands.currency) if each is not None)
            place, dealer = sum(parts, np.zeros(len(rows), np.uint64)), deals.dealer[rows].astype(np.int16)
            self._shown.append(_Shown(hands.round_key[rows], hands.meter[rows], dealer, won[rows], place))

    def finish(self, earners: Earners) -> None:
        rounds = {at: [earners.among(row) for row in rows.values()] for at, rows in self._winners.items()}
        for rows in (rows for rows in rounds.values() if len(rows) > 1):
            self._share_out(rows)
        lone = {at: rows[0] for at, rows in rounds.items() if len(rows) == 1 and _meter_of(rows[0]) != NOT_GIVEN}
        if lone:
            shown, trails = _Shown(*map(np.concatenate, zip(*self._shown, strict=True))), dict[int, MeterTrail]()
            near, taken = (
                np.flatnonzero(np.isin(shown.key, [np.uint64(key) for key, _ in lone])),
                shown.meter[shown.won],
            )
            for (key, dealer), row in lone.items():
                rows = near[shown.key[near] == np.uint64(key)]
                own = rows[shown.won[rows] & (shown.dealer[rows] == dealer)][0]
                if (place := int(shown.place[own])) not in trails:
                    at = shown.place == shown.place[own]
                    trails[place] = MeterTrail(shown.key[at], shown.meter[at], shown.won[at], self._seed, self._step)
                    trails[place].put_in_order(is_known=self._oldest_first)
                same_deal = (shown.dealer[rows] == dealer) | (shown.dealer[rows] < 0) | (dealer < 0)
                beside = rows[same_deal & ~shown.won[rows] & (shown.place[rows] == shown.place[own])]
                self._weigh(row, shown.meter[beside], trails[place], taken)
        self._shown = []

    def _paid(self, row: LoggedHands) -> int:
        """The meter at which the row would be right."""
        due = self._game.settle(replace(row.deals[:], meter=np.zeros(1, np.int64)))
        lines = next((lines for lines in row.parts if JACKPOT_WAGER in lines), ())
        return max(int(row.parts.get(lines, row.net)[0]) - int(total(due, lines)[0]), 0)

    def _rule(self, row: LoggedHands, due: int, doubt: Unverified | None = None) -> None:
        self._rulings[int(row.round_key[0]), row.file, int(row.line[0])] = _Ruling(due, doubt)

    def _share_out(self, rows: list[LoggedHands]) -> None:
        """No spec says what each of several winners gets, but the meter must go out. Any lack is spread evenly."""
        paid, meters = [self._paid(row) for row in rows], [m for m in map(_meter_of, rows) if m != NOT_GIVEN]
        most = max(meters, default=self._seed)
        lack = min((meter for meter in meters if meter >= most - self._step), default=most) - sum(paid)
        for at, (row, own) in enumerate(zip(rows, paid, strict=True)):
            if lack >= len(rows):  # an even split may leave a minor unit over
                self._rule(row, own + (lack + at) // len(rows))
            else:
                self._rule(row, own, Unverified.METER_SHARED)

    def _weigh(self, row: LoggedHands, beside: Array, trail: MeterTrail, taken: Array) -> None:
        """`beside` has the meters of the round's other rows, and `taken` those of all the log's winners."""
        key, meter, paid = int(row.round_key[0]), _meter_of(row), self._paid(row)
        follows, room = trail.leads_to(key, meter, one_table=self._names_tables), trail.room_in_a_round(key)
        higher = beside[beside > meter + room]
        # A seat that is paid after the winner may show the meter reset.
        lower = beside[(beside < meter - room) & (beside > self._seed + room)]
        agreed = int(higher.min()) if len(higher) == len(beside) >= _WITNESSES and np.ptp(higher) <= room else 0
        was_taken = (
            (abs(taken - agreed) <= 3 * room) & (taken != meter)
        ).any()  # at another table, while this round was in play
        is_belied = len(higher) > 0 or follows is False or (not follows and len(lower) == len(beside) > 0)
        if paid < agreed - room and not (follows or was_taken):
            self._rule(row, agreed)
            self.overruled += 1
        elif paid > meter and not follows and meter <= self._seed + room:
            self._rule(row, paid, Unverified.METER_RESET)
        elif is_belied and paid >= (meter if len(higher) else min(self._seed, meter)):  # less is short by any account
            self._rule(row, paid, Unverified.METER_BELIED)

    def among(self, hands: LoggedHands) -> LoggedHands:
        """The rows, with the jackpot that each winner is held to, and any doubt of it."""
        if not (self and len(hands)):
            return hands
        due = np.full(len(hands), NOT_GIVEN, np.int64) if hands.meter is None else hands.meter.copy()
        doubts = defaultdict[Unverified, Array](lambda: np.zeros(len(hands), bool))
        for row in np.flatnonzero(self._game.wins_the_meter(hands.deals)).tolist():
            if ruling := self._rulings.get((int(hands.round_key[row]), hands.file, int(hands.line[row]))):
                due[row] = ruling.due
                if ruling.doubt:
                    doubts[ruling.doubt][row] = True
        return replace(hands, jackpot=due, meter_doubts=dict(doubts))

    def is_shared(self, row: LoggedHands) -> bool:
        winners = self._winners.get((int(row.round_key[0]), int(row.deals.dealer[0])), {})
        return len(winners) > 1 and int(row.deals.player[0]) in winners


def _meter_of(row: LoggedHands) -> int:
    return NOT_GIVEN if row.meter is None else int(row.meter[0])
