"""A school's course site. Run it as `python app.py PORT`."""

import logging
import sys

from data import KINDS, PASSWORD, SECTIONS, USERS, seed, store
from design import VARIANTS, design
from flask import Flask, abort, redirect, render_template, request, session
from flask.typing import ResponseReturnValue
from views import site

from testdriver_lab.write_log import WriteLog

app = Flask(__name__)
app.secret_key = "courses-benchmark"
app.register_blueprint(site)
app.register_blueprint(site, name="learn", url_prefix="/learn")
app.jinja_env.globals.update(on=design.on, t=design.say, field_name=design.field_name)
app.jinja_env.globals.update(where=store.where, KINDS=KINDS, SECTIONS=SECTIONS)
app.jinja_env.filters["two_digits"] = "{:02}".format


@app.route("/login", methods=["GET", "POST"])
def login() -> ResponseReturnValue:
    if request.method == "GET":
        return render_template("login.html")
    if request.form["username"] not in USERS or request.form["password"] != PASSWORD:
        return render_template("login.html", failed=True), 401
    session["name"] = USERS[request.form["username"]]
    return redirect("/")


@app.post("/logout")
def logout() -> ResponseReturnValue:
    session.clear()
    return redirect("/login")


@app.post("/_test/reset")
def reset() -> ResponseReturnValue:
    store.tables = seed()
    design.switches = set()
    return {}


@app.post("/_test/variant")
def variant() -> ResponseReturnValue:
    name = request.get_json()["name"]
    if name not in VARIANTS:
        abort(404)
    design.choose(name)
    return {}


@app.get("/_test/state")
def state() -> ResponseReturnValue:
    return store.tables


@app.get("/_test/me")
def me() -> ResponseReturnValue:
    return {"name": session.get("name")}


if __name__ == "__main__":
    logging.getLogger("werkzeug").setLevel(logging.ERROR)
    WriteLog(app, "/_test", state)
    app.run("127.0.0.1", int(sys.argv[1]), threaded=True)
