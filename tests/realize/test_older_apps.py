"""Apps of an older make: links that write, form libraries, jQuery widgets and menu bars."""

import pytest
from werkzeug.utils import redirect

from testdriver.realize.words.brief import Brief
from tests.kit.realizing import LEVEL, PERSON, REVOKE, SCRIPT, SHARE, SHARED, allowing, form, rows

DELETE = Brief("Delete {who}", {"who": "bob"})


@pytest.fixture
def deleting(pages):
    """A list whose rows go on a GET. It is whole again at each action."""

    def serve(cell):
        def delete(request):
            pages.writes.append([request.path, {}])
            return redirect("/")

        pages["/delete/bob"] = delete
        return lambda request: rows(cell, ("ann", "cy") if pages.writes else ("ann", "bob", "cy"))

    return serve


LINK = "<a href=/delete/WHO>Delete</a>"


def test_a_link_that_writes_ends_the_search(stage, deleting):
    assert stage.do(deleting(LINK), DELETE).outcome == "done"
    assert stage.writes == [["/delete/bob", {}]]


def test_a_link_that_wrote_has_become_a_button_that_asks(stage, deleting):
    path = stage.show(deleting(LINK), DELETE, lambda page: page.locator("[href$=bob]").click()).path
    asks = """<button onclick="f.action = '/delete/WHO'; d.showModal()">Delete</button>"""
    dialog = """<dialog id=d><p>Are you sure?<form id=f method=post>
    <button formmethod=dialog>Cancel</button><button>Delete</button></form></dialog>"""
    listing = deleting(asks)
    assert stage.do(lambda request: listing(request) + dialog, DELETE, path).outcome == "done"
    assert stage.writes == [["/delete/bob", {}]]


def test_a_form_in_a_dialog_is_sent_from_the_footer(stage):
    hidden = form(button="<button hidden>Share</button>")
    footer = """<div><button onclick="$('form').requestSubmit()">Share</button></div>"""
    dialog = f"<button onclick=d.showModal()>Share…</button><dialog id=d>{hidden}{footer}</dialog>"
    stage.after_change(form(), dialog, SHARE)
    assert stage.writes == SHARED


SELECT2 = """<td>Permission:<td><select name=level hidden><option value=write>Write
<option value=read>Read</select><span role=combobox class=hit aria-haspopup=true
aria-expanded=false onclick=l.hidden=0><span role=textbox id=v>Write</span></span>"""
OPTIONS = """<ul id=l role=listbox hidden onclick="l.hidden = 1; v.textContent = event.target.textContent;
$('select').value = v.textContent.toLowerCase()"><li role=option>Write</li><li role=option>Read</li></ul>"""


def test_a_drawn_list_in_a_table_of_labelled_lines(stage):
    lines = (
        f"<table><tr><td>Person:<td><input name=who><tr>{SELECT2}<tr><td>Note:<td><input></table>"
    )
    stage.after_change(form(), form(lines, "") + OPTIONS, SHARE)
    assert stage.writes == SHARED


def test_a_text_field_stands_in_for_a_hidden_list(stage):
    typed = f"""<div>{LEVEL.replace("<label>", "<label for=t>").replace("<select", "</label><select hidden")}
    <input id=t oninput="$('select').value = this.value.toLowerCase()"></div>"""
    stage.after_change(form(), form(PERSON, typed), SHARE)
    assert stage.writes == SHARED


def test_a_folded_filter_with_the_old_name_does_not_hide_the_field(stage):
    old = form("<label>Person <input name=who id=id_who></label>")
    new = form("<label>Person* (login) <input name=who id=id_who></label>")
    folded = "<form hidden><label>Person <input name=q></label></form>"
    assert stage.after_change(old, folded + new, SHARE).outcome == "done"
    assert stage.writes == SHARED


@allowing
def test_a_wizard_that_keeps_each_step_on_the_server(stage, pages):
    def step(field, button):
        return lambda request: (
            pages.writes.append([request.path, dict(request.form)])
            or f"<form method=post action={button[0]}>{field}<button>{button[1]}</button></form>"
        )

    pages["/2"] = step(LEVEL, ("/3", "Next"))
    pages["/3"] = step("<p>Is this right?", ("/share", "Share"))
    first = f"<form method=post action=/2>{PERSON}<button>Next</button></form>"
    assert stage.after_change(form(), first, SHARE).outcome == "done"
    assert stage.writes == [["/2", {"who": "bob"}], ["/3", {"level": "read"}], ["/share", {}]]


def test_a_confirmation_that_says_continue_is_no_wizard(stage):
    def page(label):
        asks = f"""<button onclick="who = 'WHO'; d.showModal()">{label}</button>"""
        dialog = """<dialog id=d><p>Are you sure?</p><button onclick=d.close()>Cancel</button>
        <button onclick="send('/revoke', {who}); d.close()">Continue</button></dialog>"""
        return rows(asks) + dialog

    def demo(page):
        page.get_by_role("button", name="Revoke").nth(1).click()
        page.get_by_role("button", name="Continue").click()

    path = stage.show(page("Revoke"), REVOKE, demo).path
    assert stage.do(page("Remove access"), REVOKE, path).outcome == "done"
    assert stage.writes == [["/revoke", {"who": "bob"}]]


def test_a_link_that_moved_under_a_menu_bar(stage, pages):
    pages["/sharing"] = form()
    link = "<a href=/sharing>Sharing</a>"
    menus = (
        f"""<li><span class=hit onclick="this.nextSibling.hidden ^= 1">{title}</span><ul hidden>
        <li>{entry}</ul>"""
        for title, entry in [("Reports", "<a href=/r>Totals</a>"), ("Office", link)]
    )
    stage.after_change(link, f"{SCRIPT}<nav><ul>{''.join(menus)}</ul></nav>", SHARE)
    assert stage.writes == SHARED
