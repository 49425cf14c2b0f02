"""Writes that are stored as they should be, on pages that show them badly."""

import pytest

from testdriver.realize.brief import Brief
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
