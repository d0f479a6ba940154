"""Shows each fault of docs/results/pyarrow.md with pyarrow alone, and fails if one has gone."""

# mypy: disable-error-code="import-not-found, import-untyped"

import io
import multiprocessing
from concurrent.futures.process import BrokenProcessPool, ProcessPoolExecutor
from typing import Any

import pyarrow.csv
import pyarrow.json

# The name, the reader, the file, the block size, and the column `v` whole and then cut.
FAULTS = [
    ("quoted CRLF", "csv", 'k,v\n4,"h\r\nx"\n', 9, ["h\r\nx"], ["h\rx"]),
    ("mark, error", "json", '\ufeff{"v":"0"}\n{"v":"1"}\n', 22, ["0", "1"], "ArrowInvalid"),
    ("mark, abort", "json", '\ufeff\n{"v":""}\n{"v":"e"}\n{"v":"gi"}\n{"v":""}\n', 7, ["", "e", "gi", ""], "abort"),
]


def read(kind: str, text: str, block_size: int) -> Any:
    module = getattr(pyarrow, kind)
    settings = module.ReadOptions(block_size=block_size), module.ParseOptions(newlines_in_values=True)
    try:
        return getattr(module, f"read_{kind}")(io.BytesIO(text.encode()), *settings)["v"].to_pylist()
    except pyarrow.ArrowInvalid:
        return "ArrowInvalid"


def read_in_child(kind: str, text: str, block_size: int) -> Any:
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        try:
            return pool.submit(read, kind, text, block_size).result()
        except BrokenProcessPool:
            return "abort"


if __name__ == "__main__":
    for name, kind, text, block_size, whole, cut in FAULTS:
        got = read(kind, text, 1 << 20), read_in_child(kind, text, block_size)
        assert got == (whole, cut), (name, got)
        print("confirmed:", name)
