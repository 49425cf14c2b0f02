"""The Runs view: scenarios, their steps as they happen, and the evidence of each."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import partial

from rich.console import RenderableType
from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Container

from testdriver.errors import TestdriverError
from testdriver.evidence.run import Run, Stage
from testdriver.evidence.state import Verdict
from testdriver.store.history import Summary
from testdriver_tui import evidence_text, looks
from testdriver_tui.app.help import LAB
from testdriver_tui.app.pictures import has_display
from testdriver_tui.app.rows import Row, Rows
from testdriver_tui.app.view import MENDING, View

_HISTORY = 8
_SUMMARY = -1


class RunsView(View):
    TITLE = "Runs"
    BINDINGS = [
        *MENDING,
        Binding("r", "rerun", "Rerun"),
        Binding("f", "rerun_failed", "Failed", tooltip="Rerun those that were not accepted"),
        Binding("a", "rerun_all", "All", tooltip="Rerun all"),
        Binding("c", "cancel", "Cancel", tooltip="Cancel the run under way"),
        Binding("p", "pause", "Pause", tooltip="Pause or resume watching"),
        Binding("b", "headed", "Show or hide the browser in runs", show=False),
    ]

    def __init__(self) -> None:
        super().__init__()
        self.steps = Rows("steps")
        self.steps.border_title = "Steps"
        self._recent: dict[str, list[Summary]] = {}
        self._shown: Run | None = None
        self._broken: list[str] = []

    def compose(self) -> ComposeResult:
        yield Container(self.rows, self.steps, classes="lists")
        yield self.detail

    def reload(self) -> None:
        board, history = self.app.loop.board, self.app.desk.history
        names = list(board.listed) if board.loaded else history.scenarios()
        self._recent = {name: history.recent(name, _HISTORY) for name in names}
        self.redraw()

    def redraw(self) -> None:
        board = self.app.loop.board
        broken = [name for name in board.problems if name not in self._recent]
        names = [
            name
            for name in self._recent
            if self.matches(name, *(r.classification for r in self._recent[name][:1]))
        ]
        fresh = [name for name in broken if name not in self._broken]  # takes the cursor, once
        self._broken = broken
        self.title("Scenarios")
        self.rows.show(
            [Row(name, partial(self._row, name)) for name in (*broken, *names)],
            choose=next(iter(fresh), None),
        )
        self.describe()

    def describe(self) -> None:
        name, board = self.rows.key, self.app.loop.board
        stages, verdicts = self._evidence(name)
        run = self.chosen_run()
        signals = run.judgement.signals if run else None
        rows = [Row(_SUMMARY, lambda: Text("≡ summary"))] if stages or name == board.running else []
        rows += [
            Row(stage.number, partial(looks.stage_summary, stage, verdicts, signals))
            for stage in stages
        ]
        if name == board.running and (doing := board.live.doing):
            rows.append(Row(None, lambda: looks.text(f" … {doing.number} {doing.title}", "cyan")))
        if name == board.running and (search := board.live.searching):
            rows.append(Row(None, lambda: looks.text(f"   searching: {search.move}", "dim")))
        self.steps.show(rows)
        number = self.steps.key
        if number not in (None, _SUMMARY):
            parts = evidence_text.stage_detail(self.app.desk, run, stages, number, verdicts)
        else:
            parts = self._summary(name, stages, verdicts)
        self.detail.show(parts, (name, number))
        self.refresh_bindings()

    def place_to_edit(self) -> tuple[str, int] | None:
        board, name = self.app.loop.board, self.rows.key
        if (problem := board.problems.get(name)) and problem.file:
            return problem.file, problem.line or 1
        listed = board.listed.get(name)
        return (listed.file, listed.line) if listed else None

    def action_rerun(self) -> None:
        known = self.rows.key in self.app.loop.board.listed
        self.app.loop.run([self.rows.key] if known else [], everything=not known)

    def action_rerun_failed(self) -> None:
        failed = [
            name
            for name, runs in self._recent.items()
            if runs and not runs[0].classification.accepted
        ]
        failed += [name for name in self.app.loop.board.problems if name in self._recent]
        if failed:
            self.app.loop.run(failed)
        else:
            self.app.tell("Nothing has failed.")

    def action_rerun_all(self) -> None:
        self.app.loop.run(everything=True)

    def action_cancel(self) -> None:
        self.app.loop.cancel()

    def action_pause(self) -> None:
        self.app.loop.toggle_pause()
        self.app.show_status()

    def action_headed(self) -> None:
        if not self.app.loop.headed and not has_display():
            self.app.tell(
                "There is no display to show a browser on. Each step has its page as text."
            )
            return
        self.app.loop.toggle_headed()
        self.app.show_status()

    def chosen_run(self) -> Run | None:
        self._evidence(self.rows.key)
        return None if self.rows.key == self.app.loop.board.running else self._shown

    def chosen_stages(self) -> Sequence[Stage]:
        stages, _ = self._evidence(self.rows.key)
        return [stage for stage in stages if stage.number == self.steps.key] or stages

    def _row(self, name: str) -> Text:
        board, runs = self.app.loop.board, self._recent.get(name, [])
        if name in board.problems:
            mark = Text("!", "bold red")
        elif name == board.running or name in board.waiting:
            mark = Text("▶" if name == board.running else "…", "cyan")
        else:
            mark = looks.symbol(runs[0].classification) if runs else Text("·", "dim")
        label = looks.text(looks.short_name(name) or "could not run")
        room = self.rows.size.width - 4
        past = Text.assemble(
            *(
                looks.symbol(run.classification)
                for run in reversed(runs[: _HISTORY if room > 44 else 4])
            )
        )
        label.truncate(room - len(past), overflow="ellipsis", pad=True)
        return Text.assemble(mark, " ", label, " ", past)

    def _evidence(self, name: str | None) -> tuple[Sequence[Stage], Sequence[Verdict]]:
        board, runs = self.app.loop.board, self._recent.get(name or "", [])
        if name and name == board.running:
            return board.live.stages, board.live.verdicts
        if not runs or name in board.problems or not self._shown or self._shown.id != runs[0].id:
            self._shown = None
            if runs and name not in board.problems:
                with suppress(TestdriverError):  # pruned
                    self._shown = self.app.desk.history.get(runs[0].id)
        return (
            (self._shown.evidence.stages, self._shown.evidence.verdicts)
            if self._shown
            else ((), ())
        )

    def _summary(
        self, name: str | None, stages: Sequence[Stage], verdicts: Sequence[Verdict]
    ) -> Iterator[RenderableType]:
        board = self.app.loop.board
        if problem := board.problems.get(name or ""):
            yield from (
                Text("! Could not run", "bold red"),
                Text(),
                looks.paragraph(problem.message),
            )
            yield Text(
                "\ne opens the file at that line. Saving it runs it again."
                if problem.file.endswith(".py")
                else "\nr runs it again.",
                "dim",
            )
            return
        if name is None:
            empty = (
                "Nothing matches the filter. Escape clears it."
                if self.filter
                else "Looking for scenarios…"
            )
            yield Text(empty, "dim")
            return
        if self.app.lab and not self.app.lab.mutations:
            yield from (Text(LAB, "dim"), Text())
        if provisional := board.provisional.get(name):
            failed = [verdict for verdict in provisional if verdict.verdict == "FAIL"]
            yield evidence_text.heading(
                "Provisional", "the edited claims, on the last run's snapshots"
            )
            yield from [looks.verdict(verdict) for verdict in failed] or [
                Text("✓ all pass", "green")
            ]
            yield Text()
        if name == board.running or not self._shown:
            yield Text.assemble(
                ("▶ running  " if name == board.running else "", "bold cyan"), looks.text(name)
            )
            yield Text()
        else:
            yield from evidence_text.run_summary(self.app.desk, self._shown, self.mending_advice())
            yield Text()
        for stage in (
            stages if name == board.running or (self._shown and self._shown.accepted) else ()
        ):
            yield looks.stage_summary(stage, verdicts, None if name == board.running else ())
            for verdict in verdicts:
                if verdict.step == stage.number and (
                    not verdict.invariant or verdict.verdict == "FAIL"
                ):
                    yield Text.assemble("    ", looks.verdict(verdict))
        if name == board.running and (search := board.live.searching):
            yield looks.text(f"… {search.step}", "cyan")
            yield looks.text(f"    searching: {search.move}", "dim")
        if self.app.lab and name != board.running:
            yield from (Text(), Text(self.app.demo_hint(), "bold"))
        if run := self.chosen_run():
            yield from evidence_text.changed_pages(self.app.desk, run)
