"""Opens a log file in the format that its first bytes show, whatever its name."""

import gzip
import os
import stat
import zlib
from collections.abc import Iterator
from typing import Protocol

from tcpverify.game.errors import InputError
from tcpverify.sources.logs.rounds.cells import CellBatch
from tcpverify.sources.logs.rounds.columns import is_known, plain
from tcpverify.sources.logs.rounds.delimited import Delimited
from tcpverify.sources.logs.rounds.options import LogOptions
from tcpverify.sources.logs.rounds.records import JsonLines
from tcpverify.sources.logs.rounds.text import TextFile


class TabularFile(Protocol):
    """A log file of any format, as named columns of cells."""

    names: list[str]  # none if the file is empty
    form: str
    sha256: str  # once all of it has been read

    def batches(self) -> Iterator[CellBatch]: ...


def open_table(path: str, options: LogOptions) -> TabularFile:
    start, packed = _start(path)
    if start == b"PAR1":
        from tcpverify.sources.logs.rounds.parquet import Parquet  # DuckDB is slow to import

        return Parquet(path, packed=packed)
    given = {plain(name): name for _, name in options.columns if name}
    if next(TextFile(path).runs(), b"").lstrip(b" \t\n[").startswith(b"{"):
        records = JsonLines(path, is_known)
        present = set(map(plain, records.names))
        # A wager may be too rare to appear near the top, but an absent name that we do not know is likelier a slip.
        records.expect([name for key, name in given.items() if key not in present and is_known(name)])
        return records
    return Delimited(path, lambda names: sum(is_known(name) or plain(name) in given for name in set(names)))


def _start(path: str) -> tuple[bytes, bool]:
    try:
        if path == "-" or not stat.S_ISREG(os.stat(path).st_mode):
            raise InputError(f"Cannot read {path}: a log is read more than once, so give a file, not a folder or pipe.")
        with open(path, "rb") as file:
            start = file.read(4)
        if not start.startswith(b"\x1f\x8b"):
            return start, False
        with gzip.open(path) as unpacked:
            return unpacked.read(4), True
    except (EOFError, zlib.error, gzip.BadGzipFile):
        return b"", True  # reading it as text reports the damage
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror or error}.") from None
