"""A run in words, as styled lines. Every front end shows these, so all say the same thing."""

import difflib
import json
import re
from collections.abc import Iterator
from typing import Any

from testdriver.evidence.record import canonical
from testdriver.evidence.run import Intent, Run, Signal
from testdriver.evidence.state import Change, Footprint, Verdict
from testdriver.evidence.surface import Move, Path, Surface
from testdriver.judge.classifier import ran_as_before, where
from testdriver.review.lines import Line, Role, as_text, filled, printable
from testdriver.review.misses import miss_lines, problem_of, rehearsal_lines, stuck_stage
from testdriver.review.volatility import observed_against_expected

_MOST_CHANGES = 12
_STATE_DIFFERS = "the state differs from the baseline's"


def explain(run: Run, old_intent: Intent | None = None, *, whole: bool = False) -> Iterator[Line]:
    """Every signal, under the step that it belongs to. `whole` has all that a search tried."""
    evidence, stuck = run.evidence, stuck_stage(run)
    signals = [signal for signal in run.judgement.signals if signal.kind != "path"]
    for signal in (signal for signal in signals if signal.step is None):
        yield Line(signal.text, "bad")
        if signal.kind == "intent" and old_intent:
            yield from intent_difference(old_intent, evidence.intent)
    for stage in evidence.stages:
        own = [signal for signal in signals if signal.step == stage.number]
        if own:
            yield Line(f"{where(stage.number, evidence)}: {stage.title}", "heading")
        for verdict in evidence.verdicts:
            if verdict.step == stage.number and verdict.verdict == "FAIL":
                yield from verdict_lines(verdict, 1)
        for signal in own:
            if stage is stuck and stage.surface and signal.kind in ("realization", "effect"):
                yield Line(f"✗ {problem_of(stage.surface) or signal.text}", "bad", 1)
                for line in miss_lines(stage, evidence.rehearsals, whole=whole):
                    yield line._replace(depth=line.depth + 2)
            elif stage is stuck and signal.missing and not (whole or signal.unexpected):
                yield Line("so the baseline's changes were not made", "quiet", 1)
            elif not signal.claim:
                yield from _signal_lines(signal)
        if (
            own
            and stage.surface
            and stage.surface.outcome == "done"
            and not ran_as_before(stage.surface)
        ):
            yield Line(
                "the path was new, so check that it is right before you blame the app", "quiet", 1
            )
    yield from path_changes(run)
    if whole and not stuck:
        yield from rehearsal_lines(evidence.rehearsals, whole=True)


def verdict_lines(verdict: Verdict, depth: int) -> Iterator[Line]:
    kind = "invariant" if verdict.invariant else "claim"
    yield Line(
        f"✗ {kind} {verdict.name} {verdict.fault or 'failed'}  ({verdict.place})", "bad", depth
    )
    if verdict.detail:
        yield Line(verdict.detail, "code", depth + 1)
    for text, value in verdict.values:
        yield Line(f"{text} = {value}", "plain", depth + 2)


def footprint_lines(changes: Footprint, depth: int = 0) -> Iterator[Line]:
    for change in changes[:_MOST_CHANGES]:
        role: Role = "plain" if change.kind == "changed" else change.kind
        yield Line(describe_change(change), role, depth)
    if len(changes) > _MOST_CHANGES:
        yield Line(f"and {len(changes) - _MOST_CHANGES} more", "quiet", depth)


def describe_change(change: Change) -> str:
    if change.kind == "changed" and canonical(change.before) == canonical(change.after):
        return f"~ {change.place}: {brief(change.before)} → another such value"
    if change.kind == "changed":
        return f"~ {change.place}: {brief(change.before)} → {brief(change.after)}"
    added = change.kind == "added"
    return (
        f"{'+' if added else '-'} {change.place}: {brief(change.after if added else change.before)}"
    )


def brief(value: Any, longest: int = 160) -> str:
    text = json.dumps(value, ensure_ascii=False)
    return text if len(text) <= longest else text[:longest] + "…"


def path_changes(run: Run) -> Iterator[Line]:
    for name, surface in run.evidence.surfaces.items():
        old = run.old_paths.paths.get(name)
        if surface.held:  # it stopped short of its plan, which is shown instead
            continue
        if old and surface.path.moves and old.path.key != surface.path.key:
            yield Line(f"the path of {name} ({surface.rung})", "heading")
            yield from _difference(_moves(old.path), _moves(surface.path), context=9)
        elif old and surface.outcome == "done" and not old.path.looks_like(surface.path):
            yield Line(f"{name}: the same path, on a page that changed", "quiet")
        elif old and run.judgement.wordings.get(name, old.wording) != old.wording:
            yield Line(f"{name}: the same path, on a page in other words", "quiet")


