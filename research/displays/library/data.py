"""What the library holds after a reset. Amounts are in cents."""

from typing import Any

Row = dict[str, Any]

PASSWORD = "quiet-please"
STAFF = {"ana": "Ana Ribeiro", "ben": "Ben Okafor"}
FEE_PER_DAY = 35


def table(columns: str, *rows: tuple[Any, ...]) -> list[Row]:
    return [
        {"id": key, **dict(zip(columns.split(), row, strict=True))}
        for key, row in enumerate(rows, 1)
    ]


def seed() -> dict[str, list[Row]]:
    return {
        "books": table(
            "title author shelf copies",
            ("Salt & Stone", "Mara Quill", "F-12", 3),
            ("The Glass Orchard", "Tomás Vidal", "F-31", 2),
            ("Winter Bees", "Ilse Brandt", "N-04", 2),
            ("A Field Guide to Rain", "Peter Lowe", "N-17", 4),
            ("Night Ferry", "Aiko Mori", "F-08", 1),
            ("The Mapmaker's Daughter", "Ruth Adler", "F-22", 12),
        ),
        "members": table(
            "name card email",
            ("Zoë Lindqvist", "004417", "zoe@example.org"),
            ("Daniel Moss", "004502", "daniel@example.org"),
            ("Farah Haddad", "003981", "farah@example.org"),
            ("Owen Price", "004760", "owen@example.org"),
        ),
        "loans": table(
            "book member due renewals days_late status",
            (3, 2, "2026-11-09", 0, 6, "Overdue"),
            (2, 3, "2027-02-03", 0, 0, "On loan"),
            (4, 2, "2027-02-11", 1, 0, "On loan"),
            (5, 4, "2027-04-06", 2, 0, "On loan"),
            (6, 3, "2026-11-02", 0, 13, "Overdue"),
        ),
        "entries": table(
            "member what amount",
            (2, "Replacement card", 200),
            (3, "Damaged cover", 1200),
            (3, "Interlibrary loan", 450),
            (4, "Printing", 80),
        ),
    }
