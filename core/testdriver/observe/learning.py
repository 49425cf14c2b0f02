"""Learns what is noise in the state from a run and its replay (rule 13)."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from rapidfuzz.distance import Levenshtein, Postfix, Prefix

from testdriver.evidence.blobs import MARK
from testdriver.evidence.noise import Distance, Noise
from testdriver.evidence.record import digest
from testdriver.evidence.state import Footprint
from testdriver.intent.normalize import UUID
from testdriver.observe.comparable import IGNORED, WORD, Comparables, Reading
from testdriver.observe.footprint import footprint
from testdriver.observe.hidden import Hidden, Place, just_stamped
from testdriver.observe.moments import DAY, WRITTEN, Moment, Window, moment_of, moments_in

_Spot = tuple[str, bool]  # a place, and whether it is the keys there
_Seen = dict[str, int]  # text -> the step at which it was first seen
_ALPHABETS = (r"\d", "[0-9a-f]", r"[\w-]", r"\S")


@dataclass(frozen=True)
class _Run:
    readings: Sequence[Reading]
    texts: dict[_Spot, _Seen]


def learn(
    first: Sequence[Reading],
    second: Sequence[Reading],
    masks: Sequence[str],
    known: Sequence[Noise],
    arguments: Collection[str],
) -> tuple[Noise, ...]:
    """`known` is what has been left out already. What stays unexplained goes to a person."""
    values = [list(map(Comparables(masks, known).of, readings)) for readings in (first, second)]
    shared = set(_keys(values[0])) & set(_keys(values[1]))
    one, other = (
        _Run(readings, _gather(each, shared))
        for readings, each in zip((first, second), values, strict=True)
    )
    given = {moment.text[:10] for text in arguments for moment in moments_in(text)}
    at_start = _times_at_start(one) & _times_at_start(other)
    rules = list(known)
    for spot in sorted(one.texts.keys() & other.texts.keys()):
        old, new = one.texts[spot], other.texts[spot]
        if old.keys() != new.keys():
            rules += _uuids(spot, old, new)
            rules += _tokens(spot, old, new)
        if old.keys() != new.keys() or any(old.values()):
            rules += _times(spot, one, other, at_start, given)
    rules += _restless(values[0], values[1], [each.window for each in first], shared)
    return tuple(dict.fromkeys(rules))


def _times_at_start(run: _Run) -> set[str]:
    texts = (text for seen in run.texts.values() for text, step in seen.items() if not step)
    return {written for text in texts for written in WRITTEN.findall(text)}


def restless_in(idle: Footprint) -> Iterator[Noise]:
    """The masked values among what changed though nobody acted."""
    for place in _hidden_among(idle):
        yield Noise(place=".".join(_general(key) for key in place), kind="restless")


def _restless(
    first: list[Any], second: list[Any], windows: list[Window], shared: set[str]
) -> Iterator[Noise]:
    """Masked values that a step changed in one of the runs only."""
    for step in range(1, len(first)):
        changed = (_hidden_among(footprint(run[step - 1], run[step])) for run in (first, second))
        old, new, excused = (
            {".".join(_general(key, shared) for key in place) for place in places}
            for places in (*changed, just_stamped(first[step], windows[step]))
        )
        yield from (Noise(place=place, kind="restless") for place in sorted((old ^ new) - excused))


def _hidden_among(changes: Footprint) -> Iterator[Place]:
    return (change.path for change in changes if change.before == change.after == IGNORED)


def _general(key: str | int, shared: Collection[str] | None = None) -> str:
    name = str(key)
    is_random = UUID.search(name) if shared is None else name not in shared
    return "*" if is_random or name.isdigit() or re.search(r"[.*]", name) else name


def _keys(value: Any) -> Iterator[str]:
    if isinstance(value, dict):
        yield from value
    if isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _keys(item)


def _gather(values: list[Any], shared: set[str]) -> dict[_Spot, _Seen]:
    found: dict[_Spot, _Seen] = defaultdict(dict)

    def walk(value: Any, place: str, step: int) -> None:
        if isinstance(value, dict) and MARK not in value:  # a file's hash is no random token
            for key, item in value.items():
                found[place, True].setdefault(key, step)
                walk(item, f"{place}.{_general(key, shared)}".lstrip("."), step)
        elif isinstance(value, list):
            for item in value:
                walk(item, f"{place}.*", step)
        elif not isinstance(value, Hidden | dict | bool) and value is not None:
            if isinstance(value, str) or abs(value) >= 10**9:  # a smaller number is an amount
                found[place, False].setdefault(str(value), step)

    for step, value in enumerate(values):
        walk(value, "", step)
    return found


def _parts(finder: re.Pattern[str], seen: _Seen) -> _Seen:
    parts: _Seen = {}
    for text, step in seen.items():
        for part in finder.findall(text):
            parts.setdefault(part, step)
    return parts


def _rule(spot: _Spot, fresh: _Seen, steady: _Seen, **fields: Any) -> Noise:
    from_start = 0 in fresh.values()
    kept = sorted(digest(text) for text, step in steady.items() if step or from_start)
    return Noise(place=spot[0], keys=spot[1], from_start=from_start, steady=tuple(kept), **fields)


def _split(old: _Seen, new: _Seen) -> tuple[_Seen, _Seen]:
    """What only the first has, and what both have."""
    return {t: s for t, s in old.items() if t not in new}, {
        t: s for t, s in old.items() if t in new
    }


def _uuids(spot: _Spot, old: _Seen, new: _Seen) -> Iterator[Noise]:
    fresh, steady = _split(_parts(UUID, old), _parts(UUID, new))
    if fresh:
        yield _rule(spot, fresh, steady, kind="uuid")


def _tokens(spot: _Spot, old: _Seen, new: _Seen) -> Iterator[Noise]:
    ours, theirs = (
        _parts(WORD, {WRITTEN.sub(" ", UUID.sub(" ", text)): step for text, step in seen.items()})
        for seen in (old, new)
    )
    (fresh, steady), twins = _split(ours, theirs), _split(theirs, ours)[0]
    patterns: list[str] = []
    for word, step in fresh.items():
        if not any(re.fullmatch(pattern, word) for pattern in patterns):
            alike = [twin for twin, at in twins.items() if at == step]
            kin = [each for each, at in fresh.items() if at == step]
            patterns += filter(None, [_shape(word, alike, kin)])
    for pattern in patterns:
        own, kept = (
            {text: step for text, step in seen.items() if re.fullmatch(pattern, text)}
            for seen in (fresh, steady)
        )
        yield _rule(spot, own, kept, kind="token", pattern=pattern)


def _shape(word: str, twins: list[str], kin: list[str]) -> str:
    """A pattern whose one group is the random part, if `word` and its twin have such a part."""

    def frame(other: str) -> tuple[str, str]:
        begins = word[: Prefix.similarity(word, other)]
        ends = word[len(word) - Postfix.similarity(word[len(begins) :], other[len(begins) :]) :]
        before = re.match(r"(.{2,}[\W_])?", begins)
        after = re.search(r"([\W_].{2,})?$", ends)
        return before[0] if before else "", after[0] if after else ""

    if not twins:
        return ""
    twin = max(twins, key=lambda t: (sum(map(len, frame(t))), -abs(len(t) - len(word))))
    before, after = frame(twin)
    cores = [text[len(before) : len(text) - len(after)] for text in (word, twin)]
    if not _are_random(*cores):
        return ""
    framed = (t for t in (*twins, *kin) if t.startswith(before) and t.endswith(after))
    lengths = {len(text) - len(before) - len(after) for text in framed}
    close = [n for n in lengths if abs(n - len(cores[0])) <= len(cores[0]) // 4]
    # Two short samples may lack a character that the next one has.
    sure = _ALPHABETS if len(cores[0]) >= 16 else (_ALPHABETS[0], *_ALPHABETS[2:])
    alphabet = next(each for each in sure if re.fullmatch(f"{each}+", "".join(cores)))
    if alphabet == r"[\w-]" and len(cores[0]) >= 16 and not re.search("[-_]", "".join(cores)):
        alphabet = r"\S"
    size = str(len(cores[0])) if len(close) == 1 else f"{min(close) * 3 // 4},{max(close) * 2}"
    return f"{re.escape(before)}({alphabet}{{{size}}}){re.escape(after)}"


def _are_random(one: str, other: str) -> bool:
    """Not a counter, an amount, a name or a word."""
    both = one + other
    if (
        min(len(one), len(other)) < 6
        or "@" in both
        or (re.fullmatch(r"[\d.:/-]*\D[\d.:/-]*", one) and not re.search("[a-zA-Z]", both))
    ):
        return False
    is_mixed = bool(re.search(r"\d", both) and re.search("[a-zA-Z]", both))
    if is_mixed and len(one) == len(other) >= 20:
        return True  # also one that begins with the time, and so differs in little
    if Levenshtein.normalized_distance(one, other) < 0.5:
        return False
    is_scrambled = (
        len(re.findall("[a-z][A-Z]", both)) >= 3 or len(re.findall(r"\d[a-zA-Z]", both)) >= 2
    )
    is_code = re.fullmatch(r"\d+|[a-z]{24,}|[A-Z]{24,}", both) and len(one) == len(other)
    return is_scrambled or bool(is_code) or (is_mixed and len(one) == len(other) >= 8)


def _times(
    spot: _Spot, one: _Run, other: _Run, at_start: set[str], given: set[str]
) -> Iterator[Noise]:
    old, new = (_parts(WRITTEN, run.texts[spot]) for run in (one, other))
    moving: _Seen = {}
    distances: list[Distance] = []
    for text, step in old.items():
        moment = moment_of(text)
        if moment is None or text in at_start or (text in new and text[:10] in given):
            continue
        window = one.readings[step].window
        if text in new:
            distance = _if_it_moves(moment, window)
        else:
            twins = [m for t, at in new.items() if at == step and (m := moment_of(t))]
            distance = _shared(moment, window, twins, other.readings[step].window)
        if distance:
            moving[text] = step
            distances.append(distance)
    if moving:
        steady = {text: step for text, step in old.items() if text in new and text not in moving}
        yield _rule(spot, moving, steady, kind="time", distances=tuple(dict.fromkeys(distances)))


def _shared(moment: Moment, window: Window, twins: list[Moment], theirs: Window) -> Distance | None:
    """The distance at which a time that differs lies in both runs."""
    coarse = all(each.seconds % 60 == 0 for each in (moment, *twins))
    precision = moment.precision if moment.precision == DAY else 60 if coarse else 1
    distance = moment.distance(window, precision)
    return distance if any(twin.is_at(distance, theirs) for twin in twins) else None


def _if_it_moves(moment: Moment, window: Window) -> Distance | None:
    """Both runs had it, so it is fixed, or too coarse to have moved yet."""
    if moment.text[4:5] != "-":
        return None
    by_minute = moment.precision != DAY and moment.seconds % 60 == 0
    is_a_stamp = by_minute and moment.is_about_now(window, 60)
    if is_a_stamp and moment.seconds % 900 == 0:  # "tomorrow at 9" may lie a round way off too
        is_a_stamp = moment.distance(window, 60).seconds % DAY == 0
    distance = moment.distance(window, 60 if is_a_stamp else DAY)
    is_now = distance.seconds == 0 and not distance.time_of_day
    return distance if is_now else distance.model_copy(update={"or_exactly": moment.text})
