"""A run's snapshots as they are compared: masked, and with stand-ins for what is noise.

A mask hides a value and no more. Null and the empty text stay what they are, and a footprint shows
that a hidden value changed.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

from testdriver.evidence.noise import Noise
from testdriver.evidence.record import digest
from testdriver.intent.large_tables import ROWS
from testdriver.intent.normalize import UUID, Unordered
from testdriver.observe.hidden import Hidden, as_shown
from testdriver.observe.moments import DAY, WRITTEN, Window, in_words, moment_of
from testdriver.observe.numbering import Numbering, tagged
from testdriver.observe.places import Places

IGNORED = "<ignored>"
WORD = re.compile(r"[^\s\"'<>(),;\ufdd0-\ufdd2]*[^\s\"'<>(),;.!?:\ufdd0-\ufdd2]")
_MASK = Noise(place="", kind="restless")  # told from a real one by its identity
_STAND_IN = re.compile(r"(\ufdd0.*?\ufdd2|<(?:now|today)[^<>]*>)", re.DOTALL)


@dataclass(frozen=True)
class Reading:
    """One snapshot, normalized."""

    value: Any
    window: Window


class Comparables:
    """It remembers what it has seen, so it is given one run's readings, in their order."""

    def __init__(self, masks: Sequence[str], noise: Sequence[Noise] = ()) -> None:
        order = ["left out", "restless", "uuid", "time", "token"]
        rules = sorted(noise, key=lambda rule: order.index(rule.kind))
        self._places = Places.of(
            [*((f"{mask}.**", _MASK) for mask in masks), *((rule.place, rule) for rule in rules)]
        )
        self._numbering = Numbering() if {"uuid", "token"} & {r.kind for r in rules} else None
        self._step = -1
        self._window = Window(0, 0)
        self._first_seen: dict[str, Window] = {}
        self._at_start: set[str] = set()
        self.masked: set[str] = set()

    def of(self, reading: Reading) -> Any:
        self._step, self._window = self._step + 1, reading.window
        value = self._walk(reading.value, self._places)
        return self._numbering.apply(value, self._step) if self._numbering else value

    def _walk(self, value: Any, places: Places[Noise]) -> Any:
        if isinstance(value, dict):
            rules = [rule for rule in places.here if rule.keys]
            entries: dict[str, Any] = {}
            for key, item in value.items():
                below = places.below(key)
                if key != ROWS and not any(rule.kind == "left out" for rule in below.here):
                    name = self._stood_in(key, rules) if rules else key
                    while name in entries:  # two times may lie at one distance
                        name += "'"
                    entries[name] = self._walk(item, below)
            return entries
        if isinstance(value, list):
            items = [self._walk(item, places.below(at)) for at, item in enumerate(value)]
            return Unordered(sorted(items, key=as_shown)) if isinstance(value, Unordered) else items
        return self._leaf(value, places.here) if places.here else value

    def _leaf(self, value: Any, rules: list[Noise]) -> Any:
        if any(rule.kind == "restless" and rule is not _MASK for rule in rules):
            return Hidden(IGNORED)
        if value is None or value == "":
            return value
        if any(rule is _MASK for rule in rules):
            self.masked.add(str(value))
            return Hidden(IGNORED, value)
        text = self._stood_in(str(value), [rule for rule in rules if not rule.keys])
        if text == str(value):
            return value
        return Hidden(text if isinstance(value, str) else f"{text} as a number", value)

    def _stood_in(self, text: str, rules: list[Noise]) -> str:
        for rule in rules:
            finder = {"uuid": UUID, "time": WRITTEN}.get(rule.kind, WORD)
            parts = _STAND_IN.split(text)
            stand_in = partial(self._one, rule)
            parts[::2] = (finder.sub(stand_in, part) for part in parts[::2])
            text = "".join(parts)
        return text

    def _one(self, rule: Noise, match: re.Match[str]) -> str:
        raw = match[0]
        if not self._step and not rule.from_start:
            self._at_start.add(raw)
            return raw
        if (raw in self._at_start and not rule.from_start) or digest(raw) in rule.steady:
            return raw
        if rule.kind == "time":
            return self._time(raw, rule)
        if rule.kind == "uuid":
            return tagged("uuid", raw)
        found = re.fullmatch(rule.pattern, raw)
        if not found:
            return raw
        return f"{raw[: found.start(1)]}{tagged('token', found[1])}{raw[found.end(1) :]}"

    def _time(self, raw: str, rule: Noise) -> str:
        moment, window = moment_of(raw), self._first_seen.setdefault(raw, self._window)
        if moment is None:
            return raw
        known = [each for each in rule.distances if moment.is_at(each, window)]
        known += [each for each in rule.distances if each.or_exactly == raw]
        if known:
            return in_words(known[0]) + known[0].time_of_day
        precision = DAY if moment.precision == DAY else rule.distances[0].precision
        distance = moment.distance(window, precision)
        words = in_words(distance) + distance.time_of_day
        is_taken = any(in_words(each) + each.time_of_day == words for each in rule.distances)
        return raw if is_taken else words
