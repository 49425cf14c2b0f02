"""Pages against their baselines, written as a baseline writes them."""

from dataclasses import replace

import pytest

from testdriver.evidence.shown import Download, Line, Showing, Shown
from testdriver.judge.display.comparison import compare, plain_flaws
from testdriver.judge.display.known import Known
from testdriver.judge.display.unsteady import agreed, pooled
from testdriver.observe.footprint import footprint

NOON, NEXT_DAY = "2031-03-14T12:00:00+00:00", "2031-03-15T16:30:00+00:00"
RECORD = {
    "people": [
        {"login": "ann", "name": "Ann Lee", "age": 41},
        {"login": "bob", "name": "Bob Ray", "age": 29},
        {"login": "cy", "name": "Cy Fox", "age": 35},
    ],
    "docs": [
        {"title": "Plan", "owner": "ann", "status": "in_review", "due": "2031-04-02", "cost": 30},
        {"title": "Budget", "owner": "bob", "status": "done", "due": "2031-05-20", "cost": 1250},
        {"title": "Notes", "owner": "ann", "status": "done", "due": "2031-06-01", "cost": 8},
        {"title": "Rival deal", "owner": "cy", "status": "draft", "at": "2031-01-05T09:30:00"},
    ],
    "grants": {"Plan": {"bob": "read"}, "Budget": {"cy": "write"}},
    "rows": [[7, "Room 4", True], ["#12", "x"]],
}
KNOWN = Known([RECORD], ["Plan", "bob"], ["ann", "bob"])
PLAN = "row: Name = Plan | Owner = ann | Status = In review | Due = 2 Apr 2031 | Cost = $30.00 | [Share]"
BUDGET = "row: Name = Budget | Owner = bob | Status = Done | Due = 20 May 2031 | Cost = $1,250.00 | [Reopen]"
NOTES = (
    "row: Name = Notes | Owner = ann | Status = Done | Due = 1 Jun 2031 | Cost = $8.00 | [Reopen]"
)
RIVAL = "row: Name = Rival deal | Owner = cy | Status = Draft | Due = 9 Sep 2031 | Cost = $5.00 | [Share]"
PAGE = f"""control: Home
text: Signed in as Ann Lee
heading: Documents (3)
notice: Shared Plan with bob
text: Tip: press the star to keep a document on top
{PLAN}
{BUDGET}
{NOTES}
text: Total | $1,288.00
text: Distance = 12 km
text: Public = No
text: From 09:30 to 11:00
text: Updated 3 minutes ago, at 11:59 on 14 March 2031
field: Search = {""}
control: [New document]
footer: Acme v2.4.1, build 8812 (a41f9c), © 2031"""
CARDS = """control: Start
control: [Add]
control: [Filter]
text: Hello, Ann Lee
heading: Your 3 files
notice: All set
row: Notes | by Ann Lee | Finished | 01/06/2031 | 8,00 USD | [⋯]
row: Budget | by Bob Ray | Finished | 20/05/2031 | 1.250,00 USD | [⋯]
row: Plan | by Ann Lee | Being checked | 02/04/2031 | 30,00 USD | [⋯]
text: Sum | 1.288,00 USD"""


def page(text, **fields):
    return Shown(lines=tuple(map(Line.model_validate, text.split("\n"))), **fields)


def showing(text, clock=NOON, asks=None, **fields):
    questions = (page(asks, is_dialog=True),) if asks else ()
    return Showing(end=page(text, **fields), confirmations=questions, clock=clock)


def edited(text, *edits):
    for old, new in zip(edits[::2], edits[1::2], strict=True):
        assert old in text
        text = text.replace(old, new)
    return text


def changes(new, old=PAGE, known=KNOWN, clock=NOON):
    return compare(showing(old), showing(new, clock), known).changes


