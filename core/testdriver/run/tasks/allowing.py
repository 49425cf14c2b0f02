"""A person lets a held plan go. The run is then judged as any other."""

from testdriver.errors import TestdriverError
from testdriver.evidence.run import Run
from testdriver.intent.fingerprint import intent_of
from testdriver.review.misses import guide_command, held_stage, stuck_stage
from testdriver.review.rulings import obstacle_to_adopting
from testdriver.run.collect.collecting import find_again
from testdriver.run.collect.loading import Found
from testdriver.run.tasks.desk import Desk


def to_allow(desk: Desk, number: int | str) -> tuple[Found, Run]:
    """The scenario of an escalation, and the run whose plan may go."""
    item = desk.queue.get(number)
    if item.status == "closed":
        raise TestdriverError(
            f"#{item.id} has left the queue: {item.closed_because}. Nothing was sent. "
            "`testdriver queue` lists what is open."
        )
    run = desk.history.get(item.run)
    if not held_stage(run):
        command = guide_command(run) or f"testdriver show {item.id}"
        raise TestdriverError(
            f"#{item.id} has no held plan, so there is nothing to allow. Next: {command}"
        )
    if item.status == "ruled":
        raise TestdriverError(
            f"#{item.id} was ruled {desk.queue.rulings(item.id)[-1].decision}. Nothing was sent. "
            f"To allow its plan after all, run `testdriver undo {item.id}` first."
        )
    found = find_again(desk.project, run.scenario, run.file)
    if intent_of(found.scenario, desk.project.root).fingerprint != item.fingerprint:
        raise TestdriverError(
            f"#{item.id} is stale: the scenario was edited after its plan was held. Nothing was "
            f"sent. Run {run.scenario} again, and allow the plan of that run."
        )
    return found, run


def after_allowing(held: Run, run: Run) -> str:
    stage = held_stage(held)
    assert stage
    return what_came_of(stage.number, run)


def what_came_of(step: int, run: Run) -> str:
    """Of a way that a person allowed or showed."""
    stage = next((stage for stage in run.evidence.stages if stage.number == step), None)
    if not (stage and stage.surface):
        return f"The run ended before step {step}."
    if stage.surface.rung != "person" and stage.surface.outcome == "done":
        return f"Step {step} did not need that way, and kept to its own."
    if run.accepted:
        return f"The path of step {step} is remembered. Commit __baselines__/."
    if not stage.went_as_meant:
        return f"Step {step} was not done that way, and nothing is remembered."
    if stuck := stuck_stage(run):
        fate = "a plan is held" if held_stage(run) else "it is stuck"
        return (
            f"Step {step} was done, and now {fate} at step {stuck.number}. "
            "Both paths are remembered once a run is accepted."
        )
    if obstacle_to_adopting(run):
        return f"Step {step} was done, but the run was not accepted, so nothing is remembered."
    return f"Step {step} was done. Its path is remembered if you rule this run intended."
