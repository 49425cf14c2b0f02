"""Reads what an actor's browser shows, for the judge to compare and for claims to see (rule 12)."""

import csv
import re
import tempfile
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from datetime import datetime, timedelta, timezone
from functools import cache
from pathlib import Path
from typing import Any

from playwright.sync_api import Download as Arriving
from playwright.sync_api import Error

from testdriver.evidence.blobs import MARK, shelf
from testdriver.evidence.shown import VARIES, Download, Line, Shown
from testdriver.intent.world import page_masks
from testdriver.observe.places import Places
from testdriver.realize.browser.tab import Tab
from testdriver.realize.page.view import View

_MASKED = re.compile("\ufdd0(.*?)\ufdd1(\\s*\ufdd0.*?\ufdd1)*")  # see js/shown.js
_MARKS = dict.fromkeys((0xFDD0, 0xFDD1))
_SMALL_FILE = 32_000
_TELLING = 6  # a shorter masked value could be any number on the page


@dataclass
class Page:
    """One reading, before masks."""

    path: str = ""
    status: int | None = None
    lines: list[Line] = field(default_factory=list)
    controls: list[str] = field(default_factory=list)
    downloads: tuple[Download, ...] = ()
    unreadable: list[str] = field(default_factory=list)
    errors: list[str] = field(default_factory=list)  # the notices that are marked as such
    clock: str = ""
    is_dialog: bool = False
    listens: bool = False  # it polls, or has things pushed to it
    waits: bool = False
    still_asks: bool = False
    asks_for_a_password: bool = False

    def add(self, data: dict[str, Any]) -> None:
        """A frame's reading; the main frame's comes first."""
        self.path = self.path or View(data["url"]).path
        self.status = self.status or data.get("status")
        if "clock" in data:
            milliseconds, behind = data["clock"]
            zone = timezone(timedelta(minutes=-behind))
            self.clock = datetime.fromtimestamp(milliseconds // 1000, zone).isoformat()
        for each in data["lines"]:
            labels = tuple(each["labels"]) if any(each["labels"]) else ()
            self.lines.append(Line(kind=each["kind"], cells=tuple(each["cells"]), labels=labels))
        for name in ("controls", "unreadable", "errors"):
            getattr(self, name).extend(data[name])
        for name in ("is_dialog", "listens", "waits", "still_asks", "asks_for_a_password"):
            setattr(self, name, getattr(self, name) or data.get(name, False))

    def whole(self) -> Shown:
        """For claims, which see everything."""
        return self._shown([_with(line, lambda _, t: t.translate(_MARKS)) for line in self.lines])

    def masked(self, masks: Sequence[str], values: Collection[str]) -> Shown:
        """`values` are those that the masks hide in the record."""
        labels = Places(((name.casefold(),), True) for name in page_masks(masks)[0])
        text = "\n".join(cell for line in self.lines for cell in line.cells)
        shown = sorted((v for v in values if len(v) >= _TELLING and v in text), key=len)

        @cache
        def hide(label: str, cell: str) -> str:
            if any(
                labels.below(each.casefold().rstrip(": ")).here for each in (label, cell) if each
            ):
                return VARIES
            for value in reversed(shown):
                cell = cell.replace(value, VARIES)
            return _MASKED.sub(VARIES, cell)

        lines: list[Line] = []
        for line in self.lines:
            hidden = _with(line, hide)
            if len(line.cells) == 2 and labels.below(line.cells[0].casefold().rstrip(": ")).here:
                hidden = line.model_copy(update={"cells": (line.cells[0], VARIES)})
            is_all = all(cell.strip("[]") == VARIES for cell in hidden.cells) and not line.labels
            if is_all:  # a masked part may hold any number of lines
                hidden = Line(kind=line.kind, cells=(VARIES,), unsteady=True)
            if not (is_all and lines and lines[-1] == hidden):
                lines.append(hidden)
        return self._shown(lines)

    def _shown(self, lines: list[Line]) -> Shown:
        return Shown(
            path=self.path,
            status=self.status,
            lines=tuple(lines),
            controls=tuple(dict.fromkeys(self.controls)),
            downloads=self.downloads,
            unreadable=tuple(dict.fromkeys(t for t in self.unreadable if re.search(r"\w\w", t))),
            is_dialog=self.is_dialog,
        )


def _with(line: Line, change: Callable[[str, str], str]) -> Line:
    cells = tuple(change(label.translate(_MARKS), cell) for label, cell in line.labelled)
    labels = tuple(label.translate(_MARKS) for label in line.labels)
    if (cells, labels) == (line.cells, line.labels):
        return line
    return line.model_copy(update={"cells": cells, "labels": labels})


def page_of(frames: Iterable[dict[str, Any]]) -> Page:
    page = Page()
    for data in frames:
        page.add(data)
    return page


def confirmations(tab: Tab) -> Iterator[Page]:
    """Each question whose answer sent a write: a dialog, or a page that has nothing to fill in."""
    presses, sent = tab.sightings.presses, tab.traffic.sent
    ends = [press.requests for press in presses[1:]] + [len(sent)]
    for at, (press, end) in enumerate(zip(presses, ends, strict=False)):
        if not any(each.is_write and not each.held for each in sent[press.requests : end]):
            continue
        if press.question:
            lines = (" ".join(text.split()) for text in press.question.splitlines())
            yield Page(lines=[Line(cells=(text,)) for text in lines if text], is_dialog=True)
        elif press.page and (press.page["is_dialog"] or at):
            yield page_of([press.page])


def downloads(tab: Tab) -> tuple[Download, ...]:
    return tuple(filter(None, map(_arrived, list(tab.sightings.downloads))))


def _arrived(download: Arriving) -> Download | None:
    with tempfile.TemporaryDirectory(prefix="testdriver-download-") as folder:
        try:
            download.save_as(file := Path(folder, "file"))
        except Error:  # it was cancelled, or broke off
            return None
        content = file.read_bytes()
    name = download.suggested_filename
    is_text = name.lower().endswith((".csv", ".tsv", ".txt")) and len(content) < _SMALL_FILE
    return Download(
        name=name,
        size=len(content),
        blob=shelf.put(content)[MARK],
        lines=tuple(_rows_of(name, content.decode("utf-8-sig", "replace"))) if is_text else (),
    )


def _rows_of(name: str, text: str) -> Iterator[Line]:
    dialect = "excel-tab" if name.lower().endswith((".tsv", ".txt")) else "excel"
    for row in csv.reader(text.splitlines(), dialect):
        if any(row):
            yield Line(kind="row", cells=tuple(" ".join(cell.split()) for cell in row))
