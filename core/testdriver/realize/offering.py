"""Whether the way that another actor walked is open to this one. Nothing is sent."""

from collections.abc import Sequence
from contextlib import suppress

from testdriver.evidence.surface import Move
from testdriver.realize.browser.tab import STARE
from testdriver.realize.errors import Doubt, Stuck, Unreachable
from testdriver.realize.page.trail import Step
from testdriver.realize.path.memory import Memory, enters
from testdriver.realize.path.recalling import recall
from testdriver.realize.path.similarity import is_identified
from testdriver.realize.text import render
from testdriver.realize.walk import Walk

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
        if not (step := _next_step(walk, moves, index)):
            lost = render(str(moves[index].target), walk.brief.values)
            return f"there is no {lost} on {walk.view.path}"
        try:
            if step.control:
                walk.eyes.ready(step.control)
        except Unreachable as obstacle:
            if obstacle.state == "covered":
                raise  # it is offered, for all that we can tell
            return str(obstacle)
        if (index := (step.recalls or 0) + 1) == len(moves):
            return ""
        walk.memory = Memory(walk.brief, moves, index - 1)
        walk.take(step, veto=lambda trail: bool(trail[-1].writes))
    return refusal


def _refusal(walk: Walk) -> str:
    pages = [sent for sent in walk.tab.traffic.sent if sent.is_page and not sent.is_write]
    status = pages[-1].status if pages else None
    return f"{walk.view.path} answered {status}" if status in _REFUSALS else ""


def _next_step(walk: Walk, moves: Sequence[Move], index: int) -> Step | None:
    """Absence is believed only of a page that has had all the time that it could want."""
    if not _here(walk, moves, index):
        walk.eyes.look(STARE)
        walk.eyes.read_tooltips()
    if not _here(walk, moves, index):
        walk.eyes.scroll_until(lambda: _here(walk, moves, index))
    return _here(walk, moves, index)


def _here(walk: Walk, moves: Sequence[Move], index: int) -> Step | None:
    """What stood in the other's menu may stand in the open here, so openers may be passed."""
    for at, move in enumerate(moves[index:], index):
        memory, step = Memory(walk.brief, moves, at), None
        with suppress(Doubt):
            step = recall(memory, at, walk.view)
        if not (move.target and step and (control := step.control)):
            if not move.target or enters(move):
                return step
        elif move.target.role == "text" or control.role != "text":
            is_the_same = step.rung == "replay" or is_identified(control, move.target, walk.brief)
            says_so = memory.stance(control).names_it
            if (at == index and (is_the_same or says_so)) or (says_so and not control.state):
                return step
        if enters(move):
            break
    return None
