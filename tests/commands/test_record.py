"""`testdriver record`. The person's hands reach the same browser over its debugging port."""

import shlex
import sys
from pathlib import Path

import pytest

from testdriver import free_port
from tests.kit.notes import CALL, FILE
from tests.kit.project import wait_for

UNREADABLE = """<form method=post action=/notes><input name=other><input name=text>
<button formaction=/elsewhere>Zig</button><button>Zag</button></form>"""
HANDS = """
import sys
from playwright.sync_api import sync_playwright

with sync_playwright() as playwright:
    contexts = playwright.chromium.connect_over_cdp(sys.argv[1]).contexts
    (page,) = (page for context in contexts for page in context.pages)
    page.locator("[name=text]").fill("héllo")
    page.get_by_text("Zag").click(no_wait_after=True)
"""


@pytest.mark.skipif(sys.platform == "win32", reason="the browser is wrapped in a shell script")
def test_what_a_person_shows_once_is_replayed(notes, pages, chromium):
    pages["/"] = UNREADABLE
    notes.edit(FILE, CALL, "")
    assert notes.classify() == "REALIZATION_FAILED"

    own = chromium.get().browser_type.executable_path
    browser, port = chromium.origin if Path(chromium.origin).exists() else own, free_port()
    command = f'exec {shlex.quote(browser)} --headless --remote-debugging-port={port} "$@"'
    wrapper = notes.write("browser", f"#!/bin/sh\n{command}\n")
    wrapper.chmod(0o700)
    notes.env["TESTDRIVER_BROWSER"] = str(wrapper)
    pages.seen.clear()
    with notes.start("-m", "testdriver_tui", "record", FILE, 1) as recording:
        wait_for(lambda: any(request.path == "/" for request in pages.seen))
        hands = notes.python("-c", HANDS, f"http://127.0.0.1:{port}")
        if hands.status:
            recording.terminate()
        said = "".join(recording.communicate(timeout=60))
    assert (hands.err, recording.returncode) == ("", 0), said
    assert "Your turn" in said

    assert notes.classify() == "UNCHANGED"
    assert pages.writes == [["/notes", {"other": "", "text": "héllo"}]]
