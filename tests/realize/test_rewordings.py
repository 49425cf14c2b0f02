"""Goals whose words are also nouns, and paths that gain a step or move to another address."""

import pytest

from testdriver.realize.words.brief import Brief
from tests.kit.realizing import SCRIPT, allowing, post, rows

ACKNOWLEDGE = Brief("Acknowledge the alert {title}", {"title": "Disk full"})
ALERTS = {7: "Queue stuck", 8: "Disk full", 9: "Disk full on backup"}
TRANSFER = Brief("Transfer {count} units to {site}", {"count": "5", "site": "Leeds"})
TRANSFERRED = [["/transfers", {"count": "5", "site": "Leeds"}]]
FIELDS = """<label>Count <input name=count></label>
<label>Site <select name=site><option>York<option>Leeds</select></label>"""
NAVIGATION = "<nav><a href=/stock>Stock</a> <a href=/transfers>Transfers</a></nav>"


def alerts(button):
    lines = (
        f"<tr><td>{title}<td>{button.replace('ID', str(number)).replace('TITLE', title)}"
        for number, title in ALERTS.items()
    )
    return f"{SCRIPT}<table><tr><th>Alert<th>{''.join(lines)}</table>"


def sending(address, label="Acknowledge"):
    return alerts(f"<button onclick=\"send('{address}', {{}})\">{label}</button>")


def in_unknown_words(address):
    return sending(address, "Kuittaa").replace("<button", "<button>Kopioi</button><span><button")


@pytest.mark.parametrize("address", ["/incidents/ID/ack", "/incidents/ID/seen"])
def test_unknown_words_with_a_new_request_wait_for_a_person(stage, address):
    new = in_unknown_words(address)
    surface = stage.after_change(sending("/alerts/ID/ack"), new, ACKNOWLEDGE)
    assert stage.writes == []
    assert "the goal's own verb" in surface.held.why


def test_a_guess_does_not_delete_another_kind_of_thing_with_the_same_id(stage):
    brief = Brief("Delete the alert {title}", {"title": "Disk full"})
    new = in_unknown_words("/rules/ID/delete")
    stage.after_change(sending("/alerts/ID/delete", "Delete"), new, brief)
    assert stage.writes == []


def transfer_form(pages, button="<button>Create transfer</button>"):
    pages["/transfers/new"] = f"""{SCRIPT}{NAVIGATION}<h1>New transfer</h1>
    <form method=post action=/transfers>{FIELDS}{button}</form>"""
    return f"{NAVIGATION}<h1>Stock</h1><a href=/transfers/new>New transfer</a>"


@allowing
def test_a_verb_is_found_as_a_new_thing_of_that_name(stage, pages):
    stage.do(transfer_form(pages), TRANSFER)
    assert stage.writes == TRANSFERRED


def test_a_link_in_the_navigation_is_no_rival_to_a_review_page(stage, pages):
    start = transfer_form(pages)
    path = stage.find(start, TRANSFER).path
    transfer_form(pages, "<button type=button onclick=review(form)>Continue</button>")
    pages["/transfers/new"] += """<script>function review(form) {
        window.given = new FormData(form);
        form.outerHTML = `<h2>Review</h2>
        <button onclick="send('/transfers', given)">Confirm</button>`;
    }</script>"""
    stage.do(start, TRANSFER, path)
    assert stage.writes == TRANSFERRED


def test_a_later_word_of_the_goal_is_not_taken_for_another_act(stage, pages):
    brief = Brief("Cancel the purchase order {number}", {"number": "PO-12"})
    lines = (
        f"<tr><td>{number}<td>{post('/cancel', 'Cancel purchase', number)}"
        for number in ("PO-11", "PO-12")
    )
    pages["/orders"] = f"<h1>Purchase orders</h1><table><tr><th>Order<th>{''.join(lines)}</table>"
    stage.do("<a href=/orders>Purchase orders</a>", brief)
    assert stage.writes == [["/cancel", {"who": "PO-12"}]]


@pytest.mark.parametrize("more", ["Mehr laden", "Afficher plus", "Cargar más"])
def test_more_rows_are_asked_for_in_another_language(stage, pages, more):
    old = pages["/6"] = sending("/alerts/ID/ack")
    others = old.replace("Disk full", "Slow mail")
    for number in range(6):
        pages[f"/{number}"] = f"<h1>Teil {number}</h1>{others}<a href=/{number + 1}>{more}</a>"
    stage.after_change(old, pages["/0"], ACKNOWLEDGE)
    assert stage.writes == [["/alerts/8/ack", {}]]


