"""Wherever a path breaks off, the ways on from there.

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
from testdriver.realize.widgets.fields import selects_a_row

_FRAME = frozenset({"nav", "aside", "header"})
_MOST = int(LIMITS["doors"])


class Doors:
    def __init__(self, walk: Walk) -> None:
        self._walk = walk
        self.fork: Steps = walk.steps
        self._unopened: list[Node] = []

    def notice(self, node: Node, here: Situation) -> None:
        is_first = node.steps == self.fork
        if node.candidate and (is_first or _rejoins(node.steps)):
            if _is_a_door(node.candidate, here, is_first=is_first):
                self._unopened.append(node)

    def opened(self, node: Node) -> None:
        self._unopened = [door for door in self._unopened if door is not node]

    def forget(self) -> None:
        self._unopened = []

    def passed_by(self, trail: Sequence[Taken]) -> list[Node]:
        """Those still to be looked into, before the write at the end of `trail` may go."""
        steps = tuple(taken.step for taken in trail[self._walk.fixed :])
        new = [step for step in steps if step not in self.fork]
        turns = [at for at, step in enumerate(steps[:-1]) if _opens_a_way(step, steps[at + 1 :])]
        forks = {steps[:at] for at in turns} - {self.fork}
        if any(steps[at] in new for at in turns) and not any(map(self._was_only_folded, new)):
            forks.add(self.fork)
        used = {step.control.key for step in new if step.control}
        doors = (d for d in self._unopened if d.steps in forks and not _is_the_plans_own(d, used))
        return sorted(doors, key=lambda door: (not _recalls(door), door))[:_MOST]

    def _was_only_folded(self, step: Step) -> bool:
        """The control that was missed had been on the first page all along, out of sight."""
        if step.recalls != self._walk.memory.first or not step.binds or not step.control:
            return False
        at_first = (control for view in self._walk.eyes.seen[:1] for control in view.controls)
        return any(control.key == step.control.key for control in at_first)


def _rejoins(steps: Steps) -> bool:
    """They are back on the path, or at the goal's thing, where it may break off again."""
    last = steps[-1] if steps else None
    if last is None or last.op != "click" or (last.control and last.control.popup):
        return False
    return last.recalls is not None or bool(last.binds)


def _is_a_door(candidate: Candidate, here: Situation, *, is_first: bool) -> bool:
    step, control = candidate.step, candidate.step.control
    if control and step.op == "check" and step.binds and selects_a_row(control):
        return _is_new(control, here, is_first=is_first)  # a toolbar may now act on it
    if control is None or step.op != "click" or not _may_lead_on(control):
        return False
    if step.recalls == here.memory.writer:
        return _is_named_for_the_old_form(step, control, here)
    if step.recalls is not None and step.guessed and control.popup:
        return False  # one of a row of menus only happens to stand there
    if step.recalls is not None:
        return not any(_has_passed(taken.step, step.recalls) for taken in here.unsent)
    if "was_something_else" in candidate.features:
        return False
    if control.is_the_sites and not (is_first and _may_hold_the_section(control, here)):
        return False
    is_likely = step.cost <= LIMITS["dearest_door"] and step.purpose is Purpose.OTHER
    return is_likely and _is_new(control, here, is_first=is_first)


def _may_lead_on(control: Control) -> bool:
    return not (control.submits or control.state or control.role in ("combobox", "option", "text"))


def _may_hold_the_section(control: Control, here: Situation) -> bool:
    """A link of the site's navigation may have moved into one of its menus."""
    is_a_menu = control.popup or control.expanded is False
    missed = here.memory.targets[:1]
    return is_a_menu and any(t.href and _FRAME.intersection(t.shape.split(">")) for t in missed)


def _has_passed(step: Step, index: int) -> bool:
    return step.recalls is not None and step.recalls >= index


def _is_new(control: Control, here: Situation, *, is_first: bool) -> bool:
    """As a way on: its name may have been a heading's or a field's."""
    if control.column and not here.binds(control):
        return False
    missed = here.memory.targets[:1] if is_first else here.memory.targets
    return bool(missed) and not any(strangers_to(t, here.view).includes(control) for t in missed)


def _is_named_for_the_old_form(step: Step, control: Control, here: Situation) -> bool:
    """It bears the name of the button that wrote, with nothing yet to send."""
    return bool(here.missing(control, step.binds)) and (control.navigates or not control.form)


def _recalls(door: Node) -> bool:
    return door.step is not None and door.step.recalls is not None


def _is_the_plans_own(door: Node, used: set[tuple[str, ...]]) -> bool:
    """The old button may have stayed where it was, while its fields were folded away."""
    control = door.step and door.step.control
    return bool(control and control.key in used and (_recalls(door) or control.family == "tick"))


def _opens_a_way(step: Step, later: Steps) -> bool:
    """A new link, tab or menu, as against a button that only works the form."""
    control = step.control
    if control is None or step.op != "click":
        return False
    if step.purpose is Purpose.FINISHES:  # it is only named like the button that wrote
        return any(each.gives for each in later)
    if step.recalls is not None or step.purpose is not Purpose.OTHER:
        return False
    if step.works_a_field:  # a thing's own name may open it, as well as choose it
        return not (control.form or control.in_menu or control.popup or control.role == "option")
    return control.navigates or control.popup or control.role == "tab" or not control.form
