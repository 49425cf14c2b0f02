"""Rung 2 for a page that kept its build and changed its words: the same moves, by their places.

A place proves little, so only the request that was sent before may go. If that does not come,
nothing has been changed, and the search begins as if this had never been tried.
"""

from dataclasses import replace

from testdriver.realize.committing import propose_commits
from testdriver.realize.fingerprints import place_of
from testdriver.realize.heirs import must_work, recall_by_place
from testdriver.realize.memory import Memory
from testdriver.realize.outcomes import is_error_page
from testdriver.realize.reenacting import recall
from testdriver.realize.restraints import checked
from testdriver.realize.scene import Scene
from testdriver.realize.tab import Stuck
from testdriver.realize.traffic import nothing
from testdriver.realize.trail import Step
from testdriver.realize.walk import Doubt, Unreachable, Walk


def retrace(walk: Walk, memory: Memory) -> bool:
    """Whether the remembered write has been made."""
    if not memory.old_write.is_known:
        return False
    before = walk.steps
    for index in memory.pending:
        scene = Scene(walk.view, walk.trail, walk.progress, memory)
        step = _step(scene, index) or _in_other_words(scene, index)
        if step is None or step.control is None:
            break
        move = memory.moves[index]
        is_on_course = index == memory.first or move.place == place_of(walk.view, walk.brief)
        is_owed = is_on_course and must_work(move, step.control, walk.view)
        if step.control.state and not is_owed:
            break
        is_told = not scene.missing(step.control, step.binds)
        permit = checked(scene, memory.old_write.is_repeated_by, step) if is_told else nothing
        try:
            taken = walk.take(step, permit)
        except Stuck as stuck:
            if is_owed or isinstance(stuck, Doubt):
                raise
            break
        if taken.writes:
            return True
        if is_owed and (taken.inert or is_error_page(taken)):
            fault = "is dead: pressing it did nothing" if taken.inert else "leads to an error page"
            raise Unreachable(f"{step.control} {fault}")
        if taken.held or (taken.inert and not move.inert):
            break
    walk.go_back(before)
    return False


def _step(scene: Scene, index: int) -> Step | None:
    recalled = recall(scene.memory, index, scene.view) or recall_by_place(scene, index)
    if recalled is None or not recalled[1].control.shown or scene.is_anothers(recalled[1].control):
        return None
    step, match = recalled
    if match.control.state == "covered" or (step.op == "click" and scene.was_used(match.control)):
        return None
    target = scene.memory.moves[index].target
    return replace(step, why=f"it stands where {target} stood") if match.by_place else step


def _in_other_words(scene: Scene, index: int) -> Step | None:
    """The form has been filled in, and its button is what a search would press."""
    if index != scene.memory.writer or index == scene.memory.first or not scene.entered:
        return None
    proposals, _ = propose_commits(scene, bold=False)
    own = (p.step for p in proposals[:1] if p.step.control and p.step.control.submits)
    return next((replace(step, recalls=index, rung="relocate") for step in own), None)
