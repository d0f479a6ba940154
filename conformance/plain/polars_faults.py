"""Asserts each fault of docs/results/polars.md with Polars alone, at its default sizes. It fails once one is fixed."""

from typing import Any

import polars

# A name, a row, the end of the file, options, the most rows that are read rightly, and the error with one more.
FAULTS: list[tuple[str, bytes, bytes, dict[str, Any], int, str]] = [
    ("unterminated last comment", b"aaaaa,b\n", b"#c", {"comment_prefix": "#"}, 4095, "CSV malformed"),
]


def count(data: bytes, options: dict[str, Any]) -> Any:
    try:
        return polars.scan_csv(data, has_header=False, infer_schema=False, **options).collect().height
    except polars.exceptions.ComputeError as error:
        return str(error)


for name, row, end, options, most, message in FAULTS:
    assert count(row * most + end, options) == most, name
    assert message in str(count(row * (most + 1) + end, options)), name
    print(f"confirmed: {name}")
