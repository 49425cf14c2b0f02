"""S1: how an action was done. This is the only stratum that adaptation writes."""

from typing import Any, Literal

from pydantic import model_validator

from testdriver.evidence.calls import Call
from testdriver.evidence.record import Record, digest

Op = Literal[
    "click",
    "dblclick",
    "fill",
    "select",
    "check",
    "uncheck",
    "upload",
    "press",
    "drag",
    "hover",
    "visit",
]
Rung = Literal["call", "demo", "replay", "relocate", "discover", "model", "person"]
Safeguard = Literal["confirmation", "password", "one-time code"]
RUNGS: tuple[Rung, ...] = ("call", "demo", "replay", "relocate", "discover", "model", "person")


class Target(Record):
    """A control's fingerprint. In its texts, `{name}` stands for the argument of that name."""

    role: str
    name: str = ""
    test_id: str = ""
    id: str = ""
    field: str = ""
    placeholder: str = ""
    href: str = ""
    hint: str = ""
    section: str = ""
    column: str = ""
    shape: str = ""
    frame: str = ""
    row: tuple[str, ...] = ()
    in_dialog: bool = False
    submits: bool = False
    position: int = 0  # among those of its role in its row, form or dialog
    loose: bool = False  # its row said more than the argument, as "Bob Stone" does for "bob"
    bare: bool = False  # or it bore the argument to the letter
    others: tuple[str, ...] = ()  # what else was on the page, so it is never taken for this

    def __str__(self) -> str:
        label = self.name or self.test_id or self.field or self.hint
        row = f" in the row of {', '.join(self.row)}" if self.row else ""
        return f'{self.role} "{label}"{row}'


class Move(Record):
    op: Op
    target: Target | None = None
    value: str = ""
    option: str = ""  # the value attribute behind a chosen option's label
    replaces: bool = False  # in a list of several choices, it took the place of those before
    binds: tuple[str, ...] = ()  # the arguments that this move gave to the app
    writes: tuple[str, ...] = ()  # the unsafe requests that it caused, as "POST /docs/*"
    carries: tuple[str, ...] = ()  # the steady values in the first of them, as "role={level}"
    reads: tuple[str, ...] = ()  # its GETs whose address could also have acted
    safeguard: Safeguard | None = None
    asked: bool = False  # it raised a native dialog
    answer: str = ""  # typed into a native prompt
    inert: bool = False  # nothing could be seen to happen
    opens: bool = False  # the next move used something that it brought
    picked: bool | None = False  # its date came from a calendar; `None` for the browser's own field
    waits: tuple[Call, ...] = ()  # what its demo expected first
    page: str = ""  # the page's signature; empty when it was not at rest
    place: str = ""  # the page's address, as "/docs/*"

    @property
    def only_guards(self) -> bool:
        """A confirmation's own button or field, as against the control that raises a native one."""
        return self.safeguard is not None and not self.asked

    def __str__(self) -> str:
        return in_words(self.op, self.value, self.target)


def in_words(op: Op, value: str, control: object) -> str:
    """A click's value is "right", or the keys that are held. A drag's is the name of its goal."""
    if control is None:
        return f"{op} {value}"
    if op == "drag":
        return f'drag {control} to "{value}"'
    if op == "click" and value:
        return f"{value}-click {control}"
    return f'{op} "{value}" in {control}' if value else f"{op} {control}"


class Path(Record):
    moves: tuple[Move, ...] = ()
    last_page: str = ""
    demo: str = ""  # a digest of the demo that showed it, so that an edited demo is shown anew
    viewport: tuple[int, int] | None = None  # the size that its demo gave the page
    serves: str = ""  # a digest of the steps that may borrow it; see run/drive/borrowing.py
    replaces: str = ""  # the key of the path that it is a repair of
    expects: str = ""  # a digest of what that demo expected afterwards, which the baseline keeps
    lively: bool = False  # its pages draw themselves as answers come, so no signature holds
    was_flawless: bool = False  # only from format 1, whose baselines kept no pages

    @model_validator(mode="before")
    @classmethod
    def _from_format_one(cls, value: Any) -> Any:
        moves = value.get("moves") if isinstance(value, dict) else None
        if not isinstance(moves, list) or not all(isinstance(move, dict) for move in moves):
            return value
        plain = [{k: v for k, v in move.items() if k not in ("calm", "sound")} for move in moves]
        notes = [
            move.get("calm") and {"legible", "concluded"} <= set(move.get("sound", ()))
            for move in moves
        ]
        return {"was_flawless": any(notes), **value, "moves": plain}

    @property
    def key(self) -> str:
        """Equal for paths that a person would describe in the same words."""
        return digest([(str(move), move.writes, move.safeguard) for move in self.moves])

    @property
    def safeguards(self) -> tuple[Safeguard, ...]:
        return tuple(sorted(move.safeguard for move in self.moves if move.safeguard))

    def looks_like(self, other: "Path") -> bool:
        if self.key != other.key:
            return False
        pairs = list(zip(self.moves, other.moves, strict=True))
        pages = [(a.page, b.page) for a, b in pairs] + [(self.last_page, other.last_page)]
        same_pages = self.lively or other.lively or all(a == b for a, b in pages if a and b)
        return same_pages and all(_build(a) == _build(b) for a, b in pairs)


