"""A text file as large runs of whole lines. They stay bytes, since most are never looked at as text."""

import codecs
from collections.abc import Iterator

import numpy as np

from tcpverify.sources.logs.source import LONGEST_LINE, TOO_LONG, ExportedFile
from tcpverify.sources.logs.stored import Stored

BLOCK = 1 << 22
MOST_BYTES_A_LINE = 4 * LONGEST_LINE


class TextFile(ExportedFile):
    def __init__(self, stored: Stored) -> None:
        super().__init__(stored.path)
        self.name = stored.name
        self.ended = False  # the run just given is the last
        self.open_ended = False  # and its last line had no ending

    def start(self, size: int) -> str:
        """Returns the first characters, whatever the length of its lines."""
        with self.unpacked() as stream:
            return self._text(stream).read(size).lstrip("\ufeff")

    def runs(self) -> Iterator[bytes]:
        """Yields runs of about BLOCK bytes, in UTF-8 or Windows-1252, in which every line ends with a line feed."""
        with self.unpacked() as stream:
            text = self._text(stream)

            def read(size: int) -> bytes:
                return stream.read(size) if text.encoding == "utf-8" else text.read(size).encode()

            # The first is shorter, since it is read again to work out the layout.
            rest, more = b"", read(BLOCK // 4)
            while more:
                coming = read(BLOCK)
                if not coming:
                    data = (rest + more).rstrip(b"\x1a")
                    self.ended, self.open_ended = True, not data.endswith((b"\n", b"\r"))
                    yield _tidied(data + b"\n" * self.open_ended)
                # A carriage return at the very end may be half of a pair.
                elif end := max(feed := more.rfind(b"\n"), more.rfind(b"\r", max(feed, 0), -1)) + 1:
                    yield _tidied(b"".join([rest, memoryview(more)[:end]]))
                    rest = more[end:]
                else:
                    rest += more
                if len(rest) > MOST_BYTES_A_LINE:
                    raise self.refusal(f"a line {TOO_LONG}")
                more = coming


def _tidied(run: bytes) -> bytes:
    if b"\r" in run:
        text = np.frombuffer(run, np.uint8)
        paired = (text.take(np.flatnonzero(text == ord("\r")) + 1, mode="clip") == ord("\n")).all()
        run = run.replace(b"\r", b"") if paired else run.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    # Files that were joined together have a byte order mark at each seam.
    return run.replace(codecs.BOM_UTF8, b"") if b"\xef" in run else run
