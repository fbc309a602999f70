"""Parquet."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.parquet

from tcpverify.game.errors import InputError
from tcpverify.sources.logs.rounds.cells import CellBatch, Unreadable
from tcpverify.sources.logs.rounds.formats.headings import Headings
from tcpverify.sources.logs.rounds.formats.records import Columns, named_batch, of_table
from tcpverify.sources.logs.stored import Stored

_ROWS = 100_000


class Parquet:
    def __init__(self, stored: Stored, headings: Headings) -> None:
        self._stored, self._headings, self.sha256 = stored, headings, ""
        self.names = headings.with_promised(list(next(self._columns(), (0, {}, True))[1]))
        self.form = "Parquet, whose rows are numbered from 1 in place of lines"

    def batches(self) -> Iterator[CellBatch]:
        end = 0
        for count, columns, last in self._columns():
            self._headings.refuse_late(self._stored.name, columns.keys() - self.names, end + 1)
            line = np.arange(end + 1, (end := end + count) + 1)
            yield replace(named_batch(self.names, line, columns, end, []), closes=last)
        self.sha256 = self._stored.digest()

    def _columns(self) -> Iterator[tuple[int, Columns, bool]]:
        """Yields each batch's size and columns, and whether it is the last."""
        try:
            with open(self._stored.path, "rb") as stream:
                file = pyarrow.parquet.ParquetFile(stream, buffer_size=1 << 20, pre_buffer=False)
                left = file.metadata.num_rows
                for batch in file.iter_batches(_ROWS, use_threads=False):
                    yield len(batch), of_table(batch), not (left := left - len(batch))
        except (pa.ArrowException, OSError, Unreadable, UnicodeError) as error:
            reason = str(error).partition("\n")[0]
            raise InputError(f"Cannot read {self._stored.name} as Parquet: {reason}") from None
