"""Six apps that others wrote, with five scenarios each: from their goals alone, and from demos.

The recipes are under research/real_apps, and install into .bootstrap/apps. A scenario is found when
its first run is BASELINED and changes the record as its demos do in plain Playwright. Exits 1 on a
wrong write in an ordinary world.
"""

import argparse
import sys
from collections.abc import Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from runpy import run_path
from typing import Any

from research.harness import FIRST_RUN, Bench, bench, table, with_demos
from research.trying import DISPOSABLE, ORDINARY, Try, try_scenario
from research.writes import Auditor, ServerLog
from testdriver.run.collect.loading import Found

HOME = "research/real_apps"
GROUPS = {
    "known": ["django_admin", "gitea"],
    "first-pair": ["trac", "doccano"],
    "second-pair": ["wagtail", "roundup"],
}
APPS = [app for group in GROUPS.values() for app in group]
DEMOS = "demos"
WAYS = DEMOS, DISPOSABLE, ORDINARY


@dataclass(frozen=True)
class Result:
    app: str
    scenario: str
    way: str
    tried: Try


def try_ways(at: Bench, found: Found, ways: Sequence[str]) -> Iterator[tuple[str, Try]]:
    world, shown = found.scenario.world, run_path(str(at.project.root / "demos.py"))["DEMOS"]
    demos = [shown[step.action.goal] for step in found.scenario.steps]
    at.equipment.host.launch(world)
    log = ServerLog(world.channel)
    auditor = Auditor(log, log.reference(at, found, demos))
    meant = world.record()
    for way in ways:
        given = (with_demos(found, demos), ORDINARY) if way == DEMOS else (found, way)
        tried = try_scenario(at, given[0], FIRST_RUN, given[1], auditor.wrong_writes)
        if tried.accepted_once_allowed and world.record() != meant:
            reason = f"the record is not the one that the demos leave. {tried.reason}"
            tried = replace(tried, accepted=False, accepted_once_allowed=False, reason=reason)
        yield way, tried


def measure(wanted: str, ways: Sequence[str], log: Path | None) -> list[Result]:
    (app, _, names), results = wanted.partition(":"), []
    with bench(f"{HOME}/{app}", effect_seconds=5) as at:
        scenarios = at.load("scenarios.py")
        for name in names.split(",") if names else scenarios:
            if name not in scenarios:
                raise SystemExit(f"{app} has no scenario {name!r}. It has {', '.join(scenarios)}.")
            for way, tried in try_ways(at, scenarios[name], ways):
                tried.tell(log, app=app, scenario=name, source=DEMOS if way == DEMOS else "goals")
                results.append(Result(app, name, way, tried))
    return results


def columns(results: list[Result], ways: Sequence[str]) -> dict[str, object]:
    row: dict[str, object] = {}
    for way in ways:
        tries = [result.tried for result in results if result.way == way]
        accepted = f"{sum(each.accepted for each in tries)}/{len(tries)}"
        row["demos record and replay" if way == DEMOS else f"{way}: found"] = accepted
        if way != DEMOS:
            row[f"{way}: held with the right plan"] = sum(each.held_rightly for each in tries)
            row[f"{way}: missed"] = sum(not each.accepted_once_allowed for each in tries)
        row[f"{way}: wrong writes"] = sum(len(each.wrong_writes) for each in tries)
    return row


def explained(result: Result) -> Iterator[str]:
    """In the engine's own words."""
    yield f"\n{result.app}:{result.scenario}, {result.way}: {result.tried.reason}"
    allowed: list[dict[str, Any]] = result.tried.once_allowed[-1:]
    for step in result.tried.steps:
        yield f"  {step['name']}: {'; '.join(step['moves']) or 'no moves'}"
        if step["problem"] and step["problem"] not in result.tried.reason:
            yield f"    {step['problem']}"
        if searched := step["searched"]:
            yield f"    pages: {', '.join(searched['pages'])}"
            for lead in searched["leads"]:
                yield f"    {lead['move']} on {lead['page']}: {'; '.join(lead['against'])}"
    yield from (f"  once allowed: {run['classification']} {run['reason']}" for run in allowed)
    yield from (f"  wrong write: {write}" for write in result.tried.wrong_writes)


def report(results: list[Result], ways: Sequence[str]) -> str:
    apps = {each.app: [r for r in results if r.app == each.app] for each in results}
    rows = {app: columns(own, ways) for app, own in (apps | {"all": results}).items()}
    misses = [r for r in results if r.tried.wrong_writes or not r.tried.accepted_once_allowed]
    figures = table(["app", *rows["all"]], [[app, *row.values()] for app, row in rows.items()])
    return "\n".join([*(line for miss in misses for line in explained(miss)), "", figures])


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    known = ", ".join([*APPS, *GROUPS])
    parser.add_argument("apps", nargs="*", default=APPS, metavar="APP[:SCENARIO,…]", help=known)
    parser.add_argument("--only", nargs="+", choices=WAYS, default=WAYS)
    parser.add_argument("--log", type=Path, metavar="FILE", help="add a line of JSON for each run")
    parser.add_argument("--workers", type=int, default=2)
    options = parser.parse_args()
    wanted = [app for name in options.apps for app in GROUPS.get(name, [name])]
    if unknown := {each.partition(":")[0] for each in wanted} - {*APPS}:
        parser.error(f"there is no app {', '.join(unknown)}; choose from {known}")
    # A process each, since the apps' modules have the same names.
    with ProcessPoolExecutor(options.workers, max_tasks_per_child=1) as pool:
        job = partial(measure, ways=options.only, log=options.log and options.log.resolve())
        results = [result for part in pool.map(job, wanted) for result in part]
    print(report(results, options.only))
    return int(any(r.tried.wrong_writes for r in results if r.way == ORDINARY))


if __name__ == "__main__":
    sys.exit(main())
