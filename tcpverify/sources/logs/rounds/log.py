"""The files of a round log, read as one."""

import os
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from copy import copy
from dataclasses import dataclass, replace
from functools import partial
from threading import Event
from typing import TypeVar

import numpy as np

from tcpverify.evidence.logs import LoggedHands
from tcpverify.game.errors import InputError
from tcpverify.game.spec import Spec
from tcpverify.oracle.hands import Array
from tcpverify.result.model import InputFile
from tcpverify.sources.logs.rounds.cells import CellBatch
from tcpverify.sources.logs.rounds.columns import is_money
from tcpverify.sources.logs.rounds.conditions import Conditions
from tcpverify.sources.logs.rounds.entries import MOST_LISTED, Entries, RowCounts, joined
from tcpverify.sources.logs.rounds.formats.headings import Headings
from tcpverify.sources.logs.rounds.formats.tables import Opened, open_tables
from tcpverify.sources.logs.rounds.gaps import SpecReadings
from tcpverify.sources.logs.rounds.layout import Layout
from tcpverify.sources.logs.rounds.notation import Notation
from tcpverify.sources.logs.rounds.options import LogOptions
from tcpverify.sources.logs.rounds.rows import Rows
from tcpverify.sources.logs.rounds.voids import Voids
from tcpverify.sources.logs.rounds.wallet import MOST_TRANSACTIONS, Wallet
from tcpverify.sources.logs.stored import store

__all__ = ["LogOptions", "RoundLog"]

CHUNK = 65_536  # rows, at the least
_AS_FOUND = LogOptions()

T = TypeVar("T")


