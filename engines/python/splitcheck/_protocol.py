"""The bytes of the protocol that docs/adapters.md describes: requests in, replies out."""

from __future__ import annotations

import os
import struct
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, BinaryIO

_head = struct.Struct(">cI").pack
_length = struct.Struct(">I").pack
_NULL = b"\xff\xff\xff\xff"


@dataclass(frozen=True)
class Keyed:
    """A record with a key. An integer key is a position, such as an offset."""

    key: bytes | str | int
    value: bytes | str


@dataclass(frozen=True)
class Pieces:
    """Among a job's records: how many pieces it read. This is its sign of having cut the file."""

    count: int


@dataclass(frozen=True)
class Tail:
    """Among the records of a read that was asked to hand over: the range that it gave up."""

    start: int
    end: int


class Declined(Exception):
    """The reader does not take this split size, which is counted and is no finding."""


class SetupError(Exception):
    """The check cannot be made. The message tells the user what to do."""


def _bytes(value: Any) -> bytes:
    if isinstance(value, (bytes, bytearray, memoryview)):
        return bytes(value)
    # This gives back the very bytes that a reader decoded with the same handler.
    return str(value).encode(errors="surrogateescape")


def _field(value: Any) -> bytes:
    if value is None:
        return _NULL
    data = value if type(value) is bytes else _bytes(value)
    return _length(len(data)) + data


def _number(value: int) -> bytes:
    return value.to_bytes(8, "big", signed=True)


class Connection:
    """The two pipes to splitcheck."""

    def __init__(self, requests: BinaryIO, replies: BinaryIO) -> None:
        self.read, self.write, self.flush = requests.read, replies.write, replies.flush

    def number(self) -> int:
        return int.from_bytes(self.read(8), "big")

    def field(self) -> bytes:
        return self.read(int.from_bytes(self.read(4), "big"))

    def opening(self) -> tuple[str, list[str], dict[str, str]]:
        """The reader's name, the paths and the options of an open request."""
        reader, _short_reads, _buffer = self.field().decode(), self.number(), self.number()
        files = [(self.field(), self.number(), self.number()) for _ in range(self.number())]
        options = {self.field().decode(): self.field().decode() for _ in range(self.number())}
        return reader, [os.fsdecode(path) for path, _length, _sparse in files], options

    def send(self, tag: bytes, *fields: bytes | str | int) -> None:
        self.write(tag + b"".join(_number(f) if isinstance(f, int) else _field(f) for f in fields))

    def send_records(self, records: Iterable[Any]) -> int:
        """Returns how many pieces the records say that they came in."""
        write, pieces = self.write, 0
        for record in records:
            if type(record) is bytes:
                write(_head(b"V", len(record)) + record)
            elif isinstance(record, (list, tuple)):
                write(b"F" + _number(len(record)) + b"".join(map(_field, record)))
            elif isinstance(record, (str, bytes, bytearray, memoryview)):
                write(b"V" + _field(record))
            elif isinstance(record, Keyed):
                self.send(b"P" if isinstance(record.key, int) else b"K", record.key, record.value)
            elif isinstance(record, Pieces):
                pieces += record.count
            elif isinstance(record, Tail):
                self.send(b"G", record.start, record.end)
            else:
                kind = type(record).__name__
                raise SetupError(f"a reader yields bytes, text, or rows as lists or tuples, not {kind}")
        return pieces
