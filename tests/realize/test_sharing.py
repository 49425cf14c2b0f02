"""The many ways in which products lay out who has access, and the look-alikes beside them."""

import pytest

from testdriver.realize.words.brief import Brief
from tests.kit.realizing import (
    LEVEL,
    PERSON,
    REVOKE,
    REVOKED,
    SCRIPT,
    SHARE,
    SHARED,
    allowing,
    form,
    post,
    rows,
)

SHARE_PLAN = Brief(
    "Share {doc} with {who} with {level} permission", {"doc": "Plan", "who": "bob", "level": "read"}
)
ASK = """<dialog id=d>Sure?<button onclick=d.close()>Cancel</button>
<button onclick="send('/revoke', {who})">ANSWER</button></dialog>"""
ACCESS = "<select aria-label='Access for WHO' onchange=\"who='WHO';THEN\"><option>Read<option value=''>No access</select>"

SHARING = {
    "cards that describe each level": form(
        level="".join(
            f"<label style=display:block><input type=radio name=level value={value}><b>{title}</b> <small>{more}</small></label>"
            for value, title, more in (
                ("comment", "Can comment", "Can read and remark."),
                ("read", "View only", "Can open and read."),
            )
        )
    ),
    "a switch with an explanation": form(
        level="""<input type=hidden name=level value=write id=v><label><input type=checkbox checked
        onchange="v.value='read'">Allow editing (when off, they can only look)</label>"""
    ),
    "a submenu that repeats its name": f"""<div role=menu><div role=menuitem aria-haspopup=menu onclick=s.hidden=0>Share</div>
        <div role=menuitem id=s hidden onclick=d.showModal()>Share</div></div><dialog id=d>{form()}</dialog>""",
    "an entry that says with whom": f"""<button onclick=d.showModal()>Share with others</button><dialog id=d>{form()}</dialog>""",
    "a level in each person's row": rows(
        """<select aria-label="Permission for WHO" onchange="send('/share', {who: 'WHO', level: this.value})">
        <option>None<option value=read>Read</select>"""
    ),
}
REVOKING = {
    "an option, then Save, under the heading Share": "<h2>Share</h2>"
    + rows(ACCESS.replace("THEN", ""))
    + "<button onclick=\"send('/revoke', {who})\">Save changes</button>",
    "a row beside a form that adds": form(
        "<label>Person <select name=who><option>ann<option>bob</select></label>", LEVEL
    )
    + rows(post("/revoke", "Delete grant")),
    "a cross that calls itself Close": rows(
        post("/revoke", "", attributes="aria-label='Close this tag' style=padding:9px")
    ),
}
ASKING = {
    "an option": rows(ACCESS.replace("THEN", "d.showModal()")) + ASK.replace("ANSWER", "Remove"),
    "a switch": rows(
        "<button role=switch aria-checked=true aria-label='Access for WHO' style=padding:9px onclick=\"who='WHO';d.showModal()\"></button>"
    )
    + ASK.replace("ANSWER", "Turn off access"),
}


@pytest.mark.parametrize("name", SHARING)
def test_sharing(stage, name):
    surface = stage.after_change(form(), SCRIPT + SHARING[name].replace(SCRIPT, ""), SHARE)
    assert stage.writes == SHARED, surface.problem


@pytest.mark.parametrize("name", REVOKING)
@allowing
def test_revoking(stage, name):
    surface = stage.do(SCRIPT + REVOKING[name].replace(SCRIPT, ""), REVOKE)
    assert stage.writes == REVOKED, surface.problem


@pytest.mark.parametrize("name", ASKING)
@allowing
def test_a_question_after_something_other_than_a_click_is_a_confirmation(stage, name):
    surface = stage.do(ASKING[name], REVOKE)
    assert stage.writes == REVOKED, surface.problem
    assert surface.path.moves[-1].safeguard == "confirmation"


@pytest.mark.parametrize("other", ["Plan B", "Old Plan", "Copy of Plan"])
@pytest.mark.parametrize("remembered", [False, True])
def test_a_look_alike_does_not_stand_in_for_a_document_that_is_gone(
    stage, pages, other, remembered
):
    pages["/1"], pages["/2"] = (f"<h1>{name}</h1>{form(PERSON)}" for name in ("Plan", other))
    path = stage.find("<a href=/1>Plan</a>", SHARE_PLAN).path if remembered else None
    assert stage.do(f"<a href=/2>{other}</a>", SHARE_PLAN, path).outcome == "unable"
    assert stage.writes == []
