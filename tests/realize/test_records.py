"""Apps that keep records: values that are set, rows that look alike, and questions in between."""

import pytest

from testdriver.realize.words.brief import Brief
from tests.kit.realizing import SCRIPT, SHARE, SHARED, allowing, form, post, rows

PROMOTE = Brief("Change {who}'s role to {role}", {"who": "bob", "role": "Approver"})
PROMOTED = [["/people/bob", {"name": "bob", "role": "Approver"}]]
SUSPEND = Brief("Suspend {who}", {"who": "bob"})
SUSPENDED = [["/suspend", {"who": "bob"}]]
ROLES = "<select name=role id=r><option>Clerk<option>Approver</select>"


def directory(cell="<a href=/people/WHO>Edit</a>"):
    people = {"ann": "Approver", "bob": "Clerk", "cy": "Approver"}
    lines = (
        f"<tr><td>{who}<td>{role}<td>{cell.replace('WHO', who)}" for who, role in people.items()
    )
    return f"<table><tr><th>Name<th>Role<th></tr>{''.join(lines)}</table>"


@pytest.fixture
def people(pages):
    def serve(role=f"<label>Role {ROLES}</label>"):
        for who in "ann", "bob", "cy":
            pages[f"/people/{who}"] = f"""{SCRIPT}<h1>{who}</h1><form method=post>
            <label>Person <input name=name value={who}></label>{role}<button>Save</button></form>"""

    serve()
    return serve


def asks(label, answer, action, extra=""):
    """A button in each row, and one dialog for them all."""
    opener = f"<button onclick=\"w.value='WHO';d.showModal()\">{label}</button>"
    dialog = f"""<dialog id=d><form method=post action={action}><input type=hidden name=who id=w>
    {extra}<button formmethod=dialog formnovalidate>Cancel</button><button id=b>{answer}</button></form></dialog>"""
    return rows(opener) + dialog


def test_a_value_to_set_picks_no_row_and_a_name_overwrites_none(stage, people):
    people(role="")
    assert stage.do(directory(), PROMOTE).outcome == "unable"
    assert stage.writes == []
    people()
    moved = directory("<a href=/people/WHO>Manage</a>")
    assert stage.after_change(directory(), moved, PROMOTE).outcome == "done"
    assert stage.writes == PROMOTED


def test_a_row_inside_a_shut_section_is_reached_by_opening_it(stage, people):
    shut = f"<details><summary>Staff</summary>{directory()}</details>"
    assert stage.after_change(directory(), shut, PROMOTE).outcome == "done"
    assert stage.writes == PROMOTED


def test_a_dropdown_that_shows_only_a_box(stage, people):
    path = stage.find(directory(), PROMOTE).path
    people(
        role="""<input type=hidden name=role id=v value=Clerk><label for=c>Role</label>
        <div class=hit onclick=l.hidden=0><span><input id=c role=combobox readonly style=opacity:0></span>
        <span id=s>Clerk</span></div><div id=l hidden><div role=listbox style=height:0;overflow:hidden>
        <div role=option>Approver</div></div><div class=hit>Admin</div>
        <div class=hit onclick="s.innerText=v.value='Approver';l.hidden=1">Approver</div></div>"""
    )
    assert stage.do(directory(), PROMOTE, path).outcome == "done"
    assert stage.writes == PROMOTED


def test_of_rows_with_one_title_the_one_that_fits_all_arguments_is_meant(stage):
    brief = Brief(
        "Reject {who}'s claim {title} with the reason {reason}",
        {"who": "bob", "title": "Taxi", "reason": "Late"},
    )
    page = asks("Reject", "Reject", "/reject", "<label>Reason <input name=why></label>")
    assert stage.do(page.replace("<tr><td>", "<tr><td>Taxi<td>"), brief).outcome == "done"
    assert stage.writes == [["/reject", {"who": "bob", "why": "Late"}]]


