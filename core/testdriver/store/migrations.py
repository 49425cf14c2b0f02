"""The schema, as named steps. A released step is never edited: add another."""

import sqlite3
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from sqlite_utils import Database


def _append_only(db: "Database", *tables: str, deletable: bool = False) -> None:
    for table in tables:
        for verb in ("UPDATE",) if deletable else ("UPDATE", "DELETE"):
            db.execute(
                f"CREATE TRIGGER {table}_no_{verb.lower()} BEFORE {verb} ON {table} "
                f"BEGIN SELECT RAISE(ABORT, '{table} is append-only'); END"
            )


def _create(db: "Database", *statements: str) -> None:
    for statement in statements:  # one at a time: a script would commit the open transaction
        db.execute(statement)


def _runs(db: "Database") -> None:
    _create(
        db,
        """CREATE TABLE starts (
            run TEXT PRIMARY KEY, scenario TEXT NOT NULL, at TEXT NOT NULL,
            pid INTEGER NOT NULL, process_started REAL NOT NULL)""",
        """CREATE TABLE runs (
            seq INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, scenario TEXT NOT NULL,
            file TEXT NOT NULL, started TEXT NOT NULL, classification TEXT NOT NULL,
            reason TEXT NOT NULL, fingerprint TEXT NOT NULL, path_key TEXT NOT NULL,
            app_version TEXT NOT NULL, seconds REAL NOT NULL, has_recipes INTEGER NOT NULL)""",
        "CREATE INDEX runs_by_scenario ON runs (scenario, started)",
        "CREATE TABLE evidence (run TEXT PRIMARY KEY REFERENCES runs (id), body BLOB NOT NULL)",
        "CREATE TABLE blobs (digest TEXT PRIMARY KEY, body BLOB NOT NULL)",
        """CREATE TABLE run_blobs (
            run TEXT NOT NULL REFERENCES runs (id), digest TEXT NOT NULL REFERENCES blobs (digest),
            PRIMARY KEY (digest, run))""",
        """CREATE TABLE usage (
            seq INTEGER PRIMARY KEY, scenario TEXT NOT NULL, run TEXT NOT NULL REFERENCES runs (id),
            event TEXT NOT NULL, at TEXT NOT NULL)""",
        """CREATE TABLE milestones (
            seq INTEGER PRIMARY KEY, scenario TEXT NOT NULL, kind TEXT NOT NULL,
            run TEXT NOT NULL, detail TEXT NOT NULL, at TEXT NOT NULL)""",
        "CREATE INDEX milestones_by_scenario ON milestones (scenario)",
        """CREATE TABLE holds (
            run TEXT NOT NULL, pid INTEGER NOT NULL, process_started REAL NOT NULL)""",
    )
    _append_only(db, "runs", "usage", "milestones")
    _append_only(db, "evidence", "blobs", deletable=True)  # by `prune` alone


def _review(db: "Database") -> None:
    _create(
        db,
        """CREATE TABLE escalations (
            id INTEGER PRIMARY KEY, scenario TEXT NOT NULL, classification TEXT NOT NULL,
            reason TEXT NOT NULL, difference TEXT NOT NULL, cause TEXT NOT NULL,
            run TEXT NOT NULL REFERENCES runs (id), fingerprint TEXT NOT NULL,
            app_version TEXT NOT NULL, opened TEXT NOT NULL, times INTEGER NOT NULL,
            status TEXT NOT NULL, reproduced INTEGER NOT NULL)""",
        "CREATE INDEX escalations_by_scenario ON escalations (scenario, status)",
        "CREATE INDEX escalations_by_status ON escalations (status)",
        """CREATE TABLE rulings (
            id INTEGER PRIMARY KEY, escalation INTEGER NOT NULL REFERENCES escalations (id),
            run TEXT NOT NULL REFERENCES runs (id), decision TEXT NOT NULL, why TEXT NOT NULL,
            by TEXT NOT NULL, at TEXT NOT NULL, adopted INTEGER NOT NULL)""",
        "CREATE INDEX rulings_by_escalation ON rulings (escalation)",
    )
    _append_only(db, "rulings")


