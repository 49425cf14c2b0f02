"""Names and goals, from the words on the page."""

import builtins
import keyword
import re
import unicodedata
from collections.abc import Container, Iterator, Mapping
from itertools import count
from typing import Any
from urllib.parse import urlsplit

from testdriver.adopt.planning import Step

_SAYS_NOTHING = re.compile(
    r"(?i)\W*(submit|ok(ay)?|yes.*|confirm|go|do it|apply|continue|next|save( changes)?|update)?\W*"
)
_LONGEST_GOAL = 6  # words


def identifier(words: str, otherwise: str, *, most: int = 5) -> str:
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", unicodedata.normalize("NFKC", words))
    name = "_".join(re.findall(r"[^\W_]+", spaced.lower())[:most])
    name = name if name.isidentifier() else f"{otherwise}_{name}".rstrip("_")
    return name if name.isidentifier() else otherwise


def free(name: str, taken: Container[str], *, shadowing: bool = False) -> str:
    choices = (name if number == 1 else f"{name}_{number}" for number in count(1))
    return next(
        each
        for each in choices
        if each not in taken
        and not keyword.iskeyword(each)
        and (shadowing or not hasattr(builtins, each))
    )


def deed(step: Step, arguments: Mapping[str, str]) -> str:
    """What the step does: its last button, or the one that led there if that is a mere "Save"."""
    moves = [move for move in step.moves if move.kind == "move"]
    pressed = [" ".join(m.control.label.split()) for m in moves if not m.control.type]
    if step.kind == "looks":
        if not (pressed and pressed[-1]):
            return f"{'Fill in' if moves else 'Look at'} {page_name(step.start)}"
        is_a_thing = pressed[-1] in arguments.values()
        return f"Open {pressed[-1]}" if is_a_thing else pressed[-1]
    if moves[-1].control.type in ("checkbox", "radio", "select-one"):
        verb = {"uncheck": "Uncheck", "select_option": "Set"}.get(moves[-1].call.name, "Check")
        return f"{verb} {moves[-1].control.label}"
    telling = [w for w in pressed if not _SAYS_NOTHING.fullmatch(w) and w not in arguments.values()]
    if telling:
        return " ".join(telling[-1].split()[:_LONGEST_GOAL])
    return f"{(pressed or ['Submit'])[-1] or 'Submit'} {page_name(moves[-1].url)}"


def goal(words: str, subjects: Mapping[str, str], typed: Mapping[str, str]) -> str:
    """`subjects` say which thing, and `typed` is what is entered. Both are name -> value."""
    text = re.sub(r"[{}]", "", words)
    for name, value in sorted({**subjects, **typed}.items(), key=lambda pair: -len(pair[1])):
        text = re.sub(rf"(?<![\w{{]){re.escape(value)}(?![\w}}])", f"{{{name}}}", text, count=1)
    left = [f"{{{name}}}" for name in subjects if f"{{{name}}}" not in text]
    link = "" if len(left) == 1 and " " not in text else " in" if typed else " for"
    text += f"{link} {', '.join(reversed(left))}" if left else ""
    given = [f"{name.replace('_', ' ')} {{{name}}}" for name in typed if f"{{{name}}}" not in text]
    listed = " and ".join(filter(None, [", ".join(given[:-1]), *given[-1:]]))
    return (text[:1].upper() + text[1:]) + (f" with {listed}" if given else "")


def page_name(url: str) -> str:
    words = [part for part in urlsplit(url).path.split("/") if re.fullmatch(r"[^\W\d]\D*", part)]
    return re.sub(r"[\W_]+", " ", words[-1]).strip() if words else "home"


def cells(value: Any, path: tuple[Any, ...] = ()) -> Iterator[tuple[tuple[Any, ...], Any]]:
    """Each value of a record, with the way to it."""
    if isinstance(value, dict | list):
        for key, item in value.items() if isinstance(value, dict) else enumerate(value):
            yield from cells(item, (*path, key))
    else:
        yield path, value


def name_in(record: Any, text: str) -> str:
    """What the record calls this text: "task" for a title in `todo_tasks`, else its column."""
    for path, value in cells(record):
        words = [key for key in path if isinstance(key, str) and re.fullmatch(r"[^\W\d]\w*", key)]
        if value == text and words:
            is_a_name = words[-1] in ("name", "title", "subject", "label") or len(words) == 1
            return words[0].rpartition("_")[2].removesuffix("s") if is_a_name else words[-1]
    return ""
