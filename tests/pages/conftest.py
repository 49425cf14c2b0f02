"""A board with members and roles, whose faults can be switched on, and a project for it."""

import secrets
import uuid
from datetime import UTC, datetime, timedelta

import pytest
from flask import Flask, abort, redirect, request

HEAD = """\
import os
import re

import httpx
from playwright.sync_api import expect

from testdriver import *

client = httpx.Client(base_url=os.environ["APP_URL"])


class Board(World):
    base_url = os.environ["APP_URL"]

    def reset(self):
        client.post("/_reset")

    def record(self):
        return client.get("/_record").json()


def person(name):
    return Actor(name, login=Login(call=lambda session: session.post("/login", data={"name": name})))


def is_member(record, who):
    return who in [member["name"] for member in record["members"]]


ann, bob = person("ann"), person("bob")
invite = Action("Invite {who}", effect=is_member)
remove = Action("Remove {who}", effect=lambda record, who: not is_member(record, who))
board = UseCase("The board", provenance="spec")


@board.claim
def has_members(state, count):
    assert len(state.record["members"]) == count


def scenario(*steps, world=None):
    return Scenario(board, world=world or Board(), actors=[ann, bob], steps=steps)

"""


class Board:
    def __init__(self):
        self.faults, self.members, self.writes = set(), [], []
        self.app = app = Flask(__name__)
        app.post("/_reset")(self.reset)
        app.get("/_record", endpoint="record")(lambda: {"members": self.members})
        app.post("/login")(self.login)
        app.get("/")(self.home)
        app.get("/salaries")(self.salaries)
        app.post("/<verb>")(self.write)

    def reset(self):
        self.members = [{"name": name, "role": "Editor"} for name in ("ann", "bob", "cy")]
        return ""

    def login(self):
        return "", {"Set-Cookie": f"who={request.form['name']}"}

    def write(self, verb):
        self.writes.append(verb)
        who = request.form.get("who")
        if verb == "remove":
            self.members = [member for member in self.members if member["name"] != who]
        elif verb == "invite":
            until = datetime.now(UTC) + timedelta(70 if "long expiry" in self.faults else 7)
            made = {"id": str(uuid.uuid4()), "until": until.isoformat(timespec="seconds")}
            self.members.append(
                {"name": who, "role": "Guest", "code": secrets.token_hex(9), **made}
            )
        return redirect("/")

    def salaries(self):
        if request.cookies["who"] != "ann" and "open salaries" not in self.faults:
            abort(500 if "crash" in self.faults else 403)
        return "<h1>Salaries</h1><p>cy earns 5,200"

    def home(self):
        me = request.cookies["who"]
        if me == "bob" and "signed out" in self.faults:
            return "<h1>Board</h1><a href=/login>Sign in</a>"
        may = me == "ann" or "open buttons" in self.faults

        def row(member):
            name = member["name"]
            role = "Editor" if "wrong role" in self.faults else member["role"]
            asks = "bob" if "wrong question" in self.faults else name
            form = f"""<form method=post action=/remove onsubmit="return confirm('Remove {asks}?')">
            <input type=hidden name=who value={name}><button>Remove</button></form>"""
            return f"<tr><td>{name}<td>{role}<td>{member.get('code', '')}<td>{form * may}"

        shown = sorted(self.members, key=lambda _: secrets.randbelow(99))
        title = "Our team" if "reworded" in self.faults else "Board"
        plan = "Trial expired" if "plan" in self.faults else "Team plan"
        return f"""<!doctype html><h1>{title}</h1><p data-testid=plan>{plan}</p>
        <p>It is {datetime.now():%H:%M:%S}. <span class=ticker>Share price {sorted(self.faults).__len__()}</span>
        <table><tr><th>Name<th>Role<th>Code<th></tr>{"".join(map(row, shown))}</table>
        <form method=post action=/invite><label>Person <input name=who></label><button>Invite</button></form>
        <a href=/salaries>Salaries</a><footer>Build {len(self.faults)}</footer>"""


@pytest.fixture
def board(project, serve_app):
    app = Board()
    project.env["APP_URL"] = serve_app(app.app)
    app.write_scenario = lambda text: project.write("scenarios/board.py", HEAD + text)
    return app
