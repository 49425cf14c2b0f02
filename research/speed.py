"""Our speed as a ratio of the peer's: the same journey, hand-written in pytest and Playwright.

The two take turns within each round, and the figure is the median of the rounds' ratios.
"""

import argparse
import asyncio
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import chdir, contextmanager
from pathlib import Path
from statistics import median

from research.harness import ROOT, table
from research.small_project import running_lab
from testdriver import free_port, serve
from testdriver.project import Project
from testdriver.realize.browser.chromium import Chromium
from testdriver.run.events import Event, Problem, RunFinished
from testdriver.run.tasks.desk import Desk
from testdriver.store.database import Store
from testdriver_tui.app.loop import Loop

SOURCES = ROOT / "research/speed_project"
OURS = str(Path(sys.executable).with_name("testdriver"))
PYTEST = (sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider")
PEER = (*PYTEST, "-p", "no:testdriver", "by_hand.py")
JOURNEY = "scenarios/journey.py"
Pair = tuple[float, float]  # our seconds, and the peer's


def seconds(*command: str, **env: str) -> float:
    began = time.perf_counter()
    done = subprocess.run(
        command, env=os.environ | {"CI": ""} | env, capture_output=True, text=True
    )
    if done.returncode:
        raise SystemExit(f"{' '.join(command)} failed:\n{(done.stdout + done.stderr)[-3000:]}")
    return time.perf_counter() - began


def row(work: str, bar: float, pairs: list[Pair]) -> list[object]:
    ratios = [ours / peer for ours, peer in pairs]
    times = (f"{median(side):.2f} s" for side in zip(*pairs, strict=True))
    spread = f"{min(ratios):.2f} to {max(ratios):.2f}"
    print(f"{work}: {median(ratios):.2f}", file=sys.stderr)
    return [work, f"{median(ratios):.2f}", bar, spread, *times, len(pairs)]


def beside_the_peer(command: Sequence[str], rounds: int, peer: Sequence[str] = PEER) -> list[Pair]:
    return [(seconds(*command), seconds(*peer)) for _ in range(rounds)]


async def saves(rounds: int) -> list[Pair]:
    events: asyncio.Queue[Event | None] = asyncio.Queue()
    project, file = Project.find(), Path(JOURNEY)

    async def after_saving() -> float:
        began = time.perf_counter()
        file.write_text(f"{file.read_text()}\n")
        while not isinstance(event := await events.get(), RunFinished | Problem):
            pass
        took = time.perf_counter() - began
        if isinstance(event, Problem) or not event.run.accepted:
            raise SystemExit(f"The run after a save was not accepted: {str(event)[:3000]}")
        while loop.doing:
            await events.get()
        await asyncio.sleep(3)  # a person's pause, in which the spare worker gets ready
        return took

    with Store(project.private_folder) as store:
        loop = Loop(Desk(project, store), [JOURNEY], events.put_nowait)
        watching = asyncio.create_task(loop.watch())
        try:
            await asyncio.sleep(1)
            await after_saving()
            return [
                (await after_saving(), await asyncio.to_thread(seconds, *PEER))
                for _ in range(rounds)
            ]
        finally:
            loop.close()
            await watching


def suite(scenarios: int, rounds: int) -> list[Pair]:
    """Each worker starts a lab of its own."""
    for baseline in list(Path("scenarios/__baselines__").glob("journey-0.*")):
        for name in (f"journey-{number}" for number in range(1, scenarios)):
            text = baseline.read_text().replace("journey-0", name)
            baseline.with_name(baseline.name.replace("journey-0", name)).write_text(text)
    many = {"JOURNEYS": str(scenarios)}
    return [
        (seconds(OURS, "run", "-j2", JOURNEY, **many), seconds(*PEER, "-n2", **many))
        for _ in range(rounds)
    ]


@contextmanager
def crowded_project(controls: int) -> Iterator[None]:
    url = os.environ["CROWDED_URL"] = f"http://127.0.0.1:{(port := free_port())}"
    app = [sys.executable, SOURCES / "crowded_app.py", str(port), str(controls)]
    with scratch_project("crowded.py", "crowded_by_hand.py"), serve(app, url=url):
        Path("pyproject.toml").write_text("[tool.testdriver]\nstable_runs = 1000\n")
        yield


@contextmanager
def scratch_project(scenario: str, peer: str) -> Iterator[None]:
    with tempfile.TemporaryDirectory(prefix="testdriver-speed-") as scratch, chdir(scratch):
        Path("scenarios").mkdir()
        shutil.copy(SOURCES / scenario, "scenarios")
        shutil.copy(SOURCES / peer, ".")
        Path("pyproject.toml").touch()
        yield


def use_one_browser() -> None:
    chromium = Chromium(os.environ.get("TESTDRIVER_BROWSER", ""))
    chromium.get()
    if Path(chromium.origin).exists():
        os.environ["TESTDRIVER_BROWSER"] = chromium.origin
    chromium.close()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=5, help="the suite gets a fifth as many")
    parser.add_argument("--scenarios", type=int, default=50)
    options = parser.parse_args()
    rounds, many = options.rounds, options.scenarios
    use_one_browser()

    with scratch_project("journey.py", "by_hand.py"):
        for file in (ROOT / "scenarios").glob("*.py"):
            shutil.copy(file, "scenarios")
        with running_lab():
            for command in (*[("run", JOURNEY)] * 3, ["candidates"]):
                seconds(OURS, *command)
            cold = row("one scenario, cold", 0.95, beside_the_peer([OURS, "run", JOURNEY], rounds))
            save = row("a save to the final class", 0.5, asyncio.run(saves(rounds)))
            seconds(OURS, "approve", "1")
            pairs = beside_the_peer([*PYTEST, "crystallized"], rounds)
            frozen = row("a crystallized test", 1.0, pairs)
        pairs = suite(many, max(rounds // 5, 1))
        whole = row(f"{many} scenarios with `-j 2`, against pytest-xdist", 0.9, pairs)
    with crowded_project(5000):
        seconds(OURS, "run")
        pairs = beside_the_peer([OURS, "run"], min(rounds, 3), [*PEER[:-1], "crowded_by_hand.py"])
        page = row("a page of 5,000 controls, replayed", 1.5, pairs)
    headings = ["work", "ratio", "bar", "range", "ours", "peer", "rounds"]
    print(table(headings, [cold, whole, save, frozen, page]))


if __name__ == "__main__":
    main()
