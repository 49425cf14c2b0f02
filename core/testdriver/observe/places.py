"""Places in a snapshot. In a pattern, `*` is any one key or index, and `**` any number of them."""

from collections.abc import Iterable
from fnmatch import fnmatchcase
from typing import Generic, TypeVar

T = TypeVar("T")
_Pending = tuple[tuple[tuple[str, ...], T], ...]


class Places(Generic[T]):
    """Patterns, each with what applies there, as they stand at one place on the way down."""

    def __init__(self, patterns: Iterable[tuple[tuple[str, ...], T]]) -> None:
        pending = list(patterns)
        for pattern, item in pending:  # grows as it goes: `**` may also stand for no key at all
            if pattern[:1] == ("**",):
                pending.append((pattern[1:], item))
        self.here = [item for pattern, item in pending if not pattern]
        self._pending: _Pending[T] = tuple(pair for pair in pending if pair[0])
        self._below: dict[tuple[int, ...], Places[T]] = {}

    @classmethod
    def of(cls, places: Iterable[tuple[str, T]]) -> "Places[T]":
        return cls((tuple(place.split(".")), item) for place, item in places)

    def below(self, key: str | int) -> "Places[T]":
        name = str(key)
        going = tuple(at for at, (rest, _) in enumerate(self._pending) if _matches(name, rest[0]))
        if going not in self._below:
            kept = (self._pending[at] for at in going)
            onward = ((rest if rest[0] == "**" else rest[1:], item) for rest, item in kept)
            unique = {(rest, id(item)): (rest, item) for rest, item in onward}
            self._below[going] = Places(unique.values())
        return self._below[going]


def within(masks: Iterable[str]) -> Places[bool]:
    """A mask on a list or an object covers the values in it."""
    return Places.of((f"{mask}.**", True) for mask in masks)


def _matches(key: str, pattern: str) -> bool:
    return pattern in ("*", "**", key) or ("*" in pattern and fnmatchcase(key, pattern))
