"""The labels by which rows are grouped: days, and the values of any column."""

import re
from collections.abc import Callable, Iterable
from datetime import date, timedelta

from tcpverify.oracle.hands import Array
from tcpverify.sources.logs.rounds.cells import CellReader, Cells

MOST_LABELS = 1_000
LONGEST_LABEL = 200  # bytes
UNDATED = "no date"

_YEAR_FIRST = re.compile(r"(\d{4})([-/.])(\d\d?)\2(\d\d?)(?!\d)|((?:19|20)\d\d)()(\d\d)(\d\d)(?:$|[T ])")
_YEAR_LAST = re.compile(r"(\d\d?)([-/.])(\d\d?)\2(\d{4}|\d\d)(?![\d])")
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_MONTH = rf"({'|'.join(_MONTHS)})[a-z]*\.?"
_DAY_MONTH = re.compile(rf"(\d\d?)[ -]{_MONTH}[ -](\d{{4}}|\d\d)(?!\d)")
_MONTH_DAY = re.compile(rf"{_MONTH} (\d\d?),? (\d{{4}})")
_SERIAL = re.compile(r"[45]\d{4}(?:[.,]\d+)?")  # as a spreadsheet counts days
_UNIX = re.compile(r"[12]\d{9}(?:\d{3}){0,3}(?:\.\d+)?")
_CLOCK = re.compile(r"(\d\d?):(\d\d)(?::(\d\d(?:[.,]\d+)?))?(?:\s?([ap])\.?m)?", re.IGNORECASE)
_COMPACT = re.compile(r"^\d{8}[T ](\d\d)(\d\d)")


class Grouping:
    """One way to group a log's rows. Its readers return each cell's place in `labels`, as int64 [cell]."""

    def __init__(self) -> None:
        self.labels: list[str] = []  # in the order first met
        self._places: dict[str, int] = {}

    def value_reader(self) -> Callable[[Cells], Array]:
        lookup = CellReader(lambda text: self._place(text or "blank"))
        return lambda cells: lookup(cells.cut(LONGEST_LABEL))

    def date_reader(self, order: str | None, sample: list[str], length: int) -> Callable[[Cells], Array]:
        """Returns a reader of times, for labels such as 2024-03-01 cut to `length`. It reads only the dates."""
        size, ending = LONGEST_LABEL, ""
        if all(_UNIX.fullmatch(text) for text in sample):
            size, ending = 8, "00"  # a day is a whole number of hundreds of seconds
        elif all(day_of(text[:10], order) == day_of(text, order) for text in sample):
            size = 10
        lookup = CellReader(lambda text: self._place(day_of(text + ending, order)[:length]))
        return lambda cells: lookup(cells.trimmed().cut(size))

    def _place(self, label: str) -> int:
        if label not in self._places and len(self.labels) >= MOST_LABELS:
            label = "other"
        if label not in self._places:
            self._places[label] = len(self.labels)
            self.labels.append(label)
        return self._places[label]


def date_order(sample: Iterable[str]) -> tuple[bool, str | None]:
    """Returns whether the dates need an order of day and month, and the one that they prove, if any."""
    dates = [found for text in sample if (found := _YEAR_LAST.match(text))]
    orders = {"dmy" for found in dates if int(found[1]) > 12 or found[2] == "."}
    orders |= {"mdy" for found in dates if int(found[3]) > 12}
    return bool(dates), orders.pop() if len(orders) == 1 else None


def moment_of(text: str, clock: str, order: str | None) -> tuple[str, float] | None:
    """Returns a key that sorts times of one form. `clock` gives the time of day if `text` has none."""
    day = day_of(text, order)
    counted = float(text.replace(",", ".")) if _UNIX.fullmatch(text) or _SERIAL.fullmatch(text) else 0.0
    found = _CLOCK.search(_COMPACT.sub(r"\1:\2:", text)) or _CLOCK.search(clock)
    if not found or _UNIX.fullmatch(text) or counted % 1:
        return None if day == UNDATED else (day, counted)
    hour = int(found[1]) % 12 + 12 * (found[4] in "pP") if found[4] else int(found[1])
    return day, 3600 * hour + 60 * int(found[2]) + float((found[3] or "0").replace(",", "."))


def day_of(text: str, order: str | None) -> str:
    """Returns a time's date as YYYY-MM-DD, or UNDATED. No time zone is changed; Unix times are in UTC."""
    if _UNIX.fullmatch(text):
        return str(date(1970, 1, 1) + timedelta(seconds=int(text[:10])))
    if _SERIAL.fullmatch(text):
        return str(date(1899, 12, 30) + timedelta(days=int(text[:5])))
    if found := _YEAR_FIRST.match(text):
        year, _, month, day = map(str, found.groups()[:4] if found[1] else found.groups()[4:])
    elif order and (found := _YEAR_LAST.match(text)):
        day, month, year = found.group(1, 3, 4) if order == "dmy" else found.group(3, 1, 4)
    elif found := _DAY_MONTH.match(text.lower()):
        day, month, year = found[1], str(_MONTHS.index(found[2]) + 1), found[3]
    elif found := _MONTH_DAY.match(text.lower()):
        day, month, year = found[2], str(_MONTHS.index(found[1]) + 1), found[3]
    else:
        return UNDATED
    try:
        return str(date(int(year) + 2000 * (len(year) == 2), int(month), int(day)))
    except ValueError:
        return UNDATED
