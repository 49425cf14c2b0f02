"""The realizer's front door: each way of acting, reported as one `Surface`."""

import time
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Literal

from playwright.sync_api import Error, Page

from testdriver.errors import TestdriverError, describe
from testdriver.evidence.redaction import scrub
from testdriver.evidence.surface import Choice, Cost, Path, Surface
from testdriver.realize.brief import Brief
from testdriver.realize.paths import path_of
from testdriver.realize.recorder import Recorder
from testdriver.realize.replay import Ladder
from testdriver.realize.session import Session
from testdriver.realize.signin import fill_ahead, sign_in
from testdriver.realize.tab import Stuck
from testdriver.realize.traffic import everything
from testdriver.realize.trail import Taken
from testdriver.realize.walk import Budget, Doubt, Walk
from testdriver.timelimit import time_limit

_MOST_REQUESTS = 60


@dataclass
class _Report:
    brief: Brief
    outcome: Literal["done", "unable", "doubted"] = "done"
    problem: str = ""
    trail: Sequence[Taken] = ()
    walk: Walk | None = None
    demo: str = ""
    surface: Surface = field(init=False)


@dataclass(frozen=True)
class Realizer:
    session: Session
    budget: Budget
    adapt: bool = True
    capture: bool = False  # also find exact locators, for crystallization

    def follow(
        self, brief: Brief, path: Path | None, *, avoid: Collection[str] = (), bold: bool = False
    ) -> Surface:
        """Replay, relocate or discover, as far as each is needed."""
        with self._in_browser(brief) as report:
            report.walk = Walk(self.session.tab, brief, self.budget, capture=self.capture)
            report.demo = path.demo if path else ""
            moves = path.moves if path else ()
            Ladder(report.walk, moves, adapt=self.adapt, avoid=avoid, bold=bold).climb()
        return report.surface

    def record(self, brief: Brief, show: Callable[[Page], object], demo: str) -> Surface:
        with self._in_browser(brief) as report:
            recorder = Recorder(self.session.tab, brief)
            report.demo = demo
            try:
                with recorder.recording() as page, time_limit(self.budget.seconds):
                    show(page)
            except TestdriverError:
                raise
            except Exception as error:
                recorder.keep_password_secret()
                raise Stuck(f"the demo failed: {describe(error)}") from None
            recorder.keep_password_secret()
            self.session.password = self.session.password or recorder.password
            report.trail = recorder.trail()
        return report.surface

    def begin_sign_in(self, path: str, username: str, password: str) -> Walk:
        walk = self._sign_in_walk(path, username, password)
        fill_ahead(walk, username, password)
        return walk

    def sign_in(
        self, path: str, username: str, password: str, totp: str, begun: Walk | None
    ) -> Surface:
        self.session.password = password
        with self._in_browser(_sign_in_brief(path, username, password)) as report:
            report.walk = begun or self._sign_in_walk(path, username, password)
            sign_in(report.walk, username, password, totp)
        return report.surface

    def _sign_in_walk(self, path: str, username: str, password: str) -> Walk:
        brief = _sign_in_brief(path, username, password)
        return Walk(self.session.tab, brief, self.budget, capture=self.capture)

    @contextmanager
    def _in_browser(self, brief: Brief) -> Iterator[_Report]:
        tab, report, model = self.session.tab, _Report(brief), self.budget.model
        began, requests, dialogs = time.monotonic(), len(tab.traffic.sent), len(tab.dialogs)
        try:
            # For a page whose script never returns.
            with time_limit(self.budget.seconds * 2 + (model.seconds if model else 0)):
                yield report
        except TimeoutError as late:
            report.outcome, report.problem = "unable", f"the page does not answer: {late}"
        except Doubt as doubt:
            report.outcome, report.problem = "doubted", str(doubt)
        except Stuck as stuck:
            report.outcome, report.problem = "unable", str(stuck)
        except Error as error:
            report.outcome = "unable"
            report.problem = f"the browser failed: {error.message.splitlines()[0]}"
        walk = report.walk
        trail = walk.trail if walk else report.trail
        if report.outcome == "done":
            tab.traffic.permit = everything
        sent = tab.traffic.sent[requests:]
        carriers = [s for taken in trail for s in taken.writes] or list(
            trail[-1].sent if trail else ()
        )
        asked = tuple(walk.consultations if walk else ())
        report.surface = Surface(
            outcome=report.outcome,
            problem=scrub(report.problem),
            path=path_of(trail, brief, report.demo),
            choices=tuple(_choice(taken) for taken in trail),
            requests=tuple(each.as_evidence() for each in sent[-_MOST_REQUESTS:]),
            answer=carriers[-1].status if carriers else None,
            dialogs=tuple(f"{kind}: {message}" for kind, message in tab.dialogs[dialogs:]),
            dismissed=tuple(walk.dismissed) if walk else (),
            consultations=asked,
            cost=Cost(
                seconds=time.monotonic() - began,
                retries=(walk.restarts if walk else 0) + sum(each.retries for each in asked),
                model_calls=len(asked),
                tokens=sum(each.tokens for each in asked),
            ),
        )


def _sign_in_brief(path: str, username: str, password: str) -> Brief:
    return Brief("Sign in", {"username": username, "password": password}, path)


def _choice(taken: Taken) -> Choice:
    step = taken.step
    return Choice(rung=step.rung, why=str(step.why), runner_up=step.runner_up, recipe=taken.recipe)
