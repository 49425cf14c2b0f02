"""What the clinic stores, and what it holds after a reset."""

from typing import Any

Row = dict[str, Any]

PASSWORD = "paws-and-claws"
USERS = {"maya": "Maya Lindqvist", "owen": "Owen Pryce", "priya": "Priya Nair"}
MANAGERS = {"owen", "priya"}
BRANCHES = ["High Street", "Riverside", "Riverside North", "Mill Lane"]
ROLES = ["Vet", "Nurse", "Receptionist", "Manager"]
TIMES = ["09:00", "09:30", "10:00", "10:30", "11:00", "14:00", "14:30", "15:00"]


def table(columns: str, *rows: tuple[Any, ...]) -> list[Row]:
    names = ["id", *columns.split()]
    return [dict(zip(names, (at, *row), strict=True)) for at, row in enumerate(rows, 1)]


def seed() -> dict[str, list[Row]]:
    return {
        "patients": table(
            "name species owner",
            ("Bella", "Dog", "Ruth Carter"),
            ("Bello", "Dog", "Jan Novak"),
            ("Biscuit", "Rabbit", "Amy Shah"),
            ("Clover", "Rabbit", "Amy Shah"),
            ("Luna", "Cat", "Ian Doyle"),
            ("Max", "Dog", "Eva Rossi"),
            ("Maxine", "Cat", "Leo Grant"),
            ("Milo", "Cat", "Ruth Carver"),
            ("Pepper", "Dog", "Sue Whitlock"),
            ("Peppercorn", "Hamster", "Ben Adeyemi"),
            ("Ziggy", "Parrot", "Kim Tran"),
        ),
        "appointments": table(
            "patient vet day time reason urgent status",
            ("Luna", "Priya Nair", "2025-03-10", "09:00", "Dental check", False, "Checked in"),
            ("Bello", "Anna Kowal", "2025-03-10", "09:30", "Vaccination", False, "Booked"),
            ("Bella", "Priya Nair", "2025-03-10", "10:00", "Vaccination", False, "Booked"),
            ("Ziggy", "Tom Becker", "2025-03-10", "11:00", "Wing injury", True, "Booked"),
            ("Clover", "Anna Kowal", "2025-03-10", "14:00", "Nail trim", False, "Cancelled"),
            ("Maxine", "Tom Becker", "2025-03-11", "09:00", "Blood test", False, "Booked"),
            ("Max", "Anna Kowal", "2025-03-11", "10:30", "Stitches out", False, "Booked"),
            ("Milo", "Priya Nair", "2025-03-11", "14:30", "Weight check", False, "Booked"),
            ("Biscuit", "Tom Becker", "2025-03-12", "09:30", "Not eating", True, "Booked"),
        ),
        "staff": table(
            "name role branch phone on_call",
            ("Anna Kowal", "Vet", "High Street", "555-0101", True),
            ("Hannah Reed", "Nurse", "High Street", "555-0102", True),
            ("Hannah Reid", "Nurse", "Mill Lane", "555-0103", False),
            ("Maya Lindqvist", "Receptionist", "High Street", "555-0104", False),
            ("Owen Pryce", "Manager", "High Street", "555-0105", False),
            ("Priya Nair", "Vet", "Riverside", "555-0106", True),
            ("Sam Okafor", "Nurse", "Riverside North", "555-0107", False),
            ("Samuel Ortiz", "Receptionist", "Mill Lane", "555-0108", False),
            ("Tom Becker", "Vet", "Mill Lane", "555-0109", False),
        ),
    }
