"""The Crystallize view: stable paths waiting for a yes or no, and the tests that were approved."""

import difflib
from collections.abc import Iterator
from functools import partial

from rich.console import RenderableType
from rich.text import Text
from textual.binding import Binding

from testdriver.crystallize.candidates import Candidate
from testdriver.crystallize.header import read_header
from testdriver.files import read_text
from testdriver.run.tasks.approved import Approved
from testdriver.run.workers.jobs import Job
from testdriver_tui import evidence_text, looks
from testdriver_tui.app.dialogs import Confirm
from testdriver_tui.app.rows import Row
from testdriver_tui.app.view import View

_EDITS_LOST = " It was edited by hand, and those edits will be lost."


class CrystallizeView(View):
    TITLE = "Crystallize"
    BINDINGS = [
        Binding("a", "approve", "Approve", tooltip="Approve a candidate, or a test's successor"),
        Binding("x", "reject", "Reject", tooltip="Reject: never offer this path again"),
        Binding("r", "test", "Run", tooltip="Run the approved test under pytest"),
        Binding("R", "test(True)", "Run all the approved tests", show=False),
        Binding(
            "t", "thaw", "Thaw", tooltip="Thaw: remove the test, and hand back to its scenario"
        ),
    ]

    def __init__(self) -> None:
        super().__init__()
        self._candidates: dict[str, Candidate] = {}  # both by scenario, as the rows are
        self._tests: dict[str, Approved] = {}

    def reload(self) -> None:
        self.title("Tests")
        candidates = self.app.desk.candidates.current()
        self._candidates = {c.scenario: c for c in candidates if self.matches(c.scenario)}
        self._tests = {
            t.scenario: t for t in self.app.approved if self.matches(t.scenario, t.standing)
        }
        fresh = [c for c in self._candidates.values() if c.scenario not in self._tests]
        sections = {
            "Candidates": [Row(c.scenario, partial(_candidate_row, c)) for c in fresh],
            "Approved": [Row(name, partial(self._test_row, t)) for name, t in self._tests.items()],
        }
        self.rows.show(
            [
                row
                for title, rows in sections.items()
                if rows
                for row in (Row(None, partial(Text, title, "bold")), *rows)
            ]
        )
        self.describe()

    def describe(self) -> None:
        self.detail.show(self._account(), self.rows.key)
        self.refresh_bindings()

    def place_to_edit(self) -> tuple[str, int] | None:
        test = self._tests.get(self.rows.key)
        return (str(test.file), 1) if test else None

    def text_to_copy(self) -> str:
        candidate, test = self._candidates.get(self.rows.key), self._tests.get(self.rows.key)
        return candidate.code if candidate else read_text(test.file) if test else ""

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action in ("approve", "reject"):
            candidate = self._candidates.get(self.rows.key)
            return bool(candidate and candidate.passed)
        if action in ("test", "thaw"):
            return bool(self._tests) if parameters else self.rows.key in self._tests
        return action != "screenshot"

    async def action_approve(self) -> None:
        candidate = self._candidates[self.rows.key]
        file = self.app.desk.project.root / candidate.target
        edited = file.exists() and ((header := read_header(file)) is None or header.edited)
        verb = "Replace" if file.exists() else "Write"
        job = Job(kind="approve", numbers=(candidate.id,), confirmed=edited)
        await self._ask(f"{verb} {candidate.target}?{_EDITS_LOST * edited}", job)

    async def action_reject(self) -> None:
        job = Job(kind="reject", numbers=(self._candidates[self.rows.key].id,))
        await self._ask("Reject it? This path will not be offered again.", job)

    def action_test(self, every: bool = False) -> None:
        self.app.loop.test(self._tests if every else [self.rows.key])

    async def action_thaw(self) -> None:
        test = self._tests[self.rows.key]

        def thaw() -> None:
            self.app.tell(self.app.desk.thaw(test.scenario, force=test.header.edited))
            self.app.reload()

        place = self.app.desk.project.relative(test.file)
        question = f"Remove {place}? Its scenario stays.{_EDITS_LOST * test.header.edited}"
        await self.app.push_screen(Confirm(question, thaw))

    async def _ask(self, question: str, job: Job) -> None:
        async def decide() -> None:
            self.app.relay(await self.app.loop.ask(job))
            self.app.reload()
            self.app.loop.test(t.scenario for t in self.app.approved if t.standing == "not run")

        await self.app.push_screen(Confirm(question, lambda: self.app.run_worker(decide())))

    def _test_row(self, test: Approved) -> Text:
        candidate = self._candidates.get(test.scenario)
        return Text.assemble(
            Text("▶ running", "cyan")
            if test.scenario in self.app.loop.testing
            else looks.test_standing(test.standing),
            " ",
            looks.text(looks.short_name(test.scenario)),
            ("  ◇ has a successor" if candidate and candidate.passed else "", "cyan"),
        )

    def _account(self) -> Iterator[RenderableType]:
        candidate, test = self._candidates.get(self.rows.key), self._tests.get(self.rows.key)
        runs, dark = self.app.desk.project.settings.stable_runs, self.app.current_theme.dark
        if test:
            place = self.app.desk.project.relative(test.file)
            yield Text.assemble(looks.test_standing(test.standing), "  ", looks.text(place, "bold"))
            ran = f" · last run {looks.when(test.at)}" if test.at else ""
            edited = " · edited by hand" if test.header.edited else ""
            yield from (looks.text(f"from {test.scenario}{ran}{edited}", "dim"), Text())
        if candidate:
            yield from self._proposal(candidate, dark)
        if test:
            if test.why:
                yield from (looks.paragraph(test.why, "yellow"), Text())
            if test.why and not candidate:
                yield Text(
                    f"A successor is offered here after {runs} accepted runs of its scenario in a "
                    "row, with nothing open in the queue. t removes the test meanwhile.\n",
                    "dim",
                )
        if candidate or test:
            yield evidence_text.code(self.text_to_copy(), dark=dark)
            return
        yield Text(
            f"There are no candidates. A scenario becomes one after {runs} accepted runs in a "
            "row on one path, with nothing open in the queue.\n\n1, then a, reruns them all.",
            "dim",
        )

    def _proposal(self, candidate: Candidate, dark: bool) -> Iterator[RenderableType]:
        yield evidence_text.heading(
            "◇ " + looks.text(candidate.target).plain, f"from {candidate.scenario}"
        )
        if candidate.passed:
            yield looks.text(f"✓ {looks.standing(candidate)}", "green")
        else:
            yield looks.paragraph(
                f"✗ It failed its check, and cannot be approved:\n{candidate.check_output}", "red"
            )
        if old := self.app.desk.candidates.predecessor(candidate):
            changes = difflib.unified_diff(
                _without_header(old), _without_header(candidate.code), lineterm="", n=2
            )
            yield from (Text(), evidence_text.heading("Against the test that it replaces"))
            yield evidence_text.code("\n".join(list(changes)[2:]), "diff", dark=dark)
        yield Text()


def _without_header(code: str) -> list[str]:
    """Its digests always differ, and would push the change itself off the screen."""
    starts = ("# intent: ", "# path: ", "# runs: ", "# checksum: ")
    return [line for line in code.splitlines() if not line.startswith(starts)]


def _candidate_row(candidate: Candidate) -> Text:
    mark = ("◇ ", "cyan") if candidate.passed else ("✗ ", "red")
    return Text.assemble(mark, looks.text(looks.short_name(candidate.scenario)))
