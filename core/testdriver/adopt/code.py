"""Calls and values as Python source. A text of the app's or the test's stays a text."""

import os
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path, PurePath
from typing import Any

from testdriver.adopt.transcript import Call, Chain, Event

_OF_THE_DRIVER = ("no_wait_after", "delay", "wait_until")
_ROLE_FIRST = ("get_by_role", "press", "get_by_test_id")  # their first argument is never data
_TELLING = 3  # a shorter value could be a part of any text


class NotWritable(Exception):
    """A value that no source can stand for."""


@dataclass
class Speller:
    """`names` are the variables at hand, by their values."""

    root: Path
    relative: Callable[[str], str]
    names: Mapping[str, str] = field(default_factory=dict)
    typed: Mapping[Event, str] = field(default_factory=dict)  # the variable that each move enters

    def lines(self, event: Event) -> list[str]:
        call, subject = event.call, self.chain(event.chain)
        if event.kind == "expect":
            if call.name.endswith("to_have_url") and isinstance((call.values or [0])[0], str):
                call = Call(call.name, (self.relative((call.values or ())[0]),), call.named)
            return [f"expect({subject}).{self.call(call)}"]
        answers = [
            f'page.once("dialog", lambda dialog: dialog.{self.call(answer)})'
            for answer in event.dialogs
        ]
        if event in self.typed:
            label = "label=" * (call.name == "select_option")
            return [*answers, f"{subject}.{call.name}({label}{self.typed[event]})"]
        if call.name == "set_input_files":
            given = (*(call.values or ()), call.named.get("files"))[0]
            call = Call(call.name, (_as_paths(given),))
        named = {name: value for name, value in call.named.items() if name != "timeout"}
        return [*answers, f"{subject}.{self.call(Call(call.name, call.values, named))}"]

    def chain(self, chain: Chain) -> str:
        return ".".join(["page", *map(self.call, chain.calls)])

    def call(self, call: Call) -> str:
        if call.values is None:
            return call.name
        given = [
            repr(value) if call.name in _ROLE_FIRST else self.value(value, call.name == "locator")
            for value in call.values[:1]
        ]
        given += map(self.value, call.values[1:])
        named = (pair for pair in call.named.items() if pair[0] not in _OF_THE_DRIVER)
        given += [f"{name}={self.value(value)}" for name, value in named if value is not None]
        return f"{call.name}({', '.join(given)})"

    def value(self, value: Any, is_selector: bool = False) -> str:
        if isinstance(value, str):
            return self._text(str(value), is_selector=is_selector)
        if isinstance(value, Chain):
            return self.chain(value)
        if isinstance(value, re.Pattern):
            flags = " | ".join(f"re.{flag.name}" for flag in re.RegexFlag(value.flags & ~re.U))
            return f"re.compile({', '.join(filter(None, [repr(value.pattern), flags]))})"
        if isinstance(value, PurePath):
            return f"HERE / {Path(os.path.relpath(value, self.root)).as_posix()!r}"
        if isinstance(value, list | tuple):
            return f"[{', '.join(map(self.value, value))}]"
        if isinstance(value, dict):
            return f"{{{', '.join(f'{k!r}: {self.value(v)}' for k, v in value.items())}}}"
        if value is None or type(value) in (bool, int, float, bytes):
            return repr(value)
        raise NotWritable(type(value).__name__)

    def _text(self, text: str, *, is_selector: bool) -> str:
        if text in self.names and not is_selector:
            return self.names[text]
        values = sorted((v for v in self.names if len(v) >= _TELLING), key=len, reverse=True)
        before, after = (r"(?<=['\"=])", r"(?=['\"]|$)") if is_selector else (r"(?<!\w)", r"(?!\w)")
        parts = re.split(f"{before}({'|'.join(map(re.escape, values)) or '(?!)'}){after}", text)
        if len(parts) == 1:
            return repr(text)
        parts[::2] = (part.replace("{", "{{").replace("}", "}}") for part in parts[::2])
        parts[1::2] = (f"{{{self.names[part]}}}" for part in parts[1::2])
        return f"f{''.join(parts)!r}"


def _as_paths(files: Any) -> Any:
    if isinstance(files, list | tuple):
        return [_as_paths(file) for file in files]
    return Path(files).resolve() if isinstance(files, str | Path) else files
