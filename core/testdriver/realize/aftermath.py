"""Rule 4, for a write that went well on a page that shows it badly.

A path notes what was in order around each write, and only that is demanded of later runs.
"""

import re
import time
from collections.abc import Callable, Sequence

from testdriver.evidence.redaction import scrub
from testdriver.evidence.surface import Soundness
from testdriver.realize.aim import Aim
from testdriver.realize.announcements import false_words
from testdriver.realize.brief import Brief
from testdriver.realize.control import Control
from testdriver.realize.fingerprints import row_slots
from testdriver.realize.memory import Memory
from testdriver.realize.tab import STARE
from testdriver.realize.text import fit, fold
from testdriver.realize.trail import Taken
from testdriver.realize.walk import Walk

_GARBLED = re.compile(r"\b(NaN|undefined|Invalid [Dd]ate)\b|\[object \w+\]|\{\{.*\}\}")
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
            if name != "refreshed" or time.monotonic() > deadline:
                return doubt
            walk.tab.pause(0.2)  # the server may push the change, or be polled for it
            walk.linger(STARE)
    return ""


def _garbled(trail: Sequence[Taken], brief: Brief, aim: Aim) -> str:
    """A value that was not formatted, or a label that is only the key of its translation."""
    for control in filter(None, (taken.step.control for taken in trail)):
        is_data = control.navigates and control.name.count(".") < 2
        is_a_label = control.role not in ("option", "text", "clickable") and not is_data
        if is_a_label and _A_KEY.fullmatch(aim.without_values(control.name).strip()):
            return f"{control} has a key for a label"
    known = {text for taken in trail for text in taken.before.texts}
    last = trail[-1]
    ours = [row for row in last.after.rows if any(v in row for v in brief.public.values())]
    stayed = last.before.place == last.after.place or not last.after.rows
    shown = last.after.texts if stayed else [*last.after.notices, *(p for r in ours for p in r)]
    garbled = (t for t in shown if t not in known and _GARBLED.search(aim.without_values(t)))
    return next((f'after {last.step.control}, the page shows "{text}"' for text in garbled), "")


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
}
