"""The lines above and below the views: the tabs, and the keys. Both take a click."""

from collections.abc import Iterable

from rich.style import Style
from rich.text import Text
from textual import events
from textual.widgets import Static


def pressable(label: Text, key: str) -> Text:
    label.stylize(Style(meta={"key": key}))
    return label


class Bar(Static):
    """A click on a pressable part presses its key."""

    ALLOW_SELECT = False

    def on_click(self, event: events.Click) -> None:
        if key := event.style.meta.get("key"):
            self.app.simulate_key(key)


class KeyBar(Bar):
    """Every key that can be used now. Where one line is too short for them, it takes another."""

    def __init__(self) -> None:
        super().__init__()
        self._shown: object = None

    def on_mount(self) -> None:
        self.screen.bindings_updated_signal.subscribe(self, lambda _: self._fill())

    def on_resize(self) -> None:
        self._fill()

    def _fill(self) -> None:
        keys = {
            active.binding.description: (self.app.get_key_display(active.binding), key)
            for key, active in reversed(self.screen.active_bindings.items())
            if active.binding.show
        }
        hints = [(display, words, key) for words, (display, key) in reversed(keys.items())]
        if (hints, self.size.width) != self._shown:
            self._shown = hints, self.size.width
            self.update(Text("\n").join(self._lines(hints)))

    def _lines(self, hints: Iterable[tuple[str, str, str]]) -> list[Text]:
        lines = [Text()]
        for display, words, key in hints:
            hint = pressable(Text.assemble((f" {display}", "bold yellow"), f" {words} "), key)
            if lines[-1] and len(lines[-1]) + len(hint) > self.size.width > 0:
                lines.append(Text())
            lines[-1].append(hint)
        return lines
