"""A step's moves as an action: what was typed, and the names of things, become its arguments."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace

from testdriver.adopt import naming
from testdriver.adopt.code import Speller
from testdriver.adopt.planning import Step
from testdriver.adopt.transcript import Chain, Event, typed_text

_RESERVED = {"page", "expect", "re", "unlike"}


@dataclass(frozen=True)
class Draft:
    """Two steps with equal drafts share one action."""

    goal: str
    parameters: tuple[str, ...]
    body: tuple[str, ...]
    start: str
    only_looks: bool


@dataclass(frozen=True)
class Use:
    draft: Draft
    deed: str
    arguments: dict[str, str]
    passwords: frozenset[str]  # the names of such arguments


def action_of(step: Step, start: str, speller: Speller, earlier: Mapping[str, str]) -> Use:
    """`earlier` has what the test typed before this step, each with the name that it had."""
    arguments: dict[str, str] = {}

    def add(words: str, value: str) -> str:
        name = naming.identifier(words, "text", most=3)
        name = naming.free(name, {*arguments, *_RESERVED}, shadowing=True)
        arguments[name] = value
        return name

    typed: dict[Event, str] = {}
    for move in step.moves:
        value = (
            move.call.named.get("label") if move.call.name == "select_option" else typed_text(move)
        )
        if value and isinstance(value, str):
            is_password = move.control.type == "password"
            twin = next((typed[m] for m in typed if is_password and typed_text(m) == value), "")
            typed[move] = twin or add("password" if is_password else move.control.label, value)
    entered = dict(arguments)
    for move in (move for move in step.moves if move.kind == "move"):
        for text in _texts(move.chain):
            is_its_label = (
                move.control.is_button or move.control.type
            ) and text == move.control.label
            name = naming.name_in(step.record, text) or earlier.get(text)
            if name and text not in arguments.values() and not is_its_label:
                add(name, text)
    passwords = frozenset(name for move, name in typed.items() if move.control.type == "password")
    names = {value: name for name, value in reversed(arguments.items())}
    subjects = {name: value for name, value in arguments.items() if name not in entered}
    # A field may be labelled with the very word that is typed into it.
    labels = {m.control.label for m in step.moves if m.control.is_button or m in typed}
    in_moves = {value: name for value, name in names.items() if value not in labels}
    body = [
        line
        for event in (*step.moves, *step.expectations)
        for line in replace(
            speller, names=names if event.kind == "expect" else in_moves, typed=typed
        ).lines(event)
    ]
    if not any(move.kind == "move" for move in step.moves):
        body.insert(
            0,
            "page.goto(page.url)"
            if "{" in start
            else f"page.goto({speller.relative(step.start)!r})",
        )
    deed = naming.deed(step, arguments)
    goal = naming.goal(deed, subjects, entered)
    draft = Draft(goal, tuple(arguments), tuple(body), start, step.kind == "looks")
    return Use(draft, naming.goal(deed, subjects, {}), arguments, passwords)


def _texts(chain: Chain) -> Iterator[str]:
    """Those by which a locator picks among things."""
    for call in chain.calls:
        given = [call.named.get(name) for name in ("name", "has_text", "has")]
        first = (call.values or [None])[0]
        if call.name == "locator" and isinstance(first, str):
            yield from (found[1] or found[2] for found in re.findall(_IN_A_SELECTOR, first))
        for each in (*given, *([first] if call.name in ("get_by_text", "get_by_label") else [])):
            if isinstance(each, Chain):
                yield from _texts(each)
            elif isinstance(each, str):
                yield each


_IN_A_SELECTOR = r"""text(?:-is)?[(=](["'])(.+?)\1|^text=([^"'>/][^>]*)$"""
