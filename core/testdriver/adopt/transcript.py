"""What a test did, in its order."""

from dataclasses import dataclass, field
from typing import Any, Literal

from testdriver.adopt.playwright_calls import TYPING


@dataclass(frozen=True)
class Call:
    """One link of `page.get_by_role("row").first.click()`."""

    name: str
    values: tuple[Any, ...] | None = None  # `None` for a property
    named: dict[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class Chain:
    """The calls that lead from the page to a locator."""

    calls: tuple[Call, ...] = ()

    def then(self, call: Call) -> "Chain":
        return Chain((*self.calls, call))


@dataclass(eq=False)
class Browsing:
    """A browser context."""

    options: dict[str, Any]
    heir_of: "Browsing | None" = None  # by its `storage_state`


@dataclass(frozen=True)
class Control:
    """What a move was made on, as a person would know it."""

    label: str = ""
    type: str = ""
    is_button: bool = False
    in_dialog: bool = False


@dataclass(eq=False)
class Event:
    kind: Literal["visit", "move", "expect"]
    browsing: Browsing
    chain: Chain
    call: Call
    place: str  # the file and line
    url: str  # where the page was; for a visit, where it was sent
    url_after: str = ""
    control: Control = field(default_factory=Control)
    dialogs: list[Call] = field(default_factory=list)  # how each was answered
    text: str = ""  # all that the page showed when an `expect` held
    sent: bool = False  # a request that may write
    is_turned_down: bool = False  # by its status, or by a form that came back
    is_an_error: bool = False
    wrote: bool = False
    asks_password_after: bool = False
    record: Any = None  # once it was done


def typed_text(event: Event) -> str:
    call = event.call
    given = (*(call.values or ()), call.named.get("value"), call.named.get("text"))
    return str(next(filter(None, given), "")) if call.name in TYPING else ""


@dataclass(frozen=True)
class Note:
    """Something that the scenario does not do as the test did."""

    place: str
    text: str

    def __str__(self) -> str:
        return f"{self.place}: {self.text}" if self.place else self.text


@dataclass
class Transcript:
    events: list[Event] = field(default_factory=list)
    notes: list[Note] = field(default_factory=list)

    def note(self, place: str, text: str) -> None:
        if Note(place, text) not in self.notes:
            self.notes.append(Note(place, text))


@dataclass
class Test:
    __test__ = False

    id: str
    name: str
    file: str
    transcript: Transcript
    initial: Any = None  # the record before it
    problem: str = ""  # why it is not adopted
