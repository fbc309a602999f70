"""Amounts as people write them, read exactly into minor units."""

import re
import unicodedata
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass

from tcpverify.game.errors import InputError
from tcpverify.sources.logs.rounds.cells import Unreadable
from tcpverify.sources.logs.rounds.options import LogOptions

LARGEST = 10**12  # minor units
BLANKS = frozenset(("", "-", "--", "\u2013", "\u2014", "n/a", "na", "null", "none", "nan", "nil", "\\n"))

_MARKS = {"point": ".", "comma": ","}
_CODES = "usd|eur|gbp|cad|aud|nzd|chf|sek|nok|dkk|pln|czk|huf|ron|brl|mxn|zar|inr|jpy|cny|hkd|sgd|php|krw|kr\\.?|zł|kč"
_CURRENCY = re.compile(rf"(?:us|ca|au|nz|hk|[acrs])?\$|[£¥\u20a0-\u20bf]|{_CODES}")
_SIGNED = re.compile(r"\+?([0-9.,][0-9., ']*)|-\s*([0-9., ']+)|([0-9., ']+)-|\(([0-9., ']+)\)")
_PLAIN = str.maketrans("\u2212\u2013\u2019", "--'")
_NUMBERS = {
    mark: re.compile(
        rf"(?=.*[0-9])([0-9]*|[1-9][0-9]{{0,2}}(?:[{other} '][0-9]{{3}})+|[1-9][0-9]?(?:,[0-9]{{2}})+,[0-9]{{3}})"
        rf"(?:[{mark}]([0-9]+))?"
    )
    for mark, other in (".,", ",.")
}


class Ambiguous(Exception):
    """A value that shows the whole log to need a flag."""


@dataclass(frozen=True)
class _Written:
    negative: bool
    currency: str
    readings: dict[str, tuple[str, str]]  # by decimal mark: the digits before and after it


def _written(text: str) -> _Written:
    text = unicodedata.normalize("NFKC", text).lower().translate(_PLAIN).removeprefix("'")
    currency = _CURRENCY.search(text)
    text = _CURRENCY.sub("", text, count=1).strip()
    if currency and text == "-":  # an accountant's zero
        text = "0"
    if len(text) > 40 or not (signed := _SIGNED.fullmatch(text)):
        raise Unreadable("is not an amount")
    digits = signed[signed.lastindex or 0].strip()
    readings = {
        mark: (re.sub("[^0-9]", "", number[1]), number[2] or "")
        for mark, pattern in _NUMBERS.items()
        if (number := pattern.fullmatch(digits))
    }
    if not readings:
        raise Unreadable("is not an amount")
    return _Written(signed.lastindex != 1, currency[0] if currency else "", readings)


class AmountReader:
    """Reads a log's amounts in one unit and decimal mark, which the flags or its first rows and header settle."""

    def __init__(self, sample: Iterable[str], named: set[str], options: LogOptions) -> None:
        seen = []
        for text in sample:
            with suppress(Unreadable):
                seen.append(_written(text))
        marks = {mark for amount in seen if len(amount.readings) == 1 for mark in amount.readings}
        self._mark = _MARKS[options.decimal] if options.decimal else marks.pop() if len(marks) == 1 else None
        self._places = options.places
        self._currencies = {amount.currency for amount in seen} - {""}
        fractions = [self._fraction(amount) for amount in seen]
        self.assumed = False
        if options.amounts:
            self._unit, self._why = options.amounts, "--amounts says so"
        elif "minor" in named:
            if "major" in named or self._currencies or any(part.strip("0") for part in fractions):
                raise InputError(
                    "A column's name says minor units, but the log also has decimals or a currency. "
                    "All amounts must share one unit: say which with --amounts minor or --amounts major."
                )
            self._unit, self._why = "minor", "a column's name says so"
        elif self._currencies or named:
            self._unit, self._why = "major", "a currency is named"
        elif any(fractions):
            self._unit, self._why = "major", "some have decimals"
        else:
            self._unit, self._why, self.assumed = "minor", "all are whole numbers; if not, say --amounts major", True

    def understood(self) -> str:
        five = 5 * 10**self._places
        unit = "minor units, such as cents" if self._unit == "minor" else f"major units, so that 5 is {five:,} minor"
        mark = {".": " The decimal mark is a point.", ",": " The decimal mark is a comma.", None: ""}[self._mark]
        signs = ", ".join(sorted(self._currencies)).upper()
        mixed = f" Totals add several currencies ({signs}) as if one." if len(self._currencies) > 1 else ""
        return f"Amounts are in {unit} ({self._why}).{mark}{mixed}"

    def is_ambiguous(self, text: str) -> bool:
        try:
            self.read(text)
        except (Ambiguous, Unreadable) as error:
            return isinstance(error, Ambiguous)
        return False

    def read_or_zero(self, text: str) -> int:
        return 0 if text.lower() in BLANKS and text.lower() != "nan" else self.read(text)

    def read(self, text: str) -> int:
        amount = _written(text)
        if self._mark is None and len(set(amount.readings.values())) > 1:
            raise Ambiguous(f"{text!r} may have decimals or thousands. Say --decimal point or --decimal comma")
        reading = amount.readings.get(self._mark or next(iter(amount.readings)))
        if reading is None:
            raise Unreadable("has another decimal mark than the rest of the log")
        whole, fraction = reading[0], reading[1].rstrip("0")
        if self.assumed and (fraction or amount.currency):
            raise Ambiguous(
                f"{text!r} follows amounts that were all whole numbers. Say --amounts major or --amounts minor"
            )
        places = self._places if self._unit == "major" else 0
        if len(fraction) > places:
            raise Unreadable("is not a whole number of minor units")
        value = int(whole + fraction.ljust(places, "0") or "0")
        if value > LARGEST:
            raise Unreadable(f"is over {LARGEST:,} minor units")
        if amount.currency:
            self._currencies.add(amount.currency)
        return -value if amount.negative else value

    def decimals(self, shape: str) -> int:
        """For `number_reader`, to give minor units. It settles nothing, and refuses a negative amount."""
        amount = _written(shape)
        fractions = {after for mark, (_, after) in amount.readings.items() if self._mark in (None, mark)}
        if amount.negative or len(fractions) != 1 or set(filter(str.isdigit, shape)) - {"1"}:
            raise Unreadable("is not a balance")
        return len(fractions.pop()) - (self._places if self._unit == "major" else 0)

    def _fraction(self, amount: _Written) -> str:
        if self._mark is None:
            return min(after for _, after in amount.readings.values())
        return amount.readings.get(self._mark, ("", ""))[1]
