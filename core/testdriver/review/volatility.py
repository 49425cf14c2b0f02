"""Sets observed values against expected ones, and spots those that differ in every run."""

import re
from collections.abc import Iterable

from testdriver.evidence.record import canonical
from testdriver.evidence.run import Run, Signal
from testdriver.evidence.state import Change, Footprint
from testdriver.observe.footprint import footprint

_GENERATED = re.compile(r"\d{4}-\d\d-\d\d[T ]\d\d:\d\d|\b1\d{9,12}\b|\b[0-9a-f]{8}-?[0-9a-f]{4}")


def observed_against_expected(signal: Signal) -> tuple[Footprint, Footprint, Footprint]:
    """The values that differ where both changed one place, then what only one of them changed."""
    if signal.step == 0:
        return signal.unexpected, (), ()
    expected = {(change.kind, change.path): change for change in signal.missing}
    values: list[Change] = []
    unexpected: list[Change] = []
    for change in signal.unexpected:
        twin = expected.get((change.kind, change.path))
        side = "before" if change.kind == "removed" else "after"
        inner = footprint(getattr(twin, side), getattr(change, side)) if twin else ()
        values += [each.model_copy(update={"path": change.path + each.path}) for each in inner]
        if inner:
            del expected[change.kind, change.path]
        else:
            unexpected.append(change)
    return tuple(values), tuple(expected.values()), tuple(unexpected)


def masks_to_propose(run: Run, earlier: Iterable[Run] = ()) -> list[str]:
    """For values that look generated, or that have been something else in every run."""
    seen = [
        (change.path, canonical(change.after)) for other in earlier for change in _values(other)
    ]
    masks = set()
    for change in _values(run):
        then, now = canonical(change.before), canonical(change.after)
        others = [value for path, value in seen if path == change.path]
        wanders = bool(others) and now not in others and change.path[0] != "enforcement"
        if wanders or (_GENERATED.search(then) and _GENERATED.search(now)):
            masks.add(
                ".".join("*" if isinstance(key, int) or "." in key else key for key in change.path)
            )
    return sorted(masks)


def _values(run: Run) -> list[Change]:
    signals = [signal for signal in run.judgement.signals if signal.kind in ("state", "replay")]
    found = [change for signal in signals for change in observed_against_expected(signal)[0]]
    return [change for change in found if change.kind == "changed"]
