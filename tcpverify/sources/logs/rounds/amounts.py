"""Amounts as people and programs write them, read exactly into minor units."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction

from tcpverify.game.errors import InputError
from tcpverify.sources.logs.rounds.cells import Unreadable
from tcpverify.sources.logs.rounds.options import LogOptions

LARGEST = 10**12  # minor units
NOISE = Fraction(1, 10**4)  # of a minor unit: the most that is put down to an exporter's floats
BLANKS = frozenset(("", "-", "--", "\u2013", "\u2014", "n/a", "na", "null", "none", "nan", "nil", "\\n"))

_MARKS = {"point": ".", "comma": ","}
_CODES = "usd|eur|gbp|cad|aud|nzd|chf|sek|nok|dkk|pln|czk|huf|ron|brl|mxn|zar|inr|jpy|cny|hkd|sgd|php|krw|kr\\.?|zł|kč"
_CURRENCY = re.compile(rf"(?:us|ca|au|nz|hk|[acrs])?\$|[£¥\u20a0-\u20bf]|{_CODES}")
_SIGNED = re.compile(r"\+?([0-9.,][0-9., ']*)|-\s*([0-9., ']+)|([0-9., ']+)-|\(([0-9., ']+)\)")
_EXPONENT = re.compile(r"([-+]?)([0-9]+)(?:([.,])([0-9]*))?e([-+]?[0-9]{1,3})")
_SPREADSHEETS_ROUND_FROM = 11  # the exponent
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
    readings: dict[str, tuple[Fraction, int]]  # by decimal mark: its size, and the decimals shown


def _written(text: str) -> _Written:
    text = unicodedata.normalize("NFKC", text[:100]).lower().translate(_PLAIN).removeprefix("'")
    currency = _CURRENCY.search(text)
    text, sign = _CURRENCY.sub("", text, count=1).strip(), currency[0] if currency else ""
    if currency and text == "-":  # an accountant's zero
        text = "0"
    if len(text) <= 64 and (found := _EXPONENT.fullmatch(text)):
        decimals = len(found[4] or "") - int(found[5])
        if int(found[5]) >= _SPREADSHEETS_ROUND_FROM:
            raise Unreadable("is not an amount, or is one that a spreadsheet has rounded")
        size = int(found[2] + (found[4] or "")) / Fraction(10) ** decimals
        # It shows that the column is of fractions, and not how many decimals they have.
        return _Written(found[1] == "-", sign, dict.fromkeys(found[3] or ".,", (size, 1)))
    if len(text) > 64 or not (signed := _SIGNED.fullmatch(text)):
        raise Unreadable("is not an amount")
    digits, readings = signed[signed.lastindex or 0].strip(), {}
    for mark, pattern in _NUMBERS.items():
        if number := pattern.fullmatch(digits):
            after = number[2] or ""
            readings[mark] = Fraction(int(re.sub("[^0-9]", "", number[1]) + after), 10 ** len(after)), len(after)
    if not readings:
        raise Unreadable("is not an amount")
    return _Written(signed.lastindex != 1, sign, readings)


def _all_written(texts: Iterable[str]) -> list[_Written]:
    known = {}
    for text in set(texts := list(texts)):
        with suppress(Unreadable):
            known[text] = _written(text)
    return [known[text] for text in texts if text in known]


def sign_of(text: str) -> str:
    """Returns the currency's sign or code that an amount is written with, if any."""
    return "".join(amount.currency for amount in _all_written([text]))


def size_of(text: str) -> Fraction | None:
    """Returns a number's value, taking a point for its decimal mark where it may be; None for any other text."""
    for amount in _all_written([text]):
        return next(iter(amount.readings.values()))[0] * (-1 if amount.negative else 1)
    return None


def _whole(size: Fraction) -> int | None:
    return round(size) if abs(size - round(size)) < NOISE else None


@dataclass(frozen=True)
class AmountSample:
    """What the top of a log shows of its amounts."""

    texts: Sequence[str]
    stakes: Sequence[str] = ()  # of each row
    named: frozenset[str] = frozenset()  # the units that the columns' names give
    fractional: bool = False  # some column is stored as numbers that may have decimals


