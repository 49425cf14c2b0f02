"""The switches behind each redesign."""

from typing import Any

DESIGNS: dict[str, dict[str, Any]] = {
    "new_wording": {
        "words": {
            "Loans": "Checkouts",
            "Members": "Patrons",
            "Member": "Patron",
            "Catalogue": "Collection",
            "Lend a book": "Check out a book",
            "Lend": "Check out",
            "Return": "Check in",
            "Confirm return": "Confirm check-in",
            "Renew": "Extend",
            "Renewals": "Extensions",
            "On loan": "Checked out",
            "Overdue": "Late",
            "Balance": "Amount owed",
            "Available": "On the shelf",
            "Lent {title} to {name}, due {due}.": "{name} has {title} until {due}.",
            "Renewed {title} until {due}.": "All set! {title} is now due on {due}.",
            "Returned {title}.": "{title} is checked in.",
            "Received {amount} from {name}.": "Thank you! {name} paid {amount}.",
            "Saved {title}.": "Your changes to {title} are in.",
        }
    },
    "regional_formats": {"date": "%A, %B %d, %Y", "money": "{:.2f} USD", "clock": "%I:%M %p"},
    "sidebar_cards": {"sidebar": True, "cards": True},
    "compact_tables": {
        "order": "name",
        "date": "%Y-%m-%d",
        "compact": True,
        "loan_columns": ["name", "title", "status", "due", "fee"],
        "book_columns": ["shelf", "title", "available", "copies"],
    },
}