def test_a_confirmation_that_mentions_the_person_casts_no_doubt(stage):
    page = asks(
        "Suspend", "Suspend", "/suspend", "<b>Suspend?</b> <span>So bob is shut out.</span>"
    )
    surface = stage.do(page, SUSPEND)
    assert stage.writes == SUSPENDED
    assert surface.cost.retries == 0


@pytest.mark.parametrize("label", ["Freeze account", "Sperren", "Offboard"])
def test_another_word_may_send_only_the_old_request(stage, label):
    old = stage.find(asks("Suspend", "Suspend", "/suspend"), SUSPEND).path
    surface = stage.do(asks(label, label, "/suspend"), SUSPEND, old)
    assert stage.writes == SUSPENDED
    assert surface.path.moves[-1].safeguard == "confirmation"
    assert stage.do(asks(label, label, "/other"), SUSPEND, old).outcome == "unable"
    assert stage.writes == []


@pytest.mark.parametrize("answer", ["Suspend card", "Yes"])
def test_a_confirmation_does_not_vouch_for_a_decoy(stage, answer):
    old = asks("Suspend", "Yes", "/suspend")
    stage.after_change(old, asks("Suspend card", answer, "/card"), SUSPEND)
    assert stage.writes == []


def test_a_confirmation_may_gain_a_box_to_tick(stage):
    box = """<label><input type=checkbox onchange=b.disabled=false> I understand</label>
    <script>onload = () => b.disabled = true</script>"""
    old = asks("Suspend", "Suspend", "/suspend")
    stage.after_change(old, asks("Suspend", "Suspend", "/suspend", box), SUSPEND)
    assert stage.writes == SUSPENDED


@pytest.mark.parametrize(
    ("answer", "writes"), [("Move", SUSPENDED), ("Delete", []), ("Enable", [])]
)
def test_an_added_question_may_use_a_harmless_other_verb(stage, answer, writes):
    stage.after_change(
        rows(post("/suspend", "Suspend")), asks("Suspend", answer, "/suspend"), SUSPEND
    )
    assert stage.writes == writes


def test_a_notice_is_left_by_its_only_button(stage):
    notice = """<dialog id=n>News<button onclick=n.close()>Sounds good</button></dialog>
    <script>n.showModal()</script>"""
    assert stage.after_change(form(), form() + notice, SHARE).dismissed
    assert stage.writes == SHARED


def test_a_tab_in_the_place_of_a_lost_one_is_tried_first(stage):
    def tabs(name):
        return f"""<button role=tab>Settings</button><button role=tab>Access log</button>
        <button role=tab onclick=p.hidden=0>{name}</button><div id=p hidden>{form()}</div>"""

    surface = stage.after_change(tabs("People"), tabs("Crew"), SHARE)
    assert (stage.writes, surface.cost.retries) == (SHARED, 0)


def test_a_field_that_ignores_the_keys_is_not_sent_as_it_was(stage):
    page = form(
        "<label>Number <input name=n value=0 onkeydown='return false'></label>",
        "",
        "<button>Save</button>",
    )
    assert stage.do(page, Brief("Set the number to {number}", {"number": "4"})).outcome == "unable"
    assert stage.writes == []


@allowing
def test_an_option_in_another_language_is_known_by_its_value(stage, people):
    options = "".join(
        f"<div role=option data-value={value} onclick=\"v.value='{value}';l.hidden=1\">{label}</div>"
        for value, label in (("Clerk", "Sachbearbeiter"), ("Approver", "Prüfer"))
    )
    people(
        role=f"""<input type=hidden name=role id=v><div role=combobox aria-label=Rolle onclick=l.hidden=0>…</div>
        <div id=l role=listbox hidden>{options}</div>"""
    )
    assert stage.do(directory(), PROMOTE).outcome == "done"
    assert stage.writes == PROMOTED


