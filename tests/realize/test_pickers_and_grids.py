"""Lookup dialogs, rows that unfold, and grids with one Save, each found from its goal."""

from testdriver.realize.words.brief import Brief
from tests.kit.realizing import REVOKE, REVOKED, SCRIPT, post, rows


def test_a_value_is_picked_in_a_lookup_dialog(stage):
    pick = "<button onclick=\"$('[name=owner]').value = 'WHO'; d.close()\">Select</button>"
    page = f"""<form method=post action=/assign><label>Owner <input name=owner readonly></label>
    <button type=button onclick=d.showModal()>Look up</button><button>Assign</button></form>
    <dialog id=d>{rows(pick)}</dialog>"""
    stage.find(page, Brief("Assign the ticket to {owner}", {"owner": "bob"}))
    assert stage.writes == [["/assign", {"owner": "bob"}]]


def test_a_row_is_unfolded_for_its_commands(stage):
    opener = """<button aria-expanded=false aria-label=Expand onclick="ariaExpanded = true;
    closest('tr').nextSibling.hidden = false">+</button>"""
    page = rows(f"{opener}<tr hidden><td colspan=2>{post('/revoke', 'Revoke')}")
    stage.find(page, REVOKE)
    assert stage.writes == REVOKED


def test_one_cell_of_a_grid_is_changed_and_all_are_saved(stage):
    grid = rows("<input name=WHO aria-label=Hours value=1>").replace("<th></tr>", "<th>Hours</tr>")
    page = (
        f"{SCRIPT}<form method=post action=/hours>{grid.replace(SCRIPT, '')}<button>Save</button>"
    )
    stage.find(page, Brief("Set the hours of {who} to {hours}", {"who": "bob", "hours": "6"}))
    assert stage.writes == [["/hours", {"bobby": "1", "bob": "6", "carol": "1"}]]
