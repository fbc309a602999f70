"""A spec's keys and values as people type them. Each refusal names the key and the fix."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from typing import NoReturn, TypeVar

from tcpverify.game.cards import RANK_NAMES, RANKS, split_cards
from tcpverify.game.document import Printed
from tcpverify.game.errors import InputError
from tcpverify.game.prizes import Odds, exactly
from tcpverify.game.spellings import read_cards

MAX_ODDS = 1_000_000
MAX_DENOMINATOR = 1_000
MAX_STAKE = 10**12  # at the longest odds, a win still fits in 64 bits
MAX_PRIZE = 10**15
MAX_ITEMS = 200

_Word = TypeVar("_Word", bound=str)
# Three decimal places are not read, as 1.000 may be a thousand.
_ODDS = re.compile(r"(\d{1,3}(?:[, ]\d{3}){1,3}|\d{1,12})(?:[.,](\d{1,2}))?(?:[ -]?(:|/|-|to|for)[ -]?([1-9]\d{0,3}))?")
_ODDS_WORDS = {"evens": 1, "even money": 1, "push": 0}
_PERCENTAGE = re.compile(r"(\d{1,9})(?:[.,](\d{1,12}))? ?(%|per ?cent)?")
_RANGE = re.compile(r"(\d[^-]{0,40}?) ?(-|\u2010|\u2012|\u2013|\u2014|\u2212|to) ?(\d.{0,40})")
_RANK_WORDS = {
    **{rank.lower(): rank for rank in RANKS},
    **dict(zip(RANK_NAMES, RANKS, strict=True)),
    "10": "T",
    "always": "always",
}


def snake_case(word: str) -> str:
    """Returns a key or a word in the form that is compared: 'Pair Plus' and 'pair-plus' as 'pair_plus'."""
    return re.sub(r"[\s_-]+", "_", word.strip().casefold())


def suggest(word: str, known: Iterable[str]) -> str:
    from difflib import get_close_matches  # slow to import, and only a refusal needs it

    known = list(known)
    close = get_close_matches(word[:80], known, n=1, cutoff=0.65)
    return (f"Did you mean {close[0]}? " if close else "") + f"Use one of: {', '.join(known)}."


def _cut(text: str) -> str:
    return repr(text if len(text) <= 60 else text[:60] + "...")


class Inherited(str):
    """A key that comes from a spec's base, and knows which file holds it."""

    source: str

    def __new__(cls, key: str, source: str) -> "Inherited":
        marked = super().__new__(cls, key)
        marked.source = source
        return marked


