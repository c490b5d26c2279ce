"""Writes Delta tables into a folder. Beside each, NAME@VERSION.parquet has the rows that deltalake reads."""

import datetime as dt
import decimal
import os
import pathlib
import sys

import pyarrow as pa
import pyarrow.parquet as pq
from deltalake import DeltaTable, write_deltalake

folder = pathlib.Path(sys.argv[1]).resolve()
folder.mkdir(parents=True, exist_ok=True)


def rows(first, count):
    ids = range(first, first + count)

    def column(value, of_type):
        return pa.array([None if i % 7 == 3 else value(i) for i in ids], of_type)

    start = dt.datetime(1969, 12, 31, 23, 59, 50)
    return pa.table({
        "id": pa.array(ids, pa.int64()),
        "flag": column(lambda i: i % 2 == 0, pa.bool_()),
        "tiny": column(lambda i: i - 20, pa.int8()),
        "single": column(lambda i: i * 0.7, pa.float32()),
        "real": column(lambda i: float("nan") if i == 5 else i / 3, pa.float64()),
        "price": column(lambda i: decimal.Decimal(i - 10) / 4, pa.decimal128(9, 2)),
        "huge": column(lambda i: decimal.Decimal(10**20 + 10 * i + 1) / 1000, pa.decimal128(30, 3)),
        "day": column(lambda i: dt.date(2024, 1, 1 + i // 4), pa.date32()),
        "moment": column(lambda i: start + dt.timedelta(microseconds=1000999 * i), pa.timestamp("us", "UTC")),
        "clock": column(lambda i: start + dt.timedelta(microseconds=1000999 * i), pa.timestamp("us")),
        "place": column(lambda i: ["a/b", "c d", "é=%20"][i % 3], pa.string()),
        "text": column(lambda i: "a long start that statistics cut short " * 2 + str(i), pa.string()),
        "bytes": column(lambda i: bytes([i, 255]), pa.binary()),
        "point": column(lambda i: {"x": i, "tags": ["t"] * (i % 3)}, pa.struct([("x", pa.int32()), ("tags", pa.list_(pa.string()))])),
        "counts": column(lambda i: [("k", i)], pa.map_(pa.string(), pa.int64())),
    })


def record(path):
    table = DeltaTable(path)
    pq.write_table(table.to_pyarrow_table(), f"{path}@{table.version()}.parquet")


def changed(name, **options):
    path = folder / name
    for first in (0, 8, 16):
        write_deltalake(path, rows(first, 8), mode="append", **options)
    record(path)
    DeltaTable(path).delete("id % 5 = 0")
    DeltaTable(path).create_checkpoint()
    record(path)
    write_deltalake(path, rows(24, 8).append_column("added", pa.array(range(8))), mode="append", schema_mode="merge", **options)
    DeltaTable(path).update({"tiny": "tiny + 1", "single": "single * 2.5", "price": "price + 1"}, predicate="id > 20")
    record(path)


changed("plain")
changed("parsed_stats", configuration={"delta.checkpoint.writeStatsAsStruct": "true", "delta.checkpoint.writeStatsAsJson": "false"})
changed("partitioned", partition_by=["place", "day", "flag"])
write_deltalake(folder / "odd_partitions", rows(10, 6), partition_by=["tiny", "real", "price", "moment", "clock"])
record(folder / "odd_partitions")

# Native threads that outlive the interpreter can abort it as it shuts down. Every file is closed by now.
os._exit(0)
