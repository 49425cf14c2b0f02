"""One thing that can be pressed or filled, with its name, its row and its state."""

import re
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from testdriver.realize.text import fit, fold, words

TICKED = frozenset({"checkbox", "radio", "switch", "menuitemcheckbox", "menuitemradio"})


_DATE_PART = "(?:yyyy|aaaa|jjjj|mm|dd|jj|tt|gg)"
_DATE_PATTERN = re.compile(rf"(?i)\b{_DATE_PART}([./-]){_DATE_PART}\1{_DATE_PART}\b")


class Option(NamedTuple):
    label: str
    value: str
    selected: bool
    disabled: bool


@dataclass(frozen=True, eq=False)
class Control:
    """See js/page.js. `state` is empty, or one of hidden, invisible, disabled and covered."""

    number: int
    role: str
    name: str
    aria: str
    text: str
    tag: str
    type: str
    test_id: str
    test_id_name: str
    id: str
    field: str
    placeholder: str
    autocomplete: str
    href: str
    hint: str
    drawing: str
    blank: bool  # a button with neither words nor a picture
    value: str
    checked: bool | None
    options: list[Option]
    multiple: bool
    required: bool
    editable: bool
    popup: bool
    expanded: bool | None
    opens: int
    current: bool
    submits: bool
    form: int
    action: str
    section: str
    dialog: str
    column: str
    beside: str
    rows: list[list[str]]
    line: list[str]
    shape: str
    lineage: list[int]
    passing: bool
    drags: bool
    in_menu: bool
    in_navigation: bool
    in_banner: bool
    state: str
    frame: int  # see browser/hands.py
    frame_path: str
    tipped: bool = False  # its name shows only under the pointer

    def __str__(self) -> str:
        row = f' by "{self.anchor}"' if self.anchor not in ("", self.section) else ""
        return f'{self.role} "{self.name or self.test_id or self.field or self.hint[:40]}"{row}'

    @property
    def family(self) -> str:
        if self.role in ("select", "file"):
            return self.role
        if self.role in TICKED:
            return "tick"
        return "field" if self.editable or self.role in ("textbox", "searchbox") else "press"

    @property
    def navigates(self) -> bool:
        return self.href.startswith("http") and not self.href.endswith("#")

    @property
    def shown(self) -> bool:
        return self.state not in ("hidden", "invisible")

    @property
    def frames_the_page(self) -> bool:
        return self.in_navigation or self.in_banner

    @property
    def is_the_sites(self) -> bool:
        """Tabs frame a page too, and yet are its own."""
        return self.frames_the_page and self.role != "tab"

    @property
    def has_words(self) -> bool:
        return bool(re.search(r"[^\W\d_]{2}|[\u3040-\u9fff]", self.name))

    @property
    def date_pattern(self) -> str:
        """Such as "dd/mm/yyyy", where it shows one."""
        found = _DATE_PATTERN.search(f"{self.placeholder} {self.name} {' '.join(self.line)}")
        return "yyyy-mm-dd" if self.type == "date" else found[0].lower() if found else ""

    @property
    def is_a_heading(self) -> bool:
        return self.role == "text" and bool(re.fullmatch(r"h\d|legend|caption", self.tag))

    @property
    def only_advises(self) -> bool:
        return self.role == "clickable" and {"press", "enter"} <= set(words(self.name))

    @property
    def anchor(self) -> str:
        """The first text of its row, which usually says whose row it is."""
        return self.rows[0][0] if self.rows else ""

    @property
    def says_whose(self) -> bool:
        """ "Role for Ann", in Ann's row."""
        owner = rf"\b(for|of|für|von|pour|de|para|per|voor) {re.escape(self.anchor)}$"
        return bool(self.anchor and re.search(owner, self.name))

    @property
    def own_texts(self) -> tuple[str, ...]:
        return (self.name, *(self.rows[0] if self.rows else self.line))

    @property
    def heads(self) -> list[str]:
        """The texts that say whose row it is in."""
        row = self.rows[0] if self.rows else self.line
        return row[: _head_of(row)]

    @cached_property
    def label(self) -> str:
        """What tells it from its neighbours, for an icon too."""
        return fold(self.name) or f"~{self.hint}"

    @property
    def title(self) -> str:
        """Its name without the description that a card or an option may have under it."""
        first = next(iter(self.rows[0] if self.rows and not self.line else self.line), "")
        return first if first and self.name.startswith(f"{first} ") else self.name

    @cached_property
    def kind(self) -> tuple[str, ...]:
        """The same in every row: "Options for Bob" and "Options for Ann" are of one kind."""
        own = set(words(self.anchor))
        rest = " ".join(word for word in words(self.name) if word not in own and not word.isdigit())
        personal = rest and own & set(words(self.name)) and not self.name.startswith(self.anchor)
        return self.role, f"{rest} …" if personal else self.label, self.shape, self.dialog

    @cached_property
    def key(self) -> tuple[str, ...]:
        """The same for this control after the page is loaded or drawn again."""
        anchor = re.sub(r"\d+", "#", self.anchor)
        return (
            self.role,
            self.label if self.name else self.label + self.drawing,
            anchor,
            self.section,
            self.field,
            self.shape,
            self.frame_path,
            "opens" * self.popup,
        )

    def row_fit(self, value: str, *, heads: bool = False) -> float:
        """How surely it belongs to `value`. The first text of a row outranks the later ones.

        With `heads`, only the first counts.
        """
        pieces = self.rows or [self.line]
        ranked = (
            fit(piece, value) - 0.12 * (position >= _head_of(row)) - 0.02 * depth
            for depth, row in enumerate(pieces)
            for position, piece in enumerate(row[: _head_of(row)] if heads else row)
        )
        return max(0.0, *ranked, fit(self.column, value) - 0.05)

    def anchor_differs(self, other: "Control | None") -> bool:
        """Whether the two stand in different rows of one list."""
        if other is None or not self.anchor or not other.anchor or self.dialog != other.dialog:
            return False
        return not self.in_menu and all(other.anchor not in row for row in self.rows)

    def is_again(self, other: "Control") -> bool:
        """In another view. The text around a form's field changes as the form is used."""
        mine, theirs = ((c.role, c.label, c.field, c.shape) for c in (self, other))
        is_alone = not self.column and (self.number == other.number or self.family != "press")
        return self.key == other.key or (mine == theirs and is_alone)

    def closeness(self, other: "Control") -> int:
        """How many ancestors the two share."""
        if self.frame != other.frame:
            return 0
        return len(set(self.lineage) & set(other.lineage))


def _head_of(row: list[str]) -> int:
    """How many pieces say whose row it is: a number in the first column leaves that to the next."""
    return 2 if row and row[0].lstrip("#").isdigit() else 1
