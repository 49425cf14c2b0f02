"""Finding a control again from its fingerprint (rungs 1 and 2)."""

from dataclasses import dataclass, replace
from functools import lru_cache

from testdriver.evidence.surface import Target
from testdriver.realize.page.control import TICKED, Control
from testdriver.realize.page.view import View
from testdriver.realize.path.fingerprints import (
    DOUBTFUL,
    IN_ROW,
    fit_by_row,
    hint_of,
    href_of,
    is_twin,
    row_slots,
)
from testdriver.realize.path.similarity import is_identified, resembles, row_fit, similarity
from testdriver.realize.path.strangers import (
    Strangers,
    strangers_to,
)
from testdriver.realize.text import (
    fold,
    placeholders,
    render,
)
from testdriver.realize.words import lexicon
from testdriver.realize.words.brief import SURE, Brief

_ENOUGH, _MARGIN = 0.58, 0.1


@dataclass(frozen=True)
class Match:
    control: Control
    score: float
    exact: bool  # by the name that a person reads
    identified: bool = False  # by a test id, an id or a field name
    runner_up: str = ""
    doubt: str = ""


@lru_cache(maxsize=64)
def locate(target: Target, view: View, brief: Brief) -> Match | None:
    """The remembered control, in whatever state it is in. `None` without a clear margin."""
    name = fold(render(target.name, brief.values))
    known = strangers_to(target, view)
    candidates = [c for c in view.controls if could_be(c, target, view, brief)]
    named = [c for c in candidates if _bears(c, name) and (name or _same_icon(c, target, brief))]
    if _family(target) != "press" and any(
        c.shown and is_identified(c, target, brief) for c in candidates
    ):
        named = [c for c in named if c.shown]  # nobody reads the name of a folded-away filter
    if target.role == "option":  # a list may keep copies for screen readers
        named = [c for c in named if c.role == "option" and c.shown] or named
    if target.in_dialog:  # the command that raised it may have the same name
        named = [c for c in named if c.dialog and c.shown] or named
    if found := _best([c for c in named if not known.by_place(c)], target, brief, exact=True):
        if _may_be_mere_text(found.control, target):
            return replace(found, exact=False)
        return _checked(found, target, candidates, known, brief)
    renamed = [c for c in candidates if is_identified(c, target, brief) or not known.includes(c)]
    if target.in_dialog:  # what lies behind the dialog was there before it
        renamed = [c for c in renamed if c.dialog or c.state != "covered"]
    if target.submits:  # a form's button has not become the site's "Create" menu
        renamed = [
            c for c in renamed if c.submits or not (c.in_banner or c.in_navigation or c.popup)
        ]
    if _family(target) == "field":  # a synonym is a weaker sign than the name that it sends
        renamed = [c for c in renamed if c.shown and is_identified(c, target, brief)] or renamed
    found = _best([c for c in renamed if resembles(c, target, brief)], target, brief, exact=False)
    if found is None or (found.score < _ENOUGH and not found.identified):
        return None
    if known.by_place(found.control) and fold(found.control.name) != name:
        doubt = f"{target} now bears the name of another control, {found.control.name!r}"
        return Match(found.control, found.score, False, doubt=doubt)
    return found


def _may_be_mere_text(control: Control, target: Target) -> bool:
    """Where the link stood, text that does nothing is a dead link. Elsewhere it is just text."""
    elsewhere = control.shape.rpartition(">")[0] != target.shape.rpartition(">")[0]
    is_text = control.role == "text" and not _is_what_is_left_of(target, control)
    return is_text and target.role == "link" and elsewhere


def is_reversed(target: Target, control: Control) -> bool:
    was, now = (lexicon.means("states", name) for name in (target.name, control.name))
    harsher = lexicon.is_destructive(now) != lexicon.is_destructive(was)
    opposed = bool(now & lexicon.opposites(was)) or lexicon.is_contrary(control.name, target.name)
    return opposed or harsher


def _bears(control: Control, name: str) -> bool:
    """A card may be remembered by its whole text, as well as by its headline."""
    whole = control.aria == control.text != "" and fold(control.text) == name
    with_its_value = (control.role == "combobox" or control.popup) and fold(control.aria) == name
    return whole or (with_its_value and bool(name)) or fold(control.name) == name


def _family(target: Target) -> str:
    if target.role in ("select", "file"):
        return target.role
    if target.role in TICKED:
        return "tick"
    return "field" if target.role in ("textbox", "searchbox", "spinbutton") else "press"


