"""A spreadsheet's sheets: xlsx, xlsb, xls or ods."""

from collections.abc import Iterator
from dataclasses import replace

from python_calamine import CalamineError, CalamineWorkbook

from tcpverify.sources.logs.rounds.cells import CellBatch, Cells
from tcpverify.sources.logs.rounds.formats.grid import Grid, Part, Row, find_header, headless
from tcpverify.sources.logs.rounds.formats.headings import Headings, NoRounds
from tcpverify.sources.logs.rounds.formats.records import Fractional
from tcpverify.sources.logs.stored import Stored

_EXACT = 10**15  # a spreadsheet keeps 15 digits of a number


class Sheet:
    def __init__(self, stored: Stored, title: str, rows: list[Row], headings: Headings) -> None:
        score, at = find_header(rows, headings)
        if not rows:
            raise NoRounds(f"Cannot read {stored.name}: it is empty.")
        if score < 2:
            raise headless(stored.name, rows[:300])
        first = Part(rows[at][1], rows[at + 1 :])
        self.names = headings.with_promised(first.names)
        batches = Grid(stored.name, self.names, first, headings).batches(rows[at + 1 :], rows[-1][0], _cells)
        self._batches = [replace(batch.held(len(self.names)), closes=True) for batch in batches]
        self.form = f"the sheet {title[:40]!r} of a workbook, with the header on row {rows[at][0]}"
        self.sha256 = stored.digest()

    def batches(self) -> Iterator[CellBatch]:
        return iter(self._batches)


def sheets_of(stored: Stored) -> Iterator[tuple[str, list[Row]]]:
    """Yields each sheet's title, and its rows that are not blank."""
    try:
        with open(stored.path, "rb") as file:
            book = CalamineWorkbook.from_filelike(file)
        for title in book.sheet_names:
            values = book.get_sheet_by_name(title).to_python(skip_empty_area=False)
            rows = ((line, list(map(_text, row))) for line, row in enumerate(values, 1))
            yield title, [(line, cells) for line, cells in rows if "".join(cells).strip()]
    except (CalamineError, OSError) as error:
        raise stored.refusal(f"it is not a workbook that can be opened ({error}). Save it as CSV") from None


def _text(value: object) -> str:
    if isinstance(value, float):
        return Fractional(f"{value:.0f}" if value.is_integer() and abs(value) < _EXACT else f"{value:.15G}")
    return str(value)


def _cells(texts: list[str]) -> Cells:
    return Cells.of(texts, fractional=any(isinstance(text, Fractional) for text in texts))
