"""The manual's examples run, and nothing public is left out of it."""

import re
import shlex
import sqlite3
import sys
from contextlib import ExitStack, closing
from types import SimpleNamespace

import httpx
import pytest
from flask import Flask, abort, request

import testdriver
from testdriver.project import Settings
from testdriver_lab.catalogue import CATALOGUE
from testdriver_tui.cli import cli
from tests.kit.project import ROOT

PAGES = [ROOT / "README.md", ROOT / "research/README.md", *sorted(ROOT.glob("docs/*.md"))]


def page(name):
    return (ROOT / name).read_text(encoding="utf-8")


def blocks(name):
    return re.findall(r"^```(\w+)\n(.*?)^```", page(name), re.MULTILINE | re.DOTALL)


def test_the_tutorial_in_an_empty_folder_with_the_built_wheel(project):
    project.use_wheel()
    (project.root / "pyproject.toml").unlink()
    files = iter(["board.py", "tests/test_inviting.py", "scenarios/membership.py"])
    port = str(testdriver.free_port())
    with ExitStack() as app:

        def start_the_app():  # in place of its reloader, so that no run can come too early
            app.close()
            command, url = [sys.executable, "board.py"], f"http://127.0.0.1:{port}"
            app.enter_context(testdriver.serve(command, url=url, cwd=project.root))

        for kind, text in blocks("docs/tutorial.md"):
            text = text.replace("8123", port).replace("use_reloader=True", "")
            if kind == "python":
                project.write(next(files), text)
            elif kind == "text":
                written = project.read("scenarios/inviting.py")
                assert [line for line in text.splitlines() if line not in written] == []
            elif kind == "diff":
                project.edit("board.py", *(line[1:] for line in text.splitlines()))
                start_the_app()
            for line in text.splitlines() if kind == "sh" else ():
                command, _, expected = line.partition("  # ")
                program, *arguments = shlex.split(command)
                if program == "export":
                    project.env.update(each.split("=") for each in arguments)
                elif arguments[-1] == "&":
                    start_the_app()
                else:
                    module = program.replace("testdriver", "testdriver_tui")
                    done = project.python("-m", module, *arguments)
                    assert done.status == (expected == "BEHAVIOUR_CHANGED"), done.text
                    assert expected in done.out, done.text


def test_the_readme_and_contract_examples_load(lab):
    names = {name: getattr(testdriver, name) for name in testdriver.__all__}
    names |= {"alice": testdriver.Actor("alice"), "bob": testdriver.Actor("bob")}
    names["sharing"] = testdriver.UseCase("Sharing", provenance="spec")
    names["share"] = testdriver.Action("Share {document} with {person}", demo=lambda page: None)
    for name in "docs/contract.md", "README.md":
        (code,) = (text for kind, text in blocks(name) if kind == "python")
        exec(code.replace("http://localhost:8000", lab.url), names)
    names["world"].seed["documents"] = {}
    names["world"].reset()
    assert names["sharing_a_plan"].world.record()["users"] == {"ann": "acme"}


def test_the_probe_recipes(serve_app, tmp_path):
    app = Flask(__name__)
    routes = {
        "GET /api/members": lambda: (
            ["ann"] if request.authorization.token == "admin" else abort(401)
        ),
        "POST /api/token": lambda: {"token": "of-ann"},
        "GET /board": lambda: ("", {"Set-Cookie": "csrftoken=abc"}),
        "PUT /board": lambda: "" if request.headers["X-CSRFToken"] == "abc" else abort(403),
        "POST /api/projects": lambda: {"id": 7},
        "GET /api/projects/7": lambda: {"id": 7},
    }
    for route, view in routes.items():
        app.add_url_rule(route.split()[1], route, view, methods=route.split()[:1])
    world = SimpleNamespace(
        base_url=serve_app(app), database=tmp_path / "db", admin_token=testdriver.Secret("admin")
    )
    world.client = httpx.Client(base_url=world.base_url)
    with closing(sqlite3.connect(world.database)) as db:
        db.executescript("CREATE TABLE members (name); INSERT INTO members VALUES ('ann')")
    recipes = []
    for _, code in blocks("docs/probes.md"):
        exec(code, names := {"httpx": httpx, "sqlite3": sqlite3, "closing": closing})
        recipes.append(SimpleNamespace(**names))
    by_sql, by_rest, bearer, csrf, scoped = recipes

    assert by_sql.record(world) == {"members": [("ann",)]}
    assert by_rest.record(world) == ["ann"]
    with httpx.Client(base_url=world.base_url) as session:
        bearer.sign_in(session)
        assert session.headers["Authorization"] == "Bearer of-ann"
        assert csrf.enforcement(world, {"ann": session}) == {"ann": 200}
    scoped.reset(world)
    assert scoped.record(world) == {"id": 7}


def test_every_command_option_setting_and_name_is_documented():
    reference = page("docs/commands.md")
    for name, command in cli.commands.items():
        (row,) = re.findall(rf"^\| `testdriver {name}\b.*", reference, re.MULTILINE)
        flags = [flag for option in command.params for flag in option.opts if flag[0] == "-"]
        assert [flag for flag in flags if flag not in row] == []
    assert [name for name in Settings.model_fields if f"`{name}`" not in reference] == []
    names = [*testdriver.__all__, *(n for n in vars(testdriver.World) if n[0] != "_")]
    assert [name for name in names if not re.search(rf"`{name}\b", page("docs/api.md"))] == []


@pytest.mark.parametrize("file", PAGES, ids=lambda file: file.name)
def test_links_and_named_tests_exist(file):
    text, tests = page(file), "".join(map(page, ROOT.glob("tests/**/test_*.py")))
    links = re.findall(r"\]\((?!http)([^)#]+)", text)
    assert [link for link in links if not (file.parent / link).exists()] == []
    assert [name for name in re.findall(r"`(test_\w+)`", text) if name not in tests] == []


def test_the_labs_counts():
    for label in "MECHANICAL", "SEMANTIC", "DEFECT":
        count = sum(mutation.label == label for mutation in CATALOGUE.values())
        assert f"| {label} | {count}" in page("docs/lab.md")
