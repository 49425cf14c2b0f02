"""A field to type in, which may suggest entries or make chips."""

from collections.abc import Sequence
from dataclasses import replace

from testdriver.realize.page.control import Control
from testdriver.realize.page.trail import Purpose, Step, Taken
from testdriver.realize.text import is_date, words
from testdriver.realize.widgets.dates import as_asked_by, takes_a_part
from testdriver.realize.widgets.fields import Want, giving, takes_new_password
from testdriver.realize.words import lexicon
from testdriver.realize.words.brief import Slot

_ENTRIES = ("option", "menuitem", "treeitem", "clickable", "text", "button", "link")


def offer(want: Want, control: Control) -> Step | None:
    slot = want.slot
    if not control.editable or slot.kind in ("file", "flag"):
        return None
    is_a_password = slot.kind == "secret" or lexicon.steers(" ".join(slot.cues), "password")
    fits = {
        "password": is_a_password and takes_new_password(control),
        "date": slot.value[:1].isdigit() and len(slot.value) > 7,
        "datetime-local": slot.value[:1].isdigit()
        and not is_date(slot.value)
        and len(slot.value) > 7,
        "time": ":" in slot.value,
        "number": not any(map(str.isalpha, slot.value)) and not is_date(slot.value),
    }
    if not fits.get(control.type, True) or takes_a_part(control, want.view, slot.value):
        return None
    return giving(slot, "fill", control, as_asked_by(control, slot.value))


def next_step(last: Taken, owed: Sequence[Slot]) -> Step | None:
    field = last.step.control
    slot = next((slot for slot in owed if slot.value == last.step.value), None)
    if not (field and slot and last.step.op == "fill") or last.moved:
        return None
    entries = [
        c for c in last.fresh if c.role in _ENTRIES and not c.state and slot.named_by(c.name)
    ]
    # "Create the user ann" is no suggestion. "Ann Post" is one, whatever her surname means.
    entries = [c for c in entries if not _is_a_command(c, slot)]
    if entry := max(entries, key=lambda c: (slot.named_by(c.name), c.role != "text"), default=None):
        return replace(giving(slot, "click", entry, said=entry.name), why="it is the suggestion")
    if asks_for_enter(field) and last.after.has_submit(field):
        return Step("press", field, "Enter", purpose=Purpose.WORKS_A_WIDGET, why="it makes a chip")
    return None


def asks_for_enter(field: Control) -> bool:
    return "enter" in words(f"{field.name} {field.placeholder}")[1:] or any(
        {"press", "enter"} <= set(words(text)) for text in (field.anchor, *field.line)
    )


def _is_a_command(entry: Control, slot: Slot) -> bool:
    opening = entry.name.split()[0]
    is_an_act = lexicon.means("acts", opening) - {"grant"} and opening not in slot.value
    return bool(is_an_act)
