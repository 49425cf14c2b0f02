"""Rule 3, where a remembered control reacts but is broken, and a second route works."""

import pytest

from testdriver.realize.words.brief import Brief
from tests.kit.realizing import REVOKE, allowing, rows

PHONE = Brief("Change the phone of {who} to {phone}", {"who": "Bob Stone", "phone": "555"})
SHIFT = Brief("Create a shift {title}", {"title": "Night"})
NAV = "<nav><a href=/>Staff</a> <a href=/rota>Rota</a></nav>"
WORKS = "location = 'URL'"
FAULTS = {
    "a notice": "t.innerHTML = '<p role=alert>That failed <button aria-label=Close>x</button>'",
    "a spinner": "t.innerHTML = '<p>Loading…'",
    "a failed request": "fetch('/api/nowhere')",
    "an empty dialog": "d.showModal()",
    "a page that is not found": "location = '/gone'",
    "the sign-in page": "location = '/login'",
}


def form(title, path, label):
    field = f"<label>{label} <input name={label.lower()}></label>"
    return f"<h1>{title}</h1><form method=post action={path}>{field}<button>Save</button></form>"


def staff(pages, edit="Edit", new="New shift", action=WORKS):
    def button(label, url):
        return f'<button onclick="{action.replace("URL", url)}">{label}</button>'

    lines = ""
    for number, name in enumerate(("Ann Lee", "Bob Stone", "Cy Young")):
        lines += f"<tr><td><a href=/p/{number}>{name}</a><td>{button(edit, f'/p/{number}/edit')}"
        pages[f"/p/{number}"] = f"<h1>{name}</h1><a href=/p/{number}/edit>Edit</a>"
        pages[f"/p/{number}/edit"] = form(f"Edit {name}", f"/p/{number}", "Phone")
    pages["/rota"] = f"{NAV}<h1>Rota</h1><a href=/new>New shift</a>"
    pages["/new"] = form("New shift", "/shifts", "Title")
    pages["/gone"] = f"{NAV}<h1>Page not found</h1><a href=/>Start again</a>"
    pages["/login"] = "<form><input type=password aria-label=Password><button>Sign in</button>"
    return f"""{NAV}<h1>Staff</h1>{button(new, "/new")}<table><tr><th>Name<th>{lines}</table>
    <div id=t></div><dialog id=d><button onclick=d.close()>Close</button></dialog>"""


def edit_bob(page):
    page.get_by_role("row", name="Bob Stone").get_by_role("button").click()
    page.get_by_label("Phone").fill("555")
    page.get_by_role("button", name="Save").click()


def add_a_shift(page):
    page.get_by_role("button", name="New shift").click()
    page.get_by_label("Title").fill("Night")
    page.get_by_role("button", name="Save").click()


@pytest.mark.parametrize("label", ["Edit", "Bearbeiten"])
@pytest.mark.parametrize("fault", FAULTS)
def test_the_things_own_page_does_not_excuse_a_broken_button_in_its_row(stage, pages, fault, label):
    path = stage.show(staff(pages), PHONE, edit_bob).path
    surface = stage.do(staff(pages, edit=label, action=FAULTS[fault]), PHONE, path)
    assert surface.outcome == "unable"
    assert f'"{label}" by "Bob Stone"' in surface.problem


def test_a_command_that_leads_to_another_page_is_not_worked_around(stage, pages):
    path = stage.show(staff(pages), SHIFT, add_a_shift).path
    surface = stage.do(staff(pages, action="location = '/p/0'"), SHIFT, path)
    assert "no longer leads to what is wanted" in surface.problem


@allowing
def test_a_field_may_leave_the_form_behind_edit(stage, pages):
    path = stage.show(staff(pages), PHONE, edit_bob).path
    home = staff(pages)
    pages["/p/1/edit"] = form("Edit Bob Stone", "/p/1", "Desk").replace(
        "<button>", "<label>Floor <input name=floor></label><button>"
    )
    pages["/p/1"] = form("Bob Stone", "/phones/1", "Phone")
    assert stage.do(home, PHONE, path).outcome == "done"
    assert stage.writes == [["/phones/1", {"phone": "555"}]]


TEAM = Brief("Move {who} to the team {team}", {"who": "Bob Stone", "team": "Blue"})


def native(teams):
    return f"<select name=team aria-label=Team>{''.join(f'<option>{t}' for t in teams)}</select>"


def drawn(teams):
    options = "".join(f"<div role=option>{team}</div>" for team in teams)
    choose = "this.nextSibling.value = event.target.textContent; this.hidden = true"
    return f"""<button type=button role=combobox aria-label=Team
    onclick="this.nextSibling.hidden = false">Red</button><div role=listbox hidden
    onclick="{choose}">{options}</div><input type=hidden name=team>"""


@pytest.mark.parametrize("widget", [native, drawn])
@allowing
def test_a_list_that_has_lost_the_value_is_not_worked_around(stage, pages, widget):
    def editor(field):
        return (
            f"<h1>Bob Stone</h1><form method=post action=/p/1>{field}<button>Save</button></form>"
        )

    def demo(page):
        page.get_by_role("row", name="Bob Stone").get_by_role("button").click()
        if widget is native:
            page.get_by_label("Team").select_option("Blue")
        else:
            page.get_by_label("Team").click()
            page.get_by_role("option", name="Blue").click()
        page.get_by_role("button", name="Save").click()

    home = staff(pages)
    pages["/p/1"] = editor(native(["Red", "Blue"]))
    pages["/p/1/edit"] = editor(widget(["Red", "Blue"]))
    path = stage.show(home, TEAM, demo).path
    pages["/p/1/edit"] = editor(widget(["Red", "Green"]))
    assert '"Team" no longer' in stage.do(home, TEAM, path).problem


def test_turning_pages_does_not_excuse_a_search_that_finds_nothing(stage):
    def listing(found):
        def page(request):
            names = ["ann", "cy"] if "page" not in request.args else ["di", "bob"]
            table = rows(people=found if request.args.get("q") else names)
            return f"<form><input type=search name=q></form>{table}<a href=/?page=2>Next</a>"

        return page

    def demo(page):
        page.get_by_role("searchbox").fill("bob")
        page.keyboard.press("Enter")
        page.get_by_role("row", name="bob").get_by_role("button").click()

    path = stage.show(listing(["bob"]), REVOKE, demo).path
    assert 'no longer finds "bob"' in stage.do(listing([]), REVOKE, path).problem
