"""One pass through a scenario: everything but the acting.

Whoever drives a trial (the runner, or a crystallized test) acts between `begin` and `end`, and
hands back only a `Surface`. So both are observed and judged by the very same code.
"""

import platform
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Any, Literal

from playwright.sync_api import Error

from testdriver.errors import describe
from testdriver.evidence import concealing
from testdriver.evidence.blobs import name_of
from testdriver.evidence.calls import Call
from testdriver.evidence.concealing import concealed
from testdriver.evidence.redaction import conceal, scrub
from testdriver.evidence.run import FORMAT, Evidence, Expected, Intent, Stage
from testdriver.evidence.state import Snapshot, Verdict
from testdriver.evidence.surface import Surface
from testdriver.intent.action import Step
from testdriver.intent.actor import revealed
from testdriver.intent.claims import Claim
from testdriver.intent.fingerprint import step_key
from testdriver.intent.scenario import Scenario
from testdriver.judge.display.comparison import is_the_same
from testdriver.judge.fleet import Fleet
from testdriver.judge.verdicts import Question
from testdriver.observe.comparable import Reading
from testdriver.observe.ledger import TICK, Ledger
from testdriver.observe.moments import Window
from testdriver.observe.observer import Observation, Observer, ProbeFault
from testdriver.project import Project
from testdriver.realize.browser.chromium import Chromium
from testdriver.realize.errors import Stuck
from testdriver.realize.words.arguments import spread
from testdriver.run.events import Emit, StageFinished, StageStarted, ignore
from testdriver.run.trial.cast import Cast
from testdriver.run.trial.jury import Jury, questions_at
from testdriver.run.trial.page_evidence import Afterwards, PageEvidence
from testdriver.run.trial.secret_names import name_the_secrets_of

