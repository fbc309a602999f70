"""Cells of cards. A hand is read as one number, a byte for each card."""

import re
from functools import lru_cache

import numpy as np

from tcpverify.game.cards import HIDDEN
from tcpverify.game.spellings import NUMBERINGS, cards_in
from tcpverify.oracle.hands import Array
from tcpverify.sources.logs.notations import CARD_OF_TWO_BYTES, NUMBERS
from tcpverify.sources.logs.rounds.amounts import BLANKS
from tcpverify.sources.logs.rounds.cells import CellReader, Cells, Unreadable

_FACE_DOWN = re.compile(r"[x?*#\s,;|\[\]()-]*|hidden")
_cards_in_word = lru_cache(1024)(cards_in)  # a log has many hands, but few different cards


def numbers_in(text: str) -> list[int]:
    """Returns the card numbers in a cell; none if it holds anything else."""
    notation = NUMBERS[1]
    values = [notation.read(value) for value in notation.spaced([text])[0].split()]
    return [number for (number,) in values] if all(values) and not text.startswith("-") else []


class CardCellReader:
    """Reads cells of `count` cards each. A call returns int64 [cell]: what `read` gives, or REFUSED."""

    def __init__(self, count: int, numbering: str | None) -> None:
        self._count, self._numbering = count, numbering
        self._lookup = CellReader(self.read)

    def __call__(self, cells: Cells) -> Array:
        if self._count == 1:
            return self._lookup(cells)
        hands, done = _two_bytes_a_card(cells)
        if not done.all():
            rest = np.flatnonzero(~done)
            hands[rest] = self._lookup(cells.take(rest))
        return hands

    def read(self, text: str) -> int:
        """Returns one cell's cards as the bytes of a little-endian number, or raises Unreadable."""
        if len(words := text.replace(",", " ").split()) == self._count:
            cards = [found[0] for word in words if len(found := _cards_in_word(word)) == 1]
            if len(cards) == self._count:
                return int.from_bytes(cards, "little")
        if text.lower() in BLANKS or _FACE_DOWN.fullmatch(text.lower()):
            return int.from_bytes([HIDDEN] * self._count, "little")
        if len(text) <= 200:
            if len(cards := cards_in(text)) == self._count:
                return int.from_bytes(cards, "little")
            numbers = numbers_in(text)
            if self._numbering and len(numbers) == self._count and max(numbers) < 52:
                return int.from_bytes([NUMBERINGS[self._numbering][number] for number in numbers], "little")
        raise Unreadable("is not a card" if self._count == 1 else "is not three cards")


def _two_bytes_a_card(cells: Cells) -> tuple[Array, Array]:
    """Returns hands [cell] read from the bytes of `Qc3d2h` or `Qc 3d 2h`, and a mask [cell] of the cells so spelt."""
    words, spaced, fits = cells.words(), cells.size == 8, cells.size == 6
    if spaced.any():
        gaps = words & np.uint64(0xFF00_00FF_0000)
        spaced &= (gaps == 0x2000_0020_0000) | (gaps == 0x2C00_002C_0000)
        closed = words & 0xFFFF | (words >> 8) & 0xFFFF_0000 | (words >> 16) & 0xFFFF_0000_0000
        words, fits = closed if spaced.all() else np.where(spaced, closed, words), fits | spaced
    hands = CARD_OF_TWO_BYTES.take(words.view("<u2")).view("<u4") & 0xFF_FFFF
    return hands.astype(np.int64), fits & (hands & 0x80_8080 == 0)  # only NO_CARD has its top bit set
