"""A stuck step, mended from the keyboard."""

from tests.commands.test_guiding import BEHIND_A_THREAT
from tests.kit.notes import CALL, FILE, FORM


def test_a_miss_is_mended_in_fifteen_keys(notes, pages, drive):
    pages["/"] = BEHIND_A_THREAT
    notes.edit(FILE, CALL, "")

    async def script(user):
        pressed = []

        async def press(keys, *, after):
            await user.until(after)
            pressed.extend(keys)
            user.type(keys)

        await press("w", after="w lets you show the way")
        await press("pla\r", after='click button "Delete the placeholder"')
        await press("\r", after='▌fill "héllo" in textbox "Blurb"')
        await press("\r", after='▌click button "Zag"')
        await user.until("text=héllo")
        assert pages.writes == []
        await press("y", after="Send it?")
        await user.until("BASELINED")
        assert len(pressed) <= 15
        assert user.desk.queue.get(1).closed_because.startswith("the way was shown")

    drive(notes, script, size=(80, 24))
    assert notes.queue() == []
    assert notes.classify("--no-adapt") == "UNCHANGED"


def test_a_held_plan_is_allowed_with_one_key(notes, pages, drive):
    pages["/"] = FORM.replace("Add note", "Zag")
    notes.edit(FILE, CALL, "")

    async def script(user):
        await user.idle()
        await user.press("2")
        await user.until("would send POST /notes with text=héllo")
        assert "A Allow" in user.screen
        assert "intended" not in user.screen.lower()
        await user.press("A")
        await user.until("The queue is empty")

    drive(notes, script)
    assert pages.writes == [["/notes", {"text": "héllo"}]]