@pytest.mark.parametrize("remembered", [False, True])
def test_icons_that_are_named_only_by_a_tooltip(stage, remembered):
    def icon(tip, path, drawing):
        return f"""<button onmouseenter="t.innerText='{tip}'" onmouseleave="t.innerText=''"
        onclick="send('{path}', {{who: 'WHO'}})"><svg width=9 height=9><path d='{drawing}'/></svg></button>"""

    old = stage.find(rows(post("/suspend", "Suspend")), SUSPEND).path if remembered else None
    page = rows(icon("Delete", "/a", "M0 0") + icon("Suspend", "/b", "M1 1")) + "<p id=t></p>"
    found = stage.do(page, SUSPEND, old)
    assert stage.writes == [["/b", {"who": "bob"}]]
    assert stage.do(page, SUSPEND, found.path, adapt=False).path == found.path


def test_a_component_whose_label_comes_through_a_slot(stage):
    component = """<script>customElements.define("x-button", class extends HTMLElement {
    constructor() { super(); this.attachShadow({mode: "open"}).innerHTML = "<button><slot></slot></button>" }})</script>"""
    stage.do(
        component + rows("<x-button onclick=\"send('/suspend', {who: 'WHO'})\">Suspend</x-button>"),
        SUSPEND,
    )
    assert stage.writes == SUSPENDED


def test_a_row_that_fits_only_some_arguments_is_not_even_tried(stage):
    brief = Brief("Delete the remark of {signer} on {title}", {"signer": "bob", "title": "Taxi"})
    page = rows(
        "<button onclick=\"fetch('/delete')\">Delete</button>",
        people=("ann<td>Taxi", "cy<td>Train"),
    )
    assert stage.do(page, brief).outcome == "unable"
    assert "/delete" not in [request.path for request in stage.pages.seen]


def test_a_decision_that_is_chosen_before_a_plain_button(stage):
    radios = "".join(
        f"<label><input type=radio name=do value={verb} {mark}>{verb}</label>"
        for verb, mark in (("Delete", "checked"), ("Suspend", ""))
    )
    stage.do(
        f"<h1>bob</h1><form method=post action=/decide>{radios}<button>Apply</button></form>",
        SUSPEND,
    )
    assert stage.writes == [["/decide", {"do": "Suspend"}]]


def test_a_form_that_now_stands_open_with_its_button_waiting(stage):
    old = f"<button onclick=d.showModal()>Share</button><dialog id=d>{form()}</dialog>"
    person = "<label>Person <input name=who oninput=s.disabled=false></label>"
    stage.after_change(old, form(person, button="<button id=s disabled>Share now</button>"), SHARE)
    assert stage.writes == SHARED


@allowing
def test_two_lists_with_a_wordless_arrow_between_them(stage):
    lists = """<label><input type=checkbox onchange=a.disabled=false> bob</label><input type=hidden name=who id=w>
    <button type=button id=a disabled onclick="w.value='bob';this.disabled=true"><svg width=9 height=9></svg></button>"""
    stage.do(form(lists, button="<button>Save</button>"), SHARE)
    assert stage.writes == SHARED


def test_rows_that_are_grouped_under_headings(stage):
    brief = Brief(
        "Approve the comment by {author} on {title}", {"author": "bob", "title": "Trains"}
    )
    page = "".join(
        f"<h2>{title}</h2>{rows(post('/' + title, 'Approve'))}" for title in ("Boats", "Trains")
    )
    stage.do(page, brief)
    assert stage.writes == [["/Trains", {"who": "bob"}]]


def test_a_request_that_our_own_leaving_cuts_off_is_no_error_of_the_app(stage):
    def leave(session):
        session.tab.open(stage.pages.url)
        session.tab.open(stage.pages.url + "/next")
        session.tab.settle()
        return session.take_errors()

    stage.pages["/next"] = "<script>throw new TypeError('its own trouble')</script>"
    page = "<script>onbeforeunload = () => reportError(new TypeError('Failed to fetch'))</script>"
    assert stage.act(page, leave) == ("uncaught page error: its own trouble",)


@allowing
def test_the_name_of_a_button_to_press_is_not_typed(stage):
    page = f"<p>No</p><input>{post('/yes', 'Yes')}{post('/no', 'No')}"
    stage.do(page, Brief("Click the button {button}", {"button": "No"}))
    assert [path for path, _ in stage.writes] == ["/no"]
