"""The smallest engine: it shows that a folder is all that one needs."""

import splitcheck
from more_itertools import consume


def read_range(path, start, end):
    with open(path, "rb") as file:
        file.seek(max(0, start - 1))
        consume(file, 1 if start > 0 else 0)
        while file.tell() < end and (line := file.readline()):
            yield line


splitcheck.serve(read_range)
