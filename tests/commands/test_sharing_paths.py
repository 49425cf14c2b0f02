"""Scenarios that use the same action find and repair its path once."""

import json

import pytest

from testdriver import Action, Actor
from testdriver.realize.realizer import Realizer
from testdriver.realize.words.brief import Brief
from testdriver.run.drive.borrowing import Borrower, SharedPaths
from tests.kit.notes import CALL, FILE, FORM
from tests.kit.realizing import REVOKE, SHARE, form, post, rows

BORROWED = "the same action goes this way in another scenario"
MORE = """
others = [
    Scenario(notes, world=App(), actors=[ann], id=text,
             steps=[ann.does(write, text=text).then(has_one_note)])
    for text in ("second", "third")
]
"""


def test_a_path_is_found_once_and_repaired_once(notes, pages):
    pages.update(
        {
            "/": "<a href=/old>Notes</a>",
            "/old": FORM,
            "/new": FORM,
            "/more": "<a href=/new>Write</a>",
        }
    )
    notes.edit(FILE, CALL, "")
    notes.write(FILE, notes.read(FILE) + MORE)

    def borrowed(*arguments):
        results = notes("run", "--json", *arguments).objects
        runs = [notes("show", "--json", each["run"]).out for each in results]
        return sorted(
            (each["classification"], BORROWED in json.dumps(json.loads(run)))
            for each, run in zip(results, runs, strict=True)
        )

    assert borrowed("-k", "second") == [("BASELINED", False)]
    assert borrowed("-k", "not second") == [("BASELINED", True)] * 2
    pages["/"] = "<a href=/more>More</a>"
    adapted = "MECHANICAL_ADAPTATION"
    assert borrowed("--frozen") == [(adapted, False), (adapted, True), (adapted, True)]


class Team:
    """Steps that share their paths as they would across scenarios."""

    def __init__(self, stage, folder):
        self.stage, self.shared = stage, SharedPaths(folder)

    def do(self, page, brief, own=None, *, attempt=False, **changed):
        brief = Brief(brief.goal, {**brief.arguments, **changed})
        ann, action = Actor("ann"), Action(brief.goal, effect=lambda record: True)
        step = (ann.attempts if attempt else ann.does)(action, **brief.arguments)

        def follow(session):
            borrower = Borrower(self.shared, Realizer(session, 20), step, brief, "action")
            return borrower.follow(own)

        surface = self.stage.act(page, follow)
        self.shared.lend([surface.path])
        return surface


@pytest.fixture
def team(stage, tmp_path):
    return Team(stage, tmp_path)


def was_borrowed(surface):
    return any(choice.why == BORROWED for choice in surface.choices)


def test_a_borrowed_path_acts_on_its_own_row_and_is_never_one_that_ran_as_before(team):
    team.do(rows(), REVOKE)
    surface = team.do(rows(), REVOKE, who="carol")
    assert was_borrowed(surface)
    assert surface.rung == "discover"
    assert team.stage.writes == [["/revoke", {"who": "carol"}]]


def test_a_borrowed_path_takes_no_lookalike(team):
    team.do(rows(), REVOKE, who="carol")
    assert team.do(rows(people=("bobby", "carol")), REVOKE).outcome == "unable"
    assert team.stage.writes == []


def test_a_path_with_the_apps_word_for_one_value_is_not_used_for_another(team):
    page = form(
        level="<label>Permission <select name=level>"
        "<option value=write>Can edit<option value=read>Can view</select></label>"
    )
    team.do(page, SHARE)
    assert was_borrowed(team.do(page, SHARE, who="carol"))
    assert not was_borrowed(team.do(page, SHARE, level="write"))
    assert team.stage.writes == [["/share", {"who": "bob", "level": "write"}]]


def test_a_path_that_ticks_a_box_is_not_used_where_it_must_stay_clear(team):
    page = form(level="<label><input type=checkbox name=notify> Notify</label>")
    brief = Brief("Share with {who}, notify {notify}", {"who": "bob", "notify": True})
    team.do(page, brief)
    assert not was_borrowed(team.do(page, brief, notify=False))
    assert team.stage.writes == [["/share", {"who": "bob"}]]


