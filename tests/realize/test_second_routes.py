"""Rule 3, where a row's commands have moved into a menu and its title leads to the same form."""

import pytest

from testdriver.realize.words.brief import Brief
from tests.kit.realizing import SCRIPT, SHARE, SHARED, form

RENAME = Brief("Rename the task {task} to {title}", {"task": "Paint", "title": "Varnish"})
RENAMED = [["/rename", {"task": "Paint", "title": "Varnish"}]]


def board(cell, menu=""):
    lines = (f"<tr>{cell.replace('TASK', task)}" for task in ("Sand", "Paint", "Sweep"))
    return f"""{SCRIPT}<table><tr><th>Task<th>{"".join(lines)}</table>{menu}
    <dialog><label>Title <input></label>
    <button onclick="send('/rename', {{task, title: $('input').value}})">Save</button></dialog>
    <script>let task; function edit(it) {{ task = it; $("dialog").showModal() }}</script>"""


def with_a_menu(on_edit):
    cell = """<td><span class=hit onclick="edit('TASK')">TASK</span><td><button aria-haspopup=menu
    aria-label=Actions onclick="task = 'TASK'; m.hidden = false">…</button>"""
    menu = f"""<div role=menu id=m hidden onclick="this.hidden = true">
    <div role=menuitem class=hit onclick="{on_edit}">Edit</div>
    <div role=menuitem class=hit>Duplicate</div></div>"""
    return board(cell, menu)


OLD = board("<td>TASK<td><button onclick=\"edit('TASK')\">Edit</button>")


def test_a_command_that_moved_into_a_menu_is_used_there(stage):
    assert stage.after_change(OLD, with_a_menu("edit(task)"), RENAME).outcome == "done"
    assert stage.writes == RENAMED


@pytest.mark.parametrize("on_edit", ["", "location = '#'"])
def test_a_title_that_opens_the_form_does_not_excuse_a_dead_command_in_the_menu(stage, on_edit):
    surface = stage.after_change(OLD, with_a_menu(on_edit), RENAME)
    assert "is dead" in surface.problem
    assert stage.writes == []


def test_a_door_to_some_other_form_is_no_broken_route(stage, pages):
    def listing(cell):
        lines = (f"<tr><td>{pet}<td>{cell.replace('PET', pet)}" for pet in ("Rex", "Max"))
        return f"{SCRIPT}<table><tr><th>Pet<th>{''.join(lines)}</table>"

    cancel = listing("<button onclick=\"send('/cancel', {pet: 'PET'})\">Cancel visit</button>")
    pages["/a"] = cancel
    pages["/b"] = listing("<button onclick=d.showModal()>Schedule something</button>")
    pages["/b"] += "<dialog id=d><label>Day <input></label></dialog>"
    new = "<a href=/a>Visit list</a> <a href=/b>Pet list</a>"
    stage.after_change(cancel, new, Brief("Cancel the visit of {pet}", {"pet": "Max"}))
    assert stage.writes == [["/cancel", {"pet": "Max"}]]


def test_a_route_that_was_only_looked_into_is_not_taken_for_a_broken_one(stage, pages):
    def asks(task):
        return f"""onclick="task = '{task}'; d.showModal()">Delete</button>"""

    question = """<dialog id=d><p>Are you sure?</p>
    <button onclick="send('/delete', {task})">Delete</button></dialog>"""
    old = new = f"{SCRIPT}{question}<table><tr><th>Task<th>"
    for task in ("Sand", "Paint"):
        old += f"<tr><td>{task}<td><button {asks(task)}"
        new += f"""<tr><td><a href=/{task}>{task}</a><td><button aria-haspopup=menu
        onclick="task = '{task}'; document.body.append(m.content.cloneNode(true))">More</button>"""
        pages[f"/{task}"] = f"{SCRIPT}<h1>{task}</h1><button {asks(task)}{question}"
    new += "</table><template id=m><div role=menu><button onclick=d.showModal()>Delete</button>"
    brief = Brief("Delete the task {task}", {"task": "Paint"})
    assert stage.after_change(old, f"{new}</div></template>", brief).outcome == "done"
    assert stage.writes == [["/delete", {"task": "Paint"}]]


@pytest.mark.parametrize("is_broken", [False, True])
def test_a_long_form_behind_a_second_door_is_followed_to_its_end(stage, pages, is_broken):
    names = ["title", "city", "street", "phone", "country", "company"]
    fields = "".join(f"<p><label>{name} <input name={name}></label>" for name in names)
    kind = """<input type=hidden name=kind id=k><button type=button role=combobox aria-label=Kind
    onclick=l.hidden=0>Choose</button><ul id=l role=listbox hidden>
    <li role=option onclick="k.value = 'Shop'; l.hidden = 1; b.hidden = 0">Shop</ul>"""
    page = f"<form method=post action=/sites>{fields}{kind}<button id=b hidden>Create site</button></form>"
    pages["/a"], pages["/b"] = page.replace("id=b", "id=b" + " disabled" * is_broken), page
    values = {name: name.upper() for name in names} | {"kind": "Shop"}
    brief = Brief("Create a site with " + ", ".join(f"{{{name}}}" for name in values), values)
    stage.after_change(page, "<a href=/a>New site</a> <a href=/b>Add a site</a>", brief)
    assert stage.writes == ([] if is_broken else [["/sites", values]])


@pytest.mark.parametrize("first", ["<a href=/a>Share</a>", "<a href=/a role=button>Share</a>"])
@pytest.mark.parametrize("second", ["Share with a person", "Advanced"])
@pytest.mark.parametrize("is_broken", [False, True])
def test_a_link_with_the_old_buttons_name_is_a_door_too(stage, pages, first, second, is_broken):
    pages["/a"] = form(button=f"<button {'disabled' * is_broken}>Share</button>")
    pages["/b"] = form()
    stage.after_change(form(), f"<a href=/b>{second}</a> {first}", SHARE)
    assert stage.writes == ([] if is_broken else SHARED)


@pytest.mark.parametrize("name", ["Share", "Sharing"])
@pytest.mark.parametrize(
    ("opens", "state", "wanted"),
    [("d.showModal()", "", SHARED), ("d.showModal()", "disabled", []), ("", "", [])],
)
def test_a_button_with_a_name_of_the_old_page_is_a_door_too(
    stage, pages, name, opens, state, wanted
):
    pages["/b"] = form()
    new = f"<a href=/b>Share with a person</a> <button onclick='{opens}'>{name}</button>"
    new += f"<dialog id=d>{form(button=f'<button {state}>Share</button>')}</dialog>"
    stage.after_change("<h2>Sharing</h2>" + form(), new, SHARE)
    assert stage.writes == wanted


def test_the_old_button_is_not_blamed_while_its_fields_are_folded_away(stage):
    button = "<button onclick=\"w.value && send('/share', {who: w.value})\">Share</button>"
    field = "<label>Person <input id=w></label>"
    folded = f"""<button onclick="p.innerHTML = '{field}'">Choose a person</button><p id=p></p>"""
    brief = Brief("Share with {who}", {"who": "bob"})
    stage.after_change(SCRIPT + field + button, SCRIPT + folded + button, brief)
    assert stage.writes == [["/share", {"who": "bob"}]]
