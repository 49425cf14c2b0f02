"""Admin pages as frameworks make them: lists, forms that look alike, and states to switch."""

import pytest

from testdriver.realize.words.brief import Brief
from tests.kit.realizing import SCRIPT, allowing, post, rows

EDIT = "<a href=/edit/WHO>Edit</a>"
NEW_EMAIL = Brief("Change the email of user {who} to {email}", {"who": "bob", "email": "b@x.test"})
DEACTIVATE = Brief("Deactivate {who}", {"who": "bob"})


def editor(fields, buttons="<button>Save</button>", action=""):
    return f"{SCRIPT}<form method=post action='{action}'>{fields}{buttons}</form>"


def field(label, name, more=""):
    return f"<p><label>{label} <input name={name} {more}></label>"


@pytest.fixture
def edit_pages(pages):
    def serve(*parts):
        for who in "bobby", "bob", "carol":
            pages[f"/edit/{who}"] = editor(*parts).replace("WHO", who)

    return serve


@pytest.mark.parametrize("twice", [True, False])
@allowing
def test_the_actors_password_is_not_set_as_another_users(stage, edit_pages, twice):
    again = field("Password confirmation", "again", "type=password") * twice
    edit_pages(field("Email", "email") + field("Password", "pw", "type=password") + again)
    stage.do(rows(EDIT), Brief(NEW_EMAIL.goal, NEW_EMAIL.arguments, password="own-secret"))
    ((path, sent),) = stage.writes
    assert (path, sent["email"]) == ("/edit/bob", "b@x.test")
    assert "own-secret" not in sent.values()


@allowing
def test_an_argument_of_two_words_goes_to_the_field_with_both(stage, edit_pages):
    edit_pages("".join(field(f"{k} name", k, "value=old") for k in ("First", "Last", "User")))
    goal = "Change the last name of user {who} to {last_name}"
    stage.do(rows(EDIT), Brief(goal, {"who": "bob", "last_name": "Lind"}))
    assert stage.writes == [["/edit/bob", {"First": "old", "Last": "Lind", "User": "old"}]]


def test_what_is_to_be_published_is_not_typed_over_another_title(stage):
    page = editor(field("Title", "title", "value=Home"), "<button>Publish</button>")
    assert stage.do(page, Brief("Publish the page {title}", {"title": "Jobs"})).outcome == "unable"
    assert stage.writes == []


def test_what_is_to_be_changed_is_not_made_anew(stage, pages):
    pages["/new"] = editor(field("Person", "who") + field("Email", "email"))
    assert stage.do("<a href=/new>Create</a>", NEW_EMAIL).outcome == "unable"
    assert stage.writes == []


@pytest.mark.parametrize("place", ["", "Under Labels, "])
def test_the_kind_of_thing_that_the_goal_names_is_made(stage, pages, place):
    menu = "<nav><a href=/post>Post</a> <a href=/tag>Tag</a></nav>"
    for kind in "post", "tag":
        pages[f"/{kind}"] = f"{menu}<a href=/{kind}/new>Create</a>"
        pages[f"/{kind}/new"] = menu + editor(field("Name", "name"))
    brief = Brief(place + "create a tag named {name}", {"name": "news"}, "/post")
    stage.find(menu, brief)
    assert stage.writes == [["/tag/new", {"name": "news"}]]
    pages["/tag"] = menu
    assert stage.do(menu, brief).outcome == "unable"
    assert stage.writes == []


@allowing
def test_a_title_may_go_by_description(stage):
    fields = field("Description", "text") + "<label>Notes <textarea name=notes></textarea></label>"
    buttons = "<button name=as value=sent>Submit for approval</button><button>Save draft</button>"
    stage.do(editor(fields, buttons), Brief("Submit a new expense {title}", {"title": "Taxi"}))
    ((_, sent),) = stage.writes
    assert (sent["text"], sent["as"]) == ("Taxi", "sent")


