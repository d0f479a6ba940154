"""Reads a file with DuckDB alone."""

import functools
import gzip
import itertools
from collections.abc import Iterator
from csv import reader
from typing import Any

import duckdb

SWITCHES = ("ignore_errors", "null_padding", "strict_mode")


@functools.cache
def connection() -> Any:
    # One thread cuts the file where several would, and costs less.
    offline = {"autoinstall_known_extensions": False, "autoload_known_extensions": False}
    return duckdb.connect(config={"threads": 1, **offline})


def width(path: str, skip: int, comment: str | None) -> int:
    """The number of fields in the first row. DuckDB's sniffer would guess by the buffer's size."""
    with (gzip.open if path.endswith(".gz") else open)(path, "rt", encoding="utf-8-sig", errors="replace") as file:
        lines = (line[:65536] for line in itertools.islice(file, skip, None))
        rows = reader(line for line in lines if not (comment and line.startswith(comment)))
        return len(next(filter(None, rows), [""]))


def quoted(text: str) -> str:
    return "'" + text.replace("'", "''") + "'"


def csv(path: str, size: int, options: dict[str, str]) -> Iterator[Any]:
    skip, comment = int(options.get("csv.skip", 0)), options.get("csv.comment")
    settings = {
        "auto_detect": "false",
        "columns": {f"c{index}": "text" for index in range(width(path, skip, comment))},
        "escape": quoted('"'),
        "header": options.get("csv.header", "false"),
        "skip": skip,
        **({"comment": quoted(comment)} if comment else {}),
        **({"buffer_size": size} if size else {"parallel": "false"}),
        **{name: options[name] for name in SWITCHES if name in options},
    }
    arguments = ", ".join(f"{name} = {value}" for name, value in settings.items())
    yield from connection().execute(f"FROM read_csv({quoted(path)}, {arguments})").fetchall()
