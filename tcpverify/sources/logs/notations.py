"""The ways in which a file writes cards. Each splits lines into values, and decodes many lines at once."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from tcpverify.game.cards import CARDS, RANK_NAMES, RANKS, SUIT_NAMES
from tcpverify.game.spellings import SUIT_SIGNS
from tcpverify.oracle.hands import Array

NO_CARD = 254

_SEPARATORS = b"\t\v\f\x1a\x1f,;|[](){}'\"="
_SPACED = bytes.maketrans(_SEPARATORS, b" " * len(_SEPARATORS))
_JOINERS = b"-/_.:+"  # between cards, but also inside dates and times
_UNJOINED = bytes.maketrans(_JOINERS, b" " * len(_JOINERS))
_SIGNS = SUIT_SIGNS | dict.fromkeys("\u00a0\u202f\u2009\u3000\u200b‘’“”", " ") | dict.fromkeys("–—−", "-")  # noqa: RUF001
_WORDS = [
    *((name + ending, name[0]) for name in (suit[:-1] for suit in SUIT_NAMES) for ending in ("s", "")),
    *zip(RANK_NAMES, RANKS.lower(), strict=True),
    *((word, " ") for word in ("_of_", " of ", "card ", "rank ", "suit ", "rank.", "suit.", " : ")),
    ("of", ""),
]
_BEFORE_SUIT = re.compile(rb"(?<=[0-9tjqka])[ _-]+(?=[cdhs]\b)")
_AFTER_SUIT = re.compile(rb"(?<=\b[cdhs])[ _-]+(?=[0-9tjqka])")

_BY_NAME = {name.lower().encode(): number for number, card in enumerate(CARDS) for name in (card, card[::-1])}
_BY_CODE = np.full(1 << 16, NO_CARD, np.uint8)
_BY_CODE[[int.from_bytes(name, "little") for name in _BY_NAME]] = list(_BY_NAME.values())


def _spaced(lines: Sequence[str]) -> bytes:
    text = "\n".join(lines)
    if not text.isascii():
        for sign, plain in _SIGNS.items():
            text = text.replace(sign, plain)
        text = unicodedata.normalize("NFKC", text)  # full-width letters and digits
    return text.encode().lower().translate(_SPACED) + b"\n"


@dataclass(frozen=True)
class Names:
    """Td, 10D, D10 or 10♦; with `gap`, also a rank and a suit that stand apart, as in "ten of diamonds"."""

    gap: re.Pattern[bytes] | None = None

    def spaced(self, lines: Sequence[str]) -> list[bytes]:
        text = _spaced(lines)
        if self.gap:
            for word, letter in _WORDS:
                text = text.replace(word.encode(), letter.encode())
            text = self.gap.sub(b"", text)
        return text.split(b"\n")[:-1]

    def read(self, value: bytes) -> list[int]:
        """The cards in one value; none unless all of it is cards."""
        plain = self._plain(value)
        cards = [_BY_NAME.get(plain[at : at + 2], NO_CARD) for at in range(0, len(plain), 2)]
        return [] if NO_CARD in cards else cards

    def decode(self, lines: list[bytes], width: int) -> Array:
        """A row for each line, which holds NO_CARD unless the line is just `width` cards."""
        blank = b"??" * width
        plain = self._plain(b"\n".join(lines)).split(b"\n")
        codes = b"".join([line if len(line) == len(blank) else blank for line in plain])
        return _BY_CODE.take(np.frombuffer(codes, "<u2")).reshape(-1, width)

    def _plain(self, text: bytes) -> bytes:
        if b"1" in text:
            text = text.replace(b"10", b"t")
        if b"1" in text:
            for number, rank in ((b"11", b"j"), (b"12", b"q"), (b"13", b"k"), (b"14", b"a")):
                text = text.replace(number, rank)
        return text.translate(None, b" " + _JOINERS)


@dataclass(frozen=True)
class Numbers:
    """Whole numbers up to 52. With `joined`, hyphens and the like separate them too."""

    joined: bool = False

    def spaced(self, lines: Sequence[str]) -> list[bytes]:
        text = _spaced(lines)
        if b"." in text:  # a column with gaps is often saved as 12.0
            text = text.replace(b".0 ", b" ").replace(b".0\n", b"\n")
        return (text.translate(_UNJOINED) if self.joined else text).split(b"\n")[:-1]

    def read(self, value: bytes) -> list[int]:
        return [int(value)] if len(value) <= 2 and value.isdigit() and int(value) <= 52 else []

    def decode(self, lines: list[bytes], width: int) -> Array:
        text = np.frombuffer(b"  " + b"\n".join(lines) + b"\n", np.uint8)
        digits = text - np.uint8(ord("0"))
        is_digit, in_value = digits < 10, (text != ord(" ")) & (text != ord("\n"))
        ends = np.flatnonzero(in_value[:-1] > in_value[1:])
        digits = np.where(is_digit, digits, 0)
        values = digits[ends] + 10 * digits[ends - 1]
        line_ends = np.flatnonzero(text == ord("\n"))
        counts = np.diff(np.searchsorted(ends, line_ends), prepend=0)
        good = counts == width
        stray = in_value > is_digit
        stray[2:] |= is_digit[2:] & is_digit[1:-1] & is_digit[:-2]
        good[np.searchsorted(line_ends, np.flatnonzero(stray))] = False
        rows = np.full((len(lines), width), NO_CARD, np.uint8)
        rows[good] = np.where(values > 52, NO_CARD, values)[np.repeat(good, counts)].reshape(-1, width)
        return rows


Notation = Names | Numbers
NAMES = (Names(), Names(_BEFORE_SUIT), Names(_AFTER_SUIT))
NUMBERS = (Numbers(), Numbers(joined=True))
