"""MariaDB. A copy is a set of tables in the database itself, where the app's user has rights.

No statement here that makes a table can be rolled back. So the note is made last and dropped first:
a copy without its note is none.
"""

import json
import re
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import asdict
from functools import partial
from typing import Any

from pymysql.constants import CLIENT
from sqlalchemy import URL

from testdriver.database import backend
from testdriver.database.backend import LOCK_SECONDS, Copy, Database, Row, Table, as_json
from testdriver.errors import TestdriverError
from testdriver.evidence.record import digest

quoted = partial(backend.quoted, mark="`")
_OURS = "_testdriver_"
_MODE = "SET sql_mode = 'NO_AUTO_VALUE_ON_ZERO,ALLOW_INVALID_DATES'"
_SHAPES = re.compile("geometry|point|linestring|polygon")


class MariaDB(Database):
    begin = "START TRANSACTION WITH CONSISTENT SNAPSHOT"
    options = {"connect_timeout": 10, "client_flag": CLIENT.MULTI_STATEMENTS}
    session = [
        _MODE,
        f"""SET time_zone = '+00:00', foreign_key_checks = 0, lock_wait_timeout = {LOCK_SECONDS},
        innodb_lock_wait_timeout = {LOCK_SECONDS}""",
    ]

    def __init__(self, url: URL) -> None:
        if not url.database:
            raise TestdriverError("End the URL with the database's name: mariadb://localhost/app")
        super().__init__(url)
        self._generated: set[tuple[str, str]] = set()
        self._shapes: set[tuple[str, str]] = set()

    @contextmanager
    def lock(self) -> Iterator[None]:
        with self.open() as connection:
            name = f"testdriver {digest(self.url.database)}"
            while not connection.exec_driver_sql(f"SELECT GET_LOCK('{name}', 60)").scalar():
                pass
            yield

    def tables(self) -> list[Table]:
        columns: dict[str, list[str]] = {}
        for table, column, of, formula in self._about(
            "columns",
            "table_name, column_name, data_type, generation_expression",
            "ordinal_position",
        ):
            columns.setdefault(table, []).append(column)
            self._generated |= {(table, column)} if formula else set()
            self._shapes |= {(table, column)} if _SHAPES.search(of) else set()
        keys = self._about(
            "key_column_usage",
            "table_name, column_name, constraint_name, referenced_table_name",
            "ordinal_position",
        )
        return [
            Table(
                name,
                quoted(name),
                columns=tuple(columns.get(name, ())),
                key=tuple(key[1] for key in keys if key[0] == name and key[2] == "PRIMARY"),
                is_view=kind == "VIEW",
                is_referred_to=any(key[3] == name for key in keys),
            )
            for name, kind in self._about("tables", "table_name, table_type")
            if kind != "SEQUENCE" and not name.startswith(_OURS)
        ]

    def mark(self) -> Hashable:
        return None

    def stamps(self, tables: Sequence[Table]) -> Mapping[str, Hashable]:
        return {table.name: self._total(table, table.sql) for table in tables}

    def rows(self, table: Table, copy: Copy | None = None) -> Iterator[Row]:
        return self._select(table, f"{_copy_of(table, copy) if copy else table.sql} AS a")

    def signature(self, table: Table, copy: Copy) -> Hashable:
        return self._total(table, _copy_of(table, copy))

    def suspects(self, table: Table, copy: Copy) -> tuple[Iterable[Row], Iterable[Row]]:
        if not table.key:
            return self.rows(table), self.rows(table, copy)
        now, then = table.sql, _copy_of(table, copy)
        came = list(self._select(table, f"{now} AS a WHERE {self._is_not_in(table, then)}"))
        if self.count(now) - len(came) == self.count(then):
            return came, []
        return came, self._select(table, f"{then} AS a WHERE {self._is_not_in(table, now)}")

    def save(self, copy: Copy, tables: Sequence[Table]) -> None:
        self.discard(copy)
        note = {
            "tables": [asdict(table) for table in tables],
            "counters": self._counters(),
            "sequences": self._sequences(),
            "triggers": self._triggers(),
        }
        for table in tables:
            key = f"(PRIMARY KEY ({', '.join(map(quoted, table.key))}))" if table.key else ""
            if self.ask(f"SHOW INDEX FROM {table.sql} WHERE key_name = 'PRIMARY' AND sub_part"):
                key = ""  # of the beginning of a text
            columns = ", ".join(f"a.{quoted(column)}" for column in table.columns)
            made = f"CREATE TABLE {_copy_of(table, copy)} {key}"
            self.ask(f"{made} AS SELECT {columns} FROM {table.sql} AS a")
        self.ask(f"CREATE TABLE {_OURS}{copy} (text LONGTEXT) SELECT %s AS text", json.dumps(note))

    def saved_tables(self) -> list[Table] | None:
        if (f"{_OURS}held",) not in self._about("tables", "table_name"):
            return None
        return [
            Table(**each | {"columns": tuple(each["columns"]), "key": tuple(each["key"])})
            for each in self._note()["tables"]
        ]

    def put_back(self) -> None:
        note, held = self._note(), self.saved_tables() or []
        now = {table.name: table for table in self.tables() if not table.is_view}
        for table in held:
            if table.name not in now or now.pop(table.name).columns != table.columns:
                raise TestdriverError(
                    f"The table {table.name} was dropped or altered while {self.name} was in use. "
                    f"Its rows are kept in {_copy_of(table, 'held')}. Give it its columns again, "
                    "then run `testdriver restore`."
                )
        for table in now.values():
            self.ask(f"DROP TABLE {table.sql}")
        touched = [t for t in held if self._total(t, t.sql) != self.signature(t, "held")]
        with self._without_triggers(note["triggers"], touched), self.transaction():
            for table in touched:
                self._rewrite(table)
        for name, counter in self._counters().items():
            if counter != note["counters"].get(name, counter):
                self.ask(f"ALTER TABLE {quoted(name)} AUTO_INCREMENT = {note['counters'][name]}")
        for name, position in note["sequences"].items():  # always: values in a cache do not show
            self.ask(f"ALTER SEQUENCE {quoted(name)} RESTART WITH {position}")

    def discard(self, copy: Copy) -> None:
        for (name,) in sorted(self._about("tables", "table_name")):
            if re.fullmatch(f"{_OURS}{copy}(_[0-9a-f]{{16}})?", name):
                self.ask(f"DROP TABLE {name}")

    def _rewrite(self, table: Table) -> None:
        copy = _copy_of(table, "held")
        written = [quoted(c) for c in table.columns if (table.name, c) not in self._generated]
        differs = self._is_not_in(table, copy) if table.key else "TRUE"
        is_missing = self._is_not_in(table, table.sql) if table.key else "TRUE"
        self.ask(f"DELETE a FROM {table.sql} AS a WHERE {differs}")
        self.ask(
            f"INSERT INTO {table.sql} ({', '.join(written)}) "
            f"SELECT {', '.join(written)} FROM {copy} AS a WHERE {is_missing}"
        )

    @contextmanager
    def _without_triggers(self, triggers: list[list[str]], tables: list[Table]) -> Iterator[None]:
        """They cannot be switched off. The note has them, so a kill in between loses none."""
        for name, table, _, _ in triggers:
            if any(table == each.name for each in tables):
                self.ask(f"DROP TRIGGER IF EXISTS {quoted(name)}")
        try:
            yield
        finally:
            present = self._about("triggers", "trigger_name", schema="trigger_schema")
            for name, _, mode, statement in triggers:
                if (name,) not in present:
                    self.ask("SET sql_mode = %s", mode)
                    self.ask(statement)
                    self.ask(_MODE)

    def _triggers(self) -> list[list[str]]:
        user = self.ask("SELECT CURRENT_USER()")[0][0]
        grants = " ".join(grant for (grant,) in self.ask("SHOW GRANTS") if " ON *.* " in grant)
        found = []
        for name, table, definer in self._about(
            "triggers",
            "trigger_name, event_object_table, definer",
            "action_order",
            "trigger_schema",
        ):
            if definer != user and not re.search("ALL PRIVILEGES|SUPER|SET USER", grants):
                raise TestdriverError(
                    f"This user of {self.name} could not put the trigger {name} back after a run, "
                    f"so nothing was run. Connect as {definer}."
                )
            found.append([name, table, *self.ask(f"SHOW CREATE TRIGGER {quoted(name)}")[0][1:3]])
        return found

    def _counters(self) -> dict[str, int]:
        found = self._about("tables", "table_name, auto_increment")
        return {name: at for name, at in found if at and not name.startswith(_OURS)}

    def _sequences(self) -> dict[str, int]:
        return {
            name: self.ask(f"SELECT next_not_cached_value FROM {quoted(name)}")[0][0]
            for name, kind in self._about("tables", "table_name, table_type")
            if kind == "SEQUENCE"
        }

    def _note(self) -> Any:
        return json.loads(self.ask(f"SELECT text FROM {_OURS}held")[0][0])

    def _about(self, what: str, columns: str, by: str = "1", schema: str = "table_schema") -> Any:
        source = f"information_schema.{what} WHERE {schema} = DATABASE()"
        return self.ask(f"SELECT {columns} FROM {source} ORDER BY {by}")

    def _values(self, table: Table, alias: str) -> Iterator[str]:
        for column in table.columns:
            value = f"{alias}.{quoted(column)}"
            yield f"ST_AsText({value})" if (table.name, column) in self._shapes else value

    def _bytes(self, table: Table, alias: str) -> list[str]:
        """To a collation, "a" and "A " are the same."""
        return [f"CAST({value} AS BINARY)" for value in self._values(table, alias)]

    def _total(self, table: Table, source: str) -> Hashable:
        row = ", ".join(f"IFNULL(HEX({value}), 'n')" for value in self._bytes(table, "a"))
        number = f"CAST(CONV(LEFT(MD5(CONCAT_WS(',', {row})), 15), 16, 10) AS UNSIGNED)"
        return tuple(self.ask(f"SELECT count(*), sum({number}) FROM {source} AS a")[0])

    def _is_not_in(self, table: Table, other: str) -> str:
        same = [f"a.{column} = b.{column}" for column in map(quoted, table.key)]
        same += map("{} <=> {}".format, self._bytes(table, "a"), self._bytes(table, "b"))
        return f"NOT EXISTS (SELECT 1 FROM {other} AS b WHERE {' AND '.join(same)})"

    def _select(self, table: Table, source: str) -> Iterator[Row]:
        for values in self.stream(f"SELECT {', '.join(self._values(table, 'a'))} FROM {source}"):
            yield dict(zip(table.columns, map(as_json, values), strict=True))


def _copy_of(table: Table, copy: Copy) -> str:
    return f"{_OURS}{copy}_{digest(table.name)}"
