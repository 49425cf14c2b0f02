"""Collects scenarios as pytest tests. In a project that has none, it imports and does nothing."""

import os
import sys
from collections.abc import Iterator
from fnmatch import fnmatch
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pytest

from testdriver.files import IMPORTS_US

if TYPE_CHECKING:
    from testdriver.project import Project
    from testdriver.run.loading import Found


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.getgroup("testdriver").addoption(
        "--testdriver-frozen",
        action="store_true",
        help="write no baseline (the default when CI is set)",
    )


def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> "ScenarioFile | None":
    is_test = any(fnmatch(file_path.name, p) for p in parent.config.getini("python_files"))
    if file_path.suffix != ".py" or is_test or not _uses_testdriver(file_path.parent):
        return None
    if file_path.resolve() not in _scenario_files(
        file_path.parent, parent.session.isinitpath(file_path)
    ):
        return None
    return ScenarioFile.from_parent(parent, path=file_path)


@pytest.hookimpl(tryfirst=True)
def pytest_pycollect_makemodule(
    module_path: Path, parent: pytest.Collector
) -> pytest.Collector | None:
    """A file named on the command line would also be imported as a test module: a second time."""
    return (
        _Nothing.from_parent(parent, path=module_path)
        if pytest_collect_file(module_path, parent)
        else None
    )


def pytest_unconfigure() -> None:
    if equipment := sys.modules.get("testdriver.run.equipment"):
        equipment.close_shared()


@cache
def _uses_testdriver(folder: Path) -> bool:
    return any(
        IMPORTS_US.search(file.read_bytes())
        for file in folder.glob("*.py")
        if os.access(file, os.R_OK) and file.is_file()
    )


@cache
def _scenario_files(folder: Path, named: bool) -> frozenset[Path]:
    from testdriver.project import Project
    from testdriver.run.finding import default_paths, scenario_files

    homes = (
        [folder]
        if named
        else [path for path in default_paths(Project.find(folder)) if path.exists()]
    )
    return frozenset(scenario_files(homes))


class _Nothing(pytest.File):
    def collect(self) -> Iterator[pytest.Item]:
        return iter(())


class ScenarioFile(pytest.File):
    def collect(self) -> Iterator[pytest.Item]:
        from testdriver.errors import TestdriverError
        from testdriver.project import Project
        from testdriver.run.equipment import set_imports_aside
        from testdriver.run.loading import load

        set_imports_aside()
        try:
            project = Project.find(self.config.invocation_params.dir)
            if not self.path.resolve().is_relative_to(project.root):
                project = Project.find(self.path.parent)
            scenarios = load(self.path.resolve(), project)
        except TestdriverError as error:
            raise self.CollectError(str(error)) from None
        for found in scenarios:
            yield ScenarioItem.from_parent(self, name=found.name, found=found, project=project)


class ScenarioItem(pytest.Item):
    def __init__(self, *, found: "Found", project: "Project", **options: Any) -> None:
        super().__init__(**options)
        self._found = found
        self._project = project

    def runtest(self) -> None:
        from testdriver.errors import TestdriverError
        from testdriver.review.explain import as_text, explain
        from testdriver.run.engine import run_one
        from testdriver.run.equipment import shared_equipment
        from testdriver.run.events import ignore
        from testdriver.run.runner import Options, Runner
        from testdriver.store.database import Store

        in_ci = os.environ.get("CI", "").lower() not in ("", "0", "false")
        options = Options(frozen=in_ci or self.config.getoption("testdriver_frozen"))
        try:
            with (
                shared_equipment(self._project) as equipment,
                Store(self._project.private_folder) as store,
            ):
                run = run_one(Runner(equipment), store, self._found, options, ignore)
        except TestdriverError as error:
            raise pytest.fail.Exception(str(error), pytrace=False) from None
        classification = run.judgement.classification
        self.user_properties += [("classification", classification.value), ("run", run.id)]
        if not run.accepted:
            pytest.fail(
                f"{classification}\n{as_text(explain(run))}\nNext: testdriver show {run.id}",
                pytrace=False,
            )

    def repr_failure(self, excinfo: pytest.ExceptionInfo[BaseException], style: Any = None) -> Any:
        if isinstance(excinfo.value, pytest.fail.Exception):
            return super().repr_failure(excinfo)
        return excinfo.getrepr(style="native")  # the long style prints arguments, secrets too

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, self._found.scenario.line - 1, self._found.id
