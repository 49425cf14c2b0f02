"""Runs one scenario and classifies it. It writes nothing: no baseline, no store."""

import secrets
import time
from dataclasses import dataclass, field
from datetime import UTC, datetime

from testdriver.evidence.blobs import MARK, shelf
from testdriver.evidence.concealing import concealed, revealed
from testdriver.evidence.run import (
    FORMAT,
    Evidence,
    Judgement,
    Paths,
    RememberedPath,
    Run,
    Stage,
    step_name,
)
from testdriver.evidence.surface import Cost, Surface
from testdriver.intent.fingerprint import intent_of, step_key
from testdriver.judge.classifier import classify
from testdriver.project import Project
from testdriver.review.baselines import Standard
from testdriver.review.expectation import as_it_was_held
from testdriver.run.collect.loading import Found, enter_folder
from testdriver.run.drive.passes import Options, Pass
from testdriver.run.drive.rehearsing import Rehearsals, plans_of
from testdriver.run.drive.reproducing import Played, needs_a_replay, reproduced
from testdriver.run.equipment import Equipment
from testdriver.run.events import Emit, RunStarted, ignore
from testdriver.run.trial.secret_names import keep_passwords_secret

__all__ = ["Options", "Outcome", "Runner", "paths_for"]


@dataclass
class Outcome:
    run: Run
    blobs: dict[str, bytes] = field(default_factory=dict)


class Runner:
    def __init__(self, equipment: Equipment) -> None:
        self.project = equipment.project
        self.host = equipment.host
        self._equipment = equipment

    def run(self, found: Found, options: Options, emit: Emit = ignore) -> Outcome:
        enter_folder(found.file, self.project)
        scenario = found.scenario
        with self.host.turn(scenario.world):
            intent = intent_of(scenario, self.project.root)
            standard = options.standard or found.baselines.standard(frozen=options.frozen)
            paths = paths_for(found, standard.paths, self.project)
            keep_passwords_secret(scenario, paths)
            began, started = time.monotonic(), datetime.now(UTC)
            run_id = secrets.token_hex(5)
            emit(begun := RunStarted(run=run_id, scenario=found.id))
            known = {name: remembered.path for name, remembered in paths.paths.items()}
            allowed = options.allow.evidence.stages if options.allow else ()
            plans = {**plans_of(allowed, "an earlier run found it", allows=True), **options.plans}
            blobs: dict[str, bytes] = {}
            given = self._equipment, found, intent, options, standard.expected, known, begun
            way = Pass(*given, plans, blobs=blobs, emit=emit)
            played, rehearsals = _played(way, standard, paths)
            evidence, judgement = _judged(way, played, standard, paths)
        evidence = evidence.model_copy(update={"rehearsals": rehearsals})
        costs = [surface.cost for surface in (*evidence.surfaces.values(), *rehearsals)]
        run = Run(
            id=run_id,
            scenario=found.id,
            file=self.project.relative(found.file),
            line=scenario.line,
            started=started.isoformat(timespec="milliseconds"),
            frozen=options.frozen,
            evidence=evidence,
            judgement=judgement,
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
        run = concealed(run)
        self._equipment.shared_paths.learn(run)
        return Outcome(run, blobs | _blobs_of(evidence))


def _played(way: Pass, standard: Standard, paths: Paths) -> tuple[Played, tuple[Surface, ...]]:
    """With the rehearsals that it took. A run is begun again only if a held plan is all it met."""
    steps = way.found.scenario.steps
    stages: tuple[Stage, ...] = ()
    unknown = (
        way.may_rehearse(number) and not step.action.demo
        for number, step in enumerate(steps, 1)
        if step_name(number) not in {*way.paths, *way.plans}
    )
    if not any(unknown):
        played = way.judged()
        if not _is_only_held(way, played.evidence, standard, paths):
            return played, ()
        stages = played.evidence.stages
    rehearsals = Rehearsals(way)
    way = rehearsals.after(stages)
    if stages:
        way.emit(way.started)
    return way.judged(), tuple(rehearsals.tried)


def _is_only_held(way: Pass, evidence: Evidence, standard: Standard, paths: Paths) -> bool:
    held = [
        s for s in evidence.stages if s.surface and s.surface.held and s.surface.held.is_related
    ]
    if not (held and way.may_rehearse(held[0].number)):
        return False
    expected = standard.expected and as_it_was_held(standard.expected, evidence)
    signals = classify(evidence, expected, revealed(paths)).signals
    return all(
        signal.means.accepted
        or signal.kind in ("intent", "independence")
        or (signal.step or 0) >= held[0].number
        for signal in signals
    )


def _judged(
    way: Pass, played: Played, standard: Standard, paths: Paths
) -> tuple[Evidence, Judgement]:
    """A replay can take acceptance away, and can never give it (rule 5)."""
    first, options = played.evidence, way.options
    expected = standard.expected and as_it_was_held(standard.expected, first)
    paths = revealed(paths)
    judgement = classify(first, expected, paths, standard.problem)
    if not (
        options.reproduces
        and needs_a_replay(first, judgement, expected, paths, frozen=options.frozen)
    ):
        return first, judgement
    evidence = reproduced(played, way.replayed(played))
    was_accepted = judgement.classification.accepted
    if expected and expected.format < FORMAT:  # its state is no longer in the baseline's form
        if evidence.unreproduced and was_accepted:
            return first, judgement
        signals = (*judgement.signals, *evidence.unreproduced)
        return evidence, judgement.model_copy(update={"signals": signals})
    if expected and was_accepted:  # only its recording was in doubt
        doubts = tuple(signal for signal in evidence.unreproduced if not signal.unexpected)
        evidence = first.model_copy(update={"unreproduced": doubts})
    pages = {stage.number: stage.showing for stage in first.stages}
    stages = tuple(s.model_copy(update={"showing": pages[s.number]}) for s in evidence.stages)
    again = classify(
        evidence.model_copy(update={"stages": stages}), expected, paths, standard.problem
    )
    return evidence, again if was_accepted or not again.classification.accepted else judgement


def _blobs_of(evidence: Evidence) -> dict[str, bytes]:
    samples = [sample for stage in evidence.stages for sample in stage.samples]
    files = [{MARK: file.blob} for each in samples if each.shown for file in each.shown.downloads]
    return shelf.named_in([*(sample.as_json() for sample in samples), *files])


def paths_for(found: Found, stored: Paths, project: Project) -> Paths:
    """A path follows its step when steps are reordered, and is dropped when it is edited."""
    paths = {name: path for name, path in stored.paths.items() if not path.step}
    by_key: dict[str, RememberedPath] = {path.step: path for path in stored.paths.values()}
    for number, step in enumerate(found.scenario.steps, 1):
        key, own = step_key(step, found.scenario, project.root), stored.paths.get(step_name(number))
        if key in by_key and not step.action.call:
            paths[step_name(number)] = own if own and own.step == key else by_key[key]
    return Paths(paths=paths)
