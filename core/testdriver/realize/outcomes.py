"""What came of a move that was only meant to look."""

from collections.abc import Sequence

from testdriver.realize.memory import Memory
from testdriver.realize.trail import DRAFTING, Reason, Taken


def moved_on(taken: Taken) -> bool:
    """A click that tried to write and also opened something may only have been counting views."""
    uncovered = {c.key for c in taken.before.controls if c.state == "covered"}
    fresh = (c for c in taken.after.fresh_since(taken.before) if c.key not in uncovered)
    opened = [c for c in fresh if c.role != "text" and not c.passing]
    return (taken.step.op == "click" and not taken.step.arms and bool(opened)) or (
        len(opened) > 1 and not taken.step.binds
    )


def drafted(taken: Taken) -> bool:
    field = taken.step.control
    return taken.step.op in DRAFTING and field is not None and taken.after.has_submit(field)


def leads_nowhere(taken: Taken) -> bool:
    """A box that unfolded nothing must not stay ticked."""
    in_vain = taken.step.why is Reason.UNFOLDS and not taken.after.fresh_since(taken.before)
    return in_vain or is_error_page(taken)


def is_error_page(taken: Taken) -> bool:
    return any(
        sent.is_page and not sent.is_write and (sent.status or 0) >= 400 for sent in taken.sent
    )


def gave_a_value(taken: Taken) -> bool:
    """A value that was already chosen is entered, though nothing changed."""
    step = taken.step
    marked = step.control is not None and bool(step.control.checked or step.control.current)
    return bool(step.binds or step.works_a_field) and (step.op != "click" or marked)


def should_lead_on(trail: Sequence[Taken], memory: Memory) -> bool:
    """A command in the argument's own row or menu, which says the goal or an old name."""
    taken = trail[-1]
    step, control = taken.step, taken.step.control
    if not (memory.moves and control and step.op == "click") or step.works_a_field:
        return False
    if control.role not in ("menuitem", "button", "link") or control.submits or control.current:
        return False
    was_opened = len(trail) > 1 and taken.before.is_fresh(control, trail[-2].before)
    in_a_menu = was_opened and trail[-2].before.place == taken.before.place
    was_lively = step.recalls is not None and not memory.moves[step.recalls].inert
    stance = memory.aim.stance(control, memory.writer_name)
    says_so = was_lively or (stance.names_it and not stance.objection)
    return says_so and bool(step.binds or (in_a_menu and not control.dialog))


def was_done_by_a_link(taken: Taken, memory: Memory) -> bool:
    """Some apps write on a GET. A row's command then leads back to its list, and is gone."""
    link, before, after = taken.step.control, taken.before, taken.after
    if not (link and link.navigates and taken.step.binds) or memory.old_write.move.writes:
        return False
    came_back = before.place == after.place and before.url != link.href != after.url
    is_gone = all(control.href != link.href for control in after.controls)
    return came_back and is_gone and memory.aim.stance(link).names_it
