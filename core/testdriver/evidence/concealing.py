"""Takes secrets out of evidence on its way to a disk or a screen, and puts them back to compare.

Rule 14: a run is judged on what the app really held, and only then passes through here.
"""

from collections.abc import Callable
from functools import cache
from operator import is_
from typing import Any, TypeVar

from testdriver.evidence import redaction
from testdriver.evidence.calls import Call
from testdriver.evidence.record import Record
from testdriver.evidence.run import (
    Conduct,
    Evidence,
    Expected,
    ExpectedStage,
    Intent,
    Judgement,
    Paths,
    RememberedPath,
    Run,
    Signal,
    Stage,
)
from testdriver.evidence.shown import Download, Line, Look, Showing, Shown
from testdriver.evidence.state import Change, Snapshot, Verdict
from testdriver.evidence.surface import (
    Choice,
    Exchange,
    Lead,
    Move,
    Path,
    Plan,
    Recipe,
    Searched,
    Selector,
    Surface,
    Target,
)

R = TypeVar("R", bound=Record)

# The fields that hold anything of the app's or the user's. The others are our own words and ids.
_THEIRS: dict[type[Record], str] = {
    Run: "evidence judgement old_paths",
    Evidence: "intent sign_ins stages initial verdicts breaches rehearsals app_version "
    "unreproduced masked",
    Expected: "initial stages conduct",
    ExpectedStage: "title footprint shown expects",
    Conduct: "errors",
    Intent: "texts",
    Judgement: "reason signals",
    Signal: "text missing unexpected claim gist",
    Stage: "title surface arguments samples footprint faults just_stamped showing expects console",
    Snapshot: "record enforcement identities shown looks checks",
    Change: "path before after",
    Verdict: "name fault detail values printed",
    Showing: "confirmations end",
    Shown: "path lines controls downloads flaws unreadable",
    Look: "shown problem doubt",
    Line: "cells labels",
    Download: "name lines",
    Call: "selector arguments options",
    Paths: "paths",
    RememberedPath: "title path",
    Surface: "problem path choices requests errors dialogs dismissed banners plans searched",
    Plan: "path request fields why",
    Searched: "pages tried leads",
    Lead: "move page",
    Path: "moves",
    Move: "target value option answer writes reads carries waits place",
    Target: "name href section column row others",
    Choice: "why runner_up recipe",
    Recipe: "locator hover value",
    Selector: "text",
    Exchange: "path",
}
_JSON = {"initial", "record", "enforcement", "identities", "before", "after"}
_KEYS_TOO = {"looks", "checks"}


def concealed(record: R) -> R:
    return edited(record, redaction.conceal)


def revealed(record: R, seen: Any = None) -> R:
    """`seen` is this run's state, in which a token of another run may stand in clear."""
    return edited(record, redaction.revealer(seen))


def edited(record: R, change: Callable[[Any], Any]) -> R:
    """`change` is given each text, and each JSON value whole. The rest is not copied."""
    of_text = cache(lambda text: str(change(text)))  # a long page says the same things often

    def within(part: R) -> R:
        update = {}
        for name in _fields_of(type(part)):
            if old := getattr(part, name):
                new = change(old) if name in _JSON else inside(old, name in _KEYS_TOO)
                if new is not old:
                    update[name] = new
        return part.model_copy(update=update) if update else part

    def inside(value: Any, keys_too: bool = False) -> Any:
        if isinstance(value, str):
            return value if (text := of_text(value)) == value else text
        if isinstance(value, tuple | list):
            items = type(value)(map(inside, value))
            return value if all(map(is_, items, value)) else items
        if isinstance(value, dict):
            return {change(k) if keys_too else k: inside(item) for k, item in value.items()}
        return within(value) if type(value) in _THEIRS else value

    return within(record)


@cache
def _fields_of(kind: type[Record]) -> list[str]:
    return _THEIRS.get(kind, "").split()
