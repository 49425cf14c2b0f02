"""The school's records: each table is a list of rows, as a database would give them."""

from typing import Any

Row = dict[str, Any]

PASSWORD = "autumn-term"
USERS = {"maria": "Maria Okafor", "liam": "Liam Chen", "priya": "Priya Nair"}
TEACHERS = {"Maria Okafor"}
SECTIONS = ["Monday morning", "Tuesday afternoon", "Thursday evening"]
KINDS = ["Homework", "Essay", "Lab report", "Project"]
CLASSMATES = ["Amara Diallo", "Liam Cheng", "Noah Berg", "Priya Nair", "Sofia Rossi"]

COURSES = [
    ("ART 110", "Art History", "Jonas Weber"),
    ("BIO 101", "Cell Biology", "Maria Okafor"),
    ("BIO 102", "Cell Biology Lab", "Maria Okafor"),
    ("BIO 210", "Genetics", "Maria Okafor"),
    ("BIO 230", "Plant Science", "Maria Okafor"),
    ("CHE 101", "General Chemistry", "Hana Sato"),
    ("CHE 201", "Organic Chemistry I", "Hana Sato"),
    ("CHE 202", "Organic Chemistry II", "Hana Sato"),
    ("ENV 120", "Ecology", "Maria Okafor"),
    ("ENV 240", "Marine Biology", "Maria Okafor"),
    ("ENV 245", "Marine Geology", "Jonas Weber"),
    ("MAT 150", "Statistics", "Omar Haddad"),
]
ASSIGNMENTS = [
    (2, "Microscope basics", "Lab report", "2031-09-12", 20),
    (2, "Osmosis worksheet", "Homework", "2031-09-19", 10),
    (2, "Osmosis worksheet 2", "Homework", "2031-09-26", 10),
    (2, "The cell cycle", "Essay", "2031-10-03", 50),
    (2, "Organelle poster", "Project", "2031-10-10", 30),
    (2, "Enzyme kinetics", "Lab report", "2031-10-17", 40),
    (4, "Punnett squares", "Homework", "2031-09-22", 15),
    (7, "Naming alkanes", "Homework", "2031-09-24", 10),
    (10, "Tide pool survey", "Project", "2031-10-06", 60),
]
ANNOUNCEMENTS = [
    (2, "Welcome to Cell Biology", "Please read the first chapter.", True),
    (2, "Office hours", "Wednesdays at two, in room 114.", False),
    (10, "Welcome aboard", "The syllabus is in the library.", True),
    (10, "Reading list", "Start with chapters 1 to 3.", False),
    (10, "Field trip dates", "We visit the harbour in week five.", False),
    (10, "Field trip kit list", "Bring boots and a waterproof coat.", False),
    (10, "Guest lecture", "Dr Silva speaks on coral reefs.", False),
    (10, "Room change", "We now meet in room 208.", False),
]


def rows(columns: str, values: list[Any]) -> list[Row]:
    return [
        {"id": number, **dict(zip(columns.split(), row, strict=True))}
        for number, row in enumerate(values, start=1)
    ]


def seed() -> dict[str, list[Row]]:
    places = [(course, "Liam Chen", SECTIONS[0]) for course in (1, 2, 4, 6, 7, 12)]
    places += [
        (course, student, SECTIONS[number % 3])
        for course in (2, 10)
        for number, student in enumerate(CLASSMATES)
    ]
    work = [(1, student, "My slides are in the lab book.", 17, "Good") for student in CLASSMATES]
    work += [
        (assignment, student, "Water moves towards the saltier side.", None, "")
        for assignment in (2, 3)
        for student in sorted([*CLASSMATES, "Liam Chen"])
    ]
    return {
        "courses": rows("code title teacher", COURSES),
        "enrolments": rows("course student section", places),
        "assignments": rows("course title kind due points", ASSIGNMENTS),
        "submissions": rows("assignment student answer score feedback", work),
        "announcements": rows("course title body pinned", ANNOUNCEMENTS),
    }


class Store:
    def __init__(self) -> None:
        self.tables = seed()

    def where(self, table: str, **values: Any) -> list[Row]:
        return [row for row in self.tables[table] if values.items() <= row.items()]

    def add(self, table: str, **values: Any) -> None:
        last = max((row["id"] for row in self.tables[table]), default=0)
        self.tables[table].append({"id": last + 1, **values})

    def remove(self, table: str, **values: Any) -> None:
        for row in self.where(table, **values):
            self.tables[table].remove(row)


store = Store()
