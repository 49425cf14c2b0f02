"""A list that draws only the rows on screen, so that a thousand cost no more than ten."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from rich.text import Text
from textual import events
from textual.binding import Binding
from textual.geometry import Region, Size
from textual.message import Message
from textual.scroll_view import ScrollView
from textual.strip import Strip


@dataclass(frozen=True)
class Row:
    key: Any  # `None` for a heading, which cannot be chosen
    draw: Callable[[], Text]
    tail: str = ""  # at the right edge, where it is never cut off


class Rows(ScrollView, can_focus=True):
    COMPONENT_CLASSES = {"rows--cursor"}
    BINDINGS = [
        Binding("down,j", "step(1)", "Down", show=False),
        Binding("up,k", "step(-1)", "Up", show=False),
        Binding("pagedown", "step(10)", "Page down", show=False),
        Binding("pageup", "step(-10)", "Page up", show=False),
        Binding("g,home", "step(-1000000)", "First", show=False),
        Binding("G,end", "step(1000000)", "Last", show=False),
        Binding("enter", "open", "Open", show=False),
    ]

    @dataclass
    class Moved(Message):
        rows: "Rows"

    @dataclass
    class Opened(Message):
        rows: "Rows"

    def __init__(self, id: str) -> None:
        super().__init__(id=id, classes="pane")
        self._rows: Sequence[Row] = ()
        self._choosable: list[int] = []
        self._position = 0

    @property
    def key(self) -> Any:
        return self._rows[self._choosable[self._position]].key if self._choosable else None

    def show(self, rows: Sequence[Row], *, choose: Any = None) -> None:
        """The cursor stays on its row, or takes the place of one that has gone."""
        wanted = self.key if choose is None else choose
        self._rows = rows
        self._choosable = [index for index, row in enumerate(rows) if row.key is not None]
        same = (n for n, index in enumerate(self._choosable) if rows[index].key == wanted)
        self.virtual_size = Size(0, len(rows))
        self._move_to(next(same, self._position))

    def choose(self, key: Any) -> None:
        same = (n for n, index in enumerate(self._choosable) if self._rows[index].key == key)
        self.action_step(next(same, self._position) - self._position)

    def on_resize(self) -> None:
        self._move_to(self._position)

    def action_step(self, distance: int) -> None:
        self._move_to(self._position + distance)
        self.post_message(self.Moved(self))

    def action_open(self) -> None:
        self.post_message(self.Opened(self))

    def on_click(self, event: events.Click) -> None:
        offset = event.get_content_offset(self)
        if offset and (index := offset.y + self.scroll_offset.y) in self._choosable:
            self.action_step(self._choosable.index(index) - self._position)

    def render_line(self, y: int) -> Strip:
        index, width = y + self.scroll_offset.y, self.scrollable_content_region.width
        if index >= len(self._rows):
            return Strip.blank(width, self.rich_style)
        chosen = bool(self._choosable) and index == self._choosable[self._position]
        margin = "" if self._rows[index].key is None else "▌" if chosen else " "
        line = Text.assemble(margin, self._rows[index].draw(), end="")
        tail = f" {self._rows[index].tail}" if self._rows[index].tail else ""
        line.truncate(max(width - len(tail), 1), overflow="ellipsis", pad=True)
        line.append(tail, "dim")
        style = self.get_component_rich_style("rows--cursor") if chosen else self.rich_style
        return Strip(line.render(self.app.console)).apply_style(style)

    def _move_to(self, position: int) -> None:
        self._position = max(0, min(position, len(self._choosable) - 1))
        total = len(self._choosable)
        self.border_subtitle = f"{self._position + 1} of {total}" if total else ""
        if total:
            line = self._choosable[self._position]
            above = self._choosable[self._position - 1] + 1 if self._position else 0  # headings
            top = (
                max(min(above, line - 1), line - self.size.height + 1, 0)
                if self.size.height
                else line
            )
            self.scroll_to_region(Region(0, top, 1, line - top + 1), animate=False, immediate=True)
        self.refresh()
