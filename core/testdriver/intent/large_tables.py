"""A large table in a snapshot, and the whole table that a claim sees in its place.

A snapshot holds a digest of the rows at reset, and the rows that differ from those. The rows at
reset are in a blob, sorted and compressed in pages, so that looking one up reads one page.
"""

import json
import zlib
from bisect import bisect_right
from collections import Counter
from collections.abc import Callable, ItemsView, Iterator, Mapping, Sequence, ValuesView
from functools import cached_property, lru_cache
from typing import Any

from testdriver.evidence.blobs import MARK, shelf

AT_RESET = "$at reset"
ROWS = "$rows"  # for claims alone: it is never compared
DELETED = "<deleted>"
PAGE_ROWS = 500
_INDEX_DIGITS = 12


def key_order(key: str) -> tuple[int, str]:
    """Numbers come out in their own order."""
    return len(key), key


def packed(pages: Sequence[tuple[str, bytes]], count: int) -> bytes:
    """Each page is its first key, and its compressed JSON list of keys with their rows."""
    index = json.dumps([count, [(first, len(page)) for first, page in pages]]).encode()
    return b"".join([b"%0*d" % (_INDEX_DIGITS, len(index)), index, *(page for _, page in pages)])


def is_large_table(value: Any) -> bool:
    head = value[0] if isinstance(value, list) and value else value
    return isinstance(head, dict) and AT_RESET in head and ROWS in head


def whole_table(value: Any, freeze: Callable[[Any], Any]) -> "KeyedRows | KeylessRows":
    return KeyedRows(value, freeze) if isinstance(value, dict) else KeylessRows(value, freeze)


@lru_cache(maxsize=64)
def _index(blob: str) -> tuple[int, list[tuple[int, str]], list[tuple[int, int]]]:
    size = int(shelf.get(blob, 0, _INDEX_DIGITS))
    count, pages = json.loads(shelf.get(blob, _INDEX_DIGITS, size))
    spans, start = [], _INDEX_DIGITS + size
    for _, length in pages:
        spans.append((start, length))
        start += length
    return count, [key_order(first) for first, _ in pages], spans


@lru_cache(maxsize=64)
def _page(blob: str, span: tuple[int, int]) -> dict[str, Any]:
    return dict(json.loads(zlib.decompress(shelf.get(blob, *span))))


def _rows_at_reset(blob: str) -> Iterator[tuple[str, Any]]:
    for span in _index(blob)[2]:
        yield from _page(blob, span).items()


class KeyedRows(Mapping[str, Any]):
    def __init__(self, value: dict[str, Any], freeze: Callable[[Any], Any]) -> None:
        self._blob = value[ROWS][MARK]
        self._changed = {key: row for key, row in value.items() if key not in (AT_RESET, ROWS)}
        self._freeze = freeze

    def __getitem__(self, key: str) -> Any:
        row = self._changed[key] if key in self._changed else self._at_reset(key)
        if row == DELETED:
            raise KeyError(key)
        return self._freeze(row)

    def __iter__(self) -> Iterator[str]:
        return (key for key, _ in self._entries())

    def __len__(self) -> int:
        changes = (
            (row != DELETED) - (self._at_reset(key) != DELETED)
            for key, row in self._changed.items()
        )
        return _index(self._blob)[0] + sum(changes)

    def __eq__(self, other: object) -> bool:
        if isinstance(other, KeyedRows) and other._blob == self._blob:
            return other._changed == self._changed
        return super().__eq__(other)

    def __repr__(self) -> str:
        return f"<{len(self):,} rows; since the reset: {self._changed}>"

    def items(self) -> ItemsView[str, Any]:
        return _Items(self)

    def values(self) -> ValuesView[Any]:
        return _Values(self)

    def _at_reset(self, key: object) -> Any:
        _, firsts, spans = _index(self._blob)
        page = bisect_right(firsts, key_order(key)) - 1 if isinstance(key, str) else -1
        return _page(self._blob, spans[page]).get(str(key), DELETED) if page >= 0 else DELETED

    def _entries(self) -> Iterator[tuple[str, Any]]:
        changed = dict(self._changed)
        for key, old in _rows_at_reset(self._blob):
            if (row := changed.pop(key, old)) != DELETED:
                yield key, row
        yield from changed.items()


class _Items(ItemsView[str, Any]):
    """A walk through the pages, where the inherited one would look each key up again."""

    _mapping: KeyedRows

    def __iter__(self) -> Iterator[tuple[str, Any]]:
        return ((key, self._mapping._freeze(row)) for key, row in self._mapping._entries())


class _Values(ValuesView[Any]):
    _mapping: KeyedRows

    def __iter__(self) -> Iterator[Any]:
        return (row for _, row in self._mapping.items())


class KeylessRows(Sequence[Any]):
    """In a snapshot: the digest, then each new row, and `{DELETED: row}` for each that is gone."""

    def __init__(self, value: list[Any], freeze: Callable[[Any], Any]) -> None:
        self._blob = value[0][ROWS][MARK]
        self._added = [row for row in value[1:] if DELETED not in row]
        self._deleted = [row[DELETED] for row in value[1:] if DELETED in row]
        self._freeze = freeze

    def __getitem__(self, index: Any) -> Any:
        return self._all[index]

    def __iter__(self) -> Iterator[Any]:
        from testdriver.evidence.record import canonical  # a verifier starts without pydantic

        gone = Counter(map(canonical, self._deleted))
        for _, row in _rows_at_reset(self._blob):
            if gone and gone[text := canonical(row)]:
                gone[text] -= 1
            else:
                yield self._freeze(row)
        yield from map(self._freeze, self._added)

    def __len__(self) -> int:
        return _index(self._blob)[0] + len(self._added) - len(self._deleted)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, list | KeylessRows) and self._all == list(other)

    def __repr__(self) -> str:
        return f"<{len(self):,} rows; since the reset: +{self._added} -{self._deleted}>"

    @cached_property
    def _all(self) -> list[Any]:
        return list(iter(self))
