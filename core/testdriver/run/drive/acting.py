"""Gives the realizer what it may know of a step (rule 1), and nothing else."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

from playwright.sync_api import Page

from testdriver.evidence.redaction import scrub
from testdriver.evidence.surface import Path, Plan, Surface
from testdriver.intent.action import Step
from testdriver.intent.actor import Login, revealed
from testdriver.intent.callsite import wanted
from testdriver.intent.fingerprint import digest_of
from testdriver.intent.scenario import Scenario
from testdriver.project import Project
from testdriver.realize.browser.chromium import Chromium
from testdriver.realize.browser.overlap import side_by_side
from testdriver.realize.browser.session import Session
from testdriver.realize.realizer import Realizer
from testdriver.realize.search.model import Model
from testdriver.realize.search.presses import Atlas
from testdriver.realize.search.search import Terms
from testdriver.realize.text import render
from testdriver.realize.walk import Walk
from testdriver.realize.words.brief import Brief
from testdriver.run.drive.borrowing import Borrower, SharedPaths
from testdriver.run.events import Emit, Searching, ignore
from testdriver.run.trial.calling import call_action, call_login
from testdriver.run.trial.trial import Trial

_PERSON_SECONDS = 900


@dataclass(frozen=True)
class Director:
    scenario: Scenario
    project: Project
    adapt: bool = True
    capture: bool = False
    shared: SharedPaths | None = None
    searches: bool = True  # else a demo's recording must replay, or be relocated
    atlases: dict[str, Atlas] = field(default_factory=dict)  # by actor
    emit: Emit = ignore

    def begin_sign_ins(
        self, sessions: Mapping[str, Session], chromium: Chromium
    ) -> dict[str, Walk]:
        """Forms are filled side by side, but sent in turn: an app may record the order."""
        begun: dict[str, Walk] = {}

        def begin(name: str, login: Login) -> None:
            given = (revealed(part) or "" for part in (login.username, login.password))
            begun[name] = self._realizer(sessions[name]).begin_sign_in(login.path or "/", *given)

        logins = {actor.name: actor.login for actor in self.scenario.actors if actor.login}
        jobs = [
            partial(begin, n, each) for n, each in logins.items() if not (each.call or each.demo)
        ]
        if jobs:
            side_by_side(chromium.get(), jobs, self.project.settings.action_seconds)
        return dict(begun)

    def sign_in(self, login: Login, session: Session, begun: Walk | None) -> Surface:
        if login.call:
            return call_login(login, session, self.project)
        realizer = self._realizer(session)
        if login.demo is None:
            name, password, totp = (
                revealed(p) or "" for p in (login.username, login.password, login.totp)
            )
            return realizer.sign_in(login.path or "/", name, password, totp, begun)
        surface = realizer.record(Brief("Sign in", start=login.path or "/"), login.demo, "")
        # It is shown anew each time, so what it typed need not be kept, and may be secret.
        blank = {"value": "", "carries": ()}
        moves = tuple(move.model_copy(update=blank) for move in surface.path.moves)
        return surface.model_copy(update={"path": Path(moves=moves)})

    def act(
        self,
        step: Step,
        arguments: Mapping[str, Any],
        session: Session,
        path: Path | None,
        plan: Plan | None = None,
        *,
        ruled_out: frozenset[str] | None = None,
        dry: bool = False,
    ) -> Surface:
        """`ruled_out` makes it a rehearsal, which may try a plan that it is not sure of."""
        action = step.action
        if action.call:
            return call_action(step, arguments, session, self.project)
        realizer, brief = self._realizer(session), self.brief(step, arguments, session)
        if step.kind == "opens":
            return realizer.open(brief)
        settings = self.project.settings
        terms = Terms(
            settings.search_moves if self.searches or not action.demo else 0,
            settings.search_seconds,
            self.atlases.setdefault(step.actor.name, {}),
            ruled_out or frozenset(),
            rehearses=ruled_out is not None,
            tell=lambda move: self.emit(Searching(step=step.title, move=scrub(move))),
        )
        realizer = replace(realizer, terms=terms, dry=dry)
        demo = digest_of(action.demo, self.scenario, self.project.root) if action.demo else ""
        if action.demo and not (path and path.demo == demo and _can_replay(path)):
            surface = self._record(
                realizer, brief, partial(action.demo, **wanted(action.demo, brief.arguments)), demo
            )
        elif self.shared and not dry:
            what = digest_of(action.effect, self.scenario, self.project.root) + demo
            surface = Borrower(self.shared, realizer, step, brief, what).follow(path, plan)
        else:
            surface = realizer.follow(brief, path, plan)
        if step.attempt and surface.outcome == "done" and surface.answer is None:
            problem = "no request was sent, so nothing was refused"
            return surface.model_copy(update={"outcome": "unable", "problem": problem})
        return surface

    def offer(
        self,
        step: Step,
        arguments: Mapping[str, Any],
        trial: Trial,
        path: Path | None,
        plan: Plan | None,
    ) -> Surface:
        """Another actor walks the way up to its write. Then it must be closed to this one."""
        assert step.unlike
        theirs, ours = (trial.cast.sessions[actor.name] for actor in (step.unlike, step.actor))
        way = self.act(step, arguments, theirs, path, plan, dry=True)
        theirs.tab.leave()
        if way.outcome == "done" and not any(move.writes for move in way.path.moves):
            way = way.model_copy(update={"outcome": "unable", "problem": "it led to no write"})
        if way.outcome != "done":
            problem = f"{step.unlike.name}, who should be offered it, found no way: {way.problem}"
            return way.model_copy(update={"problem": problem})
        brief = self.brief(step, arguments, ours)
        tried, closed = self._realizer(ours).try_the_way(brief, way.path)
        if tried.outcome == "done":
            control = render(str(way.path.moves[-1].target), brief.public)
            trial.pages.offered(step, "" if closed else f"{step.actor.name} is offered {control}")
        return way.model_copy(update={"outcome": tried.outcome, "problem": tried.problem or closed})

    def watch_person(
        self, step: Step, arguments: Mapping[str, Any], session: Session, done: Callable[[], bool]
    ) -> Surface:
        """Record a person, until the effect comes or, in an attempt, until something is sent."""
        traffic = session.tab.traffic

        def wait(page: Page) -> None:
            page.bring_to_front()  # every actor has a window
            mark = len(traffic.sent)
            while not (any(s.is_write for s in traffic.sent[mark:]) if step.attempt else done()):
                page.wait_for_timeout(200)

        demo = step.action.demo and digest_of(step.action.demo, self.scenario, self.project.root)
        realizer = Realizer(session, _PERSON_SECONDS)
        return self._record(realizer, self.brief(step, arguments, session), wait, demo or "")

    def _record(
        self, realizer: Realizer, brief: Brief, show: Callable[..., object], demo: str
    ) -> Surface:
        surface = realizer.record(brief, show, demo)
        if surface.outcome == "done" and not surface.path.moves:
            problem = "the demo did nothing that a person could do: no click, key or choice"
            return surface.model_copy(update={"outcome": "unable", "problem": problem})
        return surface

    def brief(self, step: Step, arguments: Mapping[str, Any], session: Session) -> Brief:
        return Brief(
            step.action.goal,
            {name: revealed(value) for name, value in arguments.items()},
            step.action.start,
            {**self.scenario.world.vocabulary, **step.action.vocabulary},
            session.password,
        )

    def _realizer(self, session: Session) -> Realizer:
        seconds, model = self.project.settings.action_seconds, model_of(self.project)
        return Realizer(session, seconds, model=model, adapt=self.adapt, capture=self.capture)


def model_of(project: Project) -> Model | None:
    limits = project.settings
    model = Model(project.model, limits.model_calls, limits.model_tokens, limits.model_seconds)
    return model if model.name else None


def _can_replay(path: Path) -> bool:
    """Not if the demo typed a password or chose a file that only the demo knows."""
    return not any(move.value in ("{@unknown}", "{@file}") for move in path.moves)
