"""What a request carries. Words on a page may be anything, so a guess is checked against this."""

import json
import re
from collections.abc import Iterator, Mapping
from urllib.parse import parse_qsl, unquote, urlsplit

from testdriver.evidence.redaction import scrub
from testdriver.realize.text import template

Payload = tuple[tuple[str, str], ...]

OPERATION = "mutation"  # GraphQL has one address, and this says what a path would
_MUTATION = re.compile(r"\s*mutation\b[^{]*\{\s*(?:\w+\s*:\s*)?(\w+)")
_LARGEST = 200_000
_MOST_KEPT = 30
_PART = re.compile(r'\bname="([^"]*)"\r\n\r\n(.*?)\r\n--', re.DOTALL)
_PRIVATE = re.compile(r"(?i)token|csrf|xsrf|nonce|pass|pwd|secret|otp|session|signature|refer")
# An argument, a small id or a word. Anything else may be another on the next run.
_STEADY = re.compile(r"\{[\w.]+\}|\d{1,4}|[^\W\d][^\d{}<>/]{0,23}")


def payload_of(url: str, body: bytes | None) -> Payload:
    """The parts of its path go by the name "/"."""
    parts = urlsplit(url)
    text = (body or b"")[:_LARGEST].decode(errors="replace")
    try:
        fields = list(_leaves("", json.loads(text)))
    except (ValueError, RecursionError):
        fields = _PART.findall(text) if text.startswith("--") else parse_qsl(text)
    ids = [("/", unquote(part)) for part in parts.path.split("/") if part.isdigit()]
    queries = (_MUTATION.match(value) for key, value in fields if key == "query")
    operations = [(OPERATION, query[1]) for query in queries if query]
    return (*ids, *operations, *parse_qsl(parts.query), *fields)


def steady(payload: Payload, values: Mapping[str, str]) -> list[str]:
    """As "name=value", with `{argument}` for an argument's value."""
    public = (pair for pair in payload if not _PRIVATE.search(pair[0]))
    named = ((scrub(key), template(scrub(value), values)) for key, value in public)
    return sorted({f"{key}={value}" for key, value in named if _STEADY.fullmatch(value)})


def worth_keeping(payload: Payload, values: Mapping[str, str]) -> tuple[str, ...]:
    """Of a long form, the arguments and the ids come first."""
    ranked = sorted(steady(payload, values), key=lambda pair: not says_which(pair))
    return tuple(sorted(ranked[:_MOST_KEPT]))


def says_which(pair: str) -> bool:
    return pair.startswith("/=") or pair.endswith("}")


def _leaves(key: str, value: object) -> Iterator[tuple[str, str]]:
    if isinstance(value, dict):
        for inner, item in value.items():
            yield from _leaves(inner, item)
    elif isinstance(value, list):
        for item in value:
            yield from _leaves(key, item)
    elif value is not None:
        yield key, value if isinstance(value, str) else json.dumps(value)
