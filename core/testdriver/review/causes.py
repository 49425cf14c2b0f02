"""The cause of an escalation: what differs, without what is particular to its scenario.

It is both the heading of a group and the key that makes one, so two groups never read alike.
"""

import re
from collections.abc import Iterator
from typing import Any

from testdriver.evidence.record import canonical, digest
from testdriver.evidence.run import Classification, Run, Signal
from testdriver.evidence.state import Change
from testdriver.review.volatility import observed_against_expected

_MOST_PHRASES = 3
_LONGEST_VALUE = 40
_ID = re.compile(r"\d+|[0-9a-f-]{16,}")


def escalating(run: Run) -> list[Signal]:
    return [signal for signal in run.judgement.signals if not signal.means.accepted]


def cause_of(run: Run) -> str:
    own, signals = _Particulars(run), escalating(run)
    if run.judgement.classification is Classification.REALIZATION_FAILED:
        # What a step that was not done leaves undone follows from that.
        signals = [signal for signal in signals if signal.kind != "state"]
    by_kind: dict[str, set[str]] = {}
    for signal in signals:
        by_kind.setdefault(signal.kind, set()).update(_phrases(signal, run, own))
    phrases = [
        phrase
        for kind in sorted(by_kind, key=lambda kind: (kind != "intent", kind != "verdict", kind))
        for phrase in sorted(by_kind[kind])
    ]
    more = len(phrases) - _MOST_PHRASES
    rest = [f"{more} more [{digest(phrases)[:8]}]"] if more > 0 else []
    return "; ".join(phrases[:_MOST_PHRASES] + rest)


class _Particulars:
    """A scenario's own arguments, which become `*`."""

    def __init__(self, run: Run) -> None:
        stages = run.evidence.stages
        self._words = {str(value) for stage in stages for value in stage.arguments.values()} - {""}
        longest_first = sorted(self._words, key=len, reverse=True)
        texts = "|".join(re.escape(word) for word in longest_first if not word.isdecimal())
        self._pattern = re.compile(rf"(?<![\w.])(?:{texts or '(?!)'})(?!\w)")

    def text(self, text: str) -> str:
        return self._pattern.sub("*", text)

    def place(self, change: Change) -> str:
        keys = [str(key) for key in change.path]
        # Below the actor, `enforcement` names rights, which an argument may name too.
        vague = 2 if keys[:1] == ["enforcement"] else len(keys)
        keys[1:vague] = ["*" if k in self._words or _ID.fullmatch(k) else k for k in keys[1:vague]]
        return ".".join(keys)

    def value(self, value: Any) -> str:
        text = canonical(self._within(value))
        if len(text) <= _LONGEST_VALUE:
            return text
        return f"{text[:_LONGEST_VALUE]}… [{digest(text)[:8]}]"

    def _within(self, value: Any) -> Any:
        if isinstance(value, dict):
            return {self.text(key): self._within(inner) for key, inner in value.items()}
        if isinstance(value, list | tuple):
            return [self._within(inner) for inner in value]
        return self.text(value) if isinstance(value, str) else value


def _phrases(signal: Signal, run: Run, own: _Particulars) -> Iterator[str]:
    if signal.kind == "state":
        values, missing, unexpected = observed_against_expected(signal)
        for change in values:
            yield _differs(change, own)
        for change in missing:
            to = f" to {own.value(change.after)}" if change.kind == "changed" else ""
            yield f"{own.place(change)} is no longer {change.kind}{to}"
        for change in unexpected:
            value = own.value(change.before if change.kind == "removed" else change.after)
            yield f"{own.place(change)} is now {change.kind}: {value}"
    elif signal.kind == "intent":
        edited = [part for part in run.evidence.intent.parts.items() if part[0] in signal.parts]
        yield f"{signal.text} [{digest(edited)[:8]}]"
    else:
        yield own.text(signal.gist or signal.text)


def _differs(change: Change, own: _Particulars) -> str:
    place = own.place(change)
    if change.kind == "changed":
        return f"{place} is {own.value(change.after)}, not {own.value(change.before)}"
    value = change.after if change.kind == "added" else change.before
    fate = "is new" if change.kind == "added" else "is gone"
    # A field is one cause whatever it holds in each row, unless that is a yes or a no.
    is_field = not place.endswith("*") and not isinstance(value, bool)
    return f"{place} {fate}" if is_field else f"{place} {fate}: {own.value(value)}"
