"""What a crystallized test runs on. It loads no search, no model, no store and no terminal code.

The test does the acting, in plain Playwright. A `Journey` does all the rest with the very code
that the ancestor uses: reset, probes, effects, claims, invariants, footprints and isolation.
"""

import json
import os
import shlex
import subprocess
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any, NoReturn

from playwright.sync_api import Error

from testdriver.errors import TestdriverError
from testdriver.evidence.calls import Call
from testdriver.evidence.concealing import concealed
from testdriver.evidence.redaction import scrub
from testdriver.evidence.run import Evidence, Judgement, Paths, Run
from testdriver.evidence.surface import Surface
from testdriver.intent.actor import Login, revealed
from testdriver.intent.claims import Claim
from testdriver.intent.fingerprint import intent_of
from testdriver.judge.classifier import classify
from testdriver.project import Project
from testdriver.realize.browser.overlap import side_by_side
from testdriver.realize.browser.session import Session
from testdriver.realize.browser.tab import STARE
from testdriver.realize.browser.traffic import everything, nothing
from testdriver.review.expectation import as_it_was_held
from testdriver.review.explain import explain
from testdriver.review.lines import as_text
from testdriver.run.collect.loading import Found, enter_folder, load
from testdriver.run.equipment import set_imports_aside, shared_equipment
from testdriver.run.events import ignore
from testdriver.run.trial.calling import call_action, call_login
from testdriver.run.trial.frozen_step import Acting
from testdriver.run.trial.trial import Trial

__all__ = ["Journey", "import_scenario"]


@dataclass(frozen=True)
class Imported:
    found: Found
    project: Project

    def claim(self, name: str) -> Callable[..., Claim]:
        """One of the ancestor's claims. An argument given as `...` is the ancestor's own."""
        steps = self.found.scenario.steps
        known = [claim for step in steps for claim in step.claims if claim.name == name]
        if not known:
            raise TestdriverError(f"This test's ancestor no longer claims {name}. Thaw the test.")
        return lambda **arguments: replace(known[0], arguments=arguments)

    def call(self, step: int) -> Callable[..., object]:
        """The function with which the ancestor does a step over HTTP."""
        steps = self.found.scenario.steps[step - 1 : step]
        if not (steps and steps[0].action.call):
            raise TestdriverError(
                f"Step {step} of this test's ancestor has no call=. Thaw the test."
            )
        return steps[0].action.call


def import_scenario(root: Path, file: str, name: str) -> Imported:
    project = Project.at(root)
    set_imports_aside()
    for found in load((root / file).resolve(), project) if (root / file).is_file() else ():
        if found.name == name:
            return Imported(found, project)
    raise TestdriverError(
        f"This test's ancestor, {name} in {file}, is gone. Remove it with `testdriver thaw`."
    )


