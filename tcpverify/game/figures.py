"""Figures and lists as a reader sees them, worked out without floats."""

from collections.abc import Sequence
from fractions import Fraction


def percent(fraction: Fraction, places: int = 2) -> str:
    """5123/5525 as '92.72%'. A half rounds away from zero."""
    units = int(abs(fraction) * 100 * 10**places + Fraction(1, 2))
    return _decimal(-units if fraction < 0 else units, places) + "%"


def fraction_text(fraction: Fraction) -> str:
    """Returns a fraction as a result stores it, always with a denominator."""
    return f"{fraction.numerator}/{fraction.denominator}"


def money(minor_units: int) -> str:
    """123450 as '1,234.50'. A spec names no currency, so there is no symbol."""
    return _decimal(minor_units, 2)


def plain_money(minor_units: int) -> str:
    """123450 as '1234.50', for a CSV."""
    return money(minor_units).replace(",", "")


def _decimal(units: int, places: int) -> str:
    whole, rest = divmod(abs(units), 10**places)
    sign = "-" if units < 0 else ""
    return f"{sign}{whole:,}.{rest:0{places}}" if places else f"{sign}{whole:,}"


def listed(words: Sequence[str]) -> str:
    """Returns words as a list in a sentence: 'a, b and c'."""
    return f"{', '.join(words[:-1])} and {words[-1]}" if len(words) > 1 else "".join(words)


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
