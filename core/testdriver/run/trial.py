"""One pass through a scenario: everything but the acting.

Whoever drives a trial (the runner, or a crystallized test) acts between `begin` and `end`, and
hands back only a `Surface`. So both are observed and judged by the very same code.
"""

import platform
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from typing import Any, Literal

from playwright.sync_api import Error

from testdriver.evidence.redaction import scrub, scrub_json
from testdriver.evidence.run import Evidence, Intent, Stage
from testdriver.evidence.state import Change, Snapshot
from testdriver.evidence.surface import Surface
from testdriver.intent.fingerprint import step_key
from testdriver.intent.scenario import Scenario
from testdriver.judge.fleet import Fleet
from testdriver.judge.verdicts import Question
from testdriver.observe.footprint import footprint
from testdriver.observe.observer import Observation, Observer, ProbeFault
from testdriver.project import Project
from testdriver.realize.browser import Chromium
from testdriver.realize.tab import Stuck
from testdriver.run.cast import Cast, marker_breaches
from testdriver.run.events import Emit, StageFinished, StageStarted, ignore
from testdriver.run.jury import Jury, questions_at

_REFUSAL_SECONDS = 0.3  # how long an attempt's effect is waited for; later ones show in footprints
_RESAMPLE_SECONDS = 0.1
_STREAMING_SECONDS = 0.02


