"""The PAR sheet as CSV, one figure a row."""

import csv
from collections.abc import Iterator
from fractions import Fraction
from io import StringIO

from msgspec import Struct
from msgspec.structs import asdict

from tcpverify.report.text import spreadsheet_cell
from tcpverify.result.model import ClaimResult
from tcpverify.result.par import ParSheet

_COLUMNS = ("section", "wager", "item", "measure", "value", "numerator", "denominator")
_IN_WORDS = {"range_method", "best_play", "explanation"}
_NAMING = {"name", "wager", "rounds", "printed", "basis"}

Row = tuple[object, ...]


def par_csv(game: str, best_play: str, sheet: ParSheet, claims: list[ClaimResult]) -> str:
    rows: list[Row] = [
        _COLUMNS,
        ("game", "", "", "name", spreadsheet_cell(game), "", ""),
        ("game", "", "", "best_play", spreadsheet_cell(best_play), "", ""),
        *_figures("game", "", "", sheet),
    ]
    for wager in sheet.wagers:
        for outcome in wager.outcomes:
            rows += _figures("outcome", wager.wager, outcome.name, outcome)
        rows += _figures("summary", wager.wager, "", wager)
        for each in wager.ranges:
            rows += _figures("range", wager.wager, str(each.rounds), each)
        if wager.cap:
            rows += _figures("cap", wager.wager, "", wager.cap)
    for strategy in sheet.strategies:
        rows += _figures("strategy", "ante", strategy.name, strategy)
    for claim in claims:
        rows += _figures("claim", claim.wager or "", claim.printed, claim)
    text = StringIO()
    csv.writer(text).writerows(rows)
    return text.getvalue()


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
