"""Where a path broke off, the new ways on.

Rule 3: before a write goes by one of them, the others are looked into, so that a second route
cannot hide a broken first one.
"""

from collections.abc import Sequence

from testdriver.realize.page.control import Control
from testdriver.realize.page.trail import Purpose, Step, Taken
from testdriver.realize.path.situation import Situation
from testdriver.realize.path.strangers import strangers_to
from testdriver.realize.search.frontier import Node, Steps
from testdriver.realize.search.scoring import LIMITS, Candidate
from testdriver.realize.walk import Walk

_MOST = int(LIMITS["doors"])


class Doors:
    def __init__(self, walk: Walk) -> None:
        self._walk = walk
        self.fork: Steps = walk.steps
        self._unopened: list[Node] = []

    def notice(self, node: Node, here: Situation) -> None:
        if node.steps == self.fork and node.candidate and _is_a_door(node.candidate, here):
            self._unopened.append(node)

    def opened(self, node: Node) -> None:
        self._unopened = [door for door in self._unopened if door is not node]

    def forget(self) -> None:
        self._unopened = []

    def passed_by(self, trail: Sequence[Taken]) -> list[Node]:
        """Those still to be looked into, before the write at the end of `trail` may go."""
        new = [taken.step for taken in trail[self._walk.fixed :] if taken.step not in self.fork]
        if not any(map(_opens_a_way, new[:-1])) or any(map(self._was_only_folded, new)):
            return []
        used = {step.control.key for step in new if step.control}
        others = (door for door in self._unopened if not _is_the_plans_own(door, used))
        return sorted(others, key=lambda door: (not door.is_remembered, door))[:_MOST]

    def _was_only_folded(self, step: Step) -> bool:
        """The control that was missed had been on the first page all along, out of sight."""
        if step.recalls != self._walk.memory.first or not step.binds or not step.control:
            return False
        at_first = (control for view in self._walk.eyes.seen[:1] for control in view.controls)
        return any(control.key == step.control.key for control in at_first)


def _is_a_door(candidate: Candidate, here: Situation) -> bool:
    step, control = candidate.step, candidate.step.control
    if control is None or step.op != "click" or not _may_lead_on(control):
        return False
    if step.recalls is not None:
        return _is_named_for_the_old_form(step, control, here)
    is_likely = step.cost <= LIMITS["dearest_door"] and step.purpose is Purpose.OTHER
    return is_likely and _is_new(control, here) and "was_something_else" not in candidate.features


def _may_lead_on(control: Control) -> bool:
    if control.submits or control.frames_the_page or control.state:
        return False
    return control.role not in ("combobox", "text")


def _is_new(control: Control, here: Situation) -> bool:
    """As a way on: its name may have been a heading's or a field's."""
    if control.column and not here.binds(control):
        return False
    missed = here.memory.targets[:1]
    return any(not strangers_to(target, here.view).includes(control) for target in missed)


def _is_named_for_the_old_form(step: Step, control: Control, here: Situation) -> bool:
    """It bears the name of the button that wrote, with nothing yet to send."""
    if step.recalls != here.memory.writer or not here.missing(control, step.binds):
        return False
    return control.navigates or not control.form


def _is_the_plans_own(door: Node, used: set[tuple[str, ...]]) -> bool:
    """The old button may have stayed where it was, while its fields were folded away."""
    button = door.step and door.step.control
    return bool(door.is_remembered and button and not button.navigates and button.key in used)


def _opens_a_way(step: Step) -> bool:
    """A new link, tab or menu, as against a button that only works the form."""
    control = step.control
    if control is None or step.op != "click":
        return False
    if step.recalls is not None or step.purpose is not Purpose.OTHER:
        return False
    if step.works_a_field:  # a thing's own name may open it, as well as choose it
        return not (control.form or control.in_menu or control.popup or control.role == "option")
    return control.navigates or control.popup or control.role == "tab" or not control.form
