"""Parquet, which DuckDB turns into delimited text so that every format is read by the same rules."""

import gzip
import hashlib
import os
import re
import shutil
import tempfile
import weakref
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import duckdb

from tcpverify.game.errors import InputError
from tcpverify.sources.logs.rounds.cells import CellBatch
from tcpverify.sources.logs.rounds.delimited import split

_ROWS = 30_000
_BETWEEN = 31
_READ = "read_parquet(?, hive_partitioning = false)"


class Parquet:
    def __init__(self, path: str, *, packed: bool) -> None:
        self._path = path
        # DuckDB takes a path as a pattern.
        self._pattern = re.sub(r"[*?\[]", r"[\g<0>]", self._unpack() if packed else os.path.abspath(path))
        with self._database() as database:
            shape = database.sql(f"SELECT * FROM {_READ} LIMIT 0", params=[self._pattern])
            columns = [
                column
                for place, (name, kind) in enumerate(zip(shape.columns, shape.types, strict=True), 1)
                for column in _columns(name, f"(#{place})", kind)
            ]
        self.names = [name for name, _ in columns]
        self._cells = [cell for _, cell in columns]
        self.form = f"{'gzipped ' * packed}Parquet, whose rows are numbered from 1"
        self.sha256 = ""

    def batches(self) -> Iterator[CellBatch]:
        row = f"concat_ws(chr({_BETWEEN}), {', '.join(self._cells)})"
        plain = f"replace(replace({row}, chr(10), ' '), '\"', '''')"
        number, width = 1, len(self.names)
        with self._database() as database:
            database.execute(f"SELECT {plain} FROM {_READ}", [self._pattern])
            while rows := database.fetchmany(_ROWS):
                run = "\n".join([text for (text,) in rows]) + "\n"
                yield split(run.encode(), number, _BETWEEN, width, width)[0]
                number += len(rows)
        with open(self._path, "rb") as file:
            self.sha256 = hashlib.file_digest(file, "sha256").hexdigest()

    @contextmanager
    def _database(self) -> Iterator[duckdb.DuckDBPyConnection]:
        config: dict[str, Any] = {"autoinstall_known_extensions": False, "autoload_known_extensions": False}
        try:
            with duckdb.connect(config=config | {"memory_limit": "400MB", "temp_directory": ""}) as database:
                database.execute("SET enable_progress_bar = false; SET TimeZone = 'UTC'")
                yield database
        except duckdb.Error as error:
            reason = str(error).partition("\n")[0]
            raise InputError(f"Cannot read {self._path} as Parquet: {reason}") from None

    def _unpack(self) -> str:
        """Returns the path of an unpacked copy: Parquet is read from its end, which gzip does not allow."""
        handle, name = tempfile.mkstemp(".parquet")
        weakref.finalize(self, os.unlink, name)
        try:
            with open(handle, "wb") as copy, gzip.open(self._path) as file:
                shutil.copyfileobj(file, copy)
        except (EOFError, zlib.error, OSError) as error:
            raise InputError(f"Cannot unpack {self._path}: {error}.") from None
        return name


def _columns(name: str, value: str, kind: Any) -> Iterator[tuple[str, str]]:
    """Yields each column's name, with the SQL for its text. A struct gives a column for each field."""
    if kind.id == "struct":
        for place, (child, inner) in enumerate(kind.children, 1):
            yield from _columns(f"{name}.{child}", f"struct_extract_at({value}, {place})", inner)
    else:
        yield name, f"coalesce({value}::VARCHAR, '')"