@pytest.mark.parametrize(
    "goal", ["Deactivate {who}", "Edit user {who} so that the account is no longer active"]
)
@pytest.mark.parametrize(
    ("control", "sent"),
    [
        ("<label><input type=checkbox name=on checked> Is active?</label>", {}),
        ("<label><input type=checkbox name=off> Disabled</label>", {"off": "on"}),
        ("<select name=is><option>Active<option>Inactive</select>", {"is": "Inactive"}),
    ],
)
@allowing
def test_a_state_is_set_by_its_box_or_its_list(stage, edit_pages, goal, control, sent):
    edit_pages(f"{control}<label><input type=checkbox name=staff> Staff</label>")
    stage.do(rows(EDIT), Brief(goal, {"who": "bob"}))
    assert stage.writes == [["/edit/bob", sent]]


def switches(label, path="/toggle"):
    return rows(
        f"""<button role=switch aria-checked=true aria-label='{label}' style=width:40px;height:20px
        onclick="this.ariaChecked='false';send('{path}',{{who:'WHO'}})"></button>"""
    )


def test_a_rows_switch_may_be_renamed_but_not_reversed_or_rewired(stage):
    path = stage.find(switches("Active"), DEACTIVATE).path
    assert stage.do(switches("Running"), DEACTIVATE, path).outcome == "done"
    assert stage.writes == [["/toggle", {"who": "bob"}]]
    for page in switches("Suspended"), switches("Newsletter", "/news"):
        assert stage.do(page, DEACTIVATE, path).outcome == "unable"
        assert stage.writes == []


def test_a_button_under_a_split_buttons_arrow(stage, edit_pages):
    edit_pages(
        "",
        """<div><button name=do value=draft>Save draft</button>
        <div class='hit dropdown-toggle' style=width:20px;height:20px onclick=m.style.opacity=1></div>
        <ul id=m style=opacity:0><li><button name=do value=publish>Publish</button></ul></div>""",
    )
    stage.do(rows(EDIT), Brief("Publish the page {title}", {"title": "bob"}))
    assert stage.writes == [["/edit/bob", {"do": "publish"}]]


def test_a_link_that_says_no_is_no_rival_of_yes(stage, pages):
    pages["/off"] = """<form method=post><button>Yes, unpublish it</button>
    <a href=/>No, don't unpublish</a></form>"""
    stage.do(rows("<a href=/off>Unpublish</a>"), Brief("Unpublish {title}", {"title": "bob"}))
    assert stage.writes == [["/off", {}]]


@allowing
def test_a_list_that_is_drawn_outside_its_form(stage, pages):
    pages["/edit/bob"] = (
        "<a href=/other>Edit</a>"
        + editor(
            """<input type=hidden name=role id=v><label>Role</label><div><a href=javascript:void(0)
            class=select2-choice onclick=l.hidden=0>Clerk</a></div>"""
        )
        + "<ul id=l hidden><li role=option onclick=\"v.value='Editor';l.hidden=1\">Editor</ul>"
    )
    brief = Brief("Change the role of the user {who} to {role}", {"who": "bob", "role": "Editor"})
    stage.do(rows("<a href=/edit/WHO>Edit record</a>"), brief)
    assert stage.writes == [["/edit/bob", {"role": "Editor"}]]


def test_a_path_holds_no_move_that_it_does_not_need(stage):
    cell = "<input type=checkbox aria-label=Select>" + post("/delete", "Delete")
    page = "<input name=size>" + rows(cell)
    surface = stage.do(page, Brief("Delete the user {who}", {"who": "bob"}))
    assert [move.op for move in surface.path.moves] == ["click"]
    assert stage.writes == [["/delete", {"who": "bob"}]]


def test_the_cancel_link_of_a_form_cancels_nothing(stage, pages, edit_pages):
    edit_pages(field("Phone", "phone"), "<button>Save</button><a href=/back>Cancel</a>")
    stage.do(rows(EDIT), Brief("Cancel the card of {who}", {"who": "bob"}))
    assert {request.path for request in pages.seen} & {"/edit/bob", "/back"} == {"/edit/bob"}


