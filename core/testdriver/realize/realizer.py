"""The realizer's front door: each way of acting, reported as one `Surface`."""

import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from typing import Any, Literal

from testdriver.errors import TestdriverError, describe
from testdriver.evidence.redaction import scrub
from testdriver.evidence.surface import Choice, Cost, Path, Plan, Surface
from testdriver.realize.browser.recorder import Recorder
from testdriver.realize.browser.session import Session
from testdriver.realize.browser.tab import BrowserError
from testdriver.realize.browser.totp import await_fresh_code
from testdriver.realize.browser.traffic import everything, nothing
from testdriver.realize.errors import Doubt, Stuck
from testdriver.realize.ladder import Ladder
from testdriver.realize.offering import where_closed
from testdriver.realize.page.trail import Step, Taken
from testdriver.realize.page.view import View
from testdriver.realize.path.remembering import path_of
from testdriver.realize.search.journal import Journal
from testdriver.realize.search.model import Model
from testdriver.realize.search.search import Terms
from testdriver.realize.signin import fill_ahead, sign_in
from testdriver.realize.walk import Arrived, Walk
from testdriver.realize.widgets.dates import with_picked_dates
from testdriver.realize.words.brief import Brief
from testdriver.timelimit import time_limit


@dataclass
class _Report:
    brief: Brief
    outcome: Literal["done", "unable", "doubted"] = "done"
    problem: str = ""
    trail: Sequence[Taken] = ()
    walk: Walk | None = None
    journal: Journal = field(default_factory=Journal)
    demo: str = ""
    viewport: tuple[int, int] | None = None
    surface: Surface = field(init=False)


