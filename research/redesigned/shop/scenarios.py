"""Two days in the shop's admin: setting up a sale, and working through the orders."""

from typing import Any

from switchable import Switchable

from testdriver import Action, Actor, Login, Scenario, Secret, UseCase

world = Switchable()


def staff(name: str) -> Actor:
    return Actor(name, login=Login("/login", username=name, password=Secret("fern-and-flint")))


def has(rows: Any, **columns: Any) -> bool:
    return any(all(row[name] == value for name, value in columns.items()) for row in rows)


maya, omar, priya = staff("maya"), staff("omar"), staff("priya")

create_discount = Action(
    "Create the discount code {code} with percentage {percent}, "
    "which applies to {collection}, with a usage limit of {limit}",
    effect=lambda record, code, percent, collection, limit: has(
        record["discounts"], name=code, percent=percent, collection=collection, limit=limit
    ),
)
change_price = Action(
    "Change the price of the product {title} to {price}",
    effect=lambda record, title, price: has(record["products"], name=title, price=price),
)
delete_discount = Action(
    "Delete the discount code {code}",
    effect=lambda record, code: not has(record["discounts"], name=code),
    start="/discounts",
)
fulfill_order = Action(
    "Fulfill the order {order} with carrier {carrier} and tracking number {tracking}",
    effect=lambda record, order, carrier, tracking: has(
        record["orders"], name=order, status="Fulfilled", carrier=carrier, tracking=tracking
    ),
    start="/orders",
)
cancel_order = Action(
    "Cancel the order {order} with the reason {reason}",
    effect=lambda record, order, reason: has(
        record["orders"], name=order, status="Cancelled", reason=reason
    ),
)
archive_product = Action(
    "Archive the product {title}",
    effect=lambda record, title: has(record["products"], name=title, status="Archived"),
    start="/products",
)

sale = UseCase("Setting up a sale", provenance="agent-from-spec")
orders = UseCase("Working through orders", provenance="agent-from-spec")


@sale.claim
def code_is_ready(state: Any, code: str) -> bool:
    return has(state.record["discounts"], name=code, status="Active", used=0)


@sale.claim
def one_code_is_gone(state: Any) -> bool:
    return len(state.record["discounts"]) == len(state.before.record["discounts"]) - 1


@orders.claim
def customer_is_told(state: Any, customer: str) -> bool:
    return has(state.record["emails"], to=customer)


@orders.claim
def is_refunded(state: Any, order: str) -> bool:
    return has(state.record["orders"], name=order, payment="Refunded")


set_up_sale = Scenario(
    sale,
    world=world,
    actors=[maya, omar],
    steps=[
        maya.does(
            create_discount, code="AUTUMN18", percent=18, collection="Kitchen", limit=250
        ).then(code_is_ready(code="AUTUMN18")),
        omar.does(change_price, title="Linen Apron", price="37.50"),
        maya.does(delete_discount, code="SUMMER20").then(one_code_is_gone),
    ],
)

work_through_orders = Scenario(
    orders,
    world=world,
    actors=[omar, priya],
    steps=[
        omar.does(fulfill_order, order="#1045", carrier="DHL Parcel", tracking="JD014600338").then(
            customer_is_told(customer="Chloe Martin")
        ),
        priya.does(cancel_order, order="#1042", reason="Customer request").then(
            is_refunded(order="#1042")
        ),
        priya.does(archive_product, title="Cedar Candle"),
    ],
)
