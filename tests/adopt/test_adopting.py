"""`init` and `adopt`, as someone with an app and Playwright tests uses them."""

import os
import sys

import pytest

from tests.adopt.tracker import PASSWORD, tracker

HELPERS = f"""\
import os
import re

import httpx
import pytest
from playwright.sync_api import expect


def sign_in(page, name, password={PASSWORD!r}):
    page.goto("/login")
    page.fill("[name=email]", name + "@example.com")
    page.get_by_label("Password").fill(password)
    page.keyboard.press("Enter")
    page.wait_for_load_state()
    return page


def report(page, title):
    page.locator("#new").click()
    page.get_by_label("Title").fill(title)
    page.get_by_label("Priority").select_option("2")
    page.get_by_role("button", name="Save").click()
"""
TWO_PEOPLE = """
def test_reporting(page, new_context):
    ann, bob = sign_in(page, "ann"), sign_in(new_context().new_page(), "bob")
    report(ann, 'The "{x}" key \\\\ é')
    expect(ann.get_by_text("2 open")).to_be_visible()
    report(bob, "Slow search")
    ann.reload()
    expect(ann.get_by_text("Slow search")).to_be_visible()
    expect(ann.get_by_role("listitem")).to_have_count(3)
"""
VARIED = """
@pytest.fixture(scope="session")
def state(browser, base_url, tmp_path_factory):
    page = sign_in(browser.new_page(base_url=base_url), "ann")
    page.context.storage_state(path=(file := tmp_path_factory.mktemp("auth") / "ann.json"))
    return file


@pytest.fixture
def ann(new_context, state):
    page = new_context(storage_state=state, viewport={"width": 700, "height": 600}).new_page()
    page.goto("/")
    return page


def test_closing(ann):
    report(ann, "Typo")
    ann.get_by_role("link", name="Typo").click()
    expect(ann).to_have_url(re.compile("/issue/"))
    assert ann.locator("h1").inner_text() == "Typo"
    ann.once("dialog", lambda dialog: dialog.accept())
    ann.get_by_role("button", name="Close issue").click()
    expect(ann.get_by_text("Typo")).to_have_count(0)


def test_no_title(ann):
    ann.locator("#new").click()
    expect(ann.get_by_role("dialog")).to_be_visible()
    ann.get_by_role("button", name="Save").click()
    expect(ann.get_by_role("alert")).to_have_text("A title is needed")


def test_second_thoughts(ann, base_url):
    ann.get_by_text("Old bug").click()
    ann.get_by_role("button", name="Close issue").click()
    expect(ann.get_by_role("heading")).to_have_text("Old bug")
    ann.evaluate("1")
    assert httpx.get(base_url).status_code == 302


def test_a_wrong_password(page):
    sign_in(page, "ann", "not-the-one")
    expect(page.get_by_text("Wrong password")).to_be_visible()
    page.get_by_label("Email").fill("cy@example.com")
    page.get_by_label("Password").fill(os.environ["TRACKER_PASSWORD"])
    page.get_by_label("Remember me").check()
    page.get_by_role("button").click()
    page.get_by_text("Old bug").wait_for()
    page.get_by_text("Log out").click()
    page.goto("/")
    page.wait_for_url("**/login")


def test_broken(ann):
    assert ann.title() == "no"
"""


@pytest.fixture
def app(project, serve_app):
    app = tracker(project.root / "app.db")
    project.write("src/app.py", "")
    project("init", "--url", serve_app(app), "--database", "app.db")
    return app


def test_an_adopted_test_survives_a_redesign_and_sees_what_its_source_does_not(project, app):
    source = project.write("tests/test_issues.py", HELPERS + TWO_PEOPLE)
    before = source.read_bytes(), app.sql("SELECT * FROM issues")
    said = project("adopt", "tests/test_issues.py").out
    assert "reporting: 3 steps, 3 claims" in said and "set APP_PASSWORD" in said
    assert (source.read_bytes(), app.sql("SELECT * FROM issues")) == before
    assert list(source.parent.iterdir()) == [source]
    code = project.read("scenarios/issues.py")
    assert PASSWORD not in code and code.count("Action(") == 2
    assert 'Login("/login", username="bob@example.com", password=password)' in code
    assert 'bob.does(new_issue, title="Slow search", priority="High")' in code

    project.env["APP_PASSWORD"] = PASSWORD
    assert project.classify() == "BASELINED"
    app.words = {"id": "add", "new": "Add issue", "title": "Summary", "save": "Create"}
    assert project.classify() == "MECHANICAL_ADAPTATION"
    app.also = "UPDATE issues SET priority = 2"
    assert project.classify() == "BEHAVIOUR_CHANGED"


def test_fixtures_dialogs_refusals_random_ids_and_what_is_left_over(project, app):
    project.write("tests/test_issues.py", HELPERS + VARIED)
    project.env |= {"TRACKER_PASSWORD": PASSWORD, "ANN_PASSWORD": "not-the-one"}
    said = project("adopt", "tests", status=1).out
    code = project.read("scenarios/issues.py")
    assert "test_broken[chromium] is not adopted: it failed" in said
    for lost in "Page.evaluate()", "call of httpx", "`assert httpx.get", "is a wait":
        assert lost in said and lost in code
    assert 'os.environ["TRACKER_PASSWORD"]' in code and "not-the-one" not in code
    assert "answered with yes" in said and "Ref(" in code and '"width": 700' in code
    assert code.count(".attempts(") == 2 and 'Login("/login", demo=sign_in_cy)' in code
    results = project("run", "--json", status=None).objects
    assert [(r["classification"], r["reason"]) for r in results if not r["accepted"]] == []
    assert len(results) == 4


def test_the_world_is_the_one_there_is_or_the_one_that_is_named(project, app):
    project.write("scenarios/other.py", project.read("scenarios/world.py").replace("App", "Other"))
    project.write("tests/test_x.py", "def test_x(): pass")
    said = project("adopt", "tests", status=2).err
    assert "scenarios/other.py::Other, scenarios/world.py::App" in said
    said = project("adopt", "tests", "--world", "scenarios/world.py::App", status=1).out
    assert "does nothing in a browser" in said


def test_init_sets_watch_and_overwrites_nothing(project, app):
    assert 'watch = ["src"]\neffect_seconds = 1' in project.read("pyproject.toml")
    assert 'database = "sqlite:///app.db"' in project.read("scenarios/world.py")
    said = project("init", "--url", "localhost:1", "--database", "app.db", status=2).err
    assert "already there" in said


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
def test_init_asks_on_a_terminal(project):
    tracker(project.root / "app.db")
    ours, theirs = os.openpty()
    process = project.start("-m", "testdriver_tui", "init", stdin=theirs, stdout=theirs)
    os.write(ours, b"localhost:1\napp.db\n")
    said = process.communicate(timeout=60)[1]
    assert process.returncode == 0, said
    os.close(ours), os.close(theirs)
    assert 'base_url = "http://localhost:1"' in project.read("scenarios/world.py")
