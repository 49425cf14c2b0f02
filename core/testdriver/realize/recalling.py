"""Proposals for the remembered moves whose controls are on this page."""

from dataclasses import replace

from testdriver.evidence.surface import Move
from testdriver.realize import lexicon
from testdriver.realize.control import Control
from testdriver.realize.dates import is_date, says_its_pattern
from testdriver.realize.fields import is_search
from testdriver.realize.fingerprints import place_of
from testdriver.realize.heirs import must_work, recall_by_place
from testdriver.realize.memory import enters, filters
from testdriver.realize.reenacting import as_step, recall, recall_among
from testdriver.realize.restraints import at_most
from testdriver.realize.scene import Proposal, Scene
from testdriver.realize.targets import Match, guesses
from testdriver.realize.text import placeholders
from testdriver.realize.traffic import everything, nothing
from testdriver.realize.trail import Step
from testdriver.realize.view import View

_MOST_GUESSES = 4
# Remembered controls that are there but out of sight, by move, and the page that each is on.
MustUse = dict[int, tuple[Control, str]]


def propose_recalled(scene: Scene, must_use: MustUse) -> tuple[list[Proposal], list[Control]]:
    """Also returns those that are out of sight, and notes in `must_use` which are owed."""
    memory, found, hidden = scene.memory, [], []
    done = scene.recalled
    for index in memory.pending:
        recalled = None if index in done else _recall(scene, index)
        if recalled is None:
            continue
        (step, match), move = recalled, memory.moves[index]
        control = match.control
        entered = {n for n, b in scene.progress.bound.items() if b.kind == "input"}
        if control.state == "covered" or (
            enters(move) and step.binds and step.binds.keys() <= entered
        ):
            continue
        if (control.navigates or control.role == "text") and _names_this_page(scene, move):
            continue
        if step.op == "click" and scene.was_used(control):
            continue  # what bears the name now only opens the way
        if index in must_use and _was_led_here(scene, index, must_use[index][1]):
            del must_use[index]
        if index in must_use:
            original, page = must_use[index]
            same_link = control.navigates and control.key == original.key
            if scene.view.place != page and not same_link:
                continue  # its namesake on another page is a way around it
        is_too_soon = any(owed < index and owed not in done for owed in must_use)
        if not control.shown:
            hidden.append(control)
            if _is_stood_in_for(control, scene) or _is_sent_from_a_footer(move, control, scene):
                must_use.pop(index, None)
                continue
            in_place = move.target is not None and move.target.shape == control.shape
            surely_it = match.exact or match.identified or in_place or control.state != "hidden"
            is_astray = scene.is_astray or (is_too_soon and _has_left_them(scene, must_use))
            if surely_it and not (move.only_guards or is_astray):
                must_use.setdefault(index, (control, scene.view.place))
            if control.state == "hidden" and not control.anchor:
                continue
        if enters(move) and not match.exact:  # it may now stand in somebody's row
            step = _in_its_row(scene, step, match)
        elif step.op == "click" and control.anchor:
            step = replace(step, binds={**scene.row_bindings(control), **step.binds})
        missing = scene.missing(control, step.binds)
        if index == memory.writer and missing:
            continue
        if (
            index != memory.writer
            and control.state
            and not (index == memory.first and control.shown)
        ):
            continue
        complete = not missing and (index == memory.writer or enters(move) or move.op == "click")
        sure = match.exact or match.identified or scene.stance(control).plain
        sure = sure or scene.is_asked_again(control) or _is_chosen_by_name(step, scene)
        permit = memory.old_write.permit_for(match, is_plain=sure)
        permit = permit if complete else nothing
        permit = at_most(scene, permit, control)
        decisive = index == memory.writer and sure and control.shown
        step = step if control.shown else replace(step, rung="relocate")
        cost = 0.3 * (not control.shown) + 0.05 * (not match.exact) + 0.5 * step.guessed
        awaits_an_opener = any(
            memory.moves[i].opens for i in must_use if i < index and i not in done
        )
        cost += 0.3 * (awaits_an_opener or (is_too_soon and control.navigates))
        cost += 0.005 * (index - memory.first)
        cost += 0.3 * (
            control.role == "text"
            and bool(move.target and move.target.in_dialog) > bool(control.dialog)
        )
        found.append(Proposal(step, cost, permit, decisive))
    return found, hidden


def _has_left_them(scene: Scene, must_use: MustUse) -> bool:
    return all(page != scene.view.place for _, page in must_use.values())


def _names_this_page(scene: Scene, move: Move) -> bool:
    """A thing's name stays in a sidebar or a trail of crumbs after the thing was reached."""
    named = placeholders(move.target.name) if move.target else []
    links = {name: binding.control for name, binding in scene.progress.bound.items()}
    followed = (links.get(name) for name in named)
    return (
        bool(named) and all(link and link.navigates for link in followed) and scene.is_on_its_page
    )


