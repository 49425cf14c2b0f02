"""Runs one scenario and classifies it. It writes nothing: no baseline, no store."""

import secrets
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from datetime import UTC, datetime

from testdriver.evidence.blobs import name_of, shelf
from testdriver.evidence.run import Evidence, Intent, Paths, RememberedPath, Run, step_name
from testdriver.evidence.surface import Cost, Path, Surface
from testdriver.intent.fingerprint import intent_of, step_key
from testdriver.judge.classifier import classify
from testdriver.judge.fleet import Fleet
from testdriver.project import Project
from testdriver.review.baselines import Baselines, Standard
from testdriver.run.acting import Director
from testdriver.run.equipment import Equipment
from testdriver.run.events import Emit, RunStarted, ignore
from testdriver.run.loading import Found, enter_folder
from testdriver.run.trial import Trial

_REHEARSALS = 4


@dataclass(frozen=True)
class Options:
    frozen: bool = False
    adapt: bool = True
    capture: bool = False
    screenshots: bool = True
    after_reset: Callable[[], object] | None = None  # how a mutant gets in
    standard: Standard | None = None  # in place of the baseline files
    shown_step: int | None = None  # a person shows this one


@dataclass
class Outcome:
    run: Run
    blobs: dict[str, bytes] = field(default_factory=dict)


class Runner:
    def __init__(self, equipment: Equipment) -> None:
        self.project = equipment.project
        self.chromium = equipment.chromium
        self.fleet = equipment.fleet
        self.host = equipment.host

    def run(self, found: Found, options: Options, emit: Emit = ignore) -> Outcome:
        enter_folder(found.file, self.project)
        baselines = baselines_of(found)
        with self.host.turn(found.scenario.world):
            intent = intent_of(found.scenario, self.project.root)
            standard = options.standard or baselines.standard(
                intent, found.neighbours, self.project, frozen=options.frozen
            )
            paths = paths_for(found, standard.paths, self.project)
            began, started = time.monotonic(), datetime.now(UTC)
            run_id = secrets.token_hex(5)
            emit(RunStarted(run=run_id, scenario=found.id))
            blobs: dict[str, bytes] = {}
            known = {name: remembered.path for name, remembered in paths.paths.items()}
            plans, rehearsals = self._rehearse(found, intent, options, known)
            evidence = _Pass(self, found, intent, options, {**known, **plans}, blobs, emit).judged(
                plans
            )
        evidence = evidence.model_copy(update={"rehearsals": rehearsals})
        costs = [surface.cost for surface in (*evidence.surfaces.values(), *rehearsals)]
        run = Run(
            id=run_id,
            scenario=found.id,
            file=self.project.relative(found.file),
            line=found.scenario.line,
            started=started.isoformat(timespec="milliseconds"),
            frozen=options.frozen,
            evidence=evidence,
            judgement=classify(evidence, standard.expected, paths, standard.problem),
            baseline=standard.expected.key if standard.expected else "",
            baseline_intent=standard.expected.intent.fingerprint if standard.expected else "",
            inherited_from=standard.inherited_from,
            old_paths=paths,
            cost=Cost(
                seconds=round(time.monotonic() - began, 3),
                retries=sum(cost.retries for cost in costs) + len(rehearsals),
                model_calls=sum(cost.model_calls for cost in costs),
                tokens=sum(cost.tokens for cost in costs),
            ),
        )
        samples = [sample.as_json() for stage in evidence.stages for sample in stage.samples]
        return Outcome(run, blobs | shelf.named_in(samples))

    def _rehearse(
        self, found: Found, intent: Intent, options: Options, known: Mapping[str, Path]
    ) -> tuple[dict[str, Path], tuple[Surface, ...]]:
        """Rule 5: try a few plans, each from a reset, learning only whether the effect came."""
        scenario = found.scenario
        unknown = {
            step_name(number): set[str]()
            for number, step in enumerate(scenario.steps, 1)
            if not (
                step.action.call or step.action.demo or step.attempt or step_name(number) in known
            )
        }
        plans: dict[str, Path] = {}
        tried: list[Surface] = []
        for _ in range(
            _REHEARSALS if scenario.world.disposable and unknown and not options.shown_step else 0
        ):
            stages = (
                _Pass(self, found, intent, options, {**known, **plans}, None, ignore)
                .rehearsed(unknown)
                .stages
            )
            fresh = [s for s in stages if step_name(s.number) in unknown.keys() - plans.keys()]
            tried += [stage.surface for stage in fresh if stage.surface]
            plans |= {
                step_name(s.number): s.surface.path for s in fresh if s.surface and s.went_as_meant
            }
            last = stages[-1]
            if last not in fresh or not last.surface or last.effect != "absent":
                break
            writers = [
                move.target for move in last.surface.path.moves if move.writes and move.target
            ]
            unknown[step_name(last.number)] |= {writer.name for writer in writers[-1:]}
        return plans, tuple(tried)


