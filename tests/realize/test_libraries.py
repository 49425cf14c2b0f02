"""Habits of component libraries that mislead a recorder or a reader."""

import pytest

from testdriver.realize.words.brief import Brief
from tests.kit.realizing import REVOKE, REVOKED, SCRIPT, allowing, post, rows

LEND = Brief("Lend the drill to {who}", {"who": "Bob"})
LENT = [["/lend", {"who": "Bob"}]]
FIELDS = {
    "hidden": "<input id=who role=combobox readonly style='opacity:0;position:absolute;width:9px'>",
    "buried": "<input id=who role=combobox inputmode=none style='pointer-events:none'>",
}


def dropdown(field):
    options = "".join(f"<div role=option>{name}</div>" for name in ("Ann", "Bob"))
    return f"""{SCRIPT}<label for=who>Person</label>
    <div class=hit style="width:200px" onclick="list.hidden = !list.hidden">
    <div>{field}</div><span id=shown>Select</span></div>
    <div role=listbox id=list hidden
    onclick="shown.textContent = event.target.textContent; this.hidden = true">{options}</div>
    <button onclick="send('/lend', {{who: shown.textContent}})">Lend</button>"""


def lend_by_the_label(page):
    page.get_by_text("Person").click()
    page.get_by_role("option", name="Bob").click()
    page.get_by_role("button", name="Lend").click()


@pytest.mark.parametrize("field", FIELDS)
def test_a_dropdown_shown_by_its_label_is_replayed_by_its_box(stage, field):
    html = dropdown(FIELDS[field])
    path = stage.show(html, LEND, lend_by_the_label).path
    assert len(path.moves) == 3
    surface = stage.do(html, LEND, path, capture=True)
    assert (surface.path.key, stage.writes) == (path.key, LENT)
    stage.play(html, LEND, surface)
    assert stage.writes == LENT


def test_a_dropdown_whose_box_cannot_be_seen_is_reported(stage):
    html = dropdown(FIELDS["hidden"])
    path = stage.show(html, LEND, lend_by_the_label).path
    unseen = html.replace("width:200px", "width:200px;opacity:0")
    assert stage.do(unseen, LEND, path).outcome == "unable"
    assert stage.writes == []


def asking(role):
    ask = """who = 'WHO'; bubble.hidden = false;
    bubble.animate([{opacity: 0}, {opacity: 0, offset: 0.9}, {opacity: 1}], 700)"""
    return f"""{rows(f'<button onclick="{ask}">Revoke</button>')}<div id=bubble {role} hidden>
    <button>Cancel</button><button onclick="send('/revoke', {{who}})">Revoke</button></div>"""


def revoke_and_confirm(page):
    page.get_by_role("row", name="bob Revoke").get_by_role("button").click()
    page.locator("#bubble").get_by_role("button", name="Revoke").click()


def test_a_question_that_is_answered_while_it_fades_in_is_a_confirmation(stage):
    path = stage.show(asking("role=tooltip"), REVOKE, revoke_and_confirm).path
    assert path.safeguards == ("confirmation",)
    assert stage.do(asking("role=tooltip"), REVOKE, path).outcome == "done"
    assert stage.writes == REVOKED


def test_a_second_press_that_was_not_taken_for_a_confirmation_may_not_be_lost(stage):
    path = stage.show(asking(""), REVOKE, revoke_and_confirm).path
    moves = tuple(move.model_copy(update={"safeguard": None}) for move in path.moves)
    surface = stage.do(
        rows(post("/revoke", "Revoke")), REVOKE, path.model_copy(update={"moves": moves})
    )
    assert "now acts at once" in surface.problem


def test_a_field_that_shows_only_its_drawn_box_until_it_has_the_focus(stage):
    box = """<style>input{opacity:0}input:focus{opacity:1}</style>
    <div style='border:1px solid'>Person <input aria-label=Person></div>"""
    page = f"""{SCRIPT}<x-field id=who><template shadowrootmode=open>{box}</template></x-field>
    <button onclick="send('/lend', {{who: who.shadowRoot.querySelector('input').value}})">Lend"""
    path = stage.find(page, LEND).path
    assert stage.writes == LENT
    for unseen in (page.replace("id=who", "id=who style=opacity:0"), page.replace(":focus", " x")):
        assert stage.do(unseen, LEND, path).outcome == "unable"
        assert stage.writes == []


def test_a_field_goes_by_its_label_and_not_by_its_instructions(stage):
    advice = "aria-label='Use the arrow keys'"
    fields = f"<label>Person <input name=a {advice}></label><label>Note <input name=b></label>"
    stage.do(f"<form method=post action=/lend>{fields}<button>Lend</button></form>", LEND)
    assert stage.writes == [["/lend", {"a": "Bob", "b": ""}]]


