"""A library's lending desk, rendered on the server. Run as `python app.py PORT`."""

import logging
import random
import sys
import tomllib
from copy import deepcopy
from datetime import date, datetime, timedelta
from decimal import Decimal
from pathlib import Path
from typing import Any

from data import FEE_PER_DAY, PASSWORD, STAFF, Row, seed
from defects import DEFECTS
from designs import DESIGNS
from flask import (
    Flask,
    abort,
    flash,
    get_flashed_messages,
    redirect,
    render_template,
    request,
    session,
)
from flask.typing import ResponseReturnValue as Reply

app = Flask(__name__)
app.secret_key = "library-benchmark"
store = seed()
variant: dict[str, str] = {}

VARIANTS = tomllib.loads(Path(__file__).with_name("variants.toml").read_text("utf-8"))
BUILD = random.randint(4100, 4999)
TIPS = [
    "Scan the card first to save typing.",
    "Large-print titles are beside the stairs.",
    "Check returned books for bookmarks.",
    "Story time needs the side room kept free.",
]
BRANCHES = ["Harbour", "Millfield", "Old Town", "Westgate"]


@app.post("/_test/reset")
def reset() -> Reply:
    store.update(seed())
    variant.clear()
    return {}


@app.post("/_test/variant")
def switch_variant() -> Reply:
    names = request.get_json()["name"].split("+")
    if not all(name in VARIANTS for name in names):
        abort(404)
    variant.clear()
    variant.update({VARIANTS[name]["label"]: name for name in names})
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


@app.before_request
def require_login() -> Reply | None:
    public = request.path.startswith(("/_test/", "/static/", "/login"))
    return None if public or "user" in session else redirect("/login")


def design() -> Row:
    return DESIGNS.get(variant.get("redesign", ""), {})


@app.template_global()
def word(text: str) -> str:
    return design().get("words", {}).get(text, text)


@app.template_filter()
def money(cents: int) -> str:
    return design().get("money", "${:.2f}").format(cents / 100)


@app.template_filter()
def day(iso: str) -> str:
    return date.fromisoformat(iso).strftime(design().get("date", "%d %b %Y"))


def find(section: str, key: int | str) -> Row:
    return next((row for row in store[section] if row["id"] == int(key)), None) or abort(404)


def add(section: str, **row: Any) -> Row:
    store[section].append({"id": len(store[section]) + 1, **row})
    return store[section][-1]


def loan_view(loan: Row) -> Row:
    return loan | {
        "title": find("books", loan["book"])["title"],
        "name": find("members", loan["member"])["name"],
        "fee": loan["days_late"] * FEE_PER_DAY,
    }


def open_loans() -> list[Row]:
    return [loan_view(loan) for loan in store["loans"] if loan["status"] != "Returned"]


def member_view(member: Row) -> Row:
    entries = [dict(entry) for entry in store["entries"] if entry["member"] == member["id"]]
    return member | {"entries": entries, "balance": sum(entry["amount"] for entry in entries)}


def book_view(book: Row) -> Row:
    out = sum(loan["book"] == book["id"] for loan in open_loans())
    return book | {"out": out, "available": book["copies"] - out}


def show(page: str, **view: Any) -> Reply:
    view |= {"page": page, "user": STAFF[session["user"]], "notices": get_flashed_messages()}
    if "defect" in variant:
        where, spoil = DEFECTS[variant["defect"]]
        if where == page:
            view = deepcopy(view)
            spoil(view, deepcopy(store))
    lively = {
        "now": datetime.now(),
        "build": BUILD,
        "tip": random.choice(TIPS),
        "synced": random.randint(2, 14),
        "branches": random.sample(BRANCHES, len(BRANCHES)),
    }
    return render_template(f"{page}.html", design=design(), **view, **lively)


def done(where: str, text: str, **values: Any) -> Reply:
    flash({"text": word(text), "values": values, "tone": "success"})
    return redirect(where)


@app.template_filter()
def sentence(notice: Row) -> str:
    formats = {"due": day, "amount": money}
    values = {key: formats.get(key, str)(value) for key, value in notice["values"].items()}
    return notice["text"].format(**values)


@app.get("/")
def loans() -> Reply:
    rows = sorted(open_loans(), key=lambda loan: loan[design().get("order", "due")])
    overdue = sum(loan["status"] == "Overdue" for loan in rows)
    return show("loans", loans=rows, count=len(rows), overdue=overdue)


@app.route("/loans/new", methods=["GET", "POST"])
def lend() -> Reply:
    if request.method == "GET":
        return show("lend", books=store["books"], members=store["members"])
    book, member = find("books", request.form["book"]), find("members", request.form["member"])
    due = date.fromisoformat(request.form["due"]).isoformat()
    fresh = {"renewals": 0, "days_late": 0, "status": "On loan"}
    add("loans", book=book["id"], member=member["id"], due=due, **fresh)
    text = "Lent {title} to {name}, due {due}."
    return done("/", text, title=book["title"], name=member["name"], due=due)


@app.post("/loans/<int:key>/renew")
def renew(key: int) -> Reply:
    loan = find("loans", key)
    loan["due"] = (date.fromisoformat(loan["due"]) + timedelta(weeks=3)).isoformat()
    loan["renewals"] += 1
    return done(
        "/", "Renewed {title} until {due}.", title=loan_view(loan)["title"], due=loan["due"]
    )


@app.route("/loans/<int:key>/return", methods=["GET", "POST"])
def take_back(key: int) -> Reply:
    loan = loan_view(find("loans", key))
    if request.method == "GET":
        return show("return", loan=loan, rate=FEE_PER_DAY)
    find("loans", key)["status"] = "Returned"
    if loan["fee"]:
        add("entries", member=loan["member"], what=f"Late fee: {loan['title']}", amount=loan["fee"])
    return done(f"/members/{loan['member']}", "Returned {title}.", title=loan["title"])


@app.get("/members")
def members() -> Reply:
    return show("members", members=[member_view(member) for member in store["members"]])


@app.get("/members/<int:key>")
def member(key: int) -> Reply:
    held = [loan for loan in open_loans() if loan["member"] == key]
    return show("member", member=member_view(find("members", key)), loans=held)


@app.route("/members/<int:key>/payment", methods=["GET", "POST"])
def pay(key: int) -> Reply:
    payer = member_view(find("members", key))
    amount, method = int(Decimal(request.values["amount"]) * 100), request.values["method"]
    if request.method == "GET":
        left = payer["balance"] - amount
        return show("payment", member=payer, amount=amount, method=method, left=left)
    add("entries", member=key, what=f"Payment ({method})", amount=-amount)
    text = "Received {amount} from {name}."
    return done(f"/members/{key}", text, amount=amount, name=payer["name"])


@app.get("/books")
def books() -> Reply:
    rows = sorted(map(book_view, store["books"]), key=lambda book: book["title"])
    return show("books", books=rows, total=sum(book["copies"] for book in rows))


@app.route("/books/<int:key>", methods=["GET", "POST"])
def edit_book(key: int) -> Reply:
    book = find("books", key)
    if request.method == "GET":
        return show("book", book=book_view(book))
    book.update(shelf=request.form["shelf"], copies=int(request.form["copies"]))
    return done("/books", "Saved {title}.", title=book["title"])


if __name__ == "__main__":
    logging.getLogger("werkzeug").setLevel(logging.ERROR)
    app.run("127.0.0.1", int(sys.argv[1]), threaded=True)
