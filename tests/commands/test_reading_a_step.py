"""A step shows its page, its requests, the console, the app's output and what a claim printed."""

APP = '''
import json, os, sys
from pathlib import Path
from flask import Flask, redirect, request

app, DATA = Flask(__name__), Path("data.json")

@app.route("/", methods=["GET", "POST"])
def board():
    names = json.loads(DATA.read_text())
    if request.method == "POST":
        DATA.write_text(json.dumps([*names, request.form["name"]]))
        return redirect("/")
    rows = "".join(f"<tr><td>{name}<td>{len(name) + os.path.exists('bug')}" for name in names)
    return f"""<h1>Members</h1><table><tr><th>Name<th>Seats</tr>{rows}</table>
    <form method=post><label>Name <input name=name></label><button>Add member</button></form>
    <script>console.warn("deprecated"); {'fetch("/count")' * (len(names) > 1)}</script>"""

@app.get("/count")
def count():
    return str(1 / (not os.path.exists("bug")))

app.run("127.0.0.1", int(sys.argv[1]))
'''
SCENARIO = """
import json, sys
from pathlib import Path
from testdriver import *

PORT = free_port()

class Board(World):
    base_url = f"http://127.0.0.1:{PORT}"
    def launch(self): return serve([sys.executable, "app.py", str(PORT)], url=self.base_url)
    def reset(self): Path("data.json").write_text('["Annabelle"]')
    def record(self): return {"names": json.loads(Path("data.json").read_text())}

def is_in(record, name): return name in record["names"]

add = Action("Add a member with the name {name}", effect=is_in)
members, ann = UseCase("Members", provenance="spec"), Actor("ann")

@members.claim
def has_two(state):
    print("counted", len(state.record["names"]))
    return len(state.record["names"]) == 2

steps = [ann.does(add, name="Ben").then(has_two)]
adding = Scenario(members, world=Board(), actors=[ann], steps=steps)
"""


def test_a_step_that_met_a_server_error_and_shows_another_number(project):
    project.write("app.py", APP)
    project.write("scenarios/board.py", SCENARIO)
    assert project.classify() == "BASELINED"
    project.write("bug", "")
    project("run", status=1)

    step = project("show", 1, "--step", 1).out

    assert step.startswith("? 1 ann does")
    for part in (
        "  Name      │ Seats\n  Annabelle │ 10\n  Ben       │ 4\n",
        "  - Ben │ 3\n",
        "GET /count → 500",
        "deprecated",
        "ZeroDivisionError",
        "printed: counted 2",
    ):
        assert part in step
    assert "  + Ben │ 4\n" in project("show", 1).out
