"""Which row is meant: decorations that are no name, twins, and rows that change their shape."""

import pytest

from testdriver.realize.words.brief import Brief
from tests.kit.realizing import REVOKE, REVOKED, SCRIPT, post, rows

PEOPLE = {"ann": "Ann Lee", "bob": "Bob Marsh", "cy": "Cy Dunn"}


def members(before):
    lines = (
        f"<li>{before(name)} <span>{name}</span> {post('/remove', 'Remove', who)}"
        for who, name in PEOPLE.items()
    )
    return f"<ul>{''.join(lines)}</ul>"


def avatar(name):
    return "<span>" + "".join(f"<b>{word[0]}</b>" for word in name.split()) + "</span>"


def tick(name):
    return f"<button>{'✓' if name == 'Bob Marsh' else '○'}</button>"


@pytest.mark.parametrize("before", [avatar, tick])
def test_what_decorates_a_row_is_not_its_name(stage, before):
    def anchors(session):
        session.tab.open(stage.pages.url)
        return [c.anchor for c in session.tab.read().controls if c.name == "Remove"]

    assert stage.act(members(before), anchors) == list(PEOPLE.values())


def test_a_renamed_command_goes_to_the_row_with_the_very_name(stage):
    files = ("Plan copy", "Plan", "Budget")
    old, new = (rows(post("/delete", label, "'WHO'"), files) for label in ("Delete", "Remove"))
    assert stage.after_change(old, new, Brief("Delete {doc}", {"doc": "Plan"})).rung == "relocate"
    assert stage.writes == [["/delete", {"who": "Plan"}]]


def absences(days, label="Excuse"):
    lines = (
        f"<tr><td>{who}<td>{day}<td>{post(f'/excuse/{day[-2:]}', label, who)}" for who, day in days
    )
    return f"<table><tr><th>Pupil<th>Day<th>{''.join(lines)}</table>"


@pytest.mark.parametrize("label", ["Excuse", "Mark excused"])
def test_a_property_tells_apart_the_rows_of_one_person(stage, label):
    days = [("ann", "2031-03-14"), ("bob", "2031-03-12"), ("bob", "2031-03-14")]
    brief = Brief("Excuse the absence of {who} on {date}", {"who": "bob", "date": "2031-03-14"})
    stage.after_change(absences(days), absences(days[::-1], label), brief)
    assert stage.writes == [["/excuse/14", {"who": "bob"}]]


ROLES = "<option>Viewer<option>Editor"
INVITE = Brief("Invite {who} with the role {role}", {"who": "dan", "role": "Editor"})


def inviting(role, people):
    own = f"""<select aria-label='Role for WHO' onchange="send('/role', {{who: 'WHO'}})">{ROLES}"""
    fields = f"<label>Person <input name=who></label>{role}<button>Invite</button>"
    return rows(f"{own}</select>", people) + f"<form method=post action=/invite>{fields}</form>"


@pytest.mark.parametrize("people", [("ann",), ("ann", "cy")])
def test_the_list_in_anothers_row_does_not_stand_in_for_a_forms_field(stage, people):
    listed = f"<label>Role <select name=role>{ROLES}</select></label>"
    radios = "".join(
        f"<label><input type=radio name=role value={role}>{role}</label>"
        for role in ("Viewer", "Editor")
    )
    stage.after_change(inviting(listed, people), inviting(radios, people), INVITE)
    assert stage.writes == [["/invite", {"who": "dan", "role": "Editor"}]]


def test_a_row_that_is_edited_in_place(stage, pages):
    pages["/edit/bob"] = """<form method=post action=/rename/bob>
    <label>Name <input name=to value=bob></label><button>Save</button></form>"""
    in_place = """<script>function edit(button, who) {
      button.closest('tr').cells[0].innerHTML = `<input aria-label=Name value=${who}>`;
      document.querySelectorAll('td button').forEach((other) => other.disabled = true);
      button.outerHTML = `<button onclick="send('/rename/${who}', {to: $('input').value})">Save</button>`;
    }</script>"""
    old = rows("Folder<td>2 files<td><a href=/edit/WHO>Rename</a>")
    new = (
        rows("""Folder<td>2 files<td><button onclick="edit(this, 'WHO')">Rename</button>""")
        + in_place
    )
    stage.after_change(old, new, Brief("Rename {who} to {name}", {"who": "bob", "name": "rob"}))
    assert stage.writes == [["/rename/bob", {"to": "rob"}]]


