"""A page as a person reads it: its controls, each with its name, its row and its state."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any
from urllib.parse import parse_qsl, unquote, urlsplit

from testdriver.evidence.record import digest
from testdriver.evidence.redaction import scrub
from testdriver.realize.page.control import Control, Option
from testdriver.realize.text import fold, is_a_librarys, is_an_id, words

_READ_ALOUD = "name aria text placeholder href value section dialog beside".split()  # noqa: SIM905
_ONE_ENTRANCE = re.compile(r"^/$|\.(php|cgi|pl|aspx?|jsp|do)$")
_NO_PLACE = re.compile(r"(?i)^(_.*|[qs]|paged|search.*|.*(nonce|token|csrf|sort|order|filter).*)$")

Tooltips = dict[tuple[str, ...], str]  # by the key of a control that has no name


@dataclass(frozen=True, eq=False)
class View:
    url: str
    controls: list[Control] = field(default_factory=list)
    headings: list[str] = field(default_factory=list)
    texts: list[str] = field(default_factory=list)
    rows: list[list[str]] = field(default_factory=list)  # those with nothing to press too
    at_rest: bool = True
    lively: bool = False  # see js/activity.js
    sealed: bool = False  # it has a closed shadow root, which cannot be read
    skimmed: bool = False  # the other rows of a long list were not read
    _fresh: dict["View", Collection[Control]] = field(default_factory=dict, repr=False)

    @classmethod
    def of(cls, url: str, frames: Sequence[dict[str, Any]], tooltips: Tooltips) -> "View":
        """Each frame is what js/page.js has read, with its `frame` and `frame_path`."""

        def every(kind: str) -> list[str]:
            return [scrub(text) for frame in frames for text in frame[kind]]

        controls, listed = [], []
        for frame in frames:
            rows = [[scrub(piece) for piece in row] for row in frame["rows"]]
            controls += [_control(raw, frame, rows, tooltips) for raw in frame["controls"]]
            listed += [rows[index] for index in frame["listed"]]
        return cls(
            url,
            controls,
            every("headings"),
            every("texts"),
            listed,
            at_rest=all(frame["at_rest"] for frame in frames),
            lively=any(frame["lively"] for frame in frames),
            skimmed=any(frame["skimmed"] for frame in frames),
            sealed=any(frame["sealed"] for frame in frames),
        )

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
    def forms_with_fields(self) -> set[int]:
        return {c.form for c in self.controls if c.shown and c.family != "press"}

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
        if self.skimmed or not self.at_rest:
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

    def beside(self, control: Control) -> list[Control]:
        """The shown controls of its form, or of no form if it has none."""
        return [c for c in self.controls if c.shown and c.form == control.form]

    def ids_added_by(self, link: Control) -> set[str]:
        there = View(link.href).segments if link.navigates else []
        return set(filter(is_an_id, there)) - set(self.segments)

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

    def brought_since(self, earlier: "View") -> list[Control]:
        """As `fresh_since`, on another page too, where what every page has is nothing new."""
        known = {c.key for c in earlier.controls if c.state in ("", "covered")}
        frame = {c.label for c in earlier.controls if c.shown and c.frames_the_page}
        fresh = (c for c in self.controls if c.shown and c.key not in known)
        return [c for c in fresh if not (c.frames_the_page and c.label in frame)]

    def is_fresh(self, control: Control, earlier: "View") -> bool:
        """`control` may be of another view."""
        return any(c in self.fresh_since(earlier) for c in self._by_key.get(control.key, ()))

    def texts_since(self, earlier: "View") -> str:
        known = set(earlier.texts)
        return " ".join(text for text in self.texts if text not in known)


def _control(
    raw: dict[str, Any], frame: dict[str, Any], rows: list[list[str]], tooltips: Tooltips
) -> Control:
    raw |= {name: scrub(raw[name]) for name in _READ_ALOUD if raw[name]}
    raw["field"] = "" if is_a_librarys(raw["field"]) else raw["field"]
    own = (raw["aria"], raw["text"])  # text that only stands beside it is its row's
    around = ([piece for piece in rows[i] if piece not in own] for i in raw["rows"])
    raw["rows"] = [row for row in around if row]
    raw["line"] = [p for p in rows[raw["line"]] if p not in own] if raw["line"] >= 0 else []
    raw["options"] = [Option(scrub(label), *rest) for label, *rest in raw["options"]]
    control = Control(**raw, frame=frame["frame"], frame_path=frame["frame_path"])
    tip = not control.name and tooltips.get(control.key)
    return replace(control, name=tip, tipped=True) if tip else control


def _wording(control: Control) -> str:
    is_data = control.role in ("link", "clickable") and not control.in_navigation
    return "" if is_data or control.popup or control.tipped else fold(control.name)
