"""JSON Lines. Arrow parses a run whose records all have the shape last seen; any other is taken a line at a time."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.json

from tcpverify.game.decoding import decode_narrow
from tcpverify.oracle.hands import Array
from tcpverify.sources.logs.rounds.cells import CellBatch, Unreadable
from tcpverify.sources.logs.rounds.formats.headings import Headings, no_rounds_in
from tcpverify.sources.logs.rounds.formats.records import (
    DECODER,
    DEEPEST,
    Columns,
    Fractional,
    Whole,
    named_batch,
    of_records,
    of_table,
)
from tcpverify.sources.logs.rounds.formats.text import TextFile
from tcpverify.sources.logs.stored import Stored

_RECORDS_FOR_SHAPE = 2_000
_SPARE_BYTES = 65_536
_TYPES = {
    frozenset([str]): pa.string(),
    frozenset([bool]): pa.bool_(),
    frozenset([Whole]): pa.int64(),
    # Arrow reads a decimal from the digits as written, and refuses one that it would have to round.
    **dict.fromkeys([frozenset([Fractional]), frozenset([Whole, Fractional])], pa.decimal128(38, 20)),
}

Parsed = tuple[Array, Columns, list[tuple[int, str]], int]  # lines, columns, broken lines, and the last line


class JsonLines:
    """A JSON Lines file, whose columns are the keys near its top."""

    def __init__(self, stored: Stored, headings: Headings) -> None:
        self._stored, self._headings, self.sha256 = stored, headings, ""
        file = TextFile(stored)
        self._top_run = next(file.runs(), b"")
        self._top = self._line_by_line(self._top_run, 1)
        self.names = headings.with_promised(list(self._top[1]))
        if headings.score(self.names) < 2:
            raise no_rounds_in(file.name, file.start(20_000))
        self.form = f"JSON Lines in {file.storage}"

    def batches(self) -> Iterator[CellBatch]:
        file, end = TextFile(self._stored), 0
        for run in file.runs():
            # The top shows the amounts as written, from which their unit is settled.
            parsed = self._top if not end and run == self._top_run else self._at_once(run, end + 1)
            line, columns, broken, end = parsed or self._line_by_line(run, end + 1)
            for name in columns.keys() - self.names:
                if len(rows := np.flatnonzero(columns[name].size)):
                    self._headings.refuse_late(file.name, [name], int(line[rows[0]]))
            yield replace(named_batch(self.names, line, columns, end, broken), closes=file.ended)
        self.sha256 = file.sha256

    def _at_once(self, run: bytes, first: int) -> Parsed | None:
        """Returns None unless each line is blank or one record, and Arrow takes them all."""
        text = np.frombuffer(run, np.uint8)
        ends = np.flatnonzero(text == ord("\n"))
        starts = np.concatenate([[0], ends[:-1] + 1])
        filled = np.flatnonzero(ends > starts)
        if not len(filled):
            return filled, {}, [], first + len(ends) - 1
        if not ((text[starts[filled]] == ord("{")) & (text[ends[filled] - 1] == ord("}"))).all():
            return None
        try:
            table = pyarrow.json.read_json(
                pa.py_buffer(run),
                pyarrow.json.ReadOptions(block_size=len(run) // 2 + _SPARE_BYTES),  # two blocks, for two threads
                pyarrow.json.ParseOptions(explicit_schema=self._schema),
            )
            return (first + filled, of_table(table), [], first + len(ends) - 1) if len(table) == len(filled) else None
        except (pa.ArrowException, Unreadable, UnicodeError):
            return None

    def _line_by_line(self, run: bytes, first: int) -> Parsed:
        records, invalid = [], []
        for number, line in enumerate(map(decode_narrow, run.split(b"\n")), first):
            # An array with an object on each line is as good.
            if (line := line.strip().removesuffix(",")) not in ("", "[", "]"):
                try:
                    records.append((number, DECODER.decode(line)))
                except (ValueError, RecursionError):
                    invalid.append((number, "It is not valid JSON."))
        objects = [record for _, record in records[-_RECORDS_FOR_SHAPE:] if isinstance(record, dict)]
        self._schema = pa.schema(list(_shape(objects, 0) or []))
        line_numbers, columns, broken = of_records(records)
        return line_numbers, columns, sorted(invalid + broken), first + run.count(b"\n") - 1


def _shape(values: list[Any], depth: int) -> pa.DataType | None:
    """Returns the type that holds all the values as written. Left to infer it, Arrow would use floats and UTC."""
    values = [value for value in values if value is not None]
    kinds = frozenset(map(type, values))
    if depth > DEEPEST:
        return None
    if kinds == {list}:
        inner = _shape([item for value in values for item in value], depth + 1)
        return None if inner is None else pa.list_(inner)
    if kinds == {dict}:
        fields: dict[str, list[Any]] = {}
        for value in values:
            for key, item in value.items():
                fields.setdefault(key, []).append(item)
        shapes = {key: _shape(items, depth + 1) for key, items in fields.items() if key.isprintable()}
        return pa.struct({key: shape for key, shape in shapes.items() if shape is not None})
    return _TYPES.get(kinds)
