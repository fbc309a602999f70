"""A JSON document: an array of rounds, alone or inside other objects, laid out in any way."""

import json
import re
from collections.abc import Iterator
from dataclasses import replace

from tcpverify.game.decoding import decode_file
from tcpverify.game.errors import InputError
from tcpverify.sources.logs.rounds.cells import CellBatch
from tcpverify.sources.logs.rounds.formats.headings import Headings, no_rounds_in
from tcpverify.sources.logs.rounds.formats.records import DECODER, DEEPEST, named_batch, of_records
from tcpverify.sources.logs.rounds.formats.text import TextFile
from tcpverify.sources.logs.stored import Stored

MOST_BYTES = 50_000_000  # it is held whole, in about 15 times its size

_SPACE = re.compile(r"[\s\ufeff]*")


class JsonDocument:
    def __init__(self, stored: Stored, headings: Headings) -> None:
        file = TextFile(stored)
        with file.unpacked() as stream:
            data = stream.read(MOST_BYTES + 1)
        if len(data) > MOST_BYTES:
            raise file.refusal(f"a JSON document may have {MOST_BYTES:,} bytes. Write it as JSON Lines")
        values = _values(decode_file(data, "replace"), file)
        records = [record for value in values for record in rounds_in(value, headings)]
        if not records and values != [[]]:
            raise no_rounds_in(file.name, file.start(20_000))
        line, columns, broken = of_records(enumerate(records, 1))
        self.names = headings.with_promised(list(columns))
        self._batch = replace(named_batch(self.names, line, columns, len(records), broken), closes=True)
        self.form = f"a {'gzipped ' * file.packed}JSON document, whose records are numbered from 1 in place of lines"
        self.sha256 = file.sha256

    def batches(self) -> Iterator[CellBatch]:
        yield self._batch


def rounds_in(value: object, headings: Headings, depth: int = 0) -> list[object]:
    """Returns the records of rounds in a value. All of a list counts if any of it does, so that none is lost."""
    if depth > DEEPEST:
        return []
    if isinstance(value, dict):
        if _is_round(value, headings):
            return [value]
        lists = [rounds_in(inner, headings, depth + 1) for inner in value.values() if isinstance(inner, list | dict)]
        return [record for records in lists for record in records]
    if isinstance(value, list):
        if any(isinstance(item, dict) and _is_round(item, headings) for item in value):
            return value
        return [record for item in value for record in rounds_in(item, headings, depth + 1)]
    return []


def _is_round(record: dict[str, object], headings: Headings) -> bool:
    inner = [f"{key}.{name}" for key, value in record.items() if isinstance(value, dict) for name in value]
    return headings.score([*record, *inner]) >= 3  # a wrapper may have a date and a total


def _values(text: str, file: TextFile) -> list[object]:
    """There may be several, as when an API's pages are saved one after another."""
    values, at = [], 0
    try:
        while (at := _SPACE.match(text, at).end()) < len(text):  # type: ignore[union-attr]
            value, at = DECODER.raw_decode(text, at)
            values.append(value)
    except json.JSONDecodeError as error:
        reason = f"it is not valid JSON on line {error.lineno:,}, column {error.colno:,} ({error.msg})"
        raise InputError(f"Cannot read {file.name}: {reason}. If it was cut short, export it again.") from None
    except RecursionError:
        raise file.refusal(f"it is nested far over {DEEPEST} deep") from None
    return values
