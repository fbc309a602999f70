"""The files of a round log, read as one."""

import os
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from typing import Any, TypeVar

import numpy as np

from tcpverify.evidence.logs import LoggedHands
from tcpverify.game.errors import InputError
from tcpverify.oracle.hands import Array
from tcpverify.result.model import InputFile
from tcpverify.sources.logs.rounds.amounts import AmountReader
from tcpverify.sources.logs.rounds.cards import CardCellReader
from tcpverify.sources.logs.rounds.cells import Cells
from tcpverify.sources.logs.rounds.columns import is_money, unit_named
from tcpverify.sources.logs.rounds.groups import UNDATED, Grouping, date_order, day_of
from tcpverify.sources.logs.rounds.layout import Layout
from tcpverify.sources.logs.rounds.options import LogOptions
from tcpverify.sources.logs.rounds.rows import MOST_LISTED, GroupColumn, Rows

__all__ = ["LogOptions", "RoundLog"]

CHUNK = 200_000  # rows
_MOST_BATCHES = 32  # in a chunk, which keeps their text for the sake of the round ids
_AS_FOUND = LogOptions()

T = TypeVar("T")
Piece = tuple[LoggedHands, Cells | None]


class RoundLog:
    """A log's files. One that is unreadable or ambiguous raises InputError, here or when the cause is reached."""

    def __init__(self, paths: Sequence[str], options: LogOptions = _AS_FOUND) -> None:
        self._options = options
        self._layouts = [Layout(path, options) for path in paths]
        self.names = list(paths)
        real = [os.path.realpath(path) for path in paths]
        if len(set(real)) < len(real):
            twice = next(path for path, same in zip(paths, real, strict=True) if real.count(same) > 1)
            raise InputError(f"{twice} is given twice.")
        amounts = [(layout, role) for layout in self._layouts for role in layout.roles if is_money(role)]
        self._money = AmountReader(
            {text for layout, role in amounts for text in layout.samples[role]},
            {unit for layout, role in amounts if (unit := unit_named(layout.name(role)))},
            options,
        )
        self._cards = {count: CardCellReader(count, options.numbering) for count in (1, 3)}
        self._groupings = {name: Grouping() for name in ("day", *options.by)}
        self._date_order, self._by_day, self._on_days = self._settle_days()
        self._passes: dict[int, Rows] = {}
        self._digests: dict[int, str] = {}
        for layout, role in amounts:
            if any(map(self._money.is_ambiguous, layout.samples[role])):
                # Reading the first rows now gives the refusal its line.
                batch = next(batch for batch in layout.table.batches() if len(batch.line))
                Rows(0, layout, self._money, self._cards, {}).hands(batch)

    @property
    def unit_is_assumed(self) -> bool:
        """True if nothing said whether its whole numbers are minor units."""
        return self._money.assumed

    def chunks(self) -> Iterator[LoggedHands]:
        for file, layout in enumerate(self._layouts):
            rows = Rows(file, layout, self._money, self._cards, self._group_columns(layout))
            if file not in self._digests:  # a later pass may stop early, and must not spoil the counts
                self._passes[file] = rows
            pieces: list[Piece] = []
            for batch in _ahead(layout.table.batches()):
                if len((piece := rows.hands(batch))[0]):
                    pieces.append(piece)
                if len(pieces) == _MOST_BATCHES or sum(len(hands) for hands, _ in pieces) >= CHUNK:
                    yield _joined(pieces)
                    pieces = []
            if self._digests.setdefault(file, layout.table.sha256) != layout.table.sha256:
                raise layout.refusal("it changed while it was being read. Audit a copy")
            if pieces:
                yield _joined(pieces)

    def inputs(self) -> list[InputFile]:
        """Returns how each file was read. One that was not read to its end has no digest."""
        files = []
        for file, layout in enumerate(self._layouts):
            rows, said = self._passes.get(file), layout.understood()
            if layout.roles:
                said += [self._money.understood(), *self._on_days]
                if self._options.numbering:
                    said.append(f"Cards that are numbers are in {self._options.numbering} order.")
            if rows and rows.skipped:
                said.append(f"Rows of totals and repeats of the header were passed over: {rows.skipped:,}.")
            read, unreadable = (rows.read, rows.unreadable) if rows else (0, 0)
            digest = self._digests.get(file, "")
            files.append(InputFile(name=layout.path, sha256=digest, rows=read, unreadable=unreadable, understood=said))
        return files

    def unreadable(self) -> list[tuple[str, int, str]]:
        listed = [(self.names[file], line, why) for file, rows in self._passes.items() for line, why in rows.listed]
        return listed[:MOST_LISTED]

    def _settle_days(self) -> tuple[str | None, bool, list[str]]:
        """The order of day and month, whether rows are grouped by day, and what to say of it."""
        layouts = [layout for layout in self._layouts if layout.roles]
        sample = [text for layout in layouts for text in layout.samples.get("time", ())]
        if "day" in self._options.by or not any("time" in layout.roles for layout in layouts):
            return None, False, []
        needed, order = date_order(sample)
        order = self._options.dates or order
        if not all("time" in layout.roles for layout in layouts):
            why = "some files have no time column"
        elif needed and not order:
            why = "the dates may have the day or the month first. Say --dates dmy or --dates mdy"
        elif all(day_of(text, order) == UNDATED for text in sample):
            why = "the time column holds no dates in a known form"
        else:
            first = f", with the {'day' if order == 'dmy' else 'month'} first" * needed
            return order, True, [f"Days are the dates as written{first}."]
        return None, False, [f"Rows are not grouped by day: {why}."]

    def _group_columns(self, layout: Layout) -> dict[str, GroupColumn]:
        columns: dict[str, GroupColumn] = {}
        if self._by_day and layout.roles:
            days, times = self._groupings["day"], layout.samples["time"]
            columns["day"] = layout.roles["time"], days.day_reader(self._date_order, times), days.labels
        for name, place in layout.by.items():
            columns[name] = place, self._groupings[name].value_reader(), self._groupings[name].labels
        return columns


def _ahead(items: Iterator[T]) -> Iterator[T]:
    """Reads, hashes and splits the next batch on another thread while this one is decoded."""
    with ThreadPoolExecutor(1) as pool:
        coming = [pool.submit(next, items, None) for _ in range(4)]
        while (item := coming.pop(0).result()) is not None:
            coming.append(pool.submit(next, items, None))
            yield item


def _joined(pieces: list[Piece]) -> LoggedHands:
    hands, first = [piece for piece, _ in pieces], pieces[0][0]
    ids = [cells for _, cells in pieces if cells]
    starts = np.cumsum([0, *map(len, hands)])

    def round_ids(rows: Array) -> list[str]:
        rows = np.asarray(rows, np.int64)
        found = np.full(len(rows), "", object)
        for cells, start, end in zip(ids, starts, starts[1:], strict=False):
            inside = (rows >= start) & (rows < end)
            found[inside] = cells.take(rows[inside] - start).texts()
        return list(found)

    whole = ["line", "round_key", "player", "dealer", "stakes", "folded", "net"]
    whole += [name for name in ("play", "credited", "account", "seat", "balance") if getattr(first, name) is not None]
    columns: dict[str, Any] = {name: np.concatenate([getattr(piece, name) for piece in hands]) for name in whole}
    parts = {lines: np.concatenate([piece.parts[lines] for piece in hands]) for lines in first.parts}
    groups = {
        name: (np.concatenate([piece.groups[name][0] for piece in hands]), labels)
        for name, (_, labels) in first.groups.items()
    }
    return replace(first, round_ids=round_ids, parts=parts, groups=groups, **columns)
