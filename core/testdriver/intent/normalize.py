"""Helpers for `World.normalize`."""

import re
from collections.abc import Iterable
from typing import Any

_UUID = r"[0-9a-fA-F]{8}(?:-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}"


class Unordered(list[Any]):
    """Sorted only after masking, so that a masked value cannot decide the order."""


def unordered(items: Iterable[Any]) -> list[Any]:
    """A list whose order does not matter."""
    return Unordered(items)


def renumber(value: Any, *keys: str, pattern: str = _UUID) -> Any:
    """Replace generated ids by `#1`, `#2`… in order of appearance, keeping what refers to what.

    An id is a value under one of `keys`, or any text that matches `pattern` (by default a UUID).
    """
    numbers: dict[object, str] = {}

    def number(identifier: object) -> str:
        return numbers.setdefault(identifier, f"#{len(numbers) + 1}")

    def walk(item: Any, is_id: bool = False) -> Any:
        if isinstance(item, dict):
            return {walk(key): walk(inner, key in keys) for key, inner in item.items()}
        if isinstance(item, list):
            return type(item)(walk(inner, is_id) for inner in item)
        if is_id and item is not None:
            return number(item)
        if isinstance(item, str):
            return re.sub(pattern, lambda found: number(found[0]), item)
        return item

    return walk(value)
