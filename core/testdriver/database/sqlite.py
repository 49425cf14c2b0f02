"""SQLite. A copy is a file beside the database, made and put back by SQLite's own backup.

That goes page by page, under SQLite's locks. So it sets off no trigger and no foreign key, knows
nothing of types or virtual tables, and the app's open connections see the result.
"""

import hashlib
import sqlite3
import time
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from filelock import FileLock
from sqlalchemy import URL, Connection

from testdriver.database.backend import LOCK_SECONDS, Copy, Database, Row, Table, as_json, quoted
from testdriver.errors import TestdriverError

_HEADER_BYTES = 100  # it holds counters, which differ between equal databases
_BUSY = (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_LOCKED)


class SQLite(Database):
    options = {"timeout": LOCK_SECONDS, "check_same_thread": False}

    def __init__(self, url: URL) -> None:
        super().__init__(url)
        self._file = Path(str(url.database))
        self._opened = self._inode = 0
        self._as_held: Hashable = None
        self._signatures: dict[Copy, str] = {}

    @contextmanager
    def transaction(self) -> Iterator[None]:
        self._follow_the_file()
        with super().transaction():
            yield

    def open(self) -> Connection:
        if not (self._file.is_file() or self._file_of("held").exists()):
            raise TestdriverError(
                f"There is no database at {self._file}. Let the app make it first, or correct the "
                "URL: a relative path has three slashes, and begins at the project's root."
            )
        connection = super().open()
        driver = connection.connection.driver_connection
        assert driver
        driver.text_factory = lambda raw: raw.decode(errors="backslashreplace")
        self._opened, self._inode = self._opened + 1, self._file.stat().st_ino
        for copy in ("held", "seeded"):
            if self._file_of(copy).exists():
                driver.execute(f"ATTACH ? AS {copy}", [str(self._file_of(copy))])
        return connection

    @contextmanager
    def lock(self) -> Iterator[None]:
        with FileLock(self.scratch_file("lock")):
            yield

    def tables(self, schema: str = "main") -> list[Table]:
        listed = self.ask(f"SELECT name, type FROM {schema}.sqlite_master ORDER BY name")
        # An index of full text keeps its own tables, whose content depends on when it merged.
        inner = {row[1] for row in self.ask(f"PRAGMA {schema}.table_list") if row[2] == "shadow"}
        columns, parents = {}, set()
        for name, kind in listed:
            if kind in ("table", "view") and name not in inner and not name.startswith("sqlite_"):
                # Of a virtual table whose module only the app loads, the inner tables are read.
                with suppress(sqlite3.OperationalError):
                    columns[name, kind] = self.ask(f"PRAGMA {schema}.table_xinfo({quoted(name)})")
                keys = self.ask(f"PRAGMA {schema}.foreign_key_list({quoted(name)})")
                parents |= {key[2].lower() for key in keys}
        return [
            Table(
                name,
                quoted(name),
                columns=tuple(column[1] for column in found if column[6] != 1),
                key=tuple(column[1] for column in sorted(found, key=lambda c: c[5]) if column[5]),
                is_view=kind == "view",
                is_referred_to=name.lower() in parents,
            )
            for (name, kind), found in columns.items()
        ]

    def mark(self) -> Hashable:
        return self.ask("PRAGMA main.data_version")[0][0], self._opened

    def stamps(self, tables: Sequence[Table]) -> Mapping[str, Hashable]:
        return dict.fromkeys((table.name for table in tables), self.mark())

    def rows(self, table: Table, copy: Copy | None = None) -> Iterator[Row]:
        return self._select(table, f"{copy or 'main'}.{table.sql} AS a")

    def signature(self, table: Table, copy: Copy) -> Hashable:
        if copy not in self._signatures:
            with self._file_of(copy).open("rb") as stream:
                stream.seek(_HEADER_BYTES)
                self._signatures[copy] = hashlib.file_digest(stream, "sha256").hexdigest()
        return self._signatures[copy]

    def suspects(self, table: Table, copy: Copy) -> tuple[Iterable[Row], Iterable[Row]]:
        now, then = f"main.{table.sql}", f"{copy}.{table.sql}"
        same = [f"a.{name} = b.{name}" for name in self._identity(table)]
        same += [f"+a.{c} IS +b.{c} COLLATE BINARY" for c in map(quoted, table.columns)]

        def only_in(one: str, other: str) -> list[Row]:
            twin = f"SELECT 1 FROM {other} AS b WHERE {' AND '.join(same)}"
            return list(self._select(table, f"{one} AS a WHERE NOT EXISTS ({twin})"))

        came = only_in(now, then)
        return came, only_in(then, now) if self.count(now) - len(came) != self.count(then) else []

    def save(self, copy: Copy, tables: Sequence[Table]) -> None:
        self.discard(copy)
        draft = Path(f"{self._file_of(copy)}-draft")
        draft.unlink(missing_ok=True)
        source = self.driver
        draft.touch(self._file.stat().st_mode & 0o666)
        try:
            with closing(sqlite3.connect(draft)) as target:
                _back_up(source, target)
                target.execute("PRAGMA journal_mode = DELETE")
            draft.replace(self._file_of(copy))
        finally:
            draft.unlink(missing_ok=True)
        self.close()
        self._as_held = self.mark() if copy == "held" else None

    def saved_tables(self) -> list[Table] | None:
        if not self._file_of("held").exists():
            return None
        return [table for table in self.tables("held") if not table.is_view]

    def put_back(self) -> None:
        self._follow_the_file()
        if self._as_held is None or self.mark() != self._as_held:
            with (
                closing(sqlite3.connect(self._file_of("held"))) as source,
                closing(sqlite3.connect(self._file, timeout=1)) as target,
            ):
                _back_up(source, target)
            self._as_held = self.mark()

    def discard(self, copy: Copy) -> None:
        self.close()
        self._signatures.pop(copy, None)
        self._file_of(copy).unlink(missing_ok=True)

    def run_script(self, script: str) -> None:
        with closing(sqlite3.connect(self._file, timeout=LOCK_SECONDS)) as connection, connection:
            connection.executescript(script)

    def _follow_the_file(self) -> None:
        """An app or a fixture may start afresh by deleting it."""
        if not self._file.exists() or self._file.stat().st_ino != self._inode:
            self.close()

    def _file_of(self, copy: str) -> Path:
        return self._file.with_name(f".{self._file.name}.testdriver-{copy}")

    def _identity(self, table: Table) -> list[str]:
        """What finds a row by an index: its rowid, which may also go by other names, or its key."""
        taken = {column.lower() for column in table.columns}
        for name in (name for name in ("rowid", "_rowid_", "oid") if name not in taken):
            with suppress(sqlite3.OperationalError):
                self.ask(f"SELECT {name} FROM main.{table.sql} LIMIT 0")
                return [name]
        return list(map(quoted, table.key))

    def _select(self, table: Table, source: str) -> Iterator[Row]:
        columns = ", ".join(f"a.{quoted(column)}" for column in table.columns)
        for values in self.stream(f"SELECT {columns} FROM {source}"):
            yield dict(zip(table.columns, map(as_json, values), strict=True))


def _back_up(source: sqlite3.Connection, target: sqlite3.Connection) -> None:
    deadline = time.monotonic() + LOCK_SECONDS

    def give_up(status: int, *_: int) -> None:  # or it would wait for ever
        if status in _BUSY and time.monotonic() > deadline:
            raise sqlite3.OperationalError("database is locked")

    source.backup(target, progress=give_up, sleep=0.02)
