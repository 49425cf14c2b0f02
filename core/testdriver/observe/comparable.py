"""Probe results as plain JSON, and snapshots as they are compared: normalized, then masked."""

import math
from collections.abc import Sequence
from fnmatch import fnmatchcase
from typing import Any

from testdriver.errors import TestdriverError
from testdriver.evidence.blobs import Blob, shelf
from testdriver.evidence.record import canonical
from testdriver.intent.normalize import Unordered

IGNORED = "<ignored>"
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


def masked(value: Any, ignore: Sequence[str]) -> Any:
    """In a mask, `*` is any one key or index, and `**` is any number of them."""
    return _mask(value, [tuple(mask.split(".")) for mask in ignore])


def _mask(value: Any, masks: list[tuple[str, ...]]) -> Any:
    for mask in masks:  # grows as it goes: `**` may also stand for no key at all
        if mask[:1] == ("**",):
            masks.append(mask[1:])
    if () in masks and not isinstance(value, dict | list):
        return IGNORED

    def below(key: object) -> list[tuple[str, ...]]:
        # A mask on a list or object hides the values in it, never which entries it has.
        kept = [mask for mask in masks if mask[:1] in ((), ("**",))]
        passed = [mask[1:] for mask in masks if mask and _matches(str(key), mask[0])]
        return list(dict.fromkeys(kept + passed))

    if isinstance(value, dict):
        return {key: _mask(item, below(key) if masks else []) for key, item in value.items()}
    if isinstance(value, list):
        items = [_mask(item, below(i) if masks else []) for i, item in enumerate(value)]
        return sorted(items, key=canonical) if isinstance(value, Unordered) else items
    return value


def _matches(key: str, pattern: str) -> bool:
    return pattern in ("*", key) or ("*" in pattern and fnmatchcase(key, pattern))
