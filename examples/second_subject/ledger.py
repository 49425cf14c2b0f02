"""A second subject of the portable contract: python ledger.py PORT.

It shares only the wire format with the lab. The lab keeps mutable objects and asks "may they?".
This keeps an append-only ledger of capabilities in SQLite, and derives everything by query: a
capability counts while neither it nor any that it descends from is revoked or has expired.
"""

import json
import sqlite3
import sys
from functools import lru_cache
from http.server import BaseHTTPRequestHandler, HTTPServer

SCHEMA = """
CREATE TABLE people (name TEXT PRIMARY KEY, tenant TEXT);
CREATE TABLE capabilities (
    id INTEGER PRIMARY KEY, parent INTEGER, doc TEXT, holder TEXT,
    strength INTEGER, expires INTEGER, delegable INTEGER
);
CREATE TABLE revocations (capability INTEGER);
CREATE TABLE revisions (doc TEXT, number INTEGER, body TEXT);
CREATE TABLE redactions (doc TEXT);
CREATE TABLE ticks (amount INTEGER);
CREATE TABLE journal (actor TEXT, operation TEXT, doc TEXT, who TEXT, outcome TEXT);

CREATE VIEW clock AS SELECT coalesce(sum(amount), 0) AS now FROM ticks;

CREATE VIEW standing AS
WITH RECURSIVE chain AS (
    SELECT *, holder AS giver, 1 AS live FROM capabilities WHERE parent IS NULL
    UNION ALL
    SELECT child.*, chain.holder,
           chain.live AND coalesce(child.expires > (SELECT now FROM clock), 1)
    FROM capabilities AS child JOIN chain ON child.parent = chain.id
    WHERE child.id NOT IN revocations
)
SELECT * FROM chain;
"""
READ, WRITE = 1, 2
STRENGTHS = {"read": READ, "write": WRITE}
LEVELS = {READ: "read", WRITE: "write"}


class Denied(Exception):
    pass


