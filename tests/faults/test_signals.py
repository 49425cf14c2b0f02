"""A signal ends a run wherever it is, queues nothing, and leaves nothing behind."""

import signal
import sqlite3
import sys
from contextlib import closing

import pytest

from testdriver.timelimit import time_limit
from tests.kit.notes import CALL, CLAIM, FILE, FORM, RECORD
from tests.kit.project import wait_for

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="it needs signals")
FOREVER = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT max(i) FROM n"
HELPERS = f"""
import sqlite3, sys, time

def stay(how=lambda: time.sleep(999)):
    open("there", "w").close()
    how()

def swallow():
    try:
        stay()
    except BaseException:
        pass

def query():
    stay(lambda: sqlite3.connect(":memory:").execute({FOREVER!r}))
"""
SERVED = """    def launch(self):
        port = str(free_port())
        child = [sys.executable, "-m", "http.server", "-b", "127.0.0.1", port]
        command = [sys.executable, "-c", f"import subprocess; subprocess.run({child})"]
        return serve(command, url=f"http://127.0.0.1:{port}")

    def reset"""


def heed_signals():
    """A suite that runs in the background would hand down that they are ignored."""
    for number in signal.SIGINT, signal.SIGHUP:
        signal.signal(number, signal.SIG_DFL)


def stopped(notes, old, new, number):
    notes.write(FILE, HELPERS + notes.read(FILE).replace(old, new))
    notes.configure(verifier_seconds=999, probe_seconds=999, action_seconds=999)
    process = notes.start("-m", "testdriver_tui", "run", preexec_fn=heed_signals)
    wait_for((notes.root / "there").exists)
    process.send_signal(number)
    said = process.communicate(timeout=60)[1].lstrip()
    wait_for(lambda: not notes.processes(), 20)
    return process.returncode, said


@pytest.mark.parametrize(
    ("old", "new", "name"),
    [
        ("import os", "import os; stay()", "SIGTERM"),
        ("    def reset", "    def launch(self): stay()\n    def reset", "SIGHUP"),
        ('client.post("/_reset")', "swallow()", "SIGTERM"),
        (RECORD, "        query()\n", "SIGTERM"),
        (CALL, "    call=lambda session: stay(),\n", "SIGINT"),
        (CLAIM, "    stay()\n", "SIGTERM"),
        (CALL, "    demo=lambda page: stay(lambda: page.wait_for_timeout(1e6)),\n", "SIGTERM"),
    ],
)
def test_a_signal_ends_the_run(notes, pages, tmp_path, old, new, name):
    pages["/"], number = FORM, getattr(signal, name)
    notes.env["TMPDIR"] = str(tmp_path)

    assert stopped(notes, old, new, number) == (128 + number, "Interrupted.\n")

    assert not notes.sql("SELECT * FROM runs")
    assert not notes.baselines()
    assert not list(tmp_path.glob("playwright*"))


def test_a_served_app_and_its_children_end_after_sigkill(notes):
    notes.edit(FILE, "    def reset", SERVED)
    assert stopped(notes, RECORD, "        stay()\n", signal.SIGKILL)[0] == -signal.SIGKILL


@pytest.mark.parametrize("statement", [FOREVER, "BEGIN EXCLUSIVE"], ids=["a query", "a lock"])
def test_the_time_limit_holds_inside_sqlite(tmp_path, statement):
    holder, waiter = (sqlite3.connect(tmp_path / "db", timeout=600) for _ in range(2))
    with closing(holder), closing(waiter):
        holder.execute("BEGIN IMMEDIATE")
        with pytest.raises(TimeoutError), time_limit(0.05):
            waiter.execute(statement)
