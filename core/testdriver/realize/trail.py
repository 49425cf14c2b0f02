"""The moves made so far, and what they have told the app."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import StrEnum
from typing import Literal
from urllib.parse import urldefrag

from testdriver.evidence.calls import Call
from testdriver.evidence.surface import Op, Recipe, Rung
from testdriver.realize.brief import Brief
from testdriver.realize.control import Control
from testdriver.realize.traffic import Sent
from testdriver.realize.view import View

DRAFTING = ("fill", "select")


class Reason(StrEnum):
    """The reasons for a step that later choices depend on. Any other is only for the report."""

    ACKNOWLEDGES = "the confirmation asks for it"
    IS_A_PART = "it takes a part of a date"
    OPENS_A_LIST = "its list may offer an argument"
    UNFOLDS = "it may unfold a remembered field"
    NAMES_THE_GOAL = "it names the goal"
    GOES_ON = "it goes on to the next step"
    SHOWS_MORE_ROWS = "it shows more rows"
    AS_BEFORE = "it sends the same request as before"


@dataclass(frozen=True)
class Binding:
    """How an argument reached the app: entered, or implied by a row or by the page."""

    kind: Literal["input", "row", "page", "start"]
    fit: float = 1
    control: Control | None = None
    since: View | None = None  # a row's menu speaks for the row; what was there before does not

    def was_reset(self, before: View, after: View) -> bool:
        field = self.control
        if not (field and field.editable and field.role != "combobox"):
            return False
        was, now = before.again(field), after.again(field)
        return bool(was and now and was.value and not now.state and now.value != was.value)


@dataclass(frozen=True)
class Step:
    op: Op
    control: Control | None
    value: str = ""  # the text, the option's label, the file or the key
    binds: Mapping[str, Binding] = field(default_factory=dict)
    rung: Rung = "discover"
    why: Reason | str = ""
    runner_up: str = ""
    recalls: int | None = None  # the remembered move that it stands for
    arms: bool = False  # it said what is to be done, so that a bare "Save" may follow
    answer: str = ""
    replaces: bool = False  # what was chosen before, in a list of several choices
    guessed: bool = False  # words do not vouch for it, so only the old request may follow
    picks: bool | None = None  # a date comes from a calendar, is typed, or whichever works
    waits: tuple[Call, ...] = ()  # what a demo expected before it

    @property
    def works_a_field(self) -> bool:
        """It opens a dropdown or gives a value, and so leads nowhere else."""
        gives = any(binding.kind == "input" for binding in self.binds.values())
        return gives or self.why in (Reason.OPENS_A_LIST, Reason.IS_A_PART)


@dataclass(frozen=True)
class Progress:
    bound: Mapping[str, Binding] = field(default_factory=dict)
    armed: bool = False
    written: frozenset[str] = frozenset()  # these now have a row, and are not to be entered again
    last_used: Control | None = None

    @property
    def inputs(self) -> list[Control]:
        return [b.control for b in self.bound.values() if b.kind == "input" and b.control]

    def on(self, view: View, brief: Brief) -> "Progress":
        """Add what the page itself says that it is about."""
        bound = dict(self.bound)
        for name, slot in brief.slots.items():
            fit = 0 if slot.family else max(map(slot.named_by, view.headings), default=0)
            if fit and not slot.value.isdigit() and slot.value in view.segments:
                fit = 1  # whatever else the heading says
            if not (fit or slot.describes):
                fit = max((slot.named_by(tab.name) for tab in view.open_tabs), default=0)
            if fit and (name not in bound or bound[name].kind == "row"):
                bound[name] = Binding("page", max(fit, bound[name].fit if name in bound else 0))
        return replace(self, bound=bound)

    def after(self, step: Step, before: View, after: View, brief: Brief) -> "Progress":
        bound = dict(self.bound)
        moved = before.place != after.place
        control = step.control
        leads_on = step.arms and bool(step.binds or not (control and control.href))
        carried = leads_on or step.op == "press" or bool(control and control.submits)
        selected = self._selected_for(step, after, brief) if moved else {}
        if moved and not carried:
            bound = {
                name: binding
                for name, binding in bound.items()
                if binding.kind != "input"
                if _leads_to_a_part(step, self.bound)
                or _still_about(before, after, brief.values.get(name, ""))
            } | selected
        if control and step.op == "click":  # what stood there before is no part of that row
            for name, binding in self.bound.items():
                if binding.kind == "row" and binding.since and name not in step.binds:
                    if not before.is_fresh(control, binding.since):
                        bound.pop(name, None)
        if step.works_a_field and not moved:  # one field may empty or reload another
            kept = step.binds.keys()
            bound = {n: b for n, b in bound.items() if n in kept or not b.was_reset(before, after)}
        left = {tab.name for tab in before.open_tabs} - {tab.name for tab in after.open_tabs}
        for name, slot in brief.slots.items() if control and control.role == "tab" else ():
            if any(map(slot.named_by, left)):
                bound.pop(name, None)
        for name, binding in step.binds.items():
            if moved and (binding.kind == "row" or not carried):
                bound[name] = Binding("page", binding.fit, control)
            elif binding.kind == "input" or name not in bound:
                bound[name] = replace(binding, control=self._place_of(control), since=before)
        armed = (step.arms and bool(carried or selected or not moved)) or (self.armed and not moved)
        return Progress(bound, armed, self.written, None if moved else control).on(after, brief)

    def _selected_for(self, step: Step, page: View, brief: Brief) -> dict[str, Binding]:
        """A toolbar's link leads to a page about the selected row, if that page names it."""
        ticked = {n: b for n, b in self.bound.items() if b.control and b.control.family == "tick"}
        return {
            name: Binding("page", binding.fit, step.control)
            for name, binding in ticked.items()
            if step.arms and name in brief.public
            if not any(brief.public[name] in row for row in page.rows)
            if any(brief.public[name] in text for text in page.texts)
        }

    def _place_of(self, control: Control | None) -> Control | None:
        """A list is often drawn outside the form, and the field that opened it holds the value."""
        apart = control is not None and control.role == "option" and not control.form
        return self.last_used if apart and self.last_used and self.last_used.form else control


