"""Kills a process during runs, rulings, approvals and migrations, and inspects what is left.

Each kill is a SIGKILL at a seeded line of the code that writes. It needs fork, so not Windows.
"""

import argparse
import os
import random
import shutil
import signal
import sqlite3
import subprocess
import sys
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from research.small_project import FILE, small_project
from testdriver.crystallize.header import crystallized
from testdriver.processes import end_group
from testdriver.project import Project
from testdriver.review.baselines import committed_baselines
from testdriver.run.collect.collecting import collect
from testdriver.run.engine import run_one
from testdriver.run.equipment import Equipment
from testdriver.run.events import ignore
from testdriver.run.runner import Options, Runner
from testdriver.run.tasks.desk import Desk
from testdriver.store.database import Store

WRITERS = ("/store/", "/files.py", "/engine.py", "/review/", "/candidates.py", "/migrations.py")


def run(desk: Desk) -> None:
    with Equipment(desk.project) as equipment:
        (found,) = collect(desk.project, [FILE]).scenarios
        run_one(Runner(equipment), desk.store, found, Options(), ignore)


WORK: dict[str, Callable[[Desk], object]] = {
    "migration": lambda desk: None,
    "run": run,
    "approval": lambda desk: desk.approve(1),
    "ruling": lambda desk: desk.decide(1, "intended", "as planned"),
    "undo": lambda desk: list(desk.undo()),
}


@contextmanager
def open_desk(root: Path) -> Iterator[Desk]:
    with Store(root / ".testdriver") as store:
        yield Desk(Project.at(root), store)


def prepare(root: Path) -> dict[str, Path]:
    """A copy of the project as it is before each kind of work."""

    def command(*arguments: str, **env: str) -> None:
        line = [sys.executable, "-m", "testdriver_tui", *arguments]
        subprocess.run(line, env=os.environ | {"CI": ""} | env, stdout=subprocess.DEVNULL)

    def keep(kind: str) -> Path:
        return Path(shutil.copytree(root, root.with_name(kind)))

    before = {"migration": keep("migration")}
    command("queue")
    before["run"] = keep("run")
    for name in ("run", "run", "run", "candidates"):
        command(name)
    before["approval"] = keep("approval")
    command("run", ODD="1")
    before["ruling"] = keep("ruling")
    command("decide", "1", "intended", "-m", "as planned")
    return before | {"undo": keep("undo")}


def attempt(kind: str, root: Path, fatal_line: int) -> tuple[bool, int]:
    """Whether the work was acknowledged, and how many lines ran if it was not killed."""
    reader, writer = os.pipe()
    if child := os.fork():
        os.close(writer)
        os.waitpid(child, 0)
        end_group(child)
        with os.fdopen(reader) as pipe:
            said = pipe.read().split()
        return bool(said), int(said[1]) if said[1:] else 0
    lines = 0

    def trace(frame: Any, *_: object) -> Any:
        nonlocal lines
        if not any(part in frame.f_code.co_filename for part in WRITERS):
            return None
        if (lines := lines + 1) == fatal_line:
            os.kill(os.getpid(), signal.SIGKILL)
        return trace

    try:
        os.setsid()
        os.chdir(root)
        sys.settrace(trace)
        with open_desk(root) as desk:
            WORK[kind](desk)
            os.write(writer, b"done ")
        os.write(writer, str(lines).encode())
    finally:
        os._exit(0)


def damage(kind: str, root: Path, acknowledged: bool) -> Iterator[str]:
    with open_desk(root) as desk:
        with closing(sqlite3.connect(desk.store.file)) as db:
            if db.execute("PRAGMA integrity_check").fetchall() != [("ok",)]:
                yield "a damaged store"
        runs = [desk.history.get(row["id"]) for row in desk.store.rows("SELECT id FROM runs")]
        if len(runs) != len(desk.store.rows("SELECT 1 FROM usage WHERE event = 'ran'")):
            yield "a torn run"
        files = committed_baselines(desk.project).values()
        signed = [expected.rulings for each in files if (expected := each.expected())]
        for each in files:
            each.paths(), each.lineage()
        tests = crystallized(root)
        if len(tests) != len(list(root.glob("crystallized/*.py"))) or any(
            h.edited for _, h in tests.values()
        ):
            yield "half a test"
        if bool(desk.queue.rulings(1)) != any(signed):
            yield "a ruling and its baseline that disagree"
        kept = {
            "migration": lambda: True,
            "run": lambda: runs and signed,
            "approval": lambda: tests and desk.candidates.get(1).status == "approved",
            "ruling": lambda: desk.queue.rulings(1) and not desk.queue.open(),
            "undo": lambda: desk.queue.open(),
        }
        if acknowledged and not kept[kind]():
            yield f"an acknowledged {kind} was lost"


def campaign(kills: int, seed: int) -> tuple[Counter[str], list[str]]:
    dice, tally, found = random.Random(seed), Counter[str](), []
    with small_project() as root:
        before = prepare(root)

        def trial(kind: str, line: int) -> int:
            copy = Path(shutil.copytree(before[kind], root.with_name("trial")))
            acknowledged, lines = attempt(kind, copy, line)
            found.extend(
                f"{kind}, line {line}: {what}" for what in damage(kind, copy, acknowledged)
            )
            tally.update([kind, *["after acknowledging"] * acknowledged] if not lines else [])
            shutil.rmtree(copy)
            return lines

        lengths = {kind: trial(kind, 0) for kind in WORK}
        assert all(lengths.values()), f"some work fails without any kill: {lengths}"
        while sum(tally[kind] for kind in WORK) < kills:
            kind = dice.choice(list(WORK))
            late = lengths[kind] - int(dice.expovariate(1 / 30))  # where the commits are
            trial(kind, max(dice.choice([late, dice.randint(1, lengths[kind])]), 1))
    return tally, found


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kills", type=int, default=1000)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    tally, found = campaign(options.kills, options.seed)
    print(*found, f"Kills: {dict(tally)}. Faults found: {len(found)}.", sep="\n")
    return int(bool(found))


if __name__ == "__main__":
    sys.exit(main())
