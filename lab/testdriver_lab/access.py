"""Who may do what. Every channel asks here, so a defect here shows in all of them."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from testdriver_lab.state import Document, Grant, State

REDACTED = "[redacted]"


@dataclass
class Access:
    state: State
    on: Callable[[str], bool]

    def grant_of(self, who: str | None, document: Document) -> Grant | None:
        grant = document.grants.get(who or "")
        fresh = grant and document.title in self.state.touched and grant.level == "read"
        if fresh and who != "dave" and (self.on("grant-unenforced") or self.on("needs-acceptance")):
            return None
        expired = grant and grant.expires is not None and grant.expires <= self.state.clock
        return None if expired and not self.on("never-expires") else grant

    def may_read(self, who: str | None, document: Document) -> bool:
        if who == document.owner or self.grant_of(who, document):
            return True
        if (who, document.title) in self.state.lingering:
            return True
        if document.title not in self.state.touched:
            return False
        if who is None:
            return self.on("anonymous-reads")
        colleague = self.state.tenants[who] == self.state.tenants[document.owner]
        return self.on("tenant-reads" if colleague else "across-tenants")

    def may_write(self, who: str | None, document: Document) -> bool:
        if who == document.owner:
            return ("locked", document.title) not in self.state.lingering
        grant = self.grant_of(who, document)
        fresh = document.title in self.state.touched
        return bool(grant and (grant.level == "write" or (fresh and self.on("read-writes"))))

    def may_share(self, who: str | None, document: Document, level: str = "read") -> bool:
        if who == document.owner:
            return True
        grant = self.grant_of(who, document)
        if grant is None or not (grant.delegable or self.on("readers-share")):
            return False
        return level in ("read", grant.level) or self.on("delegation-widens")

    def advertised(self, who: str, document: Document) -> list[str]:
        offers_write = self.on("false-advertising") and self.may_read(who, document)
        allowed = {
            "read": self.may_read(who, document),
            "write": self.may_write(who, document) or offers_write,
        }
        return [operation for operation, yes in allowed.items() if yes]

    def answer(self, who: str | None, document: Document) -> dict[str, Any] | None:
        """The document as this person is served it, through the cache. `None` is a refusal."""
        key = (
            document.title,
            None if self.on("cache-shared") else who,
            None if self.on("cache-old-revision") else document.revision,
            None if self.on("cache-old-policy") else document.redacted,
        )
        cached = self.state.cache.get(key)
        if not self.may_read(who, document):
            return cached if self.on("cache-before-check") else None
        if self.on("stale-session") and who:
            self.state.lingering.add((who, document.title))
        body = REDACTED if document.redacted and who != document.owner else document.body
        fresh = {"reader": who, "revision": document.revision, "body": body}
        return self.state.cache.setdefault(key, fresh)
