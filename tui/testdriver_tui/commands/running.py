"""`run` and `record`."""

import re
from pathlib import Path

import click

from testdriver.errors import TestdriverError
from testdriver_tui.commands import options

_FILE = click.Path(dir_okay=False, path_type=Path)


def _shard(_: click.Context, __: click.Parameter, value: str) -> tuple[int, int]:
    found = re.fullmatch(r"(\d+)/(\d+)", value)
    if not found or not 1 <= int(found[1]) <= int(found[2]):
        raise click.BadParameter("write it as 2/3, for the second of three")
    return int(found[1]), int(found[2])


@click.command()
@options.paths
@options.keywords
@click.option("--frozen", is_flag=True, help="Write no baseline of either kind. For CI.")
@click.option("--no-adapt", is_flag=True, help="Replay remembered paths only: repair nothing.")
@click.option("--headed", is_flag=True, help="Show the browser.")
@click.option("--trace", is_flag=True, help="Keep raw Playwright traces. They hold secrets.")
@click.option(
    "--shard", default="1/1", metavar="I/N", callback=_shard, help="Run the Ith of N equal shares."
)
@click.option("--junit", type=_FILE, help="Also write JUnit XML.")
@click.option("--summary", type=_FILE, help="Also write a Markdown summary.")
@options.as_json
def run(
    paths: tuple[str, ...],
    keywords: str,
    frozen: bool,
    no_adapt: bool,
    headed: bool,
    trace: bool,
    shard: tuple[int, int],
    junit: Path | None,
    summary: Path | None,
    as_json: bool,
) -> int:
    """Run scenarios once. A PATH is a folder, a file or file.py::name."""
    from testdriver.files import write_atomically
    from testdriver.run.collecting import collect
    from testdriver.run.engine import run_all
    from testdriver.run.equipment import Equipment, set_imports_aside
    from testdriver.run.events import Event, Problem
    from testdriver.run.runner import Options, Runner
    from testdriver_tui.output import err, open_desk, say
    from testdriver_tui.reports import Progress, Recorder, json_lines

    set_imports_aside()
    if trace:
        err.print("warning: the traces in .testdriver/traces hold passwords and cookies in clear")
    with open_desk() as desk, Equipment(desk.project, headed=headed, trace=trace) as equipment:
        collection = collect(desk.project, paths, keywords)
        scenarios = collection.scenarios[shard[0] - 1 :: shard[1]]
        recorder, progress = Recorder(), Progress(desk)

        def emit(event: Event) -> None:
            (json_lines if as_json else progress)(event)
            recorder(event)

        for error in collection.errors:
            emit(Problem(message=str(error), file=error.file, line=error.line))
        try:
            status = run_all(
                Runner(equipment), desk.store, scenarios, Options(frozen, not no_adapt), emit
            )
        finally:
            progress.close()
        if not as_json:
            say(recorder.tally() or "This shard has no scenarios.", style="bold")
            if any(
                latest.id in {run.id for run in recorder.runs} for latest in desk.candidates.due()
            ):
                say(
                    "A path is stable: `testdriver candidates` offers it as a plain test.",
                    style="dim",
                )
    if junit:
        write_atomically(junit, recorder.junit())
    if summary:
        write_atomically(summary, recorder.markdown())
    return 2 if collection.errors else status


@click.command()
@click.argument("scenario")
@click.argument("step", type=int)
def record(scenario: str, step: int) -> int:
    """Show how a step is done, by hand, in a browser window.

    SCENARIO is file.py::name. The steps before STEP run as usual. Then do the step yourself: once
    its effect is seen the run goes on, and an accepted run remembers your path.
    """
    from testdriver.run.collecting import collect
    from testdriver.run.engine import run_all
    from testdriver.run.equipment import Equipment
    from testdriver.run.events import Event, StageStarted
    from testdriver.run.runner import Options, Runner
    from testdriver_tui.output import open_desk, say
    from testdriver_tui.reports import Progress, Recorder

    with open_desk() as desk, Equipment(desk.project, headed=True) as equipment:
        collection = collect(desk.project, [scenario])
        if collection.errors:
            raise collection.errors[0]
        found, *others = collection.scenarios
        if others:
            raise TestdriverError(
                f"{scenario} holds several scenarios. Name one, such as {found.id}."
            )
        shown = [n for n, each in enumerate(found.scenario.steps, 1) if not each.action.call]
        if step not in shown:
            raise TestdriverError(
                f"Step {step} is not one of the browser steps of {found.id}: {shown}."
            )
        recorder, progress = Recorder(), Progress(desk)

        def emit(event: Event) -> None:
            if isinstance(event, StageStarted) and event.number == step:
                say(f"Your turn, in the browser. {event.title}", style="bold")
            progress(event)
            recorder(event)

        try:
            return run_all(Runner(equipment), desk.store, [found], Options(shown_step=step), emit)
        finally:
            progress.close()
