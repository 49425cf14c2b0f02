"""Pruning: a run keeps its summary for good, and may lose its evidence."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field

from testdriver.errors import TestdriverError
from testdriver.store.database import Store
from testdriver.store.history import History, is_alive

_POINTED_TO = {
    "its review is pending": "SELECT run FROM escalations WHERE status = 'open'",
    "a ruling points to it": (
        "SELECT run FROM rulings UNION SELECT run FROM escalations WHERE status = 'ruled'"
    ),
    "a baseline or the lineage points to it": (
        "SELECT run FROM milestones UNION SELECT run FROM candidates"
    ),
}


@dataclass
class Pruned:
    reduced: list[str] = field(default_factory=list)
    kept: dict[str, str] = field(default_factory=dict)  # run -> why
    freed: int = 0


def prune(
    store: Store,
    *,
    before: str | None = None,
    max_bytes: float | None = None,
    runs: Sequence[str] = (),
) -> Pruned:
    """Reduce the named runs, those that began before a time, and the oldest beyond a size."""
    result = Pruned()
    named = {History(store).get(run).id for run in runs}
    with store.writing():
        protected = _protected(store)
        size = _size(store)
        sql = "SELECT id, started FROM runs JOIN evidence ON run = id ORDER BY started"
        for row in store.rows(sql):
            run = row["id"]
            too_old = before is not None and row["started"] < before
            too_much = max_bytes is not None and size - result.freed > max_bytes
            if not (run in named or too_old or too_much):
                continue
            if run in protected:
                result.kept[run] = protected[run]
            else:
                result.freed += _reduce(store, run)
                result.reduced.append(run)
    if result.reduced:
        with suppress(TestdriverError):  # it needs room for a copy; the pages are reused anyway
            store.execute("VACUUM")
        store.execute("PRAGMA wal_checkpoint(TRUNCATE)")
    return result


def _protected(store: Store) -> dict[str, str]:
    reasons = {
        row["run"]: why for why, sql in reversed(_POINTED_TO.items()) for row in store.rows(sql)
    }
    for hold in store.rows("SELECT * FROM holds"):
        if is_alive(hold["pid"], hold["process_started"]):
            reasons[hold["run"]] = "it is being verified"
    return reasons


def _size(store: Store) -> int:
    total = "SELECT coalesce(sum(length({})), 0) FROM {}"
    bulk = (("body", "evidence"), ("body", "blobs"), ("text", "app_output"))
    return sum(store.execute(total.format(*place)).fetchone()[0] for place in bulk)


def _reduce(store: Store, run: str) -> int:
    blobs = store.rows("SELECT digest FROM run_blobs WHERE run = ?", run)
    store.execute("DELETE FROM run_blobs WHERE run = ?", run)
    unused = "digest = ?1 AND NOT EXISTS (SELECT 1 FROM run_blobs WHERE digest = ?1)"
    return (
        _delete(store, "evidence", "body", "run = ?", run)
        + _delete(store, "app_output", "text", "run = ?", run)
        + sum(_delete(store, "blobs", "body", unused, blob["digest"]) for blob in blobs)
    )


def _delete(store: Store, table: str, column: str, where: str, key: str) -> int:
    """Returns the size of what went. `RETURNING` would need SQLite 3.35."""
    size = store.execute(f"SELECT total(length({column})) FROM {table} WHERE {where}", key)
    freed = int(size.fetchone()[0])
    store.execute(f"DELETE FROM {table} WHERE {where}", key)
    return freed
