"""What the user says about a log, where its files leave room for doubt."""

from dataclasses import dataclass


@dataclass(frozen=True, kw_only=True)
class LogOptions:
    columns: tuple[tuple[str, str], ...] = ()  # (role, the column's name); a later pair overrides an earlier
    by: tuple[str, ...] = ()
    where: tuple[str, ...] = ()  # each as typed: COLUMN=VALUE or COLUMN!=VALUE
    numbering: str | None = None  # one of spellings.NUMBERINGS
    amounts: str | None = None  # "minor" or "major"
    decimal: str | None = None  # "point" or "comma"
    places: int = 2  # the decimal places of the currency
    payouts: str | None = None  # "net" or "returned"
    dates: str | None = None  # "dmy" or "mdy"
