"""What the four views have in common: a list, a pane of detail, and a filter."""

from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING

from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Container

from testdriver.errors import TestdriverError
from testdriver.evidence.run import Run, Stage
from testdriver.review.misses import held_stage, stuck_stage
from testdriver.run.workers.jobs import Job
from testdriver_tui import looks
from testdriver_tui.app.detail_pane import Detail
from testdriver_tui.app.pictures import show_screenshot, show_trace
from testdriver_tui.app.rows import Rows
from testdriver_tui.evidence_text import steps_that_differ

if TYPE_CHECKING:
    from testdriver_tui.app.main import TestdriverApp


MENDING = [
    Binding("A", "allow", "Allow", tooltip="Allow the held plan, and run the scenario with it"),
    Binding("w", "guide", "Show the way", tooltip="Show the way to the step that is stuck"),
]


class View(Container):
    app: "TestdriverApp"
    TITLE = ""
    BINDINGS = [
        Binding("escape,left,h", "back", "Back", show=False),
        Binding("right,l", "deeper", "Into the next pane", show=False),
        Binding("s", "screenshot", "Open the step's screenshot", show=False),
        Binding("o", "trace", "Run it again with a Playwright trace, and open that", show=False),
    ]

    def __init__(self) -> None:
        super().__init__(id=self.TITLE.lower())
        self.rows = Rows("list")
        self.rows.border_title = self.TITLE
        self.detail = Detail()
        self.filter = ""

    def compose(self) -> ComposeResult:
        yield Container(self.rows, classes="lists")
        yield self.detail

    def reload(self) -> None:
        """Read the store again, and redraw."""
        raise NotImplementedError

    def describe(self) -> None:
        """Fill the detail pane for the row under the cursor."""
        raise NotImplementedError

    def chosen_run(self) -> Run | None:
        return None

    def chosen_stages(self) -> Sequence[Stage]:
        """The steps that the cursor is about: the last with a screenshot is the one to show."""
        run = self.chosen_run()
        return (steps_that_differ(run)[:1] or run.evidence.stages) if run else ()

    async def action_screenshot(self) -> None:
        await show_screenshot(self.app, self.chosen_stages())

    def action_trace(self) -> None:
        if run := self.chosen_run():
            self.app.loop.trace(run.scenario, partial(show_trace, self.app))

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action == "guide":
            return self._stuck_step() is not None
        return action != "allow" or self._held_item() is not None

    def refresh_bindings(self) -> None:
        if self.is_attached:  # a timer or a message may come while the app closes
            super().refresh_bindings()

    def mending_advice(self) -> str:
        if self._held_item():
            return "A allows the plan, s shows its page, and w lets you show another way."
        return "w lets you show the way." if self._stuck_step() else ""

    def action_allow(self) -> None:
        if (item := self._held_item()) and (step := self._stuck_step()):
            self.app.loop.mend(Job(kind="allow", numbers=(item,), step=step))

    async def action_guide(self) -> None:
        if (run := self.chosen_run()) and (step := self._stuck_step()):
            await self.app.guide(Job(kind="guide", scenarios=(run.scenario,), step=step))

    def _stuck_step(self) -> int | None:
        with suppress(TestdriverError):  # pruned
            if (run := self.chosen_run()) and (stage := stuck_stage(run)):
                return stage.number
        return None

    def _held_item(self) -> int | None:
        if not (self._stuck_step() and (run := self.chosen_run()) and held_stage(run)):
            return None
        return next((i.id for i in self.app.desk.queue.open(run.scenario) if i.run == run.id), None)

    def place_to_edit(self) -> tuple[str, int] | None:
        return None

    def text_to_copy(self) -> str:
        return self.detail.plain

    def matches(self, *texts: str) -> bool:
        joined = " ".join(texts).casefold()
        return all(word in joined for word in self.filter.casefold().split())

    def set_filter(self, words: str) -> None:
        self.filter = words.strip()
        self.reload()

    def title(self, name: str) -> None:
        self.rows.border_title = looks.text(f"{name} /{self.filter}" if self.filter else name)

    def on_rows_moved(self, _: Rows.Moved) -> None:
        self.describe()

    def on_rows_opened(self, _: Rows.Opened) -> None:
        self.action_deeper()

    def action_deeper(self) -> None:
        self._shift_focus(1)

    def action_back(self) -> None:
        if self.screen.maximized:
            self.screen.minimize()
        elif self.rows.has_focus and self.filter:
            self.set_filter("")
        else:
            self._shift_focus(-1)

    def _shift_focus(self, distance: int) -> None:
        panes = list(self.query(".pane"))
        here = next((n for n, pane in enumerate(panes) if pane is self.screen.focused), 0)
        self.screen.minimize()
        self.screen.set_focus(panes[max(0, min(here + distance, len(panes) - 1))])
        self.describe()
