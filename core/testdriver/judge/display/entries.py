"""A page's lines, read: each with its data, the label that each piece stands by, and its list."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from testdriver.evidence.shown import VARIES, Line
from testdriver.judge.display.facts import Fact, Phrase, Reader, without_numbers
from testdriver.judge.display.vocabulary import Words, words_of

_LABEL_SIZED = 5  # words


@dataclass(frozen=True)
class Cell:
    label: str  # a column's heading, or the words just before it
    phrase: Phrase
    is_headed: bool = False  # the page itself ties the label to it

    @property
    def key(self) -> Words:
        return words_of(self.label)

    @property
    def is_a_button(self) -> bool:
        return self.phrase.text[:1] == "["


@dataclass(frozen=True, eq=False)
class Entry:
    line: Line
    cells: tuple[Cell, ...]
    position: int
    group: int  # rows that follow one another are one list
    title: Words  # of that list

    @property
    def is_a_row(self) -> bool:
        return self.line.kind == "row"

    @property
    def varies(self) -> bool:
        return all(cell == VARIES for cell in self.line.cells) and not self.line.labels

    @cached_property
    def facts(self) -> list[Fact]:
        return [fact for cell in self.cells for fact in cell.phrase.facts]

    @cached_property
    def data(self) -> list[Fact]:
        """The facts that cannot be mere words."""
        return [fact for fact in self.facts if not fact.is_soft]

    @cached_property
    def words(self) -> Words:
        return tuple(word for cell in self.cells for word in cell.phrase.words)

    @cached_property
    def labels(self) -> Words:
        return tuple(word for cell in self.cells if cell.is_headed for word in cell.key)

    @cached_property
    def style(self) -> tuple[str, ...]:
        """Its text, but for what moves with the clock: of a date, only how it is written."""
        texts = []
        for phrase in (cell.phrase for cell in self.cells):
            text = (
                " ".join(phrase.words)
                if phrase.is_noisy or self.line.kind == "footer"
                else phrase.text
            )
            for fact in phrase.facts:
                if fact.kind in ("date", "time") or fact.margin:
                    shape = re.sub(r"\d+", "0", re.sub(r"[^\W\d]+", "a", fact.text))
                    text = text.replace(fact.text, shape)
            texts.append(text)
        return tuple(texts)

    @cached_property
    def name(self) -> str:
        """What a person would call it."""
        texts = [cell.phrase for cell in self.cells if not cell.is_a_button]
        named = (p.text for p in texts if any(fact.kind == "name" for fact in p.facts))
        worded = (p.text for p in texts if any(map(str.isalnum, p.text)))
        return next(named, next(worded, self.line.text))


def entries_of(lines: Sequence[Line], reader: Reader, *, is_old: bool) -> list[Entry]:
    entries: list[Entry] = []
    group, title, above = 0, Words(), ""
    for position, line in enumerate(lines):
        cells = tuple(_cells(line, reader, above if line.kind == "text" else "", is_old))
        before = entries[-1].line if entries else None
        if line.kind != "row" or not before or _headings(before) != _headings(line):
            group += 1
        entries.append(Entry(line, cells, position, group, title))
        if line.kind in ("heading", "text") and (line.kind == "heading" or not title):
            title = tuple(word for word in words_of(line.text) if not word.isdigit())
        is_a_label = line.kind in ("heading", "text") and len(cells) == 1 and _could_label(cells[0])
        above = line.text if is_a_label else ""
    return entries


def facts_in(entries: Sequence[Entry], labels_by: Reader | None = None) -> list[Fact]:
    """Apart from notices, which pass. A label may be data too, as that of a box to tick is."""
    staying = [entry for entry in entries if entry.line.kind != "notice"]
    labels = {label for entry in staying for label in entry.line.labels} if labels_by else ()
    named = (f for text in labels if labels_by for f in labels_by.phrase(text, is_old=False).facts)
    return [*(fact for entry in staying for fact in entry.facts), *named]


def is_among(some: Sequence[Fact], facts: Sequence[Fact], reader: Reader) -> bool:
    return all(any(reader.agree(own, other) for other in facts) for own in some)


def _headings(line: Line) -> tuple[str, ...] | None:
    return tuple(dict.fromkeys(filter(None, line.labels)))[:2] if line.kind == "row" else None


def _cells(line: Line, reader: Reader, above: str, is_old: bool) -> Iterator[Cell]:
    phrases = [reader.phrase(text, is_old=is_old) for text in line.cells]
    if line.kind == "footer":
        phrases = [without_numbers(phrase) for phrase in phrases]
    plain = [Cell("", phrase) for phrase in phrases]
    if len(plain) == 2 and _could_label(plain[1]) and not _could_label(plain[0]):
        above = "" if line.kind == "row" and not phrases[0].text[:1].isdigit() else phrases[1].text
    for (label, _), cell in zip(line.labelled, plain, strict=True):
        is_bare = not cell.phrase.words and not _could_label(cell)
        yield Cell(label or (above if is_bare else ""), cell.phrase, bool(label))
        above = cell.phrase.text if _could_label(cell) else ""


def _could_label(cell: Cell) -> bool:
    phrase = cell.phrase
    is_short = 0 < len(phrase.words) <= _LABEL_SIZED
    return is_short and not (phrase.facts or phrase.is_noisy or cell.is_a_button)