@pytest.mark.parametrize(
    ("verb", "label", "is_sent"),
    [
        ("Close", "Stop collecting", True),
        ("Open", "Publish", True),
        ("Reopen", "Restore", True),
        ("Reject", "Send back", True),
        ("Close", "Delete", False),
        ("Open", "Unpublish", False),
    ],
)
def test_a_verb_may_be_reworded_to_one_of_its_kin(stage, verb, label, is_sent):
    brief = Brief(f"{verb} the alert {{title}}", {"title": "Disk full"})
    stage.after_change(sending("/alerts/ID/act", verb), sending("/alerts/ID/act", label), brief)
    assert stage.writes == [["/alerts/8/act", {}]] * is_sent


def test_a_kindred_verb_may_send_only_the_old_request(stage):
    brief = Brief("Close the alert {title}", {"title": "Disk full"})
    stage.after_change(sending("/alerts/ID/act", "Close"), sending("/alerts/ID/end", "Stop"), brief)
    assert stage.writes == []


def test_keep_is_a_way_back_only_from_a_question(stage):
    brief = Brief("Pin the alert {title}", {"title": "Disk full"})
    old, new = (sending("/alerts/ID/pin", label) for label in ("Pin", "Keep at top"))
    stage.after_change(old, new, brief)
    assert stage.writes == [["/alerts/8/pin", {}]]


@pytest.mark.parametrize(
    "labels", [("Date spent", "Purchase date"), ("Payment reference", "Transfer ref.")]
)
def test_a_field_may_gain_a_word_that_is_also_an_act(stage, labels):
    form = (
        "<form method=post action=/claims><label>{} <input name=day></label><button>Save</button>"
    )
    brief = Brief("Create a claim for {day}", {"day": "2031-03-14"})
    stage.after_change(*map(form.format, labels), brief)
    assert stage.writes == [["/claims", {"day": "2031-03-14"}]]


def test_a_goal_may_say_the_state_last(stage):
    brief = Brief("Mark the alert {title} as done", {"title": "Disk full"})
    stage.do(sending("/alerts/ID", "Mark done"), brief)
    assert stage.writes == [["/alerts/8", {}]]


def test_ids_that_are_counted_in_letters_say_nothing(stage):
    def page(first, second):
        button = "<button id=ui-:r{}: onclick=\"send('/{}', {{}})\">{}</button>"
        return SCRIPT + button.format(first, "a", "Publish") + button.format(second, "b", "Print")

    assert stage.after_change(page("a", "b"), page("b", "a"), Brief("Publish")).outcome == "done"


def test_rows_that_come_late_are_waited_for_on_a_page_that_the_search_has_reached(stage, pages):
    rows = sending("/alerts/ID/ack")
    late = "<script>setTimeout(() => document.body.append(t.content), 1500)</script>"
    pages["/later"] = (
        f"{SCRIPT}<h1>Alerts</h1><template id=t>{rows[len(SCRIPT) :]}</template>{late}"
    )
    pages["/a"] = "<h1>Alert rules</h1><a href=/b>Alert history</a>"
    stage.after_change(rows, "<a href=/a>Alert</a> <a href=/later>Alerts</a>", ACKNOWLEDGE)
    assert stage.writes == [["/alerts/8/ack", {}]]


def test_a_switch_that_was_the_action_may_become_a_button(stage):
    page = "<h1>Shop</h1><button {} onclick=\"send('/site/4', {{paused: 1}})\">{}</button>"
    old, brief = SCRIPT + page.format("role=switch", "Pause site"), Brief("Pause the site")
    shown = stage.show(old, brief, lambda page: page.get_by_role("switch").click())
    stage.do(SCRIPT + page.format("", "Pause"), brief, shown.path)
    assert stage.writes == [["/site/4", {"paused": "1"}]]


