"""Rule 3, where a way leads to the wrong place, and the path breaks off more than once."""

import pytest
from werkzeug import Response

from testdriver.realize.words.brief import Brief
from tests.kit.realizing import REVOKE, REVOKED, SCRIPT, post, rows

ROLE = Brief("Change the role of {who} to {role}", {"who": "Sam Carter", "role": "Clerk"})
PEOPLE = {"1": "Sam Carver", "2": "Sam Carter", "3": "Ida Moss"}
ROLE_FIELD = "<label>Role <select name=role><option>Guest<option>Clerk</select></label>"


def team(pages, edits, title="<h1>Edit NAME</h1>"):
    for key, name in PEOPLE.items():
        pages[f"/team/{key}"] = f"<h1>{name}</h1><a href=/team/{key}/edit>Edit member</a>"
        pages[
            f"/team/{key}/edit"
        ] = f"""{title.replace("NAME", name)}<form method=post action=/role>
        <input type=hidden name=who value="{name}">{ROLE_FIELD}<button>Change role</button></form>"""
    lines = (
        f"<tr><td><a href=/team/{key}>{name}</a><td><a href=/team/{edits(key)}/edit>Edit</a>"
        for key, name in PEOPLE.items()
    )
    return f"<table><tr><th>Name<th>{''.join(lines)}</table>"


def edit_in_the_row(page):
    page.get_by_role("row", name="Sam Carter").get_by_text("Edit").click()
    page.get_by_label("Role").select_option("Clerk")
    page.get_by_role("button").click()


@pytest.mark.parametrize("title", ["<h1>Edit NAME</h1>", "<h1>Edit</h1><p>For NAME</p>"])
def test_a_rows_link_to_its_neighbours_form_is_not_gone_round(stage, pages, title):
    path = stage.show(team(pages, str, title), ROLE, edit_in_the_row).path
    # Reworded, since an exact replay is sent, and then judged by its effect.
    broken = team(pages, {"1": "3", "2": "1", "3": "2"}.get, title).replace(">Edit<", ">Modify<")
    surface = stage.do(broken, ROLE, path)
    assert 'now leads to "Sam Carver"' in surface.problem
    assert stage.writes == []
    assert (
        stage.do(team(pages, str, title).replace(">Edit<", ">Modify<"), ROLE, path).outcome
        == "done"
    )


NOTE = Brief("Add a note {text}", {"text": "Hi"})
NOTE_FORM = "<form method=post action=/notes><label>Text <input name=text></label><button>Add note"
NOTED = [["/notes", {"text": "Hi"}]]


@pytest.mark.parametrize(("target", "wanted"), [("/notes-page", NOTED), ("/vendors", [])])
def test_a_sections_link_to_another_section_is_not_gone_round(stage, pages, target, wanted):
    def menu(target, more=""):
        return f"<nav><a href={target}>Notes</a> <a href=/vendors>Vendors</a> {more}</nav>"

    pages["/notes-page"] = f"<h1>Notes</h1>{NOTE_FORM}"
    pages["/vendors"] = "<h1>Vendors</h1><a href=/v>Acme</a>"
    pages["/quick"] = NOTE_FORM
    stage.after_change(menu("/notes-page"), menu(target, "<a href=/quick>Quick note</a>"), NOTE)
    assert stage.writes == wanted


ASSIGN = Brief("Assign the order {order} to {vendor}", {"order": "Tap", "vendor": "Acme"})
VENDOR = """<form method=post action=/assign><label>Vendor <select name=vendor><option>None
<option>Acme</select></label><button {}>Assign</button></form>"""


