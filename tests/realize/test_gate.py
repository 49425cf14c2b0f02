"""The gate's table, and wrong writes that it must hold."""

import pytest

from testdriver.realize.browser.session import Session
from testdriver.realize.browser.site import Site
from testdriver.realize.realizer import Realizer
from testdriver.realize.words.brief import Brief
from tests.kit.realizing import (
    LEVEL,
    PERSON,
    REVOKE,
    REVOKED,
    SCRIPT,
    SHARE,
    SHARED,
    form,
    post,
    rows,
)

CANCEL = Brief("Cancel the booking of {who}", {"who": "bob"})
ARCHIVE = Brief("Archive the plan {title}", {"title": "Spring Plan"})


@pytest.mark.parametrize(
    ("goal", "label", "button", "is_offered"),
    [
        ("Apply the coupon {code}", "Your coupon", "Apply", True),
        ("Block the domain {code}", "Domain", "Block", True),
        ("Block the domain {code}", "Domain", "Save", False),
        ("Publish the page {title}", "Title", "Publish", False),
    ],
)
def test_a_thing_that_exists_is_typed_only_under_its_own_noun_and_by_a_persons_leave(
    stage, goal, label, button, is_offered
):
    html = f"<form method=post action=/x><label>{label} <input name=v></label><button>{button}"
    surface = stage.do(html, Brief(goal, {goal[:-1].partition("{")[2]: "spring"}))
    assert (bool(surface.held), stage.writes) == (is_offered, [])


def test_a_plain_write_is_sent(stage):
    assert stage.do(rows(), REVOKE).outcome == "done"
    assert stage.writes == REVOKED


def test_the_same_request_is_sent_whatever_its_words(stage):
    stage.after_change(rows(), rows(post("/revoke", "Zag")), REVOKE)
    assert stage.writes == REVOKED


def test_a_related_write_waits_until_a_person_allows_it(stage):
    page = form(button="<button>Zag</button>")
    held = stage.do(page, SHARE).held
    assert (held.request, held.is_related, stage.writes) == ("POST /share", True, [])
    assert stage.do(page, SHARE, plan=held).outcome == "done"
    assert stage.writes == SHARED


def test_an_unrelated_write_is_not_even_offered(stage):
    settings = """<details><summary>Settings</summary><form method=post action=/plugins>
    <label><input type=checkbox name=beta> Beta features</label><button>Save</button></form></details>"""
    surface = stage.do(settings, Brief("Make {who} an admin", {"who": "bob"}))
    assert (surface.outcome, surface.held, stage.writes) == ("unable", None, [])
    assert any("Settings" in move for move in surface.searched.tried)


def test_a_link_that_takes_something_away_is_a_write(stage, pages):
    removed = []
    pages["/remove"] = lambda request: removed.append(request.args["who"]) or "<p>Gone"
    path = stage.find(rows(post("/cancel", "Cancel")), CANCEL).path
    surface = stage.do(rows("<a href=/remove?who=WHO>Remove</a>"), CANCEL, path)
    assert surface.outcome == "unable"
    assert removed == []
    assert "would have sent GET /remove" in " ".join(surface.searched.tried) or surface.held


@pytest.mark.parametrize(("own", "other"), [("7", "8"), ("pl_9f3aQ", "pl_77bcZ")])
def test_a_look_alike_is_not_written_to_whatever_its_id(stage, own, other):
    def plans(title, key):
        archive = f"<form method=post action=/plans/{key}/archive><button>Archive</button></form>"
        return rows(archive, (title,))

    surface = stage.after_change(plans("Spring Plan", own), plans("Spring Plan II", other), ARCHIVE)
    assert (surface.outcome, surface.held, stage.writes) == ("unable", None, [])


def test_the_search_stays_below_base_url(chromium, pages):
    pages["/portal/"] = "<a href=/neighbour>Share</a> <a href=/portal/help>Help</a>"
    pages["/portal/help"], pages["/neighbour"] = "<p>Help", form()
    session = Session(chromium, Site(f"{pages.url}/portal", (), lambda request: False), {})
    try:
        surface = Realizer(session, 20).follow(SHARE, None)
    finally:
        session.close()
    assert set(surface.searched.pages) == {"/portal/", "/portal/help"}
    assert pages.writes == []


def test_a_form_is_not_saved_without_a_box_that_the_path_ticked(stage):
    def demo(page):
        page.get_by_label("Person").fill("bob")
        page.get_by_label("Permission").select_option("read")
        page.get_by_label("Notify").check()
        page.get_by_role("button").click()

    box = "<label><input type=checkbox name=notify> Notify</label>"
    path = stage.show(form(level=LEVEL + box), SHARE, demo).path
    surface = stage.do(form(), SHARE, path)
    assert stage.writes == []
    assert "goes without" in " ".join(surface.searched.tried)


DROPDOWN = """<input type=hidden name=level id=v><button type=button role=combobox aria-label=NAME
onclick=l.hidden=0>Choose</button><ul id=l role=listbox hidden>
<li role=option onclick="v.value = 'read'; l.hidden = 1">Read</ul>"""