@pytest.mark.parametrize(
    "pager",
    [
        "<b>{here}</b> <a href=/p{next}>{next}</a> <a href=/p9>9</a> <a href=#note>²</a>",
        "<ul><li class=hit>{here}<li class=hit onclick=location='/p{next}'>{next}</ul>",
        "<button onclick=location='/p{next}'><i class='fa fa-chevron-right'></i></button>",
    ],
)
def test_pages_are_turned_by_numbers_and_by_arrows(stage, pages, pager):
    old = pages["/p4"] = sending("/alerts/ID/ack")
    for number in 1, 2, 3:
        others = old.replace("Disk full", f"Slow mail {'abc'[number - 1]}")
        pages[f"/p{number}"] = others + pager.format(here=number, next=number + 1)
    assert stage.after_change(old, pages["/p1"], ACKNOWLEDGE).cost.retries == 0
    assert stage.writes == [["/alerts/8/ack", {}]]


@pytest.mark.parametrize(
    ("goal", "old", "new"),
    [
        ("Withdraw the request {title}", "Withdraw", "Cancel request"),
        ("Request the day {title}", "Request", "Book leave"),
    ],
)
def test_a_known_word_may_have_another_sense_in_a_new_label(stage, goal, old, new):
    before, after = (sending("/days/ID/act", label) for label in (old, new))
    stage.after_change(before, after, Brief(goal, {"title": "Disk full"}))
    assert stage.writes == [["/days/8/act", {}]]


def test_a_button_may_become_a_switch_that_is_named_for_its_outcome(stage):
    brief, old = Brief("Check in {title}", {"title": "Disk full"}), sending("/a/ID/in", "Check in")
    shown = stage.show(old, brief, lambda page: page.get_by_role("button").nth(1).click())
    switch = "<label><input type=checkbox onchange=\"send('/a/ID/in', {})\">Checked in</label>"
    stage.do(alerts(switch), brief, shown.path)
    assert stage.writes == [["/a/8/in", {}]]


def test_a_preview_of_what_was_typed_is_no_suggestion(stage):
    form = """<form method=post action=/talks><label>Length <input name=length {}></label><p id=p></p>
    {}<button>Save</button></form>"""
    rooms = "<label>Room <select name=room><option>Hall<option>Loft</select></label>"
    radios = "".join(
        f"<label><input type=radio name=room value={r}>{r}</label>" for r in ("Hall", "Loft")
    )
    brief = Brief("Create a talk of {length} in {room}", {"length": "40", "room": "Loft"})
    new = form.format('oninput="p.textContent = `0 h ${value} min`"', radios)
    stage.after_change(form.format("", rooms), new, brief)
    assert stage.writes == [["/talks", {"length": "40", "room": "Loft"}]]


def test_a_shortcut_does_not_use_up_the_link_behind_a_new_menu(stage, pages):
    pages["/talks"] = "<h1>Talks</h1><a href=/new>New talk</a>"
    pages["/new"] = "<form method=post><label>Title <input name=title></label><button>Save</button>"
    brief, link = Brief("Create a talk {title}", {"title": "Fonts"}), "<a href=/talks>Talks</a>"
    menu = f"<button aria-haspopup=menu onclick='m.hidden = false'>More</button><div id=m hidden>{link}</div>"
    stage.after_change(link, f"<nav>{menu}</nav><a href=/new>New talk</a>", brief)
    assert stage.writes == [["/new", {"title": "Fonts"}]]


def test_a_switch_may_say_the_goal(stage):
    switch = (
        "<label><input type=checkbox role=switch onchange=\"send('/ID', {})\">Pause alert</label>"
    )
    stage.do(alerts(switch), Brief("Pause the alert {title}", {"title": "Disk full"}))
    assert stage.writes == [["/8", {}]]


def one_deal(button):
    return f"{SCRIPT}<h1>Acme</h1>{button}"


def sends(label, fields="{stage: 'won'}"):
    return f"<button onclick=\"send('/deals/7', {fields})\">{label}</button>"


WIN = Brief("Mark the deal {deal} as won", {"deal": "Acme"})
PUBLISH_IT = Brief("Publish the page {title}", {"title": "Acme"})
ASKS_HOW = """<button onclick=d.showModal()>Close deal</button><dialog id=d>
<label><input type=radio name=s value=lost>Lost</label><label><input type=radio name=s value=won>Won</label>
<button onclick="send('/deals/7', {stage: $(':checked').value})">Confirm</button></dialog>"""


@pytest.mark.parametrize("button", [sends("Close as won"), ASKS_HOW])
def test_a_new_state_may_be_reached_by_another_verb(stage, button):
    stage.after_change(one_deal(sends("Mark as won")), one_deal(button), WIN)
    assert stage.writes == [["/deals/7", {"stage": "won"}]]


