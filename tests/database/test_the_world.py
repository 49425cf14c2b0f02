"""`DatabaseWorld` under the real command, and what it refuses."""

import json
import socket

import psutil
import pytest
from flask import Flask, request

from testdriver import DatabaseWorld, TestdriverError
from testdriver.database.backend import Table
from testdriver.database.bookkeeping import bookkeeping
from tests.database.conftest import ONE_OF_EACH, on
from tests.kit.databases import PASSWORD
from tests.kit.project import wait_for

SCENARIO = """\
import os
import time
from pathlib import Path

from testdriver import *


class App(DatabaseWorld):
    base_url = os.environ["APP_URL"]
    database = os.environ["DATABASE_URL"]

    def whoami(self, session):
        return session.get("/me").text


def add(session, text):
    if text == "b" and os.environ.get("HANG"):
        Path("hanging").touch()
        time.sleep(100)
    return session.post("/notes", data={"text": text})


write = Action("Add {text}", call=add)
notes = UseCase("Notes", provenance="spec")


@notes.claim
def all_are_there(state):
    assert len(state.record["notes"]) == 602 and state.record["notes"]["77"]["text"] == "old"


ann = Actor("ann", login=Login(call=lambda session: session.post("/login")))
steps = [ann.does(write, text="a"), ann.does(write, text="b").then(all_are_there)]
writing = Scenario(notes, world=App(), actors=[ann], steps=steps)
"""
FILE = "scenarios/notes.py"


@pytest.fixture
def notes(project, db, serve_app):
    db(
        "CREATE TABLE notes (id ID, text varchar(9))",
        "CREATE TABLE users (id int PRIMARY KEY, role varchar(9), last_login int)",
        "CREATE TABLE sessions (id ID, n int)",
        "CREATE TABLE request_log (path varchar(9))",
        "INSERT INTO users VALUES (1, 'user', 0)",
    )
    db.fill("notes (text)", "'old'", 600)
    app = project.app = Flask(__name__)
    project.also = []

    @app.route("/<page>", methods=["GET", "POST"])
    def answer(page):
        db(f"INSERT INTO request_log VALUES ('{page}')")
        if page == "login":
            db(
                "INSERT INTO sessions (n) VALUES (1)",
                "UPDATE users SET last_login = last_login + 1",
            )
        elif page == "notes":
            db(f"INSERT INTO notes (text) VALUES ('{request.form['text']}')", *project.also)
        return "ann"

    project.env |= {"APP_URL": serve_app(app), "DATABASE_URL": db.url}
    project.write(FILE, SCENARIO)
    return project


@ONE_OF_EACH
def test_a_stray_write_anywhere_escalates_and_nothing_stays(notes, db):
    held = db.dump()
    assert notes.classify() == "BASELINED"
    baseline = notes.baselines()["notes.writing.expected.json"].decode()
    assert len(baseline) < 6000
    for place in "record.sessions", "record.request_log", "record.users.*.last_login":
        assert json.dumps(place) in baseline
    notes("verify")
    notes.edit(FILE, 'os.environ["DATABASE_URL"]', repr(db.url))  # the address is no intent
    assert notes.classify() == "UNCHANGED"
    notes.also += ["UPDATE users SET role = 'admin'", "DELETE FROM notes WHERE id = 5"]
    assert notes.classify() == "BEHAVIOUR_CHANGED"
    shown = notes("show", "1").out
    assert "record.users.1.role" in shown and "record.notes.5" in shown
    assert db.dump() == held
    stored = [file.read_bytes() for file in notes.root.glob(".testdriver/**/*") if file.is_file()]
    assert not any(PASSWORD.encode() in content for content in stored)


@on("sqlite")
def test_the_seed_and_the_choice_of_tables_are_intent(notes):
    made = "DatabaseWorld(App.base_url, App.database, seed='seed.sql', leave_out=['*_log'])"
    notes.write("seed.sql", "SELECT 1")
    notes.edit(FILE, "world=App()", f"world={made}")
    assert notes.classify() == "BASELINED"
    notes.write("seed.sql", "SELECT 2")
    assert notes.classify() == "INTENT_CHANGED"
    notes.write("seed.sql", "SELECT 1")
    notes.edit(FILE, "['*_log']", "['*_log', 'sessions']")
    assert notes.classify() == "INTENT_CHANGED"


def kill_half_way(project, *, guardian_too):
    project.env["HANG"] = "1"
    run = project.start("-m", "testdriver_tui", "run")
    wait_for((project.root / "hanging").exists)
    (project.root / "hanging").unlink()
    del project.env["HANG"]
    family = [psutil.Process(run.pid), *psutil.Process(run.pid).children(recursive=True)]
    others = [each for each in project.processes() if each not in family]
    assert others
    for process in [*others * guardian_too, *family]:
        process.kill()
    run.communicate()
    wait_for(lambda: not project.processes())


@ONE_OF_EACH
def test_after_a_kill_it_is_put_back_with_no_further_command(notes, db):
    held = db.dump()
    kill_half_way(notes, guardian_too=False)
    assert db.dump() == held
    assert db("INSERT INTO notes (text) VALUES ('x')", "SELECT count(*) FROM notes") == [(601,)]


