"""Stratus, a hosting console: a single page over a JSON API. Run as `python app.py PORT`."""

import logging
import sys
import time
import tomllib
from pathlib import Path

from data import ACCOUNTS, CHOICES, PASSWORD, Row, seed
from flask import Flask, abort, jsonify, redirect, render_template, request, session
from flask.typing import ResponseReturnValue
from werkzeug.exceptions import HTTPException

from testdriver_lab.write_log import WriteLog

VARIANTS = tomllib.loads(Path(__file__).with_name("variants.toml").read_text(encoding="utf-8"))
REQUIRED = {
    "projects": ["name", "framework"],
    "variables": ["project", "key", "value", "environment"],
    "domains": ["project", "name"],
    "tokens": ["name", "scope", "expiry"],
    "members": ["name", "email", "role"],
}
UNIQUE = {"variables": ["project", "key", "environment"]}
EDITABLE = {
    "projects": {"paused"},
    "variables": {"value"},
    "domains": {"verified"},
    "tokens": {"status"},
    "members": {"role"},
}
ALLOWED = CHOICES | {"paused": [True, False], "verified": [True], "status": ["Revoked"]}
TABLE = f"<any({', '.join(REQUIRED)}):table>"

app = Flask(__name__)
app.secret_key = "stratus-benchmark"
store = seed()
design: Row = {}


def signed_in() -> Row | None:
    return next((row for row in store["members"] if row["name"] == session.get("name")), None)


def authorize(table: str | None = None) -> Row:
    """The member who is asking, who must be allowed to write to `table` if one is given."""
    time.sleep(design.get("delay", 0))
    member = signed_in() or abort(401, "Sign in again.")
    writers = {"Admin"} if table == "members" else {"Admin", "Developer"}
    if table and member["role"] not in writers:
        abort(403, "Your role does not allow this.")
    return member


def find(table: str, number: int) -> Row:
    return next((row for row in store[table] if row["id"] == number), None) or abort(404)


def validate(values: Row) -> Row:
    for field, value in values.items():
        if value in ("", None) or value not in ALLOWED.get(field, [value]):
            abort(422, f"Enter a valid {field}.")
    return values


@app.errorhandler(HTTPException)
def explain(error: HTTPException) -> ResponseReturnValue:
    return {"error": error.description}, error.code or 500


@app.route("/login", methods=["GET", "POST"])
def login() -> ResponseReturnValue:
    name = ACCOUNTS.get(request.form.get("username", ""))
    if name and request.form.get("password") == PASSWORD:
        session["name"] = name
        return redirect("/")
    return render_template("login.html", failed=request.method == "POST")


@app.post("/logout")
def logout() -> ResponseReturnValue:
    session.clear()
    return "", 204


@app.get("/")
@app.get("/<path:path>")
def shell(path: str = "") -> ResponseReturnValue:
    if not signed_in():
        return redirect("/login")
    slug = design.get("slug", "")
    if not request.path.startswith(slug):
        return redirect(f"{slug}/{path}")
    return render_template("shell.html", design=design)


@app.get("/api/workspace")
@app.get("/api/v2/workspace")
def workspace() -> ResponseReturnValue:
    return {"me": authorize(), "choices": CHOICES, **store}


@app.post(f"/api/{TABLE}")
@app.post(f"/api/v2/{TABLE}")
def create(table: str) -> ResponseReturnValue:
    member = authorize(table)
    row = validate({field: request.get_json().get(field) for field in REQUIRED[table]})
    identity = UNIQUE.get(table, ["name"])
    if any(all(other[field] == row[field] for field in identity) for other in store[table]):
        abort(409, "That already exists.")
    row |= {
        "projects": {"paused": False},
        "domains": {"verified": False},
        "tokens": {"owner": member["name"], "status": "Active"},
    }.get(table, {})
    row["id"] = max((other["id"] for other in store[table]), default=0) + 1
    if table == "variables" and design.get("bug") == "environment_lost":
        row["environment"] = "All environments"
    store[table].append(row)
    if table == "tokens" and design.get("bug") == "token_500":
        abort(500, "Internal server error.")
    return row, 201


@app.patch(f"/api/{TABLE}/<int:number>")
@app.patch(f"/api/v2/{TABLE}/<int:number>")
def update(table: str, number: int) -> ResponseReturnValue:
    authorize(table)
    row, changes = find(table, number), validate(request.get_json())
    if not changes.keys() <= EDITABLE[table]:
        abort(422, "That cannot be changed.")
    if table == "tokens" and design.get("bug") == "revoke_not_stored":
        return row | changes
    row.update(changes)
    if changes.get("paused") and design.get("bug") == "pause_unverifies_domains":
        for domain in store["domains"]:
            if domain["project"] == row["name"]:
                domain["verified"] = False
    return row


@app.delete("/api/<any(variables, domains, members):table>/<int:number>")
@app.delete("/api/v2/<any(variables, domains, members):table>/<int:number>")
def delete(table: str, number: int) -> ResponseReturnValue:
    authorize(table)
    store[table].remove(find(table, number))
    return {}


@app.post("/_test/reset")
def reset() -> ResponseReturnValue:
    store.update(seed())
    design.clear()
    return {}


@app.post("/_test/variant")
def switch() -> ResponseReturnValue:
    name = request.get_json()["name"]
    variant = VARIANTS.get(name) or abort(404, f"No variant is called {name}.")
    design.clear()
    design.update(variant.get("design", {}))
    if variant["label"] == "defect":
        design["bug"] = name
    return {}


@app.get("/_test/state")
def state() -> ResponseReturnValue:
    return jsonify(store)


@app.get("/_test/me")
def me() -> ResponseReturnValue:
    return {"name": session.get("name")}


if __name__ == "__main__":
    logging.getLogger("werkzeug").setLevel(logging.ERROR)
    WriteLog(app, "/_test", state)
    app.run("127.0.0.1", int(sys.argv[1]), threaded=True)