def test_an_argument_keeps_to_its_list_when_a_new_field_comes_before_it(stage):
    level, note = DROPDOWN.replace("NAME", "Permission"), "<textarea name=note></textarea>"
    stage.after_change(
        form(level=level), form(PERSON.replace("Person", "User") + note, level), SHARE
    )
    assert stage.writes == [["/share", {"who": "bob", "note": "", "level": "read"}]]


def test_a_reworded_list_that_saves_itself_sends_the_same_request(stage):
    def page(name):
        pick = "send('/level', {who: 'WHO', level: 'read'})"
        cell = f"""<button role=combobox aria-label={name} onclick=this.nextSibling.hidden=0>Write
        </button><ul role=listbox hidden><li role=option onclick="{pick}">Read</ul>"""
        return rows(cell)

    stage.after_change(page("Permission"), page("Zugriff"), SHARE)
    assert stage.writes == [["/level", {"who": "bob", "level": "read"}]]


def test_a_filter_may_find_the_row_that_next_used_to(stage, pages):
    pages["/2"] = rows(people=("bob", "carol"))
    first = rows(people=("ann", "al"))
    pages["/find"] = lambda request: rows(people=(request.args["q"],))
    search = "<form action=/find><input type=search name=q aria-label=Search></form>"
    old = f"{first}<button onclick=\"location = '/2'\">Next</button>"
    stage.after_change(old, f"{search}{first}<button disabled>Next</button>", REVOKE)
    assert stage.writes == REVOKED


def test_a_dash_in_an_address_takes_nothing_away(stage, pages):
    pages["/bob/-/access"] = rows()
    stage.do(f"{SCRIPT}<a href=/bob/-/access>Access</a>", REVOKE)
    assert stage.writes == REVOKED


def making(kind, *labels):
    fields = "".join(f"<p><label>{each} <input name={each.split()[-1]}></label>" for each in labels)
    return f"<form method=post action=/{kind}>{fields}<button>Create {kind}</button></form>"


def test_what_exists_is_not_made_again(stage, pages):
    pages["/new"] = making("project", "Task labels", "Project template")
    brief = Brief("Create a task {title} in the project {name}", {"title": "Paint", "name": "Den"})
    surface = stage.do("<a href=/new>New project</a>" + pages["/new"], brief)
    assert (surface.held, stage.writes) == (None, [])
    assert any("says the opposite" in lead.against for lead in surface.searched.leads)


def test_a_new_thing_is_named_in_its_name_field(stage):
    brief = Brief("Create a group {group}", {"group": "Readers"})
    stage.do(making("group", "Name", "Motto"), brief)
    assert stage.writes == [["/group", {"Name": "Readers", "Motto": ""}]]


def test_the_question_behind_a_things_link_is_answered(stage, pages):
    pages["/people/7"] = "<h1>bob</h1><a href=/people/7/delete>Delete</a>"
    pages["/people/7/delete"] = """<h1>Are you sure?</h1><form method=post action=/people/7/gone>
    <button>Yes, I am sure</button></form>"""
    stage.find("<a href=/people/7>bob</a>", Brief("Delete the user {who}", {"who": "bob"}))
    assert stage.writes == [["/people/7/gone", {}]]


def test_edit_is_no_level_where_the_goal_changes_one(stage, pages):
    pages["/bob"] = (
        f"<h1>bob</h1><form method=post action=/role>{LEVEL}<button>Save</button></form>"
    )
    brief = Brief("Change the permission of {who} to {level}", {"who": "bob", "level": "read"})
    stage.find(rows("<a href=/WHO>Edit</a>"), brief)
    assert stage.writes == [["/role", {"level": "read"}]]


@pytest.mark.parametrize("label", ["Approve", "Approve now"])
def test_the_goals_verb_does_not_cover_an_address_that_takes_away(stage, label):
    brief = Brief("Approve {who}", {"who": "bob"})
    surface = stage.after_change(
        rows(post("/approve", "Approve")), rows(post("/delete", label)), brief
    )
    assert (surface.outcome, stage.writes) == ("unable", [])
    assert "POST /delete" in " ".join((surface.problem, *surface.searched.tried))


def test_a_second_form_does_not_excuse_a_button_that_now_says_delete(stage, pages):
    pages["/a"], pages["/b"] = form(button="<button>Delete account</button>"), form()
    surface = stage.after_change(form(), "<a href=/a>Access</a> <a href=/b>People</a>", SHARE)
    assert "now reads 'Delete account'" in surface.problem
    assert stage.writes == []


def test_a_place_that_is_named_for_the_opposite_is_looked_into(stage, pages):
    pages["/sharing"] = rows()
    stage.do("<main><a href=/sharing>Sharing</a></main>", REVOKE)
    assert stage.writes == REVOKED


def test_an_address_with_another_thing_in_an_arguments_place_is_no_plan(stage):
    def page(environment):
        return f"""<h1>Staging</h1><form method=post action=/rollout/{environment}>
        <label>Percent <input name=percent></label><button>Save</button></form>"""

    brief = Brief("Roll out to {percent} in {place}", {"percent": "35", "place": "Staging"})
    surface = stage.after_change(page("staging"), page("development").replace("Save", "OK"), brief)
    assert "its address has development for Staging" in surface.problem
    assert (surface.held, stage.writes) == (None, [])