def _build(move: Move) -> tuple[str, ...]:
    target = move.target
    return (target.test_id, target.field, target.shape, target.frame) if target else ()


class Selector(Record):
    """One link in the chain of a Playwright locator. `text` may hold `{name}`."""

    by: Literal["role", "label", "placeholder", "test_id", "text", "css", "frame", "having"]
    text: str = ""
    role: str = ""


Locator = tuple[Selector, ...]


class Recipe(Record):
    """What plain Playwright code needs to make a move. Each locator was tried on the live page."""

    locator: Locator = ()
    hover: Locator = ()
    value: str = ""  # an option's label, to the letter
    beside: tuple[str, ...] = ()  # the options that stay chosen, in a list of several choices
    dialog: bool = False
    opens_tab: bool = False
    by_chooser: bool = False
    by_calendar: bool = False
    by_keys: bool = False


class Choice(Record):
    """Why a move was made."""

    rung: Rung
    why: str = ""
    runner_up: str = ""
    recipe: Recipe | None = None


class Exchange(Record):
    method: str
    path: str
    status: int | None = None
    held: bool = False


class Cost(Record):
    seconds: float = 0
    retries: int = 0
    model_calls: int = 0
    tokens: int = 0


class Consultation(Record):
    """One question to a model."""

    provider: str
    model: str
    settings: dict[str, int]
    prompt: str  # a hash
    answer: str  # or why there was none
    tokens: int
    seconds: float
    retries: int


class Plan(Record):
    """A way to a write that the gate held back."""

    path: Path
    request: str = ""  # as "POST /docs/7/share"
    fields: tuple[str, ...] = ()
    why: str = ""  # it was held, or it may now go
    is_related: bool = True  # else not even a disposable world may try it
    is_the_old_way: bool = False  # it has the remembered fields or button, however reworded
    is_whole: bool = False  # it is known to do the whole action
    rung: Rung = "discover"

    @property
    def summary(self) -> str:
        return self.request + (f" with {', '.join(self.fields)}" if self.fields else "")


class Lead(Record):
    """A move that looked promising, and what counted against it."""

    move: str
    page: str
    cost: float  # without that
    against: tuple[str, ...]


class Searched(Record):
    """A search that sent nothing."""

    pages: tuple[str, ...] = ()
    tried: tuple[str, ...] = ()  # each move, with what came of it
    leads: tuple[Lead, ...] = ()
    ran_out: str = ""  # the setting whose budget ended it


class Surface(Record):
    """What the realizer reports for one action or sign-in."""

    outcome: Literal["done", "unable", "doubted"]
    problem: str = ""
    path: Path = Path()
    choices: tuple[Choice, ...] = ()
    requests: tuple[Exchange, ...] = ()
    answer: int | None = None  # the status of the request that carried the action
    errors: tuple[str, ...] = ()  # same-origin 5xx and uncaught page errors
    dialogs: tuple[str, ...] = ()
    dismissed: tuple[str, ...] = ()
    banners: tuple[Selector, ...] = ()  # those of them that plain code can find again
    consultations: tuple[Consultation, ...] = ()
    plans: tuple[Plan, ...] = ()  # the likeliest first
    rehearsed: str = ""  # the key of a plan that only a rehearsal may send, if one was
    is_the_old_way: bool = False  # of the plan that was walked
    searched: Searched | None = None
    screenshot: str = ""
    cost: Cost = Cost()

    @property
    def rung(self) -> Rung:
        least: Rung = "discover" if self.searched else "replay"
        rungs = [choice.rung for choice in self.choices]
        return max([*rungs, least] if self.searched else rungs, key=RUNGS.index, default=least)

    @property
    def held(self) -> Plan | None:
        """The plan that waits for a person."""
        return self.plans[0] if self.plans and self.outcome == "unable" else None
