"""Opens a stored result, and holds it against its own checks and the manifest beside it."""

import hashlib
import json
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from tcpverify.game.decoding import decode_file
from tcpverify.game.errors import InputError
from tcpverify.report.ownership import LISTINGS, RECORD, digest_of
from tcpverify.report.seal.verifying import manifest_in
from tcpverify.result.model import Result, verdict_of
from tcpverify.result.reading import read_result

_ALTERED = (
    "NOT VERIFIED: this was drawn from a result that does not match the manifest beside it. "
    "One of the two has been changed since the run, so do not rely on this verdict."
)


class Stored(NamedTuple):
    result: Result  # with a caution, if it is `altered`
    record: bytes
    digest: str  # for a new manifest
    listings: dict[Path, str]  # a log's listing cannot be drawn, so it goes along if the manifest ties it to this
    altered: bool = False  # it is not what its manifest lists


def open_stored(source: Path) -> Stored:
    """`source` is a result.json or its folder. Raises InputError."""
    result, record = read_result(source), source / RECORD if source.is_dir() else source
    if result.verdict != (due := verdict_of(result)):
        why = "it has findings" if result.findings else f"its checks give {due}"
        raise InputError(f"{source}: its verdict is {result.verdict}, but {why}. It has been altered.")
    if not record.is_file():
        raise InputError(f"{record} is not a plain file. Save the result first, so that it can be copied.")
    data, beside = record.read_bytes(), manifest_in(record.parent)
    if not beside or not (record.name == RECORD or beside.report == result.id):
        return Stored(result, data, digest(data), {})
    if beside.sha256[RECORD] not in (digest(data), digest(_as_first_written(data))):
        # The old digest goes on, so that drawing a changed result does not give it a clean manifest.
        return Stored(replace(result, cautions=[_ALTERED, *result.cautions]), data, beside.sha256[RECORD], {}, True)
    listings = {record.with_name(name): due for name, due in beside.sha256.items() if LISTINGS.fullmatch(name)}
    return Stored(result, data, digest(data), {path: due for path, due in listings.items() if digest_of(path) == due})


def _as_first_written(data: bytes) -> bytes:
    """Undoes what an editor or Git does in saving a record: another encoding, layout or line ending."""
    return (json.dumps(json.loads(decode_file(data)), indent=2) + "\n").encode()


def digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()
