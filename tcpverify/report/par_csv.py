"""The PAR sheet as CSV, one figure a row."""

import csv
from collections.abc import Iterator, Mapping
from fractions import Fraction
from io import StringIO

from msgspec import Struct
from msgspec.structs import asdict

from tcpverify.report.rtp_sheet import RtpSheet
from tcpverify.report.text import spreadsheet_cell

_COLUMNS = ("section", "wager", "item", "measure", "value", "numerator", "denominator")
_IN_WORDS = {"range_method", "best_play", "explanation", "prize", "where", "built_in_strategy"}
_NAMING = {"name", "wager", "rounds", "printed", "basis"}

Row = tuple[object, ...]


def par_csv(sheets: Mapping[str, RtpSheet]) -> str:
    """The sheets by their specs. For several, a first column says whose each row is."""
    rows: list[Row] = [("spec", *_COLUMNS)]
    rows += ((spreadsheet_cell(spec), *row) for spec, sheet in sheets.items() for row in _rows(sheet))
    text = StringIO()
    csv.writer(text).writerows(row[len(sheets) == 1 :] for row in rows)
    return text.getvalue()


def _rows(sheet: RtpSheet) -> Iterator[Row]:
    par = sheet.par
    yield "game", "", "", "name", spreadsheet_cell(sheet.game), "", ""
    yield "game", "", "", "best_play", spreadsheet_cell(sheet.best_play), "", ""
    yield from _figures("game", "", "", par)
    for wager in par.wagers:
        for outcome in wager.outcomes:
            yield from _figures("outcome", wager.wager, outcome.name, outcome)
        yield from _figures("summary", wager.wager, "", wager)
        for each in wager.ranges:
            yield from _figures("range", wager.wager, str(each.rounds), each)
        for at in wager.at_stakes:
            yield from _figures("stake", wager.wager, at.name, at)
        for section, record in (("cap", wager.cap), ("jackpot", wager.jackpot), ("worst", wager.worst)):
            yield from _figures(section, wager.wager, "", record) if record else ()
    if par.hand_cap:
        yield from _figures("hand_cap", "", "", par.hand_cap)
        yield from (("hand_cap", name, "", "stake", stake, "", "") for name, stake in par.hand_cap.stakes.items())
    for strategy in par.strategies:
        yield from _figures("strategy", "ante", strategy.name, strategy)
    for claim in sheet.claims:
        yield from _figures("claim", claim.wager or "", claim.printed, claim)
    if par.floor:
        yield from _figures("floor", "", par.floor.printed, par.floor)


def _figures(section: str, wager: str, item: str, record: Struct) -> Iterator[Row]:
    """The record's own figures, under the names that they have in JSON."""
    for measure, value in asdict(record).items():
        if measure not in _NAMING and isinstance(value, str | int | float) and value != "":
            yield section, wager, spreadsheet_cell(item), measure, *_cells(measure, value)


def _cells(measure: str, value: str | float) -> Row:
    if not isinstance(value, str):
        return str(value).lower(), "", ""
    if measure in _IN_WORDS:
        return spreadsheet_cell(value), "", ""
    # In two cells, since a spreadsheet takes 12/5525 for a date.
    fraction = Fraction(value)
    return f"{float(fraction):.15g}", fraction.numerator, fraction.denominator
