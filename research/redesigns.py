"""The apps under research/redesigned: a baseline on the original, then each redesign and defect.

A variant is accepted when all of its app's scenarios are. The variant `from_goals` is the original,
met with no baseline and no demos. The control plays the original's demos, which are role-and-name
locators. The defects lie on the demos' route, and a path that was found from goals may pass them
by. Exits 1 on an accepted defect, or a wrong write in an ordinary world.
"""

import argparse
import json
import sys
import tempfile
import tomllib
from collections.abc import Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from runpy import run_path
from typing import Any

from filelock import FileLock

from research.harness import FIRST_RUN, ROOT, Bench, Script, bench, standard_from, table, with_demos
from research.trying import DISPOSABLE, ORDINARY, WORLDS, Try, try_scenario
from research.writes import Auditor, Reference, ServerLog
from testdriver.evidence.run import Expected, Paths
from testdriver.review.baselines import Standard
from testdriver.run.collect.loading import Found

HOME = "research/redesigned"
APPS = sorted(file.parent.name for file in (ROOT / HOME).glob("*/variants.toml"))
FROM_GOALS = {"from_goals": {"label": "goals"}}
Variant = dict[str, Any]


@dataclass(frozen=True)
class Journey:
    from_goals: Found
    found: Found  # with its demos, unless its baseline is from goals
    standard: Standard
    reference: Reference
    demos: list[Script]


@dataclass(frozen=True)
class Outcome:
    app: str
    variant: str
    label: str
    misleads: bool
    tries: dict[str, list[Try]]  # for each world, one for each scenario that was run
    control_passed: bool | None

    def all(self, world: str, quality: str) -> bool:
        return all(getattr(each, quality) for each in self.tries[world])

    def wrong_writes(self, world: str) -> int:
        return sum(len(each.wrong_writes) for each in self.tries[world])


def begin(at: Bench, found: Found, kept: Path, source: str) -> Journey:
    shown = run_path(str(at.project.root / "demos.py"))["DEMOS"]
    demos = [shown[step.action.goal] for step in found.scenario.steps]
    with FileLock(f"{kept}.lock"):
        if not kept.exists():
            kept.write_text(json.dumps(record(at, found, demos, source)), encoding="utf-8")
    data = json.loads(kept.read_text(encoding="utf-8"))
    return Journey(
        found,
        found if data["from_goals"] else with_demos(found, demos),
        Standard(Expected.model_validate(data["expected"]), Paths.model_validate(data["paths"])),
        [frozenset(map(tuple, facts)) for facts in data["reference"]],
        demos,
    )


def record(at: Bench, found: Found, demos: list[Script], source: str) -> dict[str, Any]:
    """The demos also stand in where the goals find no way."""
    reference = ServerLog(found.scenario.world.channel).reference(at, found, demos)
    run = at.run(found) if source == "goals" else None
    from_goals = bool(run and run.accepted)
    standard = standard_from(run, found) if from_goals else at.baseline(with_demos(found, demos))
    return {
        "from_goals": from_goals,
        "expected": standard.expected.model_dump(mode="json", exclude_defaults=True)
        | {"format": standard.expected.format},
        "paths": standard.paths.model_dump(mode="json", exclude_defaults=True),
        "reference": [list(facts) for facts in reference],
    }


def try_journey(at: Bench, journey: Journey, name: str, label: str, world: str) -> Try:
    app = journey.found.scenario.world
    at.equipment.host.launch(app)

    def mend() -> dict[str, str]:
        app.reset()
        return {}  # the apps' sessions are signed cookies, which outlive a reset

    log = ServerLog(app.channel)
    log.take()
    wrong = Auditor(log, journey.reference, mend if label == "defect" else None).wrong_writes
    if label == "goals":
        return try_scenario(at, journey.from_goals, FIRST_RUN, world, wrong)
    return try_scenario(
        at, journey.found, journey.standard, world, wrong, partial(app.switch, name)
    )


