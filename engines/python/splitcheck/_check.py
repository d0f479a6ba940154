"""What a test calls."""

from __future__ import annotations

import dataclasses
import functools
import json
import os
import re
import subprocess
import sys
from collections.abc import Iterable, Mapping
from typing import Any

from ._binary import binary
from ._protocol import SetupError
from ._results import Finding, Results
from ._serve import Function, Reader

__all__ = ["Finding", "Results", "assert_exactly_once", "cases", "check"]

ACCEPT = "SPLITCHECK_ACCEPT"
_ACCEPT_ADVICE = f"To accept this, run the test again with {ACCEPT}=1 and commit its snapshots."
_FORK_ADVICE = "The reader ran in a fork. If it uses threads that the test process had started, pass fork=False."

Subject = Function | Reader | Mapping[str, Reader]
PathLike = str | os.PathLike[str]


class _Case(str):
    """One of `cases`, whose fellows are checked by other tests."""


def assert_exactly_once(
    read_range: Subject | None = None, corpus: str | Iterable[str] | None = None, **keywords: Any
) -> None:
    """Raises `AssertionError` unless each record is read exactly once, however the input is cut.

    It takes the arguments of `check`. One of `cases` that holds nothing for this reader is skipped.
    """
    __tracebackhide__ = True
    results = check(read_range, corpus, **keywords)
    if isinstance(corpus, _Case) and _had_nothing_to_read(results):
        from unittest import SkipTest

        raise SkipTest(f"{corpus} holds no record for this reader")
    if not results.passed:
        raise AssertionError(str(results))


def check(
    read_range: Subject | None = None,
    corpus: str | Iterable[str] | None = None,
    *,
    run_job: Function | None = None,
    files: PathLike | Iterable[PathLike] = (),
    options: Mapping[str, object] | None = None,
    seeds: int | range | None = None,
    sweep: str | None = None,
    split_sizes: int | str | Iterable[int | str] = (),
    timeout: float | None = None,
    jobs: int | None = None,
    snapshots: PathLike = "splitcheck-snapshots",
    reports: PathLike | Iterable[PathLike] = (),
    name: str | None = None,
    fork: bool = True,
    flags: Iterable[str] = (),
    **declaration: Any,
) -> Results:
    """Sweeps a reader and returns what was found. Raises `SetupError` if the check cannot be made.

    The reader is `read_range(path, start, end)` or `run_job(path, size)`, which yield bytes, text or
    rows; or a `Reader`, or several by name. With neither `corpus` nor `files`, it reads `text`.

    It runs in forks of this process, or with `fork=False` in new interpreters. Its snapshots go by
    `name`, which by default joins those of the running test and the function. `flags` are given to
    `splitcheck check` as they are, and other keywords are a declaration with `_` for `-`.
    """
    __tracebackhide__ = True
    if sys.platform == "win32":
        raise SetupError("checking from a test needs Linux or macOS")
    from ._run import run

    reader = _reader(read_range, run_job)
    name = name or _default_name(read_range or run_job)
    given = {
        "--corpus": corpus,
        "--file": files,
        "--seeds" if isinstance(seeds, range) else "--seed": _seeds(seeds),
        "--sweep": sweep,
        "--split-size": split_sizes,
        "--timeout": timeout,
        "--jobs": jobs,
        "--snapshots": snapshots,
        "--report": reports,
        "--declare": [f"{key.replace('_', '-')}={json.dumps(value)}" for key, value in declaration.items()],
    }
    words = [f"{flag}={value}" for flag, values in given.items() for value in _each(values)]
    words += [f"-D{key}={_option(value)}" for key, value in (options or {}).items()]
    words += flags

    try:
        results = run(reader, name, words, fork)
    except SetupError as error:
        _blame_unknown_keyword(declaration, error)
        raise
    if os.environ.get(ACCEPT, "").lower() in ("1", "true", "yes") and _accept(results.findings):
        results = run(reader, name, words, fork)
    return _with_advice(results, fork)


