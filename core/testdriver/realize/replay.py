"""Walking moves that were written down: a remembered path's, or a held plan's."""

from collections.abc import Sequence
from dataclasses import replace

from testdriver.evidence.surface import Move, Plan
from testdriver.realize.page.trail import Purpose, Step
from testdriver.realize.path.memory import Memory, acts, enters
from testdriver.realize.path.recalling import recall
from testdriver.realize.path.remembering import path_of
from testdriver.realize.text import render
from testdriver.realize.walk import Walk

_LOADING = 1600  # a timer this short may yet bring the remembered control
_LAST_CHANCE = 8000  # for a timer to send a write that a person is waiting for


def watch_for(walk: Walk, moves: Sequence[Move]) -> None:
    """A remembered control that is switched off may be drawn as plain text."""
    values = walk.brief.values
    walk.eyes.words += [
        render(m.target.name, values) for m in moves if m.target and m.target.role == "text"
    ]
    pressed = (m.target for m in moves if m.target and m.op == "click" and not enters(m))
    names = (render(t.name, values) or t.hint * (t.role == "text") for t in pressed)
    walk.eyes.old_names = [name.lower() for name in names if name]


def exactly(walk: Walk, memory: Memory, index: int) -> Step | None:
    """The very control, waited for as long as the page is still loading, and no longer."""

    def found() -> Step | None:
        step = recall(memory, index, walk.view) if index < len(memory.moves) else None
        return step if step and step.rung == "replay" and not step.guessed else None

    for _ in range(40):
        if (step := found()) and (step.control is None or step.control.shown):
            return step
        walk.eyes.read_every_row()
        before, at_rest = walk.view.appearance, walk.tab.settle(_LOADING, seconds=0.1)
        if walk.eyes.look().appearance == before and at_rest:
            break
    if not found() and not (walk.eyes.read_tooltips() and found()):
        if memory.moves[index].binds and memory.moves[index].op == "click":
            walk.eyes.scroll_until(found)
    return found()


def follow(walk: Walk, plan: Plan, remembered: Sequence[Move]) -> bool:
    """Walk a plan that has been cleared, from the last write on. False where it no longer fits."""
    moves, made = plan.path.moves, path_of(walk.trail, walk.brief).moves
    writes = [at for at, move in enumerate(moves, 1) if acts(move)]
    begins = max(writes[: sum(map(acts, made))], default=0)
    since = list(map(str, made[walk.fixed :]))
    if since != list(map(str, moves[begins : begins + len(since)])) or not walk.is_whole:
        walk.restart(whole=True)
    for index in range(begins + len(walk.steps), len(moves)):
        if not (step := exactly(walk, Memory(walk.brief, moves, index), index)):
            return False
        has_just_written = index > begins and walk.trail and walk.trail[-1].acted
        if has_just_written and walk.memory.writer + 1 < len(remembered):
            walk.memory = Memory(walk.brief, remembered, walk.memory.writer + 1)
        taken = walk.take(_as_of_the_plan(step, plan, walk), cleared=True)
        if acts(moves[index]) and not taken.acted:
            walk.linger(_LAST_CHANCE)
    return True


def _as_of_the_plan(step: Step, plan: Plan, walk: Walk) -> Step:
    """The guards must know which of a plan's moves are the remembered path's too."""
    binds = {name: binding for name, binding in step.binds.items() if name[0] != "#"}
    step = replace(step, recalls=None, rung=plan.rung, why=plan.why, binds=binds)
    if step.control and step.purpose is Purpose.FINISHES:
        if walk.here.stance(step.control).advances:
            step = replace(step, purpose=Purpose.GOES_ON)
    owed = (index for index in walk.memory.pending if walk.memory.moves[index].target)
    for old in filter(None, (recall(walk.memory, index, walk.view) for index in owed)):
        if (old.control, old.op) == (step.control, step.op):
            rung = "replay" if old.rung == "replay" and plan.rung != "person" else plan.rung
            binds = {**old.binds, **binds}
            return replace(step, recalls=old.recalls, binds=binds, rung=rung, wants=old.wants)
    return step
