"""Whether a file's first rows show that it runs in the order of play."""

from collections.abc import Sequence
from itertools import pairwise, zip_longest
from string import digits
from typing import Any

from tcpverify.sources.logs.rounds.groups import date_order, day_of, moment_of


def oldest_first(times: list[str], clocks: list[str], ids: list[str], dates: str | None) -> bool:
    needed, proved = date_order(times)
    order = dates or proved
    rows = list(zip_longest(times, clocks, fillvalue="")) if times else []
    # Dates that may have the day or the month first still count if both readings agree.
    orders = ("dmy", "mdy") if needed and not order else (order,)
    verdicts = {_ascends([moment_of(time, clock, each) for time, clock in rows]) for each in orders}
    # Rising dates alone leave the order within each day open.
    only_days = len(set(rows)) == len({day_of(time, orders[0]) for time in times})
    if verdicts == {False} or (verdicts == {True} and not only_days):
        return True in verdicts
    ends = [(prefix := text.rstrip(digits), text[len(prefix) :]) for text in ids]
    if len({prefix for prefix, number in ends if number}) != 1:
        return False
    return bool(_ascends([int(number) if 0 < len(number) <= 200 else None for _, number in ends]))


def _ascends(keys: Sequence[Any]) -> bool | None:
    """Returns None if most keys are None, or none differ. A file sorted by player first falls back now and then."""
    known = [key for key in keys if key is not None]
    steps = [before < after for before, after in pairwise(known) if before != after]
    return 10 * sum(steps) >= 9 * len(steps) if steps and 2 * len(known) >= len(keys) else None