def _leads_to_a_part(step: Step, bound: Mapping[str, Binding]) -> bool:
    """A task that is opened from its project's page is that project's, whatever its address."""
    link = step.control
    if link is None or link.in_banner or link.in_navigation:
        return False
    owners = {name for name, binding in bound.items() if binding.kind == "page"}
    return step.recalls is not None or bool(step.binds.keys() - owners)


def _still_about(before: View, after: View, value: str) -> bool:
    old, new = before.segments, after.segments
    ids = {pair for pair in before.place.partition("?")[2].split("&") if re.search(r"=\d", pair)}
    if ids:
        return ids <= set(after.place.partition("?")[2].split("&"))
    naming = [i for i, part in enumerate(old) if part == value or any(map(str.isdigit, part))]
    if naming and old[0] == new[0] and naming[-1] and old[naming[-1]] == new[-1]:
        return True  # as from /shelf/3 to /shelf/edit/3
    stem = old[: naming[-1] + 1] if naming else old
    return stem != [""] and new[: len(stem)] == stem


@dataclass(frozen=True)
class Taken:
    step: Step
    before: View
    after: View
    sent: Sequence[Sent] = ()
    dialogs: Sequence[tuple[str, str]] = ()
    progress: Progress = Progress()
    recipe: Recipe | None = None
    picked: bool = False

    @property
    def writes(self) -> list[Sent]:
        return [sent for sent in self.sent if sent.is_write and not sent.held]

    @property
    def held(self) -> list[Sent]:
        return [sent for sent in self.sent if sent.held]

    @property
    def changed(self) -> bool:
        control = self.step.control
        now = control and self.after.again(control)
        restyled = bool(
            control and now and control.role in ("clickable", "text") and now.hint != control.hint
        )
        return restyled or self.before.appearance != self.after.appearance

    @property
    def fizzled(self) -> bool:
        """Nothing came of it, unless that the menu which it stood in has shut."""
        control, before, after = self.step.control, self.before, self.after
        if not (control and self.step.op == "click") or self.sent or self.dialogs:
            return self.inert
        is_a_command = control.role in ("menuitem", "button", "link") and not control.dialog
        shown = after.again(control)
        if not is_a_command or self.step.works_a_field or (shown and shown.shown):
            return self.inert
        opened = {c.key for c in before.controls if c.state == "covered"}
        fresh = [c for c in after.fresh_since(before) if c.key not in opened]
        stayed = before.path == after.path and urldefrag(before.url).url == urldefrag(after.url).url
        return stayed and not (fresh or after.texts_since(before))

    @property
    def inert(self) -> bool:
        return not (
            self.changed or self.dialogs or any(s.is_write or not s.is_page for s in self.sent)
        )


@dataclass
class Attempt:
    """A move, whether or not the trail has kept it, with the last that was seen after it."""

    taken: Taken
    control: Control
    outcome: View
    later: list[Taken] = field(default_factory=list)  # on any branch that began with it
