"""Figures and lists as a reader sees them, worked out without floats."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from fractions import Fraction
from typing import Annotated

from msgspec import Meta, Struct


class Unit(Struct, frozen=True):
    """What amounts count. A spec names no currency, so by default there is no code."""

    code: str = ""  # the currency, such as `JPY`; empty if none is named
    # Decimal places; null for whole numbers of an unknown unit, which are shown as written.
    places: Annotated[int, Meta(ge=0, le=8)] | None = 2


ANY_MINOR_UNIT = Unit("minor units", 0)  # for an amount that may be in any of several currencies
_HUNDREDTHS = Unit()
_SENTENCE_UNIT = ContextVar("unit", default=_HUNDREDTHS)


def percent(fraction: Fraction, places: int = 2) -> str:
    """5123/5525 as '92.72%'. A half rounds away from zero."""
    units = int(abs(fraction) * 100 * 10**places + Fraction(1, 2))
    return _decimal(-units if fraction < 0 else units, places) + "%"


def percent_below(fraction: Fraction, floor: Fraction, places: int = 2) -> str:
    """The same, with as many more places as keep a figure under the floor from printing as the floor itself."""
    enough = (n for n in range(places, 12) if fraction >= floor or share_of(percent(fraction, n)) < floor)
    return percent(fraction, next(enough, 12))


def share_of(percentage: str) -> Fraction:
    """'92.72%' as 1159/1250."""
    return Fraction(percentage.removesuffix("%")) / 100


def fraction_text(fraction: Fraction) -> str:
    """Returns a fraction as a result stores it, always with a denominator."""
    return f"{fraction.numerator}/{fraction.denominator}"


def money(minor_units: int, unit: Unit | None = None) -> str:
    """123450 as '1,234.50', or as '123,450 JPY'."""
    unit = unit or sentence_unit()
    return f"{_decimal(minor_units, unit.places or 0)} {unit.code}".rstrip()


def plain_money(minor_units: int, unit: Unit = _HUNDREDTHS) -> str:
    """123450 as '1234.50', for a CSV."""
    return _decimal(minor_units, unit.places or 0).replace(",", "")


def money_in_words(amounts: Mapping[Unit, int]) -> str:
    """Amounts that cannot be added, within a sentence: '5.00 EUR and 300 JPY'."""

    def aside(unit: Unit) -> str:
        if unit.places is None:
            return " in the log's own unit"
        return " in no named currency" * (not unit.code and len(amounts) > 1)

    return listed([money(amount, unit) + aside(unit) for unit, amount in amounts.items()])


def sentence_unit() -> Unit:
    return _SENTENCE_UNIT.get()


@contextmanager
def amounts_in(unit: Unit) -> Iterator[None]:
    """Sets the unit of `money` where none is given, so that the judge words a log in that log's own unit."""
    token = _SENTENCE_UNIT.set(unit)
    try:
        yield
    finally:
        _SENTENCE_UNIT.reset(token)


def _decimal(units: int, places: int) -> str:
    whole, rest = divmod(abs(units), 10**places)
    sign = "-" if units < 0 else ""
    return f"{sign}{whole:,}.{rest:0{places}}" if places else f"{sign}{whole:,}"


def listed(words: Sequence[str]) -> str:
    """Returns words as a list in a sentence: 'a, b and c'."""
    return f"{', '.join(words[:-1])} and {words[-1]}" if len(words) > 1 else "".join(words)


def listed_briefly(words: Sequence[str], most: int) -> str:
    """The same, with no more than so many named, unless that would leave out just one: 'a, b and 5 more'."""
    return listed([*words[:most], f"{len(words) - most} more"] if len(words) > most + 1 else words)


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
