"""A text file as large runs of whole lines in UTF-8."""

import codecs
import gzip
import zlib
from collections.abc import Iterator

from tcpverify.logs.source import LONGEST_LINE, Source

BLOCK = 1 << 20  # characters; small enough for the work on one to stay in the processor's cache


def _as_windows(error: UnicodeError) -> tuple[str, int]:
    """Spreadsheets save € and £ in this code page."""
    assert isinstance(error, UnicodeDecodeError)
    return error.object[error.start : error.end].decode("cp1252", "replace"), error.end


codecs.register_error("tcpverify-windows", _as_windows)


class TextFile(Source):
    def runs(self) -> Iterator[bytes]:
        """Every line ends with a line feed."""
        try:
            with open(self._path, "rb") as file:
                text, rest = self._text(file), ""
                if text.encoding == "utf-8":
                    text.reconfigure(errors="tcpverify-windows")
                while more := text.read(BLOCK):
                    lines, ending, rest = (rest + more).replace("\ufeff", "").rpartition("\n")
                    if len(rest) > LONGEST_LINE:
                        raise self.refusal(TOO_LONG)
                    if ending:
                        yield (lines + ending).encode()
                if rest := rest.rstrip("\x1a"):
                    yield f"{rest}\n".encode()
        except (EOFError, zlib.error, gzip.BadGzipFile):
            raise self.refusal("its gzip data is damaged or cut short. Copy or export it again") from None
        except OSError as error:
            raise self.refusal(error.strerror or str(error)) from None


TOO_LONG = f"a line is over {LONGEST_LINE:,} characters long. Put each row on its own line"
