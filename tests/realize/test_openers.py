"""What opens a form, a list or a question, once it looks different or stands elsewhere."""

import pytest

from testdriver.realize.words.brief import Brief
from tests.kit.realizing import LEVEL, PERSON, REVOKE, REVOKED, SCRIPT, SHARE, SHARED, form, rows

UPLOAD = Brief("Add a bookmark {title}", {"title": "Maps"})


def test_an_opener_that_moved_into_a_bare_new_menu(stage):
    dialog = """<dialog id=d><form method=post action=/marks>
    <label>Title <input name=title></label><button>Save</button></form></dialog>"""
    others = "".join(f"<button aria-haspopup=menu>{name}</button>" for name in ("Sort", "View"))
    menu = """<button aria-haspopup=menu onclick="m.innerHTML = t.innerHTML">New</button>
    <div id=m role=menu></div><template id=t><button role=menuitem>Folder</button>
    <button role=menuitem onclick=d.showModal()>Bookmark</button></template>"""
    old = f"<button onclick=d.showModal()>Add bookmark</button>{dialog}"
    surface = stage.after_change(old, others + menu + dialog, UPLOAD)
    assert stage.writes == [["/marks", {"title": "Maps"}]]
    assert len(surface.path.moves) == 4


def test_a_menu_that_now_holds_the_command_is_no_impostor(stage):
    act = "send('/revoke', {who: 'WHO'})"
    old = rows(f'<button onclick="{act}">Revoke</button>')
    new = rows(
        f"""<button onclick="this.nextSibling.hidden = 0">More options</button><button hidden
        onclick="{act}">Revoke access</button>"""
    )
    assert stage.after_change(old, new, REVOKE).outcome == "done"
    assert stage.writes == REVOKED


def test_the_sites_trash_does_not_rule_out_the_command(stage, pages):
    nav = "<nav><a href=/>Files</a> <a href=/trash>Trash</a></nav>"
    pages["/trash"] = f"{nav}<h1>Trash</h1>"
    pages["/f/bob"] = f"""{nav}<h1>bob</h1><button onclick=m.hidden=0>More</button>
    <form id=m hidden method=post action=/f/bob/delete><button>Delete</button></form>"""
    stage.do(nav + rows("<a href=/f/WHO>Open</a>"), Brief("Delete {file}", {"file": "bob"}))
    assert stage.writes == [["/f/bob/delete", {}]]


def test_a_nameless_icon_that_a_demo_pressed(stage):
    icon = "<i class='mdi mdi-account-cog' style='display:inline-block;width:20px;height:20px'></i>"
    opens = "<script>onclick = (event) => { $('form').hidden &&= event.target != $('i') }</script>"
    page = icon + form().replace("<form", "<form hidden") + opens

    def demo(page):
        page.locator("i").click()
        page.get_by_label("Person").fill("bob")
        page.get_by_label("Permission").select_option("read")
        page.get_by_role("button").click()

    assert stage.do(page, SHARE, stage.show(page, SHARE, demo).path).rung == "replay"
    assert stage.writes == SHARED


def test_a_field_that_now_saves_a_draft_does_not_skip_the_button(stage):
    drafts = LEVEL.replace("<select", """<select onchange="send('/share', {level: value})" """)
    stage.after_change(form(PERSON, LEVEL), form(PERSON, drafts), SHARE)
    assert stage.writes[-1:] == SHARED


@pytest.mark.parametrize("way_out", ["Remind me later", "Don't show this again"])
def test_a_notice_that_comes_back_on_each_page_is_dismissed_again(stage, pages, way_out):
    notice = f"""<dialog id=n><p>Sharing is changing soon.</p><button>Show me</button>
    <button onclick=n.close()>{way_out}</button></dialog><script>n.showModal()</script>"""
    link = "<a href=/sharing>Sharing</a>"
    pages["/sharing"] = form()
    path = stage.find(link, SHARE).path
    pages["/sharing"] = "<a href=/new>Add people</a>" + notice
    pages["/new"] = form() + notice
    assert stage.do(SCRIPT + link + notice, SHARE, path).outcome == "done"
    assert stage.writes == SHARED


def test_a_dropdown_that_goes_by_its_value_is_not_its_own_option(stage):
    def page(opener):
        choose = "level.value = event.target.textContent.toLowerCase(); this.hidden = 1"
        options = f"""<ul id=l role=listbox hidden onclick="{choose}">
        <li role=option>Write</li><li role=option>Read</li></ul>"""
        return form(level=f"<input type=hidden id=level name=level>{opener}{options}")

    old = page("<button type=button aria-haspopup=listbox onclick=l.hidden=0>Write</button>")
    new = page("<button type=button aria-haspopup=listbox onclick=l.hidden=0>None</button>")
    stage.after_change(
        old, new.replace("<ul id=l role=listbox hidden", "<ul id=l role=listbox"), SHARE
    )
    assert stage.writes == SHARED


@pytest.mark.parametrize(("on_leaving", "outcome"), [("t.hidden = 1", "done"), ("", "unable")])
def test_a_hint_that_covers_the_next_field_must_go_with_the_focus(stage, on_leaving, outcome):
    field = PERSON.replace("<input", f"<input onfocus='t.hidden = 0' onblur='{on_leaving}'")
    over = "position:absolute;top:30px;width:400px;height:120px;background:white"
    hinted = f"<div>{field}<div id=t hidden style={over}>Use a login name.</div></div>"
    surface = stage.after_change(form(), form(hinted), SHARE)
    assert surface.outcome == outcome
    if outcome == "done":
        stage.play(form(hinted), SHARE, stage.do(form(hinted), SHARE, surface.path, capture=True))
    assert stage.writes == (SHARED if outcome == "done" else [])


@pytest.mark.parametrize(
    ("others", "way_out"),
    [
        ("", "Let's go"),
        ("", "Get started"),
        ("<button>Log out</button>", "Stay signed in"),
        ("<button>Enable all cookies</button>", "Use essential cookies only"),
    ],
)
def test_a_greeting_with_no_role_is_dismissed(stage, others, way_out):
    greeting = f"""<div id=o style='position:fixed;inset:0;background:#0008'>
    <div style=background:white><h2>Hello</h2>{others}<button onclick=o.remove()>{way_out}</button>"""
    stage.after_change(form(), form() + greeting, SHARE)
    assert stage.writes == SHARED


def test_enter_does_not_send_a_form_that_is_half_filled(stage):
    field = "<input name=who placeholder='Type a username and press Enter to share'>"
    stage.after_change(form(), form(LEVEL, field, button=""), SHARE)
    assert stage.writes == SHARED
