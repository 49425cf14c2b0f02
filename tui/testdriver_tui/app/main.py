"""The app: four views over one store, and the loop that keeps it fresh."""

import asyncio
import gc
import os
import signal
import subprocess
import sys
from collections.abc import Iterable, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any

from rich.terminal_theme import TerminalTheme
from rich.text import Text
from textual import events
from textual.actions import parse as parse_action
from textual.app import App, ComposeResult, SuspendNotSupported, SystemCommand
from textual.binding import Binding
from textual.command import CommandPalette
from textual.containers import Horizontal
from textual.notifications import SeverityLevel
from textual.screen import Screen
from textual.widgets import ContentSwitcher, Static

from testdriver.errors import TestdriverError
from testdriver.run.events import Event, Loaded, Outline, Problem, Replied, RunFinished, RunStarted
from testdriver.run.tasks.approved import Approved
from testdriver.run.tasks.desk import Desk
from testdriver.run.workers.jobs import Job
from testdriver.store.database import now
from testdriver_tui import looks
from testdriver_tui.app.bars import Bar, KeyBar, pressable
from testdriver_tui.app.crystallize import CrystallizeView
from testdriver_tui.app.dialogs import Prompt, Reader
from testdriver_tui.app.editor import editor_command
from testdriver_tui.app.guide import Guide
from testdriver_tui.app.help import help_text
from testdriver_tui.app.lineage import LineageView
from testdriver_tui.app.loop import Loop
from testdriver_tui.app.queue import QueueView
from testdriver_tui.app.rows import Rows
from testdriver_tui.app.runs import RunsView
from testdriver_tui.app.triage import Triage
from testdriver_tui.app.view import View

if TYPE_CHECKING:
    from testdriver_tui.demo import DemoLab

_ON_THE_MAIN_SCREEN = {"view", "next_view", "filter", "edit", "copy", "zoom", "mutate", "help"}


def _one_ink(grey: int) -> TerminalTheme:
    """Textual turns red into near-black under NO_COLOR, so every colour is the text's own."""
    ink, paper = (grey, grey, grey), (255 - grey, 255 - grey, 255 - grey)
    return TerminalTheme(paper, ink, [ink] * 8)


