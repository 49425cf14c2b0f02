"""The arrow between two lists says the goal's verb, and works the form instead of opening one."""

import pytest

from testdriver.realize.words.brief import Brief
from tests.kit.realizing import SCRIPT

TAKE = Brief("Remove the permission {permission}", {"permission": "Can view"})
MOVES_IT = "a.append(...b.selectedOptions); a.value = ''"


def lists(arrow=MOVES_IT, save="Save"):
    return f"""{SCRIPT}<h1>Permissions</h1><form>
    <label>Available <select id=a multiple><option>Can add</select></label>
    <a href=# onclick="{arrow}; return false">Remove</a>
    <label>Chosen <select id=b multiple><option>Can edit<option>Can view</select></label>
    <button type=button onclick="send('/it', {{kept: [...b.options].map((o) => o.text)}})">
    {save}</button></form>"""


def take_it(page):
    page.locator("#b").select_option("Can view")
    page.get_by_role("link", name="Remove").click()
    page.get_by_role("button", name="Save").click()


def behind_a_tab(page):
    return f"""<div role=tablist><button role=tab aria-selected=true>Profile</button>
    <button role=tab onclick="p.hidden = false">Permissions</button></div>
    <div id=p role=tabpanel hidden>{page}</div>"""


@pytest.mark.parametrize("save", ["Save", "Save changes"])
def test_an_arrow_that_still_moves_the_choice_is_no_broken_opener(stage, save):
    path = stage.show(lists(), TAKE, take_it).path
    surface = stage.do(behind_a_tab(lists(save=save)), TAKE, path)
    assert surface.outcome == "done", surface.problem
    assert stage.writes == [["/it", {"kept": "Can edit"}]]


def test_an_arrow_that_moves_nothing_is_reported(stage):
    path = stage.show(lists(), TAKE, take_it).path
    surface = stage.do(behind_a_tab(lists(arrow="")), TAKE, path)
    assert "is dead" in surface.problem
    assert stage.writes == []
