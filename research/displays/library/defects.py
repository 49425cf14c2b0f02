"""Each defect spoils a copy of the data that a page's template is about to get."""

from collections.abc import Callable
from datetime import date, timedelta
from html import escape

from data import Row

Spoil = Callable[[Row, Row], None]
DEFECTS: dict[str, tuple[str, Spoil]] = {}


def on(page: str) -> Callable[[Spoil], Spoil]:
    def register(spoil: Spoil) -> Spoil:
        DEFECTS[spoil.__name__] = page, spoil
        return spoil

    return register


def earlier(iso: str, days: int) -> str:
    return (date.fromisoformat(iso) - timedelta(days)).isoformat()


@on("loans")
def due_a_day_early(view: Row, store: Row) -> None:
    for loan in view["loans"]:
        loan["due"] = earlier(loan["due"], 1)


@on("books")
def titles_escaped_twice(view: Row, store: Row) -> None:
    for book in view["books"]:
        book["title"] = escape(book["title"])


@on("loans")
def names_garbled(view: Row, store: Row) -> None:
    for loan in view["loans"]:
        loan["name"] = loan["name"].encode().decode("latin-1")


@on("loans")
def renewal_gives_old_date(view: Row, store: Row) -> None:
    for notice in view["notices"]:
        if set(notice["values"]) == {"title", "due"}:
            notice["values"]["due"] = earlier(notice["values"]["due"], 21)


@on("loans")
def count_includes_returned(view: Row, store: Row) -> None:
    view["count"] = len(store["loans"])


@on("loans")
def overdue_not_marked(view: Row, store: Row) -> None:
    for loan in view["loans"]:
        loan["status"] = "On loan"


@on("return")
def fee_warning_missing(view: Row, store: Row) -> None:
    view["loan"]["fee"] = 0


@on("return")
def borrower_is_librarian(view: Row, store: Row) -> None:
    view["loan"]["name"] = view["user"]


@on("member")
def balance_lags(view: Row, store: Row) -> None:
    if view["notices"] and view["member"]["entries"]:
        view["member"]["balance"] -= view["member"]["entries"][-1]["amount"]


@on("member")
def payment_shown_as_charge(view: Row, store: Row) -> None:
    for entry in view["member"]["entries"]:
        entry["amount"] = abs(entry["amount"])


@on("member")
def strangers_entries(view: Row, store: Row) -> None:
    view["member"]["entries"] = store["entries"]


@on("member")
def loans_repeated(view: Row, store: Row) -> None:
    view["loans"] = [loan for loan in view["loans"] for _ in view["member"]["entries"]]


@on("member")
def card_loses_zeros(view: Row, store: Row) -> None:
    view["member"]["card"] = int(view["member"]["card"])


@on("member")
def success_in_red(view: Row, store: Row) -> None:
    for notice in view["notices"]:
        notice["tone"] = "error"


@on("payment")
def remainder_added(view: Row, store: Row) -> None:
    view["left"] = view["member"]["balance"] + view["amount"]


@on("payment")
def review_says_cash(view: Row, store: Row) -> None:
    view["method"] = "Cash"


@on("books")
def save_unconfirmed(view: Row, store: Row) -> None:
    view["notices"] = []


@on("books")
def stock_columns_swapped(view: Row, store: Row) -> None:
    for book in view["books"]:
        book["out"], book["available"] = book["available"], book["out"]


@on("books")
def last_book_missing(view: Row, store: Row) -> None:
    view["books"].pop()


@on("loans")
def placeholder_in_flash(view: Row, store: Row) -> None:
    for notice in view["notices"]:
        notice["text"] = notice["text"].replace("{name}", "%(member)s")