class TestdriverApp(App[int]):
    __test__ = False
    CSS_PATH = "app.tcss"
    TITLE = "testdriver"
    AUTO_FOCUS = "Input, Rows, Detail"
    HORIZONTAL_BREAKPOINTS = [(0, "-narrow"), (110, "-wide")]
    BINDINGS = [
        *(
            Binding(str(n), f"view({n - 1})", f"Go to {name}", show=False)
            for n, name in enumerate(("Runs", "Queue", "Lineage", "Crystallize"), 1)
        ),
        Binding("tab", "next_view(1)", "Next view", show=False, priority=True),
        Binding("shift+tab", "next_view(-1)", "Previous view", show=False, priority=True),
        Binding("m", "mutate", "Mutate", tooltip="Switch the lab's mutations"),
        Binding("slash", "filter", "Filter"),
        Binding("e", "edit", "Open in $VISUAL or $EDITOR", show=False),
        Binding("y", "copy", "Copy", tooltip="Copy the detail, the bug report or the code"),
        Binding("plus", "zoom", "Zoom the pane", show=False),
        Binding("colon", "command_palette", "Command palette, also Ctrl-P", show=False),
        Binding("question_mark,f1", "help", "Help"),
        Binding("q", "quit", "Quit"),
        Binding("ctrl+c,ctrl+q", "quit", "Quit from anywhere", show=False, priority=True),
    ]

    def __init__(
        self,
        desk: Desk,
        targets: Sequence[str] = (),
        lab: "DemoLab | None" = None,
        *,
        run_at_start: bool = True,
    ) -> None:
        super().__init__()
        self.desk = desk
        self.lab = lab
        self.loop = Loop(desk, targets, self._on_loop_event)
        self.triage = Triage(self)
        self.approved: list[Approved] = []
        self._told_until = now()  # of what left the queue
        self.runs = RunsView()
        self.views: list[View] = [self.runs, QueueView(), LineageView(), CrystallizeView()]
        self.view: View = self.runs
        self._run_at_start = run_at_start
        self._guide: Guide | None = None
        self._revision = desk.store.revision
        self._counts = (0, 0, 0, 0)
        self._tabs, self._status = Bar(id="tabs"), Static(id="status")
        self._switcher = ContentSwitcher(self.runs, initial=self.runs.id)

    def run_to_the_end(self) -> int:
        gc.freeze()  # or each full collection walks all that was imported, between two keys
        try:
            self.run()
        finally:
            self.loop.close()
        return self.return_code or 0

    def compose(self) -> ComposeResult:
        yield Horizontal(self._tabs, self._status, id="bar")
        yield self._switcher
        yield KeyBar()

    def on_mount(self) -> None:
        if os.environ.get("COLORFGBG", "").rpartition(";")[2] in ("7", "15"):
            self.theme = "textual-light"
        if "NO_COLOR" in os.environ:
            self.add_class("-no-colour")
            self.ansi_theme_dark, self.ansi_theme_light = _one_ink(224), _one_ink(32)
        if sys.platform != "win32" and not self.is_headless:
            for ending in (signal.SIGTERM, signal.SIGHUP):
                asyncio.get_running_loop().add_signal_handler(ending, self.exit)
        self.reload()
        self.set_interval(0.5, self._notice_other_writers)
        self.run_worker(self.loop.watch())
        if self._run_at_start:
            self.call_after_refresh(self.loop.run, everything=True)

    async def on_event(self, event: events.Event) -> None:
        """Each key is acted on before the next is looked at.

        Textual lets a key bubble up through queues, so those typed after it would reach the list
        and not the prompt that it opens.
        """
        if isinstance(event, events.Key) and not event.is_forwarded:
            screen, self.app_focus = self.screen, True
            if isinstance(screen, Prompt) and event.is_printable and event.character:
                screen.field.insert_text_at_cursor(event.character)
                return
            if isinstance(screen, Guide) and event.is_printable and event.character:
                if screen.type(event.character):
                    return
            for priority in () if isinstance(screen, CommandPalette) else (True, False):
                if await self._check_bindings(event.key, priority):
                    return
        await super().on_event(event)

    def on_unmount(self) -> None:
        self.loop.close()

    def reload(self) -> None:
        try:
            offered = sum(candidate.passed for candidate in self.desk.candidates.current())
            self._counts = (0, self.desk.queue.size(), 0, offered)
            self.approved = self.loop.approved()
            self.view.reload()
            self._say_what_left()
        except TestdriverError as error:
            self.tell(str(error), severity="error")
        self.show_status()

    def show_status(self) -> None:
        tabs = Text()
        failing = sum(test.standing in ("stale", "broken") for test in self.approved)
        for number, (view, count) in enumerate(zip(self.views, self._counts, strict=True), 1):
            label = Text(f" {number} {view.TITLE}{f' ({count})' if count else ''} ")
            if isinstance(view, CrystallizeView) and failing:
                label.append(f"✗{failing} ", "bold red")
            label.stylize("bold reverse" if view is self.view else "")
            tabs.append(pressable(label, str(number)))
        self._tabs.update(tabs)
        loop = self.loop
        idle = "‖ paused" if loop.paused else f"● watching {' '.join(loop.watcher.places)}"
        state = looks.text(f"▶ {loop.doing}" if loop.doing else idle)
        notes = ["headed"] * loop.headed + (self.lab.mutations if self.lab else [])
        self._status.update(Text.assemble((" ".join(notes), "dim"), "  ", state, " "))

    def tell(self, message: str, severity: SeverityLevel = "information") -> None:
        self.clear_notifications()
        self.notify(
            looks.paragraph(message).plain,
            severity=severity,
            markup=False,
            timeout=4 if severity == "information" else 12,
        )

    def relay(self, replies: Sequence[Replied | Problem]) -> None:
        """Of several, the refusals matter most."""
        refused = [reply.message for reply in replies if isinstance(reply, Problem)]
        told = refused or [reply.message for reply in replies]
        if told:
            more = f"\nLikewise {len(told) - 1} more." if len(told) > 1 else ""
            self.tell(told[-1] + more, "error" if refused else "information")

    def demo_hint(self) -> str:
        _, waiting, _, offered = self._counts
        if waiting:
            return (
                "A change of behaviour was not absorbed. Press 2 to rule on it, "
                "or m to mend the lab."
            )
        if offered:
            return "A path has stayed stable. Press 4 to see it as a plain test."
        if self.lab and self.lab.mutations:
            return "Press a twice to make the path stable, or m to add a defect, such as M05."
        return "Press m and switch on M01, which moves and renames a button."

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action == "command_palette":  # what it runs could cancel a person's work
            return not self._guide
        if action in _ON_THE_MAIN_SCREEN and len(self.screen_stack) > 1:
            return False
        return action != "mutate" or self.lab is not None

    async def run_action(self, *given: Any, **named: Any) -> bool:
        try:
            return await super().run_action(*given, **named)
        except TestdriverError as error:
            self.tell(str(error), severity="error")
            return True

    def get_system_commands(self, screen: Screen[Any]) -> Iterable[SystemCommand]:
        for owner in (self.view, self):
            for binding in type(owner).BINDINGS:
                if isinstance(binding, Binding) and self._can_do(owner, binding):
                    action = partial(self.run_action, binding.action, owner)
                    yield SystemCommand(
                        binding.tooltip or binding.description,
                        self.get_key_display(binding.with_key(binding.key.split(",")[0])),
                        action,
                    )
        yield SystemCommand("Light or dark", "", self.action_toggle_dark)
        yield SystemCommand("Theme", "", self.action_change_theme)

    async def action_view(self, index: int) -> None:
        self.screen.minimize()
        if not self.views[index].is_attached:  # not before it is wanted, for a quick first paint
            await self._switcher.add_content(self.views[index])
        self.view = self.views[index]
        self._switcher.current = self.view.id
        self.reload()
        self.screen.set_focus(self.view.rows)

    async def action_next_view(self, distance: int) -> None:
        await self.action_view((self.views.index(self.view) + distance) % len(self.views))

    async def action_quit(self) -> None:
        async def leave() -> None:
            await self.triage.finished()  # or a ruling that was just typed would be lost
            self.exit()

        self.run_worker(leave())

    async def action_filter(self) -> None:
        prompt = Prompt("Filter", "Words to look for", self.view.set_filter, as_typed=True)
        await self.push_screen(prompt)

    def action_edit(self) -> None:
        if not (place := self.view.place_to_edit()):
            return
        command = editor_command(self.desk.project.root / place[0], place[1])
        failure = ""
        try:
            with self.suspend():
                try:  # an exception that left this block would skip the resume
                    subprocess.run(command)
                except OSError as error:
                    failure = (
                        f"Could not start {command[0]}: {error.strerror}. Check VISUAL and EDITOR."
                    )
        except SuspendNotSupported:
            failure = (
                f"This terminal cannot be handed to an editor. The place is {place[0]}:{place[1]}."
            )
        if failure:
            self.tell(failure, "error")

    def action_copy(self) -> None:
        self.copy_to_clipboard(self.view.text_to_copy())
        self.tell("Copied.")

    def action_zoom(self) -> None:
        if self.screen.maximized:
            self.screen.minimize()
        else:
            self.screen.set_focus(self.view.detail)
            self.screen.maximize(self.view.detail, container=False)

    async def action_help(self) -> None:
        everywhere = [
            b
            for b in self.BINDINGS
            if isinstance(b, Binding) and (b.action != "mutate" or self.lab)
        ]
        own = vars(type(self.view)).get("BINDINGS", [])
        moving = [*Rows.BINDINGS, *View.BINDINGS]
        keys = {self.view.TITLE: own, "In every view": moving, "Everywhere": everywhere}
        text = help_text(keys, self.get_key_display, self.loop.watcher.places)
        await self.push_screen(Reader("Help", text))

    async def action_mutate(self) -> None:
        from testdriver_tui.app.mutations import Mutations  # only the demo needs the lab

        async def switch(mutations: list[str] | None) -> None:
            if self.lab and mutations is not None:
                self.loop.cancel()
                self.lab.switch(mutations)
                await self.action_view(0)
                self.loop.run(everything=True)

        await self.push_screen(Mutations(self.lab.mutations if self.lab else []), switch)

    async def guide(self, job: Job) -> None:
        def leave() -> None:
            self._close_guide()
            self.loop.cancel()
            self.loop.catch_up()
            self.tell("Left. Nothing is remembered.")

        self.clear_notifications()
        self._guide = Guide(self.loop.answer, leave)
        await self.push_screen(self._guide)
        self.loop.mend(job)

    def _close_guide(self) -> None:
        while self._guide in self.screen_stack:
            self.pop_screen()
        self._guide = None

    def _on_loop_event(self, event: Event | None) -> None:
        if not self.is_running or not self.runs.is_attached:
            return
        if self._guide and isinstance(event, Outline):
            self._guide.ask(event)
        elif isinstance(event, RunStarted | Problem) or (
            isinstance(event, Replied) and event.message
        ):
            self._close_guide()
        if isinstance(event, Replied) and event.message:
            self.tell(event.message, "error" if event.refuses else "information")
        if isinstance(event, Loaded | RunFinished | Replied):
            self.reload()
        elif self.view is self.runs:
            self.runs.redraw()
        else:
            self.view.rows.refresh()
        self.show_status()

    def _can_do(self, owner: "View | TestdriverApp", binding: Binding) -> bool:
        _, name, parameters = parse_action(binding.action)
        if owner is self:
            return name != "mutate" or self.lab is not None
        return bool(binding.description and owner.check_action(name, parameters))

    def _say_what_left(self) -> None:
        left = [
            i for i in self.desk.queue.closed(50, self._told_until) if i.closed > self._told_until
        ]
        if left:
            self._told_until = left[0].closed
            numbers = ", ".join(f"#{item.id}" for item in reversed(left))
            self.tell(f"{numbers} left the queue: {left[0].closed_because}.", "warning")

    def _notice_other_writers(self) -> None:
        if (revision := self.desk.store.revision) != self._revision:
            self._revision = revision
            self.reload()
