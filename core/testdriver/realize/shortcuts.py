"""Leaving out of a path the moves that only looked around."""

from collections.abc import Sequence

from testdriver.realize.control import Control
from testdriver.realize.trail import Step, Taken


def needless_before(step: Step, trail: Sequence[Taken]) -> int:
    """How many of the last moves only looked around, while this control was already there."""
    link, needless = step.control, 0
    if link and trail and _opened_something_else(trail[-1], link):
        return 1
    if link is None or step.op != "click" or step.binds:
        return 0
    if not (link.navigates or (link.in_banner and link.role == "menuitem")):
        return 0
    for taken in reversed(trail):
        there = taken.before.again(link)
        idle = taken.before.place == taken.after.place or not taken.progress.bound
        if not (idle and there and not there.state and there.href == link.href):
            break
        if taken.step.rung != "discover" or (taken.step.binds and taken.step.op != "fill"):
            break
        needless += 1
    return needless


def _opened_something_else(taken: Taken, control: Control) -> bool:
    """As "Rename" opens a form of its own, beside the one that is then filled or sent."""
    step, there = taken.step, taken.before.again(control)
    if step.op != "click" or step.rung != "discover" or step.works_a_field or taken.sent:
        return False
    if there is None or there.state or taken.before.place != taken.after.place:
        return False
    fields = [c for c in taken.after.fresh_since(taken.before) if c.editable]
    return bool(fields) and all(0 != field.form != control.form for field in fields)
