"""Opens a log in the format that its first bytes show, whatever its name."""

import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Protocol

from tcpverify.game.errors import InputError
from tcpverify.game.figures import listed
from tcpverify.sources.logs.rounds.cells import CellBatch
from tcpverify.sources.logs.rounds.formats.delimited import Delimited
from tcpverify.sources.logs.rounds.formats.headings import Headings, NoRounds
from tcpverify.sources.logs.rounds.formats.json_document import JsonDocument, rounds_in
from tcpverify.sources.logs.rounds.formats.json_lines import JsonLines
from tcpverify.sources.logs.rounds.formats.records import DECODER
from tcpverify.sources.logs.rounds.formats.text import MOST_BYTES_A_LINE, TextFile
from tcpverify.sources.logs.stored import Stored

_JSON = re.compile(r"[\s\[]*\{|\s*\[\s*\]\s*$")
_MARKUP = re.compile(r"\s*<(?:!doctype|html|table|head|body|meta|\?xml)\b", re.IGNORECASE)


class TabularFile(Protocol):
    """A log file of any format, as named columns of cells."""

    names: list[str]  # none if the file is empty
    form: str
    sha256: str  # once all of it has been read

    def batches(self) -> Iterator[CellBatch]: ...


@dataclass
class Opened:
    stored: Stored
    table: TabularFile
    beside: list[str] = field(default_factory=list)  # the files or sheets that came with it and hold no rounds

    @property
    def sha256(self) -> str:
        """Of the bytes that the user gave."""
        return self.stored.sha256 or self.table.sha256

    def understood(self) -> list[str]:
        said = [f"Read as {self.table.form}{self.stored.within}."]
        names = [repr(name[:40]) for name in self.beside[:10]] + ["more"] * (len(self.beside) > 10)
        return said + [f"Not read, as holding no rounds: {listed(names)}."] * bool(names)


def open_tables(stored: Stored, headings: Headings) -> list[Opened]:
    """Returns one table, or one for each log in an archive or a workbook."""
    start = stored.start()
    if start.startswith(b"PAR1"):
        from tcpverify.sources.logs.rounds.formats.parquet import Parquet  # slow to import

        return [Opened(stored := stored.unpacked(), Parquet(stored, headings))]
    if not start.startswith((b"PK\x03\x04", b"PK\x05\x06", b"\xd0\xcf\x11\xe0")):
        return [Opened(stored, _text_table(stored, headings))]
    stored = stored.unpacked()
    if not start.startswith(b"PK") or stored.is_workbook():
        return _each(stored, _sheets(stored, headings), [])
    if "zip" in stored.within:
        raise stored.refusal("it is an archive in an archive. Unpack it first")
    members, others = stored.members()
    inside = len(stored.name) + 1
    return _each(stored, ((each.name[inside:], partial(open_tables, each, headings)) for each in members), others)


def _sheets(stored: Stored, headings: Headings) -> Iterator[tuple[str, Callable[[], list[Opened]]]]:
    from tcpverify.sources.logs.rounds.formats.workbook import Sheet, sheets_of

    for title, rows in sheets_of(stored):
        sheet = replace(stored, name=f"{stored.name}[{title}]")
        yield title, lambda: [Opened(sheet, Sheet(sheet, title, rows, headings))]  # noqa: B023


def _each(whole: Stored, parts: Iterable[tuple[str, Callable[[], list[Opened]]]], others: list[str]) -> list[Opened]:
    """Opens the parts that hold rounds. A sole one goes by the name of the whole."""
    opened, refusals = [], []
    for name, open_part in parts:
        try:
            opened += open_part()
        except NoRounds as refusal:
            others.append(name)
            refusals.append(refusal)
    if not opened:
        raise refusals[0] if refusals else whole.refusal("it holds no log")
    if len(opened) == 1:
        opened[0].stored = replace(opened[0].stored, name=whole.name)
    opened[0].beside += others
    return opened


def _text_table(stored: Stored, headings: Headings) -> TabularFile:
    start = TextFile(stored).start(MOST_BYTES_A_LINE)
    if _MARKUP.match(start):
        kind = "XML" if start.lstrip().lower().startswith("<?xml") else "a web page (HTML)"
        raise stored.refusal(f"it is {kind}, whatever its name. Open it in a spreadsheet and save it as xlsx or CSV")
    if not _JSON.match(start):
        return Delimited(stored, headings)
    lines = [line for line in start.splitlines()[:100] if line.strip() not in ("", "[")]
    if _is_record(lines[0], headings):
        return JsonLines(stored, headings)
    try:
        return JsonDocument(stored, headings)
    except InputError:
        # JSON Lines whose first line is damaged.
        if any(_is_record(line, headings) and line.startswith("{") and line.endswith("}") for line in lines[1:]):
            return JsonLines(stored, headings)
        raise


def _is_record(line: str, headings: Headings) -> bool:
    """Whether a line is an object that is not a wrapper round some rounds."""
    with suppress(ValueError, RecursionError):
        value = DECODER.decode(line.strip().removesuffix(","))
        return isinstance(value, dict) and all(record is value for record in rounds_in(value, headings))
    return False
