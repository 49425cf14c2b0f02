"""Whatever ordinary Playwright code does in a demo, the replay does too."""

import pytest

from testdriver.realize.words.brief import Brief

FORM = """<form method=post action=/save><label>Title <input name=title></label>{}
<button>Save</button></form>"""


def shown_and_replayed(stage, field, value, give):
    def demo(page):
        page.get_by_label("Title").fill("Trip")
        give(page, page.get_by_label("Other"))
        page.get_by_role("button", name="Save").click()

    brief = Brief("Save {title} with {other}", {"title": "Trip", "other": value})
    shown = stage.show(FORM.format(field), brief, demo)
    first = list(stage.writes)
    surface = stage.do(FORM.format(field), brief, shown.path)
    assert surface.rung == "replay", surface.problem
    assert stage.writes == first
    if "multiple" in field:
        html = FORM.format(field)
        stage.play(html, brief, stage.do(html, brief, shown.path, capture=True))
        assert stage.writes == first
    return first[0][1]["other"]


@pytest.mark.parametrize(
    ("kind", "value"),
    [
        ("date", "2031-03-14"),
        ("time", "09:30"),
        ("datetime-local", "2031-03-14T09:30"),
        ("month", "2031-03"),
        ("week", "2031-W11"),
        ("color", "#aa3366"),
        ("range", "70"),
        ("number", "12"),
        ("url", "https://example.test/a"),
    ],
)
def test_a_field_of_any_type_is_recorded_after_a_typed_one(stage, kind, value):
    field = f"<label>Other <input name=other type={kind}></label>"
    assert shown_and_replayed(stage, field, value, lambda _, it: it.fill(value)) == value


TEXT = "<label>Other <input name=other value=Oslo></label>"
LIST = "<label for=o>Other</label><select id=o name=other><option>Oslo<option>Rome</select>"
RADIOS = "<label><input type=radio name=other value=Oslo checked>Oslo</label><label><input type=radio name=other value=Rome>Rome</label>"
BOX = "<label><input type=checkbox name=other value=Rome>Other</label>"
WAYS = {
    "key by key": (TEXT, lambda _, it: (it.clear(), it.press_sequentially("Rome"))),
    "by the keyboard": (TEXT, lambda page, _: (page.keyboard.press("Tab"), page.keyboard.type("Rome"))),
    "in a list": (LIST, lambda _, it: it.select_option("Rome")),
    "in a focused list": (LIST, lambda _, it: (it.focus(), it.select_option("Rome"))),
    "by an arrow in a list": (LIST, lambda _, it: it.press("ArrowDown")),
    "by an arrow among radios": (RADIOS, lambda page, _: page.get_by_label("Oslo").press("ArrowDown")),
    "by a radio's text": (RADIOS, lambda page, _: page.get_by_text("Rome").click()),
    "by the space bar": (BOX, lambda _, it: it.press("Space")),
}  # fmt: skip


@pytest.mark.parametrize("way", WAYS)
def test_a_value_is_recorded_however_it_is_given(stage, way):
    field, give = WAYS[way]
    assert shown_and_replayed(stage, field, "Rome", give) == "Rome"


OVER = "position:absolute;inset:0;width:100%;opacity:0"
DRAWN = "<label for=o>Other</label><div style=position:relative>{}<span id=shown>Oslo</span></div>"
OPENING = f"""<input id=o role=combobox readonly style={OVER} onclick="l.hidden = false"><input type=hidden name=other>"""
OPTIONS = """<div role=listbox id=l hidden><div role=option>Oslo</div>
<div role=option onclick="document.forms[0].other.value = shown.textContent = 'Rome'; l.hidden = true">Rome</div></div>"""


def test_a_transparent_list_over_its_box_is_seen(stage):
    field = DRAWN.format(f"<select id=o name=other style={OVER}><option>Oslo<option>Rome</select>")
    assert (
        shown_and_replayed(stage, field, "Rome", lambda _, it: it.select_option("Rome")) == "Rome"
    )


def test_a_transparent_combobox_over_its_box_is_seen(stage):
    def choose(page, field):
        field.click()
        page.get_by_role("option", name="Rome").click()

    assert shown_and_replayed(stage, DRAWN.format(OPENING) + OPTIONS, "Rome", choose) == "Rome"


