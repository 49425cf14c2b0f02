"""Finds the session and log tables among what sign-ins and probes wrote.

What is found is never compared again, so as little as will do is found. A probe that writes to
any other place stays a probe fault, and other writes of a sign-in are simply part of step 0.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from testdriver.database.backend import Table
from testdriver.intent.large_tables import AT_RESET, ROWS, is_large_table, whole_table


def _words(choices: str) -> re.Pattern[str]:
    return re.compile(rf"(^|_)({choices})s?(_|$)")


_SESSIONS = re.compile(r"(session|token|nonce|attempt|throttle|ratelimit|cache)s?(_|$)")
_LOGS = _words("(access|audit|request)?log(entry)?|audit|history|event|activity|activities|trail")
_TRAFFIC = _words("request|access|visit|hit|page_?view|login|sign_?in")
_PEOPLE = _words("user|account|member|membership|profile|people|person|role|permission|group")
_OF_A_REQUEST = _words("path|url|uri|route|endpoint|method")
_OF_A_VISIT = _words(
    "last(_?[a-z]+)?|at|on|time|date|seen|login|sign_in|visit|ip|agent|token|session|updated"
    "|modified|expire|expiry"
)


def bookkeeping(
    tables: Sequence[Table], before: Mapping[str, Any], after: Mapping[str, Any], *, sign_in: bool
) -> Iterator[str]:
    for table in tables:
        old, new = before.get(table.name), after.get(table.name)
        if old != new and isinstance(old, dict | list) and isinstance(new, dict | list):
            place = f"record.{_in_a_mask(table.name)}"
            yield from (place + rest for rest in _of_table(table, old, new, sign_in=sign_in))


def _of_table(table: Table, old: Any, new: Any, *, sign_in: bool) -> Iterator[str]:
    name = _spelled(table.name)
    if isinstance(old, dict) and is_large_table(old) and is_large_table(new):
        written = (old.keys() | new.keys()) - {AT_RESET, ROWS}
        wholes = (whole_table(each, lambda row: row) for each in (old, new))
        old, new = ({key: rows[key] for key in written if key in rows} for rows in wholes)
    is_keyed = isinstance(old, dict) and isinstance(new, dict)
    came = [key for key in new if key not in old] if is_keyed else []
    has_other_rows = old.keys() != new.keys() if is_keyed else len(old) != len(new)
    of_requests = _TRAFFIC.search(name) or any(
        _OF_A_REQUEST.search(_spelled(column)) for column in table.columns
    )
    if has_other_rows and _SESSIONS.search(name):
        yield ""
    elif has_other_rows and (_LOGS.search(name) or _TRAFFIC.search(name)):
        # An audit trail also tells what the steps did. That is worth comparing.
        is_numbered = came and all(key.isdigit() for key in came)
        if sign_in and is_numbered and not of_requests:
            yield from (f".{key}" for key in came)
        else:
            yield ""
    elif has_other_rows:
        if sign_in and not table.is_referred_to and not _PEOPLE.search(name):
            yield ""
    else:
        columns = _changed_columns(old, new) if is_keyed else table.columns
        stamps = (column for column in columns if _OF_A_VISIT.search(_spelled(column)))
        yield from (f".*.{_in_a_mask(column)}" for column in stamps)


def _changed_columns(old: Mapping[str, Any], new: Mapping[str, Any]) -> list[str]:
    pairs = [(old[key], new[key]) for key in old.keys() & new.keys() if old[key] != new[key]]
    rows = [(was, now) for was, now in pairs if isinstance(was, dict) and isinstance(now, dict)]
    return sorted({column for was, now in rows for column in now if was.get(column) != now[column]})


def _spelled(name: str) -> str:
    return re.sub(r"[\W_]+", "_", re.sub(r"(?<=[a-z])(?=[A-Z])", "_", name)).lower()


def _in_a_mask(name: str) -> str:
    return re.sub(r"[.?\[\]]", "*", name)
