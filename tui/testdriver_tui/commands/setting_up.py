"""`init` and `restore`."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING

import click

if TYPE_CHECKING:
    from testdriver.project import Project

_FIRST_SCENARIO = Path(__file__).parents[1] / "first_scenario.py.txt"


@click.command()
@click.option("--url", "--base-url", "url", metavar="URL", help="Where your app answers.")
@click.option("--database", metavar="URL", help="Its database, or the path of an SQLite file.")
@click.option("--remote-database", is_flag=True, help="Allow one that is on another machine.")
def init(url: str | None, database: str | None, remote_database: bool) -> None:
    """Write a world for your app and its database, or else a first scenario for the lab."""
    from testdriver.project import Project

    project = Project.find()
    if sys.stdin.isatty() and sys.stdout.isatty():
        ask = "Your app's address" + ("" if database else " (none, to try the bundled lab)")
        url = url or click.prompt(ask, default=None if database else "", show_default=False)
        database = database or (url and click.prompt("Its database (a URL, or an SQLite file)"))
    if url and database:
        _for_own_app(project, url, database, remote_database)
    elif url or database:
        raise click.UsageError("Give both --url and --database, or neither to try the lab.")
    else:
        _for_the_lab(project)


@click.command()
@click.option("--keep", is_flag=True, help="Keep the database as it is now, and drop the copy.")
@click.option("--world", metavar="FILE::NAME", help="Only this one.")
def restore(keep: bool, world: str | None) -> None:
    """Put back what a database held before a run that was cut off."""
    from testdriver import DatabaseWorld
    from testdriver.project import Project
    from testdriver.run.collect.worlds import the_world, worlds
    from testdriver_tui.output import say

    project = Project.find()
    found = [each.world for each in ([the_world(world, project)] if world else worlds(project))]
    databases = {w._shared: w for w in found if isinstance(w, DatabaseWorld) and w._shared}
    if not databases:
        raise click.ClickException("No DatabaseWorld is made at the top of a file of this project.")
    for name, each in databases.items():
        done = "is kept as it is" if keep else "holds again what it held"
        say(f"{name} {done if each._restore(keep=keep) else 'has nothing to put back'}.")


def _for_the_lab(project: "Project") -> None:
    from testdriver.files import write_atomically
    from testdriver.run.collect.worlds import scenarios_folder
    from testdriver_tui.output import say

    file = scenarios_folder(project) / "first.py"
    if file.exists():
        say(f"{project.relative(file)} is already there, and was left as it is.")
        return
    write_atomically(file, _FIRST_SCENARIO.read_text(encoding="utf-8"))
    say(f"Wrote {project.relative(file)}.")
    say(
        "Next: `testdriver run` runs it against the bundled lab. For your own app: "
        "`testdriver init --url URL --database URL`.",
        style="dim",
    )


def _for_own_app(project: "Project", url: str, database: str, is_remote: bool) -> None:
    from testdriver.adopt.starting import start
    from testdriver_tui.output import say

    for line in start(project, url, database, is_remote=is_remote):
        say(line)
    say(
        "Next: `testdriver adopt tests/test_x.py` writes scenarios from your Playwright tests. "
        "docs/tutorial.md also shows how to write one.",
        style="dim",
    )
