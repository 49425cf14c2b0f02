"""A throwaway project, and the real command run on it."""

import json
import os
import shutil
import sqlite3
import subprocess
import sys
import textwrap
import time
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

import psutil
from hatchling.builders.wheel import WheelBuilder

from tests.kit import warm

ROOT = Path(__file__).resolve().parents[2]


@dataclass
class Done:
    status: int
    out: str
    err: str

    @property
    def objects(self):
        return [json.loads(line) for line in self.out.splitlines()]

    @property
    def text(self):
        return self.out + self.err


class Project:
    def __init__(self, root):
        self.root = root
        self.env = {"PYTHONUTF8": "1", "COLUMNS": "200", "CI": "", "OWNER": str(root)}
        self.configure()

    def configure(self, **settings):
        lines = [f"{k} = {json.dumps(v)}\n" for k, v in {"effect_seconds": 1, **settings}.items()]
        self.write("pyproject.toml", "[tool.testdriver]\n" + "".join(lines))

    def write(self, name, text):
        file = self.root / name
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(textwrap.dedent(text), encoding="utf-8")
        return file

    def read(self, name):
        return (self.root / name).read_text(encoding="utf-8")

    def edit(self, name, old, new):
        assert old in self.read(name)
        self.write(name, self.read(name).replace(old, new))

    def start(self, *command, **options):
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "stdin": subprocess.DEVNULL}
        return subprocess.Popen(
            [sys.executable, *map(str, command)],
            cwd=self.root,
            env={**os.environ, **self.env},
            encoding="utf-8",
            **pipes | options,
        )

    def python(self, *command):
        process = self.start(*command)
        out, err = process.communicate(timeout=600)
        return Done(process.returncode, out, err)

    def __call__(self, *arguments, status=0):
        if warm.can_run(env := {**os.environ, **self.env}):
            done = Done(*warm.run(list(map(str, arguments)), self.root, env, 600))
        else:
            done = self.python("-m", "testdriver_tui", *arguments)
        assert "Traceback" not in done.err, done.err
        assert status is None or done.status == status, done.text
        return done

    def run(self, *arguments):
        """The one result of `testdriver run --json`."""
        done = self("run", "--json", *arguments, status=None)
        assert len(done.objects) == 1, done.text
        assert done.status == (0 if done.objects[0]["accepted"] else 1), done.text
        return done.objects[0]

    def classify(self, *arguments):
        return self.run(*arguments)["classification"]

    def pytest(self, *arguments):
        return self.python("-m", "pytest", "-q", "-p", "no:cacheprovider", *arguments)

    def use_wheel(self):
        """From now on its commands import the built wheel, and not the checkout."""
        place = self.root.with_name("site-packages")
        (wheel,) = WheelBuilder(str(ROOT)).build(directory=str(place), versions=["standard"])
        shutil.unpack_archive(wheel, place, "zip")
        self.env["PYTHONPATH"] = str(place)
        assert str(place) in self.python("-c", "import testdriver_lab as it; print(it)").out

    def queue(self):
        return self("queue", "--json").objects

    def sql(self, query):
        with closing(sqlite3.connect(self.root / ".testdriver" / "store.db")) as db, db:
            return db.execute(query).fetchall()

    def baselines(self):
        return {f.name: f.read_bytes() for f in self.root.glob("**/__baselines__/*")}

    def processes(self):
        """Whatever its commands started and is still there, found by what they inherit."""
        found = []
        for process in psutil.process_iter():
            try:
                ours = process.environ().get("OWNER") == str(self.root)
                if ours and process.pid != os.getpid() and process.status() != "zombie":
                    found.append(process)
            except psutil.Error:
                continue
        return found


def wait_for(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "it never came true"
        time.sleep(0.02)
    return result
