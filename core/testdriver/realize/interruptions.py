"""The controls that would put away a banner, a tour or a notice."""

from collections.abc import Collection

from testdriver.realize import lexicon
from testdriver.realize.control import Control
from testdriver.realize.view import View


def ways_out(view: View, layer: int | None, tried: Collection[str]) -> list[Control]:
    """The politest first. Without a `layer`, those of the dialog on top."""
    inside = [c for c in view.usable if (layer in c.lineage if layer else c.dialog)]
    if not (inside or layer) and view.is_shut:
        inside = view.usable  # as a tour's bubble, beside its mask
    optional = any(lexicon.steers(c.name, "skip") for c in inside if c.family == "press")
    if any(c.editable for c in inside) and not (layer or optional):
        return []
    polite = sorted(filter(_dismisses, inside), key=lambda c: not _closes(c))
    on_top = [c for c in inside if c.dialog or (layer and view.is_shut)]
    return polite or _only_way_out(on_top, tried)


def _only_way_out(inside: list[Control], tried: Collection[str]) -> list[Control]:
    """The one button of a notice, whatever it says, unless that is something to do."""
    buttons = [c for c in inside if c.role == "button"]
    untried = len(buttons) == 1 and str(buttons[0]) not in tried
    return buttons if untried and lexicon.means("acts", buttons[0].name) <= {"start"} else []


def _closes(control: Control) -> bool:
    return lexicon.steers(control.name or control.hint, "cancel")


def _dismisses(control: Control) -> bool:
    said = control.name or control.hint
    acts = lexicon.means("acts", said) - {"approve", "reject", "grant"}
    if lexicon.steers(said, "skip"):
        acts -= {"message", "edit"}  # "Remind me later", "Update later"
    polite = lexicon.steers(said, "dismiss") or lexicon.is_close_mark(said)
    return control.family == "press" and polite and not acts
