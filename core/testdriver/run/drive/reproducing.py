"""Rule 13: what may become a baseline is first replayed from a reset, and both runs must agree."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from testdriver.evidence.noise import Noise
from testdriver.evidence.record import canonical
from testdriver.evidence.run import (
    Classification,
    Evidence,
    Expected,
    Judgement,
    Paths,
    Signal,
    Stage,
    step_name,
)
from testdriver.evidence.surface import Surface
from testdriver.judge.classifier import classify
from testdriver.judge.display.steps import known_at, shown_in
from testdriver.judge.display.unsteady import agreed, pooled
from testdriver.observe.comparable import Reading
from testdriver.observe.learning import learn
from testdriver.observe.ledger import restated
from testdriver.review.expectation import expectation_of

_MAY_BE_GENERATED = re.compile(
    r"\d{4}-\d\d-\d\d|\d\d:\d\d|\d{6}|(?=[\w-]*\d)[\w-]{8}|[a-z][A-Z]\w+[A-Z]"
)


@dataclass(frozen=True)
class Played:
    """One pass through a scenario, with what is needed to read its state anew."""

    evidence: Evidence
    readings: Sequence[Reading]
    left_out: Sequence[Noise]


def needs_a_replay(
    evidence: Evidence,
    judgement: Judgement,
    expected: Expected | None,
    paths: Paths,
    *,
    frozen: bool,
) -> bool:
    """Whether something of this run could be kept that no replay has confirmed."""
    if not classify(evidence, None, Paths()).classification.accepted:
        return False  # no ruling could adopt it
    if expected is None:
        return True
    if judgement.classification.accepted:
        return not frozen and (expected.format == 1 or _has_a_new_demo(evidence, paths))
    changes = (c for s in judgement.signals for c in s.unexpected)
    return (
        any(_MAY_BE_GENERATED.search(canonical([c.path, c.after])) for c in changes)
        or any(signal.kind == "display" for signal in judgement.signals)
        or _has_a_new_demo(evidence, paths)
        or expected.format == 1
        or any(
            stage.showing and not shown_in(expected, evidence.intent, stage.number, stage.title)
            for stage in evidence.stages
        )
    )


def reproduced(first: Played, replay: Played) -> Evidence:
    """The first run, with what the two have taught, or with how they disagree."""
    if failure := _failure_of(replay.evidence, first.evidence):
        return first.evidence.model_copy(update={"unreproduced": (failure,)})
    arguments = {text for stage in first.evidence.stages for text in stage.arguments.values()}
    known = list(dict.fromkeys([*first.left_out, *replay.left_out]))
    noise = learn(first.readings, replay.readings, first.evidence.masks, known, arguments)
    one, other = (restated(each.evidence, each.readings, noise) for each in (first, replay))
    merged = [_merged(*two, other) for two in zip(one.stages, other.stages, strict=True)]
    showings = iter(pooled([stage.showing for stage in merged if stage.showing]))
    stages = tuple(s.model_copy(update={"showing": s.showing and next(showings)}) for s in merged)
    update = {"stages": stages, "unreproduced": _disagreements(one, other)}
    return one.model_copy(update=update)


def _has_a_new_demo(evidence: Evidence, paths: Paths) -> bool:
    def is_new(name: str, surface: Surface) -> bool:
        return name not in paths.paths or paths.paths[name].path.demo != surface.path.demo

    return any(s.path.demo and is_new(name, s) for name, s in evidence.surfaces.items())


def _failure_of(replay: Evidence, first: Evidence) -> Signal | None:
    judged = classify(replay, None, Paths())
    if judged.classification.accepted:
        return None
    cause = judged.signals[0]
    surface = first.surfaces.get(step_name(cause.step or 0))
    text = f"a replay from a reset did not pass: {cause.text}"
    if surface and surface.rung == "demo" and cause.kind in ("realization", "effect", "surface"):
        text = (
            f"its demo worked, but what was recorded of it cannot be replayed: {cause.text}. "
            "Write the demo with the clicks, keys and choices that a person would make"
        )
    return _signal(text, cause.step)


def _disagreements(one: Evidence, other: Evidence) -> tuple[Signal, ...]:
    found = [
        _signal("the state differs between the run and its replay", signal.step, signal)
        for signal in classify(one, expectation_of(other), Paths()).signals
        if signal.kind == "state"
    ]
    for ours, theirs in zip(one.stages, other.stages, strict=True):
        old, new = (_outline(stage) for stage in (ours, theirs))
        found += [
            _signal(
                f"{name} was {old[name]} in the run, and {new[name]} in its replay", ours.number
            )
            for name in old
            if old[name] != new[name]
        ]
    return tuple(found)


def _outline(stage: Stage) -> dict[str, object]:
    page = stage.shown
    return {
        "the attempt's answer": stage.surface.answer if stage.attempt and stage.surface else None,
        "the number of files that arrived": len(page.downloads) if page else 0,
        "the page's status": page.status if page and (page.status or 0) >= 400 else "good",
    }


def _merged(first: Stage, replay: Stage, whole: Evidence) -> Stage:
    """Later runs are replays, so where the two are alike it is the replay that they will match."""
    update: dict[str, object] = {
        "footprint": replay.footprint if first.just_stamped else first.footprint
    }
    if first.showing and replay.showing:
        update["showing"] = agreed(first.showing, replay.showing, known_at(whole.stages, replay))
    if first.surface and replay.surface:
        ours, theirs = first.surface, replay.surface
        errors = tuple(dict.fromkeys((*ours.errors, *theirs.errors)))
        lively = theirs.path.lively or not ours.path.looks_like(theirs.path)
        lineage = {"serves": ours.path.serves, "replaces": ours.path.replaces}
        path = theirs.path.model_copy(update={"lively": lively, **lineage})
        is_alike = len(ours.path.moves) == len(path.moves)
        choices = ours.choices if is_alike else theirs.choices
        update["surface"] = ours.model_copy(
            update={"errors": errors, "path": path, "choices": choices}
        )
    return first.model_copy(update=update)


def _signal(text: str, step: int | None, changes: Signal | None = None) -> Signal:
    differing = {"missing": changes.missing, "unexpected": changes.unexpected} if changes else {}
    return Signal(kind="replay", means=Classification.AMBIGUOUS, text=text, step=step, **differing)
