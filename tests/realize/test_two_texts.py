"""Forms with several fields that could each take an argument, and forms for something else."""

import pytest

from testdriver.realize.words.brief import Brief
from tests.kit.realizing import SCRIPT, allowing

ARTICLE = {"title": "Bees", "summary": "Hives on roofs"}
WRITE = Brief("Create an article {title} with the summary {summary}", ARTICLE)


def sheet(action, button, **labels):
    fields = "".join(f"<label>{text} <input name={name}></label>" for name, text in labels.items())
    return f"{SCRIPT}<form method=post action={action}>{fields}<button>{button}</button></form>"


@allowing
def test_a_title_goes_in_the_first_of_two_fields_that_could_be_one(stage):
    brief = Brief("Create an article {title}", {"title": "Bees"})
    stage.do(sheet("/new", "Create", a="Headline", b="Summary"), brief)
    assert stage.writes == [["/new", {"a": "Bees", "b": ""}]]


@pytest.mark.parametrize(
    "labels",
    [
        {"title": "Title", "summary": "Standfirst"},
        {"summary": "Standfirst", "title": "Title"},
    ],
)
def test_two_texts_keep_their_fields_when_both_are_reworded(stage, labels):
    stage.do(sheet("/new", "Create", **labels), WRITE, path_with_two_texts(stage))
    assert stage.writes == [["/new", ARTICLE]]


@allowing
def test_one_text_is_not_typed_over_another(stage):
    stage.do(sheet("/new", "Create", a="Title", b="Standfirst"), WRITE, path_with_two_texts(stage))
    assert stage.writes == [["/new", {"a": "Bees", "b": "Hives on roofs"}]]


def path_with_two_texts(stage):
    def shown(page):
        page.get_by_label("Headline").fill("Bees")
        page.get_by_label("Summary").fill("Hives on roofs")
        page.get_by_role("button").click()

    old = sheet("/new", "Create", title="Headline", summary="Summary")
    return stage.show(old, WRITE, shown).path


@allowing
def test_to_make_someone_a_member_may_go_by_add(stage):
    brief = Brief("Make {who} a co-author", {"who": "bob"})
    stage.do(sheet("/coauthors", "Add", who="Co-author"), brief)
    assert stage.writes == [["/coauthors", {"who": "bob"}]]


def test_the_only_button_of_another_form_does_not_send_it(stage):
    def shown(page):
        page.get_by_label("Reviewer").fill("bob")
        page.get_by_role("button").click()

    brief = Brief("Ask {who} to review it", {"who": "bob"})
    path = stage.show(
        sheet("/articles/3/review", "Submit for review", who="Reviewer"), brief, shown
    ).path
    surface = stage.do(sheet("/articles/3/coauthors", "Invite", user="Colleague"), brief, path)
    assert (surface.outcome, stage.writes) == ("unable", [])
