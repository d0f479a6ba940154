"""Runs `splitcheck check` once, on a reader that lives in this process."""

from __future__ import annotations

import contextlib
import functools
import json
import os
import shlex
import subprocess
import tempfile
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from . import _spawn
from ._binary import binary
from ._forks import Forks
from ._protocol import SetupError
from ._results import Finding, Results
from ._serve import Function, Reader
from ._traces import Traces, serve_traced

# A socket's whole path must fit in about 100 bytes.
_LONGEST_TEMPORARY_ROOT = 70


def run(reader: Function | Reader | Mapping[str, Reader], name: str, flags: list[str], fork: bool) -> Results:
    root = None if len(os.fsencode(tempfile.gettempdir())) <= _LONGEST_TEMPORARY_ROOT else "/tmp"
    with contextlib.ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="splitcheck-", dir=root)))
        config, report, output = folder / "splitcheck.toml", folder / "report.json", folder / "output"
        serve = functools.partial(serve_traced, reader, folder)
        forks = stack.enter_context(contextlib.closing(Forks(folder, serve))) if fork else None
        # Snapshots go by the subject's name, which a file can keep the same while the command changes.
        subject = "adapter:" + shlex.join(forks.command if forks else _spawn.command(folder, serve))
        config.write_text(f"[subjects.{_quoted(name)}]\nsubject = {_quoted(subject)}\n", encoding="utf-8")

        command = [binary(), "check", "--quiet", f"--config={config}", f"--report={report}", *flags]
        with output.open("wb") as file:
            process = subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=file, stderr=file)
        try:
            if forks:
                forks.serve_while(lambda: process.poll() is None)
            process.wait()
        finally:
            # When the test is interrupted, this lets splitcheck remove its children and files.
            process.terminate()
            process.wait()

        said = output.read_text(encoding="utf-8", errors="replace").strip()
        if not report.exists():
            raise SetupError(said or f"splitcheck ended with status {process.returncode}")
        return _results(process.returncode, said, json.loads(report.read_bytes()), Traces(folder))


def _quoted(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)


def _results(exit_code: int, output: str, report: dict[str, Any], traces: Traces) -> Results:
    findings = [
        Finding(
            anomaly=each["anomaly"],
            status=each["status"],
            case=each["case"],
            ranges=[(start, end) for start, end in each["ranges"]],
            split_size=each["split_size"],
            snapshot=Path(each["snapshot"]) if each["snapshot"] else None,
            traceback=traces.of(each),
        )
        for each in report["findings"]
    ]
    # The commands to type next name a subject that exists only during this run.
    commands = tuple(command for each in report["findings"] for _label, command in each["commands"])
    kept = [line for line in output.splitlines() if not line.endswith(commands)]
    return Results(exit_code, findings, "\n".join(kept), report)
