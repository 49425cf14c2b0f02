"""Whatever a demo does is replayed or refused by name, and search can do most of it too."""

import pytest

from testdriver.realize.words.brief import Brief
from tests.kit.realizing import REVOKE, REVOKED, SCRIPT, rows

MOVE = Brief("Move {card} to {column}", {"card": "Fix footer", "column": "Doing"})
MOVED = [["/move", {"card": "Fix footer", "to": "Doing"}]]
COMMENT = Brief("Add a comment {text}", {"text": "Tray two"})
ARCHIVE = Brief("Archive the report", {})
NATIVE = """for (const li of document.querySelectorAll("li")) li.draggable = true;
ondragstart = (event) => held = event.target; ondragover = (event) => event.preventDefault();
ondrop = (event) => event.target.closest("ul") && move(event);"""
POINTER = """onpointerdown = (event) => held = event.target.closest("li");
onpointerup = (event) => held && !event.target.closest("section").contains(held) && move(event);"""
MENU = """<div role=menu hidden><button role=menuitem onclick="send('/revoke', {who})">Revoke</button>
</div><script>let who; $("table").oncontextmenu = (event) => { event.preventDefault();
who = event.target.closest("tr").cells[0].innerText; $("[role=menu]").hidden = false }</script>"""
PALETTE = f"""{SCRIPT}<h1>Report</h1><p>Press Ctrl+K for commands</p><script>onkeydown = (event) => {{
if (event.ctrlKey && event.key == "k") document.body.insertAdjacentHTML("beforeend",
`<div role=menu><button role=menuitem onclick="send('/archive', {{}})">Archive</button></div>`) }}</script>"""
MODEL = """<div contenteditable style="min-height:40px"></div><script>let text = "";
const read = () => text, box = $("[contenteditable]");
box.addEventListener("beforeinput", (event) => { event.preventDefault();
  box.textContent = text += event.data ?? ""; getSelection().collapse(box, 1) })</script>"""
FRAME = """<iframe title="Editing area"></iframe><script>const inner = $("iframe").contentDocument;
inner.write("<body contenteditable style='min-height:60px'>"); inner.close();
const read = () => inner.body.innerText.trim()</script>"""


def board(how, columns=("To do", "Doing", "Done")):
    cards = {"To do": "<li>Write intro<li>Fix footer", "Doing": "<li>Pick fonts"}
    lists = (f"<section><h2>{c}</h2><ul>{cards.get(c, '')}</ul></section>" for c in columns)
    return f"""{SCRIPT}<style>ul{{width:150px;height:99px}}li{{cursor:grab;user-select:none}}</style>
    <div style="display:flex">{"".join(lists)}</div><script>let held; const move = ({{target}}) =>
    send("/move", {{card: held.innerText, to: target.closest("section").firstChild.innerText}});
    {how}</script>"""


def replayed(stage, page, brief, demo, writes, *, then=None):
    """The demo, its replay and its crystallized code all send `writes`."""
    shown = stage.show(page, brief, demo)
    assert (shown.problem, stage.writes) == ("", writes)
    again = stage.do(then or page, brief, shown.path, capture=True, adapt=False)
    assert (again.problem, stage.writes) == ("", writes)
    stage.play(page, brief, again)
    assert stage.writes == writes
    return [str(move) for move in shown.path.moves]


@pytest.mark.parametrize("how", [NATIVE, POINTER], ids=["native", "pointer"])
def test_a_drag_is_replayed_to_the_place_of_that_name(stage, how):
    def demo(page):
        page.get_by_text("Fix footer").drag_to(page.locator("ul").nth(1))

    reordered = board(how, ("Doing", "Done", "To do"))
    (move,) = replayed(stage, board(how), MOVE, demo, MOVED, then=reordered)
    assert move.endswith('to "{column}"')


def test_a_drag_is_found_from_the_goal_and_goes_nowhere_else(stage):
    path = stage.find(board(NATIVE), MOVE).path
    assert stage.writes == MOVED
    surface = stage.do(board(NATIVE, ("To do", "Doing later")), MOVE, path)
    assert stage.writes == [] and 'no one place is named "Doing"' in surface.problem


