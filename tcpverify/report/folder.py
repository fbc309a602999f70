"""The output folder: result.json, the files drawn from it, and the seal over them."""

import csv
import hashlib
import json
import math
import os
import tempfile
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from itertools import chain, count
from pathlib import Path

import msgspec

from tcpverify import __version__
from tcpverify.engines.digests import sha256_of
from tcpverify.game.errors import InputError
from tcpverify.game.figures import listed
from tcpverify.report.earlier import drop_waiting, set_aside
from tcpverify.report.files import drafting, new_folder, try_writing, write_new
from tcpverify.report.junit import draw_junit
from tcpverify.report.markdown import draw_markdown
from tcpverify.report.ownership import PDF, RECORD, UNSEALED, contents_of, unsealed_listing
from tcpverify.report.page import draw_page
from tcpverify.report.pdf import Printer
from tcpverify.report.seal import SigningKey, envelope, key_id, manifest
from tcpverify.result.model import Result

LISTING = "rounds.csv"
DRAWN = {"report.html": draw_page, "junit.xml": draw_junit, "summary.md": draw_markdown}


def prepare_folder(out: Path | None, *, with_pdf: bool = False) -> Path:
    """Makes the folder and tries it, so that a long audit does not end with nowhere to write."""
    parent = Path("reports")
    try:
        (out or parent).mkdir(parents=True, exist_ok=True)
        folder = out or new_folder(parent, f"{datetime.now(UTC):%Y-%m-%d-%H%M%S}")
        try_writing(folder)
    except FileExistsError:
        raise _unwritable(out or parent, "it is a file, not a folder") from None
    except OSError as error:
        raise _unwritable(out or parent, error.strerror) from None
    _refuse_theirs(folder, with_pdf)
    return folder


def write_folder(
    result: Result,
    folder: Path,
    key: SigningKey | None = None,
    say: Callable[[str], object] = lambda sentence: None,
    printer: Printer | None = None,
) -> None:
    """`say` is told where any earlier files are kept. Raises InputError, which says what became of the result."""
    record = (json.dumps(_portable(msgspec.to_builtins(result, enc_hook=str)), indent=2) + "\n").encode()
    digests: dict[str, str] = {}

    def write(name: str, data: bytes) -> None:
        write_new(folder / name, data)
        digests[name] = hashlib.sha256(data).hexdigest()

    try:
        with writing_to(folder):
            for sentence in set_aside(folder):  # another run may have finished here meanwhile
                say(sentence)
            _refuse_theirs(folder, printer is not None)
            write(RECORD, record)
            drawn = {name: draw(result) for name, draw in DRAWN.items()}
            for name, text in drawn.items():
                write(name, text.encode())
            if result.profile != "log":
                _drop_unsealed_listing(folder)
            elif listing := unsealed_listing(folder):
                digests[listing] = sha256_of(folder / listing)
            try:
                if printer:
                    write(PDF, printer.print(drawn["report.html"]))
            finally:  # the rest is sound without it
                seal_folder(folder, result.id, digests, key)
                (folder / UNSEALED).unlink(missing_ok=True)
    except InputError as error:
        saved = folder / RECORD if RECORD in digests else _save_elsewhere(record)
        fate = f"is saved as {saved}, which `tcpverify report` can draw" if saved else "could not be saved"
        raise InputError(f"{error} The result, whose verdict is {result.verdict}, {fate}.") from None
    for sentence in drop_waiting(folder):
        say(sentence)


def listing_name(folder: Path) -> str:
    """The name under which `write_listing` will list a log's rows in this folder: the first that is not the user's."""
    ours = {*contents_of(folder).ours, unsealed_listing(folder)}
    names = chain([LISTING], (f"rounds-{number}.csv" for number in count(2)))
    return next(name for name in names if name in ours or not os.path.lexists(folder / name))


def write_listing(folder: Path, rows: Iterable[Sequence[object]] | None) -> None:
    """Writes the CSV of a log's rows in question, header first. None means that there are none."""
    name = listing_name(folder)
    with writing_to(folder):
        _drop_unsealed_listing(folder)
        if rows is None:
            return
        if os.path.lexists(folder / name):
            set_aside(folder)
        with drafting(folder / name) as draft:
            with draft.open("w", encoding="utf-8-sig", newline="") as file:  # the mark makes Excel read it as UTF-8
                csv.writer(file).writerows(rows)
            write_new(folder / UNSEALED, f"{sha256_of(draft)}  {name}\n".encode())


def seal_folder(folder: Path, report_id: str, digests: Mapping[str, str], key: SigningKey | None = None) -> None:
    data = manifest.encode(
        manifest.Manifest(
            format=manifest.FORMAT,
            tool=f"tcpverify {__version__}",
            report=report_id,
            signed=bool(key),
            signer=key_id(key.public_key()) if key else "",
            sha256=dict(sorted(digests.items())),
        )
    )
    write_new(folder / manifest.FILE_NAME, data)
    if key:
        write_new(folder / envelope.FILE_NAME, manifest.encode(envelope.Envelope.sign(data, key)))


@contextmanager
def writing_to(folder: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise _unwritable(folder, error.strerror) from None


def _refuse_theirs(folder: Path, with_pdf: bool) -> None:
    found = contents_of(folder)
    theirs = found.theirs + [PDF] * (with_pdf and os.path.lexists(folder / PDF) and PDF not in found.ours)
    for name in theirs:
        if (folder / name).is_symlink() or (folder / name).is_dir():
            raise _unwritable(folder, f"{name} in it is a {'link' if (folder / name).is_symlink() else 'folder'}")
    if theirs:
        raise _unwritable(folder, f"that would replace {listed(theirs)}, which tcpverify did not write")


def _drop_unsealed_listing(folder: Path) -> None:
    """Deletes the listing of a run that was cut short."""
    if name := unsealed_listing(folder):
        (folder / name).unlink()
    (folder / UNSEALED).unlink(missing_ok=True)


def _save_elsewhere(record: bytes) -> Path | None:
    """An audit may have taken hours, and the temporary folder may be on another disk."""
    with suppress(OSError):
        place = Path(tempfile.mkdtemp(prefix="tcpverify-"))
        try:
            write_new(place / RECORD, record)
            return place / RECORD
        except OSError:
            place.rmdir()
    return None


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
