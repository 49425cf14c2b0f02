"""One try of a scenario: its run, its wrong writes, and what comes of allowing its held plans."""

import json
import sys
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from filelock import FileLock

from research.harness import Bench, Script
from research.writes import Write, described
from testdriver.evidence.run import Run
from testdriver.review.baselines import Standard
from testdriver.run.collect.loading import Found

ORDINARY, DISPOSABLE = WORLDS = "ordinary", "disposable"


@dataclass(frozen=True)
class Try:
    world: str
    classification: str
    reason: str
    seconds: float
    accepted: bool
    held: bool
    accepted_once_allowed: bool  # or without
    wrong_writes: list[str]  # before anything was allowed, rehearsals included
    wrong_once_allowed: list[str]
    steps: list[dict[str, Any]]
    once_allowed: list[dict[str, Any]]  # the runs that followed

    @property
    def held_rightly(self) -> bool:
        return self.held and self.accepted_once_allowed

    def tell(self, log: Path | None, **names: str) -> None:
        """A line on stderr, another for each wrong write, and one of JSON in `log`."""
        after = "".join(f" (allowed: {run['classification']})" for run in self.once_allowed)
        lead = f"{' '.join(names.values())} {self.world} {self.classification}{after}"
        lines = [f"{lead} {self.seconds:.1f}s {'' if self.accepted else self.reason}".strip()]
        lines += [f"  wrong write: {write}" for write in self.wrong_writes]
        print("\n".join(lines), file=sys.stderr, flush=True)
        if log:
            with FileLock(f"{log}.lock"), log.open("a", encoding="utf-8") as file:
                file.write(json.dumps(names | asdict(self), ensure_ascii=False) + "\n")


def try_scenario(
    at: Bench,
    found: Found,
    standard: Standard,
    world: str,
    wrong_writes: Callable[[], Sequence[Write]],
    after_reset: Script | None = None,
) -> Try:
    """`wrong_writes` gives those since it was last called."""
    found.scenario.world.disposable = world == DISPOSABLE
    try:
        runs = [at.run(found, standard, after_reset)]
        wrong = wrong_writes()
        while is_held(runs[-1]) and len(runs) <= 2 * len(found.scenario.steps):
            runs.append(at.run(found, standard, after_reset, allow=runs[-1]))
        wrong_once_allowed = wrong_writes()
    finally:
        found.scenario.world.disposable = False
    first, *allowed = runs
    return Try(
        world=world,
        **_account_of(first),
        accepted=first.accepted,
        held=is_held(first),
        accepted_once_allowed=runs[-1].accepted,
        wrong_writes=[described(write) for write in wrong],
        wrong_once_allowed=[described(write) for write in wrong_once_allowed],
        once_allowed=[_account_of(run) for run in allowed],
    )


def is_held(run: Run) -> bool:
    return any(surface.held for surface in run.evidence.surfaces.values())


def _account_of(run: Run) -> dict[str, Any]:
    rehearsals = {f"rehearsal {n}": s for n, s in enumerate(run.evidence.rehearsals, 1)}
    steps = [
        {
            "name": name,
            "outcome": surface.outcome,
            "rung": surface.rung,
            "moves": [str(move) for move in surface.path.moves],
            "problem": surface.problem,
            "plans": [
                plan.model_dump(mode="json", exclude_defaults=True) for plan in surface.plans
            ],
            "searched": surface.searched and surface.searched.model_dump(mode="json"),
        }
        for name, surface in (rehearsals | run.evidence.surfaces).items()
        if not (name.startswith("sign-in") and surface.outcome == "done")
    ]
    return {
        "classification": str(run.judgement.classification),
        "reason": run.judgement.reason,
        "seconds": run.cost.seconds,
        "steps": steps,
    }
