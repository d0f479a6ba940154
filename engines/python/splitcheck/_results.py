"""What a check found, in the words of the command."""

from __future__ import annotations

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any


@dataclass(frozen=True)
class Finding:
    """One fault. `anomaly` and `status` are as in the JSON report, and only the status `known` passes."""

    anomaly: str
    status: str
    case: str
    ranges: list[tuple[int, int]]
    split_size: int | None
    snapshot: Path | None
    traceback: str | None


@dataclass(frozen=True)
class Results:
    """One run: the command's exit code, its findings, what it printed, and its whole JSON report."""

    exit_code: int
    findings: list[Finding]
    output: str = field(repr=False)
    report: dict[str, Any] = field(repr=False)

    @property
    def passed(self) -> bool:
        """Everything checked holds, or fails as already accepted. A check that proved nothing does not pass."""
        return self.exit_code == 0

    def __bool__(self) -> bool:
        return self.passed

    def __str__(self) -> str:
        traced = [each for each in self.findings if each.traceback and each.status != "known"]
        return "\n\n".join([self.output, *(f"The {each.anomaly}, in the reader:\n{each.traceback}" for each in traced)])
