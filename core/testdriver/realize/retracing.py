"""Rung 2 for a page that kept its build and changed its words: the same moves, by their places.

A place proves little, so only the request that was sent before may go. If that does not come,
nothing has been changed, and the search begins as if this had never been tried.
"""

from dataclasses import replace

from testdriver.evidence.surface import Move, Target
from testdriver.realize import lexicon
from testdriver.realize.control import Control
from testdriver.realize.memory import Memory, enters
from testdriver.realize.restraints import checked
from testdriver.realize.scene import Scene
from testdriver.realize.strangers import strangers_to
from testdriver.realize.tab import Stuck
from testdriver.realize.targets import Match, could_be, is_reversed
from testdriver.realize.text import fold, placeholders, render, without_placeholders
from testdriver.realize.traffic import nothing
from testdriver.realize.trail import Step
from testdriver.realize.walk import Doubt, Walk


def retrace(walk: Walk, memory: Memory) -> bool:
    """Whether the remembered write has been made."""
    if not memory.old_write.is_known:
        return False
    before = [taken.step for taken in walk.trail[walk.fixed :]]
    for index in memory.pending:
        scene = Scene(walk.view, walk.trail, walk.progress, memory)
        step = _step(scene, index)
        if step is None or step.control is None:
            break
        is_told = not scene.missing(step.control, step.binds)
        permit = checked(scene, memory.old_write.is_repeated_by, step) if is_told else nothing
        try:
            taken = walk.take(step, permit)
        except Doubt:
            raise
        except Stuck:
            break
        if taken.writes:
            return True
        if taken.held or (taken.inert and not memory.moves[index].inert):
            break
    walk.go_back(before)
    return False


def _step(scene: Scene, index: int) -> Step | None:
    memory = scene.memory
    move = memory.moves[index]
    recalled = memory.recall(index, scene.view)
    if recalled is None and move.target and (heir := _heir(scene, move, move.target)):
        recalled = memory.as_step(index, Match(heir, 0, exact=False, by_place=True))
    if recalled is None or recalled[1].control.state or scene.is_anothers(recalled[1].control):
        return None
    step, match = recalled
    if step.op == "click" and scene.was_used(match.control):
        return None
    return replace(step, why=f"it stands where {move.target} stood") if match.by_place else step


def _heir(scene: Scene, move: Move, target: Target) -> Control | None:
    """The control that is new in the very place of one whose name has gone."""
    view, name = scene.view, fold(render(target.name, scene.brief.values))
    if name and any(control.label == name for control in view.controls):
        return None
    if move.op == "click" and enters(move) and target.name[1:-1] in placeholders(target.name):
        target = target.model_copy(update={"name": without_placeholders(target.name).strip()})
    known = strangers_to(target, view)
    alike = [
        control
        for control in view.controls
        if (control.role, control.shape) == (target.role, target.shape) and control.shown
        if bool(control.dialog) == target.in_dialog and control.state != "covered"
        if could_be(control, target, view, scene.brief) and not scene.is_anothers(control)
    ]
    new = [c for c in alike if not (known.includes(c) or known.by_name(c))]
    if enters(move) and move.op == "click" and len(new) < len(alike):
        return None  # a value is translated along with the others, or it is gone
    there = new if len(new) == 1 else [c for c in new if view.position_of(c) == target.position]
    if len(there) != 1 or _is_of_another_sort(there[0], target):
        return None
    return there[0]


def _is_of_another_sort(control: Control, target: Target) -> bool:
    now_a_menu = lexicon.steers(control.name, "menu") and bool(lexicon.means("acts", target.name))
    return now_a_menu or is_reversed(target, control)