def test_a_list_may_be_hidden_inside_the_box_that_stands_for_it(stage):
    native = "<select id=who aria-label=Person HIDDEN><option>Ann<option>Bob</select>"
    lend = "<button onclick=\"send('/lend', {who: who.value})\">Lend</button>"
    options = "".join(f"<div role=option>{name}</div>" for name in ("Ann", "Bob"))
    drawn = f"""<div role=combobox aria-haspopup=true onclick="list.hidden = !list.hidden"><div>
    {native.replace("HIDDEN", "hidden")}<div>Choose</div></div><div role=listbox id=list hidden
    onclick="who.value = event.target.textContent">{options}</div></div>"""
    stage.after_change(f"{SCRIPT}{native.replace('HIDDEN', '')}{lend}", SCRIPT + drawn + lend, LEND)
    assert stage.writes == LENT


def test_a_fade_inside_a_component_is_waited_for(stage):
    page = """<x-field></x-field><script>
    const root = document.querySelector("x-field").attachShadow({mode: "open"});
    root.innerHTML = "<button>Lend</button><button>Return</button>";
    root.firstChild.animate([{opacity: 0}, {opacity: 0, offset: 0.9}, {opacity: 1}], 900)</script>"""

    def states(session):
        session.tab.open(session.site.url("/"))
        return [control.state for control in session.tab.look(100, []).controls]

    assert stage.act(page, states) == ["", ""]


def test_a_list_that_opens_only_for_keys_is_not_dead(stage):
    rest = f"""<div role=listbox id=list hidden onclick="chosen = event.target.textContent; hidden = 1">
    <div role=option>Ann</div><div role=option>Bob</div></div>
    <button onclick="send('/lend', {{who: chosen}})">Lend</button>{SCRIPT}"""
    old = f"<div role=combobox aria-label=Person onclick='list.hidden = false'>Choose</div>{rest}"
    new = f"<input aria-haspopup=listbox aria-label=Person oninput='window.list.hidden = 0'>{rest}"
    stage.after_change(old, new, LEND)
    assert stage.writes == LENT


@allowing
def test_a_dropdown_is_not_named_after_the_value_that_it_shows(stage):
    box = "<div id=v role=combobox aria-labelledby='caption v' onclick='list.hidden = 0'>Ann</div>"
    page = f"""{SCRIPT}<p id=caption>Person</p>{box}<div role=listbox id=list hidden>
    <div role=option onclick="send('/lend', {{who: 'Bob'}})">Bob</div></div>"""
    assert stage.do(page, LEND).path.moves[0].target.name == "Person"


def test_a_page_whose_class_speaks_of_toasts_is_no_notice(stage):
    people = ("Ann", "bob", "Carol", "Dave", "Erin")
    stage.pages["/revoke"] = lambda request: (
        f"<main class=has-toast>{rows(people=people[2:])}</main>"
    )
    page = stage.showing(rows(people=people), REVOKE)[1].end
    assert "Carol" in page.text and not page.notices and not page.flaws


def test_a_dropdown_that_shows_an_argument_does_not_make_rows_of_its_neighbours(stage):
    def drawn(label, *values):
        choose = f"{label}.ariaLabel = {label}.textContent = {label}Value.value = textContent; parentNode.hidden = 1"
        options = "".join(f'<div role=option onclick="{choose}">{v}</div>' for v in values)
        box = f"""<div><span>{label}</span><span id={label} role=combobox aria-haspopup=true
        onclick="StudyList.hidden = SiteList.hidden = 1; {label}List.hidden = 0">Choose</span>
        <input type=hidden id={label}Value name={label}></div>"""
        return box, f"<div role=listbox id={label}List hidden>{options}</div>"

    boxes, lists = zip(drawn("Study", "Soil", "Rain"), drawn("Site", "York", "Hull"), strict=True)
    fields = f"<label>Title <input name=title></label>{''.join(boxes)}"
    page = f"<form method=post action=/new>{fields}<button>Create</button></form>{''.join(lists)}"
    values = {"title": "S1", "study": "Rain", "site": "Hull"}
    native = """<form method=post action=/new><label>Title <input name=title></label>
    <label>Study <select name=Study><option>Soil<option>Rain</select></label>
    <label>Site <select name=Site><option>York<option>Hull</select></label><button>Create</button>"""
    brief = Brief("Register the sample {title} in the study {study} at {site}", values)
    stage.after_change(native, page, brief)
    assert stage.writes == [["/new", {"title": "S1", "Study": "Rain", "Site": "Hull"}]]
