"""What differs within one pair of lines, and what that is worth."""

import re
from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from testdriver.evidence.shown import VARIES, Line
from testdriver.judge.display.entries import Cell
from testdriver.judge.display.facts import Fact, Reader
from testdriver.judge.display.pairing import Pair

Weight = Literal[
    "contradiction",  # another value for the same thing
    "data",  # data came or went, and the words around it stayed
    "words",
]
_RAW = re.compile(r"^\[?([a-z.]+(_[a-z]+)+|[a-z]\w+(\.[a-zA-Z_]\w+){2,})\]?$|\b(null|nil)\b")


@dataclass(frozen=True)
class Part:
    """The cells of a pair that stand for the same thing."""

    old: Sequence[Cell]
    new: Sequence[Cell]
    column: Hashable = None  # set where the cells' own label or place ties them together

    @property
    def texts(self) -> tuple[str, str]:
        old, new = (" ".join(c.phrase.text for c in cells) for cells in (self.old, self.new))
        return old, new

    @property
    def label(self) -> str:
        return next((cell.label for cell in (*self.new, *self.old) if cell.label), "")


@dataclass(frozen=True)
class Difference:
    pair: Pair
    part: Part
    weight: Weight

    def __str__(self) -> str:
        old, new = (f'"{text}"' if text else "nothing" for text in self.part.texts)
        entry, label = self.pair.old, self.part.label.rstrip(": ")
        subject = {"notice": "the notice", "heading": "the heading"}.get(
            entry.line.kind, "the page"
        )
        if entry.is_a_row and entry.name not in (label, self.part.texts[0]):
            return f'row "{entry.name}": {label or "it"} showed {old}, now shows {new}'
        return f"{label or ('a row' if entry.is_a_row else subject)} showed {old}, now shows {new}"


def parts_of(pair: Pair) -> list[Part]:
    old, new = list(pair.old.cells), list(pair.new.cells)
    labelled: list[dict[Hashable, list[Cell]]] = [defaultdict(list), defaultdict(list)]
    for cells, by_label in zip((old, new), labelled, strict=True):
        for cell in cells:
            by_label[cell.key].append(cell)
    shared = [key for key in labelled[0] if key and key in labelled[1]]
    parts = [Part(labelled[0][key], labelled[1][key], key) for key in shared]
    old, new = ([cell for cell in cells if cell.key not in shared] for cells in (old, new))
    if len(old) == len(new) and all(map(_are_built_alike, old, new)):
        return parts + [Part([a], [b], at) for at, (a, b) in enumerate(zip(old, new, strict=True))]
    for cell in list(old):  # "3 open" is the same thing wherever it has gone
        twins = [other for other in new if other.phrase.words == cell.phrase.words != ()]
        if len(twins) == 1:
            parts.append(Part([cell], twins, cell.phrase.words))
            old.remove(cell)
            new.remove(twins[0])
    return parts + ([Part(old, new)] if old or new else [])


def differences_in(pair: Pair, reader: Reader) -> Iterator[Difference]:
    if pair.ground == "text" or pair.old.varies:
        return
    for part in parts_of(pair):
        if weight := _weight(pair, part, reader):
            yield Difference(pair, part, weight)
    if pair.old.labels != pair.new.labels:
        yield Difference(pair, Part((), ()), "words")


def unmatched(
    old: Sequence[Fact], new: Sequence[Fact], reader: Reader
) -> tuple[list[Fact], list[Fact]]:
    gone, came = [], list(new)
    for fact in old:
        twin = next((other for other in came if reader.agree(fact, other)), None)
        if twin is None:
            gone.append(fact)
        else:
            came.remove(twin)
    return gone, came


def _weight(pair: Pair, part: Part, reader: Reader) -> Weight | None:
    if any(cell.phrase.text == VARIES for cell in (*part.old, *part.new)):
        return None
    old, new = ([f for cell in cells for f in cell.phrase.facts] for cells in (part.old, part.new))
    said, says = (
        tuple(w for cell in cells for w in cell.phrase.words) for cells in (part.old, part.new)
    )
    is_noisy = any(cell.phrase.is_noisy for cell in (*part.old, *part.new))
    gone, came = unmatched(old, new, reader)
    frames = [[cell.phrase.frame for cell in cells] for cells in (part.old, part.new)]
    is_tied = _is_tied(pair, part, said, says) or (frames[0] == frames[1] and said != says)
    if (
        is_tied
        and said == says
        and len(old) == len(new)
        and not gone
        and _is_raw(part.new) <= _is_raw(part.old)
    ):
        is_swapped = any(
            reader.are_rivals(a, b) and not reader.agree(a, b)
            for a, b in zip(old, new, strict=True)
        )
        return "contradiction" if is_swapped and len(part.old) == len(part.new) else None
    if VARIES in part.texts[0] and _fits(part.texts):
        return None
    if _is_raw(part.new) and not _is_raw(part.old) and part.column is not None:
        return "contradiction"
    if is_tied and _has_changed_label(pair, part, gone, reader):
        return "contradiction"
    if not is_tied:  # what only moved to another cell has not gone
        moved = unmatched(pair.old.facts, pair.new.facts, reader)
        gone, came = (
            [f for f in own if f in left] for own, left in zip((gone, came), moved, strict=True)
        )
    for was in gone:
        for now in came:
            if reader.are_rivals(was, now) and (
                is_tied or _is_one_thing(pair, part, was, now, reader)
            ):
                return "contradiction"
    lost, gained = ([fact for fact in facts if not fact.is_soft] for facts in (gone, came))
    if not is_noisy and ((lost and _is_within(said, says)) or (gained and _is_within(says, said))):
        return "data"
    return None if said == says and (is_noisy or not (gone or came)) else "words"


