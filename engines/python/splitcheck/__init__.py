"""Lets splitcheck check a reader that is written in Python."""

from ._protocol import Declined, Keyed, Pieces, SetupError, Tail
from ._serve import Reader, serve

__all__ = ["Declined", "Keyed", "Pieces", "Reader", "SetupError", "Tail", "serve"]