def _candidates(db: "Database") -> None:
    _create(
        db,
        """CREATE TABLE candidates (
            id INTEGER PRIMARY KEY, scenario TEXT NOT NULL, file TEXT NOT NULL,
            target TEXT NOT NULL, run TEXT NOT NULL REFERENCES runs (id), runs TEXT NOT NULL,
            fingerprint TEXT NOT NULL, path_key TEXT NOT NULL, code TEXT NOT NULL,
            passed INTEGER NOT NULL, check_output TEXT NOT NULL, seconds REAL NOT NULL,
            ancestor_seconds REAL NOT NULL, status TEXT NOT NULL)""",
        "CREATE INDEX candidates_by_scenario ON candidates (scenario, path_key)",
    )


def _undo(db: "Database") -> None:
    _create(
        db,
        "CREATE INDEX run_blobs_by_run ON run_blobs (run)",
        "CREATE INDEX usage_by_run ON usage (run)",
        "CREATE INDEX milestones_by_time ON milestones (scenario, at)",
        "ALTER TABLE rulings ADD COLUMN batch TEXT NOT NULL DEFAULT ''",
        "ALTER TABLE escalations ADD COLUMN closed TEXT NOT NULL DEFAULT ''",
        "ALTER TABLE escalations ADD COLUMN closed_because TEXT NOT NULL DEFAULT ''",
        """CREATE TABLE ruled_files (
            ruling INTEGER NOT NULL REFERENCES rulings (id), path TEXT NOT NULL,
            before TEXT, after TEXT, PRIMARY KEY (ruling, path))""",
        "CREATE INDEX ruled_files_by_path ON ruled_files (path)",
        """CREATE TABLE retractions (
            ruling INTEGER NOT NULL REFERENCES rulings (id), by TEXT NOT NULL, at TEXT NOT NULL,
            cause INTEGER REFERENCES rulings (id), UNIQUE (ruling, at))""",
        # A retraction that another ruling caused lasts for as long as that ruling stands.
        """CREATE VIEW retracted AS SELECT * FROM retractions WHERE cause IS NULL
            OR cause NOT IN (SELECT ruling FROM retractions WHERE cause IS NULL)""",
        "CREATE VIEW standing AS SELECT * FROM rulings "
        "WHERE id NOT IN (SELECT ruling FROM retracted)",
        "CREATE TABLE unfinished_files (path TEXT PRIMARY KEY, before TEXT, removed INTEGER)",
        """CREATE TABLE known_baselines (
            path TEXT PRIMARY KEY, fingerprint TEXT NOT NULL, body TEXT NOT NULL)""",
        """CREATE TABLE app_output (
            run TEXT NOT NULL REFERENCES runs (id), step INTEGER NOT NULL, text TEXT NOT NULL,
            PRIMARY KEY (run, step))""",
        """CREATE TABLE test_results (
            scenario TEXT PRIMARY KEY, code TEXT NOT NULL, passed INTEGER NOT NULL,
            output TEXT NOT NULL, at TEXT NOT NULL)""",
    )
    _append_only(db, "ruled_files", "retractions")


STEPS = {
    "0001_runs": _runs,
    "0002_review": _review,
    "0003_candidates": _candidates,
    "0004_undo": _undo,
}


def applied(connection: sqlite3.Connection) -> set[str]:
    """From the table in which sqlite-utils notes them."""
    if not connection.execute("PRAGMA table_info(_sqlite_migrations)").fetchall():
        return set()
    return {name for (name,) in connection.execute("SELECT name FROM _sqlite_migrations")}


def migrate(connection: sqlite3.Connection) -> None:
    from sqlite_utils import Database, Migrations  # slow to import, and seldom needed

    migrations = Migrations("testdriver")
    for name, step in STEPS.items():
        migrations(name=name)(step)
    migrations.apply(Database(connection, execute_plugins=False))