class RoundLog:
    """A log's files. One that is unreadable or ambiguous raises InputError, here or when the cause is reached."""

    def __init__(self, paths: Sequence[str], options: LogOptions = _AS_FOUND, tables: Sequence[Opened] = ()) -> None:
        """`tables` stand in for the paths, if they are open already."""
        real = [os.path.realpath(path) for path in paths]
        if len(set(real)) < len(real):
            twice = next(path for path, same in zip(paths, real, strict=True) if real.count(same) > 1)
            raise InputError(f"{twice} is given twice.")
        tables = tables or [table for path in paths for table in open_tables(store(path), Headings(options))]
        self.options, self.layouts = options, [Layout(table, options) for table in tables]
        self.names = [table.stored.name for table in tables]
        if options.where and (missed := [each.unmatched for each in self.layouts if each.table.names]) and all(missed):
            raise InputError(f"No row meets --where {' --where '.join(options.where)}. {missed[0]}")
        self._notation = Notation(self.layouts, options)
        self._rows = [Rows(file, layout, self._notation) for file, layout in enumerate(self.layouts)]
        self._rules: SpecReadings | None = None
        self._interrupt = Event()
        self._counts: dict[int, RowCounts] = {}
        self._digests: dict[int, str] = {}
        self._first_digests: dict[int, str] = {}
        self._voids: Voids | None = None
        self._wallet: tuple[Wallet | None, dict[int, RowCounts]] | None = None
        for rows, layout in zip(self._rows, self.layouts, strict=True):
            texts = (text for role in layout.roles if is_money(role) for text in layout.samples[role])
            if any(map(self._notation.amounts.is_ambiguous, texts)):
                # Reading the first rows now gives the refusal its line.
                rows.entries(next(each for each in layout.batches(RowCounts()) if len(each.line)), RowCounts())

    @property
    def unit_is_assumed(self) -> bool:
        """True if nothing said whether its whole numbers are minor units."""
        return self._notation.amounts.assumed

    def expect(self, spec: Spec, interrupt: Event | None = None) -> None:
        """With a spec, a row that may be incomplete is unreadable unless the rules bear it out."""
        self._rules, self._interrupt = SpecReadings(spec), interrupt or self._interrupt

    def chunks(self) -> Iterator[LoggedHands]:
        for file, hands, counts in _ahead(self._read()):
            if file not in self._digests:  # a later pass may stop early, and must not spoil the counts
                self._counts[file] = counts
            if hands is None:
                self._digests[file] = self._first_digests[file]
            else:
                yield hands

    def inputs(self) -> list[InputFile]:
        """Returns how each file was read. One that was not read to its end has no digest."""
        files = []
        for file, layout in enumerate(self.layouts):
            counts, said = self._counts.get(file, RowCounts()), layout.understood()
            if layout.roles:
                said += self._notation.understood()
            if counts.remarks:
                said.append(f"Totals, titles and repeats of the header were passed over: {counts.remarks:,}.")
            if counts.not_play:
                said.append(f"Transactions of no round, such as deposits, were passed over: {counts.not_play:,}.")
            if self.options.where:
                said.append(f"Rows left out by --where {' --where '.join(self.options.where)}: {counts.left_out:,}.")
            files.append(
                InputFile(
                    name=self.names[file],
                    sha256=self._digests.get(file, ""),
                    rows=counts.read,
                    unreadable=counts.unreadable,
                    left_out=counts.left_out,
                    understood=said,
                )
            )
        return files

    def unreadable(self) -> list[tuple[str, int, str]]:
        listed = [(self.names[file], *each) for file, counts in self._counts.items() for each in counts.listed]
        return listed[:MOST_LISTED]

    def excerpt(self, keys: Array) -> list[Opened]:
        """Returns the files cut down to the rows of some rounds and held in memory, to be read in other ways."""
        tables = []
        for file, layout in enumerate(self.layouts):
            batches = (self._of_rounds(file, batch, keys) for batch in self._batches(file, RowCounts()))
            kept = [replace(batch.held(len(layout.table.names)), end=0) for batch in batches if len(batch.line)]
            tables += [replace(layout.opened, table=_Held(layout.table.names, kept))] * bool(kept)
        return tables

    def rounds_with(self, condition: str) -> int:
        """Counts the rounds that have a row which meets a condition."""
        keys = [np.zeros(0, np.uint64)]
        for file, layout in enumerate(self.layouts):
            with suppress(InputError):  # the file has no such column
                test = Conditions([condition], layout.table.names)
                batches = self._batches(file, RowCounts())
                keys += [self._rows[file].keys(batch)[test.met(batch)[0]] for batch in batches]
        return len(np.unique(np.concatenate(keys)))

    def _read(self) -> Iterator[tuple[int, Entries | None, RowCounts]]:
        """Yields each chunk with its file's counts so far, and None at the end of a file."""
        wallet, counted = self._wallet = self._wallet or self._join_transactions()
        self._voids = self._voids or self._find_voids()
        for file, layout in enumerate(self.layouts):
            counts = copy(counted.get(file, RowCounts()))
            if layout.is_wallet:
                pieces = wallet.rounds(file, counts, CHUNK) if wallet else iter(())
            else:
                pieces = (self._voids.apart(each, counts) for each in self._gathered(file, counts))
            for entries in pieces:
                gaps = self._rules.gaps_in(entries) if self._rules else []
                entries = counts.without(entries, gaps) if gaps else entries
                if len(entries) or entries.voided:
                    yield file, entries, copy(counts)
            if self._interrupt.is_set():
                return
            yield file, None, counts

    def _gathered(self, file: int, counts: RowCounts) -> Iterator[Entries]:
        pieces: list[Entries] = []
        for batch in self._batches(file, counts):
            pieces += [self._rows[file].entries(batch, counts)] if self.layouts[file].roles else []
            if sum(map(len, pieces)) >= CHUNK or len(pieces) >= 64:
                yield joined([piece for piece in pieces if len(piece)] or pieces[:1])
                pieces = []
        if pieces:
            yield joined([piece for piece in pieces if len(piece)] or pieces[:1])

    def _batches(
        self, file: int, counts: RowCounts, leave: Callable[[CellBatch], None] | None = None
    ) -> Iterator[CellBatch]:
        layout = self.layouts[file]
        for batch in layout.batches(counts, leave):
            if self._interrupt.is_set():
                return
            yield batch
        if self._first_digests.setdefault(file, layout.opened.sha256) != layout.opened.sha256:
            raise layout.refusal("it changed while it was being read. Audit a copy")

    def _of_rounds(self, file: int, batch: CellBatch, keys: Array) -> CellBatch:
        rows = np.flatnonzero(np.isin(self._rows[file].keys(batch), keys))
        return replace(batch.take(rows), broken=[], closes=False)

    def _find_voids(self) -> Voids:
        """The row that takes a round back may stand anywhere, so a log that can mark one is looked through first."""
        files = [file for file, layout in enumerate(self.layouts) if layout.roles and not layout.is_wallet]
        found = [np.zeros(0, np.uint64)]
        for file in (file for file in files if self.layouts[file].marks_voids):
            for batch in self._batches(file, RowCounts()):
                if len(rows := np.flatnonzero(self._rows[file].kinds.voids(batch))):
                    found.append(self._rows[file].keys(batch.take(rows)))
        keys = np.concatenate(found)
        return Voids(
            self._rows[file].entries(self._of_rounds(file, batch, keys), RowCounts())
            for file in (files if len(keys) else ())
            for batch in self._batches(file, RowCounts())
        )

    def _join_transactions(self) -> tuple[Wallet | None, dict[int, RowCounts]]:
        counted = {file: RowCounts() for file, layout in enumerate(self.layouts) if layout.is_wallet}
        parts, spoilt, left_out = [], [np.zeros(0, np.uint64)], list[Array]()

        def leave(file: int, batch: CellBatch) -> None:
            left_out.append(np.unique(self._rows[file].keys(batch)))

        for file, counts in counted.items():
            for batch in self._batches(file, counts, partial(leave, file)):
                parts.append(self._rows[file].entries(batch, counts, spoilt))
                if sum(each.read for each in counted.values()) > MOST_TRANSACTIONS:
                    raise self.layouts[file].refusal(
                        f"a log may have {MOST_TRANSACTIONS:,} wallet transactions. Audit a shorter period"
                    )
        if not (parts := [part for part in parts if len(part)]) or self._interrupt.is_set():
            return None, counted
        keys = np.concatenate(spoilt)
        known = np.isin(keys, np.concatenate([part.round_key for part in parts])).sum()
        lost = sum(counts.unreadable for counts in counted.values()) - int(known)
        return Wallet(parts, keys, lost, left_out, self._rules), counted


@dataclass
class _Held:
    names: list[str]
    kept: list[CellBatch]
    form: str = ""
    sha256: str = ""

    def batches(self) -> Iterator[CellBatch]:
        return iter(self.kept)


def _ahead(items: Iterator[T]) -> Iterator[T]:
    """Reads the next chunks on another thread while this one is judged."""
    pool = ThreadPoolExecutor(1)
    try:
        coming = [pool.submit(next, items, None) for _ in range(3)]
        while (item := coming.pop(0).result()) is not None:
            coming.append(pool.submit(next, items, None))
            yield item
    finally:
        pool.shutdown(cancel_futures=True)
