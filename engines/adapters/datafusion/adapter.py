"""DataFusion's file scans, as whole jobs."""

from collections.abc import Callable
from typing import Any

import read
from datafusion import SessionConfig, SessionContext
from splitcheck import Reader, serve

DELIMITER = "textinputformat.record.delimiter"
# All but `zero-dictionary-offsets`, whose footer it rejects however the file is cut.
PARQUET = [
    *(f"{kind}-groups" for kind in ("two", "tiny", "uneven", "empty")),
    *(f"{kind}-offsets" for kind in ("absent", "zero", "late", "stale")),
    *("no-rows", "nested", "codecs", "padding", "indexes", "one-large-group"),
]


def reader(job: Callable[..., read.Rows], **declaration: Any) -> Reader:
    return Reader(run_job=job, script=job, **declaration)


def smallest_cut_file() -> int:
    """By default a file of this size is cut, into a range for each core. It differs between releases."""
    context = SessionContext(SessionConfig().with_information_schema(True))
    return int(context.sql("SHOW datafusion.optimizer.repartition_file_min_size").to_pydict()["value"][0])


serve(
    {
        "csv": reader(
            read.csv,
            corpora=["csv"],
            formats=["csv"],
            options=["csv.header", "csv.comment", "csv.multiline"],
            unsplittable=["gzip", "bzip2", "quoted-newlines"],
            rows=True,
        ),
        # A terminator is one byte. Empty rows are skipped, so it is held to its own unsplit read.
        "csv terminator": reader(
            read.terminated, corpora=["delimited/one-byte"], scope="generated", options=[DELIMITER]
        ),
        "json": reader(
            read.ndjson,
            corpora=["jsonl"],
            formats=["jsonl"],
            options=[],
            unsplittable=["gzip", "bzip2"],
            lacks=["bom"],
            rows=True,
        ),
        "parquet": reader(
            read.parquet, corpora=[f"parquet/{case}" for case in PARQUET], formats=["parquet"], rows=True
        ),
    },
    reads_whole=True,
    unordered=True,
    size_unit="count",
    option_names={"csv.header": "has_header", "csv.comment": "comment", DELIMITER: "terminator"},
    size_setting="target_partitions",
    default_split_size=smallest_cut_file(),
)
