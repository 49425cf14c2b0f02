"""Collects scenarios as pytest tests. In a project that has none, it imports and does nothing."""

import os
import sys
from fnmatch import fnmatch
from functools import cache
from pathlib import Path

import pytest

from testdriver.files import IMPORTS_US

_BASELINES = pytest.StashKey[list[tuple[Path, pytest.Collector]]]()


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("testdriver")
    group.addoption(
        "--testdriver-frozen",
        action="store_true",
        default=None,
        help="write no baseline (the default when CI is set)",
    )
    group.addoption(
        "--testdriver-no-frozen",
        action="store_false",
        default=None,
        dest="testdriver_frozen",
        help="write baselines although CI is set",
    )


def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> pytest.Collector | None:
    if file_path.parent.name == "__baselines__" and file_path.name.endswith(".expected.json"):
        parent.config.stash.setdefault(_BASELINES, []).append((file_path, parent))
    if file_path.suffix != ".py" or _is_test(file_path, parent.config):
        return None
    # For a test file, or one that is named, pytest asks for a module by the hook below.
    return None if parent.session.isinitpath(file_path) else _module(file_path, parent)


@pytest.hookimpl(tryfirst=True)
def pytest_pycollect_makemodule(
    module_path: Path, parent: pytest.Collector
) -> pytest.Collector | None:
    return _module(module_path, parent)


@pytest.hookimpl(tryfirst=True)
def pytest_ignore_collect(collection_path: Path, config: pytest.Config) -> bool | None:
    """pytest passes over folders such as `build` and `dist`. Among scenarios, they are meant."""
    folder = collection_path.resolve() if collection_path.name in ("build", "dist") else None
    if not folder or folder in {Path(each).resolve() for each in config.getoption("ignore") or ()}:
        return None
    ours = folder.is_dir() and _may_use_testdriver(collection_path, config.rootpath)
    return False if ours and any(folder in file.parents for file in _usual_files(folder)) else None


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(config: pytest.Config, items: list[pytest.Item]) -> None:
    if baselines := config.stash.get(_BASELINES, []):
        from testdriver.run.pytest_nodes import stray_baselines

        items += stray_baselines(dict(baselines), config)


def pytest_unconfigure() -> None:
    if equipment := sys.modules.get("testdriver.run.equipment"):
        equipment.close_shared()


def _is_test(file: Path, config: pytest.Config) -> bool:
    return any(fnmatch(file.name, pattern) for pattern in config.getini("python_files"))


def _module(file: Path, parent: pytest.Collector) -> pytest.Collector | None:
    """For the files that `testdriver run` would load, given the same arguments."""
    config = parent.config
    if file.parent.name == "crystallized":  # those load no engine that they do not need
        if "testdriver.frozen" not in sys.modules and b"step.page" in file.read_bytes():
            from testdriver.driver import start_while_importing

            start_while_importing(["testdriver.frozen", "httpcore"])
        return None
    if not _may_use_testdriver(file.parent, config.rootpath):
        return None
    usual = file.resolve() in _usual_files(file.parent)
    if not usual and not _was_asked_for(file, parent.session):
        return None
    from testdriver.run.pytest_nodes import ScenarioModule, TestModule

    if not _is_test(file, config):
        return ScenarioModule.from_parent(parent, path=file)
    return TestModule.from_parent(parent, path=file, among_scenarios=usual)


def _was_asked_for(file: Path, session: pytest.Session) -> bool:
    config = session.config
    if config.args_source is not pytest.Config.ArgsSource.ARGS:
        return False
    if not session.isinitpath(file):
        folders = [folder for folder in file.parents if folder != config.rootpath]
        if not any(map(session.isinitpath, folders)) or b"Scenario(" not in file.read_bytes():
            return False
    return file.resolve() in _files_in(file.parent)


@cache
def _may_use_testdriver(folder: Path, root: Path) -> bool:
    """Without importing anything: it, or a folder above it, has baselines or a file that does."""
    if (folder / "__baselines__").is_dir() or any(
        IMPORTS_US.search(file.read_bytes())
        for file in folder.glob("*.py")
        if os.access(file, os.R_OK) and file.is_file()
    ):
        return True
    return (
        folder != root and folder.is_relative_to(root) and _may_use_testdriver(folder.parent, root)
    )


@cache
def _usual_files(folder: Path) -> frozenset[Path]:
    from testdriver.errors import TestdriverError
    from testdriver.project import Project

    try:
        return _files_of_project(Project.find(folder).root)
    except TestdriverError as error:
        raise pytest.UsageError(str(error)) from None


@cache
def _files_of_project(root: Path) -> frozenset[Path]:
    from testdriver.project import Project
    from testdriver.run.collect.finding import default_paths, scenario_files

    if not (root / "pyproject.toml").is_file() and root.is_relative_to(Path.cwd().resolve()):
        root = Path.cwd().resolve()  # as for the command
    return frozenset(scenario_files(default_paths(Project.at(root)), root))


@cache
def _files_in(folder: Path) -> frozenset[Path]:
    from testdriver.project import Project
    from testdriver.run.collect.finding import scenario_files_of

    return frozenset(scenario_files_of(folder.resolve(), Project.find(folder).root))
