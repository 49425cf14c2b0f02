"""Each ends in a bounded time, with a named cause, not accepted, and with no process left."""

import threading
import time

import pytest

from testdriver.timelimit import time_limit
from tests.kit.notes import CALL, FILE, FORM, RECORD
from tests.kit.project import wait_for

SLEEP = "__import__('time').sleep(999)"
KILL_BROWSER = """
def kill(name):
    import psutil
    for child in psutil.Process().children(recursive=True):
        if name in child.name():
            child.kill()
"""


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        (RECORD, f"        {SLEEP}\n", "record() failed: TimeoutError"),
        (RECORD, "        return 1 / 0\n", "record() failed: ZeroDivisionError"),
        ('client.post("/_reset")', "while True: pass", "reset() failed: TimeoutError"),
        ("text in texts(record)", SLEEP, "the effect failed: TimeoutError"),
        ("text in texts(record)", "record.nothing", "the effect failed: AttributeError"),
        (CALL, f"    call=lambda session: {SLEEP},\n", "the call failed: TimeoutError"),
        (
            CALL,
            "    demo=lambda page: page.wait_for_timeout(1e6),\n",
            "the demo failed: TimeoutError",
        ),
        (CALL, "    demo=lambda page: (kill('chrom'), page.click('button')),\n", "closed"),
        (CALL, "    demo=lambda page: (kill('node'), page.click('button')),\n", "closed"),
        (CALL, "    start='/frozen',\n", "does not answer"),
    ],
)
def test_users_code_and_the_browser(notes, pages, old, new, cause):
    pages.update({"/": FORM, "/frozen": "<script>setTimeout(() => { for (;;); })</script>"})
    notes.configure(probe_seconds=1, action_seconds=2, search_seconds=2)
    notes.write(FILE, notes.read(FILE).replace(old, new) + KILL_BROWSER)
    result = notes.run()
    assert not result["accepted"]
    assert cause in " ".join(signal["text"] for signal in result["signals"])
    assert not notes.baselines()
    wait_for(lambda: not notes.processes(), 10)


def test_an_app_that_dies_mid_run(sharing):
    del sharing.env["LAB_URL"]
    die = "[p.kill() for p in __import__('psutil').Process().children() if '--port' in p.cmdline()]"
    sharing.edit("scenarios/sharing.py", 'session.delete(f"{PLAN}/grants/{who}")', die)
    result = sharing.run("-k", "over_http")
    assert (result["classification"], "record() failed" in result["reason"]) == ("AMBIGUOUS", True)
    assert not sharing.processes()


def test_a_killed_run_shows_as_interrupted(notes, pages):
    notes.edit(FILE, CALL, f"    call=lambda session: (session.post('/x'), {SLEEP}),\n")
    process = notes.start("-m", "testdriver_tui", "run")
    wait_for(lambda: pages.writes)
    process.kill()
    process.communicate()
    assert "interrupted" in notes("lineage").out
    wait_for(lambda: not notes.processes(), 10)


def test_the_time_limit_that_windows_uses():
    stopped = []

    def spin():
        try:
            with time_limit(0.05):
                while True:
                    time.sleep(0.001)
        except TimeoutError as late:
            stopped.append(str(late))

    (thread := threading.Thread(target=spin, daemon=True)).start()
    thread.join(30)
    assert stopped == ["still running after 0.05 s"]


def test_a_snapshot_past_the_limits_is_refused(notes):
    notes.edit(FILE, RECORD, "        loop = []\n        loop.append(loop)\n        return loop\n")
    assert "100 levels" in notes("run", status=2).err
