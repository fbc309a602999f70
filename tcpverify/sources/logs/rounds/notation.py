"""How all the files of a log write their cards, amounts and days. The tops of the files settle it."""

from collections.abc import Callable, Sequence
from functools import cache, partial

import numpy as np

from tcpverify.oracle.hands import Array
from tcpverify.sources.logs.rounds.amounts import AmountReader, AmountSample
from tcpverify.sources.logs.rounds.cards import CardCellReader
from tcpverify.sources.logs.rounds.cells import CellReader, Cells, number_reader
from tcpverify.sources.logs.rounds.columns import is_money, unit_named
from tcpverify.sources.logs.rounds.currencies import Currencies
from tcpverify.sources.logs.rounds.groups import UNDATED, Grouping, date_order, day_of
from tcpverify.sources.logs.rounds.layout import Layout
from tcpverify.sources.logs.rounds.options import LogOptions

GroupColumn = tuple[int, Callable[[Cells], Array], Sequence[str]]  # the column, its reader and its labels


class Notation:
    def __init__(self, layouts: Sequence[Layout], options: LogOptions) -> None:
        self._options = options
        amounts = [(layout, role) for layout in layouts for role in layout.roles if is_money(role)]
        sample = AmountSample(
            texts=[text for layout, role in amounts for text in layout.samples[role]],
            stakes=[text for layout in layouts for text in layout.stakes],
            named=frozenset(unit for layout, role in amounts if (unit := unit_named(layout.name(role)))),
            fractional=any(layout.fractional for layout in layouts),
        )
        self.amounts = AmountReader(sample, options)
        self.currencies = Currencies(self.amounts, options.places)
        self.cards = {count: CardCellReader(count, options.numbering) for count in (1, 3)}
        self.money = cache(self._money)
        self._numbers = number_reader(self.amounts.decimals)
        self._groupings = {name: Grouping() for name in ("day", "month", *options.by)}
        self._date_order, self._by_day, self._on_days = self._settle_days([each for each in layouts if each.roles])

    def understood(self) -> list[str]:
        said, numbering = [self.amounts.understood(), *self._on_days], self._options.numbering
        return said + [f"Cards that are numbers are in {numbering} order."] * bool(numbering)

    def balances(self, cells: Cells, currency: Array | int) -> Array:
        """Returns float64 [cell] in minor units, NaN where unreadable. They only sort rows into bands."""
        places = np.array(self.currencies.places or [2])[currency] if self.amounts.unit == "major" else 0
        return np.asarray(self._numbers(cells) * 10.0**places)

    def group_columns(self, layout: Layout) -> dict[str, GroupColumn]:
        columns: dict[str, GroupColumn] = {}
        for name, size in (("day", 10), ("month", 7)) if self._by_day and layout.roles else ():
            grouping = self._groupings[name]
            read = grouping.date_reader(self._date_order, layout.samples["time"], size)
            columns[name] = layout.roles["time"], read, grouping.labels
        for name, place in layout.by.items():
            columns[name] = place, self._groupings[name].value_reader(), self._groupings[name].labels
        return columns

    def _money(self, places: int, blank_is_zero: bool) -> CellReader:
        return CellReader(partial(self.amounts.read_or_zero if blank_is_zero else self.amounts.read, places=places))

    def _settle_days(self, layouts: Sequence[Layout]) -> tuple[str | None, bool, list[str]]:
        """The order of day and month, whether rows are grouped by day, and what to say of it."""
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
