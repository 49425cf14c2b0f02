"""Two shifts at the lending desk: books going out and coming back, and the back office."""

from typing import Any

from switchable import Switchable

from testdriver import Action, Actor, Login, Scenario, Secret, UseCase

world = Switchable()


def staff(name: str) -> Actor:
    return Actor(name, login=Login("/login", username=name, password=Secret("quiet-please")))


def has(rows: Any, **columns: Any) -> bool:
    return any(all(row[name] == value for name, value in columns.items()) for row in rows)


def book_id(record: Any, title: str) -> int:
    return next(book["id"] for book in record["books"] if book["title"] == title)


def member_id(record: Any, name: str) -> int:
    return next(member["id"] for member in record["members"] if member["name"] == name)


ana, ben = staff("ana"), staff("ben")

lend_book = Action(
    "Lend the book {title} to the member {member} with the due date {due}",
    effect=lambda record, title, member, due: has(
        record["loans"], book=book_id(record, title), member=member_id(record, member), due=due
    ),
)
return_book = Action(
    "Return the book {title}",
    effect=lambda record, title: has(
        record["loans"], book=book_id(record, title), status="Returned"
    ),
)
renew_loan = Action(
    "Renew the loan of {title}",
    effect=lambda record, title: has(record["loans"], book=book_id(record, title), renewals=1),
)
take_payment = Action(
    "Take a payment from the member {member} with the amount {amount} and the method {method}",
    effect=lambda record, member, amount, method: has(
        record["entries"],
        member=member_id(record, member),
        what=f"Payment ({method})",
        amount=-round(float(amount) * 100),
    ),
    start="/members",
)
edit_book = Action(
    "Edit the book {title} to have the shelf {shelf} and {copies} copies",
    effect=lambda record, title, shelf, copies: has(
        record["books"], title=title, shelf=shelf, copies=copies
    ),
    start="/books",
)

lending = UseCase("Lending and taking back", provenance="agent-from-spec")
office = UseCase("Keeping accounts and stock", provenance="agent-from-spec")


@lending.claim
def is_due(state: Any, title: str, due: str) -> bool:
    return has(state.record["loans"], book=book_id(state.record, title), due=due)


def owes(state: Any, member: str, cents: int) -> bool:
    key = member_id(state.record, member)
    return sum(row["amount"] for row in state.record["entries"] if row["member"] == key) == cents


@lending.claim
def late_fee_is_added(state: Any) -> bool:
    return owes(state, "Daniel Moss", 410)


@office.claim
def payment_is_deducted(state: Any) -> bool:
    return owes(state, "Farah Haddad", 875)


lend_and_return = Scenario(
    lending,
    world=world,
    actors=[ana, ben],
    steps=[
        ana.does(lend_book, title="Salt & Stone", member="Zoë Lindqvist", due="2027-03-04"),
        ben.does(return_book, title="Winter Bees").then(late_fee_is_added),
        ana.does(renew_loan, title="The Glass Orchard").then(
            is_due(title="The Glass Orchard", due="2027-02-24")
        ),
    ],
)

back_office = Scenario(
    office,
    world=world,
    actors=[ana, ben],
    steps=[
        ben.does(take_payment, member="Farah Haddad", amount="7.75", method="Card").then(
            payment_is_deducted
        ),
        ana.does(edit_book, title="Night Ferry", shelf="F-40", copies=5),
    ],
)
