"""Finds the values of a record that are plainly credentials, by their column or their make."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Any, Literal

_Likelihood = Literal["always", "if random", "no"]
_ALWAYS = re.compile(
    r"(^|_)(pass(word|wd|phrase|code)?|pwd?|secret|(api|access|private|secret|signing|license)_?key"
    r"|(api|auth|access|refresh|reset|session|bearer)_?token|(totp|otp|mfa|2fa)(_seed|_key)?|pin"
    r"|(recovery|backup)_code|credential)s?(_(hash|digest|enc|encrypted|plain|value))?$"
    r"|(password|passwd)(hash|digest)$"
)
_IF_RANDOM = re.compile(
    r"(token|hash|hashed|digest|key|seed|salt|jwt|nonce|signature|cookie|session|session_data"
    r"|session_id|sid|authorization)e?s?$"
)
_BY_ITS_MAKE = re.compile(
    r"\$(2[abxy]?|argon2\w*|scrypt|pbkdf2[\w-]*|[156yPH])\$\S{12,}"
    r"|(pbkdf2|scrypt|argon2|bcrypt|md5|sha1)[\w:]*\$\S{12,}"
    r"|eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*"
    r"|-----BEGIN [A-Z ]*PRIVATE KEY-----.*",
    re.DOTALL,
)
_IS_A_SETTING = re.compile(r"(?i)|none|null|true|false|yes|no|on|off|(dis|en)abled|required|\W+")


def credentials_in(value: Any, likelihood: _Likelihood = "no") -> Iterator[str]:
    if isinstance(value, dict):
        # In a table of tokens, a column is a token only if it looks like one.
        inherited: _Likelihood = "no" if likelihood == "no" else "if random"
        for key, item in value.items():
            if inherited != "no" and looks_random(key):
                yield key
            own = _of_column(key)
            yield from credentials_in(item, inherited if own == "no" else own)
    elif isinstance(value, list):
        for item in value:
            yield from credentials_in(item, likelihood)
    elif isinstance(value, str):
        if likelihood == "always":
            if len(value) >= 4 and not _IS_A_SETTING.fullmatch(value):
                yield value
        elif (likelihood == "if random" and looks_random(value)) or _BY_ITS_MAKE.fullmatch(value):
            yield value
    elif likelihood == "always" and type(value) is int and value >= 1000:
        yield str(value)


def is_named_a_password(name: str) -> bool:
    return _of_column(name) == "always"


def looks_random(text: str) -> bool:
    """Not "PROJ-12", "sort_by_date" or a time."""
    if not re.fullmatch(r"(Bearer |Basic )?[\w+/=.$:~-]{12,}", text):
        return False
    if re.match(r"\d{4}-\d\d-\d\d", text):
        return False
    has_both = re.search(r"\d", text) and re.search(r"[A-Za-z]", text)
    return bool(has_both or re.search(r"[A-Za-z]{16}|\d{16}", text))


@lru_cache(maxsize=4096)
def _of_column(name: str) -> _Likelihood:
    spelled = re.sub(r"[\W_]+", "_", re.sub(r"(?<=[a-z])(?=[A-Z])", "_", name)).lower()
    if name == "$blob" or looks_random(name):
        return "no"
    return (
        "always" if _ALWAYS.search(spelled) else "if random" if _IF_RANDOM.search(spelled) else "no"
    )