def _has_changed_label(pair: Pair, part: Part, gone: Sequence[Fact], reader: Reader) -> bool:
    """What stood by this label now stands by another of the same line's, which had its own."""
    others = {cell.key for cell in pair.old.cells if cell.is_headed} - {part.column}
    for key in others if part.texts[1] else ():
        old, new = (
            [f for c in e.cells if c.key == key for f in c.phrase.facts]
            for e in (pair.old, pair.new)
        )
        came = unmatched(old, new, reader)[1]
        if any(reader.agree(fact, other) for fact in gone for other in came):
            return True
    return False


def raw_labels(lines: Sequence[Line]) -> list[str]:
    return [label for line in lines for label in line.labels if _RAW.search(label)]


def _is_raw(cells: Sequence[Cell]) -> bool:
    """As the program has it: `in_review`, `loans.title.short` or `null`."""
    plain = (c.phrase for c in cells if all(fact.kind != "name" for fact in c.phrase.facts))
    return any(_RAW.search(phrase.text) for phrase in plain)


def _is_tied(pair: Pair, part: Part, said: Sequence[str], says: Sequence[str]) -> bool:
    """Whether the page itself says that the two are about the same thing."""
    if pair.ground == "place" and (pair.old.is_a_row or said != says):
        return False
    return isinstance(part.column, tuple) or (
        said == says and (bool(said) or _is_unchanged_but_for(pair, part))
    )


def _is_unchanged_but_for(pair: Pair, part: Part) -> bool:
    """A value with no label is known by its place, in a line that is otherwise as it was."""
    same_words = (pair.old.words, pair.old.labels) == (pair.new.words, pair.new.labels)
    captions = [[cell.key for cell in cells] for cells in (part.old, part.new)]
    return part.column is not None and same_words and captions[0] == captions[1]


def _is_one_thing(pair: Pair, part: Part, was: Fact, now: Fact, reader: Reader) -> bool:
    """On a line that was rebuilt, one value may have gone and another thing's value come."""
    if pair.ground == "place" and pair.old.is_a_row:
        return False  # another row; whether rows may come and go is decided for the list
    around = [_words_around(fact, cells) for fact, cells in ((was, part.old), (now, part.new))]
    if around[0] & around[1] and (
        pair.ground != "place" or reader.things_of(was) or _is_brief(pair)
    ):
        return True
    if all(around) and was.kind == "number" and _measure(was, part.old) != _measure(now, part.new):
        return False  # a count has gone and a price has come
    own = set[tuple[str, int]]().union(
        *(reader.things_of(f) for f in pair.new.facts if f.kind == "name" and f != now)
    )
    if was.kind != "state" and own & reader.things_of(now) and own & reader.things_of(was):
        return False  # two fields of the line's own thing
    if pair.ground == "place":
        is_recorded = was.kind in ("name", "state") or (
            pair.old.line.kind == "notice" and reader.things_of(was)
        )
        return bool(is_recorded) or (_is_brief(pair) and len(pair.old.facts) == len(pair.new.facts))
    return (
        part.column is not None
        or was.kind in ("name", "state", "currency")
        or not all(around)
        or len(pair.old.facts) == len(pair.new.facts)
    )


def _words_around(fact: Fact, cells: Sequence[Cell]) -> set[str]:
    holders = (cell for cell in cells if fact in cell.phrase.facts)
    return {w[:5] for cell in holders for w in (*cell.key, *cell.phrase.words) if len(w) > 2}


def _measure(fact: Fact, cells: Sequence[Cell]) -> object:
    beside = (other for cell in cells if fact in cell.phrase.facts for other in cell.phrase.facts)
    return any(other.kind == "currency" for other in beside), fact.unit and fact.unit[0]


def _is_brief(pair: Pair) -> bool:
    return max(len(pair.old.words), len(pair.new.words)) <= 3


def _are_built_alike(old: Cell, new: Cell) -> bool:
    """One of them may have lost its data, but not have taken on another kind."""
    kinds = [{fact.kind for fact in cell.phrase.facts if not fact.is_soft} for cell in (old, new)]
    return old.is_a_button == new.is_a_button and (not all(kinds) or bool(kinds[0] & kinds[1]))


def _is_within(some: Sequence[str], words: Sequence[str]) -> bool:
    rest = iter(words)
    return all(word in rest for word in some)


def _fits(texts: tuple[str, str]) -> bool:
    first, *middle, last = texts[0].split(VARIES)
    inside = texts[1].removeprefix(first).removesuffix(last)
    is_framed = len(inside) + len(first) + len(last) == len(texts[1])
    return is_framed and all(part in inside for part in middle)
