"""Answers splitcheck's requests by calling a reader's functions."""

from __future__ import annotations

import inspect
import json
import os
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any

from ._protocol import Connection, Declined, Pieces, SetupError
from ._script import template_of

Function = Callable[..., Iterable[Any]]
MAX_MESSAGE = 2000


class Reader:
    """A reader's functions, and its declaration as keywords with `_` for `-`.

    Each function yields bytes, text or rows. One that has a parameter named `options` is given
    the input's options too.

    - `read_range(path, start, end)`: the records that a range owns.
    - `split(path, size)`: the file's splits, each as `(start, end)` or `(start, end, token)`.
    - `read_token(token)`: the records of a split that has a token.
    - `hand_over(path, start, end, after, at)`: as `read_range`, with a `Tail` if it gives one up.
    - `run_job(path, size)`: the records of a whole job at a split size, with its `Pieces`, or it may
      return their number.
    - `write(folder, records)`: writes pairs of key and value in the reader's own format.

    `script` is a function like `run_job` that needs nothing of splitcheck, for `replay --emit-script`.
    """

    def __init__(
        self,
        read_range: Function | None = None,
        *,
        split: Function | None = None,
        read_token: Function | None = None,
        hand_over: Function | None = None,
        run_job: Function | None = None,
        write: Callable[..., Any] | None = None,
        script: Function | None = None,
        **declaration: Any,
    ) -> None:
        given = {b"R": read_range, b"S": split, b"T": read_token, b"H": hand_over, b"J": run_job, b"W": write}
        self._functions = {tag: (f, _takes_options(f)) for tag, f in given.items() if f is not None}
        implied = {
            "reads": "splits" if split else "jobs" if run_job and not read_range else "ranges",
            "confirms_by_jobs": run_job is not None,
            "hands_over": hand_over is not None,
            "writes": write is not None,
            **({"template": template_of(script)} if script else {}),
        }
        self.implied = _with_hyphens(implied)
        self.declaration = _with_hyphens(declaration)

    def call(self, request: bytes, options: dict[str, str], *arguments: Any) -> Any:
        if request not in self._functions:
            raise SetupError(f"the reader has no function for the request {request.decode()}")
        function, takes_options = self._functions[request]
        return function(*arguments, options=options) if takes_options else function(*arguments)


def _takes_options(function: Callable[..., Any]) -> bool:
    try:
        return "options" in inspect.signature(function).parameters
    except ValueError:  # A native function need not have a signature.
        return False


def _with_hyphens(keywords: dict[str, Any]) -> dict[str, Any]:
    return {key.replace("_", "-"): value for key, value in keywords.items()}


def serve(reader: Function | Reader | Mapping[str, Reader], **declaration: Any) -> None:
    """Serves `read_range(path, start, end)`, a `Reader`, or several by name, until splitcheck has finished.

    The keywords are a declaration that all of them share.
    """
    converse(standard_pipes(), reader, declaration)


def standard_pipes() -> Connection:
    """Takes standard input and output for the protocol."""
    replies = os.fdopen(os.dup(1), "wb")
    # What a reader prints goes to standard error, and it cannot take the requests for its own input.
    sys.stdout.flush()
    os.dup2(2, 1)
    requests = os.fdopen(os.dup(0), "rb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    return Connection(requests, replies)


def converse(
    pipes: Connection,
    reader: Function | Reader | Mapping[str, Reader],
    shared: dict[str, Any],
    on_error: Callable[[Exception], None] = lambda _: None,
) -> None:
    def declared(each: Reader) -> dict[str, Any]:
        return {**each.implied, **_with_hyphens(shared), **each.declaration}

    if isinstance(reader, Mapping):
        readers, greeting = reader, {"readers": {name: declared(each) for name, each in reader.items()}}
    else:
        readers = {"": reader if isinstance(reader, Reader) else Reader(reader)}
        greeting = declared(readers[""])
    pipes.send(b"splitcheck-adapter 1\nA", json.dumps(greeting))
    pipes.flush()
    while request := pipes.read(1):
        if request == b"O":
            name, paths, options = pipes.opening()
            opened = readers.get(name)
            continue
        try:
            if opened is None:
                raise SetupError(f"the adapter has no reader named {name!r}")
            _answer(pipes, request, opened, paths, options)
            pipes.send(b"D")
        except Declined as declined:
            pipes.send(b"Q", _message(declined))
        except SetupError as error:
            pipes.send(b"X", _message(error))
        except Exception as error:  # noqa: BLE001 (any failure is a finding)
            on_error(error)
            pipes.send(b"C" if isinstance(error, MemoryError) else b"E", type(error).__name__, _message(error))
        pipes.flush()


def _message(error: BaseException) -> bytes:
    return str(error)[:MAX_MESSAGE].encode(errors="backslashreplace")


def _with_pieces(job: Any) -> Iterator[Any]:
    yield Pieces((yield from job) or 0)


def _answer(pipes: Connection, request: bytes, reader: Reader, paths: list[str], options: dict[str, str]) -> None:
    """A request's fields are all read before the reader is called, to keep our place in the stream."""
    number = pipes.number
    if request == b"R":
        pipes.send_records(reader.call(request, options, paths[number()], number(), number()))
    elif request == b"H":
        pipes.send_records(reader.call(request, options, paths[0], number(), number(), number(), number()))
    elif request == b"T":
        pipes.send_records(reader.call(request, options, pipes.field()))
    elif request == b"J":
        size = number()
        pipes.send(
            b"N", sum(pipes.send_records(_with_pieces(reader.call(request, options, path, size))) for path in paths)
        )
    elif request == b"S":
        size = number()
        for index, path in enumerate(paths):
            for start, end, *token in reader.call(request, options, path, size):
                pipes.send(b"S", token[0] if token else b"", 1, index, start, end)
    else:
        folder = os.fsdecode(pipes.field())
        reader.call(request, options, folder, [(pipes.field(), pipes.field()) for _ in range(number())])
