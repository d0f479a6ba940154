"""Shows each fault of docs/results/dask.md with Dask alone, and fails if one has gone."""

# mypy: disable-error-code="import-not-found, import-untyped"

import tempfile
from pathlib import Path
from typing import Any

import dask.bag
import dask.dataframe

ONE, THREE, FIVE = ["1", "2"], ["3", "4"], ["5", "6"]
FOOTER = {"skipfooter": 1, "engine": "python"}
# The name, the file, its settings and blocksize, and what it gives whole and then cut.
FAULTS: list[tuple[str, str, dict[str, Any], int, Any, Any]] = [
    ("row like the header", "a,b\n1,2\na,bc\n3,4\n", {}, 5, [ONE, ["a", "bc"], THREE], [ONE, THREE]),
    ("blank first line", "\na,b\n1,2\n3,4\n5,6\n", {}, 8, [ONE, THREE, FIVE], [[*ONE, "", ""], ["", "", *FIVE]]),
    ("CR line ends", "a,b\r1,2\r", {}, 4, [ONE], [ONE, ONE]),
    ("overlapping delimiter", "abc|||de", {"linedelimiter": "||"}, 4, ["abc||", "|de"], ["abc||", "de"]),
    ("footer", "a,b\n1,2\n3,4\nend,x\n", FOOTER, 4, [ONE, THREE], [ONE, THREE, ["end", "x"]]),
    ("late header", "\n\n\n\n\na,b\n1,2\n", {"header": 0, "names": ["x", "y"]}, 4, [ONE], [["a", "b"], ONE]),
    ("CRLF delimiter", "a\r\nb\r\n", {"linedelimiter": "\r\n"}, 3, ["a\r\n", "b\r\n"], ["a\r\r\n", "b\r\r\n"]),
    ("last delimiter", "a|b|", {"linedelimiter": "|"}, 2, ["a|", "b|", ""], ["a|", "b|"]),
    ("later mark", "1,2\n3,4\n\ufeff5,6\n", {"header": None}, 7, [ONE, THREE, ["\ufeff5", "6"]], [ONE, THREE, FIVE]),
    ("block with no row", "1,2\n3,456789\n", {"header": None}, 6, [ONE, ["3", "456789"]], "EmptyDataError"),
]


def read(path: Path, blocksize: int | None, settings: dict[str, Any]) -> Any:
    try:
        if "linedelimiter" in settings:
            return dask.bag.read_text(str(path), blocksize, **settings).compute(scheduler="sync")
        frame = dask.dataframe.read_csv(str(path), blocksize=blocksize, dtype=str, **settings)
        return frame.compute(scheduler="sync").fillna("").to_numpy().tolist()
    except (ValueError, IndexError) as error:
        return type(error).__name__


with tempfile.TemporaryDirectory() as folder:
    for index, (name, text, settings, blocksize, whole, cut) in enumerate(FAULTS):
        path = Path(folder, f"{index}.csv")
        path.write_bytes(text.encode())
        got = read(path, None, settings), read(path, blocksize, settings)
        assert got == (whole, cut), (name, got)
        print("confirmed:", name)
