"""Whole scans by DataFusion in `size` partitions, where 0 asks for one."""

import json
from collections.abc import Generator
from typing import Any

from datafusion import SessionConfig, SessionContext

Rows = Generator[list[Any], None, int]


def literal(text: str) -> str:
    return "'" + text.replace("'", "''") + "'"


def table(path: str, size: int, kind: str, settings: dict[str, str], columns: str = "") -> Any:
    config = SessionConfig().with_target_partitions(size or 1)
    config = config.set("datafusion.optimizer.repartition_file_min_size", "1")
    # Then the plan's partitions are the file's ranges.
    config = config.set("datafusion.optimizer.enable_round_robin_repartition", "false")
    # With statistics, a Parquet file of less than a batch is left whole.
    config = config.set("datafusion.execution.collect_statistics", "false")
    if codec := {"gz": "gzip", "bz2": "bzip2"}.get(path.rpartition(".")[2]):
        settings = {**settings, "compression": codec}
    listed = ", ".join(f"'format.{key}' {literal(value)}" for key, value in settings.items())
    clause = f"OPTIONS ({listed})" if listed else ""
    context = SessionContext(config)
    context.sql(f"CREATE EXTERNAL TABLE t {columns} STORED AS {kind} LOCATION {literal(path)} {clause}")
    return context.table("t")


def rows(frame: Any) -> Rows:
    partitions = frame.collect_partitioned()
    for batch in (batch for partition in partitions for batch in partition):
        for row in zip(*(column.to_pylist() for column in batch.columns)):
            yield [v if v is None or isinstance(v, (str, bytes)) else json.dumps(v, default=str) for v in row]
    return len(partitions)


def csv(path: str, size: int, options: dict[str, str]) -> Rows:
    settings = {
        "has_header": options.get("csv.header", "false"),
        "newlines_in_values": options.get("csv.multiline", "false"),
    }
    if "csv.comment" in options:
        settings["comment"] = options["csv.comment"]
    # Types are guessed from the first rows alone, so only the number of columns is kept.
    width = len(table(path, 1, "CSV", {**settings, "schema_infer_max_rec": "1"}).schema())
    columns = ", ".join(f"c{index} VARCHAR" for index in range(width or 1))
    return (yield from rows(table(path, size, "CSV", settings, f"({columns})")))


def terminated(path: str, size: int, options: dict[str, str]) -> Rows:
    """CSV of one column, whose rows end in a byte of the user's choice."""
    terminator = str(ord(options["textinputformat.record.delimiter"]))
    settings = {"has_header": "false", "terminator": terminator, "delimiter": "31", "quote": "30"}
    return (yield from rows(table(path, size, "CSV", settings, "(line VARCHAR)")))


def ndjson(path: str, size: int, options: dict[str, str]) -> Rows:
    return (yield from rows(table(path, size, "JSON", {})))


def parquet(path: str, size: int, options: dict[str, str]) -> Rows:
    return (yield from rows(table(path, size, "PARQUET", {})))