_REFUSAL_SECONDS = 0.3  # how long an effect is waited for after a 401 or a 403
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
        expected: Expected | None = None,
        *,
        thorough: bool = False,
        pictures: dict[str, bytes] | None = None,
        every_picture: bool = False,
    ) -> None:
        """Without a fleet it is a rehearsal, which is never judged.

        A `thorough` one may become a baseline, so it takes the time to see all that there is.
        """
        world, settings = scenario.world, project.settings
        noise = expected.noise if expected else ()
        name_the_secrets_of(scenario)
        self.scenario = scenario
        self.cast = Cast(scenario, chromium, expected.browser if expected else {})
        self.observer = Observer(
            world, settings.probe_seconds, noise, learns=thorough or not expected
        )
        self.pages = PageEvidence(
            scenario, self.cast.sessions, self.observer, settings, intent, expected
        )
        self.ledger = Ledger(world.ignore, noise, expected.format if expected else FORMAT)
        self._expected = expected
        self._thorough = thorough
        self._pictures = pictures
        self._every_picture = every_picture
        self._since = time.time()
        self._identities: Any = None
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
        self._breaches: list[str] = []
        self._version = ""

    def reset(self) -> bool:
        self._emit(StageStarted(number=0, title=self._stage.title))
        with self.stopping_on_fault():
            self.observer.reset()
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
            self._identities = first.raw.identities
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
            title=step.title,
            actor=step.actor.name,
            attempt=step.attempt,
            looks_only=step.looks_only,
            key=key,
        )
        self._emit(StageStarted(number=number, title=conceal(step.title)))
        if self._thorough:
            self.ledger.await_a_tick()
        with self.stopping_on_fault():
            self._arguments = self.observer.resolve(step.arguments, record)
            given = spread({name: revealed(value) for name, value in self._arguments.items()})
            self._note(arguments={name: str(value) for name, value in given.items()})
            self.pages.begin(step)
            held = step.kind != "opens" and self._effect_is_in(record)
            if held and (step.kind != "does" or not step.action.idempotent):
                self._note(effect="already")
                self._finish_stage(stop=True)
        return None if self.stopped else self._arguments

    def effect_holds(self) -> bool:
        return self._effect_is_in(self.observer.record())

    def expect(self, calls: tuple[Call, ...], *, were_met: bool = False) -> tuple[Call, ...]:
        return self.pages.expect(self._stage, calls, were_met=were_met)

    def verdicts_at(self, number: int) -> list[tuple[Claim, Verdict]]:
        return self._jury.at(number) if self._jury else []

    def end(self, surface: Surface, afterwards: Afterwards | None = None) -> bool:
        step = self._step
        self._note(surface=surface)
        with self.stopping_on_fault():
            if surface.outcome == "done":
                self._note(effect=self._await_effect(surface))
            if self._jury:
                stages = [*self.stages, self._stage]
                self._stage = self.pages.end(step, stages, afterwards, thorough=self._thorough)
            self._note(surface=self._with_errors(self._stage.surface or surface, step.actor.name))
            # Rule 6: after an action that we could not do, the app is looked at but not judged.
            as_before = surface.rung in ("call", "replay")
            self._observe(
                judged=surface.outcome == "done"
                and (self._stage.effect == "seen" or step.kind != "does" or as_before)
            )
            self._photograph()
            self._finish_stage(stop=not self._stage.went_as_meant and self._stage.effect != "seen")
        return not self.stopped

    def close(self) -> Evidence:
        complete = not self.stopped
        if complete:
            self._stage = Stage(number=len(self.stages), title="settle and look again")
            self._emit(StageStarted(number=self._stage.number, title=self._stage.title))
            with self.stopping_on_fault():
                self.observer.guarded("settle()", self.scenario.world.settle)
                self.pages.begin(None)
                last = self._observe()
                if self._thorough and self.ledger.comparables.masked:
                    self.observer.watch_idly(last.raw, TICK)
                self._finish_stage()
        markers, breaches = self.cast.isolation()
        browser = self.cast.environment()
        self._blame_late_errors()
        self.release()
        return Evidence(
            intent=self._intent,
            sign_ins=self.sign_ins,
            stages=tuple(self.stages),
            complete=complete and not self.stopped,
            initial=self.ledger.initial,
            format=self._expected.format if self._expected else FORMAT,
            noise=self._expected.noise if self._expected else (),
            masks=tuple(self.scenario.world.ignore),
            masked=tuple(sorted(self.ledger.comparables.masked)),
            verdicts=self._jury.verdicts() if self._jury else (),
            breaches=tuple(dict.fromkeys([*self._breaches, *breaches])),
            markers=markers,
            browser=browser,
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
        except (ProbeFault, Stuck, TimeoutError, Error) as fault:
            text = f"the browser failed: {describe(fault)}" if isinstance(fault, Error) else fault
            self._note(faults=(*self._stage.faults, str(text)))
            self._finish_stage(stop=True)

    def _note(self, **fields: Any) -> None:
        self._stage = self._stage.model_copy(update=fields)

    def _finish_stage(self, *, stop: bool = False) -> None:
        self.stopped = stop
        self.stages.append(self._stage)
        if self._emit is not ignore:  # a record may be large, and the stored run will have it
            samples = tuple(
                each.model_copy(update={"record": None}) for each in self._stage.samples
            )
            self._emit(
                StageFinished(stage=concealed(self._stage.model_copy(update={"samples": samples})))
            )
        if self._jury:
            self._jury.gather(0 if self._emit is ignore else _STREAMING_SECONDS)

    @property
    def _step(self) -> Step:
        return self.scenario.steps[self._stage.number - 1]

    def _effect_is_in(self, record: Any) -> bool:
        assert self._last
        return self.observer.holds_yet(self._step.action, self._arguments, self._last.raw, record)

    def _await_effect(self, surface: Surface) -> Literal["seen", "absent", "unknown"]:
        assert self._last
        step, seconds = self._step, self._project.settings.effect_seconds
        if step.looks_only:
            return (
                "seen" if step.unlike and step.action.effect and self.effect_holds() else "unknown"
            )
        if step.attempt and surface.answer in (401, 403):
            seconds = min(seconds, _REFUSAL_SECONDS)

        def pause(length: float) -> None:
            if not step.action.call:
                self.pages.viewer.glance(step.actor.name)
            self.cast.sessions[step.actor.name].pause(length)

        return self.observer.await_effect(
            step.action, self._arguments, self._last.raw, seconds, pause
        )

    def _photograph(self) -> None:
        """After the probes, which may have found a credential that the page shows."""
        surface = self._stage.surface
        if self._pictures is None or not (surface and self._stage.showing):
            return
        if not self._every_picture and self._is_as_kept(self._stage):
            return
        if picture := self.pages.viewer.picture(self._stage.actor):
            self._pictures[name_of(picture)] = picture
            self._note(surface=surface.model_copy(update={"screenshot": name_of(picture)}))

    def _is_as_kept(self, stage: Stage) -> bool:
        """So far as is known yet, nobody will ask what this step looked like."""
        expected, surface = self._expected, stage.surface
        if not (expected and surface and expected.intent.fingerprint == self._intent.fingerprint):
            return False
        kept = concealing.revealed(expected.stages[stage.number - 1])
        return (
            stage.went_as_meant
            and surface.rung in ("call", "replay")
            and not (surface.errors or stage.faults or any(stage.samples[-1].checks.values()))
            and stage.footprint == kept.footprint
            and (not stage.showing or bool(kept.shown and is_the_same(kept.shown, stage.showing)))
        )

    def _look(self) -> Observation:
        with self.cast.clients() as clients:
            observation = self.observer.observe(clients)
        if observation.fault and observation.fault not in self._stage.faults:
            self._note(faults=(*self._stage.faults, observation.fault))
        now, actor = observation.raw.identities, self._stage.actor
        signed_out = [who for who, was in (self._identities or {}).items() if now[who] != was]
        if actor in signed_out and self._step.unlike:
            self._note(faults=(*self._stage.faults, f"{actor} is no longer signed in"))
        return replace(observation, raw=self.pages.joined(observation.raw, actor, signed_out))

    def _observe(self, *, judged: bool = True) -> Observation:
        before, number = self._last, self._stage.number
        samples = [self._look()]
        if self._jury and judged:
            questions = questions_at(self.scenario, number)
            patient = [q for q in questions if q.claim.within and before]
            self._jury.take_checks(samples[0].raw, number)
            self._jury.ask(
                (q for q in questions if q not in patient),
                samples[0].raw,
                before.raw if before else None,
            )
            if patient and before:
                self._resample(self._jury, patient, samples, before.raw)
        last = self._last = samples[-1]
        window = Window(self._since, time.time())
        self._since = window.ended
        state = self.ledger.add(Reading(last.normalized, window), last.of_format_one)
        self._note(samples=tuple(sample.raw for sample in samples), **state)
        return last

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
