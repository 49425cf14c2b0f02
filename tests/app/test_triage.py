"""Triage by keyboard, typed as fast as a terminal can send it."""

from werkzeug import Response

from tests.kit.notes import FILE, NOTES

KINDS = ("audit", "owner", "twice", "public", "refused")
TWENTY = f"""
def scenario(kind, n):
    steps = [ann.does(write, text=f"{{kind}} {{n}}").then(has_one_note)]
    steps += [ann.does(write, text=f"{{kind}} again")] * (kind == "audit" and n % 2)
    return Scenario(notes, world=App(), actors=[ann], steps=steps, id=f"{{kind}}-{{n}}")

writing = [scenario(kind, n) for n in range(4) for kind in {KINDS}]
"""


def five_changes(pages):
    """Three of them alter the same row of the record, and one shows in scenarios of two lengths."""

    def add_note(request):
        text = request.form["text"]
        kind = text.split()[0]
        if kind == "refused":
            return Response("No", 403)
        more = {
            "audit": {"seen": f"at {len(text)}"},
            "owner": {"owner": "bob"},
            "public": {"public": True},
        }
        pages.writes += [["/notes", {"text": text, **more.get(kind, {})}]] * (1 + (kind == "twice"))
        return "Done"

    pages["/notes"] = add_note


def test_twenty_escalations_from_five_causes(notes, pages, drive):
    notes.configure(effect_seconds=0.1)
    notes.write(FILE, NOTES.partition("writing = ")[0] + TWENTY)
    notes("run")
    five_changes(pages)
    notes("run", status=1)
    assert len({item["cause"] for item in notes.queue()}) == 5

    def standing():
        sql = "SELECT scenario, decision, why FROM standing JOIN escalations e ON e.id = escalation"
        return sorted((name[:-2], *ruling) for name, *ruling in notes.sql(sql))

    async def script(ui):
        ui.type("2Inew field\rDquite wrong\rDdoubled\rIas asked\rTno rights\r")  # 11 keys and notes
        await ui.until(lambda: len(standing()) == 20 and not ui.app.triage.pending)
        assert standing() == sorted(
            [
                ("audit", "intended", "new field"),
                ("owner", "defect", "quite wrong"),
                ("twice", "defect", "doubled"),
                ("public", "intended", "as asked"),
                ("refused", "test-fault", "no rights"),
            ]
            * 4
        )
        ui.type("v")
        await ui.until("#5 test-fault refused-0  no rights")
        ui.type("vvvuu")
        await ui.until("Queue (8)")
        ui.type("g n dtwo\r")
        await ui.until("Queue (6)")
        assert [row[0] for row in standing() if row[2] == "two"] == ["public", "refused"]

    drive(notes, script, run_at_start=False)
    assert not any(b'"public": true' in body for body in notes.baselines().values())


def test_stale_evidence_is_not_offered_and_what_leaves_says_why(notes, pages, drive):
    notes.configure(stable_runs=99)
    notes.run()
    pages.extra["public"] = True

    async def script(ui):
        await ui.idle()
        await ui.press("p", "2")
        await ui.until("i Intended")
        assert "c Dismiss" not in ui.screen
        notes.edit(FILE, "== 1", "< 2")
        await ui.until("cannot be adopted: the scenario was edited")
        await ui.press("i")
        assert "i Intended" not in ui.screen
        assert len(ui.app.screen_stack) == 1

        await ui.idle()
        await ui.press("r")
        await ui.until("Queue (2)")
        await ui.press("G", "i")
        assert "Adopt both?" in ui.screen
        await ui.press("n")
        await ui.idle()
        notes.write(FILE, NOTES)
        pages.extra.clear()
        await ui.press("r")
        await ui.until("#2 left the queue: the scenario was edited")
        await ui.press("c")
        await ui.until("The queue is empty")
        await ui.press("3")
        assert "closed the scenario was edited" in ui.screen

    drive(notes, script)
    assert notes.sql("SELECT escalation, decision FROM rulings") == [(1, "dismissed")]


def test_tabs_take_a_click_and_a_resize_keeps_the_cursor_in_view(history, drive):
    async def script(ui):
        await ui.pilot.click("#tabs", offset=(ui.screen.index("Lineage"), 0))
        await ui.until(lambda: ui.app.view.TITLE == "Lineage")
        await ui.press("G")
        await ui.pilot.resize_terminal(80, 20)
        await ui.until("▌")

    drive(history, script, size=(160, 45), run_at_start=False)
