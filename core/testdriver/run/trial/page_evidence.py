"""The browser's part of a step's evidence: what was shown, looked for, expected and offered."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache
from typing import Any

from playwright.sync_api import Error

from testdriver.evidence.calls import Call, key_of
from testdriver.evidence.concealing import concealed, revealed
from testdriver.evidence.redaction import conceal
from testdriver.evidence.run import Expected, Intent, Stage
from testdriver.evidence.shown import Look, Showing
from testdriver.evidence.state import Snapshot
from testdriver.intent import seeing
from testdriver.intent.action import Step
from testdriver.intent.scenario import Scenario
from testdriver.judge.display.comparison import Comparison, compare, is_the_same
from testdriver.judge.display.steps import known_at, shown_in
from testdriver.observe.observer import Observer
from testdriver.project import Settings
from testdriver.realize.browser.expectations import made_again, outcomes
from testdriver.realize.browser.session import Session
from testdriver.realize.errors import Stuck
from testdriver.realize.words.brief import Brief
from testdriver.run.trial.viewing import Viewer
from testdriver.timelimit import time_limit

Afterwards = Callable[[], tuple[Call, ...]]  # goes on from a step's last page; what it expected


class PageEvidence:
    def __init__(
        self,
        scenario: Scenario,
        sessions: Mapping[str, Session],
        observer: Observer,
        settings: Settings,
        intent: Intent,
        expected: Expected | None,
    ) -> None:
        self.viewer = Viewer(scenario, sessions, settings.effect_seconds)
        self._sessions = sessions
        self._observer = observer
        self._seconds = settings.action_seconds
        self._intent = intent
        self._expected = expected
        self._checks: dict[str, str] = {}
        self._looks: dict[str, Look] = {}

    def begin(self, step: Step | None) -> None:
        self._checks, self._looks = {}, {}
        self.viewer.begin(step.actor.name if step and not step.action.call else None)

    def end(
        self, step: Step, stages: Sequence[Stage], afterwards: Afterwards | None, *, thorough: bool
    ) -> Stage:
        """The last of `stages` is the step's, and is returned with what its pages showed."""
        stage, update = stages[-1], dict[str, Any]()
        if not step.action.call:
            # After a failure the page is only for the report, and may not answer at all.
            with suppress(*(() if stage.went_as_meant else (Stuck, TimeoutError, Error))):
                update["showing"] = self._showing(step, stages, thorough)
            update["console"] = tuple(self._sessions[stage.actor].tab.sightings.console)
        if stage.surface and stage.surface.outcome == "done":
            asking = (c for c in step.claims if c.check in (seeing.sees, seeing.does_not_see))
            record = stages[-2].samples[-1].record
            given = [(claim, self._observer.resolve(claim.arguments, record)) for claim in asking]
            self._looks = self.viewer.looks(given)
            if afterwards and stage.went_as_meant:
                calls = update["expects"] = afterwards()
                key = key_of([concealed(call) for call in calls])
                path = stage.surface.path.model_copy(update={"expects": key})
                update["surface"] = stage.surface.model_copy(update={"path": path})
            if step.unlike and (doubt := self.viewer.doubt_about(stage.actor)):
                update["faults"] = (*stage.faults, f"a closed way proves nothing here: {doubt}")
        return stage.model_copy(update=update)

    def joined(self, snapshot: Snapshot, actor: str, signed_out: Sequence[str]) -> Snapshot:
        """What the probes saw, with the pages that claims may ask about."""
        looks = dict(self._looks)
        for name, look in looks.items():
            if look.actor in signed_out:
                doubt = f"{look.actor} is no longer signed in, going by whoami()"
                looks[name] = look.model_copy(update={"doubt": doubt})
        pages = {"shown": self.viewer.whole(actor), "looks": looks, "checks": self._checks}
        return snapshot.model_copy(update=pages)

    def offered(self, step: Step, how: str) -> None:
        """`how` is empty where the way was closed to the step's actor."""
        assert step.unlike
        self._checks[f"is_not_offered(unlike={step.unlike.name})"] = how

    def expected_by(self, key: str) -> tuple[Call, ...] | None:
        """The baseline's record of what a demo expects, by its digest."""
        kept = (stage.expects for stage in self._expected.stages) if self._expected else ()
        calls = next((each for each in (*kept, ()) if key_of(each) == key), None)
        return None if calls is None else tuple(map(revealed, calls))

    def expected_at(self, step: int) -> tuple[Call, ...]:
        kept = self._expected.stages[step - 1 : step] if self._expected else ()
        return tuple(revealed(call) for stage in kept for call in stage.expects)

    def expect(
        self, stage: Stage, calls: tuple[Call, ...], *, were_met: bool = False
    ) -> tuple[Call, ...]:
        """Judge what a demo expects after its write: as the demo has just found it, or anew."""
        tab = self._sessions[stage.actor].tab
        if (heard := tab.sightings.tail) is not None:
            recorded = tuple(each.call for each in heard)
            self._checks |= outcomes(recorded, [each.failure for each in heard], stage.arguments)
            is_cut_short = any(each.failure for each in heard)
            return self.expected_at(stage.number) if is_cut_short else recorded
        if were_met:  # by a crystallized test's own lines
            self._checks |= outcomes(calls, [""] * len(calls), stage.arguments)
        elif calls:
            self._checks |= made_again(tab, calls, stage.arguments)
        return calls

    def _showing(self, step: Step, stages: Sequence[Stage], thorough: bool) -> Showing:
        stage, kept = stages[-1], self._expected
        old = kept and shown_in(kept, self._intent, stage.number, conceal(stage.title))
        record = cache(self._observer.record)  # no snapshot has what the step wrote yet

        def differences(seen: Showing) -> Comparison:
            if not (old and stage.went_as_meant):
                return Comparison()
            if is_the_same(before := revealed(old), seen):
                return Comparison()
            known = known_at(stages, stage)
            return compare(before, seen, replace(known, records=[*known.records, record()]))

        may_be_kept = thorough or not (old or (kept and kept.format == 1))
        brief = Brief(step.action.goal, stage.arguments, vocabulary=step.action.vocabulary)
        masked = self._observer.masked_values(record)
        with time_limit(self._seconds):
            held_to = None if may_be_kept and stage.went_as_meant else differences
            return self.viewer.showing(stage.actor, brief, masked, held_to)
