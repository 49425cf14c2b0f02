"""The verb of a goal, where it is not the first word or not the button's."""

import pytest

from testdriver.realize.words.brief import Brief
from tests.kit.realizing import allowing, form, post, rows


@pytest.mark.parametrize(
    ("goal", "right", "wrong"),
    [
        ("Permanently delete {who}", "Delete forever", "Restore"),
        ("Mark {who} as received", "Receive", "Return"),
        ("Approve {who}", "Release", "Hold"),
    ],
)
@allowing
def test_the_button_that_a_goal_means(stage, goal, right, wrong):
    stage.do(rows(post("/wrong", wrong) + post("/right", right)), Brief(goal, {"who": "bob"}))
    assert stage.writes == [["/right", {"who": "bob"}]]


@pytest.mark.parametrize("label", ["Post", "Create"])
def test_save_may_become_a_word_for_making(stage, label):
    brief = Brief("Report {who} late", {"who": "bob"})
    old, new = (form(level="", button=f"<button>{said}</button>") for said in ("Save", label))
    assert stage.after_change(old, new, brief).outcome == "done"
    assert stage.writes == [["/share", {"who": "bob"}]]
