"""Standard output and error that give a CI runner no command, and that no closed pipe can turn into a verdict."""

import errno
import os
import select
import sys
from io import BufferedWriter, FileIO, TextIOWrapper
from typing import Any

from tcpverify.game.errors import InputError
from tcpverify.report.text import for_a_build_log


class ReaderGone(Exception):
    """Nobody reads standard output any more, so there is no point in going on."""


class _Stream(FileIO):
    """Drops all that follows a failed write, so that the run goes on to its result."""

    failed = False
    is_product = False  # the command makes nothing else, so it must not seem to have worked
    needs_reader = False
    _line = b""  # what has been written since the last line ended

    def write(self, data: Any, /) -> int:
        unwritten = memoryview(self._harmless(bytes(data)))
        try:
            while unwritten and not self.failed:
                if (written := super().write(unwritten)) is None:
                    select.select([], [self], [])  # a parent has made the pipe non-blocking
                unwritten = unwritten[written or 0 :]
        except OSError as error:
            self.failed = True
            self._report(error)
        return len(data)

    def _harmless(self, data: bytes) -> bytes:
        """Everything that is printed passes here, a library's errors too, and a command may come in pieces."""
        text, start = self._line + data, len(self._line)
        if b"##" in text or b"::" in text:
            text = for_a_build_log(text.decode(errors="surrogateescape")).encode(errors="surrogateescape")
        self._line = text[max(text.rfind(b"\n"), text.rfind(b"\r")) + 1 :]
        return text[start:]

    def _report(self, error: OSError) -> None:
        closed = isinstance(error, BrokenPipeError) or (sys.platform == "win32" and error.errno == errno.EINVAL)
        if closed:  # the reader has seen all that it wants
            if self.needs_reader:
                raise ReaderGone from None
        elif self.is_product:
            raise InputError(f"Cannot write to standard output: {error.strerror}.") from None
        elif self.fileno() == 1:
            print(f"Cannot write to standard output: {error.strerror}. The exit code stands.", file=sys.stderr)


def guard() -> None:
    """Puts guarded streams in place of the process's own."""
    for number, name in enumerate(("stdin", "stdout", "stderr")):
        if (old := getattr(sys, name)) is None:  # closed, so the next file to be opened would take its number
            os.dup2(os.open(os.devnull, os.O_RDWR), number)
            old = open(number, "w" if number else "r", closefd=False)  # noqa: SIM115
            setattr(sys, name, old)
        if number and isinstance(old, TextIOWrapper):
            setattr(sys, name, _guarded(number, old))


def _guarded(number: int, old: TextIOWrapper) -> TextIOWrapper:
    encoding = old.encoding
    if sys.platform == "win32":
        if not isinstance(getattr(old.buffer, "raw", old.buffer), FileIO):  # a console, which takes text and not bytes
            old.reconfigure(errors="backslashreplace")
            return old
        if not os.environ.get("PYTHONIOENCODING"):
            encoding = "utf-8"  # the code page has no suits, and build logs are read as UTF-8
    buffer = BufferedWriter(_Stream(number, "w", closefd=False))
    return TextIOWrapper(buffer, encoding, "backslashreplace", newline="\n", line_buffering=True)


def insist_on_output(*, needs_reader: bool) -> None:
    """Makes a failed write to standard output stop the command; a closed pipe too, if it `needs_reader`."""
    if isinstance(stream := getattr(getattr(sys.stdout, "buffer", None), "raw", None), _Stream):
        stream.is_product, stream.needs_reader = True, needs_reader
