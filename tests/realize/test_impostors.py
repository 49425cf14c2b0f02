"""A repair that works can still be wrong: by another control's name, or on another record."""

import pytest

from testdriver.realize.words.brief import Brief
from tests.kit.realizing import SCRIPT, post, rows

CANCEL = Brief("Cancel {who}'s visit, giving {reason}", {"who": "bob", "reason": "Ill"})
CANCELLED = [["/cancel", {"who": "bob", "reason": "Ill"}]]
DELETE = Brief("Delete the plan {plan}", {"plan": "Spring"})


def visits(cancel="Cancel", absent="No-show", *, cards=False):
    ask = f"<button onclick=\"who.value='WHO';d.showModal()\">{cancel}</button>"
    buttons = ask + post("/absent", absent)
    listing = rows(buttons)
    if cards:
        each = f"<article><small>Visit</small><h3>WHO</h3>{buttons}</article>"
        listing = SCRIPT + "".join(each.replace("WHO", who) for who in ("ann", "bob", "cy"))
    return f"""{listing}<dialog id=d><form method=post action=/cancel>
    <input type=hidden id=who name=who><label>Reason <input name=reason></label>
    <button>Cancel visit</button></form></dialog>"""


@pytest.mark.parametrize("labels", [("Cancel", "No-show"), ("Call off", "Did not attend")])
def test_labels_that_changed_places_are_doubted_on_a_new_layout_too(stage, labels):
    path = stage.find(visits(), CANCEL).path
    assert stage.do(visits(*labels, cards=True), CANCEL, path).outcome == "done"
    assert stage.writes == CANCELLED
    assert stage.do(visits(*reversed(labels), cards=True), CANCEL, path).outcome != "done"


def test_a_control_that_took_its_neighbours_name_is_doubted(stage):
    surface = stage.after_change(visits(), visits("No-show", "Arrived", cards=True), CANCEL)
    assert surface.outcome != "done"


def test_links_that_changed_names_are_doubted(stage, pages):
    pages["/a"], pages["/b"] = visits(), "<h1>Reports</h1>"
    links = "<nav><a href=/a>{}</a> <a href=/b>{}</a></nav>"
    old, new = links.format("Visits", "Figures"), links.format("Figures", "Visits")
    assert stage.after_change(old, new, CANCEL).outcome == "doubted"


@pytest.fixture
def plans(pages):
    names = {1: "Autumn", 2: "Spring Extra", 3: "Spring"}
    for number, name in names.items():
        pages[f"/plans/{number}"] = f"""<section><h1>{name}</h1>
        <form method=post action=/plans/{number}/delete><button>Delete</button></form></section>"""
    return names


def test_a_tall_button_goes_by_its_headline(stage, plans):
    old = "".join(f"<p><a href=/plans/{n}>{name}</a>" for n, name in plans.items())
    card = """<button style=display:block;height:80px onclick="location='/plans/{}'">
    <div>{}</div><div>Twelve tasks</div></button>"""
    stage.after_change(old, "".join(card.format(*plan) for plan in plans.items()), DELETE)
    assert stage.writes == [["/plans/3/delete", {}]]


def test_a_remembered_choice_does_not_say_whose_form_it_is_on(stage, pages):
    for number, name in (1, "Pottery"), (2, "Statistics"):
        pages[f"/join/{number}"] = f"""<form method=post><ul><li>{name}
        <label><input type=radio name=at value=late>Evening</label></ul><button>Enrol</button></form>"""
    brief = Brief("Enrol in {course} for the {at}", {"course": "Statistics", "at": "Evening"})
    table = "<table><tr><th>Course<th></tr><tr><td>Pottery<td><a href=/join/1>Enrol</a>"
    old = f"{table}<tr><td>Statistics<td><a href=/join/2>Enrol</a></table>"
    assert stage.after_change(old, table, brief).outcome == "unable"
    assert stage.writes == []


