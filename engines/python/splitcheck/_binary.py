"""Finds the `splitcheck` command, which does all the judging."""

from __future__ import annotations

import os
import shutil
import sysconfig
from pathlib import Path

from ._protocol import SetupError

VARIABLE = "SPLITCHECK_BINARY"


def binary() -> str:
    """The command that was installed with this module, or else the one that the variable names."""
    folders = [
        sysconfig.get_path("scripts"),
        sysconfig.get_path("scripts", sysconfig.get_preferred_scheme("user")),
        str(Path(__file__).parent.parent / "bin"),  # pip install --target
    ]
    if installed := shutil.which("splitcheck", path=os.pathsep.join(folders)):
        return installed
    if not (named := os.environ.get(VARIABLE)):
        raise SetupError(
            f"there is no `splitcheck` command in {folders[0]}; install the splitcheck-harness wheel "
            f"for this platform, or set {VARIABLE} to the command's path"
        )
    if not (found := shutil.which(named)):
        raise SetupError(f"{VARIABLE} is {named}, which is not a program that can be run")
    return found
