"""Rule 4, for a write that went well on a page that shows it badly.

A path notes what was in order around each write, and only that is demanded of later runs.
"""

import re
import time
from collections.abc import Callable, Sequence

from testdriver.evidence.redaction import scrub
from testdriver.evidence.surface import Soundness
from testdriver.realize.aim import Aim
from testdriver.realize.announcements import false_words, question_answered_by
from testdriver.realize.brief import Brief
from testdriver.realize.control import Control
from testdriver.realize.fingerprints import row_slots
from testdriver.realize.memory import Memory
from testdriver.realize.tab import STARE
from testdriver.realize.text import fit, fold
from testdriver.realize.trail import Taken
from testdriver.realize.walk import Walk

_UNFILLED = r"\{\{.*\}\}|[$%]\{[\w.]+\}|(?<!\w)%(\(\w+\))?[sd]\b"
_GARBLED = re.compile(rf"\b(NaN|undefined|Invalid [Dd]ate)\b|\[object \w+\]|{_UNFILLED}")
_ONLY_WAITS = re.compile(r"(?i)(loading|please wait|saving|working)?\W*")
_A_KEY = re.compile(r"[a-z]\w+(\.[a-zA-Z_]\w+)+|[A-Z]+([._][A-Z]+)+|(?i:.*translation missing.*)")
_REFRESH_SECONDS = 3


def soundness(trail: Sequence[Taken], brief: Brief, aim: Aim) -> tuple[Soundness, ...]:
    """What is in order around the last move's write."""
    checks = dict(_CHECKS) if trail[-1].writes else {}
    used = (taken for taken in trail if taken.step.control and taken.step.control.rows)
    if all(taken.before.place != trail[-1].after.place for taken in used):
        checks.pop("refreshed", None)  # the row was not seen again, so nothing is known of it
    return tuple(name for name, fault in checks.items() if not fault(trail, brief, aim))


def note_a_bad_showing(memory: Memory, walk: Walk) -> None:
    """As a page's error, so that the effect is still judged: bad news may be true."""
    if memory.moves and (fault := false_words(memory, walk.trail) or _unsound(memory, walk)):
        walk.tab.traffic.errors.append(scrub(f"display fault: {fault}"))


def _unsound(memory: Memory, walk: Walk) -> str:
    owed = [move.sound for move in memory.moves if move.writes]
    if not (owed and walk.trail and walk.trail[-1].writes):
        return ""
    if any((sent.status or 0) >= 400 for sent in walk.trail[-1].writes):
        return ""
    deadline = time.monotonic() + _REFRESH_SECONDS
    for name in owed[-1]:
        while doubt := _CHECKS[name](walk.trail, memory.brief, memory.aim):
            if name not in ("refreshed", "concluded") or time.monotonic() > deadline:
                return doubt
            walk.tab.pause(0.2)  # the server may push the change, or be polled for it
            walk.linger(STARE)
    return ""


def _garbled(trail: Sequence[Taken], brief: Brief, aim: Aim) -> str:
    labels = (_bad_label(taken.step.control, brief, aim) for taken in trail if taken.step.control)
    questions = (text for at in range(len(trail)) for text in question_answered_by(trail, at, aim))
    if asked := next((t for t in questions if _is_garbled(t, brief)), ""):
        return f'the confirmation says "{asked}"'
    return next(filter(None, labels), "") or _bad_value(trail, brief, aim)


def _bad_label(control: Control, brief: Brief, aim: Aim) -> str:
    is_data = control.navigates and control.name.count(".") < 2
    if control.role in ("option", "text", "clickable") or is_data:
        return ""
    label = aim.without_values(control.name).strip()
    if _A_KEY.fullmatch(label):
        return f"{control} has a key for a label"
    is_lost = _is_garbled(control.name, brief) or (
        control.blank and control.submits and not control.name
    )
    return f"{control} has lost its label" if is_lost else ""


