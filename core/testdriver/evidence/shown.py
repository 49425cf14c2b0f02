"""What a page showed, as plain data (rule 12)."""

import re
from collections.abc import Iterable
from typing import Any, Literal, get_args

from pydantic import GetJsonSchemaHandler, model_serializer, model_validator

from testdriver.evidence.record import Record

Kind = Literal["text", "heading", "row", "notice", "field", "control", "footer"]
Flaw = Literal["failure", "opposite", "garbled", "waiting", "unanswered"]
VARIES = "<varies>"  # stands for what is masked, or differs from run to run
_BUTTON = re.compile(r"\[(.*?)(?: ⊘)?\]")
_WRITTEN = re.compile(rf"({'|'.join(get_args(Kind))})(\??): (.*)", re.DOTALL)


class Line(Record):
    """It is stored as one text, `row: Name = Plan | Owner = ann`, to read well in a diff."""

    kind: Kind = "text"
    cells: tuple[str, ...]  # a button's is in square brackets, with ⊘ if it is disabled
    labels: tuple[str, ...] = ()  # one for each cell, if any has one
    unsteady: bool = False  # it is there in some runs only

    @property
    def labelled(self) -> list[tuple[str, str]]:
        return list(zip(self.labels or [""] * len(self.cells), self.cells, strict=True))

    @property
    def text(self) -> str:
        """As a person reads it. A row's headings stand above it, and are not repeated."""
        parts = self.cells if self.kind == "row" else [p for pair in self.labelled for p in pair]
        return " ".join(unbracketed(part) for part in parts if part)

    @model_serializer
    def _written(self) -> str:
        cells = (" = ".join(map(_escaped, pair if pair[0] else pair[1:])) for pair in self.labelled)
        return f"{self.kind}{'?' * self.unsteady}: {' | '.join(cells)}"

    @model_validator(mode="before")
    @classmethod
    def _read(cls, value: Any) -> Any:
        if not (isinstance(value, str) and (found := _WRITTEN.fullmatch(value))):
            return value
        parts = (cell.rpartition(" = ") for cell in found[3].split(" | "))
        labels, cells = zip(
            *((_plain(label), _plain(text)) for label, _, text in parts), strict=True
        )
        labels = labels if any(labels) else ()
        return {"kind": found[1], "unsteady": bool(found[2]), "cells": cells, "labels": labels}

    @classmethod
    def __get_pydantic_json_schema__(cls, _: Any, __: GetJsonSchemaHandler) -> dict[str, Any]:
        return {"type": "string", "pattern": f"^{_WRITTEN.pattern}"}


def unbracketed(cell: str) -> str:
    return found[1] if (found := _BUTTON.fullmatch(cell)) else cell


def _escaped(text: str) -> str:
    has_a_mark = "|" in text or "=" in text
    return re.sub(r"(?<!\S)(\\*[|=])(?!\S)", r"\\\1", text) if has_a_mark else text


def _plain(text: str) -> str:
    return re.sub(r"(?<!\S)\\(\\*[|=])(?!\S)", r"\1", text) if "\\" in text else text


class Download(Record):
    name: str
    size: int = 0
    blob: str = ""
    lines: tuple[Line, ...] = ()  # of a small text file


class Shown(Record):
    """A page, or one dialog of it."""

    path: str = ""
    status: int | None = None
    lines: tuple[Line, ...] = ()
    controls: tuple[str, ...] = ()  # the names of all that can be used
    downloads: tuple[Download, ...] = ()
    flaws: dict[Flaw, str] = {}  # what no comparison of data would find
    unreadable: tuple[str, ...] = ()  # texts that are laid out, and cannot be seen
    is_dialog: bool = False

    @property
    def text(self) -> str:
        """With a table's headings above its first row."""
        texts: list[str] = []
        above: tuple[str, ...] = ()
        for line in self.lines:
            if line.kind == "row" and line.labels != above and line.labels:
                texts.append(" ".join(filter(None, line.labels)))
            above = line.labels if line.kind == "row" else ()
            texts.append(line.text)
        return "\n".join(texts)

    @property
    def rows(self) -> list[Line]:
        return [line for line in self.lines if line.kind == "row"]

    @property
    def notices(self) -> list[str]:
        return [line.text for line in self.lines if line.kind == "notice"]


class Showing(Record):
    """All that one step showed to its actor."""

    confirmations: tuple[Shown, ...] = ()
    end: Shown = Shown()
    clock: str = ""  # the browser's, kept where a date or a time is shown

    @property
    def pages(self) -> tuple[Shown, ...]:
        return (*self.confirmations, self.end)

    def with_pages(self, pages: Iterable[Shown]) -> "Showing":
        *confirmations, end = pages
        return self.model_copy(update={"confirmations": tuple(confirmations), "end": end})


class Look(Record):
    """A page that a claim asked for."""

    actor: str
    shown: Shown = Shown()
    problem: str = ""  # why there is nothing to judge
    doubt: str = ""  # why the absence of a text would prove nothing
