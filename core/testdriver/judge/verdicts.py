"""Turns claims and snapshots into verdicts, through the fleet."""

import pickle
from collections.abc import Iterable, Mapping
from concurrent.futures import Future
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from testdriver.evidence.redaction import scrub
from testdriver.evidence.state import Snapshot, Verdict
from testdriver.intent.action import Ref
from testdriver.intent.actor import revealed
from testdriver.intent.claims import Claim
from testdriver.intent.state import freeze
from testdriver.judge.fleet import Fleet
from testdriver.judge.verifier import Outcome

_LONGEST_VALUE = 400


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
            name=scrub(self.claim.label),
            step=self.step,
            verdict=word,
            fault=outcome.fault and scrub(outcome.fault),
            invariant=self.invariant,
            independent=self.claim.independent,
            detail=_shown(outcome.detail),
            values=tuple((_shown(text), _shown(value)) for text, value in outcome.values),
            place=_place(self.claim, root),
            sample=self.sample,
            fetched=outcome.fetched,
        )


def ask(
    fleet: Fleet, questions: Iterable[Question], now: Snapshot, before: Snapshot | None
) -> dict[Question, Future[Outcome]]:
    snapshots = pickle.dumps((now.as_json(), before.as_json() if before else None))
    asked = {}
    for question in questions:
        check, arguments = question.claim.check, question.claim.arguments
        asked[question] = fleet.submit(_resolving(check, arguments), arguments, snapshots)
    return asked


def _resolving(check: Any, arguments: Mapping[str, Any]) -> Any:
    """A claim's `Ref` is resolved as a step's is: on the record as the step began."""
    if not any(isinstance(v, Ref) or revealed(v) is not v for v in arguments.values()):
        return check

    def resolved(state: Any, **given: Any) -> Any:
        record = freeze(state.before.record)
        values = {k: v.resolve(record) if isinstance(v, Ref) else v for k, v in given.items()}
        return check(state, **{name: revealed(value) for name, value in values.items()})

    return resolved


def _shown(text: str) -> str:
    text = scrub(text)
    return text if len(text) <= _LONGEST_VALUE else text[:_LONGEST_VALUE] + "…"


def _place(claim: Claim, root: Path) -> str:
    code = getattr(claim.check, "__code__", None)
    if code is None:
        return ""
    file = Path(code.co_filename)
    name = file.relative_to(root).as_posix() if file.is_relative_to(root) else file.name
    return f"{name}:{code.co_firstlineno}"
