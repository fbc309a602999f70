"""Cells of cards. A hand is read as one number, a byte for each card."""

import re
from contextlib import suppress

import numpy as np

from tcpverify.game.cards import CARDS, HIDDEN
from tcpverify.game.spellings import NUMBERINGS, SUIT_SIGNS
from tcpverify.oracle.hands import Array
from tcpverify.sources.logs.notations import NAMES, NUMBERS
from tcpverify.sources.logs.rounds.amounts import BLANKS
from tcpverify.sources.logs.rounds.cells import Cells, Lookup, Unreadable

_FACE_DOWN = re.compile(r"[x?*#\s,;|\[\]()-]*|hidden")
_SUITS = {suit: [suit, suit.upper(), *(sign for sign in SUIT_SIGNS if SUIT_SIGNS[sign] == suit)] for suit in "cdhs"}
_SPELLINGS = {
    spelling: number
    for number, card in enumerate(CARDS)
    for rank in {card[0], card[0].lower(), card[0].replace("T", "10")}
    for suit in _SUITS[card[1]]
    for spelling in (rank + suit, suit + rank)
}
_NO_CARD = 128
_BY_TWO_BYTES = np.full(1 << 16, _NO_CARD, np.uint8)
for _spelling, _number in _SPELLINGS.items():
    if len(_spelling.encode()) == 2:
        _BY_TWO_BYTES[int.from_bytes(_spelling.encode(), "little")] = _number


def numbers_in(text: str) -> list[int]:
    """The numbers in a cell that holds nothing else."""
    notation = NUMBERS[1]
    values = [notation.read(value) for value in notation.spaced([text])[0].split()]
    return [number for (number,) in values] if all(values) and not text.startswith("-") else []


class CardReader:
    def __init__(self, count: int, numbering: str | None) -> None:
        self._count, self._numbering = count, numbering
        self._lookup = Lookup(self.read, remembered=1 << 19)  # room for all 132,600 hands in a few spellings

    def __call__(self, cells: Cells) -> Array:
        if self._count == 1:
            return self._lookup(cells)
        hands, done = _two_bytes_a_card(cells)
        if not done.all():
            rest = np.flatnonzero(~done)
            hands[rest] = self._lookup(cells.take(rest))
        return hands

    def read(self, text: str) -> int:
        with suppress(KeyError):
            if len(cards := [_SPELLINGS[word] for word in text.replace(",", " ").split()]) == self._count:
                return int.from_bytes(cards, "little")
        if text.lower() in BLANKS or _FACE_DOWN.fullmatch(text.lower()):
            return int.from_bytes([HIDDEN] * self._count, "little")
        if len(text) <= 200:
            for notation in NAMES:
                values = [notation.read(value) for value in notation.spaced([text])[0].split()]
                if all(values) and sum(map(len, values)) == self._count:
                    return int.from_bytes([card for value in values for card in value], "little")
            numbers = numbers_in(text)
            if self._numbering and len(numbers) == self._count and max(numbers) < 52:
                return int.from_bytes([NUMBERINGS[self._numbering][number] for number in numbers], "little")
        raise Unreadable("is not a card" if self._count == 1 else "is not three cards")


def _two_bytes_a_card(cells: Cells) -> tuple[Array, Array]:
    """Reads `Qc3d2h` and `Qc 3d 2h` from their bytes, and says which cells were such."""
    words, spaced = cells.words(), cells.size == 8
    fits = cells.size == 6
    if spaced.any():
        gaps = words & np.uint64(0xFF00_00FF_0000)
        spaced &= (gaps == 0x2000_0020_0000) | (gaps == 0x2C00_002C_0000)
        closed = words & 0xFFFF | (words >> 8) & 0xFFFF_0000 | (words >> 16) & 0xFFFF_0000_0000
        words, fits = np.where(spaced, closed, words), fits | spaced
    hands = _BY_TWO_BYTES.take(words.view("<u2")).view("<u4") & 0xFF_FFFF
    return hands.astype(np.int64), fits & (hands & 0x80_8080 == 0)
