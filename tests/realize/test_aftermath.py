"""Writes that are stored as they should be, on pages that show them badly."""

import pytest

from testdriver.realize.brief import Brief
from tests.kit.realizing import REVOKE, SCRIPT, SHARE, form, rows

GONE = "closest('tr').remove()"


def revoking(then):
    act = f"send('/revoke', {{who: 'WHO'}}).then(() => {{ with (this) {then} }})"
    return rows(f'<button onclick="{act}">Revoke</button>') + "<p id=note></p>"


@pytest.mark.parametrize(
    ("old", "new", "outcome"),
    [
        (GONE, "0", "doubted"),
        (GONE, "textContent = 'Undo'", "done"),
        (GONE, "disabled = true", "done"),
        (GONE, f"setTimeout(() => {GONE}, 1500)", "done"),
        ("0", "0", "done"),
    ],
)
def test_a_row_that_used_to_change_must_not_stay_as_it_was(stage, old, new, outcome):
    assert stage.after_change(revoking(old), revoking(new), REVOKE).outcome == outcome


@pytest.mark.parametrize(
    ("old", "new", "outcome"),
    [
        ("2 left", "NaN left", "doubted"),
        ("Bye", "Bye, [object Object]", "doubted"),
        ("Bye", "Bye, Nan", "done"),
        ("undefined left", "undefined remain", "done"),
    ],
)
def test_a_value_that_was_not_formatted_is_doubted(stage, old, new, outcome):
    pages = (revoking(f"note.textContent = '{text}'") for text in (old, new))
    assert stage.after_change(*pages, REVOKE).outcome == outcome


@pytest.mark.parametrize(
    ("label", "outcome"),
    [("share.form.submit", "doubted"), ("SHARE_BUTTON", "doubted"), ("SHARE", "done")],
)
def test_the_key_of_a_translation_is_no_label(stage, label, outcome):
    new = form(button=f"<button>{label}</button>")
    assert stage.after_change(form(), new, SHARE).outcome == outcome


@pytest.mark.parametrize(("shown", "outcome"), [("York", "doubted"), ("Hull", "done")])
def test_a_summary_must_not_show_another_choice(stage, shown, outcome):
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
    assert stage.after_change(old, new, brief).outcome == outcome
