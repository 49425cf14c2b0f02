"""What Windows and macOS do differently, as far as it can be brought about on any system."""

import os
import shutil
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import pytest

from testdriver import TestdriverError, free_port, serve
from testdriver.realize.browser.chromium import Chromium
from testdriver.store.database import Store
from testdriver.timelimit import time_limit
from tests.kit.notes import CLAIM, FILE, RECORD
from tests.kit.project import wait_for


def test_the_browser_outlives_the_time_limit_that_windows_uses():
    def off_the_main_thread():
        chromium = Chromium(os.environ.get("TESTDRIVER_BROWSER", ""))
        page = chromium.get().new_page()

        def busy():
            while True:
                page.evaluate("1")

        def idle():
            while True:
                time.sleep(0.01)

        for stuck in (lambda: page.wait_for_timeout(20_000), busy, idle):
            with pytest.raises(TimeoutError), time_limit(0.1):
                stuck()
            assert page.evaluate("1 + 1") == 2
        chromium.close()

    with ThreadPoolExecutor(1) as thread:
        thread.submit(off_the_main_thread).result()


def test_a_busy_verifier_ends_though_its_parents_id_never_changes(notes):
    spin = """    parent = os.getppid()
    os.getppid = lambda: parent
    open("there", "w").close()
    while True: pass
"""
    notes.edit(FILE, CLAIM, spin)
    notes.configure(verifier_seconds=999)
    with notes.start("-m", "testdriver_tui", "run") as process:
        wait_for((notes.root / "there").exists)
        process.kill()
    try:
        wait_for(lambda: not notes.processes(), 20)
    finally:
        for left in notes.processes():
            left.kill()


def test_a_worker_reads_its_orders_from_no_pipe_that_users_code_can_touch(notes):
    notes.edit(FILE, RECORD, f"        assert os.read(0, 1) == b''\n{RECORD}")
    notes.configure(probe_seconds=3)
    script = """
import asyncio, pathlib
from testdriver.run.workers.jobs import Job, Worker

async def main(worker):
    async for event in worker.do(Job(everything=True)):
        if hasattr(event, "escalation"):
            print(event.run.judgement.classification)
    worker.stop(10)

asyncio.run(main(Worker(pathlib.Path.cwd())))
"""
    assert notes.python("-c", script).out == "BASELINED\n"


@pytest.mark.parametrize("name", ["npm", "./bin/npm"])
def test_serve_finds_a_script_as_a_shell_would(tmp_path, monkeypatch, name):
    port, script = free_port(), tmp_path / "bin" / "npm.cmd"
    script.parent.mkdir()
    script.write_text(f'"{sys.executable}" -m http.server -b 127.0.0.1 {port}\n')
    if sys.platform != "win32":
        script.write_text(f"#!/bin/sh\nexec {script.read_text()}")
        script.chmod(0o700)
        windows = SimpleNamespace(NeedCurrentDirectoryForExePath=lambda _: False)
        monkeypatch.setattr(shutil, "sys", SimpleNamespace(platform="win32"))
        monkeypatch.setattr(shutil, "_winapi", windows, raising=False)
        monkeypatch.setenv("PATHEXT", ".cmd")
    env = {"PATH": str(script.parent)} if name == "npm" else {}
    with serve([name], url=f"http://127.0.0.1:{port}", env=env, cwd=tmp_path):
        pass


def test_serve_names_a_program_that_is_not_there():
    launch = serve("npm start", url=f"http://127.0.0.1:{free_port()}")
    with pytest.raises(TestdriverError, match="no program 'npm start'"), launch:
        pass


def test_the_store_asks_macos_to_flush_the_drive(tmp_path):
    with Store(tmp_path / ".testdriver") as store:
        assert store.rows("PRAGMA fullfsync") == [{"fullfsync": 1}]
