"""Drives one trial through a scenario with the realizer: to be judged, rehearsed or replayed."""

import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

from testdriver.errors import TestdriverError
from testdriver.evidence.concealing import concealed, revealed
from testdriver.evidence.run import FORMAT, Evidence, Expected, Intent, Run, step_name
from testdriver.evidence.surface import Path, Plan, Surface
from testdriver.judge.fleet import Fleet
from testdriver.observe.ledger import TICK, holds_a_time
from testdriver.review.baselines import Standard
from testdriver.review.expectation import expectation_of, paths_in
from testdriver.run.collect.loading import Found
from testdriver.run.drive.acting import Director
from testdriver.run.drive.reproducing import Played
from testdriver.run.equipment import Equipment
from testdriver.run.events import Emit, RunStarted, ignore
from testdriver.run.trial.trial import Trial


@dataclass(frozen=True)
class Options:
    frozen: bool = False
    adapt: bool = True
    capture: bool = False
    screenshots: bool = True  # of the steps that differ from the baseline
    every_screenshot: bool = False  # where a person is watching
    after_reset: Callable[[], object] | None = None  # how a mutant gets in
    standard: Standard | None = None  # in place of the baseline files
    shown_step: int | None = None  # a person shows this one
    allow: Run | None = None  # a person lets its held plan go
    plans: Mapping[str, Plan] = field(default_factory=dict)  # ways that a person has shown
    reproduces: bool = True  # off only for a run that nobody could adopt


@dataclass(frozen=True)
class Pass:
    equipment: Equipment
    found: Found
    intent: Intent
    options: Options
    expected: Expected | None
    paths: Mapping[str, Path]
    started: RunStarted
    plans: Mapping[str, Plan]  # each is walked where its step's path does not hold
    ruled_out: Mapping[str, frozenset[str]] = field(default_factory=dict)
    misses: Mapping[str, Surface] = field(default_factory=dict)  # not to be searched for again
    blobs: dict[str, bytes] | None = None
    emit: Emit = ignore

    def judged(self) -> Played:
        kept = self.expected
        is_upgraded = kept is not None and kept.format < FORMAT and not self.options.frozen
        trial = self._trial(self.equipment.fleet, thorough=kept is None or is_upgraded)
        return self._drive(trial, self._director())

    def rehearsed(self) -> Evidence:
        trial = replace(self, blobs=None, emit=ignore)._trial(None)
        return self._drive(trial, self._director(), rehearses=True).evidence

    @contextmanager
    def up_to(self, number: int) -> Iterator[tuple[Trial, Director, Mapping[str, Any]]]:
        """An unjudged trial that has begun that step, with the step's arguments."""
        trial, director = replace(self, blobs=None, emit=ignore)._trial(None), self._director()
        try:
            arguments = trial.begin(1) if prepare(trial, director) else None
            for done in range(1, number):
                goes_on = arguments is not None and self._step(
                    trial, director, done, arguments, True
                )
                arguments = trial.begin(done + 1) if goes_on else None
            if arguments is None:
                raise TestdriverError(
                    f"The run stops at step {trial.stages[-1].number}, before step {number} can "
                    f"be shown. `testdriver run` says why."
                )
            yield trial, director, arguments
        finally:
            trial.release()

    def may_rehearse(self, number: int) -> bool:
        """Only an effect of the author's can tell a right plan from a wrong one."""
        scenario = self.found.scenario
        step = scenario.steps[number - 1]
        has_an_effect = step.kind == "does" and step.action.effect is not None
        is_free = self.options.adapt and not (self.options.shown_step or step.action.call)
        return scenario.world.disposable and has_an_effect and is_free

    def replayed(self, first: Played) -> Played:
        """By the paths of `first`, and late enough for a clock to have moved."""
        if any(map(holds_a_time, first.readings)):
            time.sleep(max(0, first.readings[-1].window.ended + TICK - time.time()))
        kept = concealed(expectation_of(first.evidence))
        again = replace(
            self,
            options=replace(self.options, adapt=True, shown_step=None),
            expected=kept.model_copy(update={"noise": tuple(first.left_out), "format": FORMAT}),
            plans={},
            blobs=None,
            emit=ignore,
            paths={name: each.path for name, each in paths_in(first.evidence, {}).paths.items()},
        )
        director = replace(again._director(), searches=False, shared=None)
        return again._drive(again._trial(self.equipment.fleet, thorough=True), director)

    def _director(self) -> Director:
        options = self.options
        project, shared = self.equipment.project, self.equipment.shared_paths
        given = self.found.scenario, project, options.adapt, options.capture, shared
        return Director(*given, atlases=self.equipment.atlases, emit=self.emit)

    def _trial(self, fleet: Fleet | None, *, thorough: bool = False) -> Trial:
        project, chromium = self.equipment.project, self.equipment.chromium
        given = self.found.scenario, project, chromium, fleet, self.emit, self.intent
        pictures = self.blobs if self.options.screenshots else None
        return Trial(
            *given,
            self.expected,
            thorough=thorough,
            pictures=pictures,
            every_picture=self.options.every_screenshot,
        )

    def _drive(self, trial: Trial, director: Director, *, rehearses: bool = False) -> Played:
        try:
            if prepare(trial, director, self.options.after_reset):
                for number in range(1, len(trial.scenario.steps) + 1):
                    arguments = trial.begin(number)
                    if arguments is None or not self._step(
                        trial, director, number, arguments, rehearses
                    ):
                        break
        except BaseException:
            trial.release()
            raise
        return Played(trial.close(), trial.ledger.readings, trial.observer.left_out)

    def _step(
        self,
        trial: Trial,
        director: Director,
        number: int,
        arguments: Mapping[str, Any],
        rehearses: bool,
    ) -> bool:
        step = trial.scenario.steps[number - 1]
        session, path = trial.cast.sessions[step.actor.name], self.paths.get(step_name(number))
        expects = trial.pages.expected_by(path.expects if path and step.action.demo else "")
        # A path is only a hint. If the baseline lacks what its demo expected, that is shown anew.
        path = revealed(path) if path and expects is not None else None
        name = step_name(number)
        plan = revealed(self.plans[name]) if name in self.plans else None
        if name in self.misses:
            surface = self.misses[name]
        elif step.unlike:
            surface = director.offer(step, arguments, trial, path, plan)
        elif number == self.options.shown_step:
            surface = director.watch_person(step, arguments, session, trial.effect_holds)
            session.tab.sightings.tail = None  # a person expects nothing, and the demo still does
            expects = expects or trial.pages.expected_at(number)
        else:
            ruled_out = self.ruled_out.get(name, frozenset())
            may_try = rehearses and self.may_rehearse(number)
            surface = director.act(
                step, arguments, session, path, plan, ruled_out=ruled_out if may_try else None
            )
        then = (
            partial(trial.expect, expects or ()) if step.action.demo and not step.unlike else None
        )
        return trial.end(surface, then)


def prepare(
    trial: Trial, director: Director, after_reset: Callable[[], object] | None = None
) -> bool:
    """Rule 11: reset the world, sign the actors in, then take step 0."""
    if trial.reset() and after_reset:
        with trial.stopping_on_fault():
            trial.observer.guarded("the mutant", after_reset)
    sessions = trial.cast.sessions
    begun = {} if trial.stopped else director.begin_sign_ins(sessions, trial.chromium)
    for actor in trial.scenario.actors:
        if actor.login and not trial.stopped:
            trial.signed_in(
                actor.name,
                director.sign_in(actor.login, sessions[actor.name], begun.get(actor.name)),
            )
    return not trial.stopped and trial.look_first()
