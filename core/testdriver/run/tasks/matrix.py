"""Mutants against claims: what a use case really protects. It writes no baseline and no store."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

from testdriver.errors import TestdriverError, did_you_mean
from testdriver.evidence.run import Run
from testdriver.intent.world import Mutant
from testdriver.review.baselines import Standard
from testdriver.review.expectation import expected_of, paths_of
from testdriver.run.collect.loading import Found
from testdriver.run.runner import Options, Runner


@dataclass
class Row:
    mutant: str
    target: str | None
    claims: set[str] = field(default_factory=set)  # those that soundly failed
    otherwise: set[str] = field(default_factory=set)  # the other kinds of signal that it raised

    @property
    def missed(self) -> bool:
        return (
            self.target not in self.claims if self.target else not (self.claims or self.otherwise)
        )


@dataclass
class Matrix:
    claims: list[str]
    rows: list[Row]

    @property
    def targeted(self) -> list[Row]:
        return [row for row in self.rows if row.target]

    @property
    def covered(self) -> list[str]:
        return [claim for claim in self.claims if any(row.target == claim for row in self.rows)]

    @property
    def mean_catchers(self) -> float:
        return sum(len(row.claims) for row in self.rows) / len(self.rows)

    @property
    def footprint_only(self) -> list[str]:
        return [row.mutant for row in self.rows if not row.claims and "state" in row.otherwise]

    @property
    def uncaught(self) -> list[str]:
        return [row.mutant for row in self.rows if not row.claims and not row.otherwise]

    def as_json(self) -> dict[str, Any]:
        return {
            "claims": self.claims,
            "mutants": [
                {
                    "name": row.mutant,
                    "target": row.target,
                    "caught_by": sorted(row.claims),
                    "signals": sorted(row.otherwise),
                    "missed": row.missed,
                }
                for row in self.rows
            ],
            "target_detection": [sum(not row.missed for row in self.targeted), len(self.targeted)],
            "claims_per_mutant": self.mean_catchers,
            "coverage": [len(self.covered), len(self.claims)],
            "footprint_only": self.footprint_only,
            "uncaught": self.uncaught,
        }


def build_matrix(
    runner: Runner, scenarios: Sequence[Found], progress: Callable[[str], object]
) -> Matrix:
    claims = list(dict.fromkeys(name for found in scenarios for name in _claim_names(found)))
    rows: dict[tuple[str, str], Row] = {}
    for found in scenarios:
        world = found.scenario.world
        standard = _clean_standard(runner, found) if world.mutants else None
        for mutant in world.mutants:
            if mutant.caught_by and mutant.caught_by not in claims:
                raise TestdriverError(
                    f"The mutant {mutant.name} names the claim {mutant.caught_by!r}, "
                    "which no chosen "
                    f"scenario uses.{did_you_mean(mutant.caught_by, claims)}"
                )
            progress(f"{found.id} with {mutant.name}")
            row = rows.setdefault(
                (type(world).__name__, mutant.name), Row(mutant.name, mutant.caught_by)
            )
            _note(row, _run_with(mutant, runner, found, standard))
        if world.mutants:
            world.reset()  # leave no mutant behind
    if not rows:
        raise TestdriverError(
            "No world declares mutants. Add mutants = [Mutant(name, apply=fn, caught_by=claim)]."
        )
    return Matrix(claims, list(rows.values()))


def _claim_names(found: Found) -> list[str]:
    scenario = found.scenario
    return [
        c.name
        for c in (
            *(c for step in scenario.steps for c in step.claims),
            *scenario.use_case.invariants,
        )
    ]


def _clean_standard(runner: Runner, found: Found) -> Standard:
    """A first run, which is reproduced: a state that differs by itself would catch every mutant."""
    first = Standard(None, found.baselines.paths())
    run = runner.run(found, Options(screenshots=False, standard=first)).run
    if not run.accepted:
        raise TestdriverError(
            f"{found.id} must pass without mutants first: {run.judgement.reason}."
        )
    return Standard(expected_of(run, found.name, found.file.name), paths_of(run))


def _run_with(mutant: Mutant, runner: Runner, found: Found, standard: Standard | None) -> Run:
    is_applied = False

    def apply() -> None:
        nonlocal is_applied
        is_applied = False
        mutant.apply(found.scenario.world)
        is_applied = True

    options = Options(screenshots=False, standard=standard, after_reset=apply, reproduces=False)
    run = runner.run(found, options).run
    if not is_applied:
        faults = "; ".join(run.evidence.stages[0].faults)
        raise TestdriverError(f"{mutant.name} could not be applied: {faults}.")
    return run


def _note(row: Row, run: Run) -> None:
    failed = [v for v in run.evidence.verdicts if v.verdict == "FAIL" and not v.fault]
    row.claims |= {verdict.function for verdict in failed}
    signals = [signal for signal in run.judgement.signals if not signal.means.accepted]
    row.otherwise |= {signal.kind for signal in signals} - {"verdict", "fault"}
