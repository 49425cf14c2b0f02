"""The difference between two snapshots. It is empty exactly when they are equal."""

from collections.abc import Iterator
from typing import Any

from rapidfuzz.distance import Levenshtein

from testdriver.evidence.record import canonical
from testdriver.evidence.state import Change, Footprint

Place = tuple[str | int, ...]


def footprint(before: Any, after: Any) -> Footprint:
    return tuple(_changes(before, after, ()))


def _changes(before: Any, after: Any, path: Place) -> Iterator[Change]:
    if isinstance(before, dict) and isinstance(after, dict):
        for key in sorted(before.keys() | after.keys()):
            if key not in after:
                yield Change(kind="removed", path=(*path, key), before=before[key])
            elif key not in before:
                yield Change(kind="added", path=(*path, key), after=after[key])
            else:
                yield from _changes(before[key], after[key], (*path, key))
    elif isinstance(before, list) and isinstance(after, list):
        yield from _list_changes(before, after, path)
    elif type(before) is not type(after) or before != after:
        yield Change(kind="changed", path=path, before=before, after=after)


def _list_changes(before: list[Any], after: list[Any], path: Place) -> Iterator[Change]:
    """Rows are aligned first, so that one inserted row is one change."""
    numbers: dict[str, int] = {}
    old = [numbers.setdefault(canonical(row), len(numbers)) for row in before]
    new = [numbers.setdefault(canonical(row), len(numbers)) for row in after]
    for operation in Levenshtein.editops(old, new, score_hint=32):
        edit, was, now = operation.tag, operation.src_pos, operation.dest_pos
        if edit == "delete":
            yield Change(kind="removed", path=(*path, was), before=before[was])
        elif edit == "insert":
            yield Change(kind="added", path=(*path, now), after=after[now])
        else:
            yield from _changes(before[was], after[now], (*path, now))
