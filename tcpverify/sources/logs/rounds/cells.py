"""A column's cells, held in Arrow so that they are read without making a string for each row."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from typing import Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from tcpverify.game.decoding import decode_narrow
from tcpverify.oracle.hands import Array

REFUSED = np.iinfo(np.int64).min

_MASKS = np.array([(1 << 8 * size) - 1 for size in range(9)], np.uint64)
_ODD = np.uint64(0x9E3779B97F4A7C15)
_ONES = bytes.maketrans(b"0123456789", b"1" * 10)
_LONGEST_NUMBER = 64  # bytes
_MOST_REMEMBERED = 1 << 19  # room for all 132,600 hands in a few spellings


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


def written(array: pa.Array) -> pa.Array:
    """Returns values of any simple type as the bytes that would be written for them, and nulls as empty."""
    kind = array.type
    if pa.types.is_dictionary(kind):
        return written(array.dictionary_decode())
    if pa.types.is_timestamp(kind):
        array = array.view(pa.timestamp(kind.unit))  # in UTC, which needs no table of zones
    if not (pa.types.is_string(kind) or "binary" in str(kind)):
        array = array.cast(pa.string())
    if pa.types.is_decimal(kind) and kind.scale > 0:
        array = pc.replace_substring_regex(array, r"^(0)E-\d+$|(\.\d*[1-9])0+$|\.0+$", r"\1\2")
    array = array.cast(pa.binary())
    return array.fill_null(b"") if array.null_count else array


@dataclass(frozen=True)
class Cells:
    array: pa.Array  # of any simple type
    fractional: bool = False  # they were stored as numbers that may have decimals, so 5 may have been 5.00

    @classmethod
    def of(cls, texts: Sequence[str], *, fractional: bool = False) -> Self:
        return cls(pa.array([text.encode(errors="replace") for text in texts], pa.binary()), fractional)

    @classmethod
    def blank(cls, count: int) -> Self:
        return cls(pa.nulls(count, pa.binary()))

    @classmethod
    def joined(cls, parts: Sequence["Cells"]) -> Self:
        return cls(pa.concat_arrays([part.binary for part in parts]))

    def __len__(self) -> int:
        return len(self.array)

    @cached_property
    def binary(self) -> pa.Array:
        return written(self.array)

    @cached_property
    def distinct(self) -> tuple[list[bytes], Array]:
        """The different values in the order first met, and each cell's place among them."""
        plain = self.array if pa.types.is_decimal(self.array.type) or pa.types.is_primitive(self.array.type) else None
        encoded = pc.dictionary_encode(self.binary if plain is None else plain, null_encoding="encode")
        return written(encoded.dictionary).to_pylist(), encoded.indices.to_numpy().astype(np.intp)

    @cached_property
    def offsets(self) -> Array:
        """int32 [cell + 1]: where each cell starts in `data`, and where the last ends."""
        binary = self.binary
        if not len(binary):
            return np.zeros(1, np.int32)
        return np.frombuffer(binary.buffers()[1], np.int32, len(binary) + 1, 4 * binary.offset)

    @cached_property
    def data(self) -> bytes:
        """The cells' bytes, with room after them for a word to be read from any cell's start."""
        return b"".join([self.binary.buffers()[2] or b"", bytes(8)])

    @cached_property
    def size(self) -> Array:
        return np.diff(self.offsets)

    def take(self, rows: Array | slice) -> Self:
        if isinstance(rows, slice):
            return self if rows == slice(None) else replace(self, array=self.array[rows])
        return replace(self, array=self.array.take(rows))

    def cut(self, size: int) -> Self:
        if self.size.max(initial=0) <= size:
            return self
        return replace(self, array=pc.binary_slice(self.binary, 0, size))

    def trimmed(self) -> Self:
        """Returns the cells without spaces and quotes at either end."""
        if not any(mark in self.data for mark in b' \t"'):
            return self
        binary = pc.replace_substring_regex(self.binary, '^ *="', "") if b'="' in self.data else self.binary
        return replace(self, array=pc.ascii_trim(binary.view(pa.string()), ' \t"').view(pa.binary()))

    def texts(self) -> list[str]:
        values, places = self.distinct
        texts = [bare(decode_narrow(value)) for value in values]
        return [texts[place] for place in places.tolist()]

    def words(self, offset: int = 0, rows: Array | slice = slice(None)) -> Array:
        """Returns uint64 [cell]: eight bytes from `offset` into each cell, running past its end if it is short."""
        every = np.ndarray(len(self.data) - 7, "<u8", self.data, 0, (1,))
        return np.asarray(every[self.offsets[:-1][rows] + offset])

    def keys(self) -> Array:
        """Returns uint64 [cell]: a hash of each cell, the same in any batch or file. Arrow offers none."""
        size = self.size
        keys = scramble(self.words() & _MASKS.take(size, mode="clip"))
        keys += size.astype(np.uint64)
        for offset in range(8, int(size.max(initial=0)), 8):
            longer = size > offset
            rows = slice(None) if longer.all() else np.flatnonzero(longer)
            word = self.words(offset, rows) & _MASKS.take(size[rows] - offset, mode="clip")
            keys[rows] = scramble(scramble(keys[rows]) ^ word)
        return keys


