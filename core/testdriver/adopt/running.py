"""Runs the tests once, with their own fixtures and settings, and keeps a transcript of each."""

import sys
import tempfile
from collections.abc import Callable, Generator, Sequence
from contextlib import redirect_stdout
from functools import wraps
from importlib.util import find_spec
from pathlib import Path
from typing import Any
from unittest.mock import patch

import pytest
from playwright.sync_api import BrowserType

from testdriver.adopt.listening import Listener
from testdriver.adopt.transcript import Test, Transcript
from testdriver.adopt.witness import Witness
from testdriver.errors import TestdriverError, is_users_file
from testdriver.project import Project
from testdriver.realize.browser.chromium import installed_chromium

_Hook = Generator[None, Any, Any]


def run_tests(targets: Sequence[str], witness: Witness, project: Project) -> list[Test]:
    plugin = _Plugin(project, witness)
    launch = _with_a_browser(BrowserType.launch, project)
    with (
        witness.present(),
        plugin.listener.installed(),
        patch.object(BrowserType, "launch", launch),
        patch.object(sys, "dont_write_bytecode", True),
        patch.object(sys, "path", [str(Path.cwd()), *sys.path]),  # as under `python -m pytest`
        tempfile.TemporaryDirectory() as scratch,
        redirect_stdout(sys.stderr),
    ):
        options = ["-q", "--tb=short", "--disable-warnings", "-o", f"cache_dir={scratch}"]
        options += [f"--output={scratch}/results"] if find_spec("pytest_playwright") else []
        status = pytest.main([*options, *targets], plugins=[plugin])
    if plugin.failure:
        raise plugin.failure
    if status not in (pytest.ExitCode.OK, pytest.ExitCode.TESTS_FAILED) or not plugin.tests:
        what = "found no test" if status == pytest.ExitCode.NO_TESTS_COLLECTED else "did not finish"
        raise TestdriverError(
            f"pytest {what}, so nothing was written. The tests must run with "
            "`python -m pytest` in the environment that testdriver is in."
        )
    return list(plugin.tests.values())


class _Plugin:
    def __init__(self, project: Project, witness: Witness) -> None:
        self.listener = Listener(project, witness)
        self.tests: dict[str, Test] = {}
        self.failure: BaseException | None = None
        self._project, self._witness = project, witness
        self._shared: dict[str, Transcript] = {}  # of the fixtures that outlive a test

    @pytest.hookimpl(wrapper=True, tryfirst=True)
    def pytest_cmdline_main(self, config: pytest.Config) -> _Hook:
        if hasattr(config.option, "numprocesses"):  # other processes would not be heard
            config.option.numprocesses = 0
        return (yield)

    @pytest.hookimpl(trylast=True)
    def pytest_configure(self, config: pytest.Config) -> None:
        if hasattr(config.option, "base_url") and not config.option.base_url:
            config.option.base_url = getattr(self._witness.world, "base_url", None)

    def pytest_collection_modifyitems(self, items: list[pytest.Item]) -> None:
        items[:] = [item for item in items if isinstance(item, pytest.Function)]

    def pytest_keyboard_interrupt(self, excinfo: pytest.ExceptionInfo[BaseException]) -> None:
        if excinfo.type is KeyboardInterrupt:
            self.failure = excinfo.value

    @pytest.hookimpl(wrapper=True, tryfirst=True)
    def pytest_runtest_setup(self, item: pytest.Item) -> _Hook:
        # A reset would take away what a fixture has made for all the tests, such as a session.
        if not any(each.events or each.notes for each in self._shared.values()):
            try:
                self._witness.reset()
            except TestdriverError as error:
                self.failure = error
                pytest.exit("the world could not be reset")
        file = self._project.relative(item.path)
        test = Test(item.nodeid, item.name, file, Transcript(), self._witness.record)
        self.tests[item.nodeid] = test
        with self.listener.into(test.transcript):
            result = yield
        used = getattr(item, "fixturenames", ())
        for shared in reversed([each for name, each in self._shared.items() if name in used]):
            test.transcript.events[:0] = shared.events
            test.transcript.notes[:0] = shared.notes
        return result

    @pytest.hookimpl(wrapper=True)
    def pytest_fixture_setup(self, fixturedef: pytest.FixtureDef[Any]) -> _Hook:
        code = getattr(fixturedef.func, "__code__", None)
        if not (code and is_users_file(code.co_filename)):
            return (yield)
        name, transcript = fixturedef.argname, None
        if fixturedef.scope != "function":
            transcript = self._shared[name] = Transcript()
        with self.listener.into(transcript):
            is_in_a_fixture = patch.object(self.listener, "is_in_a_fixture", True)
            with is_in_a_fixture, self.listener.tracer.following():
                result = yield
            self.listener.catch_up(f"the fixture {name}")
            return result

    @pytest.hookimpl(wrapper=True, trylast=True)
    def pytest_runtest_call(self, item: pytest.Item) -> _Hook:
        with self.listener.into(self.tests[item.nodeid].transcript):
            with self.listener.tracer.following():
                result = yield
            self.listener.catch_up("the end of the test")
            return result

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        test = self.tests.get(report.nodeid)
        if test and not report.passed and report.when != "teardown":
            test.problem = (
                "it was skipped"
                if report.skipped
                else "it failed. Each test runs from the world's reset, as its scenario would"
            )


def _with_a_browser(launch: Callable[..., Any], project: Project) -> Callable[..., Any]:
    """Tests that name no browser get the one that scenarios run in."""

    @wraps(launch)
    def wrapper(kind: BrowserType, **options: Any) -> Any:
        is_named = options.get("executable_path") or options.get("channel")
        if kind.name == "chromium" and not is_named and not Path(kind.executable_path).exists():
            headed = options.get("headless") is False
            options["executable_path"] = installed_chromium(project.browser, headed=headed)
        return launch(kind, **options)

    return wrapper
