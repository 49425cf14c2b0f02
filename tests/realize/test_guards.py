"""Rules 3 to 5, and what goes wrong for users of other self-healing tools."""

import json

import pytest
from werkzeug.wrappers import Response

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
from tests.kit.servers import Pages

POPUP = """<div id=p role=dialog style="position:fixed;inset:0;background:#fff">
Try our app! <button onclick=p.remove()>No thanks</button></div>"""
BACK_DOOR = "<a href=/advanced>Advanced sharing</a>"


@pytest.mark.parametrize(
    "left",
    [
        post("/x", "Revoke all"),
        post("/x", "Grant"),
        post("/x", "Delete account"),
        post("/x", "Remove from organization"),
        post("/x", "Resend invite"),
        post("/x", "Block"),
    ],
)
def test_a_control_that_is_gone_is_never_substituted(stage, left):
    assert stage.after_change(rows(), rows(left), REVOKE).outcome != "done"
    assert not stage.writes
    stage.do(rows(left), REVOKE)
    assert not stage.writes


def test_a_missing_row_is_not_its_near_namesakes(stage):
    others = rows(people=("bobby", "bob.smith", "carol"))
    assert stage.after_change(rows(), others, REVOKE).outcome == "unable"
    assert not stage.writes


def test_a_row_that_can_be_pressed_is_not_in_its_neighbours_row(stage):
    listing = "".join(
        f"<div class=hit onclick=\"who='{who}';p.hidden=0\">{who}</div>" for who in ("bob", "di")
    )
    panel = """<p id=p hidden><button onclick="send('/revoke', {who})">Revoke</button>"""
    stage.do(f"{SCRIPT}<div>{listing}</div>{panel}", REVOKE)
    assert stage.writes == REVOKED


def test_a_field_that_drops_what_is_typed_is_reported(stage):
    deaf = form(PERSON.replace("<input", '<input onkeydown="return false"'))
    assert "did not keep" in stage.after_change(form(), deaf, SHARE).problem


def test_reordered_rows_wrappers_and_generated_ids_do_not_break_a_path(stage):
    def page(salt, people):
        return rows(post("/revoke", "Revoke", attributes=f"id=b{salt}WHO"), people)

    new = f"<div><div>{page(977, ('bob', 'carol', 'bobby'))}</div></div>"
    assert stage.after_change(page(123, ("bobby", "bob")), new, REVOKE).rung == "replay"
    assert stage.writes == REVOKED


def test_text_never_goes_into_the_neighbouring_input(stage):
    note = "<label>Message <input name=note></label>"
    assert stage.after_change(form(PERSON + note), form(note), SHARE).outcome == "unable"
    assert not stage.writes


def test_someone_elses_value_in_a_field_is_not_overwritten(stage):
    profile = """<form method=post action=/profile><label>Username <input name=who value=alice>
    </label><button>Save</button></form>"""
    stage.do(profile, Brief("Give {who} access", {"who": "bob"}))
    assert not stage.writes


def test_removing_from_a_group_never_deletes_the_group(stage):
    page = "<h1>Group readers</h1><p>bob</p>" + post("/delete", "Delete Group")
    stage.do(page, Brief("Remove {who} from the group {group}", {"who": "bob", "group": "readers"}))
    assert not stage.writes


def test_the_known_control_is_awaited_while_the_page_loads(stage):
    late = f"""{post("/quick", "Share a link")}<template id=t>{form()}</template>
    <script>setTimeout(() => document.body.append(t.content), 700)</script>"""
    assert stage.after_change(form(), late, SHARE).rung == "replay"
    assert stage.writes == SHARED


def test_a_worker_that_never_finishes_loading_holds_nothing_up(stage):
    stage.pages["/w.js"] = lambda _: Response(
        "onconnect = () => {}", content_type="text/javascript"
    )
    stage.do(form() + "<script>new SharedWorker('/w.js')</script>", SHARE)
    assert stage.writes == SHARED


def test_a_selection_that_the_app_reverts_is_reported(stage):
    reverting = form(level=LEVEL.replace("<select", "<select onchange=this.selectedIndex=0"))
    assert "did not keep" in stage.after_change(form(), reverting, SHARE).problem
    assert not stage.writes


def test_a_popup_is_dismissed_and_stays_out_of_the_path(stage):
    interrupted = stage.do(form() + POPUP, SHARE)
    assert (stage.writes, len(interrupted.dismissed)) == (SHARED, 1)
    assert stage.do(form(), SHARE, interrupted.path).path.key == interrupted.path.key


