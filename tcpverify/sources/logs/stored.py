"""The files behind a name that a user gave, each where it can be read more than once."""

import hashlib
import os
import sys
import tempfile
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import PurePosixPath
from typing import IO, Any

from tcpverify.game.errors import InputError
from tcpverify.sources.logs.source import ExportedFile

MOST_MEMBERS = 1_000
MOST_BYTES = 16 * 10**9  # in a copy, or in all those from one archive
MOST_PACKING = 200  # logs pack about 10 to 1

_WORKBOOK_PARTS = {"xl/workbook.xml", "xl/workbook.bin", "content.xml"}
_NOT_LOGS = {".pdf", ".png", ".jpg", ".docx", ".md", ".html", ".sig", ".asc", ".md5", ".sha256"}


@dataclass(frozen=True)
class Stored:
    name: str  # as a report gives it
    path: str
    within: str = ""  # how it was packed, in words to follow its form
    sha256: str = ""  # of what the user gave, if `path` is a copy made from it
    copy: Any = None  # the copy's folder, which lasts as long as this does

    def refusal(self, reason: str) -> InputError:
        return InputError(f"Cannot read {self.name}: {reason}.")

    def start(self) -> bytes:
        """Returns the first bytes, through gzip if need be."""
        file = ExportedFile(self.path)
        file.name = self.name
        with file.unpacked() as stream:
            return stream.read(8)

    def digest(self) -> str:
        if self.sha256:
            return self.sha256
        with self._reading(), open(self.path, "rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()

    def unpacked(self) -> "Stored":
        """Returns the file without gzip, for formats that are read from their end."""
        file = ExportedFile(self.path)
        file.name = self.name
        with file.unpacked() as stream:
            if not file.packed:
                return self
            return replace(_copied(stream, self.name), within=f", gzipped{self.within}", sha256=self.digest())

    def is_workbook(self) -> bool:
        """For a zip archive. A workbook's parts are held to the limits of an archive's."""
        with self._archive() as (_, members):
            return any(member.filename in _WORKBOOK_PARTS for member in members)

    def members(self) -> tuple[list["Stored"], list[str]]:
        """Returns a copy of each file in a zip archive that may be a log, and the names of the others."""
        copies, others, digest = [], [], self.digest()
        with self._archive() as (archive, members):
            for member in members:
                inside = PurePosixPath(member.filename)
                if member.is_dir() or inside.name.startswith(".") or "__MACOSX" in inside.parts:
                    continue
                if inside.suffix.lower() in _NOT_LOGS:
                    others.append(member.filename)
                    continue
                with archive.open(member) as stream:
                    copy = _copied(stream, f"{self.name}/{member.filename}")
                copies.append(replace(copy, within=f", in a zip archive{self.within}", sha256=digest))
        return copies, others

    @contextmanager
    def _archive(self) -> Iterator[tuple[zipfile.ZipFile, list[zipfile.ZipInfo]]]:
        try:
            with self._reading(), zipfile.ZipFile(self.path) as archive:
                members = archive.infolist()
                most = min(MOST_BYTES, max(10**8, MOST_PACKING * os.path.getsize(self.path)))
                if len(members) > MOST_MEMBERS or sum(member.file_size for member in members) > most:
                    raise self.refusal(f"it unpacks to over {MOST_MEMBERS:,} files or {most:,} bytes. Unpack it first")
                if any(member.flag_bits & 1 for member in members):
                    raise self.refusal("it needs a password. Unpack it first")
                yield archive, members
        except (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError) as error:
            raise self.refusal(f"its zip data is damaged, cut short or of a rare kind ({error})") from None

    @contextmanager
    def _reading(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise self.refusal(error.strerror or str(error)) from None


def store(path: str) -> Stored:
    """Returns the file at a path, or a copy of what comes from a pipe. `-` is standard input."""
    if path == "-":
        if not sys.stdin or sys.stdin.isatty():
            raise InputError("Cannot read standard input: nothing is piped to it.")
        return _copied(sys.stdin.buffer, "standard input")
    stored = Stored(path, path)
    if os.path.isdir(path):
        raise stored.refusal("give the files, not a folder")
    if os.path.isfile(path):
        return stored
    with stored._reading(), open(path, "rb") as pipe:
        return _copied(pipe, path)


def _copied(stream: IO[bytes] | Any, name: str) -> Stored:
    try:
        folder = tempfile.TemporaryDirectory(prefix="tcpverify-")
        stored = Stored(name, os.path.join(folder.name, "log"), copy=folder)
        with open(stored.path, "wb") as copy:
            while block := stream.read(1 << 20):
                if copy.write(block) and copy.tell() > MOST_BYTES:
                    raise stored.refusal(f"it has over {MOST_BYTES:,} bytes. Save it as a file")
    except OSError as error:
        if error.errno is None:  # the source is damaged
            raise
        raise InputError(
            f"Cannot copy {name} to the temporary folder: {error.strerror}. Make room there, or set TMPDIR."
        ) from None
    return stored
