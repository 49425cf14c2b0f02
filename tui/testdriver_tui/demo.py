"""The demo: the lab's scenarios in a scratch folder, with the lab running beside them."""

import os
import shutil
import sys
import tempfile
from collections.abc import Iterator
from contextlib import chdir, contextmanager
from dataclasses import dataclass, field
from pathlib import Path

import httpx

import testdriver_lab
from testdriver import free_port, serve
from testdriver.project import Project
from testdriver.run.tasks.desk import Desk
from testdriver.store.database import Store

_FILES = ("lab_world.py", "sharing_claims.py", "sharing.py")


@dataclass
class DemoLab:
    url: str
    mutations: list[str] = field(default_factory=list)

    def switch(self, mutations: list[str]) -> None:
        httpx.put(f"{self.url}/_lab/mutations", json=mutations, trust_env=False).raise_for_status()
        self.mutations = mutations


@contextmanager
def open_demo() -> Iterator[tuple[Desk, DemoLab]]:
    package = Path(testdriver_lab.__file__).parent
    # A wheel carries the scenarios inside the lab; a checkout has them at its root.
    source = next(
        f for f in (package / "scenarios", package.parents[1] / "scenarios") if f.is_dir()
    )
    port = free_port()
    url = f"http://127.0.0.1:{port}"
    with tempfile.TemporaryDirectory(
        prefix="testdriver-demo-", ignore_cleanup_errors=True
    ) as scratch:
        root = Path(scratch).resolve()
        (root / "scenarios").mkdir()
        for name in _FILES:
            shutil.copy(source / name, root / "scenarios")
        (root / "pyproject.toml").write_text("[tool.testdriver]\neffect_seconds = 2\n")
        os.environ["LAB_URL"] = url
        project = Project.at(root)
        lab = serve([sys.executable, "-m", "testdriver_lab", "--port", str(port)], url=url)
        with chdir(root), lab, Store(project.private_folder) as store:
            yield Desk(project, store), DemoLab(url)
