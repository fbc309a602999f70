"""Draws a stored result again, without spoiling the evidence that is already in a folder."""

import filecmp
import hashlib
import os
import shutil
from pathlib import Path

from tcpverify.engines.digests import sha256_of
from tcpverify.game.errors import InputError
from tcpverify.report.folder import DRAWN, LISTING, RECORD, prepare_folder, seal_folder, write_text, writing_to
from tcpverify.report.seal import envelope, manifest
from tcpverify.result.model import Result

_ELSEWHERE = "Name another folder with --out."


def redraw(result: Result, record: Path, out: Path | None) -> Path:
    """Draws `result`, which was read from the file `record`, and returns the folder written."""
    if not record.is_file():
        raise InputError(f"{record} is not a plain file. Save the result first, so that it can be copied.")
    try:
        drawings = {name: draw(result) for name, draw in DRAWN.items()}
    except (ValueError, LookupError, ArithmeticError, TypeError) as error:
        raise InputError(f"{record}: is damaged, and cannot be drawn ({error!r:.200}).") from None
    folder = prepare_folder(out)
    with writing_to(folder):
        if sealed := any(os.path.lexists(folder / name) for name in (manifest.FILE_NAME, envelope.FILE_NAME)):
            digests = {name: hashlib.sha256(text.encode()).hexdigest() for name, text in drawings.items()}
            if not (digests | {RECORD: sha256_of(record)}).items() <= manifest.digests_in(folder).items():
                raise InputError(f"{folder} is sealed, and this drawing would not match its manifest. {_ELSEWHERE}")
        elif (folder / RECORD).exists() and not filecmp.cmp(record, folder / RECORD, shallow=False):
            raise InputError(f"{folder} holds another result. {_ELSEWHERE}")
        # Copied, not written anew: the digest stays the same, and so do fields that a later version added.
        copies = {RECORD: record} | _listing_beside(record)
        for name, source in copies.items():
            if not os.path.lexists(folder / name):
                shutil.copyfile(source, folder / name)
        for name, text in drawings.items():
            write_text(folder / name, text)
        if not sealed:
            same = [name for name, source in copies.items() if filecmp.cmp(source, folder / name, shallow=False)]
            seal_folder(folder, result.id, [*same, *drawings])
    return folder


def _listing_beside(record: Path) -> dict[str, Path]:
    """A log's rounds.csv cannot be drawn, so it is taken along if the manifest ties it to this result."""
    listing, listed = record.with_name(LISTING), manifest.digests_in(record.parent)
    if LISTING not in listed or listing.is_symlink() or not listing.is_file():
        return {}
    return {LISTING: listing} if (listed[RECORD], listed[LISTING]) == (sha256_of(record), sha256_of(listing)) else {}
