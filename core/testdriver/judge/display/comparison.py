"""Holds all that a step showed against its baseline."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Any

from testdriver.evidence.record import digest
from testdriver.evidence.shown import Download, Flaw, Line, Showing, Shown
from testdriver.evidence.state import Footprint
from testdriver.judge.display.contradictions import Difference, differences_in, is_still_shown
from testdriver.judge.display.entries import Entry, entries_of
from testdriver.judge.display.facts import Fact, Reader
from testdriver.judge.display.lists import Lists
from testdriver.judge.display.pairing import Pairing
from testdriver.judge.display.vocabulary import Vocabulary, Words, words_of

_TIPS = 2  # lines of prose that may be reworded on a page that is otherwise the same
_FLAWS: dict[Flaw, str] = {
    "failure": 'it reports a failure: "{}"',
    "opposite": 'it says the opposite of what was done: "{}"',
    "garbled": 'it shows "{}", which was not made for reading',
    "unreadable": 'nobody can read its text "{}"',
    "waiting": "it keeps showing {}",
    "unanswered": "it still shows {}",
}


@dataclass(frozen=True)
class Known:
    """What the other channels know of a step. It says which texts are data."""

    records: Sequence[Any] = ()
    arguments: Sequence[str] = ()
    actors: Sequence[str] = ()  # the one who acts comes first
    footprint: Footprint = ()


@dataclass
class Comparison:
    changes: list[str] = field(default_factory=list)  # of data, each in plain words
    rewordings: list[object] = field(default_factory=list)

    @property
    def wording(self) -> str:
        """Empty where no word differs; else the same for as long as the same words do."""
        return digest(sorted(map(digest, self.rewordings))) if self.rewordings else ""


def compare(old: Showing, new: Showing, known: Known) -> Comparison:
    result = Comparison()
    if is_the_same(old, new):
        return result
    reader = reader_for(old, new, known)
    asked = list(zip(reversed(old.confirmations), reversed(new.confirmations), strict=False))
    for before, now in asked:
        page = _Page(before.lines, now.lines, reader, known, before.is_dialog == now.is_dialog)
        result.changes += (f"in the confirmation, {text}" for text in page.changes())
        result.rewordings += page.rewordings()
    for question in new.confirmations:
        texts = [*new_flaws(old.confirmations, question), *_misnamed(question, old, reader, known)]
        result.changes += (f"in the confirmation, {text}" for text in texts)
    before, now = old.end, new.end
    page = _Page(before.lines, now.lines, reader, known, _place(before) == _place(now))
    result.changes += [*_error_page(before, now), *new_flaws([before], now), *page.changes()]
    result.changes += _misnamed(now, old, reader, known)
    result.rewordings += page.rewordings()
    _compare_files(before.downloads, now.downloads, reader, known, result)
    result.changes = list(dict.fromkeys(result.changes))
    return result


def is_the_same(old: Showing, new: Showing) -> bool:
    """To the letter, as most runs are."""
    one, other = ([(p.status, p.lines, p.flaws, p.downloads) for p in s.pages] for s in (old, new))
    return one == other


def new_flaws(old: Sequence[Shown], new: Shown) -> Iterator[str]:
    for flaw, text in new.flaws.items():
        is_known = any(flaw in page.flaws for page in old)
        # Hidden menus and captions are unreadable by design; what was readable is not.
        was_read = flaw != "unreadable" or any(text in page.text for page in old)
        if not is_known and was_read and not (flaw == "unreadable" and text in new.text):
            yield _FLAWS[flaw].format(text)


def plain_flaws(showing: Showing) -> Iterator[str]:
    """Those that a path of format 1 had noted itself to be free of."""
    for page in showing.pages:
        for flaw, text in page.flaws.items():
            if flaw in ("garbled", "opposite", "unanswered") or text in (*page.notices, "nothing"):
                yield _FLAWS[flaw].format(text)


def reader_for(old: Showing, new: Showing, known: Known) -> Reader:
    pages = (*old.pages, *new.pages)
    texts = [text for page in pages for text in (page.text, *map(_text_of, page.downloads))]
    given = [*known.arguments, *known.actors]
    cast = [{"actors": [{"name": name} for name in known.actors]}]
    vocabulary = Vocabulary([*known.records, *cast], given, set(words_of(" ".join(texts))))
    clocks = [datetime.fromisoformat(each.clock) for each in (old, new) if each.clock]
    clocks = clocks or [datetime.fromtimestamp(0, UTC)]  # neither shows a date
    return Reader(vocabulary, clocks[0], clocks[-1])


class _Page:
    def __init__(
        self,
        old: Sequence[Line],
        new: Sequence[Line],
        reader: Reader,
        known: Known,
        same_place: bool,
    ) -> None:
        self._reader, self._known = reader, known
        self.pairing = Pairing(
            entries_of(old, reader, is_old=True), entries_of(new, reader, is_old=False)
        )
        pairs = self.pairing.pairs
        self._differences = [each for pair in pairs for each in differences_in(pair, reader)]
        self._gone = [entry for entry in self.pairing.gone if not entry.line.unsteady]
        self._came = [entry for entry in self.pairing.came if not self._may_come(entry)]
        self._same_build = same_place and _build(self.pairing.old) == _build(self.pairing.new)
        self._same_words = self._same_build and self._has_the_same_words()

    def changes(self) -> Iterator[str]:
        for each in self._differences:
            if self._counts(each):
                yield str(each)
        touched = self._touched()
        yield from Lists(
            self.pairing, self._reader, self._same_build, self._same_words, touched
        ).findings()
        if self._same_words:
            yield from self._lines_that_came_or_went()
        yield from self._undone()

    def rewordings(self) -> Iterator[object]:
        changed = dict.fromkeys(each.pair.new for each in self._differences)
        for sign, entries in (("-", self._gone), ("+", [*self._came, *changed])):
            yield from ([sign, entry.labels, entry.words, _steady_data(entry)] for entry in entries)

    def _may_come(self, entry: Entry) -> bool:
        unsteady = (each for each in self.pairing.old if each.line.unsteady)
        return entry.varies or any(
            each.line.kind == entry.line.kind and each.title == entry.title for each in unsteady
        )

    def _has_the_same_words(self) -> bool:
        """But for a tip or two, a notice, and what rows hold."""
        reworded = {
            d.pair.old for d in self._differences if d.weight == "words" and not d.pair.old.is_a_row
        }
        relabelled = any(
            d.pair.old.labels != d.pair.new.labels and d.pair.ground != "place"
            for d in self._differences
        )
        rebuilt = any(p.old.is_a_row != p.new.is_a_row for p in self.pairing.pairs)
        loose = [e for e in (*self._gone, *self._came) if not e.is_a_row and not e.data]
        kinds = Counter(entry.line.kind for entry in (*reworded, *loose))
        has_new_heading = any(e.line.kind == "heading" for e in (*self._gone, *self._came))
        return (
            not (relabelled or has_new_heading or kinds["heading"] or kinds["control"])
            and kinds["text"] <= _TIPS - rebuilt
        )

    def _counts(self, difference: Difference) -> bool:
        pair, part = difference.pair, difference.part
        if pair.old.line.kind == "field":  # a new form may well start with other values
            return self._same_words and difference.weight != "words"
        if difference.weight != "data":
            return difference.weight == "contradiction"
        if pair.old.line.kind == "notice":
            return pair.old.words == pair.new.words
        if pair.ground == "place" and pair.old.is_a_row:
            return False
        is_blank = not any(map(str.isalnum, part.texts[1]))
        return self._same_words or (
            isinstance(part.column, tuple) and is_blank and self._same_build
        )

    def _lines_that_came_or_went(self) -> Iterator[str]:
        old, new = (
            [f for e in side for f in e.facts] for side in (self.pairing.old, self.pairing.new)
        )
        for entry in self._gone:
            if entry.data and entry.line.kind in ("text", "heading", "control"):
                if not entry.words or not is_still_shown(entry, new, self._reader):
                    yield f'"{entry.line.text}" is no longer shown'
        said = {entry.words for entry in self.pairing.old if entry.data}
        for entry in self._came:
            names = [fact for fact in entry.data if fact.kind == "name"]
            is_news = any(not any(self._reader.agree(each, name) for each in old) for name in names)
            if entry.data and entry.line.kind in ("text", "heading", "control"):
                if is_news or not entry.words or entry.words in said:
                    yield f'"{entry.line.text}" was not shown, and now is'

    def _undone(self) -> Iterator[str]:
        """A value that the step replaced is shown where its successor was."""
        old, new = (
            [f for e in side if e.line.kind != "notice" for f in e.facts]
            for side in (self.pairing.old, self.pairing.new)
        )
        for change in self._known.footprint:
            facts = [
                self._reader.phrase(str(value), is_old=False).facts
                for value in (change.before, change.after)
            ]
            if change.kind == "changed" and all(
                len(each) == 1 and each[0].kind == "name" for each in facts
            ):
                (was,), (now,) = facts
                if now in old and was not in old and was in new and now not in new:
                    yield f'it still shows "{was.text}", which the step changed to "{now.text}"'

    def _touched(self) -> set[Words]:
        texts = [
            *self._known.arguments,
            *(str(c.after) for c in self._known.footprint if isinstance(c.after, str)),
        ]
        return set(map(words_of, texts))


def _build(entries: list[Entry]) -> tuple[int, int, int]:
    """What could account for another choice of rows: a control more or less, or a filter in use."""
    controls = {entry.words for entry in entries if entry.line.kind == "control" and entry.words}
    fields = [entry for entry in entries if entry.line.kind == "field"]
    searches = [
        f for f in fields if re.search(r"(?i)search|filter", f.cells[0].label) and f.line.cells[0]
    ]
    return len(controls), len(fields), len(searches)


def _steady_data(entry: Entry) -> list[str]:
    return [fact.text for fact in entry.facts if fact.kind not in ("date", "time")]


def _place(page: Shown) -> str:
    return re.sub(r"[^/]*(\d|<varies>)[^/]*", "*", page.path)


def _error_page(old: Shown, new: Shown) -> Iterator[str]:
    was, now = (page.status or 200 for page in (old, new))
    if was != now and max(was, now) >= 400:
        yield f"the page {new.path} answered {now}, where it answered {was}"


def _misnamed(page: Shown, old: Showing, reader: Reader, known: Known) -> Iterator[str]:
    """A question or a notice need name nothing. One that names another thing is wrong."""

    def names(pages: Sequence[Shown]) -> list[Fact]:
        lines = (
            line for each in pages for line in each.lines if each.is_dialog or line.kind == "notice"
        )
        cells = (
            cell
            for line in lines
            if line.kind not in ("field", "control", "row")
            for cell in line.cells
        )
        return [
            f for cell in cells for f in reader.phrase(cell, is_old=False).facts if f.kind == "name"
        ]

    given = {words for words in map(words_of, known.arguments) if words in reader.vocabulary.values}
    excused = {*given, *map(words_of, known.actors[:1]), *(fact.value for fact in names(old.pages))}
    said = set(words_of(page.text if page.is_dialog else " ".join(page.notices)))
    for fact in names([page]):
        rivals = [
            ours
            for ours in given
            if reader.vocabulary.values[ours].fields & reader.vocabulary.values[fact.value].fields
        ]
        if fact.value not in excused and rivals and not any(set(ours) <= said for ours in rivals):
            meant = next(text for text in known.arguments if words_of(text) in rivals)
            subject = "it" if page.is_dialog else "the notice"
            yield f'{subject} speaks of "{fact.text}", and not of "{meant}"'


def _compare_files(
    old: Sequence[Download],
    new: Sequence[Download],
    reader: Reader,
    known: Known,
    result: Comparison,
) -> None:
    arrived = sorted(new, key=lambda file: file.name)
    for at, was in enumerate(sorted(old, key=lambda file: file.name)):
        now = arrived[at] if at < len(arrived) else None
        if now is None or (was.size and not now.size):
            result.changes.append(
                f'the file "{was.name}" {"is empty" if now else "no longer arrives"}'
            )
            continue
        # A file of another kind is another design, and has no lines to be held against these.
        lines = [
            (Line(kind="heading", cells=(f.name,)), *(f.lines if was.lines and now.lines else ()))
            for f in (was, now)
        ]
        page = _Page(lines[0], lines[1], reader, known, same_place=True)
        result.changes += (f'in the file "{now.name}", {text}' for text in page.changes())
        result.rewordings += page.rewordings()
    result.rewordings += (file.name for file in arrived[len(old) :])


def _text_of(file: Download) -> str:
    return " ".join([file.name, *(line.text for line in file.lines)])
