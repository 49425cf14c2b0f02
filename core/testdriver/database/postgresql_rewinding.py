"""Writes a copy's rows back into PostgreSQL's tables, with no trigger and no cascade set off.

It is one statement, so foreign keys are checked when all the rows are in, and cycles need no order.
Each way is tried in a transaction of its own, which commits only if the rows then equal the copy's.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from typing import Literal

from testdriver.database.backend import Database, Table, quoted
from testdriver.errors import TestdriverError

_Way = Literal["as a replica", "in place", "without foreign keys"]
_WHOLE_UP_TO = 2000  # such a table is written whole, so that its rows keep their order
_RETRIED = ("40001", "40P01")  # the app wrote at the same time
_TRIES = 5
_MODES = {"O": "", "A": "ALWAYS", "R": "REPLICA"}
_WITH_PARTITIONS = """SELECT t FROM unnest(%s::text[]::regclass[]) t
    UNION SELECT relid FROM unnest(%s::text[]::regclass[]) t, pg_partition_tree(t)"""


@dataclass(frozen=True)
class Source:
    """A table, called `b` in statements, and its copy, called `a`."""

    table: Table
    copy: str
    count: int
    horizon: int  # every transaction before this one had ended when the copy was made

    @property
    def is_fresh(self) -> str:
        return f"age(b.xmin) <= age('{self.horizon % 2**32}'::xid)"

    @property
    def is_twin(self) -> str:
        return " AND ".join(f"a.{column} = b.{column}" for column in map(quoted, self.table.key))

    @property
    def is_missing(self) -> str:
        untouched = f"{self.is_twin} AND NOT {self.is_fresh}"
        return f"NOT EXISTS (SELECT FROM {self.table.sql} AS b WHERE {untouched})"


class _StillDiffers(Exception):
    pass


class Rewinding:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._ask = database.ask

    def require_rights(self, tables: Sequence[Table], sequences: Sequence[str]) -> None:
        lacking = self._ask(
            """SELECT t::text FROM unnest(%s::text[]::regclass[]) t JOIN pg_class c ON c.oid = t
            WHERE NOT has_table_privilege(t, 'UPDATE') OR c.relkind <> 'S' AND NOT (
                has_table_privilege(t, 'INSERT') AND has_table_privilege(t, 'DELETE')
                AND (pg_has_role(c.relowner, 'USAGE') OR NOT EXISTS (
                    SELECT FROM pg_trigger WHERE tgrelid = t AND NOT tgisinternal)))""",
            [*map(_name, tables), *sequences],
        )
        if lacking:
            raise TestdriverError(
                f"This user of {self._database.name} could not put {lacking[0][0]} back after a "
                "run, so nothing was run. Connect as the owner of the tables."
            )

    def rewind(
        self, touched: Callable[[], list[Source]], stamps: Callable[[list[str]], dict[str, str]]
    ) -> dict[str, str]:
        """Returns the stamps that the tables have when they are as they were."""
        is_superuser = self._ask("SHOW is_superuser")[0][0] == "on"
        ways: list[_Way] = (
            ["as a replica"] if is_superuser else ["in place", "without foreign keys"]
        )
        tries = 0
        while True:
            try:
                with self._database.transaction():
                    if sources := touched():
                        self._write(sources, ways[0])
                    after = [source.table for source in touched()] if sources else []
                    for table in after:
                        if any(self._database.differences(table, "held")):
                            raise _StillDiffers(table.name)
                    return stamps([table.sql for table in after])
            except (self._database.error, _StillDiffers) as error:
                tries += 1
                if getattr(error, "sqlstate", "") not in _RETRIED or tries > _TRIES:
                    ways.pop(0)
                if not ways:
                    if isinstance(error, _StillDiffers):
                        raise self._database.error(f"{error} does not take its rows") from None
                    raise

    def _write(self, sources: list[Source], way: _Way) -> None:
        names = [_name(source.table) for source in sources]
        self._ask("SET CONSTRAINTS ALL IMMEDIATE")  # a table with checks pending cannot be altered
        with ExitStack() as stack:
            if way == "as a replica":
                self._ask("SET LOCAL session_replication_role = replica")
            stack.enter_context(self._without_triggers(names, "AR" if "replica" in way else "AO"))
            if way == "without foreign keys":
                stack.enter_context(self._without_foreign_keys(names))
            parts: list[str] = []
            for source in sources:
                in_place = way == "in place" and source.table.is_referred_to and source.table.key
                waits = "true"  # a row leaves before another takes its unique value
                for statement in self._updates(source) if in_place else self._rewrites(source):
                    parts.append(f"w{len(parts)} AS ({statement} AND {waits} RETURNING 1)")
                    waits += f" AND (SELECT count(*) FROM w{len(parts) - 1}) >= 0"
            self._ask(f"WITH {', '.join(parts)} SELECT")

    def _rewrites(self, source: Source) -> Iterator[str]:
        table, delete = source.table, f"DELETE FROM {source.table.sql} AS b WHERE"
        is_large = source.count > _WHOLE_UP_TO
        untouched = f"{table.sql} AS b WHERE NOT {source.is_fresh}"
        if is_large and self._database.count(untouched) == source.count:
            yield f"{delete} {source.is_fresh}"
        elif is_large and table.key:
            yield f"{delete} {source.is_fresh}"
            yield self._insert(source, source.is_missing)
        else:
            yield f"{delete} true"
            yield self._insert(source, "true")

    def _updates(self, source: Source) -> Iterator[str]:
        """A row that others refer to is not deleted and made again: they would go with it."""
        table, copy, is_twin = source.table, source.copy, source.is_twin
        yield f"""DELETE FROM {table.sql} AS b WHERE {source.is_fresh}
            AND NOT EXISTS (SELECT FROM {copy} AS a WHERE {is_twin})"""
        if columns := self._columns(table, "AND attidentity <> 'a'"):
            values = ", ".join(f"{column} = a.{column}" for column in columns)
            yield f"""UPDATE {table.sql} AS b SET {values} FROM {copy} AS a
                WHERE {is_twin} AND {source.is_fresh}"""
        yield self._insert(source, f"NOT EXISTS (SELECT FROM {table.sql} AS b WHERE {is_twin})")

    def _insert(self, source: Source, where: str) -> str:
        columns = ", ".join(self._columns(source.table))
        into = f"{_name(source.table)} ({columns}) OVERRIDING SYSTEM VALUE"
        into = into if columns else _name(source.table)
        return f"INSERT INTO {into} SELECT {columns} FROM {source.copy} AS a WHERE {where}"

    def _columns(self, table: Table, also: str = "") -> list[str]:
        found = self._ask(
            f"""SELECT attname::text FROM pg_attribute WHERE attrelid = %s::regclass
            AND attnum > 0 AND NOT attisdropped AND attgenerated = '' {also}""",
            _name(table),
        )
        return [quoted(name) for (name,) in found]

    @contextmanager
    def _without_triggers(self, names: list[str], modes: str) -> Iterator[None]:
        triggers = self._ask(
            f"""SELECT tgrelid::regclass::text, quote_ident(tgname), tgenabled::text FROM pg_trigger
            WHERE NOT tgisinternal AND strpos(%s, tgenabled::text) > 0
            AND tgrelid IN ({_WITH_PARTITIONS})""",
            *(modes, names, names),
        )
        for table, name, _ in triggers:
            self._ask(f"ALTER TABLE ONLY {table} DISABLE TRIGGER {name}")
        yield
        for table, name, mode in triggers:
            self._ask(f"ALTER TABLE ONLY {table} ENABLE {_MODES[mode]} TRIGGER {name}")

    @contextmanager
    def _without_foreign_keys(self, names: list[str]) -> Iterator[None]:
        """For rows that have swapped a unique value, which no update can swap back."""
        keys = self._ask(
            f"""SELECT conrelid::regclass::text, quote_ident(conname), pg_get_constraintdef(oid),
            quote_nullable(obj_description(oid, 'pg_constraint')) FROM pg_constraint
            WHERE contype = 'f' AND conparentid = 0 AND confrelid IN ({_WITH_PARTITIONS})""",
            *(names, names),
        )
        for table, name, _, _ in keys:
            self._ask(f"ALTER TABLE {table} DROP CONSTRAINT {name}")
        yield
        for table, name, definition, comment in keys:
            self._ask(f"ALTER TABLE {table} ADD CONSTRAINT {name} {definition}")
            self._ask(f"COMMENT ON CONSTRAINT {name} ON {table} IS {comment}")


def _name(table: Table) -> str:
    return table.sql.removeprefix("ONLY ")
