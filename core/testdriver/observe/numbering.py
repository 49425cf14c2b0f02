"""Names a run's random ids and tokens by when they first appear, so that two runs agree.

An id keeps its name for the whole run: what refers to it still does, and a new id is a change.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any

from testdriver.intent.normalize import Unordered
from testdriver.observe.hidden import Hidden, as_shown

_TAGGED = re.compile("\ufdd0(\\w+)\ufdd1(.*?)\ufdd2", re.DOTALL)  # noncharacters
_CAREFUL_ROUNDS = 3


def tagged(kind: str, raw: str) -> str:
    return f"\ufdd0{kind}\ufdd1{raw}\ufdd2"


class Numbering:
    def __init__(self) -> None:
        self._names: dict[str, str] = {}
        self._step = self._count = 0
        self._put_off = False

    def apply(self, value: Any, step: int) -> Any:
        """Rows that look alike are put off: the ids in them may get their names elsewhere."""
        self._step, self._count = step, 0
        for turn in range(_CAREFUL_ROUNDS + 1):
            self._put_off = False
            self._visit(value, careful=turn < _CAREFUL_ROUNDS)
            if not self._put_off:
                break
        return self._rendered(value)

    def _visit(self, value: Any, *, careful: bool) -> None:
        if isinstance(value, Hidden):
            value = value.text
        if isinstance(value, str):
            for kind, raw in _TAGGED.findall(value):
                if raw not in self._names:
                    self._count += 1
                    self._names[raw] = f"<{kind} {self._step}.{self._count}>"
        elif isinstance(value, dict):
            named = sorted(key for key in value if not _TAGGED.search(key))
            entries = [[key, item] for key, item in value.items() if _TAGGED.search(key)]
            for item in (*map(value.get, named), *self._in_order(entries, careful)):
                self._visit(item, careful=careful)
        elif isinstance(value, list):
            for item in self._in_order(value, careful) if isinstance(value, Unordered) else value:
                self._visit(item, careful=careful)

    def _in_order(self, rows: Iterable[Any], careful: bool) -> Iterator[Any]:
        """An order that does not depend on the random values themselves."""
        looks = [(as_shown(self._rendered(row)), row) for row in rows]
        alike = Counter(look for look, _ in looks)
        for look, row in sorted(looks, key=lambda pair: pair[0]):
            if careful and alike[look] > 1:
                self._put_off = True
            else:
                yield row

    def _rendered(self, value: Any) -> Any:
        if isinstance(value, str):
            return _TAGGED.sub(lambda found: self._names.get(found[2], f"<{found[1]}>"), value)
        if isinstance(value, Hidden):
            return replace(value, text=self._rendered(value.text))
        if isinstance(value, dict):
            return {self._rendered(key): self._rendered(item) for key, item in value.items()}
        if isinstance(value, list):
            items = [self._rendered(item) for item in value]
            return Unordered(sorted(items, key=as_shown)) if isinstance(value, Unordered) else items
        return value
