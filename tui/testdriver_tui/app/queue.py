"""The Queue view: what changed, and is it a bug?"""

from collections.abc import Iterator
from functools import partial
from itertools import groupby

from rich.console import RenderableType
from rich.text import Text
from textual.binding import Binding

from testdriver.evidence.run import Run
from testdriver.files import write_atomically
from testdriver.review.misses import held_stage
from testdriver.review.queue import Decision, Escalation
from testdriver.review.rulings import is_dismissible, obstacle_to_adopting
from testdriver.store.history import Milestone
from testdriver_tui import evidence_text, looks
from testdriver_tui.app.dialogs import Confirm, Prompt
from testdriver_tui.app.rows import Row
from testdriver_tui.app.view import MENDING, View

_MOST_PAST = 500
_SECTIONS = {  # with what each says when it is empty
    "Open": (
        "The queue is empty. A change of behaviour will wait here for your ruling.\n\nv shows "
        "what was ruled, what left by itself, and the adaptations that were accepted."
    ),
    "Ruled": "Nothing has been ruled on yet. v moves on.",
    "Left by itself": "Nothing has left the queue without a ruling. v moves on.",
    "Adaptations": "No change of the pages has been absorbed yet. v moves on.",
}
_DECISIONS = {"defect": "red", "intended": "green", "test-fault": "yellow", "dismissed": "dim"}


