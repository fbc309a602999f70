"""The output folder: result.json, and the report and JUnit file drawn from it."""

import json
import math
import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import TextIO

import msgspec

from tcpverify.game.errors import InputError
from tcpverify.report.junit import draw_junit
from tcpverify.report.page import draw_page
from tcpverify.result.model import Result

_RECORD = "result.json"
_DRAWN = {"report.html": draw_page, "junit.xml": draw_junit}


def prepare_folder(out: Path | None) -> Path:
    """Makes the folder and tries it, so that a long audit does not end with nowhere to write."""
    parent = Path("reports")
    try:
        (out or parent).mkdir(parents=True, exist_ok=True)
        folder = out or _new_folder(parent)
        tempfile.TemporaryFile(dir=folder).close()
        for name in (_RECORD, *_DRAWN):
            if (folder / name).is_dir():
                raise _unwritable(folder, f"{name} in it is a folder")
    except FileExistsError:
        raise _unwritable(out or parent, "it is a file, not a folder") from None
    except OSError as error:
        raise _unwritable(out or parent, error.strerror) from None
    return folder


def write_folder(result: Result, folder: Path) -> None:
    record = _portable(msgspec.to_builtins(result, enc_hook=str))
    try:
        _write(folder / _RECORD, json.dumps(record, indent=2) + "\n")
        # If drawing is cut short, an earlier run's pass must not stand beside this record.
        for name in _DRAWN:
            (folder / name).unlink(missing_ok=True)
        for name, draw in _DRAWN.items():
            _write(folder / name, draw(result))
    except OSError as error:
        raise _unwritable(folder, error.strerror) from None


def _new_folder(parent: Path) -> Path:
    stamp = f"{datetime.now(UTC):%Y-%m-%d-%H%M%S}"
    folder, number = parent / stamp, 1
    while True:
        try:
            folder.mkdir()
        except FileExistsError:
            number += 1
            folder = parent / f"{stamp}-{number}"
        else:
            return folder


@contextmanager
def replacing(path: Path, encoding: str = "utf-8") -> Iterator[TextIO]:
    """The file appears whole or not at all."""
    draft = path.with_name(f".{path.name}.{os.getpid()}")
    try:
        with draft.open("w", encoding=encoding, newline="") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    except OSError as error:
        raise _unwritable(path.parent, error.strerror) from None
    finally:
        draft.unlink(missing_ok=True)


def _write(path: Path, text: str) -> None:
    with replacing(path) as file:
        file.write(text)


def _portable(value: object) -> object:
    """Spells out what strict JSON readers refuse: lone surrogates, NaN and infinities."""
    if isinstance(value, str):
        return value.encode(errors="backslashreplace").decode()
    if isinstance(value, float) and not math.isfinite(value):
        return str(value)
    if isinstance(value, dict):
        return {_portable(key): _portable(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_portable(item) for item in value]
    return value


def _unwritable(folder: Path, reason: str | None) -> InputError:
    return InputError(f"Cannot write the report to {folder}: {reason}. Name another folder with --out.")
