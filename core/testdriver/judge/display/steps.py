"""Finds, for a step of a run, the pages that it is held against and what is known of it."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from testdriver.evidence.run import Evidence, Expected, Intent, Stage
from testdriver.evidence.shown import Showing
from testdriver.judge.display.comparison import Comparison, compare
from testdriver.judge.display.known import Known


def comparisons(evidence: Evidence, expected: Expected | None) -> Iterator[tuple[int, Comparison]]:
    for stage in evidence.stages:
        old = expected and shown_in(expected, evidence.intent, stage.number, stage.title)
        if old and stage.showing and stage.went_as_meant:
            others = [each.shown for each in evidence.stages if each.shown and each is not stage]
            notices = [notice for page in others for notice in page.notices]
            known = replace(known_at(evidence.stages, stage), other_notices=notices)
            yield stage.number, compare(old, stage.showing, known)


def shown_in(expected: Expected, intent: Intent, step: int, title: str) -> Showing | None:
    """After an edit of the steps, only a step that is still in its place has a page to match."""
    kept = expected.stages[step - 1 : step] if step else ()
    same_steps = expected.intent.parts.get("steps") == intent.parts.get("steps")
    return next((each.shown for each in kept if same_steps or each.title == title), None)


def known_at(stages: Sequence[Stage], stage: Stage) -> Known:
    around = (stages[0], stages[stage.number - 1], stage)
    records = [each.samples[-1].record for each in around if each.samples]
    actors = dict.fromkeys(each.actor for each in (stage, *stages) if each.actor)
    return Known(records, list(stage.arguments.values()), list(actors), stage.footprint or ())
