"""The record: every table, with its rows by their primary key.

Small tables are there whole. A large one is there as `intent.large_tables` describes.
"""

import hashlib
import json
import re
import zlib
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from testdriver.database.backend import Copy, Database, Row, Table
from testdriver.database.loan import Journal, digest_of
from testdriver.database.scope import Scope
from testdriver.evidence.blobs import shelf
from testdriver.evidence.credentials import credentials_in
from testdriver.evidence.record import canonical
from testdriver.evidence.redaction import HIDDEN, scrub
from testdriver.intent.large_tables import AT_RESET, DELETED, PAGE_ROWS, ROWS, key_order, packed
from testdriver.intent.normalize import Unordered

_WHOLE_TABLE = 500  # rows
_ALL_WHOLE_TABLES = 3000
_encode = json.JSONEncoder(ensure_ascii=False, separators=(",", ":"), check_circular=False).encode
_heads: dict[Hashable, dict[str, Any]] = {}  # scenarios on one database read a large table once


@dataclass(frozen=True)
class _Read:
    stamp: Hashable
    value: Any


class Recording:
    """From one reset on. A table is read again only when it was written to."""

    def __init__(self, database: Database, scope: Scope, journal: Journal, *, seeded: bool) -> None:
        self._database, self._scope, self._journal = database, scope, journal
        self._copy: Copy = "seeded" if seeded else "held"
        self.tables = scope.chosen(database.tables(), check=True)
        large = self._large_tables()
        if seeded and large:
            database.save("seeded", large)
        self._heads = {table: self._head(table) for table in large}
        self._mark: Hashable = None
        with database.transaction():
            stamps = database.stamps(large)
        # The copy was made or put back a moment ago, so there is nothing to compare yet.
        self._read = {t: _Read(stamps[t.name], self._large(t, [], [])) for t in large}

    def record(self) -> dict[str, Any]:
        database = self._database
        with database.transaction():
            mark = database.mark()
            if mark is None or mark != self._mark:
                self.tables = self._scope.chosen(database.tables())
                stamps = database.stamps([table for table in self.tables if not table.is_view])
                seen: dict[str, str] = {}
                for table in self.tables:
                    stamp, known = stamps.get(table.name), self._read.get(table)
                    if stamp is None or not known or known.stamp != stamp:
                        value, seen[table.name] = self._value(table)
                        self._read[table] = _Read(stamp, value)
                self._journal.note(seen)
                self._mark = mark
        return {table.name: self._read[table].value for table in self.tables}

    def _value(self, table: Table) -> tuple[Any, str]:
        if table in self._heads:
            came, went = self._database.differences(table, self._copy)
            return self._large(table, came, went), digest_of([*came, *went])
        rows = list(self._database.rows(table))
        return _keyed(table, rows) if table.key else _unkeyed(rows), digest_of(rows)

    def _large(self, table: Table, came: list[Row], went: list[Row]) -> Any:
        head = self._heads[table]
        if table.key:
            return head | dict.fromkeys(_keyed(table, went), DELETED) | _keyed(table, came)
        return Unordered([head, *_unkeyed([*came, *({DELETED: row} for row in went)])])

    def _large_tables(self) -> list[Table]:
        tables = [table for table in self.tables if not table.is_view]
        most = _WHOLE_TABLE + 1
        counts = {
            t: self._database.count(f"(SELECT 1 FROM {t.sql} LIMIT {most}) a") for t in tables
        }
        large, total = [], 0
        for table in sorted(tables, key=lambda table: (counts[table], table.name)):
            total += counts[table]
            if counts[table] > _WHOLE_TABLE or total > _ALL_WHOLE_TABLES:
                large.append(table)
        return large

    def _head(self, table: Table) -> dict[str, Any]:
        masked = self._scope.masked_columns(table)
        known = (table, masked, self._database.signature(table, self._copy))
        if known not in _heads:
            _heads[known] = _pack(table, self._database.rows(table, self._copy), masked)
        return _heads[known]


def key_of(table: Table, row: Row) -> str:
    """The parts of a composite key are joined by commas, and quoted where they hold one."""
    if len(table.key) == 1:
        return _as_text(row[table.key[0]])
    parts = (_as_text(row[column]) for column in table.key)
    return ",".join(_encode(part) if re.search('[,"]', part) else part for part in parts)


def _as_text(value: Any) -> str:
    return str(value) if type(value) in (str, int) else canonical(value)


def _keyed(table: Table, rows: Iterable[Row]) -> dict[str, Row]:
    keyed: dict[str, Row] = {}
    pairs = ((key_of(table, row), row) for row in rows)
    for key, row in sorted(pairs, key=lambda pair: key_order(pair[0])):
        while key in keyed:  # to SQLite, 1 and "1" are two keys, and a key may be null
            key += "'"
        keyed[key] = row
    return keyed


def _unkeyed(rows: Iterable[Row]) -> Unordered:
    return Unordered(sorted(rows, key=canonical))


def _pack(table: Table, rows: Iterable[Row], masked: Sequence[str]) -> dict[str, Any]:
    """The digest leaves out masked columns, and depends on no order."""
    entries, total = [], 0
    for row in rows:
        text = _encode(row)
        compared = _encode(row | dict.fromkeys(masked)) if masked else text
        total += int.from_bytes(hashlib.sha256(compared.encode(errors="replace")).digest())
        entries.append((key_of(table, row) if table.key else "", text))
    entries.sort(key=lambda entry: (len(entry[0]), entry))
    if not table.key:
        entries = [(str(number), text) for number, (_, text) in enumerate(entries)]
    credentials = _credential_columns(text for _, text in entries[:: len(entries) // 100 or 1])
    raw, redacted = [], []
    for start in range(0, len(entries), PAGE_ROWS):
        page = entries[start : start + PAGE_ROWS]
        text = f"[{','.join(f'[{_encode(key)},{row}]' for key, row in page)}]"
        safe = _redacted(text, credentials, is_key=not credentials.isdisjoint(table.key))
        raw.append((page[0][0], _compressed(text)))
        first = HIDDEN if credentials.intersection(table.key) else scrub(page[0][0])
        redacted.append(raw[-1] if safe == text else (first, _compressed(safe)))
    return {
        AT_RESET: f"{len(entries)} rows {total % 2**128:032x}",
        ROWS: shelf.put_packed(packed(raw, len(entries)), packed(redacted, len(entries))),
    }


def _credential_columns(sample: Iterable[str]) -> set[str]:
    cells = (cell for text in sample for cell in json.loads(text).items())
    return {column for column, value in cells if any(credentials_in({column: value}))}


def _redacted(page: str, columns: set[str], *, is_key: bool) -> str:
    if columns:
        page = _encode(
            [
                (f"{HIDDEN}{at}" if is_key else key, row | {c: row[c] and HIDDEN for c in columns})
                for at, (key, row) in enumerate(json.loads(page))
            ]
        )
    return scrub(page)


def _compressed(text: str) -> bytes:
    return zlib.compress(text.encode(errors="backslashreplace"), 1)
