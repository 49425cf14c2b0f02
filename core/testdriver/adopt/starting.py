"""A project's first world, from the address of its app and that of its database."""

import json
import os
import re
import tomllib
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

from sqlalchemy import URL, make_url

from testdriver.database.address import connect, require_this_machine, url_of
from testdriver.database.world import DatabaseWorld
from testdriver.errors import TestdriverError
from testdriver.files import read_text, walk, write_atomically
from testdriver.intent.world import check_base_url
from testdriver.processes import is_listening
from testdriver.project import Project
from testdriver.run.collect.worlds import scenarios_folder

_SOURCE = re.compile(
    r"\.(py|html?|jinja2?|j2|m?[jt]sx?|vue|svelte|s?css|e?rb|go|tmpl|java|kt|cs|cshtml|php|twig"
    r"|ex|heex|rs)"
)
_NOT_THE_APP = re.compile(r"tests?|e2e|docs?|dist|target|vendor|media|uploads|instance|test[_-].*")
_VARIABLE = "APP_DATABASE_URL"


def start(project: Project, url: str, database: str, *, is_remote: bool) -> Iterator[str]:
    """Yields what there is to say. Both addresses are checked before anything is written."""
    file = scenarios_folder(project) / "world.py"
    if file.exists():
        raise TestdriverError(f"{project.relative(file)} is already there. Edit it, or remove it.")
    url = (url if "://" in url else f"http://{url}").rstrip("/")
    address = url_of(database if "://" in database else Path(database).absolute(), Path.cwd())
    if not is_remote:
        require_this_machine(address, "add --remote-database")
    check_base_url(DatabaseWorld(url, address, remote_database=True))
    with closing(connect(address)) as opened, opened.explaining("read"):
        tables = sum(not table.is_view for table in opened.tables())
    variable = _variable_for(database, address)
    write_atomically(
        file, _world(url, _as_written(database, address, project), variable, is_remote)
    )
    yield f"Wrote {project.relative(file)}. {opened.name} has {tables} table{'s' * (tables != 1)}."
    yield from _set_watch(project)
    if variable and variable not in os.environ:
        yield f"The URL holds a password, so it is not in the file. Set {variable} to it."
    if not is_listening(url):
        yield f"Nothing answers at {url} yet. Start the app, or give the world a launch()."


def _variable_for(database: str, address: URL) -> str:
    if not (address.password or "password" in address.query):
        return ""
    return next((name for name, value in os.environ.items() if value == database), _VARIABLE)


def _as_written(database: str, address: URL, project: Project) -> str:
    if address.get_backend_name() != "sqlite":
        return make_url(database).render_as_string()
    file = Path(str(address.database))
    path = project.relative(file) if file.is_relative_to(project.root) else file.as_posix()
    return f"sqlite:///{path.replace('%', '%25').replace('?', '%3F')}"


def _world(url: str, database: str, variable: str, is_remote: bool) -> str:
    source = f"os.environ[{_quoted(variable)}]" if variable else _quoted(database)
    lines = [
        *(["import os", ""] if variable else []),
        "from testdriver import DatabaseWorld",
        "",
        "",
        "class App(DatabaseWorld):",
        f"    base_url = {_quoted(url)}",
        f"    database = {source}",
        *(["    remote_database = True"] if is_remote else []),
        "    # True lets a search try a plan that it is unsure of, without asking you. Only for an",
        "    # app whose mail, files and settings do not matter: a reset does not undo those.",
        "    disposable = False",
    ]
    return "\n".join(lines) + "\n"


def _set_watch(project: Project) -> Iterator[str]:
    watched = [] if project.settings.watch else _sources(project)
    if not watched:
        return
    file = project.root / "pyproject.toml"
    old = read_text(file) if file.exists() else ""
    line = f"watch = [{', '.join(map(_quoted, watched))}]\n"
    new, is_there = re.subn(
        r"(?m)^\[tool\.testdriver\].*\n?", lambda m: f"{m[0].rstrip()}\n{line}", old
    )
    new = new if is_there else f"{old.rstrip()}\n\n[tool.testdriver]\n{line}".lstrip()
    try:
        tomllib.loads(new)
    except tomllib.TOMLDecodeError:  # its settings are written in another way
        yield f"To rerun when the app changes, set under [tool.testdriver]: {line.strip()}"
        return
    is_crlf = file.exists() and b"\r\n" in file.read_bytes()
    write_atomically(file, new.replace("\n", "\r\n") if is_crlf else new)
    yield f"Set {line.strip()} in pyproject.toml: saving there reruns the scenarios."


def _sources(project: Project) -> list[str]:
    """The files and folders at the top that hold the app's code."""
    tops = {
        (folder / name).relative_to(project.root).parts[0]
        for folder, names in walk(project.root)
        if not folder.is_relative_to(scenarios_folder(project))
        for name in names
        if _SOURCE.fullmatch(Path(name).suffix)
    }
    return sorted(top for top in tops if not _NOT_THE_APP.fullmatch(top) and top != "conftest.py")


def _quoted(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)
