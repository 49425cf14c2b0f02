"""What each kind of database must be able to do: keep a copy, compare with it, go back to it.

Copies are made and compared by the database itself, so that no value passes through Python on its
way back, and untouched rows are never fetched.
"""

import hashlib
import math
import os
import tempfile
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager, suppress
from dataclasses import dataclass
from datetime import date, time
from decimal import Decimal
from pathlib import Path
from typing import Any, Literal

from sqlalchemy import URL, Connection, NullPool, create_engine
from sqlalchemy.exc import DBAPIError

from testdriver.database.address import shown
from testdriver.errors import TestdriverError
from testdriver.evidence.record import canonical, digest
from testdriver.evidence.redaction import scrub

Row = dict[str, Any]
Copy = Literal["held", "seeded"]  # what the database held, and that with the seed on top
LONGEST_BYTES = 1024  # longer ones are recorded by their hash
LOCK_SECONDS = 10
STILL_OPEN = "If the app keeps a transaction open between requests, end it or stop the app."


@dataclass(frozen=True)
class Table:
    name: str  # in the record
    sql: str  # in a statement
    columns: tuple[str, ...]
    key: tuple[str, ...]
    is_view: bool = False
    is_referred_to: bool = False  # by a foreign key


class Database(ABC):
    begin = "BEGIN"
    session: Sequence[str] = ()  # statements for each new connection
    options: Mapping[str, Any] = {}

    def __init__(self, url: URL) -> None:
        self.url = url
        self.name = shown(url)
        self.engine = create_engine(url, poolclass=NullPool, connect_args=dict(self.options))
        self.error: type[Exception] = self.engine.dialect.loaded_dbapi.Error
        self._connection: Connection | None = None

    @abstractmethod
    def lock(self) -> AbstractContextManager[object]:
        """One user at a time, in any process. A kill frees it."""

    @abstractmethod
    def tables(self) -> list[Table]:
        """With the views, and without our copies."""

    @abstractmethod
    def mark(self) -> Hashable:
        """Cheap, and equal only while nothing was committed. `None` where there is no such sign."""

    @abstractmethod
    def stamps(self, tables: Sequence[Table]) -> Mapping[str, Hashable]:
        """A table whose stamp is as it was has not been written to."""

    @abstractmethod
    def rows(self, table: Table, copy: Copy | None = None) -> Iterator[Row]: ...

    @abstractmethod
    def signature(self, table: Table, copy: Copy) -> Hashable:
        """Equal for equal rows, and much cheaper than reading them."""

    @abstractmethod
    def suspects(self, table: Table, copy: Copy) -> tuple[Iterable[Row], Iterable[Row]]:
        """Rows of the table and of the copy, such that all the others are in both."""

    @abstractmethod
    def save(self, copy: Copy, tables: Sequence[Table]) -> None:
        """Whole or not at all. It refuses what it could not put back."""

    @abstractmethod
    def saved_tables(self) -> list[Table] | None:
        """Those of the held copy, if there is one."""

    @abstractmethod
    def put_back(self) -> None:
        """Make the rows and the sequences those of the held copy."""

    @abstractmethod
    def discard(self, copy: Copy) -> None: ...

    def differences(self, table: Table, copy: Copy) -> tuple[list[Row], list[Row]]:
        """The rows that came, and those that went. A changed row is one of each."""
        now, then = ([(canonical(r), r) for r in rows] for rows in self.suspects(table, copy))
        return _without(now, then), _without(then, now)

    def scratch_file(self, suffix: str) -> Path:
        """The same in each process of this user."""
        name = digest([os.getuid() if hasattr(os, "getuid") else 0, self.name])
        return Path(tempfile.gettempdir(), f"testdriver-{name}.{suffix}")

    def count(self, source: str) -> int:
        return int(self.ask(f"SELECT count(*) FROM {source}")[0][0])

    def run_script(self, script: str) -> None:
        with self.engine.begin() as connection:
            connection.exec_driver_sql(script, execution_options={"no_parameters": True})

    def ask(self, statement: str, *values: object) -> list[Any]:
        return list(self.stream(statement, *values))

    def stream(self, statement: str, *values: object) -> Iterator[Any]:
        """Past SQLAlchemy, to which a colon or a percent sign in a table's name is a parameter."""
        cursor = self.driver.cursor()
        try:
            cursor.execute(statement, values) if values else cursor.execute(statement)
            while cursor.description and (batch := cursor.fetchmany(2000)):
                yield from batch
        finally:
            with suppress(self.error):
                cursor.close()

    @property
    def driver(self) -> Any:
        if self._connection is None:
            self._connection = self.open()
            for statement in self.session:
                self.ask(statement)
        return self._connection.connection.driver_connection

    def open(self) -> Connection:
        try:
            return self.engine.connect().execution_options(isolation_level="AUTOCOMMIT")
        except DBAPIError as error:
            raise TestdriverError(
                f"Cannot connect to {self.name}: {_said(error.orig or error)}. "
                "Start the database, or correct its URL."
            ) from None

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """All that is read in it is of one moment."""
        try:
            self.ask(self.begin)
            yield
            self.ask("COMMIT")
        except BaseException:
            self.close()  # an interruption may have left the driver half way through an answer
            raise

    @contextmanager
    def explaining(self, what: str, advice: str = "") -> Iterator[None]:
        try:
            yield
        except (self.error, OSError) as error:
            message = f"Cannot {what} {self.name}: {_said(error)}. {advice}"
            raise TestdriverError(message.strip()) from None

    def close(self) -> None:
        connection, self._connection = self._connection, None
        if connection:
            connection.invalidate()
            connection.close()


def quoted(name: str, mark: str = '"') -> str:
    return mark + name.replace(mark, mark * 2) + mark


def as_json(value: Any) -> Any:
    if value is None or type(value) in (str, int):
        return value
    if isinstance(value, bytes):
        if len(value) <= LONGEST_BYTES:
            return f"\\x{value.hex()}"
        return f"{len(value)} bytes, sha256 {hashlib.sha256(value).hexdigest()}"
    if isinstance(value, float):
        return value if math.isfinite(value) else str(value)
    if isinstance(value, Decimal):
        return exact_number(str(value))
    return value.isoformat() if isinstance(value, date | time) else str(value)


def exact_number(text: str) -> float | str:
    """Text where a float would lose a digit."""
    number = float(text)
    return number if len(text) <= 15 or Decimal(repr(number)) == Decimal(text) else text


def _without(rows: list[tuple[str, Row]], others: list[tuple[str, Row]]) -> list[Row]:
    spare, kept = Counter(text for text, _ in others), []
    for text, row in rows:
        spare[text] -= 1
        if spare[text] < 0:
            kept.append(row)
    return kept


def _said(error: BaseException) -> str:
    return scrub(str(error).strip().partition("\n")[0].rstrip("."))
