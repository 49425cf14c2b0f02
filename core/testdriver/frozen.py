"""What a crystallized test runs on. It loads no search, no model, no store and no terminal code.

The test does the acting, in plain Playwright. A `Journey` does all the rest with the very code
that the ancestor uses: reset, probes, effects, claims, invariants, footprints and isolation.
"""

import json
import os
import shlex
import subprocess
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, NoReturn

from playwright.sync_api import Error, Locator, Page

from testdriver.errors import TestdriverError
from testdriver.evidence.redaction import scrub
from testdriver.evidence.run import Evidence, Judgement, Paths, Run
from testdriver.evidence.surface import Surface
from testdriver.intent.actor import Login, revealed
from testdriver.intent.fingerprint import intent_of
from testdriver.judge.classifier import classify
from testdriver.project import Project
from testdriver.realize.arguments import spread, start_path
from testdriver.realize.calendars import pick_date
from testdriver.realize.overlap import side_by_side
from testdriver.realize.session import Session
from testdriver.realize.tab import Tab
from testdriver.realize.totp import one_time_code
from testdriver.review.baselines import Baselines
from testdriver.review.explain import as_text, explain
from testdriver.run.calling import call_action, call_login
from testdriver.run.equipment import set_imports_aside, shared_equipment
from testdriver.run.events import ignore
from testdriver.run.loading import Found, enter_folder, load
from testdriver.run.trial import Trial

__all__ = ["Journey", "import_scenario"]


@dataclass(frozen=True)
class Imported:
    found: Found
    project: Project


def import_scenario(root: Path, file: str, name: str) -> Imported:
    project = Project.at(root)
    set_imports_aside()
    for found in load((root / file).resolve(), project) if (root / file).is_file() else ():
        if found.name == name:
            return Imported(found, project)
    raise TestdriverError(
        f"This test's ancestor, {name} in {file}, is gone. Remove it with `testdriver thaw`."
    )


class Acting:
    """One actor's page, for one step or sign-in."""

    def __init__(
        self, session: Session, start: str, arguments: Mapping[str, Any], login: Login | None
    ) -> None:
        self._tab: Tab = session.tab
        self._values = {name: str(value) for name, value in spread(arguments).items()}
        self._login = login
        self.url = session.site.url
        self.start = self.url(start_path(start, self._values))
        self.password = session.password
        self.username = revealed(login.username) if login else None

    @property
    def page(self) -> Page:
        return self._tab.page

    def argument(self, name: str) -> str:
        return self._values[name]

    def code(self) -> str:
        return one_time_code(revealed(self._login.totp) if self._login else "")

    def pick_date(self, field: Locator, date: str) -> None:
        """In the calendar that the field opens, which is turned to the date's month."""
        pick_date(field.element_handle(), field.click, date)

    def wait_for_requests(self) -> None:
        self._tab.settle()

    @contextmanager
    def confirmation(self, answer: str = "") -> Iterator[None]:
        """The block must raise a native dialog, which is accepted. Any other is dismissed."""
        tab, seen = self._tab, len(self._tab.dialogs)
        tab.on_dialog = lambda dialog: dialog.accept(answer)
        yield
        if len(tab.dialogs) == seen:
            tab.settle()
        tab.on_dialog = lambda dialog: dialog.dismiss()
        if len(tab.dialogs) == seen:
            raise Error("the confirmation step is gone")