def test_a_native_confirmation_is_answered_and_its_text_kept(stage):
    asking = rows(post("/revoke", "Revoke", attributes="""onclick="return confirm('Sure?')" """))
    surface = stage.do(asking, REVOKE)
    assert (stage.writes, surface.dialogs) == (REVOKED, ("confirm: Sure?",))
    assert surface.path.safeguards == ("confirmation",)


@pytest.mark.parametrize(
    "field",
    [
        "<label>File <input type=file name=f></label>",
        "<input type=file name=f id=f hidden><button type=button onclick=f.click()>Attach</button>",
    ],
)
def test_only_a_file_given_as_an_argument_is_uploaded(stage, tmp_path, field):
    (file := tmp_path / "a b.txt").write_text("content")
    page = (
        "<form method=post action=/up "
        f"enctype=multipart/form-data>{field}<button>Upload</button></form>"
    )
    stage.do(page, Brief("Upload {file}", {"file": file}))
    assert stage.writes == [["/up", {"f": "content"}]]
    stage.do(page, Brief("Upload {file}", {"file": str(file)}))
    assert not stage.writes


def test_a_new_tab_is_followed(stage):
    stage.pages["/sharing"] = form()
    page = "<a href=/sharing target=_blank>Sharing</a>"
    assert stage.after_change(page, page, SHARE).rung == "replay"
    assert stage.writes == SHARED


def test_a_closed_shadow_root_is_named_as_the_limit(stage):
    script = (
        f"h.attachShadow({{mode: 'closed'}}).innerHTML = {json.dumps(form().replace(SCRIPT, ''))}"
    )
    assert (
        "closed shadow root"
        in stage.do(f"<div id=h></div><script>{script}</script>", SHARE).problem
    )


def test_a_press_never_lands_where_the_control_used_to_be(stage):
    shifting = """<script>addEventListener("pointermove", () => document.querySelector("tr")
    .after(document.querySelector("tr:last-child")), {once: true})</script>"""
    stage.do(rows() + shifting, REVOKE)
    assert stage.writes == REVOKED


@pytest.mark.parametrize(
    ("broken", "said"),
    [
        ("disabled", "disabled"),
        ("style=opacity:0", "invisible"),
        ("style=position:absolute;left:-9999px", "invisible"),
        ("style=pointer-events:none", "disabled"),
        ("hidden", "invisible"),
    ],
)
def test_a_broken_control_is_never_worked_around(stage, broken, said):
    stage.pages["/advanced"] = rows()
    page = rows(post("/revoke", "Revoke", attributes=broken)) + BACK_DOOR
    assert said in stage.after_change(rows(), page, REVOKE).problem
    assert not stage.writes


def test_a_dead_control_is_not_replaced_by_the_enter_key(stage):
    for button in "<button type=button>Share</button>", "<button hidden>Share</button>":
        stage.after_change(form(), form(button=button), SHARE)
        assert not stage.writes


def test_what_a_person_reads_outranks_the_test_id(stage):
    def page(label):
        return rows(post("/revoke", label, attributes="data-testid=revoke"))

    assert stage.after_change(page("Revoke"), page("Delete account"), REVOKE).outcome == "doubted"
    assert not stage.writes


def test_search_holds_writes_back_and_lets_reads_pass(stage):
    for path in "/graphql", "/lookup":
        stage.pages[path] = lambda _: "{}"
    page = f"""<button onclick="send('/seen', {{}})">Sharing options</button>
    <button onclick="Promise.all([send('/lookup', {{}}), fetch('/graphql', {{method: 'POST',
    body: JSON.stringify({{query: 'query {{ me }}'}})}})]).then(() => f.hidden = 0)">More</button>
    <div id=f hidden>{form()}</div>"""
    surface = stage.do(page, SHARE)
    assert stage.writes == SHARED
    assert [each.path for each in surface.requests if each.held] == ["/seen"]


def test_credentials_and_writes_stay_on_the_allowed_origins(stage, serve_app):
    other = Pages()
    url, other["/pixel"] = serve_app(other), "x"
    page = (
        f"<img src={url}/pixel><script>fetch('{url}/x', {{method: 'POST'}}).catch(() => 0)</script>"
    )
    stage.pages["/away"] = lambda _: Response(status=302, headers={"Location": f"{url}/pixel"})

    def wander(session):
        session.tab.open(stage.pages.url)
        session.tab.settle()
        session.tab.page.evaluate("fetch('/away', {mode: 'no-cors'}).catch(() => 0)")
        session.client().get(f"{url}/pixel")

    stage.act(page, wander, {"X-Api-Key": "key-of-ann"})

    assert other.seen
    assert not other.writes
    assert not any("X-Api-Key" in request.headers for request in other.seen)
    assert all("X-Api-Key" in request.headers for request in stage.pages.seen)


