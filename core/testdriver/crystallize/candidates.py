"""Candidates: offering them, and a person's approval, rejection or thaw."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from testdriver.crystallize.checking import Check, check
from testdriver.crystallize.codegen import NotCrystallizable, generate
from testdriver.crystallize.header import crystallized, read_header, target_for
from testdriver.crystallize.stability import run_with_recipes, stable_runs
from testdriver.errors import TestdriverError
from testdriver.evidence.record import Record
from testdriver.files import read_text
from testdriver.intent.fingerprint import intent_of
from testdriver.intent.scenario import Scenario
from testdriver.project import Project
from testdriver.review.baselines import Baselines
from testdriver.review.lineage import commit_lineage
from testdriver.review.queue import Queue
from testdriver.review.signing import signed
from testdriver.store.database import Store
from testdriver.store.history import History, Summary


class Candidate(Record):
    id: int
    scenario: str
    file: str
    target: str
    run: str
    runs: str
    fingerprint: str
    path_key: str
    code: str
    passed: bool
    check_output: str
    seconds: float
    ancestor_seconds: float
    status: Literal["offered", "failed", "approved", "rejected", "thawed"]


@dataclass(frozen=True)
class Ancestor:
    """A scenario as it is now."""

    scenario: Scenario
    name: str
    baselines: Baselines


class Candidates:
    def __init__(self, store: Store, project: Project) -> None:
        self._store = store
        self._project = project
        self._history = History(store)

    def current(self) -> list[Candidate]:
        """Those whose path is still the stable one: offered, or else failed in their check."""
        latest = {c.scenario: c for c in self._select("status IN ('offered', 'failed')")}
        return [c for c in latest.values() if self._is_stable(c.scenario, c.path_key)]

    def get(self, number: int | str) -> Candidate:
        found = self._select("id = ?", str(number).removeprefix("#"))
        if not found:
            raise TestdriverError(
                f"There is no candidate {number}. `testdriver candidates` lists them."
            )
        return found[0]

    def due(self) -> list[Summary]:
        """The latest run of each scenario that is stable on a path with no candidate or test."""
        tests, needed = crystallized(self._project.root), self._project.settings.stable_runs
        due = []
        for scenario in self._history.scenarios():
            runs = stable_runs(self._store, scenario, needed)
            if not runs or (scenario in tests and tests[scenario][1].path == runs[0].path_key):
                continue
            known = self._select("scenario = ? AND path_key = ?", scenario, runs[0].path_key)
            tried = any(c.status == "failed" and runs[0].id in c.runs for c in known)
            if not tried and not any(c.status in ("offered", "rejected") for c in known):
                due.append(runs[0])
        return due

    def offer(self, latest: Summary, ancestor: Ancestor) -> None:
        root = self._project.root
        runs = stable_runs(self._store, latest.scenario, self._project.settings.stable_runs)
        source = run_with_recipes(self._store, latest.scenario, latest.path_key)
        rejected = [e for e in ancestor.baselines.lineage().entries if e.kind == "rejected"]
        if source is None or not runs or any(latest.path_key in entry.detail for entry in rejected):
            return
        if intent_of(ancestor.scenario, root).fingerprint != latest.fingerprint:
            return
        run, target = self._history.get(source), target_for(root, latest.scenario)
        ids = [summary.id for summary in reversed(runs)]
        try:
            code = generate(run, ids, ancestor.scenario, ancestor.name, root, target)
            result = check(code, root, run)
        except NotCrystallizable as obstacle:
            code, result = "", Check(False, str(obstacle))
        row = {
            "scenario": run.scenario,
            "file": run.file,
            "target": self._project.relative(target),
            "run": run.id,
            "runs": " ".join(ids),
            "fingerprint": latest.fingerprint,
            "path_key": latest.path_key,
            "code": code,
            "passed": result.passed,
            "check_output": result.output,
            "seconds": result.seconds,
            "ancestor_seconds": min(summary.seconds for summary in runs),
            "status": "offered" if result.passed else "failed",
        }
        with self._store.writing():
            number = self._store.insert("candidates", row)
            if result.passed:
                self._history.mark(run.scenario, "candidate", run.id, f"#{number} {row['target']}")

    def approve(self, candidate: Candidate, ancestor: Ancestor, *, overwrite: bool = False) -> Path:
        root = self._project.root
        self._require_offered(candidate)
        if intent_of(ancestor.scenario, root).fingerprint != candidate.fingerprint:
            raise _stale(candidate, "the scenario's intent has changed")
        if Queue(self._store).open(candidate.scenario):
            raise _stale(candidate, "its scenario has an open escalation")
        if not self._is_stable(candidate.scenario, candidate.path_key):
            raise _stale(candidate, "its path is no longer the stable one")
        target = target_for(root, candidate.scenario)
        _require_unedited(target, overwrite, self._project)
        with self._store.writing():
            self._store.rewrite(target, candidate.code)
            self._set(candidate, "approved")
            detail = f"{self._project.relative(target)}, approved {signed(root)}"
            self._history.mark(candidate.scenario, "crystallized", candidate.run, detail)
            commit_lineage(self._store, candidate.scenario, ancestor.baselines)
        return target

    def reject(self, candidate: Candidate, baselines: Baselines, why: str) -> None:
        self._require_offered(candidate)
        with self._store.writing():
            self._set(candidate, "rejected")
            detail = f"path {candidate.path_key}, {signed(self._project.root)}: {why}".rstrip(": ")
            self._history.mark(candidate.scenario, "rejected", candidate.run, detail)
            commit_lineage(self._store, candidate.scenario, baselines)

    def thaw(
        self, scenario: str, test: Path, baselines: Baselines | None, *, overwrite: bool = False
    ) -> None:
        _require_unedited(test, overwrite, self._project)
        with self._store.writing():
            self._store.execute(
                "UPDATE candidates SET status = 'thawed' WHERE scenario = ? AND status = "
                "'approved'",
                scenario,
            )
            detail = f"{self._project.relative(test)} was removed {signed(self._project.root)}"
            self._history.mark(scenario, "thaw", "", detail)
            if baselines:
                commit_lineage(self._store, scenario, baselines)
            self._store.rewrite(test, None)

    def predecessor(self, candidate: Candidate) -> str:
        """The code of the test that it would replace, or that was thawed before it."""
        file = self._project.root / candidate.target
        if file.is_file():
            return read_text(file)
        earlier = self._select(
            "scenario = ? AND status IN ('approved', 'thawed')", candidate.scenario
        )
        return earlier[-1].code if earlier else ""

    def _is_stable(self, scenario: str, path_key: str) -> bool:
        runs = stable_runs(self._store, scenario, self._project.settings.stable_runs)
        return bool(runs) and runs[0].path_key == path_key

    def _require_offered(self, candidate: Candidate) -> None:
        if candidate.status != "offered":
            state = (
                "did not pass its check"
                if candidate.status == "failed"
                else f"was {candidate.status}"
            )
            raise TestdriverError(f"Candidate {candidate.id} {state}. See `testdriver candidates`.")

    def _set(self, candidate: Candidate, status: str) -> None:
        self._store.execute("UPDATE candidates SET status = ? WHERE id = ?", status, candidate.id)

    def _select(self, condition: str, *values: object) -> list[Candidate]:
        rows = self._store.rows(f"SELECT * FROM candidates WHERE {condition} ORDER BY id", *values)
        return [Candidate(**row) for row in rows]


def _stale(candidate: Candidate, cause: str) -> TestdriverError:
    return TestdriverError(
        f"Candidate {candidate.id} is stale: {cause}. Run the scenario until it is stable again."
    )


def _require_unedited(test: Path, overwrite: bool, project: Project) -> None:
    if test.exists() and not overwrite and ((header := read_header(test)) is None or header.edited):
        raise TestdriverError(
            f"{project.relative(test)} was edited by hand, and is untouched. Save those edits "
            "elsewhere, then add --force."
        )
