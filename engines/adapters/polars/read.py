"""Reads a file with Polars alone."""

import json
import os
from collections.abc import Generator
from typing import Any

import polars

Job = Generator[list[Any], None, int]


def rows(scan: Any) -> Job:
    frame = scan.collect()
    for row in frame.iter_rows():
        yield [value if value is None or isinstance(value, str) else json.dumps(value) for value in row]
    return int(frame.n_chunks())


def csv(path: str, size: int, options: dict[str, str]) -> Job:
    # This sizes the first read, and so moves every later cut. POLARS_CSV_CHUNK_SIZE only sizes downloads.
    os.environ["POLARS_FORCE_CSV_INFER_READ_SIZE"] = str(size)
    scan = polars.scan_csv(
        path,
        has_header=options.get("csv.header") == "true",
        skip_lines=int(options.get("csv.skip", 0)),
        comment_prefix=options.get("csv.comment"),
        infer_schema=False,
        raise_if_empty=False,
        glob=False,
    )
    return (yield from rows(scan))


def ndjson(path: str, size: int, options: dict[str, str]) -> Job:
    os.environ["POLARS_FORCE_NDJSON_READ_SIZE"] = str(size)
    with open(path, "rb") as file:  # scan_ndjson would take the name for a glob.
        return (yield from rows(polars.scan_ndjson(file, infer_schema_length=None)))
