"""A project with one quick scenario over HTTP, for experiments that need very many runs."""

import os
import sys
import tempfile
from collections.abc import Iterator
from contextlib import chdir, contextmanager
from pathlib import Path

from testdriver import free_port, serve

FILE = "quick.py"
SCENARIO = """\
import os

import httpx

from testdriver import Action, Actor, Scenario, UseCase, World

lab = httpx.Client(base_url=os.environ["LAB_URL"], verify=False)


class Lab(World):
    base_url = os.environ["LAB_URL"]

    def reset(self):
        lab.post("/contract/reset", json={"users": {}, "documents": {}})

    def record(self):
        rows = [{"id": n, "name": f"row {n}"} for n in range(int(os.environ.get("ROWS", 0)))]
        clock = lab.get("/contract/record").json()["clock"]
        return {"clock": clock, "rows": ["new"] * clock + rows, "odd": os.environ.get("ODD")}


body = {"actor": "", "operation": "wait", "arguments": {"ticks": 1}}
wait = Action("Wait", lambda r: r["clock"], call=lambda s: s.post("/contract/act", json=body))
time = UseCase("Time", provenance="spec")


@time.claim
def has_passed(state):
    assert state.record["clock"] == 1


ann = Actor("ann")
waiting = Scenario(time, world=Lab(), actors=[ann], steps=[ann.does(wait).then(has_passed)])
"""


@contextmanager
def running_lab() -> Iterator[None]:
    """One lab for all the commands that follow, which find it by LAB_URL."""
    url = os.environ["LAB_URL"] = f"http://127.0.0.1:{(port := free_port())}"
    with serve([sys.executable, "-m", "testdriver_lab", "--port", str(port)], url=url):
        yield
    del os.environ["LAB_URL"]


@contextmanager
def small_project() -> Iterator[Path]:
    with tempfile.TemporaryDirectory(prefix="testdriver-small-") as scratch, running_lab():
        root = Path(scratch, "project").resolve()
        root.mkdir()
        (root / "pyproject.toml").touch()
        (root / FILE).write_text(SCENARIO)
        with chdir(root):
            yield root
