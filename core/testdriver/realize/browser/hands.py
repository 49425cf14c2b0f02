"""Does one thing to one control: by mouse and keyboard where that is sure, else by Playwright."""

import re
from contextlib import suppress
from typing import Any, cast
from weakref import WeakValueDictionary

from playwright.sync_api import ElementHandle, Error, Frame

from testdriver.evidence.surface import Op
from testdriver.realize.browser.calendars import NoCalendar, pick_date, press_by_mouse
from testdriver.realize.page.control import Control
from testdriver.realize.page.trail import PRESSING

_TYPED = ("text", "search", "email", "password", "tel")
_MILLISECONDS = 5000
_NAVIGATION_MILLISECONDS = 30_000


_frames: WeakValueDictionary[int, Frame] = WeakValueDictionary()


def number_of(frame: Frame) -> int:
    """What a `Control` holds in place of its frame."""
    _frames[id(frame)] = frame
    return id(frame)


def frame_of(control: Control) -> Frame:
    if frame := _frames.get(control.frame):
        return frame
    raise Error("the element is not attached")


def element_of(control: Control, finder: str = "element") -> ElementHandle | None:
    script = f"n => __testdriver.{finder}(n)"
    return frame_of(control).evaluate_handle(script, control.number).as_element()


def act(op: Op, control: Control, value: str, *, replaces: bool = False) -> None:
    if op in ("check", "uncheck") and control.checked is (op == "check"):
        return
    if op == "fill":
        _type(control, value)
    elif op == "select":
        _choose(control, int(value), adds=control.multiple and not replaces)
    elif (
        value
        or op in ("dblclick", "hover")
        or not press_by_mouse(frame_of(control), control.number)
    ):
        _through_playwright(op, control, value)


def drag(thing: ElementHandle, name: str) -> None:
    """In several steps, since libraries wait for the pointer to travel. See js/places.js."""
    script = "(thing, name) => __testdriver.placeNamed(thing, name)"
    place, frame = thing.evaluate_handle(script, name).as_element(), thing.owner_frame()
    if not (place and frame):
        raise Error(f'no one place is named "{name}"')
    mouse = frame.page.mouse
    thing.hover(timeout=_MILLISECONDS)
    start = _centre(thing)
    mouse.down()
    mouse.move(start[0] + 8, start[1] + 8, steps=2)
    place.evaluate("place => place.scrollIntoView({block: 'nearest', inline: 'nearest'})")
    end = _centre(place)
    mouse.move(*end, steps=4)
    frame.evaluate("() => __testdriver.rest(100, 300)")
    mouse.move(*end)
    mouse.up()


def _centre(element: ElementHandle) -> tuple[float, float]:
    if not (box := element.bounding_box()):
        raise Error("it went out of sight")
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def give_date(field: Control, date: str, *, picks: bool | None) -> bool:
    """Returns whether it was picked: where a field shows no pattern, its calendar knows it."""
    is_typed = picks is False or (picks is None and bool(field.date_pattern))
    if not (field.editable and is_typed) and (element := element_of(field)):
        try:
            pick_date(element, lambda: act("click", field, ""), date)
        except NoCalendar:
            if picks or not field.editable:
                raise
        else:
            return True
    _type(field, date)
    return False


def _type(control: Control, text: str) -> None:
    """The last character is a real key, since suggestions often wait for one."""
    is_masked = bool(re.fullmatch(r"\d+([./-])\d+\1\d+", text))  # a date's mask takes it whole
    frame, by_key = (
        frame_of(control),
        control.type in _TYPED and text[-1:].isalnum() and not is_masked,
    )
    start = text[:-1] if by_key else text
    plain = start and control.type in _TYPED and not frame.parent_frame
    if control.type in ("date", "time") and not re.fullmatch(r"\d{4}-\d\d-\d\d|\d\d:\d\d", text):
        frame.evaluate("n => __testdriver.takeKeys(n)", control.number)
        frame.page.keyboard.type(re.sub(r"\W", "", text))  # into its parts, as a person does
    elif (
        plain and not is_masked and frame.evaluate("n => __testdriver.takeKeys(n)", control.number)
    ):
        frame.page.keyboard.insert_text(start)
    else:
        _through_playwright("fill", control, start)
    if by_key:
        frame.page.keyboard.type(text[-1])
    with suppress(Error):  # the last key may have sent its form
        script = "([n, text]) => __testdriver.hasDropped(n, text)"
        if re.search(r"\d\d", text) and frame.evaluate(script, [control.number, text]):
            frame.page.keyboard.press("Delete")
            frame.page.keyboard.type(text)


def _choose(control: Control, index: int, *, adds: bool) -> None:
    kept = [i for i, option in enumerate(control.options) if option.selected and adds]
    chosen = True
    with suppress(Error):  # a choice may leave its page
        script = "([n, indexes]) => __testdriver.choose(n, indexes)"
        chosen = frame_of(control).evaluate(script, [control.number, [*kept, index]])
    if not chosen:
        raise Error("the element is not attached")


def _through_playwright(op: Op, control: Control, value: str) -> None:
    element = element_of(control, "faceToPress" if op in PRESSING else "element")
    if element is None:
        raise Error("the element is not attached")
    timeout = _MILLISECONDS
    if op == "dblclick":
        element.dblclick(timeout=timeout)
    elif op == "hover":
        element.hover(timeout=timeout)
    elif op == "drag":
        drag(element, value)
    elif op == "click" and value == "right":
        element.click(button="right", timeout=timeout)
    elif op == "click" and value:
        element.click(modifiers=cast(Any, value.split("+")), timeout=timeout)
    elif op in PRESSING:
        leaves = control.submits or control.href
        element.click(timeout=_NAVIGATION_MILLISECONDS if leaves else timeout)
    elif op == "fill":
        element.fill(value, timeout=timeout)
    elif op == "press":
        element.press(value, timeout=_NAVIGATION_MILLISECONDS)
    elif control.role == "file":
        element.set_input_files(value, timeout=timeout)
    else:
        with frame_of(control).page.expect_file_chooser(timeout=timeout) as chooser:
            element.click(timeout=timeout)
        chooser.value.set_files(value)
