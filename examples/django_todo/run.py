"""Five plain Playwright tests of django-todo on PostgreSQL are adopted, and both meet defects.

    python dev.py python -m examples.django_todo.run [FOLDER]

It installs the app, starts a server, and works in FOLDER, or else in one that it then removes.
"""

import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from contextlib import ExitStack, contextmanager
from pathlib import Path

from dev import find_uv
from testdriver import free_port
from testdriver.database.address import connect, url_of
from testdriver.database.loan import borrowed
from testdriver.processes import end_tree, is_listening
from testdriver.realize.browser.chromium import installed_chromium
from tests.kit.databases import postgresql
from tests.kit.project import wait_for

HERE = Path(__file__).parent
DEFECTS = (
    "done_loses_the_due_date",
    "a_comment_has_the_wrong_author",
    "a_delete_takes_other_comments",
    "a_new_list_admits_its_maker_elsewhere",
    "lists_show_due_dates_a_day_early",
)
# Only so that the plain tests find a browser where Playwright's own is not installed.
BROWSER = """import pytest

@pytest.fixture(scope="session")
def browser_type_launch_args():
    return {{"executable_path": {!r}}}
"""


class Example:
    def __init__(self, folder, database):
        self.folder, self.database = folder, database.replace("+psycopg", "")
        self.url = f"http://127.0.0.1:{free_port()}"
        self.python = folder / ".app" / ("Scripts" if os.name == "nt" else "bin") / "python"
        self.env = os.environ | {"TODO_DATABASE_URL": self.database, "CI": ""}
        self.env["TODO_PASSWORD"] = "todo-pw-8812"

    def install(self):
        for part in ("site", "tests"):
            shutil.copytree(HERE / part, self.folder / part, ignore=shutil.ignore_patterns("__*"))
        (self.folder / "pyproject.toml").touch()
        (self.folder / "conftest.py").write_text(BROWSER.format(installed_chromium()))
        uv, needs = [find_uv(), "--quiet"], HERE / "site/requirements.txt"
        subprocess.run([*uv, "venv", "-p", sys.executable, self.folder / ".app"], check=True)
        subprocess.run([*uv, "pip", "install", "-p", self.python, "-r", needs], check=True)

    @contextmanager
    def app(self, change=""):
        command = [
            self.python,
            "site/manage.py",
            self.database,
            self.url.rpartition(":")[2],
            change,
        ]
        with (self.folder / "app.log").open("w") as log:
            env = {"HOME": str(self.folder / ".app")}
            process = subprocess.Popen(command, cwd=self.folder, env=env, stdout=log, stderr=log)
        try:
            wait_for(lambda: is_listening(self.url) or process.poll() is not None)
            assert process.poll() is None, (self.folder / "app.log").read_text()
            yield
        finally:
            end_tree(process.pid)
            process.wait()

    def do(self, module, *arguments):
        command = [sys.executable, "-m", module, *arguments]
        return subprocess.run(
            command, cwd=self.folder, env=self.env, capture_output=True, text=True
        )

    def show(self, *arguments):
        done = self.do("testdriver_tui", *arguments)
        print(f"$ testdriver {arguments[0]}\n{done.stdout}", flush=True)
        assert done.returncode == 0, done.stderr

    def plain(self):
        """How many of the plain tests fail. The database is left as it was."""
        with borrowed(connect(url_of(self.database, self.folder))):
            done = self.do("pytest", "-q", "--tb=no", "--base-url", self.url, "tests")
        assert done.returncode in (0, 1) and " error" not in done.stdout, done.stdout
        return len(re.findall("^FAILED", done.stdout, re.MULTILINE))

    def adopted(self, *options):
        done = self.do("testdriver_tui", "run", "--json", *options)
        results = [json.loads(line) for line in done.stdout.splitlines()]
        assert len(results) == 5, done.stdout + done.stderr
        return results


def main(folder=None):
    with ExitStack() as stack:
        folder = Path(folder or stack.enter_context(tempfile.TemporaryDirectory())).resolve()
        example = Example(folder, stack.enter_context(postgresql()).new_database())
        example.install()
        with example.app():
            assert example.plain() == 0, "the plain tests must pass first"
            example.show("init", "--url", example.url, "--database", example.database)
            example.show("adopt", "tests/test_teamwork.py")
            print((folder / "scenarios/teamwork.py").read_text())
            for expected in ("BASELINED", "UNCHANGED"):
                results = example.adopted()
                print(*(result["classification"] for result in results), flush=True)
                assert all(result["classification"] == expected for result in results), results
        print("\n| change | tests that fail | scenarios that escalate | why |\n|---|---|---|---|")
        for change in (*DEFECTS, "a_comment_is_lost", "redesign"):
            with example.app(change):
                failed = example.plain()
                escalated = [each for each in example.adopted("--frozen") if not each["accepted"]]
            why = escalated[0]["reason"] if escalated else ""
            print(f"| {change} | {failed} | {len(escalated)} | {why} |", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
