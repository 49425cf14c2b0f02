"""A remembered path meets a page that was built anew: cards, wizards, and other words."""

import pytest

from testdriver.realize.words.brief import Brief
from tests.kit.realizing import LEVEL, PERSON, SCRIPT, SHARE, SHARED, allowing, form, post, rows

SCALE = Brief("Scale the service {name} to {count} instances", {"name": "bob", "count": "5"})
SCALED = [["/s/bob", {"count": "5"}]]
REMOVE = Brief("Remove the agent {who}", {"who": "bob"})
REMOVED = [["/remove/bob", {}]]
NAMES = ("ann", "bob", "cy")


@pytest.fixture
def services(pages):
    for name in NAMES:
        pages[f"/s/{name}"] = f"""<h1>{name}</h1><form method=post>
        <label>Instances <input name=count></label><button>Apply</button></form>"""
    return "".join(f"<p><a href=/s/{name}>{name}</a>" for name in NAMES)


@pytest.fixture
def removal(pages):
    def serve(box=""):
        for name in NAMES:
            pages[f"/remove/{name}"] = f"""<h1>Remove {name}?</h1><form method=post>
            Are you sure? {box}<button>Yes, remove</button></form>"""

    serve()
    return serve


@pytest.mark.parametrize("headline", ["h3", "strong", "div"])
def test_a_card_that_is_one_link_goes_by_its_headline(stage, pages, services, headline):
    brief, pages["/s"] = Brief(SCALE.goal, SCALE.arguments, "/s"), services
    path = stage.find("", brief).path
    pages["/s"] = "".join(
        f"<a href=/s/{name}><{headline}>{name}</{headline}><p>Drops mail in Oslo</p></a>"
        for name in NAMES
    )
    assert stage.do("", brief, path).outcome == "done"
    assert stage.writes == SCALED


def test_a_card_that_is_remembered_by_its_whole_text_is_replayed(stage, services):
    old = services.replace("</a>", " Worker in Oslo</a>")
    cards = "".join(f"<a href=/s/{name}><h3>{name}</h3><p>Worker in Oslo</p></a>" for name in NAMES)
    path = stage.show(old, SCALE, _scales).path
    assert stage.do(cards, SCALE, path).rung == "replay"
    assert stage.writes == SCALED


def _scales(page):
    page.get_by_text("bob").click()
    page.get_by_label("Instances").fill("5")
    page.get_by_role("button").click()


def test_a_wizard_whose_first_step_asks_for_nothing(stage):
    def step(number, content, button):
        return f"<div class=step id=s{number} {'hidden' * bool(number)}><p>Step {number}</p>{content}{button}</div>"

    def onward(number):
        return (
            f"<button type=button onclick='s{number}.hidden=1;s{number + 1}.hidden=0'>Next</button>"
        )

    steps = step(0, "", onward(0)) + step(1, PERSON, onward(1))
    wizard = form(steps, step(2, LEVEL, "<button>Share</button>"), "")
    assert stage.after_change(form(), wizard, SHARE).outcome == "done"
    assert stage.writes == SHARED


def test_a_rows_link_moves_to_the_page_of_its_row(stage, pages, removal):
    for name in NAMES:
        pages[f"/edit/{name}"] = f"<h1>{name}</h1><a href=/remove/{name}>Remove from team</a>"
    old, new = (rows(f"<a href=/{v.lower()}/WHO>{v}</a>", NAMES) for v in ("Remove", "Edit"))
    assert stage.after_change(old, new, REMOVE).outcome == "done"
    assert stage.writes == REMOVED


def test_a_page_that_confirms_gains_a_box_to_tick(stage, removal):
    listing = rows("<a href=/remove/WHO>Remove</a>", NAMES)
    path = stage.find(listing, REMOVE).path
    removal("<label><input type=checkbox required> I understand</label>")
    assert stage.do(listing, REMOVE, path).outcome == "done"
    assert stage.writes == REMOVED


def test_a_key_is_revoked_by_deleting_it_but_only_with_the_old_request(stage):
    brief = Brief("Revoke the key {key}", {"key": "bob"})
    path = stage.find(rows(post("/api/keys", "Revoke")), brief).path
    assert stage.do(rows(post("/api/keys", "Delete")), brief, path).outcome == "done"
    assert stage.writes == [["/api/keys", {"who": "bob"}]]
    assert "/api/projects" in stage.do(rows(post("/api/projects", "Delete")), brief, path).problem
    assert stage.writes == []


