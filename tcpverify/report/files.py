"""Writes a new file so that it appears whole or not at all, and never in another's place."""

import errno
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path

_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


def write_new(path: Path, data: bytes) -> None:
    """Raises FileExistsError if anything has that name, even a broken link."""
    with drafting(path) as draft:
        draft.write_bytes(data)


@contextmanager
def drafting(path: Path) -> Iterator[Path]:
    """Gives an empty draft, which becomes `path` on success. Raises FileExistsError if that name is taken by then."""
    draft = _draft_in(path.parent)
    try:
        with draft.open("xb") as file:
            yield draft
            os.fsync(file.fileno())
        try:
            os.link(draft, path)
        except OSError:  # the name is taken, or this file system has no hard links
            path.touch(exist_ok=False)
            draft.replace(path)
    finally:
        with suppress(OSError):
            draft.unlink()


def try_writing(folder: Path) -> None:
    """Raises OSError if no file can be made there. On Windows, `tempfile` would try other names for hours."""
    draft = _draft_in(folder)
    draft.touch(exist_ok=False)
    with suppress(OSError):  # a virus scanner may have it open
        draft.unlink()


def _draft_in(folder: Path) -> Path:
    return folder / f".tcpverify-{os.urandom(8).hex()}"


def new_folder(parent: Path, name: str) -> Path:
    """Makes a folder of that name, with a number after it if the name is taken."""
    folder, numbers = parent / name, count(2)
    while True:
        with suppress(FileExistsError):
            folder.mkdir()
            return folder
        folder = parent / f"{name}-{next(numbers)}"


def lack_of_room(error: BaseException | None) -> str | None:
    """Returns a plain message if the error comes of a full disk or temporary folder."""
    if not isinstance(error, OSError):
        return None
    if "No usable temporary directory" in str(error):
        return "No temporary folder can be written to. Make room, or name another with TMPDIR."
    if error.errno in _NO_ROOM:
        what = error.filename or "a temporary file"
        return f"Cannot write {what}: {error.strerror}. Make room, or name another temporary folder with TMPDIR."
    return None
