"""Rule 3: a remembered control that is still there, disabled or unseen, is not to be gone round."""

from collections.abc import Iterator, Sequence

from testdriver.evidence.surface import Move
from testdriver.realize.page.control import Control
from testdriver.realize.page.trail import Attempt, Purpose, Taken
from testdriver.realize.page.view import View
from testdriver.realize.path.fingerprints import place_of
from testdriver.realize.path.matching import locate
from testdriver.realize.path.memory import Memory, enters, filters
from testdriver.realize.widgets.texts import asks_for_enter


def barred_controls(
    memory: Memory, trail: Sequence[Taken], attempts: Sequence[Attempt], seen: Sequence[View]
) -> Iterator[str]:
    views = list({view.appearance: view for view in seen}.values())
    made = [*trail, *(each.taken for each in attempts if not (each.failure or each.taken.inert))]
    for index, move in enumerate(memory.moves):
        was_replayed = any(
            t.cleared and t.step.rung == "replay" and t.step.recalls == index for t in trail
        )
        # A list that has no next page may still show the row, by a filter or a search.
        if not move.target or was_replayed or move.only_guards or memory.turns_the_page(index):
            continue
        for view in views:
            control, place = _barred_in(view, move, memory), place_of(view, memory.brief)
            if control and not any(_makes_up_for(t, index, control, place, memory) for t in made):
                how = "disabled" if control.shown else "invisible to a person"
                yield f"{control} is still there, but {how}"
    last = trail[-1].step if trail and trail[-1].acted else None
    was_pressed = memory.moves[-1].op == "click" and not enters(memory.moves[-1])
    if last and last.control and last.value == "Enter" and last.recalls is None and was_pressed:
        if not asks_for_enter(last.control) or last.purpose is Purpose.WORKS_A_WIDGET:
            yield f"{memory.moves[-1].target} has gone, and the Enter key is no excuse"


def _barred_in(view: View, move: Move, memory: Memory) -> Control | None:
    assert move.target
    match = locate(move.target, view, memory.brief)
    if not match or match.control.state in ("", "covered") or filters(move):
        return None
    control, is_at_home = match.control, move.place in ("", place_of(view, memory.brief))
    is_in_its_place = move.target.shape == control.shape or control.state == "invisible"
    # On another page, a shut dialog may well hold a namesake.
    is_in_use = control.anchor or (
        control.form and any(c.family != "press" and not c.state for c in view.beside(control))
    )
    counts = (match.exact or match.identified or (is_in_its_place and is_at_home)) and (
        is_at_home or is_in_use
    )
    return control if counts and not _is_stood_in_for(control, move, view, memory) else None


def _makes_up_for(taken: Taken, index: int, control: Control, place: str, memory: Memory) -> bool:
    used, here = taken.step.control, place_of(taken.before, memory.brief)
    if used is None:
        return False
    if used.is_again(control) and (here == place or control.navigates):
        return True
    is_a_namesake = place != here == memory.moves[index].place
    return taken.step.recalls == index and (
        is_a_namesake or (here == place and control.state == "hidden")
    )


def _is_stood_in_for(control: Control, move: Move, view: View, memory: Memory) -> bool:
    """A library hides the real field, option or button, and draws its own beside it."""
    shown = [c for c in view.controls if c.shown and c.role != "text"]
    if control.shown:
        return False
    if control.role == "option":
        return not any(c.role == "option" for c in shown)
    if control.role == "combobox":
        return any(c.role == "clickable" and c.number in control.lineage[-5:] for c in shown)
    if control.submits and control.dialog and move.target and not move.target.in_dialog:
        inside = [c for c in shown if c.dialog == control.dialog]
        footer = (c for c in inside if c.role == "button" and not c.form)
        return not inside or any(memory.stance(c).plain for c in footer)
    beside = [
        c
        for c in shown
        if c.closeness(control) >= len(control.lineage) or c.number in control.lineage[-3:]
    ]
    is_drawn = any(c.role in ("combobox", "clickable") or c.popup for c in beside)
    is_typed = len(beside) == 1 and beside[0].editable and not beside[0].field
    return control.family == "select" and (is_drawn or is_typed)
