"""The control that is new in the very place of one whose name has gone."""

from testdriver.evidence.surface import Move, Target
from testdriver.realize import lexicon
from testdriver.realize.control import Control
from testdriver.realize.fingerprints import href_of
from testdriver.realize.hands import PRESSING
from testdriver.realize.memory import enters
from testdriver.realize.reenacting import as_step
from testdriver.realize.scene import Scene
from testdriver.realize.strangers import gained_a_neighbour, strangers_to
from testdriver.realize.targets import Match, could_be, is_reversed
from testdriver.realize.text import fold, placeholders, render, without_placeholders
from testdriver.realize.trail import Step
from testdriver.realize.view import View


def recall_by_place(scene: Scene, index: int, *, shown: bool = True) -> tuple[Step, Match] | None:
    move = scene.memory.moves[index]
    heir = move.target and _heir(scene, move, move.target, shown)
    return (
        as_step(scene.memory, index, Match(heir, 0, exact=False, by_place=True)) if heir else None
    )


def must_work(move: Move, heir: Control, view: View) -> bool:
    """Rule 3 holds for a reworded command too. A form's button may wait for something new."""
    if move.op != "click" or enters(move) or move.inert or not move.target:
        return False
    was, now = (lexicon.means("acts", name) for name in (move.target.name, heir.name))
    is_idle = heir.submits or heir.dialog or heir.current or heir.expanded or heir.role == "text"
    says_nothing = not (now or lexicon.means("steering", heir.name))
    has_new_neighbours = bool(move.target.row) and gained_a_neighbour(move.target, heir, view)
    return not is_idle and bool(was & now or (says_nothing and not has_new_neighbours))


def _heir(scene: Scene, move: Move, target: Target, shown: bool) -> Control | None:
    view, name = scene.view, fold(render(target.name, scene.brief.values))
    if name and any(control.label == name for control in view.controls):
        return None
    is_chosen = enters(move) and move.op in PRESSING
    if is_chosen and target.name[1:-1] in placeholders(target.name):
        target = target.model_copy(update={"name": without_placeholders(target.name).strip()})
    known = strangers_to(target, view)
    alike = [
        control
        for control in view.controls
        if control.shape == target.shape and control.role in (target.role, "clickable")
        if control.shown == shown and bool(control.dialog) == target.in_dialog
        if control.state != "covered" and not scene.is_anothers(control)
        if could_be(control, target, view, scene.brief)
    ]
    new = [c for c in alike if not (known.includes(c) or known.by_name(c))]
    if is_chosen and (move.op == "click" or move.binds) and len(new) < len(alike):
        return None  # a value is translated along with the others, or it is gone
    if target.href and any(href_of(c, scene.brief) == target.href for c in view.controls):
        new = [c for c in new if href_of(c, scene.brief) == target.href]  # it has only moved
    there = new if len(new) == 1 else [c for c in new if view.position_of(c) == target.position]
    if len(there) != 1 or _is_of_another_sort(there[0], target):
        return None
    return there[0]


def _is_of_another_sort(control: Control, target: Target) -> bool:
    now_a_menu = lexicon.steers(control.name, "menu") and bool(lexicon.means("acts", target.name))
    return now_a_menu or is_reversed(target, control)
