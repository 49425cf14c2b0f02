"""Rules 3 and 4, beside a second route: a control that is switched off or turned has not gone."""

import pytest

from testdriver.realize.words import lexicon
from testdriver.realize.words.brief import Brief
from tests.kit.realizing import SCRIPT, post

PEOPLE = {1: "Ann Lee", 2: "Bob Stone", 3: "Cy Young"}
DELEGATED = """<script>addEventListener("click", ({target}) =>
target.dataset.to && send(target.dataset.to, {}))</script>"""


def ward(pages, label, control):
    """Each patient's own page can do what the row can."""
    lines = ""
    for number, name in PEOPLE.items():
        pages[f"/p/{number}"] = f"<h1>{name}</h1>{post(f'/p/{number}/act', label)}"
        lines += f"<tr><td><a href=/p/{number}>{name}</a><td>{control.replace('ID', str(number))}"
    return f"{SCRIPT}{DELEGATED}<table><tr><th>Patient<th></tr>{lines}</table>"


def pressable(label):
    return f"<span class=hit data-to=/p/ID/act>{label}</span>"


def follow(stage, pages, goal, label, control):
    brief = Brief(goal, {"who": "Bob Stone"})
    old = ward(pages, label, pressable(label))
    shown = stage.show(old, brief, lambda page: page.get_by_text(label).nth(1).click())
    return stage.do(ward(pages, label, control), brief, shown.path)


@pytest.mark.parametrize(
    ("control", "why"),
    [
        ("<span style=cursor:not-allowed>Check in</span>", "disabled"),
        ("<span class=disabled>Check in</span>", "disabled"),
        ("<a>Check in</a>", "dead"),
        ("<span>Check in</span>", "dead"),
        ("Check in", "dead"),
    ],
)
def test_a_control_that_is_drawn_as_text_is_reported(stage, pages, control, why):
    surface = follow(stage, pages, "Check in {who}", "Check in", control)
    assert stage.writes == []
    assert why in surface.problem or surface.path.moves[-1].inert


def test_a_control_that_has_gone_leaves_the_other_route(stage, pages):
    assert follow(stage, pages, "Check in {who}", "Check in", "Waiting").outcome == "done"
    assert [path for path, _ in stage.writes] == ["/p/2/act"]


@pytest.mark.parametrize(
    ("goal", "old", "new"),
    [
        ("Check in {who}", "Check in", "Check out"),
        ("Mark {who} as paid", "Mark paid", "Mark unpaid"),
        ("Mark {who} as present", "Present", "Absent"),
        ("Admit {who}", "Admit", "Discharge"),
        ("Approve {who}", "Approve", "Reject"),
    ],
)
def test_a_label_that_says_the_opposite_is_doubted(stage, pages, goal, old, new):
    assert follow(stage, pages, goal, old, pressable(new)).outcome == "doubted"
    assert stage.writes == []


@pytest.mark.parametrize(
    ("new", "old"), [("Call off booking", "Cancel"), ("Open", "Open"), ("Undo", "Do")]
)
def test_not_every_word_or_prefix_makes_an_opposite(new, old):
    assert not lexicon.is_contrary(new, old)


@pytest.mark.parametrize(
    ("attributes", "is_sent"),
    [
        ("onclick=location='/new'", True),
        ("", False),
        ("disabled", False),
        ("onclick=location='/new' style=opacity:0", False),
        ("onclick=location='/gone'", False),
    ],
)
def test_a_translated_opener_has_to_work_too(stage, pages, attributes, is_sent):
    pages["/rota"] = "<h1>Rota</h1><a href=/new>New shift</a>"
    pages["/new"] = "<form method=post><label>Title <input name=title></label><button>Save</button>"
    page = "<nav><a href=/rota>Rota</a></nav><div><button {}>{}</button></div>"
    old = page.format("onclick=location='/new'", "New shift")
    brief = Brief("Create a shift {title}", {"title": "Night"})
    stage.after_change(old, page.format(attributes, "Uusi vuoro"), brief)
    assert stage.writes == [["/new", {"title": "Night"}]] * is_sent
