"""Presses with the real mouse, which is quicker than Playwright's click where the aim is sure."""

from contextlib import suppress

from playwright.sync_api import Error, Frame


def press_by_mouse(frame: Frame, number: int) -> bool:
    """Returns whether the element of that number was hit. Nothing else gets the press."""
    point = not frame.parent_frame and frame.evaluate("n => __testdriver.aim(n)", number)
    if not point:
        return False
    with suppress(Error):  # a press may close its page, or leave it
        frame.page.mouse.click(*point)
        return not frame.evaluate("() => window.__testdriver?.hasMissed()")
    return True
