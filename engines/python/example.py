"""A complete splitcheck adapter. Replace the body of `read_range` with a call to your reader."""

from collections.abc import Iterator

import splitcheck


def read_range(path: str, start: int, end: int) -> Iterator[bytes]:
    with open(path, "rb") as file:
        if start > 0:
            file.seek(start - 1)
            file.readline()
        while file.tell() < end and (line := file.readline()):
            yield line.removesuffix(b"\n")


splitcheck.serve(read_range)
