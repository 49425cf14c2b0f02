"""The example that defines the public contract, as it stands, on an app made to fit it."""

import time
from pathlib import Path

from flask import Flask, abort, redirect, render_template_string, request, session

LOGIN = "<form method=post>User <input name=u> Password <input name=p type=password><button>Go"
DOCUMENT = """<h1>Plan</h1>
<form method=post><input name=who placeholder=Username>
<select name=level><option>write<option>read</select><button>Share</button></form>
<ul>{% for who in grants %}<li>{{ who }}
<form method=post><button name=gone value={{ who }}>Remove</button></form>{% endfor %}</ul>"""


def docs_app(faults):
    app, grants, audit, cached = Flask(__name__), {}, [], set()
    app.secret_key = "test"

    @app.route("/login", methods=["GET", "POST"])
    def login():
        if request.form.get("p") != "docs-password":
            return LOGIN
        session["name"] = request.form["u"]
        return redirect("/")

    @app.route("/docs/1", methods=["GET", "POST"])
    def document():
        if session.get("name") not in ("alice", *grants, *(cached if faults else ())):
            abort(403)
        cached.add(session["name"])
        if request.form:
            audit.append({"at": time.time()})
        if "who" in request.form:
            grants[request.form["who"]] = request.form["level"]
        grants.pop(request.form.get("gone"), None)
        return render_template_string(DOCUMENT, grants=grants)

    routes = {
        "/": lambda: "<a href=/docs/1>Plan</a>",
        "/api/me": lambda: {"name": session.get("name")},
        "/_test/state": lambda: {"grants": {"Plan": grants}, "audit": audit},
        "/_test/reset": lambda: [each.clear() for each in (grants, audit, cached)],
    }
    for path, view in routes.items():
        app.add_url_rule(path, path, view, methods=["GET", "POST"])
    return app


def test_it_runs_and_catches_a_stale_cache(project, serve_app):
    faults = []
    project.env |= {"DOCS_URL": serve_app(docs_app(faults)), "DOCS_PW": "docs-password"}
    project.write("docs.py", Path(__file__).with_name("contract_example.py.txt").read_text())
    assert "a plan was held" in project.run()["reason"]  # "Remove" is not the goal's own verb
    assert project("allow", 1, "--json").objects[0]["classification"] == "BASELINED"
    assert project.classify() == "UNCHANGED"
    faults.append("a stale cache")
    assert project.run()["reason"] == "step 2: claim bob_is_refused failed"
