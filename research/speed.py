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
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from statistics import median

from research.harness import ROOT, table
from research.small_project import running_lab
from testdriver.project import Project
from testdriver.realize.browser import Chromium
from testdriver.run.events import Event, Provisional, RunFinished
from testdriver.run.tasks.desk import Desk
from testdriver.store.database import Store
from testdriver_tui.app.loop import Loop

OURS = (str(Path(sys.executable).with_name("testdriver")),)
PYTEST = (sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider")
PEER = (*PYTEST, "-p", "no:testdriver", "by_hand.py")
JOURNEY = "scenarios/journey.py"
Timer = Callable[[], float]


def seconds(*command: str, **env: str) -> float:
    began = time.perf_counter()
    done = subprocess.run(
        command, env=os.environ | {"CI": ""} | env, capture_output=True, text=True
    )
    if done.returncode:
        raise SystemExit(f"{' '.join(command)} failed:\n{(done.stdout + done.stderr)[-3000:]}")
    return time.perf_counter() - began


def compare(work: str, ours: Timer, peer: Timer, rounds: int) -> list[object]:
    return _row(work, [(ours(), peer()) for _ in range(rounds)])


def _row(work: str, pairs: list[tuple[float, float]]) -> list[object]:
    ratios = [ours / peer for ours, peer in pairs]
    times = (f"{median(side):.2f} s" for side in zip(*pairs, strict=True))
    spread = f"{min(ratios):.2f} to {max(ratios):.2f}"
    return [work, f"{median(ratios):.2f}", spread, *times, len(pairs)]


async def while_watching(rounds: int) -> list[list[object]]:
    events: asyncio.Queue[Event | None] = asyncio.Queue()
    project = Project.find()

    async def after_saving(file: str, old: str, new: str, kind: type) -> float:
        await asyncio.sleep(3)  # a person's pause, in which the spare worker gets ready
        while not events.empty():
            events.get_nowait()
        text, began = Path(file).read_text(), time.perf_counter()
        Path(file).write_text(text.replace(old, new, 1))
        while not isinstance(await events.get(), kind):
            pass
        took = time.perf_counter() - began
        while loop.doing:
            await events.get()
        return took

    async def beside_the_peer(*edit: str, kind: type) -> list[tuple[float, float]]:
        pairs = []
        for _ in range(rounds):
            ours = await after_saving(edit[0], edit[1], edit[2], kind)
            await asyncio.sleep(3)
            pairs.append((ours, await asyncio.to_thread(seconds, *PEER)))
        return pairs

    with Store(project.private_folder) as store:
        loop = Loop(Desk(project, store), [JOURNEY], events.put_nowait)
        watching = asyncio.create_task(loop.watch())
        await after_saving(JOURNEY, "\n", "\n\n", RunFinished)
        saves = await beside_the_peer(JOURNEY, "\n", "\n\n", kind=RunFinished)
        claim = ("scenarios/sharing_claims.py", "== 200", "== 200 == 200")
        claims = await beside_the_peer(*claim, kind=Provisional)
        loop.close()
        await watching
    return [
        _row("a save to the final class", saves),
        _row("a claim's save to a provisional verdict", claims),
    ]


@contextmanager
def speed_project() -> Iterator[None]:
    with tempfile.TemporaryDirectory(prefix="testdriver-speed-") as scratch:
        os.chdir(scratch)
        shutil.copytree(ROOT / "scenarios", "scenarios", ignore=shutil.ignore_patterns("__*"))
        shutil.copy(ROOT / "research/speed_project/journey.py", "scenarios")
        shutil.copy(ROOT / "research/speed_project/by_hand.py", ".")
        Path("pyproject.toml").touch()
        chromium = Chromium(os.environ.get("TESTDRIVER_BROWSER", ""))
        chromium.get()
        if Path(chromium.origin).exists():  # so that the peer uses the same one
            os.environ["TESTDRIVER_BROWSER"] = chromium.origin
        chromium.close()
        yield
        os.chdir(ROOT)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=7)
    parser.add_argument("--scenarios", type=int, default=50)
    options = parser.parse_args()
    rounds, many = options.rounds, {"JOURNEYS": str(options.scenarios)}

    def run() -> float:
        return seconds(*OURS, "run", JOURNEY)

    def peer() -> float:
        return seconds(*PEER)

    def frozen() -> float:
        return seconds(*PYTEST, "crystallized")

    with speed_project():
        with running_lab():
            for _ in range(3):
                run()
            seconds(*OURS, "candidates")
            seconds(*OURS, "approve", "1")
            rows = [
                compare("`testdriver run`, cold", run, peer, rounds),
                compare("the crystallized test", frozen, peer, rounds),
            ]
            original = Path("scenarios/sharing_claims.py").read_text()
            rows += asyncio.run(while_watching(rounds))
            Path("scenarios/sharing_claims.py").write_text(original)
        # From here each worker starts a lab of its own.
        for baseline in Path("scenarios/__baselines__").glob("journey-0.*"):
            for number in range(1, options.scenarios):
                name = f"journey-{number}"
                text = baseline.read_text().replace("journey-0", name)
                baseline.with_name(baseline.name.replace("journey-0", name)).write_text(text)
        rows.append(
            compare(
                f"{options.scenarios} scenarios, 2 workers",
                lambda: seconds(*PYTEST, "-n2", JOURNEY, **many),
                lambda: seconds(*PEER, "-n2", **many),
                max(rounds // 3, 1),
            )
        )
    print(table(["work", "ratio", "range", "ours", "peer", "rounds"], rows))
    print(f"`testdriver --help`: {median(seconds(*OURS, '--help') for _ in range(15)):.2f} s")


if __name__ == "__main__":
    main()
