"""Opens the store, and turns SQLite's failures into messages that a person can act on."""

import hashlib
import os
import sqlite3
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from datetime import UTC, datetime
from errno import ENOSPC
from pathlib import Path
from typing import Any

from testdriver.errors import TestdriverError
from testdriver.files import drafting, explaining_writes, real
from testdriver.store.migrations import STEPS, applied, migrate

_BUSY_SECONDS = 60
_LOCKED = (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_LOCKED)


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="milliseconds")


class Store:
    def __init__(self, folder: Path) -> None:
        self.file = folder / "store.db"
        self.root = folder.parent
        self._drafts: list[Path] = []
        with self._explaining():
            _create_privately(self.file)
            self._db = sqlite3.connect(self.file, timeout=_BUSY_SECONDS, isolation_level=None)
            try:
                self._prepare()
            except BaseException:
                self._db.close()
                raise

    def __enter__(self) -> "Store":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._db.close()

    @contextmanager
    def writing(self) -> Iterator[None]:
        """All or nothing. It takes the write lock at once, so reading and then writing is safe."""
        if self._db.in_transaction:
            with self._explaining():
                yield
            return
        with self._transaction():
            self._finish_rewrites()
            yield
        if self._drafts:
            self._drafts.clear()
            self._finish_soon()

    @contextmanager
    def reading(self) -> Iterator[None]:
        """The store as it is now, whatever others write meanwhile."""
        self.execute("BEGIN")
        try:
            yield
        finally:
            self.execute("ROLLBACK")

    def rewrite(self, file: Path, text: str | None) -> None:
        """Change a file, or remove it, together with the transaction that is open.

        The text goes into a draft now, while a full disk can still undo everything. The draft takes
        the file's place after the commit, or, after a crash, when the store is next opened.
        """
        assert self._db.in_transaction
        target = real(file)
        # A removal is drafted too: it shows that the folder can be written, and goes with the file.
        draft = _draft_of(target)
        with explaining_writes(file), drafting(draft, target) as stream:
            self._drafts.append(draft)
            stream.write((text or "").encode())
        self.execute(
            "REPLACE INTO unfinished_files VALUES (?, ?, ?)",
            self.place_of(file),
            _digest_of(target),
            text is None,
        )

    def place_of(self, file: Path) -> str:
        """From the project's root, so that it holds when the project is moved."""
        try:
            return Path(os.path.relpath(file, self.root)).as_posix()
        except ValueError:  # another drive
            return file.as_posix()

    @contextmanager
    def _transaction(self) -> Iterator[None]:
        connection = self._db
        try:
            with self._explaining():
                connection.execute("BEGIN IMMEDIATE")
                yield
                connection.execute("COMMIT")
        except BaseException as error:
            # An interruption may come just after the commit, and then the drafts are needed.
            if connection.in_transaction or isinstance(error, Exception):
                for draft in self._drafts:
                    draft.unlink(missing_ok=True)
            self._drafts.clear()
            if connection.in_transaction:
                connection.execute("ROLLBACK")
            raise

    def _finish_soon(self) -> None:
        finished = False
        try:
            with self._transaction():
                self._finish_rewrites()
                finished = True
        except TestdriverError:
            if not finished:  # else only the note of them stays, on a full disk, and is harmless
                raise

    def _finish_rewrites(self) -> None:
        for row in self.rows("SELECT * FROM unfinished_files"):
            self.execute("DELETE FROM unfinished_files WHERE path = ?", row["path"])
            target = real(self.root / row["path"])
            draft = _draft_of(target)
            try:
                if draft.exists() and _digest_of(target) == row["before"]:
                    target.unlink(missing_ok=True) if row["removed"] else draft.replace(target)
                draft.unlink(missing_ok=True)
            except OSError as error:
                raise TestdriverError(
                    f"A change to {target} is recorded, but cannot be made: {error.strerror}. "
                    "Mend that, and the next command will make it."
                ) from None

    def rows(self, sql: str, *values: Any) -> list[dict[str, Any]]:
        with self._explaining():
            cursor = self._db.execute(sql, values)
            names = [column[0] for column in cursor.description]
            return [dict(zip(names, row, strict=True)) for row in cursor]

    def execute(self, sql: str, *values: Any) -> sqlite3.Cursor:
        with self._explaining():
            return self._db.execute(sql, values)

    def insert(self, table: str, row: Mapping[str, Any], *, if_new: bool = False) -> int:
        columns, marks = ", ".join(row), ", ".join("?" * len(row))
        verb = "INSERT OR IGNORE" if if_new else "INSERT"
        return (
            self.execute(
                f"{verb} INTO {table} ({columns}) VALUES ({marks})", *row.values()
            ).lastrowid
            or 0
        )

    @property
    def revision(self) -> int:
        """Changes whenever another process has written."""
        return int(self.execute("PRAGMA data_version").fetchone()[0])

    def _prepare(self) -> None:
        db = self._db
        self._refuse_a_newer_store()
        deadline = time.monotonic() + _BUSY_SECONDS
        while True:
            try:
                db.execute("PRAGMA journal_mode = WAL")
                break
            except sqlite3.OperationalError as error:  # this one does not wait for a lock itself
                if _code_of(error) not in _LOCKED or time.monotonic() > deadline:
                    raise
                time.sleep(0.01)
        db.execute("PRAGMA foreign_keys = ON")
        db.execute("PRAGMA recursive_triggers = ON")  # or REPLACE would pass the append-only ones
        db.execute("PRAGMA synchronous = FULL")  # an acknowledged ruling survives a power cut
        db.execute("PRAGMA fullfsync = ON")  # on macOS too, whose fsync stops at the drive's cache
        if STEPS.keys() - applied(db):
            with self._transaction():
                self._refuse_a_newer_store()
                migrate(db)
        if self.rows("SELECT 1 FROM unfinished_files"):
            self._finish_soon()

    def _refuse_a_newer_store(self) -> None:
        if applied(self._db) - STEPS.keys():
            raise TestdriverError(
                f"{self.file} was written by a newer testdriver, and is untouched. "
                "Upgrade to open it."
            )

    @contextmanager
    def _explaining(self) -> Iterator[None]:
        try:
            yield
        except (sqlite3.DatabaseError, OSError) as error:
            if isinstance(error, sqlite3.IntegrityError | sqlite3.ProgrammingError):
                raise
            raise TestdriverError(f"The store {self.file} {_advice(error)}") from None


def _draft_of(file: Path) -> Path:
    return file.with_name(f".{file.name}.draft")


def _digest_of(file: Path) -> str:
    return hashlib.sha256(file.read_bytes()).hexdigest() if file.exists() else ""


def _create_privately(file: Path) -> None:
    if not file.exists():
        file.parent.mkdir(mode=0o700, exist_ok=True)
        (file.parent / ".gitignore").write_text("*\n")
        os.close(os.open(file, os.O_CREAT | os.O_WRONLY, 0o600))


def _code_of(error: Exception) -> int:
    """SQLite's primary result code, or 0."""
    return getattr(error, "sqlite_errorcode", 0) & 0xFF


def _advice(error: Exception) -> str:
    code = _code_of(error)
    if code in (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR) or getattr(error, "errno", 0) == ENOSPC:
        return (
            f"cannot grow ({error}). Nothing was lost: free some space, or run `testdriver prune`."
        )
    if code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB):
        return (
            f"is damaged ({error}), and was left as it is. Move it away to begin a new history, "
            "and import an export if you have one. Baselines are not lost with it."
        )
    if code in _LOCKED:
        return "is locked by another process. Try again when that has finished."
    return f"cannot be written ({error}). Check the permissions of the file and its folder."
