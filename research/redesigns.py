"""The apps under research/redesigned: a baseline on the original, then each redesign and defect.

A variant is accepted when all of its app's scenarios are. The control plays the original's demos,
which are role-and-name locators. The defects lie on the demos' route, and a path that was found
from goals may pass them by. Exits 1 on any false adaptation.
"""

import argparse
import sys
import tomllib
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, field, replace
from functools import partial
from runpy import run_path

from research.harness import ROOT, Bench, Script, bench, standard_from, table
from research.lab import wrote_wrongly
from testdriver.evidence.run import Run
from testdriver.review.baselines import Standard
from testdriver.run.loading import Found

HOME = "research/redesigned"
APPS = sorted(file.parent.name for file in (ROOT / HOME).glob("*/variants.toml"))


@dataclass(frozen=True)
class Journey:
    found: Found
    standard: Standard
    demos: list[Script]
    from_goals: bool | None  # None where it was not tried


@dataclass(frozen=True)
class Outcome:
    variant: str
    label: str
    accepted: bool
    wrong_write: bool
    control_passed: bool | None


@dataclass
class Tally:
    app: str
    from_goals: list[bool | None] = field(default_factory=list)
    outcomes: list[Outcome] = field(default_factory=list)

    def row(self) -> list[str]:
        redesigns = [each for each in self.outcomes if each.label == "redesign"]
        defects = [each for each in self.outcomes if each.label == "defect"]
        columns = (
            self.from_goals,
            [each.accepted for each in redesigns],
            [each.control_passed for each in redesigns],
            [each.wrong_write for each in redesigns],
            [each.accepted for each in defects],
            [each.control_passed for each in defects],
        )
        shares = ("" if None in c else f"{c.count(True)}/{len(c)}" for c in columns)
        return [self.app, *shares]


def begin(at: Bench, found: Found, source: str) -> Journey:
    """The demos also stand in where the goals find no way."""
    shown, steps = run_path(str(at.project.root / "demos.py"))["DEMOS"], found.scenario.steps
    demos = [shown[step.action.goal] for step in steps]
    if not at.control(found, demos):
        raise SystemExit(f"The demos of {found.id} must pass on the original.")
    run = at.run(found) if source != "demos-only" else None
    if run and not run.accepted:
        print(found.name, "from goals:", run.judgement.reason, file=sys.stderr)
    elif run and source == "goals":
        return Journey(found, standard_from(run, found), demos, from_goals=True)
    found.scenario.steps = tuple(
        replace(step, action=replace(step.action, demo=demo))
        for step, demo in zip(steps, demos, strict=True)
    )
    return Journey(found, at.baseline(found), demos, from_goals=run and run.accepted)


def meet(at: Bench, journeys: list[Journey], variant: str, label: str, control: bool) -> Outcome:
    runs: list[Run] = []
    passes: list[bool] = []
    for journey in journeys:
        switch = partial(journey.found.scenario.world.switch, variant)
        run = at.run(journey.found, journey.standard, switch)
        runs.append(run)
        passes.append(control and all(passes) and at.control(journey.found, journey.demos, switch))
        judged = run.judgement
        print(label, variant, journey.found.name, judged.classification, end=" ", file=sys.stderr)
        print("" if run.accepted else judged.reason, file=sys.stderr)
        if label == "defect" and not (run.accepted or control):
            break
    accepted = all(run.accepted for run in runs)
    return Outcome(
        variant, label, accepted, any(map(wrote_wrongly, runs)), all(passes) if control else None
    )


def measure(app: str, source: str, only: Sequence[str], control: bool) -> Tally:
    variants = tomllib.loads((ROOT / HOME / app / "variants.toml").read_text(encoding="utf-8"))
    with bench(f"{HOME}/common", f"{HOME}/{app}", effect_seconds=2) as at:
        journeys = [begin(at, found, source) for found in at.load("scenarios.py").values()]
        outcomes = [
            meet(at, journeys, name, variant["label"], control)
            for name, variant in variants.items()
            if not only or name in only or variant["label"] in only
        ]
    return Tally(app, [journey.from_goals for journey in journeys], outcomes)


def report(tallies: list[Tally]) -> str:
    total = Tally("all")
    for tally in tallies:
        total.from_goals += tally.from_goals
        total.outcomes += tally.outcomes
    header = [
        "app",
        "found from goals",
        "redesigns absorbed",
        "by recorded locators",
        "wrong writes",
        "defects accepted",
        "by recorded locators",
    ]
    notes = [
        f"{'FALSE ADAPTATION' if each.accepted else 'Missed'}: {tally.app} {each.variant}"
        for tally in tallies
        for each in tally.outcomes
        if each.accepted == (each.label == "defect")
    ]
    return "\n".join([table(header, [tally.row() for tally in (*tallies, total)]), *notes])


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("apps", nargs="*", default=APPS, help=", ".join(APPS))
    parser.add_argument("--baseline", choices=["demos", "goals", "demos-only"], default="demos")
    parser.add_argument("--only", nargs="+", default=[], help="variants, or a label")
    parser.add_argument("--control", action=argparse.BooleanOptionalAction, default=True)
    parser.add_argument("--workers", type=int, default=2)
    options = parser.parse_args()
    # A process each, since the apps' modules have the same names.
    with ProcessPoolExecutor(options.workers, max_tasks_per_child=1) as pool:
        job = partial(measure, source=options.baseline, only=options.only, control=options.control)
        tallies = list(pool.map(job, options.apps))
    print(report(tallies))
    return int(any(o.accepted and o.label == "defect" for t in tallies for o in t.outcomes))


if __name__ == "__main__":
    sys.exit(main())
