"""Serves a reader from new interpreters, for libraries whose threads do not survive a fork."""

from __future__ import annotations

import os
import pickle
import sys
from collections.abc import Callable
from pathlib import Path

from ._protocol import SetupError

_PROGRAM = """\
import os, pickle, sys
with open(sys.argv[1], "rb") as file:
    folder, sys.path[:] = pickle.load(file)
    os.chdir(folder)
    serve = pickle.load(file)
serve()
"""


def command(folder: Path, serve: Callable[[], None]) -> list[str]:
    """A command that runs `serve` with this process's import path and working folder."""
    try:
        pickled = pickle.dumps((os.getcwd(), sys.path)) + pickle.dumps(serve)
    except (pickle.PicklingError, AttributeError, TypeError) as cause:
        raise SetupError(
            f"fork=False needs a reader that can be pickled, such as a module's function or a partial of one: {cause}"
        ) from None
    (folder / "reader.pickle").write_bytes(pickled)
    return [sys.executable, "-c", _PROGRAM, str(folder / "reader.pickle")]
