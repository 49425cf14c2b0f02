"""The remembered moves that are still owed, as far as this page has controls for them."""

from collections.abc import Iterator

from testdriver.evidence.surface import Move
from testdriver.realize.page.trail import Step
from testdriver.realize.page.view import View
from testdriver.realize.path.memory import enters
from testdriver.realize.path.recalling import recall, stand_ins
from testdriver.realize.path.situation import Situation
from testdriver.realize.text import placeholders


def remembered_steps(here: Situation) -> Iterator[Step]:
    kept = here.progress.bound.keys()  # a value that the page has dropped is owed again
    made = (taken.step for taken in here.unsent)
    done = {step.recalls for step in made if step.op == "click" or step.binds.keys() <= kept}
    for index in here.memory.pending:
        move = here.memory.moves[index]
        is_entered = enters(move) and set() < set(move.binds) <= here.given
        if move.target and index not in done and not is_entered:
            yield from (step for step in _ways_to_make(index, here) if _is_due(step, move, here))


def _ways_to_make(index: int, here: Situation) -> list[Step]:
    step = recall(here.memory, index, here.view) or _in_its_rows_menu(index, here)
    if step and step.rung == "replay":
        return [step]
    others = stand_ins(here.memory, index, here.view)
    if step is None:
        return others
    return [step, *(each for each in others if each.by_place and each.control != step.control)]


def _in_its_rows_menu(index: int, here: Situation) -> Step | None:
    """The menu that was opened from its row may be drawn anywhere on the page."""
    target = here.memory.moves[index].target
    row = placeholders(" ".join(target.row)) if target else ()
    if here.last is None or here.last.step.binds.keys().isdisjoint(row):
        return None
    fresh = (c for c in here.view.controls if c in here.fresh and not c.dialog)
    menu = View(here.view.url, [c for c in fresh if c.in_menu or not c.anchor])
    return recall(here.memory, index, menu, in_its_row=False)


def _is_due(step: Step, move: Move, here: Situation) -> bool:
    assert step.control
    if step.control.state == "covered":
        return False
    if step.control.role in ("link", "text") and here.is_on_its_page:
        if set() < step.binds.keys() <= here.progress.bound.keys():
            return False  # it leads to where we are
    return not (enters(move) and set() < set(step.gives) <= here.given)