class Ledger:
    def __init__(self, seed):
        self.db = sqlite3.connect(":memory:")
        self.db.row_factory = sqlite3.Row
        self.db.executescript(SCHEMA)
        self.db.executemany("INSERT INTO people VALUES (?, ?)", seed.get("users", {}).items())
        for doc, owner in seed.get("documents", {}).items():
            self.append("capabilities", None, None, doc, owner, WRITE, None, True)
            self.append("revisions", doc, 1, "Untitled")
        self.rendered = lru_cache(self.render)

    def append(self, table, *values):
        self.db.execute(f"INSERT INTO {table} VALUES ({', '.join('?' * len(values))})", values)

    def rows(self, query, *values):
        return self.db.execute(query, values).fetchall()

    def capability(self, holder, doc):
        found = self.rows(
            "SELECT * FROM standing WHERE live AND holder = ? AND doc = ?", holder, doc
        )
        return found[0] if found else None

    def present(self, holder, doc, strength=READ, *, root=False):
        capability = self.capability(holder, doc)
        if not capability or capability["strength"] < strength:
            raise Denied
        if root and capability["parent"] is not None:
            raise Denied
        return capability

    def latest(self, doc):
        return self.rows("SELECT * FROM revisions WHERE doc = ? ORDER BY number DESC", doc)[0]

    def is_redacted(self, doc):
        return bool(self.rows("SELECT 1 FROM redactions WHERE doc = ?", doc))

    def render(self, reader, doc, revision, blacked_out):
        (row,) = self.rows("SELECT body FROM revisions WHERE doc = ? AND number = ?", doc, revision)
        return {"reader": reader, "revision": revision, "body": "███" if blacked_out else row[0]}

    def read(self, actor, doc):
        is_owner = self.present(actor, doc)["parent"] is None
        blacked_out = self.is_redacted(doc) and not is_owner
        return self.rendered(actor, doc, self.latest(doc)["number"], blacked_out)

    def write(self, actor, doc, body):
        self.present(actor, doc, WRITE)
        self.append("revisions", doc, self.latest(doc)["number"] + 1, body)

    def share(self, actor, doc, who, level, expires=None, delegable=False):
        source = self.present(actor, doc, STRENGTHS[level])
        tenants = self.rows("SELECT tenant FROM people WHERE name IN (?, ?)", actor, who)
        if not source["delegable"] or len(tenants) != 2 or tenants[0][0] != tenants[1][0]:
            raise Denied
        self.withdraw(doc, who)
        self.append(
            "capabilities", None, source["id"], doc, who, STRENGTHS[level], expires, delegable
        )

    def revoke(self, actor, doc, who):
        self.present(actor, doc, root=True)
        self.withdraw(doc, who)

    def withdraw(self, doc, who):
        held = "SELECT id FROM standing WHERE doc = ? AND holder = ?"
        self.db.execute(f"INSERT INTO revocations {held}", (doc, who))

    def redact(self, actor, doc):
        self.present(actor, doc, root=True)
        self.append("redactions", doc)

    def act(self, actor, operation, arguments):
        if operation == "wait":
            self.append("ticks", arguments["ticks"])
            return 200, {"outcome": "done"}
        if operation not in ("read", "write", "share", "revoke", "redact"):
            return 400, {"error": f"unknown operation {operation}"}
        try:
            getattr(self, operation)(actor, **arguments)
            outcome = "done"
        except Denied:
            outcome = "refused"
        self.append("journal", actor, operation, arguments["doc"], arguments.get("who"), outcome)
        return 200 if outcome == "done" else 403, {"outcome": outcome}

    def owners(self):
        return dict(self.rows("SELECT doc, holder FROM capabilities WHERE parent IS NULL"))

    def people(self):
        return dict(self.rows("SELECT name, tenant FROM people"))

    def document(self, doc, owner):
        granted = self.rows("SELECT * FROM standing WHERE doc = ? AND parent IS NOT NULL", doc)
        return {
            "owner": owner,
            "body": self.latest(doc)["body"],
            "revision": self.latest(doc)["number"],
            "redacted": self.is_redacted(doc),
            "grants": {
                row["holder"]: {
                    "level": LEVELS[row["strength"]],
                    "by": row["giver"],
                    "expires": row["expires"],
                    "delegable": bool(row["delegable"]),
                }
                for row in granted
            },
        }

    def record(self):
        return {
            "clock": self.rows("SELECT now FROM clock")[0][0],
            "users": self.people(),
            "documents": {doc: self.document(doc, owner) for doc, owner in self.owners().items()},
            "log": [dict(row) for row in self.rows("SELECT * FROM journal ORDER BY rowid")],
        }

    def rehearse(self, operation, *arguments):
        """Really does it, and takes it back. Returns whether it worked, and its result."""
        self.db.execute("SAVEPOINT rehearsal")
        try:
            return True, operation(*arguments)
        except Denied:
            return False, None
        finally:
            self.db.execute("ROLLBACK TO rehearsal")
            self.db.execute("RELEASE rehearsal")

    def tried(self, who, doc):
        reads, answer = self.rehearse(self.read, who, doc)
        writes, _ = self.rehearse(self.write, who, doc, "probe")
        capability = self.capability(who, doc)
        strength = capability["strength"] if capability else 0
        return {
            "can": ["read"] * reads + ["write"] * writes,
            "advertised": [level for needed, level in LEVELS.items() if needed <= strength],
            "answer": answer,
        }

    def enforcement(self):
        return {who: {doc: self.tried(who, doc) for doc in self.owners()} for who in self.people()}


class Wire(BaseHTTPRequestHandler):
    ledger = Ledger({})

    def do_GET(self):
        probes = {"/record": self.ledger.record, "/enforcement": self.ledger.enforcement}
        self.answer(*((200, probes[self.path]()) if self.path in probes else (404, {})))

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        if self.path == "/reset":
            Wire.ledger = Ledger(body)
            self.answer(200, {"version": "ledger 1"})
        else:
            self.answer(*(self.ledger.act(**body) if self.path == "/act" else (404, {})))

    def answer(self, status, body):
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        self.wfile.write(json.dumps(body).encode())

    def log_message(self, *_):
        pass


if __name__ == "__main__":
    HTTPServer(("127.0.0.1", int(sys.argv[1])), Wire).serve_forever()
