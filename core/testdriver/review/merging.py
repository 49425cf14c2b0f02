"""Adds another store's past to this one. Numbers differ between stores, so rows meet by content."""

from collections.abc import Collection, Mapping
from typing import Any

from testdriver.review.past import Past
from testdriver.review.queue import Escalation, Queue, Ruling, difference_of
from testdriver.store.database import Store
from testdriver.store.history import History


def merge(store: Store, past: Past, arrived: Collection[str]) -> int:
    """`arrived` are the runs that are new here, and stored. Returns how many rulings are new."""
    _file_runs(store, past, arrived)
    for used in past.usage:
        _add(store, "usage", used.model_dump(), "run", "event", "at")
    for mark in past.milestones:
        _add(store, "milestones", mark.model_dump(exclude={"seq"}), "scenario", "kind", "at")
    for candidate in past.candidates:
        row = candidate.model_dump() | {"code": "", "check_output": ""}
        _add(store, "candidates", row, "scenario", "path_key", "run", "status")
    for known in past.known_baselines:
        store.insert("known_baselines", known.model_dump(), if_new=True)

    first: dict[int, Ruling] = {ruling.escalation: ruling for ruling in reversed(past.rulings)}
    items = {
        item.id: _escalation(store, item, first.get(item.id), item.run in arrived)
        for item in past.escalations
    }
    numbers, changed, new = {}, set(), 0
    for ruling in past.rulings:
        row = ruling.model_dump(exclude={"id"}) | {"escalation": items[ruling.escalation]}
        numbers[ruling.id], is_new = _add(store, "rulings", row, "escalation", "at", "decision")
        new += is_new
        changed |= {ruling.id} if is_new else set()
    for file in past.ruled_files:
        row = file.model_dump() | {"ruling": numbers[file.ruling]}
        store.insert("ruled_files", row, if_new=True)
    for back in past.retractions:
        row = back.model_dump() | {
            "ruling": numbers[back.ruling],
            "cause": numbers.get(back.cause or 0),
        }
        changed |= {back.ruling} if _add(store, "retractions", row, "ruling", "at")[1] else set()
    queue, closed = Queue(store), {item.id for item in past.escalations if item.status == "closed"}
    for number in {ruling.escalation for ruling in past.rulings if ruling.id in changed} - closed:
        queue.settle(items[number] or 0)
    return new


def _file_runs(store: Store, past: Past, arrived: Collection[str]) -> None:
    """Those that the past has no item for, and the passes that speak for items already here."""
    history, queue = History(store), Queue(store)
    told = {(item.scenario, item.difference) for item in past.escalations}
    summaries = [each for each in history.with_evidence() if each.id in arrived]
    for summary in sorted(summaries, key=lambda summary: summary.started):
        if not summary.classification.accepted:
            run = history.get(summary.id)
            if (run.scenario, difference_of(run)) not in told:
                queue.file(run)
        elif history.recent(summary.scenario, 1)[0].id == summary.id:
            queue.file(history.get(summary.id))  # an old pass says nothing about a newer failure


def _escalation(store: Store, item: Escalation, ruling: Ruling | None, is_news: bool) -> int | None:
    """Its number here."""
    alike = [each for each in Queue(store).of(item.scenario) if each.difference == item.difference]
    twin = next((each for each in reversed(alike) if each.opened == item.opened), None)
    if twin and is_news and item.status == "open" and not _is_live(twin):
        twin = None  # it was done with here, and has come back there
    if twin is None and ruling:
        sql = "SELECT escalation FROM rulings WHERE run = ? AND at = ?"
        known = {row["escalation"] for row in store.rows(sql, ruling.run, ruling.at)}
        twin = next((each for each in alike if each.id in known), None)
    if twin is None and not is_news:  # both stores have seen its run
        twin = next((each for each in alike if each.run == item.run), None)
        if twin is None and alike and ruling is None:
            return None
    if twin is None and _is_live(item):
        twin = next(filter(_is_live, alike), None)
    if twin is None:
        return store.insert("escalations", item.model_dump(mode="json", exclude={"id"}))
    if is_news:
        times = (
            max(twin.times, item.times) if twin.opened == item.opened else twin.times + item.times
        )
        store.execute("UPDATE escalations SET times = ? WHERE id = ?", times, twin.id)
        sql = "SELECT id FROM runs WHERE id IN (?, ?) ORDER BY started DESC"
        if store.rows(sql, twin.run, item.run)[0]["id"] == item.run:
            sql = "UPDATE escalations SET run = ?, app_version = ?, reproduced = ? WHERE id = ?"
            store.execute(sql, item.run, item.app_version, item.reproduced, twin.id)
    return twin.id


def _is_live(item: Escalation) -> bool:
    return item.status == "open" or (item.status == "ruled" and item.reproduced)


def _add(store: Store, table: str, row: Mapping[str, Any], *key: str) -> tuple[int, bool]:
    """Its number, and whether it is new."""
    condition = " AND ".join(f"{column} = ?" for column in key)
    sql = f"SELECT rowid AS number FROM {table} WHERE {condition}"
    found = store.rows(sql, *(row[column] for column in key))
    return (found[0]["number"], False) if found else (store.insert(table, row), True)
