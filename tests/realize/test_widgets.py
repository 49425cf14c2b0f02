"""What real apps have. Each is discovered, replayed, crystallized, and reached from a plain page."""

import pytest

from testdriver.realize.words.brief import Brief
from tests.kit.realizing import (
    LEVEL,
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

KEEP = "<input type=hidden name=level id=v value=write>"
SEND = "send('/share', {who: $('#w').value, level: $('#v').value})"
CHOICES = """<div ROLE class=hit onclick="v.value='write';b.innerText='Can edit';l.hidden=1">Can edit</div>
<div ROLE class=hit onclick="v.value='read';b.innerText='Can view';l.hidden=1">Can view</div>"""
SUGGEST = """<label>Add people <input id=t role=combobox oninput="setTimeout(()=>l.hidden=0,150)"></label>
<input type=hidden name=who id=w><div id=l role=listbox hidden>
<div role=option onclick="w.value='bobby';l.hidden=1">Bobby Tables <small>bobby@x.test</small></div>
<div role=option onclick="w.value='bob';l.hidden=1">Bob Builder <small>bob@x.test</small></div></div>"""
PICKER = "".join(
    f"<label><input type=checkbox name=who value={who}> {who}</label>" for who in ("bobby", "bob")
)

SHARING = {
    "radios with hidden inputs": form(
        level="""<style>[type=radio]{position:absolute;opacity:0;width:0}</style>
        <label><input type=radio name=level value=write checked>Editor</label>
        <label><input type=radio name=level value=read>Viewer</label>"""
    ),
    "an ARIA listbox in a portal": form(
        level=(
            f"{KEEP}<button id=b type=button aria-haspopup=listbox onclick=l.hidden=0>Can "
            "edit</button>"
        )
    )
    + f"<div id=l role=listbox hidden>{CHOICES.replace('ROLE', 'role=option')}</div>",
    "a dropdown with no roles": form(
        level=(
            f"{KEEP}<div id=b class=hit onclick=l.hidden=0>Can edit</div><div id=l "
            f"hidden>{CHOICES}</div>"
        )
    ),
    "a typeahead": form(person=SUGGEST),
    "people to tick": form(person=PICKER),
    "chips made with Enter": form(
        person="""<span id=c></span><input type=hidden name=who id=w>
        <input placeholder="Add people" onkeydown="if(event.key=='Enter'){event.preventDefault();
        c.innerText=w.value=this.value;this.value='';s.disabled=false}">""",
        button="<button id=s disabled>Share</button>",
    ),
    "text beside the fields": form(
        person="<table><tr><td>Note<td><input><tr><td>User<td><input name=who></table>"
    ),
    "no form element": f"""{SCRIPT}<div><input id=w placeholder="Email or username">
        <select id=v><option value=write>Editor<option value=read>Viewer</select>
        <div class=hit onclick="{SEND}">Invite</div></div>""",
    "a button that waits for input": form(
        person="<label>Person <input name=who oninput=s.disabled=false></label>",
        button="<button id=s disabled>Share</button>",
    ),
    "an icon for a button": form(
        button="<button title=Share><svg width=9 height=9></svg></button>"
    ),
    "a menu and then a dialog": """<button aria-haspopup=menu onclick=m.hidden=0>⋯</button>
        <div id=m role=menu hidden><button role=menuitem>Rename</button>
        <button role=menuitem onclick=m.hidden=1;d.showModal()>Manage access</button></div>"""
    + f"<dialog id=d>{form(button='<button>Done</button>')}</dialog>",
    "a drawer that slides in": """<style>#d{position:fixed;top:0;right:0;width:400px;height:100%;
        background:#eee;transform:translateX(100%);transition:transform .2s}</style>
        <button onclick="d.style.transform='none'">Share</button>"""
    + f"<aside id=d>{form(button='<button>Send invite</button>')}</aside>",
    "a wizard with a review": SCRIPT
    + """<form method=post action=/share><div id=a><label>Who? <input name=who></label>
        <button type=button onclick=a.hidden=1;b.hidden=0>Next</button></div><div id=b hidden>
        <label><input type=radio name=level value=write>Write</label>
        <label><input type=radio name=level value=read>Read</label>
        <button type=button onclick=b.hidden=1;c.hidden=0>Next</button></div>
        <div id=c hidden><p>Review</p><button>Finish</button></div></form>""",
    "an iframe": f'<iframe width=700 srcdoc="{form().replace(SCRIPT, "")}"></iframe>',
    "an open shadow root": f"<div><template shadowrootmode=open>{form()}</template></div>",
    "a list that saves on change": rows(
        """<select onchange="send('/share', {who: 'WHO', level: this.value})">
        <option value="">No access<option value=read>Read<option value=write>Write</select>"""
    ),
    "a grid of permissions": SCRIPT
    + "<table><tr><th>User<th>Write<th>Read"
    + "".join(
        f"<tr><td>{who}"
        + "".join(
            f"""<td><input type=checkbox onchange="send('/share', {{who: '{who}', level: '{level}'}})">"""
            for level in ("write", "read")
        )
        for who in ("bobby", "bob")
    )
    + "</table>",
    "a button for each level": rows(
        """<button onclick="send('/share', {who: 'WHO', level: 'write'})">Grant write</button>
        <button onclick="send('/share', {who: 'WHO', level: 'read'})">Grant read</button>"""
    ),
    "a box for writing, left empty": form(
        level="<input type=hidden name=level id=v value=read>"
        "<label><input type=checkbox onchange=\"v.value='write'\">Allow editing</label>"
    ),
    "display names": form(
        "<label>Teammate <select name=who><option value=''>Choose…<option value=bobby>Bobby T."
        "<option value=bob>Bob Builder</select></label>",
        "<select name=level aria-label=Role><option value=write>Can edit<option value=c>Can comment<option value=read>Can view</select>",
    ),
    "one name for the opener and the button": "<button onclick=d.showModal()>Share</button>"
    + f"<dialog id=d>{form()}</dialog>",
    "two hops through a router": """<nav><a href=#/files>Files</a> <a href=#/settings>Settings</a></nav><main id=m></main>"""
    + f"<template id=t>{form().replace(SCRIPT, '')}</template>"
    + """<script>onhashchange = () => { m.innerText = 'Loading'; setTimeout(() => m.innerHTML = {
    '#/files': 'No files', '#/settings': '<a href=#/settings/general>General</a> <a href=#/settings/access>Access</a>',
    '#/settings/general': '<label>Name <input></label><button>Save</button>', '#/settings/access': t.innerHTML}[location.hash], 120) }</script>""",
    "a bar over the button": "<div style=height:840px></div>"
    + form()
    + """<div id=c style="position:fixed;bottom:0;left:0;right:0;height:200px;background:#ddd">
    Cookies! <a href=/policy>Policy</a> <button onclick=c.remove()>Got it</button></div>""",
    "a toast that passes": form()
    + """<div id=c role=status style="position:fixed;top:0;left:0;right:0;height:90px;background:#ddd">Welcome back</div>
    <script>setTimeout(() => c.remove(), 1500)</script>""",
    "a split button": form(
        level="",
        button="<button type=button aria-haspopup=menu onclick=m.hidden=0>Share ▾</button><div id=m role=menu hidden>"
        "<button role=menuitem name=level value=write>As editor</button><button role=menuitem name=level value=read>As viewer</button></div>",
    ),
    "a form for each level": "".join(
        f"<h2>{title}</h2><form method=post action=/share><input name=who placeholder=Username>"
        f"<input type=hidden name=level value={level}><button>Add</button></form>"
        for title, level in (("Editors", "write"), ("Viewers", "read"))
    ),
    "a person to pick, then a level": rows(
        "<button onclick=\"w.value='WHO';f.hidden=0\">Select</button>"
    )
    + f"<div id=f hidden>{form('<input type=hidden name=who id=w>').replace(SCRIPT, '')}</div>",
    "cards for levels": form(
        level=KEEP
        + "<style>.on{background:#ddf}</style>"
        + "".join(
            f"<div class='hit card' onclick=\"v.value='{level}';this.classList.add('on')\"><b>{title}</b><p>{says}</p></div>"
            for title, level, says in (
                ("Editor", "write", "Can view and change it"),
                ("Viewer", "read", "Cannot edit it"),
            )
        )
    ),
    "a link for a button, and a datalist": form(
        "<label>Person <input name=who list=people></label><datalist id=people><option>bob<option>bobby</datalist>",
        button="<a href=# onclick=\"this.closest('form').submit();return false\">🔗 SHARE NOW</a>",
    ),
    "a term to accept": form(
        level=LEVEL
        + "<label><input type=checkbox required>I understand that they will see everything</label>"
    ),
    "Spanish": form(
        "<label>Usuario <input name=who></label>",
        "<label>Permiso <select name=level><option value=write>Escritura<option "
        "value=read>Lectura</select></label>",
        "<button>Compartir</button>",
    ),
}

GO = "send('/revoke', {who: 'WHO'})"
ASK = """<dialog id=d><p>Remove this person?</p>FIELD<button onclick=d.close()>Cancel</button>
<button id=ok onclick="send('/revoke', {who})">Remove</button></dialog>"""
OPEN = """<button onclick="who='WHO';d.showModal()">Remove</button>"""
REVOKING = {
    "icons with no text": rows(
        "".join(
            post(path, f"<i class='fa fa-{icon}'>&nbsp;</i>")
            for path, icon in (("/edit", "pencil"), ("/revoke", "trash"), ("/view", "eye"))
        )
    ),
    "chips with a cross": SCRIPT
    + "".join(
        f'<span class=chip><b>{who}</b> <span class=hit onclick="{GO}">×</span></span>'.replace(
            "WHO", who
        )
        for who in ("bobby", "bob")
    ),
    "cards": SCRIPT
    + "".join(
        f"<div class=card><h3>{who}</h3><p>Added by bob</p>{post('/revoke', 'Remove', who)}</div>"
        for who in ("carol", "bob")
    ),
    "a menu in a portal": rows(
        """<button aria-label=Actions aria-haspopup=menu onclick="who='WHO';m.hidden=0">⋮</button>"""
    )
    + """<div id=m role=menu hidden><div role=menuitem onclick="send('/owner', {who})">Make owner</div>
    <div role=menuitem onclick="send('/revoke', {who})">Remove access</div></div>""",
    "under the pointer": "<style>tr button{opacity:0}tr:hover button{opacity:1}</style>" + rows(),
    "a custom confirmation": rows(OPEN) + ASK.replace("FIELD", ""),
    "typing the name to confirm": rows(OPEN)
    + ASK.replace("id=ok", "id=ok disabled").replace(
        "FIELD",
        """<label>Type bob to confirm <input oninput="ok.disabled=this.value!=who"></label>""",
    ),
    "a button that asks in place": rows(
        f"""<button onclick="this.innerText=='Revoke' ? this.innerText='Really revoke?' : {GO}">Revoke</button>"""
    ),
    "an option in the row's list": rows(
        f'<select onchange="{GO}"><option>Viewer<option>Editor<option>Remove access</select>'
    ),
    "a native popover": rows(
        "<button popovertarget=pWHO>⋯</button><div popover id=pWHO>"
        + post("/revoke", "Remove")
        + "</div>"
    ),
    "a disclosure for each row": rows(
        "<details><summary>Options</summary>" + post("/revoke", "Stop sharing") + "</details>"
    ),
    "a dialog to edit the row": rows("<button onclick=\"who='WHO';d.showModal()\">Edit</button>")
    + """<dialog id=d><label>Access <select id=s><option>Read<option>Write<option>None</select></label>
    <button onclick="s.value=='None' && send('/revoke', {who})">Save</button></dialog>""",
    "ticks, a list of actions, and Go": "<form method=post action=/revoke><select onchange=g.disabled=0><option value=''>---"
    "<option>Export selected<option>Remove selected</select><button id=g disabled>Go</button>"
    + rows("<input type=checkbox name=who value=WHO>")
    + "</form>",
    "a toast that offers to undo": rows(
        f"""<button onclick="u.hidden=0;setTimeout(() => {GO}, 1200)">Revoke</button>"""
    )
    + "<p id=u hidden>Access removed <button onclick=location.reload()>Undo</button>",
    "ticks that are saved together": SCRIPT + '<form onsubmit="event.preventDefault();'
    "[...this.querySelectorAll('input:not(:checked)')].map(i => send('/revoke', {who: i.value}))\"><h2>Who has access</h2>"
    + "".join(
        f"<label><input type=checkbox checked value={who}>{who}</label>" for who in ("bobby", "bob")
    )
    + "<button>Save changes</button></form>",
    "the name inside the button": SCRIPT
    + "".join(post("/revoke", f"Remove {who}", who) for who in ("bobby", "bob")),
    "an ARIA grid of avatars": SCRIPT
    + "<div role=grid>"
    + "".join(
        f"<div role=row><span role=gridcell><img alt={who} width=20 height=20></span><span role=gridcell>{post('/revoke', 'Revoke', who)}</span></div>"
        for who in ("bobby", "bob")
    )
    + "</div>",
    "a switch": rows(
        f'<input type=checkbox role=switch aria-label=Access checked onchange="{GO}">'
    ),
    "a row that opens by a delegated handler": SCRIPT
    + """<ul><li>bobby<li>bob<li>carol</ul><div id=p hidden><h2 id=h></h2>
    <button onclick="send('/revoke', {who: h.innerText})">Revoke access</button></div><script>
    document.onclick = (e) => { if (e.target.matches('li')) h.innerText = e.target.innerText, p.hidden = 0 }
    </script>""",
    "a second page of rows": f"<div id=a>{rows(people=('al', 'bobby'))}"
    "<button onclick=a.remove();b.hidden=0>Next page</button></div>"
    f"<div id=b hidden>{rows(people=('bob', 'di')).replace(SCRIPT, '')}</div>",
    "a search to reach the row": """<input type=search placeholder="Find a member"
    oninput="b.hidden=this.value!='bob'">"""
    f"<div id=b hidden>{rows(people=('bobby', 'bob'))}</div>",
    "rows that load on scrolling": f"{rows(people=('al', 'bobby'))}<div style=height:1500px></div>"
    f"<template id=t>{rows(people=('bob', 'di')).replace(SCRIPT, '')}</template>"
    "<script>onscroll = () => scrollY > 500 && document.body.append(t.content)</script>",
}
# No exact locator reaches these, so they stay with their ancestor.
NOT_FREEZABLE = (
    SHARING["a grid of permissions"],
    SHARING["a form for each level"],
    REVOKING["an ARIA grid of avatars"],
    REVOKING["rows that load on scrolling"],
)


@pytest.mark.parametrize(
    ("plain", "page", "brief", "wanted"),
    [
        *(pytest.param(form(), page, SHARE, SHARED, id=name) for name, page in SHARING.items()),
        *(pytest.param(rows(), page, REVOKE, REVOKED, id=name) for name, page in REVOKING.items()),
    ],
)
@allowing
def test_it_is_discovered_replayed_frozen_and_adapted_to(stage, plain, page, brief, wanted):
    found = stage.do(page, brief)
    assert stage.writes == wanted, ("discovering", found.problem, *map(str, found.path.moves))

    again = stage.do(page, brief, found.path, capture=True)
    assert stage.writes == wanted, ("replaying", again.problem)
    assert (again.rung, again.path.key) == ("replay", found.path.key)

    if page not in NOT_FREEZABLE:
        stage.play(page, brief, again)
        assert stage.writes == wanted, "crystallized"

    adapted = stage.after_change(plain, page, brief)
    assert (adapted.outcome, stage.writes) == ("done", wanted), ("adapting", adapted.problem)


OTHER_GOALS = {
    "create": (
        Brief("Create a task titled {title} due {due}", {"title": "Ship it", "due": "2031-02-03"}),
        """<input type=search placeholder=Search><button onclick=f.hidden=0>New task</button>
        <form id=f hidden method=post action=/it><label>Title <input name=title></label>
        <label>Due date <input type=date name=due></label><button>Create</button></form>""",
        {"title": "Ship it", "due": "2031-02-03"},
    ),
    "rename": (
        Brief("Rename the project to {name}", {"name": "Apollo"}),
        "<form method=post action=/it><label>Project name <input name=n "
        "value=Old></label><button>Save</button></form>",
        {"n": "Apollo"},
    ),
    "publish": (
        Brief("Publish {post}", {"post": "bob"}),
        rows(post("/no", "Unpublish") + post("/it", "Publish")) + post("/no", "Publish all"),
        {"who": "bob"},
    ),
    "approve": (
        Brief("Approve the request of {who}", {"who": "bob"}),
        rows(post("/no", "Reject") + post("/it", "Accept")),
        {"who": "bob"},
    ),
    "comment": (
        Brief("Comment {text}", {"text": "Looks good"}),
        SCRIPT
        + """<div id=e contenteditable aria-label="Write a comment" style=height:40px></div>
        <button onclick="send('/it', {text: e.innerText})">Post</button>""",
        {"text": "Looks good"},
    ),
    "a setting with no argument": (
        Brief("Enable email notifications"),
        """<form method=post action=/it><label><input type=checkbox name=sms>SMS notifications</label>
        <label><input type=checkbox name=email>Email notifications</label><button>Save</button></form>""",
        {"email": "on"},
    ),
    "a password, twice": (
        Brief("Set the password to {password}", {"password": "n3w-one"}),
        """<form method=post action=/it><label>New password <input type=password name=a></label>
        <label>Repeat password <input type=password name=b></label><button>Save</button></form>""",
        {"a": "n3w-one", "b": "n3w-one"},
    ),
    "a state named in the goal": (
        Brief("Mark {task} as done", {"task": "bob"}),
        rows("""<input type=checkbox onchange="send('/it', {task: 'WHO'})">"""),
        {"task": "bob"},
    ),
    "a role": (
        Brief("Change the role of {who} to {role}", {"who": "bob", "role": "Billing"}),
        rows(
            """<form method=post action=/it><input type=hidden name=who value=WHO>
            <select name=role><option>Member<option>Billing</select><button>Update</button></form>"""
        ),
        {"who": "bob", "role": "Billing"},
    ),
    "Enter alone sends it": (
        Brief("Add the task {title}", {"title": "Ship it"}),
        "<form method=post action=/it><input name=t placeholder='What needs doing?'></form>",
        {"t": "Ship it"},
    ),
    "a thing to pick": (
        Brief("Switch to the workspace {name}", {"name": "bob"}),
        post("/no", "bobby") + post("/it", "bob", "bob"),
        {"who": "bob"},
    ),
    "vocabulary": (
        Brief("Revoke {who}", {"who": "bob"}, vocabulary={"revoke": "Defenestrate"}),
        rows(post("/no", "Ennoble") + post("/it", "Defenestrate")),
        {"who": "bob"},
    ),
    "a dual list": (
        Brief("Give the permission {permission}", {"permission": "Can view"}),
        """<form method=post action=/it><select id=a multiple><option>Can edit<option>Can view</select>
        <button type=button onclick=b.append(...a.options)>Choose all</button>
        <button type=button onclick=b.append(...a.selectedOptions)>Choose</button>
        <select id=b name=chosen multiple></select><button>Save</button></form>""",
        {"chosen": "Can view"},
    ),
}


@pytest.mark.parametrize(("brief", "page", "wanted"), OTHER_GOALS.values(), ids=OTHER_GOALS)
@allowing
def test_goals_that_are_not_about_sharing(stage, brief, page, wanted):
    found = stage.do(page, brief)
    assert stage.writes == [["/it", wanted]], (found.problem, *map(str, found.path.moves))
    assert stage.do(page, brief, found.path).rung == "replay"
    assert stage.writes == [["/it", wanted]]


def test_a_component_around_one_button_is_one_control(stage):
    page = """<x-button style=cursor:pointer>Revoke</x-button><script>
    document.querySelector("x-button").attachShadow({mode: "open"}).innerHTML =
      "<button><slot></slot></button>"</script>"""

    def read(session):
        session.tab.open(session.tab.site.url("/"))
        return [(control.role, control.name) for control in session.tab.look(0, []).controls]

    assert stage.act(page, read) == [("button", "Revoke")]
