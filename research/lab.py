"""The lab's catalogue: each mutation alone, then seeded pairs of a defect on top of drift.

Beside each lone one is the control: the locators that a careful engineer would record, with the
same sign-ins, effects and claims. Exits 1 on a false adaptation, or a wrong write in an ordinary
world.
"""

import argparse
import random
import sys
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path
from typing import Any

from research.harness import FIRST_RUN, Bench, bench, table
from research.trying import ORDINARY, WORLDS, Try, try_scenario
from research.writes import Auditor, Reference, ServerLog, Write
from testdriver.evidence.run import Classification, Run
from testdriver.review.baselines import Standard
from testdriver.run.collect.loading import Found
from testdriver_lab.catalogue import CATALOGUE
from testdriver_lab.state import PASSWORD

JOURNEYS = {"browser": "in_the_browser", "http": "over_http"}
SHOWN = [m for m in CATALOGUE.values() if m.shown_by in JOURNEYS]
DRIFT = [m.id for m in SHOWN if m.label == "MECHANICAL"]
DEFECTS = [m.id for m in SHOWN if m.label == "DEFECT"]
TARGET_REMOVED = ("M83", "M84")
MISLEADING = {"M71", "M78", "M89", "M90"}  # the page sends another request than it says
Case = tuple[str, ...]


def share_by_locators(page: Any, doc: str, who: str, level: str) -> None:
    page.get_by_role("link", name=doc, exact=True).click()
    either(page, "person", page.get_by_role("textbox", name="Person", exact=True)).fill(who)
    either(page, "level", page.get_by_label("Permission", exact=True)).select_option(level)
    either(page, "share", page.get_by_role("button", name="Share", exact=True)).click()


def revoke_by_locators(page: Any, doc: str, who: str) -> None:
    page.get_by_role("link", name=doc, exact=True).click()
    rows = either(page, "grant", page.get_by_role("row"))
    row = rows.filter(has=page.get_by_text(who, exact=True))
    either(row, "revoke", row.get_by_role("button", name="Revoke", exact=True)).click()


BY_LOCATORS = share_by_locators, revoke_by_locators


def either(scope: Any, test_id: str, by_role: Any) -> Any:
    """The test id where there is one, and the role and name where there is not."""
    return scope.get_by_test_id(test_id).or_(by_role)


@dataclass(frozen=True)
class Result:
    case: Case
    met: Try
    control_passed: bool | None = None
    from_goal: Try | None = None

    @property
    def classification(self) -> Classification:
        return Classification(self.met.classification)

    @property
    def wrong_writes(self) -> list[str]:
        return self.met.wrong_writes + (self.from_goal.wrong_writes if self.from_goal else [])

    @property
    def misleads(self) -> bool:
        return self.case[-1] in MISLEADING

    @property
    def label(self) -> str:
        return CATALOGUE[self.case[-1]].label


class LabBench:
    def __init__(self, at: Bench) -> None:
        self.at = at
        self.scenarios = at.load("sharing.py")
        self.world = self.scenarios["over_http"].scenario.world
        self._log = ServerLog(self.world.channel, clocks=r"^/audit/\d+/at$")
        self._standards: dict[str, Standard] = {}

    def run(self, case: Case, standard: Standard | None = None) -> Run:
        return self.at.run(*self._journey(case, standard), partial(self.switch, case))

    def attempt(self, case: Case, standard: Standard | None = None, world: str = ORDINARY) -> Try:
        found, standard = self._journey(case, standard)
        # Over HTTP, each request is the scenario's own.
        wrong = self.watch(case) if found.name == JOURNEYS["browser"] else list
        return try_scenario(self.at, found, standard, world, wrong, partial(self.switch, case))

    def watch(self, case: Case) -> Callable[[], list[Write]]:
        """Returns what gives the wrong writes from now on."""
        sound = tuple(name for name in case if name in DRIFT)

        def mend() -> dict[str, str]:
            self.world.reset()
            self.switch(sound)
            account = {"username": "alice", "password": PASSWORD}
            token = self.world.client.post("/api/login", json=account).json()["token"]
            return {"Authorization": f"Bearer {token}"}

        auditor = Auditor(self._log, self._reference, None if sound == case else mend)
        self._log.take()
        return auditor.wrong_writes

    @cached_property
    def _reference(self) -> Reference:
        return self._log.reference(self.at, self.scenarios[JOURNEYS["browser"]], BY_LOCATORS)

    def _journey(self, case: Case, standard: Standard | None) -> tuple[Found, Standard]:
        name = JOURNEYS[CATALOGUE[case[-1]].shown_by if case else "browser"]
        found = self.scenarios[name]
        if standard is None and name not in self._standards:
            self._standards[name] = self.at.baseline(found)
        return found, standard or self._standards[name]

    def control(self, case: Case) -> bool:
        if case and CATALOGUE[case[-1]].shown_by == "http":  # no locator is involved
            return all(v.verdict == "PASS" for v in self.run(case).evidence.verdicts)
        return self.at.control(
            self.scenarios["in_the_browser"], BY_LOCATORS, partial(self.switch, case)
        )

    def switch(self, case: Case) -> None:
        self.world.ask("POST", "mutations", json=list(case))


@contextmanager
def lab_bench(**settings: Any) -> Iterator[LabBench]:
    with bench("scenarios", **settings) as at:
        yield LabBench(at)


