"""Two days in the motor pool: planning trips, and looking after the vehicles."""

from typing import Any

from switchable import Switchable

from testdriver import Action, Actor, Login, Scenario, Secret, UseCase

world = Switchable()


def staff(name: str) -> Actor:
    return Actor(name, login=Login("/login", username=name, password=Secret("mind-the-kerb")))


def has(rows: Any, **columns: Any) -> bool:
    return any(all(row[name] == value for name, value in columns.items()) for row in rows)


def vehicle_id(record: Any, name: str) -> int:
    return next(row["id"] for row in record["vehicles"] if row["name"] == name)


ines, tom = staff("ines"), staff("tom")

book_vehicle = Action(
    "Book the vehicle {vehicle} with the start date {date} for {days} days, purpose {purpose}",
    effect=lambda record, vehicle, date, days, purpose: has(
        record["bookings"],
        vehicle=vehicle_id(record, vehicle),
        start=date,
        days=days,
        purpose=purpose,
    ),
)
cancel_booking = Action(
    "Cancel the booking {purpose}",
    effect=lambda record, purpose: not has(record["bookings"], purpose=purpose),
    start="/bookings",
)
log_mileage = Action(
    "Log the mileage of {vehicle} with the odometer at {odometer}",
    effect=lambda record, vehicle, odometer: has(
        record["vehicles"], name=vehicle, odometer=odometer
    ),
)
report_fault = Action(
    "Report the fault {fault} on {vehicle} with the urgency {urgency}",
    effect=lambda record, fault, vehicle, urgency: has(
        record["repairs"], vehicle=vehicle_id(record, vehicle), fault=fault, urgency=urgency
    ),
)
close_repair = Action(
    "Close the repair {fault} with the cost {cost}",
    effect=lambda record, fault, cost: has(
        record["repairs"], fault=fault, status="Done", cost=round(float(cost) * 100)
    ),
    start="/repairs",
)

trips = UseCase("Planning trips", provenance="agent-from-spec")
upkeep = UseCase("Looking after the vehicles", provenance="agent-from-spec")


@trips.claim
def is_driver(state: Any, who: str, purpose: str) -> bool:
    return has(state.record["bookings"], purpose=purpose, driver=who)


@trips.claim
def one_booking_is_gone(state: Any) -> bool:
    return len(state.record["bookings"]) == len(state.before.record["bookings"]) - 1


@upkeep.claim
def awaits_repair(state: Any, fault: str, by: str) -> bool:
    return has(state.record["repairs"], fault=fault, status="Open", by=by)


plan_trips = Scenario(
    trips,
    world=world,
    actors=[ines, tom],
    steps=[
        ines.does(
            book_vehicle,
            vehicle="Blue Transit",
            date="2027-03-02",
            days=3,
            purpose="Trade fair in Rotterdam, hall 4",
        ).then(is_driver(who="ines", purpose="Trade fair in Rotterdam, hall 4")),
        tom.does(cancel_booking, purpose="Team offsite").then(one_booking_is_gone),
    ],
)

look_after_vehicles = Scenario(
    upkeep,
    world=world,
    actors=[ines, tom],
    steps=[
        tom.does(log_mileage, vehicle="Grey Caddy", odometer=29175),
        tom.does(report_fault, fault="Wiper blade split", vehicle="Red Zoe", urgency="Medium").then(
            awaits_repair(fault="Wiper blade split", by="tom")
        ),
        ines.does(close_repair, fault="Worn brake pads", cost="212.40"),
    ],
)
