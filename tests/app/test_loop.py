"""The development loop."""

import asyncio
import sys

import pytest

from tests.kit.notes import CALL, FILE, NOTES
from tests.kit.project import wait_for

SLOW = "    call=lambda session: (session.post('/slow'), __import__('time').sleep(999)),\n"


def runs(project):
    return [name.rpartition("/")[2] for (name,) in project.sql("SELECT scenario FROM runs")]


def test_a_save_reruns_only_what_it_affects(notes, drive):
    notes.configure(stable_runs=99, watch=["app"])
    notes.write("app/views.html", "")
    notes.write("scenarios/helper.py", "COUNT = 1\n")
    notes.write("scenarios/other.py", "import helper\n" + NOTES.replace("== 1", "== helper.COUNT"))

    async def script(ui):
        await ui.idle()
        for count in 3, 4, 2:  # a burst of atomic saves
            notes.write("scenarios/draft.tmp", f"COUNT = {count}\n").replace("scenarios/helper.py")
        await ui.until(lambda: ui.app.loop.board.provisional or len(runs(notes)) > 2)
        await ui.until("Queue (1)")
        await ui.idle()
        await asyncio.sleep(1)  # in which our own files must set nothing off
        assert runs(notes)[2:] == ["other.py::writing"]

        notes.write("scenarios/helper.py", "COUNT = (\n")
        await ui.until("helper.py:1: SyntaxError")
        await ui.idle()
        await ui.press("p")
        notes.write("scenarios/helper.py", "COUNT = 1\n")
        await ui.until(lambda: "SyntaxError" not in ui.screen)  # while paused, a save is loaded
        await ui.idle()
        assert len(runs(notes)) == 3
        await ui.press("p")
        await ui.until(lambda: len(runs(notes)) == 4)

        await ui.idle()
        notes.write("app/views.html", "<p>")
        await ui.until(lambda: len(runs(notes)) == 6)

    drive(notes, script)


def test_a_stale_run_is_cancelled_and_a_dead_worker_survived(notes, pages, drive):
    notes.edit(FILE, CALL, SLOW)

    async def script(ui):
        await ui.until(lambda: pages.writes)
        notes.edit(FILE, SLOW, "    call=lambda session: os._exit(3),\n")
        await ui.until("ended unexpectedly, with status 3")
        notes.write(FILE, NOTES)
        await ui.until("BASELINED")

        pages.extra["public"] = True
        await asyncio.to_thread(notes.run)  # as from another terminal
        await ui.until("Queue (1)")

    drive(notes, script)
    wait_for(lambda: not notes.processes(), 10)


def test_an_edited_claim_has_a_provisional_verdict_until_the_rerun_ends(notes, pages, drive):
    notes.edit(
        FILE,
        'client.post("/_reset")',
        'while client.get("/hold").is_success: pass\n        client.post("/_reset")',
    )

    async def script(ui):
        await ui.idle()
        pages["/hold"] = "yes"
        notes.edit(FILE, "== 1", "== 2")
        await ui.until("Provisional")
        assert "FAIL has_one_note" in ui.screen
        del pages["/hold"]
        await ui.until("INTENT_CHANGED")
        assert "Provisional" not in ui.screen

    drive(notes, script)


@pytest.mark.skipif(sys.platform == "win32", reason="it needs a pseudo-terminal")
def test_the_built_wheel_runs_the_demo_in_a_real_terminal(project):
    from research.terminal import Terminal

    project.use_wheel()
    project("init")
    assert project.classify() == "BASELINED"

    with Terminal("demo", cwd=project.root, env=project.env) as terminal:
        terminal.wait_for("+ sharing › across_both")
        terminal.type("m")
        terminal.wait_for("Try these first")
        terminal.type(" j \r")
        terminal.wait_for("Queue (1)")
        terminal.type("q")
        wait_for(lambda: terminal.read(0.05) is None or terminal.process.poll() is not None)
    assert terminal.process.returncode == 0
    wait_for(lambda: not project.processes(), 5)
