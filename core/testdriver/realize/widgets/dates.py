"""Dates, which a scenario gives as 2031-03-14 and an app may want in any other way."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace

from testdriver.realize.page.control import Control
from testdriver.realize.page.trail import Binding, Purpose, Step, Taken
from testdriver.realize.page.view import View
from testdriver.realize.text import is_date
from testdriver.realize.widgets.fields import Want, affinity, giving
from testdriver.realize.words import lexicon
from testdriver.realize.words.brief import Brief, Slot

_TIME = r"\d\d:\d\d"
_DAYS = {str(day) for day in range(10, 29)}


def offer(want: Want, control: Control) -> Step | None:
    slot = want.slot
    if not is_date(slot.value):
        return None
    if control.type == "datetime-local":
        moment = moment_in({each.name: each.value for each in (slot, *want.others)})
        binds = dict.fromkeys(moment, Binding("input"))
        return Step("fill", control, "T".join(moment.values()), binds) if moment else None
    parts = parts_asked_for(want.view, slot.value)
    if parts and control is parts[0][0]:
        return _part(slot, parts, 0)
    is_by_its_field = (c.editable and c.lineage == control.lineage for c in want.view.usable)
    if may_open_a_calendar(control) and affinity(slot, control) and not any(is_by_its_field):
        return giving(slot, "fill", control, slot.value)
    return None


def next_step(last: Taken, owed: Sequence[Slot]) -> Step | None:
    step, view, dates = last.step, last.after, [slot for slot in owed if is_date(slot.value)]
    if not (step.control and dates and step.op in ("fill", "select")):
        return None
    for slot in (slot for slot in dates if slot.name == step.wants):
        parts = parts_asked_for(view, slot.value)
        done = [at for at, (field, _) in enumerate(parts) if field is view.again(step.control)]
        return _part(slot, parts, done[0] + 1) if done else None
    if not (shows_a_calendar(view) and any(slot.name in step.binds for slot in dates)):
        return None
    if not last.picked:
        shutting = Step("press", step.control, "Tab", purpose=Purpose.WORKS_A_WIDGET)
        return None if shows_a_calendar(last.before) else replace(shutting, why="that shuts it")
    # One calendar may stay open for a second day, which has no field of its own.
    ends = [slot for slot in dates if slot.name not in step.binds and slot.value >= step.value]
    fields = [c for c in view.beside(step.control) if c.editable or may_open_a_calendar(c)]
    if len(ends) == 1 and sum(affinity(ends[0], field) > 0 for field in fields) < 2:
        return replace(giving(ends[0], "fill", step.control, ends[0].value), picks=True)
    return None


def may_open_a_calendar(control: Control) -> bool:
    """Of those that cannot be typed in: a read-only field, or a button that shows the date."""
    if control.editable or control.submits or control.navigates:
        return False
    if control.role in ("textbox", "combobox"):
        return True
    invites = re.search(r"(?i)^(pick|choose|select) (a |the )?da(te|y)", control.text)
    shows_one = control.popup or invites or re.search(r"(?i)calendar|date.?picker", control.hint)
    is_a_command = lexicon.means("acts", control.name) - {"edit"}
    return control.role in ("button", "clickable") and bool(shows_one) and not is_a_command


def shows_a_calendar(view: View) -> bool:
    return set(view.texts) >= _DAYS


def as_asked_by(field: Control, value: str) -> str:
    """In the pattern that the field shows, such as "DD/MM/YYYY"."""
    if field.type == "datetime-local":
        return re.sub(rf"(?<=\d) (?={_TIME})", "T", value)
    if not (is_date(value) and field.date_pattern and field.editable):
        return value
    year, month, day = value.split("-")
    parts = {4: year, 2: day}
    return re.sub(r"\w+", lambda m: month if m[0] == "mm" else parts[len(m[0])], field.date_pattern)


def moment_in(values: Mapping[str, str]) -> dict[str, str]:
    """The one date and the one time of day among the arguments, which one field may ask for."""
    days = {name: value for name, value in values.items() if is_date(value)}
    times = {name: value for name, value in values.items() if re.fullmatch(_TIME, value)}
    return days | times if len(days) == len(times) == 1 else {}


def parts_asked_for(view: View, value: str) -> list[tuple[Control, str]]:
    """Where one form has a field each for the year, the month and the day: what to give each."""
    fields = (
        [c for c in view.usable if c.editable or c.family == "select"] if is_date(value) else []
    )
    found = []
    for part, number in zip(("year", "month", "day"), value.split("-"), strict=False):
        own = [field for field in fields if _parts_named_by(field) == {part}]
        if len(own) != 1 or (text := _as_offered_by(own[0], number)) is None:
            return []
        found.append((own[0], text))
    return found


def takes_a_part(field: Control, view: View, value: str) -> bool:
    return any(each is field for each, _ in parts_asked_for(view, value))


def _part(slot: Slot, parts: list[tuple[Control, str]], at: int) -> Step:
    """The argument has reached the app with the last of the three."""
    field, text = parts[at]
    step = giving(slot, "fill" if field.editable else "select", field, text)
    step = replace(step, purpose=Purpose.WORKS_A_WIDGET, why="it takes a part of the date")
    return step if at == len(parts) - 1 else replace(step, binds={}, wants=slot.name)


def _parts_named_by(field: Control) -> frozenset[str]:
    said = (field.name, field.placeholder, field.field)
    return next(filter(None, (lexicon.means("dates", text) for text in said)), frozenset())


def _as_offered_by(field: Control, number: str) -> str | None:
    if field.editable:
        return number
    labels = [option.label for option in field.options if option.value and not option.disabled]
    same = [label for label in labels if label.isdigit() and int(label) == int(number)]
    by_name = labels[int(number) - 1] if len(labels) == 12 and int(number) <= 12 else None
    return same[0] if same else None if any(map(str.isdigit, labels)) else by_name


def with_picked_dates(trail: Sequence[Taken], brief: Brief) -> list[Taken]:
    """A demo's presses in a calendar, as one move: next month they would pick another date."""
    typed = [taken.step for taken in trail if taken.step.op == "fill"]
    left = [slot for slot in brief.slots.values() if is_date(slot.value)]
    left = [s for s in left if not any(s.value == t.value or s.name in t.binds for t in typed)]
    moves, at = list(trail), 0
    while left and at < len(moves):
        if found := _picking_from(moves[at:], left):
            slot, field, run = found
            left.remove(slot)
            step = replace(giving(slot, "fill", field, slot.value), rung="demo")
            sent = [each for taken in run for each in taken.sent]
            one = replace(run[0], step=step, after=run[-1].after, sent=sent, picked=True)
            moves[at : at + len(run)] = [one]
        at += 1
    return moves


def _picking_from(
    moves: Sequence[Taken], dates: list[Slot]
) -> tuple[Slot, Control, Sequence[Taken]] | None:
    opener, field = moves[0], moves[0].step.control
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
            return (shown[0], field, moves[:count]) if len(shown) == 1 else None
    return None


def _may_show(text: str, date: str) -> bool:
    """Its month may be a word, and its year may be short."""
    year, month, day = map(int, date.split("-"))
    numbers = sorted(map(int, re.findall(r"\d+", text)))
    return numbers in map(sorted, ([year, day], [year, month, day], [year % 100, month, day]))