class Trial:
    def __init__(
        self,
        scenario: Scenario,
        project: Project,
        chromium: Chromium,
        fleet: Fleet | None,
        emit: Emit,
        intent: Intent,
    ) -> None:
        """Without a fleet it is a rehearsal, which is never judged."""
        self.scenario = scenario
        self.cast = Cast(scenario, chromium)
        self.observer = Observer(scenario.world, project.settings.probe_seconds)
        self.sign_ins: dict[str, Surface] = {}
        self.stages: list[Stage] = []
        self.stopped = False
        self._project = project
        self.chromium = chromium
        self._emit = emit
        self._intent = intent
        self._jury = fleet and Jury(scenario, fleet, project.root, emit)
        self._stage = Stage(number=0, title="reset, sign in and look")
        self._arguments: dict[str, Any] = {}
        self._last: Observation | None = None
        self._initial: Any = None
        self._breaches: list[str] = []
        self._version = ""

    def reset(self) -> bool:
        self._emit(StageStarted(number=0, title=self._stage.title))
        with self.stopping_on_fault():
            self.observer.guarded("reset()", self.scenario.world.reset)
        return not self.stopped

    def signed_in(self, actor: str, surface: Surface) -> bool:
        self.sign_ins[actor] = self._with_errors(surface, actor)
        if surface.outcome != "done":
            self._finish_stage(stop=True)
        return not self.stopped

    def look_first(self) -> bool:
        tabs = (session.open_tab for session in self.cast.sessions.values())
        self.chromium.restock(sum(1 for tab in tabs if tab and not tab.site.scripted))
        with self.stopping_on_fault():
            version = self.observer.guarded("version()", self.scenario.world.version)
            self._version = "" if version is None else scrub(str(version))
            first = self._observe()
            self._initial = scrub_json(first.comparable)
            self._breaches += self.cast.identity_breaches(first.raw.identities)
            self._finish_stage(stop=bool(self._breaches))
        return not self.stopped

    def begin(self, number: int) -> dict[str, Any] | None:
        """The step's arguments, or `None` when it must not be done."""
        assert self._last
        step, record = self.scenario.steps[number - 1], self._last.raw.record
        key = step_key(step, self.scenario, self._project.root)
        self._stage = Stage(
            number=number,
            title=scrub(step.title),
            actor=step.actor.name,
            attempt=step.attempt,
            key=key,
        )
        self._emit(StageStarted(number=number, title=self._stage.title))
        with self.stopping_on_fault():
            self._arguments = self.observer.resolve(step.arguments, record)
            self._note(arguments={name: scrub(str(v)) for name, v in self._arguments.items()})
            held = self.observer.held_before(step.action, self._arguments, record)
            if held and (step.attempt or not step.action.idempotent):
                self._note(effect="already")
                self._finish_stage(stop=True)
        return None if self.stopped else self._arguments

    def effect_holds(self) -> bool:
        action = self.scenario.steps[self._stage.number - 1].action
        return self.observer.held_before(action, self._arguments, self.observer.record())

    def end(self, surface: Surface) -> bool:
        step = self.scenario.steps[self._stage.number - 1]
        self._note(surface=surface)
        with self.stopping_on_fault():
            if surface.outcome == "done":
                self._note(effect=self._await_effect())
            self._note(surface=self._with_errors(surface, step.actor.name))
            # Rule 6: after an action that we could not do, the app is looked at but not judged.
            as_before = surface.rung in ("call", "replay")
            self._observe(
                judged=surface.outcome == "done"
                and (self._stage.effect == "seen" or step.attempt or as_before)
            )
            self._finish_stage(stop=not self._stage.went_as_meant and self._stage.effect != "seen")
        return not self.stopped

    def close(self) -> Evidence:
        complete = not self.stopped
        if complete:
            self._stage = Stage(number=len(self.stages), title="settle and look again")
            self._emit(StageStarted(number=self._stage.number, title=self._stage.title))
            with self.stopping_on_fault():
                self.observer.guarded("settle()", self.scenario.world.settle)
                self._observe()
                self._finish_stage()
        markers: dict[str, tuple[str, ...]] = {}
        with suppress(Error):
            markers = self.cast.markers()
        self._blame_late_errors()
        self.release()
        return Evidence(
            intent=self._intent,
            sign_ins=self.sign_ins,
            stages=tuple(self.stages),
            complete=complete and not self.stopped,
            initial=self._initial,
            verdicts=self._jury.verdicts() if self._jury else (),
            breaches=tuple(dict.fromkeys([*self._breaches, *marker_breaches(markers)])),
            markers=markers,
            app_version=self._version,
            runtime=f"Python {platform.python_version()} {self.chromium.description}".strip(),
        )

    def release(self) -> None:
        self.cast.close()
        try:
            self.observer.guarded("teardown()", self.scenario.world.teardown)
        except ProbeFault as fault:
            if self.stages:
                last = self.stages[-1]
                self.stages[-1] = last.model_copy(update={"faults": (*last.faults, str(fault))})

    @contextmanager
    def stopping_on_fault(self) -> Iterator[None]:
        try:
            yield
        except (ProbeFault, Stuck) as fault:
            self._note(faults=(*self._stage.faults, str(fault)))
            self._finish_stage(stop=True)

    def _note(self, **fields: Any) -> None:
        self._stage = self._stage.model_copy(update=fields)

    def _finish_stage(self, *, stop: bool = False) -> None:
        self.stopped = stop
        self.stages.append(self._stage)
        self._emit(StageFinished(stage=self._stage))
        if self._jury:
            self._jury.gather(0 if self._emit is ignore else _STREAMING_SECONDS)

    def _await_effect(self) -> Literal["seen", "absent"]:
        step = self.scenario.steps[self._stage.number - 1]
        seconds = _REFUSAL_SECONDS if step.attempt else self._project.settings.effect_seconds
        pause = self.cast.sessions[step.actor.name].pause
        return self.observer.await_effect(step.action, self._arguments, seconds, pause)

    def _look(self) -> Observation:
        with self.cast.clients() as clients:
            observation = self.observer.observe(clients)
        if observation.fault and observation.fault not in self._stage.faults:
            self._note(faults=(*self._stage.faults, observation.fault))
        return observation

    def _observe(self, *, judged: bool = True) -> Observation:
        before, number = self._last, self._stage.number
        samples = [self._look()]
        if self._jury and judged:
            questions = questions_at(self.scenario, number)
            patient = [q for q in questions if q.claim.within and before]
            self._jury.ask(
                (q for q in questions if q not in patient),
                samples[0].raw,
                before.raw if before else None,
            )
            if patient and before:
                self._resample(self._jury, patient, samples, before.raw)
        self._last = samples[-1]
        changes = before and footprint(before.comparable, self._last.comparable)
        self._note(
            samples=tuple(Snapshot(**scrub_json(sample.raw.as_json())) for sample in samples),
            footprint=changes
            and tuple(Change(**scrub_json(dict(c)) | {"kind": c.kind}) for c in changes),
        )
        return self._last

    def _resample(
        self, jury: Jury, patient: list[Question], samples: list[Observation], before: Snapshot
    ) -> None:
        """Look again until the patient claims all hold at once, or one of them is out of time."""
        began = time.monotonic()
        while True:
            outcomes = jury.poll(patient, samples[-1].raw, before)
            failing = [(q, o) for q, o in zip(patient, outcomes, strict=True) if not o.passed]
            waited = time.monotonic() - began
            if not failing or any(waited >= (q.claim.within or 0) for q, _ in failing):
                break
            self.cast.sessions[self._stage.actor].pause(_RESAMPLE_SECONDS)
            samples[1:] = [self._look()]
        for question, outcome in zip(patient, outcomes, strict=True):
            jury.give(replace(question, sample=len(samples) - 1), outcome)
        if len(samples) > 1:
            again = questions_at(self.scenario, self._stage.number, sample=1)
            jury.ask((q for q in again if q.invariant), samples[-1].raw, before)

    def _with_errors(self, surface: Surface, actor: str) -> Surface:
        errors = (*surface.errors, *self.cast.sessions[actor].take_errors())
        return surface.model_copy(update={"errors": tuple(dict.fromkeys(errors))})

    def _blame_late_errors(self) -> None:
        """An error that came after an actor's last step was observed still belongs to that step."""
        for actor in self.cast.sessions:
            own = [
                i for i, stage in enumerate(self.stages) if stage.actor == actor and stage.surface
            ]
            if own and (surface := self.stages[own[-1]].surface):
                update = {"surface": self._with_errors(surface, actor)}
                self.stages[own[-1]] = self.stages[own[-1]].model_copy(update=update)
            elif actor in self.sign_ins:
                self.sign_ins[actor] = self._with_errors(self.sign_ins[actor], actor)
