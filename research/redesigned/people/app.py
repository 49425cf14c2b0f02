"""Crewbook, an HR tool: a JSON API and the shell of its single-page app."""

import logging
import sys
import time
from datetime import date, timedelta
from typing import NoReturn

from data import ACCOUNTS, ANNUAL_ALLOWANCE, PASSWORD, Row, seed
from designs import VARIANTS, Design
from flask import Blueprint, Flask, abort, redirect, render_template, request, session
from flask.typing import ResponseReturnValue as Reply
from werkzeug.exceptions import HTTPException

from testdriver_lab.write_log import WriteLog

app = Flask(__name__)
app.secret_key = "crewbook-benchmark"
api = Blueprint("api", __name__)
store = seed()
design: Design = {}


def bug(name: str) -> bool:
    return design.get("bug") == name


def refuse(reason: str) -> NoReturn:
    abort(422, reason)


def find(table: str, number: int) -> Row:
    return next((row for row in store[table] if row["id"] == number), None) or abort(404)


def insert(table: str, row: Row) -> Row:
    store[table].append({"id": max((each["id"] for each in store[table]), default=0) + 1, **row})
    return store[table][-1]


def user(*roles: str) -> Row:
    """The signed-in employee, who must have one of the roles if any are given."""
    number, role = ACCOUNTS.get(session.get("username", "")) or abort(401)
    if roles and role not in roles:
        abort(403)
    return {**find("employees", number), "role": role}


def submitted(*names: str) -> Row:
    values = {name: str(request.json.get(name, "")).strip() for name in names}
    return values if all(values.values()) else refuse("Fill in every required field.")


@app.route("/login", methods=["GET", "POST"])
def login() -> Reply:
    if request.form.get("username") in ACCOUNTS and request.form.get("password") == PASSWORD:
        session["username"] = request.form["username"]
        return redirect("/")
    return render_template("login.html", failed=request.method == "POST")


@app.post("/logout")
def logout() -> Reply:
    session.clear()
    return redirect("/login")


@app.get("/")
@app.get("/<path:_route>")
def shell(_route: str = "") -> Reply:
    if "username" not in session:
        return redirect("/login")
    return render_template("shell.html", design=design, me=user())


@api.before_request
def admit() -> None:
    user()
    if design.get("slow"):
        time.sleep(0.7)


@api.errorhandler(HTTPException)
def explain(error: HTTPException) -> Reply:
    return {"error": error.description}, error.code or 500


@api.get("/employees")
def employees() -> Reply:
    return store["employees"]


@api.post("/employees")
def add_employee() -> Reply:
    user("hr")
    values = submitted("name", "email", "title", "department", "office")
    return insert("employees", {**values, "phone": request.json.get("phone", "")})


@api.patch("/employees/<int:number>")
def edit_employee(number: int) -> Reply:
    user("hr")
    employee = find("employees", number)
    employee.update(submitted(*(employee.keys() - {"id", "phone"}) & request.json.keys()))
    employee["phone"] = "" if bug("phone_erased") else request.json.get("phone", employee["phone"])
    return employee


@api.get("/time-off")
def own_time_off() -> Reply:
    return [row for row in store["time_off"] if row["employee"] == user()["id"]]


@api.get("/balance")
def balance() -> Reply:
    if bug("balance_500"):
        abort(500)
    left = ANNUAL_ALLOWANCE
    for row in store["time_off"]:
        if (row["employee"], row["kind"], row["status"]) == (
            user()["id"],
            "Annual leave",
            "Approved",
        ):
            first, last = date.fromisoformat(row["first"]), date.fromisoformat(row["last"])
            left -= sum(
                (first + timedelta(n)).weekday() < 5 for n in range((last - first).days + 1)
            )
    return {"days": left}


@api.post("/time-off")
def request_time_off() -> Reply:
    values = submitted("kind", "first", "last", "note")
    try:
        first, last = date.fromisoformat(values["first"]), date.fromisoformat(values["last"])
    except ValueError:
        refuse("Enter valid dates.")
    if last < first:
        refuse("The last day must not be before the first.")
    if bug("last_day_shifted"):
        values["last"] = str(last - timedelta(1))
    return insert("time_off", {"employee": user()["id"], **values, "status": "Pending"})


def pending(number: int) -> Row:
    row = find("time_off", number)
    return row if row["status"] == "Pending" else refuse("This request is no longer pending.")


@api.post("/time-off/<int:number>/withdraw")
def withdraw(number: int) -> Reply:
    row = pending(number)
    if row["employee"] != user()["id"]:
        abort(403)
    row["status"] = "Withdrawn"
    return row


@api.get("/approvals")
def approvals() -> Reply:
    me = user("hr", "manager")["id"]
    return [
        row for row in store["time_off"] if row["status"] == "Pending" and row["employee"] != me
    ]


@api.post("/approvals/<int:number>/<any(approve, decline):decision>")
def decide(number: int, decision: str) -> Reply:
    row = pending(number)
    if row["employee"] == user("hr", "manager")["id"]:
        abort(403)
    row["status"] = "Approved" if decision == "approve" else "Declined"
    if bug("approves_all"):
        for other in store["time_off"]:
            if (other["employee"], other["status"]) == (row["employee"], "Pending"):
                other["status"] = row["status"]
    return row


@api.get("/equipment")
def equipment() -> Reply:
    user("hr", "manager")
    return store["equipment"]


@api.post("/equipment")
def add_equipment() -> Reply:
    user("hr", "manager")
    values = submitted("tag", "model")
    if any(row["tag"] == values["tag"] for row in store["equipment"]):
        refuse("This asset tag is taken.")
    return insert("equipment", {**values, "holder": None})


@api.put("/equipment/<int:number>/holder")
def hand_over(number: int) -> Reply:
    user("hr", "manager")
    item, chosen = find("equipment", number), request.json.get("holder")
    holder = find("employees", chosen) if chosen else None
    if holder and bug("namesake_assigned"):
        first_name = holder["name"].split()[0]
        holder = next(row for row in store["employees"] if row["name"].startswith(first_name))
    item["holder"] = holder["id"] if holder else None
    return item


@api.delete("/equipment/<int:number>")
def delete_equipment(number: int) -> Reply:
    user("hr", "manager")
    store["equipment"].remove(find("equipment", number))
    return {}


@app.post("/_test/reset")
def reset() -> Reply:
    store.update(seed())
    design.clear()
    return {}


@app.post("/_test/variant")
def switch() -> Reply:
    chosen = VARIANTS.get(request.json["name"]) or abort(404)
    design.clear()
    design.update(chosen)
    return {}


@app.get("/_test/state")
def state() -> Reply:
    return store


@app.get("/_test/me")
def whoami() -> Reply:
    return {"name": session.get("username")}


app.register_blueprint(api, url_prefix="/api")
app.register_blueprint(api, url_prefix="/api/v2", name="api_v2")

if __name__ == "__main__":
    logging.getLogger("werkzeug").setLevel(logging.ERROR)
    WriteLog(app, "/_test", state)
    app.run("127.0.0.1", int(sys.argv[1]), threaded=True)
