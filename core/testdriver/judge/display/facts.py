"""The data in a text, whatever its format, and whether two pieces of it agree."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import UTC, date, datetime, timedelta
from decimal import Decimal
from typing import Any, Literal

from testdriver.evidence.shown import VARIES
from testdriver.judge.display import notation
from testdriver.judge.display.units import Unit, unit_named
from testdriver.judge.display.vocabulary import Vocabulary, words_of

Kind = Literal["name", "state", "number", "date", "time", "currency", "flag", "noise"]
_SHORT_UNIT = r"(?:s|secs?|seconds?|m|mins?|minutes?|h|hrs?|hours?)"
_UNIT = rf"(?:{_SHORT_UNIT}|d|days?|w|weeks?|mo|months?|y|yrs?|years?)"
_SPAN = rf"(?:(?:about|almost|over|less than) )?(?:an? |one |a few |\d+ ?){_UNIT}"
_AGE = (
    rf"\b{_SPAN}(?:,? (?:and )?{_SPAN})* ago\b|\b(?:vor|il y a|hace) (?:\d+|eine[rm]|une?|una) \w+"
    r"|\b(?:just now|right now|(?:a |a few )?(?:moment|second)s? ago|last (?:week|month|year))\b"
    rf"|^now$|\bin (?:an? |\d+ ?){_SHORT_UNIT}\b|\b\d+ ?{_SHORT_UNIT} (?:left|remaining)\b"
    rf"|\b\d+(?:\.\d+)? ?ms\b|\bgood (?:morning|afternoon|evening)\b|\b{notation.WEEKDAY}day\b"
)
_BUILD = (
    r"(?<![\w.])v?\d+\.\d+\.\d+(?:[-+][\w.+-]*\w)?(?!\.?\d)"
    r"|\b(?:build|commit)[ :#]+[\w.-]*\d[\w.-]*|(?:©|\bcopyright) ?(?:\d{4} ?[-–] ?)?\d{4}"
)
# A digest, or the start of a secret. Its digits are no number: it is data if the record holds it.
TOKEN = r"\b(?=\d*[a-f]+\d+[a-f]|\d+[a-f]+\d)[0-9a-f]{7,}\b|\b\w+[*•]{4,}"
_PIECES = re.compile(
    rf"(?P<varies>{VARIES}|{TOKEN})"
    rf"|(?P<date>{notation.DATE})|(?P<near>\b(?:yesterday|today|tomorrow)\b)"
    rf"|(?P<age>{_AGE})|(?P<time>{notation.TIME})"
    rf"|(?P<grouped>(?<![\w.])\d{{1,3}}(?:\.\d{{3}}){{2,}}(?:,\d+)?(?![.\d]))|(?P<build>{_BUILD})"
    rf"|(?P<currency>[$€£¥₹]|\b(?-i:USD|EUR|GBP|JPY|INR|CHF)\b)"
    rf"|(?P<number>{notation.NUMBER})(?P<scale>(?-i:[kKM])\b)?|(?P<word>[^\W\d_]+)",
    re.IGNORECASE,
)
_ADVICE = re.compile(r"(?i)\W*((pro )?tip( of the day)? ?:|did you know\b)\W*[^\W\d]+ \w+ \w")
_FLAGS = {
    **dict.fromkeys(("☑", "✓", "✔", "✅", "yes", "true", "on", "enabled"), True),
    **dict.fromkeys(("☐", "✗", "✘", "❌", "no", "false", "off", "disabled"), False),
}
_CLOCKS_DIFFER = 3  # minutes by which one run may take longer than another
_BESIDE_A_STATE = 3  # among more words than this, "open" is a word of the sentence


@dataclass(frozen=True)
class Fact:
    kind: Kind
    text: str
    readings: frozenset[Any] = frozenset()
    margin: Decimal = Decimal(0)  # "12.5k" is rounded, and a count of days moves on
    unit: Unit | None = None
    is_soft: bool = False  # it may as well be a word, so losing it is no loss

    @property
    def value(self) -> Any:
        return next(iter(self.readings))


@dataclass(frozen=True)
class Phrase:
    text: str
    parts: tuple[str | Fact, ...]

    @property
    def facts(self) -> list[Fact]:
        return [part for part in self.parts if isinstance(part, Fact) and part.kind != "noise"]

    @property
    def words(self) -> tuple[str, ...]:
        return tuple(part for part in self.parts if isinstance(part, str))

    @property
    def frame(self) -> tuple[str, ...]:
        """All but its numbers and dates. One of "note" and "notes" may happen to be a value."""
        named = (
            p.value if p.kind in ("name", "state") else ()
            for p in self.parts
            if isinstance(p, Fact)
        )
        return tuple(sorted([*self.words, *(_singular(word) for value in named for word in value)]))

    @property
    def is_noisy(self) -> bool:
        return any(isinstance(part, Fact) and part.kind == "noise" for part in self.parts)


class Reader:
    """Reads the baseline's page and this run's, each by the clock of its own run."""

    def __init__(self, vocabulary: Vocabulary, then: datetime, now: datetime) -> None:
        self.vocabulary = vocabulary
        self._then, self._now = then, now
        self._days_on = {
            (now.date() - then.date()).days,
            (now.astimezone(UTC).date() - then.astimezone(UTC).date()).days,
        }

    def phrase(self, text: str, *, is_old: bool) -> Phrase:
        if (flag := _FLAGS.get(text.casefold())) is not None:
            return Phrase(text, (Fact("flag", text, frozenset([flag])),))
        if _ADVICE.match(text):
            return Phrase(text, (Fact("noise", text),))
        today = (self._then if is_old else self._now).date()
        signed = re.sub(r"(?<![\w)])[-−]([$€£¥])(?=\d)", r"\1-", text)
        pieces = [(found[0], self._piece(found, today)) for found in _PIECES.finditer(signed)]
        parts = list(_joining_units(self._with_values(pieces)))
        is_prose = sum(isinstance(p, str) for p in parts) > _BESIDE_A_STATE or text[:1] == "["
        if is_prose:
            parts = [word for part in parts for word in _without_states(part)]
        return Phrase(text, tuple(parts))

    def agree(self, old: Fact, new: Fact) -> bool:
        if old.kind == new.kind == "number" and old.unit and new.unit and old.unit != new.unit:
            was, now = ([each * f.unit[1] for each in f.readings] for f in (old, new) if f.unit)
            rounding = max(old.unit[1], new.unit[1]) / 2
            near = (abs(a - b) <= min(rounding, a / 10) + a / 30 for a in was for b in now)
            return old.unit[0] == new.unit[0] and any(near)
        if old.kind == new.kind == "number":
            margin = max(old.margin, new.margin)
            return any(abs(a - b) <= margin for a in old.readings for b in new.readings)
        if old.kind == new.kind == "date":
            return any(_same_day(a, b) for a in self._as_of_now(old) for b in new.readings)
        if old.kind == new.kind == "time":
            return old.value == new.value or self._follows_the_clock(old.value, new.value)
        return old.readings == new.readings and old.kind == new.kind

    def are_rivals(self, old: Fact, new: Fact) -> bool:
        """Whether the one could be another value for what the other was."""
        if {old.kind, new.kind} <= {"name", "state"}:
            return self.vocabulary.are_rivals(old.value, new.value)
        return old.kind == new.kind

    def things_of(self, fact: Fact) -> set[tuple[str, int]]:
        """The rows of the record that hold it."""
        if fact.kind in ("name", "state"):
            return self.vocabulary.values[fact.value].things
        held = (self.vocabulary.amounts.get(each, set()) for each in fact.readings)
        return set[tuple[str, int]]().union(*held) if fact.kind == "number" else set()

    def _piece(self, found: re.Match[str], today: date) -> str | Fact:
        text = found[0]
        if found["word"]:
            return text.casefold()
        if found["near"]:
            day = today + timedelta(["yesterday", "today", "tomorrow"].index(text.lower()) - 1)
            return Fact("date", text, frozenset([_day(day)]), is_soft=True)
        if found["date"] and (days := notation.days_in(text)):
            return Fact("date", text, days)
        if found["time"]:
            return Fact("time", text, frozenset([notation.minute_of(text)]))
        if found["currency"]:
            return Fact(
                "currency", text, frozenset([notation.CURRENCIES.get(text, text)]), is_soft=True
            )
        if found["number"] or found["grouped"]:
            return self._number(found)
        return Fact("noise", text)

    def _number(self, found: re.Match[str]) -> Fact:
        written = found["number"] or found["grouped"]
        readings = notation.numbers_in(written) or frozenset(
            map(Decimal, re.findall(r"\d+", written)[:1])
        )
        margin = Decimal(0)
        if found["scale"]:
            scale = 10**6 if found["scale"] == "M" else 1000
            readings = frozenset(each * scale for each in readings)
            margin = Decimal(scale) / 10 ** len(re.sub(r"^[^.,]*.?", "", written)) / 2
        elif re.match(r"(?i) ?(days?|d)\b", found.string[found.end() :]):
            margin = Decimal(max(map(abs, self._days_on)))
        following = re.match(r" ?([^\W\d_]*)", found.string[found.end() :])
        return Fact("number", found[0], readings, margin, following and unit_named(following[1]))

    def _with_values(self, pieces: list[tuple[str, str | Fact]]) -> Iterator[str | Fact]:
        """The longest run of pieces that is a value of the record becomes one fact."""
        split = [words_of(text) for text, _ in pieces]
        words = [word for each in split for word in each]
        at = position = 0
        while at < len(pieces):
            value = self.vocabulary.longest_at(words, position) if split[at] else ()
            end, taken = at, 0
            while taken < len(value):
                taken, end = taken + len(split[end]), end + 1
            piece = pieces[at][1]
            is_data_as_it_is = end == at + 1 and isinstance(piece, Fact) and piece.kind != "noise"
            if value and taken == len(value) and not is_data_as_it_is:
                is_name = self.vocabulary.values[value].names_something
                text = " ".join(text for text, _ in pieces[at:end])
                yield Fact(
                    "name" if is_name else "state", text, frozenset([value]), is_soft=not is_name
                )
            else:
                end, taken = at + 1, len(split[at])
                yield _singular(piece) if isinstance(piece, str) else piece
            at, position = end, position + taken

    def _as_of_now(self, old: Fact) -> set[notation.Day]:
        """A date is fixed, or follows the clock. The record often says which."""
        moved = set()
        for year, month, day in old.readings:
            with suppress(ValueError):  # 29 February, with no year
                was = date(year or self._then.year, month, day or 1)
                is_today = was == self._then.date() or (day is None and month == self._then.month)
                was = self._then.date() if is_today else was
                # The app's midnight may come before ours.
                days_on = self._days_on | ({max(self._days_on) + 1} if is_today and day else set())
                moved |= {_day(was + timedelta(days)) for days in days_on}
        held = self.vocabulary.days
        stays = any(_same_day(a, b) for a in old.readings for b in held)
        moves = {a for a in moved if any(_same_day(a, b) for b in held)}
        return set(old.readings) | moves if stays else moves or moved | old.readings

    def _follows_the_clock(self, old: int, new: int) -> bool:
        if old in self.vocabulary.minutes and new not in self.vocabulary.minutes:
            return abs(new - old) <= _CLOCKS_DIFFER
        off = (new - old - (self._now - self._then).total_seconds() / 60) % 1440
        return min(off, 1440 - off) <= _CLOCKS_DIFFER


def without_numbers(phrase: Phrase) -> Phrase:
    """For a page's footer, where a number is the build's. An amount of money is data there too."""
    if any(fact.kind == "currency" for fact in phrase.facts):
        return phrase
    words = words_of(re.sub(r"\S*\d\S*", " ", phrase.text))
    kept = (
        part
        for part in phrase.parts
        if (part.kind == "name" if isinstance(part, Fact) else {part, f"{part}s"} & set(words))
    )
    return replace(phrase, parts=tuple(kept))


def _joining_units(parts: Iterable[str | Fact]) -> list[str | Fact]:
    """ "1 h 30 min" is one amount, and a unit is no word of the line."""
    joined: list[str | Fact] = []
    for part in parts:
        last = joined[-1] if joined and isinstance(joined[-1], Fact) else None
        if last and last.unit and isinstance(part, str) and unit_named(part) == last.unit:
            continue
        if last and last.unit and isinstance(part, Fact) and part.unit:
            if last.unit[0] == part.unit[0] and last.unit[1] > part.unit[1]:
                whole = last.value * last.unit[1] / part.unit[1] + part.value
                part = replace(
                    part,
                    readings=frozenset([whole]),
                    margin=last.margin * last.unit[1] / part.unit[1],
                )
                joined.pop()
        joined.append(part)
    return joined


def _without_states(part: str | Fact) -> tuple[str | Fact, ...]:
    is_state = isinstance(part, Fact) and part.kind == "state"
    return tuple(map(_singular, part.value)) if isinstance(part, Fact) and is_state else (part,)


def _singular(word: str) -> str:
    """ "1 item" and "2 items" are the same words."""
    return word.removesuffix("s") if len(word) > 3 else word


def _day(day: date) -> notation.Day:
    return day.year, day.month, day.day


def _same_day(one: notation.Day, other: notation.Day) -> bool:
    return all(a is None or b is None or a == b for a, b in zip(one, other, strict=True))