@pytest.mark.parametrize(
    ("heir", "wanted"),
    [
        ("href=/booking", [["/assign", {"vendor": "Acme"}]]),
        ("href=/missing", []),
        ("href=/barred", []),
        ("href=#", []),
    ],
)
def test_doors_are_looked_into_where_the_path_breaks_off_again(stage, pages, heir, wanted):
    def demo(page):
        for name in ("Orders", "Tap", "Assign vendor"):
            page.get_by_role("link", name=name).click()
        page.get_by_label("Vendor").select_option("Acme")
        page.get_by_role("button").click()

    pages["/orders"] = f"{SCRIPT}<ul><li><a href=/orders/1>Tap</a><li><a href=/orders/2>Door</a>"
    pages["/orders/1"] = "<h1>Tap</h1><a href=/booking>Assign vendor</a>"
    pages["/booking"] = pages["/orders/1/edit"] = "<h1>Tap</h1>" + VENDOR.format("")
    pages["/barred"] = "<h1>Tap</h1>" + VENDOR.format("disabled")
    pages["/missing"] = lambda request: Response("<p>Oh dear", 404, mimetype="text/html")
    path = stage.show("<a href=/orders>Orders</a>", ASSIGN, demo).path
    pages["/orders/1"] = (
        f"<h1>Tap</h1><a {heir}>Call somebody out</a> <a href=/orders/1/edit>Edit</a>"
    )
    stage.do("<a href=/orders>Repairs</a>", ASSIGN, path)
    assert stage.writes == wanted


@pytest.mark.parametrize(("target", "wanted"), [("/w/notes-page", NOTED), ("/w/log", [])])
def test_a_link_that_moved_into_the_sites_menu_must_still_lead_to_its_page(
    stage, pages, target, wanted
):
    pages["/notes-page"] = pages["/w/notes-page"] = NOTE_FORM
    pages["/w/log"] = "<h1>History</h1><a href=/entry>First entry</a>"
    shortcut = "<p><a href={}/notes-page>Add a note</a>".format
    old = f"<nav><a href=/notes-page>Notes</a></nav>{shortcut('')}"
    new = f"""<nav><button aria-haspopup=menu onclick="this.after(m.content.cloneNode(true))">
    Organization</button></nav><template id=m><a href={target}>Notes</a></template>{shortcut("/w")}"""

    def demo(page):
        page.get_by_role("link", name="Notes").click()
        page.get_by_label("Text").fill("Hi")
        page.get_by_role("button").click()

    stage.do(new, NOTE, stage.show(old, NOTE, demo).path)
    assert stage.writes == wanted


@pytest.mark.parametrize(
    ("second_page", "wanted"),
    [(("ann", "carol"), []), (("dave", "erin"), []), (("dave", "bob"), REVOKED)],
    ids=["stuck", "skips", "sound"],
)
def test_a_list_that_still_has_pages_must_show_the_row_on_one(stage, pages, second_page, wanted):
    search = "<form action=/found><input type=search name=q aria-label=Search></form>"
    first = f"{rows(people=('ann', 'carol'))}<a href=/two>Next</a>"
    pages["/two"] = pages["/found"] = rows(people=("bob", "dave"))
    path = stage.find(first, REVOKE).path
    pages["/two"] = search + rows(people=second_page) + "<a href=/>Previous</a>"
    stage.do(search + first, REVOKE, path)
    assert stage.writes == wanted


@pytest.mark.parametrize(("turns_to", "wanted"), [(("ann", "carol"), []), (("bob",), REVOKED)])
def test_a_new_pager_must_turn_the_page(stage, pages, turns_to, wanted):
    search = "<form action=/found><input type=search name=q aria-label=Search></form>"
    pages["/found"], pages["/two"] = rows(), search + rows(people=turns_to)
    stage.after_change(
        rows(), f"{search}{rows(people=('ann', 'carol'))}<a href=/two>Next</a>", REVOKE
    )
    assert stage.writes == wanted


@pytest.mark.parametrize(("state", "wanted"), [("", REVOKED), ("disabled", [])])
def test_a_box_that_selects_the_row_is_a_door(stage, pages, state, wanted):
    pages["/bob"] = f"<h1>bob</h1>{post('/revoke', 'Revoke', 'bob')}"
    box = (
        "<input type=checkbox name=who value=WHO aria-label='Select WHO' onclick='bar.hidden = 0'>"
    )
    table = rows(box).replace("<td>bob<", "<td><a href=/bob>bob</a><")
    new = f"<form method=post action=/revoke>{table}<button id=bar hidden {state}>Revoke</button>"
    stage.after_change(rows(), new, REVOKE)
    assert stage.writes == wanted


