"""Fitting into the CI that users already have."""

import json
import shutil
import sys
import zipfile
from xml.etree import ElementTree

import pytest

from testdriver import free_port, serve
from tests.kit.notes import CALL, FILE, FORM

MANY = """
many = [
    Scenario(notes, world=App(), actors=[ann], id=f"note-{n}",
             steps=[ann.does(write, text=str(n)).then(has_one_note)])
    for n in range(7)
]
"""


def test_pytest_collects_scenarios_and_is_frozen_in_ci(notes, pages):
    notes.env["CI"] = "true"
    assert "there is no baseline" in notes.pytest().out
    notes.env["CI"] = ""
    assert "1 passed" in notes.pytest(FILE, "-k", "writing").out
    pages.extra["public"] = True
    done = notes.pytest("--junitxml=report.xml")
    assert done.status == 1
    assert "BEHAVIOUR_CHANGED" in notes.read("report.xml")


def test_the_plugin_stays_out_of_other_projects(project):
    project.write("setup.py", "raise SystemExit('must not be run')")
    test = "import sys\ndef test_it(): assert not {'playwright', 'pydantic'} & set(sys.modules)"
    project.write("test_plain.py", test)
    assert "1 passed" in project.pytest("-p", "no:playwright").out
    assert not (project.root / ".testdriver").exists()


def test_workers_that_share_an_app_take_turns(notes):
    notes.write(FILE, notes.read(FILE) + MANY)
    notes.edit(
        FILE, 'client.post("/_reset")', 'client.post("/_reset"); __import__("time").sleep(0.1)'
    )
    assert "8 passed" in notes.pytest("-n", "2").out


def test_browser_scenarios_share_a_process_with_other_event_loops(notes, pages):
    pages["/"] = FORM
    notes.write(FILE, notes.read(FILE).replace(CALL, "") + MANY.replace("(7)", "(1)"))
    notes.write("test_own.py", "import asyncio\ndef test_it(): asyncio.run(asyncio.sleep(0))")
    assert "3 passed" in notes.pytest(f"{FILE}::writing", "test_own.py", f"{FILE}::note-0").out


def test_a_remote_playwright_server(notes, pages):
    executable = shutil.which("chromium-headless-shell") or shutil.which("chromium")
    port = free_port()
    options = {"headless": True, "host": "127.0.0.1", "port": port, "wsPath": "/b"}
    options |= {"executablePath": executable} if executable else {}
    config = notes.write("server.json", json.dumps(options))
    command = [sys.executable, "-m", "playwright", "launch-server", "--browser", "chromium"]
    pages["/"] = FORM
    notes.edit(FILE, CALL, "")
    notes.configure(browser=f"ws://127.0.0.1:{port}/b")
    with serve([*command, "--config", config], url=f"http://127.0.0.1:{port}"):
        assert notes.classify() == "BASELINED"
    assert "did not answer" in notes("run", status=2).err


def test_run_writes_junit_and_markdown(notes, pages):
    notes.run()
    pages.extra["a|b"] = "<img src=x> ``` \x00"
    notes("run", "--junit", "out/junit.xml", "--summary", "out/summary.md", status=1)
    failure = ElementTree.parse(notes.root / "out/junit.xml").find(".//failure")
    assert failure.get("type") == "BEHAVIOUR_CHANGED"
    assert r"record.a\|b" in notes.read("out/summary.md")
    assert "````text" in notes.read("out/summary.md")


@pytest.fixture
def shards(notes, pages):
    notes.write(FILE, notes.read(FILE) + MANY.replace("range(7)", "range(1)"))
    notes("run")
    pages.extra["public"] = True
    for shard in 1, 2:
        shutil.rmtree(notes.root / ".testdriver")
        notes("run", "--frozen", "--shard", f"{shard}/2", status=1)
        notes("export", f"{shard}.zip")
    shutil.rmtree(notes.root / ".testdriver")
    return notes


def test_a_red_build_is_ruled_on_locally(shards):
    shards.edit(FILE, "import os", "import os; open('ran', 'w')")
    assert "Imported 2 runs" in shards("import", "1.zip", "2.zip").out
    assert "Imported 0 runs; 2 already here" in shards("import", "2.zip", "1.zip").out
    assert not (shards.root / "ran").exists()
    shards("decide", 1, "intended", "-m", "as planned", "--group")
    shards("run", "--frozen")


def test_a_damaged_bundle_imports_nothing(shards):
    whole = (shards.root / "2.zip").read_bytes()
    (shards.root / "cut.zip").write_bytes(whole[:-40])
    with (
        zipfile.ZipFile(shards.root / "2.zip") as good,
        zipfile.ZipFile(shards.root / "edited.zip", "w") as bad,
    ):
        for name in good.namelist():
            bad.writestr(name, good.read(name).replace(b"BEHAVIOUR_CHANGED", b"UNCHANGED"))
    for name in "cut.zip", "edited.zip", "absent.zip":
        assert "Nothing was imported" in shards("import", "1.zip", name, status=2).err
    assert not shards.sql("SELECT * FROM runs")
