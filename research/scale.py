"""How the product grows: with the store, the record, the page, bad verifiers and many reruns."""

import argparse
import os
import pathlib
import sqlite3
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import closing
from statistics import median, quantiles

import psutil

from research.harness import Bench, bench
from research.small_project import FILE, SCENARIO, small_project
from research.speed import OURS, crowded_project, seconds
from research.terminal import Terminal
from testdriver.run.events import Event, StageFinished
from testdriver.run.runner import Options, Runner

BAD_VERIFIERS = """
@time.claim
def spins(state):
    while True:
        pass

@time.claim
def dies(state):
    os._exit(1)

@time.claim
def raises(state):
    raise KeyError

again = Action("Wait again", lambda r: True, call=wait.call, idempotent=True)
steps = [ann.does(again)] * 20
bad = ann.does(wait).then(has_passed, spins, dies, raises)
judged = Scenario(time, world=Lab(), actors=[ann], steps=[bad, *steps])
unjudged = Scenario(time, world=Lab(), actors=[ann], steps=[ann.does(wait), *steps])
"""


def command(*arguments: str, **env: str) -> tuple[float, float]:
    """Seconds, and peak megabytes."""
    began, line = time.perf_counter(), [sys.executable, "-m", "testdriver_tui", *arguments]
    process = subprocess.Popen(line, env=os.environ | {"CI": ""} | env, stdout=subprocess.DEVNULL)
    peak = os.wait4(process.pid, 0)[2].ru_maxrss / 1024
    return time.perf_counter() - began, peak


def big_store(root: pathlib.Path) -> Iterator[str]:
    command("run")
    command("run", ODD="1")
    numbers = "WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 100000)"
    with closing(sqlite3.connect(root / ".testdriver/store.db")) as db, db:
        db.executescript(f"""
            {numbers} INSERT INTO runs SELECT NULL, 'r' || i, 'many.py::s' || (i % 200), file,
                started, classification, reason, fingerprint, path_key, app_version, seconds, 0
                FROM n, runs WHERE seq = 2;
            INSERT INTO evidence SELECT id, (SELECT body FROM evidence WHERE rowid = 2)
                FROM runs WHERE seq > 2;
            INSERT INTO escalations SELECT NULL, scenario, classification, reason, id, seq % 50, id,
                fingerprint, '', started, 1, 'open', 1, '', ''
                FROM runs WHERE seq BETWEEN 3 AND 1001;
        """)
    paints, keys, quits = [], [], []
    for _ in range(5):
        began = time.perf_counter()
        with Terminal(cwd=root, env={"ODD": "1"}) as terminal:
            while b"Queue (1000)" not in terminal.unparsed:
                terminal.read(5)
            paints.append(time.perf_counter() - began)
            terminal.wait_for("BEHAVIOUR_CHANGED  quick")
            while terminal.read(2):
                pass
            keys += [until_drawn(terminal, key) for key in "2" + "j" * 40]
            memory = psutil.Process(terminal.process.pid).memory_info().rss / 1e6
            began = time.perf_counter()
            terminal.type("q")
            while terminal.process.poll() is None:
                terminal.read(0.01)
            quits.append(time.perf_counter() - began)
    yield (
        f"100,000 runs and 1,000 open escalations: first paint {median(paints):.2f} s, a key "
        f"{quantiles(keys, n=20)[-1] * 1000:.0f} ms at the 95th percentile of {len(keys)}, "
        f"{memory:.0f} MB, quitting {median(quits):.2f} s."
    )


def until_drawn(terminal: Terminal, key: str) -> float:
    """From the key to the last output that it causes."""
    began = time.perf_counter()
    terminal.type(key)
    terminal.read(5)
    drawn = time.perf_counter()
    while terminal.read(0.15):
        drawn = time.perf_counter()
    return drawn - began


def big_record(root: pathlib.Path) -> Iterator[str]:
    for rows in 0, 10_000, 100_000:
        for baseline in root.glob("__baselines__/*"):
            baseline.unlink()
        command("run", ROWS=str(rows))
        took, peak = command("run", ROWS=str(rows))
        yield f"A record of {rows:,} rows: {took:.1f} s, {peak:.0f} MB."


def big_page() -> Iterator[str]:
    for controls in 500, 5000:
        with crowded_project(controls):
            first, later = (seconds(OURS, "run") for _ in range(2))
        yield (
            f"Three actions among {controls:,} controls: {first:.1f} s to discover and reproduce, "
            f"{later:.1f} s to replay."
        )


def bad_verifiers(at: Bench) -> Iterator[str]:
    (at.project.root / FILE).write_text(SCENARIO + BAD_VERIFIERS)
    scenarios = at.load(FILE)

    def acting(name: str) -> float:
        moments: list[float] = []

        def note(event: Event) -> None:
            moments.extend([time.perf_counter()] * isinstance(event, StageFinished))

        Runner(at.equipment).run(scenarios[name], Options(), note)
        return moments[-1] - moments[0]

    ratios = [acting("judged") / acting("unjudged") for _ in range(5)]
    yield f"21 steps beside three bad verifiers: {median(ratios):.2f} times as long as with none."


def many_reruns(root: pathlib.Path, reruns: int) -> Iterator[str]:
    (root / "pyproject.toml").write_text("[tool.testdriver]\nstable_runs = 100000\n")
    with (
        Terminal(cwd=root) as terminal,
        closing(sqlite3.connect(root / ".testdriver/store.db")) as db,
    ):
        app = psutil.Process(terminal.process.pid)
        terminal.wait_for("UNCHANGED")
        for number in range(1, reruns + 1):
            (before,) = db.execute("SELECT count(*) FROM runs").fetchone()
            (root / FILE).write_text(f"{SCENARIO}# {number}\n")
            while db.execute("SELECT count(*) FROM runs").fetchone() == (before,):
                terminal.read(0.02)
            if number in (reruns // 10, reruns // 2, reruns):
                while terminal.read(3):
                    pass
                family = len(app.children(recursive=True)) + 1
                memory = app.memory_info().rss / 1e6
                yield f"After {number} reruns: {memory:.0f} MB, {family} processes."


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--reruns", type=int, default=500)
    parser.add_argument("parts", nargs="*", default=["store", "sizes", "reruns"])
    options = parser.parse_args()
    for part in options.parts:
        with small_project() as root:
            if part == "store":
                print(*big_store(root), sep="\n", flush=True)
            elif part == "sizes":
                print(*big_record(root), *big_page(), sep="\n", flush=True)
                with bench(verifier_seconds=2) as at:
                    print(*bad_verifiers(at), sep="\n", flush=True)
            else:
                command("run")
                print(*many_reruns(root, options.reruns), sep="\n", flush=True)


if __name__ == "__main__":
    main()
