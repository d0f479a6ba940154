"""Asserts each fault of docs/results/duckdb.md with DuckDB alone. It fails once one is fixed."""

import tempfile
from pathlib import Path
from typing import Any, NamedTuple

import duckdb

DEFAULT_BUFFER_SIZE = 32_000_000
GIVES_UP = "does not support a full read"
TOO_FEW = "Expected Number of Columns: 2 Found: 1"


class Fault(NamedTuple):
    name: str
    data: bytes
    setting: str
    size: int
    # Rows with their fields joined by "|". For an error, `got` is a part of its message.
    expected: list[str]
    got: list[str] | str
    # The offset to move to the end of the default buffer, if the fault shows there.
    edge: int | None = None
    columns: int = 2


COMMENT, IGNORE, LENIENT = "comment = '#'", "ignore_errors = true", "strict_mode = false"
FAULTS = [
    Fault("quotes", b'c\r\n"dv"""\r\n"hr,"\r\ni\r\n', "", 10, ["c", 'dv"', "hr,", "i"], ["c", 'dv"', "hr,"], 10, 1),
    Fault("quote in a comment", b'0,a\n#9,"z\n1,b\n2,c\n', COMMENT, 6, ["0|a", "1|b", "2|c"], ["0|a", "2|c"], 6),
    Fault("short last row", b"6,j\nk", "null_padding = true", 4, ["6|j", "k|"], ["6|j"], 4),
    Fault("long last row", b"a,b\nc,d\neeeeeeeee,f\n", "", 8, ["a|b", "c|d", "eeeeeeeee|f"], ["a|b", "c|d"]),
    Fault("blank line, last row", b"7,k\n\n9,", "", 4, ["7|k", "9|"], ["7|k", "9|", "9|"], 4),
    Fault(
        "blank line, ignored", b"0,x\n1,z\n\n2,k\n", IGNORE, 8, ["0|x", "1|z", "2|k"], ["0|x", "1|z", "2|k", "2|k"], 8
    ),
    Fault(
        "CR CR LF, repeated",
        b"0,c\r\r\n1,d\r\r\n2,e\r\r\n",
        f"{LENIENT}, {IGNORE}, new_line = '\\n'",
        10,
        ["0|c", "1|d", "2|e"],
        ["0|c", "1|d", "2|e", "2|e"],
    ),
    Fault("blank line", b"0,x\n1,z\n\n2,k\n", "", 8, ["0|x", "1|z", "2|k"], GIVES_UP, 8),
    Fault(
        "quoted newline",
        b'3,"g\n7,x"\n6,"ji\n7,x"\n',
        IGNORE,
        15,
        ["3|g\n7,x", "6|ji\n7,x"],
        ["3|g\n7,x", "6|ji\n7,x", '7|x"'],
        15,
    ),
    Fault("blank CRLF, padded", b"3,g\r\n\r\n", "null_padding = true", 5, ["3|g"], ["3|g", "|"], 5),
    Fault("blank CRLF", b"3,g\r\n\r\n", "", 5, ["3|g"], TOO_FEW, 5),
    # In these two it is the unsplit read that is wrong.
    Fault("CR CR LF", b"0,c\r\r\n1,d\r\r\n", LENIENT, 7, ["0|c", "\n1|d"], ["0|c", "1|d"]),
    Fault("CR after CRLF", b"0,c\r\n1,d\r2,e\r", LENIENT, 9, ["0|c", "1|d", "|e"], ["0|c", "1|d", "2|e"]),
    Fault("comment as last field", b"id,name\n0,#py\n1,#kw\n", COMMENT, 10, ["id|name", "0|", "1|"], TOO_FEW, 10),
]


def read(fault: Fault, data: bytes, cut: str) -> Any:
    columns = {f"c{index}": "text" for index in range(fault.columns)}
    settings = f"auto_detect = false, header = false, escape = '\"', columns = {columns}, {cut}"
    settings += f", {fault.setting}" if fault.setting else ""
    with tempfile.TemporaryDirectory() as folder, duckdb.connect(config={"autoinstall_known_extensions": False}) as db:
        path = Path(folder, "input.csv")
        path.write_bytes(data)
        try:
            rows = db.execute(f"FROM read_csv('{path}', {settings}) WHERE c0 IS NULL OR c0 NOT LIKE 'pp%'").fetchall()
        except duckdb.Error as error:
            return fault.got if isinstance(fault.got, str) and fault.got in str(error) else str(error)
    return ["|".join(field or "" for field in row) for row in rows]


def padding(fault: Fault, length: int) -> bytes:
    end = b",p" * (fault.columns - 1) + (b"\r\n" if b"\r\n" in fault.data else b"\n")
    return end.rjust(1000, b"p") * (length // 1000 - 1) + end.rjust(1000 + length % 1000, b"p")


for fault in FAULTS:
    assert (rows := read(fault, fault.data, "parallel = false")) == fault.expected, (fault.name, rows)
    assert (rows := read(fault, fault.data, f"buffer_size = {fault.size}")) == fault.got, (fault.name, rows)
    if fault.edge:
        padded = padding(fault, DEFAULT_BUFFER_SIZE - fault.edge) + fault.data
        assert read(fault, padded, f"parallel = false, buffer_size = {len(padded)}") == fault.expected, fault.name
        assert read(fault, padded, "parallel = true") != fault.expected, fault.name
    print(f"confirmed{' at the default size too' if fault.edge else ''}: {fault.name}")
