"""Polars' `scan_csv` and `scan_ndjson`, as whole jobs at a read size."""

import read
from splitcheck import Reader, serve

# The cases of megabytes are left to --corpus, since each row passes through Python.
SHARED = ["plain", "blank-lines", "compressed", "crossed", "small-buffers", "round-batches"]
CSV = [*SHARED, "header", "header-lookalikes", "quotes", "quoted-newlines", "options-at-edges"]

serve(
    {
        "scan_csv": Reader(
            run_job=read.csv,
            script=read.csv,
            corpora=[f"csv/{case}" for case in CSV],
            formats=["csv"],
            options=["csv.header", "csv.skip", "csv.comment", "csv.multiline"],
            # A blank first line is taken for a row of one column.
            refuses=["empty-records"],
            # It looks for a byte order mark in its first read alone.
            min_split_size=3,
            size_setting="POLARS_FORCE_CSV_INFER_READ_SIZE",
        ),
        "scan_ndjson": Reader(
            run_job=read.ndjson,
            script=read.ndjson,
            corpora=[f"jsonl/{case}" for case in [*SHARED, "lookalikes"]],
            formats=["jsonl"],
            options=[],
            refuses=["bom"],
            size_setting="POLARS_FORCE_NDJSON_READ_SIZE",
        ),
    },
    # A line ends at LF, and a lone CR is data.
    lacks=["bzip2", "utf-16", "lone-cr"],
    option_names={"csv.header": "has_header", "csv.skip": "skip_lines", "csv.comment": "comment_prefix"},
    rows=True,
    # The first read. Later ones grow to 512 KiB.
    default_split_size=32 * 1024,
    pace="engine",
)
