"""What else was on the page beside a remembered control, and so is never taken for it."""

import re
from collections import Counter
from functools import lru_cache

from testdriver.evidence.surface import Target
from testdriver.realize.page.control import Control
from testdriver.realize.page.view import View
from testdriver.realize.text import fold, is_generated, steady


class Strangers:
    """The controls that were something else when the target was last seen."""

    def __init__(self, target: Target, view: View) -> None:
        self._entries = set(target.others)
        was = Counter(entry.partition(" § ")[0] for entry in target.others if " § " in entry)
        still = Counter(entry_of(c).partition(" § ")[0] for c in view.controls if self.by_place(c))
        self._moved = set(was - still)
        self._names = names_beside(target)

    def by_place(self, control: Control) -> bool:
        return entry_of(control) in self._entries

    def by_name(self, control: Control) -> bool:
        """Wherever it now stands, and whatever kind of control it has become."""
        return steady(control.label[:60]) in self._names

    def by_mark(self, control: Control) -> bool:
        return not self._entries.isdisjoint(marks_of(control))

    def includes(self, control: Control) -> bool:
        moved = entry_of(control).partition(" § ")[0] in self._moved
        return self.by_place(control) or self.by_mark(control) or moved


def names_beside(target: Target) -> set[str]:
    entries = (re.split(" [@§] ", entry)[0] for entry in target.others if " § " in entry)
    return {entry.partition(" ")[2] for entry in entries} - {steady(fold(target.name)), ""}


def rows_beside(target: Target) -> set[str]:
    found = (re.search(" @ (.*) § ", entry) for entry in target.others)
    return {row[1] for row in found if row}


def gained_a_neighbour(target: Target, control: Control, view: View) -> bool:
    """Whether its row has more to press than the target's had."""
    row = steady(f" @ {fold(control.anchor)[:40]} § ")
    beside = (c for c in view.usable if c.anchor == control.anchor and c is not control)
    pressed = {entry_of(c) for c in beside if c.family == "press" and c.role != "text"}
    return len(pressed) > sum(row in entry for entry in target.others)


@lru_cache(maxsize=16)
def strangers_to(target: Target, view: View) -> Strangers:
    return Strangers(target, view)


def entry_of(control: Control) -> str:
    kind = "submit" if control.submits else control.role
    row = f" @ {fold(control.anchor)[:40]}" if control.anchor else ""
    place = "dialog" if control.dialog else fold(control.section)[:40]
    return steady(f"{kind} {control.label[:60]}{row} § {place}")


def marks_of(control: Control) -> list[str]:
    marks = (steady(control.test_id), stable_id(control))
    return [f"#{mark}" for mark in marks if mark and "#" not in mark]


def stable_id(control: Control) -> str:
    is_anybodys = control.id == "submit"  # form libraries give it to every form's button
    return "" if is_anybodys or is_generated(control.id) else control.id