class AmountReader:
    """Reads a log's amounts in one unit and decimal mark, which the flags or its first rows and header settle."""

    def __init__(self, sample: AmountSample, options: LogOptions) -> None:
        seen = _all_written(sample.texts)
        marks = {mark for amount in seen if len(amount.readings) == 1 for mark in amount.readings}
        marks = marks or ({"."} if sample.fractional else set())
        self._mark = _MARKS[options.decimal] if options.decimal else marks.pop() if len(marks) == 1 else None
        self.signs = {amount.currency for amount in seen} - {""}
        readings = [self._likeliest(amount) for amount in seen]
        fractions, shown = any(_whole(size) is None for size, _ in readings), max((n for _, n in readings), default=0)
        stakes = [size for amount in _all_written(sample.stakes) if (size := self._likeliest(amount)[0])]
        # A float prints 1000 cents as 1000.0. Stakes below 100 are far likelier to be whole dollars.
        are_large = 2 * sum(size >= 100 for size in stakes) > len(stakes)
        may_be_cents = shown < 2 and not fractions and are_large
        self.assumed = self.as_written = False  # nothing names the unit; and nothing makes minor units likely
        if options.amounts:
            self.unit, self._why = options.amounts, "--amounts says so"
        elif "minor" in sample.named:
            if "major" in sample.named or self.signs or fractions:
                raise InputError(
                    "A column's name says minor units, but the log also has decimals or a currency. "
                    "All amounts must share one unit: say which with --amounts minor or --amounts major."
                )
            self.unit, self._why = "minor", "a column's name says so"
        elif self.signs or sample.named:
            self.unit, self._why = "major", "a currency is named"
        elif (shown or sample.fractional) and not may_be_cents:
            self.unit, self._why = "major", "they are written with decimals" if shown else "their type has decimals"
        else:
            self.unit, self._why, self.assumed = "minor", "all are whole numbers; if not, say --amounts major", True
            self.as_written = bool(shown or sample.fractional) or not are_large

    def understood(self) -> str:
        mark = {".": " The decimal mark is a point.", ",": " The decimal mark is a comma.", None: ""}[self._mark]
        if self.as_written:
            return (
                "Amounts are whole numbers of a unit that the log does not name, and are shown as written. A spec's "
                "limits are held against them as minor units. Say which they are with --amounts minor or major."
            )
        unit = "minor units, such as cents" if self.unit == "minor" else "major units, such as dollars"
        return f"Amounts are {'taken to be ' * self.assumed}in {unit} ({self._why}).{mark}"

    def is_ambiguous(self, text: str) -> bool:
        try:
            self.read(text, 2)
        except (Ambiguous, Unreadable) as error:
            return isinstance(error, Ambiguous)
        return False

    def read_or_zero(self, text: str, places: int) -> int:
        return 0 if text.lower() in BLANKS and text.lower() != "nan" else self.read(text, places)

    def read(self, text: str, places: int) -> int:
        """Returns the minor units of a currency with so many decimal places."""
        amount = _written(text)
        if self._mark is None and len({size for size, _ in amount.readings.values()}) > 1:
            raise Ambiguous(f"{text!r} may have decimals or thousands. Say --decimal point or --decimal comma")
        reading = amount.readings.get(self._mark or next(iter(amount.readings)))
        if reading is None:
            raise Unreadable("has another decimal mark than the rest of the log")
        value = _whole(reading[0] * 10**places if self.unit == "major" else reading[0])
        if self.assumed and (value is None or amount.currency):
            raise Ambiguous(
                f"{text!r} follows amounts that were all whole numbers. Say --amounts major or --amounts minor"
            )
        if value is None:
            raise Unreadable("is not a whole number of minor units")
        if value > LARGEST:
            raise Unreadable(f"is over {LARGEST:,} minor units")
        return -value if amount.negative else value

    def decimals(self, shape: str) -> int:
        """For `number_reader`, to give amounts as written. It settles nothing, and refuses a negative amount."""
        amount = _written(shape)
        shown = {count for mark, (_, count) in amount.readings.items() if self._mark in (None, mark)}
        odd = set(filter(str.isdigit, shape)) - {"1"} or "1e" in shape.lower().replace("eur", "")
        if amount.negative or len(shown) != 1 or odd:
            raise Unreadable("is not a balance")
        return shown.pop()

    def _likeliest(self, amount: _Written) -> tuple[Fraction, int]:
        """Where the mark is in doubt, the reading that has no decimals."""
        return amount.readings.get(self._mark or "") or min(amount.readings.values(), key=lambda each: each[1])