@pytest.mark.parametrize("label", ["Create shipment", "Move parcel"])
def test_a_form_and_its_opener_are_reworded(stage, label):
    def page(label, action="/ship"):
        return f"""{SCRIPT}<button onclick=d.showModal()>{label}</button><dialog id=d>
        <form method=post action={action}><label>Carrier <input name=by></label>
        <button>{label}</button></form></dialog>"""

    brief = Brief("Ship with {carrier}", {"carrier": "Rail"})
    assert stage.after_change(page("Ship"), page(label), brief).outcome == "done"
    assert stage.writes == [["/ship", {"by": "Rail"}]]
    stage.after_change(page("Ship"), page("Move parcel", "/move"), brief)
    assert stage.writes == []


@allowing
def test_a_list_moves_into_the_row_and_saves_on_change(stage, pages):
    options = "<option>Clerk<option>Approver"
    pages["/edit/bob"] = f"""<h1>bob</h1><form method=post><label>Role
    <select name=role>{options}</select></label><button>Save</button></form>"""
    inline = f"""<select aria-label='Role for WHO'
    onchange="send('/role', {{who: 'WHO', role: this.value}})">{options}</select>"""
    brief = Brief("Change {who}'s role to {role}", {"who": "bob", "role": "Approver"})
    stage.after_change(rows("<a href=/edit/WHO>Edit</a>"), rows(inline), brief)
    assert stage.writes == [["/role", {"who": "bob", "role": "Approver"}]]


def test_a_hidden_namesake_on_the_way_is_not_the_remembered_control(stage, pages, services):
    pages["/list"] = services
    old = "<a href=/list>Services</a>"
    new = f"<details><summary>More</summary>{old}</details><dialog><button>Apply</button></dialog>"
    assert stage.after_change(old, new, SCALE).outcome == "done"
    assert stage.writes == SCALED


def test_a_hidden_button_is_not_gone_around_by_a_new_link(stage, pages, services):
    path = stage.find(services, SCALE).path
    pages["/s/bob/other"] = pages["/s/bob"]
    hidden = pages["/s/bob"].replace("<button>", "<button hidden>")
    pages["/s/bob"] = hidden + "<a href=/s/bob/other>Scale</a>"
    assert stage.do(services, SCALE, path).outcome == "unable"
    assert stage.writes == []


def test_a_button_that_puts_it_off_is_no_rival(stage):
    buttons = "<button>Send to a colleague</button><button formaction=/draft>Finish later</button>"
    stage.after_change(form(), form(button=buttons), SHARE)
    assert stage.writes == SHARED


def test_a_dialogs_answer_is_not_taken_for_the_button_that_opened_it(stage):
    opener = "<button onclick=\"w.value='WHO';n.innerText='WHO';d.showModal()\">Remove</button>"
    dialog = """<dialog id=d><form method=post action=/remove><input type=hidden name=who id=w>
    <span id=n></span> <button>Remove</button></form></dialog>"""
    old = rows(opener) + dialog
    answer = "<button type=button onclick=form.submit()>"
    new = rows(f"<form onsubmit='return false'>{opener}</form>") + dialog.replace(
        "<button>", answer
    )
    assert stage.after_change(old, new, REMOVE).outcome == "done"
    assert stage.writes == [["/remove", {"who": "bob"}]]


def test_a_page_that_is_drawn_after_its_address_has_changed(stage):
    page = f"""<button onclick="history.pushState(0, '', '/people');
    const later = setInterval(() => {{ clearInterval(later); this.replaceWith(t.content) }}, 400)"
    >People</button><template id=t>{form()}</template><a href=/other>Members</a>"""
    stage.pages["/other"] = "Nothing here"
    surface = stage.do(page, SHARE)
    assert (surface.outcome, stage.writes) == ("done", SHARED)


def test_a_page_for_review_is_added(stage, pages, services):
    path = stage.find(services, SCALE).path
    pages["/s/bob"] = pages["/s/bob"].replace("post", "post action=/check")
    pages["/check"] = lambda request: (
        f"""<h1>Review bob</h1><form method=post action=/s/bob>
    <input type=hidden name=count value={request.form["count"]}>
    <button>Confirm</button> <a href=/>Back</a></form>"""
    )
    stage.do(services, SCALE, path)
    assert stage.writes == SCALED


def test_a_list_that_saved_on_change_gains_a_button(stage):
    def page(onchange, button=""):
        return f"""{SCRIPT}<form method=post action=/state><label>Status <select name=to {onchange}>
        <option>Open<option>Done</select></label>{button}</form>"""

    old, new = page("onchange=this.form.submit()"), page("", "<button>Save changes</button>")
    stage.after_change(old, new, Brief("Set the status to {status}", {"status": "Done"}))
    assert stage.writes == [["/state", {"to": "Done"}]]


