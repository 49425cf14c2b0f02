import logging
import shutil
import threading

import pytest
from werkzeug.serving import make_server

from testdriver.project import Project as EngineProject
from testdriver.run.equipment import shared_equipment
from testdriver_lab.app import create_app
from tests.kit.notes import NOTES
from tests.kit.project import ROOT, Project
from tests.kit.realizing import Stage
from tests.kit.servers import LabServer, Pages

logging.getLogger("werkzeug").setLevel(logging.ERROR)


@pytest.fixture
def serve_app():
    """Serves a WSGI app on loopback for the length of the test, and returns its address."""
    servers = []

    def start(app):
        server = make_server("127.0.0.1", 0, app, threaded=True)
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        servers.append(server)
        return f"http://127.0.0.1:{server.port}"

    yield start
    for server in servers:
        server.shutdown()


@pytest.fixture
def lab(serve_app):
    app = create_app()
    return LabServer(serve_app(app), app.extensions["lab"])


@pytest.fixture
def pages(serve_app):
    site = Pages()
    site.url = serve_app(site)
    return site


@pytest.fixture
def project(tmp_path):
    """An empty project, in a folder named as people name theirs."""
    return Project(tmp_path / "mon projét 1")


@pytest.fixture
def sharing(project, lab):
    """The lab's own scenarios, with no baseline yet."""
    shutil.copytree(
        ROOT / "scenarios", project.root / "scenarios", ignore=shutil.ignore_patterns("__*")
    )
    project.env["LAB_URL"] = lab.url
    return project


@pytest.fixture
def notes(project, pages):
    """The smallest project: one scenario over HTTP, on an app that keeps what it is sent."""
    project.env["APP_URL"] = pages.url
    project.write("scenarios/notes.py", NOTES)
    return project


@pytest.fixture
def chromium():
    with shared_equipment(EngineProject.at(ROOT)) as equipment:
        yield equipment.chromium


@pytest.fixture
def stage(chromium, pages):
    return Stage(chromium, pages)


@pytest.fixture
def a_person_allows(stage):
    stage.allows = True
