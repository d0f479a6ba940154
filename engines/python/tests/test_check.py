"""The assertion, against the command that SPLITCHECK_BINARY names."""

import functools
import os
import shutil
import signal
import subprocess
import sys
import time
import unittest
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import pytest
import splitcheck

LIBRARY = Path(__file__).parents[1]
EXAMPLE = LIBRARY.parents[1] / "harness/examples/pytest-gate"


def lines(path: str, start: int, end: int) -> Iterator[bytes]:
    with open(path, "rb") as file:
        if start > 0:
            file.seek(start - 1)
            file.readline()
        while file.tell() < end and (line := file.readline()):
            yield line


def small(folder: Path) -> dict[str, Any]:
    """Keywords for a check of one tiny file."""
    (folder / "tiny.txt").write_bytes(b"a\nb\n")
    return {"files": folder / "tiny.txt", "snapshots": folder / "snapshots", "jobs": 1}


def failure(folder: Path, fault: Callable[[], object], **keywords: Any) -> str:
    """The assertion's message for a closure that calls `fault` in any range but the first."""

    def faulty(path: str, start: int, end: int) -> Iterator[bytes]:
        if start > 0:
            fault()
        return lines(path, start, end)

    with pytest.raises(AssertionError) as raised:
        splitcheck.assert_exactly_once(faulty, **small(folder), **keywords)
    with pytest.raises(ChildProcessError):
        os.waitpid(-1, os.WNOHANG)
    return str(raised.value)


def test_the_example_passes_fails_when_broken_and_passes_once_accepted(tmp_path: Path) -> None:
    project = shutil.copytree(EXAMPLE, tmp_path / "project")

    def run(**variables: str) -> tuple[int, str]:
        environment = {**os.environ, "PYTHONPATH": str(LIBRARY), "PYTHONDONTWRITEBYTECODE": "1", **variables}
        command = [sys.executable, "-m", "pytest", "-q"]
        done = subprocess.run(command, cwd=project, env=environment, capture_output=True, text=True, check=False)
        return done.returncode, done.stdout

    def edit(name: str, old: str, new: str) -> None:
        (project / name).write_text((project / name).read_text().replace(old, new))

    assert run()[0] == 0
    # One case shows the fault, in a fraction of the time.
    edit("test_log_reader.py", '"text"', '"text/lf"')
    edit("log_reader.py", "start - 1", "start")
    status, output = run()
    assert status == 1 and "lost" in output and "SPLITCHECK_ACCEPT=1" in output and "splitcheck replay" not in output
    assert run(SPLITCHECK_ACCEPT="1")[0] == 0
    assert {path.suffix for path in (project / "splitcheck-snapshots").iterdir()} == {".snap"}
    assert run()[0] == 0


def test_an_exception_shows_the_readers_traceback(tmp_path: Path) -> None:
    message = failure(tmp_path, lambda: 1 // 0)
    assert "in faulty" in message and "ZeroDivisionError" in message and "_serve.py" not in message


def test_a_crash_is_a_finding(tmp_path: Path) -> None:
    message = failure(tmp_path, lambda: os.kill(os.getpid(), signal.SIGSEGV))
    assert "SIGSEGV" in message and "in faulty" in message


def test_a_hang_is_a_finding(tmp_path: Path) -> None:
    message = failure(tmp_path, lambda: time.sleep(60), timeout=0.2, split_sizes=2)
    assert "The hang, in the reader" in message and "in faulty" in message


def test_a_job_gets_its_options_and_must_show_that_it_cut(tmp_path: Path) -> None:
    def job(path: str, size: int, options: dict[str, str]) -> Iterator[bytes | splitcheck.Pieces]:
        for start in range(0, os.path.getsize(path), size):
            yield from lines(path, start, start + size)
            yield splitcheck.Pieces(options["counts"] == "true")

    assert splitcheck.check(run_job=job, options={"counts": True}, **small(tmp_path)).passed
    assert splitcheck.check(run_job=job, options={"counts": False}, **small(tmp_path)).exit_code == 2
    assert splitcheck.check(run_job=job, options={"counts": False}, vouches_for_size=True, **small(tmp_path)).passed


def test_new_interpreters_serve_what_can_be_pickled(tmp_path: Path) -> None:
    assert splitcheck.check(functools.partial(lines), fork=False, **small(tmp_path)).passed
    with pytest.raises(splitcheck.SetupError, match="pickled"):
        splitcheck.check(lambda path, start, end: [], fork=False, **small(tmp_path))


def test_a_case_is_a_corpus(tmp_path: Path) -> None:
    assert "text/crlf" in splitcheck.cases("text")
    results = splitcheck.check(lines, "text/crlf", seeds=range(1, 3), snapshots=tmp_path)
    assert results.passed and [row["case"] for row in results.report["results"]] == ["text/crlf@1", "text/crlf@2"]


def test_a_listed_case_is_skipped_only_if_it_holds_nothing_to_read(tmp_path: Path) -> None:
    listed = {str(case): case for case in splitcheck.cases("text")}
    with pytest.raises(unittest.SkipTest):
        splitcheck.assert_exactly_once(lines, listed["text/empty-file"], snapshots=tmp_path)
    with pytest.raises(AssertionError, match="inconclusive"):
        splitcheck.assert_exactly_once(lines, "text/empty-file", snapshots=tmp_path)
    with pytest.raises(AssertionError, match="inconclusive"):
        splitcheck.assert_exactly_once(lambda path, start, end: [], listed["text/lf"], snapshots=tmp_path)


def test_mistakes_are_named(tmp_path: Path) -> None:
    with pytest.raises(splitcheck.SetupError, match=r"'seed' is neither .* seeds"):
        splitcheck.check(lines, seed=3, snapshots=tmp_path)
    with pytest.raises(splitcheck.SetupError, match="txet"):
        splitcheck.cases("txet")
    with pytest.raises(splitcheck.SetupError, match="lax"):
        splitcheck.check(lines, lax=["bom"], **small(tmp_path))


def test_an_adapter_loads_nothing_that_only_tests_need() -> None:
    program = "import sys, splitcheck; assert 'splitcheck._check' not in sys.modules"
    subprocess.run([sys.executable, "-c", program], cwd=LIBRARY, check=True)
