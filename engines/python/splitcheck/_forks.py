"""Serves a reader from forks of this process, which have its closures and fixtures but cannot harm it."""

from __future__ import annotations

import contextlib
import gc
import os
import select
import signal
import socket
import sys
import tempfile
import traceback
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import NoReturn

TICK = 0.01


class Forks:
    """Answers each relay that splitcheck starts with a fork that runs `serve` on the relay's streams."""

    def __init__(self, folder: Path, serve: Callable[[], None]) -> None:
        address = str(folder / "socket")
        self.command = [sys.executable, "-I", "-S", str(Path(__file__).with_name("_relay.py")), address]
        self._serve = serve
        self._relays: dict[int, socket.socket] = {}
        self._listener = socket.socket(socket.AF_UNIX)
        self._listener.bind(address)
        self._listener.listen(socket.SOMAXCONN)

    def serve_while(self, is_running: Callable[[], bool]) -> None:
        waiting = select.poll()
        waiting.register(self._listener, select.POLLIN)
        while is_running():
            if waiting.poll(TICK * 1000):
                self._answer(self._listener.accept()[0])
            for child in list(self._relays):
                self._reap(child, os.WNOHANG)

    def close(self) -> None:
        self._listener.close()
        for child in list(self._relays):
            os.kill(child, signal.SIGKILL)
            self._reap(child, 0)

    def _reap(self, child: int, options: int) -> None:
        ended, status = os.waitpid(child, options)
        if ended:
            # If splitcheck ended the fork, it ended the relay too.
            with self._relays.pop(child) as relay, contextlib.suppress(OSError):
                relay.sendall(b"%d" % os.waitstatus_to_exitcode(status))

    def _answer(self, relay: socket.socket) -> None:
        message, streams, _flags, _address = socket.recv_fds(relay, 8192, 3)
        if not message:
            relay.close()
            return
        with warnings.catch_warnings():
            # Python warns of any fork beside a thread. A hang's message says what to do if one does harm.
            warnings.simplefilter("ignore", DeprecationWarning)
            child = os.fork()
        self._relays[child] = relay
        if child == 0:
            self._stand_behind(message, streams)
        for stream in streams:
            os.close(stream)

    def _stand_behind(self, message: bytes, streams: list[int]) -> NoReturn:
        """Runs in the fork, and never returns to the test or runs its clean-ups."""
        status = 1
        try:
            gc.freeze()
            for inherited in [self._listener, *self._relays.values()]:
                inherited.close()
            for number, stream in enumerate(streams):
                os.dup2(stream, number)
                os.close(stream)
            # The test's own streams are kept, since freeing them would flush them a second time.
            _kept = sys.stdin, sys.stdout, sys.stderr
            sys.stdout = sys.stderr = os.fdopen(2, "w", buffering=1, errors="backslashreplace", closefd=False)
            group, scratch = message.split(b" ", 1)
            # splitcheck kills, and meters the reads of, the relay's whole process group.
            os.setpgid(0, int(group))
            os.environ["TMPDIR"] = tempfile.tempdir = os.fsdecode(scratch)
            self._serve()
            status = 0
        except SystemExit as leaving:
            status = leaving.code if isinstance(leaving.code, int) else 1
        except BaseException:  # noqa: BLE001 (nothing may unwind into the test)
            traceback.print_exc()
        finally:
            os._exit(status)