def test_a_rows_links_become_a_list_with_a_go_button(stage, pages, services):
    jump = """<form action=/s/WHO><select><option value=''><option value=s>Scale<option value=x>Stop
    </select><button>Go</button></form>"""
    stage.after_change(rows("<a href=/s/WHO>Scale</a>", NAMES), rows(jump, NAMES), SCALE)
    assert stage.writes == SCALED


def test_dates_go_in_turn_and_in_the_pattern_that_is_asked_for(stage):
    def page(attributes):
        fields = (
            f"<label>{n} date <input name={n} {attributes}></label>" for n in ("Start", "End")
        )
        return f"<form method=post action=/off>{''.join(fields)}<button>Submit</button></form>"

    brief = Brief("Request leave from {a} to {b}", {"a": "2031-03-10", "b": "2031-04-02"})
    stage.after_change(page("type=date"), page("placeholder=DD/MM/YYYY"), brief)
    assert stage.writes == [["/off", {"Start": "10/03/2031", "End": "02/04/2031"}]]


@allowing
def test_a_calendar_that_covers_the_button_is_shut(stage):
    days = "".join(f"<span>{day}</span> " for day in range(1, 31))
    page = f"""<form method=post action=/due><label>Due date
    <input name=due onfocus=c.hidden=false onblur=c.hidden=true></label>
    <div id=c hidden style=position:absolute;height:99px;background:white>{days}</div>
    <p><button>Save</button></form>"""
    stage.do(page, Brief("Set the due date to {date}", {"date": "2031-03-10"}))
    assert stage.writes == [["/due", {"due": "2031-03-10"}]]


@allowing
def test_a_list_with_no_roles_is_not_mistaken_for_a_cell_with_the_same_text(stage):
    def page(label):
        entries = "".join(
            f"<div class=ui-select-option onclick=\"send('/role', {{to: '{role}'}})\">{role}</div>"
            for role in ("Clerk", "Manager")
        )
        return f"""{rows("Manager", ("ann", "cy"))}<label for=r>{label}</label>
        <div class='hit ui-select' onclick=l.hidden=false>Clerk
        <input id=r role=combobox readonly style=opacity:0></div>
        <div id=l hidden class=ui-select-dropdown style=position:absolute>{entries}</div>"""

    brief = Brief("Change the role to {role}", {"role": "Manager"})
    stage.after_change(page("Role"), page("Rôle du membre"), brief)
    assert stage.writes == [["/role", {"to": "Manager"}]]


def test_two_instances_of_a_component_are_not_one_field(stage):
    def page(label):
        return f"""{SCRIPT}<x-in label=Search></x-in><x-in id=n label='{label}'></x-in>
        <button onclick="send('/new', {{name: n.shadowRoot.lastChild.value}})">Create</button>
        <script>for (const host of document.querySelectorAll("x-in")) host.attachShadow({{mode: "open"}})
        .innerHTML = `<label for=input>${{host.getAttribute("label")}}</label><input id=input>`</script>"""

    brief = Brief("Create a folder called {name}", {"name": "Legal"})
    assert stage.after_change(page("Name"), page("Folder title"), brief).outcome == "done"
    assert stage.writes == [["/new", {"name": "Legal"}]]


@pytest.mark.parametrize(("told", "typed"), [("<b>bob</b>", "bob"), ("REMOVE", "REMOVE")])
def test_a_confirmation_now_dictates_a_word(stage, told, typed):
    def page(field="", off=""):
        ask = "<button onclick=d.showModal()>Remove</button>"
        return f"""{rows(ask)}<dialog id=d>Are you sure?<form method=post action=/remove/bob>{field}
        <button id=b {off}>Yes, remove</button></form></dialog>"""

    field = f"""<p>Type {told} below.</p>
    <label>Name <input oninput="b.disabled = this.value != '{typed}'"></label>"""
    stage.after_change(page(), page(field, "disabled"), REMOVE)
    assert stage.writes == REMOVED


def test_a_wizards_continue_may_stand_where_save_stood(stage):
    title, town = (f"<label>{n.title()} <input name={n}></label>" for n in ("title", "town"))
    form = "<form method=post action=/fairs {}>{}<button>{}</button></form>".format
    last = f"<input type=hidden name=title value=Spring>{town}<button>Add fair</button>"
    goes_on = f'onsubmit="innerHTML = `{last}`; onsubmit = null; return false"'
    brief = Brief("Add a fair {title} in the town {town}", {"title": "Spring", "town": "York"})
    surface = stage.after_change(
        form("", title + town, "Add fair"), form(goes_on, title, "Continue"), brief
    )
    assert (surface.outcome, stage.writes) == ("done", [["/fairs", dict(brief.values)]])
