"""The seed data of the Northwind workspace."""

from typing import Any

PASSWORD = "orbit-lantern-42"
LOGINS = {"maya": "Maya Lindqvist", "jonas": "Jonas Weber", "priya": "Priya Nair"}

MEMBERS = [
    ("Maya Lindqvist", "Owner"),
    ("Jonas Weber", "Admin"),
    ("Priya Nair", "Member"),
    ("Daniel Kim", "Member"),
    ("Daniela Kimura", "Member"),
    ("Sofia Rossi", "Viewer"),
    ("Tom Baker", "Member"),
    ("Tom Barker", "Viewer"),
    ("Amara Okafor", "Member"),
]
PROJECTS = ["Website", "Mobile App", "Mobile API", "Billing", "Design System", "Onboarding"]
TASKS = [
    ("Update pricing page copy", "Website", "Medium", "Priya Nair", "Todo"),
    ("Fix login crash on iOS", "Mobile App", "Urgent", "Daniel Kim", "In progress"),
    ("Fix login crash on Android", "Mobile App", "High", "Unassigned", "Todo"),
    ("Document rate limits", "Mobile API", "Low", "Amara Okafor", "Done"),
    ("Audit colour contrast", "Design System", "Medium", "Daniela Kimura", "Todo"),
    ("Export invoices as PDF", "Billing", "High", "Tom Baker", "In progress"),
    ("Export invoices as CSV", "Billing", "Medium", "Priya Nair", "In progress"),
    ("Write welcome emails", "Onboarding", "Low", "Unassigned", "Todo"),
    ("Compress hero images", "Website", "Low", "Jonas Weber", "Done"),
]


def numbered(fields: str, rows: list[Any]) -> list[dict[str, Any]]:
    return [
        {"id": number, **dict(zip(fields.split(), row, strict=True))}
        for number, row in enumerate(rows, start=1)
    ]


def seed() -> dict[str, list[dict[str, Any]]]:
    members = [
        (name, f"{name.lower().replace(' ', '.')}@northwind.example", role)
        for name, role in MEMBERS
    ]
    return {
        "members": numbered("name email role", members),
        "invites": numbered("email role", [("lee.chen@northwind.example", "Member")]),
        "projects": numbered("name", [(name,) for name in PROJECTS]),
        "tasks": numbered(
            "title project priority assignee status description", [(*task, "") for task in TASKS]
        ),
    }
