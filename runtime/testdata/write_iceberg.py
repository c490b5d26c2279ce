"""Writes Iceberg tables into a folder. Beside each, NAME@SNAPSHOT.parquet has the rows that pyiceberg reads."""

import datetime as dt
import decimal
import os
import pathlib
import sys

import pyarrow as pa
import pyarrow.parquet as pq
from pyiceberg.catalog.sql import SqlCatalog
from pyiceberg.types import LongType, StringType

folder = pathlib.Path(sys.argv[1]).resolve()
folder.mkdir(parents=True, exist_ok=True)
catalog = SqlCatalog("test", uri="sqlite:///:memory:", warehouse=folder.as_uri())
catalog.create_namespace("tables")


def rows(first, count):
    ids = range(first, first + count)

    def column(value, of_type):
        return pa.array([None if i % 7 == 3 else value(i) for i in ids], of_type)

    start = dt.datetime(1969, 12, 31, 23, 59, 50)
    return pa.table({
        "id": pa.array(ids, pa.int64()),
        "flag": column(lambda i: i % 2 == 0, pa.bool_()),
        "small": column(lambda i: i - 20, pa.int32()),
        "real": column(lambda i: float("nan") if i == 5 else i / 3, pa.float64()),
        "price": column(lambda i: decimal.Decimal(i - 10) / 4, pa.decimal128(9, 2)),
        "huge": column(lambda i: decimal.Decimal(10**20 + 10 * i + 1) / 1000, pa.decimal128(30, 3)),
        "day": column(lambda i: dt.date(2024, 1, 1 + i // 4), pa.date32()),
        "hour": column(lambda i: dt.time(i % 24, 0, 0, i), pa.time64("us")),
        "moment": column(lambda i: start + dt.timedelta(microseconds=1000999 * i), pa.timestamp("us", "UTC")),
        "place": column(lambda i: ["a/b", "c d", "é=%20"][i % 3], pa.string()),
        "text": column(lambda i: "a long start that statistics cut short " + str(i), pa.string()),
        "bytes": column(lambda i: bytes([i, 255]), pa.binary()),
        "point": column(lambda i: {"x": i, "tags": ["t"] * (i % 3)}, pa.struct([("x", pa.int32()), ("tags", pa.list_(pa.string()))])),
        "counts": column(lambda i: [("k", i)], pa.map_(pa.string(), pa.int64())),
    })


def create(name, **properties):
    return catalog.create_table(("tables", name), rows(0, 1).schema, location=(folder / name).as_uri(), properties=properties)


def record(table):
    pq.write_table(table.scan().to_arrow(), folder / f"{table.name()[-1]}@{table.current_snapshot().snapshot_id}.parquet")


for version, codec in (("1", "gzip"), ("2", "zstd")):
    table = create("version" + version, **{"format-version": version, "write.avro.compression-codec": codec})
    for first in (0, 8):
        table.append(rows(first, 8))
    record(table)
    with table.update_spec() as spec:
        spec.add_identity("place")
        spec.add_identity("day")
    table.append(rows(16, 8))
    table.delete("id < 3 or id = 17")
    record(table)
    with table.update_schema() as schema:
        schema.rename_column("text", "note")
        schema.rename_column("point.x", "y")
        schema.update_column("small", LongType())
        schema.delete_column("flag")
    with table.update_schema() as schema:
        schema.add_column("text", StringType())
        schema.add_column(("point", "x"), LongType())
        schema.move_first("price")
    table.append(pa.table({"id": [24], "text": ["new"], "place": ["c d"], "day": [dt.date(2025, 1, 1)]}))
    record(table)

table = create("odd_partitions")
with table.update_spec() as spec:
    for name in ("flag", "small", "price", "huge", "hour", "moment", "bytes"):
        spec.add_identity(name)
table.append(rows(8, 6))
record(table)

table = create("added_files")
loose = folder / "added_files" / "rows.parquet"
pq.write_table(rows(0, 8), loose)
table.add_files([str(loose)])
with table.update_schema() as schema:
    schema.rename_column("point.x", "y")
table.append(pa.table({"id": [8]}))
record(table)

# Native threads that outlive the interpreter can abort it as it shuts down. Every file is closed by now.
os._exit(0)
