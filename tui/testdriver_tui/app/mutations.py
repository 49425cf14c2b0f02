"""The demo's switchboard: the lab's mutations, to turn on and off."""

from functools import partial

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding
from textual.screen import ModalScreen

from testdriver_lab.catalogue import CATALOGUE, Mutation
from testdriver_tui.app.rows import Row, Rows

_FIRST = ("M01", "M05", "M55", "M63", "M72", "M100")
_COLOURS = {"MECHANICAL": "cyan", "DEFECT": "red", "SEMANTIC": "magenta"}


class Mutations(ModalScreen[list[str]]):
    BINDINGS = [
        Binding("space", "switch", "On or off"),
        Binding("0", "clear", "All off"),
        Binding("escape,q", "app.pop_screen", "Cancel"),
    ]

    def __init__(self, on: list[str]) -> None:
        super().__init__()
        self._on = set(on)
        self._rows = Rows("mutations")

    def compose(self) -> ComposeResult:
        self._rows.add_class("dialog", "tall")
        self._rows.border_title = (
            "Change the app under test: Space switches · 0 clears · Enter reruns"
        )
        yield self._rows

    def on_mount(self) -> None:
        others = [m for m in CATALOGUE.values() if m.id not in _FIRST and m.shown_by != "contract"]
        groups = {"Try these first": [CATALOGUE[name] for name in _FIRST], "All the others": others}
        rows = []
        for title, mutations in groups.items():
            rows.append(Row(None, partial(Text, title, "bold")))
            rows += [Row(mutation.id, partial(self._row, mutation)) for mutation in mutations]
        self._rows.show(rows)
        self.set_focus(self._rows)

    def action_switch(self) -> None:
        self._on ^= {self._rows.key}
        self._rows.refresh()

    def action_clear(self) -> None:
        self._on.clear()
        self._rows.refresh()

    def on_rows_opened(self) -> None:
        self.dismiss(sorted(self._on))

    def _row(self, mutation: Mutation) -> Text:
        box = "[x]" if mutation.id in self._on else "[ ]"
        label = (f"{mutation.label.lower():<11}", _COLOURS[mutation.label])
        return Text.assemble(f"{box} {mutation.id:<5}", label, mutation.summary)
