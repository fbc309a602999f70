"""A text file as large runs of whole lines. They stay bytes, since most are never looked at as text."""

import codecs
from collections.abc import Iterator

import numpy as np

from tcpverify.sources.logs.source import LONGEST_LINE, TOO_LONG, ExportedFile

BLOCK = 1 << 20  # small enough for the work on one to stay in the processor's cache
MOST_BYTES_A_LINE = 4 * LONGEST_LINE


class TextFile(ExportedFile):
    def runs(self) -> Iterator[bytes]:
        """Yields runs of about BLOCK bytes, in UTF-8 or Windows-1252, in which every line ends with a line feed."""
        rest = b""
        with self.unpacked() as stream:
            text = self._text(stream)
            while more := stream.read(BLOCK) if text.encoding == "utf-8" else text.read(BLOCK).encode():
                data = rest + more
                # A carriage return at the very end may be half of a pair.
                end = max(data.rfind(b"\n"), data.rfind(b"\r", 0, -1)) + 1
                rest = data[end:]
                if len(rest) > MOST_BYTES_A_LINE:
                    raise self.refusal(f"a line {TOO_LONG}")
                if end:
                    yield _tidied(data[:end])
        if rest := rest.rstrip(b"\x1a"):
            yield _tidied(rest + b"\n")


def _tidied(run: bytes) -> bytes:
    if b"\r" in run:
        text = np.frombuffer(run, np.uint8)
        paired = (text.take(np.flatnonzero(text == ord("\r")) + 1, mode="clip") == ord("\n")).all()
        run = run.replace(b"\r", b"") if paired else run.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    # Files that were joined together have a byte order mark at each seam.
    return run.replace(codecs.BOM_UTF8, b"") if b"\xef" in run else run
