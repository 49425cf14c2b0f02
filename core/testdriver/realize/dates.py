"""Dates, which a scenario gives as 2031-03-14 and an app may want in any other way."""

import re
from collections.abc import Mapping

from testdriver.realize import lexicon
from testdriver.realize.control import Control
from testdriver.realize.view import View

_ISO = re.compile(r"(\d{4})-(\d\d)-(\d\d)")
_PART = "(?:yyyy|aaaa|jjjj|mm|dd|jj|tt|gg)"
_PATTERN = re.compile(rf"(?i)\b{_PART}([./-]){_PART}\1{_PART}\b")
_TIME = r"\d\d:\d\d"
_PARTS = ("year", "month", "day")
_DAYS = {str(day) for day in range(10, 29)}


def is_date(value: str) -> bool:
    return bool(_ISO.fullmatch(value))


def is_spelled_by(text: str, value: str) -> bool:
    """Whether `text` is that date in some pattern of numbers."""
    numbers = (sorted(map(int, re.findall(r"\d+", each))) for each in (text, value))
    return is_date(value) and next(numbers) == next(numbers)


def without_its_mask(text: str) -> str:
    """For a moment, a masked field shows what was put in and the rest of its pattern."""
    found = re.fullmatch(rf"(?i)(\d+[./-]\d+[./-]\d+)([./-]{_PART})+", text)
    return found[1] if found else text


def says_its_pattern(field: Control) -> bool:
    return field.type == "date" or bool(_pattern_of(field))


def may_open_a_calendar(control: Control) -> bool:
    """Of those that cannot be typed in: a read-only field, or a button that shows the date."""
    if control.editable or control.submits or control.navigates:
        return False
    if control.role in ("textbox", "combobox"):
        return True
    invites = re.search(r"(?i)^(pick|choose|select) (a |the )?da(te|y)", control.text)
    shows_one = control.popup or invites or re.search(r"(?i)calendar|date.?picker", control.hint)
    is_a_command = lexicon.means("acts", control.name) - {"edit"}
    return control.role in ("button", "clickable") and bool(shows_one) and not is_a_command


def _pattern_of(field: Control) -> re.Match[str] | None:
    return _PATTERN.search(f"{field.placeholder} {field.name} {' '.join(field.line)}")


def as_asked_by(field: Control, value: str) -> str:
    """In the pattern that the field shows, such as "DD/MM/YYYY"."""
    if field.type == "datetime-local":
        return re.sub(rf"(?<=\d) (?={_TIME})", "T", value)
    date = _ISO.fullmatch(value)
    pattern = _pattern_of(field)
    if not (date and pattern) or field.type == "date" or not field.editable:
        return value
    year, month, day = date.groups()
    parts = pattern[0].lower().split(pattern[1])
    return pattern[1].join(year if len(p) == 4 else month if p == "mm" else day for p in parts)


def moment_in(values: Mapping[str, str]) -> dict[str, str]:
    """The one date and the one time of day among the arguments, which one field may ask for."""
    days = {name: value for name, value in values.items() if is_date(value)}
    times = {name: value for name, value in values.items() if re.fullmatch(_TIME, value)}
    return days | times if len(days) == len(times) == 1 else {}


def parts_asked_for(view: View, value: str) -> list[tuple[Control, str]]:
    """Where one form has a field each for the day, the month and the year: what to give each."""
    date = _ISO.fullmatch(value)
    fields = [c for c in view.usable if c.editable or c.family == "select"] if date else []
    found = []
    for part, number in zip(_PARTS, date.groups(), strict=True) if date else ():
        own = [field for field in fields if part in _parts_named_by(field)]
        own = [field for field in own if len(_parts_named_by(field)) == 1]  # not "DD/MM/YYYY"
        if len(own) != 1 or (text := _as_offered_by(own[0], number)) is None:
            return []
        found.append((own[0], text))
    return found


def _parts_named_by(field: Control) -> frozenset[str]:
    said = (field.name, field.placeholder, field.field)
    return next(filter(None, (lexicon.means("dates", text) for text in said)), frozenset())


def _as_offered_by(field: Control, number: str) -> str | None:
    if field.editable:
        return number
    labels = [option.label for option in field.options if option.value and not option.disabled]
    same = [label for label in labels if label.isdigit() and int(label) == int(number)]
    by_name = labels[int(number) - 1] if len(labels) == 12 and int(number) <= 12 else None
    return same[0] if same else None if any(map(str.isdigit, labels)) else by_name


def shows_a_calendar(view: View) -> bool:
    return set(view.texts) >= _DAYS
