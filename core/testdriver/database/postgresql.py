"""PostgreSQL. A copy is a schema in the database itself, so it goes wherever the database goes.

Each row names the transaction that wrote it. Rows older than the copy are therefore untouched, and
are neither compared nor written. Nothing is truncated: that would wait for every open transaction.
"""

import json
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import asdict
from typing import Any

from sqlalchemy import URL

from testdriver.database.backend import (
    LOCK_SECONDS,
    LONGEST_BYTES,
    Copy,
    Database,
    Row,
    Table,
    exact_number,
    quoted,
)
from testdriver.database.postgresql_rewinding import Rewinding, Source
from testdriver.errors import TestdriverError
from testdriver.evidence.record import digest

_LOCK = int.from_bytes(b"testdrv")
_OURS = """n.nspname !~ '^pg_|^information_schema$|^testdriver_(held|seeded)$'
    AND has_schema_privilege(n.oid, 'USAGE') AND NOT EXISTS (SELECT FROM pg_depend d
        WHERE d.classid = 'pg_class'::regclass AND d.objid = c.oid AND d.deptype = 'e')"""
_TABLES = f"""
SELECT n.nspname, c.relname, c.relkind::text, n.nspname = current_schema(),
    ARRAY(SELECT ARRAY[attname::text, atttypid::regtype::text] FROM pg_attribute
        WHERE attrelid = c.oid AND attnum > 0 AND NOT attisdropped ORDER BY attnum),
    ARRAY(SELECT attname::text FROM pg_constraint k, unnest(k.conkey) WITH ORDINALITY u(number, at),
        pg_attribute WHERE k.conrelid = c.oid AND k.contype = 'p' AND attrelid = c.oid
        AND attnum = u.number ORDER BY u.at),
    c.oid IN (SELECT confrelid FROM pg_constraint)
FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace
WHERE c.relkind IN ('r', 'p', 'v', 'm') AND NOT c.relispartition AND {_OURS} ORDER BY 1, 2"""
_NAMED = f"""SELECT format('%I.%I', n.nspname, c.relname)
FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace WHERE {_OURS} AND """
# Any write takes a row's xmin away or adds one. Ages count from now, so a fixed one is taken off.
_STAMP = """concat_ws(' ', count(*),
    sum(age(xmin)::int8 - age('3'::xid)), min(age(xmin)::int8 - age('3'::xid)))"""
_decode = json.JSONDecoder(parse_float=exact_number).decode


