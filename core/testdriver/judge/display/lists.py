"""What only a whole list shows: a row that is missing, doubled, stale, moved or worded apart."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Hashable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from testdriver.judge.display.contradictions import Difference, Part
from testdriver.judge.display.entries import Cell, Entry, facts_in, is_among
from testdriver.judge.display.facts import Kind, Reader
from testdriver.judge.display.pairing import Pair, Pairing
from testdriver.judge.display.vocabulary import Words, words_of

_ONLY_A_LABEL = re.compile(r"^[^:]+: [-–—]$")  # a card's "Score: -" is a table's empty cell


@dataclass(frozen=True)
class Lists:
    pairing: Pairing
    reader: Reader
    same_build: bool  # no filter, pager or other control has come or gone
    same_words: bool
    touched: Collection[Words]

    def findings(self) -> Iterator[str]:
        yield from self._doubled()
        yield from self._missing()
        yield from self._new()
        yield from self._moved()
        yield from map(str, self._worded_apart())

    @cached_property
    def _kept(self) -> list[Pair]:
        pairs = self.pairing.pairs
        return [p for p in pairs if p.old.is_a_row and p.new.is_a_row and p.ground != "place"]

    def _loose(
        self, side: list[Entry], other: list[Entry]
    ) -> Iterator[tuple[Entry, list[Pair], bool]]:
        """Each row that only `side` has, its list's other rows, and whether it is the only one."""
        varying = {
            entry.title for entry in self.pairing.old if entry.is_a_row and entry.line.unsteady
        }
        varying |= {pair.new.title for pair in self._kept if pair.old.title in varying}
        kept: dict[int, list[Pair]] = defaultdict(list)
        paired = {entry for pair in self._kept for entry in (pair.old, pair.new)}
        for pair in self._kept:
            kept[(pair.old if side is self.pairing.old else pair.new).group].append(pair)
        rows = [
            row
            for row in side
            if row.is_a_row and row.data and row not in paired and row.title not in varying
            if (self.pairing.partner(row) or row).is_a_row
        ]
        counts, shown = Counter(row.group for row in rows), facts_in(other, self.reader)
        for row in rows:
            if kept[row.group] or not is_among(row.data, shown, self.reader):
                yield row, kept[row.group], counts[row.group] == 1

    def _missing(self) -> Iterator[str]:
        for row, kept, is_alone in self._loose(self.pairing.old, self.pairing.new):
            if self._is_as_it_was(kept):
                yield f'row "{row.name}" is no longer shown'
            elif is_alone and kept and self._is_the_steps(row, [pair.new for pair in kept]):
                yield f'row "{row.name}", which the step changed, is no longer shown'

    def _new(self) -> Iterator[str]:
        for row, kept, is_alone in self._loose(self.pairing.new, self.pairing.old):
            if is_alone and self._is_the_steps(row, [pair.old for pair in kept]):
                # It may now be kept in view, if it is marked: struck out, or with an Undo.
                is_unmarked = any(_marks(pair.new) == _marks(row) for pair in kept)
                if is_unmarked or (self._is_as_it_was(kept) and not kept):
                    yield f'row "{row.name}" is still shown, though the step took it away'
                    continue
                if _buttons(row) not in [_buttons(pair.new) for pair in kept]:
                    continue
            if self._is_as_it_was(kept):
                yield f'row "{row.name}" was not shown, and now is'

    def _is_as_it_was(self, kept: list[Pair]) -> bool:
        """Then nothing but a change of data explains a row that comes or goes."""
        alike = (len(pair.old.cells) == len(pair.new.cells) for pair in kept)
        return self.same_words or (self.same_build and bool(kept) and all(alike))

    def _is_the_steps(self, row: Entry, others: list[Entry]) -> bool:
        return not _names(row).difference(*map(_names, others)).isdisjoint(self.touched)

    def _doubled(self) -> Iterator[str]:
        rows = [entry for entry in self.pairing.new if entry.is_a_row and _names(entry)]
        counts = Counter((row.group, row.line.cells) for row in rows)
        for pair in self._kept:
            row, own = pair.new, _names(pair.old) & _names(pair.new)
            if (count := counts.pop((row.group, row.line.cells), 0)) > 1:
                mates = (entry for entry in self.pairing.old if entry.group == pair.old.group)
                if (before := sum(own <= _names(entry) for entry in mates)) < count:
                    was, now = _times(before), _times(count)
                    yield f'row "{row.name}" was shown {was}, and is now shown {now}'

    def _moved(self) -> Iterator[str]:
        old, new = (
            {e.title for e in side if e.title} for side in (self.pairing.old, self.pairing.new)
        )
        stayed = {pair.old.group for pair in self._kept if pair.old.title == pair.new.title}
        for pair in self._kept:
            was, now = pair.old.title, pair.new.title
            if was != now and {was, now} <= old & new and _names(pair.old):
                if self.same_words or pair.old.group in stayed:
                    before, after = " ".join(was), " ".join(now)
                    yield f'row "{pair.old.name}" stood under "{before}", now under "{after}"'

    def _worded_apart(self) -> Iterator[Difference]:
        """A rewording treats all the rows of a column alike, and keeps apart what was apart."""
        columns: dict[Hashable, list[tuple[Pair, Part]]] = defaultdict(list)
        for pair in self._kept:
            for part in _plain_parts(pair):
                columns[pair.old.group, part.column].append((pair, part))
        for cells in columns.values():
            texts = [(_said(part.old), _said(part.new)) for _, part in cells]
            is_redesigned = not self.same_words and _lost_a_button([part for _, part in cells])
            if is_redesigned or _have_moved_away(cells[0][1], texts):
                continue
            column = set(texts)
            for pair, part in cells:
                if self._is_uneven(_said(part.old), _said(part.new), column, part):
                    yield Difference(pair, part, "contradiction")

    def _is_uneven(self, old: str, new: str, column: set[tuple[str, str]], part: Part) -> bool:
        stayed = {was for was, now in column if was == now}
        if old == new or not (self.same_words or (old and new)):
            return False  # a new design may give some rows a badge or a button, or take one away
        if not old:
            return new in stayed
        is_a_state = any(f.kind == "state" for cell in part.old for f in cell.phrase.facts)
        is_alone = self.same_words and is_a_state and bool(stayed) and old not in new
        return old in stayed or any(new == was for was, _ in column) or is_alone


