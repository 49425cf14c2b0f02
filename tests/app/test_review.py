"""The review views, by keyboard, asserting what was stored."""

import asyncio
import os
import time
from pathlib import Path

import pytest

from tests.kit.notes import FILE

MANY = """
many = [
    Scenario(notes, world=App(), actors=[ann], id=f"note-{n}",
             steps=[ann.does(write, text=str(n)).then(has_one_note)])
    for n in range(2)
]
"""
HOSTILE = "[/b][@click=app.quit]x[/]\x1b[2J"


def test_ruling_singly_by_group_and_again(notes, pages, drive):
    notes.write(FILE, notes.read(FILE) + MANY)
    notes("run")
    pages.extra[HOSTILE] = HOSTILE
    notes("run", status=1)

    def rulings():
        return notes.sql("SELECT escalation, decision, why, adopted FROM rulings")

    async def script(ui):
        await ui.press("2")
        assert "1 of 3" in ui.screen
        assert "[/b][@click=app.quit]x[/]\\x1b[2J" in ui.screen
        await ui.press("d", "enter", "escape", "enter", "escape")
        assert not rulings()

        await ui.press("d", *"[b]ug", "enter")
        await ui.until("1 of 2")
        await ui.press("I", *"ok", "enter")
        await ui.until(lambda: len(rulings()) == 3 and not ui.app.triage.pending)
        await ui.press("v", "G", "y", "x")
        assert "Steps to reproduce" in ui.app.clipboard
        await ui.press("t", "up", "enter")
        await ui.until(lambda: len(rulings()) == 4)

    drive(notes, script, run_at_start=False)

    assert rulings() == [
        (1, "defect", "[b]ug", 0),
        (2, "intended", "ok", 1),
        (3, "intended", "ok", 1),
        (1, "test-fault", "ok", 0),
    ]
    assert "Steps to reproduce" in notes.read(".testdriver/findings/1.md")
    assert [result["accepted"] for result in notes("run", "--json", status=1).objects] == [
        False,
        True,
        True,
    ]


def test_approving_takes_a_yes_and_the_test_stays_in_view(notes, pages, drive):
    notes.configure(stable_runs=2)
    notes.run()
    test = notes.root / "crystallized/test_notes_writing.py"

    async def script(ui):
        await ui.until("Crystallize (1)")
        await ui.press("4", "a", "enter", "escape")
        assert not test.exists()
        await ui.press("a", "y")
        await ui.until("Wrote crystallized")
        await ui.until("✓ passing")
        await ui.press("3", "G")
        assert "approved by " in ui.screen

        pages.extra["public"] = True
        await ui.press("4", "r")
        await ui.until("✗ broken")
        await ui.until("Crystallize ✗1")
        assert "record.public" in ui.screen
        listed = await asyncio.to_thread(notes, "approved", "--json", status=1)
        assert listed.objects[0]["standing"] == "broken"
        notes.edit(FILE, "== 1", "< 2")
        await ui.until("✎ stale")
        await ui.press("t", "y")
        await ui.until("There are no candidates")

    drive(notes, script)
    assert not test.exists()


@pytest.mark.skipif(not hasattr(time, "tzset"), reason="times are shown in the local zone")
@pytest.mark.parametrize("keys", ["1", "1ljj", "2", "3jj", "4", "?"])
def test_each_view_at_80_by_24(history, drive, keys, monkeypatch):
    """UPDATE_SNAPSHOTS=1 writes them anew."""
    monkeypatch.setenv("TZ", "UTC")
    time.tzset()
    file = Path(__file__).parent / "snapshots" / f"{keys.replace('?', 'help')}.txt"

    async def script(ui):
        await ui.press(*keys)
        await ui.pause(0.2)
        if os.environ.get("UPDATE_SNAPSHOTS"):
            file.write_text(ui.screen, encoding="utf-8")
        assert ui.screen == file.read_text(encoding="utf-8")

    drive(history, script, size=(80, 24), run_at_start=False)


def test_no_text_fades_away_under_no_color(history, drive, monkeypatch):
    monkeypatch.setenv("NO_COLOR", "1")

    async def script(ui):
        segments = [part for line in ui.app.screen._compositor.render_strips() for part in line]
        (badge,) = (part for part in segments if "BEHAVIOUR_CHANGED" in part.text)
        assert badge.style.color.triplet.red > 200

    drive(history, script, run_at_start=False)


def test_the_filter_the_palette_and_the_screenshot(history, drive, monkeypatch):
    monkeypatch.setattr("testdriver_tui.app.pictures._has_desktop", lambda: False)

    async def script(ui):
        await ui.press("slash", *"zzz", "enter")
        assert "Nothing matches" in ui.screen
        await ui.press("escape", "s")
        await ui.until(lambda: len(ui.app.screen_stack) == 2)
        await ui.press("escape", "colon", *"go to queue")
        await ui.until("Go to Queue")
        await ui.pause(0.5)
        await ui.press("enter")
        await ui.until(lambda: ui.app.view.TITLE == "Queue")

    drive(history, script, run_at_start=False)
    assert (history.root / ".testdriver/screenshot.jpg").read_bytes().startswith(b"\xff\xd8")
