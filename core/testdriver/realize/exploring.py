"""Proposals that only look: links, tabs, menus, dialogs, search boxes and further pages."""

import re
from collections.abc import Iterator
from itertools import takewhile

from testdriver.realize import lexicon
from testdriver.realize.brief import SURE
from testdriver.realize.control import Control
from testdriver.realize.dates import is_date, shows_a_calendar
from testdriver.realize.dropdowns import chooses_from_a_list, fields_behind
from testdriver.realize.fields import affinity, is_search
from testdriver.realize.paging import turns_the_page, turns_the_page_again
from testdriver.realize.promising import promise_of
from testdriver.realize.scene import Proposal, Scene
from testdriver.realize.text import words
from testdriver.realize.trail import Binding, Step, Taken
from testdriver.realize.uncovering import uncovers


def propose_looks(scene: Scene, hidden: list[Control]) -> Iterator[Proposal]:
    """`hidden` are remembered controls out of sight: what stands near them may uncover them."""
    mid_form, last = bool(scene.entered), scene.last
    only_opened = bool(
        last
        and last.step.op == "click"
        and not (last.step.binds or last.writes or last.step.rung == "replay")
    )
    only_opened = only_opened and bool(scene.fresh) and not scene.progress.inputs
    yield from as_chip(scene)
    yield from _as_transfer(scene)
    yield from _as_carrying(scene)
    yield from _as_jump(scene)
    for control in scene.view.controls:
        if control.state in ("disabled", "covered") or scene.is_anothers(control):
            continue
        if control.role == "button" and not control.popup and ">a>" in control.shape:
            continue  # the link around it is offered
        if control.role == "clickable" and control.tag == "th":
            continue  # it only sorts
        if control in scene.view.unseen_choosers or (
            control.role == "option" and not control.shown
        ):
            continue  # the box around it is offered
        if control.role in ("clickable", "menuitem") and scene.view.only_wraps(control):
            continue  # the control inside it is offered
        again = control.editable or lexicon.steers(control.name, "next")
        again = again or turns_the_page(scene, control)
        again = again or (control.in_navigation and uncovers(scene, control, hidden))
        if scene.was_used(control) and not again:
            continue
        if only_opened and control not in scene.fresh and not turns_the_page_again(scene, control):
            continue  # it could be reached without that click, and was offered then
        if control.editable and not control.state:
            yield from (
                ()
                if mid_form and not scene.belongs_to_entered(control)
                else _searches(scene, control)
            )
            if control.role != "combobox" or scene.was_used(control):
                continue
        elif control.family not in ("press", "field") or control.current:
            continue
        promise, why = promise_of(scene, control, hidden)
        if not control.shown:  # it may appear under the pointer
            likely = promise >= 0.75 and not (control.dialog or scene.view.is_shut)
            promise = promise - _doubt_about_hidden(scene, control) if likely else 0
        own = scene.belongs_to_entered(control) and not control.navigates and promise > 0.3
        local = (
            own
            or (control in scene.fresh and control.key not in scene.uncovered)
            or (not control.navigates and _is_in_an_unmet_row(scene, control))
            or ((chooses_from_a_list(control) or fields_behind(scene, control)) and promise > 0.6)
            or (
                promise > 0.5
                and not control.navigates
                and any(f.family == "tick" for f in scene.entered)
            )
        )
        if promise and (local or not mid_form):
            yield Proposal(_click(scene, control, why), 1 - promise)


def _is_in_an_unmet_row(scene: Scene, control: Control) -> bool:
    return control.role == "button" and bool(
        scene.row_bindings(control).keys() - scene.progress.bound.keys()
    )


def _doubt_about_hidden(scene: Scene, control: Control) -> float:
    if not scene.row_bindings(control):
        return 0.4
    return 0.02 if scene.stance(control).names_it and control.state == "invisible" else 0.15


def as_chip(scene: Scene) -> Iterator[Proposal]:
    """Some fields take a value only on Enter, and keep their form's button off until then."""
    last = scene.last
    field = last and last.step.op == "fill" and last.step.binds and last.step.control
    if shutting := shutting_a_calendar(scene):
        yield shutting
        return
    if not field or not (field := scene.view.again(field)) or field.tag != "input" or scene.fresh:
        return
    sending = [b for b in scene.buttons_of(field) if scene.stance(b).plain]
    told = {"press", "enter"} <= set(words(f"{field.name} {field.placeholder}"))
    if told or (sending and all(button.state == "disabled" for button in sending)):
        yield Proposal(
            Step("press", field, "Enter", why="the value may need Enter to be taken"), -0.1
        )


def shutting_a_calendar(scene: Scene) -> Proposal | None:
    """One that opened while a date was typed."""
    last = scene.last
    field = last and last.step.op == "fill" and not last.picked and last.step.control
    if not (last and field and field.type != "date" and shows_a_calendar(scene.view)):
        return None
    if not any(is_date(scene.brief.public.get(name, "")) for name in last.step.binds):
        return None
    return Proposal(Step("press", field, "Tab", why="that shuts its calendar"), -0.1)