def _bad_value(trail: Sequence[Taken], brief: Brief, aim: Aim) -> str:
    """One that was not formatted, in what the write brought."""
    known = {text for taken in trail for text in taken.before.texts}
    last = trail[-1]
    ours = [row for row in last.after.rows if any(v in row for v in brief.public.values())]
    stayed = last.before.place == last.after.place or not last.after.rows
    shown = last.after.texts if stayed else [*last.after.notices, *(p for r in ours for p in r)]
    garbled = (t for t in shown if t not in known and _is_garbled(t, brief))
    return next((f'after {last.step.control}, the page shows "{text}"' for text in garbled), "")


def _is_garbled(text: str, brief: Brief) -> bool:
    """An argument may itself be "NaN"."""
    found = (match[0] for match in _GARBLED.finditer(text))
    return any(all(each not in value for value in brief.public.values()) for each in found)


def _stale(trail: Sequence[Taken], brief: Brief, aim: Aim) -> str:
    """The row is just as it was, and still offers what has been done to it."""
    if aim.acts & {"create", "edit", "copy", "download", "message", "comment"}:
        return ""
    pressed = [t.step.control for t in trail if t.step.op == "click" and t.step.control]
    commands = [c for c in pressed if c.rows and row_slots(c, brief) and aim.stance(c).names_it]
    if not (commands and _takes_nothing_more(trail)):
        return ""
    command = commands[-1]
    now = trail[-1].after.again(command)
    if now and not now.state and now.expanded is None and now.rows[:1] == command.rows[:1]:
        return f"{command} is still offered in an unchanged row, though it has been done"
    return ""


def _unconcluded(trail: Sequence[Taken], brief: Brief, aim: Aim) -> str:
    """A person is left with a blank page, a spinner, or the question that was just answered."""
    last = trail[-1]
    control, after = last.step.control, last.after
    is_all_there_is = after.is_shut or all(map(_ONLY_WAITS.fullmatch, after.texts))
    says_nothing = _ONLY_WAITS.fullmatch(after.texts_since(last.before))
    if is_all_there_is and says_nothing and all(c.role == "text" for c in after.usable):
        return f"after {control}, the page is blank or keeps waiting"
    again = control and control.dialog and after.again(control)
    if (
        again
        and not again.state
        and says_nothing
        and question_answered_by(trail, len(trail) - 1, aim)
    ):
        return f"the confirmation stays open after {control}, as if nothing had been done"
    return ""


def _takes_nothing_more(trail: Sequence[Taken]) -> bool:
    """ "Assign" or "Share" is there for the next person too. A reason changes nothing in that."""
    given = (t.step.control for t in trail if t.step.binds and t.step.control)
    return not any(c.role == "option" or (c.family != "press" and _is_short(c)) for c in given)


def _is_short(field: Control) -> bool:
    return field.tag != "textarea" and field.role != "searchbox"


def _misreviewed(trail: Sequence[Taken], brief: Brief, aim: Aim) -> str:
    """A summary before the write names another of a list's entries than the one that was chosen."""
    review = trail[-1].before
    labels = {text for c in review.controls if c.role != "text" for text in (c.name, c.text)}
    values = list(brief.public.values())
    for taken in trail[:-1]:
        chosen, others = _choice_in(taken)
        said = [text for text in review.texts if text not in taken.after.texts]
        said = [text for text in said if text not in labels]
        is_a_summary = any(fit(text, value) == 1 for text in said for value in values)
        if not (chosen in values and is_a_summary) or any(fit(t, chosen) for t in review.texts):
            continue
        wrong = {fold(other) for other in others if other not in values}
        if named := next((text for text in said if fold(text) in wrong), ""):
            return f'the summary says "{named}", where "{chosen}" was chosen'
    return ""


def _choice_in(taken: Taken) -> tuple[str, list[str]]:
    step, control = taken.step, taken.step.control
    if control and step.op == "select":
        return step.value, [option.label for option in control.options if option.value]
    if control and control.role in ("option", "radio"):
        return control.name, [c.name for c in taken.before.controls if c.shape == control.shape]
    return "", []


_CHECKS: dict[Soundness, Callable[[Sequence[Taken], Brief, Aim], str]] = {
    "legible": _garbled,
    "reviewed": _misreviewed,
    "refreshed": _stale,
    "concluded": _unconcluded,
}
