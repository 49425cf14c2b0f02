"""Rules 12 and 13, through the command."""

import json
import shutil

from werkzeug.wrappers import Response

from tests.kit.notes import CALL, FILE, FORM
from tests.kit.project import ROOT

MASKED = """
class Masked(Board):
    ignore = ["shown: .ticker"]


s = scenario(
    ann.does(invite, who="dee").then(has_members(count=4)), ann.does(remove, who="cy"), world=Masked()
)
"""


def kept(project, ending):
    (file,) = project.root.glob(f"**/*.{ending}.json")
    return file


def test_the_page_is_evidence_and_noise_is_learned(project, board):
    board.write_scenario(MASKED)
    assert project.classify() == "BASELINED"
    assert board.writes == ["invite", "remove"] * 2
    baseline = kept(project, "expected").read_text(encoding="utf-8")
    assert "row: Name = dee | Role = Guest | Code = <varies> | [Remove]" in baseline
    assert {rule["kind"] for rule in json.loads(baseline)["noise"]} == {"uuid", "token", "time"}
    board.faults = {"a new build"}
    assert project.classify() == "UNCHANGED"

    board.faults = {"reworded"}
    assert [project.classify(), project.classify()] == ["MECHANICAL_ADAPTATION", "UNCHANGED"]
    assert kept(project, "expected").read_text(encoding="utf-8") == baseline

    kept(project, "path").unlink()
    board.faults = {"wrong role", "wrong question", "long expiry", "reworded"}
    said = project("run", status=1).out
    assert 'row "dee": Role showed "Guest", now shows "Editor"' in said
    assert 'in the confirmation, the page showed "Remove cy?", now shows "Remove bob?"' in said
    assert 'expected "<now+7d>", observed "<now+70d>"' in said


def test_what_a_replay_does_not_reproduce_is_no_baseline(notes, pages):
    def record(request):
        pages.extra["orders"] = pages.extra.get("orders", 0) + bool(pages.writes.clear() or 1)
        return Response("")

    pages["/notes"] = lambda request: (record(request), pages.writes.append(["/", request.form]))[0]
    said = notes("run", status=1).out
    assert "AMBIGUOUS" in said and "differs between the run and its replay" in said
    assert "record.orders" in said
    assert "the baseline stays" in notes("decide", 1, "intended", "-m", "fine").out
    assert not notes.baselines()


def test_a_demo_that_cannot_be_replayed_is_refused_and_an_address_keeps_its_case(notes, pages):
    pages["/"], pages["/by/héllo"] = FORM, FORM
    by_script = "page.evaluate('t => document.forms[0].text.value = t', text)"
    demo = "    demo=lambda page, text: (FIRST, page.get_by_role('button').click()),\n"
    notes.edit(FILE, CALL, demo.replace("FIRST", by_script))
    result = notes.run()
    assert result["classification"] == "AMBIGUOUS" and "cannot be replayed" in result["reason"]
    assert not notes.baselines()

    notes.edit(FILE, by_script, "page.goto('/by/héllo'), page.get_by_label('Text').fill(text)")
    notes.edit(FILE, 'text="héllo"', 'text="Héllo"')
    assert notes.classify() == "BASELINED"
    assert '"/by/héllo"' in kept(notes, "path").read_text(encoding="utf-8")


def test_a_file_that_arrived_is_evidence(notes, pages):
    def app(total):
        link = f"window.URL.createObjectURL(new Blob(['héllo,{total}']))"
        save = f"Object.assign(document.createElement('a'), {{href: {link}, download: 'n.csv'}}).click()"
        send = "fetch('/notes', {method: 'POST', body: new URLSearchParams({text: t.value})})"
        then = f".then(() => {save})" if total else ""
        pages["/"] = (
            f'<label>Text <input id=t></label><button onclick="{send}{then}">Add note</button>'
        )

    app(30)
    notes.edit(FILE, CALL, "")
    notes.edit(
        FILE, "== 1\n", '== 1 and state.shown.downloads["n.csv"].text().startswith("héllo")\n'
    )
    assert notes.classify() == "BASELINED"
    notes("verify")
    app(31)
    assert 'in the file "n.csv"' in notes.run()["reason"]
    app(0)
    assert 'the file "n.csv" no longer arrives' in notes("run", status=1).out


def test_a_baseline_of_format_1_is_judged_as_before_and_then_gains_its_pages(project, pages):
    shutil.copytree(ROOT / "tests/releases/format-1", project.root, dirs_exist_ok=True)
    project.env["APP_URL"], pages["/"] = pages.url, FORM
    notes = '"calm": true, "sound": ["legible", "concluded"], "writes"'
    project.edit(kept(project, "path"), '"writes"', notes)
    before = project.baselines()

    def answering(text):
        pages["/notes"] = lambda request: pages.writes.append(["/notes", request.form]) or text

    answering("<p>NaN notes")
    assert "NaN" in project.run("--frozen")["reason"]
    answering("<p>1 note")
    assert project.classify("--frozen") == "UNCHANGED" and project.baselines() == before
    assert project.classify() == "UNCHANGED"
    assert json.loads(kept(project, "expected").read_bytes())["format"] == 2
    answering("<p>2 notes")
    assert project.classify("--frozen") == "AMBIGUOUS"
    assert '"2 notes"' in project.pytest("crystallized").out


def test_a_step_is_photographed_when_it_is_new_or_differs(notes, pages):
    pages["/"] = FORM
    notes.edit(FILE, CALL, "")

    def pictures():
        run = notes.run()["run"]
        return len(notes.sql(f"SELECT * FROM run_blobs WHERE run = '{run}'"))

    assert [pictures(), pictures()] == [1, 0]
    pages["/"] = FORM.replace("<form", "<script>throw Error('oh')</script><form")
    assert pictures() == 1
