"""CSV and its kin. Arrow parses a run of lines that are all plain rows; any other run is taken a line at a time."""

import csv
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from tcpverify.game.decoding import decode_narrow
from tcpverify.sources.logs.rounds.cells import CellBatch, Cells
from tcpverify.sources.logs.rounds.formats.grid import (
    MOST_TITLE_LINES,
    ROWS_FOR_WIDTH,
    Grid,
    Part,
    Row,
    find_header,
    headless,
)
from tcpverify.sources.logs.rounds.formats.headings import Headings
from tcpverify.sources.logs.rounds.formats.text import MOST_BYTES_A_LINE, TextFile
from tcpverify.sources.logs.source import TOO_LONG
from tcpverify.sources.logs.stored import Stored

MOST_LINES_A_ROW = 1_000

_DELIMITERS = {",": "commas", ";": "semicolons", "\t": "tabs", "|": "bars"}


class Delimited:
    def __init__(self, stored: Stored, headings: Headings) -> None:
        self._stored, self._headings, self.sha256 = stored, headings, ""
        file, most = TextFile(stored), MOST_TITLE_LINES + ROWS_FOR_WIDTH
        top = next(file.runs(), b"").split(b"\n", most)[:-1]
        tries = {delimiter: _rows(top, 1, delimiter, None, last=True)[0] for delimiter in _DELIMITERS}
        self._delimiter = max(tries, key=lambda delimiter: find_header(tries[delimiter], headings)[0])
        rows = tries[self._delimiter]
        score, at = find_header(rows, headings)
        if rows and score < 2:
            raise headless(stored.name, rows)
        line, header = rows[at] if rows else (0, [])
        self._first, self._above = Part(header, rows[at + 1 :]), line + "".join(header).count("\n")
        self.names = headings.with_promised(self._first.names)
        self.form = f"{file.storage} with no rows"
        if rows:
            self.form = f"{file.storage}, separated by {_DELIMITERS[self._delimiter]}, with the header on line {line}"

    def batches(self) -> Iterator[CellBatch]:
        file, number, held = TextFile(self._stored), 1, b""
        grid = Grid(file.name, self.names, self._first, self._headings)
        for run in file.runs():
            if number <= self._above:
                *skipped, run = run.split(b"\n", self._above - number + 1)
                number += len(skipped)
            run, held = held + run, b""
            if plain := self._plain_rows(run, number, grid):
                batches = [plain]
            else:
                lines = run.split(b"\n")[:-1]
                if max(map(len, lines), default=0) > MOST_BYTES_A_LINE:
                    raise file.refusal(f"a line {TOO_LONG}")
                rows, used = _rows(lines, number, self._delimiter, grid.part.width, last=file.ended)
                held = b"".join(line + b"\n" for line in lines[used:])
                batches = list(grid.batches(rows, number + used - 1))
            last = batches.pop()
            number = last.end + 1
            yield from batches
            yield _closing(last, grid, open_ended=file.open_ended) if file.ended else last
        self.sha256 = file.sha256

    def _plain_rows(self, run: bytes, first: int, grid: Grid) -> CellBatch | None:
        """Returns None unless each line is blank or one row of the usual width, and none is a header."""
        if not run or not self.names:
            return CellBatch(np.zeros(0, np.int64), lambda _: Cells.blank(0), first + run.count(b"\n") - 1)
        names = [str(place) for place in range(grid.part.width)]
        try:
            table = pyarrow.csv.read_csv(
                pa.py_buffer(run),
                pyarrow.csv.ReadOptions(column_names=names, use_threads=False, block_size=len(run) + 1),
                pyarrow.csv.ParseOptions(delimiter=self._delimiter, ignore_empty_lines=False),
                pyarrow.csv.ConvertOptions(column_types=dict.fromkeys(names, pa.binary())),
            )
        except pa.ArrowInvalid:
            return None
        if b'"' in run and (len(table) != run.count(b"\n") or run.count(b'"', run.rfind(b"\n", 0, -1) + 1) % 2):
            return None
        columns = [Cells(column.combine_chunks() if column.num_chunks != 1 else column.chunk(0)) for column in table]
        if any(cells.size.any() for cells in columns[len(grid.part.names) :]) or _has_sign(run, columns, grid.signs):
            return None
        count = len(table)
        batch = CellBatch(np.arange(first, first + count), grid.columns(count, columns.__getitem__), first + count - 1)
        if columns[0].size.all():
            return batch
        return batch.take(np.flatnonzero(sum(cells.size for cells in columns)))


def _has_sign(run: bytes, columns: Sequence[Cells], signs: Sequence[str]) -> bool:
    """Whether some cell is a name from the header."""
    # A byte is looked for far faster than a word, and most runs lack some byte of each name.
    names = [name for name in map(str.encode, signs) if all(byte in run for byte in name) and name in run]
    found = pa.array(names, pa.binary())
    return len(found) > 0 and any(pc.any(pc.is_in(cells.trimmed().binary, found)).as_py() for cells in columns)


def _closing(batch: CellBatch, grid: Grid, *, open_ended: bool) -> CellBatch:
    cut = open_ended and len(batch.line) and batch.line[-1] == batch.end and grid.part.width - 1 in grid.places
    return replace(batch, closes=True, open_column=grid.places.index(grid.part.width - 1) if cut else None)


def _rows(lines: list[bytes], first: int, delimiter: str, width: int | None, *, last: bool) -> tuple[list[Row], int]:
    """Returns the rows that are not blank, and how many lines they took. The rest may go on in the next run."""
    texts, rows, at = [_decoded(line, delimiter) for line in lines], [], 0
    while at < len(texts):
        text, taken = texts[at], 1
        if '"' not in text:
            cells = text.split(delimiter)
        elif text.count('"') % 2 == 0:
            cells = _cells([text], delimiter, strict=False) or text.split(delimiter)
        else:
            ahead = range(at + 1, min(at + MOST_LINES_A_ROW, len(texts)))
            close = next((other for other in ahead if texts[other].count('"') % 2), None)
            if close is None and not last and len(texts) - at < MOST_LINES_A_ROW and at:
                break
            cells = _spanning(texts[at : close + 1], delimiter, width) if close else []
            cells, taken = (cells, close - at + 1) if cells and close else (text.split(delimiter), 1)
        if "".join(cells).strip(' \t\xa0"'):
            rows.append((first + at, cells))
        at += taken
    return rows, at


def _spanning(texts: list[str], delimiter: str, width: int | None) -> list[str]:
    """Returns the one row that the lines make. If the first and last are rows already, their quotes are strays."""
    cells = _cells(texts, delimiter, strict=True)
    return [] if {texts[0].count(delimiter), texts[-1].count(delimiter)} == {(width or len(cells)) - 1} else cells


def _cells(texts: list[str], delimiter: str, *, strict: bool) -> list[str]:
    lines = [text + "\n" for text in texts]
    try:
        rows = list(csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=strict))
    except csv.Error:
        return []
    return rows[0] if len(rows) == 1 else []


def _decoded(line: bytes, delimiter: str) -> str:
    return line.decode() if line.isascii() else delimiter.join(map(decode_narrow, line.split(delimiter.encode())))
