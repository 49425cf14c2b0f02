"""Secrets are scrubbed by value, in every form that an app commonly gives them back in."""

import base64
import html
import json
import re
from typing import Any
from urllib.parse import quote, quote_plus

HIDDEN = "<secret>"
_SHORTEST = 4  # anything shorter would match all over ordinary text
_WORD_SIZED = 10  # up to this length a secret may be part of an innocent word

_secrets: set[str] = set()
_public: set[str] = set()
_tokens: list[set[str]] = [set(), set()]  # of the last run, and of this one
_pattern: re.Pattern[str] | None = None


def keep_secret(value: str) -> None:
    global _pattern
    if len(value) >= _SHORTEST and value not in _secrets:
        _secrets.add(value)
        _pattern = None


def keep_token(value: str) -> None:
    """For a session's own secrets, which would otherwise pile up over many runs."""
    global _pattern
    if len(value) >= _SHORTEST and value not in _tokens[-1]:
        _tokens[-1].add(value)
        _pattern = None


def forget_old_tokens() -> None:
    _tokens[:] = [_tokens[-1], set()]


def declare_public(value: str) -> None:
    """A password that is also a user's name cannot be hidden, and trying would garble the state."""
    global _pattern
    if value not in _public:
        _public.add(value)
        _pattern = None


def is_secret(value: str) -> bool:
    return value in _secrets


def scrub(text: str) -> str:
    global _pattern
    pattern = _pattern = _pattern or _compile()
    return pattern.sub(HIDDEN, text)


def scrub_json(value: Any) -> Any:
    if isinstance(value, str):
        return scrub(value)
    if isinstance(value, list | tuple):
        return [scrub_json(item) for item in value]
    if not isinstance(value, dict):
        return value
    scrubbed: dict[str, Any] = {}
    for key, item in value.items():
        name = scrub(key)
        while name in scrubbed:  # two secret keys must stay two entries
            name += "'"
        scrubbed[name] = scrub_json(item)
    return scrubbed


def _compile() -> re.Pattern[str]:
    forms = {form for secret in _secrets.union(*_tokens) - _public for form in _forms(secret)}
    choices = [
        rf"(?<![^\W_]){re.escape(form)}(?![^\W_])"
        if len(form) <= _WORD_SIZED and form.isalpha()
        else re.escape(form)
        for form in sorted(forms, key=lambda form: (-len(form), form))
    ]
    return re.compile("|".join(choices) or "(?!)")


def _forms(secret: str) -> set[str]:
    raw = secret.encode(errors="replace")
    forms = {secret, quote(raw), quote(raw, safe=""), quote_plus(raw), html.escape(secret)}
    forms |= {json.dumps(secret)[1:-1], json.dumps(secret, ensure_ascii=False)[1:-1]}
    forms |= {repr(form)[1:-1] for form in forms}  # as a failed claim shows its values
    for encode in (base64.b64encode, base64.urlsafe_b64encode):
        forms.add(encode(raw).decode())
        # Inside a longer text, such as "user:password", base64 has three alignments.
        for shift, mixed in enumerate((0, 2, 3)):
            whole = (len(raw) + shift) * 8 // 6
            middle = encode(bytes(shift) + raw).decode()[mixed:whole]
            if len(middle) >= 8:
                forms.add(middle)
    return forms
