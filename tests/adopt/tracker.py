"""A small tracker on SQLite, with random ids, for plain Playwright tests to be written against."""

import sqlite3
import uuid
from contextlib import closing

from flask import Flask, abort, redirect, render_template_string, request, session

PASSWORD = "tracker-pw-5531"
LOGIN = """<form method=post><label>Email <input name=email></label>
<label>Password <input name=password type=password></label>
<label><input type=checkbox> Remember me</label><button>Sign in</button></form>"""
HOME = """<h1>Issues</h1><p id=count>{{ issues | length }} open</p><ul>{% for id, title in issues %}
<li><a href="/issue/{{ id }}">{{ title }}</a></li>{% endfor %}</ul>
<button id={{ words.id }} onclick="dialog.showModal()">{{ words.new }}</button>
<dialog id=dialog><form method=post><label>{{ words.title }} <input name=title></label>
<label>Priority <select name=priority><option value=1>Low<option value=2>High</select></label>
<button>{{ words.save }}</button></form></dialog><p role=alert>{{ problem }}</p>
<a href=/logout>Log out</a>"""
ISSUE = """<h1>{{ title }}</h1><form method=post onsubmit="return confirm('Sure?')">
<button>Close issue</button></form>"""


def tracker(file):
    app = Flask(__name__)
    app.secret_key = "tests"
    app.words = {"id": "new", "new": "New issue", "title": "Title", "save": "Save"}
    app.also = "SELECT 1"

    def sql(query, *values):
        with closing(sqlite3.connect(file)) as db, db:
            return db.execute(query, values).fetchall()

    sql("CREATE TABLE issues (id PRIMARY KEY, title, priority)")
    sql("CREATE TABLE sessions (token PRIMARY KEY, email)")
    sql("INSERT INTO issues VALUES ('1', 'Old bug', 1)")
    app.sql = sql

    @app.before_request
    def require_a_session():
        is_in = sql("SELECT 1 FROM sessions WHERE token = ?", session.get("token"))
        return None if is_in or request.path == "/login" else redirect("/login")

    @app.route("/login", methods=["GET", "POST"])
    def login():
        if request.form.get("password") != PASSWORD:
            return LOGIN + "Wrong password" * bool(request.form)
        session["token"] = uuid.uuid4().hex
        sql("INSERT INTO sessions VALUES (?, ?)", session["token"], request.form["email"])
        return redirect("/")

    @app.get("/logout")
    def logout():
        session.clear()
        return redirect("/login")

    @app.route("/", methods=["GET", "POST"])
    def home():
        if title := request.form.get("title"):
            made = str(uuid.uuid4())
            sql("INSERT INTO issues VALUES (?, ?, ?)", made, title, request.form["priority"])
            sql(app.also)
            return redirect("/")
        issues = sql("SELECT id, title FROM issues ORDER BY rowid")
        problem = "A title is needed" * bool(request.form)
        return render_template_string(HOME, issues=issues, words=app.words, problem=problem)

    @app.route("/issue/<id>", methods=["GET", "POST"])
    def issue(id):
        ((title,),) = sql("SELECT title FROM issues WHERE id = ?", id) or abort(404)
        if request.method == "POST":
            sql("DELETE FROM issues WHERE id = ?", id)
            return redirect("/")
        return render_template_string(ISSUE, title=title)

    return app
