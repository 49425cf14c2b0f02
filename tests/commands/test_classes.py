"""Each class, reached through the real command."""

import shutil

import pytest

from testdriver.evidence.run import Classification
from tests.kit.notes import CALL, CLAIM, FILE, FORM

BROWSER = "scenarios/sharing.py::in_the_browser"
CHANGES = {
    "UNCHANGED": lambda notes, pages: None,
    "BASELINED": lambda notes, pages: [
        shutil.rmtree(notes.root / folder) for folder in ("scenarios/__baselines__", ".testdriver")
    ],
    "MECHANICAL_ADAPTATION": lambda _, pages: pages.update({"/": FORM.replace("Add", "Create")}),
    "REALIZATION_FAILED": lambda notes, pages: pages.update({"/": "<p>Closed</p>"}),
    "AMBIGUOUS": lambda notes, pages: pages.update({"/": FORM + "<script>oops()</script>"}),
    "BEHAVIOUR_CHANGED": lambda notes, pages: pages.extra.update(public=True),
    "INTENT_CHANGED": lambda notes, pages: notes.edit(FILE, "== 1", ">= 1"),
}


@pytest.mark.parametrize("wanted", Classification)
def test_every_class_can_be_reached(notes, pages, wanted):
    pages["/"] = FORM
    notes.edit(FILE, CALL, "")
    assert notes.classify() == "BASELINED"
    before = notes.baselines()
    CHANGES[wanted](notes, pages)

    result = notes.run()

    assert result["classification"] == wanted
    assert result.keys() >= {"schema", "scenario", "run", "accepted", "reason", "verdicts", "cost"}
    assert result["cost"].keys() >= {"seconds", "model_calls", "tokens"}
    rewritten = {name for name, body in notes.baselines().items() if before[name] != body}
    adapted = wanted == "MECHANICAL_ADAPTATION"
    assert rewritten == ({"notes.writing.path.json"} if adapted else set())
    assert len(notes.sql("SELECT * FROM escalations")) == (not wanted.accepted)


def test_a_failure_report_has_the_step_the_values_the_state_and_the_next_command(sharing, lab):
    sharing.run(BROWSER)
    lab.switch("M01", "M05")

    report = sharing("run", BROWSER, status=1).out

    for part in (
        "BEHAVIOUR_CHANGED",
        "Revoke bob's access to Plan",
        "cannot_read(who='bob')",
        "state.enforcement[who]['read'] = 200",
        "enforcement.bob.read: 200 → 403",
        "Grant access",
        "testdriver show 1",
    ):
        assert part in report
    events = [event for (event,) in sharing.sql("SELECT event FROM usage")]
    assert events == ["ran", "ran", "failed"]


def test_a_fresh_clone_classifies_the_same_and_frozen_writes_nothing(sharing, lab):
    sharing.run(BROWSER)
    before = sharing.baselines()
    shutil.rmtree(sharing.root / ".testdriver")

    assert sharing.classify("--frozen", BROWSER) == "UNCHANGED"
    lab.switch("M01")
    assert sharing.classify("--frozen", BROWSER) == "MECHANICAL_ADAPTATION"
    assert sharing.classify("--no-adapt", BROWSER) == "REALIZATION_FAILED"
    lab.switch("M63")
    unclaimed = sharing.run("--frozen", BROWSER)

    assert unclaimed["classification"] == "BEHAVIOUR_CHANGED"
    assert {verdict["verdict"] for verdict in unclaimed["verdicts"]} == {"PASS"}
    assert sharing.baselines() == before
    assert lab.url.rpartition(":")[2].encode() not in before["sharing.in_the_browser.path.json"]


def test_a_missing_baseline_is_not_a_pass_when_frozen(notes):
    assert notes.classify("--frozen") == "AMBIGUOUS"
    assert not notes.baselines()


def test_a_rename_does_not_make_a_first_run(notes, pages):
    notes.run()
    notes.edit(FILE, "writing =", "jotting =")
    assert notes.classify() == "AMBIGUOUS"

    notes("decide", 1, "intended", "-m", "renamed")

    assert list(notes.baselines()) == ["notes.jotting.expected.json"]
    assert notes.classify() == "UNCHANGED"


def test_a_baseline_left_behind_says_how_to_be_rid_of_it(notes, pages):
    notes.run()
    notes.edit(FILE, "writing =", "jotting =")
    left = "scenarios/__baselines__/notes.writing.expected.json"

    said = " ".join(notes("run", status=1).out.split())

    assert left in said
    assert f"testdriver retire {left}" in said
    notes("retire", left)
    assert notes.classify() == "BASELINED"


@pytest.mark.parametrize(
    ("body", "verdict", "fault", "classification"),
    [
        ("return True", "PASS", None, "BASELINED"),
        ("return False", "FAIL", None, "BEHAVIOUR_CHANGED"),
        ("return 1", "FAIL", "returned a int", "AMBIGUOUS"),
        ("for _ in []: assert False", "FAIL", "no assert ran", "AMBIGUOUS"),
        ("state.record['writes'].clear()", "FAIL", "cannot be changed", "AMBIGUOUS"),
    ],
)
def test_only_true_or_an_assert_that_ran_is_a_pass(notes, body, verdict, fault, classification):
    notes.edit(FILE, CLAIM, f"    {body}\n")
    result = notes.run()
    (judged,) = result["verdicts"]
    assert (judged["verdict"], result["classification"]) == (verdict, classification)
    assert fault in judged["fault"] if fault else judged["fault"] is None


def test_claims_from_the_implementation_prove_nothing(notes):
    notes.edit(FILE, '"spec"', '"from-implementation"')
    assert "no independent claim" in notes.run()["reason"]
    notes.edit(FILE, "@notes.claim", '@notes.claim(provenance="human")')
    assert notes.classify() == "BASELINED"


def test_claims_after_a_failed_realization_are_inconclusive(notes, pages):
    pages["/"] = "<p>Nothing here</p>"
    notes.edit(FILE, CALL, "")
    result = notes.run()
    assert [verdict["verdict"] for verdict in result["verdicts"]] == ["INCONCLUSIVE"]
    assert "start=, vocabulary= or demo=" in result["reason"]
