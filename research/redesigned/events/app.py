"""Lanyard, an event organiser's site. Run it as `python app.py PORT`."""

import csv
import io
import logging
import sys
import time
from typing import Any

import data
from data import KINDS, Row, store
from designs import SWITCHES
from flask import Flask, abort, flash, redirect, render_template, request, session
from flask.typing import ResponseReturnValue as Reply
from wording import GERMAN, REWORDED

from testdriver_lab.write_log import WriteLog

app = Flask(__name__)
app.secret_key = "lanyard-benchmark"
design: set[str] = set()

PAGE_SIZE = 6
NEW_AREAS = {"sessions": "programme", "attendees": "registrations"}
AREA = f"/<any({', '.join([*KINDS, *NEW_AREAS.values()])}):area>"
# For each status, the actions that it allows and the status that each leads to.
TRANSITIONS = {
    "Draft": {"publish": "Published"},
    "Published": {"unpublish": "Draft"},
    "Registered": {"check-in": "Checked in", "cancel": "Cancelled"},
    "Checked in": {"undo-check-in": "Registered"},
}


@app.template_global()
def on(switch: str) -> bool:
    return switch in design


@app.template_global()
def t(phrase: str) -> str:
    words = GERMAN if on("german") else REWORDED if on("reworded") else {}
    return words.get(phrase, phrase)


@app.template_global()
def css(names: str) -> str:
    return " ".join(f"ui-{name}" for name in names.split()) if on("utility_css") else names


@app.template_global()
def href(area: str, *rest: object) -> str:
    first = NEW_AREAS.get(area, area) if on("new_urls") else area
    return "/".join(["", first, *map(str, rest)])


@app.template_global()
def field_name(area: str, key: str) -> str:
    return f"{KINDS[area].noun}_form_{key}" if on("new_fields") else key


app.jinja_env.globals.update(
    kinds=KINDS, store=store, users=data.USERS, choices=data.choices, transitions=TRANSITIONS
)


def find(area: str, number: int) -> Row:
    return next((row for row in store[area] if row["id"] == number), None) or abort(404)


def done(address: str) -> Reply:
    flash(t("Saved."))
    return redirect(address)


@app.before_request
def route_visitor() -> Reply | None:
    if request.path.startswith(("/_test/", "/static/", "/login")):
        return None
    if "user" not in session:
        return redirect("/login")
    if request.view_args and (asked := request.view_args.get("area")):
        area = next((old for old, new in NEW_AREAS.items() if new == asked), asked)
        request.view_args["area"] = area
        if href(area) != f"/{asked}":
            return redirect(request.full_path.replace(f"/{asked}", href(area), 1), 307)
    return None


@app.route("/login", methods=["GET", "POST"])
def login() -> Reply:
    if request.method == "POST":
        if request.form["username"] in data.USERS and request.form["password"] == data.PASSWORD:
            session["user"] = request.form["username"]
            return redirect("/")
        flash("Wrong username or password.", "danger")
    return render_template("login.html")


@app.post("/logout")
def logout() -> Reply:
    session.clear()
    return redirect("/login")


@app.get("/")
def dashboard() -> Reply:
    return render_template("dashboard.html")


@app.get(AREA)
def listing(area: str) -> Reply:
    query, page = request.args.get("q", ""), max(1, request.args.get("page", 1, type=int))
    rows, pages = [row for row in store[area] if query.lower() in row["name"].lower()], 1
    if on("paged"):
        pages = -(-len(rows) // PAGE_SIZE)
        rows = rows[(page - 1) * PAGE_SIZE : page * PAGE_SIZE]
    if "rows" in request.args:
        time.sleep(0.9)
        return render_template("rows.html", area=area, rows=rows)
    return render_template("list.html", area=area, rows=rows, query=query, page=page, pages=pages)


@app.get("/api/attendance")
def attendance() -> Reply:
    if on("summary_fails"):
        abort(500)
    statuses = [row["status"] for row in store["attendees"] if row["status"] != "Cancelled"]
    return t("{} of {} checked in").format(statuses.count("Checked in"), len(statuses))


@app.get(f"{AREA}/export.csv")
def export(area: str) -> Reply:
    text = io.StringIO()
    writer = csv.DictWriter(text, ["id", *(field.key for field in KINDS[area].fields), "status"])
    writer.writeheader()
    writer.writerows(store[area])
    return text.getvalue(), {"Content-Type": "text/csv; charset=utf-8"}


@app.get(f"{AREA}/<int:number>")
def detail(area: str, number: int) -> Reply:
    return render_template("detail.html", area=area, row=find(area, number))


@app.route(f"{AREA}/new", methods=["GET", "POST"])
@app.route(f"{AREA}/<int:number>/edit", methods=["GET", "POST"])
def form(area: str, number: int | None = None) -> Reply:
    kind, row = KINDS[area], {} if number is None else find(area, number)
    if request.method == "GET":
        return render_template("form.html", area=area, row=row, values=row)
    # A field that is not sent keeps its value, so that a form may change just one.
    values = {
        field.key: request.form.get(field_name(area, field.key), row.get(field.key, "")).strip()
        for field in kind.fields
    }
    if not all(data.is_valid(field, values[field.key]) for field in kind.fields):
        flash(t("Please check the form."), "danger")
        return render_template("form.html", area=area, row=row, values=values), 422
    if row:
        if area == "sessions" and on("abstract_lost"):
            values["abstract"] = ""
        data.rename_references(kind.noun, row["name"], values["name"])
        row.update(values)
        return done(href(area))
    if area == "attendees" and on("ticket_ignored"):
        values["ticket"] = store["tickets"][0]["name"]
    number = max((each["id"] for each in store[area]), default=0) + 1
    store[area].append({"id": number, **values, "status": kind.first_status})
    if area == "attendees" and on("error_after_registering"):
        abort(500)
    return done(href(area))


@app.post(f"{AREA}/<int:number>/<action>")
def act(area: str, number: int, action: str) -> Reply:
    row = find(area, number)
    if (area, action) == ("sessions", "delete"):
        store[area].remove(row)
        return done(href(area))
    status = TRANSITIONS.get(row["status"], {}).get(action) or abort(409)
    if not (action == "cancel" and on("cancellation_not_stored")):
        row["status"] = status
    if action == "check-in" and on("namesake_checked_in"):
        for other in store[area]:
            if other["name"].split()[-1] == row["name"].split()[-1]:
                other["status"] = status
    return done(request.referrer or href(area))


@app.post("/_test/reset")
def reset() -> dict[str, Any]:
    design.clear()
    data.reset()
    return {}


@app.post("/_test/variant")
def switch_variant() -> dict[str, Any]:
    switches = SWITCHES.get(request.get_json()["name"]) or abort(404)
    design.clear()
    design.update(switches)
    return {}


@app.get("/_test/state")
def state() -> dict[str, Any]:
    return store


@app.get("/_test/me")
def me() -> dict[str, Any]:
    return {"name": session.get("user")}


if __name__ == "__main__":
    logging.getLogger("werkzeug").setLevel(logging.ERROR)
    data.reset()
    WriteLog(app, "/_test", state)
    app.run("127.0.0.1", int(sys.argv[1]), threaded=True)
