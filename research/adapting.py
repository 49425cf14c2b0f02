"""What adapting costs: each of the lab's drifts, in turn with unchanged runs, on one worker.

One unchanged run is on the app as it was. The other is on the changed app, by the path just found,
so that it includes whatever the change has made slower in the app itself.
"""

import argparse
import sys
from statistics import median

from research.harness import standard_from, table
from research.lab import DRIFT, JOURNEYS, LabBench, lab_bench
from testdriver_lab.catalogue import CATALOGUE

AIM = 1.5
PEERS = ("to the old app", "to the changed app")


def slowdowns(lab: LabBench, mutation: str, rounds: int) -> list[float]:
    """For each of `PEERS`, the median of the rounds' ratios. Empty if the drift is not absorbed."""
    found = lab.scenarios[JOURNEYS[CATALOGUE[mutation].shown_by]]
    ratios = []
    for _ in range(rounds):
        before, adapting = lab.run(()), lab.run((mutation,))
        if not adapting.accepted:
            return []
        after = lab.run((mutation,), standard_from(adapting, found))
        ratios.append([adapting.cost.seconds / run.cost.seconds for run in (before, after)])
    return [median(column) for column in zip(*ratios, strict=True)]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("mutations", nargs="*", default=DRIFT)
    parser.add_argument("--rounds", type=int, default=3)
    options = parser.parse_args()
    with lab_bench() as lab:
        measured = {name: slowdowns(lab, name, options.rounds) for name in options.mutations}
    ratios = {name: pair for name, pair in measured.items() if pair}
    slowest = sorted(ratios, key=lambda name: -max(ratios[name]))[:10]
    rows = [[n, CATALOGUE[n].summary, *(f"{ratio:.2f}" for ratio in ratios[n])] for n in slowest]
    print(table(["slowest", "what changed", *PEERS], rows))
    for peer, column in zip(PEERS, zip(*ratios.values(), strict=True), strict=False):
        within = f"within {AIM} in {sum(ratio <= AIM for ratio in column)}/{len(column)}"
        print(f"Ratio {peer}: median {median(column):.2f}, worst {max(column):.2f}; {within}.")
    return 0


if __name__ == "__main__":
    sys.exit(main())
