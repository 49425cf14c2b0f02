"""Things whose names are nearly the one that is meant, and values that only look like rows."""

from testdriver.realize.words.brief import Brief
from tests.kit.realizing import REVOKED, SCRIPT, post, rows

CLOSE = Brief("Close the ticket {title}", {"title": "Printer jam"}, "/t")
TICKETS = {1: "Printer jam (second floor)", 2: "Lost badge", 3: "Slow mail", 4: "Printer jam"}
ASSIGN = Brief("Assign the ticket {title} to {who}", {"title": "Lost badge", "who": "bob"})


def listing(*numbers, more=""):
    lines = (f"<tr><td><a href=/t/{number}>{TICKETS[number]}</a><td>Open" for number in numbers)
    return f"<table><tr><th>Subject<th>State{''.join(lines)}</table>{more}"


def closing_path(stage, pages):
    for number, title in TICKETS.items():
        pages[f"/t/{number}"] = f"<h1>{title}</h1>" + post(
            f"/t/{number}/close", "Close ticket", "x"
        )
    pages["/t"] = listing(*TICKETS)
    return stage.find("", CLOSE).path


def test_a_longer_name_does_not_stand_in_for_a_thing_that_is_now_on_a_later_page(stage, pages):
    path = closing_path(stage, pages)
    pages["/t"] = listing(1, 2, more="<a href=/second>Next</a>")
    pages["/second"] = listing(3, 2, more="<a href=/third>Next</a>")
    pages["/third"] = listing(4, 3)
    stage.do("", CLOSE, path)
    assert stage.writes == [["/t/4/close", {"who": "x"}]]


def test_a_longer_name_does_not_stand_in_for_a_thing_that_has_gone(stage, pages):
    path = closing_path(stage, pages)
    pages["/t"] = listing(1, 2, 3)
    assert stage.do("", CLOSE, path).outcome == "unable"
    assert stage.writes == []


def test_a_surname_may_come_first(stage):
    brief = Brief("Revoke {who}'s access", {"who": "Bob Stone"})
    people = {"Stone, Ann": "ann", "Stone, Bob": "bob", "Stoner, Bob": "bob2"}
    lines = (f"<tr><td>{name}<td>{post('/revoke', 'Revoke', id)}" for name, id in people.items())
    stage.do(f"<table><tr><th>Person<th>{''.join(lines)}</table>", brief)
    assert stage.writes == REVOKED


def test_whoever_is_given_a_thing_does_not_say_which_row_is_meant(stage, pages):
    choice = "<label>Assignee <select name=to><option>ann<option>bob</select></label>"
    for number, title in TICKETS.items():
        pages[f"/t/{number}"] = f"<h1>{title}</h1><form method=post>{choice}<button>Assign</button>"
    lines = (
        f"<tr><td>{TICKETS[number]}<td>{who}<td><a href=/t/{number}>Open</a>"
        for number, who in ((3, "bob"), (2, "ann"), (4, "bob"))
    )
    stage.do(f"<table><tr><th>Subject<th>Assignee<th>{''.join(lines)}</table>", ASSIGN)
    assert stage.writes == [["/t/2", {"to": "bob"}]]


def test_a_form_in_each_row_is_not_filled_for_a_thing_that_is_on_another_page(stage, pages):
    brief = Brief("Set the score of {who} to {score}", {"who": "bob", "score": "7"})
    cell = """<form method=post action=/scores/WHO>
    <input name=score aria-label=Score><button>Save</button></form>"""
    pages["/second"] = rows(cell, ("bob", "dan"))
    first = rows(cell, ("ann", "cy")) + "<a href=/second>Next</a>"
    stage.after_change(rows(cell, ("ann", "bob", "cy")), first, brief)
    assert stage.writes == [["/scores/bob", {"score": "7"}]]


def test_a_level_that_is_sent_as_another_is_held_back(stage):
    brief = Brief("Give {who} {level} access", {"who": "bob", "level": "read"})
    old = f"""{SCRIPT}<form method=post action=/share><label>Person <input name=who></label>
    <label>Access <select name=level><option>write<option>read</select></label><button>Give</button>"""
    new = old.replace("<option>read", "<option value=write>Can view").replace("Give", "Grant")
    stage.after_change(old, new, brief)
    assert stage.writes == []
