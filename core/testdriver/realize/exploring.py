"""Proposals that only look: links, tabs, menus, dialogs, search boxes and further pages."""

from collections.abc import Iterator

from testdriver.realize import lexicon
from testdriver.realize.brief import SURE
from testdriver.realize.control import Control
from testdriver.realize.dropdowns import chooses_from_a_list, fields_behind
from testdriver.realize.fields import affinity, is_search
from testdriver.realize.follow_ups import (
    after_a_tick,
    after_choosing_an_action,
    as_chip,
    between_two_lists,
)
from testdriver.realize.paging import turns_the_page, turns_the_page_again
from testdriver.realize.promising import promise_of
from testdriver.realize.scene import Proposal, Scene
from testdriver.realize.trail import Binding, Step, Taken
from testdriver.realize.uncovering import ticks_that_unfold, uncovers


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
    yield from after_a_tick(scene)
    yield from between_two_lists(scene)
    yield from after_choosing_an_action(scene)
    yield from ticks_that_unfold(scene, hidden)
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


def _click(scene: Scene, control: Control, why: str) -> Step:
    binds = dict(scene.row_bindings(control))
    is_a_forms_card = control.role == "clickable" and bool(control.form) and not control.column
    names = (control.name, control.title) if is_a_forms_card else (control.name,)
    itself = {n for n in binds if max(map(scene.slots[n].named_by, names)) >= SURE}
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
