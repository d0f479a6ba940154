"""pyarrow's CSV and JSON readers, as whole jobs."""

import pyarrow
import read
from splitcheck import Declined, Reader, serve

# The preamble and the first row must lie in the first block, and these say that they do not.
FIRST_BLOCK = ("header is larger than block size", "Empty CSV file or block")


def has_quoted_newline(path: str, options: dict[str, str]) -> bool:
    with pyarrow.input_stream(path) as file:
        text = file.read().decode(options.get("encoding", "latin-1"), "replace")
    lines = text.encode().splitlines()[int(options.get("csv.skip", 0)) :]
    return '"' in text and any(line.count(b'"') % 2 for line in lines)


def csv(path: str, size: int, options: dict[str, str]) -> read.Rows:
    # One block reads these well, so a shrunk input that has lost the option would be blamed.
    if size and not read.multiline(options) and has_quoted_newline(path, options):
        raise Declined("a quoted newline needs newlines_in_values")
    try:
        return (yield from read.csv(path, size, options))
    except pyarrow.ArrowInvalid as error:
        if size and any(words in str(error) for words in FIRST_BLOCK):
            raise Declined(error) from error
        raise


serve(
    {
        "csv": Reader(
            run_job=csv,
            script=read.csv,
            corpora=["csv"],
            formats=["csv"],
            options=["csv.header", "csv.skip", "csv.multiline", "encoding"],
        ),
        "json": Reader(run_job=read.ndjson, script=read.ndjson, corpora=["jsonl"], formats=["jsonl"], options=[]),
    },
    variants={"newlines_in_values": {"newlines_in_values": "true"}},
    rows=True,
    reads_whole=True,
    declines_short_sizes=True,
    refuses=["empty-file"],
    option_names={"csv.skip": "skip_rows", "csv.multiline": "newlines_in_values"},
    size_setting="block_size",
    default_split_size=1 << 20,
)
