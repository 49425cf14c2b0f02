"""Under pytest, scenarios get fixtures and marks as any test does."""

import re

from tests.kit.notes import FILE
from tests.kit.project import ROOT

CONFTEST = """
import pytest

@pytest.fixture(autouse=True)
def around(request):
    print("before", request.node.scenario.use_case.name)
    yield
    print("after")
"""
SETTINGS = """
SECRET_KEY = "for a test"
ROOT_URLCONF = "urls"
STATIC_URL = "/static/"
INSTALLED_APPS = ["django.contrib.contenttypes", "django.contrib.auth"]
DATABASES = {"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": "unused.db"}}
"""
URLS = """
from django.contrib.auth.models import Group
from django.http import HttpResponse
from django.urls import path

def groups(request):
    if request.method == "POST":
        Group.objects.create(name=request.POST["name"])
    field = "<label>Name <input name=name></label>"
    return HttpResponse(f"<form method=post>{field}<button>Add group</button></form>")

urlpatterns = [path("", groups)]
"""
SCENARIOS = """
from testdriver import Action, Actor, Scenario, UseCase

def has(record, name):
    return name in record["groups"]

add = Action("Add a group with the name {name}", effect=has)
groups, ann = UseCase("Groups", provenance="spec"), Actor("ann")

@groups.invariant
def at_most_one(state):
    return len(state.record["groups"]) <= 1

one = Scenario(groups, world=Site(), actors=[ann], steps=[ann.does(add, name="Editors")])
two = Scenario(groups, world=Site(), actors=[ann], steps=[ann.does(add, name="Readers")])
"""


def test_autouse_fixtures_and_marks(notes):
    notes.write("conftest.py", CONFTEST)
    notes.write(
        "scenarios/later.py", "import pytest\npytestmark = pytest.mark.skip\n" + notes.read(FILE)
    )
    out = notes.pytest("-s").out
    assert re.search("before Notes.*after.*1 passed, 1 skipped", out, re.DOTALL), out


def test_the_manuals_recipe_for_pytest_djangos_live_server(project):
    manual = (ROOT / "docs/ci.md").read_text(encoding="utf-8")
    (recipe,) = re.findall(r"```python\n(.*?live_server.*?)```", manual, re.DOTALL)
    project.write("settings.py", SETTINGS)
    project.write("urls.py", URLS)
    project.write("scenarios/groups.py", recipe + SCENARIOS)
    for _ in range(2):
        done = project.pytest("--ds", "settings")
        assert "2 passed" in done.out, done.text
    classes = [name for (name,) in project.sql("SELECT classification FROM runs")]
    assert classes == ["BASELINED"] * 2 + ["UNCHANGED"] * 2
