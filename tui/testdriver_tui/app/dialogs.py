"""Small dialogs. Neither Enter nor Escape alone records a decision."""

from collections.abc import Callable, Iterable

from rich.table import Table
from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Vertical
from textual.screen import ModalScreen
from textual.widgets import Input, Static

from testdriver_tui import looks
from testdriver_tui.app.detail import Detail


class Prompt(ModalScreen[str]):
    BINDINGS = [Binding("escape", "dismiss", "Cancel"), Binding("up", "recall", "The last answer")]

    def __init__(
        self,
        title: str,
        placeholder: str,
        *,
        recall: str = "",
        typed: Callable[[str], None] | None = None,
    ) -> None:
        super().__init__()
        self._title, self._placeholder, self._recall, self._typed = (
            title,
            placeholder,
            recall,
            typed,
        )

    def compose(self) -> ComposeResult:
        with Vertical(classes="dialog") as box:
            box.border_title = looks.text(self._title)
            box.border_subtitle = (
                f"Enter confirms · Esc cancels{' · ↑ the last one' if self._recall else ''}"
            )
            yield Input(placeholder=self._placeholder, compact=True)

    def action_recall(self) -> None:
        field = self.query_one(Input)
        field.value = self._recall
        field.cursor_position = len(self._recall)

    def on_input_changed(self, event: Input.Changed) -> None:
        if self._typed:
            self._typed(event.value)

    def on_input_submitted(self, event: Input.Submitted) -> None:
        if event.value.strip() or self._typed:
            self.dismiss(event.value.strip())


class Confirm(ModalScreen[bool]):
    BINDINGS = [Binding("y", "dismiss(True)", "Yes"), Binding("n,escape,q", "dismiss(False)", "No")]

    def __init__(self, question: str) -> None:
        super().__init__()
        self._question = question

    def compose(self) -> ComposeResult:
        with Vertical(classes="dialog") as box:
            box.border_subtitle = "y yes · n no"
            yield Static(looks.text(self._question))


class Help(ModalScreen[None]):
    BINDINGS = [Binding("escape,q,question_mark,f1", "dismiss", "Close")]

    def __init__(self, sections: dict[str, Iterable[BindingType]]) -> None:
        super().__init__()
        self._sections = sections

    def compose(self) -> ComposeResult:
        pane = Detail()
        pane.add_class("dialog", "tall")
        pane.border_title, pane.border_subtitle = "Keys", "Esc closes"
        yield pane

    def on_mount(self) -> None:
        table = Table.grid(padding=(0, 2))
        for title, bindings in self._sections.items():
            if not bindings:
                continue
            table.add_row(Text(title, "bold"))
            for binding in bindings:
                assert isinstance(binding, Binding)
                keys = (
                    self.app.get_key_display(binding.with_key(key))
                    for key in binding.key.split(",")
                )
                table.add_row(
                    Text("  " + " ".join(keys), "cyan"),
                    Text(binding.tooltip or binding.description),
                )
            table.add_row()
        table.add_row(Text("Classes", "bold"))
        for classification in looks.CLASSES:
            fate = "accepted" if classification.accepted else "goes to the queue"
            table.add_row(Text.assemble("  ", looks.badge(classification)), fate)
        self.query_one(Detail).show([table])
