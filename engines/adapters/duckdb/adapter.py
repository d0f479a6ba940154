"""DuckDB's `read_csv`, as whole jobs at a `buffer_size`."""

import functools
import gzip
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import read
from splitcheck import Declined, Reader, serve

# DuckDB counts the blank lines before a row towards its length.
ROW = re.compile(rb'(?=([\r\n]*(?:[^"\r\n]+|"[^"]*"|")+[\r\n]{0,3}))[\r\n]*(?:[^"\r\n]+|"[^"]*"|")+')


@functools.lru_cache(maxsize=1)
def longest_row(data: bytes) -> int:
    return max(map(len, ROW.findall(gzip.decompress(data) if data.startswith(b"\x1f\x8b") else data)), default=0)


def run_job(path: str, size: int, options: dict[str, str]) -> Iterator[Any]:
    def is_short() -> bool:
        return 0 < size < longest_row(Path(path).read_bytes())

    # A row longer than the buffer is an error, which these options may forgive. Without them, silence is a fault.
    if any(name in options for name in read.SWITCHES) and is_short():
        raise Declined("buffer_size is below the length of a row")
    try:
        yield from read.csv(path, size, options)
    except Exception as error:
        if "does not support null_padding in conjunction with quoted new lines" in str(error) or is_short():
            raise Declined(error) from error
        raise


serve(
    {"read_csv": Reader(run_job=run_job, script=read.csv)},
    corpora=["csv"],
    formats=["csv"],
    options=["csv.header", "csv.skip", "csv.comment", "csv.multiline"],
    variants={
        "ignore_errors": {"ignore_errors": "true"},
        "null_padding": {"null_padding": "true"},
        "strict_mode=false": {"strict_mode": "false"},
    },
    lacks=["bzip2", "utf-16"],
    rows=True,
    reads_whole=True,
    vouches_for_size=True,
    size_setting="buffer_size",
    default_split_size=32_000_000,
    pace="process",
)
