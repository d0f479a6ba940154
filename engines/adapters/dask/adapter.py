"""Dask's `read_text` and `read_csv`, as whole jobs on the synchronous scheduler."""

from collections.abc import Generator
from typing import Any

import read
from splitcheck import Declined, Reader, serve


def csv(path: str, size: int, options: dict[str, str]) -> Generator[list[Any], None, int]:
    try:
        return (yield from read.csv(path, size, options))
    except ValueError as error:
        # Dask warns that with `skiprows` its sample is one block, which must reach the first row.
        if size and "Sample is not large enough" in str(error):
            raise Declined(error) from error
        raise


# A block costs milliseconds, so the default run keeps to the small cases.
TEXT = ["text/crlf", "text/mixed", "text/bom", "text/multi-byte"]
DELIMITED = ["delimited/one-byte", "delimited/multi-byte", "delimited/self-overlapping"]
CSV = ["csv/header", "csv/header-lookalikes", "csv/blank-lines", "csv/comments", "csv/preamble", "csv/crossed"]
serve(
    {
        "read_text": Reader(
            run_job=read.text,
            script=read.text,
            corpora=TEXT + DELIMITED,
            formats=["lines"],
            options=["textinputformat.record.delimiter"],
            lacks=["gzip", "bzip2", "sparse"],
            dialect={"terminators": "any", "strips-bom": False, "offset-keys": False, "projection": "whole"},
        ),
        "read_csv": Reader(
            run_job=csv,
            script=read.csv,
            corpora=CSV,
            formats=["csv"],
            options=["csv.header", "csv.skip", "csv.skip-footer", "csv.comment", "encoding"],
            # Quoted newlines are a documented limit, and the width of ragged rows is a guess in each block.
            lacks=["gzip", "bzip2", "quoted-newlines", "ragged-rows"],
            refuses=["empty-file"],
            variants={"names": {"names": "true"}},
            rows=True,
            # The most that it picks by itself. `read_text` cuts nothing unless it is asked to.
            default_split_size=64_000_000,
        ),
    },
    scope="anything",
    reads_whole=True,
    option_names={
        "textinputformat.record.delimiter": "linedelimiter",
        "csv.skip": "skiprows",
        "csv.skip-footer": "skipfooter",
        "csv.comment": "comment",
    },
    size_setting="blocksize",
    min_split_size=4,
    pace="process",
)
