"""The queue: one item for each scenario and distinct difference."""

import re
from typing import Literal

from testdriver.errors import TestdriverError
from testdriver.evidence.record import Record, digest
from testdriver.evidence.run import Classification, Run
from testdriver.review.causes import cause_of, escalating
from testdriver.review.misses import stuck_stage
from testdriver.store.database import Store, now
from testdriver.store.history import History

Decision = Literal["defect", "intended", "test-fault"]


class Escalation(Record):
    id: int
    scenario: str
    classification: Classification
    reason: str
    difference: str  # equal for runs of one scenario that differ in exactly the same way
    cause: str  # equal across scenarios that differ for the same reason
    run: str  # the latest that showed it
    fingerprint: str
    app_version: str
    opened: str
    times: int
    status: Literal["open", "ruled", "closed"]
    reproduced: bool  # false once a later run has passed
    closed: str = ""  # when it left the queue without a ruling
    closed_because: str = ""

    @property
    def heading(self) -> str:
        """In format 1 the cause was a digest."""
        return self.reason if re.fullmatch("[0-9a-f]{16}", self.cause) else self.cause


class Ruling(Record):
    id: int
    escalation: int
    run: str
    decision: Decision | Literal["dismissed"]
    why: str
    by: str
    at: str
    adopted: bool
    batch: str = ""  # shared by rulings that were given in one go


class Retraction(Record):
    by: str
    at: str


def difference_of(run: Run) -> str:
    """A field that a later format adds must not make a known difference look new."""
    compared = {"kind", "means", "text", "step", "missing", "unexpected"}
    signals = [signal.model_dump(mode="json", include=compared) for signal in escalating(run)]
    return digest([run.evidence.intent.fingerprint, run.baseline, signals])


