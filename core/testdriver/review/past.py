"""All that a store knows besides evidence, in the form that an export carries."""

import json
from collections.abc import Sequence
from pathlib import Path, PureWindowsPath
from typing import Annotated, Any, Literal

from pydantic import AfterValidator

from testdriver.evidence.record import Record
from testdriver.review.baselines import is_baseline_file
from testdriver.review.queue import Escalation, Ruling
from testdriver.store.database import Store
from testdriver.store.history import Milestone, Summary, Usage


def _baseline_file(place: str) -> str:
    """`undo` writes to it."""
    path = PureWindowsPath(place)  # it reads both kinds of slash
    if path.anchor or ".." in path.parts or not is_baseline_file(Path(place)):
        raise ValueError("it is no baseline of this project")
    return place


BaselineFile = Annotated[str, AfterValidator(_baseline_file)]


class RuledFile(Record):
    ruling: int
    path: BaselineFile
    before: str | None
    after: str | None


class Retracted(Record):
    ruling: int
    by: str
    at: str
    cause: int | None


class Used(Record):
    scenario: str
    run: str
    event: Usage
    at: str


class KnownBaseline(Record):
    path: BaselineFile
    fingerprint: str
    body: str


class DecidedCandidate(Record):
    """Without its code. Those that are still on offer are made again from their runs."""

    scenario: str
    file: str
    target: str
    run: str
    runs: str
    fingerprint: str
    path_key: str
    passed: bool
    seconds: float
    ancestor_seconds: float
    status: Literal["approved", "rejected", "thawed"]


class Past(Record):
    runs: tuple[Summary, ...] = ()
    usage: tuple[Used, ...] = ()
    milestones: tuple[Milestone, ...] = ()
    escalations: tuple[Escalation, ...] = ()
    rulings: tuple[Ruling, ...] = ()
    retractions: tuple[Retracted, ...] = ()
    ruled_files: tuple[RuledFile, ...] = ()
    known_baselines: tuple[KnownBaseline, ...] = ()
    candidates: tuple[DecidedCandidate, ...] = ()


def past_of(store: Store, runs: Sequence[str] = ()) -> Past:
    """Everything, or what bears on those runs."""

    def rows(table: str, column: str, among: Sequence[Any], fields: str = "*") -> list[Any]:
        if not runs:
            return store.rows(f"SELECT {fields} FROM {table} ORDER BY rowid")
        sql = f"SELECT {fields} FROM {table} WHERE {column} IN (SELECT value FROM json_each(?))"
        return store.rows(f"{sql} ORDER BY rowid", json.dumps(among))

    numbers = [row["id"] for row in rows("escalations", "run", runs)]
    numbers += [row["escalation"] for row in rows("rulings", "run", runs)]
    escalations, rulings = (
        rows("escalations", "id", numbers),
        rows("rulings", "escalation", numbers),
    )
    ruled = [row["id"] for row in rulings]
    mentioned = [*runs, *(row["run"] for row in (*escalations, *rulings))]
    candidates = rows("candidates", "run", runs, ", ".join(DecidedCandidate.model_fields))
    return Past(
        runs=tuple(rows("runs", "id", mentioned)),
        usage=tuple(rows("usage", "run", mentioned, "scenario, run, event, at")),
        milestones=tuple(rows("milestones", "run", runs)),
        escalations=tuple(escalations),
        rulings=tuple(rulings),
        retractions=tuple(rows("retractions", "ruling", ruled)),
        ruled_files=tuple(_inside(rows("ruled_files", "ruling", ruled))),
        known_baselines=tuple(_inside(rows("known_baselines", "path", ()))),
        candidates=tuple(row for row in candidates if row["status"] not in ("offered", "failed")),
    )


def _inside(rows: list[Any]) -> list[Any]:
    """A scenario that was run from outside the project has no place in another copy of it."""
    return [row for row in rows if not row["path"].startswith("..") and ":" not in row["path"][:2]]
