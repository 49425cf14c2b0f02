"""Writes that are stored as they should be, on pages that show them badly."""

import pytest

from testdriver.realize.words.brief import Brief
from tests.kit.realizing import REVOKE, SCRIPT, SHARE, form, rows

GONE = "closest('tr').remove()"


def revoking(then):
    act = f"send('/revoke', {{who: 'WHO'}}).then(() => {{ with (this) {then} }})"
    return rows(f'<button onclick="{act}">Revoke</button>') + "<p id=note></p>"


@pytest.mark.parametrize(
    ("old", "new", "is_faulty"),
    [
        (GONE, "0", True),
        (GONE, "textContent = 'Undo'", False),
        (GONE, "disabled = true", False),
        (GONE, f"setTimeout(() => {GONE}, 1500)", False),
        ("0", "0", False),
    ],
)
def test_a_row_that_used_to_change_must_not_stay_as_it_was(stage, old, new, is_faulty):
    assert stage.shows_a_fault(revoking(old), revoking(new), REVOKE) is is_faulty


@pytest.mark.parametrize(
    ("old", "new", "is_faulty"),
    [
        ("2 left", "NaN left", True),
        ("Bye", "Bye, [object Object]", True),
        ("Bye", "Bye, Nan", False),
        ("undefined left", "undefined remain", False),
    ],
)
def test_a_value_that_was_not_formatted_is_doubted(stage, old, new, is_faulty):
    pages = (revoking(f"note.textContent = '{text}'") for text in (old, new))
    assert stage.shows_a_fault(*pages, REVOKE) is is_faulty


@pytest.mark.parametrize(
    ("label", "is_faulty"),
    [("share.form.submit", True), ("SHARE_BUTTON", True), ("SHARE", False)],
)
def test_the_key_of_a_translation_is_no_label(stage, label, is_faulty):
    new = form(button=f"<button>{label}</button>")
    assert stage.shows_a_fault(form(), new, SHARE) is is_faulty


@pytest.mark.parametrize(("shown", "is_faulty"), [("York", True), ("Hull", False)])
def test_a_summary_must_not_show_another_choice(stage, shown, is_faulty):
    fields = """<label>Title <input name=title></label>
    <label>Site <select name=site><option>York<option>Hull</select></label>"""
    summary = f"<dl><dt>Title<dd>Leak<dt>Site<dd>{shown}</dl><button>Create</button>"
    steps = f"""<div id=a>{fields}<button type=button onclick="a.hidden = 1; b.hidden = 0">Next</button>
    </div><div id=b hidden>{summary}</div>"""
    old, new = (
        f"{SCRIPT}<form method=post action=/jobs>{inside}</form>"
        for inside in (f"{fields}<button>Create</button>", steps)
    )
    brief = Brief("Create a job {title} at {site}", {"title": "Leak", "site": "Hull"})
    assert stage.shows_a_fault(old, new, brief) is is_faulty


def confirming(question="Are you sure?", then="d.close()"):
    yes = f"""<button onclick="send('/revoke', {{who}}); {then}">Revoke</button>"""
    dialog = f"<dialog id=d><p id=q>{question}</p><button>Cancel</button>{yes}</dialog>"
    return rows("""<button onclick="who = 'WHO'; d.showModal()">Revoke</button>""") + dialog


@pytest.mark.parametrize(
    ("question", "is_faulty"),
    [
        ("Revoke access for undefined?", True),
        ("Revoke access for {{ user.name }}?", True),
        ("Revoke access for %s?", True),
        ("Revoke access? Are you 100%sure?", False),
    ],
)
def test_a_question_must_not_show_its_template(stage, question, is_faulty):
    assert stage.shows_a_fault(confirming(), confirming(question), REVOKE) is is_faulty


@pytest.mark.parametrize(
    ("then", "is_faulty"),
    [
        ("", True),
        ("document.body.innerHTML = ''", True),
        ("d.innerHTML = 'Loading…'", True),
        ("d.innerHTML = 'Access revoked'", False),
        ("document.body.innerHTML = 'Thank you'", False),
        ("setTimeout(() => d.close(), 1500)", False),
    ],
)
def test_a_write_must_come_to_an_end(stage, then, is_faulty):
    assert stage.shows_a_fault(confirming(), confirming(then=then), REVOKE) is is_faulty


@pytest.mark.parametrize(
    ("inside", "is_faulty"),
    [("", True), ("undefined", True), ("<svg width=9 height=9></svg>", False)],
)
def test_a_forms_button_must_not_lose_its_label(stage, inside, is_faulty):
    new = form(button=f"<button class=btn style=width:60px;height:22px>{inside}</button>")
    assert stage.shows_a_fault(form(), new, SHARE) is is_faulty


@pytest.mark.parametrize(
    ("pager", "is_faulty"), [("", True), ("<ul><li>1<li><a>2</a></ul>", False)]
)
def test_a_row_may_be_left_to_a_new_pager_of_bare_numbers(stage, pager, is_faulty):
    new = revoking(GONE).replace("<tr><td>carol", "<tr hidden><td>carol") + pager
    assert stage.shows_a_fault(revoking(GONE), new, REVOKE) is is_faulty
