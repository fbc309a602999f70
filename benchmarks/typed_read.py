"""Parses every column of a fair log into a table: `python -m benchmarks.typed_read ENGINE STYLE FILE`.

The engine is told the layout, reads money as decimals, and has two threads, as `tcpverify log` has.
"""

import os
import sys

MONEY = ("ante", "pair_plus", "net")
NAMES = ("round_id", "player", "dealer", "ante", "pair_plus", "decision", "net")


def types(whole: object, money: object, text: object) -> dict[str, object]:
    return {name: whole if name == "round_id" else money if name in MONEY else text for name in NAMES}


def arrow(style: str, path: str) -> int:
    import pyarrow as pa
    from pyarrow import csv, json

    pa.set_cpu_count(2)
    money = pa.decimal128(18, 2)
    schema = pa.schema(types(pa.int64(), pa.string() if style == "messy" else money, pa.string()))
    if style == "jsonl":
        return len(json.read_json(path, parse_options=json.ParseOptions(explicit_schema=schema)))
    top = csv.ReadOptions(column_names=NAMES, skip_rows=2 if style == "messy" else 1)
    between = csv.ParseOptions(delimiter=";" if style == "messy" else ",")
    table = csv.read_csv(path, top, between, csv.ConvertOptions(column_types=schema))
    for name in MONEY if style == "messy" else ():
        import pyarrow.compute as pc

        column = table[name]
        for old, new in ((" €", ""), (".", ""), (",", ".")):
            column = pc.replace_substring(column, old, new)
        table = table.set_column(NAMES.index(name), name, column.cast(money))
    return len(table)


def duckdb(style: str, path: str) -> int:
    import duckdb

    read = "read_json(?" if style == "jsonl" else "read_csv(?, auto_detect = false, header = true"
    query = f"CREATE TABLE log AS FROM {read}, columns = {types('BIGINT', 'DECIMAL(18, 2)', 'VARCHAR')})"
    return duckdb.connect(config={"threads": 2}).execute(query, [path]).fetchall()[0][0]


def polars(style: str, path: str) -> int:
    """It is no dependency, so install it first. It takes JSON numbers only as floats."""
    os.environ["POLARS_MAX_THREADS"] = "2"
    import polars as pl

    read, money = (pl.read_ndjson, pl.Float64) if style == "jsonl" else (pl.read_csv, pl.Decimal(18, 2))
    return len(read(path, schema=types(pl.Int64, money, pl.String)))


if __name__ == "__main__":
    engine, style, path = sys.argv[1:]
    print({"arrow": arrow, "duckdb": duckdb, "polars": polars}[engine](style, path))
