"""A run as it may leave the machine: without the values that its world masks."""

import re
from collections.abc import Iterator
from typing import Any

from testdriver.evidence.blobs import MARK
from testdriver.evidence.concealing import edited
from testdriver.evidence.redaction import rewritten
from testdriver.evidence.run import Run, Stage
from testdriver.evidence.state import Snapshot
from testdriver.observe.comparable import IGNORED
from testdriver.observe.places import Places, within

_TELLING = 6  # a shorter value is left out only where the mask says, since it could be any text
_MOST_SOUGHT = 2000  # further ones are found only as whole values


def without_masked(run: Run) -> Run:
    evidence = run.evidence
    if not evidence.masks:
        return run
    places, values = within(evidence.masks), {v for v in evidence.masked if len(v) >= _TELLING}
    sought = sorted(values, key=len, reverse=True)[:_MOST_SOUGHT]
    forms = (form for value in sought for form in (value, repr(value)[1:-1]))
    pattern = re.compile("|".join(map(re.escape, forms)) or "(?!)")

    def hide(item: Any) -> Any:
        if item is not None and str(item) in values:
            return IGNORED
        return pattern.sub(IGNORED, item) if isinstance(item, str) else item

    stages = tuple(_without(stage, places) for stage in evidence.stages)
    # A failed claim shows the values that it looked at, short ones too.
    short = [value for value in evidence.masked if len(value) < _TELLING]
    verdicts = tuple(
        each.model_copy(
            update={"values": tuple((name, _blanked(text, short)) for name, text in each.values)}
        )
        for each in evidence.verdicts
    )
    update = {"stages": stages, "verdicts": verdicts, "masked": ()}
    bare = run.model_copy(update={"evidence": evidence.model_copy(update=update)})
    return edited(bare, lambda value: rewritten(value, hide))


def _without(stage: Stage, places: Places[bool]) -> Stage:
    samples = (
        Snapshot(
            **_masked(sample.as_json(), places),
            shown=stage.shown,
            checks=sample.checks,
            looks=sample.looks,
        )
        for sample in stage.samples
    )
    return stage.model_copy(update={"samples": tuple(samples)})


def _masked(value: Any, places: Places[bool]) -> Any:
    if isinstance(value, dict):
        return {key: _masked(item, places.below(key)) for key, item in value.items()}
    if isinstance(value, list):
        return [_masked(item, places.below(at)) for at, item in enumerate(value)]
    return IGNORED if places.here and value not in (None, "") else value


def _blanked(text: str, values: list[str]) -> str:
    words = "|".join(map(re.escape, values[:_MOST_SOUGHT])) or "(?!)"
    return re.sub(rf"(?<![\w.])({words})(?![\w.])", IGNORED, text)


def masked_blobs(run: Run) -> set[str]:
    """The names of those that stand under a mask."""
    samples = [sample.as_json() for stage in run.evidence.stages for sample in stage.samples]
    places = within(run.evidence.masks)
    return {name for sample in samples for name in _blobs_under(sample, places)}


def _blobs_under(value: Any, places: Places[bool]) -> Iterator[str]:
    if isinstance(value, dict) and MARK in value and places.below(MARK).here:
        yield value[MARK]
    elif isinstance(value, dict | list):
        for key, item in value.items() if isinstance(value, dict) else enumerate(value):
            yield from _blobs_under(item, places.below(key))
