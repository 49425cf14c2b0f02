"""Which moves a search branches on, and which of them it follows further."""

from collections.abc import Sequence
from itertools import takewhile

from testdriver.realize.page.control import Control
from testdriver.realize.page.trail import Purpose, Step, Taken
from testdriver.realize.page.view import View
from testdriver.realize.path.situation import Situation
from testdriver.realize.search.scoring import LIMITS


def is_a_branch(step: Step, control: Control, here: Situation, behind: Sequence[View]) -> bool:
    """Not if it was on offer on a page in `behind`, or before a press that only opened a thing."""
    if any(not here.view.is_fresh(control, earlier) for earlier in behind):
        return _finishes_what_was_begun(step, control, here)
    is_inside = _only_opened(here.last) and here.fresh and not here.progress.inputs
    if not is_inside or not control.shown:
        return True
    return control in here.fresh or step.purpose is Purpose.FINISHES


def is_behind_a_door(step: Step, control: Control, here: Situation) -> bool:
    """A look through a door keeps to likely moves, and does not go back out by the site's menu."""
    leads_out = control.frames_the_page and control not in here.fresh
    is_the_next_page = step.recalls is not None and step.purpose is Purpose.TURNS_THE_PAGE
    return step.cost <= LIMITS["dearest_door"] and (is_the_next_page or not leads_out)


def idle_pages(here: Situation, step: Step) -> int:
    """Pages in a row, after the first, that told the app nothing: look wide before deep."""
    if not (_is_idle(step) and step.control and step.control.navigates):
        return 0
    idle = takewhile(lambda taken: _is_idle(taken.step), reversed(here.unsent))
    return max(0, sum(taken.moved for taken in idle) - 1)


def did_nothing(taken: Taken) -> bool:
    """A value that was chosen already is entered, though nothing changed."""
    step = taken.step
    is_marked = step.control and (step.control.checked or step.control.current)
    enters = step.works_a_field and (step.op != "click" or is_marked)
    return taken.inert and not enters


def leads_on(taken: Taken, *, was_refused: bool) -> bool:
    """A press that tried to write and also opened something may only have been counting views."""
    step = taken.step
    if not was_refused:
        return not (taken.met_an_error_page or _only_renamed_itself(taken))
    if step.op in ("fill", "select") and step.control and taken.after.has_submit(step.control):
        return True  # it only saved a draft
    opened = sum(control.role != "text" and not control.passing for control in taken.fresh)
    enough = 2 if step.arms and step.binds else 1  # the act itself may offer an "Undo"
    return opened >= enough and step.purpose is not Purpose.FINISHES


def _finishes_what_was_begun(step: Step, control: Control, here: Situation) -> bool:
    if step.purpose not in (Purpose.FINISHES, Purpose.ACKNOWLEDGES):
        return False
    if here.last and here.last.acted:
        return False
    if here.entered:
        return here.belongs_to_entered(control)
    purposes = step.purpose, here.last and here.last.step.purpose
    return step.recalls is not None or Purpose.ACKNOWLEDGES in purposes


def _is_idle(step: Step) -> bool:
    return not step.binds and step.recalls is None


def _only_opened(last: Taken | None) -> bool:
    if last is None or last.acted or last.step.op != "click":
        return False
    return _is_idle(last.step) and last.step.purpose is not Purpose.TURNS_THE_PAGE


def _only_renamed_itself(taken: Taken) -> bool:
    """As a switch between light and dark does."""
    step = taken.step
    if step.control is None or step.arms or step.purpose is not Purpose.OTHER:
        return False
    is_all = len(taken.before.usable) == len(taken.after.usable) and not taken.moved
    return _is_idle(step) and is_all and {c.number for c in taken.fresh} == {step.control.number}
