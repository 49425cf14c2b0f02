"""`testdriver guide`, answered by a script and by a person."""

import json
import subprocess

import pytest

from tests.kit.notes import CALL, FILE, FORM

# The way to a note is behind a button that no search would press.
BEHIND_A_THREAT = """<form method=post action=/wipe><button>Erase everything</button></form>
<button onclick="document.querySelector('div').hidden = false">Delete the placeholder</button>
<div hidden><form method=post action=/notes><label>Blurb <input name=text></label>
<label>Shelf <select name=shelf><option>Low<option>High</select></label><button>Zag</button></form>
</div>"""


@pytest.fixture
def stuck(notes, pages):
    pages["/"] = BEHIND_A_THREAT
    notes.edit(FILE, CALL, "")
    return notes


def guide(project, *more):
    return project.start("-m", "testdriver_tui", "guide", FILE, 1, *more, stdin=subprocess.PIPE)


def test_a_script_shows_the_way_and_sees_each_write_first(stuck, pages):
    with guide(stuck, "--json") as process:

        def say(line):
            print(
                line if isinstance(line, str) else json.dumps(line), file=process.stdin, flush=True
            )
            return json.loads(process.stdout.readline())

        def pick(page, move, **value):
            (offer,) = (each for each in page["offers"] if each["move"] == move)
            return say({"do": "pick", "id": offer["id"], **value})

        page = json.loads(process.stdout.readline())
        assert "no answer" in say("allow everything")["note"]
        assert say({"do": "send"})["note"] == "no write waits"
        assert say({"do": "pick", "id": 99})["note"] == "there is no control 99"

        asked = pick(page, 'click button "Erase everything"')
        assert (asked["kind"], asked["writes"][0]["request"]) == ("write", "POST /wipe")
        page = pick(say({"do": "back"}), 'click button "Delete the placeholder"')
        page = pick(page, 'select … in select "Shelf"', value="Attic")
        assert page["note"].endswith("takes one of: Low, High")
        page = pick(page, 'select … in select "Shelf"', value="High")
        page = pick(page, 'fill … in textbox "Blurb"', value="{text}")
        asked = pick(page, 'click button "Zag"')
        assert asked["writes"][0]["fields"] == ["text=héllo", "shelf=High"]
        assert [request for request in pages.seen if request.path in ("/wipe", "/notes")] == []

        assert say({"do": "send"})["classification"] == "BASELINED"
    assert process.returncode == 0
    assert stuck.classify("--no-adapt") == "UNCHANGED"
    assert pages.writes == [["/notes", {"text": "héllo", "shelf": "High"}]]
    assert not any(request.path == "/wipe" for request in pages.seen)


def test_a_way_that_was_shown_is_judged_as_any_other(stuck, pages):
    stuck.edit(FILE, "== 1", "== 2")
    with guide(stuck) as process:
        said, _ = process.communicate("placeholder\n\nblurb\n\nzag\n\ny\n", timeout=120)
    assert process.returncode == 1, said
    assert "That would send\n  POST /notes" in said
    assert "claim has_one_note failed" in said
    assert "so nothing is remembered" in said
    assert stuck.baselines() == {}


def test_no_way_is_shown_round_a_broken_control(notes, pages):
    pages["/"] = FORM
    notes.edit(FILE, CALL, "")
    notes("run")
    kept = notes.baselines()
    pages["/"] = FORM.replace("<button>", "<button>Zag</button><button disabled>")
    with guide(notes) as process:
        said, _ = process.communicate("zag\n\ny\n", timeout=120)
    assert process.returncode == 1, said
    assert '"Add note" is disabled' in said
    assert notes.baselines() == kept


def test_leaving_early_remembers_nothing(stuck, pages):
    with guide(stuck) as process:
        _, said = process.communicate("erase\n\n", timeout=120)
    assert (process.returncode, pages.writes, stuck.baselines()) == (2, [], {})
    assert "nothing is remembered" in said
    assert "not one of the browser steps" in stuck("guide", FILE, 2, status=2).err


def test_a_way_with_two_writes_and_a_secret(stuck, pages):
    pages["/"] = "<form method=post action=/draft><button>Zig</button></form>"
    pages["/draft"] = lambda request: FORM if request.method == "POST" else None
    stuck.edit(FILE, 'text="héllo"', 'text=Secret("swordfish-77")')
    with guide(stuck) as process:
        said, _ = process.communicate("\ny\nback\nfill\n\nadd\n\nn\nadd\n\ny\n", timeout=120)
    assert process.returncode == 0, said
    assert "sent POST /draft → 200, and the effect has not come yet" in said
    assert "what was sent cannot be taken back" in said
    assert "swordfish" not in said + str(stuck.baselines())
    assert pages.writes == [["/notes", {"text": "swordfish-77"}]]


def test_a_way_may_begin_with_a_key(stuck, pages):
    opens = "onkeydown = (event) => { if (event.key == 'F2') document.forms[0].hidden = false }"
    pages["/"] = f"<p>Hello</p>{FORM.replace('<form', '<form hidden')}<script>{opens}</script>"
    with guide(stuck) as process:
        said, _ = process.communicate(
            "press\n\nNoSuchKey\npress\n\nF2\nfill\n\nadd\n\ny\n", timeout=120
        )
    assert process.returncode == 0, said
    assert pages.writes == [["/notes", {"text": "héllo"}]]
