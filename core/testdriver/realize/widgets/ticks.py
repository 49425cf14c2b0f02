"""Boxes, radios and switches: as a value, as a flag, or to select their row."""

from dataclasses import replace

from testdriver.evidence.surface import Op
from testdriver.realize.page.control import Control
from testdriver.realize.page.trail import Purpose, Step, Taken
from testdriver.realize.text import fold
from testdriver.realize.widgets.fields import Want, affinity, giving
from testdriver.realize.widgets.lists import stands_for_a_box
from testdriver.realize.words import lexicon


def offer(want: Want, control: Control) -> Step | None:
    slot = want.slot
    if slot.kind == "flag":
        if control.family == "tick" and affinity(slot, control):
            return giving(slot, "check" if slot.value == "True" else "uncheck", control)
        toggles = control.role == "tab" or control.checked is not None
        is_alike = toggles and stands_for_a_box(slot, control.name)
        return giving(slot, "click", control) if is_alike else None
    if control.family != "tick" or any(s.contradicts(control.column) for s in (slot, *want.others)):
        return None
    op: Op = (
        "uncheck"
        if want.takes_away and control.checked and "radio" not in control.role
        else "check"
    )
    labels = (control.title, control.column, *(() if slot.family else (control.name,)))
    is_its_value = fold(control.value) == fold(slot.value) and not slot.contradicts(control.name)
    if is_its_value and not (slot.value.isdigit() and control.role == "checkbox"):
        step = giving(slot, op, control)
    elif slot.meant_by(said := max(labels, key=slot.meant_by)):
        step = giving(slot, op, control, said=said)
    elif slot.name in want.row and not any(
        s.family and lexicon.value_family(control.name) for s in want.others
    ):
        step = Step(op, control, binds={slot.name: replace(want.row[slot.name], kind="input")})
    else:
        return giving(slot, "uncheck", control) if _withholds_more(want, control) else None
    return replace(step, arms=op == "uncheck" and not slot.family)


def next_step(last: Taken) -> Step | None:
    """Between two lists, a tick wakes the one arrow that carries it across."""
    asleep = {c.number for c in last.before.controls if c.state == "disabled"}
    woken = [c for c in last.after.usable if c.number in asleep and not c.has_words]
    if not (last.step.op == "check" and last.step.gives and len(woken) == 1):
        return None
    if woken[0].submits or lexicon.means("acts", woken[0].hint):
        return None
    return Step("click", woken[0], purpose=Purpose.WORKS_A_WIDGET, why="the tick made it usable")


def _withholds_more(want: Want, box: Control) -> bool:
    """Where the only choice is "Allow editing", leaving it empty is how to say "read"."""
    if not (want.slot.family == "read" and want.slot.contradicts(box.name)) or "radio" in box.role:
        return False
    others = (c for c in want.view.beside(box) if c.family != "press")
    labels = (text for c in others for text in (c.name, *(o.label for o in c.options)))
    is_plain = not lexicon.unknown_words(lexicon.gist(box.name), "values", "acts", "topics")
    return is_plain and not want.view.is_repeated(box) and not any(map(want.slot.meant_by, labels))
