"""What the other channels know of a step. It says which of a page's texts are data."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

from testdriver.evidence.shown import Showing
from testdriver.evidence.state import Footprint
from testdriver.judge.display.facts import Reader
from testdriver.judge.display.vocabulary import Vocabulary, Words, words_of


@dataclass(frozen=True)
class Known:
    records: Sequence[Any] = ()
    arguments: Sequence[str] = ()
    actors: Sequence[str] = ()  # the one who acts comes first
    footprint: Footprint = ()
    other_notices: Sequence[str] = ()  # those that answer the scenario's other actions

    @property
    def touched(self) -> set[Words]:
        """The values that the step was given, or has written."""
        written = (change.after for change in self.footprint if isinstance(change.after, str))
        return set(map(words_of, (*self.arguments, *written)))

    def reader(self, old: Showing, new: Showing) -> Reader:
        pages = (*old.pages, *new.pages)
        files = [file for page in pages for file in page.downloads]
        texts = [page.text for page in pages] + [file.name for file in files]
        texts += [line.text for file in files for line in file.lines]
        texts += [*self.other_notices, *self.arguments]
        cast = {"actors": [{"name": name} for name in self.actors]}
        words = set(words_of(" ".join(texts)))
        vocabulary = Vocabulary([*self.records, cast], self.arguments, words)
        clocks = [datetime.fromisoformat(each.clock) for each in (old, new) if each.clock]
        clocks = clocks or [datetime.fromtimestamp(0, UTC)]  # neither shows a date
        return Reader(vocabulary, clocks[0], clocks[-1])
