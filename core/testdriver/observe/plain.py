"""Probe results as plain JSON."""

import math
from typing import Any

from testdriver.errors import TestdriverError
from testdriver.evidence.blobs import Blob, shelf
from testdriver.intent.normalize import Unordered

MAX_DEPTH = 100
MAX_VALUES = 5_000_000


class NotJson(TestdriverError):
    """A probe's result cannot be evidence."""


def plain(value: Any, source: str) -> Any:
    """A deep copy of `value` that is strictly JSON. Tuples are lists; integer keys are text."""
    count = 0
    place: list[object] = []

    def refuse(what: str, advice: str) -> NotJson:
        at = f" at {'.'.join(map(str, place[:12]))}" if place else ""
        return NotJson(f"{source} returned {what}{at}, which is not JSON. {advice}")

    def walk(item: Any) -> Any:
        nonlocal count
        count += 1
        if count > MAX_VALUES or len(place) > MAX_DEPTH:
            raise NotJson(
                f"{source} returned more than {MAX_VALUES:,} values or {MAX_DEPTH} levels. "
                "Return only the part of the state that this use case can touch."
            )
        if item is None or type(item) in (bool, int):
            return item
        if isinstance(item, str):
            text = str.__str__(item)
            return text if text.isascii() else text.encode(errors="backslashreplace").decode()
        if isinstance(item, int):
            return int(item)
        if isinstance(item, float):
            if not math.isfinite(item):
                raise refuse(repr(item), "Return None or text in its place.")
            return int(item) if item.is_integer() and abs(item) < 2**53 else item
        if isinstance(item, dict):
            for key in item:
                if not isinstance(key, str | int) or (isinstance(key, int) and str(key) in item):
                    raise refuse(f"the key {key!r}", "Use text as keys.")
            return {walk(k if isinstance(k, str) else str(k)): below(k, v) for k, v in item.items()}
        if isinstance(item, Blob):
            return shelf.put(item.content)
        if isinstance(item, list | tuple):
            items = [below(index, inner) for index, inner in enumerate(item)]
            return Unordered(items) if isinstance(item, Unordered) else items
        raise refuse(
            f"a {type(item).__name__}",
            "Convert it first, with .json(), sorted(), dict(), str() or .isoformat().",
        )

    def below(key: object, item: Any) -> Any:
        place.append(key)
        result = walk(item)
        place.pop()
        return result

    return walk(value)
