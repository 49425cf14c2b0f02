"""A one-time code that is asked for in a row of boxes, one for each digit."""

from collections.abc import Sequence

from playwright.sync_api import Error, Locator, Page

from testdriver.realize.browser.hands import frame_of
from testdriver.realize.page.control import Control

_FEWEST = 4
_IS_A_BOX = """(field) => field?.localName === "input"
  && ["text", "tel", "number", "password"].includes(field.type)
  && (field.maxLength === 1 || field.getBoundingClientRect().width < 90)"""
_AMONG_CONTROLS = f"(numbers) => numbers.map((n) => ({_IS_A_BOX})(__testdriver.element(n)))"
_AMONG_ELEMENTS = f"(fields) => fields.map({_IS_A_BOX})"


def boxes_among(fields: Sequence[Control], digits: int) -> list[Control]:
    """None, unless there is exactly one for each digit."""
    fields = [field for field in fields if field.frame == fields[-1].frame]
    if len(fields) < max(digits, _FEWEST):
        return []
    found = frame_of(fields[-1]).evaluate(_AMONG_CONTROLS, [field.number for field in fields])
    boxes = [field for field, is_box in zip(fields, found, strict=True) if is_box]
    return boxes if len(boxes) == digits else []


def enter_code(page: Page, field: Locator | None, code: str) -> None:
    """For plain Playwright code. `field` is the only field or the last box, if it has a name."""
    fields = page.locator("input:visible")
    if field:
        field.wait_for()
        fields = field.locator("xpath=ancestor::body").locator("input:visible")
    else:
        fields.nth(len(code) - 1).wait_for()
    places = [place for place, is_box in enumerate(fields.evaluate_all(_AMONG_ELEMENTS)) if is_box]
    if len(places) == len(code):
        for place, digit in zip(places, code, strict=True):
            fields.nth(place).press(digit)
    elif field:
        field.fill(code)
    else:
        raise Error("the boxes for the one-time code are gone")
