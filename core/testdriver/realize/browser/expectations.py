"""A demo's `expect()` calls, and its moves after the last write: heard once, then made again.

They are never adapted, so they are kept as Playwright's own selectors. Playwright has no hook for
them: its classes are wrapped for as long as a demo runs.
"""

import ast
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from functools import partial
from typing import Any

from playwright.sync_api import (
    Error,
    Keyboard,
    Locator,
    Page,
    expect,
)

from testdriver.evidence.calls import PATTERN, Call
from testdriver.realize.browser.sightings import Heard
from testdriver.realize.browser.tab import LOOK, Tab
from testdriver.realize.browser.traffic import nothing
from testdriver.realize.errors import Stuck
from testdriver.realize.text import render, template

_OF_CONTROLS = (
    "click dblclick fill clear press press_sequentially type check uncheck set_checked "
    "select_option hover focus tap"
)
_OF_PAGES = "goto reload go_back go_forward wait_for_url wait_for_timeout"
_WAIT_MILLISECONDS = 5000
_TELLING = 3  # a shorter argument could be any part of a selector


@contextmanager
def hearing(
    values: Mapping[str, str], heard: list[Heard], moves: Callable[[Call], int]
) -> Iterator[None]:
    """`moves` is told of each call before it is made, and says how many have been recorded."""
    from unittest.mock import patch  # slow to load, and only a recording needs it

    given = {name: value for name, value in values.items() if len(value) >= _TELLING}

    def hear(method: str, on: object, do: Callable[..., Any], /, *listed: Any, **named: Any) -> Any:
        call = Call(
            method=method,
            selector=template(_selector_of(on), given, exact=True),
            arguments=tuple(_kept(each, given) for each in listed),
            options={name: _kept(each, given) for name, each in named.items()},
        )
        heard.append(this := Heard(call, moves(call)))
        try:
            return do(*listed, **named)
        except (AssertionError, Error) as error:
            this.failure = _cause(error)
            raise

    def acting(method: str, original: Callable[..., Any]) -> Callable[..., Any]:
        return lambda on, /, *a, **k: hear(method, on, partial(original, on), *a, **k)

    def expecting(_: object, actual: Any, message: str | None = None) -> Any:
        assertions = plain_expect(expect, actual, message)
        if isinstance(actual, Locator | Page):
            for name in (name for name in dir(assertions) if name.startswith(("to_", "not_to_"))):
                setattr(assertions, name, partial(hear, name, actual, getattr(assertions, name)))
        return assertions

    plain_expect = type(expect).__call__
    acts: list[tuple[type, str]] = [(k, n) for k in (Locator, Page) for n in _OF_CONTROLS.split()]
    acts += [(Page, name) for name in _OF_PAGES.split()] + [(Keyboard, "press"), (Keyboard, "type")]
    with ExitStack() as wrapping:
        for name in {"__call__", "soft"} & vars(type(expect)).keys():
            wrapping.enter_context(patch.object(type(expect), name, expecting))
        for kind, name in (act for act in acts if hasattr(*act)):
            method = "keyboard." * (kind is Keyboard) + name
            wrapping.enter_context(patch.object(kind, name, acting(method, getattr(kind, name))))
        yield


def awaited(tab: Tab, waits: Sequence[Call], values: Mapping[str, str]) -> tuple[Call, ...]:
    """Those that came true. One that does not is of an older design, and the walk goes on."""
    return tuple(wait for wait in waits if not _failure_of(tab, wait, values))


def made_again(tab: Tab, calls: Sequence[Call], values: Mapping[str, str]) -> dict[str, str]:
    """Each claim with its failure, up to the first that has one. Writes are held meanwhile."""
    permit, tab.traffic.permit = tab.traffic.permit, nothing
    failures: list[str] = []
    try:
        while len(failures) < len(calls) and not any(failures):
            failures.append(_failure_of(tab, calls[len(failures)], values))
        tab.settle(LOOK)
    finally:
        tab.traffic.permit = permit
    return outcomes(calls, failures, values)


def outcomes(
    calls: Sequence[Call], failures: Sequence[str], values: Mapping[str, str]
) -> dict[str, str]:
    return {
        call.as_code(lambda text: f'"{render(text, values)}"'): failure
        for call, failure in zip(calls, failures, strict=False)
        if call.is_a_claim or failure
    }


def _failure_of(tab: Tab, call: Call, values: Mapping[str, str]) -> str:
    subject: Any = tab.page.locator(render(call.selector, values)) if call.selector else tab.page
    subject = expect(subject) if call.is_a_claim else subject
    for name in call.method.split("."):
        subject = getattr(subject, name)
    options = {name: _live(each, values) for name, each in call.options.items()}
    if call.selector and not call.is_a_claim:
        options.setdefault("timeout", _WAIT_MILLISECONDS)
    try:
        subject(*(_live(each, values) for each in call.arguments), **options)
    except (AssertionError, Error) as error:
        tab.require_browser()
        return _cause(error)
    return ""


def _selector_of(subject: object) -> str:
    """A locator shows its selector only in its `repr`."""
    if not isinstance(subject, Locator):
        return ""
    frame, _, selector = repr(subject).removesuffix(">").partition("> selector=")
    if not frame.endswith(repr(subject.page.main_frame).removesuffix(">")):
        raise Stuck("it acts on a Frame object, which no later run has. Use page.frame_locator()")
    return str(ast.literal_eval(selector))


def _kept(value: Any, given: Mapping[str, str]) -> Any:
    if isinstance(value, re.Pattern):
        return {PATTERN: template(value.pattern, {}), "flags": int(value.flags & ~re.UNICODE)}
    if isinstance(value, list | tuple):
        return [_kept(item, given) for item in value]
    if value is None or isinstance(value, int | float | dict):
        return value
    return template(str(value), given, exact=True)


def _live(value: Any, values: Mapping[str, str]) -> Any:
    if isinstance(value, dict) and PATTERN in value:
        return re.compile(render(value[PATTERN], {}), value["flags"])
    if isinstance(value, list | tuple):
        return [_live(item, values) for item in value]
    return render(value, values) if isinstance(value, str) else value


def _cause(error: Exception) -> str:
    """Without Playwright's log, which counts its tries."""
    text = re.split(r"Call log:|Aria snapshot:", str(error))[0]
    return " ".join(text.split()) or "it did not hold"
