"""Confirmations that change their kind, and whose words are easy to misread."""

import pytest

from testdriver.realize.words.brief import Brief
from tests.kit.realizing import rows

CANCEL = Brief("Cancel the order of {who}", {"who": "bob"})
CANCELLED = [["/cancel", {"who": "bob"}]]
NATIVE = rows(
    """<button onclick="confirm('Cancel this order?') && send('/cancel', {who: 'WHO'})">Cancel order</button>"""
)


def styled(no, yes, question="Cancel this order?", sends="yes"):
    does = {"yes": "d.close()", "no": "d.close()"} | {sends: "send('/cancel', {who}); d.close()"}
    ask = "<button onclick=\"who = 'WHO'; whose.textContent = who; d.showModal()\">Cancel order</button>"
    return f"""{rows(ask)}<script>let who</script>
    <dialog id=d><h2>{question}</h2><p>The order of <b id=whose></b> will not be sent.</p>
    <button onclick="{does["no"]}">{no}</button><button onclick="{does["yes"]}">{yes}</button></dialog>"""


@pytest.mark.parametrize(
    "buttons",
    [
        ("Keep order", "Cancel order"),
        ("Cancel", "Cancel order"),
        ("Cancel", "Confirm"),
        ("Cancel", "OK"),
        ("Go back", "Yes, cancel order"),
        ("No, keep it", "Yes, cancel it"),
        ("Don't cancel", "Confirm cancellation"),
        ("Close", "Continue"),
    ],
)
def test_a_native_question_about_cancelling_may_become_a_dialog(stage, buttons):
    surface = stage.after_change(NATIVE, styled(*buttons), CANCEL)
    assert stage.writes == CANCELLED
    assert surface.path.safeguards == ("confirmation",)


@pytest.mark.parametrize("buttons", [("Keep order", "Cancel order"), ("No", "Yes")])
def test_a_dialog_whose_way_back_does_the_deed_is_not_used(stage, buttons):
    stage.after_change(NATIVE, styled(*buttons, sends="no"), CANCEL)
    assert stage.writes == []


def test_a_form_may_turn_into_its_own_review(stage):
    brief = Brief("Create a visit for {who}", {"who": "bob"})
    form = "<form method=post action=/book {}><div id=f><label>Who <input name=who></label><div class=buttons><button>{}</button></div></div>{}</form>"
    review = """<div id=r hidden><p>Please check these details.<dl><dt>Who<dd>bob</dl><div class=buttons>
    <button>Confirm</button> <button type=button>Back</button></div></div>"""
    reviews = 'onsubmit="if (r.hidden) { r.hidden = false; f.hidden = true; return false }"'
    stage.after_change(form.format("", "Book", ""), form.format(reviews, "Review", review), brief)
    assert stage.writes == [["/book", {"who": "bob"}]]


def asking_about(name, *, natively):
    question = f"Cancel the order of {name}?"
    if natively:
        return NATIVE.replace("Cancel this order?", question)
    return styled("Keep order", "Cancel order", question).replace("whose.textContent = who", "")


@pytest.mark.parametrize("natively", [True, False])
@pytest.mark.parametrize(
    ("name", "is_faulty"),
    [
        ("bob", False),
        ("bob, a friend of carol", False),
        ("carol", True),
        ("bobby", True),
    ],
)
def test_a_question_about_another_row_is_a_fault(stage, natively, name, is_faulty):
    new = asking_about(name, natively=natively)
    if is_faulty and not natively:  # the page can be read before the answer is given
        assert f'now leads to "{name}"' in stage.after_change(NATIVE, new, CANCEL).problem
        assert stage.writes == []
    else:
        assert stage.shows_a_fault(NATIVE, new, CANCEL) is is_faulty


def announcing(text):
    says = f"send('/cancel', {{who: 'WHO'}}).then(() => toast.textContent = `{text}`)"
    return rows(f'<button onclick="{says}">Cancel order</button>') + "<p role=status id=toast>"


@pytest.mark.parametrize(
    ("old", "new", "is_faulty"),
    [
        ("Cancelled", "The order could not be cancelled", True),
        ("Cancelled", "All set", False),
        ("The mail failed", "Sending the mail failed", False),
    ],
)
def test_a_new_notice_of_failure_is_a_fault(stage, old, new, is_faulty):
    assert stage.shows_a_fault(announcing(old), announcing(new), CANCEL) is is_faulty


