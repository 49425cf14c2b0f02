"""A first discovery weighs the whole plan against the goal before it writes."""

import pytest

from testdriver.realize.words.brief import Brief
from tests.kit.realizing import SCRIPT, allowing, post, rows

PEOPLE = "<select name=who><option>ann<option>bob</select>"


def test_a_bare_apply_does_not_publish_the_selected_row(stage):
    table = rows("<input type=checkbox name=id value=WHO aria-label='Select WHO'>")
    page = f"<form method=post action=/bulk>{table}<button>Apply</button></form>"
    assert stage.do(page, Brief("Publish the post {title}", {"title": "bob"})).outcome == "unable"
    assert stage.writes == []


def test_a_thing_is_not_created_by_renaming_another(stage, pages):
    pages["/edit"] = """<h1>Edit category</h1><form method=post>
    <label>Name <input name=name value=Sport></label><button>Update</button></form>"""
    brief = Brief("Create the category {name}", {"name": "Concerts"})
    assert stage.do("<a href=/edit>Edit category</a>", brief).outcome == "unable"
    assert stage.writes == []


@allowing
def test_to_reassign_is_not_to_add_a_follower(stage):
    def opener(name, label, field):
        return f"""<button onclick={name}.showModal()>{label}</button><dialog id={name}>
        <form method=post action=/{name}><label>{field} {PEOPLE}</label><button>Save</button></form>
        </dialog>"""

    page = opener("follow", "Add follower", "Follower") + opener("own", "Change owner", "New owner")
    stage.do(page, Brief("Reassign the deal to {who}", {"who": "bob"}))
    assert stage.writes == [["/own", {"who": "bob"}]]


@allowing
def test_a_list_that_saves_on_change_is_not_the_form_of_the_toolbar_beside_it(stage):
    lists = "".join(
        f"""<label>{label} <select onchange="send('/{label}', {{who: this.value}})">
        <option><option>bob</select></label>"""
        for label in ("Reviewer", "Assignee")
    )
    page = f"{SCRIPT}<div>{lists}<button>Archive</button><button>Delete</button></div>"
    stage.do(page, Brief("Assign the task to {who}", {"who": "bob"}))
    assert stage.writes == [["/Assignee", {"who": "bob"}]]


def test_what_exists_is_not_typed_into_a_field_that_shares_its_word(stage):
    page = """<h1>kim</h1><form method=post action=/user>
    <label>Forum signature <textarea name=text></textarea></label><button>Save</button></form>"""
    arguments = {"user": "kim", "forum": "Tools"}
    stage.do(page, Brief("Make {user} a moderator of the forum {forum}", arguments))
    assert stage.writes == []


@pytest.mark.parametrize(
    ("goal", "right", "wrong"),
    [
        ("Delete the note {it}", "Move to trash", "Move to archive"),
        ("Move the note {it} to the trash", "Delete", "Move"),
        ("Publish the note {it}", "Make live", "Posts"),
        ("Approve {it}'s leave", "Approve leave", "Approve and delete"),
        ("Cancel {it}'s visit", "Call off", "Cancel reminder"),
    ],
)
@allowing
def test_the_verb_is_read_as_a_person_reads_it(stage, goal, right, wrong):
    stage.do(rows(post("/wrong", wrong) + post("/right", right)), Brief(goal, {"it": "bob"}))
    assert stage.writes == [["/right", {"who": "bob"}]]


def test_a_comment_is_not_typed_into_the_search_for_comments(stage):
    page = """<form method=post action=/find><input type=search name=s aria-label='Search comments'>
    <button>Search comments</button></form>"""
    stage.do(page, Brief("Leave the comment {text}", {"text": "Fine"}))
    assert stage.writes == []


def test_a_property_may_say_which_row_is_meant(stage):
    lines = [("bob", "Sick", 1), ("ann", "Annual", 2), ("bob", "Annual", 3)]
    table = "".join(f"<tr><td>{w}<td>{kind}<td>{post('/ok', 'Approve', n)}" for w, kind, n in lines)
    brief = Brief("Approve {who}'s {kind} request", {"who": "bob", "kind": "Annual"})
    stage.do(f"<table>{table}</table>", brief)
    assert stage.writes == [["/ok", {"who": "3"}]]


def test_a_title_may_come_after_its_number(stage):
    page = rows(post("/delete", "Delete", "'WHO'"), people=("1. Old plan", "2. Plan"))
    stage.do(page, Brief("Delete the document {doc}", {"doc": "Plan"}))
    assert stage.writes == [["/delete", {"who": "2. Plan"}]]


@allowing
def test_the_open_tab_says_whose_list_it_is(stage):
    tabs = "<button role=tab aria-selected=true>West</button><button role=tab>East</button>"
    brief = Brief("Take {who} off the {team} team", {"who": "bob", "team": "West"})
    stage.do(f"<div role=tablist>{tabs}</div>{rows(post('/off', 'Remove'))}", brief)
    assert stage.writes == [["/off", {"who": "bob"}]]


def test_pages_that_one_script_serves_are_told_apart(stage, pages):
    def script(request):
        if name := request.args.get("user"):
            return f"<p>Settings</p>{post('/suspend', 'Suspend', name)}"
        return f"<p>Settings</p>{post('/suspend', 'Suspend', 'nobody')}" + rows(
            "<a href=?user=WHO>Manage</a>"
        )

    pages["/index.php"] = script
    stage.do("", Brief("Suspend {who}", {"who": "bob"}, "/index.php"))
    assert stage.writes == [["/suspend", {"who": "bob"}]]


def test_a_tour_on_a_later_page_is_dismissed(stage, pages):
    pages["/users"] = f"""{rows(post("/suspend", "Suspend"))}<dialog id=d>Welcome!
    <button onclick=d.close()>Close</button><button>Next</button></dialog>
    <script>d.showModal()</script>"""
    surface = stage.do("<a href=/users>Users</a>", Brief("Suspend {who}", {"who": "bob"}))
    assert stage.writes == [["/suspend", {"who": "bob"}]]
    assert len(surface.path.moves) == 2


def test_a_search_leaves_no_preference_behind(stage):
    page = f"""<button onclick="localStorage.shut = list.hidden = true">Manage users</button>
    <div id=list><details><summary>More</summary>{rows(post("/suspend", "Suspend"))}</details></div>
    <details><summary>Help</summary></details><script>list.hidden = !!localStorage.shut</script>"""
    surface = stage.do(page, Brief("Suspend the user {who}", {"who": "bob"}))
    assert stage.writes == [["/suspend", {"who": "bob"}]]
    assert surface.cost.retries


@pytest.mark.parametrize("goal", ["Put {who} in the group", "Link {who} to the group"])
@allowing
def test_a_verb_that_is_no_word_of_the_apps_may_go_by_add(stage, goal):
    page = f"""<h1>Group</h1><form method=post action=/add><label>Person {PEOPLE}</label>
    <button>Add member</button></form>"""
    stage.do(page, Brief(goal, {"who": "bob"}))
    assert stage.writes == [["/add", {"who": "bob"}]]


def test_a_button_with_the_goals_very_words_is_the_one(stage):
    page = rows(post("/retire", "Retire") + post("/off", "Take out of service"))
    stage.do(page, Brief("Take {van} out of service", {"van": "bob"}))
    assert stage.writes == [["/off", {"who": "bob"}]]
