"""The apps under research/displays: defects that leave the state right and show something wrong.

Each defect is met alone, and on top of a redesign. The peer is the app's own Playwright tests, with
the ordinary assertions that they were given before any defect was devised. Exits 1 if an unchanged
app is not UNCHANGED.
"""

import argparse
import sys
import tomllib
from collections import Counter
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from functools import partial
from runpy import run_path

from playwright.sync_api import Error

from research.harness import ROOT, Bench, bench, table
from testdriver.review.baselines import Standard
from testdriver.run.collect.loading import Found

HOME = "research/displays"
APPS = sorted(file.parent.name for file in (ROOT / HOME).glob("*/variants.toml"))
COLUMNS = {
    "unchanged": "unchanged, and called so",
    "redesign": "redesigns absorbed",
    "defect": "defects that escalate",
    "by hand": "that fail the hand-written tests",
    "both": "on a redesign, that escalate",
}
Journeys = list[tuple[Found, Standard]]


def escalates(at: Bench, journeys: Journeys, variant: str) -> bool:
    for found, standard in journeys:
        run = at.run(found, standard, partial(found.scenario.world.switch, variant))
        if not run.accepted:
            print(variant, run.judgement.classification, run.judgement.reason, file=sys.stderr)
            return True
    print(variant, "accepted", file=sys.stderr)
    return False


def fails_by_hand(at: Bench, journeys: Journeys, tests: dict[str, Callable], variant: str) -> bool:
    browser = at.equipment.chromium.get()
    for found, _ in journeys:
        world, before = found.scenario.world, set(browser.contexts)
        world.reset()
        world.switch(variant)
        try:
            tests[found.name](browser, world.base_url)
        except (AssertionError, Error):
            return True
        finally:
            for context in set(browser.contexts) - before:
                context.close()
    return False


def measure(app: str, only: Sequence[str]) -> Counter[tuple[str, bool]]:
    variants = tomllib.loads((ROOT / HOME / app / "variants.toml").read_text(encoding="utf-8"))
    tally: Counter[tuple[str, bool]] = Counter()
    with bench("research/redesigned/common", f"{HOME}/{app}", effect_seconds=2) as at:
        demos = run_path(str(at.project.root / "demos.py"))["DEMOS"]
        journeys = []
        for found in at.load("scenarios.py").values():
            found.scenario.steps = tuple(
                replace(step, action=replace(step.action, demo=demos[step.action.goal]))
                for step in found.scenario.steps
            )
            journeys.append((found, at.baseline(found)))
        tests = run_path(str(at.project.root / "by_hand.py"))["TESTS"]
        for journey in journeys * 3 if "unchanged" in only else ():
            tally["unchanged", at.run(*journey).judgement.classification == "UNCHANGED"] += 1
        for name, variant in variants.items():
            label = variant["label"]
            if label in only or name in only:
                tally[label, escalates(at, journeys, name) == (label == "defect")] += 1
            if label == "defect" and "by hand" in only:
                fails = fails_by_hand(at, journeys, tests, name)
                print(name, "fails" if fails else "passes", "by hand", file=sys.stderr)
                tally["by hand", fails] += 1
            if label == "defect" and "both" in only:
                tally["both", escalates(at, journeys, f"{variant['on']}+{name}")] += 1
    return tally


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("apps", nargs="*", default=APPS, help=", ".join(APPS))
    parser.add_argument("--only", nargs="+", default=list(COLUMNS), help="variants, or columns")
    parser.add_argument("--workers", type=int, default=2)
    options = parser.parse_args()
    # A process each, since the apps' modules have the same names.
    with ProcessPoolExecutor(options.workers, max_tasks_per_child=1) as pool:
        tallies = list(pool.map(partial(measure, only=options.only), options.apps))
    total = sum(tallies, Counter())
    rows = [
        [app, *(f"{t[key, True]}/{t[key, True] + t[key, False]}" for key in COLUMNS)]
        for app, t in zip([*options.apps, "all"], [*tallies, total], strict=True)
    ]
    print(table(["app", *COLUMNS.values()], rows))
    return int(total["unchanged", False] > 0)


if __name__ == "__main__":
    sys.exit(main())
