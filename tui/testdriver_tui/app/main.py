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
from textual.app import App, ComposeResult, SuspendNotSupported, SystemCommand
from textual.binding import Binding
from textual.containers import Horizontal
from textual.notifications import SeverityLevel
from textual.screen import Screen
from textual.widgets import ContentSwitcher, Footer, Static

from testdriver.errors import TestdriverError
from testdriver.run.desk import Desk
from testdriver.run.events import Event, Loaded, Problem, Replied, RunFinished
from testdriver_tui import looks
from testdriver_tui.app.crystallize import CrystallizeView
from testdriver_tui.app.dialogs import Help, Prompt
from testdriver_tui.app.editor import editor_command
from testdriver_tui.app.lineage import LineageView
from testdriver_tui.app.loop import Loop
from testdriver_tui.app.queue import QueueView
from testdriver_tui.app.rows import Rows
from testdriver_tui.app.runs import RunsView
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
        Binding("slash", "filter", "Filter", show=False),
        Binding("e", "edit", "Open in $VISUAL or $EDITOR", show=False),
        Binding("y", "copy", "Copy: the detail, the bug report or the code", show=False),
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
        self.runs = RunsView()
        self.views: list[View] = [self.runs, QueueView(), LineageView(), CrystallizeView()]
        self.view: View = self.runs
        self._run_at_start = run_at_start
        self._revision = desk.store.revision
        self._counts = (0, 0, 0, 0)
        self._tabs, self._status = Static(id="tabs"), Static(id="status")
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
        yield Footer(show_command_palette=False)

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

    def on_unmount(self) -> None:
        self.loop.close()

    def reload(self) -> None:
        try:
            offered = sum(candidate.passed for candidate in self.desk.candidates.current())
            self._counts = (0, self.desk.queue.size(), 0, offered)
            self.view.reload()
        except TestdriverError as error:
            self.tell(str(error), severity="error")
        self.show_status()

    def show_status(self) -> None:
        tabs = Text()
        for number, (view, count) in enumerate(zip(self.views, self._counts, strict=True), 1):
            label = f" {number} {view.TITLE}{f' ({count})' if count else ''} "
            tabs.append(label, "bold reverse" if view is self.view else "")
        self._tabs.update(tabs)
        loop = self.loop
        state = f"▶ {loop.doing}" if loop.doing else "‖ paused" if loop.paused else "● watching"
        notes = ["headed"] * loop.headed + (self.lab.mutations if self.lab else [])
        self._status.update(Text.assemble((" ".join(notes), "dim"), f"  {state} "))

    def tell(self, message: str, severity: SeverityLevel = "information") -> None:
        self.clear_notifications()
        self.notify(
            looks.paragraph(message).plain,
            severity=severity,
            markup=False,
            timeout=10 if severity == "error" else 3,
        )

    def relay(self, replies: Iterable[Replied | Problem]) -> None:
        for reply in replies:
            self.tell(reply.message, "error" if isinstance(reply, Problem) else "information")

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
                if isinstance(binding, Binding) and (binding.action != "mutate" or self.lab):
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

    def action_filter(self) -> None:
        view = self.view
        prompt = Prompt("Filter", "Words to look for", typed=view.set_filter)
        self.push_screen(prompt, lambda words: view.set_filter(words or ""))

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

    def action_help(self) -> None:
        everywhere = [
            b
            for b in self.BINDINGS
            if isinstance(b, Binding) and (b.action != "mutate" or self.lab)
        ]
        own = vars(type(self.view)).get("BINDINGS", [])
        self.push_screen(
            Help(
                {
                    self.view.TITLE: own,
                    "Moving": [*Rows.BINDINGS, *View.BINDINGS],
                    "Everywhere": everywhere,
                }
            )
        )

    def action_mutate(self) -> None:
        from testdriver_tui.app.mutations import Mutations  # only the demo needs the lab

        async def switch(mutations: list[str] | None) -> None:
            if self.lab and mutations is not None:
                self.loop.cancel()
                self.lab.switch(mutations)
                await self.action_view(0)
                self.loop.run(everything=True)

        self.push_screen(Mutations(self.lab.mutations if self.lab else []), switch)

    def _on_loop_event(self, event: Event | None) -> None:
        if not self.is_running or not self.runs.is_attached:
            return
        if isinstance(event, Loaded | RunFinished):
            self.reload()
        elif self.view is self.runs:
            self.runs.redraw()
        self.show_status()

    def _notice_other_writers(self) -> None:
        if (revision := self.desk.store.revision) != self._revision:
            self._revision = revision
            self.reload()