class QueueView(View):
    TITLE = "Queue"
    BINDINGS = [
        *MENDING,
        Binding("d", "rule('defect')", "Defect", tooltip="Rule it a defect"),
        Binding("i", "adopt", "Intended", tooltip="Rule it intended: adopt the run"),
        Binding("t", "rule('test-fault')", "Test fault", tooltip="Rule it a fault of the test"),
        Binding("c", "dismiss", "Dismiss", tooltip="Dismiss what no longer happens, with no note"),
        Binding(
            "D", "rule('defect', True)", "Group defect", tooltip="Rule its whole group a defect"
        ),
        Binding("I", "adopt(True)", "Rule its whole group intended", show=False),
        Binding("T", "rule('test-fault', True)", "Rule its whole group a test fault", show=False),
        Binding("C", "dismiss(True)", "Dismiss its whole group", show=False),
        Binding("i,I", "explain_stale", show=False),
        Binding("space", "select", "Select", tooltip="Select it; a key then acts on all selected"),
        Binding("a", "select_all", "Select all that are listed", show=False),
        Binding("n", "next_group(1)", "Next group", show=False),
        Binding("N", "next_group(-1)", "Previous group", show=False),
        Binding("u", "undo", "Undo", tooltip="Undo the last ruling; among the ruled, this one's"),
        Binding("r", "rerun", "Rerun", tooltip="Run its scenario again"),
        Binding("R", "rerun(True)", "Run its whole group again", show=False),
        Binding("v", "section", "View", tooltip="Open, ruled, left by itself, or adaptations"),
        Binding("x", "export", "Export", tooltip="Export a Markdown bug report"),
    ]

    def __init__(self) -> None:
        super().__init__()
        self._section = "Open"
        self._items: dict[int, Escalation] = {}
        self._adaptations: dict[int, Milestone] = {}
        self._selected: set[int] = set()
        self._stale: dict[int, str] = {}
        self._reason = ""

    def reload(self) -> None:
        desk = self.app.desk
        self._items, self._adaptations, self._stale, rows = {}, {}, {}, []
        if self._section == "Adaptations":
            marks = desk.history.adaptations(_MOST_PAST)
            self._adaptations = {m.seq: m for m in marks if self.matches(m.scenario, m.detail)}
            rows = [Row(seq, partial(_adaptation_row, m)) for seq, m in self._adaptations.items()]
        else:
            self._items = {
                item.id: item
                for item in self._listed()
                if item.id not in self.app.triage.pending
                and self.matches(item.scenario, item.classification, item.reason, item.cause)
            }
        self._selected &= self._items.keys()
        for _, same in groupby(self._items.values(), key=lambda item: item.cause):
            group = list(same)
            for number, phrase in enumerate(group[0].heading.split("; ")):
                mark = Text(" ") if number else looks.symbol(group[0].classification)
                rows.append(Row(None, partial(_cause_row, mark, phrase)))
            rows += [Row(item.id, partial(self._item_row, item)) for item in group]
        self.rows.show(rows)
        self.describe()

    def describe(self) -> None:
        chosen = f", {len(self._selected)} selected" if self._selected else ""
        self.title(self._section + chosen)
        self.detail.show(self._account(), (self._section, self.rows.key))
        self.refresh_bindings()

    def chosen_run(self) -> Run | None:
        found = self._items.get(self.rows.key) or self._adaptations.get(self.rows.key)
        return self.app.desk.history.get(found.run) if found else None

    def place_to_edit(self) -> tuple[str, int] | None:
        if not (run := self.chosen_run()):
            return None
        places = [v.place for v in run.evidence.verdicts if v.verdict == "FAIL" and v.place]
        file, _, line = (places or [f"{run.file}:{run.line}"])[0].rpartition(":")
        return file, int(line)

    def text_to_copy(self) -> str:
        item = self._items.get(self.rows.key)
        return self.app.desk.finding(item) if item else super().text_to_copy()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action not in ("rule", "adopt", "dismiss", "rerun", "select", "export"):
            return super().check_action(action, parameters)
        items = self._meant(True in parameters)
        if action == "adopt":
            return not all(map(self._staleness, items))
        if action == "dismiss":
            return any(is_dismissible(self.app.desk.store, item) for item in items)
        return bool(items)

    def action_back(self) -> None:
        if self._selected and self.rows.has_focus:
            self._selected.clear()
            self.reload()
        else:
            super().action_back()

    def action_section(self) -> None:
        names = list(_SECTIONS)
        self._section = names[(names.index(self._section) + 1) % len(names)]
        self._selected.clear()
        self.rows.show([])
        self.reload()

    def action_select(self) -> None:
        self._selected ^= {self.rows.key}
        self.rows.action_step(1)

    def action_select_all(self) -> None:
        self._selected = set() if self._selected == self._items.keys() else set(self._items)
        self.reload()

    def action_next_group(self, distance: int) -> None:
        if item := self._items.get(self.rows.key):
            firsts = {each.cause: each.id for each in reversed(self._items.values())}
            causes = list(dict.fromkeys(each.cause for each in self._items.values()))
            self.rows.choose(firsts[causes[(causes.index(item.cause) + distance) % len(causes)]])

    def action_export(self) -> None:
        project = self.app.desk.project
        files = {project.private_folder / "findings" / f"{i.id}.md": i for i in self._meant()}
        for file, item in files.items():
            write_atomically(file, self.app.desk.finding(item))
        self.app.tell(f"Wrote {', '.join(map(project.relative, files))}")

    def action_rerun(self, whole_group: bool = False) -> None:
        scenarios = {item.scenario for item in self._meant(whole_group)}
        board = self.app.loop.board
        if board.loaded and (missing := scenarios - board.listed.keys()):
            self.app.tell(f"Not among the scenarios that are loaded: {', '.join(sorted(missing))}")
        self.app.loop.run(scenarios)

    def action_undo(self) -> None:
        self.app.triage.undo(self.rows.key if self._section == "Ruled" else None)

    def action_dismiss(self, whole_group: bool = False) -> None:
        items = [i for i in self._meant(whole_group) if is_dismissible(self.app.desk.store, i)]
        self.app.triage.dismiss(items)
        self._leave(items)

    def action_explain_stale(self) -> None:
        if items := self._meant():
            key = "A allows it" if self.check_action("allow", ()) else "r runs it again"
            self.app.tell(f"It cannot be adopted: {self._staleness(items[0])}. {key}.")

    async def action_rule(self, decision: Decision, whole_group: bool = False) -> None:
        await self.app.push_screen(self._prompt(self._meant(whole_group), decision))

    async def action_adopt(self, whole_group: bool = False) -> None:
        meant = self._meant(whole_group)
        items = [item for item in meant if not self._staleness(item)]
        left = f" ({len(meant) - len(items)} stale, left out)" if items != meant else ""
        both = [f"#{item.id}" for item in items if self.app.triage.needs_confirming(item)]
        prompt = self._prompt(items, "intended", left, confirmed=bool(both))
        question = (
            f"In {', '.join(both)} the scenario was edited, and the state changed. Adopt both?"
        )
        await self.app.push_screen(Confirm(question, lambda: prompt) if both else prompt)

    def _prompt(
        self, items: list[Escalation], decision: Decision, note: str = "", confirmed: bool = False
    ) -> Prompt:
        def rule(why: str) -> None:
            self._reason = why
            self.app.triage.rule(items, decision, why, confirmed=confirmed)
            self._leave(items)

        subject = f"#{items[0].id}" if len(items) == 1 else f"these {len(items)}"
        return Prompt(f"Rule {subject}: {decision}{note}", "Why?", rule, recall=self._reason)

    def _leave(self, items: list[Escalation]) -> None:
        """The cursor goes to what follows them."""
        numbers, gone = list(self._items), {item.id for item in items}
        if self.rows.key in gone and self._section == "Open":
            after = numbers[numbers.index(self.rows.key) :]
            self.rows.choose(next((n for n in after + numbers if n not in gone), None))
        self._selected.clear()
        self.reload()

    def _listed(self) -> list[Escalation]:
        queue = self.app.desk.queue
        if self._section == "Open":
            return queue.open()
        return queue.ruled(_MOST_PAST) if self._section == "Ruled" else queue.closed(_MOST_PAST)

    def _meant(self, whole_group: bool = False) -> list[Escalation]:
        """The selected, or else the one under the cursor; or all that share their causes."""
        numbers = self._selected or {self.rows.key}
        items = [self._items[number] for number in sorted(numbers & self._items.keys())]
        causes = {item.cause for item in items}
        return [i for i in self._items.values() if i.cause in causes] if whole_group else items

    def _staleness(self, item: Escalation) -> str:
        if item.id not in self._stale:
            self._stale[item.id] = self.app.triage.staleness(item)
        return self._stale[item.id]

    def _item_row(self, item: Escalation) -> Text:
        rulings = self.app.desk.queue.rulings(item.id) if item.status == "ruled" else []
        if rulings:
            last = rulings[-1]
            lead = Text(f"{last.decision} ", _DECISIONS[last.decision])
            note = last.why
        else:
            lead = Text()
            times = f"×{item.times}" if item.times > 1 else ""
            note = item.closed_because or (times if item.reproduced else "not reproduced")
        return Text.assemble(
            ("●", "bold cyan") if item.id in self._selected else " ",
            (f"#{item.id} ", "dim"),
            lead,
            looks.text(looks.short_name(item.scenario)),
            looks.text(f"  {note}", "dim"),
        )

    def _account(self) -> Iterator[RenderableType]:
        item = self._items.get(self.rows.key)
        if item is None and self.rows.key is None:
            yield Text(
                "Nothing matches the filter." if self.filter else _SECTIONS[self._section], "dim"
            )
            return
        if item:
            yield from self._standing(item)
        if run := self.chosen_run():
            yield from evidence_text.run_summary(self.app.desk, run, self.mending_advice())
            if item:
                yield from (Text(), *self._advice(item, run))
            yield from evidence_text.changed_pages(self.app.desk, run)

    def _standing(self, item: Escalation) -> Iterator[Text]:
        rulings = self.app.desk.queue.rulings(item.id)
        for ruling in rulings:
            style = "bold" if ruling is rulings[-1] else "dim strike"
            yield looks.text(f"§ {ruling.decision}, by {ruling.by}: {ruling.why}", style)
        if item.closed_because:
            yield looks.text(f"It left the queue: {item.closed_because}.", "bold")
        if item.status == "open" and not item.reproduced:
            yield Text(
                "A later run passed. It may be a race; if it is mended, c dismisses it.", "yellow"
            )

    def _advice(self, item: Escalation, run: Run) -> Iterator[Text]:
        if item.status != "open":
            return
        if held_stage(run):
            return
        if stale := self._staleness(item):
            yield looks.text(f"This run cannot be adopted: {stale}. r runs it again.", "yellow")
        elif obstacle := obstacle_to_adopting(run):
            yield looks.text(f"Intended would leave it red: {obstacle}.", "dim")
        else:
            yield Text("Intended would adopt this run as the baseline.", "dim")
        if (size := sum(other.cause == item.cause for other in self._items.values())) > 1:
            yield looks.text(f"D, I or T rules on all {size} where {item.heading}.", "dim")


def _cause_row(mark: Text, phrase: str) -> Text:
    return Text.assemble(mark, " ", looks.text(phrase, "bold"))


def _adaptation_row(mark: Milestone) -> Text:
    return Text.assemble(
        ("≈ ", "cyan"),
        looks.text(looks.short_name(mark.scenario)),
        looks.text(f"  {mark.detail}", "dim"),
    )
