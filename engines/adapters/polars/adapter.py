"""Polars' `scan_csv` and `scan_ndjson`, as whole jobs at a read size."""

import read
from splitcheck import Reader, serve

serve(
    {
        "scan_csv": Reader(
            run_job=read.csv,
            script=read.csv,
            corpora=["csv"],
            formats=["csv"],
            options=["csv.header", "csv.skip", "csv.comment", "csv.multiline"],
            size_setting="POLARS_FORCE_CSV_INFER_READ_SIZE",
        ),
        "scan_ndjson": Reader(
            run_job=read.ndjson,
            script=read.ndjson,
            corpora=["jsonl"],
            formats=["jsonl"],
            options=[],
            size_setting="POLARS_FORCE_NDJSON_READ_SIZE",
        ),
    },
    # A line ends at LF, and a lone CR is data.
    lacks=["bzip2", "utf-16", "lone-cr"],
    rows=True,
    # The first read. Later ones grow to 512 KiB.
    default_split_size=32 * 1024,
    pace="engine",
)
