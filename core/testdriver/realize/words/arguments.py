"""An action's arguments as text."""

from collections.abc import Mapping
from typing import Any
from urllib.parse import quote

from testdriver.realize.text import placeholders, render


def spread(arguments: Mapping[str, Any]) -> dict[str, Any]:
    """One value each: a list's items become `name.0`, `name.1`."""
    single: dict[str, Any] = {}
    for name, value in arguments.items():
        if isinstance(value, list | tuple):
            single |= {f"{name}.{index}": item for index, item in enumerate(value)}
        elif value is not None and not isinstance(value, Mapping):
            single[name] = value
    return single


def start_path(start: str, values: Mapping[str, str]) -> str:
    """An argument may be the whole address; inside one it cannot add a query or a fragment."""
    path, mark, query = start.partition("?")
    if len(names := placeholders(path)) == 1 and path == f"{{{names[0]}}}":
        return render(start, values)
    in_path = {name: quote(value) for name, value in values.items()}
    in_query = {name: quote(value, safe="") for name, value in values.items()}
    return render(path, in_path) + mark + render(query, in_query)
