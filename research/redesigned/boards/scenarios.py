"""Two journeys through Boards: the life of a task, and managing the workspace's members."""

from typing import Any

from switchable import Switchable

from testdriver import Action, Actor, Login, Scenario, Secret, UseCase


def person(name: str) -> Actor:
    return Actor(name, login=Login("/login", username=name, password=Secret("orbit-lantern-42")))


def count(rows: Any, **fields: str) -> int:
    return sum(all(row[key] == value for key, value in fields.items()) for row in rows)


world = Switchable()
maya, jonas, priya = person("maya"), person("jonas"), person("priya")

create_task = Action(
    "Create a task {title} in the project {project} with {priority} priority",
    effect=lambda record, title, project, priority: (
        count(record["tasks"], title=title, project=project, priority=priority) == 1
    ),
)
assign_task = Action(
    "Assign the task {title} to {who}",
    effect=lambda record, title, who: count(record["tasks"], title=title, assignee=who) == 1,
)
finish_task = Action(
    "Mark the task {title} as done",
    effect=lambda record, title: count(record["tasks"], title=title, status="Done") == 1,
)
invite = Action(
    "Invite {email} to the workspace with the role {role}",
    effect=lambda record, email, role: count(record["invites"], email=email, role=role) == 1,
)
change_role = Action(
    "Change the role of the member {who} to {role}",
    effect=lambda record, who, role: count(record["members"], name=who, role=role) == 1,
)
remove_member = Action(
    "Remove the member {who} from the workspace",
    effect=lambda record, who: count(record["members"], name=who) == 0,
)

tracking = UseCase("Tracking tasks", provenance="agent-from-spec")
membership = UseCase("Managing members", provenance="agent-from-spec")


@tracking.claim
def starts_open_and_unassigned(state: Any, title: str) -> bool:
    return count(state.record["tasks"], title=title, status="Todo", assignee="Unassigned") == 1


@membership.claim
def is_not_yet_a_member(state: Any, email: str) -> bool:
    return count(state.record["members"], email=email) == 0


@membership.claim
def one_member_fewer(state: Any) -> bool:
    return len(state.record["members"]) == len(state.before.record["members"]) - 1


NEW_TASK, NEW_EMAIL = "Add offline mode", "noor.haddad@northwind.example"

task_lifecycle = Scenario(
    tracking,
    world=world,
    actors=[jonas, priya],
    steps=[
        priya.does(create_task, title=NEW_TASK, project="Mobile App", priority="High").then(
            starts_open_and_unassigned(title=NEW_TASK)
        ),
        jonas.does(assign_task, title="Fix login crash on Android", who="Daniel Kim"),
        priya.does(finish_task, title="Export invoices as CSV"),
    ],
)
manage_members = Scenario(
    membership,
    world=world,
    actors=[maya, jonas],
    steps=[
        maya.does(invite, email=NEW_EMAIL, role="Viewer").then(
            is_not_yet_a_member(email=NEW_EMAIL)
        ),
        maya.does(change_role, who="Daniela Kimura", role="Admin"),
        jonas.does(remove_member, who="Tom Barker").then(one_member_fewer),
    ],
)
