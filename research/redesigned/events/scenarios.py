"""Two journeys: preparing the programme, and working the front desk."""

from typing import Any

from switchable import Switchable

from testdriver import Action, Actor, Login, Scenario, Secret, UseCase


def person(name: str) -> Actor:
    return Actor(name, login=Login("/login", username=name, password=Secret("doors-at-nine")))


def has_one(rows: Any, **values: str) -> bool:
    return sum(all(row[key] == value for key, value in values.items()) for row in rows) == 1


world = Switchable()
maya, tom, ines = person("maya"), person("tom"), person("ines")

add_session = Action(
    "Create the session {title} by {speaker} in {room}, {minutes} minutes long",
    effect=lambda record, title, speaker, room, minutes: has_one(
        record["sessions"], name=title, speaker=speaker, room=room, minutes=str(minutes)
    ),
)
move_session = Action(
    "Change the room of the session {title} to {room}",
    effect=lambda record, title, room: has_one(record["sessions"], name=title, room=room),
    start="/sessions",
)
publish_session = Action(
    "Publish the session {title}",
    effect=lambda record, title: has_one(record["sessions"], name=title, status="Published"),
    start="/sessions",
)
register = Action(
    "Register the attendee {name} with the email {email} and the ticket type {ticket}",
    effect=lambda record, name, email, ticket: has_one(
        record["attendees"], name=name, email=email, ticket=ticket, status="Registered"
    ),
)
check_in = Action(
    "Check in the attendee {name}",
    effect=lambda record, name: has_one(record["attendees"], name=name, status="Checked in"),
    start="/attendees",
)
cancel = Action(
    "Cancel the registration of {name}",
    effect=lambda record, name: has_one(record["attendees"], name=name, status="Cancelled"),
    start="/attendees",
)

programme = UseCase("Preparing the programme", provenance="agent-from-spec")
front_desk = UseCase("Working the front desk", provenance="agent-from-spec")


@programme.claim
def starts_as_draft(state: Any, title: str) -> bool:
    return has_one(state.record["sessions"], name=title, status="Draft")


@front_desk.claim
def nobody_is_erased(state: Any) -> bool:
    return len(state.record["attendees"]) == len(state.before.record["attendees"])


prepare_programme = Scenario(
    programme,
    world=world,
    actors=[maya, ines],
    steps=[
        maya.does(
            add_session, title="Fonts that load", speaker="Lena Fisher", room="Library", minutes=40
        ).then(starts_as_draft(title="Fonts that load")),
        ines.does(move_session, title="Caching in depth", room="Studio B"),
        maya.does(publish_session, title="Accessible charts"),
    ],
)
work_front_desk = Scenario(
    front_desk,
    world=world,
    actors=[tom, ines],
    steps=[
        tom.does(register, name="Noor Haddad", email="noor@cedar.example", ticket="Student"),
        tom.does(check_in, name="Danielle Moore"),
        ines.does(cancel, name="Olivia Novak").then(nobody_is_erased),
    ],
)
