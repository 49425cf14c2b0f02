"""The difference between two snapshots. It is empty exactly when they are equal."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

from rapidfuzz.distance import Levenshtein

from testdriver.evidence.state import Change, Footprint
from testdriver.intent.normalize import Unordered
from testdriver.observe.hidden import Hidden, Place, as_held, as_json, as_shown

_Rows = list[tuple[int, Any]]  # each with its position


def footprint(before: Any, after: Any) -> Footprint:
    return tuple(_changes(before, after, ()))


def _changes(before: Any, after: Any, path: Place) -> Iterator[Change]:
    if isinstance(before, dict) and isinstance(after, dict):
        for key in sorted(before.keys() | after.keys()):
            if key not in after:
                yield Change(kind="removed", path=(*path, key), before=as_json(before[key]))
            elif key not in before:
                yield Change(kind="added", path=(*path, key), after=as_json(after[key]))
            else:
                yield from _changes(before[key], after[key], (*path, key))
    elif isinstance(before, Unordered) and isinstance(after, Unordered):
        yield from _row_changes(_only_in(before, after), _only_in(after, before), path)
    elif isinstance(before, list) and isinstance(after, list):
        yield from _row_changes(list(enumerate(before)), list(enumerate(after)), path)
    elif type(before) is not type(after) or not (
        before.is_same(after) if isinstance(before, Hidden) else before == after
    ):
        yield Change(kind="changed", path=path, before=as_json(before), after=as_json(after))


def _only_in(rows: list[Any], others: list[Any]) -> _Rows:
    """Rows that differ only in hidden values have no order, so they share the first's position."""
    spare, positions, left = Counter(map(as_held, others)), dict[str, int](), []
    for position, row in enumerate(rows):
        first, held = positions.setdefault(as_shown(row), position), as_held(row)
        spare[held] -= 1
        if spare[held] < 0:
            left.append((first, row))
    return left


def _row_changes(before: _Rows, after: _Rows, path: Place) -> Iterator[Change]:
    """Rows are aligned first, so that one inserted row is one change."""
    held = [[as_held(row) for _, row in rows] for rows in (before, after)]
    kept, numbers = set(held[0]) & set(held[1]), dict[str, int]()
    old, new = (  # a row that stayed is itself, whatever it looks like
        [
            numbers.setdefault(text if text in kept else f"~{as_shown(row)}", len(numbers))
            for text, (_, row) in zip(texts, rows, strict=True)
        ]
        for texts, rows in zip(held, (before, after), strict=True)
    )
    for block in Levenshtein.opcodes(old, new, score_hint=32):
        was, now = range(block.src_start, block.src_end), range(block.dest_start, block.dest_end)
        if block.tag == "delete":
            for position, row in (before[at] for at in was):
                yield Change(kind="removed", path=(*path, position), before=as_json(row))
        elif block.tag == "insert":
            for position, row in (after[at] for at in now):
                yield Change(kind="added", path=(*path, position), after=as_json(row))
        else:
            for one, other in zip(was, now, strict=True):
                if held[0][one] != held[1][other]:
                    yield from _changes(before[one][1], after[other][1], (*path, after[other][0]))