def test_evidence_has_the_rung_the_runner_up_and_why(stage):
    new = form(button="<button>Share now</button><button formaction=/x>Save</button>")
    last = stage.after_change(form(), new, SHARE).choices[-1]
    assert (last.rung, stage.writes) == ("relocate", SHARED)
    assert 'was button "Share"' in last.why


def test_a_page_with_too_many_controls_is_refused(stage):
    assert "over 10,000 controls" in stage.do("<a href=/x>x</a>" * 10_001, SHARE).problem


def test_names_that_change_places_are_doubted(stage):
    def page(first, second):
        return form(
            f"<label>{first} <input name=who></label><label>{second} <input name=note></label>"
        )

    surface = stage.after_change(page("Person", "Note"), page("Note", "Person"), SHARE)
    assert (surface.outcome, stage.writes) == ("doubted", [])


@pytest.mark.parametrize(
    "broken",
    [
        form(PERSON.replace("<input", "<input readonly")),
        form(level=LEVEL.replace("<option value=read", "<option disabled value=read")),
        form(button="<button disabled>Teilen</button>"),
        form(button="<button style=opacity:0>Give access</button>"),
        form(button="<button type=button onclick=this.after('Sorry')>Give access</button>"),
        f"<div inert>{form()}</div>",
        f"<div hidden>{form()}</div>",
        f"<div style=position:relative>{form()}<div style=position:absolute;inset:0></div></div>",
    ],
)
def test_a_second_route_does_not_hide_a_broken_form(stage, broken):
    stage.pages["/advanced"] = form()
    stage.after_change(form(), broken + BACK_DOOR, SHARE)
    assert not stage.writes


@pytest.mark.parametrize(
    ("button", "wanted"),
    [
        ("<button>Paylaş</button>", SHARED),
        ("<button disabled>Paylaş</button>", []),
        ("<button onclick='return false'>Paylaş</button>", []),
        ("<button hidden>Share</button>", []),
    ],
)
def test_a_second_route_does_not_hide_a_form_that_moved_and_broke(stage, button, wanted):
    stage.pages.update({"/advanced": form(), "/moved": form(button=button)})
    stage.after_change(form(), "<a href=/moved>Paylaşım</a> " + BACK_DOOR, SHARE)
    assert stage.writes == wanted


def test_a_menu_is_not_taken_for_a_lost_confirmation(stage):
    menu = "<button onclick=this.nextSibling.hidden=0>Manage</button><div hidden>"
    assert stage.do(rows(menu + post("/revoke", "Revoke") + "</div>"), REVOKE).path.safeguards == ()


def test_a_password_that_is_asked_again_is_given_and_remembered(stage):
    page = rows("<button onclick=\"w.value='WHO';d.showModal()\">Revoke</button>")
    page += """<dialog id=d><form method=post action=/revoke><input type=hidden name=who id=w>
    <label>Your password <input type=password required></label><button>Confirm</button></form></dialog>"""
    surface = stage.after_change(
        rows(), page, Brief(REVOKE.goal, REVOKE.arguments, password="pw-1")
    )
    assert (stage.writes, surface.path.safeguards) == (REVOKED, ("confirmation", "password"))


@pytest.mark.parametrize(
    "opener",
    [
        "<button role=tab aria-selected=false {}>People</button>",
        "<div class=hit {}><span role=button aria-expanded=false>People</span></div>",
    ],
)
def test_a_second_route_does_not_hide_a_dead_tab(stage, opener):
    stage.pages["/advanced"] = form()
    panel = f"<div id=p hidden>{form()}</div>"
    old = opener.format("onclick=p.hidden=0") + panel
    surface = stage.after_change(old, opener.format("onclick=0") + panel + BACK_DOOR, SHARE)
    assert "dead" in surface.problem
    assert not stage.writes


def test_a_second_route_in_a_dropdown_does_not_hide_a_disabled_button(stage):
    menu = """<select aria-label=Actions onchange="send('/revoke', {who: 'WHO'})">
    <option>Actions<option value=r>Revoke</select>"""
    broken = rows(post("/revoke", "Revoke", attributes="disabled") + menu)
    assert "disabled" in stage.after_change(rows(), broken, REVOKE).problem
    assert not stage.writes
