"""Figures as a reader sees them, worked out without floats."""

from fractions import Fraction


def percent(fraction: Fraction, places: int = 2) -> str:
    """5123/5525 as '92.72%'. A half rounds away from zero."""
    units = int(abs(fraction) * 100 * 10**places + Fraction(1, 2))
    return _decimal(-units if fraction < 0 else units, places) + "%"


def fraction_text(fraction: Fraction) -> str:
    """As a result stores it, always with a denominator."""
    return f"{fraction.numerator}/{fraction.denominator}"


def money(minor_units: int) -> str:
    """123450 as '1,234.50'. A spec names no currency, so there is no symbol."""
    return _decimal(minor_units, 2)


def _decimal(units: int, places: int) -> str:
    whole, rest = divmod(abs(units), 10**places)
    sign = "-" if units < 0 else ""
    return f"{sign}{whole:,}.{rest:0{places}}" if places else f"{sign}{whole:,}"
