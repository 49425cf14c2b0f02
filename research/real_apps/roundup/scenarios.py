"""Roundup: an issue tracker, whose forms are laid out in tables."""

from research.real_apps.world import RealApp, person
from testdriver import Action, Scenario, UseCase


class Roundup(RealApp):
    name = "roundup"
    database = "tracker/db/db"
    bookkeeping = ["*__journal", "__textids", "__words", "ids", "*._activity", "*._creation"]
    queries = {
        "roles": "SELECT _username, _roles FROM _user WHERE NOT __retired__",
        "priorities": "SELECT _title, _name FROM _issue JOIN _priority ON _priority.id = _priority",
        "statuses": "SELECT _title, _name FROM _issue JOIN _status ON _status.id = _status",
        "assignees": "SELECT _title, _username FROM _issue JOIN _user ON _user.id = _assignedto",
        "keywords": "SELECT _name FROM _keyword",
    }


set_role = Action(
    "Change the role of the user {who} to {role}",
    effect=lambda record, who, role: [who, role] in record["roles"],
)
retire = Action(
    "Retire the user {who}",
    effect=lambda record, who: all(name != who for name, _ in record["roles"]),
)
report = Action(
    "Create an issue {title} with the priority {priority}",
    effect=lambda record, title, priority: [title, priority] in record["priorities"],
)
assign = Action(
    "Assign the issue {title} to {who}",
    effect=lambda record, title, who: [title, who] in record["assignees"],
)
set_status = Action(
    "Set the status of the issue {title} to {status}",
    effect=lambda record, title, status: [title, status] in record["statuses"],
)
add_keyword = Action(
    "Create a keyword {keyword}", effect=lambda record, keyword: [keyword] in record["keywords"]
)

tracking = UseCase("Tracking", provenance="agent-from-spec", source="Roundup's user guide")


@tracking.claim
def holds(state, table, row):
    assert row in state.record[table]


@tracking.claim
def grew_by(state, table, rows):
    assert len(state.record[table]) - len(state.before.record[table]) == rows


world, alice, bob = Roundup(), person("alice", "/"), person("bob", "/")


def scenario(*steps):
    actors = {step.actor.name: step.actor for step in steps}
    return Scenario(tracking, world=world, actors=list(actors.values()), steps=steps)


new_role = scenario(
    alice.does(set_role, who="bob", role="Admin").then(holds("roles", ["bobby", "User"]))
)
user_retired = scenario(alice.does(retire, who="carol").then(grew_by("roles", -1)))
new_issue = scenario(
    bob.does(report, title="Lift is stuck", priority="urgent").then(
        holds("statuses", ["Lift is stuck", "unread"])
    )
)
assign_and_resolve = scenario(
    alice.does(assign, title="Printer jams", who="bob").then(grew_by("assignees", 1)),
    bob.does(set_status, title="Printer jams", status="resolved").then(
        holds("assignees", ["Printer jams", "bob"])
    ),
)
new_keyword = scenario(alice.does(add_keyword, keyword="hardware").then(grew_by("keywords", 1)))
