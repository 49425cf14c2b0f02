"""The queue and rule 10: review cannot launder."""

import shutil

import pytest

from tests.kit.notes import FILE, RECORD

SECOND = """
steps = [ann.does(write, text="x").then(has_one_note)]
again = Scenario(notes, world=App(), actors=[ann], steps=steps)
"""


@pytest.fixture
def changed(notes, pages):
    """Escalation 1: the state differs, and every claim holds."""
    notes.run()
    pages.extra["public"] = True
    notes.run()
    return notes


def test_one_difference_is_one_item_and_intended_adopts_it(changed):
    changed.run()
    assert [(item["id"], item["times"]) for item in changed.queue()] == [(1, 2)]

    changed("decide", 1, "intended", "-m", "notes are public now")

    assert changed.classify() == "UNCHANGED"
    shutil.rmtree(changed.root / ".testdriver")
    assert "notes are public now" in changed("lineage").out


@pytest.mark.parametrize("decision", ["defect", "test-fault"])
def test_other_rulings_write_no_baseline(changed, decision):
    before = changed.baselines()
    changed("decide", 1, decision, "-m", "no")
    assert changed.baselines() == before
    assert "was ruled" in changed("run", status=1).out
    assert not changed.queue()


def test_a_later_ruling_supersedes_and_erases_nothing(changed):
    changed("decide", 1, "test-fault", "-m", "first thought")
    changed("decide", 1, "defect", "-m", "notes <b>leak</b>")

    assert len(changed("show", 1, "--json").objects[0]["rulings"]) == 2
    assert [item["id"] for item in changed("queue", "--findings", "--json").objects] == [1]
    report = changed("show", 1, "--markdown").out
    assert r"# notes \<b\>leak" in report
    assert "POST /notes → 200" in report
    assert ("caught a defect",) in changed.sql("SELECT event FROM usage")


def test_intended_cannot_adopt_a_failing_claim(notes, pages):
    notes.edit(FILE, "== 1", "== 1 and 'public' not in state.record")
    notes.run()
    before = notes.baselines()
    pages.extra["public"] = True
    run = notes.run()

    assert "stays red" in notes("decide", 1, "intended", "-m", "fine").out

    assert notes.baselines() == before
    assert notes("show", run["run"], "--json").objects[0]["verdicts"] == run["verdicts"]
    assert notes.classify() == "BEHAVIOUR_CHANGED"


@pytest.mark.parametrize("cause", ["edited", "later run", "baseline changed"])
def test_stale_evidence_is_refused(changed, pages, cause):
    if cause == "edited":
        changed.edit(FILE, "== 1", "< 2")
    elif cause == "later run":
        pages.extra["public"] = "partly"
        changed.run()
    else:
        changed.edit("scenarios/__baselines__/notes.writing.expected.json", "héllo", "hullo")
    assert cause in changed("decide", 1, "intended", "-m", "fine", status=2).err
    assert not changed.sql("SELECT * FROM rulings")


def test_changed_intent_with_changed_state_needs_its_own_confirmation(changed):
    changed.edit(FILE, "== 1", "< 2")
    assert "+     assert len(state.record['writes']) < 2" in changed("run", status=1).out
    assert "--confirm-state" in changed("decide", 2, "intended", "-m", "both", status=2).err
    changed("decide", 2, "intended", "-m", "both", "--confirm-state")
    assert changed.classify() == "UNCHANGED"


def test_a_later_pass_does_not_clear_a_change_of_behaviour(notes, pages):
    notes.edit(FILE, RECORD, RECORD + "\n    def version(self):\n        return os.environ['V']\n")
    notes.env["V"] = "1"
    notes.run()
    pages.extra["public"] = True
    notes.run()
    pages.extra.clear()
    notes.run()
    assert [item["reproduced"] for item in notes.queue()] == [False]
    notes.env["V"] = "2"
    notes.run()
    assert not notes.queue()


def test_a_group_with_the_identical_difference_is_ruled_at_once(notes, pages):
    notes.write(FILE, notes.read(FILE) + SECOND)
    notes("run")
    pages.extra["public"] = True
    notes("run", status=1)
    assert len(notes("decide", 1, "intended", "-m", "ok", "--group", "--json").objects) == 2
    notes("run")


def test_a_value_that_only_differs_from_run_to_run_gets_its_mask_proposed(notes, pages):
    pages.extra["log"] = [{"at": "2026-01-01T10:00:00"}]
    notes.run()
    pages.extra["log"] = [{"at": "2026-01-01T10:00:07"}]
    assert 'ignore = ["record.log.*.at"]' in notes("run", status=1).out


def test_verify_reproduces_failures_too_and_sees_an_edited_claim(notes, pages):
    notes.edit(FILE, "== 1", "== 2")
    notes.run()
    notes.env["APP_URL"] = "http://127.0.0.1:9"  # no app is needed
    assert "1 of 1 verdicts reproduced" in notes("verify").out
    notes.edit(FILE, "== 2", "== 1")
    assert "was FAIL, is now PASS" in notes("verify", status=1).out


def test_the_matrix_names_what_claims_miss(notes, pages):
    pages["/plant"] = lambda request: pages.extra.update(request.args) or "ok"
    mutants = """    mutants = [
        Mutant("twice", apply=lambda _: client.post("/x"), caught_by="has_one_note"),
        Mutant("unclaimed", apply=lambda _: client.get("/plant?public=1")),
        Mutant("unseen", apply=lambda _: None),
    ]

    def reset(self):
        client.get("/plant?public=0")
"""
    notes.edit(FILE, "    def reset(self):\n", mutants)

    printed = notes("matrix", status=1).out
    (result,) = notes("matrix", "--json", status=1).objects

    assert "Only the footprint caught: unclaimed" in printed
    assert "Nothing caught: unseen" in printed
    assert (result["target_detection"], result["coverage"]) == ([1, 1], [1, 1])
    assert not notes.baselines()
    assert not notes.queue()
