"""Lets splitcheck check a reader that is written in Python: from a test, or as an adapter."""

from typing import TYPE_CHECKING

from ._protocol import Declined, Keyed, Pieces, SetupError, Tail
from ._serve import Reader, serve

__all__ = [
    "Declined",
    "Finding",
    "Keyed",
    "Pieces",
    "Reader",
    "Results",
    "SetupError",
    "Tail",
    "assert_exactly_once",
    "cases",
    "check",
    "serve",
]

if TYPE_CHECKING:
    from ._check import Finding, Results, assert_exactly_once, cases, check
else:

    def __getattr__(name):
        """Loads what tests use on demand, since every start of an adapter would pay for it."""
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        from . import _check

        return getattr(_check, name)