@pytest.mark.parametrize(
    ("demo", "named"),
    [
        (lambda page: page.locator("canvas").click(), "canvas"),
        (lambda page: page.get_by_text("Fix footer").drag_to(page.locator("canvas")), "no name"),
    ],
)
def test_what_no_replay_could_do_is_refused_by_name(stage, demo, named):
    assert named in stage.show(board("") + "<canvas></canvas>", MOVE, demo).problem


def test_a_right_click_is_replayed_and_found(stage):
    def demo(page):
        page.get_by_text("bob", exact=True).click(button="right")
        page.get_by_role("menuitem").click()

    assert replayed(stage, rows("") + MENU, REVOKE, demo, REVOKED)[0].startswith("right-click")
    stage.find(rows("") + MENU, REVOKE)
    assert stage.writes == REVOKED


def test_a_click_keeps_the_keys_that_were_held(stage):
    page = (
        f"""{SCRIPT}<button onclick="send('/archive', {{all: event.shiftKey}})">Archive</button>"""
    )
    writes = [["/archive", {"all": "true"}]]
    replayed(stage, page, ARCHIVE, lambda page: page.click("button", modifiers=["Shift"]), writes)


def test_a_shortcut_is_replayed_and_found(stage):
    def demo(page):
        page.keyboard.press("Control+k")
        page.get_by_role("menuitem").click()

    assert replayed(stage, PALETTE, ARCHIVE, demo, [["/archive", {}]])[0] == "press ControlOrMeta+k"
    stage.find(PALETTE, ARCHIVE)
    assert stage.writes == [["/archive", {}]]


def test_enter_that_sends_is_kept_and_a_new_line_is_not(stage):
    page = f"""{SCRIPT}<textarea aria-label=Comment onkeydown="if (event.key == 'Enter' &&
    !event.shiftKey) {{ event.preventDefault(); send('/say', {{text: value}}) }}"></textarea>"""

    def demo(page):
        page.get_by_label("Comment").press_sequentially("a")
        for key in ("Shift+Enter", "b", "Enter"):
            page.keyboard.press(key)

    assert len(replayed(stage, page, Brief("Say", {}), demo, [["/say", {"text": "a\nb"}]])) == 2


@pytest.mark.parametrize("editor", [MODEL, FRAME], ids=["model", "frame"])
def test_an_editor_is_replayed_and_found(stage, editor):
    page = f"""{SCRIPT}<label>Comment</label><div role=toolbar><button>Bold</button></div>{editor}
    <button onclick="send('/say', {{text: read()}})">Add comment</button>"""

    def demo(page):
        page.frames[-1].click("[contenteditable]")
        page.keyboard.type("Tray two")
        page.get_by_text("Add comment").click()

    writes = [["/say", {"text": "Tray two"}]]
    assert replayed(stage, page, COMMENT, demo, writes)[0] == 'fill "{text}" in textbox "Comment"'
    stage.find(page, COMMENT)
    assert stage.writes == writes


def test_a_mask_that_takes_only_keys_is_replayed(stage):
    page = f"""{SCRIPT}<label>Phone <input type=tel></label><script>let digits = "";
    $("input").onkeydown = (event) => {{ event.preventDefault();
      digits = event.key == "Delete" ? "" : digits + event.key.replace(/\\D/g, "");
      event.target.value = digits.replace(/(...)(?=.)/g, "$1-") }}</script>
    <button onclick="send('/phone', {{digits}})">Save</button>"""

    def demo(page):
        page.get_by_label("Phone").press_sequentially("555123")
        page.get_by_text("Save").click()

    brief = Brief("Set the phone to {phone}", {"phone": "555123"})
    moves = replayed(stage, page, brief, demo, [["/phone", {"digits": "555123"}]])
    assert moves[0] == 'fill "{phone}" in textbox "Phone"'


@pytest.mark.parametrize(("drawn", "moves"), [("onmouseenter = draw", 2), ("id = draw()", 1)])
def test_a_hover_is_kept_only_where_it_brings_the_next_control(stage, drawn, moves):
    page = f"""{SCRIPT}<div><span>Report</span></div><script>const go = () => send("/archive", {{}});
    const draw = () => $("div").insertAdjacentHTML("beforeend", "<button onclick=go()>Archive</button>");
    $("div").{drawn}</script>"""

    def demo(page):
        page.get_by_text("Report").hover()
        page.get_by_text("Archive").click()

    assert len(replayed(stage, page, ARCHIVE, demo, [["/archive", {}]])) == moves
