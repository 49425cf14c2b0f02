"""`doctor`."""

import sys
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

import click

from testdriver.errors import TestdriverError
from testdriver_tui.commands import options

if TYPE_CHECKING:
    from testdriver.intent.scenario import Scenario
    from testdriver.project import Project
    from testdriver.run.equipment import Equipment


@click.command()
@options.paths
def doctor(paths: tuple[str, ...]) -> int:
    """Check the settings, the browser, the model, the scenarios and their apps."""
    from rich.text import Text

    from testdriver.project import Project
    from testdriver.run.collect.collecting import Collection, collect
    from testdriver.run.equipment import Equipment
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
        files = [found.baselines for found in collection.scenarios]
        recorded = sum(bool(each.paths() and each.expected()) for each in files)
        return f"{len(files)} found, {recorded} with a baseline"

    with Equipment(project) as equipment:
        check("project", lambda: f"{project.root}, Python {sys.version.split()[0]}")
        check("store", store)
        check("scenarios", scenarios)
        check(
            "browser",
            lambda: f"Chromium {equipment.chromium.get().version} ({equipment.chromium.origin})",
        )
        check("model", lambda: _ask_model(project))
        by_world: dict[int, list[Scenario]] = {}
        for found in collection.scenarios:
            by_world.setdefault(id(found.scenario.world), []).append(found.scenario)
        for sharing in by_world.values():
            check("app", partial(_look_at, sharing, equipment))
    return 2 if failures else 0


def _ask_model(project: "Project") -> str:
    from testdriver.realize.errors import Stuck
    from testdriver.run.drive.acting import model_of

    if (model := model_of(project)) is None:
        return "none is configured, and none is needed"
    try:
        model.ask('Controls:\n1. button "Save"\nGoal: Save the page', [])
    except Stuck as failure:
        raise TestdriverError(
            f"{failure}. Check `model` or TESTDRIVER_MODEL, and its key."
        ) from None
    return f"{model.name} answers"


def _look_at(scenarios: list["Scenario"], equipment: "Equipment") -> str:
    from testdriver.addresses import without_credentials
    from testdriver.observe.observer import Observer, ProbeFault
    from testdriver.run.tasks.visiting import visit

    world = scenarios[0].world
    with equipment.host.turn(world):
        address = without_credentials(world.base_url)
        answers = "opens in the browser" if visit(scenarios, equipment.chromium) else "answers"
        try:
            Observer(world, equipment.project.settings.probe_seconds).record()
        except ProbeFault as fault:
            raise TestdriverError(f"{address} {answers}, but {fault}") from None
    return f"{type(world).__name__} {answers} at {address}, and record() returns JSON"
