"""Scenarios as pytest's own kind of test, so that fixtures and marks apply to them."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from types import ModuleType
from typing import Any

import pytest

from testdriver.errors import TestdriverError
from testdriver.project import Project
from testdriver.review.baselines import home_of
from testdriver.review.explain import explain
from testdriver.review.lines import as_text
from testdriver.run.collect.collecting import require_distinct
from testdriver.run.collect.loading import Found, leave_to_pytest, load_module, scenarios_in, unkept
from testdriver.run.collect.strays import has_scenario, is_usual, stray
from testdriver.run.engine import in_ci, run_one
from testdriver.run.equipment import set_imports_aside, shared_equipment
from testdriver.run.events import ignore
from testdriver.run.runner import Options, Runner
from testdriver.store.database import Store

_COLLECTED = pytest.StashKey[dict[Path, dict[Path, list[Found]]]]()  # by project, then by file


class _WithScenarios(pytest.Module):
    @property
    def project(self) -> Project:
        return _project_of(self.path, self.config)

    def collect(self) -> list[pytest.Item | pytest.Collector]:
        file = self.path.resolve()
        try:
            nodes, project = list(super().collect()), self.project
            scenarios = scenarios_in(self.obj, file, project)
            by_file = self.config.stash.setdefault(_COLLECTED, {}).setdefault(project.root, {})
            by_file[file] = scenarios
            require_distinct([found for own in by_file.values() for found in own], project)
        except TestdriverError as error:
            raise self.CollectError(str(error)) from None
        if scenarios:
            set_imports_aside()
        for found in scenarios:
            nodes.append(
                ScenarioItem.from_parent(self, name=found.name, found=found, project=project)
            )
        for lost in unkept(file, scenarios, project):
            nodes.append(Complaint.from_parent(self, name=f"line {lost.line}", message=str(lost)))
        return nodes


class ScenarioModule(_WithScenarios):
    """It is loaded as the command loads it, and nothing else in it is a test."""

    def _getobj(self) -> ModuleType:
        return load_module(self.path.resolve(), self.project)

    def istestfunction(self, obj: object, name: str) -> bool:
        return False

    def istestclass(self, obj: object, name: str) -> bool:
        return False


class TestModule(_WithScenarios):
    """A file of ordinary tests, which pytest imports, and which may have scenarios too."""

    __test__ = False

    def __init__(self, *, among_scenarios: bool, **options: Any) -> None:
        super().__init__(**options)
        self._among_scenarios = among_scenarios

    def _getobj(self) -> Any:
        if self._among_scenarios:
            leave_to_pytest(self.path.resolve(), self.project)
        return super()._getobj()  # type: ignore[no-untyped-call]


class ScenarioItem(pytest.Function):
    def __init__(self, *, found: Found, project: Project, **options: Any) -> None:
        def scenario() -> None:
            __tracebackhide__ = True
            self._run()

        super().__init__(callobj=scenario, **options)
        self.scenario = found.scenario  # for fixtures: `request.node.scenario`
        self._found = found
        self._project = project

    def _run(self) -> None:
        frozen = self.config.getoption("testdriver_frozen")
        options = Options(frozen=in_ci() if frozen is None else frozen)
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

    def repr_failure(self, excinfo: pytest.ExceptionInfo[BaseException]) -> Any:  # type: ignore[override]
        if isinstance(excinfo.value, pytest.fail.Exception):
            return super().repr_failure(excinfo)
        return excinfo.getrepr(style="native")  # the long style prints arguments, secrets too

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, self._found.scenario.line - 1, self._found.id


class Complaint(pytest.Item):
    """A scenario that is not run fails, where an error of collection would stop all the others."""

    def __init__(self, *, message: str, **options: Any) -> None:
        super().__init__(**options)
        self._message = message

    def runtest(self) -> None:
        pytest.fail(self._message, pytrace=False)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, 0, self.name


def stray_baselines(
    files: Mapping[Path, pytest.Collector], config: pytest.Config
) -> Iterator[pytest.Item]:
    owned = {
        found.baselines.expected_file
        for by_file in config.stash.get(_COLLECTED, {}).values()
        for own in by_file.values()
        for found in own
    }
    for path, parent in files.items():
        file, project = path.resolve(), _project_of(path, config)
        if file in owned:
            continue
        home = home_of(file)
        unreached = bool(home and home.is_file() and not is_usual(file, project))
        if (not project.settings.paths) if unreached else not has_scenario(file, project):
            message = stray(file, project, unreached=unreached).message
            yield Complaint.from_parent(parent, name=path.name, message=message)


def _project_of(path: Path, config: pytest.Config) -> Project:
    project = Project.find(config.invocation_params.dir)
    return project if path.resolve().is_relative_to(project.root) else Project.find(path.parent)