@dataclass(frozen=True)
class Realizer:
    session: Session
    seconds: float = 45  # for a demo, a sign-in or a replay
    terms: Terms = field(default_factory=Terms)
    model: Model | None = None
    adapt: bool = True
    capture: bool = False  # also find exact locators, for crystallization
    dry: bool = False  # go as far as the write, and hold it

    def follow(self, brief: Brief, path: Path | None, plan: Plan | None = None) -> Surface:
        """Replay, relocate or discover. `plan` is walked where the path no longer holds."""
        searching = self.terms.seconds + (self.model.seconds if self.model else 0)
        with self._in_browser(brief, searching) as report:
            report.walk = Walk(self.session.tab, brief, capture=self.capture, dry=self.dry)
            report.demo = path.demo if path else ""
            if path and path.viewport:
                report.viewport = path.viewport
                self.session.resize(path.viewport)
            moves = path.moves if path else ()
            with suppress(Arrived):
                walk, journal = report.walk, report.journal
                Ladder(walk, moves, self.terms, self.adapt, self.model, plan, journal).climb()
        return report.surface

    def open(self, brief: Brief) -> Surface:
        """Go to the start, and no further."""
        with self._in_browser(brief) as report:
            tab, address = self.session.tab, self.session.site.url(brief.start_path)
            if not tab.site.allows(address):
                raise Stuck(f"{brief.start_path} is on another origin; add it to World.origins")
            tab.traffic.permit = everything
            tab.open(address)
            tab.settle()
            step = Step("visit", None, brief.start_path, rung="replay")
            report.trail = [Taken(step, View("", at_rest=False), View("", at_rest=False))]
        return report.surface

    def try_the_way(self, brief: Brief, path: Path) -> tuple[Surface, str]:
        """With where another actor's way is closed to this one, if it is."""
        closed = ""
        with self._in_browser(brief) as report:
            report.walk = Walk(self.session.tab, brief, dry=True)
            closed = where_closed(report.walk, path.moves)
        return report.surface, closed

    def record(self, brief: Brief, show: Callable[[Any], object], demo: str) -> Surface:
        with self._in_browser(brief) as report:
            recorder = Recorder(self.session.tab, brief, dry=self.dry)
            report.demo, size = demo, self.session.size
            try:
                with recorder.recording() as page, time_limit(self.seconds):
                    show(page)
            except TestdriverError:
                raise
            except Exception as error:
                # After the write, a failed expect() is a verdict on the app.
                is_a_verdict = any(
                    each.failure and each.call.is_a_claim for each in recorder.tail()[-1:]
                )
                if not (recorder.has_written and (is_a_verdict or self.dry)):
                    cause = str(error) if isinstance(error, Stuck) else describe(error)
                    raise Stuck(f"the demo failed: {cause}") from None
            finally:
                recorder.keep_password_secret()
            if recorder.refused:
                raise Stuck(
                    f"the demo {recorder.refused}, which a replay could not do. "
                    "Leave that part out of the demo, or act with call="
                )
            self.session.tab.sightings.tail = [] if self.dry else recorder.tail()
            self.session.password = self.session.password or recorder.password
            report.trail = with_picked_dates(recorder.trail(), brief)
            report.viewport = self.session.size if self.session.size != size else None
        return report.surface

    def begin_sign_in(self, path: str, username: str, password: str) -> Walk:
        walk = self._sign_in_walk(path, username, password)
        fill_ahead(walk, username, password)
        return walk

    def sign_in(
        self, path: str, username: str, password: str, totp: str, begun: Walk | None
    ) -> Surface:
        self.session.password = password
        if totp:
            with suppress(Stuck):  # a bad seed is reported below
                await_fresh_code(totp, self.session.pause)
        with self._in_browser(_sign_in_brief(path, username, password)) as report:
            report.walk = begun or self._sign_in_walk(path, username, password)
            sign_in(report.walk, username, password, totp)
        return report.surface

    def _sign_in_walk(self, path: str, username: str, password: str) -> Walk:
        brief = _sign_in_brief(path, username, password)
        return Walk(self.session.tab, brief, capture=self.capture)

    @contextmanager
    def _in_browser(self, brief: Brief, searching: float = 0) -> Iterator[_Report]:
        tab, report = self.session.tab, _Report(brief)
        began, dialogs = time.monotonic(), len(tab.dialogs)
        try:
            # For a page whose script never returns.
            with time_limit(self.seconds * 2 + searching):
                yield report
        except TimeoutError as late:
            report.outcome, report.problem = "unable", f"the page does not answer: {late}"
        except Doubt as doubt:
            report.outcome, report.problem = "doubted", str(doubt)
        except Stuck as stuck:
            report.outcome, report.problem = "unable", str(stuck)
        except BrowserError as error:
            report.outcome = "unable"
            report.problem = f"the browser failed: {error.message.splitlines()[0]}"
        walk, tab.skims = report.walk, False
        trail = walk.trail if walk else report.trail
        report.problem = tab.traffic.explained(report.problem, began)
        if report.problem and report.outcome == "done":
            report.outcome = "unable"
        if report.outcome == "done":
            tab.traffic.permit = nothing if self.dry else everything
        writes = [sent for taken in trail for sent in taken.writes]
        carriers = writes or (trail[-1].sent if trail else ())
        answer = None if self.dry else tab.traffic.answer_to(carriers)
        asked = tuple(walk.consultations if walk else ())
        report.surface = Surface(
            outcome=report.outcome,
            problem=scrub(report.problem),
            path=path_of(trail, brief, report.demo).model_copy(
                update={"viewport": report.viewport}
            ),
            choices=tuple(_choice(taken) for taken in trail),
            requests=tab.traffic.exchanges_since(began),
            answer=answer,
            dialogs=tuple(f"{kind}: {message}" for kind, message in tab.dialogs[dialogs:]),
            dismissed=tuple(walk.eyes.dismissed) if walk else (),
            banners=tuple(dict.fromkeys(walk.eyes.banners)) if walk else (),
            consultations=asked,
            plans=report.journal.plans,
            rehearsed=report.journal.rehearsed,
            is_the_old_way=report.journal.is_the_old_way,
            searched=report.journal.as_evidence() if report.outcome != "done" else None,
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
    return Choice(rung=step.rung, why=step.why, runner_up=step.runner_up, recipe=taken.recipe)
