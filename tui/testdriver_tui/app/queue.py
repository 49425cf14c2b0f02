"""The Queue view: what changed, and is it a bug?"""

import re
from collections.abc import Iterator
from functools import partial
from itertools import groupby

from rich.console import RenderableType
from rich.text import Text
from textual import work
from textual.binding import Binding

from testdriver.errors import TestdriverError
from testdriver.files import write_atomically
from testdriver.review.queue import Decision, Escalation
from testdriver.review.rulings import obstacle_to_adopting
from testdriver.run.events import Replied
from testdriver.run.jobs import Job
from testdriver.store.history import Milestone
from testdriver_tui import looks
from testdriver_tui.app import details
from testdriver_tui.app.dialogs import Confirm, Prompt
from testdriver_tui.app.pictures import show_screenshot
from testdriver_tui.app.rows import Row
from testdriver_tui.app.view import View

_SECTIONS = ("Open", "Ruled", "Adaptations")
_MOST_PAST = 500
_EMPTY = {
    "Open": (
        "The queue is empty. A change of behaviour will wait here for your ruling.\n\nv shows "
        "what was ruled, and the adaptations that were accepted."
    ),
    "Ruled": "Nothing has been ruled on yet. v moves on.",
    "Adaptations": "No change of surface has been absorbed yet. v moves on.",
}


