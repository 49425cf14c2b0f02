"""Follows the tests' own lines, for what never reaches Playwright: asserts, HTTP and SQL."""

import ast
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from types import FrameType
from typing import Any

from testdriver.errors import is_users_file
from testdriver.project import Project

_PAST_THE_BROWSER = ("httpx", "requests", "urllib.request", "sqlalchemy", "psycopg", "django.db")


class Tracer:
    def __init__(
        self,
        project: Project,
        asserted: Callable[[str, ast.Assert, dict[str, Any]], None],
        went_past: Callable[[str, str], None],
    ) -> None:
        self._project = project
        self._asserted = asserted
        self._went_past = went_past
        self._open: dict[FrameType, ast.Assert] = {}
        self.reads: list[Any] = []  # from the page, in the assert that is under way

    @contextmanager
    def following(self, *, on: bool = True) -> Iterator[None]:
        outer = sys.gettrace()
        sys.settrace(self._call if on else None)
        try:
            yield
        finally:
            sys.settrace(outer)

    def place(self) -> str:
        """The innermost line of the project's own."""
        frame: FrameType | None = sys._getframe()
        while frame and not _is_users(frame.f_code.co_filename):
            frame = frame.f_back
        return self._place(frame.f_code.co_filename, frame.f_lineno) if frame else ""

    def is_caller(self) -> bool:
        """Whether the function that asks was called by the project's code, and not by a plugin."""
        return _is_users(sys._getframe(2).f_code.co_filename)

    def _place(self, file: str, line: int) -> str:
        return f"{self._project.relative(Path(file))}:{line}"

    def _call(self, frame: FrameType, *_: Any) -> Any:
        if _is_users(frame.f_code.co_filename):
            return self._line
        caller, module = frame.f_back, str(frame.f_globals.get("__name__"))
        if caller and module.startswith(_PAST_THE_BROWSER) and _is_users(caller.f_code.co_filename):
            self._went_past(self.place(), module.partition(".")[0])
        return None

    def _line(self, frame: FrameType, event: str, _: Any) -> Any:
        file = frame.f_code.co_filename
        now = _asserts(file).get(frame.f_lineno) if event != "return" else None
        before = self._open.pop(frame, None)
        if before and before is not now:
            self._asserted(
                self._place(file, before.lineno), before, frame.f_globals | frame.f_locals
            )
        if now:
            self._open[frame] = now
            if now is not before:
                self.reads.clear()
        return self._line


@cache
def _is_users(file: str) -> bool:
    return file.endswith(".py") and is_users_file(file) and "testdriver_tui" not in file


@cache
def _asserts(file: str) -> dict[int, ast.Assert]:
    found = (n for n in ast.walk(ast.parse(Path(file).read_bytes())) if isinstance(n, ast.Assert))
    return {line: n for n in found for line in range(n.lineno, (n.end_lineno or n.lineno) + 1)}