def path_lines(surface: Surface) -> Iterator[Line]:
    for move, choice in zip(surface.path.moves, surface.choices, strict=False):
        yield Line(_move(move))
        notes = [choice.why, choice.runner_up and f"runner-up: {choice.runner_up}"]
        if any(notes):
            yield Line(f"{choice.rung}: {'; '.join(filter(None, notes))}", "quiet", 1)
    for asked in surface.consultations:
        settings = ", ".join(f"{name} {value}" for name, value in asked.settings.items())
        yield Line(f"asked {asked.provider}:{asked.model}: {asked.answer}")
        cost = f"{asked.tokens} tokens, {asked.seconds:.1f} s, {asked.retries} retries"
        yield Line(f"{cost}; {settings}; prompt {asked.prompt}", "quiet", 1)


def intent_difference(old: Intent, new: Intent) -> Iterator[Line]:
    for name in sorted(old.parts.keys() | new.parts.keys()):
        if old.parts.get(name) != new.parts.get(name):
            yield Line(name, "heading", 1)
            was, now = (intent.texts.get(name, "").splitlines() for intent in (old, new))
            yield from _difference(was, now, context=2)


def bug_report(run: Run, why: str, by: str) -> str:
    """Markdown, with everything that came from the app inside code blocks."""
    steps = [Line("Reset the app, and sign in: " + ", ".join(run.evidence.markers))]
    for stage in run.evidence.stages:
        if stage.surface:
            steps.append(Line(f"{stage.number}. {stage.title}"))
            steps += [
                Line(filled(str(m), stage.arguments), depth=2) for m in stage.surface.path.moves
            ]
            if stage.surface.rung == "call":
                steps += [
                    Line(f"{r.method} {r.path} → {r.status}", depth=2)
                    for r in stage.surface.requests
                ]
    facts = [
        f"scenario  {run.scenario}",
        f"version   {run.evidence.app_version or 'not given'}",
        f"run       {run.id} at {run.started}, {run.evidence.runtime}",
        f"ruled by  {by}",
    ]
    return "\n\n".join(
        [
            f"# {markdown_text(why)}",
            fenced("\n".join(map(printable, facts))),
            "## Steps to reproduce",
            fenced(as_text(steps)),
            "## What went wrong",
            fenced(as_text(explain(run))) + "\n",
        ]
    )


def fenced(text: str) -> str:
    fence = "`" * max([3, *(len(ticks) + 1 for ticks in re.findall("`+", text))])
    return f"{fence}text\n{text}\n{fence}"


def markdown_text(text: str) -> str:
    return re.sub(r"([\\`*_\[\]<>|#&~!@])", r"\\\1", printable(text))


def _signal_lines(signal: Signal) -> Iterator[Line]:
    is_state = signal.kind == "state"
    yield Line(f"✗ {_STATE_DIFFERS if is_state else signal.text}", "bad", 1)
    if not (signal.missing or signal.unexpected):
        return
    values, missing, unexpected = observed_against_expected(signal)
    for change in values[:_MOST_CHANGES]:
        expected = "nothing" if change.kind == "added" else brief(change.before)
        observed = "nothing" if change.kind == "removed" else brief(change.after)
        yield Line(f"{change.place}: expected {expected}, observed {observed}", "plain", 2)
    if len(values) > _MOST_CHANGES:
        yield Line(f"and {len(values) - _MOST_CHANGES} more", "quiet", 2)
    for title, changes in (
        ("the baseline's run made these changes, and this one did not", missing),
        ("this run made these changes, and the baseline's did not", unexpected),
    ):
        if changes:
            yield Line(title, "quiet", 2)
            yield from footprint_lines(changes, 3)


def _moves(path: Path) -> list[str]:
    return [_move(move) + "".join(f"  → {write}" for write in move.writes) for move in path.moves]


def _move(move: Move) -> str:
    return f"{move}  [{move.safeguard}]" if move.safeguard else str(move)


def _difference(old: list[str], new: list[str], context: int) -> Iterator[Line]:
    roles: dict[str, Role] = {"+": "added", "-": "removed"}
    for line in list(difflib.unified_diff(old, new, n=context, lineterm=""))[2:]:
        if not line.startswith("@@"):
            yield Line(f"{line[0]} {line[1:]}", roles.get(line[0], "quiet"), 1)
