"""The help: keys, made from their bindings, and what the words on the screen mean."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence

from rich.console import RenderableType
from rich.table import Table
from rich.text import Text
from textual.binding import Binding, BindingType

from testdriver.evidence.run import Classification
from testdriver_tui import looks

LAB = (
    "This demo tests the lab: a small document-sharing app that comes with testdriver, running on "
    "this machine. You can redesign it or break it, and see what the scenarios make of that."
)
_CLASSES = {
    Classification.UNCHANGED: "Nothing differs from the baseline.",
    Classification.MECHANICAL_ADAPTATION: "The pages changed, and the app does the same as before.",
    Classification.BASELINED: "A first run. It passed, and is now the baseline.",
    Classification.BEHAVIOUR_CHANGED: "The app does something else now. Is it a bug, or meant?",
    Classification.INTENT_CHANGED: "The scenario was edited. Look the edit over, and adopt it.",
    Classification.REALIZATION_FAILED: "A step could not be done, so the app was not judged.",
    Classification.AMBIGUOUS: "Nothing is proven: a check broke, or something looked wrong.",
}
_WORDS = {
    "baseline": "What an accepted run did to the app. Later runs must do the same.",
    "claim": "Something that your scenario says must be true after a step.",
    "invariant": "A claim that must be true after every step.",
    "path": "The clicks and keys by which a step is done. It may change by itself.",
    "held plan": "A path whose write was not sure enough to be sent. You may allow it.",
    "ruling": "Your word on a change: a defect, intended, or a fault of the test.",
    "crystallize": "Write a path that has stayed the same as a plain Playwright test.",
}


def help_text(
    keys: Mapping[str, Iterable[BindingType]],
    display: Callable[[Binding], str],
    watched: Sequence[str],
) -> Iterator[RenderableType]:
    """The first of `keys` are the open view's."""
    tables = [
        _table(title, (_key_row(binding, display) for binding in _described(bindings)))
        for title, bindings in keys.items()
    ]
    yield from tables[0]
    for title, accepted in ("Accepted", True), ("Sent to the queue, for you to rule on", False):
        rows = ((looks.badge(c), words) for c, words in _CLASSES.items() if c.accepted == accepted)
        yield from _table(title, rows)
    for table in tables[1:]:
        yield from table
    yield from _table("Words", ((Text(word, "cyan"), means) for word, means in _WORDS.items()))
    yield Text("Watched", "bold")
    yield looks.text(f"  {', '.join(watched)}, the files that they import, and pyproject.toml.")
    yield Text('  To rerun when your app is saved: watch = ["src"] under [tool.testdriver].', "dim")


def _described(bindings: Iterable[BindingType]) -> list[Binding]:
    return [each for each in bindings if isinstance(each, Binding) and each.description]


def _key_row(binding: Binding, display: Callable[[Binding], str]) -> tuple[Text, str]:
    keys = " ".join(display(binding.with_key(key)) for key in binding.key.split(","))
    return Text(keys, "cyan"), binding.tooltip or binding.description


def _table(title: str, rows: Iterable[tuple[Text, str]]) -> list[RenderableType]:
    table = Table.grid(padding=(0, 0, 0, 2), pad_edge=True)
    table.add_column(no_wrap=True)
    for left, right in rows:
        table.add_row(left, Text(right))
    return [Text(title, "bold"), table, Text()] if table.rows else []
