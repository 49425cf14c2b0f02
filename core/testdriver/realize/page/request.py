"""A request, and what it carries. Words on a page may be anything, so the gate reads this."""

import json
import re
import time
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from urllib.parse import parse_qsl, unquote, urlsplit

from testdriver.evidence.redaction import scrub
from testdriver.evidence.surface import Exchange
from testdriver.realize.text import is_an_id, route, template

Payload = tuple[tuple[str, str], ...]

OPERATION = "mutation"  # GraphQL has one address, and this says what a path would
_MUTATION = re.compile(r"(?:^|\})\s*(?:#.*\s+)*mutation\b[^{]*\{\s*(?:\w+\s*:\s*)?(\w+)")
_QUERY = re.compile(r"\s*(#.*\s+)*((query|subscription)\b[^{]*\{|fragment\b|\{\s*[A-Za-z_])")
_PULSE = re.compile(r"(?i)(ping|pong|heartbeat|keep.?alive|phoenix|[\d.]+)")
# Socket.IO, SignalR, Phoenix, Action Cable and graphql-ws, as they connect, join and leave.
_HOUSEKEEPING = re.compile(
    r'([235]|2probe|4[01](/[^,]*,)?(\{.*)?|\{"type":6\}\x1e|\{"protocol":"\w+","version":\d\}\x1e)$'
    r'|\[[^{]*,"phx_(join|leave)",|\{"command":"(un)?subscribe","identifier"'
    r'|\{"type":"connection_init"|\{"id":"[\w-]+","type":"complete"\}'
)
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
        return self.route({}), " ".join(name for key, name in self.payload if key == OPERATION)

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


def payload_of(url: str, body: bytes | None, content_type: str = "") -> Payload:
    """The parts of its path go by the name "/". A persisted query has only its own name."""
    parts, fields = urlsplit(url), _fields(body, content_type)
    ids = [("/", unquote(part)) for part in parts.path.split("/") if part.isdigit()]
    texts = [value for key, value in fields if key == "query"]
    names = [name for text in texts for name in _MUTATION.findall(text)]
    names += [value for key, value in fields if key == "operationName" and not texts]
    return (*ids, *((OPERATION, name) for name in names), *parse_qsl(parts.query), *fields)


def only_keeps_in_touch(message: str) -> bool:
    """A heartbeat or a join, over a WebSocket."""
    said = [value for _, value in _fields(message.encode(errors="replace"), "")]
    is_a_pulse = all(map(_PULSE.fullmatch, said)) and any(text[:1].isalpha() for text in said)
    return is_a_pulse or not message or bool(_HOUSEKEEPING.match(message))


def is_graphql_query(body: str) -> bool:
    """In a batch, every operation has to be one."""
    try:
        parsed = json.loads(body)
    except ValueError:
        parsed = {"query": dict(parse_qsl(body)).get("query", body)}
    if isinstance(parsed, dict) and parsed.get("type") in ("subscribe", "start"):
        parsed = parsed.get("payload")  # over a WebSocket
    operations = parsed if isinstance(parsed, list) else [parsed]
    queries = [op.get("query") if isinstance(op, dict) else None for op in operations]
    return bool(queries) and all(
        isinstance(query, str)
        and _QUERY.match(query)
        and not re.search(r"(^|\})\s*(#.*\s+)*mutation\b", query)
        for query in queries
    )


def public(payload: Payload, values: Mapping[str, str]) -> list[tuple[str, str]]:
    """With `{argument}` for an argument's value."""
    pairs = (pair for pair in payload if pair[1] and not _PRIVATE.search(pair[0]))
    return [(scrub(key), template(scrub(value), values)) for key, value in pairs]


def carried(payload: Payload, values: Mapping[str, str]) -> set[str]:
    """As "name=value", those that will be the same on the next run."""
    pairs = public(payload, values)
    return {
        f"{key}={value}" for key, value in pairs if key == OPERATION or _STEADY.fullmatch(value)
    }


def worth_keeping(payload: Payload, values: Mapping[str, str]) -> tuple[str, ...]:
    """Of a long form, the arguments and the ids come first."""
    ranked = sorted(carried(payload, values), key=lambda pair: (not says_which(pair), pair))
    return tuple(sorted(ranked[:MOST_KEPT]))


def says_which(pair: str) -> bool:
    return pair.startswith(("/=", f"{OPERATION}=")) or pair.endswith("}")


def _fields(body: bytes | None, content_type: str) -> list[tuple[str, str]]:
    """Scripts often send JSON under the type that their library gives to any text."""
    text = (body or b"")[:_LARGEST].decode(errors="replace")
    if content_type.startswith("multipart/"):
        return _PART.findall(text)
    if content_type.startswith("application/graphql") and "json" not in content_type:
        return [("query", text)]
    if content_type and not re.search("json|urlencoded|^text/plain", content_type):
        return []
    if framed := re.fullmatch(r"(?s)(?:4\d+(?:/[^,]*,\d*)?)?\s*([\[{].*?)\x1e?", text):
        with suppress(ValueError, RecursionError):  # Socket.IO and SignalR put marks around it
            return list(_leaves("", json.loads(framed[1])))
    return parse_qsl(text) if "=" in text else [("", text)] * bool(text)


def _leaves(key: str, value: object) -> Iterator[tuple[str, str]]:
    if isinstance(value, dict):
        for inner, item in value.items():
            yield from _leaves(inner, item)
    elif isinstance(value, list):
        for item in value:
            yield from _leaves(key, item)
    elif value is not None:
        yield key, value if isinstance(value, str) else json.dumps(value)
