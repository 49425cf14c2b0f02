"""Rule 4: a control on the path whose label nobody can read."""

import re
from collections.abc import Collection, Iterator, Sequence

from testdriver.realize.page.trail import Taken
from testdriver.realize.words.aim import Aim
from testdriver.realize.words.brief import Brief

_UNFILLED = r"\{\{.*\}\}|[$%]\{[\w.]+\}|(?<!\w)%(\(\w+\))?[sd]\b"
_MISENCODED = r"&(amp|lt|gt|quot|#\d+|#x[\da-f]+);|Ã[\x80-\xbf]|â€|\ufffd|</[a-z]+\d?>|<br ?/?>"
_GARBLED = re.compile(
    rf"\b(NaN|undefined|Invalid [Dd]ate)\b|\[object \w+\]|{_UNFILLED}|{_MISENCODED}"
)
_A_KEY = re.compile(r"[a-z]\w+(\.[a-zA-Z_]\w+)+|[A-Z]+([._][A-Z]+)+|(?i:.*translation missing.*)")


def garbled_in(text: str, arguments: Collection[str]) -> bool:
    """An argument may itself be "NaN"."""
    found = (match[0] for match in _GARBLED.finditer(text))
    return any(all(each not in value for value in arguments) for each in found)


def bad_labels(trail: Sequence[Taken], brief: Brief) -> Iterator[str]:
    """They are reported as a page's errors are, so one that the baseline had is known."""
    aim = Aim(brief)
    for control in filter(None, (taken.step.control for taken in trail)):
        is_data = control.navigates and control.name.count(".") < 2
        if control.role in ("option", "text", "clickable") or is_data:
            continue
        is_blank = control.blank and control.submits and not control.name
        if _A_KEY.fullmatch(aim.without_values(control.name).strip()):
            yield f'unreadable label: a {control.role} has the key "{control.name}" for a label'
        elif is_blank or garbled_in(control.name, brief.public.values()):
            yield f"unreadable label: a {control.role} has lost its label"
