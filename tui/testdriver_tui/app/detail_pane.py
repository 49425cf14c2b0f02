"""The pane of detail. It lays its text out once, so that a key costs no layout of the screen."""

from collections.abc import Iterable

from rich.console import Group, RenderableType
from rich.padding import Padding
from rich.text import Text
from textual.binding import Binding
from textual.geometry import Size
from textual.scroll_view import ScrollView
from textual.strip import Strip

from testdriver.errors import TestdriverError
from testdriver_tui import looks


class Detail(ScrollView, can_focus=True):
    BINDINGS = [
        Binding("j", "scroll_down", "Scroll down", show=False),
        Binding("k", "scroll_up", "Scroll up", show=False),
        Binding("g", "scroll_home", "Top", show=False),
        Binding("G", "scroll_end", "Bottom", show=False),
    ]

    def __init__(self) -> None:
        super().__init__(classes="pane")
        self._parts: list[RenderableType] = []
        self._lines: list[Strip] = []
        self._width = 0
        self._subject: object = None

    @property
    def plain(self) -> str:
        return "\n".join(part.plain for part in self._parts if isinstance(part, Text))

    def show(self, parts: Iterable[RenderableType], subject: object = None) -> None:
        try:
            self._parts = list(parts)
        except TestdriverError as error:
            self._parts = [looks.paragraph(str(error), "yellow")]
        self._lay_out()
        if subject != self._subject:
            self._subject = subject
            self.scroll_to(y=0, animate=False, immediate=True)

    def on_resize(self) -> None:
        if self._width != self.scrollable_content_region.width:
            self._lay_out()

    def render_line(self, y: int) -> Strip:
        index = y + self.scroll_offset.y
        line = self._lines[index] if index < len(self._lines) else Strip.blank(self._width)
        return line.apply_style(self.rich_style)

    def _lay_out(self) -> None:
        self._width = self.scrollable_content_region.width
        if self._width:  # it has none until it is on screen
            console = self.app.console
            options = console.options.update(width=self._width, highlight=False, markup=False)
            lines = console.render_lines(Group(*map(_hanging, self._parts)), options)
            self._lines = [Strip(line, self._width) for line in lines]
            self.virtual_size = Size(0, len(lines))
            self.refresh()


def _hanging(part: RenderableType) -> RenderableType:
    """A line that wraps keeps its indent."""
    indent = len(part.plain) - len(part.plain.lstrip(" ")) if isinstance(part, Text) else 0
    return Padding(part[indent:], (0, 0, 0, indent)) if isinstance(part, Text) and indent else part