@pytest.mark.parametrize(
    ("said", "wanted"), [("No notes yet", NOTED), ("You do not have permission to see this.", [])]
)
def test_a_new_tab_that_refuses_is_not_gone_round(stage, pages, said, wanted):
    pages["/quick"] = NOTE_FORM
    tab = f"<div role=tablist><button role=tab onclick=\"p.append('{said}')\">More</button></div>"
    stage.after_change(NOTE_FORM, f"{tab}<p id=p></p><a href=/quick>Quick note</a>", NOTE)
    assert stage.writes == wanted


@pytest.mark.parametrize(("is_broken", "wanted"), [("false", REVOKED), ("true", [])])
def test_a_question_that_works_by_one_way_must_work_by_the_other(stage, is_broken, wanted):
    question = """<dialog id=d><p>Are you sure?</p>
    <button id=yes onclick="send('/revoke', {who: 'bob'})">Yes</button></dialog>"""
    opens = "yes.disabled = {}; d.showModal()".format
    old = rows(f"<button onclick='{opens('false')}'>Revoke</button>") + question
    box = "<input type=checkbox aria-label='Select WHO' onclick='bar.disabled = !checked'>"
    name = "<td><button onclick='bar.disabled = true; panel.innerHTML = t.innerHTML'>bob</button><"
    new = f"""<button id=bar disabled onclick='{opens(is_broken)}'>Revoke</button>
    {rows(box).replace("<td>bob<", name)}<section id=panel></section><template id=t><h2>bob</h2>
    <button onclick='{opens("false")}'>Remove from the list</button></template>{question}"""
    stage.after_change(old, new, REVOKE)
    assert stage.writes == wanted


def test_an_app_may_move_on_to_the_next_row_after_the_write(stage, pages):
    path = stage.find(rows(), REVOKE).path
    pages["/revoke"] = lambda request: "<h1>carol</h1>"
    assert stage.do(rows(post("/revoke", "Revoke access")), REVOKE, path).outcome == "done"


def test_a_wizards_next_is_no_pager(stage):
    def wizard(label):
        return f"""<ol><li>About<li>Details</ol><button onclick="f.hidden = 0; hidden = 1">Next</button>
        <div id=f hidden>{NOTE_FORM.replace("Text", label)}"""

    def demo(page):
        page.get_by_role("button", name="Next").click()
        page.get_by_label("Text").fill("Hi")
        page.get_by_role("button", name="Add note").click()

    stage.do(wizard("Your text"), NOTE, stage.show(wizard("Text"), NOTE, demo).path)
    assert stage.writes == NOTED


@pytest.mark.parametrize(
    ("press", "wanted"), [("d.showModal()", 1), ("note.append('Select a row first')", 0)]
)
def test_a_toolbars_command_that_ignores_the_tick_is_not_gone_round(stage, pages, press, wanted):
    form = f"<form method=post action=/role>{ROLE_FIELD}<button>Save</button></form>"
    opener = '<button onclick="{}">Change role</button>'.format
    dialog, people = f"<dialog id=d><h2>Change role</h2>{form}</dialog>", PEOPLE.values()
    pages["/sam"] = f"<h1>Sam Carter</h1>{opener('d.showModal()')}{dialog}"
    table = rows("<input type=checkbox aria-label='Select WHO'>", people)
    table = table.replace("<td>Sam Carter<", "<td><a href=/sam>Sam Carter</a><")
    new = f"<div role=toolbar>{opener(press)}</div><p id=note></p>{table}{dialog}"
    stage.after_change(rows(opener("d.showModal()"), people) + dialog, new, ROLE)
    assert stage.writes == [["/role", {"role": "Clerk"}]] * wanted