@pytest.mark.parametrize(
    ("edits", "said"),
    [
        (["Plan | Owner = ann", "Plan | Owner = bob"], 'row "Plan": Owner showed "ann", now shows "bob"'),
        (["Plan | Owner = ann", "Plan | Owner = Bob Ray"], 'now shows "Bob Ray"'),
        (["Plan | Owner = ann", "Plan | Owner = Unknown"], 'now shows "Unknown"'),
        (["Plan | Owner = ann", "Plan | Owner = "], "now shows nothing"),
        (["$1,288.00", "$1,258.00"], 'Total showed "$1,288.00"'),
        (["$1,288.00", "-$1,288.00"], "Total"),
        (["$1,288.00", "€1,288.00"], "Total"),
        (["$30.00", "$3,000.00"], "Cost"),
        (["2 Apr", "1 Apr"], 'Due showed "2 Apr 2031", now shows "1 Apr 2031"'),
        (["12 km", "12 mi"], "Distance"),
        (["Public = No", "Public = Yes"], "Public"),
        (["09:30 to 11:00", "10:30 to 12:00"], "10:30"),
        (["09:30 to 11:00", "11:00 to 09:30"], "11:00 to 09:30"),
        (["14 March", "13 March"], "13 March"),
        (["as Ann Lee", "as Bob Ray"], "Bob Ray"),
        (["as Ann Lee", "as"], "Ann Lee"),
        (["(3)", "(4)"], "the heading showed"),
        (["Plan with bob", "Plan with cy"], "the notice showed"),
        (["Plan with bob", "Plan with"], "the notice showed"),
        (["Shared Plan with bob", "Done: cy has it now"], "cy"),
        (["In review", "Draft"], "Status"),
        (["Total | $1,288.00", "There is nothing to add up"], "no longer shown"),
        (["notice: Shared Plan with bob\n", ""], "no longer shown"),
        (["Owner", "docs.owner_label"], "not made for reading"),
        (["In review", "in_review"], "Status"),
        (["In review", "Gone astray"], "Status"),
        (["Status = Done | Due = 1 Jun", "Status = Over | Due = 1 Jun"], "Status"),
        (["$8.00 | [Reopen]", "$8.00 | [Share]"], 'row "Notes"'),
        (["$8.00 | [Reopen]", "$8.00 | [Reopen ⊘]"], 'row "Notes"'),
        ([" | [Share]", " | [Share] | [Reopen]", "| [Share] | [Reopen]", "| [Reopen]"], 'row "Plan"'),
        (["Name = Budget", "Name = Bud…"], "Budget"),
        (["Owner", "@", "Status", "Owner", "@", "Status"], "Owner"),
        ([f"{BUDGET}\n", ""], 'row "Budget" is no longer shown'),
        ([BUDGET, f"{BUDGET}\n{BUDGET}"], "was shown once, and is now shown twice"),
        ([BUDGET, f"{BUDGET}\n{RIVAL}"], 'row "Rival deal" was not shown'),
        ([BUDGET, RIVAL], 'row "Budget" is no longer shown'),
        ([f"{PLAN}\n{BUDGET}\n{NOTES}", "text: Nothing here yet"], "is no longer shown"),
        (["text: Total | $1,288.00\n", ""], "Total"),
        (["text: Public", "text: Private note of Cy Fox\ntext: Public"], "was not shown"),
        (["text: Public", "text: 17\ntext: Public"], '"17" was not shown'),
        (["field: Search = ", "field: Search = \nheading: x", "\nheading: x", "", "12 km", "null"], "null"),
    ],
)  # fmt: skip
@pytest.mark.parametrize("tip", ["press the star", "drag 2 files here"])
def test_on_the_same_page_any_change_of_data_is_named(edits, said, tip):
    found = changes(edited(PAGE, *edits, "press the star", tip))
    assert any(said in text for text in found), found


@pytest.mark.parametrize(
    "edits",
    [
        [PLAN, "@", NOTES, PLAN, "@", NOTES],
        ["3 minutes ago", "2 days ago"],
        ["v2.4.1, build 8812 (a41f9c), © 2031", "v2.5.0, build 9001 (77be02), © 2032"],
        ["11:59", "12:01"],
        ["Tip: press the star to keep a document", "Tip: the 3 newest files are"],
        [],
    ],
)
def test_noise_is_no_difference_at_all(edits):
    result = compare(showing(PAGE), showing(edited(PAGE, *edits)), KNOWN)
    assert (result.changes, result.wording) == ([], "")