class QueueView(View):
    TITLE = "Queue"
    BINDINGS = [
        Binding("d", "rule('defect')", "Defect", tooltip="Rule it a defect"),
        Binding("i", "rule('intended')", "Intended", tooltip="Rule it intended: adopt the run"),
        Binding("t", "rule('test-fault')", "Test fault", tooltip="Rule it a fault of the test"),
        Binding("D", "rule('defect', True)", "Rule the whole group a defect", show=False),
        Binding("I", "rule('intended', True)", "Rule the whole group intended", show=False),
        Binding("T", "rule('test-fault', True)", "Rule the whole group a test fault", show=False),
        Binding("v", "section", "View", tooltip="Open, ruled, or accepted adaptations"),
        Binding("x", "export", "Export a Markdown bug report", show=False),
        Binding("s", "screenshot", "Show the screenshot", show=False),
    ]

    def __init__(self) -> None:
        super().__init__()
        self._section = 0
        self._items: dict[int, Escalation] = {}
        self._adaptations: dict[int, Milestone] = {}
        self._deciding: set[int] = set()
        self._reason = ""

    def reload(self) -> None:
        desk, section = self.app.desk, _SECTIONS[self._section]
        self.title(section)
        self._items, self._adaptations, rows = {}, {}, []
        if section == "Adaptations":
            marks = desk.history.adaptations(_MOST_PAST)
            self._adaptations = {m.seq: m for m in marks if self.matches(m.scenario, m.detail)}
            rows = [
                Row(seq, partial(_adaptation_row, mark)) for seq, mark in self._adaptations.items()
            ]
        else:
            items = desk.queue.open() if section == "Open" else desk.queue.ruled(_MOST_PAST)
            items = [i for i in items if self.matches(i.scenario, i.classification, i.reason)]
            self._items = {item.id: item for item in items if item.id not in self._deciding}
        for _, same in groupby(self._items.values(), key=lambda item: item.cause):
            group = list(same)
            rows.append(Row(None, partial(_cause_row, group[0])))
            rows += [Row(item.id, partial(_item_row, item)) for item in group]
        self.rows.show(rows)
        self.describe()

    def describe(self) -> None:
        self.detail.show(self._account(), (self._section, self.rows.key))

    def place_to_edit(self) -> tuple[str, int] | None:
        if not (run_id := self._run_id()):
            return None
        run = self.app.desk.history.get(run_id)
        places = [v.place for v in run.evidence.verdicts if v.verdict == "FAIL" and v.place]
        file, _, line = (places or [f"{run.file}:{run.line}"])[0].rpartition(":")
        return file, int(line)

    def text_to_copy(self) -> str:
        item = self._items.get(self.rows.key)
        return self.app.desk.finding(item) if item else super().text_to_copy()

    def action_section(self) -> None:
        self._section = (self._section + 1) % len(_SECTIONS)
        self.reload()

    def action_export(self) -> None:
        if item := self._items.get(self.rows.key):
            file = self.app.desk.project.private_folder / "findings" / f"{item.id}.md"
            write_atomically(file, self.app.desk.finding(item))
            self.app.tell(f"Wrote {self.app.desk.project.relative(file)}")

    def action_screenshot(self) -> None:
        if run_id := self._run_id():
            run = self.app.desk.history.get(run_id)
            blamed = {signal.step for signal in run.judgement.signals}
            stages = [s for s in run.evidence.stages if s.number in blamed and s.surface]
            show_screenshot(self.app, stages[:1] or run.evidence.stages)

    def action_rule(self, decision: Decision, whole_group: bool = False) -> None:
        item = self._items.get(self.rows.key)
        if item is None:
            return
        items = (
            [i for i in self._items.values() if i.cause == item.cause] if whole_group else [item]
        )
        subject = f"#{item.id}" if len(items) == 1 else f"all {len(items)} with this difference"

        def rule(why: str | None) -> None:
            if why:
                self._reason = why
                self._record(items, decision, why)

        self.app.push_screen(
            Prompt(f"Rule {subject}: {decision}", "Why?", recall=self._reason), rule
        )

    @work
    async def _record(self, items: list[Escalation], decision: Decision, why: str) -> None:
        numbers = {item.id for item in items}
        try:
            if decision == "intended":
                self._deciding |= numbers
                self.reload()
                await self._adopt(sorted(numbers), why)
            else:
                messages = [self.app.desk.decide(item.id, decision, why).message for item in items]
                self.app.tell(messages[-1])
        except TestdriverError as error:
            self.app.tell(str(error), severity="error")
        finally:
            self._deciding -= numbers
            self.app.reload()

    async def _adopt(self, numbers: list[int], why: str) -> None:
        job = Job(kind="intended", numbers=tuple(numbers), why=why)
        replies = await self.app.loop.ask(job)
        last = replies[-1] if replies else None
        if isinstance(last, Replied) and last.needs_confirmation:
            question = "The intent changed, and so did the state. Adopt both?"
            left = tuple(numbers[len(replies) - 1 :])
            replies.pop()
            if await self.app.push_screen_wait(Confirm(question)):
                replies = await self.app.loop.ask(
                    job.model_copy(update={"numbers": left, "confirmed": True})
                )
        self.app.relay(replies[-1:])

    def _run_id(self) -> str:
        found = self._items.get(self.rows.key) or self._adaptations.get(self.rows.key)
        return found.run if found else ""

    def _account(self) -> Iterator[RenderableType]:
        desk, item = self.app.desk, self._items.get(self.rows.key)
        if not self._run_id():
            yield Text(
                "Nothing matches the filter." if self.filter else _EMPTY[_SECTIONS[self._section]],
                "dim",
            )
            return
        run = desk.history.get(self._run_id())
        yield from details.run_summary(desk, run)
        if item is None:
            return
        yield Text()
        if not item.reproduced:
            yield Text("Not reproduced: a later run passed. It may be a race.", "yellow")
        rulings = desk.queue.rulings(item.id)
        for ruling in rulings:
            standing = "bold" if ruling is rulings[-1] else "dim strike"
            yield looks.text(f"§ {ruling.decision}, by {ruling.by}: {ruling.why}", standing)
        obstacle = obstacle_to_adopting(run)
        yield looks.text(
            f"Intended would leave it red: {obstacle}."
            if obstacle
            else "Intended would adopt this run as the baseline.",
            "dim",
        )
        if (size := sum(other.cause == item.cause for other in self._items.values())) > 1:
            yield Text(f"D, I or T rules on all {size} with this difference.", "dim")


def _cause_row(item: Escalation) -> Text:
    cause = re.sub(r"^step \d+: ", "", item.reason)  # a group's scenarios number their steps apart
    return Text.assemble(looks.symbol(item.classification), " ", looks.text(cause, "bold"))


def _item_row(item: Escalation) -> Text:
    note = (
        "  not reproduced" if not item.reproduced else f"  ×{item.times}" if item.times > 1 else ""
    )
    return Text.assemble(
        (f" #{item.id} ", "dim"), looks.text(looks.short_name(item.scenario)), (note, "dim")
    )


def _adaptation_row(mark: Milestone) -> Text:
    return Text.assemble(
        ("≈ ", "cyan"),
        looks.text(looks.short_name(mark.scenario)),
        (f"  {looks.when(mark.at)}", "dim"),
    )
