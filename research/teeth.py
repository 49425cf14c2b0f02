"""Each defect of the catalogue, against a scenario and against the test crystallized from it."""

import os
import subprocess
import sys

from research.harness import ROOT, table
from research.lab import DEFECTS, JOURNEYS, lab_bench
from testdriver_lab.catalogue import CATALOGUE


def frozen_fails(journey: str, mutations: str) -> bool:
    test = ROOT / "crystallized" / f"test_sharing_{journey}.py"
    command = [sys.executable, "-m", "pytest", "-q", "-n0", str(test)]
    done = subprocess.run(
        command, env=os.environ | {"LAB_MUTATIONS": mutations}, capture_output=True
    )
    return done.returncode == 1


def main() -> int:
    if any(frozen_fails(journey, "") for journey in JOURNEYS.values()):
        sys.exit("The crystallized tests must pass on the clean lab first.")
    with lab_bench() as lab:
        ancestor = {name: not lab.run((name,)).accepted for name in DEFECTS}
    frozen = {name: frozen_fails(JOURNEYS[CATALOGUE[name].shown_by], name) for name in DEFECTS}
    rows = [[name, ancestor[name], frozen[name]] for name in DEFECTS]
    rows.append(["all", *(f"{sum(side.values())}/{len(side)}" for side in (ancestor, frozen))])
    print(table(["defect", "the ancestor catches it", "the crystallized test does"], rows))
    return int(any(ancestor[name] and not frozen[name] for name in DEFECTS))


if __name__ == "__main__":
    sys.exit(main())
