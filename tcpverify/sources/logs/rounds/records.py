"""JSON Lines, with nested objects flattened to names such as bets.ante."""

import json
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np

from tcpverify.game.decoding import decode_narrow
from tcpverify.sources.logs.rounds.cells import CellBatch, Cells, Unreadable
from tcpverify.sources.logs.rounds.text import TextFile

DEEPEST = 8


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    record = dict(pairs)
    if len(record) < len(pairs):
        raise Unreadable("It has a key twice.")
    return record


# Numbers stay as written, so that no amount passes through a float.
_DECODER = json.JSONDecoder(parse_float=str, parse_int=str, parse_constant=str, object_pairs_hook=_object)


class JsonLines:
    """A JSON Lines file, whose columns are the keys near its top. `matters` tells if a later key would be one."""

    def __init__(self, path: str, matters: Callable[[str], bool]) -> None:
        self._path, self._matters = path, matters
        file = TextFile(path)
        _, records, _ = _records(next(file.runs(), b""), 1)
        self.names = list(dict.fromkeys(key for record in records for key in record))
        if not self.names:
            raise file.refusal("it looks like JSON but has no object on one line. Write it as JSON Lines")
        self.form = f"JSON Lines in {file.storage}"
        self.sha256 = ""

    def batches(self) -> Iterator[CellBatch]:
        file, number, known = TextFile(self._path), 1, set(self.names)
        for run in file.runs():
            lines, records, broken = _records(run, number)
            for line, record in zip(lines, records, strict=True):
                if not known.issuperset(record) and (
                    late := [k for k in record if k not in known and self._matters(k)]
                ):
                    raise file.refusal(
                        f"the key {late[0]!r} is first met on line {line:,}. Name it with --column ROLE={late[0]}"
                    )
            number += run.count(b"\n")
            yield CellBatch(np.array(lines, np.int64), partial(self._column, records), broken)
        self.sha256 = file.sha256

    def _column(self, records: list[dict[str, str]], place: int) -> Cells:
        name = self.names[place]
        return Cells.of([record.get(name, "") for record in records])


def _records(run: bytes, first: int) -> tuple[list[int], list[dict[str, str]], list[tuple[int, str]]]:
    lines, records, broken = [], [], []
    for number, line in enumerate(map(decode_narrow, run.split(b"\n")), first):
        # An array with an object on each line is as good.
        if (line := line.strip().removesuffix(",")) in ("", "[", "]"):
            continue
        try:
            record = _DECODER.decode(line)
            if not isinstance(record, dict):
                raise Unreadable("It is not a JSON object.")
            records.append(_flat(record, "", 1))
            lines.append(number)
        except Unreadable as error:
            broken.append((number, str(error)))
        except (ValueError, RecursionError):
            broken.append((number, "It is not valid JSON."))
    return lines, records, broken


def _flat(record: dict[str, Any], prefix: str, depth: int) -> dict[str, str]:
    flat = {}
    for key, value in record.items():
        if isinstance(value, str):
            flat[prefix + key] = value
        elif isinstance(value, dict) and depth < DEEPEST:
            flat |= _flat(value, f"{prefix}{key}.", depth + 1)
        else:
            flat[prefix + key] = _text(value, depth)
    return flat


def _text(value: object, depth: int) -> str:
    if depth > DEEPEST:
        raise Unreadable(f"It is nested over {DEEPEST} deep.")
    if isinstance(value, dict):  # a card, as its rank and suit
        value = list(value.values())
    if isinstance(value, list):
        return " ".join(_text(item, depth + 1) for item in value)
    return "" if value is None else str(value)
