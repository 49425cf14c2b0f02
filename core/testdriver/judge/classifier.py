"""The classifier: a total, pure function from evidence and baseline to a class.

Each difference is a signal that carries the class it would give alone. The first class in the
order of precedence is the headline, so a signal can be outranked but never hidden.
"""

from collections import Counter
from collections.abc import Iterator, Mapping
from typing import Any

from testdriver.evidence.calls import key_of
from testdriver.evidence.record import canonical
from testdriver.evidence.run import (
    Classification,
    Conduct,
    Evidence,
    Expected,
    Judgement,
    Paths,
    Signal,
    SignalKind,
    Stage,
    step_name,
)
from testdriver.evidence.state import Change, Footprint
from testdriver.evidence.surface import Surface
from testdriver.judge.display.comparison import Comparison, plain_flaws
from testdriver.judge.display.steps import comparisons
from testdriver.observe.footprint import footprint

INTENT = Classification.INTENT_CHANGED
BEHAVIOUR = Classification.BEHAVIOUR_CHANGED
UNABLE = Classification.REALIZATION_FAILED
AMBIGUOUS = Classification.AMBIGUOUS
MECHANICAL = Classification.MECHANICAL_ADAPTATION
_ON_THE_WAY = (307, 308)
_NO_REFUSAL = (*_ON_THE_WAY, 408, 425, 429)
_MOST_CHANGES = 8


def classify(
    evidence: Evidence, expected: Expected | None, paths: Paths, baseline_problem: str = ""
) -> Judgement:
    pages = dict(comparisons(evidence, expected))
    signals = [
        *_intent(evidence, expected),
        *_verdicts(evidence),
        *_actions(evidence, expected),
        *_state(evidence, expected),
        *_display(evidence, pages, paths),
        *_conduct(evidence, expected, paths),
        *_proof(evidence),
    ]
    if baseline_problem:
        signals.append(_signal("baseline", AMBIGUOUS, baseline_problem))
    if not signals and (gap := _gap(evidence)):
        signals.append(_signal("fault", AMBIGUOUS, gap))
    wordings = {step_name(step): page.wording for step, page in pages.items() if page.wording}
    if expected is not None:
        signals += _drift(evidence, paths, wordings)
    order = list(Classification)
    signals.sort(key=lambda signal: order.index(signal.means))
    if signals:
        first = signals[0]
        reason = (
            first.text if first.step is None else f"{where(first.step, evidence)}: {first.text}"
        )
        return Judgement(
            classification=first.means, reason=reason, signals=tuple(signals), wordings=wordings
        )
    if expected is None:
        reason = "a first run, and everything passed"
        return Judgement(classification=Classification.BASELINED, reason=reason)
    return Judgement(
        classification=Classification.UNCHANGED, reason="nothing differs", wordings=wordings
    )


def where(step: int, evidence: Evidence) -> str:
    closing = evidence.complete and step == len(evidence.stages) - 1
    return "closing" if closing else step_name(step)


def ran_as_before(surface: Surface) -> bool:
    return surface.rung in ("call", "replay")


def _signal(
    kind: SignalKind, means: Classification, text: str, step: int | None = None, **about: Any
) -> Signal:
    return Signal(kind=kind, means=means, text=text, step=step, **about)


def _of_surface(kind: SignalKind, means: Classification, name: str, step: int, gist: str) -> Signal:
    return _signal(kind, means, f"{name}: {gist}", surface_of=step, gist=gist)


def _steps(evidence: Evidence) -> Counter[str]:
    """The number behind each surface's name. A sign-in's is 0."""
    return Counter({step_name(stage.number): stage.number for stage in evidence.stages})


def _intent(evidence: Evidence, expected: Expected | None) -> Iterator[Signal]:
    if expected is None:
        return
    if expected.intent.fingerprint == evidence.intent.fingerprint:
        for stage, kept in zip(evidence.stages[1:], expected.stages, strict=False):
            is_known = stage.went_as_meant and (kept.expects or expected.format > 1)
            if is_known and key_of(stage.expects) != key_of(kept.expects):
                yield _signal("intent", INTENT, "what its demo expects was edited", stage.number)
        return
    old, new = expected.intent.parts, evidence.intent.parts
    changes = [
        f"{name} {'added' if name not in old else 'removed' if name not in new else 'edited'}"
        for name in sorted(old.keys() | new.keys())
        if old.get(name) != new.get(name)
    ]
    text = f"the scenario's intent changed: {', '.join(changes)}"
    yield _signal("intent", INTENT, text, parts=[n for n in new if old.get(n) != new[n]])


