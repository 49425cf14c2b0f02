"""A world that needs only the app's address and its database."""

import inspect
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from sqlalchemy import URL

from testdriver.database.address import connect, require_this_machine, shown, url_of
from testdriver.database.backend import Database
from testdriver.database.bookkeeping import bookkeeping
from testdriver.database.loan import Journal, borrowed, put_back, restore
from testdriver.database.recording import Recording
from testdriver.database.scope import Scope
from testdriver.errors import TestdriverError, did_you_mean
from testdriver.files import read_text
from testdriver.intent.actor import Secret
from testdriver.intent.world import World, overrides
from testdriver.project import Project


@dataclass
class _Loan:
    database: Database
    journal: Journal
    recording: Recording | None = None
    is_signing_in: bool = False


class DatabaseWorld(World):
    """Each run begins with what the database holds, plus the seed. Afterwards it holds that again.

    Subclass it, or give the same names as arguments.
    """

    database: str | Path | Secret | URL
    seed: Any = None  # a function, with or without an SQLAlchemy connection, SQL, or a .sql file
    tables: Sequence[str] = ()
    leave_out: Sequence[str] = ()
    remote_database: bool = False

    _addresses = ("database", "remote_database")
    _loan: _Loan | None = None

    def __init__(self, base_url: str | None = None, database: object = None, **members: Any):
        known = [name for name in dir(self) if not name.startswith("_")]
        for name in members.keys() - known:
            raise TestdriverError(f"DatabaseWorld has no {name}=.{did_you_mean(name, known)}")
        given = {"base_url": base_url, "database": database}
        vars(self).update({name: v for name, v in given.items() if v is not None}, **members)
        for name in ("tables", "leave_out"):
            if isinstance(getattr(self, name), str):
                raise TestdriverError(f"{type(self).__name__}.{name} is a list: write [...].")
        if not (overrides(self, "launch") or type(self).__init__ is not DatabaseWorld.__init__):
            self._url()  # either of those may be what sets it
        elif "database" in vars(self) or isinstance(getattr(type(self), "database", None), str):
            url_of(self.database, Path())  # from here on, its password is a secret

    def reset(self) -> None:
        if not self._loan:  # outside a run, the database is as its owner left it
            return
        loan = self._loan
        loan.recording, loan.is_signing_in = None, True
        put_back(loan.database)
        if self.seed is not None:
            self._sow(loan.database)
        self._recording(loan)

    def record(self) -> Any:
        if not self._loan:
            with self._in_use():
                return self.record()
        return self._recording(self._loan).record()

    @property
    def _shared(self) -> str | None:
        try:
            return shown(self._url())
        except (TestdriverError, AttributeError):  # it is yet to be launched
            return None

    @contextmanager
    def _in_use(self) -> Iterator[None]:
        if self._loan:
            yield
            return
        database = connect(self._url())
        with borrowed(database) as journal:
            self._loan = _Loan(database, journal)
            try:
                if self.seed is None:  # large tables are read here, where no time limit runs
                    with database.explaining("read"):
                        self._recording(self._loan)
                yield
            finally:
                self._loan = None

    def _restore(self, *, keep: bool) -> bool:
        return restore(connect(self._url()), keep=keep)

    def _set_aside(self, before: Any, after: Any) -> Iterable[str]:
        loan = self._loan
        if not (loan and isinstance(before, dict) and isinstance(after, dict)):
            return ()
        sign_in, loan.is_signing_in = loan.is_signing_in, False
        return list(bookkeeping(self._recording(loan).tables, before, after, sign_in=sign_in))

    def _declared(self) -> dict[str, Any]:
        seed = self.seed if callable(self.seed) or self.seed is None else self._script()
        return {"seed": seed, "tables": set(self.tables), "leave_out": set(self.leave_out)}

    def _url(self) -> URL:
        name = type(self).__name__
        if getattr(self, "database", None) is None:
            raise TestdriverError(f'{name} needs a database, such as "sqlite:///app.db".')
        url = url_of(self.database, Project.find().root)
        if not self.remote_database:
            require_this_machine(url, f"give {name} remote_database = True")
        return url

    def _recording(self, loan: _Loan) -> Recording:
        if loan.recording is None:
            scope = Scope(self.tables, self.leave_out, self.ignore)
            seeded = self.seed is not None
            loan.recording = Recording(loan.database, scope, loan.journal, seeded=seeded)
        return loan.recording

    def _script(self) -> str:
        if isinstance(self.seed, Path) or str(self.seed).endswith(".sql"):
            return read_text(Project.find().root / self.seed)
        if not isinstance(self.seed, str):
            raise TestdriverError("seed must be a function, SQL, or the path of a .sql file.")
        return self.seed

    def _sow(self, database: Database) -> None:
        if not callable(self.seed):
            database.run_script(self._script())
        elif inspect.signature(self.seed).parameters:
            with database.engine.connect() as connection:
                self.seed(connection)
                connection.commit()
        else:
            self.seed()