def test_a_digest_is_data_only_if_the_record_holds_it():
    old = "heading: Keys\nrow: Key = 0b2395****** | Commit = 9f31c2ab"
    new = "heading: Keys\nrow: Key = Z7c1****** | Commit = 77be02d4"
    result = compare(showing(old), showing(new), KNOWN)
    assert (result.changes, result.wording) == ([], "")
    assert "9f31c2ab" not in agreed(showing(old), showing(new), KNOWN).end.text
    assert changes(new, old, Known([{"commits": ["9f31c2ab", "77be02d4"]}]))


def test_today_follows_the_clock_and_a_recorded_date_does_not():
    tomorrow = edited(PAGE, "11:59 on 14 March", "16:29 on 15 March")
    result = compare(showing(PAGE), showing(tomorrow, NEXT_DAY), KNOWN)
    assert (result.changes, result.wording) == ([], "")
    assert changes(edited(tomorrow, "2 Apr", "3 Apr"), clock=NEXT_DAY)
    assert changes(edited(tomorrow, "09:30", "14:00"), clock=NEXT_DAY)
    assert not changes("text: 6 days left, due tomorrow", "text: 7 days left, due 16 March", clock=NEXT_DAY)  # fmt: skip
    assert changes("text: 6 days left", "text: 7 days left")
    assert not changes("text: Leap day: Feb 29!", "text: Leap day: 29 Feb")


@pytest.mark.parametrize(
    "new",
    [
        CARDS,
        edited(PAGE, "Shared Plan with bob", "Saved"),
        edited(PAGE, "Shared Plan with bob", "bob can now open Plan (2 people can)"),
        edited(PAGE, "In review", "Being checked", "Done", "Finished"),
        edited(PAGE, "2 Apr 2031", "2031-04-02", "$1,288.00", "1.3k USD"),
        edited(PAGE, "12 km", "7.5 miles", "09:30 to 11:00", "9:30 am to 11 am"),
        edited(
            PAGE,
            "Owner = ann",
            "Owner = Ann Lee",
            "Owner = bob",
            "Owner = Bob Ray",
            "Home",
            "Start",
        ),
        edited(PAGE, "Owner", "Kept by", "Total", "Sum", "[Share]", "[Invite]"),
        edited(PAGE, " | Status", " | Pages = 4 | Status"),
        edited(PAGE, f"{NOTES}\n", "", "[New document]", "[New document]\ncontrol: [Next page]"),
        edited(PAGE, f"{PLAN}\n{BUDGET}\n{NOTES}", "text: Search to begin\ncontrol: [Show all]"),
        edited(PAGE, f"{BUDGET}\n{NOTES}\n", "", "Search = ", "Search = Plan"),
        edited(PAGE, "text: Public", "text: Upgrade now and save 20%\ntext: Public"),
        edited(PAGE, "Documents", "DOCUMENTS"),
        edited(
            PAGE,
            "Cost = $30.00",
            "Pages = 4",
            "Cost = $1,250.00",
            "Pages = 9",
            "Cost = $8.00",
            "Pages = 2",
        ),
        edited(PAGE, "text: Public", "text: Ask Ann Lee for help\ntext: Public"),
        edited(PAGE, "heading: Documents (3)", "heading: Documents (3)\ntext: Filed by Ann Lee"),
        "text: Thank you",
    ],
)
def test_words_and_formats_may_change(new):
    result = compare(showing(PAGE), showing(new), KNOWN)
    assert result.changes == [] and result.wording


@pytest.mark.parametrize(
    ("edits", "said"),
    [
        (["Plan | by Ann Lee", "Plan | by Bob Ray"], "Bob Ray"),
        (["30,00", "31,00"], "31,00"),
        (["02/04/2031", "03/04/2031"], "03/04/2031"),
        (["1.288,00", "1.280,00"], "1.280,00"),
        (["Being checked", "Draft"], "Draft"),
        (["Hello, Ann Lee", "Hello, Cy Fox"], "Cy Fox"),
        (["All set", "Shared with cy"], "cy"),
        (["\nrow: Plan | by Ann Lee | Being checked | 02/04/2031 | 30,00 USD | [⋯]", ""], "which the step changed"),
        (["row: Budget", "row: Budget | by Bob Ray | Finished | 20/05/2031 | 1.250,00 USD | [⋯]\nrow: Budget"], "twice"),
    ],
)  # fmt: skip
def test_on_a_redesigned_page_a_contradiction_is_named(edits, said):
    found = changes(edited(CARDS, *edits))
    assert any(said in text for text in found), found