class PostgreSQL(Database):
    begin = "BEGIN ISOLATION LEVEL REPEATABLE READ"
    options = {"connect_timeout": 10, "client_encoding": "utf8", "prepare_threshold": None}
    session = [
        f"""SET timezone = 'UTC'; SET intervalstyle = 'iso_8601'; SET bytea_output = 'hex';
        SET extra_float_digits = 3; SET statement_timeout = 0;
        SET jit = off; SET work_mem = '128MB';
        SET lock_timeout = '{LOCK_SECONDS}s'; SET synchronize_seqscans = off;
        SET row_security = off"""  # so that hidden rows are an error, and not a partial copy
    ]

    def __init__(self, url: URL) -> None:
        super().__init__(url)
        self._notes: dict[Copy, dict[str, Any]] = {}
        self._binary: set[tuple[str, str]] = set()

    @contextmanager
    def lock(self) -> Iterator[None]:
        with self.open() as connection:
            connection.exec_driver_sql("SET lock_timeout = 0; SET statement_timeout = 0")
            connection.exec_driver_sql(f"SELECT pg_advisory_lock({_LOCK})")
            yield

    def tables(self) -> list[Table]:
        tables = []
        for schema, name, kind, is_usual, columns, key, is_referred_to in self.ask(_TABLES):
            table = Table(
                name if is_usual else f"{schema}.{name}",
                f"{'ONLY ' if kind == 'r' else ''}{quoted(schema)}.{quoted(name)}",
                columns=tuple(column for column, _ in columns),
                key=tuple(key),
                is_view=kind in "vm",
                is_referred_to=is_referred_to,
            )
            self._binary |= {(table.name, column) for column, of in columns if of == "bytea"}
            tables.append(table)
        return tables

    def mark(self) -> Hashable:
        return str(self.ask("SELECT txid_current_snapshot()::text")[0][0])

    def stamps(self, tables: Sequence[Table]) -> Mapping[str, Hashable]:
        stamps = self._stamps([table.sql for table in tables])
        return {table.name: stamps[table.sql] for table in tables}

    def rows(self, table: Table, copy: Copy | None = None) -> Iterator[Row]:
        return self._select(table, f"{_copy_of(table, copy) if copy else table.sql} AS a")

    def signature(self, table: Table, copy: Copy) -> Hashable:
        total = "sum(hashtextextended(ROW(a.*)::text, 0))"
        return tuple(self.ask(f"SELECT count(*), {total} FROM {_copy_of(table, copy)} AS a")[0])

    def suspects(self, table: Table, copy: Copy) -> tuple[Iterable[Row], Iterable[Row]]:
        source = self._source(table, copy)
        came = list(self._select(table, f"{table.sql} AS b WHERE {source.is_fresh}", "b"))
        if self.count(table.sql) - len(came) == source.count:
            return came, []
        if not table.key:
            return self.rows(table), self.rows(table, copy)
        return came, self._select(table, f"{source.copy} AS a WHERE {source.is_missing}")

    def save(self, copy: Copy, tables: Sequence[Table]) -> None:
        self.discard(copy)
        with self.transaction():
            note: dict[str, Any] = {
                "horizon": self.ask("SELECT txid_snapshot_xmin(txid_current_snapshot())")[0][0],
                "tables": [asdict(table) for table in tables],
                "stamps": self._stamps([*(table.sql for table in tables), *self._stored_views()]),
                "sequences": self._sequences(),
                "counts": {table.name: self.count(table.sql) for table in tables},
            }
            Rewinding(self).require_rights(tables, list(note["sequences"]))
            self.ask(f"CREATE SCHEMA testdriver_{copy}")
            self.ask(f"CREATE TABLE testdriver_{copy}.note (text text)")
            self.ask(f"INSERT INTO testdriver_{copy}.note VALUES (%s)", json.dumps(note))
            for table in tables:
                self.ask(f"CREATE TABLE {_copy_of(table, copy)} AS SELECT * FROM {table.sql}")
        self._notes[copy] = note

    def saved_tables(self) -> list[Table] | None:
        if not self.ask("SELECT to_regclass('testdriver_held.note')::text")[0][0]:
            return None
        return [
            Table(**each | {"columns": tuple(each["columns"]), "key": tuple(each["key"])})
            for each in self._note("held")["tables"]
        ]

    def put_back(self) -> None:
        note, held = self._note("held"), self.saved_tables() or []
        now = {table.sql: table for table in self.tables() if not table.is_view}
        for table in held:
            if table.sql not in now or now.pop(table.sql).columns != table.columns:
                raise TestdriverError(
                    f"The table {table.name} was dropped or altered while {self.name} was in use. "
                    f"Its rows are kept in {_copy_of(table, 'held')}. Give it its columns again, "
                    "then run `testdriver restore`."
                )
        if now:
            self.ask(f"DROP TABLE {', '.join(sql.removeprefix('ONLY ') for sql in now)}")

        def touched() -> list[Source]:
            stamps = self._stamps([table.sql for table in held])
            written = (table for table in held if stamps[table.sql] != note["stamps"][table.sql])
            return [self._source(table, "held") for table in written]

        note["stamps"] |= Rewinding(self).rewind(touched, self._stamps)
        for view, stamp in self._stamps(self._stored_views()).items():
            if stamp != note["stamps"].get(view, stamp):
                self.ask(f"REFRESH MATERIALIZED VIEW {view}")
                note["stamps"] |= self._stamps([view])
        for name, position in self._sequences().items():
            if position != note["sequences"].get(name, position):
                self.ask("SELECT setval(%s::regclass, %s, %s)", name, *note["sequences"][name])

    def discard(self, copy: Copy) -> None:
        self._notes.pop(copy, None)
        if self.ask(f"SELECT to_regclass('testdriver_{copy}.note')::text")[0][0]:
            self.ask(f"DROP SCHEMA testdriver_{copy} CASCADE")

    def _note(self, copy: Copy) -> dict[str, Any]:
        if copy not in self._notes:
            self._notes[copy] = json.loads(self.ask(f"TABLE testdriver_{copy}.note")[0][0])
        return self._notes[copy]

    def _source(self, table: Table, copy: Copy) -> Source:
        note = self._note(copy)
        return Source(table, _copy_of(table, copy), note["counts"][table.name], note["horizon"])

    def _stamps(self, names: Sequence[str]) -> dict[str, str]:
        found = self._each(f"SELECT {_STAMP} FROM {name}" for name in names)
        return {name: stamp for name, (stamp,) in zip(names, found, strict=True)}

    def _sequences(self) -> dict[str, list[Any]]:
        names = [name for (name,) in self.ask(f"{_NAMED} c.relkind = 'S'")]
        found = self._each(f"SELECT last_value, is_called FROM {name}" for name in names)
        return dict(zip(names, found, strict=True))

    def _stored_views(self) -> list[str]:
        return [name for (name,) in self.ask(f"{_NAMED} c.relkind = 'm' AND c.relispopulated")]

    def _each(self, queries: Iterable[str]) -> list[list[Any]]:
        """The one row of each query, in one round trip."""
        numbered = [f"SELECT {at}, * FROM ({query}) AS a" for at, query in enumerate(queries)]
        found = self.ask(" UNION ALL ".join(numbered)) if numbered else []
        return [list(row[1:]) for row in sorted(found)]

    def _select(self, table: Table, source: str, alias: str = "a") -> Iterator[Row]:
        def read(column: str) -> str:
            value = f"{alias}.{quoted(column)}"
            if (table.name, column) not in self._binary:
                return value
            return f"""CASE WHEN length({value}) <= {LONGEST_BYTES} THEN {value}::text ELSE
                length({value}) || ' bytes, sha256 ' || encode(sha256({value}), 'hex')
                END AS {quoted(column)}"""

        inner = f"SELECT {', '.join(map(read, table.columns))} FROM {source}"
        for (text,) in self.stream(f"SELECT row_to_json(r.*)::text FROM ({inner}) AS r"):
            yield _decode(text)


def _copy_of(table: Table, copy: Copy) -> str:
    return f"testdriver_{copy}.t{digest(table.sql)}"
