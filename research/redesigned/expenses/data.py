"""The people, their claims, and who may do what to a claim."""

from dataclasses import dataclass, field

PASSWORD = "receipts"
PEOPLE = {"maya": "Maya Lindqvist", "daniel": "Daniel Okafor", "priya": "Priya Raman"}
APPROVERS, PAYERS = ("daniel", "priya"), ("priya",)
CATEGORIES = ("Equipment", "Lodging", "Meals", "Software", "Training", "Travel")
STATUSES = ("Submitted", "Draft", "Rejected", "Approved", "Paid")
SEED = (
    ("maya", "Train to Hamburg", "Travel", "89.90", "2025-01-14", "Paid"),
    ("daniel", "Leadership workshop", "Training", "450.00", "2025-01-16", "Paid"),
    ("priya", "Tax handbook", "Training", "64.00", "2025-01-21", "Paid"),
    ("maya", "Airport parking", "Travel", "36.00", "2025-01-27", "Draft"),
    ("maya", "Hotel in Lyon", "Lodging", "412.00", "2025-02-03", "Submitted"),
    ("maya", "Hotel in Lille", "Lodging", "238.00", "2025-02-05", "Submitted"),
    ("daniel", "Team lunch, January", "Meals", "142.30", "2025-02-06", "Approved"),
    ("priya", "Taxi to the auditors", "Travel", "27.40", "2025-02-07", "Submitted"),
    ("maya", "USB-C dock", "Equipment", "119.00", "2025-02-10", "Approved"),
    ("daniel", "Flight to Lisbon", "Travel", "264.15", "2025-02-12", "Approved"),
    ("priya", "Spreadsheet add-on", "Software", "48.00", "2025-02-13", "Submitted"),
    ("maya", "Airport shuttle", "Travel", "18.50", "2025-02-17", "Draft"),
    ("daniel", "Hotel in Lisbon", "Lodging", "330.00", "2025-02-18", "Approved"),
    ("priya", "Desk lamp", "Equipment", "39.99", "2025-02-19", "Draft"),
    ("maya", "Client dinner, Norda", "Meals", "156.80", "2025-02-20", "Approved"),
    ("daniel", "Team lunch, February", "Meals", "151.10", "2025-02-24", "Submitted"),
    ("priya", "Payroll seminar", "Training", "210.00", "2025-02-25", "Submitted"),
    ("maya", "Train to Munich", "Travel", "124.60", "2025-02-27", "Submitted"),
    ("daniel", "Headset", "Equipment", "79.00", "2025-03-03", "Draft"),
    ("priya", "Train to Bonn", "Travel", "58.20", "2025-03-04", "Approved"),
    ("maya", "Font licence", "Software", "75.00", "2025-03-06", "Rejected"),
)


@dataclass
class Claim:
    id: int
    owner: str
    title: str
    category: str
    amount: str
    spent_on: str
    status: str
    notes: str = ""
    billable: bool = False
    reason: str = ""
    reference: str = ""

    def verbs(self, user: str) -> list[str]:
        """What the user may do to this claim, in the order of its buttons."""
        allowed = []
        if self.owner == user:
            is_open = self.status in ("Draft", "Rejected")
            allowed += ["edit", "submit", "duplicate", "delete"] if is_open else ["duplicate"]
            allowed += ["withdraw"] if self.status == "Submitted" else []
        elif self.status == "Submitted" and user in APPROVERS:
            allowed += ["approve", "reject"]
        if self.status == "Approved" and user in PAYERS:
            allowed.append("pay")
        return allowed


@dataclass
class Ledger:
    claims: list[Claim] = field(default_factory=list)
    history: list[tuple[int, str, str]] = field(default_factory=list)
    last_id: int = 0

    def reset(self) -> None:
        self.claims = [Claim(number, *row) for number, row in enumerate(SEED, start=101)]
        self.history, self.last_id = [], self.claims[-1].id

    def add(self, claim: Claim) -> Claim:
        self.last_id = claim.id = self.last_id + 1
        self.claims.append(claim)
        return claim