def test_a_row_that_the_step_took_away_may_stay_only_if_it_is_marked():
    def people(*rows):
        return "\n".join(["heading: People", *(f"row: {row}" for row in rows)])

    gone = people("cy | [Revoke]")
    assert "still shown" in changes(people("cy | [Revoke]", "bob | [Revoke]"), gone)[0]
    assert "still shown" in changes(people("bob | [Revoke]"), people())[0]
    assert not changes(people("cy | [Revoke]", "bob | [Undo]"), gone)
    assert changes(people("cy | [Revoke]", "bob | since May | [Revoke]"), gone)


def test_a_card_must_stay_in_its_column_and_a_badge_on_its_row():
    board = "heading: To do\nrow: Plan | ann\nrow: Notes | ann\nheading: Later\nrow: Budget | bob"
    moved = edited(board, "row: Notes | ann\nheading: Later", "heading: Later\nrow: Notes | ann")
    assert changes(moved, board) == ['row "Notes" stood under "to do", now under "later"']
    assert not changes(edited(board, "To do", "@", "Later", "To do", "@", "Later") + "\ncontrol: [New]", board)  # fmt: skip
    late = edited(board, "Plan | ann", "Plan | ann | Late")
    assert changes(board, late) and changes(edited(late, "Notes | ann", "Notes | ann | Late"), late)
    assert not changes(late, board)


def test_one_command_may_leave_all_the_rows_only_in_a_redesign():
    old = "row: Plan | [Open] | [Undo]\nrow: Notes | [Open] | [Undo]\nrow: Budget | [Open]"
    assert not changes(edited(old, " | [Undo]", "") + "\ncontrol: [Undo selected]", old)
    assert changes(edited(old, " | [Undo]", ""), old)
    assert changes(edited(old, "Plan | [Open] | [Undo]", "Plan | [Open]"), old)


def test_a_name_that_the_record_lacks_must_not_become_another_rows():
    rows = "row: Name = Plan | By = Zoë Park\nrow: Name = Notes | By = Ann Lee"
    assert changes(edited(rows, "Zoë Park", "Ann Lee"), rows)
    assert not changes(edited(rows, "Zoë Park", "Z. Park"), rows)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("text: Ran 5 km 30 min", "text: Went 5 km 30 min"),
        ("heading: A\nrow: Plan | ann", "heading: A\ntext: ann has it\ntext: It is Plan"),
        ("row: Plan | ann\nrow: Plan | ann", "row: Plan | ann\nrow: Plan | ann\ntext: Hi"),
        ("text: Kept: Plan by ann\nrow: Plan | ann", "text: Kept: Plan by ann"),
    ],
)
def test_the_same_data_may_be_laid_out_anew(old, new):
    assert not changes(new + "\ncontrol: [New]", old)


def test_a_row_may_show_another_field_of_its_own_thing():
    known = Known([{"docs": [{"title": "Plan", "cost": 30, "pages": 4}]}])
    assert not changes("row: Plan | New | 4\ncontrol: [Go]", "row: Plan | 30", known)
    assert changes("row: Plan | New | 5\ncontrol: [Go]", "row: Plan | 30", known)


def test_a_line_may_move_into_another_and_a_notice_to_the_end():
    assert not changes("text: Plan by ann\ntext: It is kept by ann", "text: Plan by ann")
    old, new = "notice: Saved\ntext: One\ntext: Two", "text: One\ntext: Two\nnotice: All done"
    assert not changes(new, old)


def test_a_name_that_the_step_replaced_must_not_come_back():
    known = Known(
        [RECORD], footprint=footprint({"title": "Notes", "n": 1}, {"title": "Plan", "n": 2})
    )
    assert changes("control: [Go]\nrow: Notes | a | b", "heading: Plan", known) == [
        'it still shows "Notes", which the step changed to "Plan"'
    ]
    assert not changes("control: [Go]\nrow: Plan | a | b", "heading: Plan", known)
    assert not changes("control: [Go]\nrow: Plan | was | Notes", "heading: Plan", known)


