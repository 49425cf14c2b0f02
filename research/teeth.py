"""Each defect of the catalogue, against a scenario and against the test crystallized from it.

`cost` instead compares the time of one run by each rung with that of the crystallized test.
"""

import os
import runpy
import subprocess
import sys
import time
from statistics import median

from research.harness import FIRST_RUN, ROOT, table
from research.lab import DEFECTS, JOURNEYS, lab_bench
from testdriver.run.equipment import close_shared
from testdriver_lab.catalogue import CATALOGUE


def frozen_fails(journey: str, mutations: str) -> bool:
    test = ROOT / "crystallized" / f"test_sharing_{journey}.py"
    command = [sys.executable, "-m", "pytest", "-q", "-n0", str(test)]
    done = subprocess.run(
        command, env=os.environ | {"LAB_MUTATIONS": mutations}, capture_output=True
    )
    return done.returncode == 1


def frozen_seconds(rounds: int) -> float:
    """With the browser and the app already started, as they are for the ancestor's runs."""
    name = "test_sharing_in_the_browser"
    test, seconds = runpy.run_path(str(ROOT / "crystallized" / f"{name}.py"))[name], []
    for _ in range(rounds + 1):
        began = time.perf_counter()
        test()
        seconds.append(time.perf_counter() - began)
    close_shared()
    return median(seconds[1:])


def cost(rounds: int = 9) -> str:
    rungs = {"replay": ((), None), "relocate": (("M03",), None), "discover": ((), FIRST_RUN)}
    with lab_bench() as lab:
        runs = {rung: [lab.run(*how) for _ in range(rounds)] for rung, how in rungs.items()}
    frozen = frozen_seconds(rounds)
    seconds = {rung: median(run.cost.seconds for run in same) for rung, same in runs.items()}
    rows = [[rung, f"{took:.2f} s", f"{frozen / took:.2f}"] for rung, took in seconds.items()]
    return table(["the ancestor's rung", "a run", "the crystallized test's ratio to it"], rows)


def main() -> int:
    if sys.argv[1:] == ["cost"]:
        print(cost())
        return 0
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
