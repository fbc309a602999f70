"""Cards by name or by number. Each notation splits lines into values, and decodes many lines at once."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product

import numpy as np

from tcpverify.game import spellings
from tcpverify.oracle.hands import Array

NO_CARD = 254
# By any two bytes as a little-endian number: the card that they spell in either case, or NO_CARD.
CARD_OF_TWO_BYTES = np.full(1 << 16, NO_CARD, np.uint8)
for _letters, _card in spellings.CARD_OF_LETTERS.items():
    for _first, _second in product(*zip(_letters, _letters.upper(), strict=True)):
        CARD_OF_TWO_BYTES[_first | _second << 8] = _card

_UNJOINED = bytes.maketrans(spellings.JOINERS, b" " * len(spellings.JOINERS))


@dataclass(frozen=True)
class NamedCards:
    """Td, 10D, D10 or 10♦; with `gap`, also a rank and a suit that stand apart, as in "ten of diamonds"."""

    gap: re.Pattern[bytes] | None = None

    def spaced(self, lines: Sequence[str]) -> list[bytes]:
        """Returns the lines simplified, with spaces between values and none inside a card."""
        text = spellings.simplify("\n".join([*lines, ""]))
        return (self.gap.sub(b"", spellings.abbreviate(text)) if self.gap else text).split(b"\n")[:-1]

    read = staticmethod(spellings.lettered_cards)

    def decode(self, lines: list[bytes], width: int) -> Array:
        """Returns cards [line, width]. A row holds NO_CARD unless its spaced line is just `width` cards."""
        blank = b"??" * width
        plain = spellings.compact(b"\n".join(lines)).split(b"\n")
        codes = b"".join([line if len(line) == len(blank) else blank for line in plain])
        return CARD_OF_TWO_BYTES.take(np.frombuffer(codes, "<u2")).reshape(-1, width)


@dataclass(frozen=True)
class NumberedCards:
    """Whole numbers up to 52, with the methods of NamedCards. With `joined`, hyphens and the like separate too."""

    joined: bool = False

    def spaced(self, lines: Sequence[str]) -> list[bytes]:
        text = spellings.simplify("\n".join([*lines, ""]))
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


Notation = NamedCards | NumberedCards
NAMES = (NamedCards(), NamedCards(spellings.GAP_BEFORE_SUIT), NamedCards(spellings.GAP_AFTER_SUIT))
NUMBERS = (NumberedCards(), NumberedCards(joined=True))
