"""Leaves out of a baseline's pages each place that its two runs did not agree on (rule 13)."""

import re
from collections.abc import Sequence

from testdriver.evidence.shown import VARIES, Download, Line, Showing, Shown
from testdriver.judge.display.contradictions import differences_in
from testdriver.judge.display.entries import Entry, entries_of
from testdriver.judge.display.facts import Reader
from testdriver.judge.display.known import Known
from testdriver.judge.display.pairing import Pair, Pairing


def agreed(first: Showing, replay: Showing, known: Known) -> Showing:
    """The replay's pages, since later runs are replays too."""
    reader = known.reader(replay, first)
    earlier = [*first.confirmations, *replay.confirmations[len(first.confirmations) :]]
    questions = (_page(*two, reader) for two in zip(replay.confirmations, earlier, strict=False))
    update = {"confirmations": tuple(questions), "end": _page(replay.end, first.end, reader)}
    return replay.model_copy(update=update)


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
    before = -1
    for entry in pairing.new:
        if partner := pairing.partner(entry):
            before = partner.position
        else:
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
    line, other = pair.old.line, pair.new.line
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
        _blanked(one, two, r"( )") if one in differing else one
        for one, two in zip(line.cells, other.cells, strict=True)
    )
    return line.model_copy(update={"cells": tuple(cells)})


def _blanked(one: str, other: str, between: str) -> str:
    """Only the words that differ, if all of those hold a digit or the rest is the same."""
    old, new = re.split(between, one), re.split(between, other)
    if len(old) != len(new):
        return VARIES
    differing = [a + b for a, b in zip(old, new, strict=True) if a != b]
    if len(differing) > 1 and not all(re.search(r"\d", each) for each in differing):
        return VARIES
    return "".join(a if a == b else VARIES for a, b in zip(old, new, strict=True))