class Queue:
    def __init__(self, store: Store) -> None:
        self._store = store

    def file(self, run: Run) -> int | None:
        """Bring the queue up to date with a run. Returns the run's item, if it needs one."""
        with self._store.writing():
            if run.accepted:
                self._after_pass(run)
                return None
            return self._escalate(run)

    def open(self, scenario: str | None = None) -> list[Escalation]:
        """Those with one cause stand together, the oldest cause first."""
        items = self._select("status = 'open' AND scenario = coalesce(?, scenario)", scenario)
        first = {item.cause: item.id for item in reversed(items)}
        return sorted(items, key=lambda item: (first[item.cause], item.id))

    def size(self) -> int:
        return int(
            self._store.execute(
                "SELECT count(*) FROM escalations WHERE status = 'open'"
            ).fetchone()[0]
        )

    def of(self, scenario: str) -> list[Escalation]:
        return self._select("scenario = ?", scenario)

    def findings(self) -> list[Escalation]:
        """What was last ruled a defect."""
        latest = (
            "SELECT decision FROM standing WHERE escalation = escalations.id ORDER BY id DESC "
            "LIMIT 1"
        )
        return self._select(f"status = 'ruled' AND ({latest}) = 'defect'")

    def ruled(self, most: int) -> list[Escalation]:
        """The last to be ruled on first."""
        last = "SELECT max(at) FROM standing WHERE escalation = escalations.id"
        sql = f"SELECT * FROM escalations WHERE status = 'ruled' ORDER BY ({last}) DESC, id LIMIT ?"
        return [Escalation(**row) for row in self._store.rows(sql, most)]

    def closed(self, most: int, since: str = "") -> list[Escalation]:
        """Those that left without a ruling, the last to leave first."""
        sql = (
            "SELECT * FROM escalations WHERE status = 'closed' AND closed >= ? "
            "ORDER BY closed DESC, id LIMIT ?"
        )
        return [Escalation(**row) for row in self._store.rows(sql, since, most)]

    def get(self, number: int | str) -> Escalation:
        digits = str(number).removeprefix("#")
        found = (
            self._select("id = ?", int(digits)) if digits.isdecimal() and len(digits) < 18 else []
        )
        if not found:
            raise TestdriverError(
                f"There is no escalation {number}. `testdriver queue` lists them."
            )
        return found[0]

    def rulings(self, escalation: int) -> list[Ruling]:
        """Those not taken back, oldest first: the last supersedes the others."""
        sql = "SELECT * FROM standing WHERE escalation = ? ORDER BY at, id"
        return [Ruling(**row) for row in self._store.rows(sql, escalation)]

    def all_rulings(self, escalation: int) -> list[tuple[Ruling, Retraction | None]]:
        found = []
        sql = "SELECT * FROM rulings WHERE escalation = ? ORDER BY at, id"
        for row in self._store.rows(sql, escalation):
            back = self._store.rows("SELECT by, at FROM retracted WHERE ruling = ?", row["id"])
            found.append((Ruling(**row), Retraction(**back[0]) if back else None))
        return found

    def settle(self, escalation: int) -> None:
        """It is ruled or open, as its rulings now stand."""
        self._store.execute(
            "UPDATE escalations SET status = ?, closed = '', closed_because = '' WHERE id = ?",
            "ruled" if self.rulings(escalation) else "open",
            escalation,
        )

    def close(self, escalation: int, because: str) -> None:
        self._store.execute(
            "UPDATE escalations SET status = 'closed', closed = ?, closed_because = ? WHERE id = ?",
            now(),
            because,
            escalation,
        )

    def close_after(self, ruling: Ruling, scenario: str, fingerprint: str) -> None:
        """An adoption leaves nothing to say about the intents that it replaced."""
        for other in self.open(scenario):
            if other.fingerprint != fingerprint:
                self.close(other.id, _replaced_by(ruling))

    def close_allowed(self, held: Run, run: Run, successor: int | None) -> None:
        """The plan of `held` went in `run`. Rule 10 keeps a change of behaviour queued."""
        fate = f"is #{successor}" if successor else "passed"
        for item in self._select("run = ? AND status != 'ruled'", held.id):
            if item.classification is not Classification.BEHAVIOUR_CHANGED:
                self.close(item.id, f"its plan was allowed, and run {run.id} {fate}")

    def close_shown(self, run: Run, successor: int | None) -> None:
        """A step that a person has shown the way to is stuck no longer."""
        history, fate = History(self._store), f"is #{successor}" if successor else "passed"
        shown = {
            s.number
            for s in run.evidence.stages
            if s.went_as_meant and s.surface and s.surface.rung == "person"
        }
        waiting = "scenario = ? AND classification = ? AND (status = 'open' OR closed >= ?)"
        for item in self._select(
            waiting, run.scenario, Classification.REALIZATION_FAILED.value, run.started
        ):
            stage = stuck_stage(history.get(item.run))
            if stage and stage.number in shown:
                self.close(item.id, f"the way was shown, and run {run.id} {fate}")

    def reopen_after(self, adoption: Ruling) -> None:
        """It is taken back: the passes that followed it passed only because of it."""
        sql = "UPDATE escalations SET reproduced = 1 WHERE id = ?"
        self._store.execute(sql, adoption.escalation)
        for other in self._select("closed_because = ?", _replaced_by(adoption)):
            self.settle(other.id)

    def _select(self, condition: str, *values: object) -> list[Escalation]:
        sql = f"SELECT * FROM escalations WHERE {condition} ORDER BY id"
        return [Escalation(**row) for row in self._store.rows(sql, *values)]

    def _escalate(self, run: Run) -> int:
        difference, fingerprint = difference_of(run), run.evidence.intent.fingerprint
        for item in self.open(run.scenario):
            edit = item.classification is Classification.INTENT_CHANGED
            if edit and item.fingerprint != fingerprint:
                self.close(item.id, "the scenario was edited again before anyone ruled on it")
        # What was ruled on and never went away is known, and is not queued again.
        same = (
            "scenario = ? AND difference = ? AND (status = 'open' OR status = 'ruled' AND "
            "reproduced)"
        )
        for known in self._select(same, run.scenario, difference):
            self._store.execute(
                "UPDATE escalations SET run = ?, app_version = ?, times = times + 1, "
                "reproduced = 1 WHERE id = ?",
                run.id,
                run.evidence.app_version,
                known.id,
            )
            if any(ruling.decision == "defect" for ruling in self.rulings(known.id)[-1:]):
                History(self._store).use(run.scenario, run.id, "caught a defect")
            return known.id
        return self._store.insert(
            "escalations",
            {
                "scenario": run.scenario,
                "classification": run.judgement.classification.value,
                "reason": run.judgement.reason,
                "difference": difference,
                "cause": cause_of(run),
                "run": run.id,
                "fingerprint": fingerprint,
                "app_version": run.evidence.app_version,
                "opened": now(),
                "times": 1,
                "status": "open",
                "reproduced": True,
            },
        )

    def _after_pass(self, run: Run) -> None:
        """Rule 10: a pass alone does not explain a change of behaviour away. It may be a race."""
        self._store.execute(
            "UPDATE escalations SET reproduced = 0 WHERE scenario = ? AND reproduced", run.scenario
        )
        for item in self.open(run.scenario):
            passed = f"run {run.id} passed"
            if item.fingerprint != run.evidence.intent.fingerprint:
                self.close(item.id, f"the scenario was edited, and {passed}")
            elif item.app_version != run.evidence.app_version:
                self.close(item.id, f"the app's version changed, and {passed}")
            elif item.classification is not Classification.BEHAVIOUR_CHANGED:
                self.close(item.id, f"{passed}, and it was no change of behaviour")


def _replaced_by(adoption: Ruling) -> str:
    return f"another intent was adopted, with run {adoption.run}"
