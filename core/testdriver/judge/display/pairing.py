"""Which line of this page is which of the baseline's. Their order is only a last resort."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator
from dataclasses import dataclass
from itertools import product
from typing import Literal

from testdriver.judge.display.entries import Entry

Ground = Literal["text", "data", "words", "place"]
_COMMON = 12  # a token that more lines have tells nothing about which line is meant
_ALIKE = 0.5


@dataclass(frozen=True)
class Pair:
    old: Entry
    new: Entry
    ground: Ground  # what they have in common

    @property
    def is_restyled(self) -> bool:
        """It says the same in another format, case or punctuation."""
        cells = (*self.old.cells, *self.new.cells)
        is_steady = not any(cell.phrase.is_noisy for cell in cells)
        return self.ground != "text" and is_steady and self.old.style != self.new.style


class Pairing:
    def __init__(self, old: list[Entry], new: list[Entry]) -> None:
        self.old, self.new = old, new
        self.pairs: list[Pair] = []
        self._partner: dict[Entry, Entry] = {}
        self._by(lambda e: (e.is_a_row and e.title, _said(e)), "text")
        self._by(_said, "text")
        self._by(lambda e: e.line.cells if e.is_a_row else e, "data")
        self._by(_apart_from_its_buttons, "data")
        self._by(lambda e: (e.words, e.labels, _data(e)) if e.words or e.facts else e, "data")
        self._by_likeness()
        self._by_amount()
        self._by_place()

    @property
    def gone(self) -> list[Entry]:
        return [entry for entry in self.old if entry not in self._partner]

    @property
    def came(self) -> list[Entry]:
        return [entry for entry in self.new if entry not in self._partner]

    def partner(self, entry: Entry) -> Entry | None:
        return self._partner.get(entry)

    def _join(self, old: Entry, new: Entry, ground: Ground) -> None:
        if old not in self._partner and new not in self._partner:
            self._partner |= {old: new, new: old}
            self.pairs.append(Pair(old, new, ground))

    def _by(self, key: Callable[[Entry], Hashable], ground: Ground) -> None:
        waiting: dict[Hashable, list[Entry]] = defaultdict(list)
        for entry in reversed(self.came):
            waiting[key(entry)].append(entry)
        for entry in self.gone:
            if twins := waiting[key(entry)]:
                self._join(entry, twins.pop(), ground)

    def _by_likeness(self) -> None:
        """A token counts for more the fewer lines have it."""
        tokens = {entry: _tokens(entry) for entry in (*self.old, *self.new)}
        counts = [
            Counter(t for entry in side for t in tokens[entry]) for side in (self.old, self.new)
        ]
        in_old, in_new = (
            Counter((entry.group, token) for entry in _distinct(side) for token in tokens[entry])
            for side in (self.old, self.new)
        )
        holders: dict[Hashable, list[Entry]] = defaultdict(list)
        for entry in self.came:
            for token in tokens[entry]:
                holders[token].append(entry)

        def weight(some: set[Hashable]) -> float:
            return sum(
                (1 if isinstance(t, tuple) else 0.6) / max(c[t] for c in counts) ** 0.5
                for t in some
            )

        scored: list[tuple[float, int, int, Ground]] = []
        for old in self.gone:
            rare = (holders[t] for t in tokens[old] if len(holders[t]) <= _COMMON)
            for new in dict.fromkeys(entry for each in rare for entry in each):
                shared = tokens[old] & tokens[new]
                own = [t for t in shared if in_old[old.group, t] == in_new[new.group, t] == 1]
                sizes = weight(tokens[old]), weight(tokens[new])
                score = 2 * weight(shared) / sum(sizes)
                if ground := _ground(old, new, own, weight(shared) / min(sizes)):
                    score += (ground == "words") + 0.2 * (old.line.kind == new.line.kind)
                    scored.append((-score, old.position, new.position, ground))
        for _, was, now, ground in sorted(scored):
            self._join(self.old[was], self.new[now], ground)

    def _by_place(self) -> None:
        """What stands next to the same neighbour is the same line, reworded or replaced."""
        for old in self.gone:
            for new in self._beside_the_same(old):
                if _family(old) == _family(new):
                    self._join(old, new, "place")
        for old, new in zip(
            *([e for e in side if e.line.kind == "notice"] for side in (self.gone, self.came)),
            strict=False,
        ):
            self._join(old, new, "place")

    def _by_amount(self) -> None:
        """The one sum of money that has gone is the one that has come, whatever it is called."""
        old, new = (
            [(_amounts(e), e) for e in side if _amounts(e)] for side in (self.gone, self.came)
        )
        counts = Counter(kinds for kinds, _ in (*old, *new))
        for (kinds, was), (others, now) in product(old, new):
            if kinds == others and counts[kinds] == 2:
                self._join(was, now, "place")

    def _beside_the_same(self, old: Entry) -> Iterator[Entry]:
        for step, edge in ((-1, 0), (1, len(self.new) - 1)):
            at = old.position + step
            neighbour = self._partner.get(self.old[at]) if 0 <= at < len(self.old) else None
            there = neighbour.position - step if neighbour else edge
            if (neighbour or not 0 <= at < len(self.old)) and 0 <= there < len(self.new):
                yield self.new[there]


def _ground(old: Entry, new: Entry, own: list[Hashable], contained: float) -> Ground | None:
    """`own` is what they share, and no other line of their lists has."""
    kinds = {old.line.kind, new.line.kind}
    if kinds & {"field", "notice", "control"} and _family(old) != _family(new):
        return None
    if kinds == {"row"}:
        names_it = any(not isinstance(token, tuple) or token[0] == "name" for token in own)
        return "data" if (names_it or len(own) > 1) and contained >= _ALIKE / 2 else None
    said = [(*each.labels, *each.words, *_captions(each)) for each in (old, new)]
    if said[0] and said[0] == said[1]:
        return "words"
    return "data" if contained >= _ALIKE else None


def _distinct(entries: list[Entry]) -> Iterable[Entry]:
    return {(entry.group, entry.line.cells): entry for entry in entries}.values()


def _amounts(entry: Entry) -> Hashable:
    """What kinds of amount a line gives: money, a length."""
    kinds = (fact.unit[0] if fact.unit else fact.kind for fact in entry.facts)
    found = frozenset(kinds) - {"number"}
    is_an_amount = any(fact.unit or fact.kind == "currency" for fact in entry.facts)
    return found if is_an_amount and entry.line.kind == "text" else None


def _family(entry: Entry) -> str:
    return "text" if entry.line.kind in ("heading", "footer") else entry.line.kind


def _captions(entry: Entry) -> list[str]:
    """The label of a value that has a line to itself."""
    return list(entry.cells[0].key) if len(entry.cells) == 1 and not entry.labels else []


def _said(entry: Entry) -> Hashable:
    return _family(entry), entry.line.cells, entry.line.labels, *_captions(entry)


def _apart_from_its_buttons(entry: Entry) -> Hashable:
    """A row may be told from its neighbours only by all its values together."""
    values = (cell for cell in entry.cells if cell.phrase.facts or not cell.is_a_button)
    texts = tuple(cell.phrase.text.strip("[]") for cell in values)
    return texts if entry.is_a_row and len(texts) > 1 else entry


def _data(entry: Entry) -> Hashable:
    return _family(entry), *_captions(entry), *((f.kind, f.readings) for f in entry.facts)


def _tokens(entry: Entry) -> set[Hashable]:
    """A table's headings and a row's buttons are in every row, and say nothing of which it is."""
    cells = [c for c in entry.cells if not (entry.is_a_row and c.is_a_button)]
    words = [word for cell in cells for word in cell.phrase.words]
    has_headings = entry.is_a_row and len(entry.cells) > 1
    facts = (
        (fact.kind, reading[1:] if fact.kind == "date" else reading)
        for fact in entry.facts
        for reading in fact.readings
    )
    return {*words, *facts, *_captions(entry), *(() if has_headings else entry.labels)}