@dataclass(frozen=True)
class Value:
    """What a TOML file holds under one key, such as examples[2].bets.ante. Its methods read that or refuse it."""

    raw: object
    key: str = ""
    base: str = ""  # the file that holds it, if it is inherited

    def refuse(self, problem: str) -> NoReturn:
        raise InputError(f"from {self.base}: " * bool(self.base) + f"{self.key}: {problem}")

    @property
    def shown(self) -> str:
        match self.raw:
            case bool():
                return str(self.raw).lower()
            case int():
                return str(self.raw) if abs(self.raw) < 10**30 else "a number that long"
            case Printed(digits):
                return digits[:60]
            case str():
                return _cut(self.raw)
            case dict():
                return "a table"
            case list():
                return "a list"
        return "a date or time"

    @property
    def _typed(self) -> str:
        """The value as text, even if it is a number, in small letters with single spaces."""
        text = self.raw if isinstance(self.raw, str) else self.shown
        return " ".join(unicodedata.normalize("NFKC", text).casefold().split())

    def child(self, name: str, raw: object = None) -> "Value":
        return Value(raw, f"{self.key}.{name}" if self.key else name)

    def under(self, typed: str, raw: object) -> "Value":
        """One of a table's own entries."""
        key = self.child(typed if typed.isprintable() and 0 < len(typed) <= 60 else _cut(typed)).key
        return Value(raw, key, typed.source if isinstance(typed, Inherited) else "")

    def section(self, known: Sequence[str]) -> "Section":
        if not isinstance(self.raw, dict):
            self.refuse(f"{self.shown} is not a table. Write a table with keys from: {', '.join(known)}.")
        found = Section(self)
        for typed, raw in self.raw.items():
            name, value = snake_case(typed), self.under(typed, raw)
            if name not in known:
                value.refuse(f"unknown key. {suggest(name, known)}")
            if name in found:
                value.refuse(f"repeats {found[name].key}. Keep one of them.")
            found[name] = value
        return found

    def items(self) -> list["Value"]:
        """Returns a list's entries, with keys counted from 1. Any other value is taken as a list of one."""
        if not isinstance(self.raw, list):
            return [self]
        if len(self.raw) > MAX_ITEMS:
            self.refuse(f"has {len(self.raw):,} entries. Keep at most {MAX_ITEMS}.")
        return [Value(raw, f"{self.key}[{number}]", self.base) for number, raw in enumerate(self.raw, 1)]

    def text(self) -> str:
        if not isinstance(self.raw, str) or not self.raw.strip():
            self.refuse(f"needs some text, not {self.shown}. Write it in quotes.")
        text = " ".join(self.raw.split())
        if re.search(r"[\x00-\x1f\x7f-\x9f\ufffe\uffff]", text):
            self.refuse(f"{self.shown} holds a control character. Remove it.")
        return text

    def choice(self, known: Sequence[_Word]) -> _Word:
        word = snake_case(self._typed)
        if word not in known:
            self.refuse(f"cannot be {self.shown}. {suggest(word, known)}")
        return known[known.index(word)]

    def flag(self) -> bool:
        return self.choice(("true", "false", "yes", "no")) in ("true", "yes")

    def whole(self, least: int, most: int) -> int:
        if not re.fullmatch(r"[+-]?\d{1,30}", self._typed) or not least <= int(self._typed) <= most:
            self.refuse(f"cannot be {self.shown}. Write a whole number from {least:,} to {most:,}.")
        return int(self._typed)

    def stake(self) -> int:
        return self._money(1, MAX_STAKE)

    def amount(self) -> int:
        return self._money(-10 * MAX_STAKE, 9 * MAX_STAKE * MAX_ODDS)

    def _money(self, least: int, most: int) -> int:
        if major := re.fullmatch(r"([+-]?\d{1,18})[.,](\d{1,2})", self._typed):
            minor = int(major[1] + major[2].ljust(2, "0"))
            self.refuse(f"money is in whole minor units, such as cents. For {self.shown} write {minor}.")
        return self.whole(least, most)

    def money_up_to(self, most: int) -> int:
        return self._money(1, most)

    def odds(self) -> Odds:
        """Returns the odds as so many 'to 1'. Odds 'for 1' count the stake as part of the win."""
        if self._typed in _ODDS_WORDS:
            return _ODDS_WORDS[self._typed]
        odds, to_one = _ODDS.fullmatch(self._typed), Fraction(-1)
        if odds:
            won = Fraction(f"{re.sub('[, ]', '', odds[1])}.{odds[2] or 0}")
            to_one = won / int(odds[4] or 1) - (odds[3] == "for")
        if not 0 <= to_one <= MAX_ODDS or to_one.denominator > MAX_DENOMINATOR:
            self.refuse(
                f"cannot be {self.shown}. Odds run from 0 to {MAX_ODDS:,} to 1, with a denominator of at most "
                f'{MAX_DENOMINATOR:,}: write 40, "40:1", "41 for 1", "3 to 2", 12.5 or "push". '
                "For an amount, write { fixed = 100000 }."
            )
        return exactly(to_one)

    def says(self, *words: str) -> bool:
        return snake_case(self._typed) in words

    def percentage(self) -> str:
        figure = _PERCENTAGE.fullmatch(self._typed)
        if figure is None:
            self.refuse(f'cannot be {self.shown}. Write the percentage as printed, such as "92.72%".')
        number = Decimal(f"{figure[1]}.{figure[2] or ''}")
        if number < 2 and not figure[3]:
            self.refuse(f'{self.shown} may be a share or a percentage. Did you mean "{number.scaleb(2):f}%"?')
        return f"{number:f}%"

    def percentages(self) -> str:
        """Returns one percentage, or a range of two with the mark that was printed between them."""
        if not (ends := _RANGE.fullmatch(self._typed)):
            return self.percentage()
        first = ends[1] + "%" * (not ends[1].endswith(("%", "cent")) and ends[3].endswith(("%", "cent")))
        low, high = (Value(end, self.key, self.base).percentage() for end in (first, ends[3]))
        return f"{low} {ends[2]} {high}"

    def rank(self) -> str:
        if (rank := _RANK_WORDS.get(self._typed, "always")) == "always":
            self.refuse(f'cannot be {self.shown}. Write a rank, such as "3" or "A".')
        return rank

    def qualifier(self) -> str:
        """Returns a rank, "always", or three ranks from the highest, as "Q-6-4"."""
        word = re.sub("(_?high)?(_or_(better|higher))?$", "", snake_case(self._typed.replace(",", " ")))
        if word in _RANK_WORDS:
            return _RANK_WORDS[word]
        ranks = [
            _RANK_WORDS.get(each, "always") for each in (word.split("_") if "_" in word else word.replace("10", "t"))
        ]
        if len(ranks) != 3 or "always" in ranks:
            self.refuse(
                f'cannot be {self.shown}. Write the lowest high card, such as "Q", '
                'the lowest hand, such as "Q-6-4", or "always".'
            )
        return "-".join(sorted(ranks, key=RANKS.index, reverse=True))

    def hand(self) -> str:
        text = " ".join(item.text() for item in self.items())
        try:
            hand = read_cards(text)
        except InputError as error:
            self.refuse(str(error))
        cards = split_cards(hand)
        if len(cards) != 3 or len(set(cards)) != 3:
            self.refuse(f'{_cut(text)} is not a hand. Write three different cards, such as "Kd 8s 6h".')
        return hand


class Section(dict[str, Value]):
    """A TOML table's values, by their keys in snake case. Unknown keys have been refused."""

    def __init__(self, table: Value) -> None:
        super().__init__()
        self.table = table

    def need(self, name: str, example: str) -> Value:
        if name not in self:
            self.table.child(name).refuse(f"missing. Add it, for example: {name} = {example}")
        return self[name]

    def section(self, name: str, known: Sequence[str]) -> "Section":
        return self.get(name, self.table.child(name, {})).section(known)

    def entries(self, name: str) -> list[Value]:
        return self[name].items() if name in self else []

    def text(self, name: str) -> str:
        return self[name].text() if name in self and self[name].raw != "" else ""
