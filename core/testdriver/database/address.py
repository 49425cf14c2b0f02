"""Where a database is, whether that is this machine, and which code speaks to it."""

import ipaddress
import os
import socket
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import unquote

from sqlalchemy import URL, make_url
from sqlalchemy.exc import ArgumentError

from testdriver.errors import TestdriverError
from testdriver.evidence.redaction import keep_secret
from testdriver.intent.actor import revealed

if TYPE_CHECKING:
    from testdriver.database.backend import Database

_EXAMPLES = '"sqlite:///app.db" or "postgresql://user:password@localhost/app"'
_DRIVERS = {
    "sqlite": "sqlite+pysqlite",
    "postgres": "postgresql+psycopg",
    "postgresql": "postgresql+psycopg",
    "postgis": "postgresql+psycopg",
    "mysql": "mysql+pymysql",
    "mariadb": "mysql+pymysql",
}
_BACKENDS = {  # the module, which is also the extra's name, and its class
    "sqlite": ("sqlite", "SQLite"),
    "postgresql": ("postgresql", "PostgreSQL"),
    "mysql": ("mariadb", "MariaDB"),
}


def url_of(database: object, root: Path) -> URL:
    """With our own driver, whichever the app uses. An SQLite file is taken from `root`."""
    given = revealed(database)
    if isinstance(given, Path):
        given = URL.create("sqlite", database=str(given))
    try:
        url = make_url(given)
    except (ArgumentError, ValueError):  # the text is not shown: it may hold a password
        raise TestdriverError(f"database must be a URL like {_EXAMPLES}.") from None
    for password in (url.password, *url.normalized_query.get("password", ())):
        if password and password not in (url.username, url.database, url.get_backend_name()):
            keep_secret(password)
    if "@" in (url.host or ""):
        raise TestdriverError("In the URL of the database, write the password's @ as %40.")
    if url.get_backend_name() not in _DRIVERS:
        raise TestdriverError(
            f"DatabaseWorld knows SQLite, PostgreSQL and MariaDB, not {url.get_backend_name()!r}. "
            "Subclass World, with a reset() and a record() of your own."
        )
    url = url.set(drivername=_DRIVERS[url.get_backend_name()])
    if url.get_backend_name() != "sqlite":
        return url
    name = url.database or ""
    name = unquote(name.removeprefix("file:")) if "uri" in url.query else name
    if name in ("", ":memory:") or url.query.get("mode") == "memory":
        raise TestdriverError(
            "database must name a file, since another process's memory cannot be read: "
            '"sqlite:///app.db", with three slashes.'
        )
    return URL.create(url.drivername, database=str((root / Path(name).expanduser()).resolve()))


def shown(url: URL) -> str:
    """Also its identity: no user, no password and no options."""
    if url.get_backend_name() == "sqlite":
        return str(url.database)
    hosts = ",".join("localhost" if _is_here(host) else host for host in _hosts(url))
    port = url.port or "".join(url.normalized_query.get("port", ()))
    place = f"{hosts or 'localhost'}{f':{port}' if port else ''}"
    return f"{url.get_backend_name()}://{place}/{url.database or ''}"


def require_this_machine(url: URL, remedy: str) -> None:
    """By its name alone: nothing is looked up, and nothing is connected to."""
    if elsewhere := [host for host in _hosts(url) if not _is_here(host)]:
        raise TestdriverError(
            f"The database is at {elsewhere[0]}, which is not this machine. A run undoes all that "
            f"is written there while it lasts, by anyone. If it is for tests alone, {remedy}."
        )


def connect(url: URL) -> "Database":
    module, name = _BACKENDS[url.get_backend_name()]
    if module != "sqlite" and not find_spec(url.get_driver_name()):
        raise TestdriverError(
            f"{name} needs the driver {url.get_driver_name()}. "
            f'Install testdriver with its extra: pip install ".[{module}]"'
        )
    database: Database = getattr(import_module(f"testdriver.database.{module}"), name)(url)
    return database


def _hosts(url: URL) -> list[str]:
    """Every place that the driver may go to. Options and the environment can name them too."""
    query = url.normalized_query
    hosts = [*filter(None, [url.host]), *query.get("host", ())]
    files = [*query.get("read_default_file", ()), *query.get("service", ())]
    if url.get_backend_name() == "postgresql":
        hosts = hosts or [os.environ.get("PGHOST", "")]
        hosts += query.get("hostaddr", [os.environ.get("PGHOSTADDR", "")])
        files += filter(None, [os.environ.get("PGSERVICE")])
    named = [host for each in hosts for host in each.split(",") if host]
    return [*named, *(f"the host that {file!r} names" for file in files)]


def _is_here(host: str) -> bool:
    name = host.rpartition(":")[0] if host.count(":") == 1 else host
    try:
        address = ipaddress.ip_address(name.strip("[]"))
    except ValueError:
        is_socket = host.startswith(("/", "@"))
        return is_socket or name.lower() in ("localhost", socket.gethostname().lower())
    return address.is_loopback or address.is_unspecified
