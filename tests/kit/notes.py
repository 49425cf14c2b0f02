NOTES = """\
import os

import httpx

from testdriver import *

client = httpx.Client(base_url=os.environ["APP_URL"])


class App(World):
    base_url = os.environ["APP_URL"]

    def reset(self):
        client.post("/_reset")

    def record(self):
        return client.get("/_record").json()


def texts(record):
    return [fields.get("text") for _, fields in record["writes"]]


write = Action(
    "Add a note with the text {text}",
    effect=lambda record, text: text in texts(record),
    call=lambda session, text: session.post("/notes", data={"text": text}),
)
notes = UseCase("Notes", provenance="spec")


@notes.claim
def has_one_note(state):
    assert len(state.record["writes"]) == 1


ann = Actor("ann")
writing = Scenario(
    notes,
    world=App(),
    actors=[ann],
    steps=[ann.does(write, text="héllo").then(has_one_note)],
)
"""
FILE = "scenarios/notes.py"
CALL = '    call=lambda session, text: session.post("/notes", data={"text": text}),\n'
CLAIM = '    assert len(state.record["writes"]) == 1\n'
RECORD = '        return client.get("/_record").json()\n'
FORM = """<form method=post action=/notes>
<label>Text <input name=text></label><button>Add note</button></form>"""
