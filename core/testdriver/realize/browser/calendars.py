"""Picks a date in the calendar that a field opens.

That is one move, however many months are turned: a calendar opens on today, which moves.
"""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

from playwright.sync_api import ElementHandle, Error, Frame

_MOST_TURNS = 240
_TOWARDS = "date => __testdriver.towardsDate(...date)"


class NoCalendar(Error):
    """None opened, or it could not be read. The date may yet be typed."""


def pick_date(field: ElementHandle, open_it: Callable[[], object], date: str) -> None:
    frame = field.owner_frame()
    assert frame
    wanted = [int(part) for part in date.split("-")]
    if not field.evaluate("field => __testdriver.noteCalendars(field)"):
        open_it()
    turn = _at_rest(frame, wanted)
    for _ in range(_MOST_TURNS):
        if turn is None or turn["away"] is None:
            raise NoCalendar("its calendar cannot be read" if turn else "it opens no calendar")
        if turn.get("barred"):
            raise Error(f"its calendar does not offer {date}")
        if turn["away"] == 0:
            _press(frame, turn["number"])
            return _shut(frame, field, wanted)
        turn = _turn(frame, turn, wanted)
    raise NoCalendar(f"{date} is over {_MOST_TURNS} turns away in its calendar")


def _shut(frame: Frame, field: ElementHandle, wanted: list[int]) -> None:
    """Not by Escape, which would shut a dialog around it too."""
    if _at_rest(frame, wanted) is None:
        return
    if field.evaluate("field => __testdriver.awaitsAnotherDay(field)"):
        return
    if button := frame.evaluate("() => __testdriver.calendarButton()"):
        _press(frame, button)
    elif field.evaluate("field => field.localName === 'input'"):
        field.press("Tab")
    else:
        with suppress(Error):  # the calendar may lie over its own button
            field.click(timeout=500)


def _turn(frame: Frame, turn: dict[str, Any], wanted: list[int]) -> dict[str, Any] | None:
    if "option" in turn:
        frame.evaluate("([n, i]) => __testdriver.choose(n, [i])", [turn["number"], turn["option"]])
    else:
        _press(frame, turn["number"])
    then: dict[str, Any] | None = frame.evaluate(_TOWARDS, wanted)
    # Sliding months are waited for only near the end, or where nothing seems to have happened.
    if not then or then["away"] in (None, turn["away"]) or abs(then["away"]) < 3:
        then = _at_rest(frame, wanted)
    if then and then["away"] == turn["away"]:
        raise Error("its calendar does not turn to another month")
    return then


def _at_rest(frame: Frame, wanted: list[int]) -> dict[str, Any] | None:
    frame.evaluate("() => __testdriver.rest(600, 1500)")
    turn: dict[str, Any] | None = frame.evaluate(_TOWARDS, wanted)
    return turn


def press_by_mouse(frame: Frame, number: int) -> bool:
    """Quicker than Playwright's click. Returns whether that element was hit; no other can be."""
    point = not frame.parent_frame and frame.evaluate("n => __testdriver.aim(n)", number)
    if not point:
        return False
    with suppress(Error):  # a press may close its page, or leave it
        frame.page.mouse.click(*point)
        return not frame.evaluate("() => window.__testdriver?.hasMissed()")
    return True


def _press(frame: Frame, number: int) -> None:
    if not press_by_mouse(frame, number):
        element = frame.evaluate_handle("n => __testdriver.element(n)", number).as_element()
        assert element
        element.click(timeout=2000)
