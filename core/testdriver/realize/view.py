"""A page as a person reads it: its controls, each with its name, its row and its state."""

import re
from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple
from urllib.parse import parse_qsl, unquote, urlsplit

from testdriver.evidence.record import digest
from testdriver.evidence.redaction import scrub
from testdriver.realize.text import fit, fold, words

if TYPE_CHECKING:
    from playwright.sync_api import Frame

TICKED = frozenset({"checkbox", "radio", "switch", "menuitemcheckbox", "menuitemradio"})
_READ_ALOUD = (
    "name",
    "aria",
    "text",
    "placeholder",
    "href",
    "value",
    "section",
    "dialog",
    "beside",
)

_ONE_ENTRANCE = re.compile(r"^/$|\.(php|cgi|pl|aspx?|jsp|do)$")
_NO_PLACE = re.compile(r"(?i)^(_.*|[qs]|paged|search.*|.*(nonce|token|csrf|sort|order|filter).*)$")

Tooltips = dict[tuple[str, ...], str]  # by the key of a control that has no name


class Option(NamedTuple):
    label: str
    value: str
    selected: bool
    disabled: bool


@dataclass(eq=False)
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
    in_menu: bool
    in_navigation: bool
    in_banner: bool
    state: str
    frame: "Frame"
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
    def only_advises(self) -> bool:
        return self.role == "clickable" and {"press", "enter"} <= set(words(self.name))

    @property
    def anchor(self) -> str:
        """The first text of its row, which usually says whose row it is."""
        return self.rows[0][0] if self.rows else ""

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
        rest = " ".join(word for word in words(self.name) if word not in own)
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

    def closeness(self, other: "Control") -> int:
        """How many ancestors the two share."""
        if self.frame is not other.frame:
            return 0
        return len(set(self.lineage) & set(other.lineage))


