"""`init` and `doctor`."""

import sys
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

import click

from testdriver.errors import TestdriverError
from testdriver_tui.commands import options

if TYPE_CHECKING:
    from testdriver.intent.world import World
    from testdriver.project import Project
    from testdriver.run.equipment import Equipment

_FIRST_SCENARIO = Path(__file__).parents[1] / "first_scenario.py.txt"


@click.command()
def init() -> None:
    """Write a first scenario, which runs as it is."""
    from testdriver.files import write_atomically
    from testdriver.project import Project
    from testdriver_tui.output import say

    project = Project.find()
    folders = [path for path in project.settings.paths if not path.endswith(".py")]
    file = project.root / (folders[0] if folders else "scenarios") / "first.py"
    if file.exists():
        say(f"{project.relative(file)} is already there, and was left as it is.")
        return
    write_atomically(file, _FIRST_SCENARIO.read_text(encoding="utf-8"))
    say(f"Wrote {project.relative(file)}.")
    say(
        "Next: `testdriver run` runs it against the bundled lab. Then point it at your own app.",
        style="dim",
    )


@click.command()
@options.paths
def doctor(paths: tuple[str, ...]) -> int:
    """Check the settings, the browser, the model, the scenarios and their apps."""
    from rich.text import Text

    from testdriver.project import Project
    from testdriver.run.collecting import Collection, collect
    from testdriver.run.equipment import Equipment
    from testdriver.run.runner import baselines_of
    from testdriver.store.database import Store
    from testdriver_tui import looks
    from testdriver_tui.output import say

    project, failures = Project.find(), []
    collection = Collection()

    def check(name: str, look: Callable[[], str]) -> None:
        try:
            mark, finding = ("✓ ", "green"), look()
        except TestdriverError as error:
            mark, finding = ("✗ ", "red"), str(error)
            failures.append(name)
        say(Text.assemble(mark, (f"{name:<10}", "bold"), looks.paragraph(finding)))

    def store() -> str:
        with Store(project.private_folder) as opened:
            if (result := opened.execute("PRAGMA quick_check").fetchone()[0]) != "ok":
                raise TestdriverError(f"{opened.file} is damaged: {result}. Move it away.")
            return project.relative(opened.file)

    def scenarios() -> str:
        nonlocal collection
        try:
            collection = collect(project, paths)
        except TestdriverError as error:
            if paths or not str(error).startswith("No scenarios"):
                raise
            return "none yet; `testdriver init` writes a first one"
        if collection.errors:
            raise TestdriverError("\n".join(map(str, collection.errors)))
        files = [baselines_of(found) for found in collection.scenarios]
        recorded = sum(bool(each.paths() and each.expected()) for each in files)
        return f"{len(files)} found, {recorded} with a baseline"

    with Equipment(project) as equipment:
        check("project", lambda: f"{project.root}, Python {sys.version.split()[0]}")
        check("store", store)
        check(
            "browser",
            lambda: f"Chromium {equipment.chromium.get().version} ({equipment.chromium.origin})",
        )
        check("model", lambda: _ask_model(project))
        check("scenarios", scenarios)
        for world in {
            id(found.scenario.world): found.scenario.world for found in collection.scenarios
        }.values():
            check("app", lambda world=world: _look_at(world, equipment))  # type: ignore[misc]
    return 2 if failures else 0


def _ask_model(project: "Project") -> str:
    from testdriver.realize.tab import Stuck
    from testdriver.run.acting import model_of

    if (model := model_of(project)) is None:
        return "none is configured, and none is needed"
    try:
        model.ask('Controls:\n1. button "Save"\nGoal: Save the page', [])
    except Stuck as failure:
        raise TestdriverError(
            f"{failure}. Check `model` or TESTDRIVER_MODEL, and its key."
        ) from None
    return f"{model.name} answers"


def _look_at(world: "World", equipment: "Equipment") -> str:
    from testdriver.observe.observer import Observer, ProbeFault

    with equipment.host.turn(world):
        try:
            Observer(world, equipment.project.settings.probe_seconds).record()
        except ProbeFault as fault:
            raise TestdriverError(f"{world.base_url} answers, but {fault}") from None
    return f"{type(world).__name__} answers at {world.base_url}, and record() returns JSON"
