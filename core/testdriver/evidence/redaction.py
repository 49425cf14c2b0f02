"""What is secret, and how it is taken out of text (rule 14).

`scrub` is for messages and for what the realizer reads: every secret becomes `<secret>`.
`conceal` is for evidence that is compared: each secret becomes a mark of its own, so two different
values never become equal, and `revealer` turns a baseline's marks back into this run's values.
"""

import hashlib
import re
from collections.abc import Callable, Iterable, Mapping
from functools import lru_cache
from typing import Any

from testdriver.evidence.secret_forms import as_number, forms_of

HIDDEN = "<secret>"
_MARK = re.compile(r"<secret>\[[^\[\]]+\]")
_SHORTEST = 4  # anything shorter would match all over ordinary text
_WORD_SIZED = 10  # up to this length a secret may be part of an innocent word
_GUESSABLE = 20
_BEGINNING = 24  # of a long secret, which a field or a page may cut short
_MOST_SOUGHT = 200  # further credentials are found only as whole values or between quotes


class _Registry:
    def __init__(self) -> None:
        self.declared: set[str] = set()
        self.typed: set[str] = set()
        self.public: set[str] = set()
        self.tokens: list[set[str]] = [set(), set()]  # of the last run, and of this one
        self.credentials: list[dict[str, None]] = [{}, {}]
        self.names: Mapping[str, str] = {}

    def add(self, kept: set[str], value: str) -> None:
        if value.strip() and value not in kept:
            kept.add(value)
            _finder.cache_clear()


_known = _Registry()


def keep_secret(value: str) -> None:
    _known.add(_known.declared, value)


def keep_typed(value: str) -> None:
    """A password that was not declared. It is hidden alike, but the intent still covers it."""
    _known.add(_known.typed, value)


def keep_token(value: str) -> None:
    """For a session's own secrets, which would otherwise pile up over many runs."""
    _known.add(_known.tokens[-1], value)


def keep_credentials(values: Iterable[str]) -> None:
    """Those of the record. Only evidence hides them: the realizer may need one to find its row."""
    kept = _known.credentials[-1]
    if fresh := [value for value in values if value not in kept]:
        kept.update(dict.fromkeys(fresh))
        _finder.cache_clear()


def forget_old_tokens() -> None:
    _known.tokens[:] = [_known.tokens[-1], set()]
    _known.credentials[:] = [_known.credentials[-1], {}]
    _finder.cache_clear()


def declare_public(value: str) -> None:
    """A password that is also a user's name cannot be hidden, and trying would garble the state."""
    _known.add(_known.public, value)


def name_secrets(names: Mapping[str, str]) -> None:
    """Value -> what it is to the scenario. A name lets a baseline outlast a change of password."""
    _known.names = {value: re.sub(r"[\[\]]", "", name) for value, name in names.items()}
    _finder.cache_clear()


def is_secret(value: str) -> bool:
    return len(value) >= _SHORTEST and value in _known.declared


def scrub(text: str) -> str:
    return _finder(False).replace(text, lambda _: HIDDEN)


def conceal(value: Any) -> Any:
    """A copy of a text or a JSON value, with a mark for each secret and credential."""
    finder = _finder(True)
    return rewritten(value, finder.marked)


def revealer(seen: Any = None) -> Callable[[Any], Any]:
    """What undoes `conceal`, for the secrets that are known or that stand whole in `seen`."""
    finder, table = _finder(True), dict[str, Any]()
    sources: list[Iterable[Any]] = [finder.named, finder.exact, finder.forms, _texts_in(seen)]

    def meant(mark: str) -> Any:
        while mark not in table and sources:  # hashing is put off for as long as it can be
            for each in sources.pop(0):
                table.setdefault(finder.mark_of(each), each)
        return table.get(mark, mark)

    def restore(item: Any) -> Any:
        if not isinstance(item, str) or HIDDEN not in item:
            return item
        if _MARK.fullmatch(item):
            return meant(item)
        return _MARK.sub(lambda found: str(meant(found[0])), item)

    return lambda value: rewritten(value, restore)