def _verdicts(evidence: Evidence) -> Iterator[Signal]:
    for verdict in evidence.verdicts:
        if verdict.fault or verdict.verdict == "FAIL":
            noun, fate = "invariant" if verdict.invariant else "claim", verdict.fault or "failed"
            yield _signal(
                "fault" if verdict.fault else "verdict",
                AMBIGUOUS if verdict.fault else BEHAVIOUR,
                f"{noun} {verdict.name} {fate}",
                verdict.step,
                claim=verdict.name,
                gist=f"{noun} {verdict.function} {fate}",
            )


def _actions(evidence: Evidence, expected: Expected | None) -> Iterator[Signal]:
    for actor, sign_in in evidence.sign_ins.items():
        if sign_in.outcome != "done":
            yield _signal("realization", UNABLE, f"{actor} could not sign in: {sign_in.problem}")
    for stage in evidence.stages:
        surface, step = stage.surface, stage.number
        if stage.effect == "already":
            text = "the effect was true before the action (idempotent=True allows that)"
            yield _signal("effect", AMBIGUOUS, text, step)
        if surface is None:
            continue
        if surface.outcome == "unable":
            yield _signal("realization", UNABLE, surface.problem, step)
        elif surface.outcome == "doubted":
            yield _signal("surface", AMBIGUOUS, surface.problem, step)
        elif stage.looks_only:
            if stage.effect == "seen":
                text = "the action was done by a request that could not be held back"
                yield _signal("effect", AMBIGUOUS, text, step)
        elif stage.attempt and stage.effect == "seen":
            yield _signal("effect", BEHAVIOUR, "the attempt was not refused: its effect came", step)
        elif not stage.attempt and stage.effect == "absent":
            answer = f" (the app answered {surface.answer})" if surface.answer else ""
            if expected is not None and ran_as_before(surface):
                text = f"the action ran as before, and its effect did not come{answer}"
                yield _signal("effect", BEHAVIOUR, text, step)
            else:
                yield _signal("effect", UNABLE, f"a new path brought no effect{answer}", step)


def _state(evidence: Evidence, expected: Expected | None) -> Iterator[Signal]:
    if expected is None or evidence.initial is None:
        return
    if changes := footprint(expected.initial, evidence.initial):
        text = f"the initial state differs from the baseline's at {_places(changes)}"
        yield Signal(kind="state", means=BEHAVIOUR, text=text, step=0, unexpected=changes)
    steps = [stage.footprint for stage in expected.stages]
    wanted = dict(enumerate(steps[:-1], 1))
    if evidence.complete:
        wanted[len(evidence.stages) - 1] = steps[-1]
        if len(steps) != len(evidence.stages) - 1:
            yield _signal("note", AMBIGUOUS, "the baseline has another number of steps")
    for stage in evidence.stages[1:]:
        if stage.footprint is None:
            continue
        missing = tuple(
            change
            for change in _without(wanted.get(stage.number, ()), stage.footprint)
            if change.before != change.after or change.place not in stage.just_stamped
        )
        unexpected = _without(stage.footprint, wanted.get(stage.number, ()))
        if missing or unexpected:
            yield Signal(
                kind="state",
                means=_blame(stage),
                text=f"the state differs from the baseline's at {_places(unexpected + missing)}",
                step=stage.number,
                missing=missing,
                unexpected=unexpected,
            )


def _blame(stage: Stage) -> Classification:
    """Rule 6: the app is not guilty of the state after an action that we could not do."""
    surface = stage.surface
    if surface is None or (stage.looks_only and surface.outcome == "done"):
        return BEHAVIOUR
    if surface.outcome != "done":
        return AMBIGUOUS
    fruitless = stage.effect == "absent" and not stage.attempt and not ran_as_before(surface)
    return AMBIGUOUS if fruitless or stage.effect == "unknown" else BEHAVIOUR


def _without(changes: Footprint, others: Footprint) -> Footprint:
    def key(change: Change) -> str:
        return canonical([change.kind, change.path, change.before, change.after])

    spare = Counter(map(key, others))
    left = []
    for change in changes:
        spare[key(change)] -= 1
        if spare[key(change)] < 0:
            left.append(change)
    return tuple(left)


def _places(changes: Footprint) -> str:
    places = list(dict.fromkeys(change.place for change in changes))
    return ", ".join(places[:3]) + (f" and {len(places) - 3} more" if len(places) > 3 else "")


def _display(evidence: Evidence, pages: Mapping[int, Comparison], paths: Paths) -> Iterator[Signal]:
    """Rule 12: the page is evidence."""
    for stage in evidence.stages:
        changes = pages[stage.number].changes if stage.number in pages else []
        remembered = paths.paths.get(step_name(stage.number))
        if evidence.format == 1 and stage.showing and remembered and remembered.path.was_flawless:
            changes = list(plain_flaws(stage.showing))
        for text in changes[:_MOST_CHANGES]:
            yield _signal("display", AMBIGUOUS, text, stage.number)
        if more := changes[_MOST_CHANGES:]:
            yield _signal("display", AMBIGUOUS, f"and {len(more)} more on that page", stage.number)


