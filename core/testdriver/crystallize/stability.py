"""Stability is measured: one path, accepted several times in a row, with an empty queue."""

from itertools import takewhile

from testdriver.review.queue import Queue
from testdriver.store.database import Store
from testdriver.store.history import History, Summary


def streak(store: Store, scenario: str, most: int) -> list[Summary]:
    """The latest accepted runs on one path, newest first."""
    thawed = store.rows(
        "SELECT max(at) AS at FROM milestones WHERE scenario = ? AND kind = 'thaw'", scenario
    )
    runs = [
        run
        for run in History(store).recent(scenario, most)
        if run.started > (thawed[0]["at"] or "")
    ]
    return list(
        takewhile(lambda r: r.classification.accepted and r.path_key == runs[0].path_key, runs)
    )


def stable_runs(store: Store, scenario: str, needed: int) -> list[Summary]:
    runs = streak(store, scenario, max(needed, 2))
    enough = len(runs) >= max(needed, 2)  # one success is never enough
    return runs if enough and not Queue(store).open(scenario) else []


def run_with_recipes(store: Store, scenario: str, path_key: str) -> str | None:
    sql = (
        "SELECT id FROM runs JOIN evidence ON run = id WHERE scenario = ? AND path_key = ? AND "
        "has_recipes"
    )
    found = store.rows(f"{sql} ORDER BY started DESC LIMIT 1", scenario, path_key)
    return found[0]["id"] if found else None


def needs_recipes(store: Store, scenario: str, needed: int) -> bool:
    """Exact locators take time, so only the run that could complete a streak looks for them."""
    runs = streak(store, scenario, max(needed, 2))
    if len(runs) < max(needed, 2) - 1:
        return False
    latest = store.rows(
        "SELECT 1 FROM runs WHERE scenario = ? AND has_recipes AND path_key = ? AND started >= "
        "(SELECT coalesce(max(started), '') FROM runs WHERE id IN "
        "(SELECT run FROM milestones WHERE scenario = ? AND kind != 'candidate' AND kind != "
        "'crystallized'))",
        scenario,
        runs[0].path_key,
        scenario,
    )
    return not latest