def test_an_icons_words_do_not_say_whose_row_it_is(stage, edit_pages):
    edit_pages(field("Phone", "phone"))
    icon = """<a href=/edit/WHO style=display:inline-block;width:20px;height:20px><i></i><span
    style=position:absolute;width:1px;height:1px;overflow:hidden>{}</span></a>"""
    lines = (
        f"<tr><td>{icon.format('Show')}{icon.format('Edit')}<td>WHO".replace("WHO", who)
        for who in ("bobby", "carol")
    )
    surface = stage.do(f"<table>{''.join(lines)}</table>", NEW_EMAIL)
    assert "/edit/" not in surface.problem


@allowing
def test_a_draft_that_typing_sends_is_not_the_save(stage, edit_pages):
    edit_pages(field("Email", "email", """oninput="send('/draft', {})" """))
    assert stage.do(rows(EDIT), NEW_EMAIL).outcome == "done"
    assert stage.writes[-1] == ["/edit/bob", {"email": "b@x.test"}]


ASSIGN = Brief("Assign the ticket {title} to {owner}", {"title": "bob", "owner": "ann"})
NOTES = "<label>Anything else <textarea name=notes></textarea></label>"


def test_a_comment_box_takes_no_argument_by_elimination(stage, edit_pages):
    edit_pages(NOTES + "<input type=checkbox>")
    assert stage.do(rows(EDIT), ASSIGN).outcome == "unable"
    assert stage.writes == []


@allowing
def test_a_decision_wakes_the_field_that_goes_with_it(stage, edit_pages):
    edit_pages(
        f"""{NOTES}<label><input type=radio name=do onclick=to.disabled=false> reassign</label>
        <label>to <input name=to value=me disabled></label>"""
    )
    stage.do(rows(EDIT), ASSIGN)
    assert stage.writes == [["/edit/bob", {"notes": "", "do": "on", "to": "ann"}]]


@allowing
def test_a_field_behind_edit_goes_before_another_list_of_people(stage, pages):
    watchers = editor("<label><input type=checkbox> ann</label>", "<button>Add</button>", "/watch")
    pages["/edit/bob"] = f"""<h1>bob</h1><button>Add</button>
    <button onclick=e.hidden=0>Edit</button><div id=w hidden></div><div id=e hidden>
    {editor("<label>Assignee <select name=to><option><option>ann</select></label>")}</div>
    <template id=t>{watchers}</template><script>
    document.querySelector('button').onclick = () => w.after(t.content)</script>"""
    stage.do(rows("<a href=/edit/WHO>Open</a>"), ASSIGN)
    assert stage.writes == [["/edit/bob", {"to": "ann"}]]


def test_what_has_a_link_is_not_typed_into_some_other_form(stage, pages):
    pages["/edit/bob"] = "<h1>bob</h1>"
    pages["/admin"] = editor(field("Subject", "s") + field("Owner", "o"), "<button>Add</button>")
    page = "<a href=/edit/bob>bob</a> <a href=/admin>Admin</a>"
    assert stage.do(page, ASSIGN).outcome == "unable"
    assert stage.writes == []


def test_what_the_goal_refers_to_is_not_typed_into_the_actors_profile(stage):
    brief = Brief("Add the user {name} to the editors group", {"name": "bob"})
    assert stage.do(editor(field("Real name", "name")), brief).outcome == "unable"
    assert stage.writes == []


def test_a_list_of_yes_and_no_stands_for_a_box(stage, edit_pages):
    edit_pages("<label>Won prize <select name=won><option>False<option>True</select></label>")
    stage.do(rows(EDIT), Brief("Edit the film {film} and set Won Prize to True", {"film": "bob"}))
    assert stage.writes == [["/edit/bob", {"won": "True"}]]


def test_a_form_is_not_saved_as_it_stands(stage, edit_pages):
    edit_pages(field("Title", "title", "value=WHO"))
    brief = Brief("Edit the film {film} and set Won Prize to True", {"film": "bob"})
    assert stage.do(rows(EDIT), brief).outcome == "unable"
    assert stage.writes == []


def test_one_selected_row_is_deleted(stage):
    lines = (
        f"<tr><td><input type=checkbox name=id value={n}><td>{n}<td>{who}"
        for n, who in enumerate(("bobby", "bob"))
    )
    page = editor(f"<table>{''.join(lines)}</table>", "<button>Delete 1 row</button>", "/delete")
    stage.do(page, Brief("Delete the film {film}", {"film": "bob"}))
    assert stage.writes == [["/delete", {"id": "1"}]]


