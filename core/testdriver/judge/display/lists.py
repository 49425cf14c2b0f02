"""What only a whole list shows: a row that is missing, doubled, stale, moved or worded apart."""

from collections import Counter, defaultdict
from collections.abc import Collection, Hashable, Iterator
from dataclasses import dataclass
from functools import cached_property

from testdriver.judge.display.contradictions import Difference, Part, is_still_shown, parts_of
from testdriver.judge.display.entries import Entry
from testdriver.judge.display.facts import Reader
from testdriver.judge.display.pairing import Pair, Pairing
from testdriver.judge.display.vocabulary import Words


@dataclass(frozen=True)
class Lists:
    pairing: Pairing
    reader: Reader
    same_build: bool  # no filter, pager or other control has come or gone
    same_words: bool
    touched: Collection[Words]  # the names that the step was given or has changed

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

    @cached_property
    def _loose(self) -> tuple[list[Entry], list[Entry]]:
        """The rows that have gone, and those that have come, but for lists that vary."""
        kept = {entry for pair in self._kept for entry in (pair.old, pair.new)}
        old, new = (
            [e for e in side if e.is_a_row and e not in kept and not self._is_now_a_line(e)]
            for side in (self.pairing.old, self.pairing.new)
        )
        varying = {e.group for e in self.pairing.old if e.is_a_row and e.line.unsteady}
        titles = {e.title for e in self.pairing.old if e.group in varying}
        return (
            [entry for entry in old if entry.group not in varying and entry.data],
            [entry for entry in new if entry.title not in titles and entry.data],
        )

    def _is_now_a_line(self, row: Entry) -> bool:
        partner = self.pairing.partner(row)
        return partner is not None and not partner.is_a_row

    def _doubled(self) -> Iterator[str]:
        rows = [entry for entry in self.pairing.new if entry.is_a_row and _names(entry)]
        counts = Counter((row.group, row.line.cells) for row in rows)
        for row in rows:
            if (count := counts.pop((row.group, row.line.cells), 0)) > 1:
                alike = Counter(e.group for e in self.pairing.old if _names(row) & _names(e))
                most = max(alike.values(), default=count)
                if most < count:
                    was, now = _times(most), _times(count)
                    yield f'row "{row.name}" was shown {was}, and is now shown {now}'

    def _missing(self) -> Iterator[str]:
        shown = [
            fact
            for entry in self.pairing.new
            if entry.line.kind != "notice"
            for fact in entry.facts
        ]
        for row in self._loose[0]:
            kept = [pair for pair in self._kept if pair.old.group == row.group]
            others = [each for each in self._loose[0] if each.group == row.group]
            if self._is_as_it_was(kept) and (kept or not is_still_shown(row, shown, self.reader)):
                yield f'row "{row.name}" is no longer shown'
            elif kept and others == [row] and self._is_about_the_step(row, [p.new for p in kept]):
                yield f'row "{row.name}", which the step changed, is no longer shown'

    def _new(self) -> Iterator[str]:
        shown = [
            fact
            for entry in self.pairing.old
            if entry.line.kind != "notice"
            for fact in entry.facts
        ]
        for row in self._loose[1]:
            kept = [pair for pair in self._kept if pair.new.group == row.group]
            others = [each for each in self._loose[1] if each.group == row.group]
            is_like_them = any(
                _buttons(p.new) == _buttons(row) and p.new.words == row.words for p in kept
            )
            if self._is_as_it_was(kept) and (kept or not is_still_shown(row, shown, self.reader)):
                yield f'row "{row.name}" was not shown, and now is'
            elif (
                is_like_them
                and others == [row]
                and self._is_about_the_step(row, [p.old for p in kept])
            ):
                yield f'row "{row.name}" is still shown, though the step took it away'

    def _is_as_it_was(self, kept: list[Pair]) -> bool:
        """Then nothing but a change of data explains a row that comes or goes."""
        alike = (len(p.old.cells) == len(p.new.cells) for p in kept)
        return self.same_words or (self.same_build and bool(kept) and all(alike))

    def _is_about_the_step(self, row: Entry, others: list[Entry]) -> bool:
        own = _names(row).difference(*map(_names, others))
        return not own.isdisjoint(self.touched)

    def _moved(self) -> Iterator[str]:
        titles = [{entry.title for entry in side} for side in (self.pairing.old, self.pairing.new)]
        for pair in self._kept:
            was, now = pair.old.title, pair.new.title
            both = titles[0] & titles[1]
            if was != now and {was, now} <= both and was and now and _names(pair.old):
                mates = [p for p in self._kept if p.old.group == pair.old.group]
                if self.same_words or any(p.new.title == was for p in mates):
                    old, new = " ".join(was), " ".join(now)
                    yield f'row "{pair.old.name}" stood under "{old}", now under "{new}"'

    def _worded_apart(self) -> Iterator[Difference]:
        """A rewording treats all the rows of a column alike, and keeps apart what was apart."""
        columns: dict[Hashable, list[tuple[Pair, Part]]] = defaultdict(list)
        for pair in self._kept:
            for part in parts_of(pair):
                is_plain = not any(
                    c.phrase.is_noisy or [f for f in c.phrase.facts if f.kind != "state"]
                    for c in (*part.old, *part.new)
                )
                if part.column is not None and is_plain and part.old:
                    shape = isinstance(part.column, tuple) or len(pair.old.cells)
                    columns[pair.old.group, part.column, shape].append((pair, part))
        for cells in columns.values():
            texts = {(old.casefold(), new.casefold()) for old, new in (p.texts for _, p in cells)}
            stayed = {old for old, new in texts if old == new}
            for pair, part in cells:
                old, new = (text.casefold() for text in part.texts)
                is_uneven = old in stayed or (bool(new) and any(new == was for was, _ in texts))
                is_a_state = any(cell.phrase.facts for cell in part.old)
                is_alone = self.same_words and is_a_state and (stayed or not new) and old not in new
                if old != new and (is_uneven or is_alone):
                    yield Difference(pair, part, "contradiction")


def _names(entry: Entry) -> set[Words]:
    return {fact.value for fact in entry.facts if fact.kind == "name"}


def _buttons(entry: Entry) -> int:
    return sum(cell.is_a_button for cell in entry.cells)


def _times(count: int) -> str:
    return {1: "once", 2: "twice"}.get(count, f"{count} times")
