"""Lists that a page draws itself: the box that opens one, and its entries, chips and cards."""

import re
from collections.abc import Sequence
from dataclasses import replace

from testdriver.realize.page.control import Control
from testdriver.realize.page.trail import Purpose, Step, Taken
from testdriver.realize.page.view import View
from testdriver.realize.text import words
from testdriver.realize.widgets.fields import Want, giving
from testdriver.realize.words import lexicon
from testdriver.realize.words.brief import Slot

_WIDGETS = frozenset(words("select dropdown picker combobox combo selection chooser"))
_PARTS = frozenset(words("close remove clear delete item option"))  # parts, which open nothing
_ENTRIES = ("option", "menuitem", "treeitem")


def offer(want: Want, control: Control) -> Step | None:
    slot = want.slot
    if slot.kind != "text" or control.family not in ("press", "field") or control.editable:
        return None
    if _fit(slot, control, want.view) and _is_an_entry(want, control):
        return _picking(slot, control)
    if opens_a_list(control, want.view) and slot.name not in want.row and not control.expanded:
        return Step("click", control, purpose=Purpose.WORKS_A_WIDGET, wants=slot.name)
    return None


def next_step(last: Taken, owed: Sequence[Slot]) -> Step | None:
    """In a list that has just opened: the entry for an argument, or else its filter."""
    if not last.step.wants or last.step.op != "click" or last.moved:
        return None
    view, wanted = last.after, sorted(owed, key=lambda slot: slot.name != last.step.wants)
    fresh = [c for c in view.usable if c in last.fresh or c.role == "option"]
    entries = [c for c in fresh if c.family in ("press", "tick") and not _holds_another(c, fresh)]
    pairs = [(slot, entry) for slot in wanted for entry in entries if _fit(slot, entry, view)]
    if pairs:
        slot, entry = max(
            pairs, key=lambda pair: (_fit(pair[0], pair[1], view), pair[1].role != "text")
        )
        return replace(_picking(slot, entry), why=f"it is the entry for {slot.name}")
    filters = [c for c in fresh if c.editable]
    if len(filters) == 1 and wanted and not wanted[0].family:
        return Step("fill", filters[0], wanted[0].value, purpose=Purpose.WORKS_A_WIDGET)
    return None


def opens_a_list(control: Control, view: View) -> bool:
    classes = set(words(re.sub(r"\d", " ", control.hint)))
    is_dressed_as_one = classes & _WIDGETS and not classes & _PARTS and not control.navigates
    shown = control.text or control.value
    shows_a_level = lexicon.value_family(shown) and not lexicon.unknown_words(shown, "values")
    is_a_chip = control.role == "clickable" and (
        shows_a_level or 0 < len(words(control.beside)) < 4
    )
    is_a_box = is_dressed_as_one or control.popup or is_a_chip or field_behind(control, view)
    is_offered = control.role not in ("text", "option", "tab") and not control.frames_the_page
    return control.role == "combobox" or (bool(is_a_box) and is_offered)


def field_behind(box: Control, view: View) -> Control | None:
    """A library may show only a box, with the real field out of sight inside it."""
    inside = (field for field in view.unseen_choosers if box.number in field.lineage[-5:])
    return next(inside, None) if box.tag not in ("tr", "li") else None


def _is_an_entry(want: Want, control: Control) -> bool:
    """A link goes somewhere, and picks nothing."""
    if control.popup or control.role in ("combobox", "tab", "textbox"):
        return False
    if control.role in _ENTRIES or control.checked is not None or control.in_menu:
        return True
    if control.navigates or _holds_another(control, list(want.fresh)):
        return False
    if control.role == "text":
        return control in want.fresh and not control.anchor and "body" not in want.slot.topics
    peers = [c for c in want.view.usable if c.lineage == control.lineage and c.role == control.role]
    if want.slot.family:  # "Edit" is a command, unless "View" stands beside it
        return any(want.slot.contradicts(peer.title) for peer in peers)
    return len(peers) > 1 and not control.column and bool(control.form or want.slot.describes)


def _holds_another(control: Control, others: Sequence[Control]) -> bool:
    return any(control.number in other.lineage for other in others if other.role != "text")


def _fit(slot: Slot, entry: Control, view: View) -> float:
    """As in the browser's own list, its value counts where no label says anything."""
    by_label = max(slot.meant_by(entry.title), slot.named_by(entry.name))
    if by_label or not entry.value or words(entry.value) != words(slot.value):
        return by_label
    labels = [c.name for c in view.controls if c.role == "option"]
    return 0 if slot.contradicts(entry.name) or any(map(slot.meant_by, labels)) else 0.6


def _picking(slot: Slot, entry: Control) -> Step:
    said = max((entry.title, entry.name), key=slot.meant_by)
    step = giving(slot, "click", entry, said=said if slot.meant_by(said) else "")
    return replace(step, op="check") if entry.family == "tick" else step
