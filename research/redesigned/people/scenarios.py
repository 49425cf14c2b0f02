"""Booking time off, and keeping employee and equipment records."""

from typing import Any

from switchable import Switchable

from testdriver import Action, Actor, Login, Scenario, Secret, UseCase

world = Switchable()
maya, daniel, priya = (
    Actor(name, login=Login("/login", username=name, password=Secret("crewbook-demo")))
    for name in ("maya", "daniel", "priya")
)


def rows(record: Any, table: str, **values: Any) -> list[Any]:
    return [row for row in record[table] if all(row[key] == values[key] for key in values)]


def employee_id(record: Any, who: str) -> Any:
    return rows(record, "employees", name=who)[0]["id"]


def is_requested(record: Any, kind: str, first: str, last: str, note: str) -> bool:
    found = rows(record, "time_off", kind=kind, first=first, last=last, note=note, status="Pending")
    return len(found) == 1


def is_approved(record: Any, who: str, note: str) -> bool:
    employee = employee_id(record, who)
    return bool(rows(record, "time_off", employee=employee, note=note, status="Approved"))


def is_withdrawn(record: Any, note: str) -> bool:
    return bool(rows(record, "time_off", note=note, status="Withdrawn"))


def has_job(record: Any, who: str, title: str, department: str) -> bool:
    return bool(rows(record, "employees", name=who, title=title, department=department))


def is_assigned(record: Any, tag: str, who: str) -> bool:
    return bool(rows(record, "equipment", tag=tag, holder=employee_id(record, who)))


def is_deleted(record: Any, tag: str) -> bool:
    return not rows(record, "equipment", tag=tag)


request = Action(
    "Request time off of type {kind} from {first} to {last} with the note {note}",
    effect=is_requested,
    start="/time-off",
)
approve = Action("Approve the time off request {note} from {who}", effect=is_approved)
withdraw = Action("Withdraw the time off request {note}", effect=is_withdrawn, start="/time-off")
change_job = Action(
    "Change the job title of {who} to {title} and the department to {department}",
    effect=has_job,
    start="/employees",
)
assign = Action("Assign the equipment {tag} to {who}", effect=is_assigned)
delete = Action("Delete the equipment {tag}", effect=is_deleted, start="/equipment")

time_off = UseCase("Time off", provenance="agent-from-spec")
records = UseCase("Employee and equipment records", provenance="agent-from-spec")


@time_off.claim
def request_belongs_to(state: Any, who: str) -> bool:
    return state.record["time_off"][-1]["employee"] == employee_id(state.record, who)


@records.claim
def one_item_fewer(state: Any) -> bool:
    return len(state.record["equipment"]) == len(state.before.record["equipment"]) - 1


book_time_off = Scenario(
    time_off,
    world=world,
    actors=[priya, daniel],
    steps=[
        priya.does(
            request,
            kind="Annual leave",
            first="2031-08-11",
            last="2031-08-15",
            note="Family wedding",
        ).then(request_belongs_to(who="Priya Raman")),
        daniel.does(approve, note="Family wedding", who="Priya Raman"),
        priya.does(withdraw, note="Design conference"),
    ],
)

change_teams = Scenario(
    records,
    world=world,
    actors=[maya, daniel],
    steps=[
        maya.does(change_job, who="Jonas Weber", title="QA Engineer", department="Engineering"),
        daniel.does(assign, tag="LT-1075", who="Jonas Weber"),
        maya.does(delete, tag="PH-3108").then(one_item_fewer),
    ],
)
