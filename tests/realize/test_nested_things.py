"""A thing that is reached through another, at an address that does not say so."""

import pytest

from testdriver.realize.words.brief import Brief
from tests.kit.realizing import post

HAND_IN = Brief("Close the task {task} in {project}", {"task": "Paint", "project": "Shed"})
PROJECTS = "<main><ul><li><a href=/projects/1>Barn</a><li><a href=/projects/2>Shed</a></ul></main>"
TASKS = "<ul><li><a href=/tasks/{}>Paint</a><li><a href=/tasks/9>Sand</a></ul>"
CLOSED = [["/tasks/8/close", {"who": ""}]]


@pytest.fixture
def path(stage, pages):
    for project, name, task in (1, "Barn", 7), (2, "Shed", 8):
        pages[f"/projects/{project}"] = f"<h1>{name}</h1>{TASKS.format(task)}"
        pages[f"/tasks/{task}"] = "<h1>Paint</h1>" + post(f"/tasks/{task}/close", "Close", "''")
    surface = stage.do(PROJECTS, HAND_IN)
    assert stage.writes == CLOSED
    return surface.path


def test_its_list_may_move_to_a_page_of_the_project(stage, pages, path):
    parts = "".join(f"<a href=/projects/2/{part}>{part[::-1]}</a> " for part in ("tasks", "wiki"))
    pages["/projects/2"] = f"<h1>Shed</h1><nav>{parts}</nav>"
    pages["/projects/2/tasks"] = f"<h1>Shed</h1>{TASKS.format(8)}"
    assert stage.do(PROJECTS, HAND_IN, path).cost.retries == 0
    assert stage.writes == CLOSED


def test_a_second_link_to_the_project_is_no_rival(stage, path):
    sidebar = "<aside><a href=/projects/1>Barn</a> <a href=/projects/2>Shed</a></aside>"
    assert stage.do(sidebar + PROJECTS, HAND_IN, path).rung == "replay"


def test_a_namesake_in_the_sidebar_is_not_the_projects(stage, pages, path):
    pages["/projects/2"] = (
        "<aside><a href=/tasks/7>Paint</a></aside><h1>Shed</h1><a href=/x>Tasks</a>"
    )
    stage.do(PROJECTS, HAND_IN, path)
    assert stage.writes == []
