"""`allow` and `guide`: what a person does about a step that is stuck."""

from typing import TYPE_CHECKING

import click

from testdriver_tui.commands import options

if TYPE_CHECKING:
    from testdriver.evidence.run import Run
    from testdriver.run.collect.loading import Found
    from testdriver.run.equipment import Equipment
    from testdriver.run.runner import Options
    from testdriver.run.tasks.desk import Desk


@click.command()
@click.argument("number", metavar="ID")
@options.as_json
def allow(number: str, as_json: bool) -> int:
    """Let the held plan of an escalation go, and run its scenario with it.

    The run is judged as any other, and an accepted one remembers the path.
    """
    from testdriver.run.equipment import Equipment
    from testdriver.run.runner import Options
    from testdriver.run.tasks.allowing import after_allowing, to_allow
    from testdriver_tui.output import open_desk, say

    with open_desk() as desk:
        found, held = to_allow(desk, number)
        with Equipment(desk.project) as equipment:
            run = _run(desk, equipment, found, Options(allow=held), as_json)
    if not as_json:
        say(after_allowing(held, run), style="bold")
    return int(not run.accepted)


@click.command()
@click.argument("scenario")
@click.argument("step", type=int)
@click.option("--json", "as_json", is_flag=True, help="Ask and answer in JSON, one object a line.")
def guide(scenario: str, step: int, as_json: bool) -> int:
    """Show the way to do a step, one control at a time. It needs no display.

    SCENARIO is file.py::name. The steps before STEP run as usual. Each write is shown before it
    goes. Once the effect has come the scenario is run afresh and judged, and an accepted run
    remembers your path.

    \b
    With --json, answer each object of the kind "page" or "write" with one of:
      {"do": "pick", "id": 3}    {"do": "pick", "id": 4, "value": "{who}"}
      {"do": "send"}    {"do": "back"}    {"do": "look"}    {"do": "quit"}
    """
    from testdriver.run.equipment import Equipment
    from testdriver.run.runner import Options
    from testdriver.run.tasks.allowing import what_came_of
    from testdriver.run.tasks.guiding import guided, one_scenario
    from testdriver_tui.guide_prompts import ask_a_person, ask_a_script
    from testdriver_tui.output import open_desk, say
    from testdriver_tui.progress import Progress

    with open_desk() as desk, Equipment(desk.project) as equipment:
        found, ask = one_scenario(desk, scenario), ask_a_script if as_json else ask_a_person
        plans = guided(desk, equipment, found, step, ask, Progress(desk, as_json=as_json))
        if not as_json:
            say("", "That does it. Now the scenario is run afresh, and judged.")
        run = _run(desk, equipment, found, Options(plans=plans), as_json)
    if not as_json:
        say(what_came_of(step, run), style="bold")
    return int(not run.accepted)


def _run(
    desk: "Desk", equipment: "Equipment", found: "Found", how: "Options", as_json: bool
) -> "Run":
    from contextlib import closing

    from testdriver.run.engine import run_one
    from testdriver.run.runner import Runner
    from testdriver_tui.progress import Progress

    with closing(Progress(desk, as_json=as_json)) as progress:
        return run_one(Runner(equipment), desk.store, found, how, progress)