def shutting_a_hint(scene: Scene) -> Proposal | None:
    """Help that shows while a field has the focus. In a list, Tab might choose an entry."""
    last = scene.last
    if not (last and last.step.op == "fill" and scene.view.texts_since(last.before)):
        return None
    was_there = {control.key for control in last.before.controls if control.shown}
    if any(control.key not in was_there for control in scene.fresh):
        return None
    return Proposal(Step("press", last.step.control, "Tab", why="that shuts its hint"), -0.1)


def _as_transfer(scene: Scene) -> Iterator[Proposal]:
    """Between two lists, a tick wakes the one arrow that carries it across."""
    last = scene.last
    if not (last and last.step.op == "check" and last.step.binds):
        return
    asleep = {c.number for c in last.before.controls if c.state == "disabled"}
    woken = [c for c in scene.view.usable if c.number in asleep and not scene.aim.has_words(c)]
    if len(woken) == 1 and not (
        woken[0].submits or "delete" in lexicon.means("acts", woken[0].hint)
    ):
        yield Proposal(Step("click", woken[0], why="the tick made it usable"), -0.1)


def _as_carrying(scene: Scene) -> Iterator[Proposal]:
    """What is marked in the first of two lists is given only by the button that stands between."""
    last = scene.last
    source = last and last.step.op == "select" and last.step.binds and last.step.control
    if not (source and (source := scene.view.again(source))):
        return
    if not any(option.selected for option in source.options):
        return  # it went across by itself
    shown = [c for c in scene.view.controls if c.state != "hidden" and c.role != "text"]
    later = shown[shown.index(source) + 1 :] if source in shown else []
    between = list(takewhile(lambda c: c.role == "button" and not c.submits, later))
    other = next(iter(later[len(between) :]), None)
    if not (len(between) > 1 and other and (other.role, other.shape) == ("select", source.shape)):
        return
    harmless = [c for c in between if not (c.state or scene.stance(c).objection)]
    onward = [c for c in harmless if not re.search("[<←‹«»≫]|>>", c.text)]
    if onward and not scene.aim.takes_away:
        yield Proposal(Step("click", onward[0], why="it carries the choice across"), -0.1)


def _as_jump(scene: Scene) -> Iterator[Proposal]:
    """A row's list of actions has a "Go" beside it, which may lead to a form."""
    last = scene.last
    field = last and last.step.op == "select" and last.step.arms and last.step.control
    if field and (field := scene.view.again(field)) and scene.missing(field, {}):
        going = [c for c in scene.buttons_of(field) if not c.anchor_differs(field)]
        if len(going) == 1 and not scene.stance(going[0]).objection:
            binds = scene.row_bindings(field)
            yield Proposal(Step("click", going[0], binds=binds, why="it goes there", arms=True), 0)


def _click(scene: Scene, control: Control, why: str) -> Step:
    binds = dict(scene.row_bindings(control))
    itself = {n for n in binds if scene.slots[n].named_by(control.name) >= SURE}
    picks = bool(itself) and not control.href and control.role != "tab"
    if picks and not control.popup:  # a chip or a row that is selected by a click
        binds |= {name: Binding("input", binds[name].fit) for name in itself}
    arms = scene.stance(control).names_it or (picks and control not in scene.fresh)
    return Step("click", control, binds=binds, why=why, arms=arms)


def _searches(scene: Scene, control: Control) -> Iterator[Proposal]:
    last = scene.last
    if (
        last
        and last.step.op == "fill"
        and last.step.control
        and last.step.control.key == control.key
    ):
        if not last.step.binds and is_search(control) and not _was_filtered(last):
            yield Proposal(
                Step("press", control, "Enter", why="the search did not start by itself"), 0
            )
        return
    if not is_search(control) or control.value or (last and last.step.op in ("fill", "press")):
        return
    for slot in scene.open_slots:
        in_view = scene.shows(slot)
        first = slot is scene.open_slots[0] or "item" in slot.topics
        is_prose = "body" in slot.topics and scene.aim.acts & {"create", "comment", "message"}
        if is_prose or (slot.describes and len(scene.slots) > 1 and "item" not in slot.topics):
            continue
        if slot.kind == "text" and not slot.family and not in_view and slot.name in scene.needed:
            other = lexicon.unknown_words(control.name, "topics", "steering") or lexicon.steers(
                control.name, "code"
            )
            promise = 0.45 + 0.15 * first + 0.2 * affinity(slot, control) - 0.3 * bool(other)
            yield Proposal(
                Step("fill", control, slot.value, why="it may find the row"), 1 - promise
            )


def _was_filtered(taken: Taken) -> bool:
    before, after = (
        [c.options for c in view.controls if c.options] for view in (taken.before, taken.after)
    )
    return before != after or taken.before.texts != taken.after.texts
