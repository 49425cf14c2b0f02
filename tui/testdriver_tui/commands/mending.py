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


def _run(
    desk: "Desk", equipment: "Equipment", found: "Found", how: "Options", as_json: bool
) -> "Run":
    from contextlib import closing

    from testdriver.run.engine import run_one
    from testdriver.run.runner import Runner
    from testdriver_tui.progress import Progress

    with closing(Progress(desk, as_json=as_json)) as progress:
        return run_one(Runner(equipment), desk.store, found, how, progress)
