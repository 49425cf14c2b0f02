"""Fields that wait for one another, and values that have become cards."""

import pytest

from testdriver.realize.words.brief import Brief
from tests.kit.realizing import LEVEL, PERSON, SHARE, SHARED, form


@pytest.mark.parametrize(("on_change", "sent"), [("s.disabled = 0", SHARED), ("", [])])
def test_a_field_may_wait_for_a_later_one_but_must_wake(stage, on_change, sent):
    first = LEVEL.replace("<select", f"<select onchange='{on_change}'")
    stage.after_change(form(), form(first, f"<fieldset id=s disabled>{PERSON}</fieldset>"), SHARE)
    assert stage.writes == sent


@pytest.mark.parametrize("kind", ["checkbox", "radio"])
@pytest.mark.parametrize(("on_change", "sent"), [("s.hidden = 0", SHARED), ("", [])])
def test_a_field_behind_a_box_must_come_into_sight(stage, kind, on_change, sent):
    box = f"<label><input type={kind} onchange='{on_change}'> Assign a permission</label>"
    stage.after_change(form(), form(PERSON, f"{box}<div id=s hidden>{LEVEL}</div>"), SHARE)
    assert stage.writes == sent


def test_a_list_of_people_has_become_cards_with_a_second_line(stage):
    people = {"1": "Ann Lee", "2": "Bob Marshall", "3": "Bob Marsh"}
    options = "".join(f"<option value={key}>{name}" for key, name in people.items())
    cards = "".join(
        f"<div class=hit onclick='who.value = {key}; classList.add(`on`)'><b>{name}</b><p>Engineer</p></div>"
        for key, name in people.items()
    )
    old = form(f"<label>Person <select name=who>{options}</select></label>")
    new = form(f"<input type=hidden name=who id=who><div style=display:flex>{cards}</div>")
    stage.after_change(old, new, Brief(SHARE.goal, {"who": "Bob Marsh", "level": "read"}))
    assert stage.writes == [["/share", {"who": "3", "level": "read"}]]
