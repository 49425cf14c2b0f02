"""Claims about what people see, in a scenario and in the test that it crystallizes into."""

SEEING = """
@board.claim
def is_listed(state, who):
    page = state.shown
    assert (page.path, page.status) == ("/", 200) and "Invite" in page.controls
    assert [row["Role"] for row in page.rows if who in row] == ["Guest"]


def show(page, who):
    expect(page.get_by_role("heading")).to_be_visible()
    page.get_by_label("Person").fill(who)
    page.get_by_role("button", name="Invite").click()
    expect(page.get_by_test_id("plan")).to_have_text(re.compile("team PLAN", re.I))
    page.get_by_role("link", name="Salaries").click()
    expect(page.get_by_text("5,200")).to_be_visible()


by_http = Action("Remove {who}", effect=remove.effect, call=lambda session, who: session.post("/remove", data={"who": who}))


class Masked(Board):
    ignore = ["shown.Share price*", "shown: .ticker"]


s = scenario(
    bob.opens("/").then(bob.sees("team plan"), bob.does_not_see("ann earns"), bob.does_not_see("an")),
    ann.does(Action("Invite {who}", demo=show), who="dee").then(
        is_listed(who="dee"), bob.sees("dee", on="/"), bob.does_not_see("5,200", on="/salaries")
    ),
    bob.is_not_offered(remove, unlike=ann, who="cy"),
    ann.does(by_http, who="cy").then(has_members(count=3), bob.sees("cy")),
    world=Masked(),
)
"""


def failures(result):
    return {v["name"]: v["fault"] for v in result["verdicts"] if v["verdict"] == "FAIL"}


def test_each_claim_holds_fails_and_crystallizes(project, board):
    board.write_scenario(SEEING)
    project.configure(stable_runs=2)
    assert [project.classify(), project.classify()] == ["BASELINED", "UNCHANGED"]
    assert board.writes == ["invite", "remove"] * 3  # none by the way that was only walked
    project("verify")

    code = project("candidates", "--code").out
    for line in (
        'journey.then(sees(who="bob", text="dee", on="/"))',
        'journey.then(is_listed(who="dee"))',
        'expect(page.get_by_text("5,200")).to_be_visible()',
        "journey.is_not_offered(3, way)",
        'journey.call(4, remove, who="cy")',
    ):
        assert line in code, code
    project("approve", 1)

    board.faults = {"plan", "open salaries", "open buttons"}
    failed = failures(project.run("--frozen"))
    assert [name.partition("(")[0] for name in failed] == [
        "sees",
        "expect",
        "does_not_see",
        "is_not_offered",
    ]
    assert not any(failed.values())
    board.faults = {"open buttons"}
    assert "bob is offered" in project.pytest("crystallized").out


def test_an_absence_proves_nothing_on_a_page_that_failed_or_to_someone_signed_out(project, board):
    board.write_scenario("""
s = scenario(
    bob.opens("/").then(bob.does_not_see("5,200"), bob.does_not_see("5,200", on="/salaries"), ann.sees("x")),
    bob.is_not_offered(remove, unlike=ann, who="cy"),
)""")
    board.faults = {"crash", "signed out"}
    result = project.run()
    causes = " ".join(signal["text"] for signal in result["signals"])
    assert result["classification"] == "AMBIGUOUS" and len(failures(result)) == 3
    for cause in (
        "no longer signed in",
        "answered 500",
        "ann is on no page",
        "a closed way proves nothing",
    ):
        assert cause in causes


def test_what_a_demo_expects_changes_only_by_a_ruling(project, board):
    board.write_scenario("""
def show(page, who):
    page.get_by_label("Person").fill(who)
    page.get_by_role("button", name="Invite").click()
    expect(page.get_by_role("cell", name=who, exact=True)).to_be_visible()
    expect(page.get_by_test_id("plan")).to_have_text("Team plan")


s = scenario(ann.does(Action("Invite {who}", demo=show), who="dee"))""")
    assert project.classify() == "BASELINED"
    project.edit(
        "scenarios/board.py",
        '    expect(page.get_by_test_id("plan")).to_have_text("Team plan")\n',
        "",
    )
    assert project.classify() == "INTENT_CHANGED"
    assert "now the baseline" in project("decide", 1, "intended", "-m", "no plans any more").out
    assert project.classify() == "UNCHANGED"