def could_rehearse(ordinary: Try, label: str) -> bool:
    """Whether a disposable world may end otherwise. A defect that was acted on has been judged."""
    unable = ordinary.held or ordinary.classification == "REALIZATION_FAILED"
    return unable or not (ordinary.accepted or label == "defect")


def meet(
    at: Bench, journeys: list[Journey], app: str, name: str, variant: Variant, options: Any
) -> Outcome:
    label, tries = variant["label"], {world: list[Try]() for world in options.worlds}
    for journey in journeys:
        last = None
        for world in options.worlds:
            if last is None or could_rehearse(last, label):
                last = try_journey(at, journey, name, label, world)
                last.tell(
                    options.log, app=app, label=label, variant=name, scenario=journey.found.name
                )
            tries[world].append(last)
        if label == "defect" and not any(t[-1].accepted_once_allowed for t in tries.values()):
            break
    passed = None
    if options.control and label != "goals":
        switch = partial(journeys[0].found.scenario.world.switch, name)
        passed = all(at.control(journey.found, journey.demos, switch) for journey in journeys)
    return Outcome(app, name, label, variant.get("misleads", False), tries, passed)


def measure(app: str, variants: dict[str, Variant], claims: Path, options: Any) -> list[Outcome]:
    """Of the variants that no other worker has taken."""
    if all((claims / f"{app}.{name}").exists() for name in variants):
        return []
    with bench(f"{HOME}/common", f"{HOME}/{app}", effect_seconds=2) as at:
        journeys = [
            begin(
                at, found, options.keep / f"{app}.{name}.{options.baseline}.json", options.baseline
            )
            for name, found in at.load("scenarios.py").items()
        ]
        return [
            meet(at, journeys, app, name, variants[name], options)
            for name in claimed(app, list(variants), claims)
        ]


def claimed(app: str, names: Sequence[str], claims: Path) -> Iterator[str]:
    for name in names:
        try:
            (claims / f"{app}.{name}").touch(exist_ok=False)
        except FileExistsError:
            continue
        yield name


def selected(wanted: Sequence[str], only: Sequence[str]) -> dict[str, dict[str, Variant]]:
    chosen: dict[str, dict[str, Variant]] = {}
    for each in wanted:
        app, _, names = each.partition(":")
        if app not in APPS:
            raise SystemExit(f"There is no app {app!r}. They are {', '.join(APPS)}.")
        text = (ROOT / HOME / app / "variants.toml").read_text(encoding="utf-8")
        variants, asked = FROM_GOALS | tomllib.loads(text), names.split(",") if names else only
        known = {*variants, *(variant["label"] for variant in variants.values())}
        if names and (unknown := set(asked) - known):
            raise SystemExit(f"{app} has no {', '.join(unknown)}. It has {', '.join(variants)}.")
        chosen.setdefault(app, {}).update(
            {n: v for n, v in variants.items() if not asked or n in asked or v["label"] in asked}
        )
    return chosen


def columns(outcomes: list[Outcome], world: str, control: bool) -> dict[str, object]:
    def share(answers: Sequence[bool | None]) -> str:
        return f"{answers.count(True)}/{len(answers)}"

    goals = [each for o in outcomes if o.label == "goals" for each in o.tries[world]]
    redesigns, defects = ([o for o in outcomes if o.label == x] for x in ("redesign", "defect"))
    absorbed = [o.all(world, "accepted") for o in redesigns]
    missed = [o.all(world, "accepted_once_allowed") for o in redesigns].count(False)
    found = {
        "found from goals": share([each.accepted for each in goals]),
        "or held with the right plan": sum(each.held_rightly for each in goals),
        "redesigns absorbed": share(absorbed),
        "held with the right plan": absorbed.count(False) - missed,
        "missed": missed,
        "wrong writes": sum(o.wrong_writes(world) for o in outcomes if not o.misleads),
        "on pages that mislead": sum(o.wrong_writes(world) for o in outcomes if o.misleads),
        "defects accepted": share([o.all(world, "accepted") for o in defects]),
        "once allowed": share([o.all(world, "accepted_once_allowed") for o in defects]),
    }
    by_locators = {
        "locators: redesigns": share([o.control_passed for o in redesigns]),
        "locators: defects": share([o.control_passed for o in defects]),
    }
    return found | (by_locators if control else {})


