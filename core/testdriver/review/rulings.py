"""A person's ruling on an escalation, under rule 10: review cannot launder."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from testdriver.errors import TestdriverError
from testdriver.evidence.redaction import scrub
from testdriver.evidence.run import Run, Signature
from testdriver.review.baselines import Baselines, companions, text_or_none
from testdriver.review.causes import escalating
from testdriver.review.keeping import Keeper
from testdriver.review.misses import held_stage
from testdriver.review.queue import Decision, Escalation, Queue, Ruling
from testdriver.review.signing import who
from testdriver.review.undoing import adoption_in_force, overrule, record_files
from testdriver.store.database import Store, now
from testdriver.store.history import History


class NeedsConfirmation(TestdriverError):
    """Intent and state both changed: adopting the one must not slip the other through."""


@dataclass(frozen=True)
class Present:
    """A scenario as it is now, to tell whether a run of it is stale."""

    fingerprint: str
    baselines: Baselines


@dataclass(frozen=True)
class Result:
    adopted: bool
    message: str


def decide(
    store: Store,
    item: Escalation,
    decision: Decision,
    why: str,
    present: Callable[[Run], Present],
    *,
    confirm_state: bool = False,
    batch: str = "",
) -> Result:
    """The ruling and the baseline change together, or neither does."""
    if not why.strip():
        raise TestdriverError("A ruling needs its reason: say why with -m.")
    if decision != "intended":
        return _rule_against(store, item, decision, why, batch)
    run = History(store).get(item.run)
    current, obstacle = present(run), obstacle_to_adopting(run)
    with store.writing():
        if cause := staleness(store, run, current):
            raise TestdriverError(
                f"The evidence is stale: {cause}. Nothing was recorded. Run {run.scenario} again, "
                "and rule on that."
            )
        if not obstacle and changes_both(run) and not confirm_state:
            raise NeedsConfirmation(
                f"The intent of {run.scenario} changed, and so did the state. Look at both with "
                f"`testdriver show {item.id}`; to adopt both, add --confirm-state."
            )
        ruling = _record(store, item, decision, why, batch, adopted=not obstacle)
        if obstacle:
            message = f"Recorded, but the baseline stays and the scenario stays red: {obstacle}."
            return Result(False, message)
        _adopt(store, run, current.baselines, ruling)
    message = f"Run {run.id} is now the baseline of {run.scenario}. Commit __baselines__/."
    return Result(True, message)


def dismiss(store: Store, number: int, batch: str = "") -> Result:
    """For what no longer happens. It needs no reason, and is queued again if it comes back."""
    with store.writing():
        item = Queue(store).get(number)
        if item.status != "open":
            raise TestdriverError(f"#{item.id} is not open, so there is nothing to dismiss.")
        if not is_dismissible(store, item):
            raise TestdriverError(
                f"#{item.id} was still there in the last run, so it needs a ruling. If it is "
                f"mended, run {item.scenario} again first."
            )
        store.execute("UPDATE escalations SET reproduced = 0 WHERE id = ?", item.id)
        _record(store, item, "dismissed", "it no longer happens", batch)
    return Result(False, "Dismissed. It will be queued again if it comes back.")


def is_dismissible(store: Store, item: Escalation) -> bool:
    """A later run passed, or has its own item."""
    later = History(store).recent(item.scenario, 1)[0].id != item.run
    return item.status == "open" and (later or not item.reproduced)


def _rule_against(
    store: Store, item: Escalation, decision: Decision, why: str, batch: str
) -> Result:
    with store.writing():
        earlier = Queue(store).rulings(item.id)
        adoption = adoption_in_force(store, item.id)
        ruling = _record(store, item, decision, why, batch)
        if decision == "defect" and not any(each.decision == "defect" for each in earlier):
            History(store).use(item.scenario, item.run, "caught a defect")
        restored = overrule(store, adoption, ruling) if adoption else ""
    what = "a defect" if decision == "defect" else "a test fault"
    return Result(False, f"Recorded as {what}. {restored}".strip())


def _record(
    store: Store, item: Escalation, decision: str, why: str, batch: str, *, adopted: bool = False
) -> Ruling:
    row = {
        "escalation": item.id,
        "run": item.run,
        "decision": decision,
        "why": scrub(why.strip()),
        "by": who(store.root),
        "at": now(),
        "adopted": adopted,
        "batch": batch,
    }
    number = store.insert("rulings", row)
    Queue(store).settle(item.id)
    return Ruling.model_validate(row | {"id": number})


def obstacle_to_adopting(run: Run) -> str:
    """Empty when every step was realized and every verdict passed."""
    evidence = run.evidence
    if failed := [v for v in evidence.verdicts if v.verdict == "FAIL"]:
        return f"{failed[0].name} fails; if that is intended, edit it ({failed[0].place})"
    if held_stage(run):
        return "a plan was held; `testdriver allow` lets it go"
    steps = evidence.stages[1:-1]
    if not evidence.complete or not all(stage.went_as_meant for stage in steps):
        return "not every step went as the scenario says; edit the scenario"
    if evidence.breaches or any(stage.faults for stage in evidence.stages):
        return "a probe or a session was at fault, so the run proves nothing"
    if evidence.unreproduced:
        return "its replay did not agree with it; mend or mask what differs"
    if not any(verdict.independent for verdict in evidence.verdicts):
        return "it has no independent claim"
    return ""


def changes_both(run: Run) -> bool:
    kinds = {signal.kind for signal in escalating(run)}
    return "intent" in kinds and bool(kinds - {"intent", "baseline", "note"})


def staleness(store: Store, run: Run, current: Present) -> str:
    """Why `intended` would be refused on this run, or nothing."""
    expected = Keeper(store).expected(_held_against(store, run, current.baselines))
    if current.fingerprint != run.evidence.intent.fingerprint:
        return "the scenario was edited after that run"
    if (expected.key if expected else "") != run.baseline:
        return "the baseline changed after that run"
    if History(store).recent(run.scenario, 1)[0].id != run.id:
        return "a later run came out differently"
    return ""


def _held_against(store: Store, run: Run, baselines: Baselines) -> Path:
    inherits = run.inherited_from and run.baseline and not baselines.expected_file.exists()
    return store.root / run.inherited_from if inherits else baselines.expected_file


def _adopt(store: Store, run: Run, baselines: Baselines, ruling: Ruling) -> None:
    queue, source = Queue(store), _held_against(store, run, baselines)
    old = Keeper(store).expected(source)
    signature = Signature(by=ruling.by, at=ruling.at, why=ruling.why, replaces=run.baseline)
    texts: dict[Path, str | None] = {
        **baselines.adoption(run, (*(old.rulings if old else ()), signature))
    }
    if old and source != baselines.expected_file:  # it moves to the new name
        texts[baselines.lineage_file] = text_or_none(companions(source)[2])
        texts |= dict.fromkeys(companions(source))
    record_files(store, ruling.id, texts)
    queue.close_after(ruling, run.scenario, run.evidence.intent.fingerprint)
