"""The claims behind `actor.sees` and `actor.does_not_see`. Fingerprints know them by name."""

import re
import unicodedata
from typing import Any

from testdriver.errors import CannotFail
from testdriver.intent.state import State

_UNSPACED = re.compile(r"[\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff]")
_SHOWN_OF_A_PAGE = 300


def sees(state: State, who: str, text: object, on: str | None = None) -> bool:
    page = _page(state, who, on)
    if not find(str(text), page["text"]):
        begins = " ".join(page["text"].split())[:_SHOWN_OF_A_PAGE].rpartition(" ")[0]
        raise AssertionError(
            f'{who} does not see "{text}" on {page["path"]}, which shows: {begins} …'
        )
    return True


def does_not_see(state: State, who: str, text: object, on: str | None = None) -> bool:
    page = _page(state, who, on)
    if find(str(text), page["text"]):
        line = next((each for each in page["text"].splitlines() if find(str(text), each)), text)
        raise AssertionError(f'{who} sees "{line}" on {page["path"]}')
    if page["doubt"]:
        raise CannotFail(page["doubt"])
    return True


def look_name(who: str, on: object) -> str:
    return f"{who} on {on}" if on else who


def find(text: str, page: str) -> bool:
    """By whole words, in any case: "bob" is not in "bobby", nor "5" in "5.50"."""
    wanted, shown = (
        " ".join(unicodedata.normalize("NFKC", each).casefold().replace("’", "'").split())
        for each in (text, page)
    )
    before, after = (
        "" if _UNSPACED.match(edge) or not edge.isalnum() else of_digit if edge.isdigit() else usual
        for edge, usual, of_digit in (
            (wanted[:1], r"(?<![^\W_])", r"(?<![^\W_])(?<!\d[.,])"),
            (wanted[-1:], r"(?![^\W_])", r"(?![^\W_])(?![.,]\d)"),
        )
    )
    # A label and its value may stand in two elements, with or without a space between them.
    pattern = " ?".join(map(re.escape, re.findall(r"\w+|[^\w ]", wanted)))
    pattern = re.sub(r"(?<=\w) \?(?=\w)", " ", pattern)
    return bool(re.search(before + pattern + after, shown))


def _page(state: State, who: str, on: str | None) -> Any:
    page = state._looks.get(look_name(who, on))
    if page is None:
        raise CannotFail("no page was read for it; give sees() and does_not_see() to .then()")
    if page["problem"]:
        raise CannotFail(page["problem"])
    return page
