"""What would serve the goal if it could be seen, and which control is likely to show it."""

from collections.abc import Iterator
from functools import lru_cache

from testdriver.realize import lexicon
from testdriver.realize.brief import SURE, Slot
from testdriver.realize.control import Control
from testdriver.realize.fields import affinity
from testdriver.realize.scene import Proposal, Scene
from testdriver.realize.text import words
from testdriver.realize.trail import Reason, Step


def uncovers(scene: Scene, control: Control, remembered: list[Control]) -> bool:
    """Whether it is the tab, the toggle or the menu of something that is wanted."""
    wanted = [c for c in (*remembered, *_out_of_sight(scene)) if c.frame is control.frame]
    if control.opens:
        holds = any(control.opens in hidden.lineage for hidden in wanted)
        return holds and not any(control.opens in shown.lineage for shown in scene.view.usable)
    said = scene.aim.said_by(control)
    toggles = control.popup or control.expanded is False or lexicon.steers(said, "menu")
    toggles = toggles or any(hidden.anchor == control.name != "" for hidden in remembered)
    if not toggles or control.navigates or control.submits or control.role == "tab":
        return False
    return any(control.closeness(hidden) >= len(control.lineage) - 1 for hidden in wanted)


def ticks_that_unfold(scene: Scene, remembered: list[Control]) -> Iterator[Proposal]:
    """A field may now wait for the box right before it: "Assign to someone else"."""
    controls = [c for c in scene.view.controls if c.role != "text"]
    for field in (c for c in remembered if c.family in ("field", "select") and c.form):
        box = next((c for c in reversed(controls[: controls.index(field)]) if c.shown), None)
        is_its_box = box and box.checked is False and box.form == field.form and not box.column
        if box and is_its_box and box.family == "tick" and not scene.stance(box).dangerous:
            yield Proposal(Step("check", box, why=Reason.UNFOLDS), 0.3)


def has_a_field_out_of_sight(scene: Scene, slot: Slot) -> bool:
    return any(c.family != "press" and _takes(slot, c) for c in _out_of_sight(scene))


@lru_cache(maxsize=1)
def _out_of_sight(scene: Scene) -> list[Control]:
    unseen = (c for c in scene.view.controls if not c.shown and c.role != "text")
    return [c for c in unseen if _serves(scene, c) and not scene.is_anothers(c)]


def _serves(scene: Scene, control: Control) -> bool:
    if control.family != "press":
        return any(_takes(slot, control) for slot in scene.open_slots)
    stance = scene.stance(control)
    if control.navigates and control.in_navigation and not scene.memory.moves:
        label = set(words(control.name)) - lexicon.FILLER
        if label and label <= scene.aim.words - {scene.aim.verb} and control.href != scene.view.url:
            return True  # "Partners", for a goal about a partner
    complete = not scene.missing(control, scene.row_bindings(control))
    leads_on = stance.plain and not (scene.aim.takes_away or control.anchor)
    return stance.names_it and not stance.objection and (complete or leads_on)


def _takes(slot: Slot, field: Control) -> bool:
    offered = (field.name, *(option.label for option in field.options))
    return affinity(slot, field) >= SURE or any(slot.named_by(text) == 1 for text in offered)