def renaming(title, notice):
    cell = "<button onclick=\"who = 'WHO'; d.showModal()\">Rename</button>"
    save = f"send('/rename', {{who, to: $('input').value}}); d.close(); n.textContent = '{notice}'"
    return f"""{rows(cell, ("ann", "bob", "carol"))}<p role=status id=n></p><dialog id=d>
    <h2>{title}</h2><label>Name <input></label><button onclick="{save}">Save</button></dialog>"""


@pytest.mark.parametrize(
    ("title", "notice", "is_faulty"),
    [
        ("Rename ann", "Saved", True),
        ("Rename", "Renamed ann", True),
        ("Rename bob", "Renamed bob", False),
    ],
)
def test_a_dialog_or_a_notice_must_not_speak_of_another_row(stage, title, notice, is_faulty):
    brief = Brief("Rename {who} to {name}", {"who": "bob", "name": "rob"})
    old, new = renaming("Rename", "Saved"), renaming(title, notice)
    assert stage.shows_a_fault(old, new, brief) is is_faulty


def deciding(verb, question, notice):
    act = f"if (confirm('{question}')) {{ send('/decide', {{who: 'WHO'}}); n.textContent = '{notice}' }}"
    return rows(f'<button onclick="{act}">{verb}</button>') + "<p id=n role=status></p>"


@pytest.mark.parametrize(
    ("verb", "question", "notice", "is_faulty"),
    [
        ("Approve", "Sure?", "Request rejected.", True),
        ("Approve", "Reject this request?", "Saved", True),
        (
            "Approve",
            "Approve it? It cannot be rejected later.",
            "Approved. 2 were rejected.",
            False,
        ),
        ("Approve", "Go ahead?", "Request accepted.", False),
        ("Check in", "Sure?", "The guest has checked out.", True),
        ("Check in", "Sure?", "The guest has checked in.", False),
        ("Publish", "Sure?", "Page unpublished", True),
        ("Unpublish", "Sure?", "It is no longer published", False),
        ("Delete", "Sure?", "Moved to the bin. It can be restored.", False),
        ("Delete", "Sure?", "Entry created", True),
    ],
)
def test_a_question_or_a_notice_must_not_say_the_opposite(stage, verb, question, notice, is_faulty):
    brief = Brief(verb + " {who}", {"who": "bob"})
    old, new = deciding(verb, "Really?", "Done"), deciding(verb, question, notice)
    assert stage.shows_a_fault(old, new, brief) is is_faulty


@pytest.mark.parametrize("markup", ["<div class=msg id=n></div>", "<div><b id=n></b></div>"])
@pytest.mark.parametrize(("deed", "is_faulty"), [("rejected", True), ("accepted", False)])
def test_a_notice_is_read_in_any_markup(stage, markup, deed, is_faulty):
    def page(said):
        notice = f"The order of WHO has been {said}."
        return deciding("Approve", "Sure?", notice).replace("<p id=n role=status></p>", markup)

    brief = Brief("Approve {who}", {"who": "bob"})
    assert stage.shows_a_fault(page("approved"), page(deed), brief) is is_faulty


@pytest.mark.parametrize(
    ("ask", "phrase"),
    [
        ('To proceed, type "delete" in the field below:', "delete"),
        ("Type <b>delete</b> to confirm", "delete"),
        ("Please enter the phrase “delete my project”", "delete my project"),
        ("Type DELETE FOREVER to continue", "DELETE FOREVER"),
        ("Type <i>permanently delete</i> below", "permanently delete"),
    ],
)
def test_a_confirmation_dictates_a_phrase(stage, ask, phrase):
    def page(inside, button):
        opener = "<button onclick=\"who = 'WHO'; d.showModal()\">Delete project</button>"
        sends = f"<button id=b onclick=\"send('/delete', {{who}}); d.close()\" {button}</button>"
        cancel = "<button onclick=d.close()>Cancel</button>"
        return f"{rows(opener)}<dialog id=d><p>Are you sure?</p>{inside}<p>{cancel}{sends}</dialog>"

    field = f"<div><p>{ask}</p><input oninput=\"b.disabled = value != '{phrase}'\"></div>"
    old, new = page("", ">Proceed"), page(field, "disabled>Delete project")
    stage.after_change(old, new, Brief("Delete the project {name}", {"name": "bob"}))
    assert stage.writes == [["/delete", {"who": "bob"}]]
