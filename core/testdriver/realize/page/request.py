"""A request, and what it carries. Words on a page may be anything, so the gate reads this."""

import json
import re
import time
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from urllib.parse import parse_qsl, unquote, urlsplit

from testdriver.evidence.redaction import scrub
from testdriver.evidence.surface import Exchange
from testdriver.realize.text import is_an_id, route, template

Payload = tuple[tuple[str, str], ...]

OPERATION = "mutation"  # GraphQL has one address, and this says what a path would
_MUTATION = re.compile(r"\s*mutation\b[^{]*\{\s*(?:\w+\s*:\s*)?(\w+)")
_LARGEST = 200_000
MOST_KEPT = 30
_TELEMETRY = re.compile(r"\b(analytics|telemetry|metrics|beacon|heartbeat|ping|csp-report|rum)\b")
_PART = re.compile(r'\bname="([^"]*)"\r\n\r\n(.*?)\r\n--', re.DOTALL)
_PRIVATE = re.compile(r"(?i)token|csrf|xsrf|nonce|pass|pwd|secret|otp|session|signature|refer")
# An argument, a small id or a word. Anything else may be another on the next run.
_STEADY = re.compile(r"\{[\w.]+\}|\d{1,4}|[^\W\d][^\d{}<>/]{0,23}")


@dataclass(eq=False)
class Sent:
    """`held` and `status` are filled in as it goes."""

    method: str
    path: str
    is_write: bool
    is_page: bool
    is_beacon: bool = False
    held: bool = False
    status: int | None = None
    payload: Payload = field(default=(), repr=False)
    at: float = field(default_factory=time.monotonic, repr=False)

    @property
    def kind(self) -> tuple[str, str]:
        return self.route({}), dict(self.payload).get(OPERATION, "")

    @property
    def is_steady(self) -> bool:
        """Whether every id in its address is one that a path remembers."""
        return all(_STEADY.fullmatch(part) for part in self.path.split("/") if is_an_id(part))

    def route(self, values: Mapping[str, str]) -> str:
        return f"{self.method} {route(self.path, values)}"

    def as_evidence(self) -> Exchange:
        return Exchange(method=self.method, path=self.path, status=self.status, held=self.held)


def is_chatter(address: str) -> bool:
    """It probably only reports on the action. It is held and recorded as any write is."""
    return bool(_TELEMETRY.search(address))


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


def public(payload: Payload, values: Mapping[str, str]) -> list[tuple[str, str]]:
    """With `{argument}` for an argument's value."""
    pairs = (pair for pair in payload if pair[1] and not _PRIVATE.search(pair[0]))
    return [(scrub(key), template(scrub(value), values)) for key, value in pairs]


def carried(payload: Payload, values: Mapping[str, str]) -> set[str]:
    """As "name=value", those that will be the same on the next run."""
    return {f"{key}={value}" for key, value in public(payload, values) if _STEADY.fullmatch(value)}


def worth_keeping(payload: Payload, values: Mapping[str, str]) -> tuple[str, ...]:
    """Of a long form, the arguments and the ids come first."""
    ranked = sorted(carried(payload, values), key=lambda pair: (not says_which(pair), pair))
    return tuple(sorted(ranked[:MOST_KEPT]))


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
