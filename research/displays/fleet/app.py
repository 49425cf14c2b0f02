"""A firm's pool of vehicles: a JSON API under a single-page app. Run as `python app.py PORT`."""

import logging
import secrets
import sys
import tomllib
from pathlib import Path
from typing import Any

from flask import Flask, abort, redirect, render_template, request, session
from flask.typing import ResponseReturnValue as Reply

Row = dict[str, Any]

PASSWORD = "mind-the-kerb"
STAFF = {"ines": "Inès Carvalho", "tom": "Tom Whitaker"}
VARIANTS = tomllib.loads(Path(__file__).with_name("variants.toml").read_text("utf-8"))
BUILD = secrets.token_hex(4)


def table(columns: str, *rows: tuple[Any, ...]) -> list[Row]:
    return [
        {"id": key, **dict(zip(columns.split(), row, strict=True))}
        for key, row in enumerate(rows, 1)
    ]


def seed() -> dict[str, list[Row]]:
    """Amounts are in cents, distances in kilometres."""
    return {
        "vehicles": table(
            "name plate seats rate odometer service_at",
            ("Blue Transit", "KX-204-B", 3, 4850, 61240, 70000),
            ("Grey Caddy", "LM-771-C", 2, 3200, 28410, 30000),
            ("Red Zoe", "EV-118-A", 5, 2750, 9120, 20000),
            ("White Sprinter", "TR-560-D", 9, 7400, 104880, 110000),
        ),
        "bookings": table(
            "vehicle driver start days purpose",
            (3, "tom", "2027-02-08", 1, "Supplier visit"),
            (4, "tom", "2027-03-10", 2, "Team offsite"),
            (2, "ines", "2027-04-12", 4, "Site survey"),
        ),
        "repairs": table(
            "vehicle fault urgency by status cost",
            (4, "Cracked mirror", "Low", "ines", "Open", 0),
            (2, "Worn brake pads", "High", "tom", "Open", 0),
            (1, "Flat battery", "Medium", "tom", "Done", 14900),
        ),
    }


app = Flask(__name__)
app.secret_key = "fleet-benchmark"
store = seed()
variant: dict[str, str] = {}


@app.post("/_test/reset")
def reset() -> Reply:
    store.update(seed())
    variant.clear()
    return {}


@app.post("/_test/variant")
def switch_variant() -> Reply:
    names = request.get_json()["name"].split("+")
    if not all(name in VARIANTS for name in names):
        abort(404)
    variant.clear()
    variant.update({VARIANTS[name]["label"]: name for name in names})
    return {}


@app.get("/_test/state")
def state() -> Reply:
    return store


@app.get("/_test/me")
def me() -> Reply:
    return {"name": session.get("user")}


@app.route("/login", methods=["GET", "POST"])
def login() -> Reply:
    if request.form.get("username") in STAFF and request.form.get("password") == PASSWORD:
        session["user"] = request.form["username"]
        return redirect("/")
    return render_template("login.html", failed=request.method == "POST")


@app.get("/")
@app.get("/<any(bookings, repairs):section>")
def shell(**_: str) -> Reply:
    if "user" not in session:
        return redirect("/login")
    boot = {"user": session["user"], "staff": STAFF, **variant}
    return render_template("shell.html", boot=boot, build=BUILD)


@app.before_request
def guard_api() -> None:
    if request.path.startswith("/api/") and "user" not in session:
        abort(401)


def find(section: str, key: int) -> Row:
    return next((row for row in store[section] if row["id"] == key), None) or abort(404)


def add(section: str, *given: str, **row: Any) -> Reply:
    row["id"] = max((each["id"] for each in store[section]), default=0) + 1
    store[section].append(row | {name: request.get_json()[name] for name in given})
    return store[section][-1], 201


@app.get("/api/pool")
def pool() -> Reply:
    return store


@app.post("/api/bookings")
def book() -> Reply:
    return add("bookings", "vehicle", "start", "days", "purpose", driver=session["user"])


@app.delete("/api/bookings/<int:key>")
def cancel(key: int) -> Reply:
    store["bookings"].remove(find("bookings", key))
    return {}


@app.put("/api/vehicles/<int:key>/odometer")
def log_mileage(key: int) -> Reply:
    find("vehicles", key)["odometer"] = request.get_json()["odometer"]
    return find("vehicles", key)


@app.post("/api/repairs")
def report() -> Reply:
    return add("repairs", "vehicle", "fault", "urgency", by=session["user"], status="Open", cost=0)


@app.post("/api/repairs/<int:key>/close")
def close(key: int) -> Reply:
    find("repairs", key).update(status="Done", cost=request.get_json()["cost"])
    return find("repairs", key)


if __name__ == "__main__":
    logging.getLogger("werkzeug").setLevel(logging.ERROR)
    app.run("127.0.0.1", int(sys.argv[1]), threaded=True)
