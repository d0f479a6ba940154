"""Where a reader was when it failed: noted in a folder by the process that serves it, and read by the test."""

from __future__ import annotations

import faulthandler
import itertools
import json
import os
import resource
import sys
import threading
import time
import traceback
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from ._serve import MAX_MESSAGE, Function, Reader, _answer, converse, standard_pipes

_PACKAGE = os.path.dirname(__file__) + os.sep
_HEADING = "Traceback (most recent call last):\n"
_WATCH_SECONDS = 0.1


def serve_traced(reader: Function | Reader | Mapping[str, Reader], folder: Path) -> None:
    """As `serve`, leaving notes for `Traces`."""
    pipes = standard_pipes()
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    with open(folder / f"{os.getpid()}.crash", "w") as crash:
        faulthandler.enable(crash, all_threads=False)
        notes = _Notes(folder / f"{os.getpid()}.notes")
        threading.Thread(target=notes.watch, args=[threading.get_ident()], daemon=True).start()
        try:
            converse(pipes, reader, {}, notes.error)
        except BaseException as error:
            # Such as `sys.exit` or `pytest.fail`, which end the process.
            crash.write(_frames(error) + "".join(traceback.format_exception_only(error)))
            raise


def _frames(error: BaseException) -> str:
    """The traceback from the reader's first frame on, with its causes but not its last line."""
    trace = error.__traceback__
    while trace and trace.tb_frame.f_code.co_filename.startswith(_PACKAGE):
        trace = trace.tb_next
    lines = traceback.format_exception(type(error), error, trace)
    return "".join(lines).removesuffix("".join(traceback.format_exception_only(error)))


class _Notes:
    def __init__(self, path: Path) -> None:
        self._file = os.open(path, os.O_WRONLY | os.O_CREAT | os.O_APPEND, 0o600)
        self._frames: dict[tuple[Any, ...], str] = {}
        self._latest: dict[tuple[str, str], str] = {}

    def _write(self, **note: Any) -> None:
        os.write(self._file, json.dumps({"time": time.time(), **note}).encode() + b"\n")

    def error(self, error: Exception) -> None:
        """A reader may fail in every read, so each stack is formatted only once."""
        kind, message = type(error).__name__, str(error)[:MAX_MESSAGE]
        stack = (kind, *((frame.f_code, line) for frame, line in traceback.walk_tb(error.__traceback__)))
        if stack not in self._frames:
            self._frames[stack] = _frames(error)
        if self._latest.get((kind, message)) is not (frames := self._frames[stack]):
            self._latest[kind, message] = frames
            self._write(kind=kind, message=message, frames=frames)

    def watch(self, thread: int) -> None:
        """Notes the stack of a read that goes on, since a process that hangs is killed without warning."""
        watched, ticks = None, 0
        while True:
            time.sleep(_WATCH_SECONDS)
            stack = list(traceback.walk_stack(sys._current_frames()[thread]))
            read = next((frame for frame, _ in stack if frame.f_code is _answer.__code__), None)
            watched, ticks = read, ticks + 1 if read and read is watched else 0
            own = list(itertools.takewhile(lambda each: not each[0].f_code.co_filename.startswith(_PACKAGE), stack))
            if own and ticks.bit_count() == 1:
                self._write(ticks=ticks, frames="".join(traceback.StackSummary.extract(reversed(own)).format()))


class Traces:
    """The notes of every process that served in one run."""

    def __init__(self, folder: Path) -> None:
        # What follows the last line end was cut short by a kill.
        lines = (line for path in folder.glob("*.notes") for line in path.read_bytes().split(b"\n")[:-1])
        self._notes = sorted(map(json.loads, lines), key=lambda note: note["time"])
        self._crashes = sorted((path for path in folder.glob("*.crash") if path.stat().st_size), key=os.path.getmtime)

    def of(self, finding: Mapping[str, Any]) -> str | None:
        """The traceback for a finding of the JSON report. A witness is run last, so later notes are preferred."""
        reads = (finding["witness"] or {}).get("reads", [])
        if not (failure := next((read["failure"] for read in reads if read["failure"]), None)):
            return None
        if errors := [note for note in reversed(self._notes) if note.get("kind") == failure["class"]]:
            note = next((note for note in errors if note["message"] == failure["message"]), errors[0])
            return f"{note['frames']}{note['kind']}: {note['message']}"
        if failure["anomaly"] == "hang" and (waits := [note for note in self._notes if "ticks" in note]):
            return _HEADING + str(max(waits, key=lambda note: note["ticks"])["frames"]).rstrip()
        if failure["anomaly"] == "crash" and self._crashes:
            lines = self._crashes[-1].read_text(errors="replace").splitlines()
            return "\n".join(itertools.takewhile(lambda line: _PACKAGE not in line, lines))
        return None
