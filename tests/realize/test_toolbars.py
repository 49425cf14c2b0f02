"""Commands that leave their rows, and forms that fall apart into single properties."""

import pytest

from testdriver.realize.words.brief import Brief
from tests.kit.realizing import REVOKE, SCRIPT, post, rows

DELETE = Brief("Delete the reply {title}", {"title": "Delays"})
REPLIES = ("Refunds", "Delays", "Thanks")
ASKING = "<p>Delete “Delays”? This cannot be undone.<form method=post action=/gone>{}</form>"
DICTATION = """<label>Type DELETE to confirm
<input oninput="yes.disabled = value !== 'DELETE'"></label><button id=yes disabled>Delete</button>"""


@pytest.mark.parametrize("answer", ["<button>Delete</button>", DICTATION], ids=["plain", "typed"])
def test_a_toolbars_link_leads_to_a_question_about_the_selected_row(stage, answer):
    stage.pages["/ask/Delays"] = ASKING.format("<button>Delete</button>")
    path = stage.find(rows("<a href=/ask/WHO>Delete</a>", REPLIES), DELETE).path
    stage.pages["/ask/Delays"] = ASKING.format(answer)
    radio = "<input type=radio name=r aria-label='Select WHO' onclick=\"bar.href = '/ask/WHO'\">"
    stage.do(f"<a id=bar href=#>Delete</a>{rows(radio, REPLIES)}", DELETE, path)
    assert stage.writes == [["/gone", {}]]


def test_a_question_that_every_row_holds_is_a_confirmation(stage):
    ask = "<button onclick='hidden = true; nextSibling.hidden = false'>Revoke</button>"
    page = rows(f"{ask}<div hidden>For good? {post('/revoke', 'Yes')}</div>")
    assert stage.do(page, REVOKE).path.safeguards == ("confirmation",)


def test_a_choice_is_carried_from_one_list_to_the_other(stage):
    def page(fields):
        return f"<form method=post action=/access>{fields}<button>Save</button></form>"

    lists = """<select id=a size=3 aria-label=Available><option>Sales<option>Billing</select>
    <button type=button onclick="b.append(...a.selectedOptions)">Add</button>
    <button type=button onclick="a.append(...b.selectedOptions)">Remove</button>
    <select id=b name=queue multiple aria-label=Granted></select>"""
    box = "<label><input type=checkbox name=queue value=Billing> Billing</label>"
    brief = Brief("Give access to the queue {queue}", {"queue": "Billing"})
    stage.after_change(page(box), page(lists), brief)
    assert stage.writes == [["/access", {"queue": "Billing"}]]


@pytest.mark.parametrize("label", ["Depot", "Home base"])
def test_a_property_is_changed_by_its_own_pencil(stage, label):
    def field(name, values):
        options = "".join(f"<option>{value}" for value in values)
        return f"""<form method=post action=/van hidden><select name=to aria-label='{name}'>{options}
        </select><button>Save</button></form>"""

    def pencil(name):
        return f"<button aria-label='{name}' onclick='nextSibling.hidden = false'>✎</button>"

    def line(name, *values):
        editor = pencil(f"Edit {name.lower()}") + field(name, values)
        return f"<li><span>{name}</span> <span>{values[0]}</span>{editor}</li>"

    old = f"<h1>Van 7</h1>{pencil('Edit vehicle')}{field('Depot', ['York', 'Hull'])}"
    new = f"<h1>Van 7</h1><ul>{line('Colour', 'Red', 'Blue')}{line(label, 'York', 'Hull')}</ul>"
    brief = Brief("Change the depot of {van} to {depot}", {"van": "Van 7", "depot": "Hull"})
    stage.after_change(old, new, brief)
    assert stage.writes == [["/van", {"to": "Hull"}]]


def test_a_tab_that_has_gone_is_not_taken_for_the_button_behind_it(stage):
    brief = Brief("Grant a permit for {kind}", {"kind": "Bus"})
    panel = """<button onclick=d.showModal()>Grant permit</button><dialog id=d>
    <form method=post action=/permit><input name=kind aria-label=Kind><button>Grant</button></form>
    </dialog>"""
    tabbed = (
        f"<button role=tab onclick='p.hidden = 0'>Permit</button><div id=p hidden>{panel}</div>"
    )
    stage.after_change(SCRIPT + tabbed, panel, brief)
    assert stage.writes == [["/permit", {"kind": "Bus"}]]


def test_rows_may_become_summaries_that_unfold(stage):
    def line(who):
        summary = f"<summary><b>{who}</b> <span>Reader</span></summary>"
        return f"<details>{summary}<div>{post('/revoke', 'Revoke', who)}</div></details>"

    stage.after_change(rows(), "".join(map(line, ("bobby", "ann", "bob", "carol"))), REVOKE)
    assert stage.writes == [["/revoke", {"who": "bob"}]]


def test_a_link_that_moved_into_a_menu_has_no_heir_in_its_old_place(stage):
    stage.pages["/people"] = rows()
    old = "<nav><a href=/>Home</a> <a href=/people>People</a></nav>"
    group = "<details><summary>Organisation</summary><a href=/people>Équipe</a></details>"
    stage.after_change(old, f"<nav><a href=/>Accueil</a>{group}</nav>", REVOKE)
    assert stage.writes == [["/revoke", {"who": "bob"}]]


def test_a_toolbar_may_say_the_goal_without_the_rest_of_its_sentence(stage):
    brief = Brief("Mark {title} as paid today", {"title": "Delays"})
    box = "<input type=checkbox name=who value=WHO aria-label='Select WHO'>"
    listing = rows(box, REPLIES)
    toolbar = (
        f"<form method=post action=/many><button>Mark selected as paid</button>{listing}</form>"
    )
    stage.after_change(rows(post("/pay", "Mark as paid"), REPLIES), toolbar, brief)
    assert stage.writes == [["/many", {"who": "Delays"}]]


@pytest.mark.parametrize(
    ("command", "wanted"),
    [("Remove selected items", [["/access", {"who": "bob"}]]), ("Remove selected documents", [])],
)
def test_the_selected_items_are_the_rows_that_were_ticked(stage, a_person_allows, command, wanted):
    table = rows("<input type=checkbox name=who value=WHO>")
    stage.do(f"<form method=post action=/access>{table}<button>{command}</button></form>", REVOKE)
    assert stage.writes == wanted


def test_a_question_may_want_a_name_typed_and_leave_its_button_on(stage):
    stage.pages["/ask/Delays"] = ASKING.format("<button>Delete</button>")
    page = rows("<a href=/ask/WHO>Delete</a>", REPLIES)
    path = stage.find(page, DELETE).path
    stage.pages["/ask/Delays"] = ASKING.format(
        """<label>Type “Delays” to confirm <input id=typed></label>
        <button onclick="return typed.value === 'Delays'">Delete</button>"""
    )
    assert stage.do(page, DELETE, path).outcome == "done"
    assert stage.writes == [["/gone", {}]]
