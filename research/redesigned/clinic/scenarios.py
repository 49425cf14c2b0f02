"""A morning at the front desk, and a change of staff."""

from typing import Any

from switchable import Switchable

from testdriver import Action, Actor, Login, Scenario, Secret, UseCase

world = Switchable()
maya, owen, priya = (
    Actor(name, Login("/login", username=name, password=Secret("paws-and-claws")))
    for name in ("maya", "owen", "priya")
)


def count(rows: Any, **wanted: Any) -> int:
    return sum(all(row[key] == value for key, value in wanted.items()) for row in rows)


def is_booked(record: Any, patient: str, vet: str, day: str, time: str, reason: str) -> bool:
    details = {"patient": patient, "vet": vet, "day": day, "time": time, "reason": reason}
    return count(record["appointments"], **details, urgent=False, status="Booked") == 1


book = Action(
    "Book an appointment for {patient} with {vet} on {day} at {time} for the reason {reason}",
    is_booked,
)
check_in = Action(
    "Check in {patient}",
    lambda record, patient: (
        count(record["appointments"], patient=patient, status="Checked in") == 1
    ),
)
cancel = Action(
    "Cancel the appointment of {patient}",
    lambda record, patient: count(record["appointments"], patient=patient, status="Cancelled") == 1,
)
move = Action(
    "Move the staff member {name} to the branch {branch}",
    lambda record, name, branch: count(record["staff"], name=name, branch=branch) == 1,
)
remove = Action(
    "Remove {name} from the staff",
    lambda record, name: count(record["staff"], name=name) == 0,
    start="/staff",
)

desk = UseCase("Run the front desk", provenance="agent-from-spec")
staffing = UseCase("Manage the staff", provenance="agent-from-spec")


@desk.claim
def no_vet_is_double_booked(state: Any) -> bool:
    rows = [row for row in state.record["appointments"] if row["status"] != "Cancelled"]
    return len({(row["vet"], row["day"], row["time"]) for row in rows}) == len(rows)


@desk.claim
def cancelled_appointments_stay_on_file(state: Any) -> bool:
    return len(state.record["appointments"]) == len(state.before.record["appointments"])


@staffing.claim
def only_one_member_leaves(state: Any) -> bool:
    before, after = state.before.record["staff"], state.record["staff"]
    return len(after) == len(before) - 1 and all(row in before for row in after)


front_desk = Scenario(
    desk,
    world=world,
    actors=[maya, priya],
    steps=[
        maya.does(
            book,
            patient="Pepper",
            vet="Tom Becker",
            day="2025-03-12",
            time="10:30",
            reason="Sore paw",
        ).then(no_vet_is_double_booked()),
        priya.does(check_in, patient="Bella"),
        maya.does(cancel, patient="Max").then(cancelled_appointments_stay_on_file()),
    ],
)

staff_changes = Scenario(
    staffing,
    world=world,
    actors=[owen, priya],
    steps=[
        owen.does(move, name="Hannah Reed", branch="Riverside"),
        priya.does(remove, name="Sam Okafor").then(only_one_member_leaves()),
    ],
)
