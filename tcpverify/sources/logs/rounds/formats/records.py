"""Nested records as flat columns, with names such as bets.ante."""

import json
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cache
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from tcpverify.game.decoding import decode_narrow
from tcpverify.oracle.hands import Array
from tcpverify.sources.logs.rounds.cells import CellBatch, Cells, Unreadable, written
from tcpverify.sources.logs.rounds.columns import plain

DEEPEST = 8
MOST_COLUMNS = 500

# The keys of an item in a list of bets.
_BET_NAMES = ("type", "bettype", "wagertype", "name", "betname", "kind", "spot", "wager", "bet")
_BET_STAKES = ("amount", "stake", "betamount", "value", "wager", "bet")


class Whole(str):
    """A JSON number with no point or exponent, as written."""


class Fractional(str):
    """Any other JSON number, as written, so that no amount passes through a float."""


class Twice(dict[str, Any]):
    """A JSON object that has a key twice."""


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    record = dict(pairs)
    return record if len(record) == len(pairs) else Twice(record)


DECODER = json.JSONDecoder(parse_float=Fractional, parse_int=Whole, parse_constant=str, object_pairs_hook=_object)

Columns = dict[str, Cells]


def flat(record: object, prefix: str = "", depth: int = 1) -> dict[str, str]:
    """Returns a record's texts by name, or raises Unreadable with a sentence."""
    if not isinstance(record, dict):
        raise Unreadable("It is not a JSON object.")
    if isinstance(record, Twice):
        raise Unreadable("It has a key twice.")
    texts = {}
    for key, value in record.items():
        if isinstance(value, str):
            texts[f"{prefix}{key}"] = value
        elif isinstance(value, dict) and depth < DEEPEST:
            texts |= flat(value, f"{prefix}{key}.", depth + 1)
        elif isinstance(value, list) and value and isinstance(value[0], tuple):  # a Parquet map
            texts |= flat(dict(value), f"{prefix}{key}.", depth + 1)
        elif isinstance(value, list) and not prefix and plain(key) in ("bets", "wagers", "stakes", "sidebets"):
            texts |= _bets(value)
        else:
            texts[f"{prefix}{key}"] = _text(value, depth)
    return texts


def _bets(items: list[Any]) -> dict[str, str]:
    """[{"type": "ante", "amount": 5, "win": 5}] gives bets.ante and ante.win."""
    texts: dict[str, str] = {}
    for item in items:
        fields = {plain(key): text for key, text in flat(item, depth=2).items()} if isinstance(item, dict) else {}
        name = next((fields.pop(key) for key in _BET_NAMES if key in fields), None)
        stake = next((fields.pop(key) for key in _BET_STAKES if key in fields), None)
        if name is None or stake is None:
            return {"bets": _text(items, 1)}
        if f"bets.{name}" in texts:
            raise Unreadable(f"It lists the bet {name[:40]!r} twice.")
        texts |= {f"bets.{name}": stake} | {f"{name}.{key}": text for key, text in fields.items()}
    return texts


def _text(value: object, depth: int) -> str:
    if depth > DEEPEST:
        raise Unreadable(f"It is nested over {DEEPEST} deep.")
    if isinstance(value, dict):  # a card, as its rank and suit
        value = list(value.values())
    if isinstance(value, list | tuple):
        return " ".join(_text(item, depth + 1) for item in value)
    return "" if value is None else decode_narrow(value) if isinstance(value, bytes) else str(value)


def of_records(records: Iterable[tuple[int, object]]) -> tuple[Array, Columns, list[tuple[int, str]]]:
    """Takes records with their lines. Returns the lines and columns of those that can be read, and why not the rest."""
    lines, rows, broken = [], [], []
    for line, record in records:
        try:
            rows.append(flat(record))
            lines.append(line)
        except Unreadable as error:
            broken.append((line, str(error)))
    return np.array(lines, np.int64), _columns(rows), broken


def of_table(table: pa.Table | pa.RecordBatch) -> Columns:
    """Returns the columns that `of_records` would. Raises Unreadable if it would find a record at fault."""
    columns: Columns = {}
    for name, column in zip(table.column_names, table.columns, strict=True):
        columns |= _of_array(name, column.combine_chunks() if isinstance(column, pa.ChunkedArray) else column, 1)
    return columns


def _of_array(name: str, array: pa.Array, depth: int) -> Columns:
    kind = array.type
    if pa.types.is_struct(kind) and depth < DEEPEST:
        inner = zip(kind, array.flatten(), strict=True)
        return {n: c for field, part in inner for n, c in _of_array(f"{name}.{field.name}", part, depth + 1).items()}
    if pa.types.is_list(kind) and not pa.types.is_nested(kind.value_type):
        items = pa.ListArray.from_arrays(array.offsets, written(array.values))
        return {name: Cells(pc.binary_join(items, b" "))}
    if pa.types.is_nested(kind) or isinstance(kind, pa.BaseExtensionType):
        return _columns([flat({name: value}, depth=depth) for value in array.to_pylist()])
    return {name: Cells(array, pa.types.is_floating(kind) or (pa.types.is_decimal(kind) and kind.scale > 0))}


def _columns(rows: list[dict[str, str]]) -> Columns:
    names = dict.fromkeys(name for row in rows for name in row)
    if len(names) > MOST_COLUMNS:  # as when ids are keys
        counts = Counter(name for row in rows for name in row)
        names = dict.fromkeys(name for name, _ in counts.most_common(MOST_COLUMNS))
    return {name: Cells.of([row.get(name, "") for row in rows]) for name in names}


def named_batch(
    names: Sequence[str], line: Array, columns: Columns, end: int, broken: list[tuple[int, str]]
) -> CellBatch:
    blank = cache(lambda: Cells.blank(len(line)))
    return CellBatch(line, lambda place: columns[names[place]] if names[place] in columns else blank(), end, broken)