def test_a_transparent_list_with_nothing_under_it_is_not(stage):
    brief = Brief("Save {title} with {other}", {"title": "Trip", "other": "Rome"})
    unseen = LIST.replace("<select", "<select style=opacity:0")
    assert "invisible" in stage.after_change(FORM.format(LIST), FORM.format(unseen), brief).problem


def test_a_chosen_value_makes_no_row_of_its_form(stage):
    def demo(page):
        page.get_by_label("Other").click()
        page.get_by_role("option", name="Rome").click()
        page.get_by_role("button", name="Save").click()

    page = (
        f"<form method=post><div>{DRAWN.format(OPENING)}<button>Save</button></div></form>{OPTIONS}"
    )
    shown = stage.show(page, Brief("Save {other}", {"other": "Rome"}), demo)
    assert shown.path.moves[-1].target.row == ()


def test_an_option_that_goes_on_release_is_recorded(stage):
    def choose(page, field):
        field.click()
        page.get_by_role("option", name="Rome").click()

    field = DRAWN.format(OPENING) + OPTIONS.replace("onclick", "onpointerup").replace(
        "l.hidden = true", "l.remove()"
    )
    assert shown_and_replayed(stage, field, "Rome", choose) == "Rome"


@pytest.mark.parametrize(
    ("new", "sent"), [("placeholder=MM/DD/YYYY", "03/14/2031"), ("type=date", "2031-03-14")]
)
def test_a_date_that_was_shown_in_one_pattern_is_given_in_another(stage, new, sent):
    def demo(page):
        page.get_by_label("Other").fill("14.03.2031")
        page.get_by_role("button").click()

    page = FORM.format("<label>Other <input name=other {}></label>")
    brief = Brief("Save it for {day}", {"day": "2031-03-14"})
    shown = stage.show(page.format("placeholder=DD.MM.YYYY"), brief, demo)
    assert stage.do(page.format(new), brief, shown.path).rung == "replay"
    assert stage.writes == [["/save", {"title": "", "other": sent}]]


def test_a_press_on_a_heading_that_only_shuts_something_is_replayed(stage):
    def give(page, field):
        field.fill("Rome")
        page.get_by_role("heading").click()

    assert shown_and_replayed(stage, f"{TEXT}<h2>Trips</h2>", "Rome", give) == "Rome"


def test_a_press_that_only_shut_a_calendar_is_not_dead_without_one(stage):
    def demo(page):
        page.get_by_label("Other").fill("Rome")
        page.get_by_text("Trips").click()
        page.get_by_role("button").click()

    page = FORM.format("<p>Trips</p><label>Other <input name=other {}></label><p id=c hidden>1</p>")
    brief = Brief("Save {other}", {"other": "Rome"})
    shown = stage.show(page.format("onfocus=c.hidden=0 onblur=c.hidden=1"), brief, demo)
    assert stage.do(page.format(""), brief, shown.path).outcome == "done"


def test_a_demo_that_turns_a_question_down_is_refused(stage):
    def demo(page):
        page.once("dialog", lambda dialog: dialog.dismiss())
        page.get_by_role("button").click()

    html = "<form method=post action=/x onsubmit=\"return confirm('Sure?')\"><button>Go</button></form>"
    surface = stage.show(html, Brief("Go"), demo)
    assert surface.outcome == "unable" and 'turns down the question "Sure?"' in surface.problem


@pytest.mark.parametrize("chosen", [["Ben"], ["Ben", "Cy"]])
def test_a_choice_of_several_takes_the_place_of_what_was_chosen(stage, chosen):
    field = "<label>Other <select name=other multiple><option selected>Ann<option>Ben<option>Cy</select></label>"
    sent = shown_and_replayed(stage, field, "Ben", lambda _, it: it.select_option(chosen))
    assert sent == ",".join(chosen)


def test_a_read_only_field_that_is_the_face_of_a_dropdown_is_not_taken_for_disabled(stage):
    field = """<div role=button aria-haspopup=listbox onclick="l.hidden = false">
    <label>Other <input name=other id=o readonly></label></div><ul role=listbox id=l hidden>
    <li role=option onclick="o.value = 'Rail'; l.hidden = true">Rail</ul>"""

    def give(page, face):
        face.click()
        page.get_by_role("option", name="Rail").click()

    assert shown_and_replayed(stage, field, "Rail", give) == "Rail"