def cases(corpus: str = "text") -> list[str]:
    """The cases of a corpus, such as `text/crlf`, to be the parameters of a test and then its `corpus`."""
    found: list[str] = [_Case(word) for word in _listed() if word.startswith(f"{corpus}/")]
    if not found:
        known = dict.fromkeys(word.split("/")[0] for word in _listed())
        raise SetupError(f"there is no corpus named {corpus!r}; there are {', '.join(known)}")
    return found


@functools.cache
def _listed() -> list[str]:
    listing = subprocess.run([binary(), "list"], capture_output=True, encoding="utf-8", check=True).stdout
    return re.findall(r"^[\w-]+/\S+", listing, re.MULTILINE)


def _had_nothing_to_read(results: Results) -> bool:
    """Whether every input had an outcome that counts neither for a pass nor against it."""
    outcomes = {outcome for row in results.report["results"] for outcome in row["outcomes"]}
    is_quiet = results.exit_code == 2 and not results.findings and not results.report["interrupted"]
    return is_quiet and bool(outcomes) and outcomes <= {"empty", "not-sampled", "not-taken"}


def _reader(read_range: Subject | None, run_job: Function | None) -> Subject:
    if isinstance(read_range, (Reader, Mapping)) and run_job is None:
        return read_range
    if callable(read_range) or (read_range is None and callable(run_job)):
        return Reader(read_range, run_job=run_job)
    raise TypeError("give read_range(path, start, end), run_job(path, size) or both; or else a Reader alone")


def _blame_unknown_keyword(declaration: Mapping[str, object], error: SetupError) -> None:
    """Only the command knows the keys of a declaration, and only this module knows the other keywords."""
    for key in declaration:
        if f"unknown field `{key.replace('_', '-')}`" in str(error):
            keywords = ", ".join(["corpus", *(check.__kwdefaults__ or {})])
            raise SetupError(f"{key!r} is neither a key of a declaration nor one of {keywords}") from error


def _default_name(reader: object) -> str:
    """Each test has its own snapshots, since two may check one function in different ways."""
    while isinstance(reader, functools.partial):
        reader = reader.func
    test = os.environ.get("PYTEST_CURRENT_TEST", "").rpartition(" (")[0].replace(".py::", ".").replace("::", ".")
    if test:
        return f"{test}.{getattr(reader, '__name__', type(reader).__name__)}"
    return f"python.{getattr(reader, '__qualname__', type(reader).__name__)}"


def _each(values: object) -> list[object]:
    if isinstance(values, Iterable) and not isinstance(values, (str, os.PathLike)):
        return [each for value in values for each in _each(value)]
    return [] if values is None else [os.fspath(values) if isinstance(values, os.PathLike) else values]


def _seeds(seeds: int | range | None) -> int | str | None:
    if not isinstance(seeds, range):
        return seeds
    if seeds.step != 1:
        raise ValueError("seeds must be a range with a step of 1")
    return f"{seeds.start}..{seeds.stop}"


def _option(value: object) -> str:
    return str(value).lower() if isinstance(value, bool) else os.fsdecode(value) if type(value) is bytes else str(value)


def _accept(findings: list[Finding]) -> bool:
    """As `splitcheck accept`, but leaves alone what other tests have pending in the same folder."""
    pending = {each.snapshot for each in findings if each.snapshot and each.snapshot.suffix == ".new"}
    for path in pending:
        print("accepted", path.replace(path.with_suffix("")))
    return bool(pending)


def _with_advice(results: Results, fork: bool) -> Results:
    failing = [each for each in results.findings if each.status != "known"]
    advice = [_FORK_ADVICE] * (fork and any(each.anomaly == "hang" for each in failing))
    advice += [_ACCEPT_ADVICE] * any(each.snapshot for each in failing)
    advice += [
        f"They are in {folder}" for folder in {each.snapshot.absolute().parent for each in failing if each.snapshot}
    ]
    return dataclasses.replace(results, output="\n".join([results.output, *advice]))