@dataclass(frozen=True)
class CellBatch:
    """Some rows of a file, and the lines among them that could not be split into cells."""

    line: Array  # [row], its line number
    column: Callable[[int], Cells]  # by the column's place
    end: int  # the last line that was read, with or without a row
    broken: list[tuple[int, str]] = field(default_factory=list)
    remarks: int = 0  # lines passed over as titles, headers or footers
    closes: bool = False  # the file ends here, or another header follows
    open_column: int | None = None  # the last row stops in this column with no line end, so it may be cut short

    def take(self, rows: Array) -> "CellBatch":
        has_last = len(rows) and rows[-1] == len(self.line) - 1
        return replace(
            self,
            line=self.line[rows],
            column=cache(lambda place: self.column(place).take(rows)),
            open_column=self.open_column if has_last else None,
        )

    def held(self, width: int) -> "CellBatch":
        """Returns the batch with every column made, so that what they were made from can go."""
        return replace(self, column=[self.column(place) for place in range(width)].__getitem__)


class CellReader(dict[bytes, int]):
    """Applies `read` to a column. Logs repeat their values, so each is read once."""

    def __init__(self, read: Callable[[str], int]) -> None:
        self.read = read

    def __call__(self, cells: Cells) -> Array:
        """Returns int64 [cell]: what `read` gives, or REFUSED where it raises Unreadable."""
        return self.of_distinct(cells).take(cells.distinct[1])

    def of_distinct(self, cells: Cells) -> Array:
        values, _ = cells.distinct
        return np.fromiter(map(self.__getitem__, values), np.int64, len(values))

    def __missing__(self, value: bytes) -> int:
        try:
            number = self.read(bare(decode_narrow(value)))
        except Unreadable:
            number = REFUSED
        if len(self) < _MOST_REMEMBERED and len(value) <= _LONGEST_NUMBER:
            self[value] = number
        return number


def number_reader(decimals: Callable[[str], int]) -> Callable[[Cells], Array]:
    """Returns a reader of float64 [cell], NaN where unreadable, for columns whose values may nearly all differ.

    Their shapes, such as $1,111.11, are few. `decimals` says how many places to move the point in a shape's digits.
    """
    shapes = CellReader(decimals)

    def read(cells: Cells) -> Array:
        cells = cells.cut(_LONGEST_NUMBER)
        data, start = cells.data, cells.offsets[:-1]
        buffers = [None, pa.py_buffer(cells.offsets), pa.py_buffer(data.translate(_ONES))]
        places = shapes(Cells(pa.Array.from_buffers(pa.binary(), len(cells), buffers)))
        text, values = np.frombuffer(data, np.uint8), np.zeros(len(cells))
        for offset in range(int(cells.size.max(initial=0))):
            digit = text.take(start + offset, mode="clip") - np.uint8(ord("0"))
            values = np.where((digit < 10) & (cells.size > offset), values * 10 + digit, values)
        return np.asarray(values / 10.0 ** np.where(places == REFUSED, np.nan, places))

    return read