def _recall(scene: Scene, index: int) -> tuple[Step, Match] | None:
    if recalled := recall(scene.memory, index, scene.view):
        return recalled
    move, opener = scene.memory.moves[index], scene.last
    if index == scene.memory.first and move.place == place_of(scene.view, scene.brief):
        unseen = recall_by_place(scene, index, shown=False)
        if unseen and must_work(move, unseen[1].control, scene.view):
            return unseen
    row = set(placeholders(" ".join(move.target.row))) if move.target else set()
    if not (row and move.op == "click" and opener and row & opener.step.binds.keys()):
        return None
    entries = [c for c in scene.view.controls if c in scene.fresh and not c.dialog]
    entries = [c for c in entries if c.in_menu or not c.anchor]
    return recall_among(scene.memory, index, View(scene.view.url, entries))


def propose_guesses(scene: Scene) -> list[Proposal]:
    """For the first remembered field that is owed, others of its kind in words that say nothing."""
    memory, done = scene.memory, scene.recalled
    entered = {name for name, binding in scene.progress.bound.items() if binding.kind == "input"}
    used = {control.key for control in scene.progress.inputs}
    for index in memory.pending:
        move = memory.moves[index]
        is_owed = index not in done and not (move.binds and set(move.binds) <= entered)
        if not (is_owed and move.target and enters(move) and not move.safeguard):
            continue
        if not memory.old_write.is_known or filters(move) or recall(memory, index, scene.view):
            return []
        fields = (
            m
            for m in guesses(move.target, scene.view, scene.brief)
            if m.control.key not in used
            if not (m.control.editable and scene.was_used(m.control))
        )
        found = (as_step(memory, index, match) for match in fields if _is_free(scene, move, match))
        steps = [
            replace(_in_its_row(scene, step, match), guessed=True, why=f"it may be {move.target}")
            for step, match in filter(None, found)
        ]
        if not steps:
            continue
        return [
            Proposal(
                step,
                0.15 + 0.1 * rank,
                nothing if scene.missing(step.control, step.binds) else everything,
            )
            for rank, step in enumerate(steps[:_MOST_GUESSES])
            if step.control
        ]
    return []


def _in_its_row(scene: Scene, step: Step, match: Match) -> Step:
    rows = {n: replace(b, kind="input") for n, b in scene.row_bindings(match.control).items()}
    return replace(step, binds={**rows, **step.binds})


def _is_free(scene: Scene, move: Move, match: Match) -> bool:
    field = match.control
    if is_search(field) or field.type == "password" or scene.is_anothers(field):
        return False
    was_a_date = any(is_date(scene.brief.public.get(name, "")) for name in move.binds)
    is_elsewhere = move.place != place_of(scene.view, scene.brief)
    if was_a_date and is_elsewhere and not says_its_pattern(field):
        return "date" in lexicon.means("topics", f"{field.name} {field.field}")
    return field.checked is not (move.op == "check") if field.family == "tick" else True


def _was_led_here(scene: Scene, index: int, page: str) -> bool:
    """What was seen before the remembered links to its page were followed was only a namesake."""
    departures = [at for at, taken in enumerate(scene.trail) if taken.before.place == page]
    since = scene.trail[departures[-1] :] if departures else ()
    return scene.view.place != page and any(
        taken.step.recalls is not None and taken.step.recalls < index
        for taken in since
        if taken.before.place != taken.after.place == scene.view.place
    )


def _is_chosen_by_name(step: Step, scene: Scene) -> bool:
    """A list that offers the very argument says what it is for, whatever it is now called."""
    named = any(scene.slots[name].named_by(step.value) == 1 for name in step.binds)
    return step.op == "select" and named and not scene.aim.takes_away


def _is_stood_in_for(control: Control, scene: Scene) -> bool:
    """A dropdown library hides the real field or option, and draws its own around or beside it."""
    shown = [c for c in scene.view.controls if c.shown]
    if control.role == "option":
        return not any(c.role == "option" for c in shown)
    if control.role == "combobox":
        around = control.lineage[-5:]
        return any(c.role == "clickable" and c.number in around for c in shown)
    beside = [c for c in shown if _is_beside_or_around(c, control) and c.role != "text"]
    is_drawn = any(c.role in ("combobox", "clickable") or c.popup for c in beside)
    is_typed = len(beside) == 1 and beside[0].editable and not beside[0].field
    return control.family == "select" and (is_drawn or is_typed)


def _is_sent_from_a_footer(move: Move, button: Control, scene: Scene) -> bool:
    """A form that was put into a dialog hides its own button, and the dialog's sends it."""
    was_on_a_page = move.target is not None and not move.target.in_dialog
    if not (was_on_a_page and button.submits and button.dialog and button.state == "hidden"):
        return False
    footer = (c for c in scene.view.usable if c.dialog == button.dialog and not c.form)
    return any(c.role == "button" and scene.stance(c).plain for c in footer)


def _is_beside_or_around(other: Control, field: Control) -> bool:
    is_around = other.role == "combobox" and other.number in field.lineage[-3:]
    return is_around or other.closeness(field) >= len(field.lineage)
