"""Readable rows, before those that belong together are joined."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, fields, replace
from enum import IntEnum
from typing import Any

import numpy as np

from tcpverify.evidence.logs import LoggedHands
from tcpverify.game.cards import HIDDEN
from tcpverify.oracle.hands import Array
from tcpverify.sources.logs.rounds.cells import Cells
from tcpverify.sources.logs.rounds.words import UNSAID

MOST_LISTED = 1_000

Faults = list[tuple[Array, str | Callable[[int], str]]]  # a mask [row], and the reason, or how to word a row's


class Gap(IntEnum):
    """What a row may lack. If it then breaks the rules, the row is blamed and not the game."""

    NONE = 0
    CUT = 1
    ANTE = 2
    EDGE = 3
    LOST_ROW = 4
    SPLIT = 5
    REFUND = 6
    TWICE = 7
    LEFT_OUT = 8
    ELSEWHERE = 9


@dataclass(frozen=True)
class Ids:
    cells: Cells | None

    def __call__(self, rows: Array) -> list[str]:
        return [""] * len(rows) if self.cells is None else self.cells.take(np.asarray(rows, np.int64)).texts()


@dataclass(frozen=True, eq=False, kw_only=True)
class Entries(LoggedHands):
    round_ids: Ids
    decision: Array  # UNSAID, PLAYED or FOLDED
    kind: Array | None = None  # Kind; None if all are rounds
    gap: Array | None = None  # Gap
    marked_void: Array | None = None  # in a wallet, by its status and not as a refund
    failed: Array | None = None  # in a wallet, by its status
    bet: Array | None = None  # in a wallet, as `bet_in` gives it
    transaction: Array | None = None  # uint64, a hash of its id; 0 if that is blank

    def take(self, rows: Array | slice) -> "Entries":
        if isinstance(rows, slice) and rows == slice(None):
            return self
        cells = self.round_ids.cells
        return _made([self], lambda arrays: arrays[0][rows], None if cells is None else cells.take(rows))

    def omissions(self) -> Faults:
        """What no round can do without."""
        undecided = (self.stakes[:, 0] != 0) & (self.decision == UNSAID)
        return [
            (self.player[:, 0] == HIDDEN, "The player's cards are missing."),
            (undecided, "There is an Ante but no decision."),
        ]


def joined(parts: Sequence[Entries]) -> Entries:
    """Returns the rows of all. A column that some lack is left out."""
    if len(parts) == 1:
        return parts[0]
    ids = [cells for part in parts if (cells := part.round_ids.cells) is not None]
    return _made(parts, np.concatenate, Cells.joined(ids) if len(ids) == len(parts) else None)


def _made(parts: Sequence[Entries], make: Callable[[list[Array]], Array], ids: Cells | None) -> Entries:
    first, made = parts[0], dict[str, Any]()
    for name in (each.name for each in fields(first)):
        values = [getattr(part, name) for part in parts]
        if any(isinstance(value, np.ndarray) for value in values):
            if name in ("kind", "gap", "currency"):  # None stands for zeros
                values = [np.zeros(len(p), np.uint8) if v is None else v for p, v in zip(parts, values, strict=True)]
            made[name] = None if any(value is None for value in values) else make(values)
    made["parts"] = {lines: make([part.parts[lines] for part in parts]) for lines in first.parts}
    made["groups"] = {
        name: (make([part.groups[name][0] for part in parts]), labels) for name, (_, labels) in first.groups.items()
    }
    return replace(first, round_ids=Ids(ids), **made)


@dataclass
class RowCounts:
    """What became of one file's rows."""

    read: int = 0
    unreadable: int = 0
    remarks: int = 0
    not_play: int = 0
    left_out: int = 0
    listed: list[tuple[int, str]] = field(default_factory=list)  # the first that are unreadable: line and reason

    def refuse(self, line: Array, rows: Array, faults: Faults, broken: Sequence[tuple[int, str]] = ()) -> None:
        """Counts some rows as unreadable, each for the first of its faults."""
        self.unreadable += len(rows) + len(broken)
        if len(self.listed) < MOST_LISTED and (len(rows) or broken):
            found = list(broken[:MOST_LISTED])
            for row in rows[:MOST_LISTED].tolist():
                reason = next(reason for at_fault, reason in faults if at_fault[row])
                found.append((int(line[row]), reason if isinstance(reason, str) else reason(row)))
            self.listed = sorted(self.listed + found)[:MOST_LISTED]

    def without(self, entries: Entries, faults: Faults) -> Entries:
        """Returns the entries that have none of the faults. The others, read at first, count as unreadable."""
        bad = np.logical_or.reduce([rows for rows, _ in faults])
        if not bad.any():
            return entries
        self.refuse(entries.line, np.flatnonzero(bad), faults)
        self.read -= int(bad.sum())
        return entries.take(np.flatnonzero(~bad))
