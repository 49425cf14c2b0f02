"""Icons that say what they are only under the pointer."""

from testdriver.realize import lexicon
from testdriver.realize.control import Control
from testdriver.realize.fingerprints import row_slots
from testdriver.realize.tab import LOOK
from testdriver.realize.walk import Walk

_MOST_TOOLTIPS = 6


def read_tooltips(walk: Walk) -> bool:
    """Rest the pointer on each icon that says nothing, in the arguments' rows or in none."""
    view, tips = walk.view, walk.tab.tooltips
    mute = [c for c in view.usable if _is_mute(c) or c.tipped]
    most = max((len(row_slots(c, walk.brief)) for c in mute), default=0)
    mute = [c for c in mute if len(row_slots(c, walk.brief)) == most and (most or not c.anchor)]
    mute = [c for c in mute[:_MOST_TOOLTIPS] if not c.tipped and c.key not in tips]
    for icon in mute:
        before, tips[icon.key] = walk.view, ""
        if walk.tab.hover(icon):
            shown = walk.look(LOOK)
            walk.tab.page.mouse.move(0, 0)  # or its tooltip could be taken for the next one's
            said = shown.texts_since(before)
            opened = any(c.role != "text" and not c.tipped for c in shown.fresh_since(before))
            tips[icon.key] = "" if opened or len(said) > 60 else said
            walk.look(LOOK)
    return any(tips.get(icon.key) for icon in mute)


def _is_mute(control: Control) -> bool:
    speaks = control.name or any(lexicon.means(t, control.hint) for t in ("acts", "steering"))
    return control.role == "button" and not (speaks or control.popup or control.in_navigation)
