"""Takes a demo's presses in a calendar for the one date that they gave.

As they were made, they would pick another date next month, and say nothing to a plain field.
"""

import re
from collections.abc import Sequence
from dataclasses import replace

from testdriver.realize.brief import Brief, Slot
from testdriver.realize.dates import is_date, may_open_a_calendar, shows_a_calendar
from testdriver.realize.trail import Binding, Step, Taken


def with_picked_dates(trail: Sequence[Taken], brief: Brief) -> list[Taken]:
    typed = {taken.step.value for taken in trail if taken.step.op == "fill"}
    bound = {name for taken in trail if taken.step.op == "fill" for name in taken.step.binds}
    left = [s for s in brief.slots.values() if is_date(s.value) and s.value not in typed]
    left = [slot for slot in left if slot.name not in bound]
    moves, at = list(trail), 0
    while left and at < len(moves):
        if found := _picking_from(moves[at:], left):
            slot, run = found
            left.remove(slot)
            moves[at : at + len(run)] = [_as_one(run, slot)]
        at += 1
    return moves


def _picking_from(moves: Sequence[Taken], dates: list[Slot]) -> tuple[Slot, Sequence[Taken]] | None:
    opener = moves[0]
    field = opener.step.control
    if not (field and opener.step.op == "click" and (field.editable or may_open_a_calendar(field))):
        return None
    if shows_a_calendar(opener.before) or opener.writes:
        return None
    for count, taken in enumerate(moves[1:], 2):
        if not (taken.step.control and shows_a_calendar(taken.before)) or taken.step.op == "fill":
            return None
        now = next((c for c in taken.after.controls if c.number == field.number), None)
        if now and (now.value, now.text) != (field.value, field.text):
            shown = [slot for slot in dates if _may_show(now.value or now.text, slot.value)]
            return (shown[0], moves[:count]) if len(shown) == 1 else None
    return None


def _may_show(text: str, date: str) -> bool:
    """Its month may be a word, and its year may be short."""
    year, month, day = map(int, date.split("-"))
    numbers = sorted(map(int, re.findall(r"\d+", text)))
    return numbers in map(sorted, ([year, day], [year, month, day], [year % 100, month, day]))


def _as_one(run: Sequence[Taken], slot: Slot) -> Taken:
    binds = {slot.name: Binding("input")}
    step = Step("fill", run[0].step.control, slot.value, binds, rung="demo")
    sent = [each for taken in run for each in taken.sent]
    return replace(run[0], step=step, after=run[-1].after, sent=sent, picked=True)
