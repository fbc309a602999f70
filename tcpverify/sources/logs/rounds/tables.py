"""Opens a log file in the format that its first bytes show, whatever its name."""

import os
from collections.abc import Iterator
from typing import Protocol

from tcpverify.game.errors import InputError
from tcpverify.sources.logs.rounds.cells import CellBatch
from tcpverify.sources.logs.rounds.columns import EXTRAS, is_known, plain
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
    if path == "-" or (os.path.exists(path) and not os.path.isfile(path)):
        raise InputError(f"Cannot read {path}: a log is read more than once, so give a file, not a folder or pipe.")
    with (file := TextFile(path)).unpacked() as stream:
        start = stream.read(4)
    if start == b"PAR1":
        from tcpverify.sources.logs.rounds.parquet import Parquet  # DuckDB is slow to import

        return Parquet(path, packed=file.packed)
    given = {plain(name): name for role, name in options.columns if name and role not in EXTRAS}
    if next(TextFile(path).runs(), b"").lstrip(b" \t\n[").startswith(b"{"):
        records = JsonLines(path, is_known)
        present = set(map(plain, records.names))
        # A wager may be too rare to appear near the top, but an absent name that we do not know is likelier a slip.
        records.names += [name for key, name in given.items() if key not in present and is_known(name)]
        return records
    return Delimited(path, lambda names: sum(is_known(name) or plain(name) in given for name in set(names)))
