"""What the lab stores."""

from collections.abc import Callable
from dataclasses import asdict, dataclass, field
from typing import Any

PASSWORD = "lab-password-7431"

SEED: dict[str, Any] = {
    "users": {
        "alice": "acme", "bob": "acme", "bobby": "acme", "carol": "acme", "dave": "acme",
        "mallory": "globex",
    },
    "documents": {"Budget": "alice", "Plan B": "alice", "Plan": "alice", "Roadmap": "mallory"},
    "grants": {"Plan": {"bobby": "write", "dave": "read"}, "Budget": {"bob": "read"}},
}  # fmt: skip


@dataclass
class Grant:
    level: str
    by: str
    expires: int | None = None
    delegable: bool = False


@dataclass
class Document:
    id: int
    title: str
    owner: str
    body: str
    revision: int = 1
    redacted: bool = False
    listed: bool = False
    grants: dict[str, Grant] = field(default_factory=dict)
    former: list[str] = field(default_factory=list)


@dataclass
class State:
    tenants: dict[str, str]
    documents: dict[str, Document]
    clock: int = 0
    inactive: list[str] = field(default_factory=list)
    audit: list[dict[str, Any]] = field(default_factory=list)
    outbox: list[dict[str, str]] = field(default_factory=list)
    # Working memory, which no probe of the record sees.
    sessions: dict[str, str] = field(default_factory=dict)
    cache: dict[tuple[object, ...], dict[str, Any]] = field(default_factory=dict)
    lingering: set[tuple[str, str]] = field(default_factory=set)
    touched: set[str] = field(default_factory=set)
    jobs: list[Callable[[], object]] = field(default_factory=list)

    @classmethod
    def seeded(cls, seed: dict[str, Any]) -> "State":
        documents = {
            title: Document(number, title, owner, f"The text of {title}.")
            for number, (title, owner) in enumerate(seed["documents"].items(), 1)
        }
        for title, levels in seed.get("grants", {}).items():
            document = documents[title]
            document.grants = {who: Grant(level, document.owner) for who, level in levels.items()}
        return cls(dict(seed["users"]), documents)

    def record(self) -> dict[str, Any]:
        return {
            "clock": self.clock,
            "users": {
                n: {"tenant": t, "active": n not in self.inactive} for n, t in self.tenants.items()
            },
            "documents": {title: asdict(document) for title, document in self.documents.items()},
            "audit": self.audit,
            "outbox": self.outbox,
        }