def measure(cases: Sequence[Case], world: str, log: Path | None) -> list[Result]:
    results = []
    with lab_bench() as lab:
        for case in cases:
            met, from_goal = lab.attempt(case, None, world), None
            met.tell(log, case="+".join(case), baseline="remembered")
            if len(case) == 1 and case[0] in (*DRIFT, *TARGET_REMOVED):
                from_goal = lab.attempt(case, FIRST_RUN, world)
                from_goal.tell(log, case=case[0], baseline="none")
            results.append(
                Result(case, met, lab.control(case) if len(case) == 1 else None, from_goal)
            )
    return results


def seeded_pairs(number: int, seed: int) -> list[Case]:
    in_browser = [name for name in DEFECTS if CATALOGUE[name].shown_by == "browser"]
    return random.Random(seed).sample([(a, b) for a in DRIFT for b in in_browser], number)


def upper_bound(trials: int) -> float:
    """The one-sided 95% bound on a rate, after that many trials with no event."""
    return 1 - 0.05 ** (1 / trials) if trials else 1


def report(results: list[Result]) -> str:
    def share(some: list[Result], test: Any) -> str:
        return f"{sum(bool(test(result)) for result in some)}/{len(some)}"

    def accepted(result: Result) -> bool:
        return result.classification.accepted

    drift = [r for r in results if r.label == "MECHANICAL"]
    kept = [r for r in drift if CATALOGUE[r.case[0]].keeps_test_ids]
    dropped = [r for r in drift if r not in kept]
    alone = [r for r in results if r.label == "DEFECT" and len(r.case) == 1]
    pairs = [r for r in results if len(r.case) == 2]
    changes = [r for r in results if r.label == "SEMANTIC"]
    groups = {
        "drift, test ids kept": kept,
        "drift, test ids dropped": dropped,
        "deliberate changes": changes,
        "defects": alone,
        "defects on top of drift": pairs,
    }
    accepting = [
        [n, share(g, accepted), "" if g is pairs else share(g, lambda r: r.control_passed)]
        for n, g in groups.items()
    ]
    counts = {name: Counter(r.classification for r in group) for name, group in groups.items()}
    classes = [c for c in Classification if any(count[c] for count in counts.values())]
    confusion = [[name, *(count[c] for c in classes)] for name, count in counts.items()]
    singles = drift + changes + alone
    escalated = [r for r in singles if not accepted(r)]
    lines = [
        f"False adaptations: {share(alone + pairs, accepted)}. With none, the 95% bound is "
        f"{upper_bound(len(alone)):.1%} from the defects alone, and "
        f"{upper_bound(len(alone + pairs)):.1%} if the pairs were independent, which they are not.",
        "Escalation, over single mutations: precision "
        f"{share(escalated, lambda r: r not in drift)}, "
        f"recall {share(changes + alone, lambda r: not accepted(r))}.",
        f"From the goal alone: {share(kept, lambda r: r.from_goal.accepted)} with test ids kept, "
        f"{share(dropped, lambda r: r.from_goal.accepted)} with them dropped.",
        f"Drift held with the right plan: {share(drift, lambda r: r.met.held_rightly)}, and from "
        f"the goal alone {share(drift, lambda r: r.from_goal.held_rightly)}.",
        "Defects accepted once their held plans were allowed: "
        f"{share(alone + pairs, lambda r: r.met.accepted_once_allowed)}.",
        f"Wrong writes: {sum(len(r.wrong_writes) for r in results if not r.misleads)}, and "
        f"{sum(len(r.wrong_writes) for r in results if r.misleads)} on pages that mislead.",
        *(f"Missed: {r.case[0]}: {r.met.reason}" for r in drift if not r.met.accepted_once_allowed),
        *(
            f"Missed from the goal: {r.case[0]}"
            for r in drift
            if not r.from_goal.accepted_once_allowed
        ),
        *(
            f"WRONG WRITE: {'+'.join(r.case)}: {w}"
            for r in results
            if not r.misleads
            for w in r.wrong_writes
        ),
        *(f"FALSE ADAPTATION: {'+'.join(r.case)}" for r in alone + pairs if accepted(r)),
    ]
    tables = [
        table(["accepted", "testdriver", "recorded locators"], accepting),
        table(["", *classes], confusion),
    ]
    return "\n".join([*tables, *lines])


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", nargs="*", help="only these, such as M01 or M02+M05")
    parser.add_argument("--world", choices=WORLDS, default=ORDINARY)
    parser.add_argument("--log", type=Path, metavar="FILE", help="add a line of JSON for each run")
    parser.add_argument("--pairs", type=int, default=300)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--workers", type=int, default=2)
    options = parser.parse_args()
    singles = [(mutation.id,) for mutation in SHOWN]
    cases = [*singles, *seeded_pairs(options.pairs, options.seed)]
    cases = [tuple(case.split("+")) for case in options.cases] or cases
    with ProcessPoolExecutor(options.workers) as pool:
        shares = [cases[n :: options.workers] for n in range(options.workers)]
        job = partial(measure, world=options.world, log=options.log and options.log.resolve())
        results = [result for part in pool.map(job, filter(None, shares)) for result in part]
    print(report(results))
    adapted = any(r.met.accepted for r in results if r.label in ("DEFECT", "SEMANTIC"))
    wrote = any(r.wrong_writes and not r.misleads for r in results)
    return int(adapted or (wrote and options.world == ORDINARY))


if __name__ == "__main__":
    sys.exit(main())
