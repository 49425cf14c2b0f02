"""Values that Python takes for true whatever they hold, so that testing one checks nothing."""

import inspect
from collections.abc import Iterator
from typing import Any, TypeVar

from testdriver.errors import CannotFail
from testdriver.intent.state import Page, State

T = TypeVar("T")


def require_able_to_fail(value: T, where: str) -> T:
    if reason := _always_true(value):
        if inspect.iscoroutine(value):
            value.close()
        raise CannotFail(f"{where} tests {reason}")
    return value


def _always_true(value: Any) -> str:
    if isinstance(value, Iterator):
        return f"a {type(value).__name__}, which is always true. Put it in all(…) or any(…)"
    if inspect.isawaitable(value):
        return "something that was never awaited"
    if callable(value):
        return "a function or a claim, which is always true. Call it, a claim with the state first"
    if isinstance(value, State | Page):
        return "the snapshot itself, which is always true"
    return ""
