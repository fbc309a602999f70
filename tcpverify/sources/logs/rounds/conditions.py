"""Tests of a row by one of its cells, as --where and --void give them."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from tcpverify.game.errors import InputError
from tcpverify.oracle.hands import Array
from tcpverify.sources.logs.rounds.amounts import BLANKS, size_of
from tcpverify.sources.logs.rounds.cells import CellBatch, CellReader
from tcpverify.sources.logs.rounds.columns import place_of

_LONGEST_NUMBER = 15  # digits; ids that are longer are text


def parse(condition: str) -> tuple[str, bool, str]:
    """Returns the column, whether it must equal the value, and the value."""
    name, equals, value = condition.partition("=")
    if not equals or not name.removesuffix("!").strip():
        raise InputError(f"Write a condition as COLUMN=VALUE or COLUMN!=VALUE, not {condition!r}.")
    return name.removesuffix("!").strip(), not name.endswith("!"), value.strip()


def _key(text: str) -> object:
    """Spellings of one value share a key: 0 and 0.00, or blank and NULL."""
    text = text.casefold()
    if text in BLANKS:
        return ""
    plain_number = len(text) <= _LONGEST_NUMBER and text.lstrip("-").replace(".", "", 1).isdecimal()
    return size if plain_number and (size := size_of(text)) is not None else text


def _is_among(keys: set[object], starts: tuple[str, ...], text: str) -> bool:
    return text.casefold().startswith(starts) or (bool(keys) and _key(text) in keys)


class Conditions:
    """Values given for one column with = are alternatives."""

    def __init__(self, conditions: Sequence[str], names: list[str]) -> None:
        wanted: dict[tuple[int, bool], list[str]] = {}
        for name, equal, value in map(parse, conditions):
            wanted.setdefault((place_of(name, names), equal), []).append(value)
        self.places = {place for place, _ in wanted}
        self._tests = []
        for (place, equal), values in wanted.items():
            keys = {_key(value) for value in values if not value.endswith("*")}
            starts = tuple(value[:-1].casefold() for value in values if value.endswith("*"))
            self._tests.append((place, equal, CellReader(partial(_is_among, keys, starts))))

    def __bool__(self) -> bool:
        return bool(self._tests)

    def met(self, batch: CellBatch) -> Array:
        """Returns a mask [test, row]."""
        return np.stack([among(batch.column(place)) == equal for place, equal, among in self._tests])
