"""The queue: one item for each scenario and distinct difference."""

from typing import Literal

from testdriver.errors import TestdriverError
from testdriver.evidence.record import Record, digest
from testdriver.evidence.run import Classification, Run, Signal
from testdriver.store.database import Store, now
from testdriver.store.history import History

Decision = Literal["defect", "intended", "test-fault"]


class Escalation(Record):
    id: int
    scenario: str
    classification: Classification
    reason: str
    difference: str  # equal for runs of one scenario that differ in exactly the same way
    cause: str  # equal across scenarios that do
    run: str  # the latest that showed it
    fingerprint: str
    app_version: str
    opened: str
    times: int
    status: Literal["open", "ruled", "closed"]
    reproduced: bool  # false once a later run has passed


class Ruling(Record):
    id: int
    escalation: int
    run: str
    decision: Decision
    why: str
    by: str
    at: str
    adopted: bool


def escalating(run: Run) -> list[Signal]:
    return [signal for signal in run.judgement.signals if not signal.means.accepted]


def difference_of(run: Run) -> str:
    signals = [signal.model_dump(mode="json") for signal in escalating(run)]
    return digest([run.evidence.intent.fingerprint, run.baseline, signals])


def cause_of(run: Run) -> str:
    """Without step numbers, and with the new source where intent changed."""
    signals = [signal.model_dump(mode="json", exclude={"step"}) for signal in escalating(run)]
    edited = [
        part
        for signal in escalating(run)
        if signal.kind == "intent"
        for part in run.evidence.intent.parts.items()
        if part[0] in signal.text
    ]
    return digest([sorted(map(digest, signals)), edited])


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
            "SELECT decision FROM rulings WHERE escalation = escalations.id ORDER BY id DESC "
            "LIMIT 1"
        )
        return self._select(f"status = 'ruled' AND ({latest}) = 'defect'")

    def ruled(self, most: int) -> list[Escalation]:
        return self._select(
            "id IN (SELECT id FROM escalations WHERE status = 'ruled' ORDER BY id DESC LIMIT ?)",
            most,
        )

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
        """Oldest first: the last supersedes the others."""
        rows = self._store.rows(
            "SELECT * FROM rulings WHERE escalation = ? ORDER BY id", escalation
        )
        return [Ruling(**row) for row in rows]

    def set_status(self, escalation: int, status: str) -> None:
        self._store.execute("UPDATE escalations SET status = ? WHERE id = ?", status, escalation)

    def _select(self, condition: str, *values: object) -> list[Escalation]:
        sql = f"SELECT * FROM escalations WHERE {condition} ORDER BY id"
        return [Escalation(**row) for row in self._store.rows(sql, *values)]

    def _escalate(self, run: Run) -> int:
        difference, fingerprint = difference_of(run), run.evidence.intent.fingerprint
        self._store.execute(  # an edit that was edited again before anyone ruled on it
            "UPDATE escalations SET status = 'closed' WHERE scenario = ? AND status = 'open' "
            "AND classification = 'INTENT_CHANGED' AND fingerprint != ?",
            run.scenario,
            fingerprint,
        )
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
        self._store.execute(
            "UPDATE escalations SET status = 'closed' WHERE scenario = ? AND status = 'open' "
            "AND (classification != 'BEHAVIOUR_CHANGED' OR fingerprint != ? OR app_version != ?)",
            run.scenario,
            run.evidence.intent.fingerprint,
            run.evidence.app_version,
        )
