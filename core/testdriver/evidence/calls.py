"""A Playwright call that a demo made, kept to be made again as it was written."""

import json
import re
from collections.abc import Callable, Sequence
from typing import Any

from testdriver.evidence.record import Record, digest

PATTERN = "$pattern"  # stands for a regular expression among the arguments
_QUOTED = r'("(?:[^"\\]|\\.)*")([is]?)'
_BY_TEXT = {
    "internal:text=": "get_by_text",
    "internal:label=": "get_by_label",
    "internal:attr=[placeholder=": "get_by_placeholder",
    "internal:attr=[alt=": "get_by_alt_text",
    "internal:attr=[title=": "get_by_title",
}


class Call(Record):
    """In its texts, `{name}` stands for the argument of that name."""

    method: str
    selector: str = ""  # empty for the page itself
    arguments: tuple[Any, ...] = ()
    options: dict[str, Any] = {}

    @property
    def is_a_claim(self) -> bool:
        return self.method.startswith(("to_", "not_to_"))

    def as_code(self, written: Callable[[str], str] = json.dumps) -> str:
        """`written` gives the code for a text."""

        def value(item: Any) -> str:
            if isinstance(item, dict) and PATTERN in item:
                flags = f", {re.RegexFlag(item['flags'])!r}" if item["flags"] else ""
                return f"re.compile({written(item[PATTERN])}{flags})"
            if isinstance(item, list | tuple):
                return f"[{', '.join(map(value, item))}]"
            return written(item) if isinstance(item, str) else repr(item)

        subject = "page" + _chain(self.selector, written)
        given = [*map(value, self.arguments), *(f"{k}={value(v)}" for k, v in self.options.items())]
        subject = f"expect({subject})" if self.is_a_claim else subject
        return f"{subject}.{self.method}({', '.join(given)})"


def key_of(calls: Sequence[Call]) -> str:
    return digest([call.model_dump(mode="json") for call in calls]) if calls else ""


def _chain(selector: str, written: Callable[[str], str]) -> str:
    """Where a link has no plain spelling, the selector is given whole."""
    links = [_link(part, written) for part in selector.split(" >> ") if part]
    return "".join(links) if all(links) else f".locator({written(selector)})"


def _link(part: str, written: Callable[[str], str]) -> str:
    """One link of Playwright's selector, as a person would write it."""

    def text(found: re.Match[str], at: int) -> str:
        return written(_unquoted(found[at])) + ", exact=True" * (found[at + 1] == "s")

    if found := re.fullmatch(rf"internal:role=(\w+)(?:\[name={_QUOTED}\])?", part):
        return f'.get_by_role("{found[1]}"{f", name={text(found, 2)}" if found[2] else ""})'
    if found := re.fullmatch(rf"internal:testid=\[data-testid={_QUOTED}\]", part):
        return f".get_by_test_id({written(_unquoted(found[1]))})"
    if found := re.fullmatch(rf"internal:has-text={_QUOTED}", part):
        return f".filter(has_text={text(found, 1)})"
    for prefix, method in _BY_TEXT.items():
        if found := re.fullmatch(rf"{re.escape(prefix)}{_QUOTED}\]?", part):
            return f".{method}({text(found, 1)})"
    if found := re.fullmatch(r"nth=(-?\d+)", part):
        return f".nth({found[1]})"
    is_plain = "internal:" not in part and part.count('"') % 2 == 0
    return f".locator({written(part)})" if is_plain else ""


def _unquoted(text: str) -> str:
    return str(json.loads(text, strict=False))