def test_a_notice_must_not_be_another_actions():
    known = Known([RECORD], other_notices=["Withdrew Notes from cy", "Saved"])
    assert changes(edited(PAGE, "Shared Plan with", "Withdrew Plan from"), known=known)
    assert not changes(edited(PAGE, "Shared Plan with bob", "Saved"), known=known)


def test_values_that_stand_apart_from_their_labels():
    tiles = "text: Open\ntext: 3\ntext: Shut\ntext: 5\nrow: 7 | Late\nrow: 2 | Soon"
    assert changes(edited(tiles, "3", "@", "5", "3", "@", "5"), tiles)
    assert changes(edited(tiles, "7", "9"), tiles)
    assert not changes("text: Took 1 h 30 min", "text: Took 90 minutes")
    assert changes("text: Took 1 h 40 min", "text: Took 90 minutes")
    assert changes("field: Role = write\ncontrol: [Go]", "field: Role = read\ncontrol: [Go]")
    assert not changes("field: Role = write\ncontrol: [Save]", "field: Role = read\ncontrol: [Go]")
    assert changes("text: 2 notes", "text: 1 note")
    assert changes("footer: Cart: $3", "footer: Cart: $4")


@pytest.mark.parametrize(
    ("old", "new", "is_changed"),
    [
        ("text: Share Plan for $30?", "text: Share Plan for $35?", True),
        ("text: Share Plan?", "text: Really share Budget?", True),
        ("text: Are you sure?", "text: Share Budget?", True),
        (None, "text: Share Budget?", True),
        (None, "text: Share Plan, like Budget?", False),
        (None, "text: Ann Lee, are you sure?", False),
        ("text: Share Plan for $30?", "text: Are you sure?", False),
        ("heading: Share\ntext: Sure?", "heading: Share Plan\ntext: Sure?", False),
    ],
)
def test_a_confirmation_is_compared_too(old, new, is_changed):
    found = compare(showing(PAGE, asks=old), showing(PAGE, asks=new), KNOWN).changes
    assert bool(found) is is_changed and all("in the confirmation" in text for text in found)


def test_a_page_that_fails_or_cannot_be_read():
    def found(**fields):
        return compare(
            showing(PAGE, flaws={"waiting": "a spinner"}), showing(**fields), KNOWN
        ).changes

    assert found(text=PAGE, status=404, path="/x") == [
        "the page /x answered 404, where it answered 200"
    ]
    assert found(text=PAGE, flaws={"failure": "Oops", "waiting": "it"}) == [
        'it reports a failure: "Oops"'
    ]
    unread = found(text=edited(PAGE, "control: Home\n", ""), unreadable=("Home", "Log out"))
    assert unread == ['nobody can read its text "Home"']
    flawed = showing(PAGE, flaws={"garbled": "NaN", "failure": "not found"})
    assert [text[:14] for text in plain_flaws(flawed)] == ['it shows "NaN"']


def test_a_file_must_arrive_with_its_data():
    def with_file(*rows, name="orders.csv", size=1):
        lines = tuple(Line(kind="row", cells=row) for row in rows)
        return showing(PAGE, downloads=(Download(name=name, size=size, lines=lines),))

    file = with_file(("Plan", "30"), ("Budget", "1250"))
    assert compare(file, showing(PAGE), KNOWN).changes == [
        'the file "orders.csv" no longer arrives'
    ]
    assert compare(file, with_file(size=0), KNOWN).changes == ['the file "orders.csv" is empty']
    assert compare(file, with_file(("Plan", "31"), ("Budget", "1250")), KNOWN).changes
    assert not compare(file, with_file(name="orders.xlsx"), KNOWN).changes
    assert compare(showing(PAGE), file, KNOWN).wording