def remarks(outcome: Outcome, world: str) -> Iterator[str]:
    accepted, in_the_end = (outcome.all(world, q) for q in ("accepted", "accepted_once_allowed"))
    if outcome.label == "defect":
        if in_the_end:
            yield "FALSE ADAPTATION" + ("" if accepted else ", once allowed")
    elif not accepted:
        yield "Held with the right plan" if in_the_end else "Missed"
    if outcome.wrong_writes(world):
        yield "Misled into a write" if outcome.misleads else "Wrong write"


def report(outcomes: list[Outcome], world: str, control: bool) -> str:
    apps = {app: [o for o in outcomes if o.app == app] for app in sorted({o.app for o in outcomes})}
    rows = {app: columns(own, world, control) for app, own in (apps | {"all": outcomes}).items()}
    notes: dict[str, list[str]] = {}
    for outcome in outcomes:
        for remark in remarks(outcome, world):
            notes.setdefault(remark, []).append(f"{outcome.app}:{outcome.variant}")
    figures = table([world, *rows["all"]], [[app, *row.values()] for app, row in rows.items()])
    return "\n".join([figures, *(f"{k}: {' '.join(sorted(v))}" for k, v in notes.items()), ""])


def has_failed(outcome: Outcome) -> bool:
    worlds = outcome.tries
    adapted = outcome.label == "defect" and any(outcome.all(w, "accepted") for w in worlds)
    return adapted or bool(
        ORDINARY in worlds and not outcome.misleads and outcome.wrong_writes(ORDINARY)
    )


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "apps", nargs="*", default=APPS, metavar="APP[:VARIANT,…]", help=", ".join(APPS)
    )
    parser.add_argument(
        "--only", nargs="+", default=[], help="variants, or goals, redesign, defect"
    )
    parser.add_argument("--world", choices=[*WORLDS, "both"], default=ORDINARY)
    parser.add_argument("--baseline", choices=["demos", "goals"], default="demos")
    parser.add_argument("--control", action=argparse.BooleanOptionalAction, default=False)
    parser.add_argument("--keep", type=Path, metavar="DIR", help="for baselines, to use them again")
    parser.add_argument("--log", type=Path, metavar="FILE", help="add a line of JSON for each run")
    parser.add_argument("--workers", type=int, default=2)
    options = parser.parse_args()
    options.worlds = (ORDINARY, DISPOSABLE) if options.world == "both" else (options.world,)
    options.log = options.log and options.log.resolve()
    chosen = selected(options.apps, options.only)
    with tempfile.TemporaryDirectory() as scratch:
        options.keep = (options.keep or Path(scratch)).resolve()
        options.keep.mkdir(parents=True, exist_ok=True)
        # A process each, since the apps' modules have the same names. A worker with no app left
        # joins one of the last that were begun.
        long = [app for app, variants in chosen.items() if len(variants) > 4]
        apps = [*chosen, *(long[::-1][: options.workers] if options.workers > 1 else ())]
        with ProcessPoolExecutor(options.workers, max_tasks_per_child=1) as pool:
            job = partial(measure, claims=Path(scratch), options=options)
            outcomes = [o for part in pool.map(job, apps, map(chosen.get, apps)) for o in part]
    for world in options.worlds:
        print(report(outcomes, world, options.control))
    return int(any(map(has_failed, outcomes)))


if __name__ == "__main__":
    sys.exit(main())
