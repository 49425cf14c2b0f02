"""A page as text that one can read, alone or against what it was."""

import difflib
from collections.abc import Iterator, Sequence
from itertools import groupby

from rich.cells import cell_len
from rich.text import Text

from testdriver.evidence.run import Stage
from testdriver.evidence.shown import Line, Showing, Shown
from testdriver_tui import looks

_MOST_LINES = 200
_WIDEST_COLUMN = 28  # a longer cell pushes the rest of its own row along
_CONTEXT = 2
_STYLES = {"heading": "bold", "notice": "yellow", "control": "cyan", "footer": "dim"}


def page_lines(stage: Stage) -> list[Text]:
    lines = _showing(stage.showing, aligned=True) if stage.showing else []
    return _capped([Text("  ") + line for line in lines])


def shown_lines(page: Shown) -> list[Text]:
    return _capped([Text("  ") + line for line in _page(page, aligned=True)])


def page_changes(before: Showing, after: Showing) -> list[Text]:
    """Nothing when they read the same. Rows are compared unpadded: one long cell moves them all."""
    old, new = (_showing(each, aligned=False) for each in (before, after))
    was, now = ([line.plain for line in each] for each in (old, new))
    matcher = difflib.SequenceMatcher(None, was, now, autojunk=False)
    lines: list[Text] = []
    for group in matcher.get_grouped_opcodes(_CONTEXT):
        lines += [Text("    …", "dim")] * bool(lines)
        for kind, old_from, old_to, new_from, new_to in group:
            if kind == "equal":
                lines += [Text(f"    {line.plain}", "dim") for line in new[new_from:new_to]]
            else:
                lines += [Text(f"  - {line.plain}", "red") for line in old[old_from:old_to]]
                lines += [Text(f"  + {line.plain}", "green") for line in new[new_from:new_to]]
    return _capped(lines)


def _showing(showing: Showing, *, aligned: bool) -> list[Text]:
    lines = []
    for asked in showing.confirmations:
        lines += [Text("first it asked:", "dim"), *_body(asked.lines, aligned)]
    return [*lines, *_page(showing.end, aligned)]


def _page(page: Shown, aligned: bool) -> Iterator[Text]:
    if page.path:
        yield looks.text(f"at {page.path}" + (f" ({page.status})" if page.status else ""), "dim")
    yield from _body(page.lines, aligned)
    named = " ".join(cell for line in page.lines for cell in (*line.cells, *line.labels))
    if others := [name for name in dict.fromkeys(page.controls) if name not in named]:
        yield looks.text(" ".join(f"[{name}]" for name in others), "cyan")
    for file in page.downloads:
        yield looks.text(f"downloaded {file.name}", "dim")
        yield from _body(file.lines, aligned)


def _body(lines: Sequence[Line], aligned: bool) -> Iterator[Text]:
    for (kind, labels), run in groupby(lines, key=lambda line: (line.kind, line.labels)):
        if kind == "row":
            yield from _table(labels, [line.cells for line in run], aligned)
            continue
        for line in run:
            parts = (f"{label}: {cell}" if label else cell for label, cell in line.labelled)
            yield looks.text(" ".join(parts), _STYLES.get(kind, ""))


def _table(labels: Sequence[str], rows: list[tuple[str, ...]], aligned: bool) -> Iterator[Text]:
    table = [tuple(labels)] * bool(labels) + rows
    widths: dict[int, int] = {}
    for cells in table if aligned else ():
        for column, cell in enumerate(cells):
            widths[column] = max(widths.get(column, 0), min(cell_len(cell), _WIDEST_COLUMN))
    for number, cells in enumerate(table):
        padded = (c + " " * (widths.get(n, 0) - cell_len(c)) for n, c in enumerate(cells))
        yield looks.text(" │ ".join(padded).rstrip(), "underline" if labels and not number else "")


def _capped(lines: list[Text]) -> list[Text]:
    more = len(lines) - _MOST_LINES
    return lines[:_MOST_LINES] + [Text(f"  and {more} more lines", "dim")] * (more > 0)
