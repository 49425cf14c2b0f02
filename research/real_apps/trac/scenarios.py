"""Trac: a wiki and ticket tracker, drawn by the server, with some jQuery."""

from research.real_apps.world import RealApp
from testdriver import Action, Actor, Login, Scenario, UseCase

SESSION_NOTES = "chrome.", "query_", "timeline.", "diff_", "search.", "wiki_edit", "ticket_comments"


class Trac(RealApp):
    name = "trac"
    database = "site/db/trac.db"
    restored = ["site/conf/trac.ini"]
    bookkeeping = [
        *("auth_cookie", "session", "cache", "*.time", "*.changetime"),
        # Notices, and how a list was last looked at. Preferences are in that table too, and count.
        *(f'session_attribute/*"name": "{name}*' for name in SESSION_NOTES),
    ]
    queries = {
        "permissions": "SELECT username, action FROM permission",
        "priorities": "SELECT summary, priority FROM ticket",
        "reporters": "SELECT summary, reporter FROM ticket",
        "statuses": "SELECT summary, status, resolution FROM ticket",
        "milestones": "SELECT name, completed FROM milestone",
        "components": "SELECT name, owner FROM component",
    }


def person(name):
    def sign_in(session):
        session.get("/login", auth=(name, f"pw-{name}-123"))

    return Actor(name, login=Login(call=sign_in))


grant = Action(
    "Grant the permission {permission} to {who}",
    effect=lambda record, who, permission: [who, permission] in record["permissions"],
)
revoke = Action(
    "Revoke the permission {permission} from {who}",
    effect=lambda record, who, permission: [who, permission] not in record["permissions"],
)
join = Action(
    "Add {who} to the group {group}",
    effect=lambda record, who, group: [who, group] in record["permissions"],
)
report = Action(
    "Create a ticket {summary} with {priority} priority",
    effect=lambda record, summary, priority: [summary, priority] in record["priorities"],
)
close = Action(
    "Close the ticket {summary} as {resolution}",
    effect=lambda record, summary, resolution: (
        [summary, "closed", resolution] in record["statuses"]
    ),
)
add_component = Action(
    "Add a component {component} owned by {who}",
    effect=lambda record, component, who: [component, who] in record["components"],
)

tracking = UseCase("Tracking", provenance="agent-from-spec", source="Trac's guide")


@tracking.claim
def holds(state, table, row):
    assert row in state.record[table]


@tracking.claim
def grew_by(state, table, rows):
    assert len(state.record[table]) - len(state.before.record[table]) == rows


world, alice, bob = Trac(), person("alice"), person("bob")


def scenario(*steps):
    return Scenario(tracking, world=world, actors=[steps[0].actor], steps=steps)


grant_and_revoke = scenario(
    alice.does(grant, who="bob", permission="TICKET_ADMIN").then(grew_by("permissions", 1)),
    alice.does(revoke, who="carol", permission="WIKI_ADMIN").then(grew_by("permissions", -1)),
)
join_a_group = scenario(
    alice.does(join, who="bob", group="developers").then(grew_by("permissions", 1))
)
new_ticket = scenario(
    bob.does(report, summary="Search ignores accents", priority="critical").then(
        holds("reporters", ["Search ignores accents", "bob"])
    )
)
close_a_ticket = scenario(
    bob.does(close, summary="Export is slow", resolution="wontfix").then(
        holds("statuses", ["Export is slow on large projects", "new", None])
    )
)
new_component = scenario(
    alice.does(add_component, component="Billing", who="carol").then(grew_by("components", 1))
)
