"""The values of the record and of the arguments: what tells a page's data from its words."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from typing import Any

from testdriver.judge.display.notation import DATE, TIME, Day, days_in, minute_of

Words = tuple[str, ...]
_NAMES_A_STATE = re.compile(
    r"(?i)(status|state|stage|phase|role|level|type|kind|priority|severity|permission|access"
    r"|visibility|action|event|verb|mode|tier|result|outcome|reason)e?s?$"
)
_LONGEST = 60  # words


def words_of(text: str) -> Words:
    """Without case or punctuation: `in_review` is "In review"."""
    return tuple(re.findall(r"[^\W\d_]+|\d+", unicodedata.normalize("NFC", text).casefold()))


@dataclass
class Value:
    fields: set[str] = field(default_factory=set)  # as `orders.*.status`
    things: set[tuple[str, int]] = field(default_factory=set)  # the table and the row
    names_something: bool = False  # else it is a state, which a page may put in its own words


class Vocabulary:
    def __init__(self, records: Iterable[Any], given: Iterable[str], page_words: Collection[str]):
        """Only values that begin with one of `page_words` are kept: a record may be large."""
        self.values: dict[Words, Value] = defaultdict(Value)
        self.amounts: dict[Decimal, set[tuple[str, int]]] = defaultdict(set)
        self.days: set[Day] = set()
        self.minutes: set[int] = set()
        self._page_words = page_words
        self._rows: dict[tuple[object, ...], int] = {}
        for record in records:
            self._walk(record, (), ("", 0))
        for text in given:
            self._note(text, "", ("", 0), names_something=None)
        self.values = dict(self.values)
        self._lengths: dict[str, list[int]] = defaultdict(list)
        for words in sorted(self.values, key=len, reverse=True):
            self._lengths[words[0]].append(len(words))

    def longest_at(self, words: Sequence[str], start: int) -> Words:
        spans = (tuple(words[start : start + n]) for n in self._lengths.get(words[start], ()))
        return next((span for span in spans if span in self.values), ())

    def are_rivals(self, one: Words, other: Words) -> bool:
        """Whether they are two values of one field, or belong to two rows of one table."""
        ours, theirs = self.values[one], self.values[other]
        if ours.fields & theirs.fields:
            return True
        tables = [{table for table, _ in each.things if table} for each in (ours, theirs)]
        are_names = ours.names_something and theirs.names_something
        return are_names and bool(tables[0] & tables[1]) and not ours.things & theirs.things

    def _walk(self, value: Any, place: tuple[str | int, ...], thing: tuple[str, int]) -> None:
        if isinstance(value, dict):
            is_table = _is_a_table(value, place)
            for key, item in value.items():
                below = (*place, _Key(key) if is_table else key)
                row = self._row(below) if is_table else thing
                if is_table:
                    self._note(key, f"{_field(place)} keys", row, names_something=True)
                self._walk(item, below, row)
        elif isinstance(value, list):
            is_a_row = len({type(item) for item in value}) > 1 or isinstance(
                place[-1:] and place[-1], int
            )
            for at, item in enumerate(value):
                below = (*place, f"column {at}" if is_a_row else at)
                self._walk(item, below, thing if is_a_row else self._row(below))
        elif value is not None and not isinstance(value, bool):
            last = place[-1] if place else ""
            is_state = isinstance(last, _Key) or _NAMES_A_STATE.search(_field(place).rstrip(".*"))
            self._note(str(value), _field(place), thing, names_something=not is_state)

    def _row(self, place: tuple[str | int, ...]) -> tuple[str, int]:
        return _field(place), self._rows.setdefault(place, len(self._rows))

    def _note(
        self, text: str, where: str, thing: tuple[str, int], *, names_something: bool | None
    ) -> None:
        """An argument names something, unless the record holds it as a state."""
        if re.fullmatch(r"-?\d+(\.\d+)?", text):
            self.amounts[Decimal(text)].add(thing)
        elif re.match(r"\d{4}-\d\d-\d\d|\d\d:\d\d", text):
            self.days.update(*map(days_in, re.findall(DATE, text)))
            self.minutes.update(map(minute_of, re.findall(TIME, text)))
        elif 1 < len(text) < 12 * _LONGEST and (words := words_of(text)):
            if len(words) == 1 and words[0].isdigit():
                self.amounts[Decimal(words[0])].add(thing)
            elif words[0] in self._page_words:
                value = self.values[words]
                is_name = not value.fields if names_something is None else names_something
                value.names_something |= is_name
                value.fields.update([where] if where else [])
                value.things.update([thing] if thing[0] else [])


class _Key(str):
    """A key that is itself data, as a name is in `grants.Plan.bob`."""


def _is_a_table(value: dict[str, Any], place: tuple[str | int, ...]) -> bool:
    """Its keys name things, as against the columns of one thing."""
    if not place or not value:
        return False
    rows = list(value.values())
    if all(isinstance(row, dict) for row in rows):
        return True
    is_a_row = isinstance(place[-1], int) or {"id", "name", "title"} & value.keys()
    has_columns = any(_NAMES_A_STATE.search(key) or "_" in key for key in value)
    is_plural = any(isinstance(key, str) and key.endswith("s") for key in place[-2:])
    is_uniform = len({type(row) for row in rows}) == 1
    return is_plural and is_uniform and not (is_a_row or has_columns)


def _field(place: tuple[str | int, ...]) -> str:
    return ".".join("*" if isinstance(key, int | _Key) else key for key in place)
