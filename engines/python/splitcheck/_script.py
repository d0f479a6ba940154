"""Cuts a function out of its module, for a reproduction that stands alone."""

from __future__ import annotations

import ast
import inspect
from collections.abc import Callable
from typing import Any


def template_of(function: Callable[..., Any]) -> dict[str, Any]:
    """The function's name, and its source with the imports and definitions of its module that it needs."""
    source = inspect.getsource(inspect.getmodule(function) or function)
    lines, statements = source.splitlines(keepends=True), ast.parse(source).body
    wanted, kept = {function.__name__, "annotations"}, []
    while more := [each for each in statements if each not in kept and _defines(each) & wanted]:
        kept += more
        wanted |= {node.id for each in more for node in ast.walk(each) if isinstance(node, ast.Name)}

    def text(statement: ast.stmt) -> str:
        first = min(node.lineno for node in [statement, *getattr(statement, "decorator_list", [])])
        return "\n" * isinstance(statement, (ast.FunctionDef, ast.ClassDef)) + "".join(
            lines[first - 1 : statement.end_lineno]
        )

    return {
        "function": function.__name__,
        "source": "".join(text(each) for each in statements if each in kept),
        "takes_options": "options" in inspect.signature(function).parameters,
    }


def _defines(statement: ast.stmt) -> set[str]:
    if isinstance(statement, (ast.FunctionDef, ast.ClassDef)):
        return {statement.name}
    if isinstance(statement, (ast.Import, ast.ImportFrom)):
        return {(alias.asname or alias.name).split(".")[0] for alias in statement.names}
    return {node.id for node in ast.walk(statement) if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)}
