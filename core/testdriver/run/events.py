"""What the runner says as it goes. The commands and the terminal app only listen."""

from collections.abc import Callable
from typing import Literal

from testdriver.evidence.record import Record
from testdriver.evidence.run import Run, Stage
from testdriver.evidence.shown import Shown
from testdriver.evidence.state import Verdict
from testdriver.evidence.surface import Plan


class Listed(Record):
    id: str
    file: str
    line: int
    steps: tuple[str, ...]
    sources: tuple[str, ...] = ()  # every project file that it is made of
    fingerprint: str = ""
    revision: str = ""  # changes with anything that could change its run


class Loaded(Record):
    kind: Literal["loaded"] = "loaded"
    scenarios: tuple[Listed, ...]


class Planned(Record):
    kind: Literal["planned"] = "planned"
    scenarios: tuple[str, ...]


class Provisional(Record):
    """Edited claims, judged on the last run's snapshots while the rerun is under way."""

    kind: Literal["provisional"] = "provisional"
    scenario: str
    verdicts: tuple[Verdict, ...]


class Replied(Record):
    """A worker's answer. One without a message ends its job."""

    kind: Literal["replied"] = "replied"
    message: str = ""
    refuses: bool = False


class Problem(Record):
    """Something could not run."""

    kind: Literal["problem"] = "problem"
    message: str
    scenario: str = ""
    file: str = ""
    line: int | None = None


class RunStarted(Record):
    kind: Literal["run started"] = "run started"
    run: str
    scenario: str


class StageStarted(Record):
    kind: Literal["stage started"] = "stage started"
    number: int
    title: str


class StageFinished(Record):
    kind: Literal["stage finished"] = "stage finished"
    stage: Stage


class Searching(Record):
    """A search is under way, and this is its next move."""

    kind: Literal["searching"] = "searching"
    step: str
    move: str
    scenario: str = ""


class Offer(Record):
    """A move that a person may pick."""

    id: int
    move: str
    where: str = ""
    values: tuple[str, ...] | None = None  # it needs one; `{name}` stands for an argument
    takes_text: bool = False  # any other value too


class Outline(Record):
    """A page, for one who shows the way. It waits for an `Answer`."""

    kind: Literal["outline"] = "outline"
    step: str
    arguments: dict[str, str]
    moves: tuple[str, ...]
    page: Shown
    offers: tuple[Offer, ...]
    writes: tuple[Plan, ...]  # the last move would send these, and there is nothing to pick
    note: str = ""


class Answer(Record):
    do: Literal["pick", "send", "back", "look", "quit"]
    id: int = 0
    value: str = ""


class Judged(Record):
    kind: Literal["judged"] = "judged"
    verdict: Verdict


class RunFinished(Record):
    kind: Literal["run finished"] = "run finished"
    run: Run
    escalation: int | None = None


Event = (
    Loaded
    | Planned
    | Provisional
    | Replied
    | Problem
    | RunStarted
    | StageStarted
    | StageFinished
    | Searching
    | Outline
    | Judged
    | RunFinished
)
Emit = Callable[[Event], None]


def ignore(_: Event) -> None:
    """For runs that nobody watches."""