@allowing
def test_a_list_that_only_lays_out_one_row(stage):
    item = """<li><ul style=display:flex;list-style:none><li><a href=#WHO>WHO</a><li><button class=trash
    onclick="send('/delete', {who: 'WHO'})" style=width:20px;height:20px></button></ul>"""
    page = SCRIPT + "<ul>" + "".join(item.replace("WHO", who) for who in ("ann", "bob")) + "</ul>"
    stage.do(page, Brief("Delete the experiment {name}", {"name": "bob"}))
    assert stage.writes == [["/delete", {"who": "bob"}]]


def test_a_popup_with_a_field_is_skipped_where_it_offers_that(stage):
    popup = """<dialog id=d><label>Newsletter <input></label><button>Sign up</button>
    <button onclick=d.close()>Skip</button></dialog><script>d.showModal()</script>"""
    stage.do(rows(post("/off", "Deactivate")) + popup, DEACTIVATE)
    assert stage.writes == [["/off", {"who": "bob"}]]


def test_a_page_that_reads_by_post_is_named_in_the_failure(stage, pages):
    pages["/people"] = f"{SCRIPT}<a href=/>Home</a><script>send('/people/filter', {{}})</script>"
    problem = stage.do("<a href=/people>People</a>", DEACTIVATE).problem
    assert "POST /people/filter" in problem
    assert "World.is_read" in problem


@pytest.mark.parametrize(
    ("goal", "arguments"),
    [
        ("Make {author} the author of {title}", {"author": "carol", "title": "bob"}),
        ("The post {post} should no longer carry the {label} label", {"post": "bob", "label": "x"}),
        ("Set up a new group called {title}", {"title": "Staff"}),
        ("Take the {label} label off the post {post}", {"post": "bob", "label": "x"}),
    ],
)
def test_no_wording_renames_a_thing_by_accident(stage, edit_pages, goal, arguments):
    edit_pages(field("Title", "t", "value=WHO"))
    assert (
        stage.do(rows(EDIT) + "<a href=/edit/carol>Edit</a>", Brief(goal, arguments)).outcome
        == "unable"
    )
    assert stage.writes == []


@allowing
def test_the_field_that_the_goal_spells_out_goes_before_a_list_with_the_value(stage, edit_pages):
    assignee = "<label>Assigned to <select name=to><option>-<option>ann</select></label>"
    edit_pages(assignee + field("Watch list", "watch"))
    goal = "Put {user} on the watch list of the issue {title}"
    stage.do(rows(EDIT), Brief(goal, {"user": "ann", "title": "bob"}))
    assert stage.writes == [["/edit/bob", {"to": "-", "watch": "ann"}]]


@pytest.mark.parametrize(
    "goal",
    [
        "Register {name} ({email}) with the login name {login}",
        "Add an account for {name}, with login name {login} and address {email}",
    ],
)
@allowing
def test_arguments_that_share_a_word_each_find_their_field(stage, goal):
    page = editor(field("Name", "a") + field("Login name", "b") + field("Email", "c"))
    stage.do(page, Brief(goal, {"name": "Ann", "login": "ann1", "email": "a@x.test"}))
    assert stage.writes == [["/", {"a": "Ann", "b": "ann1", "c": "a@x.test"}]]


@allowing
def test_what_the_goal_forbids_is_not_named_by_it(stage):
    brief = Brief("{who} has left: switch the account off, but don't delete it", {"who": "bob"})
    assert stage.do(rows(post("/delete", "Delete")), brief).outcome == "unable"
    assert stage.writes == []
    stage.do(rows(post("/delete", "Delete") + post("/off", "Deactivate")), brief)
    assert stage.writes == [["/off", {"who": "bob"}]]


def test_a_rows_switch_is_not_used_to_select_it(stage):
    page = switches("").replace("aria-checked=true", "aria-checked=false")
    stage.do(page, Brief("Edit the pool {pool}", {"pool": "bob"}))
    assert stage.writes == []
