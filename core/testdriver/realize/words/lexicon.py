"""The meanings of words, from lexicon.toml."""

import re
import tomllib
from dataclasses import dataclass
from functools import cache, lru_cache
from importlib.resources import files
from itertools import pairwise, product
from typing import Any, Literal

from testdriver.realize.text import fold, is_unspaced, whole_words, words

Table = Literal["acts", "dates", "states", "steering", "topics", "values"]
_LONGEST_PHRASE = 4
_BRINGING_ABOUT = ("make", "mark", "mark as", "set", "set to", "set as")
_BEFORE_A_VERB = ("and", "to", "yes", "then", "confirm", "complete", "really")
_EXPLANATION = re.compile(r"\s[-–—(]|\b(?:but|not|cannot|can't|without|no)\b", re.IGNORECASE)
_MARKS = {
    "×": "close", "✕": "close", "✖": "close", "✗": "close", "x": "close", "⋯": "more", "⋮": "more",
    "…": "more", "...": "more", "•••": "more", "☰": "menu", "▾": "more", "▼": "more", "+": "plus",
    "−": "minus", "-": "minus", "🗑": "trash", "🗑️": "trash", "✎": "pencil", "✏️": "pencil",
    "⚙": "gear", "⚙️": "gear", "›": "next", "»": "next", ">": "next", "→": "next", "✓": "ok",
}  # fmt: skip
FILLER = frozenset(
    words(
        "a an the to for from with of on in at as by and or this that these it its my your their "
        "his her them him is be can may now please s selected row here up him der die das den mit "
        "für le la les l de du des avec el los las con del il di"
    )
)


@dataclass(frozen=True)
class Reading:
    phrases: tuple[frozenset[str], ...]  # the meanings of each known phrase, in order
    rest: tuple[str, ...]  # the words that were not understood


@cache
def _data() -> dict[str, Any]:
    return tomllib.loads((files(__package__) / "lexicon.toml").read_text(encoding="utf-8"))


@cache
def _phrases(table: Table) -> dict[tuple[str, ...], frozenset[str]]:
    found: dict[tuple[str, ...], frozenset[str]] = {}
    for meaning in _data()[table]:
        for phrase in spellings(table, meaning):
            found[words(phrase)] = found.get(words(phrase), frozenset()) | {meaning}
    for state in _data()["states"] if table == "acts" else ():
        for lead, phrase in product(_BRINGING_ABOUT, spellings("states", state)):
            found.setdefault(words(f"{lead} {phrase}"), frozenset({state}))
    return found


@cache
def spellings(table: Table, meaning: str) -> tuple[str, ...]:
    return tuple(phrase.strip() for phrase in _data()[table][meaning].split(","))


@lru_cache(maxsize=65536)
def read(table: Table, text: str) -> Reading:
    phrases = _phrases(table)
    text = _MARKS.get(text.strip().lower(), text)
    tokens = words(text)
    nouns = _nouns(text) if table == "acts" else ()
    found: list[frozenset[str]] = []
    rest: list[str] = []
    position = 0
    while position < len(tokens):
        for length in range(min(_LONGEST_PHRASE, len(tokens) - position), 0, -1):
            meanings = phrases.get(tokens[position : position + length])
            if meanings and position not in nouns:
                found.append(meanings)
                break
        else:
            token = tokens[position]
            inside = [p for p in phrases if p[0] in token] if is_unspaced(token) else []
            if inside := [phrase for phrase in inside if is_unspaced(phrase[0])]:
                found.append(phrases[max(inside, key=lambda p: (len(p[0]), token.rfind(p[0])))])
            else:
                rest.append(token)
        position += length
    if table == "acts" and any(phrase & {"delete", "archive"} for phrase in found):
        found = [phrase for phrase in found if phrase != {"move"}]  # "Move to trash" moves nothing
    return Reading(tuple(found), tuple(rest))


