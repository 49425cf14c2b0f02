"""Whether a field still holds what was entered in it."""

from testdriver.evidence.redaction import HIDDEN
from testdriver.realize.page.control import Control
from testdriver.realize.page.trail import Step, Taken
from testdriver.realize.text import fold


def was_not_kept(taken: Taken) -> bool:
    step = taken.step
    now = step.control and taken.after.again(step.control)
    if now and step.op == "fill" and (now.role, now.state) == ("textbox", "invisible"):
        return not (taken.sent or _grew(taken))  # what was typed cannot be seen
    if not now or taken.sent or not now.shown or now.state == "covered":  # it may ask first
        return False
    chosen = [option.label for option in now.options if option.selected]
    still_offered = step.value in [option.label for option in now.options]
    reverted = {
        "select": still_offered and step.value not in chosen and not _grew(taken),
        "check": now.checked is False,
        "uncheck": now.checked is True,
        "fill": not taken.picked and _was_cut(step, now) and not _grew(taken),
    }
    return bool(reverted.get(step.op))


def _was_cut(step: Step, field: Control) -> bool:
    """A field may format what it is given, but not drop or ignore it."""
    typed = step.value
    if field.type in ("password", "date", "time") or HIDDEN in field.value or len(typed) > 200:
        return bool(typed) and not field.value
    kept, given = ("".join(filter(str.isalnum, fold(text))) for text in (field.value, typed))
    ignored = step.control is not None and step.control.value == field.value and given not in kept
    return ignored or (kept != given and given.startswith(kept))


def _grew(taken: Taken) -> bool:
    """A picker that empties itself into a list of chips has kept the choice."""
    return bool(taken.after.fresh_since(taken.before) or taken.after.texts_since(taken.before))
