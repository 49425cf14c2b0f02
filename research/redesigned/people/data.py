"""The company as it stands after a reset."""

from typing import Any

Row = dict[str, Any]

PASSWORD = "crewbook-demo"
ACCOUNTS = {"maya": (1, "hr"), "daniel": (2, "manager"), "priya": (3, "employee")}
ANNUAL_ALLOWANCE = 28

EMPLOYEES = [
    ("Maya Lindqvist", "Head of People", "People", "Stockholm"),
    ("Daniel Okafor", "Operations Manager", "Operations", "London"),
    ("Priya Raman", "Product Designer", "Design", "London"),
    ("Priya Rao", "Data Analyst", "Finance", "Remote"),
    ("Jonas Webb", "Account Executive", "Sales", "London"),
    ("Elena Marquez", "Backend Engineer", "Engineering", "Berlin"),
    ("Tom Achterberg", "Payroll Specialist", "Finance", "Berlin"),
    ("Jonas Weber", "Support Specialist", "Support", "Berlin"),
    ("Elena Marques", "Recruiter", "People", "Remote"),
    ("Hana Sato", "Frontend Engineer", "Engineering", "Stockholm"),
]
TIME_OFF = [
    (3, "Annual leave", "2031-02-10", "2031-02-14", "Ski week", "Approved"),
    (4, "Annual leave", "2031-07-14", "2031-07-18", "Family visit", "Pending"),
    (3, "Sick leave", "2031-03-04", "2031-03-05", "Flu", "Approved"),
    (6, "Parental leave", "2031-09-01", "2031-11-28", "Second child", "Pending"),
    (3, "Annual leave", "2031-04-22", "2031-04-25", "Easter break", "Declined"),
    (5, "Annual leave", "2031-08-04", "2031-08-15", "Summer holiday", "Pending"),
    (3, "Training", "2031-05-19", "2031-05-20", "Design systems course", "Approved"),
    (3, "Annual leave", "2031-12-22", "2031-12-31", "Winter holidays", "Pending"),
    (3, "Training", "2031-10-06", "2031-10-08", "Design conference", "Pending"),
    (10, "Unpaid leave", "2031-06-02", "2031-06-06", "Moving house", "Pending"),
    (2, "Annual leave", "2031-06-23", "2031-06-27", "Sailing trip", "Approved"),
]
EQUIPMENT = [
    ("LT-1041", "MacBook Pro 14", 3),
    ("LT-1042", "MacBook Pro 14", None),
    ("LT-1057", "ThinkPad X1 Carbon", 5),
    ("MN-2203", "Dell UltraSharp 27", None),
    ("MN-2230", "Dell UltraSharp 27", 6),
    ("PH-3310", "Pixel 8", 2),
    ("LT-1075", "ThinkPad X1 Carbon", None),
    ("PH-3108", "iPhone 11", None),
    ("PH-3180", "iPhone 11", None),
]


def numbered(columns: str, rows: list[Any]) -> list[Row]:
    return [
        {"id": number, **dict(zip(columns.split(), row, strict=True))}
        for number, row in enumerate(rows, 1)
    ]


def seed() -> dict[str, list[Row]]:
    employees = numbered("name title department office", EMPLOYEES)
    for each in employees:
        each["email"] = each["name"].lower().replace(" ", ".") + "@example.com"
        each["phone"] = f"+44 20 7946 0{100 + 7 * each['id']}"
    return {
        "employees": employees,
        "time_off": numbered("employee kind first last note status", TIME_OFF),
        "equipment": numbered("tag model holder", EQUIPMENT),
    }