def _conduct(evidence: Evidence, expected: Expected | None, paths: Paths) -> Iterator[Signal]:
    """Rule 4: the surface can be guilty too."""
    known_errors = {e for c in expected.conduct.values() for e in c.errors} if expected else set()
    attempts = {step_name(stage.number) for stage in evidence.stages if stage.attempt}
    for name, surface in evidence.surfaces.items():
        conduct = expected.conduct.get(name, Conduct()) if expected else Conduct()
        refused = name in attempts and surface.outcome == "done"
        problems = []
        if expected is not None:
            problems += [f"new {error}" for error in surface.errors if error not in known_errors]
        if refused and surface.answer is None:
            problems.append("no request of the attempt was answered, so nothing was refused")
        elif (
            refused and surface.answer and (surface.answer in _NO_REFUSAL or surface.answer >= 500)
        ):
            problems.append(f"the attempt was answered {surface.answer}, which is not a refusal")
        if surface.outcome == "done":
            remembered = paths.paths[name].path.safeguards if name in paths.paths else ()
            had = Counter(conduct.safeguards) | Counter(remembered)
            lost = had - Counter(surface.path.safeguards)
            problems += [f"the {safeguard} step is gone" for safeguard in sorted(lost)]
        if refused and expected is not None:
            problems += _doubt_refusal(surface, conduct, paths, name)
        for problem in problems:
            yield _of_surface("surface", AMBIGUOUS, name, _steps(evidence)[name], problem)


def _doubt_refusal(surface: Surface, conduct: Conduct, paths: Paths, name: str) -> list[str]:
    """No effect confirms an attempt, so it must be seen to ask the same and be told the same."""
    if conduct.refusal not in (
        None,
        surface.answer,
        *_ON_THE_WAY,
    ):  # format 1 kept the first status
        return [f"the attempt was answered {surface.answer}, not {conduct.refusal} as before"]
    if ran_as_before(surface) or (surface.answer or 0) >= 400 or name not in paths.paths:
        return []
    old, new = (
        [w for m in p.moves for w in m.writes] for p in (paths.paths[name].path, surface.path)
    )
    return [] if old == new else ["a new path sent another request, so no refusal is shown"]


def _proof(evidence: Evidence) -> Iterator[Signal]:
    for stage in evidence.stages:
        for fault in stage.faults:
            yield _signal("fault", AMBIGUOUS, fault, stage.number)
    yield from evidence.unreproduced
    for breach in evidence.breaches:
        yield _signal("isolation", AMBIGUOUS, f"actors are not isolated: {breach}")
    if not any(verdict.independent for verdict in evidence.verdicts):
        text = "no independent claim: add one whose provenance is human, spec or agent-from-spec"
        yield _signal("independence", AMBIGUOUS, text)


def _gap(evidence: Evidence) -> str:
    """Evidence that is missing with no cause named is no pass either."""
    if not evidence.complete:
        return "the run did not reach its closing snapshot"
    if any(verdict.verdict != "PASS" for verdict in evidence.verdicts):
        return "not every claim was judged"
    observed = evidence.initial is not None and all(
        s.footprint is not None for s in evidence.stages[1:]
    )
    as_meant = all(stage.went_as_meant for stage in evidence.stages[1:-1])
    return "" if observed and as_meant else "not every step was observed"


def _drift(evidence: Evidence, paths: Paths, wordings: Mapping[str, str]) -> Iterator[Signal]:
    """The largest change comes first, and gives a redesign its title."""
    found: list[tuple[tuple[bool, int], str, str]] = []
    steps = _steps(evidence)
    for name, surface in evidence.surfaces.items():
        if surface.outcome != "done" or not surface.path.moves:
            continue
        old, is_a_step = paths.paths.get(name), steps[name] > 0
        if old is None or old.path.key != surface.path.key:
            moved = {*map(str, old.path.moves if old else ())} ^ {*map(str, surface.path.moves)}
            found.append(((is_a_step, 2 + len(moved)), name, f"the path is new ({surface.rung})"))
        elif not old.path.looks_like(surface.path):
            found.append(((is_a_step, 1), name, "the same path, on a page that changed"))
        elif wordings.get(name, old.wording) != old.wording:
            found.append(((is_a_step, 0), name, "the same path, on a page in other words"))
    found.sort(key=lambda pair: pair[0], reverse=True)
    return (_of_surface("path", MECHANICAL, name, steps[name], gist) for _, name, gist in found)
