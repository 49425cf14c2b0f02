"""Dates that are picked, in calendars that open on another month."""

from itertools import chain, repeat
from unittest.mock import DEFAULT, Mock

import pytest
from playwright.sync_api import Error

from testdriver.realize.browser import hands
from testdriver.realize.words.brief import Brief
from tests.kit.realizing import allowing

DUE = Brief("Create a task {title} due {due}", {"title": "Paint", "due": "2031-03-14"})
PICKED = [["/task", {"title": "Paint", "due": "14.3.2031"}]]
CALENDAR = """<div id=calendar hidden style="position:absolute;background:white;width:230px">
<button type=button onclick=turn(-1)>‹</button><b id=month></b>
<button type=button onclick=turn(1)>›</button>
<div id=days style="display:grid;grid-template-columns:repeat(7, 30px)"></div></div><script>
const shown = new Date(OPENS, 1);
function turn(months) {
  shown.setMonth(shown.getMonth() + months);
  month.textContent = shown.toLocaleString("de", {month: "long", year: "numeric"});
  days.replaceChildren(...[30, 31, ...Array.from({length: 30}, (_, i) => i + 1), 1].map((day) =>
    Object.assign(document.createElement("button"), {type: "button", textContent: day, onclick() {
      const date = `${day}.${shown.getMonth() + 1}.${shown.getFullYear()}`;
      document.forms[0].due.value = date;
      if (field.type === "button") field.textContent = date;
      calendar.hidden = true;
    }})));
}
turn(0);
field.onclick = () => calendar.hidden = false;
</script>"""
FIELDS = {
    "read-only": "<input id=field name=due class=datepicker readonly>",
    "no pattern": "<input id=field name=due>",
    "button": "<button id=field type=button aria-haspopup>Pick</button><input name=due type=hidden>",
}


def task(field, calendar=CALENDAR, opens="2030, 10"):
    return f"""<form method=post action=/task><p><label>Title <input name=title></label>
    <div><label for=field>Due</label>{field}</div>{calendar.replace("OPENS", opens)}
    <p><button>Create</button></form>"""


NATIVE = task("<input id=field name=due type=date>", "")


def pick(page):
    page.get_by_label("Title").fill("Paint")
    page.get_by_label("Due").click()
    for _ in range(4):
        page.get_by_role("button", name="›").click()
    page.get_by_role("button", name="14").click()
    page.get_by_role("button", name="Create").click()


@pytest.mark.parametrize("field", FIELDS)
def test_a_date_field_may_become_a_calendar(stage, field):
    assert stage.after_change(NATIVE, task(FIELDS[field]), DUE).outcome == "done"
    assert stage.writes == PICKED


@pytest.mark.parametrize("field", FIELDS)
def test_a_date_that_a_demo_picked_is_picked_from_any_month_and_crystallized(stage, field):
    path = stage.show(task(FIELDS[field]), DUE, pick).path
    surface = stage.do(task(FIELDS[field], opens="2031, 5"), DUE, path, capture=True)
    assert (surface.rung, stage.writes) == ("replay", PICKED)
    stage.play(task(FIELDS[field], opens="2031, 0"), DUE, surface)
    assert stage.writes == PICKED


def test_a_calendar_may_become_a_date_field(stage):
    stage.do(NATIVE, DUE, stage.show(task(FIELDS["button"]), DUE, pick).path)
    assert stage.writes == [["/task", {"title": "Paint", "due": "2031-03-14"}]]


@pytest.mark.parametrize(
    ("sound", "broken", "problem"),
    [
        ("calendar.hidden = false", "0", "opens no calendar"),
        ("onclick=turn(1)", "", "does not turn"),
        ("textContent: day,", "textContent: day, disabled: day === 14,", "does not offer"),
    ],
)
def test_a_broken_calendar_is_not_typed_around(stage, sound, broken, problem):
    page = task(FIELDS["no pattern"])
    surface = stage.do(page.replace(sound, broken), DUE, stage.show(page, DUE, pick).path)
    assert problem in surface.problem
    assert stage.writes == []


def test_a_date_that_was_typed_is_still_typed(stage):
    def type_it(page):
        page.get_by_label("Title").fill("Paint")
        page.get_by_label("Due").fill("2031-03-14")
        page.get_by_role("button", name="Create").click()

    page = task(FIELDS["no pattern"])
    stage.do(page, DUE, stage.show(page, DUE, type_it).path)
    assert stage.writes == [["/task", {"title": "Paint", "due": "2031-03-14"}]]


@allowing
def test_two_date_fields_may_become_one_calendar_of_a_range(stage):
    def trip(fields):
        return f"<form method=post action=/trip>{fields}<p><button>Book</button></form>"

    two = "".join(f"<label>{n} date <input name={n} type=date></label>" for n in ("Start", "End"))
    calendar = (
        CALENDAR.replace("OPENS", "2031, 1")
        .replace("due.value = date", 'due.value += date + (field.value ? "" : " – ")')
        .replace("calendar.hidden = true", 'calendar.hidden = !field.value.endsWith(" ")')
    )
    one = f"<label for=field>Trip dates</label>{FIELDS['read-only']}{calendar}"
    brief = Brief("Book a trip from {start} to {end}", {"start": "2031-03-14", "end": "2031-04-02"})
    stage.after_change(trip(two), trip(one), brief)
    assert stage.writes == [["/trip", {"due": "14.3.2031 – 2.4.2031"}]]


def test_a_calendar_that_opens_over_the_button_as_a_date_is_typed_is_shut(stage):
    def type_it(page):
        page.get_by_label("Title").fill("Paint")
        page.get_by_label("Due").fill("14.03.2031")
        page.get_by_role("button", name="Create").click()

    field = "<input id=field name=due placeholder=DD.MM.YYYY {}>"
    path = stage.show(task(field.format(""), ""), DUE, type_it).path
    unsigned = tuple(move.model_copy(update={"page": ""}) for move in path.moves)
    page = task(field.format("onfocus=calendar.hidden=0 onblur=calendar.hidden=1"))
    stage.do(page, DUE, path.model_copy(update={"moves": unsigned}))
    assert stage.writes == [["/task", {"title": "Paint", "due": "14.03.2031"}]]


def test_a_field_that_is_drawn_again_is_not_typed_past_its_broken_calendar(stage, monkeypatch):
    page = task(FIELDS["no pattern"])
    path = stage.show(page, DUE, pick).path
    redrawn = Mock(
        wraps=hands.pick_date, side_effect=chain([Error("not attached")], repeat(DEFAULT))
    )
    monkeypatch.setattr(hands, "pick_date", redrawn)
    surface = stage.do(page.replace("calendar.hidden = false", "0"), DUE, path)
    assert "opens no calendar" in surface.problem
    assert stage.writes == []
