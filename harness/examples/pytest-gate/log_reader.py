"""The reader under test. A range owns the lines that start in it."""

from collections.abc import Iterator


def read_range(path: str, start: int, end: int) -> Iterator[bytes]:
    with open(path, "rb") as file:
        if start > 0:
            file.seek(start - 1)
            file.readline()
        while file.tell() < end and (line := file.readline()):
            yield line.removesuffix(b"\n")