def test_a_path_whose_arguments_were_alike_is_not_used_where_they_differ(team):
    page = form(level="<label>Sponsor <input name=sponsor></label>")
    brief = Brief("Share with {who} with sponsor {sponsor}", {"who": "bob", "sponsor": "bob"})
    team.do(page, brief)
    assert not was_borrowed(team.do(page, brief, who="carol"))
    assert team.stage.writes == [["/share", {"who": "carol", "sponsor": "bob"}]]


def test_the_mark_of_anothers_secret_is_never_typed(team, tmp_path):
    path = team.do(form(), SHARE).path
    typed = path.moves[0].model_copy(update={"value": "{who}<secret>[theirs]"})
    team.shared = SharedPaths(tmp_path)
    team.shared.lend([path.model_copy(update={"moves": (typed, *path.moves[1:])})])
    assert not was_borrowed(team.do(form(), SHARE))
    assert team.stage.writes == [["/share", {"who": "bob", "level": "read"}]]


def test_an_attempt_borrows_and_does_not_lend(team):
    team.do(rows(), REVOKE, attempt=True)
    assert not was_borrowed(team.do(rows(), REVOKE))
    assert was_borrowed(team.do(rows(), REVOKE, attempt=True))


def test_a_path_that_does_not_fit_costs_only_time(team):
    team.do(rows(), REVOKE)
    surface = team.do(rows(post("/revoke", "Revoke access")), REVOKE, who="carol")
    assert (surface.outcome, was_borrowed(surface)) == ("done", False)
    assert team.stage.writes == [["/revoke", {"who": "carol"}]]


IN_A_MENU = rows(f"<details><summary>Actions</summary>{post('/revoke', 'Revoke')}</details>")


def test_a_repair_is_borrowed_and_a_path_that_still_works_is_kept(team):
    own = team.do(rows(), REVOKE).path
    team.do(IN_A_MENU, REVOKE, own)
    assert was_borrowed(team.do(IN_A_MENU, REVOKE, own, who="carol"))
    assert team.stage.writes == [["/revoke", {"who": "carol"}]]
    assert team.do(rows(), REVOKE, own).rung == "replay"


def test_a_borrowed_repair_knows_the_rows_that_are_someone_elses(team):
    plain, hidden = (
        post("/revoke", "Revoke", "'WHO'"),
        "<details><summary>More</summary>{}</details>",
    )
    before = rows(plain, ("Bob", "Bob Stone", "Carol Jones", "Dan"))
    own = {who: team.do(before, REVOKE, who=who).path for who in ("Bob", "Bob Stone", "Dan")}
    after = rows(hidden.format(plain), ("Bob Stone", "Carol Jones", "Dan"))
    assert team.do(after, REVOKE, own["Bob Stone"], who="Bob Stone").outcome == "done"
    assert was_borrowed(team.do(after, REVOKE, own["Dan"], who="Dan"))
    assert not was_borrowed(team.do(after, REVOKE, own["Bob"], who="Bob"))


def test_a_link_that_was_another_things_is_borrowed_for_that_thing(team):
    for name in ("Plan", "Budget"):
        team.stage.pages[f"/{name}"] = f"<h1>{name}</h1>{post('/archive', 'Archive', name)}"
    page = "<ul><li><a href=/Plan>Plan</a><li><a href=/Budget>Budget</a></ul>"
    brief = Brief("Archive {doc}", {"doc": "Plan"})
    team.do(page, brief)
    assert was_borrowed(team.do(page, brief, doc="Budget"))
    assert team.stage.writes == [["/archive", {"who": "Budget"}]]


@pytest.mark.parametrize("broken", ["disabled", "style=opacity:0", "onclick='return false'"])
def test_a_borrowed_repair_is_no_way_round_a_broken_control(team, broken):
    team.stage.pages.update({"/people": rows(), "/admin": rows()})
    second_route = "<a href=/admin>Manage access</a>"
    link = "<button {} onclick=\"location='/people'\">People</button>"
    own = team.do(link.format(""), REVOKE).path
    assert team.do(second_route, REVOKE, own).outcome == "done"
    surface = team.do(link.format(broken) + second_route, REVOKE, own, who="carol")
    alone = team.stage.do(link.format(broken) + second_route, REVOKE, own)
    assert (surface.outcome, surface.problem) == ("unable", alone.problem)
