"""The Crystallize view: stable paths as plain tests, waiting for a person's yes or no."""

import difflib
from collections.abc import Iterator
from functools import partial

from rich.console import RenderableType
from rich.text import Text
from textual import work
from textual.binding import Binding

from testdriver.crystallize.candidates import Candidate
from testdriver.crystallize.header import read_header
from testdriver.run.jobs import Job
from testdriver_tui import looks
from testdriver_tui.app import details
from testdriver_tui.app.dialogs import Confirm
from testdriver_tui.app.rows import Row
from testdriver_tui.app.view import View


class CrystallizeView(View):
    TITLE = "Crystallize"
    BINDINGS = [
        Binding("a", "approve", "Approve", tooltip="Approve: write it into crystallized/"),
        Binding("x", "reject", "Reject", tooltip="Reject: never offer this path again"),
    ]

    def __init__(self) -> None:
        super().__init__()
        self._candidates: dict[int, Candidate] = {}

    def reload(self) -> None:
        self.title("Candidates")
        self._candidates = {
            c.id: c for c in self.app.desk.candidates.current() if self.matches(c.scenario)
        }
        self.rows.show([Row(number, partial(_row, c)) for number, c in self._candidates.items()])
        self.describe()

    def describe(self) -> None:
        self.detail.show(self._proposal(), self.rows.key)

    def text_to_copy(self) -> str:
        candidate = self._candidates.get(self.rows.key)
        return candidate.code if candidate else ""

    def action_approve(self) -> None:
        if candidate := self._candidates.get(self.rows.key):
            file = self.app.desk.project.root / candidate.target
            edited = file.exists() and ((header := read_header(file)) is None or header.edited)
            warning = " It was edited by hand, and those edits will be lost." if edited else ""
            job = Job(kind="approve", numbers=(candidate.id,), confirmed=edited)
            self._decide(f"Write {candidate.target}?{warning}", job)

    def action_reject(self) -> None:
        if candidate := self._candidates.get(self.rows.key):
            job = Job(kind="reject", numbers=(candidate.id,))
            self._decide("Reject it? This path will not be offered again.", job)

    @work
    async def _decide(self, question: str, job: Job) -> None:
        if await self.app.push_screen_wait(Confirm(question)):
            self.app.relay(await self.app.loop.ask(job))
            self.app.reload()

    def _proposal(self) -> Iterator[RenderableType]:
        desk, candidate = self.app.desk, self._candidates.get(self.rows.key)
        if candidate is None:
            runs = desk.project.settings.stable_runs
            yield Text(
                f"There are no candidates. A scenario becomes one after {runs} accepted runs in a "
                "row on one path, with nothing open in the queue.\n\n1, then a, reruns them all.",
                "dim",
            )
            return
        yield details.heading(
            "◇ " + looks.text(candidate.target).plain, f"from {candidate.scenario}"
        )
        if candidate.passed:
            yield looks.text(f"✓ {looks.standing(candidate)}", "green")
        else:
            yield looks.paragraph(
                f"✗ It failed its check, and cannot be approved:\n{candidate.check_output}", "red"
            )
        dark = self.app.current_theme.dark
        if old := desk.candidates.predecessor(candidate):
            changes = difflib.unified_diff(
                old.splitlines(), candidate.code.splitlines(), lineterm="", n=2
            )
            yield from (Text(), details.heading("Against the test that it replaces"))
            yield details.code("\n".join(list(changes)[2:]), "diff", dark=dark)
        yield from (Text(), details.code(candidate.code, dark=dark))


def _row(candidate: Candidate) -> Text:
    mark = ("◇ ", "cyan") if candidate.passed else ("✗ ", "red")
    return Text.assemble(mark, looks.text(looks.short_name(candidate.scenario)))
