"""Comparing text as a person does: without regard to case or accents, and by whole words."""

import re
import unicodedata
from collections.abc import Iterable, Mapping
from enum import IntEnum
from functools import lru_cache

from rapidfuzz import fuzz

# "bob" is not in "bobby", "bob.smith" or "bob-2", but is in "bob@example.test" and "bob's".
# Nor is "45" in "07:45".
_BEFORE = r"(?<![^\W])(?<!\w[.\-@])(?!(?<=\d[:/])\d)"
_AFTER = r"(?![^\W])(?![.\-]\w)(?!(?<=\d)[:/]\d)"
_PLACEHOLDER = re.compile(r"\{\{|\}\}|\{([^{}]+)\}")
_NUMBERED = re.compile(
    r"(^\d{1,4}[.)]|#\d+|\b[a-z]{1,10}-\d+|\d\])\.?\s+$"
)  # "2. ", "#7 ", "[it-4] "
# React counts in base 36, so some of its ids have no digit.
_BY_A_LIBRARY = re.compile(r":[rR]\w+:|«|_[rR]_\w+_|^(radix|mui|mantine)-")
_UNSPACED = re.compile(r"[\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af]")


class Naming(IntEnum):
    """How well a page says that this is the thing which an argument names."""

    NEAR = 0  # "Plan B" for "Plan", or a choice that was only guessed
    APART = 1  # "Plan (old)"
    IN_ITS_ROW = 2  # to the letter, but not where a row says whose it is
    EXACT = 3


@lru_cache(maxsize=65536)
def fold(text: str) -> str:
    """Lower case, without accents, outer punctuation or doubled spaces."""
    letters = unicodedata.normalize("NFKD", text.casefold())
    bare = unicodedata.normalize("NFC", re.sub(r"[\u0300-\u036f]", "", letters))
    spaced = " ".join(bare.replace("’", "'").split())
    return spaced.strip(' :*.!"“”«»') or spaced


@lru_cache(maxsize=65536)
def words(text: str) -> tuple[str, ...]:
    """Stemmed words. `shareWith` and `share_with` are two each."""
    return tuple(map(_stem, whole_words(text)))


def whole_words(text: str) -> list[str]:
    apart = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", text)
    return re.findall(r"[^\W_]+", fold(apart).replace("'", ""))


def _stem(word: str) -> str:
    if word == "news":
        return word
    if word.endswith("ies") and len(word) > 6:
        return f"{word[:-3]}y"
    for ending in ("ing", "es", "s", "e"):
        if word.endswith(ending) and len(word) - len(ending) >= 3 and not word.endswith("ss"):
            return word.removesuffix(ending)
    return word


def is_unspaced(text: str) -> bool:
    return bool(_UNSPACED.search(text))


@lru_cache(maxsize=4096)
def _whole(value: str) -> re.Pattern[str]:
    edges = ("", "") if is_unspaced(value) else (_BEFORE, _AFTER)
    return re.compile(edges[0] + re.escape(value) + edges[1], re.IGNORECASE)


@lru_cache(maxsize=65536)
def fit(text: str, value: str) -> float:
    """How squarely `text` names `value`: 1 when it is nothing else, 0 when it does not."""
    text, value = fold(text), fold(value)
    if value and value not in text:
        value = ", ".join(reversed(value.rsplit(" ", 1)))  # "Stone, Bob" is "Bob Stone"
    if not value or value not in text:
        return 0
    if text == value:
        return 1
    return max((_apartness(text, found) for found in _whole(value).finditer(text)), default=0)


def _apartness(text: str, found: re.Match[str]) -> float:
    """More where punctuation sets it apart, as in "Bob Builder (bob)", or it begins an address."""
    before, after = text[: found.start()], text[found.end() :]
    opens = re.search(r"(^|[(<\[@|·•,:/—–]|\s-)\s*$", before)
    opens = opens or _NUMBERED.search(before)
    closes = re.match(r"\s*($|[)<>\](@|·•,:/—–]|-\s)", after)
    return 0.9 if (opens and closes) or after.startswith("@") else 0.7


def likeness(a: str, b: str) -> float:
    if not a or not b:
        return 0
    return max(fuzz.ratio(fold(a), fold(b)), fuzz.token_sort_ratio(fold(a), fold(b))) / 100


def overlap(a: Iterable[str], b: Iterable[str]) -> float:
    first, second = set(a), set(b)
    return 2 * len(first & second) / (len(first) + len(second)) if first and second else 0


def template(text: str, values: Mapping[str, str], *, exact: bool = False) -> str:
    """Put `{name}` where the text has an argument's value."""
    taken: list[tuple[int, int, str]] = []
    for name, value in sorted(values.items(), key=lambda pair: -len(pair[1])):
        for found in _whole(value).finditer(text) if value.strip() else ():
            free = all(found.end() <= start or end <= found.start() for start, end, _ in taken)
            if free and (not exact or found[0] == value):
                taken.append((found.start(), found.end(), name))
    pieces, position = [], 0
    for start, end, name in sorted(taken):
        pieces += [literal(text[position:start]), f"{{{name}}}"]
        position = end
    return "".join([*pieces, literal(text[position:])])


def literal(text: str) -> str:
    return text.replace("{", "{{").replace("}", "}}")


def render(pattern: str, values: Mapping[str, str]) -> str:
    return _PLACEHOLDER.sub(lambda m: values.get(m[1], m[0]) if m[1] else m[0][0], pattern)


def placeholders(pattern: str) -> list[str]:
    return [found[1] for found in _PLACEHOLDER.finditer(pattern) if found[1]]


def without_placeholders(pattern: str) -> str:
    return _PLACEHOLDER.sub(" ", pattern)


def is_generated(token: str) -> bool:
    """Ids such as `:r3:`, `ember412` or a hash are made anew by each build or each load."""
    hashed = re.search(r"\d|^:|^(css|sc|jss)-|[a-z][A-Z][a-z]?[A-Z]", token)
    return bool(hashed) or is_a_librarys(token)


def is_a_librarys(token: str) -> bool:
    return bool(_BY_A_LIBRARY.search(token))


def is_an_id(segment: str) -> bool:
    return bool(re.search(r"\d", segment)) and not re.fullmatch(r"v\d", segment)


def route(path: str, values: Mapping[str, str] | None = None) -> str:
    """A URL's path without what varies: arguments become `{name}`, and ids `*`."""
    segments = []
    for segment in path.split("/"):
        named = [
            name for name, value in (values or {}).items() if value and fold(value) == fold(segment)
        ]
        segments.append(
            f"{{{named[0]}}}" if named else "*" if is_an_id(segment) else literal(segment)
        )
    return "/".join(segments)


def steady(text: str) -> str:
    return re.sub(r"\d+", "#", text)


def without_its_number(text: str) -> str:
    """ "Plan", for "2. Plan", "#7 Plan" or "[IT-4] Plan"."""
    return re.sub(r"^(\d{1,4}[.)]|#\d+:?|\[?[A-Za-z]{1,10}-\d+[]:]?)\s+", "", text)


def is_date(value: str) -> bool:
    return bool(re.fullmatch(r"\d{4}-\d\d-\d\d", value))


def is_spelled_by(text: str, value: str) -> bool:
    """Whether `text` is that date in some pattern of numbers."""
    numbers = (sorted(map(int, re.findall(r"\d+", each))) for each in (text, value))
    return is_date(value) and next(numbers) == next(numbers)
