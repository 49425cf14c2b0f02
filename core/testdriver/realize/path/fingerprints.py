"""What is remembered of a control, with the action's arguments taken out of it."""

import re
from urllib.parse import unquote, urlsplit

from testdriver.evidence.redaction import scrub
from testdriver.evidence.surface import Target
from testdriver.realize.page.control import Control
from testdriver.realize.page.view import View
from testdriver.realize.path.strangers import (
    entry_of,
    marks_of,
    stable_id,
)
from testdriver.realize.text import (
    Naming,
    fit,
    fold,
    is_generated,
    is_spelled_by,
    literal,
    placeholders,
    route,
    steady,
    template,
)
from testdriver.realize.widgets.fields import naming_by
from testdriver.realize.words.brief import Brief, Slot

IN_ROW, DOUBTFUL = 0.5, 0.72
_MOST_OTHERS = 40
_STATES = {"active", "selected", "open", "show", "hover", "focus", "focused", "disabled", "visible"}


def target_of(control: Control, view: View, brief: Brief) -> Target:
    values = brief.public
    name = template(control.name, values)
    slots = [slot for slot in row_slots(control, brief) if slot not in placeholders(name)]
    if not view.is_repeated(control):  # what the whole page is about marks no row on it
        titles = view.headings[:1] + view.headings[-1:]
        slots = [
            slot for slot in slots if not any(fit(title, brief.values[slot]) for title in titles)
        ]
    row = [f"{{{slot}}}" for slot in (*slots, *tiebreakers(control, view, brief))]
    if not row and not placeholders(name) and view.is_repeated(control):
        row = [literal(control.anchor)] if control.anchor else []
    peers = [
        c for c in view.controls if c.family == control.family and c is not control and c.shown
    ]
    peers.sort(key=lambda peer: (peer.label != control.label, -peer.closeness(control)))
    peers = [peer for peer in peers if peer.role != "text" and not is_twin(peer, control)]
    others = [entry for peer in peers[:_MOST_OTHERS] for entry in (entry_of(peer), *marks_of(peer))]
    others += [f"option {fold(option.label)}" for option in control.options[:_MOST_OTHERS]]
    things = (brief.slots[each] for each in (*slots, *placeholders(name)))
    namings = [naming_of(control, slot) for slot in things if not slot.family]
    return Target(
        role=control.role,
        name=name,
        test_id=steady(template(control.test_id, values)),
        id=stable_id(control),
        field=steady(control.field),
        placeholder=control.placeholder,
        href=href_of(control, brief),
        hint=hint_of(control),
        section=steady(template(control.section, values)),
        column=template(control.column, values),
        shape=control.shape,
        frame=control.frame_path,
        row=tuple(row),
        in_dialog=bool(control.dialog),
        submits=control.submits,
        position=view.position_of(control),
        loose=Naming.NEAR in namings,
        bare=min(namings, default=Naming.NEAR) >= Naming.IN_ITS_ROW,
        others=tuple(sorted(set(others) - {entry_of(control), *marks_of(control)})),
    )


def place_of(view: View, brief: Brief) -> str:
    return route(re.sub(r"[?&=]", "/", scrub(view.place)), brief.public)


def naming_of(control: Control, slot: Slot) -> Naming:
    """By its own name, its column or its row."""
    own = (naming_by(control, slot, text) for text in (control.name, control.title))
    heads = map(slot.naming, (*control.heads, control.column))
    cells = map(slot.naming, (piece for row in (*control.rows, control.line) for piece in row))
    later = (min(naming or Naming.NEAR, Naming.IN_ITS_ROW) for naming in cells)
    return max(naming or Naming.NEAR for naming in (*own, *heads, *later))


def usual_naming(target: Target, slot: Slot) -> Naming:
    """How well its thing was named when the path was made. Any less may be a look-alike."""
    if target.bare:
        return Naming.IN_ITS_ROW
    return Naming.NEAR if target.loose or slot.may_gain_a_surname else Naming.APART


def row_slots(control: Control, brief: Brief) -> list[str]:
    """The arguments that say which row it is in. A level shown in the row says no such thing."""
    return [
        name
        for name, slot in brief.slots.items()
        if slot.kind == "text" and not slot.family and fit_by_row(control, slot) > IN_ROW
    ]


def tiebreakers(control: Control, view: View, brief: Brief) -> list[str]:
    """The properties that tell its row from others of the same thing, as the day of an absence."""
    given = (slot for slot in brief.slots.values() if slot.describes and not slot.is_new)
    shown = [slot for slot in given if not slot.family and _is_in_a_cell(slot, control)]
    things = shown and row_slots(control, brief)
    if not things:
        return []
    alike = (c for c in view.controls if c.kind == control.kind and c.rows[:1] != control.rows[:1])
    rivals = [c for c in alike if all(_fits_as_well(c, control, brief.slots[n]) for n in things)]
    told = (slot for slot in shown if not all(_is_in_a_cell(slot, rival) for rival in rivals))
    return [slot.name for slot in told if slot.name not in things]


def _is_in_a_cell(slot: Slot, control: Control) -> bool:
    cells = control.rows[0] if control.rows else ()
    return any(slot.named_by(cell) == 1 or is_spelled_by(cell, slot.value) for cell in cells)


def _fits_as_well(rival: Control, control: Control, slot: Slot) -> bool:
    return fit_by_row(rival, slot) >= fit_by_row(control, slot)


def fit_by_row(control: Control, slot: Slot, *, heads: bool = False) -> float:
    heads = heads or slot.describes
    return max(control.row_fit(v, heads=heads) for v in (slot.value, *slot.spellings))


def is_twin(peer: Control, control: Control) -> bool:
    """The same control twice, as a Save above and below a form."""
    alike = peer.label == control.label and peer.anchor == control.anchor
    return alike and bool(
        (peer.href and peer.href == control.href) or peer.form == control.form != 0
    )


def hint_of(control: Control) -> str:
    return " ".join(w for w in control.hint.split() if not is_generated(w) and w not in _STATES)


def href_of(control: Control, brief: Brief) -> str:
    parts = urlsplit(control.href)
    if not control.href or parts.scheme == "javascript" or control.href.endswith("#"):
        return ""
    return route(
        unquote(parts.path + (f"#{parts.fragment}" if parts.fragment else "")), brief.public
    )
