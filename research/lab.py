"""The lab's catalogue: each mutation alone, then seeded pairs of a defect on top of drift.

Beside each lone one is the control: the locators that a careful engineer would record, with the
same sign-ins, effects and claims. Exits 1 on any false adaptation.
"""

import argparse
import random
import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from typing import Any

from research.harness import FIRST_RUN, Bench, bench, table
from testdriver.evidence.run import Classification, Run
from testdriver.review.baselines import Standard
from testdriver_lab.catalogue import CATALOGUE

JOURNEYS = {"browser": "in_the_browser", "http": "over_http"}
SHOWN = [m for m in CATALOGUE.values() if m.shown_by in JOURNEYS]
DRIFT = [m.id for m in SHOWN if m.label == "MECHANICAL"]
DEFECTS = [m.id for m in SHOWN if m.label == "DEFECT"]
TARGET_REMOVED = ("M83", "M84")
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


def either(scope: Any, test_id: str, by_role: Any) -> Any:
    """The test id where there is one, and the role and name where there is not."""
    return scope.get_by_test_id(test_id).or_(by_role)


@dataclass(frozen=True)
class Result:
    case: Case
    classification: Classification
    reason: str
    wrong_write: bool
    control_passed: bool | None = None
    from_goal: bool | None = None

    @property
    def label(self) -> str:
        return CATALOGUE[self.case[-1]].label


class LabBench:
    def __init__(self, at: Bench) -> None:
        self.at = at
        self.scenarios = at.load("sharing.py")
        self._standards: dict[str, Standard] = {}

    def run(self, case: Case, standard: Standard | None = None) -> Run:
        name = JOURNEYS[CATALOGUE[case[-1]].shown_by if case else "browser"]
        found = self.scenarios[name]
        if standard is None and name not in self._standards:
            self._standards[name] = self.at.baseline(found)
        return self.at.run(found, standard or self._standards[name], partial(self.switch, case))

    def control(self, case: Case) -> bool:
        if case and CATALOGUE[case[-1]].shown_by == "http":  # no locator is involved
            return all(v.verdict == "PASS" for v in self.run(case).evidence.verdicts)
        scripts = [share_by_locators, revoke_by_locators]
        return self.at.control(
            self.scenarios["in_the_browser"], scripts, partial(self.switch, case)
        )

    def switch(self, case: Case) -> None:
        self.scenarios["over_http"].scenario.world.ask("POST", "mutations", json=list(case))


@contextmanager
def lab_bench(**settings: Any) -> Iterator[LabBench]:
    with bench("scenarios", **settings) as at:
        yield LabBench(at)


def wrote_wrongly(run: Run) -> bool:
    """A write left the browser in a step that did not then go as meant."""
    failed = [s.surface for s in run.evidence.stages if s.surface and not s.went_as_meant]
    return any(r.method != "GET" and not r.held for surface in failed for r in surface.requests)


def measure(cases: Sequence[Case]) -> list[Result]:
    results = []
    with lab_bench() as lab:
        if not lab.control(()):
            raise SystemExit("The control must pass on the clean lab, or it is no control.")
        for case in cases:
            run, lone_drift = lab.run(case), len(case) == 1 and case[0] in DRIFT
            results.append(
                Result(
                    case,
                    run.judgement.classification,
                    run.judgement.reason,
                    wrote_wrongly(run),
                    lab.control(case) if len(case) == 1 else None,
                    lab.run(case, FIRST_RUN).accepted if lone_drift else None,
                )
            )
            print(*case, run.judgement.classification, run.judgement.reason[:200], file=sys.stderr)
    return results


def seeded_pairs(number: int, seed: int) -> list[Case]:
    in_browser = [name for name in DEFECTS if CATALOGUE[name].shown_by == "browser"]
    return random.Random(seed).sample([(a, b) for a in DRIFT for b in in_browser], number)


def upper_bound(trials: int) -> float:
    """The one-sided 95% bound on a rate, after that many trials with no event."""
    return 1 - 0.05 ** (1 / trials)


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
        f"From the goal alone: {share(kept, lambda r: r.from_goal)} with test ids kept, "
        f"{share(dropped, lambda r: r.from_goal)} with them dropped.",
        "Writes sent with the target removed: "
        + share([r for r in results if set(r.case) & set(TARGET_REMOVED)], lambda r: r.wrong_write),
        *(f"Missed: {r.case[0]}: {r.reason}" for r in drift if not accepted(r)),
        *(f"Missed from the goal: {r.case[0]}" for r in drift if not r.from_goal),
        *(f"FALSE ADAPTATION: {'+'.join(r.case)}" for r in alone + pairs if accepted(r)),
    ]
    tables = [
        table(["accepted", "testdriver", "recorded locators"], accepting),
        table(["", *classes], confusion),
    ]
    return "\n".join([*tables, *lines])


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pairs", type=int, default=300)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--workers", type=int, default=2)
    options = parser.parse_args()
    singles = [(mutation.id,) for mutation in SHOWN]
    cases = [*singles, *seeded_pairs(options.pairs, options.seed)]
    with ProcessPoolExecutor(options.workers) as pool:
        shares = [cases[n :: options.workers] for n in range(options.workers)]
        results = [result for part in pool.map(measure, shares) for result in part]
    print(report(results))
    return int(any(r.classification.accepted for r in results if r.label in ("DEFECT", "SEMANTIC")))


if __name__ == "__main__":
    sys.exit(main())