class Journey:
    def __init__(self, scenario: Imported, *, intent: str) -> None:
        self._found, self._project = scenario.found, scenario.project
        self._scenario = scenario.found.scenario
        self._intent = intent
        self._stack = ExitStack()
        self._looked = self._closed = False

    def __enter__(self) -> "Journey":
        __tracebackhide__ = True
        found, project = self._found, self._project
        enter_folder(found.file, project)
        with ExitStack() as stack:
            equipment = stack.enter_context(shared_equipment(project))
            stack.enter_context(equipment.host.turn(self._scenario.world))
            self._began = time.monotonic()
            self._expected = Baselines(found.file, found.name, found.id).expected()
            intent = intent_of(self._scenario, project.root)
            if intent.fingerprint != self._intent or not self._expected:
                raise AssertionError(
                    f"This test is stale: its ancestor's intent changed.\n{self._advice}"
                )
            self._trial = Trial(
                self._scenario, project, equipment.chromium, equipment.fleet, ignore, intent
            )
            stack.callback(self._release)
            self._require(self._trial.reset())
            self._open_tabs()
            self._stack = stack.pop_all()
        return self

    def __exit__(self, kind: type[BaseException] | None, *_: object) -> None:
        __tracebackhide__ = True
        with self._stack:
            if kind is None and not self._closed:
                self.finish()

    @contextmanager
    def sign_in(self, actor: str) -> Iterator[Acting]:
        __tracebackhide__ = True
        session = self._trial.cast.sessions[actor]
        with self._in_browser(session, f"the sign-in of {actor}") as surface:
            yield self._signing_in(actor)
        self._require(self._trial.signed_in(actor, surface[0]))

    def sign_in_all(self, actors: list[str], form: Callable[[Acting], Iterator[None]]) -> None:
        """`form` runs for all at once up to its `yield`, then in turn: apps record the order."""
        __tracebackhide__ = True
        sessions, settings = self._trial.cast.sessions, self._project.settings
        filled: dict[str, Iterator[None]] = {}

        def fill(actor: str) -> None:
            sessions[actor].tab.refuse_what_nobody_could_do(settings.effect_seconds)
            begun = form(self._signing_in(actor))
            next(begun, None)
            filled[actor] = begun

        jobs = [partial(fill, actor) for actor in actors]
        side_by_side(self._trial.chromium.get(), jobs, settings.action_seconds)
        for actor in actors:
            with self.sign_in(actor) as step:
                for _ in filled.get(actor) or form(step):
                    pass

    def sign_in_as_written(self, actor: str) -> None:
        """With the scenario's own `call=` or `demo=`."""
        __tracebackhide__ = True
        login, session = self._login_of(actor), self._trial.cast.sessions[actor]
        if login.demo is None:
            self._trial.cast.settle()
            self._require(self._trial.signed_in(actor, call_login(login, session, self._project)))
            return
        with self.sign_in(actor) as step:
            step.page.goto(step.url(login.path or "/"))
            login.demo(step.page)

    @contextmanager
    def step(self, number: int) -> Iterator[Acting]:
        __tracebackhide__ = True
        step, arguments = self._scenario.steps[number - 1], self._begin(number)
        session = self._trial.cast.sessions[step.actor.name]
        given = {name: revealed(value) for name, value in arguments.items()}
        with self._in_browser(session, f"step {number}") as surface:
            yield Acting(session, step.action.start, given, None)
        self._require(self._trial.end(surface[0]))

    def call(self, number: int) -> None:
        __tracebackhide__ = True
        step, arguments = self._scenario.steps[number - 1], self._begin(number)
        session = self._trial.cast.sessions[step.actor.name]
        self._require(self._trial.end(call_action(step, arguments, session, self._project)))

    def finish(self) -> None:
        __tracebackhide__ = True
        assert self._expected
        self._closed = True
        evidence = self._trial.close()
        # The test's own code walks through each safeguard, and fails where one is gone.
        conduct = {
            n: c.model_copy(update={"safeguards": ()}) for n, c in self._expected.conduct.items()
        }
        judgement = classify(
            evidence, self._expected.model_copy(update={"conduct": conduct}), Paths()
        )
        if not judgement.classification.accepted:
            self._fail(evidence, judgement)
        if report := os.environ.get("TESTDRIVER_JOURNEY_REPORT"):
            result = {"verdicts": evidence.outline, "seconds": time.monotonic() - self._began}
            Path(report).write_text(json.dumps(result), encoding="utf-8")

    @property
    def _advice(self) -> str:
        quote = shlex.quote if os.name != "nt" else lambda word: subprocess.list2cmdline([word])
        target = f"{self._project.relative(self._found.file)}::{self._found.name}"
        return (
            f"Let its ancestor find the way:  testdriver run {quote(target)}\n"
            f"Then hand back to it:           testdriver thaw {quote(self._found.id)}"
        )

    def _open_tabs(self) -> None:
        sessions, settings = self._trial.cast.sessions, self._project.settings
        in_browser = [
            sessions[a.name] for a in self._scenario.actors if a.login and not a.login.call
        ]
        if in_browser:
            jobs = [partial(lambda session: session.tab.page, each) for each in in_browser]
            side_by_side(self._trial.chromium.get(), jobs, settings.action_seconds)

    def _signing_in(self, actor: str) -> Acting:
        login, session = self._login_of(actor), self._trial.cast.sessions[actor]
        session.password = revealed(login.password) or ""
        return Acting(session, "/", {}, login)

    def _release(self) -> None:
        if not self._closed:
            self._trial.release()

    def _login_of(self, actor: str) -> Login:
        return next(
            each.login for each in self._scenario.actors if each.name == actor and each.login
        )

    def _begin(self, number: int) -> dict[str, Any]:
        __tracebackhide__ = True
        if not self._looked:
            self._looked = True
            self._trial.cast.settle()
            self._require(self._trial.look_first())
        arguments = self._trial.begin(number)
        self._require(arguments is not None)
        return arguments or {}

    @contextmanager
    def _in_browser(self, session: Session, what: str) -> Iterator[list[Surface]]:
        __tracebackhide__ = True
        tab, surface = session.tab, list[Surface]()
        tab.refuse_what_nobody_could_do(self._project.settings.effect_seconds)
        mark = len(tab.traffic.sent)
        try:
            yield surface
        except Error as error:
            cause = scrub(" ".join(error.message.split("\n")[:3]))
            raise AssertionError(f"The path of {what} is gone: {cause}\n{self._advice}") from None
        # Once the app has answered a sign-in, the next actor need not wait for its page to rest.
        answered = any(each.is_write and each.status for each in tab.traffic.sent[mark:])
        if self._looked or not answered or tab.traffic.busy:
            tab.settle()
        sent = tab.traffic.sent[mark:]
        carriers = [each for each in sent if each.is_write] or sent
        surface.append(Surface(outcome="done", answer=carriers[-1].status if carriers else None))

    def _require(self, going_on: bool) -> None:
        __tracebackhide__ = True
        if not going_on:
            self.finish()

    def _fail(self, evidence: Evidence, judgement: Judgement) -> NoReturn:
        __tracebackhide__ = True
        run = Run(
            id="",
            scenario=self._found.id,
            file="",
            started="",
            evidence=evidence,
            judgement=judgement,
        )
        raise AssertionError(f"{judgement.classification}\n{as_text(explain(run))}")