@dataclass(eq=False)
class View:
    url: str
    controls: list[Control] = field(default_factory=list)
    headings: list[str] = field(default_factory=list)
    texts: list[str] = field(default_factory=list)
    at_rest: bool = True
    sealed: bool = False  # it has a closed shadow root, which cannot be read
    _fresh: dict["View", Collection[Control]] = field(default_factory=dict, repr=False)

    def add_frame(
        self, data: dict[str, Any], frame: "Frame", frame_path: str, tooltips: Tooltips
    ) -> None:
        rows = [[scrub(piece) for piece in row] for row in data["rows"]]
        for raw in data["controls"]:
            raw |= {name: scrub(raw[name]) for name in _READ_ALOUD if raw[name]}
            own = (raw["aria"], raw["text"])  # text that only stands beside it is its row's
            around = ([piece for piece in rows[i] if piece not in own] for i in raw["rows"])
            raw["rows"] = [row for row in around if row]
            raw["line"] = [p for p in rows[raw["line"]] if p not in own] if raw["line"] >= 0 else []
            raw["options"] = [Option(scrub(label), *rest) for label, *rest in raw["options"]]
            control = Control(**raw, frame=frame, frame_path=frame_path)
            if not control.name and (tip := tooltips.get(control.key)):
                control = replace(control, name=tip, tipped=True)
            self.controls.append(control)
        self.headings += map(scrub, data["headings"])
        self.texts += map(scrub, data["texts"])
        self.sealed = self.sealed or data["sealed"]
        self.at_rest = self.at_rest and data["at_rest"]

    @cached_property
    def path(self) -> str:
        parts = urlsplit(self.url)
        inner = parts.fragment.partition("?")[0].rstrip("/")
        return unquote(parts.path + (f"#{inner}" if "/" in inner else ""))

    @cached_property
    def place(self) -> str:
        """Which page this is. Where one script serves them all, its query says so."""
        query = parse_qsl(urlsplit(self.url).query)
        if _ONE_ENTRANCE.search(self.path):
            query = [(key, value) for key, value in query if not _NO_PLACE.match(key)]
        else:
            query = [(key, value) for key, value in query if words(key)[-1:] == ("id",)]
        return f"{self.path}?{'&'.join(map('='.join, query))}" if query else self.path

    @cached_property
    def segments(self) -> list[str]:
        return re.split(r"[/?&=]", self.place.strip("/"))

    @cached_property
    def usable(self) -> list[Control]:
        return [control for control in self.controls if not control.state]

    @cached_property
    def open_tabs(self) -> list[Control]:
        return [c for c in self.controls if c.role == "tab" and c.current and c.shown]

    @cached_property
    def unseen_choosers(self) -> set[Control]:
        return {c for c in self.controls if c.role == "combobox" and c.state == "invisible"}

    @cached_property
    def is_shut(self) -> bool:
        """Whether a dialog or its like keeps a person from the rest of the page."""
        return any(control.state == "covered" for control in self.controls)

    @cached_property
    def _wrappers(self) -> set[tuple[int, str]]:
        """The elements right around real controls, each with that control's label."""
        real = (c for c in self.usable if c.role not in ("clickable", "text"))
        labels = ((c, ("", c.label) if c.family == "tick" else (c.label,)) for c in real)
        return {(n, label) for c, each in labels for n in c.lineage[-2:] for label in each}

    @cached_property
    def labels(self) -> set[str]:
        return {control.label for control in self.controls}

    @cached_property
    def signature(self) -> str:
        """The page's build: its controls and where they sit, without the data in them."""
        if not self.at_rest:
            return ""
        parts = (
            (c.role, c.shape, c.field if c.family != "press" else "", _wording(c))
            for c in self.controls
            if c.role not in ("text", "option") and not c.passing
        )
        return digest([re.sub(r"\d+", "#", "|".join(part)) for part in dict.fromkeys(parts)])

    @cached_property
    def appearance(self) -> str:
        """Differs whenever a person could tell that something happened."""
        controls = [
            (c.key, c.state, c.value, c.checked, c.expanded, c.current, c.options)
            for c in self.controls
            if c.state != "invisible" and c.role != "text"
        ]
        texts = [re.sub(r"\d+", "#", text) for text in self.texts]
        return digest([self.path, urlsplit(self.url).query, controls, texts])

    @cached_property
    def _namesakes(self) -> Counter[tuple[str, ...]]:
        listed = (c for c in self.controls if c.anchor)
        rows = {(c.role, c.label, c.shape, c.dialog, c.anchor) for c in listed}
        return Counter(row[:4] for row in rows)

    @cached_property
    def _kinds(self) -> Counter[tuple[str, ...]]:
        return Counter(kind for kind, _ in {(c.kind, c.anchor) for c in self.controls if c.anchor})

    @cached_property
    def _by_key(self) -> dict[tuple[str, ...], list[Control]]:
        found: dict[tuple[str, ...], list[Control]] = {}
        for control in self.controls:
            found.setdefault(control.key, []).append(control)
        return found

    def position_of(self, control: Control) -> int:
        """Among those of its role in its form, its dialog or, in a list, its row."""

        def home(c: Control) -> tuple[object, ...]:
            return c.role, c.form, c.dialog, c.anchor if c.column or self.is_repeated(c) else ""

        alike = [c for c in self.controls if c is control or (c.shown and home(c) == home(control))]
        return alike.index(control) if control in alike else 0

    def only_wraps(self, control: Control) -> bool:
        labels = {control.label, fold(control.name)}
        return any((control.number, label) in self._wrappers for label in labels)

    def is_repeated(self, control: Control) -> bool:
        """Whether other rows have the same control, so that its row is what tells it apart."""
        return self._namesakes[control.role, control.label, control.shape, control.dialog] > 1

    def is_in_every_row(self, control: Control) -> bool:
        """As `is_repeated`, but its name may say whose it is."""
        return self._kinds[control.kind] > 1 or self.is_repeated(control)

    def has_submit(self, field: Control) -> bool:
        """Then what entering a value sends is a draft or a check, and not the save."""
        return any(c.submits and c.shown and c.form == field.form for c in self.controls)

    def is_unfinished(self, button: Control) -> bool:
        """Whether the browser itself would refuse to send its form."""
        fields = (c for c in self.usable if button.submits and c.form == button.form)
        return any(c.required and not c.value for c in fields if c.family in ("field", "select"))

    def again(self, control: Control) -> Control | None:
        """A control of an earlier view, in this one."""
        same = self._by_key.get(control.key, [])
        if not same and control.family in ("field", "select") and not control.column:
            same = self._wherever_it_stands(control)
        same = [c for c in same if c.rows[:1] == control.rows[:1]] or same
        kept = [c for c in same if c.number == control.number]
        usable = [c for c in same if not c.state]
        return next(iter(kept or usable or same), None)

    def _wherever_it_stands(self, field: Control) -> list[Control]:
        """The text around a form's field changes as the form is filled in."""
        mark = (field.role, field.label, field.field, field.shape)
        same = [c for c in self.controls if (c.role, c.label, c.field, c.shape) == mark]
        if len(same) != 1:
            return []
        is_alone = not field.anchor or field.dialog or (field.id and field.id == same[0].id)
        return same if is_alone else []

    def fresh_since(self, earlier: "View") -> Collection[Control]:
        """The controls that have come into view, in the page's order."""
        if earlier not in self._fresh:
            before = earlier.controls if earlier.place == self.place else []
            known = {(c.key, c.state) for c in before}
            known |= {(c.key, "covered") for c in before if c.shown}
            self._fresh[earlier] = dict.fromkeys(
                c for c in self.controls if c.shown and (c.key, c.state) not in known
            )
        return self._fresh[earlier]

    def is_fresh(self, control: Control, earlier: "View") -> bool:
        """`control` may be of another view."""
        return any(c in self.fresh_since(earlier) for c in self._by_key.get(control.key, ()))

    def texts_since(self, earlier: "View") -> str:
        known = set(earlier.texts)
        return " ".join(text for text in self.texts if text not in known)


def _head_of(row: list[str]) -> int:
    """How many pieces say whose row it is: a number in the first column leaves that to the next."""
    return 2 if row and row[0].lstrip("#").isdigit() else 1


def _wording(control: Control) -> str:
    is_data = control.role in ("link", "clickable") and not control.in_navigation
    return "" if is_data or control.popup or control.tipped else fold(control.name)
