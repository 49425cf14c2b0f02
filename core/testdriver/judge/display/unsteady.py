"""Leaves out of a baseline's pages each place that its two runs did not agree on (rule 13)."""

import re
from collections.abc import Sequence
from itertools import groupby

from testdriver.evidence.shown import VARIES, Download, Line, Showing, Shown
from testdriver.judge.display.contradictions import differences_in
from testdriver.judge.display.entries import Entry, entries_of
from testdriver.judge.display.facts import TOKEN, Reader
from testdriver.judge.display.known import Known
from testdriver.judge.display.pairing import Pair, Pairing


def agreed(first: Showing, replay: Showing, known: Known) -> Showing:
    """The replay's pages, since later runs are replays too."""
    reader = known.reader(replay, first)
    earlier = [*first.confirmations, *replay.confirmations[len(first.confirmations) :]]
    others = (*earlier[: len(replay.confirmations)], first.end)
    return replay.with_pages(_page(*two, reader) for two in zip(replay.pages, others, strict=True))


def pooled(showings: Sequence[Showing]) -> list[Showing]:
    """A value of few choices is often the same twice. Where else it varied, it varies here too."""
    lines = (line for showing in showings for page in showing.pages for line in page.lines)
    varying = [line for line in dict.fromkeys(lines) if _is_partly_blank(line)]

    def pool(page: Shown) -> Shown:
        known = (next((each for each in varying if _fits(each, line)), line) for line in page.lines)
        lists = groupby(known, lambda line: (line.kind, line.labels, len(line.cells)))
        return page.model_copy(
            update={"lines": tuple(line for _, run in lists for line in _by_column([*run]))}
        )

    return [showing.with_pages(map(pool, showing.pages)) for showing in showings]


def _is_partly_blank(line: Line) -> bool:
    said = "".join(line.cells)
    return VARIES in said and any(map(str.isalpha, said.replace(VARIES, "")))


def _fits(pattern: Line, line: Line) -> bool:
    is_alike = (pattern.kind, pattern.labels, len(pattern.cells)) == (
        line.kind,
        line.labels,
        len(line.cells),
    )
    cells = (re.escape(cell).replace(VARIES, r"\S*\d\S*") for cell in pattern.cells)
    return is_alike and all(map(re.fullmatch, cells, line.cells))


def _by_column(lines: list[Line]) -> list[Line]:
    """A number that varies in most rows of a column varies in the others."""
    for at in range(len(lines[0].cells) if lines[0].kind == "row" else 0):
        blank = sum(VARIES in line.cells[at] and not line.unsteady for line in lines)
        if blank > max(1, len(lines) / 2):
            lines = [_without_numbers_at(at, line) for line in lines]
    return lines


def _without_numbers_at(position: int, line: Line) -> Line:
    cells = list(line.cells)
    cells[position] = re.sub(r"\S*\d\S*", VARIES, cells[position])
    return line.model_copy(update={"cells": tuple(cells)})


def _page(kept: Shown, other: Shown, reader: Reader) -> Shown:
    files = (_file(*two, reader) for two in zip(kept.downloads, other.downloads, strict=False))
    segments = zip(
        kept.path.split("/"), [*other.path.split("/"), *kept.path.split("/")], strict=False
    )
    return kept.model_copy(
        update={
            "path": "/".join(one if one == two else VARIES for one, two in segments),
            "lines": _lines(kept.lines, other.lines, reader),
            "downloads": tuple(files),
            "flaws": {**other.flaws, **kept.flaws},
        }
    )


def _file(kept: Download, other: Download, reader: Reader) -> Download:
    name = _blanked(kept.name, other.name, r"(\W+)")
    return kept.model_copy(update={"name": name, "lines": _lines(kept.lines, other.lines, reader)})


def _lines(kept: Sequence[Line], other: Sequence[Line], reader: Reader) -> tuple[Line, ...]:
    pairing = Pairing(
        entries_of(kept, reader, is_old=True), entries_of(other, reader, is_old=False)
    )
    lines = {pair.old.position: [_shared(pair, reader)] for pair in pairing.pairs}
    lines |= {entry.position: [_sometimes(entry)] for entry in pairing.gone}
    ends = {entry.group: entry.position for entry in pairing.old}
    before = -1
    for entry in pairing.new:
        if partner := pairing.partner(entry):
            before = partner.position
            continue
        if before >= 0 and not entry.is_a_row:  # or it would cut a list in two
            before = ends[pairing.old[before].group]
        lines.setdefault(before, []).append(_sometimes(entry))
    return tuple(line for position in sorted(lines) for line in lines[position])


def _sometimes(entry: Entry) -> Line:
    """A notice keeps its words, for it to be compared in the runs that catch it."""
    if entry.line.kind == "notice":
        return entry.line.model_copy(update={"unsteady": True})
    labels = entry.line.labels
    return Line(
        kind=entry.line.kind, cells=(VARIES,) * (len(labels) or 1), labels=labels, unsteady=True
    )


def _shared(pair: Pair, reader: Reader) -> Line:
    other = pair.new.line
    line = _without_tokens(pair.old.line, other.text)
    differences = list(differences_in(pair, reader))
    if not differences:
        return line
    is_another = pair.ground == "place" and (pair.old.is_a_row or pair.old.words != pair.new.words)
    if pair.old.is_a_row and is_another:
        return _sometimes(pair.old)
    if len(line.cells) != len(other.cells) or line.labels != other.labels:
        return Line(kind=line.kind, cells=(VARIES,), unsteady=pair.old.is_a_row)
    differing = {cell.phrase.text for each in differences for cell in each.part.old}
    cells = (
        _blanked(one, two, r"( )") if raw in differing else one
        for raw, one, two in zip(pair.old.line.cells, line.cells, other.cells, strict=True)
    )
    return line.model_copy(update={"cells": tuple(cells)})


def _without_tokens(line: Line, other: str) -> Line:
    """No comparison heeds one that differs, but it has no place in a baseline."""

    def blank(token: re.Match[str]) -> str:
        return token[0] if token[0] in other else VARIES

    cells = tuple(re.sub(TOKEN, blank, cell, flags=re.IGNORECASE) for cell in line.cells)
    return line.model_copy(update={"cells": cells})


def _blanked(one: str, other: str, between: str) -> str:
    """Only the words that differ, if all of those hold a digit or the rest is the same."""
    old, new = re.split(between, one), re.split(between, other)
    if len(old) != len(new):
        return VARIES
    differing = [a + b for a, b in zip(old, new, strict=True) if a != b]
    if len(differing) > 1 and not all(re.search(r"\d", each) for each in differing):
        return VARIES
    return "".join(a if a == b else VARIES for a, b in zip(old, new, strict=True))
