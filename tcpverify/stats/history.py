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
        self._house = np.zeros((len(Totals._fields), 1), np.int64)
        self._earlier = np.zeros((2, max(WINDOWS)), np.int64)  # the house's net and stakes before each late round
        self._last_big_win = -1

    def before(self, rounds: PlayedRounds, category: Array) -> Past:
        """Returns what went before each of these rounds, and adds them to the record."""
        own = np.stack([rounds.net, rounds.staked, rounds.play_bets, np.ones(len(rounds), np.int64)])
        sums = np.cumsum(own, axis=1) + self._house
        house, self._house = Totals(*(sums - own)), sums[:, -1:]

        trail = np.hstack([self._earlier, [house.net, house.staked]])
        self._earlier = trail[:, -max(WINDOWS) :]
        back = {window: trail[:, -window - len(rounds) : -window] for window in WINDOWS}
        recent = {window: (house.net - net, house.staked - staked) for window, (net, staked) in back.items()}

        wins = np.where(rounds.net >= BIG_WIN * rounds.staked, house.rounds, -1)
        latest = np.maximum.accumulate(np.r_[self._last_big_win, wins])
        self._last_big_win, latest = latest[-1], latest[:-1]
        since = np.where(latest < 0, -1, house.rounds - latest)

        last, player = self._by_account(rounds, own, category)
        return Past(last[0], last[1], last[2], last[3], last[4], Totals(*player), house, recent, since)

    def _by_account(self, rounds: PlayedRounds, own: Array, category: Array) -> tuple[Array, Array]:
        """The first fields of Past [5, row] and the totals [4, row] of each round's own player."""
        row = np.arange(len(rounds))
        account = np.zeros(len(rounds), np.uint16) if rounds.account is None else rounds.account.astype(np.uint16)
        order: Array | slice = slice(None)
        if (account[1:] < account[:-1]).any():
            order = np.argsort(account, kind="stable")
        account, own = account[order], own[:, order]
        opens = np.r_[True, account[1:] != account[:-1]]
        firsts = np.flatnonzero(opens)
        lasts, accounts = np.r_[firsts[1:], len(row)] - 1, account[firsts]
        sizes = lasts - firsts + 1

        totals = np.cumsum(own, axis=1) - own
        totals += np.repeat(self._player[:, accounts] - totals[:, firsts], sizes, axis=1)
        self._player[:, accounts] = totals[:, lasts] + own[:, lasts]

        sign, carried = np.sign(own[0]), self._last[-1, accounts]
        began = np.where(opens | (sign != np.roll(sign, 1)), row, 0)
        ahead = np.zeros(len(row), np.int64)  # of a run that began before these rounds
        ahead[firsts] = np.abs(carried) * (np.sign(carried) == sign[firsts])
        began = np.maximum.accumulate(began)
        after = np.stack(
            [own[1], rounds.folded[order], own[0], category[order], sign * (row - began + 1 + ahead[began])]
        )
        last = np.roll(after, 1, axis=1)
        last[:, firsts], self._last[:, accounts] = self._last[:, accounts], after[:, lasts]

        if not isinstance(order, slice):
            last[:, order], totals[:, order] = last.copy(), totals.copy()
        return last, totals
