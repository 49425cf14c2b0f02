"""Small dialogs. Neither Enter nor Escape alone records a decision.

Each calls back before the next key is handled, so that one can type ahead.
"""

from collections.abc import Callable, Iterable

from rich.console import RenderableType
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Vertical
from textual.screen import ModalScreen
from textual.widgets import Input, Static

from testdriver_tui import looks
from testdriver_tui.app.detail_pane import Detail


class Prompt(ModalScreen[None]):
    BINDINGS = [
        Binding("enter", "submit", "Confirm", priority=True),
        Binding("escape", "cancel", "Cancel"),
        Binding("up", "recall", "The last answer"),
    ]

    def __init__(
        self,
        title: str,
        placeholder: str,
        answered: Callable[[str], object],
        *,
        recall: str = "",
        as_typed: bool = False,
    ) -> None:
        """With `as_typed`, every change is an answer, and Escape answers with nothing."""
        super().__init__()
        self.field = Input(placeholder=placeholder, compact=True, select_on_focus=False)
        self._title, self._answered = title, answered
        self._recall, self._as_typed = recall, as_typed

    def compose(self) -> ComposeResult:
        with Vertical(classes="dialog") as box:
            box.border_title = looks.text(self._title)
            box.border_subtitle = (
                f"Enter confirms · Esc cancels{' · ↑ the last one' if self._recall else ''}"
            )
            yield self.field

    def on_mount(self) -> None:
        self.set_focus(self.field)

    def action_recall(self) -> None:
        self.field.value = self._recall
        self.field.cursor_position = len(self._recall)

    def on_input_changed(self) -> None:
        if self._as_typed and self.is_active:
            self._answered(self.field.value)

    def action_submit(self) -> None:
        if (answer := self.field.value.strip()) or self._as_typed:
            self.dismiss()
            self._answered(answer)

    def action_cancel(self) -> None:
        self.dismiss()
        if self._as_typed:
            self._answered("")


class Confirm(ModalScreen[None]):
    BINDINGS = [Binding("y", "agree", "Yes"), Binding("n,escape,q", "refuse", "No")]

    def __init__(self, question: str, agreed: Callable[[], object]) -> None:
        super().__init__()
        self._question, self._agreed = question, agreed

    def compose(self) -> ComposeResult:
        with Vertical(classes="dialog") as box:
            box.border_subtitle = "y yes · n no"
            yield Static(looks.text(self._question))

    async def action_agree(self) -> None:
        self.dismiss()
        if isinstance(next_dialog := self._agreed(), ModalScreen):
            await self.app.push_screen(next_dialog)

    def action_refuse(self) -> None:
        self.dismiss()


class Reader(ModalScreen[None]):
    """Text to scroll through."""

    BINDINGS = [Binding("escape,q,question_mark,f1,s", "close", "Close")]

    def __init__(self, title: str, parts: Iterable[RenderableType]) -> None:
        super().__init__()
        self._title, self._parts, self._pane = title, parts, Detail()

    def compose(self) -> ComposeResult:
        self._pane.add_class("dialog", "tall")
        self._pane.border_title = looks.text(self._title)
        self._pane.border_subtitle = "j k scroll · Esc closes"
        yield self._pane

    def on_mount(self) -> None:
        self._pane.show(self._parts)
        self.set_focus(self._pane)

    def action_close(self) -> None:
        self.dismiss()
