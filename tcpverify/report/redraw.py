"""Draws a stored result again, without spoiling the evidence that is already in a folder."""

import hashlib
import json
import os
import shutil
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from tcpverify.game.decoding import decode_file
from tcpverify.game.errors import InputError
from tcpverify.game.figures import listed
from tcpverify.report.earlier import keep
from tcpverify.report.files import drafting, write_new
from tcpverify.report.folder import DRAWN, prepare_folder, seal_folder, writing_to
from tcpverify.report.ownership import LISTINGS, RECORD, contents_of, digest_of
from tcpverify.report.seal import envelope, manifest
from tcpverify.report.seal.verifying import manifest_in
from tcpverify.result.model import Result

_ELSEWHERE = "Name another folder with --out."
_ALTERED = (
    "NOT VERIFIED: this was drawn from a result that does not match the manifest beside it. "
    "One of the two has been changed since the run, so do not rely on this verdict."
)


class Stored(NamedTuple):
    result: Result  # with a caution, if it is not what its manifest lists
    record: bytes
    digest: str  # for a new manifest
    listings: dict[Path, str]  # a log's listing cannot be drawn, so it goes along if the manifest ties it to this


def as_stored(result: Result, record: Path) -> Stored:
    """Holds `result`, which was read from the file `record`, against the manifest beside it."""
    if not record.is_file():
        raise InputError(f"{record} is not a plain file. Save the result first, so that it can be copied.")
    data, beside = record.read_bytes(), manifest_in(record.parent)
    if not beside or not (record.name == RECORD or beside.report == result.id):
        return Stored(result, data, _digest(data), {})
    if beside.sha256[RECORD] not in (_digest(data), _digest(_as_first_written(data))):
        # The old digest goes on, so that drawing a changed result does not give it a clean manifest.
        return Stored(replace(result, cautions=[_ALTERED, *result.cautions]), data, beside.sha256[RECORD], {})
    listings = {record.with_name(name): digest for name, digest in beside.sha256.items() if LISTINGS.fullmatch(name)}
    return Stored(result, data, _digest(data), {path: due for path, due in listings.items() if digest_of(path) == due})


def redraw(stored: Stored, out: Path | None, say: Callable[[str], None]) -> Path:
    """Returns the folder written. `say` is told of any file that was in the way."""
    try:
        files = {RECORD: stored.record} | {name: draw(stored.result).encode() for name, draw in DRAWN.items()}
    except (ValueError, LookupError, ArithmeticError, TypeError) as error:
        raise InputError(f"The result is damaged, and cannot be drawn ({error!r:.200}).") from None
    digests = {name: _digest(data) for name, data in files.items()} | {RECORD: stored.digest}
    folder = prepare_folder(out)
    with writing_to(folder):
        ours = contents_of(folder).ours
        if sealed := manifest.FILE_NAME in ours or envelope.FILE_NAME in ours:
            if not (seal := manifest_in(folder)) or not digests.items() <= seal.sha256.items():
                raise InputError(f"{folder} is sealed, and this drawing would not match its manifest. {_ELSEWHERE}")
        elif RECORD in ours and not stored.record.startswith((folder / RECORD).read_bytes()):  # it may be cut short
            raise InputError(f"{folder} holds another result. {_ELSEWHERE}")
        differing = [name for name in files if name in ours and digest_of(folder / name) != _digest(files[name])]
        if RECORD in differing and stored.digest != _digest(stored.record):
            raise InputError(f"{folder} holds another result. {_ELSEWHERE}")
        if differing:
            place = keep(folder, differing, stored.result.id)
            say(f"What was in {folder} as {listed(differing)} differs from this drawing, and is kept in {place}.")
        for name, data in files.items():
            if name in differing or name not in ours:
                write_new(folder / name, data)
        for source, digest in stored.listings.items():
            if not os.path.lexists(copy := folder / source.name):
                with drafting(copy) as draft:
                    shutil.copyfile(source, draft)
            if digest_of(copy) == digest:
                digests[source.name] = digest
            else:
                say(f"{copy} is left as it is. The rows that this report speaks of are in {source}.")
        if not sealed:
            seal_folder(folder, stored.result.id, digests)
    return folder


def _as_first_written(data: bytes) -> bytes:
    """Undoes what an editor or Git does in saving a record: another encoding, layout or line ending."""
    return (json.dumps(json.loads(decode_file(data)), indent=2) + "\n").encode()


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()