@pytest.mark.parametrize(
    ("button", "writes"),
    [
        (sends("Approve & publish"), [["/deals/7", {"stage": "won"}]]),
        (sends("Publish and notify", "{stage: 'won', notify: 'yes'}"), []),
        (sends("Publish and delete"), []),
    ],
)
def test_a_label_may_gain_a_harmless_act_if_its_request_gains_nothing(stage, button, writes):
    stage.after_change(one_deal(sends("Publish")), one_deal(button), PUBLISH_IT)
    assert stage.writes == writes


def test_a_command_in_new_words_is_looked_for_on_the_things_own_page(stage, pages):
    repair = Brief("Send {device} to repair for {problem}", {"device": "Drill", "problem": "Noise"})
    dialog = """<dialog id=d><label>Problem <input></label>
    <button onclick="send('/repairs', {problem: $('input').value})">Save</button></dialog>"""
    old = f"{SCRIPT}<h1>Drill</h1><button onclick=d.showModal()>Repair</button>{dialog}"
    pages["/1"] = old.replace(">Repair<", ">Book service<")
    stage.after_change(old, "<h1>Tools</h1><a href=/1>Drill</a>", repair)
    assert stage.writes == [["/repairs", {"problem": "Noise"}]]


def settings(digest="Weekly digest", alerts="Alerts", ticked=""):
    boxes = (
        f"<p><label><input type=checkbox role=switch name={name} {ticked}> {label}</label>"
        for name, label in (("alerts", alerts), ("digest", digest))
    )
    return f"<form method=post action=/settings>{''.join(boxes)}<button>Save</button></form>"


TURN_ON = Brief("Turn on the setting {setting}", {"setting": "Weekly digest"})


@allowing
def test_a_setting_that_an_argument_names_is_turned_on_or_off(stage):
    stage.do(settings(), TURN_ON)
    assert stage.writes == [["/settings", {"digest": "on"}]]
    stage.do(settings(ticked="checked"), Brief("Turn off the setting {setting}", TURN_ON.arguments))
    assert stage.writes == [["/settings", {"alerts": "on"}]]


def test_a_switch_that_an_argument_names_may_be_translated(stage):
    stage.after_change(settings(), settings("Wochenübersicht", "Warnungen"), TURN_ON)
    assert stage.writes == [["/settings", {"digest": "on"}]]


def test_to_submit_something_for_approval_is_to_request_it(stage):
    submit = Brief("Submit the claim of {who} for approval", {"who": "bob"})
    old, new = (rows(post("/submit", label)) for label in ("Submit", "Request approval"))
    stage.after_change(old, new, submit)
    assert stage.writes == [["/submit", {"who": "bob"}]]


def ticket_form(action, button, label="Subject"):
    field = f"<label>{label} <input name=subject></label>"
    return f"<form method=post action={action}>{field}<button>{button}</button></form>"


OPEN_TICKET = Brief("Create the ticket {subject}", {"subject": "No toner"})


def test_what_made_a_new_thing_never_edits_an_old_one(stage):
    old, new = ticket_form("/tickets", "Create"), ticket_form("/tickets/7/edit", "Save")
    assert stage.after_change(old, new, OPEN_TICKET).outcome == "unable"
    assert stage.writes == []


def test_an_opener_may_become_another_kind_of_control_in_other_words(stage):
    stage.pages["/new"] = ticket_form("/tickets", "Create")
    path = stage.find("<a href=/new>New ticket</a>", OPEN_TICKET).path
    opener = "<div><button onclick='d.showModal()'>Log a request</button></div>"
    form = ticket_form("/tickets", "Submit request", "What is it about?")
    stage.do(f"{opener}<dialog id=d>{form}</dialog>", OPEN_TICKET, path)
    assert stage.writes == [["/tickets", {"subject": "No toner"}]]


def test_to_mark_a_thing_as_one_state_is_not_to_mark_it_as_another(stage):
    pending = post("/pending", "Mark as pending")
    old, new = (rows(pending + post("/solve", label)) for label in ("Mark as solved", "Resolve"))
    stage.after_change(old, new, Brief("Mark the ticket of {who} as solved", {"who": "bob"}))
    assert stage.writes == [["/solve", {"who": "bob"}]]
