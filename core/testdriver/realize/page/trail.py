"""A move to make, what came of it, and what the moves so far have told the app."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import Literal
from urllib.parse import urldefrag

from testdriver.evidence.calls import Call
from testdriver.evidence.surface import Op, Recipe, Rung, in_words
from testdriver.realize.page.control import Control
from testdriver.realize.page.request import Sent
from testdriver.realize.page.view import View
from testdriver.realize.text import Naming

PRESSING = ("click", "dblclick", "check", "uncheck")
CHOICE = "#choice"  # what the goal asks for in its own words, bound as an argument is


class Purpose(Enum):
    OTHER = auto()
    WORKS_A_WIDGET = auto()  # opens a list, gives a part of a date, carries a choice across
    ACKNOWLEDGES = auto()
    FINDS_A_ROW = auto()
    TURNS_THE_PAGE = auto()
    GOES_ON = auto()  # to a wizard's next step
    FINISHES = auto()


@dataclass(frozen=True)
class Binding:
    """How an argument reached the app: entered, or implied by a row or by the page."""

    kind: Literal["input", "row", "page", "start"]
    naming: Naming = Naming.EXACT
    control: Control | None = None
    since: View | None = None  # a row's menu speaks for the row; what was there before does not


@dataclass(frozen=True, eq=False)
class Step:
    op: Op
    control: Control | None
    value: str = ""  # the text, the option's label, the file or the key
    binds: Mapping[str, Binding] = field(default_factory=dict)
    purpose: Purpose = Purpose.OTHER
    wants: str = ""  # the argument that its widget has yet to take
    rung: Rung = "discover"
    why: str = ""  # only for the report
    runner_up: str = ""
    cost: float = 0
    recalls: int | None = None  # the remembered move that it stands for
    by_place: bool = False  # nothing but its place says so
    guessed: bool = False  # no words vouch for it
    arms: bool = False  # it said what is to be done, so that a bare "Save" may follow
    answer: str = ""
    replaces: bool = False  # what was chosen before, in a list of several choices
    picks: bool | None = None  # a date comes from a calendar, is typed, or whichever works
    waits: tuple[Call, ...] = ()  # what a demo expected before it

    def __str__(self) -> str:
        is_secret = self.control is not None and self.control.type == "password"
        return in_words(self.op, "" if is_secret else self.value, self.control)

    @property
    def gives(self) -> list[str]:
        return [name for name, binding in self.binds.items() if binding.kind == "input"]

    @property
    def picks_unasked(self) -> bool:
        """An option that is no argument, no remembered value and no word of the goal."""
        is_an_option = self.control is not None and self.control.role == "option"
        is_idle = self.recalls is None and self.purpose is Purpose.OTHER and self.rung != "person"
        return is_an_option and is_idle and not (self.binds or self.arms)

    @property
    def works_a_field(self) -> bool:
        """Then it leads nowhere else."""
        return bool(self.gives) or self.purpose is Purpose.WORKS_A_WIDGET


@dataclass(frozen=True)
class Progress:
    """See path/progress.py."""

    bound: Mapping[str, Binding] = field(default_factory=dict)
    armed: bool = False
    written: frozenset[str] = frozenset()  # these now have a row, and are not to be entered again
    last_used: Control | None = None

    @property
    def inputs(self) -> list[Control]:
        return [b.control for b in self.bound.values() if b.kind == "input" and b.control]


@dataclass(frozen=True, eq=False)
class Taken:
    step: Step
    before: View
    after: View
    sent: Sequence[Sent] = ()
    dialogs: Sequence[tuple[str, str]] = ()
    progress: Progress = Progress()
    recipe: Recipe | None = None
    picked: bool = False
    answer: str = ""  # typed into a native prompt
    cleared: bool = False  # a demo, an exact replay or a person vouches for it
    acted: bool = False  # it may have changed the app, so there is no going back
    is_anothers: bool = False  # its control stood in a row that the goal does not name

    @property
    def writes(self) -> list[Sent]:
        return [sent for sent in self.sent if sent.is_write and not sent.held]

    @property
    def held(self) -> list[Sent]:
        return [sent for sent in self.sent if sent.held]

    @property
    def moved(self) -> bool:
        return self.before.place != self.after.place

    @property
    def fresh(self) -> list[Control]:
        """What it brought into view, short of what it only uncovered."""
        covered = {c.key for c in self.before.controls if c.state == "covered"}
        return [c for c in self.after.fresh_since(self.before) if c.key not in covered]

    @property
    def met_an_error_page(self) -> bool:
        return any(s.is_page and not s.is_write and (s.status or 0) >= 400 for s in self.sent)

    @property
    def changed(self) -> bool:
        control = self.step.control
        now = control and control.role in ("clickable", "text") and self.after.again(control)
        restyled = bool(control and now and now.hint != control.hint)
        return restyled or self.before.appearance != self.after.appearance

    @property
    def inert(self) -> bool:
        asked = any(sent.is_write or sent.held or not sent.is_page for sent in self.sent)
        return not (self.changed or self.dialogs or asked)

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
        stayed = before.path == after.path and urldefrag(before.url).url == urldefrag(after.url).url
        return stayed and not (self.fresh or after.texts_since(before))

    def led_to(self, following: "Taken") -> bool:
        """Whether the following move uses something that this one brought."""
        control = following.step.control
        brought = following.before.brought_since(self.before)
        return control is not None and any(each.key == control.key for each in brought)


@dataclass
class Attempt:
    """A move, whether or not the trail has kept it, with the last that was seen after it."""

    taken: Taken
    control: Control
    outcome: View
    failure: str = ""  # why a person could not have made it
    is_spoiled: bool = False  # something was held back before it, so it may have failed for that
    later: list[Taken] = field(default_factory=list)  # on any branch that began with it
