"""manifest.json: the SHA-256 of every file that one run wrote."""

import re
import stat
from pathlib import Path
from typing import TypeVar

import msgspec

FILE_NAME = "manifest.json"
FORMAT = 1
MAX_BYTES = 65_536

_PLAIN_NAME = re.compile(r"\w[\w.-]{0,99}", re.ASCII)
_Shape = TypeVar("_Shape")


class Manifest(msgspec.Struct, kw_only=True, omit_defaults=True):
    format: int
    tool: str
    report: str  # its id
    signed: bool  # so that a lost signature is missed even without a key
    signer: str = ""  # the id of the key that tcpverify signed it with; earlier releases wrote none
    sha256: dict[str, str]  # by file name


class _Versioned(msgspec.Struct):
    format: int


def parse_manifest(data: bytes) -> Manifest:
    """Returns the manifest in these bytes. Raises ValueError, with the reason, if they hold none."""
    if (number := decode(data, _Versioned).format) != FORMAT:
        raise ValueError(f"it has format {number}, and this tcpverify reads format {FORMAT}")
    manifest = decode(data, Manifest)
    for name in manifest.sha256:
        if not _PLAIN_NAME.fullmatch(name):
            raise ValueError(f"it lists {name!r:.100}, which is not a plain name within the folder")
    if "result.json" not in manifest.sha256:
        raise ValueError("it does not list result.json")
    return manifest


def read_small(path: Path) -> bytes:
    """Returns the bytes of a plain file of at most MAX_BYTES. Raises OSError or ValueError."""
    require_plain_file(path)
    if path.stat().st_size > MAX_BYTES:
        raise ValueError(f"it is over {MAX_BYTES:,} bytes")
    return path.read_bytes()


def require_plain_file(path: Path) -> None:
    """Raises ValueError unless the path is a plain file: a link could leave the folder, and a pipe never end."""
    if not stat.S_ISREG(path.lstat().st_mode):
        raise ValueError("it is a link, a folder or a device, not a plain file")


def encode(value: msgspec.Struct) -> bytes:
    return msgspec.json.format(msgspec.json.encode(value)) + b"\n"


def decode(data: bytes, shape: type[_Shape]) -> _Shape:
    try:
        return msgspec.json.decode(data, type=shape)
    except (msgspec.MsgspecError, RecursionError) as error:
        raise ValueError(f"it is damaged ({error!s:.100})") from None
