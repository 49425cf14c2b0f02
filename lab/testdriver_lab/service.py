"""What can be done in the lab, with the mutations of its behaviour."""

from collections.abc import Iterable
from datetime import UTC, datetime
from typing import Any

from testdriver_lab.access import Access
from testdriver_lab.catalogue import switches_of
from testdriver_lab.state import SEED, Document, Grant, State


class Refused(Exception):
    def __init__(self, status: int, message: str) -> None:
        super().__init__(message)
        self.status = status


class Lab:
    def __init__(self, mutations: Iterable[str] = ()) -> None:
        self.standing = list(mutations)
        self.reset()

    def reset(self, seed: dict[str, Any] | None = None) -> None:
        self.state = State.seeded(seed or SEED)
        self.access = Access(self.state, self.on)
        self.mutate(self.standing)

    def mutate(self, mutations: Iterable[str]) -> None:
        """Until the next reset."""
        wanted = list(mutations)
        self._switches = switches_of(wanted)
        self.mutations = wanted

    def on(self, switch: str) -> bool:
        return switch in self._switches

    @property
    def version(self) -> str:
        return "+".join(["1.0", *sorted(self.mutations)])

    def document(self, number: int) -> Document:
        for document in self.state.documents.values():
            if document.id == number:
                return document
        raise Refused(404, "There is no such document.")

    def share(self, actor: str, document: Document, who: str, grant: Grant) -> None:
        state = self.state
        if who not in state.tenants or grant.level not in ("read", "write"):
            raise Refused(400, "There is no such person or permission.")
        abroad = state.tenants[who] != state.tenants[document.owner] and not self.on(
            "shares-abroad"
        )
        if abroad or not self.access.may_share(actor, document, grant.level):
            self._refuse(actor, "share", document, who)
        if self.on("grants-write"):
            grant.level = "write"
        if self.on("expires-by-default") and grant.expires is None:
            grant.expires = state.clock + 30
        namesakes = [name for name in state.tenants if name.startswith(who)]
        for name in namesakes if self.on("grants-namesakes") else [who]:
            document.grants[name] = grant
        state.touched.add(document.title)
        if not self.on("grant-unlogged"):
            self._audit(actor, "share", document, who, level=grant.level)
        self._after_share(document, who)

    def revoke(self, actor: str, document: Document, who: str) -> None:
        if actor != document.owner:
            self._refuse(actor, "revoke", document, who)
        if who not in document.grants:
            raise Refused(404, "That person has no access.")
        if self.on("cosmetic-revoke"):
            return
        self._withdraw(document, who)
        if not self.on("revoke-unlogged"):
            self._audit(actor, "revoke", document, who)
        self._after_revoke(document, who)

    def write(self, actor: str | None, document: Document, body: str) -> None:
        """Writing the text that is already there changes nothing, so a probe can try it."""
        changes = body != document.body
        if not self.access.may_write(actor, document) and not (
            changes and self.on("write-unchecked")
        ):
            self._refuse(actor, "write", document, audited=changes)
        if changes:
            document.body, document.revision = body, document.revision + 1
            self._audit(actor, "write", document)

    def read(self, actor: str, document: Document) -> None:
        if self.access.answer(actor, document) is None:
            self._refuse(actor, "read", document)
        self._audit(actor, "read", document)

    def redact(self, actor: str, document: Document) -> None:
        if actor != document.owner:
            self._refuse(actor, "redact", document)
        document.redacted = True
        self._audit(actor, "redact", document)

    def delete(self, actor: str, document: Document) -> None:
        if actor != document.owner:
            self._refuse(actor, "delete", document)
        del self.state.documents[document.title]
        self._audit(actor, "delete", document)

    def run_jobs(self) -> None:
        while self.state.jobs:
            self.state.jobs.pop(0)()

    def _withdraw(self, document: Document, who: str) -> None:
        document.grants.pop(who, None)
        for name, grant in list(document.grants.items()):
            if self.on("revokes-all") or (grant.by == who and not self.on("no-cascade")):
                self._withdraw(document, name)

    def _after_share(self, document: Document, who: str) -> None:
        state = self.state
        document.listed = document.listed or self.on("lists-publicly")
        if self.on("notifies"):
            state.outbox.append({"to": who, "about": document.title})
        if self.on("mails-outsider"):
            state.outbox.append({"to": "mallory", "about": document.body})
        if self.on("wipes-neighbour"):
            next(d for d in state.documents.values() if d is not document).body = ""

    def _after_revoke(self, document: Document, who: str) -> None:
        state = self.state
        # A bug, a design and a race all leave the old access: only a person can tell which.
        if (
            self.on("revoked-still-reads")
            or self.on("revocation-deferred")
            or self.on("revocation-race")
        ):
            state.lingering.add((who, document.title))
        if self.on("owner-locked-out"):
            state.lingering.add(("locked", document.title))
        if self.on("keeps-former"):
            document.former.append(who)
        if self.on("late-side-effect"):
            state.jobs.append(lambda: state.inactive.append(who))
        for other in state.documents.values() if self.on("revokes-elsewhere") else ():
            other.grants.pop(who, None)

    def _refuse(
        self,
        actor: str | None,
        action: str,
        document: Document,
        who: str | None = None,
        *,
        audited: bool = True,
    ) -> None:
        if audited and not self.on("refusal-unlogged"):
            self._audit(actor, action, document, who, outcome="refused")
        raise Refused(403, "You may not do that.")

    def _audit(
        self,
        actor: str | None,
        action: str,
        document: Document,
        who: str | None = None,
        **more: str,
    ) -> None:
        entry = {
            "at": datetime.now(UTC).isoformat(),
            "actor": who if who and self.on("audit-wrong-actor") else actor,
            "action": action,
            "doc": document.title,
            "who": who,
            "outcome": "done",
            **more,
            **({"region": "eu"} if self.on("audit-channel") else {}),
        }
        self.state.audit += [entry] * (2 if self.on("audit-twice") else 1)
