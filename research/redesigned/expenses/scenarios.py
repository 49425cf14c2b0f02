"""A claim's way from filing to payment, and the correction of one that was rejected."""

from typing import Any

from switchable import Switchable

from testdriver import Action, Actor, Login, Scenario, Secret, UseCase


def person(name: str) -> Actor:
    return Actor(name, login=Login("/login", username=name, password=Secret("receipts")))


def stored(record: Any, title: str, **expected: str) -> bool:
    """Whether exactly one claim has the title, and it has the expected values."""
    found = [claim for claim in record["claims"] if claim["title"] == title]
    return len(found) == 1 and all(found[0][key] == value for key, value in expected.items())


world = Switchable()
maya, daniel, priya = person("maya"), person("daniel"), person("priya")

submit = Action(
    "Submit a new claim {title} in the category {category} for the amount {amount}, spent on {day}",
    effect=lambda record, title, category, amount, day: stored(
        record, title, category=category, amount=amount, spent_on=day, status="Submitted"
    ),
)
approve = Action(
    "Approve the claim {title}",
    effect=lambda record, title: stored(record, title, status="Approved"),
)
pay = Action(
    "Mark the claim {title} as paid with the payment reference {reference}",
    effect=lambda record, title, reference: stored(
        record, title, status="Paid", reference=reference
    ),
)
reject = Action(
    "Reject the claim {title} with the reason {reason}",
    effect=lambda record, title, reason: stored(record, title, status="Rejected", reason=reason),
)
change_amount = Action(
    "Change the amount of the claim {title} to {amount}",
    effect=lambda record, title, amount: stored(record, title, amount=amount),
)
delete = Action(
    "Delete the claim {title}",
    effect=lambda record, title: all(claim["title"] != title for claim in record["claims"]),
)

claiming = UseCase("Claiming expenses", provenance="agent-from-spec")


@claiming.claim
def belongs_to(state: Any, title: str, owner: str) -> bool:
    return stored(state.record, title, owner=owner)


@claiming.claim
def history_credits(state: Any, who: str, event: str) -> bool:
    return list(state.record["history"][-1][1:]) == [who, event]


TRIP, HOTEL = "Train to Vienna", "Hotel in Lyon"

reimbursement = Scenario(
    claiming,
    world=world,
    actors=[maya, daniel, priya],
    steps=[
        maya.does(submit, title=TRIP, category="Travel", amount="148.75", day="2025-03-14").then(
            belongs_to(title=TRIP, owner="maya")
        ),
        daniel.does(approve, title=TRIP).then(history_credits(who="daniel", event="Approved")),
        priya.does(pay, title=TRIP, reference="SEPA-20417").then(
            history_credits(who="priya", event="Paid")
        ),
    ],
)

correction = Scenario(
    claiming,
    world=world,
    actors=[maya, daniel],
    steps=[
        daniel.does(reject, title=HOTEL, reason="The minibar is not covered").then(
            history_credits(who="daniel", event="Rejected")
        ),
        maya.does(change_amount, title=HOTEL, amount="386.45").then(
            belongs_to(title=HOTEL, owner="maya")
        ),
        maya.does(delete, title="Airport parking").then(
            history_credits(who="maya", event="Deleted")
        ),
    ],
)
