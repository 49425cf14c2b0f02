"""Which arguments the app has been told, as the moves go on.

A value that was entered is lost when its page is left unsent. A thing that was reached by its row
stays the one in question for as long as the pages are about it.
"""

from collections.abc import Mapping
from dataclasses import replace

from testdriver.realize.page.control import Control
from testdriver.realize.page.trail import Binding, Progress, Step
from testdriver.realize.page.view import View
from testdriver.realize.text import Naming, is_an_id
from testdriver.realize.words.brief import Brief


def on_page(progress: Progress, view: View, brief: Brief) -> Progress:
    """With what the page itself says that it is about."""
    bound = dict(progress.bound)
    for name, slot in brief.slots.items():
        known = bound.get(name)
        if slot.family or slot.kind != "text" or (known and known.kind in ("input", "start")):
            continue
        titles = [*view.headings, *(tab.name for tab in view.open_tabs if not slot.describes)]
        namings = [slot.naming(title, in_a_label=known is None) for title in titles]
        naming = max((each for each in namings if each is not None), default=None)
        if naming is not None and not slot.value.isdigit() and slot.value in view.segments:
            naming = Naming.EXACT  # whatever else the heading says
        if naming is not None and known:
            control = known.control if known.kind == "page" else None
            bound[name] = Binding("page", max(naming, known.naming), control)
        elif naming is not None and (naming > Naming.NEAR or slot.may_gain_a_surname):
            bound[name] = Binding("page", naming)
    return replace(progress, bound=bound)


def after(progress: Progress, step: Step, before: View, page: View, brief: Brief) -> Progress:
    control, moved = step.control, before.place != page.place
    leads_on = step.arms and bool(step.binds or not (control and control.href))
    carried = leads_on or step.op == "press" or bool(control and control.submits)
    bound = {n: b for n, b in progress.bound.items() if _lasts(n, b, step, before, page, brief)}
    selected = _selected_for(progress.bound, step, page, brief) if moved else {}
    if moved and not carried:
        keeps = _leads_to_a_part(step, bound)
        things = {name: b for name, b in bound.items() if b.kind != "input"}
        values = brief.values
        bound = {n: b for n, b in things.items() if keeps or _is_about(before, page, values[n])}
        bound |= selected
    for name, binding in step.binds.items():
        known = bound.get(name)
        if moved and (binding.kind == "row" or not carried):
            bound[name] = Binding("page", binding.naming, control)
        elif binding.kind == "input" or not known or binding.naming > known.naming:
            bound[name] = replace(binding, control=_place_of(control, progress), since=before)
    is_inside = control is not None and not control.frames_the_page
    is_the_things = is_inside and any(b.kind == "page" for b in bound.values())
    armed = (step.arms and bool(carried or selected or is_the_things or not moved)) or (
        progress.armed and not moved
    )
    last_used = None if moved else control if control and control.form else progress.last_used
    return on_page(Progress(bound, armed, progress.written, last_used), page, brief)


def _lasts(name: str, binding: Binding, step: Step, before: View, page: View, brief: Brief) -> bool:
    control, field = step.control, binding.control
    if control is None or name in step.binds:
        return True
    if binding.kind == "row" and binding.since and step.op == "click":
        return before.is_fresh(control, binding.since)  # what stood there before is not the row's
    if control.role == "tab" and name in brief.slots:
        left = {tab.name for tab in before.open_tabs} - {tab.name for tab in page.open_tabs}
        return not any(map(brief.slots[name].named_by, left))
    if step.works_a_field and field and field.editable and field.role != "combobox":
        was, now = before.again(field), page.again(field)  # one field may empty another
        return not (was and now and was.value and not now.state and now.value != was.value)
    return True


def _selected_for(
    bound: Mapping[str, Binding], step: Step, page: View, brief: Brief
) -> dict[str, Binding]:
    """A toolbar's link leads to a page about the selected row, if that page names it."""
    return {
        name: Binding("page", binding.naming, step.control)
        for name, binding in bound.items()
        if step.arms and name in brief.public and binding.control
        if binding.control.family == "tick"
        if not any(brief.public[name] in row for row in page.rows)
        if any(brief.public[name] in text for text in page.texts)
    }


def _place_of(control: Control | None, progress: Progress) -> Control | None:
    """A list is often drawn outside the form, and the field that opened it holds the value."""
    apart = (
        control is not None and not control.form and (control.role == "option" or control.in_menu)
    )
    return progress.last_used if apart and progress.last_used else control


def _leads_to_a_part(step: Step, bound: Mapping[str, Binding]) -> bool:
    """A task that is opened from its project's page is that project's, whatever its address."""
    if step.control is None or step.control.frames_the_page:
        return False
    owners = {name for name, binding in bound.items() if binding.kind == "page"}
    return step.recalls is not None or bool(step.binds.keys() - owners)


def _is_about(before: View, page: View, value: str) -> bool:
    """Whether the new address still holds what said which thing the old one was about."""
    old, new = before.segments, page.segments
    naming = [at for at, part in enumerate(old) if part == value or is_an_id(part)]
    if naming and old[0] == new[0] and old[naming[-1]] == new[-1] and naming[-1]:
        return True  # as from /shelf/3 to /shelf/edit/3
    if ids := {pair for pair in before.place.partition("?")[2].split("&") if is_an_id(pair)}:
        return ids <= set(page.place.partition("?")[2].split("&"))
    stem = old[: naming[-1] + 1] if naming else old
    return stem != [""] and new[: len(stem)] == stem