def could_be(control: Control, target: Target, view: View, brief: Brief) -> bool:
    if control.family != _family(target) and "combobox" not in (control.role, target.role):
        return False
    if control.role == "combobox" and (target.href or target.role == "tab"):
        return False
    if target.role == "combobox" and control.family not in ("field", "press"):
        return False
    if target.role == "combobox" and control.role == "option":
        return False
    if target.role in ("combobox", "option") and control.navigates and not control.in_menu:
        return False
    if target.role == "combobox" and control.role == "textbox" and not control.shown:
        return False  # where a dropdown library keeps its value
    if target.in_dialog and control.state == "covered" and not control.dialog:
        if any(other.dialog and other.label == control.label for other in view.controls):
            return False  # it opened the dialog, and bears the same name as the answer
    if control.role == "text" and target.role != "text" and not placeholders(target.name):
        if not _is_what_is_left_of(target, control):
            return False
    if control.only_advises:
        return False
    if target.role == "text" and control.column and not target.column:
        return False  # a cell that shows the same value
    if target.role == "option" and control.role == "text" and not control.in_menu:
        return False  # it only shows the value
    if control.tag in ("tr", "th") and not target.shape.endswith(f">{control.tag}"):
        return (
            bool(placeholders(target.name))
            and target.role != "option"
            and row_fit(control, target, brief) > IN_ROW
        )
    names = (control.title, control.name)
    whole = brief.slots.get(target.name[1:-1]) if target.role == "link" else None
    if whole and "person" not in whole.topics and max(map(whole.named_by, names)) < SURE:
        return False  # "Plan B" is not what "Plan" has become
    if target.row or placeholders(target.name):
        return row_fit(control, target, brief) > IN_ROW
    # What stood in no row is not what now stands in everybody's.
    rows = (fit_by_row(control, brief.slots[name]) for name in row_slots(control, brief))
    is_everybodys = view.is_in_every_row if control.column else view.is_repeated
    return not is_everybodys(control) or max(rows, default=0) >= DOUBTFUL


def _is_what_is_left_of(target: Target, text: Control) -> bool:
    """Its very words, in its place, on something that can no longer be pressed."""
    if fold(text.name) != fold(target.name) or text.column not in ("", target.column):
        return False
    if text.is_a_heading:
        return False
    around = target.shape.rpartition(">")[0]
    is_in_its_place = around in (text.shape, text.shape.rpartition(">")[0])
    is_a_rows_command = bool(target.row and lexicon.means("acts", target.name))
    return is_in_its_place or is_a_rows_command or text.in_menu


def _same_icon(control: Control, target: Target, brief: Brief) -> bool:
    return is_identified(control, target, brief) or (
        hint_of(control) == target.hint and control.role == target.role
    )


def _best(controls: list[Control], target: Target, brief: Brief, *, exact: bool) -> Match | None:
    # A copy for another screen size is hidden, and must not tie with the one on show.
    handicap = {"hidden": 0.04, "invisible": 0.02, "covered": 0.02}
    scored = [(similarity(c, target, brief) - handicap.get(c.state, 0), c) for c in controls]
    scored.sort(key=lambda pair: -pair[0])
    if not scored:
        return None
    score, best = scored[0]
    rivals = [
        (rival_score, rival)
        for rival_score, rival in scored[1:]
        if not is_twin(rival, best) and not _nested(rival, best) and (rival.shown or not best.shown)
        if target.row or not (best.navigates and rival.href == best.href)
        if not row_fit(rival, target, brief) < row_fit(best, target, brief) == 1
    ]
    if rivals and score - rivals[0][0] < (0.015 if exact else _MARGIN):
        return None
    runner_up = f"{rivals[0][1]} ({rivals[0][0]:.2f})" if rivals else ""
    return Match(best, score, exact, is_identified(best, target, brief), runner_up)


def _nested(a: Control, b: Control) -> bool:
    return a.frame == b.frame and (a.number in b.lineage or b.number in a.lineage)


def _checked(
    found: Match, target: Target, candidates: list[Control], known: Strangers, brief: Brief
) -> Match:
    """Rule 4: the name is there, but is it still on the same control?"""
    if found.identified and not (
        target.test_id and found.control.test_id and known.by_mark(found.control)
    ):
        return found
    rightful = [c for c in candidates if c.shown and is_identified(c, target, brief)]
    if target.href and href_of(found.control, brief) != target.href:
        links = (c for c in candidates if c.shown and href_of(c, brief) == target.href)
        rightful += [c for c in links if known.by_name(c) and c.shape == found.control.shape]
    rightful = [c for c in rightful if fold(c.name) != fold(found.control.name)]
    if rightful or known.by_mark(found.control):
        was = f", and the control that bore it is now {rightful[0]}" if rightful else ""
        doubt = f"the name of {target} now sits on another control{was}"
        return Match(found.control, found.score, True, doubt=doubt)
    return found