def selecting(boxes):
    return f"{SCRIPT}<form method=post action=/archive>{boxes}<button>Archive</button></form>"


def test_the_id_in_a_rows_box_is_not_a_number_that_was_asked_for(stage):
    lines = (
        f"<tr><td><input type=checkbox name=id value={number}><td>{item}"
        for number, item in enumerate(["Bolt", "Nut", "Pin"], 1)
    )
    page = f"""<form method=post action=/order><table>{"".join(lines)}</table>
    <label>How many <input name=n type=number></label><button>Order</button></form>"""
    stage.do(page, Brief("Order {quantity} of {item}", {"quantity": "3", "item": "Nut"}))
    assert stage.writes == [["/order", {"id": "2", "n": "3"}]]


def test_one_box_selects_a_row_that_two_arguments_name(stage):
    def table(cell):
        lines = (
            f"<tr><td>{cell.replace('ID', str(n))}<td>{who}<td>{title}"
            for n, (who, title) in enumerate([("ann", "Maps"), ("bob", "Bees"), ("cy", "Tides")])
        )
        return f"<table><tr><th><th>Pupil<th>Essay{''.join(lines)}</table>"

    old = table(
        "<form method=post action=/archive><button name=id value=ID>Archive</button></form>"
    )
    new = selecting(table("<input type=checkbox name=id value=ID>"))
    brief = Brief("Archive the essay {title} of {who}", {"title": "Bees", "who": "bob"})
    stage.after_change(old, new, brief)
    assert stage.writes == [["/archive", {"id": "1"}]]


BUTTON = """<button onclick="send('/revoke', {who: 'WHO'})">Revoke</button>"""
GRID = "<div style='display:grid;grid-template-columns:1fr 1fr 1fr'>{}</div>"


def for_each(line):
    people = enumerate(("bobby", "bob", "carol"), 2)
    return "".join(line.replace("WHO", who).replace("NTH", str(nth)) for nth, who in people)


def pinned(*columns):
    row = "<div role=row aria-rowindex=NTH style=height:30px><div role=gridcell>{}</div></div>"
    groups = (f"<div role=rowgroup>{for_each(row.format(cell))}</div>" for cell in columns)
    return f"<div role=grid style=display:flex>{''.join(groups)}</div>"


LOOSE = {
    "cells of a grid": GRID.format(for_each(f"<div>WHO</div><div>read</div><div>{BUTTON}</div>")),
    "a button as a cell": GRID.format(for_each(f"<div>WHO</div><div>read</div>{BUTTON}")),
    "terms": f"<dl>{for_each(f'<dt>WHO<dd>read {BUTTON}')}</dl>",
    "pinned columns": pinned("WHO", "read", BUTTON),
}


@pytest.mark.parametrize("layout", LOOSE)
def test_a_row_that_has_no_element_of_its_own(stage, layout):
    path = stage.after_change(rows(), SCRIPT + LOOSE[layout], REVOKE).path
    assert stage.writes == REVOKED
    without_bob = SCRIPT + LOOSE[layout].replace(">bob<", ">dan<")
    assert stage.do(without_bob, REVOKE, path).outcome == "unable"
    assert stage.writes == []


MENTIONS = {
    "a later column": "<table><tr><th>Person<th>Invited by<th><tr><td>ann<td>bob<td>{}</table>",
    "the first column": "<table><tr><th>Invited by<th>Person<th><tr><td>bob<td>ann<td>{}</table>",
    "a remark": "<ul><li>ann <small>added by <b>bob</b></small> {}</ul>",
    "an outer row": "<ul><li>bob<ul><li>ann {}</ul></ul>",
}


@pytest.mark.parametrize("where", MENTIONS)
def test_a_row_that_only_mentions_the_person_is_left_alone(stage, where):
    page = SCRIPT + MENTIONS[where].format(BUTTON.replace("WHO", "ann"))
    assert stage.after_change(rows(), page, REVOKE).outcome == "unable"
    assert stage.writes == []
