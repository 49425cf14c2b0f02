"""The gate: four promises, on one lab and one project. It exits 1 unless all of them hold."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import chdir
from pathlib import Path
from typing import Any

import httpx

from research.harness import ROOT
from research.lab import DEFECTS, lab_bench, seeded_pairs
from research.small_project import running_lab

SCENARIO = "scenarios/sharing.py::in_the_browser"
PAIRS = 10


def command(*arguments: object) -> list[Any]:
    line = [sys.executable, "-m", "testdriver_tui", *map(str, arguments), "--json"]
    return list(map(json.loads, subprocess.run(line, stdout=subprocess.PIPE).stdout.splitlines()))


def switch(*mutations: str) -> None:
    httpx.put(f"{os.environ['LAB_URL']}/_lab/mutations", json=mutations).raise_for_status()


def classify(*mutations: str) -> str:
    switch(*mutations)
    return str(command("run", "--no-frozen", SCENARIO)[0]["classification"])


def intent() -> list[bytes]:
    return [
        f.read_bytes()
        for f in sorted(Path().glob("scenarios/**/*"))
        if f.name.endswith((".py", "expected.json"))
    ]


def frozen_test(*mutations: str) -> str:
    switch(*mutations)
    broken_model = {**os.environ, "TESTDRIVER_MODEL": "none:none"}
    pytest = [sys.executable, "-m", "pytest", "-q", "crystallized"]
    return subprocess.run(pytest, env=broken_model, capture_output=True, text=True).stdout


def promises() -> Iterator[tuple[str, bool]]:
    first, before = classify(), intent()
    absorbed = [classify("M01"), classify("M02")] == ["MECHANICAL_ADAPTATION"] * 2
    yield (
        "M01 and M02 are absorbed, with no claim touched",
        first == "BASELINED" and absorbed and intent() == before,
    )

    escalated = classify("M02", "M05") == "BEHAVIOUR_CHANGED"
    command("decide", 1, "defect", "-m", "a revoked person can still read")
    found = len(command("queue", "--findings")) == 1
    yield (
        "M05 is a product finding, and is not adapted to",
        escalated and found and intent() == before,
    )

    stable = [classify("M02") for _ in range(3)] == ["UNCHANGED"] * 3
    for candidate in command("candidates"):
        command("approve", candidate["id"])
    keeps_oracles = "1 passed" in frozen_test("M02") and "cannot_read" in frozen_test("M02", "M05")
    yield (
        "a scenario crystallizes, runs with no model and keeps its oracles",
        stable and keeps_oracles,
    )

    switch()
    cases = [*((name,) for name in DEFECTS), *seeded_pairs(PAIRS, seed=2)]
    with lab_bench() as lab:
        accepted = ["+".join(case) for case in cases if lab.run(case).accepted]
    yield f"false adaptations: {len(accepted)} of {len(cases)} {' '.join(accepted)}", not accepted


def main() -> int:
    held = []
    with (
        tempfile.TemporaryDirectory(prefix="testdriver-gate-") as scratch,
        chdir(scratch),
        running_lab(),
    ):
        shutil.copytree(ROOT / "scenarios", "scenarios", ignore=shutil.ignore_patterns("__*"))
        Path("pyproject.toml").write_text("[tool.testdriver]\neffect_seconds = 1\n")
        for promise, holds in promises():
            print("✓" if holds else "✗", promise, flush=True)
            held.append(holds)
    return int(not all(held))


if __name__ == "__main__":
    sys.exit(main())
