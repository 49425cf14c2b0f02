"""`run -j`."""

import pytest

from tests.kit.notes import CALL, FILE
from tests.kit.project import wait_for

MANY = """
many = [
    Scenario(notes, world=App(), actors=[ann], id=f"note-{n}",
             steps=[ann.does(write, text=str(n)).then(has_one_note)])
    for n in range(3)
]
"""
OWN_APP = """
import os, sys, tempfile, time
from pathlib import Path
from testdriver import *

PORT, DATA = free_port(), Path(tempfile.mkdtemp(dir="."), "data")

class App(World):
    base_url = f"http://127.0.0.1:{PORT}"
    def launch(self):
        command = [sys.executable, "-m", "http.server", "-b", "127.0.0.1", str(PORT)]
        return serve(command, url=self.base_url)
    def reset(self): DATA.write_text("")
    def record(self): return {"text": DATA.read_text()}

def meet(session, text):
    Path(text).touch()
    while os.environ["MEET"] and not (Path("a").exists() and Path("b").exists()):
        time.sleep(0.01)
    session.get("/")
    DATA.write_text(text)

write = Action("Write {text}", effect=lambda record, text: record["text"] == text, call=meet)
case, ann, app = UseCase("Texts", provenance="spec"), Actor("ann"), App()

@case.invariant
def is_short(state): return len(state.record["text"]) < 2

ab = [Scenario(case, world=app, actors=[ann], steps=[ann.does(write, text=t)], id=t) for t in "ab"]
"""


@pytest.mark.parametrize("data", ["its own", "one file"])
def test_worlds_run_at_once_unless_they_reset_the_same_file(project, data):
    shared = data == "one file"
    source = OWN_APP.replace('tempfile.mkdtemp(dir="."), ', "") if shared else OWN_APP
    project.write("scenarios/s.py", source)
    project.env["MEET"] = "" if shared else "yes"  # then neither ends before the other has begun

    done = project("run", "-j", 2, "--json")

    assert [(each["scenario"], each["accepted"]) for each in done.objects] == [("a", 1), ("b", 1)]
    assert ("2 scenarios take turns, since they share data" in done.err) == shared
    wait_for(lambda: not project.processes(), 10)


def test_reports_are_a_serial_runs_and_a_dead_worker_costs_one_scenario(notes, pages):
    dying = CALL.replace("session.post", "os._exit(3) if text == '1' else session.post")
    notes.write(FILE, notes.read(FILE).replace(CALL, dying) + MANY)

    done = notes("run", "-j", 3, "--json", "--junit", "j.xml", status=2)

    assert [each["scenario"] for each in done.objects] == [f"{FILE}::writing", "note-0", "note-2"]
    assert "4 scenarios take turns" in done.err
    assert "note-1: Its worker ended with status 3" in done.err
    assert 'tests="4" failures="0" errors="1"' in notes.read("j.xml")
    pages.extra["public"] = True
    assert "2 BEHAVIOUR_CHANGED" in notes("run", "-j", 2, "-k", "0 or 2", status=1).out


@pytest.mark.parametrize("how", ["terminate", "kill"])
def test_workers_end_with_the_command(project, how):
    project.write("scenarios/s.py", OWN_APP.replace('Path("b").exists()', "False"))
    project.env["MEET"] = "yes"
    process = project.start("-m", "testdriver_tui", "run", "-j", 2)
    wait_for(lambda: (project.root / "a").exists() and (project.root / "b").exists())
    getattr(process, how)()
    assert "Traceback" not in process.communicate(timeout=60)[1]
    wait_for(lambda: not project.processes(), 20)
    assert not project.sql("SELECT * FROM runs")
