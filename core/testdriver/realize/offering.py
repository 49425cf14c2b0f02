"""Whether the way that another actor walked is open to this one. Nothing is sent."""

from collections.abc import Sequence

from testdriver.evidence.surface import Move
from testdriver.realize.aim import Aim
from testdriver.realize.memory import Memory, enters
from testdriver.realize.reenacting import recall
from testdriver.realize.tab import STARE, Stuck
from testdriver.realize.text import render
from testdriver.realize.tooltips import read_tooltips
from testdriver.realize.traffic import nothing
from testdriver.realize.trail import Step
from testdriver.realize.walk import Doubt, Unreachable, Walk

_REFUSALS = (401, 403, 404, 410)


def where_closed(walk: Walk, moves: Sequence[Move]) -> str:
    """Empty where the control that writes is there to be used."""
    try:
        walk.begin(live=False)
    except Stuck:
        if not _refusal(walk):
            raise
    index = 0
    while not (refusal := _refusal(walk)):
        move = moves[index]
        if move.op == "visit":
            step = Step("visit", None, render(move.value, walk.brief.values))
        elif found := _next_step(walk, moves, index):
            index, step = found
        else:
            return f"there is no {render(str(move.target), walk.brief.values)} on {walk.view.path}"
        try:
            if step.control:
                walk.ready(step.control)
        except Unreachable as obstacle:
            if obstacle.state == "covered":
                raise  # it is offered, for all that we can tell
            return str(obstacle)
        if index == len(moves) - 1:
            return ""
        walk.take(step, nothing)
        index += 1
    return refusal


def _refusal(walk: Walk) -> str:
    pages = [sent for sent in walk.tab.traffic.sent if sent.is_page and not sent.is_write]
    status = pages[-1].status if pages else None
    return f"{walk.view.path} answered {status}" if status in _REFUSALS else ""


def _next_step(walk: Walk, moves: Sequence[Move], index: int) -> tuple[int, Step] | None:
    """Absence is believed only of a page that has had all the time that it could want."""
    if not (found := _here(walk, moves, index)):
        walk.look(STARE)
        read_tooltips(walk)
        found = _here(walk, moves, index)
    if not found and walk.scroll_until(lambda: _here(walk, moves, index)):
        found = _here(walk, moves, index)
    return found


def _here(walk: Walk, moves: Sequence[Move], index: int) -> tuple[int, Step] | None:
    """What stood in the other's menu may stand in the open here, so openers may be passed."""
    aim = Aim(walk.brief)
    for at in range(index, len(moves)):
        move = moves[at]
        try:
            recalled = recall(Memory(moves, at, walk.brief, aim), at, walk.view)
        except Doubt:
            recalled = None
        was_text = move.target is not None and move.target.role == "text"
        if recalled and (was_text or recalled[1].control.role != "text"):
            step, match = recalled
            says_so = aim.stance(match.control).names_it
            if at == index and (match.exact or match.identified or says_so):
                return at, step
            if says_so and not match.control.state:
                return at, step
        if enters(move) or move.op == "visit":
            break
    return None
