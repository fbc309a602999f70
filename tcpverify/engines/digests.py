"""Digests of the files that make up an engine."""

import hashlib
import os
import re
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import NoReturn

from tcpverify.engines.child import find_program
from tcpverify.game.errors import InputError

_CODE = re.compile(r"\.(py|[cm]?[jt]s|java|class|jar|so|dylib|dll|exe|wasm|rb|php)")
_MOST_NEIGHBOURS = 5_000
_MOST_FOLDERS = 2_000
_MOST_FILES = 100_000
_NOT_THE_ENGINE = (".git", "__pycache__")  # they change while the engine stays the same


def sha256_of(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def folder_digest(top: Path, leaving_out: Path | None) -> str:
    """Returns the SHA-256 of what sha256sum prints for the folder's files, in order. Raises OSError or InputError."""
    names = sorted(map(os.fsencode, islice(_files_under(top, leaving_out), _MOST_FILES + 1)))
    if not 0 < len(names) <= _MOST_FILES:
        amount = f"over {_MOST_FILES:,}" if names else "no"
        raise InputError(f"The engine folder {top} holds {amount} files. Name the engine's own files or archive.")
    lines = (b"%b  ./%b\n" % (sha256_of(top / os.fsdecode(name)).encode(), name) for name in names)
    return hashlib.sha256(b"".join(lines)).hexdigest()


def _files_under(top: Path, leaving_out: Path | None) -> Iterator[str]:
    def refuse(error: OSError) -> NoReturn:
        raise error

    seen = {top.resolve(), (leaving_out or top).resolve()}  # links may run in a circle
    for folder, inner, names in os.walk(top, onerror=refuse, followlinks=True):
        real = {name: Path(os.path.realpath(Path(folder, name))) for name in inner if name not in _NOT_THE_ENGINE}
        inner[:] = sorted(name for name in real if real[name] not in seen)
        seen.update(real.values())
        paths = (Path(folder, name) for name in names)
        yield from (path.relative_to(top).as_posix() for path in paths if path.is_file())


def paths_named(words: Sequence[str], start: Path | None = None) -> list[Path]:
    """Returns the files and folders on a command line, those in a class path or after `=` too."""
    parts = [part for word in words for part in (word, *word.rpartition("=")[2].split(os.pathsep))]
    if words and (program := find_program(words[0], start)):  # on Windows, bin/engine may name bin/engine.exe
        parts.append(words[0] + os.path.splitext(program)[1])
    paths = (os.path.join(start or "", part) for part in dict.fromkeys(parts) if part)
    return [Path(path) for path in paths if os.path.isfile(path) or os.path.isdir(path)]


def code_digest(words: Sequence[str], leaving_out: Path, start: Path | None = None) -> str:
    """Returns a digest of the files on a command line and the code around them, where the engine usually is."""
    named = paths_named(words, start)
    folders = [path if path.is_dir() else path.parent for path in named] or [start or Path()]
    files = [path for path in named if path.is_file()]
    for folder in dict.fromkeys(folders):
        files += islice(_code_under(folder, leaving_out.resolve()), _MOST_NEIGHBOURS)
    digest = hashlib.sha256()
    for path in dict.fromkeys(files):
        if os.access(path, os.R_OK):
            digest.update(os.fsencode(path) + sha256_of(path).encode())
    return digest.hexdigest()


def _code_under(top: Path, leaving_out: Path) -> Iterator[Path]:
    for folder, inner, names in islice(os.walk(top), _MOST_FOLDERS):
        inner[:] = sorted(name for name in inner if name[0] != "." and Path(folder, name).resolve() != leaving_out)
        paths = (Path(folder, name) for name in sorted(names))
        yield from (path for path in paths if _CODE.fullmatch(path.suffix) and path.is_file())
