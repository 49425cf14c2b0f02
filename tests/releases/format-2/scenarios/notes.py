import os

import httpx

from testdriver import Action, Actor, Scenario, UseCase, World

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
