"""Holds all that a step showed against its baseline."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from testdriver.evidence.record import digest
from testdriver.evidence.shown import Download, Flaw, Line, Showing, Shown
from testdriver.judge.display.facts import Fact, Reader
from testdriver.judge.display.known import Known
from testdriver.judge.display.page import PageComparison
from testdriver.judge.display.vocabulary import words_of

_FLAWS: dict[Flaw, str] = {
    "failure": 'it reports a failure: "{}"',
    "opposite": 'it says the opposite of what was done: "{}"',
    "garbled": 'it shows "{}", which was not made for reading',
    "waiting": "it keeps showing {}",
    "unanswered": "it still shows {}",
}
_ASKED = "in the confirmation, "


@dataclass
class Comparison:
    changes: list[str] = field(default_factory=list)  # of data, each in plain words
    rewordings: list[object] = field(default_factory=list)

    @property
    def wording(self) -> str:
        """Empty where no word differs; else the same for as long as the same words do."""
        return digest(sorted(map(digest, self.rewordings))) if self.rewordings else ""

    def add(self, where: str, *changes: str, page: PageComparison | None = None) -> None:
        found = (where + text for text in (*changes, *(page.changes() if page else ())))
        self.changes = list(dict.fromkeys([*self.changes, *found]))
        self.rewordings += page.rewordings() if page else ()


def compare(old: Showing, new: Showing, known: Known) -> Comparison:
    result = Comparison()
    if is_the_same(old, new):
        return result
    reader = known.reader(old, new)

    def pages(was: Sequence[Line], now: Sequence[Line], same_place: bool) -> PageComparison:
        return PageComparison(was, now, reader, known, same_place=same_place)

    for was, now in zip(reversed(old.confirmations), reversed(new.confirmations), strict=False):
        result.add(_ASKED, page=pages(was.lines, now.lines, was.is_dialog == now.is_dialog))
    for now in new.confirmations:
        result.add(_ASKED, *_new_flaws(old.confirmations, now))
        result.add(_ASKED, *_misnamed("it", now.lines, old, reader, known))
    was, now = old.end, new.end
    result.add("", *_error_page(was, now), *_new_flaws([was], now))
    result.add("", page=pages(was.lines, now.lines, _place(was) == _place(now)))
    notices = [line for line in now.lines if line.kind == "notice"]
    result.add("", *_misnamed("the notice", notices, old, reader, known))
    arrived = sorted(now.downloads, key=lambda file: file.name)
    for before in sorted(was.downloads, key=lambda file: file.name):
        file = arrived.pop(0) if arrived else None
        if file and (file.size or not before.size):
            result.add(f'in the file "{file.name}", ', page=pages(*_contents(before, file), True))
        else:
            result.add(f'the file "{before.name}" ', "is empty" if file else "no longer arrives")
    result.rewordings += (file.name for file in arrived)
    return result


def is_the_same(old: Showing, new: Showing) -> bool:
    """To the letter, as most runs are."""
    one, other = ([(p.status, p.lines, p.flaws, p.downloads) for p in s.pages] for s in (old, new))
    return one == other


def plain_flaws(showing: Showing) -> Iterator[str]:
    """Those that a path of format 1 had noted itself to be free of."""
    for page in showing.pages:
        for flaw, text in page.flaws.items():
            if flaw in ("garbled", "opposite", "unanswered") or text in (*page.notices, "nothing"):
                yield _FLAWS[flaw].format(text)


def _new_flaws(old: Sequence[Shown], new: Shown) -> Iterator[str]:
    for flaw, text in new.flaws.items():
        if all(flaw not in page.flaws for page in old):
            yield _FLAWS[flaw].format(text)
    # Shut menus and the like are unreadable by design. What could be read before is not.
    readable = {cell for page in old for line in page.lines for cell in line.cells}
    for text in new.unreadable:
        if text not in new.text and any(text in cell for cell in readable):
            yield f'nobody can read its text "{text}"'


def _place(page: Shown) -> str:
    return re.sub(r"[^/]*(\d|<varies>)[^/]*", "*", page.path)


def _error_page(old: Shown, new: Shown) -> Iterator[str]:
    was, now = (page.status or 200 for page in (old, new))
    if was != now and max(was, now) >= 400:
        yield f"the page {new.path} answered {now}, where it answered {was}"


def _misnamed(
    subject: str, lines: Sequence[Line], old: Showing, reader: Reader, known: Known
) -> Iterator[str]:
    """A question or a notice need name nothing. One that names another thing than ours is wrong."""

    def names(some: Sequence[Line]) -> list[Fact]:
        cells = (
            c for line in some if line.kind not in ("field", "control", "row") for c in line.cells
        )
        facts = (fact for cell in cells for fact in reader.phrase(cell, is_old=False).facts)
        return [fact for fact in facts if fact.kind == "name"]

    values = reader.vocabulary.values
    given = {words_of(text): text for text in known.arguments if words_of(text) in values}
    before = [line for page in old.confirmations for line in page.lines]
    before += [line for line in old.end.lines if line.kind == "notice"]
    own = {
        thing
        for name in known.actors[:1]
        if words_of(name) in values
        for thing in values[words_of(name)].things
    }
    said = set(words_of(" ".join(line.text for line in lines)))
    for fact in names(lines):
        value = values[fact.value]
        rivals = [ours for ours in given if values[ours].fields & value.fields]
        is_excused = (
            fact.value in given
            or value.things & own
            or fact.value in [f.value for f in names(before)]
        )
        if rivals and not is_excused and not any(set(ours) <= said for ours in rivals):
            yield f'{subject} speaks of "{fact.text}", and not of "{given[rivals[0]]}"'


def _contents(old: Download, new: Download) -> tuple[list[Line], list[Line]]:
    """A file of another kind is another design, and has no lines to be held against these."""
    both = bool(old.lines and new.lines)
    was, now = ([Line(cells=(file.name,)), *(file.lines if both else ())] for file in (old, new))
    return was, now
