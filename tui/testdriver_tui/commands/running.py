"""`run` and `record`."""

import re
from pathlib import Path

import click

from testdriver.errors import TestdriverError
from testdriver_tui.commands import options

_FILE = click.Path(dir_okay=False, readable=False, path_type=Path)


def _shard(_: click.Context, __: click.Parameter, value: str) -> tuple[int, int]:
    found = re.fullmatch(r"(\d+)/(\d+)", value)
    if not found or not 1 <= int(found[1]) <= int(found[2]):
        raise click.BadParameter("write it as 2/3, for the second of three")
    return int(found[1]), int(found[2])


@click.command()
@options.paths
@options.keywords
@click.option(
    "--frozen/--no-frozen",
    default=None,
    help="Write no baseline of either kind. The default when CI is set.",
)
@click.option(
    "-j",
    "--jobs",
    default=1,
    metavar="N",
    type=click.IntRange(min=1),
    help="Run N scenarios at a time, where their worlds allow it.",
)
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
    frozen: bool | None,
    jobs: int,
    no_adapt: bool,
    headed: bool,
    trace: bool,
    shard: tuple[int, int],
    junit: Path | None,
    summary: Path | None,
    as_json: bool,
) -> int:
    """Run scenarios once. A PATH is a folder, a file or file.py::name."""
    from testdriver.run.collect.collecting import collect
    from testdriver.run.engine import in_ci, run_all
    from testdriver.run.equipment import Equipment, set_imports_aside
    from testdriver.run.events import Event
    from testdriver.run.runner import Options, Runner
    from testdriver_tui.output import err, open_desk, say
    from testdriver_tui.progress import Progress
    from testdriver_tui.reports import Recorder, announce_turns

    set_imports_aside()
    if trace:
        err.print("warning: the traces in .testdriver/traces hold passwords and cookies in clear")
    how = Options(frozen=in_ci() if frozen is None else frozen, adapt=not no_adapt)
    with (
        Recorder().reporting(junit, summary) as recorder,
        open_desk() as desk,
        Equipment(desk.project, headed=headed, trace=trace) as equipment,
    ):
        collection = collect(desk.project, paths, keywords)
        scenarios = collection.scenarios[shard[0] - 1 :: shard[1]]
        if not scenarios and not collection.errors:
            raise TestdriverError(
                f"Shard {shard[0]}/{shard[1]} has nothing to run: there are only "
                f"{len(collection.scenarios)} to share out. Use fewer shards."
            )
        progress = Progress(desk, as_json=as_json)

        def emit(event: Event) -> None:
            progress(event)
            recorder(event)

        for problem in collection.problems:
            emit(problem)
        try:
            if min(jobs, len(scenarios)) > 1:
                from testdriver.run.workers.parallel import Assignment, run_in_parallel

                files = {found.id: desk.project.relative(found.file) for found in scenarios}
                work = Assignment(desk.project.root, files, how, headed, trace)
                status = run_in_parallel(work, jobs, emit, announce_turns)
            else:
                status = run_all(Runner(equipment), desk.store, scenarios, how, emit)
        finally:
            progress.close()
        inherited = {run.inherited_from for run in recorder.runs}  # and so escalated already
        for problem in collection.strays:
            if problem.file not in inherited:
                emit(problem)
        if not as_json:
            say(recorder.tally(), style="bold")
            if any(
                latest.id in {run.id for run in recorder.runs} for latest in desk.candidates.due()
            ):
                say(
                    "A path is stable: `testdriver candidates` offers it as a plain test.",
                    style="dim",
                )
    return 2 if recorder.problems else status


@click.command()
@click.argument("scenario")
@click.argument("step", type=int)
def record(scenario: str, step: int) -> int:
    """Show how a step is done, by hand, in a browser window.

    SCENARIO is file.py::name. The steps before STEP run as usual. Then do the step yourself: once
    its effect is seen the run goes on, and an accepted run remembers your path.
    """
    from testdriver.run.engine import run_all
    from testdriver.run.equipment import Equipment
    from testdriver.run.events import Event, StageStarted
    from testdriver.run.runner import Options, Runner
    from testdriver.run.tasks.guiding import one_scenario, require_a_browser_step
    from testdriver_tui.output import open_desk, say
    from testdriver_tui.progress import Progress
    from testdriver_tui.reports import Recorder

    with open_desk() as desk, Equipment(desk.project, headed=True) as equipment:
        found = one_scenario(desk, scenario)
        require_a_browser_step(found, step)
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