def test_what_two_runs_disagree_on_is_left_out_and_no_more():
    def run(tip, order, visits, featured, toast=""):
        return showing(
            f"heading: Shop\n{toast}text: {tip}\ntext: Order {order} for ann, 2 items\n"
            f"row: Name = Plan | Visits = {visits} | Cost = 30\nrow: Name = Notes | Visits = 1 | Cost = 8\n"
            f"heading: Featured\n{featured}\nheading: End",
            path=f"/orders/{order}",
            downloads=(Download(name=f"order-{order}.pdf"),),
        )

    first = run("Press 3 for help", "a1f9", 5, "row: Budget | bob\nrow: Room 4 | x", "notice: Hi\n")
    kept = agreed(first, run("Stars keep things on top", "77c2", 9, "row: Rival deal | cy"), KNOWN)
    assert kept.end.path == "/orders/<varies>"
    assert Showing.model_validate_json(kept.model_dump_json()) == kept
    later = run("Up to 10 files", "0b3e", 2, "row: Budget | ann\nrow: Cy Fox | 3\nrow: Room 4 | 9")
    result = compare(kept, later, KNOWN)
    assert (result.changes, result.wording) == ([], "")
    wrong = (
        later.end.model_dump_json().replace("2 items", "3 items").replace("Cost = 30", "Cost = 3")
    )
    found = compare(kept, later.model_copy(update={"end": Shown.model_validate_json(wrong)}), KNOWN)
    assert len(found.changes) == 2, found.changes


@pytest.mark.parametrize("early_one_is_first", [True, False])
def test_a_baseline_accepts_its_own_runs_though_a_dialog_stood_where_a_row_came(early_one_is_first):
    listed = f"heading: Documents\n{BUDGET}\n{NOTES}\n"
    added = listed + NOTES.replace("Notes", "Plan")
    early, late = showing(listed + "heading: New\ncontrol: [Cancel]"), showing(added)
    known = replace(KNOWN, footprint=footprint({"docs": []}, {"docs": [{"title": "Plan"}]}))
    kept = agreed(*((early, late) if early_one_is_first else (late, early)), known)
    reworded = showing(added.replace("Documents", "Your files"))
    assert [compare(kept, run, known).changes for run in (early, late, reworded)] == [[], [], []]


def test_what_varied_at_one_step_or_in_most_rows_varies_in_the_rest():
    steps = [
        showing("text: Online: <varies>\nrow: North: <varies>\nrow: South: <varies>\nrow: East: 3"),
        showing("text: Online: 4\ntext: Orders: 4\nrow: a | <varies>\nrow: b | 7\nrow: c | 9"),
    ]
    assert [each.end.text.split("\n") for each in pooled(steps)] == [
        ["Online: <varies>", "North: <varies>", "South: <varies>", "East: <varies>"],
        ["Online: <varies>", "Orders: 4", "a <varies>", "b 7", "c 9"],
    ]


@pytest.mark.parametrize(
    ("first", "second"),
    [("text: Red big ball", "text: Red tiny cube"), ("row: Plan | 3", "row: Plan | 4 | new")],
)
def test_a_line_that_varies_in_more_than_a_word_is_left_out_whole(first, second):
    assert agreed(showing(first), showing(second), KNOWN).end.text == "<varies>"


@pytest.mark.parametrize("cell", ["a | b", "x = y", "|", "\\| \\\\= =", "", "é: ?"])
def test_a_line_keeps_any_text(cell):
    line = Line(kind="row", cells=(cell, "z"), labels=(cell or "a", ""), unsteady=True)
    assert Line.model_validate(line.model_dump()) == line


def test_a_row_that_only_all_its_values_identify_survives_new_buttons():
    rows = ("Plan | ann | 1", "Plan | bob | 2", "Budget | ann | 3", "Budget | bob | 4")
    old, new = (
        "\n".join(f"row: {row} | {buttons}" for row in rows)
        for buttons in ("[Edit] | [Delete]", "[Options]")
    )
    assert not changes(new, old)
    assert changes(new.replace("Plan | ann | 1", "Plan | ann | 5"), old)


def test_an_empty_cell_may_take_its_heading_along_to_a_card():
    scores = {"Plan": "–", "Budget": "8", "Notes": "–"}
    old = "\n".join(f"row: Name = {name} | Score = {s} | Open" for name, s in scores.items())
    new = "\n".join(f"row: {name} | Score: {s} | Open" for name, s in scores.items())
    assert not changes(new, old)
    assert changes(new.replace("Score: 8", "Score: 9"), old)


def test_a_box_that_selects_a_row_is_a_new_build_beside_ticks_that_are_values():
    def rows(shape):
        return "\n".join(shape.format(f"Name = {name} | Public = ☑") for name in ("Plan", "Notes"))

    old, new = rows("row: {} | [More]"), rows("row: ☐ | {}")
    assert not changes(new, old)
    assert changes(new.replace("☑", "☐", 1), old)