def rewritten(value: Any, change: Callable[[Any], Any]) -> Any:
    """A JSON value with `change` applied to each key and each leaf."""
    if isinstance(value, str):
        return change(value)
    if isinstance(value, list | tuple):
        items = [rewritten(item, change) for item in value]
        return tuple(items) if isinstance(value, tuple) else items
    if not isinstance(value, dict):
        return change(value)
    result: dict[str, Any] = {}
    for key, item in value.items():
        name = str(change(key))
        while name in result:  # two keys that are scrubbed alike must stay two entries
            name += "'"
        result[name] = rewritten(item, change)
    return result


class _Finder:
    def __init__(self, with_credentials: bool) -> None:
        secrets = (_known.declared | _known.typed) - _known.public
        stored = {**_known.credentials[0], **_known.credentials[1]} if with_credentials else {}
        credentials = [value for value in stored if value not in _known.public]
        sought = [*sorted(secrets), *sorted(set.union(*_known.tokens) - _known.public)]
        sought += credentials[:_MOST_SOUGHT]
        self.named: dict[Any, str] = {}
        for secret, name in _known.names.items():
            if secret in secrets:
                forms: dict[Any, str] = {**_forms(secret), as_number(secret): "as a number"}
                for form, how in forms.items():
                    self.named.setdefault(form, ", ".join(filter(None, (name, how))))
        self.named.pop(None, None)
        self.forms = {
            form
            for secret in sought
            if len(secret) >= _SHORTEST
            for form in _forms(secret)
            if len(form) >= _SHORTEST and form not in _known.public
        }
        numbers = (as_number(secret) for secret in (*secrets, *credentials))
        self.exact: set[Any] = {*secrets, *credentials, *(n for n in numbers if n and n > 99)}
        self._has_more = len(credentials) > _MOST_SOUGHT
        self._long = {s[:_BEGINNING]: s for s in secrets if len(s.split()[0]) > _BEGINNING + 8}
        choices = [_as_pattern(form) for form in sorted(self.forms, key=lambda f: (-len(f), f))]
        choices += map(re.escape, self._long)
        self._pattern = re.compile("|".join([_MARK.pattern, re.escape(HIDDEN), *choices]))

    def replace(self, text: str, by: Callable[[str], str]) -> str:
        pieces, position = [], 0
        while found := self._pattern.search(text, position):
            part = found[0]
            if part in self._long and part not in self.forms:
                from rapidfuzz.distance import Prefix  # a verifier starts without it

                whole = self._long[part]
                part = whole[: Prefix.similarity(whole, text[found.start() :])]
            pieces += [text[position : found.start()], part if HIDDEN in part else by(part)]
            position = found.start() + len(part)
        return "".join([*pieces, text[position:]]) if pieces else text

    def marked(self, item: Any) -> Any:
        if type(item) in (str, int, float) and item in self.exact:
            return self.mark_of(item)
        if not isinstance(item, str):
            return item
        if self._has_more:
            item = re.sub(r"[^\s\"',]{8,}", lambda word: self._if_whole(word[0]), item)
        return self.replace(item, self.mark_of)

    def mark_of(self, secret: Any) -> str:
        return f"{HIDDEN}[{self.named.get(secret) or _digest(secret)}]"

    def _if_whole(self, word: str) -> str:
        return self.mark_of(word) if word in self.exact else word


@lru_cache(maxsize=2)
def _finder(with_credentials: bool) -> _Finder:
    return _Finder(with_credentials)


_forms = lru_cache(maxsize=1024)(forms_of)


def _as_pattern(form: str) -> str:
    if len(form) <= _WORD_SIZED and (form.isalpha() or form.isdigit()):
        return rf"(?<![^\W_]){re.escape(form)}(?![^\W_])"
    return re.escape(form)


@lru_cache(maxsize=4096, typed=True)
def _digest(secret: Any) -> str:
    """Short, and slow to make for what could be guessed: it is committed with the baseline."""
    raw = ascii(secret).encode()
    rounds = 5_000 if len(raw) < _GUESSABLE else 1
    return hashlib.pbkdf2_hmac("sha256", raw, b"testdriver", rounds).hex()[:12]


def _texts_in(value: Any) -> Iterable[str]:
    """Those that may have been a session's token in another run."""
    if isinstance(value, str) and len(value) >= 16:
        yield value
    elif isinstance(value, dict | list | tuple):
        for item in (*value, *value.values()) if isinstance(value, dict) else value:
            yield from _texts_in(item)
