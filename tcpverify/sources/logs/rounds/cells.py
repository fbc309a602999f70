"""Cells as places in a run of bytes, so that a column is read without making a string for each row."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np

from tcpverify.game.decoding import decode_narrow
from tcpverify.oracle.hands import Array

PADDING = bytes(16)  # after the last cell, so that a word can be read from any cell's start
REFUSED = np.iinfo(np.int64).min

_MASKS = np.array([(1 << 8 * size) - 1 for size in range(9)], np.uint64)
_ODD = np.uint64(0x9E3779B97F4A7C15)
_ONES = bytes.maketrans(b"0123456789", b"1" * 10)
_LONGEST_NUMBER = 64  # bytes
_WRAPPING = np.isin(np.arange(256), list(b' \t"'))


class Unreadable(Exception):
    """A cell that cannot be read. The message completes a sentence about it."""


def bare(text: str) -> str:
    text = text.strip()
    if text.startswith('="'):  # how an export stops a spreadsheet from changing a value
        text = text[1:]
    if len(text) > 1 and text[0] == text[-1] == '"':
        return text[1:-1].replace('""', '"').strip()
    return text


def scramble(keys: Array) -> Array:
    """Returns uint64 keys mixed one to one, in the same shape, so that different words never share a key."""
    keys = keys * _ODD
    keys ^= keys >> np.uint64(32)
    return keys


@dataclass(frozen=True)
class Cells:
    data: bytes  # ending with PADDING
    start: Array  # [cell], offsets into `data`
    size: Array  # [cell], in bytes

    @classmethod
    def of(cls, texts: Sequence[str]) -> Self:
        parts = [text.encode(errors="replace") for text in texts]
        size = np.fromiter(map(len, parts), np.int64, len(parts))
        return cls(b"".join(parts) + PADDING, np.cumsum(size) - size, size)

    def take(self, rows: Array | slice) -> Self:
        return replace(self, start=self.start[rows], size=self.size[rows])

    def cut(self, size: int) -> Self:
        return replace(self, size=np.minimum(self.size, size))

    def texts(self) -> list[str]:
        places = zip(self.start.tolist(), self.size.tolist(), strict=True)
        return [bare(decode_narrow(self.data[at : at + size])) for at, size in places]

    def words(self, offset: int = 0) -> Array:
        """Returns uint64 [cell]: eight bytes from `offset` into each cell, running past its end if it is short."""
        every = np.ndarray(len(self.data) - 7 - offset, "<u8", self.data, offset, (1,))
        return np.asarray(every[self.start])

    def keys(self) -> Array:
        """Returns uint64 [cell]: a hash of each cell."""
        keys = self.words()
        keys &= _MASKS.take(self.size, mode="clip")
        keys = scramble(keys)
        keys += self.size.view(np.uint64)
        for offset in range(8, int(self.size.max(initial=0)), 8):
            longer = self.size > offset
            rows = slice(None) if longer.all() else np.flatnonzero(longer)
            rest = self.take(rows)
            word = rest.words(offset) & _MASKS.take(rest.size - offset, mode="clip")
            keys[rows] = scramble(scramble(keys[rows]) ^ word)
        return keys

    def trimmed(self) -> Self:
        """Returns the cells without spaces and quotes at either end."""
        text, start, size = np.frombuffer(self.data, np.uint8), self.start, self.size
        while (found := _WRAPPING.take(text.take(start)) & (size > 0)).any():
            start, size = start + found, size - found
        while (found := _WRAPPING.take(text.take(start + size - 1)) & (size > 0)).any():
            size = size - found
        return replace(self, start=start, size=size)


@dataclass(frozen=True)
class CellBatch:
    """Some rows of a file, and the lines among them that could not be split into cells."""

    line: Array  # [row], its line number
    column: Callable[[int], Cells]  # by the column's place
    broken: list[tuple[int, str]] = field(default_factory=list)


class Lookup:
    """Applies `read` to a column. Logs repeat their values, so each is read once and kept in a hash table."""

    def __init__(self, read: Callable[[str], int], remembered: int = 1 << 18) -> None:
        self.read, self._most = read, remembered
        self._clear(12)

    def __call__(self, cells: Cells) -> Array:
        """Returns int64 [cell]: what `read` gives, or REFUSED where it raises Unreadable."""
        keys = cells.keys()
        values, missing = self._find(keys)
        if len(missing):
            new, first, place = np.unique(keys[missing], return_index=True, return_inverse=True)
            order = np.argsort(first)  # in the file's order, for readers that number what they meet
            found = np.empty(len(new), np.int64)
            found[order] = [self._value(text) for text in cells.take(missing[first[order]]).texts()]
            values[missing] = found[place]
            self._remember(new, found)
        return values

    def _value(self, text: str) -> int:
        try:
            return self.read(text)
        except Unreadable:
            return REFUSED

    def _clear(self, bits: int) -> None:
        self._bits, self._count = bits, 0
        self._used = np.zeros(1 << bits, bool)
        self._keys = np.full(1 << bits, _ODD, np.uint64)  # as unlikely a key as any
        self._values = np.full(1 << bits, REFUSED, np.int64)

    def _slots(self, keys: Array) -> Array:
        return np.asarray(((keys * _ODD) >> np.uint64(64 - self._bits)).view(np.int64))

    def _find(self, keys: Array) -> tuple[Array, Array]:
        slots = self._slots(keys)
        values = self._values.take(slots)
        rows = np.flatnonzero(self._keys.take(slots) != keys)
        slots, missing = slots[rows], [rows[:0]]
        while len(rows):
            used = self._used[slots]
            missing.append(rows[~used])
            rows, slots = rows[used], (slots[used] + 1) % len(self._used)
            values[rows] = self._values[slots]
            other = self._keys[slots] != keys[rows]
            rows, slots = rows[other], slots[other]
        return values, np.sort(np.concatenate(missing))

    def _remember(self, keys: Array, values: Array) -> None:
        if self._count + len(keys) > self._most:
            return
        if 4 * (self._count + len(keys)) > len(self._used):
            keys = np.concatenate([self._keys[self._used], keys])
            values = np.concatenate([self._values[self._used], values])
            self._clear(min(4 * self._most - 1, 16 * len(keys)).bit_length())
        self._count += len(keys)
        slots = self._slots(keys)
        while len(keys):
            free = ~self._used[slots]
            self._keys[slots[free]] = keys[free]
            won = self._keys[slots] == keys
            self._values[slots[won]], self._used[slots[won]] = values[won], True
            keys, values, slots = keys[~won], values[~won], (slots[~won] + 1) % len(self._used)


def number_reader(decimals: Callable[[str], int]) -> Callable[[Cells], Array]:
    """Returns a reader of float64 [cell], NaN where unreadable, for columns whose values may nearly all differ.

    Their shapes, such as $1,111.11, are few. `decimals` says how many places to move the point in a shape's digits.
    """
    shapes = Lookup(decimals)

    def read(cells: Cells) -> Array:
        size = np.where(cells.size > _LONGEST_NUMBER, 0, cells.size)
        places = shapes(Cells(cells.data.translate(_ONES), cells.start, size))
        text, values = np.frombuffer(cells.data, np.uint8), np.zeros(len(size))
        for offset in range(int(size.max(initial=0))):
            digit = text.take(cells.start + offset, mode="clip") - np.uint8(ord("0"))
            values = np.where((digit < 10) & (size > offset), values * 10 + digit, values)
        return np.asarray(values / 10.0 ** np.where(places == REFUSED, np.nan, places))

    return read
