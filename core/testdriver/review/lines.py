"""Styled lines of text, which each front end draws in its own way."""

import re
from collections.abc import Iterable
from typing import Any, Literal, NamedTuple

Role = Literal["plain", "heading", "bad", "quiet", "added", "removed", "code"]
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


class Line(NamedTuple):
    text: str
    role: Role = "plain"
    depth: int = 0


def printable(text: str) -> str:
    """Text from pages and probes must not be able to drive the terminal."""
    return _CONTROL.sub(lambda found: ascii(found[0])[1:-1], text)


def as_text(lines: Iterable[Line]) -> str:
    return "\n".join("  " * line.depth + printable(line.text) for line in lines)


def filled(text: str, arguments: dict[str, Any]) -> str:
    """A path has `{name}` where an argument stood."""
    return re.sub(r"\{([\w.]+)\}", lambda found: str(arguments.get(found[1], found[0])), text)
