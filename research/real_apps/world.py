"""The world of a real app on SQLite: installed and seeded once, then run from a copy.

A recipe is a folder beside this file. Its `app.py` runs in an environment made from its
`requirements.txt`, as `app.py seed` or `app.py PORT`, in the folder that holds the app's data.
"""

import hashlib
import os
import shutil
import sqlite3
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

import httpx

from research.apps import APPS, python_with
from testdriver import Actor, Login, Secret, World, free_port, serve

RECIPES = Path(__file__).parent


class RealApp(World):
    name: str
    database = "db.sqlite"
    queries: Mapping[str, str]  # the record: for each name, the rows of a query
    bookkeeping: Sequence[str] = ()  # what looking or the clock changes; see proxy.py
    restored: Sequence[str] = ()  # files and folders that are watched, and put back too

    def __init__(self) -> None:
        self.base_url = f"http://127.0.0.1:{free_port()}"
        self.channel = httpx.Client(base_url=f"{self.base_url}/_test", trust_env=False)

    def command(self, folder: Path, argument: str) -> list[str | Path]:
        recipe = RECIPES / self.name
        environment = f"{self.name}-{digest_of(recipe / 'requirements.txt')}"
        programs = python_with(environment, ["-r", str(recipe / "requirements.txt")])
        return [*alone_in(folder, programs), programs / "python", "-P", recipe / "app.py", argument]

    def seed(self, folder: Path) -> None:
        subprocess.run(self.command(folder, "seed"), cwd=folder, check=True, stdout=sys.stderr)

    @contextmanager
    def launch(self) -> Iterator[None]:
        self.seeded = APPS / "seeded" / f"{self.name}-{digest_of(RECIPES / self.name / 'app.py')}"
        with tempfile.TemporaryDirectory() as scratch:
            self.folder = folder = Path(scratch)
            if self.seeded.exists():
                shutil.copytree(self.seeded, folder, dirs_exist_ok=True)
            else:
                self.seed(folder)
                shutil.copytree(folder, self.seeded)
            port, front = str(free_port()), self.base_url.rpartition(":")[2]
            proxy = [sys.executable, "-P", RECIPES / "proxy.py", front, port, self.database]
            proxy += ["--bookkeeping", *self.bookkeeping, "--files", *self.restored]
            with (
                serve(self.command(folder, port), url=f"http://127.0.0.1:{port}", cwd=folder),
                serve(proxy, url=self.base_url, cwd=folder),
            ):
                yield

    def reset(self) -> None:
        with (
            connect(self.seeded / self.database) as old,
            connect(self.folder / self.database) as new,
        ):
            old.backup(new)
        for name in self.restored:
            if (self.seeded / name).is_dir():
                shutil.rmtree(self.folder / name)
                shutil.copytree(self.seeded / name, self.folder / name)
            else:
                shutil.copy(self.seeded / name, self.folder / name)
        self.channel.post("reset").raise_for_status()

    def record(self) -> dict[str, Any]:
        with connect(self.folder / self.database) as database:
            return {
                name: sorted(map(list, database.execute(query)), key=str)
                for name, query in self.queries.items()
            }


def alone_in(folder: Path, programs: Path) -> list[str]:
    """With an empty environment, and a HOME of its own."""
    return [
        "env",
        "-i",
        f"HOME={folder}",
        f"PATH={programs}{os.pathsep}{os.defpath}",
        "LANG=C.UTF-8",
    ]


def connect(file: Path) -> closing[sqlite3.Connection]:
    return closing(sqlite3.connect(file, timeout=30))


def digest_of(file: Path) -> str:
    return hashlib.sha256(file.read_bytes()).hexdigest()[:8]


def person(name: str, page: str) -> Actor:
    return Actor(name, login=Login(page, username=name, password=Secret(f"pw-{name}-123")))
