"""An adapter that uses no library, so that tests can make it misbehave."""

import os
from collections.abc import Iterator

# Keep the real standard output for replies, and send whatever is printed to standard error.
requests, replies = os.fdopen(0, "rb"), os.fdopen(os.dup(1), "wb")
os.dup2(2, 1)


def read_range(path: bytes, start: int, end: int) -> Iterator[bytes]:
    with open(path, "rb") as file:
        if start > 0:
            file.seek(start - 1)
            file.readline()
        while file.tell() < end and (line := file.readline()):
            yield line.removesuffix(b"\n")


def number(size: int = 8) -> int:
    return int.from_bytes(requests.read(size), "big")


def field() -> bytes:
    return requests.read(number(4))


def send(tag: bytes, *fields: bytes) -> None:
    replies.write(tag + b"".join(len(f).to_bytes(4, "big") + f for f in fields))


send(b"splitcheck-adapter 1\nA", b'{"reads": "ranges", "corpora": ["text"]}')
replies.flush()
while tag := requests.read(1):
    if tag == b"O":
        reader, short_reads, buffer = field(), number(), number()
        files = [(field(), number(), number()) for _ in range(number())]
        options = {field(): field() for _ in range(number())}
        continue
    path, start, end = files[number()][0], number(), number()
    try:
        for record in read_range(path, start, end):
            send(b"V", record)
        send(b"D")
    except Exception as error:  # noqa: BLE001 (any failure is a finding)
        send(b"E", type(error).__name__.encode(), ascii(error).encode())
    replies.flush()
