"""Rows of cells under a header, as text and workbooks hold them. The header may come again, in another order."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import cache

import numpy as np

from tcpverify.game.errors import InputError
from tcpverify.sources.logs.rounds.cells import CellBatch, Cells
from tcpverify.sources.logs.rounds.columns import plain, role_of
from tcpverify.sources.logs.rounds.formats.headings import Headings, NoRounds
from tcpverify.sources.logs.rounds.remarks import holds_cards, is_footer, may_be_title

MOST_TITLE_LINES = 100
ROWS_FOR_WIDTH = 200
_SURELY_A_HEADER = 5  # known names

Row = tuple[int, list[str]]  # its line, and its cells


def find_header(rows: Sequence[Row], headings: Headings) -> tuple[int, int]:
    """Returns the best score among the first rows, and that row's place. No round may be left above it."""
    scores: list[int] = []
    for line, cells in rows:
        if line > MOST_TITLE_LINES or holds_cards(cells) or max(scores, default=0) >= _SURELY_A_HEADER:
            break
        scores.append(headings.score(map(str.strip, cells)))
    return (max(scores), scores.index(max(scores))) if scores else (0, 0)


def headless(file: str, rows: Sequence[Row]) -> InputError:
    begins = ",".join(rows[0][1])[:80]
    kind = InputError if any(holds_cards(cells) for _, cells in rows) else NoRounds
    return kind(
        f"Cannot read {file}: none of its first {MOST_TITLE_LINES} lines names the columns of a round log; it begins "
        f"{begins!r}. Add a header, or name its columns with --column ROLE=NAME."
    )


class Part:
    """The rows under one header."""

    def __init__(self, header: Sequence[str], below: Sequence[Row]) -> None:
        """The header or the rows may end with a spare delimiter, so most rows settle the width."""
        self.names = [name.strip() for name in header]
        while self.names and not self.names[-1]:
            self.names.pop()
        rows = [cells for _, cells in below[:ROWS_FOR_WIDTH]]
        if any(_filled(row[len(self.names) :]) for row in rows if len(row) == len(header)):
            self.names += [""] * (len(header) - len(self.names))
        named = len(self.names)
        widths = Counter(len(row) for row in rows if len(row) >= named and not _filled(row[named:]))
        self.width = widths.most_common(1)[0][0] if widths else len(header)

    def fits(self, cells: list[str]) -> bool:
        return len(cells) == self.width and (self.width == len(self.names) or not _filled(cells[len(self.names) :]))


class Grid:
    """One pass over the rows below a file's first header. Whatever the part, a batch has the columns of `names`."""

    def __init__(self, file: str, names: list[str], first: Part, headings: Headings) -> None:
        self._file, self._names, self._headings = file, names, headings
        # Short names such as play are also values.
        self.signs = sorted(filter(headings.knows, first.names), key=len, reverse=True)[:2]
        self._enter(first, 0)

    def batches(
        self, rows: Sequence[Row], end: int, cells_of: Callable[[list[str]], Cells] = Cells.of
    ) -> Iterator[CellBatch]:
        start, signs = 0, {sign.casefold() for sign in self.signs}
        for at, (line, cells) in enumerate(rows):
            if any(cell.strip().casefold() in signs for cell in cells) and self._is_header(cells):
                titles = at
                while titles > start and at - titles < MOST_TITLE_LINES and may_be_title(rows[titles - 1][1]):
                    titles -= 1
                yield self._batch(rows[start:titles], line, cells_of, at - titles + 1, closes=True)
                self._enter(Part(cells, rows[at + 1 : at + 1 + ROWS_FOR_WIDTH]), line)
                start = at + 1
        yield self._batch(rows[start:], end, cells_of, 0, closes=False)

    def columns(self, count: int, of_part: Callable[[int], Cells]) -> Callable[[int], Cells]:
        """Returns the columns of `names`, given those of the part. One that it lacks is blank."""
        places = self.places
        return cache(lambda place: Cells.blank(count) if (at := places[place]) is None else of_part(at))

    def _is_header(self, cells: list[str]) -> bool:
        return self._headings.score(map(str.strip, cells)) >= 2 and not holds_cards(cells)

    def _enter(self, part: Part, line: int) -> None:
        free: dict[int, str] = dict(enumerate(part.names))
        self.part, self.places = part, list[int | None]([None] * len(self._names))
        for same in (str, plain, role_of):
            for place, name in enumerate(self._names):
                if self.places[place] is None and same(name) is not None:
                    self.places[place] = found = next((at for at in free if same(free[at]) == same(name)), None)
                    free.pop(-1 if found is None else found, None)
        self._headings.refuse_late(self._file, free.values(), line)

    def _batch(
        self, rows: Sequence[Row], end: int, cells_of: Callable[[list[str]], Cells], remarks: int, *, closes: bool
    ) -> CellBatch:
        good, broken = [], []
        for line, cells in rows:
            if self.part.fits(cells):
                good.append((line, cells))
            elif is_footer(cells):
                remarks += 1
            else:
                count = "one cell" if len(cells) == 1 else f"{len(cells):,} cells"
                broken.append((line, f"It has {count} where the header names {len(self.part.names):,}."))
        column = self.columns(len(good), lambda at: cells_of([cells[at] for _, cells in good]))
        return CellBatch(np.array([line for line, _ in good], np.int64), column, end, broken, remarks, closes)


def _filled(cells: Sequence[str]) -> bool:
    return bool("".join(cells).strip())
