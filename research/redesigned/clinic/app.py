"""A veterinary clinic's back office. Run it as `python app.py PORT`.

Pages are rendered on the server. A request with `X-Fragment` gets only the content, which
static/clinic.js swaps into the page.
"""

import logging
import sys
import time
from dataclasses import dataclass, field
from typing import Any, NoReturn

import data
from designs import VARIANTS, Design
from flask import Flask, abort, make_response, redirect, render_template, request, session
from flask.typing import ResponseReturnValue as Reply
from words import WORDS

from testdriver_lab.write_log import WriteLog

PAGE_SIZE = 5
SECTIONS = "<any(appointments, staff, patients):kind>"
NEW_PATHS = {"appointments": "/desk/appointments", "staff": "/org/staff"}


@dataclass
class Clinic:
    design: Design = field(default_factory=Design)
    tables: dict[str, list[data.Row]] = field(default_factory=data.seed)


app = Flask(__name__)
app.secret_key = "clinic-benchmark"
clinic = Clinic()


def translate(text: str) -> str:
    return WORDS[clinic.design.words].get(text, text)


def path_of(kind: str) -> str:
    return NEW_PATHS[kind] if clinic.design.renamed and kind in NEW_PATHS else f"/{kind}"


def field_name(name: str) -> str:
    return f"record[{name}]" if clinic.design.renamed else name


def route(rule: str, method: str = "GET") -> Any:
    """Serves a view at the original address and at the renamed ones."""

    def register(view: Any) -> Any:
        for prefix in ("", "/desk", "/org"):
            app.add_url_rule(prefix + rule, view_func=view, methods=[method])
        return view

    return register


def names(kind: str, **wanted: str) -> list[str]:
    return [row["name"] for row in clinic.tables[kind] if wanted.items() <= row.items()]


def find(kind: str, row_id: int) -> data.Row:
    return next((row for row in clinic.tables[kind] if row["id"] == row_id), None) or abort(404)


def insert(kind: str, values: data.Row) -> None:
    rows = clinic.tables[kind]
    rows.append({"id": max((row["id"] for row in rows), default=0) + 1, **values})


def in_order(kind: str) -> list[data.Row]:
    keys = ("day", "time") if kind == "appointments" else ("name",)
    return sorted(clinic.tables[kind], key=lambda row: [row[key] for key in keys])


def refuse(message: str, status: int = 422) -> NoReturn:
    abort(make_response({"message": translate(message)}, status))


def posted(*required: str) -> data.Row:
    values = {name: request.form.get(field_name(name), "").strip() for name in required}
    if not all(values.values()):
        refuse("Fill in every field.")
    return values


def done(kind: str, message: str) -> Reply:
    return {"message": translate(message), "list": path_of(kind)}


def show(template: str, **context: Any) -> str:
    frame = "fragment.html" if "X-Fragment" in request.headers else "layout.html"
    return render_template(template, frame=frame, **context)


@app.context_processor
def shared() -> dict[str, Any]:
    return {"design": clinic.design, "manager": session.get("user") in data.MANAGERS}


app.jinja_env.globals.update(
    t=translate, path_of=path_of, field_name=field_name, names=names, data=data
)


@app.before_request
def guard() -> Reply | None:
    if request.path.startswith(("/_test/", "/static/", "/login", "/favicon")):
        return None
    if "user" not in session:
        return redirect("/login")
    if request.method == "POST" and "/staff" in request.path:
        if session["user"] not in data.MANAGERS:
            refuse("Only managers can change the staff.", 403)
    if clinic.design.slow and "X-Fragment" in request.headers:
        time.sleep(0.7)
    return None


@app.route("/login", methods=["GET", "POST"])
def login() -> Reply:
    user = request.form.get("username")
    if user in data.USERS and request.form.get("password") == data.PASSWORD:
        session.clear()
        session["user"] = user
        return redirect("/")
    return render_template("login.html", failed=request.method == "POST")


@app.post("/logout")
def logout() -> Reply:
    session.clear()
    return redirect("/login")


@app.get("/")
def home() -> Reply:
    return redirect(path_of("appointments"))


@app.get("/counters")
def counters() -> Reply:
    rows = clinic.tables["appointments"]
    if clinic.design.bug == "counters_fail" and len(rows) > len(data.seed()["appointments"]):
        abort(500)
    statuses = [row["status"] for row in rows]
    return " · ".join(f"{translate(s)}: {statuses.count(s)}" for s in ("Booked", "Checked in"))


