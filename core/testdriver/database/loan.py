"""A database is borrowed: what it held is copied first, and put back whatever happens.

After a kill the guardian puts it back. If that died too, the next run finds the copy. Someone may
have worked in the database since, so it goes back to the copy only where all that differs is known
to be the dead run's. Otherwise a person chooses, with `testdriver restore`.
"""

import json
import os
from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing, contextmanager, suppress
from typing import Any

import psutil

from testdriver.database.backend import STILL_OPEN, Database, Row, Table
from testdriver.database.guardian import guarded
from testdriver.errors import TestdriverError
from testdriver.evidence.record import canonical, digest
from testdriver.files import write_atomically

_KEPT = "What it held is kept, and `testdriver restore` puts it back."


class Journal:
    """What a run has seen, for whoever finds its copy. Losing it only means that we ask."""

    def __init__(self, database: Database) -> None:
        self._file = database.scratch_file("json")
        self._entries: dict[str, Any] = {"guardian": None, "seen": {}}
        with suppress(OSError, ValueError):
            self._entries |= json.loads(self._file.read_bytes())

    def begin(self, guardian: int) -> None:
        self._write({"guardian": _identity(guardian), "seen": {}})

    def note(self, seen: Mapping[str, str]) -> None:
        if not seen.items() <= self._entries["seen"].items():
            self._write(self._entries | {"seen": self._entries["seen"] | dict(seen)})

    def end(self) -> None:
        self._file.unlink(missing_ok=True)

    @property
    def guardian(self) -> int | None:
        """While it lives, the run has only just died."""
        known = self._entries["guardian"]
        return known[0] if known and _identity(known[0]) == known else None

    def has_seen(self, table: Table, rows: Iterable[Row]) -> bool:
        return bool(self._entries["seen"].get(table.name) == digest_of(rows))

    def _write(self, entries: dict[str, Any]) -> None:
        self._entries = entries
        write_atomically(self._file, json.dumps(entries))


def digest_of(rows: Iterable[Row]) -> str:
    return digest(sorted(map(canonical, rows)))


@contextmanager
def borrowed(database: Database) -> Iterator[Journal]:
    with closing(database), database.lock():
        journal = Journal(database)
        with database.explaining("read"):
            _finish_for_the_dead(database, journal)
        with guarded(database.url) as guardian:
            journal.begin(guardian)
            with database.explaining("keep a copy of", "Nothing was run."):
                database.save("held", [table for table in database.tables() if not table.is_view])
            failure = None
            try:
                yield journal
            except BaseException as error:  # the guardian is called off all the same
                failure = error
            _give_back(database, journal)
        if failure:
            raise failure


def put_back(database: Database) -> None:
    with database.explaining("put back", f"{STILL_OPEN} {_KEPT}"):
        database.put_back()


def restore(database: Database, *, keep: bool) -> bool:
    """A person's choice. Returns whether there was a copy."""
    with closing(database), database.lock(), database.explaining("read"):
        if database.saved_tables() is None:
            return False
        _give_back(database, Journal(database), keep=keep)
        return True


def restore_for_the_dead(database: Database) -> None:
    with closing(database), database.lock():
        journal = Journal(database)
        # On Windows an environment's python.exe starts the real one as its child.
        if journal.guardian in (os.getpid(), os.getppid()):
            try:
                is_there = database.saved_tables() is not None
            except TestdriverError:  # the database went with the app
                is_there = None
            _give_back(database, journal, keep=not is_there)


def _give_back(database: Database, journal: Journal, *, keep: bool = False) -> None:
    if not keep:
        put_back(database)
    with database.explaining("remove the copy of"):
        database.discard("held")
        database.discard("seeded")
    journal.end()


def _finish_for_the_dead(database: Database, journal: Journal) -> None:
    held = database.saved_tables()
    if held is None:
        return
    if not journal.guardian and (unknown := _written_by_others(database, held, journal)):
        raise TestdriverError(
            f"A run was cut off before it could put {database.name} back, and what differs in "
            f"{', '.join(unknown[:5])} may be someone's own work since. Nothing was touched. "
            "`testdriver restore` goes back to what it held before that run, and "
            "`testdriver restore --keep` keeps it as it is now."
        )
    _give_back(database, journal)


def _written_by_others(database: Database, held: list[Table], journal: Journal) -> list[str]:
    now = {table.name: table for table in database.tables() if not table.is_view}
    unknown = []
    for table in held:
        if now.pop(table.name, None) != table:
            unknown.append(table.name)
            continue
        came, went = database.differences(table, "held")
        if (came or went) and not journal.has_seen(table, [*came, *went]):
            if not journal.has_seen(table, database.rows(table)):
                unknown.append(table.name)
    return [*unknown, *now]


def _identity(pid: int) -> list[float] | None:
    try:
        process = psutil.Process(pid)
        return None if process.status() == psutil.STATUS_ZOMBIE else [pid, process.create_time()]
    except psutil.Error:
        return None