def _nouns(text: str) -> set[int]:
    """ "Posts" are things, where "Post" may be an act. So is the leave in "Book leave"."""
    spelled = whole_words(text)
    plural = {at for at, w in enumerate(spelled) if w.endswith("s") and w not in _words_of_acts()}
    return plural | {
        at
        for at, (before, word) in enumerate(pairwise(spelled), 1)
        if word in _data()["nouns"] and before not in _BEFORE_A_VERB
    }


@cache
def _words_of_acts() -> frozenset[str]:
    return frozenset(whole_words(" ".join(_data()["acts"].values())))


@lru_cache(maxsize=65536)
def means(table: Table, text: str) -> frozenset[str]:
    return frozenset().union(*read(table, text).phrases)


def may_mean(text: str) -> frozenset[str]:
    """Its acts, and those that its nouns would be at the start of a label."""
    nouns = (word for word in whole_words(text) if word in _data()["nouns"])
    return means("acts", text).union(*(means("acts", noun) for noun in nouns))


def unknown_words(text: str, *tables: Table) -> set[str]:
    return set(words(text)).intersection(*(read(table, text).rest for table in tables)) - FILLER


def steers(text: str, *meanings: str) -> bool:
    return not means("steering", text).isdisjoint(meanings)


def may_rename(word: str) -> bool:
    """ "Old Plan" and "Copy of Plan" are other things than "Plan". "Share Plan" is not."""
    meanings = means("acts", word) | means("steering", word)
    return bool(meanings) and meanings <= set(_data()["renaming"])


def gist(text: str) -> str:
    """A label without the explanation that follows it."""
    return _EXPLANATION.split(text)[0] or text


def value_family(text: str) -> str | None:
    """ "read" for "Can view". A label with several takes the strongest: "View & edit" writes."""
    found = means("values", gist(text))
    return next((family for family in reversed(_data()["values"]) if family in found), None)


def is_close_mark(text: str) -> bool:
    return _MARKS.get(fold(text)) == "close"


def opposites(acts: frozenset[str]) -> frozenset[str]:
    pairs = _data()["opposites"]
    return frozenset(b for pair in pairs for a, b in (pair, pair[::-1]) if a in acts) - acts


def kindred(acts: frozenset[str]) -> frozenset[str]:
    return frozenset(act for kin in _data()["kindred"] if acts & set(kin) for act in kin) - acts


def properties() -> frozenset[str]:
    return frozenset(_data()["properties"])


def is_destructive(acts: frozenset[str]) -> bool:
    return not acts.isdisjoint(_data()["destructive"])


def is_done_by_links(text: str) -> bool:
    return not means("acts", text).isdisjoint(_data()["done_by_links"])


def is_mark(text: str) -> bool:
    return text.strip().lower() in _MARKS


def receivers(acts: frozenset[str]) -> frozenset[str]:
    return frozenset(words(" ".join(_data()["receivers"].get(act, "") for act in acts)))


@cache
def _contraries() -> frozenset[tuple[str, ...]]:
    pairs = [words(pair) for pair in _data()["contraries"].split(",")]
    return frozenset((*pairs, *(pair[::-1] for pair in pairs)))


def is_contrary(text: str, to: str) -> bool:
    """ "Check out" is to "Check in", and "Mark unpaid" to "Mark as paid"."""
    new, old = words(text), words(to)
    changed = set(product(set(new) - set(old), set(old) - set(new)))
    # Further on in another phrase, a word may be a noun: "Call off booking" books nothing.
    in_its_place = changed if new[:1] == old[:1] else changed & set(zip(new, old, strict=False))
    denies = "not" in set(new) - set(old) and set() < set(new) - {"not"} - FILLER <= set(old)
    return denies or bool(in_its_place & _contraries()) or any(_negate(*two) for two in changed)


def _negate(one: str, other: str) -> bool:
    """As "unpaid" and "paid", or "auschecken" and "einchecken"."""
    prefixes = (pair.split("/") for pair in _data()["contrary_prefixes"])
    return any(
        a.startswith(first) and b == second + a[len(first) :] and len(a) > len(first) + 2
        for (first, second), (a, b) in product(prefixes, ((one, other), (other, one)))
    )
