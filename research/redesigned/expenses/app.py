"""Expense claims and approvals, rendered on the server. Run as `python app.py PORT`."""

import logging
import sys
from dataclasses import asdict

import data
import design
from flask import Flask, abort, redirect, render_template, request, session
from flask.typing import ResponseReturnValue as Reply
from pages import ledger, pages

from testdriver_lab.write_log import WriteLog

app = Flask(__name__)
app.secret_key = "expenses-benchmark"
app.register_blueprint(pages)
app.register_blueprint(pages, name="moved", url_prefix="/org/northwind/spend")
app.jinja_env.globals.update(
    data=data,
    on=design.on,
    t=design.say,
    link=design.link,
    field_name=design.field_name,
    field_id=design.field_id,
)


@app.get("/")
def home() -> Reply:
    return redirect(design.link("claim_list", kind="claims"))


@app.route("/login", methods=["GET", "POST"])
def login() -> Reply:
    username = request.form.get("username")
    if username in data.PEOPLE and request.form.get("password") == data.PASSWORD:
        session["user"] = username
        return redirect("/")
    return render_template("login.html", failed=request.method == "POST")


@app.post("/logout")
def logout() -> Reply:
    session.clear()
    return redirect("/login")


@app.post("/_test/reset")
def reset() -> Reply:
    ledger.reset()
    design.on.clear()
    return {}


@app.post("/_test/variant")
def variant() -> Reply:
    name = request.get_json().get("name")
    if name not in design.VARIANTS:
        abort(404)
    design.switch(name)
    return {}


@app.get("/_test/state")
def state() -> Reply:
    return asdict(ledger)


@app.get("/_test/me")
def me() -> Reply:
    return {"name": session.get("user")}


if __name__ == "__main__":
    logging.getLogger("werkzeug").setLevel(logging.ERROR)
    ledger.reset()
    WriteLog(app, "/_test", state)
    app.run("127.0.0.1", int(sys.argv[1]), threaded=True)
