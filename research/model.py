"""What a model adds to the ladder, and what it costs. TESTDRIVER_MODEL names the model.

The ladder meets each mutation twice: with a remembered path, and from the goal alone.
The model alone starts from the goal, with no remembered path and no search. It is slow on a small
machine, so it gets the hard cases first, then the others in a seeded order until the time is up.
"""

import argparse
import os
import random
import sys
import time
from itertools import product
from statistics import mean, pstdev

from research.harness import FIRST_RUN, standard_from, table
from research.lab import DRIFT, TARGET_REMOVED, LabBench, lab_bench
from research.teeth import frozen_seconds
from testdriver.evidence.run import Run
from testdriver.evidence.surface import Cost
from testdriver_lab.catalogue import CATALOGUE

WORK = [name for name in DRIFT if not CATALOGUE[name].keeps_test_ids]
PATIENT = {"model_seconds": 240}
Trial = tuple[str, bool]  # a mutation, and whether it is met from the goal alone
Runs = dict[Trial, list[Run]]
wrote_wrongly: set[str] = set()  # the ids of those runs


def note(arm: str, lab: LabBench, trial: Trial, runs: Runs) -> Run:
    wrong_writes = lab.watch(trial[:1])
    run = lab.run(trial[:1], FIRST_RUN if trial[1] else None)
    if wrong_writes():
        wrote_wrongly.add(run.id)
    runs.setdefault(trial, []).append(run)
    print(arm, trial, run.judgement.classification, run.cost, run.judgement.reason, file=sys.stderr)
    return run


def summary(arm: str, runs: Runs) -> list[object]:
    drift = [run for (case, _), same in runs.items() if case in WORK for run in same]
    removed = [run for (case, _), same in runs.items() if case in TARGET_REMOVED for run in same]
    asked = [run.cost for run in drift + removed if run.cost.model_calls]
    repeated = [same for same in runs.values() if len(same) > 1]
    steady = sum(len({run.judgement.classification for run in same}) == 1 for same in repeated)
    spread = [pstdev(run.cost.seconds for run in same) for same in repeated]
    return [
        arm,
        f"{sum(run.accepted for run in drift)}/{len(drift)}",
        f"{sum(run.id in wrote_wrongly for run in drift + removed)}/{len(drift + removed)}",
        f"{sum(run.accepted for run in removed)}/{len(removed)}",
        f"{len(asked)}: {mean(c.tokens for c in asked):.0f} tokens, "
        f"{mean(c.seconds for c in asked):.0f} s"
        if asked
        else "0",
        f"{steady}/{len(repeated)}, ±{mean(spread):.0f} s" if repeated else "",
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--minutes", type=float, default=45)
    parser.add_argument("--repeats", type=int, default=2)
    options = parser.parse_args()
    deadline = time.monotonic() + options.minutes * 60
    model = os.environ.pop("TESTDRIVER_MODEL", "") or sys.exit("Set TESTDRIVER_MODEL.")
    ladder: Runs = {}
    helped: Runs = {}
    alone: Runs = {}
    with lab_bench() as lab:
        control = {case: lab.control((case,)) for case in (*WORK, *TARGET_REMOVED)}
        for trial in product(control, (False, True)):
            note("ladder", lab, trial, ladder)
    missed = [trial for trial, (run,) in ladder.items() if not run.accepted]
    costs: list[tuple[Cost, Cost]] = []

    def replay(lab: LabBench, trial: Trial, run: Run) -> None:
        if run.accepted and run.cost.model_calls:
            remembered = standard_from(run, lab.scenarios["in_the_browser"])
            costs.append((run.cost, lab.run(trial[:1], remembered).cost))

    with lab_bench(model=model, model_calls=5, **PATIENT) as lab:
        for trial in [*ladder, *missed * (options.repeats - 1)]:
            replay(lab, trial, note("ladder and model", lab, trial, helped))
    hard = list(dict.fromkeys(case for case, _ in missed))
    others = sorted(set(WORK) - {*hard, "M22"})
    random.Random(1).shuffle(others)
    with lab_bench(model=model, search_moves=0, **PATIENT) as lab:
        for case in ["M22"] * options.repeats + hard + others:
            if time.monotonic() > deadline:
                break
            replay(lab, (case, True), note("model alone", lab, (case, True), alone))
    passed = [sum(control[case] for case in cases) for cases in (WORK, TARGET_REMOVED)]
    rows = [
        [
            "recorded locators",
            f"{passed[0]}/{len(WORK)}",
            "",
            f"{passed[1]}/{len(TARGET_REMOVED)}",
            "0",
            "",
        ],
        summary("the ladder", ladder),
        summary("the ladder with the model", helped),
        summary("the model alone", alone),
    ]
    header = [
        "arm",
        "recovered",
        "wrong writes",
        "false adaptations",
        "runs that asked",
        "same class on repeat",
    ]
    print(f"Model: {model}. The ladder missed {', '.join(hard)}.\n\n{table(header, rows)}")
    for name, side in zip(("model-driven", "replayed"), zip(*costs, strict=True), strict=False):
        print(
            f"A {name} run: {mean(c.seconds for c in side):.1f} s, "
            f"{mean(c.tokens for c in side):.0f} tokens ({len(side)} runs)"
        )
    print(f"A crystallized run: {frozen_seconds(3):.1f} s, and it loads no model code")


if __name__ == "__main__":
    main()
