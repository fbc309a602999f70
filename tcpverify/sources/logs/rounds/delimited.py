"""CSV and its kin, split into cells many lines at once."""

import csv
from collections import Counter
from collections.abc import Callable, Iterator

import numpy as np

from tcpverify.game.decoding import decode_narrow
from tcpverify.oracle.hands import Array
from tcpverify.sources.logs.rounds.cells import PADDING, CellBatch, Cells
from tcpverify.sources.logs.rounds.text import MOST_BYTES_A_LINE, TextFile
from tcpverify.sources.logs.source import TOO_LONG

MOST_TITLE_LINES = 100
MOST_LINES_A_ROW = 20

_DELIMITERS = {",": "commas", ";": "semicolons", "\t": "tabs", "|": "bars"}
_NEWLINE, _QUOTE = b'\n"'


class Delimited:
    """A file of delimited text. `score` says how much a row looks like the header."""

    def __init__(self, path: str, score: Callable[[list[str]], int]) -> None:
        self._path = path
        file = TextFile(path)
        lines = list(map(decode_narrow, next(file.runs(), b"").split(b"\n", MOST_TITLE_LINES + 200)[:-1]))
        best, self._header_line, self._delimiter = 0, 0, ","
        self.names: list[str] = []
        for number, line in enumerate(lines[:MOST_TITLE_LINES], 1):
            for delimiter in _DELIMITERS:
                names = _fields(line, delimiter)
                if (points := score(names)) > best:
                    best, self._header_line, self._delimiter, self.names = points, number, delimiter, names
        if best < 2 and any(line.strip() for line in lines):
            first = next(line for line in lines if line.strip())
            raise file.refusal(
                f"none of its first {MOST_TITLE_LINES} lines names the columns of a round log; it begins "
                f"{first[:80]!r}. Add a header, or name its columns with --column ROLE=NAME"
            )
        self._width = self._usual_width(lines[self._header_line :])
        self.form = f"{file.storage} with no rows"
        if self.names:
            self.form = (
                f"{file.storage}, separated by {_DELIMITERS[self._delimiter]}, "
                f"with the header on line {self._header_line}"
            )
        self.sha256 = ""

    def batches(self) -> Iterator[CellBatch]:
        file, number = TextFile(self._path), 1
        for run in _whole_rows(file.runs(), self._delimiter):
            if number <= self._header_line:
                *skipped, run = run.split(b"\n", self._header_line - number + 1)
                number += len(skipped)
            if run and self.names:
                batch, ends = split(run, number, ord(self._delimiter), self._width, len(self.names))
                if np.diff(ends, prepend=-1).max() > MOST_BYTES_A_LINE:
                    raise file.refusal(f"a line {TOO_LONG}")
                number += len(ends)
                yield batch
        self.sha256 = file.sha256

    def _usual_width(self, lines: list[str]) -> int:
        """Returns how many cells most rows have, and fits `names` to them: either may end with a spare delimiter."""
        whole = len(self.names)
        while self.names and not self.names[-1]:
            self.names.pop()
        rows = [row for line in lines if any(row := _fields(line, self._delimiter))]
        if any(any(row[len(self.names) :]) for row in rows if len(row) == whole):
            self.names += [""] * (whole - len(self.names))
        named = len(self.names)
        widths = Counter(len(row) for row in rows if len(row) >= named and not any(row[named:]))
        return widths.most_common(1)[0][0] if widths else whole


def _fields(line: str, delimiter: str) -> list[str]:
    try:
        return [field.strip() for field in next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])]
    except csv.Error:
        return []


def _whole_rows(runs: Iterator[bytes], delimiter: str) -> Iterator[bytes]:
    """Yields the runs with each row that has quoted line breaks put on its first line, and its other lines blank."""
    held = b""
    for run in runs:
        run, held = held + run, b""
        if b'"' in run and len(odd := _lines_with_open_quote(run)):
            lines, done = run.split(b"\n")[:-1], -1
            for first, last in zip(odd.tolist(), [*odd[1:].tolist(), None], strict=True):
                if first <= done:
                    continue
                if last is None:
                    if len(lines) - first < MOST_LINES_A_ROW:
                        held = b"\n".join([*lines[first:], b""])
                        del lines[first:]
                elif last - first < MOST_LINES_A_ROW and _one_row(lines[first : last + 1], delimiter):
                    lines[first : last + 1] = [b" ".join(lines[first : last + 1])] + [b""] * (last - first)
                    done = last
            run = b"\n".join([*lines, b""])
        yield run
    yield held


def _lines_with_open_quote(run: bytes) -> Array:
    text = np.frombuffer(run, np.uint8)
    marks = text[np.flatnonzero((text == _QUOTE) | (text == _NEWLINE))]
    return np.flatnonzero(np.diff(np.flatnonzero(marks == _NEWLINE), prepend=-1) & 1 == 0)


def _one_row(lines: list[bytes], delimiter: str) -> bool:
    """Returns whether the lines are one row. Quoted text that looks like a row is taken for two stray quotes."""
    try:
        rows = list(csv.reader([decode_narrow(line) + "\n" for line in lines], delimiter=delimiter, strict=True))
    except csv.Error:
        return False
    return len(rows) == 1 and all(cell.count(delimiter) < len(rows[0]) - 1 for cell in rows[0] if "\n" in cell)


def split(run: bytes, first_line: int, delimiter: int, width: int, named: int) -> tuple[CellBatch, Array]:
    """Returns the rows of `width` cells that are empty past the first `named`, and each line's end offset [line]."""
    data = run + PADDING
    text = np.frombuffer(data, np.uint8, len(run))
    marks = _cell_ends(text, delimiter, quoted=b'"' in run)
    last = np.flatnonzero(text.take(marks) == _NEWLINE)
    line_ends = marks[last]
    starts = np.concatenate([[0], line_ends[:-1] + 1])
    counts = np.diff(last, prepend=-1)
    good = counts == width
    if width > named:
        rows = np.flatnonzero(good)
        good[rows] = line_ends[rows] - marks[last[rows] - width + named] == width - named
    broken = []
    if not good.all():
        for row in np.flatnonzero(~good & (line_ends > starts)).tolist():
            if decode_narrow(run[starts[row] : line_ends[row]]).strip(' \t\xa0"' + chr(delimiter)):
                cells = "one cell" if counts[row] == 1 else f"{counts[row]:,} cells"
                broken.append((first_line + row, f"It has {cells} where the header names {named:,}."))
        marks, starts = marks[np.repeat(good, counts)], starts[good]
    ends = marks.reshape(-1, width)

    def column(place: int) -> Cells:
        start = ends[:, place - 1] + 1 if place else starts
        return Cells(data, start, ends[:, place] - start)

    return CellBatch(np.flatnonzero(good) + first_line, column, broken), line_ends


def _cell_ends(text: Array, delimiter: int, *, quoted: bool) -> Array:
    found = (text == delimiter) | (text == _NEWLINE)
    if not quoted:
        return np.flatnonzero(found)
    marks = np.flatnonzero(found | (text == _QUOTE))
    kinds = text.take(marks)
    quotes = kinds == _QUOTE
    inside = np.logical_xor.accumulate(quotes)
    last = np.flatnonzero(kinds == _NEWLINE)
    if inside[last].any():  # on a line whose quotes do not pair up, they are plain characters
        odd = np.diff(inside[last], prepend=False)
        inside = np.logical_xor.accumulate(quotes & ~np.repeat(odd, np.diff(last, prepend=-1)))
    return marks[np.flatnonzero(~(inside | quotes))]
