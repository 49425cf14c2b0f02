"""The project's source files, as they were when they were loaded."""

import ast
from collections.abc import Iterator
from functools import lru_cache
from importlib.util import decode_source
from pathlib import Path
from types import CodeType

from testdriver.errors import TestdriverError, is_users_file
from testdriver.files import explaining_reads

Function = ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda

_loaded: dict[str, str] = {}


def load_source(filename: str) -> str:
    """Read a file afresh, and keep its text: a later save must not alter a run in progress."""
    with explaining_reads(path := Path(filename)):
        try:
            _loaded[filename] = decode_source(path.read_bytes())
        except SyntaxError as error:  # in the two lines that may name an encoding
            raise TestdriverError(f"{path}:1: {error.msg}. Save it as UTF-8.") from None
    return _loaded[filename]


def source_of(filename: str) -> str:
    return _loaded[filename] if filename in _loaded else load_source(filename)


def tree_of(filename: str) -> ast.Module:
    return _parse(source_of(filename))


def is_project_file(filename: str | None) -> bool:
    if not filename or not filename.endswith(".py") or not is_users_file(filename):
        return False
    return filename in _loaded or Path(filename).is_file()


@lru_cache(maxsize=256)
def _parse(text: str) -> ast.Module:
    return ast.parse(text)


def _functions(
    node: ast.AST, outer: tuple[Function, ...] = ()
) -> Iterator[tuple[Function, tuple[Function, ...]]]:
    for child in ast.iter_child_nodes(node):
        if isinstance(child, Function):
            yield child, outer
            yield from _functions(child, (*outer, child))
        else:
            yield from _functions(child, outer)


@lru_cache(maxsize=256)
def _functions_by_line(tree: ast.Module) -> dict[int, list[tuple[Function, tuple[Function, ...]]]]:
    lines: dict[int, list[tuple[Function, tuple[Function, ...]]]] = {}
    for node, outer in _functions(tree):
        first = min(part.lineno for part in (node, *getattr(node, "decorator_list", ())))
        lines.setdefault(first, []).append((node, outer))
    return lines


def definition_of(code: CodeType) -> tuple[Function, tuple[Function, ...]] | None:
    """The syntax behind a function, and the functions that enclose it."""
    on_line = _functions_by_line(tree_of(code.co_filename)).get(code.co_firstlineno, [])
    named = [found for found in on_line if getattr(found[0], "name", "<lambda>") == code.co_name]
    # Lambdas can share a line: the right one is the innermost that holds all the instructions.
    spans = [
        ((line, column), (end_line, end_column))
        for line, end_line, column, end_column in code.co_positions()
        if line and end_line and column is not None and end_column
    ]
    for node, outer in reversed(named):
        start, end = (
            (node.lineno, node.col_offset),
            (node.end_lineno or 0, node.end_col_offset or 0),
        )
        if all(start <= first and last <= end for first, last in spans):
            return node, outer
    return named[0] if named else None
