"""Helpers for `World.normalize`."""

import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from itertools import count
from typing import Any

UUID = re.compile(r"[0-9a-fA-F]{8}(?:-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}")

Numbers = dict[object, str]
_in_use: ContextVar[Iterator[Numbers] | None] = ContextVar("numbers", default=None)


class Unordered(list[Any]):
    """Sorted only after masking, so that a masked value cannot decide the order."""


def unordered(items: Iterable[Any]) -> list[Any]:
    """A list whose order does not matter."""
    return Unordered(items)


def renumber(value: Any, *keys: str, pattern: str = UUID.pattern) -> Any:
    """Replace generated ids by `#1`, `#2`… in order of appearance, keeping what refers to what.

    An id is a value under one of `keys`, or any text that matches `pattern` (by default a UUID).
    It keeps its number for the whole run, so an id that a step replaces is a change.
    """
    numbers = next(_in_use.get() or iter([{}]))

    def number(identifier: object) -> str:
        return numbers.setdefault(identifier, f"#{len(numbers) + 1}")

    def walk(item: Any, is_id: bool = False) -> Any:
        if isinstance(item, dict):
            return {walk(key): walk(inner, key in keys) for key, inner in item.items()}
        if isinstance(item, list):
            return type(item)(walk(inner, is_id) for inner in item)
        if is_id and item is not None and item != "" and not isinstance(item, bool):
            return number(item)
        if isinstance(item, str):
            return re.sub(pattern, lambda found: number(found[0]), item)
        return item

    return walk(value)


@contextmanager
def numbering_with(memory: dict[int, Numbers]) -> Iterator[None]:
    """In this block, each call of `renumber` goes on from the same call in the snapshot before."""
    token = _in_use.set(memory.setdefault(call, {}) for call in count())
    try:
        yield
    finally:
        _in_use.reset(token)
