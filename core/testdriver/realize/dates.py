"""Dates, which a scenario gives as 2031-03-14 and an app may want in any other way."""

import re

from testdriver.realize.control import Control
from testdriver.realize.view import View

_ISO = re.compile(r"(\d{4})-(\d\d)-(\d\d)")
_PART = "(?:yyyy|aaaa|jjjj|mm|dd|jj|tt|gg)"
_PATTERN = re.compile(rf"(?i)\b{_PART}([./-]){_PART}\1{_PART}\b")
_DAYS = {str(day) for day in range(10, 29)}


def is_date(value: str) -> bool:
    return bool(_ISO.fullmatch(value))


def as_asked_by(field: Control, value: str) -> str:
    """In the pattern that the field shows, such as "DD/MM/YYYY"."""
    date = _ISO.fullmatch(value)
    pattern = _PATTERN.search(f"{field.placeholder} {field.name} {' '.join(field.line)}")
    if not (date and pattern) or field.type == "date":
        return value
    year, month, day = date.groups()
    parts = pattern[0].lower().split(pattern[1])
    return pattern[1].join(year if len(p) == 4 else month if p == "mm" else day for p in parts)


def shows_a_calendar(view: View) -> bool:
    return set(view.texts) >= _DAYS