def test_a_longer_name_does_not_stand_in_for_a_row_on_the_next_page(stage, pages):
    def listing(*plans):
        delete = "<form method=post action=/plans/{}/delete><button>Delete</button></form>"
        lines = (f"<tr><td>{name}<td>{delete.format(number)}" for number, name in plans)
        return f"<table><tr><th>Plan<th></tr>{''.join(lines)}</table>"

    first = (1, "Autumn"), (2, "Spring Extra")
    pages["/2"] = listing((3, "Spring"), (4, "Winter"))
    paged = f"{listing(*first)}<a href=/2>Next</a>"
    stage.after_change(listing(*first, (3, "Spring")), paged, DELETE)
    assert stage.writes == [["/plans/3/delete", {}]]


def test_a_word_with_two_meanings_does_not_unshare_in_place_of_deleting(stage):
    def page(path, label):
        return f"<form method=post action={path}><button>{label}</button></form>"

    old = "<h1>Spring</h1>" + page("/plans/3/bin", "Delete")
    menu = "<h1>Spring</h1><button onclick=d.showModal()>More</button><dialog id=d>{}</dialog>"
    new = menu.format(page("/plans/3/grants/ben", "Verwijderen"))
    assert stage.after_change(old, new, DELETE).outcome == "unable"
    assert stage.writes == []


def test_openers_that_say_nothing_of_the_goal_may_not_change_places_either(stage):
    def page(opener, other):
        buttons = f"<button onclick=\"who.value='WHO';d.showModal()\">{opener}</button>"
        return f"""{rows(buttons + post("/clean", other))}<dialog id=d><form method=post action=/book>
        <input type=hidden id=who name=who><label>Purpose <input name=for></label>
        <button>Submit</button></form></dialog>"""

    brief = Brief("Request {van} with the purpose {purpose}", {"van": "bob", "purpose": "Fair"})
    old, new = page("Book", "Request cleaning"), page("Request cleaning", "Book")
    assert stage.after_change(old, f"<section>{new}</section>", brief).outcome != "done"


@pytest.mark.parametrize(
    ("label", "outcome"), [("Call off", "done"), ("Confirm visit", "doubted"), ("Edit", "doubted")]
)
def test_a_harmless_label_may_not_stand_for_a_harmful_one(stage, label, outcome):
    def page(label):
        ask = f"<button onclick=\"who.value='WHO';d.showModal()\">{label}</button>"
        return f"""{rows(ask)}<dialog id=d>Are you sure?<form method=post action=/cancel>
        <input type=hidden id=who name=who><button>Yes, cancel it</button></form></dialog>"""

    brief = Brief("Cancel {who}'s visit", {"who": "bob"})
    assert stage.after_change(page("Cancel visit"), page(label), brief).outcome == outcome


def test_a_name_that_became_a_button_is_no_way_around_a_covered_one(stage):
    def page(name, mask=""):
        opens = "onclick=\"who.value='WHO';d.showModal()\""
        line = f"""<tr><td>{name.format(opens)}<td>Staff<td style=position:relative>
        <button {opens}>Edit</button>{mask}"""
        table = "".join(line.replace("WHO", who) for who in ("ann", "bob"))
        return f"""<table>{table}</table><dialog id=d><form method=post action=/phone>
        <input type=hidden id=who name=who><label>Phone <input name=to></label>
        <button>Save</button></form></dialog>"""

    brief = Brief("Change {who}'s phone to {phone}", {"who": "bob", "phone": "555"})
    path, button = stage.find(page("WHO"), brief).path, "<button {}>WHO</button>"
    assert stage.do(page(button), brief, path).rung == "replay"
    surface = stage.do(page(button, "<div style=position:absolute;inset:0></div>"), brief, path)
    assert "covered" in surface.problem
    assert stage.writes == []


def test_a_form_like_the_old_one_may_be_for_another_decision(stage):
    def page(label, path, button):
        ask = f"<button onclick=\"who.value='WHO';d.showModal()\">{label}</button>"
        return f"""{rows(ask)}<dialog id=d><form method=post action={path}>
        <input type=hidden id=who name=who><label>Reason <input name=reason></label>
        <button>{button}</button></form></dialog>"""

    brief = Brief("Reject {who}, giving {reason}", {"who": "bob", "reason": "Late"})
    old, new = page("Reject", "/reject", "Send"), page("Bounce", "/bounce", "Send")
    assert stage.after_change(old, new, brief).outcome == "unable"
    assert stage.writes == []
