"""Turns claims and snapshots into verdicts, through the fleet."""

import pickle
from collections.abc import Iterable, Mapping
from concurrent.futures import Future
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from testdriver.evidence.blobs import MARK
from testdriver.evidence.redaction import conceal
from testdriver.evidence.shown import unbracketed
from testdriver.evidence.state import Snapshot, Verdict
from testdriver.intent import seeing
from testdriver.intent.action import Ref
from testdriver.intent.actor import revealed
from testdriver.intent.claims import Claim
from testdriver.intent.state import freeze
from testdriver.judge.fleet import Fleet
from testdriver.judge.verifier import Outcome

_LONGEST_VALUE = 400
_MOST_PRINTED = 4000


@dataclass(frozen=True)
class Question:
    """One claim or invariant at one step."""

    claim: Claim
    step: int
    invariant: bool = False
    sample: int = 0

    def verdict(self, outcome: Outcome | None, root: Path) -> Verdict:
        word: Literal["PASS", "FAIL", "INCONCLUSIVE"] = "INCONCLUSIVE"
        if outcome:
            word = "PASS" if outcome.passed else "FAIL"
        outcome = outcome or Outcome(False)
        return Verdict(
            name=conceal(self.claim.label),
            step=self.step,
            verdict=word,
            fault=outcome.fault and conceal(outcome.fault),
            invariant=self.invariant,
            independent=self.claim.independent,
            detail=_shown(outcome.detail),
            values=tuple((_shown(text), _shown(value)) for text, value in outcome.values),
            place=_place(self.claim, root),
            sample=self.sample,
            fetched=outcome.fetched,
            printed=_shown(outcome.printed, _MOST_PRINTED),
        )


def ask(
    fleet: Fleet, questions: Iterable[Question], now: Snapshot, before: Snapshot | None
) -> dict[Question, Future[Outcome]]:
    snapshots = pickle.dumps((_for_claims(now), _for_claims(before) if before else None))
    asked = {}
    for question in questions:
        check, arguments = question.claim.check, question.claim.arguments
        asked[question] = fleet.submit(_resolving(check, arguments), arguments, snapshots)
    return asked


def verdicts_on_checks(snapshot: Snapshot, step: int, *, independent: bool) -> list[Verdict]:
    """For what only a browser can try: a demo's `expect()`, or whether something is offered."""
    return [
        Verdict(
            name=conceal(name),
            step=step,
            verdict="FAIL" if failure else "PASS",
            independent=independent,
            detail=_shown(failure),
            place="its demo" if name.startswith(("expect(", "page.")) else "its step",
        )
        for name, failure in snapshot.checks.items()
    ]


def _for_claims(snapshot: Snapshot) -> dict[str, Any]:
    """Plain data, so that a verifier need not load the classes of the evidence."""
    looks = {
        name: {
            "text": it.shown.text,
            "path": it.shown.path,
            "problem": it.problem,
            "doubt": it.doubt,
        }
        for name, it in snapshot.looks.items()
    }
    page = snapshot.shown
    shown = page and {
        "path": page.path,
        "status": page.status,
        "text": page.text,
        "rows": [[(label, unbracketed(cell)) for label, cell in row.labelled] for row in page.rows],
        "notices": page.notices,
        "controls": list(page.controls),
        "downloads": {file.name: {MARK: file.blob, "size": file.size} for file in page.downloads},
    }
    return {**snapshot.as_json(), "shown": shown, "looks": looks}


def _resolving(check: Any, arguments: Mapping[str, Any]) -> Any:
    """A claim's `Ref` is resolved as a step's is: on the record as the step began."""
    if not any(isinstance(v, Ref) or revealed(v) is not v for v in arguments.values()):
        return check

    def resolved(state: Any, **given: Any) -> Any:
        record = freeze(state.before.record)
        values = {k: v.resolve(record) if isinstance(v, Ref) else v for k, v in given.items()}
        return check(state, **{name: revealed(value) for name, value in values.items()})

    return resolved


def _shown(text: str, longest: int = _LONGEST_VALUE) -> str:
    text = str(conceal(text))  # first: half a secret could not be found
    return text if len(text) <= longest else text[:longest] + "…"


def _place(claim: Claim, root: Path) -> str:
    code = getattr(claim.check, "__code__", None)
    if code is None:
        return ""
    file, line = Path(code.co_filename), code.co_firstlineno
    if claim.site and claim.check in (seeing.sees, seeing.does_not_see):
        file, line = Path(claim.site.file), claim.site.end[0] or 1
    name = file.relative_to(root).as_posix() if file.is_relative_to(root) else file.name
    return f"{name}:{line}"
