"""The forms in which a browser or an app commonly gives a secret back."""

import base64
import html
import json
import re
import unicodedata
from collections.abc import Iterator
from urllib.parse import quote, quote_plus

_TELLING = 8  # a part this long gives some of the secret away, and is no innocent word


def forms_of(secret: str) -> dict[str, str]:
    """Each form, with its name. The secret itself has none."""
    found: dict[str, str] = {}
    for spelling, text in _spellings(secret):
        found.setdefault(text, spelling)
    for text, spelling in list(found.items()):
        for encoding, form in _encodings(text):
            found.setdefault(form, ", ".join(filter(None, (spelling, encoding))))
    return found


def as_number(secret: str) -> int | float | None:
    """What a numeric column makes of it: "007" is 7 there."""
    if not re.fullmatch(r"\s*[+-]?\d{1,40}(\.\d+)?\s*", secret, re.ASCII):
        return None
    return float(secret) if "." in secret else int(secret)


def _spellings(secret: str) -> Iterator[tuple[str, str]]:
    lines = secret.strip().splitlines()
    yield "", secret
    yield "trimmed", secret.strip()
    for name, joint in (("LF", "\n"), ("CRLF", "\r\n")):
        yield name, re.sub(r"\r\n?|\n", joint, secret)
        yield f"{name}, trimmed", joint.join(lines)
    yield "on one line", " ".join(secret.split())
    yield "without line ends", "".join(lines)
    yield "without spaces", "".join(secret.split())
    for form in ("NFC", "NFD"):
        yield form, unicodedata.normalize(form, secret)
    if (number := as_number(secret)) is not None:
        yield "digits", str(number)
    if len(secret) >= _TELLING and not secret.isalpha():
        yield "lower case", secret.lower()
        yield "upper case", secret.upper()
    for position, line in enumerate(lines, 1):
        if len(line.strip()) >= _TELLING and not line.startswith("-----"):
            yield f"line {position}", line.strip()


def _encodings(text: str) -> Iterator[tuple[str, str]]:
    raw, escaped = text.encode(errors="replace"), html.escape(text)
    plain = {
        "URL": quote(raw, safe=""),
        "URL path": quote(raw),
        "form": quote_plus(raw),
        "HTML": escaped,
        "HTML, numeric": escaped.replace("&quot;", "&#34;").replace("&#x27;", "&#39;"),
        "JSON": json.dumps(text)[1:-1],
        "JSON, UTF-8": json.dumps(text, ensure_ascii=False)[1:-1],
    }
    yield from plain.items()
    for name, form in {"": text, **plain}.items():  # as a failed claim shows its values
        yield f"{name} quoted".strip(), repr(form)[1:-1]
        yield f"{name} quoted twice".strip(), repr(f"{form}'\"")[1:-4]
    for name, encode in (("base64", base64.b64encode), ("base64url", base64.urlsafe_b64encode)):
        yield name, encode(raw).decode()
        # Inside a longer text, such as "user:password", base64 has three alignments.
        for shift, mixed in enumerate((0, 2, 3)):
            whole = (len(raw) + shift) * 8 // 6
            middle = encode(bytes(shift) + raw).decode()[mixed:whole]
            if len(middle) >= _TELLING:
                yield f"{name} at {shift}", middle
