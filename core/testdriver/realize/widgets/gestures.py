"""Ways on that have no button: dragging a card, a row's own menu, and a command palette."""

import re
from collections.abc import Callable, Collection, Iterator, Mapping

from testdriver.realize.page.control import Control
from testdriver.realize.page.trail import Binding, Step
from testdriver.realize.page.view import View
from testdriver.realize.words.brief import Slot

_PALETTE = re.compile(r"(?i)(?:\bctrl|\bstrg|\bcmd|⌘)\s*[+-]?\s*(shift\s*[+-]?\s*)?([kp])\b")
Rows = Callable[[Control], Mapping[str, Binding]]


def drags(view: View, slots: Collection[Slot], binds: Rows) -> Iterator[Step]:
    """An argument's card, onto the place that another argument names."""
    for card in (c for c in view.usable if c.drags):
        own = {slot.name: binds(card)[slot.name] for slot in slots if slot.name in binds(card)}
        for slot in (slot for slot in slots if own and slot.name not in own):
            if place := next((text for text in view.texts if slot.named_by(text) == 1), ""):
                yield Step("drag", card, place, {**own, slot.name: Binding("input")}, arms=True)


def menus(view: View, binds: Rows) -> Iterator[Step]:
    """A right-click on an argument's row, where that has no commands."""
    named = [c for c in view.usable if binds(c) and not c.in_menu]
    if all(c.role in ("text", "clickable", "link", "treeitem") for c in named):
        yield from (Step("click", c, "right", binds(c)) for c in named[-1:])


def palette(view: View) -> Iterator[Step]:
    said = " ".join((*view.texts, *(control.placeholder for control in view.usable)))
    if not view.is_shut and (keys := _PALETTE.search(said)):
        yield Step("press", None, f"ControlOrMeta+{'Shift+' * bool(keys[1])}{keys[2].lower()}")
