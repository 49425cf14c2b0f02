"""A person's ruling on an escalation, under rule 10: review cannot launder."""

import getpass
import subprocess
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from testdriver.errors import TestdriverError
from testdriver.evidence.redaction import scrub
from testdriver.evidence.run import Run, Signature
from testdriver.review.baselines import Baselines, discard, read_expected
from testdriver.review.queue import Decision, Escalation, Queue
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
    root: Path,
    item: Escalation,
    decision: Decision,
    why: str,
    present: Callable[[Run], Present],
    *,
    confirm_state: bool = False,
) -> Result:
    if not why.strip():
        raise TestdriverError("A ruling needs its reason: say why with -m.")
    history, queue = History(store), Queue(store)
    run = history.get(item.run)
    current = present(run) if decision == "intended" else None
    signature = Signature(by=_who(root), at=now(), why=scrub(why.strip()), replaces=run.baseline)
    with store.writing():
        earlier = queue.rulings(item.id)
        obstacle = obstacle_to_adopting(run)
        if current:
            _require_fresh(run, current, history, root)
            if not obstacle and changes_both(run) and not confirm_state:
                raise NeedsConfirmation(
                    f"The intent of {run.scenario} changed, and so did the state. "
                    "Look at both with "
                    f"`testdriver show {item.id}`; to adopt both, add --confirm-state."
                )
        adopted = current is not None and not obstacle
        row = {"escalation": item.id, "run": run.id, "decision": decision, "adopted": adopted}
        store.insert(
            "rulings", row | {"why": signature.why, "by": signature.by, "at": signature.at}
        )
        queue.set_status(item.id, "ruled")
        if decision == "defect" and not any(ruling.decision == "defect" for ruling in earlier):
            history.use(run.scenario, run.id, "caught a defect")
        if current and adopted:
            _adopt(run, current.baselines, signature, root)
            for other in queue.open(run.scenario):
                if other.fingerprint != current.fingerprint:
                    queue.set_status(other.id, "closed")
    if adopted:
        return Result(
            True, f"Run {run.id} is now the baseline of {run.scenario}. Commit __baselines__/."
        )
    if decision == "intended":
        return Result(
            False, f"Recorded, but the baseline stays and the scenario stays red: {obstacle}."
        )
    undone = (
        " The baseline that was adopted earlier stays: restore it from git."
        if any(r.adopted for r in earlier)
        else ""
    )
    return Result(
        False, f"Recorded as {'a defect' if decision == 'defect' else 'a test fault'}.{undone}"
    )


def obstacle_to_adopting(run: Run) -> str:
    """Empty when every step was realized and every verdict passed."""
    evidence = run.evidence
    if failed := [v for v in evidence.verdicts if v.verdict == "FAIL"]:
        return f"{failed[0].name} fails; if that is intended, edit it ({failed[0].place})"
    steps = evidence.stages[1:-1]
    if not evidence.complete or not all(stage.went_as_meant for stage in steps):
        return "not every step went as the scenario says; edit the scenario"
    if evidence.breaches or any(stage.faults for stage in evidence.stages):
        return "a probe or a session was at fault, so the run proves nothing"
    if not any(verdict.independent for verdict in evidence.verdicts):
        return "it has no independent claim"
    return ""


def changes_both(run: Run) -> bool:
    kinds = {signal.kind for signal in run.judgement.signals}
    return "intent" in kinds and bool(kinds & {"state", "surface"})


def _require_fresh(run: Run, current: Present, history: History, root: Path) -> None:
    expected = current.baselines.expected()
    if expected is None and run.inherited_from and run.baseline:
        expected = read_expected(root / run.inherited_from)
    if current.fingerprint != run.evidence.intent.fingerprint:
        cause = "the scenario was edited after that run"
    elif (expected.key if expected else "") != run.baseline:
        cause = "the baseline changed after that run"
    elif history.recent(run.scenario, 1)[0].id != run.id:
        cause = "a later run came out differently"
    else:
        return
    raise TestdriverError(
        f"The evidence is stale: {cause}. Nothing was recorded. Run {run.scenario} again, "
        "and rule on that."
    )


def _adopt(run: Run, baselines: Baselines, signature: Signature, root: Path) -> None:
    inherited = root / run.inherited_from if run.inherited_from and run.baseline else None
    old = baselines.expected() or (read_expected(inherited) if inherited else None)
    baselines.adopt(run, (*(old.rulings if old else ()), signature))
    if inherited and old and inherited != baselines.expected_file:
        discard(inherited)  # it has moved to the new name


@cache
def _who(root: Path) -> str:
    with suppress(OSError, subprocess.SubprocessError):
        asked = subprocess.run(
            ["git", "config", "user.name"], cwd=root, capture_output=True, timeout=5
        )
        if name := asked.stdout.decode(errors="replace").strip():
            return name
    with suppress(KeyError, OSError):
        return getpass.getuser()
    return "unknown"