@ONE_OF_EACH
def test_after_a_crash_of_everything_nobody_elses_work_is_undone_unasked(notes, db):
    held = db.dump()
    kill_half_way(notes, guardian_too=True)
    db.world().record()
    assert db.dump() == held
    kill_half_way(notes, guardian_too=True)
    db("INSERT INTO users VALUES (2, 'mine', 0)")
    assert "differs in users" in notes("run", status=2).err
    assert db("SELECT count(*) FROM users") == [(2,)]
    if db.kind == "sqlite":
        notes("restore", "--keep")
        assert len(db.world().record()["users"]) == 2
    else:
        notes("restore")
        assert db.dump() == held


@on("sqlite", "postgresql")
def test_two_processes_on_one_database_take_turns(notes, db, serve_app):
    held = db.dump()
    notes.write("scenarios/more.py", SCENARIO.replace('os.environ["APP_URL"]', "os.environ['TWO']"))
    notes.env["TWO"] = serve_app(notes.app)
    runs = [notes.start("-m", "testdriver_tui", "run", f) for f in (FILE, "scenarios/more.py")]
    said = [run.communicate() for run in runs]
    assert [run.returncode for run in runs] == [0, 0], said
    assert db.dump() == held


@pytest.mark.parametrize(
    ("url", "env"),
    [
        ("postgresql://db.invalid/app", {}),
        ("mariadb://db.invalid/app", {}),
        ("postgresql://localhost/app?host=db.invalid", {}),
        ("postgresql:///app?host=localhost:1&host=db.invalid:1", {}),
        ("postgresql://localhost/app?hostaddr=192.0.2.1", {}),
        ("postgresql://localhost.db.invalid/app", {}),
        ("postgresql:///app", {"PGHOST": "db.invalid"}),
        ("postgresql:///app", {"PGSERVICE": "production"}),
    ],
)
def test_another_machine_is_refused_unless_the_world_says_so(url, env, monkeypatch):
    monkeypatch.setattr("testdriver.database.turn.connect", None)
    monkeypatch.setattr(socket, "getaddrinfo", None)
    for name, value in env.items():
        monkeypatch.setenv(name, value)
    with pytest.raises(TestdriverError, match=r"not this machine.*remote_database = True"):
        DatabaseWorld("http://localhost:1", url)
    assert DatabaseWorld("http://localhost:1", url, remote_database=True)._shared


@pytest.mark.parametrize(
    ("members", "said"),
    [
        ({"database": "app.db"}, "must be a URL"),
        ({"database": "sqlite://"}, "must name a file"),
        ({"database": "sqlite:///missing.db"}, "There is no database at"),
        ({"database": "oracle://localhost/x"}, "not 'oracle'"),
        ({"database": None}, "needs a database"),
        ({"leave_out": ["note"]}, "no table 'note'. Did you mean 'notes'"),
        ({"tables": "notes"}, "is a list"),
        ({"sead": ""}, "Did you mean 'seed'"),
    ],
)
@on("sqlite")
def test_bad_input(db, members, said, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    db("CREATE TABLE notes (id int)")
    with pytest.raises(TestdriverError, match=said):
        DatabaseWorld(**{"base_url": "http://localhost:1", "database": db.url, **members}).record()
    assert [file.name for file in tmp_path.iterdir()] == ["données 1.db"]


@pytest.mark.parametrize(
    ("name", "sign_in", "aside"),
    [
        ("audit_log", True, ["record.audit_log.1"]),  # and what the steps add is compared
        ("audit_log", False, ["record.audit_log"]),
        ("AuthToken", False, ["record.AuthToken"]),
        ("tickets", True, ["record.tickets"]),
        ("comments", False, []),  # a probe that does not undo its write
        ("catalog", False, []),
        ("users", True, []),
    ],
)
def test_as_little_as_will_do_is_set_aside(name, sign_in, aside):
    table, after = Table(name, "", ("id",), ("id",)), {name: {"1": {"id": 1}}}
    assert list(bookkeeping([table], {name: {}}, after, sign_in=sign_in)) == aside


@on("postgresql")
def test_init_keeps_the_password_out_of_the_file(project, db):
    said = project("init", "--url", "http://localhost:1", "--database", db.url).text
    assert "Set APP_DATABASE_URL" in said
    assert PASSWORD not in said + project.read("scenarios/world.py")


@on("sqlite")
def test_a_launch_of_its_own_may_make_the_database(notes, db):
    launch = """
    @contextmanager
    def launch(self):
        self.database = os.environ["DATABASE_URL"]
        yield

    def seed(self, connection):
        connection.exec_driver_sql("UPDATE users SET role = 'seeded'")
"""
    notes.edit(FILE, '    database = os.environ["DATABASE_URL"]\n', launch)
    notes.edit(FILE, "import time\n", "import time\nfrom contextlib import contextmanager\n")
    assert notes.classify() == "BASELINED"
    assert db("SELECT role FROM users") == [("user",)]
    notes.edit(FILE, "'seeded'", "'other'")
    assert notes.classify() == "INTENT_CHANGED"


def test_a_project_without_one_does_not_wait_for_sqlalchemy(project):
    code = "import sys; from testdriver import *; print('sqlalchemy' in sys.modules)"
    assert project.python("-c", code).out == "False\n"
