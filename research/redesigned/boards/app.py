"""Boards, a project and task tracker: the JSON API and the shell of its single-page app."""

import logging
import sys
import time
import tomllib
from pathlib import Path
from typing import Any

from data import LOGINS, PASSWORD, seed
from flask import Flask, abort, redirect, render_template, request, session
from flask.typing import ResponseReturnValue

from testdriver_lab.write_log import WriteLog

Row = dict[str, Any]

VARIANTS = tomllib.loads(Path(__file__).with_name("variants.toml").read_text(encoding="utf-8"))
REQUIRED = {"tasks": ["title", "project"], "projects": ["name"], "invites": ["email", "role"]}
TASK_DEFAULTS = {
    "description": "",
    "priority": "Medium",
    "assignee": "Unassigned",
    "status": "Todo",
}
EDITABLE = {"tasks": {"assignee", "status", "priority"}, "members": {"role"}}

app = Flask(__name__)
app.secret_key = "boards-benchmark"
store = seed()
design: dict[str, Any] = {}


def has_bug(name: str) -> bool:
    return design.get("bug") == name


def find(kind: str, field: str, value: object) -> Row | None:
    return next((row for row in store[kind] if row[field] == value), None)


def current_member() -> Row | None:
    return find("members", "name", session.get("name"))


def authorize(kind: str) -> None:
    member = current_member() or abort(401)
    if kind not in store:
        abort(404)
    roles = {"Owner", "Admin"} | ({"Member"} if kind in {"tasks", "projects"} else set())
    if member["role"] not in roles:
        abort(403)


def writable(kind: str, row_id: int) -> Row:
    authorize(kind)
    row = find(kind, "id", row_id) or abort(404)
    if row.get("role") == "Owner":
        abort(403)
    return row


@app.before_request
def lag() -> None:
    if design.get("slow") and request.path.startswith("/api/"):
        time.sleep(0.8)


@app.route("/login", methods=["GET", "POST"])
def login() -> ResponseReturnValue:
    name = LOGINS.get(request.form.get("username", ""))
    if name and request.form.get("password") == PASSWORD:
        session["name"] = name
        return redirect("/")
    return render_template("login.html", failed=request.method == "POST")


@app.post("/logout")
def logout() -> ResponseReturnValue:
    session.clear()
    return "", 204


@app.get("/")
@app.get("/<any(tasks, projects, members, settings, w):_section>")
@app.get("/<any(tasks, projects, members, settings, w):_section>/<path:_rest>")
def shell(_section: str = "", _rest: str = "") -> ResponseReturnValue:
    if not current_member():
        return redirect("/login")
    return render_template("shell.html", design=design)


@app.get("/api/workspace")
@app.get("/api/v2/workspace")
def workspace() -> ResponseReturnValue:
    return {**store, "me": current_member() or abort(401)}


@app.post("/api/<kind>")
@app.post("/api/v2/<kind>")
def create(kind: str) -> ResponseReturnValue:
    authorize(kind)
    required = REQUIRED.get(kind) or abort(405)
    if not all(request.json.get(field) for field in required):
        abort(422)
    defaults = TASK_DEFAULTS if kind == "tasks" else {}
    row = {field: request.json.get(field, defaults.get(field)) for field in (*required, *defaults)}
    if kind == "tasks" and has_bug("priority_lost"):
        row["priority"] = defaults["priority"]
    row["id"] = max((each["id"] for each in store[kind]), default=0) + 1
    store[kind].append(row)
    if kind == "invites" and has_bug("invite_500"):
        abort(500)
    return row, 201


@app.patch("/api/<kind>/<int:row_id>")
@app.patch("/api/v2/<kind>/<int:row_id>")
def update(kind: str, row_id: int) -> ResponseReturnValue:
    row, changes = writable(kind, row_id), request.json
    if not set(changes) <= EDITABLE.get(kind, set()):
        abort(422)
    if kind == "members" and has_bug("role_not_saved"):
        return row | changes
    if changes.get("status") == "Done" and has_bug("done_unassigns"):
        row["assignee"] = "Unassigned"
    row.update(changes)
    return row


@app.delete("/api/<kind>/<int:row_id>")
@app.delete("/api/v2/<kind>/<int:row_id>")
def delete(kind: str, row_id: int) -> ResponseReturnValue:
    if kind == "members" and has_bug("wrong_member"):
        row_id -= 1
    row = writable(kind, row_id)
    store[kind].remove(row)
    if kind == "members":
        for task in store["tasks"]:
            if task["assignee"] == row["name"]:
                task["assignee"] = "Unassigned"
    return "", 204


@app.post("/_test/reset")
def reset() -> ResponseReturnValue:
    store.update(seed())
    design.clear()
    return {}


@app.post("/_test/variant")
def switch() -> ResponseReturnValue:
    variant = VARIANTS.get(request.json["name"]) or abort(404)
    design.clear()
    design.update(variant["design"])
    return {}


@app.get("/_test/state")
def state() -> ResponseReturnValue:
    return store


@app.get("/_test/me")
def me() -> ResponseReturnValue:
    return {"name": session.get("name")}


if __name__ == "__main__":
    logging.getLogger("werkzeug").setLevel(logging.ERROR)
    WriteLog(app, "/_test", state)
    app.run("127.0.0.1", int(sys.argv[1]), threaded=True)
