"""What the event stores, and the forms that edit it."""

from dataclasses import dataclass
from typing import Any

Row = dict[str, Any]

PASSWORD = "doors-at-nine"
USERS = {"maya": "Maya Lindqvist", "tom": "Tom Achebe", "ines": "Ines Duarte"}
ROOMS = ["Main Hall", "Studio A", "Studio B", "Library", "Terrace"]


@dataclass(frozen=True)
class Field:
    key: str
    label: str
    type: str = "text"
    required: bool = True


@dataclass(frozen=True)
class Kind:
    noun: str
    fields: list[Field]
    seed: str
    first_status: str
    opener: str
    submit: str = "Create"


KINDS = {
    "sessions": Kind(
        "session",
        [
            Field("name", "Title"),
            Field("speaker", "Speaker", "select"),
            Field("room", "Room", "select"),
            Field("minutes", "Length in minutes", "number"),
            Field("abstract", "Abstract", "textarea", required=False),
        ],
        """Opening keynote|Amara Okafor|Main Hall|45|Where the web goes next.|Published
        Design systems at scale|Lena Fischer|Studio A|30|Forty teams, one button.|Published
        Design tokens in practice|Lena Fisher|Studio A|30|Naming colours for good.|Draft
        Accessible forms|Priya Raman|Library|60|Labels, errors and focus.|Published
        Offline first|Jonas Berg|Studio B|30|Syncing without tears.|Draft
        Caching in depth|Mateo Ruiz|Studio A|45|From browser to origin.|Published
        Caching in depth, part 2|Mateo Ruiz|Studio A|45|Invalidation, at last.|Published
        Accessible charts|Priya Raman|Library|30|Data that everyone can read.|Draft
        Closing panel|Amara Okafor|Main Hall|60|Your questions answered.|Draft""",
        first_status="Draft",
        opener="New session",
        submit="Create session",
    ),
    "attendees": Kind(
        "attendee",
        [
            Field("name", "Full name"),
            Field("email", "Email", "email"),
            Field("ticket", "Ticket type", "select"),
            Field("company", "Company", required=False),
        ],
        """Aiko Tanaka|aiko@kumo.example|Standard|Kumo|Checked in
        Ben Carter|ben@harbour.example|Early bird|Harbour|Registered
        Daniel Moore|daniel@oak.example|Standard|Oak Labs|Registered
        Danielle Moore|danielle@oak.example|VIP|Oak Labs|Registered
        Elif Demir|elif@uni.example|Student||Checked in
        Grace Mensah|grace@volta.example|Standard|Volta|Registered
        Oliver Novak|oliver@brno.example|Online|Brno Bits|Registered
        Olivia Novak|olivia@brno.example|Standard|Brno Bits|Registered
        Sam Whitlock|sam@fen.example|Early bird|Fen & Co|Cancelled
        Yusuf Ali|yusuf@delta.example|Standard plus|Delta|Registered""",
        first_status="Registered",
        opener="Register attendee",
        submit="Register",
    ),
    "speakers": Kind(
        "speaker",
        [Field("name", "Full name"), Field("company", "Company", required=False)],
        """Amara Okafor|Northlight|Confirmed
        Jonas Berg|Fjord Apps|Confirmed
        Lena Fischer|Raster|Confirmed
        Lena Fisher|Palette|Confirmed
        Mateo Ruiz|Edgeway|Confirmed
        Priya Raman|Open Door|Confirmed""",
        first_status="Confirmed",
        opener="New speaker",
    ),
    "tickets": Kind(
        "ticket",
        [Field("name", "Name"), Field("price", "Price in euros", "number")],
        """Early bird|190|On sale
        Standard|260|On sale
        Standard plus|340|On sale
        Student|60|On sale
        VIP|520|On sale
        Online|40|On sale""",
        first_status="On sale",
        opener="New ticket type",
    ),
}

store: dict[str, list[Row]] = {}


def reset() -> None:
    for name, kind in KINDS.items():
        keys = [*(field.key for field in kind.fields), "status"]
        store[name] = [
            {"id": number, **dict(zip(keys, line.strip().split("|"), strict=True))}
            for number, line in enumerate(kind.seed.splitlines(), start=1)
        ]


def choices(field: Field) -> list[str]:
    return ROOMS if field.key == "room" else [row["name"] for row in store[f"{field.key}s"]]


def is_valid(field: Field, value: str) -> bool:
    if not value:
        return not field.required
    if field.type == "select":
        return value in choices(field)
    return field.type != "number" or value.isdecimal()


def rename_references(key: str, old: str, new: str) -> None:
    """Sessions and attendees refer to speakers and tickets by name."""
    for row in store["sessions"] + store["attendees"]:
        if row.get(key) == old:
            row[key] = new
