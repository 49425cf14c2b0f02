import shutil
import sqlite3
import stat
import sys

import pytest

from testdriver.errors import TestdriverError
from testdriver.store.database import Store
from tests.kit.notes import FILE, FORM
from tests.kit.project import ROOT

posix = pytest.mark.skipif(sys.platform == "win32", reason="it needs fork or file modes")
WRITER = """
import pathlib
from testdriver.store.database import Store
from testdriver.store.history import History
for number in range(25):
    with Store(pathlib.Path(".testdriver")) as store, store.writing():
        count = len(History(store).milestones("s"))
        History(store).mark("s", "thaw", "", str(count))
"""


@posix
def test_a_short_campaign_of_kills(project):
    project.env["PYTHONPATH"] = str(ROOT)
    done = project.python("-m", "research.kills", "--kills", 30)
    assert (done.status, "Faults found: 0" in done.out) == (0, True), done.text


def test_eight_processes_create_and_write_at_once(project):
    writers = [project.start("-c", WRITER) for _ in range(8)]
    assert [writer.communicate()[1] for writer in writers] == [""] * 8
    assert [int(n) for (n,) in project.sql("SELECT detail FROM milestones")] == list(range(200))


def test_evidence_and_rulings_are_append_only(notes, pages):
    notes.run("--frozen")
    notes("decide", 1, "defect", "-m", "why")
    for statement in (
        "UPDATE runs SET classification = 'UNCHANGED'",
        "UPDATE evidence SET body = ''",
        "UPDATE rulings SET why = ''",
        "DELETE FROM rulings",
        "DELETE FROM usage",
    ):
        with pytest.raises(sqlite3.IntegrityError, match="append-only"):
            notes.sql(statement)


@pytest.mark.parametrize("fault", ["damaged", "newer"])
def test_a_store_that_cannot_be_opened_is_left_as_it_is(notes, fault):
    notes.run()
    file = notes.root / ".testdriver/store.db"
    if fault == "newer":
        notes.sql("UPDATE _sqlite_migrations SET name = '9999_later' WHERE name LIKE '0003%'")
    else:
        file.write_bytes(b"not a database" + file.read_bytes()[14:])
    before = file.read_bytes()
    assert fault in notes("run", status=2).err
    assert file.read_bytes() == before


@pytest.mark.parametrize(
    ("pragma", "said"),
    [("max_page_count = 1", "free some space"), ("query_only = 1", "permissions")],
)
def test_a_full_or_read_only_store_says_so_and_keeps_what_it_had(tmp_path, pragma, said):
    with Store(tmp_path) as store:
        store.insert("blobs", {"digest": "old", "body": b""})
        store.execute(f"PRAGMA {pragma}")
        with pytest.raises(TestdriverError, match=said), store.writing():
            store.insert("blobs", {"digest": "small", "body": b""})
            store.insert("blobs", {"digest": "large", "body": bytes(10**6)})
        assert store.rows("SELECT digest FROM blobs") == [{"digest": "old"}]


@posix
def test_the_store_is_its_owners_alone(notes):
    notes.run()
    paths = (notes.root / ".testdriver", notes.root / ".testdriver/store.db")
    assert [stat.S_IMODE(path.stat().st_mode) for path in paths] == [0o700, 0o600]


def test_prune_by_age_keeps_the_summary(notes):
    _, second = notes.run(), notes.run()
    assert "Reduced 0 runs" in notes("prune", "--older-than", "1d").out
    assert "Reduced 1 run" in notes("prune", "--older-than", "0s").out
    assert "was pruned" in notes("show", second["run"], status=2).err


@pytest.mark.parametrize(
    "release", sorted((ROOT / "tests/releases").iterdir()), ids=lambda p: p.name
)
def test_what_each_released_format_stored_still_opens_whole(project, pages, release):
    shutil.copytree(release, project.root, dirs_exist_ok=True)
    (project.root / "private").rename(project.root / ".testdriver")
    project.env["APP_URL"], pages["/"] = pages.url, FORM

    assert "1 passed" in project.pytest("crystallized").out
    assert "5 of 5 verdicts reproduced" in project("verify").out
    assert len(project.queue()) == len(project("queue", "--findings", "--json").objects) == 1
    assert "0 runs; 5 already here" in project("import", "bundle.zip").out
    assert project.classify(FILE) == "UNCHANGED"
