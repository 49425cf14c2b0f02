"""One way of taking a value gives way to another."""

import pytest

from testdriver.realize.page.request import payload_of
from testdriver.realize.words.brief import Brief
from tests.kit.realizing import SCRIPT, SHARE, SHARED, form, rows

BOOK = Brief("Book a day off on {date}", {"date": "2031-03-04"})
SCORE = Brief("Set the score of {who} to {score}", {"who": "bob", "score": "7"})
SCORED = [["/scores", {"who": "bob", "score": "7"}]]
SCORE_FORM = """<form method=post action=/scores><input type=hidden name=who value=WHO>
<input name=score aria-label=Score><button>Save</button></form>"""
MONTHS = "January February March April May June July August September October November December"


def options(labels):
    return "".join(f"<option value={at}>{label}" for at, label in enumerate(labels, 1))


def booking(fields):
    return f"<form method=post action=/book>{fields}<button>Book</button></form>"


@pytest.mark.parametrize(
    ("month", "sent"),
    [("<input name=m>", "03"), (f"<select name=m>{options(MONTHS.split())}</select>", "3")],
    ids=["typed", "by name"],
)
def test_a_date_is_given_in_three_parts(stage, month, sent):
    old = booking("<label>Date <input type=date name=date></label>")
    new = booking(f"""<label>Day <input name=d></label><label>Month {month}</label>
    <label>Year <input name=y></label>""")
    stage.after_change(old, new, BOOK)
    assert stage.writes == [["/book", {"d": "04", "m": sent, "y": "2031"}]]


def test_a_box_becomes_one_of_two_tabs(stage):
    def reply(switch):
        return f"""{SCRIPT}<script>let internal = 0</script>{switch}<label>Text <textarea></textarea></label>
        <button onclick="send('/notes', {{text: $('textarea').value, internal}})">Add</button>"""

    def shown(page):
        page.get_by_label("Internal note").check()
        page.get_by_label("Text").fill("Called them")
        page.get_by_role("button").click()

    brief = Brief("Add the note {text}", {"text": "Called them"})
    box = "<label><input type=checkbox onchange='internal = 1'> Internal note</label>"
    tabs = """<div role=tablist><button role=tab id=a aria-selected=true>Public reply</button>
    <button role=tab aria-selected=false onclick="internal = 1; a.ariaSelected = false;
    this.ariaSelected = true">Internal note</button></div>"""
    stage.do(reply(tabs), brief, stage.show(reply(box), brief, shown).path)
    assert stage.writes == [["/notes", {"text": "Called them", "internal": "1"}]]


def test_a_list_becomes_a_row_of_buttons(stage):
    brief = Brief("Set the status to {status}", {"status": "Pending"})
    states = ("New", "Pending", "Solved")
    old = f"""<form method=post action=/status><label>Status <select name=status>
    <option>{"<option>".join(states)}</select></label><button>Save</button></form>"""
    pills = "".join(f"<button name=status value={each}>{each}</button>" for each in states)
    stage.after_change(old, f"<form method=post action=/status>{pills}</form>", brief)
    assert stage.writes == [["/status", {"status": "Pending"}]]


def test_a_level_becomes_radios_in_each_row(stage):
    brief = Brief("Change {who}'s role to {level}", {"who": "bob", "level": "editor"})
    change = "onchange=\"send('/role', {who: 'WHO', level: this.value})\""
    old = rows(f"<select aria-label=Role {change}><option>viewer<option>editor</select>")
    radios = "".join(
        f"<label><input type=radio name=WHO value={level} {change}>{level}</label>"
        for level in ("viewer", "editor")
    )
    stage.after_change(old, rows(radios), brief)
    assert stage.writes == [["/role", {"who": "bob", "level": "editor"}]]


def test_a_field_saves_itself_when_it_is_left(stage):
    field = "<input aria-label=Score onblur=\"send('/scores', {who: 'WHO', score: this.value})\">"
    stage.after_change(rows(SCORE_FORM), rows(field), SCORE)
    assert stage.writes == SCORED


def test_one_button_saves_all_rows(stage):
    field = "<input aria-label=Score oninput=\"changed = {who: 'WHO', score: this.value}\">"
    button = "<button onclick=\"send('/scores', changed)\">Save all</button>"
    stage.after_change(rows(SCORE_FORM), rows(field) + button, SCORE)
    assert stage.writes == SCORED


def test_a_value_that_a_later_field_empties_is_given_again(stage):
    level = """<label>Permission <select name=level onchange="this.form.who.value = ''">
    <option value=write>Write<option value=read>Read</select></label>"""
    stage.do(form(level=level), SHARE)
    assert stage.writes == SHARED


def test_a_review_page_gains_a_box_that_must_be_ticked(stage, pages):
    def review(request):
        given = (f"<input type=hidden name={k} value={v}>" for k, v in request.args.items())
        return f"""<h1>Check your answers</h1><form method=post action=/share>{"".join(given)}
        <label><input type=checkbox required> These details are correct</label>
        <button>Share</button></form>"""

    pages["/review"] = review
    new = form(button="<button>Continue</button>").replace(
        "post action=/share", "get action=/review"
    )
    stage.after_change(form(), new, SHARE)
    assert stage.writes == SHARED


def test_a_mutation_is_known_by_its_name():
    body = b'{"query": "mutation Go($id: ID!) { done: revokeAccess(id: $id) { ok } }"}'
    assert ("mutation", "revokeAccess") in payload_of("http://app/graphql", body)


def test_a_button_that_says_edit_is_not_the_level_of_that_name(stage):
    brief = Brief("Share with {who} with {level} permission", {"who": "bob", "level": "edit"})
    levels = "<label>Permission <select name=level><option>view<option>edit</select></label>"
    first = stage.do(form(level=levels), brief)
    commands = "<button type=button onclick='this.after(1)'>Edit</button>"
    commands += "<button type=button>Print</button>"
    stage.do(form(level=commands), brief, first.path)
    assert stage.writes == []


def test_a_date_and_a_time_may_become_one_field(stage):
    brief = Brief("Book a slot on {date} at {time}", {"date": "2031-03-04", "time": "09:30"})
    two = "".join(f"<label>{n} <input type={n} name={n}></label>" for n in ("date", "time"))
    one = booking("<label>Starts <input type=datetime-local name=at></label>")
    path = stage.after_change(booking(two), one, brief).path
    assert stage.writes == [["/book", {"at": "2031-03-04T09:30"}]]
    stage.do(one, Brief(brief.goal, {"date": "2031-05-06", "time": "10:00"}), path)
    assert stage.writes == [["/book", {"at": "2031-05-06T10:00"}]]
