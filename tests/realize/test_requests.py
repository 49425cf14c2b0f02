"""Where a page's words say nothing, the remembered request decides."""

import pytest

from testdriver.evidence.redaction import keep_secret
from testdriver.realize.page.request import payload_of, worth_keeping
from testdriver.realize.words.brief import Brief
from tests.kit.realizing import SCRIPT, rows

DEAL = Brief("Add a deal {name} for {firm}", {"name": "Rollout", "firm": "Globex"})
EXPORT = Brief("Allow {who} to export", {"who": "bob"})
DROP = Brief("Withdraw {who}", {"who": "bob"})


def deal_form(*labels, sent=("name", "firm")):
    fields = "".join(f"<label>{label} <input></label>" for label in labels)
    values = ", ".join(f"{key}: this.elements[{at}].value" for at, key in enumerate(sent))
    return f"""{SCRIPT}<form onsubmit="send('/deals', {{{values}}}); return false">
    {fields}<button>Save</button></form>"""


def test_fields_in_unknown_words_are_filled_as_the_request_was(stage):
    stage.after_change(deal_form("Name", "Firm"), deal_form("Nimi", "Yritys"), DEAL)
    assert stage.writes == [["/deals", {"name": "Rollout", "firm": "Globex"}]]


def test_a_wrong_guess_at_a_field_is_never_sent(stage):
    new = deal_form("Nimi", "Huomautus", sent=("name", "remark"))
    assert stage.after_change(deal_form("Name", "Firm"), new, DEAL).outcome == "unable"
    assert stage.writes == []


def rights(**labels):
    box = (
        "<input type=checkbox aria-label={1} onchange=\"send('/rights', {{who: 'WHO', {0}: 1}})\">"
    )
    return rows("".join(box.format(*pair) for pair in labels.items()))


def test_a_box_in_unknown_words_is_the_one_that_sends_the_old_request(stage):
    old, new = rights(export="Export", wipe="Purge"), rights(wipe="Tuhoa", export="Vie")
    stage.after_change(old, new, EXPORT)
    assert stage.writes == [["/rights", {"who": "bob", "export": "1"}]]


def links(**labels):
    link = "<a href=javascript:; onclick=\"send('/{0}', {{who: 'WHO'}})\">{1}</a> "
    return rows("".join(link.format(*pair) for pair in labels.items()))


def test_each_scripted_link_in_a_row_is_tried(stage):
    old, new = links(hush="Mute", out="Withdraw"), links(hush="Hiljenna", out="Eroa")
    stage.after_change(old, new, DROP)
    assert stage.writes == [["/out", {"who": "bob"}]]


def test_a_form_becomes_a_prompt(stage):
    brief = Brief("Create a folder called {name}", {"name": "Legal"})
    old = """<button onclick=d.showModal()>New folder</button><dialog id=d>
    <form method=post action=/folders><label>Name <input name=name></label><button>Create</button>"""
    new = f"""{SCRIPT}<button onclick="send('/folders', {{name: prompt('Name')}})">New folder</button>"""
    stage.after_change(old, new, brief)
    assert stage.writes == [["/folders", {"name": "Legal"}]]


@pytest.mark.parametrize(
    "body",
    [
        b'{"grant": {"who": "bob", "level": "read"}, "csrf": "abc", "at": "2031-03-14T10:00", '
        b'"key": "open sesame"}',
        b"who=bob&level=read&csrf_token=abc&at=1700000000&key=open+sesame",
        b'--x\r\nContent-Disposition: form-data; name="who"\r\n\r\nbob\r\n'
        b'--x\r\nContent-Disposition: form-data; name="level"\r\n\r\nread\r\n--x--',
    ],
)
def test_only_steady_and_public_values_of_a_request_are_remembered(body):
    keep_secret("open sesame")
    kind = "multipart/form-data" if body.startswith(b"--") else "text/plain"
    payload = payload_of("http://app.test/docs/7/share", body, kind)
    assert worth_keeping(payload, {"who": "bob"}) == ("/=7", "level=read", "who={who}")


@pytest.mark.parametrize(
    ("labels", "outcome"), [(("Kuski", "Hyväksyjä"), "done"), (("Driver", "Guest"), "unable")]
)
def test_a_value_is_taken_for_translated_only_with_its_neighbours(stage, labels, outcome):
    def page(*labels):
        entries = (
            f"<div role=option onclick=\"send('/role', {{to: {at}}})\">{label}</div>"
            for at, label in enumerate(labels)
        )
        return f"{SCRIPT}<div role=listbox aria-label=Role>{''.join(entries)}</div>"

    brief = Brief("Change the role to {role}", {"role": "Approver"})
    assert stage.after_change(page("Driver", "Approver"), page(*labels), brief).outcome == outcome
    assert stage.writes == [["/role", {"to": "1"}]] * (outcome == "done")


def test_nothing_is_made_inside_something_that_the_search_only_strayed_into(stage):
    stage.pages["/firms/3"] = deal_form("Name", "Firm").replace("{name:", "{parent: 3, name:")
    surface = stage.after_change(deal_form("Name", "Firm"), "<a href=/firms/3>Deals</a>", DEAL)
    assert (surface.outcome, stage.writes) == ("unable", [])


@pytest.mark.parametrize(("label", "outcome"), [("Speichern", "done"), ("Löschen", "unable")])
def test_a_button_may_send_its_own_translated_label_after_a_guess(stage, label, outcome):
    def page(name, firm, button):
        fields = f"<label>{name} <input></label><label>{firm} <input></label>"
        values = f"name: this[0].value, firm: this[1].value, submit: '{button}'"
        return f"""{SCRIPT}<form onsubmit="send('/deals', {{{values}}}); return false">
        {fields}<button>{button}</button></form>"""

    old, new = page("Name", "Firm", "Save"), page("Nimi", "Yritys", label)
    assert stage.after_change(old, new, DEAL).outcome == outcome
    assert len(stage.writes) == (outcome == "done")
