"""`testdriver allow`, and what a run says of a step that it did not do."""

import time

from tests.kit.notes import CALL, FILE, FORM

UNSURE = FORM.replace("Add note", "Zag")
SENT = ["/notes", {"text": "héllo"}]


def test_a_held_plan_is_shown_then_allowed_and_remembered(notes, pages):
    pages["/"] = UNSURE
    notes.edit(FILE, CALL, "")
    said = notes("run", status=1).out
    assert pages.writes == []
    for part in (
        "(a plan was held)",
        '1. fill "héllo" in textbox "Text"',
        '2. click button "Zag"',
        "would send POST /notes with text=héllo",
        "next: testdriver allow 1",
        "testdriver guide scenarios/notes.py::writing 1",
    ):
        assert part in said
    assert "intended" not in said

    (shown,) = notes("show", 1, "--json").objects
    held = shown["stuck"]["held"]
    assert (held["request"], held["fields"]) == ("POST /notes", ["text=héllo"])
    assert (notes.root / held["screenshot"]).read_bytes().startswith(b"\xff\xd8")
    assert held["screenshot"] in said

    notes.edit(FILE, "== 1", "== 2")
    assert "#1 is stale" in notes("allow", 1, status=2).err
    notes.edit(FILE, "== 2", "== 1")
    assert pages.writes == []

    said = notes("allow", 1).out
    assert "BASELINED" in said
    assert "#1 left the queue: its plan was allowed" in said
    assert "has left the queue" in notes("allow", 1, status=2).err
    assert notes.classify("--no-adapt") == "UNCHANGED"
    assert pages.writes == [SENT]


def test_two_held_steps_are_allowed_in_turn(notes, pages):
    pages["/"] = UNSURE
    pages["/other"] = UNSURE.replace("/notes", "/memos").replace("Zag", "Zog")
    notes.edit(FILE, CALL, "")
    memo = 'Action("Add a memo with the text {text}", effect=write.effect, start="/other")'
    notes.edit(FILE, "then(has_one_note)]", f'then(has_one_note), ann.does({memo}, text="two")]')
    notes("run", status=1)
    said = notes("allow", 1, status=1).out
    assert "now a plan is held at step 2" in said
    assert "next: testdriver allow 2" in said
    assert [item["id"] for item in notes.queue()] == [2]
    assert notes("allow", 2, "--json").objects[0]["classification"] == "BASELINED"
    assert pages.writes == [SENT, ["/memos", {"text": "two"}]]


def test_a_miss_explains_itself(notes, pages):
    def slow(request):
        time.sleep(1.6)
        return "<p>Nothing here</p>"

    pages["/"] = "".join(f"<p><a href=/{name}>Notes {name}</a>" for name in "abcdef")
    pages.update({f"/{name}": slow for name in "abcdef"})
    notes.edit(FILE, CALL, "")
    notes.configure(search_moves=4)
    done = notes("run", "--json", status=1)
    (result,) = done.objects
    assert "searching in scenarios/notes.py::writing" in done.err
    assert result["steps"][0]["rung"] == "discover"
    assert result["stuck"]["searched"]["ran_out"] == "search_moves"

    said = notes("show", 1).out
    for part in (
        "the search found no way",
        'click link "Notes d": led to /d',
        "search_moves ran out",
        "sent: no write",
        "next: testdriver guide scenarios/notes.py::writing 1",
    ):
        assert part in said
    assert "no held plan" in notes("allow", 1, status=2).err


def test_a_repair_is_rehearsed_in_a_disposable_world(notes, pages):
    pages["/"] = FORM
    notes.edit(FILE, CALL, "")
    notes.edit(FILE, "class App(World):\n", "class App(World):\n    disposable = True\n")
    notes("run")
    pages["/"] = UNSURE.replace("/notes", "/v2")
    pages["/v2"] = lambda request: (
        pages.writes.append(["/notes", request.form.to_dict()]) or "<p>Done"
    )
    said = notes("run").out
    assert "again, after rehearsing" in said
    assert "MECHANICAL_ADAPTATION" in said
    assert notes.sql("SELECT * FROM starts") == []


def test_no_other_form_is_rehearsed_once_the_old_one_has_brought_no_effect(notes, pages):
    pages["/"] = FORM
    notes.edit(FILE, CALL, "")
    notes.edit(FILE, "class App(World):\n", "class App(World):\n    disposable = True\n")
    notes("run")
    pages["/"] = UNSURE.replace("/notes", "/lost") + "<a href=/more>More notes</a>"
    pages["/more"] = UNSURE.replace("/notes", "/kept").replace("Zag", "Zog")
    pages["/lost"] = lambda request: "<p>Done"
    pages["/kept"] = lambda request: (
        pages.writes.append(["/notes", request.form.to_dict()]) or "<p>Done"
    )
    assert "a new path brought no effect" in notes("run", status=1).out
