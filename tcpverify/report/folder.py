"""The output folder: result.json, the files drawn from it, and the seal over them."""

import csv
import json
import math
import os
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from itertools import count
from pathlib import Path
from typing import TextIO

import msgspec

from tcpverify import __version__
from tcpverify.engines.digests import sha256_of
from tcpverify.game.errors import InputError
from tcpverify.report.junit import draw_junit
from tcpverify.report.markdown import draw_markdown
from tcpverify.report.page import draw_page
from tcpverify.report.seal import SigningKey, envelope, manifest
from tcpverify.result.model import Result

RECORD = "result.json"
LISTING = "rounds.csv"
_SEAL = (envelope.FILE_NAME, manifest.FILE_NAME)
DRAWN = {"report.html": draw_page, "junit.xml": draw_junit, "summary.md": draw_markdown}


def prepare_folder(out: Path | None) -> Path:
    """Makes the folder and tries it, so that a long audit does not end with nowhere to write."""
    parent = Path("reports")
    try:
        (out or parent).mkdir(parents=True, exist_ok=True)
        folder = out or _new_folder(parent)
        tempfile.TemporaryFile(dir=folder).close()
        for name in (RECORD, *DRAWN, *_SEAL):
            if (folder / name).is_dir():
                raise _unwritable(folder, f"{name} in it is a folder")
        theirs = folder / manifest.FILE_NAME
        if theirs.exists() and not (folder / RECORD).exists() and not manifest.digests_in(folder):
            raise _unwritable(folder, f"{theirs.name} in it is not one that tcpverify wrote")
    except FileExistsError:
        raise _unwritable(out or parent, "it is a file, not a folder") from None
    except OSError as error:
        raise _unwritable(out or parent, error.strerror) from None
    return folder


def write_folder(result: Result, folder: Path, key: SigningKey | None = None) -> None:
    record = _portable(msgspec.to_builtins(result, enc_hook=str))
    # A log's audit has just written its listing or removed it. After any other, one that is there is stale.
    listing = [LISTING] if result.profile == "log" and (folder / LISTING).is_file() else []
    with writing_to(folder):
        # If this is cut short, an earlier run's pass or signature must not stand beside the record.
        for name in (*_SEAL, *DRAWN):
            (folder / name).unlink(missing_ok=True)
        write_text(folder / RECORD, json.dumps(record, indent=2) + "\n")
        for name, draw in DRAWN.items():
            write_text(folder / name, draw(result))
        seal_folder(folder, result.id, [RECORD, *DRAWN, *listing], key)


def listing_name(folder: Path) -> str:
    """The name under which `write_listing` will list a log's rows in this folder."""
    return LISTING


def write_listing(folder: Path, rows: Iterable[Sequence[object]] | None) -> None:
    """Writes the CSV of a log's rows in question, header first. None means that there are none."""
    if rows is None:
        (folder / LISTING).unlink(missing_ok=True)
        return
    with replacing(folder / LISTING, encoding="utf-8-sig") as file:  # the mark makes Excel read it as UTF-8
        csv.writer(file).writerows(rows)


def seal_folder(folder: Path, report_id: str, names: Sequence[str], key: SigningKey | None = None) -> None:
    digests = {name: sha256_of(folder / name) for name in sorted(names)}
    listed = manifest.Manifest(
        format=manifest.FORMAT, tool=f"tcpverify {__version__}", report=report_id, signed=bool(key), sha256=digests
    )
    data = manifest.encode(listed)
    write_text(folder / manifest.FILE_NAME, data.decode())
    if key:
        write_text(folder / envelope.FILE_NAME, manifest.encode(envelope.Envelope.sign(data, key)).decode())


@contextmanager
def writing_to(folder: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise _unwritable(folder, error.strerror) from None


def _new_folder(parent: Path) -> Path:
    stamp = f"{datetime.now(UTC):%Y-%m-%d-%H%M%S}"
    folder, numbers = parent / stamp, count(2)
    while True:
        with suppress(FileExistsError):
            folder.mkdir()
            return folder
        folder = parent / f"{stamp}-{next(numbers)}"


@contextmanager
def replacing(path: Path, encoding: str = "utf-8") -> Iterator[TextIO]:
    """Opens a draft that becomes `path` on success, so that the file appears whole or not at all."""
    draft = path.with_name(f".{path.name}.{os.getpid()}")
    try:
        with writing_to(path.parent):
            with draft.open("w", encoding=encoding, newline="") as file:
                yield file
                file.flush()
                os.fsync(file.fileno())
            draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def write_text(path: Path, text: str) -> None:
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