@route(f"/{SECTIONS}")
def listing(kind: str) -> Reply:
    if request.path != path_of(kind):
        return redirect(path_of(kind))
    query, page = request.args.get("q", ""), max(request.args.get("page", 1, type=int), 1)
    rows = [r for r in in_order(kind) if any(query.lower() in str(v).lower() for v in r.values())]
    pages = max(-(-len(rows) // PAGE_SIZE), 1)
    page = min(page, pages)
    if clinic.design.paging != "none":
        first = (page - 1) * PAGE_SIZE if clinic.design.paging == "pages" else 0
        rows = rows[first : page * PAGE_SIZE]
    return show("list.html", kind=kind, rows=rows, query=query, page=page, pages=pages)


@route(f"/{SECTIONS}/<int:row_id>")
def detail(kind: str, row_id: int) -> Reply:
    return show("detail.html", kind=kind, row=find(kind, row_id))


@route(f"/{SECTIONS}/<int:row_id>/actions")
def selection(kind: str, row_id: int) -> Reply:
    return render_template("selection.html", kind=kind, row=find(kind, row_id))


@route("/<any(appointments, staff):kind>/new")
@route("/<any(staff):kind>/<int:row_id>/edit")
def form(kind: str, row_id: int | None = None) -> Reply:
    row = find(kind, row_id) if row_id else {"patient": request.args.get("patient", "")}
    return show("form.html", kind=kind, row=row)


@route("/appointments", "POST")
def book() -> Reply:
    values = posted("patient", "vet", "day", "time", "reason")
    if values["patient"] not in names("patients"):
        refuse("Choose a registered patient.")
    slot = {key: values[key] for key in ("vet", "day", "time")}
    for row in clinic.tables["appointments"]:
        if slot.items() <= row.items() and row["status"] != "Cancelled":
            refuse("That slot is taken.")
    if clinic.design.bug == "reason_lost":
        values["reason"] = ""
    urgent = field_name("urgent") in request.form
    insert("appointments", values | {"urgent": urgent, "status": "Booked"})
    return done("appointments", "Appointment booked.")


@route("/appointments/<int:row_id>/<any(checkin, noshow, cancel):change>", "POST")
def change_status(row_id: int, change: str) -> Reply:
    row, bug = find("appointments", row_id), clinic.design.bug
    if row["status"] != "Booked":
        refuse("This appointment is no longer open.")
    if (bug, change) == ("wrong_row_cancelled", "cancel"):
        rows = in_order("appointments")
        row = rows[rows.index(row) % PAGE_SIZE]
    if (bug, change) != ("check_in_not_stored", "checkin"):
        row["status"] = {"checkin": "Checked in", "noshow": "No-show", "cancel": "Cancelled"}[
            change
        ]
    return done("appointments", "Status updated.")


@route("/staff", "POST")
@route("/staff/<int:row_id>", "POST")
def save_member(row_id: int | None = None) -> Reply:
    values = posted("name", "role", "branch", "phone")
    ticked = field_name("on_call") in request.form
    values["on_call"] = ticked and clinic.design.bug != "on_call_cleared"
    if row_id:
        find("staff", row_id).update(values)
    else:
        insert("staff", values)
    return done("staff", "Saved.")


@route("/staff/<int:row_id>/branch", "POST")
def move_member(row_id: int) -> Reply:
    find("staff", row_id).update(posted("branch"))
    return done("staff", "Saved.")


@route("/staff/<int:row_id>/remove", "POST")
def remove_member(row_id: int) -> Reply:
    clinic.tables["staff"].remove(find("staff", row_id))
    return done("staff", "Removed.")


@app.post("/_test/reset")
def reset() -> Reply:
    clinic.design, clinic.tables = Design(), data.seed()
    return {}


@app.post("/_test/variant")
def switch() -> Reply:
    clinic.design = VARIANTS.get(request.get_json()["name"]) or abort(404)
    return {}


@app.get("/_test/state")
def state() -> Reply:
    return clinic.tables


@app.get("/_test/me")
def me() -> Reply:
    return {"name": session.get("user")}


if __name__ == "__main__":
    logging.getLogger("werkzeug").setLevel(logging.ERROR)
    WriteLog(app, "/_test", state)
    app.run("127.0.0.1", int(sys.argv[1]), threaded=True)
