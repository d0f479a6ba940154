"""Whole reads by pyarrow at a `block_size`, where 0 asks for one block."""

import json
import os
from collections.abc import Generator
from typing import Any

import pyarrow.csv
import pyarrow.json

Rows = Generator[list[Any], None, int]


def block_size(path: str, size: int) -> int:
    # Blocks are counted after decompression and transcoding.
    growth = 64 if path.endswith((".gz", ".bz2")) else 2
    return size or min(growth * os.path.getsize(path) + (1 << 16), (1 << 31) - 1)


def multiline(options: dict[str, str]) -> bool:
    return "true" in (options.get("csv.multiline"), options.get("newlines_in_values"))


def rows(table: Any) -> Rows:
    """Types are left to pyarrow, which infers them from all the blocks together."""
    for row in zip(*(column.to_pylist() for column in table.columns)):
        yield [v if v is None or isinstance(v, (str, bytes)) else json.dumps(v, default=str) for v in row]
    return max((column.num_chunks for column in table.columns), default=0)


def csv(path: str, size: int, options: dict[str, str]) -> Rows:
    blocks = pyarrow.csv.ReadOptions(
        block_size=block_size(path, size),
        skip_rows=int(options.get("csv.skip", 0)),
        autogenerate_column_names=options.get("csv.header") != "true",
        encoding=options.get("encoding", "utf8"),
    )
    syntax = pyarrow.csv.ParseOptions(newlines_in_values=multiline(options))
    return (yield from rows(pyarrow.csv.read_csv(path, blocks, syntax)))


def ndjson(path: str, size: int, options: dict[str, str]) -> Rows:
    blocks = pyarrow.json.ReadOptions(block_size=block_size(path, size))
    syntax = pyarrow.json.ParseOptions(newlines_in_values=multiline(options))
    return (yield from rows(pyarrow.json.read_json(path, blocks, syntax)))
