"""A world that needs only the app's address and its database.

SQLAlchemy takes 0.3 s to import, so all that needs it is imported once such a world is made.
"""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

from testdriver.errors import TestdriverError, did_you_mean
from testdriver.files import read_text
from testdriver.intent.actor import Secret
from testdriver.intent.world import World, overrides
from testdriver.project import Project

if TYPE_CHECKING:
    from sqlalchemy import URL

    from testdriver.database.turn import Seed, Turn


class DatabaseWorld(World):
    """Each run begins with what the database holds, plus the seed. Afterwards it holds that again.

    Subclass it, or give the same names as arguments.
    """

    database: "str | Path | Secret | URL"
    seed: Any = None  # a function, with or without an SQLAlchemy connection, SQL, or a .sql file
    tables: Sequence[str] = ()
    leave_out: Sequence[str] = ()
    remote_database: bool = False

    _addresses = ("database", "remote_database")
    _turn: "Turn | None" = None

    def __init__(self, base_url: str | None = None, database: object = None, **members: Any):
        known = [name for name in dir(self) if not name.startswith("_")]
        for name in members.keys() - known:
            raise TestdriverError(f"DatabaseWorld has no {name}=.{did_you_mean(name, known)}")
        given = {"base_url": base_url, "database": database}
        vars(self).update({name: v for name, v in given.items() if v is not None}, **members)
        for name in ("tables", "leave_out"):
            if isinstance(getattr(self, name), str):
                raise TestdriverError(f"{type(self).__name__}.{name} is a list: write [...].")
        comes_later = overrides(self, "launch") or type(self).__init__ is not DatabaseWorld.__init__
        is_known = isinstance(vars(self).get("database", getattr(type(self), "database", 0)), str)
        if is_known or not comes_later:
            self._url()  # from here on, its password is a secret

    def reset(self) -> None:
        if self._turn:  # outside a run, the database is as its owner left it
            self._turn.reset()

    def record(self) -> Any:
        with self._in_use() as turn:
            return turn.record()

    @property
    def _shared(self) -> str | None:
        from testdriver.database.address import shown

        try:
            return shown(self._url())
        except TestdriverError:  # it is yet to be launched
            return None

    @contextmanager
    def _in_use(self) -> Iterator["Turn"]:
        from testdriver.database.turn import turn_on

        if self._turn:
            yield self._turn
            return
        scope = {"picked": self.tables, "left_out": self.leave_out, "masks": self.ignore}
        try:
            with turn_on(self._url(), self._seed(), **scope) as self._turn:
                yield self._turn
        finally:
            self._turn = None

    def _restore(self, *, keep: bool) -> bool:
        from testdriver.database.address import connect
        from testdriver.database.loan import restore

        return restore(connect(self._url()), keep=keep)

    def _set_aside(self, before: Any, after: Any) -> Iterable[str]:
        return self._turn.set_aside(before, after) if self._turn else ()

    def _declared(self) -> dict[str, Any]:
        return {"seed": self._seed(), "tables": set(self.tables), "leave_out": set(self.leave_out)}

    def _url(self) -> "URL":
        from testdriver.database.address import require_this_machine, url_of

        name = type(self).__name__
        if getattr(self, "database", None) is None:
            raise TestdriverError(f'{name} needs a database, such as "sqlite:///app.db".')
        url = url_of(self.database, Project.find().root)
        if not self.remote_database:
            require_this_machine(url, f"give {name} remote_database = True")
        return url

    def _seed(self) -> "Seed":
        seed: Seed = self.seed
        if isinstance(seed, Path) or (isinstance(seed, str) and seed.endswith(".sql")):
            return read_text(Project.find().root / seed)
        if not (seed is None or isinstance(seed, str) or callable(seed)):
            raise TestdriverError("seed must be a function, SQL, or the path of a .sql file.")
        return seed
