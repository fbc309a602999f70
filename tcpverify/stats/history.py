"""What had gone before each round: the player's own record, and the house's."""

from typing import NamedTuple

import numpy as np

from tcpverify.evidence.play import PlayedRounds
from tcpverify.oracle.hands import Array

WINDOWS = (10, 100, 1_000)  # rounds over which the house's recent hold is taken
BIG_WIN = 4  # times the stake
_ACCOUNTS = 1 << 16  # more share their records, which blunts the tests and biases none


class Totals(NamedTuple):
    """Sums over some earlier rounds, each [row]."""

    net: Array  # to the player
    staked: Array
    play_bets: Array
    rounds: Array


class Past(NamedTuple):
    """Each array is [row], and tells only of earlier rounds."""

    last_staked: Array  # 0 in the player's first round
    last_folded: Array
    last_net: Array
    last_category: Array  # of the hand
    streak: Array  # wins in a row; losses count below zero
    player: Totals
    house: Totals
    recent: dict[int, tuple[Array, Array]]  # by window: the players' net win, and their stakes
    since_big_win: Array  # rounds; -1 before the first


class History:
    """The record of one life of an engine. Feed it every round, in order."""

    def __init__(self) -> None:
        self._player = np.zeros((len(Totals._fields), _ACCOUNTS), np.int64)
        self._last = np.zeros((5, _ACCOUNTS), np.int64)  # the first five fields of Past
        # The house's totals before each late round, and after the last.
        self._house = np.zeros((len(Totals._fields), max(WINDOWS) + 1), np.int64)
        self._last_big_win = -1

    def before(self, rounds: PlayedRounds, category: Array) -> Past:
        """Returns what went before each of these rounds, and adds them to the record."""
        count, kept = len(rounds), max(WINDOWS)
        own = Totals(rounds.net, rounds.staked, rounds.play_bets, np.broadcast_to(1, count))
        trail = np.empty((len(own), kept + 1 + count), np.int64)
        trail[:, : kept + 1] = self._house
        for sums, amounts in zip(trail, own, strict=True):
            sums[kept + 1 :] = amounts
            np.cumsum(sums[kept:], out=sums[kept:])
        house, self._house = Totals(*trail[:, kept:-1]), trail[:, count:]
        back = {window: Totals(*trail[:, kept - window : -1 - window]) for window in WINDOWS}
        recent = {window: (house.net - then.net, house.staked - then.staked) for window, then in back.items()}

        wins = np.flatnonzero(rounds.net >= BIG_WIN * rounds.staked)
        latest = np.append(self._last_big_win, house.rounds[wins])
        self._last_big_win, latest = latest[-1], latest.repeat(np.diff(wins, prepend=-1, append=count - 1))
        since = np.where(latest < 0, -1, house.rounds - latest)

        accounts = _Accounts(np.zeros(count, np.uint16) if rounds.account is None else rounds.account.astype(np.uint16))
        player = house if rounds.account is None else Totals(*map(accounts.sums, own, self._player))
        last = list(map(accounts.previous, (rounds.staked, rounds.folded, rounds.net, category), self._last))
        streak = accounts.streaks(np.sign(rounds.net).astype(np.int8), self._last[-1])
        return Past(last[0], last[1], last[2], last[3], streak, player, house, recent, since)


class _Accounts:
    """Some rounds, by player. Each method gives what came before each row, and updates its `record` [account]."""

    def __init__(self, account: Array) -> None:
        self._order: Array | slice = slice(None)
        self._back: Array | slice = slice(None)
        if (account[1:] < account[:-1]).any():
            self._order, self._back = np.argsort(account, kind="stable"), np.empty(len(account), np.intp)
            self._back[self._order] = np.arange(len(account))
        account = account[self._order]
        self._firsts = np.flatnonzero(np.append(True, account[1:] != account[:-1]))
        self._lasts = np.append(self._firsts[1:], len(account)) - 1
        self._accounts = account[self._firsts].astype(np.intp)

    def previous(self, values: Array, record: Array) -> Array:
        return self._shifted(values[self._order], record)

    def sums(self, amounts: Array, record: Array) -> Array:
        amounts, firsts, lasts = amounts[self._order], self._firsts, self._lasts
        before = np.cumsum(amounts) - amounts
        before += np.repeat(record[self._accounts] - before[firsts], lasts - firsts + 1)
        record[self._accounts] = before[lasts] + amounts[lasts]
        return np.asarray(before[self._back])

    def streaks(self, signs: Array, record: Array) -> Array:
        signs, firsts, carried = signs[self._order], self._firsts, record[self._accounts]
        row, begins = np.arange(len(signs)), np.append(True, signs[1:] != signs[:-1])
        begins[firsts] = True
        began = np.maximum.accumulate(row * begins)
        origin = row - 1  # of a run that begins at each row, or that began before these rounds
        origin[firsts] -= np.abs(carried) * (np.sign(carried) == signs[firsts])
        return self._shifted(signs * (row - origin.take(began)), record)

    def _shifted(self, after: Array, record: Array) -> Array:
        before = np.concatenate([after[:1], after[:-1]])
        before[self._firsts], record[self._accounts] = record[self._accounts], after[self._lasts]
        return np.asarray(before[self._back])
