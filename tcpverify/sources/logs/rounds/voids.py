"""Rounds that were called off: a row marked void, or a round together with the row that takes it back."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from tcpverify.game.cards import HIDDEN
from tcpverify.oracle.hands import Array
from tcpverify.sources.logs.rounds.entries import Entries, RowCounts
from tcpverify.sources.logs.rounds.words import PLAYED, Kind

_NO_CARDS = (HIDDEN,) * 3
_MOST_ROWS_AN_ID = 200  # beyond which the ids cannot be of rounds, and rows are not paired
_NOT_HERE = "It takes back a round that is not in the log."
_OTHER_MONEY = "It takes back a round of another account, or in another currency."
_UNCLEAR = "It is marked void, but the log does not show whether its round's amounts were taken back."


class _Row(NamedTuple):
    place: tuple[int, int]  # its file and line
    void: bool
    cards: tuple[int, ...]
    currency: int
    account: int  # 0 if it is not given
    staked: int  # negative on a row that takes the stakes back
    ante: int
    net: int

    def differs_from(self, other: "_Row") -> bool:
        """Whether the two rows are of different money."""
        return self.currency != other.currency or len({self.account, other.account} - {0}) > 1


class Voids:
    """Settles what becomes of each row that is void, or that shares its id with one."""

    def __init__(self, related: Iterable[Entries]) -> None:
        # By file and line: all that a voided round moved; None for the second row of one; or why it is in doubt.
        self._fates: dict[tuple[int, int], int | str | None] = {}
        rounds: dict[int, list[_Row]] = {}
        for entries in related:
            for key, row in _rows(entries):
                rounds.setdefault(key, []).append(row)
        for rows in rounds.values():
            self._settle(rows)
        self._lines = np.unique([line for _, line in self._fates])

    def apart(self, entries: Entries, counts: RowCounts) -> Entries:
        """Returns the rounds that stand, with the others as their `voided`."""
        if entries.kind is not None:  # those that only a decision marks, far down a log, were not looked for
            for _, row in _rows(entries.take(np.flatnonzero(entries.kind))):
                self._settle([row])
        if not self._fates:
            return entries
        near = np.isin(entries.line, self._lines) | (False if entries.kind is None else entries.kind != 0)
        places = {row: (entries.file, int(entries.line[row])) for row in np.flatnonzero(near).tolist()}
        fates = {row: self._fates[place] for row, place in places.items() if place in self._fates}
        if not fates:
            return entries
        moved = {row: fate for row, fate in fates.items() if isinstance(fate, int)}
        doubted = np.array([row for row, fate in fates.items() if isinstance(fate, str)], np.int64)
        counts.refuse(entries.line, doubted, [(np.ones(len(entries), bool), lambda row: str(fates[row]))])
        counts.read -= len(doubted)
        voided = as_voided(entries.take(np.array(list(moved), np.int64)), np.array(list(moved.values()), np.int64))
        return replace(entries.take(np.delete(np.arange(len(entries)), list(fates))), voided=voided)

    def _settle(self, rows: list[_Row]) -> None:
        # Rows that take back stakes choose first, then those that move money.
        for row in sorted(rows, key=lambda row: (row.staked >= 0, not row.net)):
            if row.void and row.place not in self._fates:
                free = rows if len(rows) <= _MOST_ROWS_AN_ID else []
                free = [other for other in free if other is not row and other.place not in self._fates]
                self._pair(row, [other for other in free if row.cards in (_NO_CARDS, other.cards)])

    def _pair(self, row: _Row, others: list[_Row]) -> None:
        reverses = row.staked < 0 or row.net != 0
        # With no cards and no amount to match, it may be another seat's own void.
        is_theirs = any(row.cards != _NO_CARDS or row.net == -other.net != 0 for other in others)
        if is_theirs and all(map(row.differs_from, others)):
            self._fates[row.place] = _OTHER_MONEY
            return
        others = [other for other in others if not row.differs_from(other)]
        played = [other for other in others if not other.void]
        exact = [other for other in played + others if other.net == -row.net]
        if exact and (reverses or row.cards != _NO_CARDS):
            self._fates |= {exact[0].place: 0, row.place: None}
        elif played and row.cards != _NO_CARDS and row.net in (0, played[0].net) and row.staked >= 0:
            self._fates[row.place] = _UNCLEAR  # it may only restate the round with a new status
        elif len(played) == 1 and reverses:
            self._fates |= {played[0].place: played[0].net + row.net, row.place: None}
        elif row.net and (played or row.net in (row.staked, row.staked + row.ante)):
            self._fates[row.place] = _UNCLEAR  # the amount may be the refund itself
        else:
            self._fates[row.place] = _NOT_HERE if row.staked < 0 and row.net else row.net


def as_voided(entries: Entries, moved: Array) -> Entries | None:
    if not len(entries):
        return None
    stakes = np.abs(entries.stakes)
    play = stakes[:, 0] * (entries.decision == PLAYED) if entries.play is None else np.abs(entries.play)
    return replace(entries, net=moved, stakes=stakes, credited=None, play=play, parts={})


def _rows(entries: Entries) -> Iterator[tuple[int, _Row]]:
    void = np.zeros(len(entries), bool) if entries.kind is None else entries.kind == Kind.VOID
    stakes = entries.stakes
    whose = (np.zeros(len(entries), np.uint8) if each is None else each for each in (entries.currency, entries.account))
    amounts = stakes.sum(1), stakes[:, 0], entries.net
    columns = entries.round_key, entries.line, void, np.sort(entries.player), *whose, *amounts
    for key, line, is_void, cards, *rest in zip(*(column.tolist() for column in columns), strict=True):
        yield key, _Row((entries.file, line), is_void, tuple(cards), *rest)