def _have_moved_away(part: Part, texts: list[tuple[str, str]]) -> bool:
    """Commands may all move to a menu. They are in most rows, where a badge marks a few."""
    are_commands = part.column is True or (
        part.column is False and 2 * sum(bool(old) for old, _ in texts) > len(texts)
    )
    return are_commands and not any(new for _, new in texts)


def _lost_a_button(column: list[Part]) -> bool:
    """And nothing else: one command has left all the rows, and the others are where they were."""
    left = {cell.phrase.text for part in column for cell in part.new}
    return all(
        _said([c for c in part.old if c.phrase.text in left or not c.is_a_button])
        == _said(part.new)
        for part in column
    )


def _plain_parts(pair: Pair) -> Iterator[Part]:
    """By column, what two rows say in words alone: a person, a status, their buttons."""
    keys = {c.key for c in pair.old.cells if c.is_headed} & {c.key for c in pair.new.cells}

    def column(cell: Cell) -> Hashable:
        return cell.key if cell.is_headed and cell.key in keys else cell.is_a_button

    for key in (*keys, True, False):
        old, new = ([c for c in row.cells if column(c) == key] for row in (pair.old, pair.new))
        if not isinstance(key, tuple):
            yield Part([*filter(_is_plain, old)], [*filter(_is_plain, new)], key)
        elif all(_is_plain(cell, "name") for cell in (*old, *new)):
            yield Part(old, new, key)


def _is_plain(cell: Cell, *also: Kind) -> bool:
    return not cell.phrase.is_noisy and all(f.kind in ("state", *also) for f in cell.phrase.facts)


def _said(cells: Sequence[Cell]) -> str:
    texts = (_ONLY_A_LABEL.sub("", cell.phrase.text) for cell in cells)
    return " ".join(sorted(" ".join(words_of(t)) + "⊘" * ("⊘" in t) for t in texts)).strip()


def _names(entry: Entry) -> set[Words]:
    return {fact.value for fact in entry.facts if fact.kind == "name"}


def _buttons(entry: Entry) -> str:
    return _said([cell for cell in entry.cells if cell.is_a_button and _is_plain(cell)])


def _marks(entry: Entry) -> object:
    return entry.words, _buttons(entry)


def _times(count: int) -> str:
    return {1: "once", 2: "twice"}.get(count, f"{count} times")
