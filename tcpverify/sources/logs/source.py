"""An exported file as lines of text, however it was saved, read once and in flat memory."""

import gzip
import hashlib
import io
import os
import sys
import time
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from typing import Any, BinaryIO

from tcpverify.game.decoding import wide_encoding
from tcpverify.game.errors import InputError

LONGEST_LINE = 65_536  # characters
TOO_LONG = f"has over {LONGEST_LINE:,} characters. Put each row on its own line"
MOST_LINES = 100_000_000
_BLOCK = 1 << 19
_MOST_LINES_A_BLOCK = 20_000

_NOT_TEXT = {
    b"PK\x03\x04": "a zip archive or a workbook. Unpack it, or save it as CSV",
    b"\xd0\xcf\x11\xe0": "a workbook. Save it as CSV",
    b"%PDF-": "a PDF. Export the rows as text",
    b"\x1f\x8b": "gzipped twice. Unpack it once",
    b"\xfd7zXZ": "packed with xz. Unpack it, or use gzip",
    b"BZh9": "packed with bzip2. Unpack it, or use gzip",
    b"\x28\xb5\x2f\xfd": "packed with zstd. Unpack it, or use gzip",
}


class ExportedFile:
    """A text file at a path, or on standard input for `-`. `sha256` is of the bytes as stored, once all are read."""

    def __init__(self, path: str) -> None:
        self._path = path
        self.name = "standard input" if path == "-" else path
        self.packed = False
        self.storage = ""  # such as "gzipped UTF-16 text"
        self.saved = 0  # nanoseconds since 1970, once it has been opened
        self._digest = hashlib.sha256()

    @property
    def sha256(self) -> str:
        return self._digest.hexdigest()

    def blocks(self) -> Iterator[tuple[int, list[str]]]:
        """Yields runs of lines without their endings, each after the number of its first line."""
        with self.unpacked() as stream:
            text = self._text(stream)
            number, rest = 1, ""
            while more := text.read(_BLOCK):
                # Files that were joined together have a byte order mark at each seam.
                lines = (rest + more).replace("\ufeff", "").split("\n")
                if max(map(len, lines)) > LONGEST_LINE:
                    at = number + next(i for i, line in enumerate(lines) if len(line) > LONGEST_LINE)
                    raise self.refusal(f"line {at:,} {TOO_LONG}")
                rest = lines.pop()
                if number + len(lines) - (not rest) > MOST_LINES:
                    raise self.refusal(f"it has over {MOST_LINES:,} lines. Split it")
                for start in range(0, len(lines), _MOST_LINES_A_BLOCK):
                    yield number + start, lines[start : start + _MOST_LINES_A_BLOCK]
                number += len(lines)
            if rest:
                yield number, [rest]

    @contextmanager
    def unpacked(self) -> Iterator[io.BufferedReader | gzip.GzipFile]:
        """Opens the file's bytes, through gzip if need be. An error in reading them becomes an InputError."""
        try:
            with nullcontext(sys.stdin.buffer) if self._path == "-" else open(self._path, "rb") as file:
                self.saved = time.time_ns() if self._path == "-" else os.fstat(file.fileno()).st_mtime_ns
                stream: io.BufferedReader = io.BufferedReader(_Hashing(file, self._digest), _BLOCK)
                self.packed = stream.peek(2).startswith(b"\x1f\x8b")
                yield gzip.GzipFile(fileobj=stream) if self.packed else stream
        except (EOFError, zlib.error, gzip.BadGzipFile):
            raise self.refusal("its gzip data is damaged or cut short. Copy or export it again") from None
        except OSError as error:
            raise self.refusal(error.strerror or str(error)) from None

    def refusal(self, reason: str) -> InputError:
        return InputError(f"Cannot read {self.name}: {reason}.")

    def _text(self, stream: io.BufferedReader | gzip.GzipFile) -> io.TextIOWrapper:
        start = stream.peek(256)[:256]
        for mark, kind in _NOT_TEXT.items():
            if start.startswith(mark):
                raise self.refusal(f"it is {kind}")
        encoding = wide_encoding(start) or "utf-8"
        if encoding == "utf-8" and b"\0" in start:
            raise self.refusal("it is not text. Export the rows as text or CSV")
        self.storage = f"{'gzipped ' * self.packed}{encoding[:6].upper().replace('_', '-')} text"
        # A title in a Windows code page is harmless, and a spoilt value makes only its own line unreadable.
        return io.TextIOWrapper(stream, encoding, errors="replace")


class _Hashing(io.RawIOBase):
    def __init__(self, file: BinaryIO, digest: "hashlib._Hash") -> None:
        self._file, self._digest = file, digest

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        data = self._file.read(len(buffer))
        self._digest.update(data)
        buffer[: len(data)] = data
        return len(data)
