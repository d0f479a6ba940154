"""DuckDB's `read_csv`, as whole jobs at a `buffer_size`."""

import functools
import gzip
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import duckdb
import read
from splitcheck import Declined, Reader, serve

# DuckDB counts the blank lines before a row towards its length.
ROW = re.compile(rb'[\r\n]*(?:[^"\r\n]+|"[^"]*"|")+')
# Its buffer is the size that is swept, so the cases for hidden buffers of megabytes add only time.
CASES = "plain header header-lookalikes blank-lines comments preamble quotes quoted-newlines compressed crossed"


@functools.lru_cache(maxsize=1)
def shape(data: bytes) -> tuple[int, bool]:
    """The length of the longest row with its terminator, and whether any row spans lines."""
    data = gzip.decompress(data) if data.startswith(b"\x1f\x8b") else data
    rows = ROW.findall(data)
    terminator = 3 if b"\r\r\n" in data else 2 if b"\r\n" in data else 1
    return max(map(len, rows), default=0) + terminator, any(len(row.strip().splitlines()) > 1 for row in rows)


def run_job(path: str, size: int, options: dict[str, str]) -> Iterator[Any]:
    longest, spans_lines = shape(Path(path).read_bytes()) if size else (0, False)
    # A row longer than the buffer is an error, which these options may forgive. Without them, silence is a fault.
    if size < longest and any(name in options for name in read.SWITCHES):
        raise Declined("buffer_size is below the length of a row")
    try:
        yield from read.csv(path, size, options)
    except (duckdb.InternalException, duckdb.FatalException):
        # The database is now invalid, and would fail every later read.
        read.connection.cache_clear()
        raise
    except duckdb.Error as error:
        # It may give up on quoted newlines, and ask for parallel=false.
        if size < longest or (spans_lines and re.search("parallel ?= ?false", str(error))):
            raise Declined(error) from error
        raise


serve(
    {"read_csv": Reader(run_job=run_job, script=read.csv)},
    corpora=[f"csv/{case}" for case in [*CASES.split(), "small-buffers"]],
    formats=["csv"],
    options=["csv.header", "csv.skip", "csv.comment", "csv.multiline"],
    variants={
        "ignore_errors": {"ignore_errors": "true"},
        "null_padding": {"null_padding": "true"},
        "strict_mode=false": {"strict_mode": "false"},
        # Without ignore_errors, a check that the threads' ranges meet turns some repeats into errors.
        "strict_mode=false ignore_errors": {"strict_mode": "false", "ignore_errors": "true"},
    },
    lacks=["bzip2", "utf-16"],
    rows=True,
    reads_whole=True,
    vouches_for_size=True,
    option_names={"csv.header": "header", "csv.skip": "skip", "csv.comment": "comment"},
    size_setting="buffer_size",
    default_split_size=32_000_000,
    pace="process",
)