@dataclass
class _Pass:
    runner: Runner
    found: Found
    intent: Intent
    options: Options
    paths: Mapping[str, Path]
    blobs: dict[str, bytes] | None
    emit: Emit

    def judged(self, plans: Mapping[str, Path]) -> Evidence:
        return self._drive(self.runner.fleet, {}, plans)

    def rehearsed(self, avoid: Mapping[str, set[str]]) -> Evidence:
        return self._drive(None, avoid, {})

    def _drive(
        self, fleet: Fleet | None, avoid: Mapping[str, set[str]], plans: Mapping[str, Path]
    ) -> Evidence:
        runner, scenario = self.runner, self.found.scenario
        trial = Trial(scenario, runner.project, runner.chromium, fleet, self.emit, self.intent)
        director = Director(scenario, runner.project, self.options.adapt, self.options.capture)
        try:
            if prepare(trial, director, self.options.after_reset):
                for number, step in enumerate(scenario.steps, 1):
                    arguments = trial.begin(number)
                    if arguments is None:
                        break
                    name, session = step_name(number), trial.cast.sessions[step.actor.name]
                    if number == self.options.shown_step:
                        surface = director.watch_person(
                            step, arguments, session, trial.effect_holds
                        )
                    else:
                        surface = director.act(
                            step, arguments, session, self.paths.get(name), avoid=avoid.get(name)
                        )
                    if name in plans:
                        surface = _as_discovered(surface)
                    if not trial.end(self._photographed(surface, trial, step.actor.name)):
                        break
        except BaseException:
            trial.release()
            raise
        return trial.close()

    def _photographed(self, surface: Surface, trial: Trial, actor: str) -> Surface:
        tab = trial.cast.sessions[actor].open_tab
        if self.blobs is None or not self.options.screenshots or not tab or surface.rung == "call":
            return surface
        picture = tab.screenshot()
        name = name_of(picture) if picture else ""
        self.blobs |= {name: picture} if picture else {}
        return surface.model_copy(update={"screenshot": name})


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


def baselines_of(found: Found) -> Baselines:
    return Baselines(found.file, found.name, found.id)


def paths_for(found: Found, stored: Paths, project: Project) -> Paths:
    """A path follows its step when steps are reordered, and is dropped when it is edited."""
    paths = {name: path for name, path in stored.paths.items() if not path.step}
    by_key: dict[str, RememberedPath] = {path.step: path for path in stored.paths.values()}
    for number, step in enumerate(found.scenario.steps, 1):
        key, own = step_key(step, found.scenario, project.root), stored.paths.get(step_name(number))
        if key in by_key:
            paths[step_name(number)] = own if own and own.step == key else by_key[key]
    return Paths(paths=paths)


def _as_discovered(surface: Surface) -> Surface:
    update = {"rung": "discover", "why": "it worked in a rehearsal"}
    choices = tuple(choice.model_copy(update=update) for choice in surface.choices)
    return surface.model_copy(update={"choices": choices})
