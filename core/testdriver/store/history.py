"""Runs, their evidence, and the raw events that are kept about them."""

import os
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Literal

import psutil

from testdriver.errors import TestdriverError
from testdriver.evidence.record import Record
from testdriver.evidence.run import Classification, Run
from testdriver.store.database import Store, now

Usage = Literal["ran", "failed", "caught a defect", "adapted"]
MilestoneKind = Literal[
    "baseline", "adaptation", "candidate", "crystallized", "rejected", "thaw", "retired"
]


class Summary(Record):
    """A run without its evidence."""

    seq: int
    id: str
    scenario: str
    file: str
    started: str
    classification: Classification
    reason: str
    fingerprint: str
    path_key: str
    app_version: str
    seconds: float
    has_recipes: bool


class Milestone(Record):
    seq: int
    scenario: str
    kind: MilestoneKind
    run: str
    detail: str
    at: str


def this_process() -> dict[str, float]:
    return {"pid": os.getpid(), "process_started": psutil.Process().create_time()}


def is_alive(pid: int, process_started: float) -> bool:
    try:
        process = psutil.Process(pid)
        return abs(process.create_time() - process_started) < 2 and process.status() != "zombie"
    except psutil.Error:
        return False


class History:
    def __init__(self, store: Store) -> None:
        self._store = store

    def start(self, run: str, scenario: str) -> None:
        """The row goes when the run is stored, so one that stays was interrupted."""
        row = {"run": run, "scenario": scenario, "at": now(), **this_process()}
        self._store.insert("starts", row, if_new=True)  # a run is begun again after rehearsals

    def add(self, run: Run, blobs: Mapping[str, bytes]) -> None:
        store, judgement = self._store, run.judgement
        choices = [c for s in run.evidence.surfaces.values() for c in s.choices]
        with store.writing():
            store.insert(
                "runs",
                {
                    "id": run.id,
                    "scenario": run.scenario,
                    "file": run.file,
                    "started": run.started,
                    "classification": judgement.classification.value,
                    "reason": judgement.reason,
                    "fingerprint": run.evidence.intent.fingerprint,
                    "path_key": run.path_key,
                    "app_version": run.evidence.app_version,
                    "seconds": run.cost.seconds,
                    "has_recipes": any(c.recipe for c in choices)
                    or all(c.rung == "call" for c in choices),
                },
            )
            self.add_evidence(run, blobs)
            store.execute("DELETE FROM starts WHERE run = ?", run.id)
            self.use(run.scenario, run.id, "ran")
            if not run.accepted:
                self.use(run.scenario, run.id, "failed")
            if judgement.classification is Classification.MECHANICAL_ADAPTATION:
                self.use(run.scenario, run.id, "adapted")

    def add_evidence(self, run: Run, blobs: Mapping[str, bytes]) -> None:
        store = self._store
        body = zlib.compress(run.model_dump_json().encode(), 1)
        store.insert("evidence", {"run": run.id, "body": body})
        for name, body in blobs.items():
            store.insert("blobs", {"digest": name, "body": body}, if_new=True)
            store.insert("run_blobs", {"run": run.id, "digest": name}, if_new=True)

    def add_app_output(self, run: str, by_step: Mapping[int, str]) -> None:
        for step, text in by_step.items():
            self._store.insert("app_output", {"run": run, "step": step, "text": text})

    def app_output(self, run: str) -> dict[int, str]:
        rows = self._store.rows("SELECT step, text FROM app_output WHERE run = ?", run)
        return {row["step"]: row["text"] for row in rows}

    def use(self, scenario: str, run: str, event: Usage) -> None:
        self._store.insert("usage", {"scenario": scenario, "run": run, "event": event, "at": now()})

    def mark(self, scenario: str, kind: MilestoneKind, run: str, detail: str = "") -> None:
        row = {"scenario": scenario, "kind": kind, "run": run, "detail": detail, "at": now()}
        self._store.insert("milestones", row)

    def has(self, run: str) -> bool:
        return bool(self._store.rows("SELECT 1 FROM runs WHERE id = ?", run))

    def has_evidence(self, run: str) -> bool:
        return bool(self._store.rows("SELECT 1 FROM evidence WHERE run = ?", run))

    def get(self, run: str) -> Run:
        """By its id, or by a beginning that only one id has."""
        found = self._store.rows(
            "SELECT id, body FROM runs LEFT JOIN evidence ON run = id WHERE id >= ? AND id < "
            "? LIMIT 2",
            run,
            f"{run}\U0010ffff",
        )
        if len(found) != 1:
            what = "More than one run begins with" if found else "There is no run"
            raise TestdriverError(f"{what} {run!r}. `testdriver lineage` lists runs.")
        if found[0]["body"] is None:
            raise TestdriverError(
                f"The evidence of run {run} was pruned; only its summary is kept. "
                "Importing an export that holds it brings it back."
            )
        try:
            return Run.model_validate_json(zlib.decompress(found[0]["body"]))
        except (zlib.error, ValueError):
            raise TestdriverError(f"The evidence of run {run} is damaged. Run it again.") from None

    def recent(self, scenario: str, limit: int) -> list[Summary]:
        """Newest first."""
        sql = "SELECT * FROM runs WHERE scenario = ? ORDER BY started DESC, seq DESC LIMIT ?"
        return [Summary(**row) for row in self._store.rows(sql, scenario, limit)]

    def scenarios(self) -> list[str]:
        # Steps from one name to the next through the index, where DISTINCT would read every run.
        sql = """SELECT name FROM (WITH RECURSIVE names (name) AS (
            SELECT min(scenario) FROM runs UNION ALL
            SELECT (SELECT min(scenario) FROM runs WHERE scenario > name)
            FROM names WHERE name NOT NULL
        ) SELECT name FROM names) WHERE name NOT NULL"""
        return [row["name"] for row in self._store.rows(sql)]

    def with_evidence(self) -> list[Summary]:
        sql = "SELECT runs.* FROM runs JOIN evidence ON run = id ORDER BY seq"
        return [Summary(**row) for row in self._store.rows(sql)]

    def milestones(self, scenario: str) -> list[Milestone]:
        sql = "SELECT * FROM milestones WHERE scenario = ? ORDER BY seq"
        return [Milestone(**row) for row in self._store.rows(sql, scenario)]

    def adaptations(self, limit: int) -> list[Milestone]:
        sql = "SELECT * FROM milestones WHERE kind = 'adaptation' ORDER BY seq DESC LIMIT ?"
        return [Milestone(**row) for row in self._store.rows(sql, limit)]

    def begun(self) -> list[str]:
        """The scenarios with a run that has not ended."""
        return [row["scenario"] for row in self._store.rows("SELECT DISTINCT scenario FROM starts")]

    def interrupted(self, scenario: str) -> list[tuple[str, str]]:
        """The id and start of each run whose process ended before it did."""
        rows = self._store.rows("SELECT * FROM starts WHERE scenario = ? ORDER BY at", scenario)
        return [(r["run"], r["at"]) for r in rows if not is_alive(r["pid"], r["process_started"])]

    def blob(self, name: str) -> bytes | None:
        found = self._store.rows("SELECT body FROM blobs WHERE digest = ?", name)
        return found[0]["body"] if found else None

    def blob_names(self, run: str) -> list[str]:
        sql = "SELECT digest FROM run_blobs WHERE run = ? ORDER BY digest"
        return [row["digest"] for row in self._store.rows(sql, run)]

    def blobs_of(self, run: str) -> dict[str, bytes]:
        sql = "SELECT digest, body FROM run_blobs JOIN blobs USING (digest) WHERE run = ?"
        return {row["digest"]: row["body"] for row in self._store.rows(sql, run)}

    @contextmanager
    def holding(self, run: str) -> Iterator[None]:
        """Keep `prune` away from a run while it is being verified."""
        hold = self._store.insert("holds", {"run": run, **this_process()})
        try:
            yield
        finally:
            self._store.execute("DELETE FROM holds WHERE rowid = ?", hold)