class Journey:
    def __init__(self, scenario: Imported, *, intent: str) -> None:
        self._found, self._project = scenario.found, scenario.project
        self._scenario = scenario.found.scenario
        self._intent = intent
        self._stack = ExitStack()
        self._looked = self._closed = False
        self._number = 0

    def __enter__(self) -> "Journey":
        __tracebackhide__ = True
        found, project = self._found, self._project
        enter_folder(found.file, project)
        with ExitStack() as stack:
            equipment = stack.enter_context(shared_equipment(project))
            stack.enter_context(equipment.host.turn(self._scenario.world))
            self._began = time.monotonic()
            self._expected = found.baselines.expected()
            intent = intent_of(self._scenario, project.root)
            if intent.fingerprint != self._intent or not self._expected:
                raise AssertionError(
                    f"This test is stale: its ancestor's intent changed.\n{self._advice}"
                )
            self._trial = Trial(
                self._scenario,
                project,
                equipment.chromium,
                equipment.fleet,
                ignore,
                intent,
                self._expected,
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
            yield (acting := Acting(session, step.action.start, given, None))
        # What a demo expects is in the baseline, so a test without those lines is held to it too.
        expects = self._trial.pages.expected_at(number)
        then = partial(self._expect, acting, expects) if expects or acting.after else None
        self._require(self._trial.end(surface[0], then))

    def call(
        self, number: int, function: Callable[..., object] | None = None, /, **arguments: Any
    ) -> int | None:
        """A step over HTTP, on its actor's httpx session. Returns the status of its answer."""
        __tracebackhide__ = True
        step, resolved = self._scenario.steps[number - 1], self._begin(number)
        given = {name: value for name, value in arguments.items() if value is not ...}
        acting = replace(step, action=replace(step.action, call=function or step.action.call))
        session = self._trial.cast.sessions[step.actor.name]
        surface = call_action(acting, resolved | given, session, self._project)
        self._require(self._trial.end(surface))
        return surface.answer

    def is_not_offered(self, number: int, way: Callable[[Acting], object]) -> None:
        """`way` must lead the other actor to a write, which is held, and be closed to this one."""
        __tracebackhide__ = True
        step, arguments = self._scenario.steps[number - 1], self._begin(number)
        assert step.unlike
        given = {name: revealed(value) for name, value in arguments.items()}

        def comes_to_a_write(actor: str) -> bool:
            session = self._trial.cast.sessions[actor]
            tab, mark = session.tab, len(session.tab.traffic.sent)
            tab.refuse_what_nobody_could_do(self._project.settings.effect_seconds)
            tab.traffic.permit = nothing
            try:
                way(Acting(session, step.action.start, given, None))
            except Error:
                tab.require_browser()
                return False
            tab.settle(STARE)
            return any(sent.held for sent in tab.traffic.sent[mark:])

        if not comes_to_a_write(step.unlike.name):
            raise AssertionError(f"The path of step {number} is gone.\n{self._advice}")
        self._trial.cast.sessions[step.unlike.name].tab.leave()
        is_offered = comes_to_a_write(step.actor.name)
        self._trial.pages.offered(step, f"{step.actor.name} is offered it" if is_offered else "")
        self._require(self._trial.end(Surface(outcome="done")))

    def then(self, claim: Claim) -> None:
        """Fail here unless the claim, with these arguments, held after the step just done."""
        __tracebackhide__ = True
        verdicts = [
            verdict
            for asked, verdict in self._trial.verdicts_at(self._number)
            if asked.name == claim.name and asked.arguments.keys() == claim.arguments.keys()
            if all(v is ... or asked.arguments[name] == v for name, v in claim.arguments.items())
        ]
        if not verdicts:
            raise AssertionError(
                f"Step {self._number} of the ancestor does not claim {claim.label}. "
                f"Claims are edited there.\n{self._advice}"
            )
        self._require(all(verdict.verdict == "PASS" for verdict in verdicts), cut_short=True)

    def finish(self) -> None:
        __tracebackhide__ = True
        assert self._expected
        self._closed = True
        evidence = self._trial.close()
        # The test's own code walks through each safeguard, and fails where one is gone.
        conduct = {
            n: c.model_copy(update={"safeguards": ()}) for n, c in self._expected.conduct.items()
        }
        expected = as_it_was_held(self._expected.model_copy(update={"conduct": conduct}), evidence)
        judgement = classify(evidence, expected, Paths())
        if not judgement.classification.accepted:
            self._fail(evidence, judgement)
        if report := os.environ.get("TESTDRIVER_JOURNEY_REPORT"):
            result = {
                "verdicts": concealed(evidence).outline,
                "seconds": time.monotonic() - self._began,
            }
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
        self._number, arguments = number, self._trial.begin(number)
        self._require(arguments is not None)
        return arguments or {}

    @contextmanager
    def _in_browser(self, session: Session, what: str) -> Iterator[list[Surface]]:
        __tracebackhide__ = True
        tab, surface = session.tab, list[Surface]()
        tab.refuse_what_nobody_could_do(self._project.settings.effect_seconds)
        tab.traffic.permit, mark, began = everything, len(tab.traffic.sent), time.monotonic()
        try:
            yield surface
        except Error as error:
            cause = scrub(tab.traffic.explained(" ".join(error.message.split("\n")[:3]), began))
            raise AssertionError(f"The path of {what} is gone: {cause}\n{self._advice}") from None
        # Once the app has answered a sign-in, the next actor need not wait for its page to rest.
        answered = any(each.is_write and each.status for each in tab.traffic.sent[mark:])
        if self._looked or not answered or tab.traffic.busy:
            tab.settle()
        if problem := tab.traffic.explained("", began):
            raise AssertionError(f"In {what}, {problem}.")
        answer = tab.traffic.answer_to(tab.traffic.sent[mark:])
        surface.append(Surface(outcome="done", answer=answer))

    def _expect(self, acting: Acting, calls: tuple[Call, ...]) -> tuple[Call, ...]:
        if acting.after:
            try:
                acting.after(acting.page)
            except (AssertionError, Error) as error:
                raise AssertionError(scrub(str(error))) from None
        return self._trial.expect(calls, were_met=acting.after is not None)

    def _require(self, going_on: bool, *, cut_short: bool = False) -> None:
        __tracebackhide__ = True
        if not going_on:
            self._trial.stopped |= cut_short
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
        raise AssertionError(f"{judgement.classification}\n{as_text(explain(concealed(run)))}")
