"""A step that was not done, in words: the plan that was held, and what the search went through."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

from testdriver.evidence.run import Run, Stage
from testdriver.evidence.surface import Plan, Searched, Surface
from testdriver.review.lines import Line, filled

_FEW = 3  # of each list, in the short form


def held_stage(run: Run) -> Stage | None:
    """The step whose plan waits for a person."""
    return next((s for s in run.evidence.stages if s.surface and s.surface.held), None)


def stuck_stage(run: Run) -> Stage | None:
    """The step to which a person could show the way."""
    for stage in run.evidence.stages:
        if surface := stage.surface:
            is_a_miss = surface.outcome == "unable" and (surface.searched or surface.held)
            is_new = surface.rung not in ("call", "demo", "replay")
            if is_a_miss or (is_new and stage.effect == "absent" and not stage.attempt):
                return stage
    return None


def guide_command(run: Run) -> str:
    stage = stuck_stage(run)
    name = f'"{run.scenario}"' if " " in run.scenario else run.scenario  # as every shell takes it
    return f"testdriver guide {name} {stage.number}" if stage else ""


def problem_of(surface: Surface) -> str:
    """Without the held plan that it spells out, for where `miss_lines` follow."""
    why = surface.held.why if surface.held else ""
    return "".join(surface.problem.partition(why)[:2]) if why else surface.problem


def miss_lines(stage: Stage, rehearsals: Sequence[Surface], *, whole: bool) -> Iterator[Line]:
    assert stage.surface
    surface, arguments = stage.surface, stage.arguments
    if surface.held:
        yield from _plan(surface.held, arguments, "the plan")
        for other in surface.plans[1:] if whole else ():
            yield from _plan(other, arguments, f"a less likely plan, held since {other.why}")
    if surface.searched:
        yield from _search(surface.searched, whole=whole, found_a_plan=bool(surface.held))
    if whole or not surface.held or _writes(surface, held=False):
        yield from _requests(surface, whole=whole)
    yield from rehearsal_lines(rehearsals, whole=whole)


def rehearsal_lines(rehearsals: Sequence[Surface], *, whole: bool) -> Iterator[Line]:
    for number, rehearsal in enumerate(rehearsals, 1):
        yield Line(f"rehearsal {number}", "quiet")
        if whole:
            yield from (Line(str(move), depth=1) for move in rehearsal.path.moves)
            yield from [Line(rehearsal.problem, "quiet", 1)] * bool(rehearsal.problem)
        yield from (line._replace(depth=1) for line in _requests(rehearsal, whole=whole))


def _plan(plan: Plan, arguments: dict[str, Any], title: str) -> Iterator[Line]:
    yield Line(title, "quiet")
    for number, move in enumerate(plan.path.moves, 1):
        yield Line(f"{number}. {filled(str(move), arguments)}", depth=1)
    yield Line(f"would send {plan.summary}", "code", 1)


def _search(searched: Searched, *, whole: bool, found_a_plan: bool) -> Iterator[Line]:
    if whole:
        yield Line("the pages seen", "quiet")
        yield from (Line(page, depth=1) for page in searched.pages)
    if whole or not found_a_plan:
        tried = searched.tried if whole else searched.tried[:_FEW]
        rest = len(searched.tried) - len(tried)
        yield Line("the moves tried" if tried else "no move was tried", "quiet")
        yield from (Line(move, depth=1) for move in tried)
        yield from [Line(f"and {rest} more", "quiet", 1)] * bool(rest)
        if searched.leads:
            yield Line("the best candidates, and what counted against each", "quiet")
        for lead in searched.leads if whole else searched.leads[:_FEW]:
            yield Line(f"{lead.move} on {lead.page}: {', '.join(lead.against)}", depth=1)
    if searched.ran_out:
        yield Line(f"{searched.ran_out} ran out; it is set under [tool.testdriver]", "quiet")
    elif not found_a_plan:
        yield Line("no budget ran out: no move was left that seemed worth trying", "quiet")


def _requests(surface: Surface, *, whole: bool) -> Iterator[Line]:
    """What was sent is never cut short."""
    sent, held = _writes(surface, held=False), _writes(surface, held=True)
    yield Line(f"sent: {', '.join(sent) or 'no write'}", "plain" if sent else "quiet")
    if held:
        rest = "" if whole or len(held) <= _FEW else f" and {len(held) - _FEW} more"
        yield Line(f"held back: {', '.join(held[: _FEW if rest else None])}{rest}", "quiet")


def _writes(surface: Surface, *, held: bool) -> list[str]:
    found = Counter(
        f"{each.method} {each.path}" + (f" → {each.status}" if each.status else "")
        for each in surface.requests
        if each.held is held and (held or each.method not in ("GET", "HEAD", "OPTIONS"))
    )
    return [text + f" ×{times}" * (times > 1) for text, times in found.items()]
