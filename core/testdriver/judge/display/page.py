"""One page against its baseline. How much it may differ depends on how much was redesigned."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise

from testdriver.evidence.shown import Line
from testdriver.judge.display.contradictions import Difference, Part, differences_in, raw_labels
from testdriver.judge.display.entries import Entry, entries_of, facts_in, is_among
from testdriver.judge.display.facts import Reader
from testdriver.judge.display.known import Known
from testdriver.judge.display.lists import Lists
from testdriver.judge.display.pairing import Pair, Pairing
from testdriver.judge.display.vocabulary import words_of

_TIPS = 2  # lines of prose that may be reworded on a page that is otherwise the same
_LINES = ("text", "heading", "control")


class PageComparison:
    def __init__(
        self,
        old: Sequence[Line],
        new: Sequence[Line],
        reader: Reader,
        known: Known,
        *,
        same_place: bool,
    ) -> None:
        self._reader, self._known = reader, known
        self._old, self._new = (
            entries_of(lines, reader, is_old=lines is old) for lines in (old, [*new])
        )
        pairing = self._pairing = Pairing(self._old, self._new)
        self._differences = [d for pair in pairing.pairs for d in differences_in(pair, reader)]
        self._gone = [entry for entry in pairing.gone if not entry.line.unsteady]
        self._came = [entry for entry in pairing.came if not self._may_come(entry)]
        # With the same build, nothing accounts for other rows. With the same words, for any data.
        self._same_build = (
            same_place and self._is_related() and _build(self._old) == _build(self._new)
        )
        self._same_words = self._same_build and self._has_the_same_words()

    def changes(self) -> Iterator[str]:
        """Of data, each in plain words."""
        yield from (str(each) for each in self._differences if self._counts(each))
        sameness = self._same_build, self._same_words
        yield from Lists(self._pairing, self._reader, *sameness, self._known.touched).findings()
        if self._same_words:
            yield from self._lines_that_went()
            yield from self._lines_that_came()
        yield from self._undone()
        old, new = (raw_labels([entry.line for entry in side]) for side in (self._old, self._new))
        yield from (
            f'it shows "{label}", which was not made for reading' for label in new if not old
        )

    def rewordings(self) -> Iterator[object]:
        """Something for each line that is not as it was, free of the clock."""
        changed = dict.fromkeys(each.pair.new for each in self._differences)
        restyled = (p.new for p in self._pairing.pairs if p.is_restyled and p.new not in changed)
        for sign, entries in (("-", self._gone), ("+", [*self._came, *changed, *restyled])):
            yield from ([sign, entry.labels, entry.style] for entry in entries)

    def _may_come(self, entry: Entry) -> bool:
        unsteady = (each for each in self._old if each.line.unsteady)
        return entry.varies or any(
            each.line.kind == entry.line.kind and each.title == entry.title for each in unsteady
        )

    def _is_related(self) -> bool:
        headings = {word for entry in self._old for word in entry.labels}
        is_kept = any(pair.ground != "place" for pair in self._pairing.pairs)
        return is_kept or any(headings & {*entry.words} for entry in self._new)

    def _has_the_same_words(self) -> bool:
        """But for a tip or two, a notice, and what rows hold."""
        pairs, loose = self._pairing.pairs, [*self._gone, *self._came]
        reworded = {d.pair.old for d in self._differences if d.weight == "words"}
        kinds = Counter(entry.line.kind for entry in (*reworded, *(e for e in loose if not e.data)))
        relabelled = any(p.old.labels != p.new.labels and p.ground != "place" for p in pairs)
        has_other_parts = kinds["heading"] or any(entry.line.kind == "heading" for entry in loose)
        return not (relabelled or has_other_parts or kinds["control"]) and kinds["text"] <= _TIPS

    def _counts(self, difference: Difference) -> bool:
        pair, part = difference.pair, difference.part
        if pair.old.line.kind == "field":  # a new form may well start with other values
            return self._same_words and difference.weight != "words"
        if pair.old.line.kind == "notice" and self._is_another_steps(pair):
            return True
        if difference.weight != "data":
            return difference.weight == "contradiction"
        if pair.old.line.kind == "notice":
            return pair.old.words == pair.new.words
        if pair.ground == "place" and pair.old.is_a_row:
            return False
        if not pair.old.is_a_row and self._only_names_what_was_given(part):
            return False
        is_left_blank = isinstance(part.column, tuple) and not any(map(str.isalnum, part.texts[1]))
        return self._same_words or (is_left_blank and self._same_build)

    def _only_names_what_was_given(self, part: Part) -> bool:
        """As where the heading "Rename" becomes "Rename bob"."""
        old, new = ([f for c in cells for f in c.phrase.facts] for cells in (part.old, part.new))
        given = set(map(words_of, self._known.arguments))
        return bool(part.old) and not old and all(fact.value in given for fact in new)

    def _is_another_steps(self, notices: Pair) -> bool:
        """A rewording keeps apart what was apart, unless it makes do with a bare "Saved"."""
        others = (self._reader.phrase(text, is_old=False) for text in self._known.other_notices)
        is_borrowed = any(other.words == notices.new.words != notices.old.words for other in others)
        return (
            self._same_words
            and is_borrowed
            and bool(notices.new.data or len(notices.new.words) > 2)
        )

    def _lines_that_went(self) -> Iterator[str]:
        """A line whose place is taken by words alone has gone too."""
        shown = facts_in(self._new)
        is_silent = all(entry.line.kind != "notice" for entry in self._new)
        pairs = (each.pair for each in self._differences if each.weight == "words")
        emptied = (p.old for p in pairs if not (p.new.facts or p.old.line.unsteady))
        for entry in (*self._gone, *emptied):
            is_said_elsewhere = entry.words and is_among(entry.data, shown, self._reader)
            is_lost = entry.line.kind in _LINES and not is_said_elsewhere
            if entry.data and (is_lost or (entry.line.kind == "notice" and is_silent)):
                yield f'"{entry.line.text}" is no longer shown'

    def _lines_that_came(self) -> Iterator[str]:
        """A line in new words may bring a number of its own, as an advertisement does."""
        shown, said = facts_in(self._old), {entry.words for entry in self._old if entry.data}
        for entry in self._came:
            names = [fact for fact in entry.data if fact.kind == "name"]
            is_bare = not entry.words or entry.words in said
            if entry.data and entry.line.kind in _LINES:
                if is_bare or not is_among(names, shown, self._reader):
                    yield f'"{entry.line.text}" was not shown, and now is'

    def _undone(self) -> Iterator[str]:
        """A name that the step replaced is shown, and its successor no longer is."""
        old, new = ({f.readings for f in facts_in(side)} for side in (self._old, self._new))
        for change in self._known.footprint:
            texts = (each for each in (change.before, change.after) if isinstance(each, str))
            facts = [f for text in texts for f in self._reader.phrase(text, is_old=False).facts]
            if change.kind == "changed" and [fact.kind for fact in facts] == ["name", "name"]:
                was, now = facts
                if now.readings in old - new and was.readings in new - old:
                    yield f'it still shows "{was.text}", which the step changed to "{now.text}"'


def _build(entries: list[Entry]) -> object:
    """What could account for another choice of rows: a control more or less, or a filter in use."""
    controls = {entry.words for entry in entries if entry.line.kind == "control" and entry.words}
    fields = [entry.cells[0] for entry in entries if entry.line.kind == "field"]
    searches = [f for f in fields if f.phrase.text and re.search(r"(?i)search|filter", f.label)]
    cells = (cell for entry in entries if entry.is_a_row for cell in entry.cells)
    # Under a heading a tick is a value. Without one, it selects its row.
    ticks = {cell.is_headed for cell in cells if cell.phrase.text in ("☑", "☐")}
    texts = (entry.line.text.strip("[]") for entry in entries)
    has_page_numbers = ("1", "2") in pairwise(texts)
    return len(controls), len(fields), len(searches), ticks, has_page_numbers
