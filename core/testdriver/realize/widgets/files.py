"""A file's field, or the button that stands for it."""

from testdriver.realize.page.control import Control
from testdriver.realize.page.trail import Step
from testdriver.realize.widgets.fields import Want, giving
from testdriver.realize.words import lexicon


def offer(want: Want, control: Control) -> Step | None:
    is_a_button = control.family == "press" and not (control.submits or control.href)
    takes = control.role == "file" or (
        is_a_button and "upload" in lexicon.means("acts", control.name)
    )
    if want.slot.kind == "file" and takes:
        return giving(want.slot, "upload", control, want.slot.value)
    return None
