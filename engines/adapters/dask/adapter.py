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


def csv_reader(corpora: list[str], lacks: list[str], **declaration: Any) -> Reader:
    return Reader(
        run_job=csv,
        script=read.csv,
        corpora=corpora,
        formats=["csv"],
        options=["csv.header", "csv.skip", "csv.skip-footer", "csv.comment", "encoding"],
        # Each block is parsed alone, so the width of ragged rows is a guess. Quoted newlines are a documented limit.
        lacks=["gzip", "bzip2", "quoted-newlines", "ragged-rows", *lacks],
        refuses=["empty-file"],
        rows=True,
        # The most that it picks by itself. `read_text` cuts nothing unless it is asked to.
        default_split_size=64_000_000,
        **declaration,
    )


# A block costs milliseconds, so the default run keeps to the small cases.
TEXT = ["text/lf", "text/crlf", "text/mixed", "text/bom", "text/multi-byte", "text/empty-records"]
DELIMITED = ["delimited/one-byte", "delimited/multi-byte", "delimited/self-overlapping"]
CSV = ["csv/header", "csv/header-lookalikes", "csv/blank-lines", "csv/comments", "csv/preamble"]
ODDITIES = ["bom", "utf-16", "lone-cr", "crlf", "comments", "preamble", "multi-byte", "quoted-fields", "empty-fields"]
serve(
    {
        "read_text": Reader(
            run_job=read.text,
            script=read.text,
            corpora=TEXT + DELIMITED,
            scope="anything",
            formats=["lines"],
            options=["textinputformat.record.delimiter"],
            lacks=["gzip", "bzip2", "sparse"],
            dialect={"terminators": "any", "strips-bom": False, "offset-keys": False, "projection": "whole"},
        ),
        "read_csv": csv_reader(CSV, [], scope="anything", variants={"names": {"names": "true"}}),
        # Only the crossed case has footers, and this takes the plainest of them.
        "read_csv skipfooter": csv_reader(["csv/crossed"], ODDITIES, scope="generated", needs=["footer"]),
    },
    reads_whole=True,
    size_setting="blocksize",
    min_split_size=4,
    pace="process",
)
