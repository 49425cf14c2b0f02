"""All that may be done next on one page, and which kinds of move make way for which."""

from collections.abc import Callable
from dataclasses import replace

from testdriver.realize.choosing import propose_choice
from testdriver.realize.committing import propose_commits
from testdriver.realize.entering import propose_inputs
from testdriver.realize.exploring import propose_looks
from testdriver.realize.memory import enters
from testdriver.realize.recalling import MustUse, propose_guesses, propose_recalled
from testdriver.realize.scene import Proposal, Scene
from testdriver.realize.trail import Reason

_OFF_THE_PATH = 0.1
_NO_GUESS = 0.26  # the cost below which an input is vouched for by its words


def propose(
    scene: Scene, must_use: MustUse, vet: Callable[[Proposal], Proposal | None], *, bold: bool
) -> tuple[list[Proposal], str]:
    """The text says which two buttons were too alike, if any were."""
    recalled, hidden = propose_recalled(scene, must_use)
    fields = [p for p in recalled if enters(scene.memory.moves[p.step.recalls or 0])]
    presses = [p for p in recalled if p not in fields]
    inputs = _inputs(scene, fields, presses, bold)
    is_mid_form = any(not (p.step.binds and p.cost) for p in inputs)
    commits, tie = ([], "") if is_mid_form else propose_commits(scene, bold=bold)
    later = (replace(p, cost=p.cost + 0.3 * bool(inputs)) for p in _ends(scene, presses, commits))
    found = list(filter(None, map(vet, (*inputs, *later))))
    taken = {p.step.control for p in found if p.cost < 1 and p.step.why is not Reason.GOES_ON}
    # The remembered path goes on here, so it is followed before anything else is looked into.
    later_on = _OFF_THE_PATH * any(p.step.control and p.step.control.shown for p in fields)
    looks = (
        replace(p, cost=p.cost + later_on * (p.cost > 0))
        for p in propose_looks(scene, hidden)
        if p.step.control not in taken or p.cost < 0
    )
    return [*found, *filter(None, map(vet, looks))], tie


def _inputs(
    scene: Scene, fields: list[Proposal], presses: list[Proposal], bold: bool
) -> list[Proposal]:
    if fields and any(control.role == "option" for control in scene.fresh):
        listed = (*fields, *propose_inputs(scene, bold=bold))  # an open list comes first
        fields = [p for p in listed if p.step.control in scene.fresh] or fields
    inputs = fields[:1] or propose_inputs(scene, bold=bold) or propose_choice(scene)
    remembered = {p.step.control for p in presses}
    inputs = [p for p in inputs if p in fields or p.step.control not in remembered]
    if not any(p.cost < _NO_GUESS for p in inputs):
        inputs += propose_guesses(scene)
    if scene.opened_a_site_menu:  # what stands beside it was offered before it was opened
        return [p for p in inputs if p.step.control in scene.fresh]
    return inputs


def _ends(scene: Scene, known: list[Proposal], commits: list[Proposal]) -> list[Proposal]:
    """ "Choose", then "Save": a remembered Save does not stand for the click with the verb."""
    verb_first = not scene.progress.armed and any(
        p.step.why is Reason.NAMES_THE_GOAL for p in commits
    )
    verb_first = verb_first or any(p.step.arms and not p.decisive for p in known)
    if verb_first and scene.memory.skips_the_verb(scene.trail):
        known = [p for p in known if not p.decisive]
    return known if any(p.decisive for p in known) else [*known, *commits]
