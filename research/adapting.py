"""What adapting costs: each of the lab's drifts, in turn with an unchanged run, on one worker."""

import argparse
import sys
from statistics import median

from research.harness import table
from research.lab import DRIFT, LabBench, lab_bench
from testdriver_lab.catalogue import CATALOGUE

AIM = 1.5


def slowdown(lab: LabBench, mutation: str, rounds: int) -> float | None:
    """The median of the rounds' ratios. `None` where the drift is not absorbed."""
    ratios = []
    for _ in range(rounds):
        unchanged, adapting = lab.run(()), lab.run((mutation,))
        if not adapting.accepted:
            return None
        ratios.append(adapting.cost.seconds / unchanged.cost.seconds)
    return median(ratios)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("mutations", nargs="*", default=DRIFT)
    parser.add_argument("--rounds", type=int, default=3)
    options = parser.parse_args()
    with lab_bench() as lab:
        measured = {name: slowdown(lab, name, options.rounds) for name in options.mutations}
    ratios = {name: ratio for name, ratio in measured.items() if ratio}
    slowest = sorted(ratios, key=ratios.__getitem__, reverse=True)[:10]
    rows = [[name, CATALOGUE[name].summary, f"{ratios[name]:.2f}"] for name in slowest]
    print(table(["slowest", "what changed", "ratio"], rows))
    within = sum(ratio <= AIM for ratio in ratios.values())
    print(f"Median {median(ratios.values()):.2f}; within {AIM} in {within}/{len(ratios)}.")
    return 0


if __name__ == "__main__":
    sys.exit(main())
