"""Fern & Flint's shop admin: a JSON API under a single-page app. Run as `python app.py PORT`."""

import logging
import sys
import time
from collections.abc import Callable
from typing import Any

from data import PASSWORD, STAFF, Row, seed
from designs import DESIGNS, Design
from flask import Flask, abort, redirect, render_template, request, session
from flask.typing import ResponseReturnValue as Reply
from werkzeug.exceptions import HTTPException

from testdriver_lab.write_log import WriteLog

app = Flask(__name__)
app.secret_key = "shop-benchmark"
store = seed()
design: Design = {}

SECTION = "<any(products, orders, discounts):section>"


@app.post("/_test/reset")
def reset() -> Reply:
    store.update(seed())
    design.clear()
    return {}


@app.post("/_test/variant")
def switch_variant() -> Reply:
    chosen = DESIGNS.get(request.get_json()["name"]) or abort(404)
    design.clear()
    design.update(chosen)
    return {}


@app.get("/_test/state")
def state() -> Reply:
    return store


@app.get("/_test/me")
def me() -> Reply:
    return {"name": session.get("user")}


@app.route("/login", methods=["GET", "POST"])
def login() -> Reply:
    if request.form.get("username") in STAFF and request.form.get("password") == PASSWORD:
        session["user"] = request.form["username"]
        return redirect("/")
    return render_template("login.html", failed=request.method == "POST")


@app.post("/logout")
def logout() -> Reply:
    session.clear()
    return redirect("/login")


@app.get("/")
@app.get("/<any(products, orders, discounts, admin):section>")
@app.get("/<any(products, orders, discounts, admin):section>/<path:rest>")
def shell(**_: str) -> Reply:
    if "user" not in session:
        return redirect("/login")
    return render_template("shell.html", design=design, user=STAFF[session["user"]])


@app.before_request
def guard_api() -> None:
    if request.path.startswith("/api/"):
        if "user" not in session:
            abort(401, "Sign in again.")
        if design.get("slow"):
            time.sleep(0.9 if request.method == "GET" else 0.4)


@app.errorhandler(HTTPException)
def explain(error: HTTPException) -> Reply:
    return {"error": error.description}, error.code or 500


def find(section: str, key: int) -> Row:
    return next((row for row in store[section] if row["id"] == key), None) or abort(404)


def given(name: str, convert: Callable[[str], Any] = str, *, optional: bool = False) -> Any:
    text = str(request.get_json().get(name, "")).strip()
    if not text:
        return "" if optional else abort(422, f"The {name} is required.")
    try:
        return convert(text)
    except ValueError:
        abort(422, f"The {name} is not valid.")


def money(text: str) -> str:
    if not 0 <= float(text) < 1e6:
        raise ValueError(text)
    return f"{float(text):.2f}"


def logged(verb: str, row: Row) -> Row:
    store["activity"].append({"by": session["user"], "did": verb, "to": row["name"]})
    return row


def add(section: str, row: Row) -> Row:
    row["id"] = max((each["id"] for each in store[section]), default=0) + 1
    store[section].append(row)
    return logged("created", row)


def product_fields() -> Row:
    return {
        "name": given("name"),
        "sku": given("sku"),
        "price": given("price", money),
        "compare_at": given("compare_at", money, optional=True),
        "stock": given("stock", int),
    }


@app.get(f"/api/{SECTION}")
def listing(section: str) -> Reply:
    return store[section]


@app.post("/api/products")
def create_product() -> Reply:
    return add("products", product_fields() | {"status": "Active"}), 201


@app.put("/api/products/<int:key>")
def update_product(key: int) -> Reply:
    product = find("products", key)
    product.update(product_fields())
    if design.get("bug") == "compare_at_cleared":
        product["compare_at"] = ""
    return logged("updated", product)


@app.post("/api/products/<int:key>/duplicate")
def duplicate_product(key: int) -> Reply:
    product = find("products", key)
    return add("products", product | {"name": f"Copy of {product['name']}", "stock": 0}), 201


@app.put("/api/<any(products, discounts):section>/<int:key>/status")
def set_status(section: str, key: int) -> Reply:
    row, status = find(section, key), given("status")
    if status not in ("Active", "Archived" if section == "products" else "Inactive"):
        abort(422, "The status is not valid.")
    row["status"] = status
    return logged(f"made {status.lower()}", row)


@app.post("/api/discounts")
def create_discount() -> Reply:
    discount = {"name": given("name").upper(), "percent": given("percent", int)}
    discount |= {"collection": given("collection"), "limit": given("limit", int, optional=True)}
    if not 1 <= discount["percent"] <= 100:
        abort(422, "The percentage must be from 1 to 100.")
    if any(each["name"] == discount["name"] for each in store["discounts"]):
        abort(422, "That code is already in use.")
    if design.get("bug") == "discount_not_stored":
        return discount, 201
    return add("discounts", discount | {"used": 0, "status": "Active"}), 201


@app.delete("/api/discounts/<int:key>")
def delete_discount(key: int) -> Reply:
    discount = find("discounts", key)
    store["discounts"].remove(discount)
    return logged("deleted", discount)


def open_order(key: int) -> Row:
    order = find("orders", key)
    return order if order["status"] == "Unfulfilled" else abort(409, "This order is closed.")


@app.post("/api/orders/<int:key>/fulfill")
def fulfill_order(key: int) -> Reply:
    order = open_order(key)
    order.update(carrier=given("carrier"), tracking=given("tracking"), status="Fulfilled")
    if design.get("bug") == "tracking_lost":
        order["tracking"] = ""
    if request.get_json().get("notify"):
        store["emails"].append({"to": order["customer"], "about": f"{order['name']} has shipped"})
    return logged("fulfilled", order)


@app.post("/api/orders/<int:key>/cancel")
def cancel_order(key: int) -> Reply:
    order = open_order(key)
    payment = "Refunded" if order["payment"] == "Paid" else "Voided"
    order.update(reason=given("reason"), status="Cancelled", payment=payment)
    for product in store["products"]:
        if request.get_json().get("restock") and product["name"] == order["item"]:
            product["stock"] += order["quantity"]
    logged("cancelled", order)
    return abort(500, "Internal Server Error") if design.get("bug") == "cancel_500" else order


@app.post("/api/orders/<int:key>/pay")
def mark_paid(key: int) -> Reply:
    order = find("orders", key)
    if order["payment"] != "Pending":
        abort(409, "No payment is due.")
    order["payment"] = "Paid"
    return logged("marked as paid", order)


@app.put("/api/orders/<int:key>/note")
def set_note(key: int) -> Reply:
    order = find("orders", key)
    order["note"] = given("note", optional=True)
    return logged("annotated", order)


if __name__ == "__main__":
    logging.getLogger("werkzeug").setLevel(logging.ERROR)
    WriteLog(app, "/_test", state)
    app.run("127.0.0.1", int(sys.argv[1]), threaded=True)
