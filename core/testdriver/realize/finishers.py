"""Why a press would finish the action: how surely, for what reason, and what it may send."""

from testdriver.realize import lexicon
from testdriver.realize.control import Control
from testdriver.realize.fields import selects_a_row
from testdriver.realize.scene import Scene
from testdriver.realize.text import words
from testdriver.realize.traffic import Permit, everything
from testdriver.realize.trail import Reason


def as_finisher(
    scene: Scene, control: Control, own: bool, in_row: bool
) -> tuple[float, str, Permit] | None:
    stance, aim = scene.stance(control), scene.aim
    confirming = scene.progress.armed and scene.confirms(control)
    entered = bool(scene.progress.inputs)
    elsewhere = bool(scene.entered) and not own and not confirming and not in_row
    has_its_own = any(field.form and scene.view.has_submit(field) for field in scene.entered)
    if elsewhere and (control.form or control.href or has_its_own or not stance.plain):
        return None  # it would leave what was entered behind
    if entered and control.navigates and control.in_navigation:
        return None
    beside = all(not control.anchor_differs(field) for field in scene.entered)
    if (
        scene.entered
        and not control.submits
        and not confirming
        and (control.navigates or not (beside or in_row or stance.commits))
    ):
        return None  # a link away from the form, or a button of some other field
    if scene.aim.acts == {"edit"} and not entered and _only_opens_or_saves(scene, control):
        return None
    if stance.names_it and not stance.spare and not (stance.commits and stance.advances):
        said = (
            scene.progress.armed
            and entered
            and not (own or confirming or in_row or control in scene.fresh)
        )
        return 0.65 if said else 0.9 + 0.05 * (own or confirming), Reason.NAMES_THE_GOAL, everything
    if refines(scene, control):
        return 0.85, "it names the level", everything
    # Someone may be taken off the list in a dialog that is called "Share".
    told = scene.progress.armed and any(f.section == control.section for f in scene.entered)
    if aim.objects_to(control.section, scene.memory.writer_name) and not (
        in_row or confirming or told
    ):
        return None
    ready = confirming or (entered and (scene.progress.armed or not aim.takes_away))
    if ready and stance.commits and not stance.spare and not control.in_navigation:
        return 0.75, "it confirms" if confirming else "it saves the form", everything
    turns_pages = not confirming and any(map(selects_a_row, scene.entered))
    if ready and stance.advances and (own or confirming) and not turns_pages:
        return 0.6, Reason.GOES_ON, everything
    if ready and (own or confirming) and _stands_alone(scene, control, confirming):
        old = scene.memory.old_write
        # "Invite" is the only way to send its own form, which may be for something else.
        says_another_act = lexicon.means("acts", control.name) and not stance.names_it
        permit = old.is_like if old.is_known and says_another_act else everything
        return 0.55, "it is the only way to send the form", permit
    # Words that we do not know prove nothing either way: then the request has to be the old one.
    unknown = stance.names_it or (stance.spare and not lexicon.means("steering", control.name))
    wordless = not aim.has_words(control) and not lexicon.steers(aim.said_by(control), "menu")
    stands_in = scene.memory.stands_in(scene.view, control)
    placed = own or in_row or control in scene.fresh or stands_in
    placed = placed or (stance.names_it and not entered and scene.is_on_its_page)
    only_sends = own and control.submits and bool(scene.memory.moves)
    if (unknown or wordless or only_sends) and placed and not control.navigates:
        score = (0.5 if stance.names_it else 0.4) + 0.2 * stands_in
        if own and scene.memory.moves and control.role == "button":
            score = min(0.74, score + 0.15 + 0.15 * stance.commits)
        if scene.memory.moves:
            old = scene.memory.old_write
            is_the_way = stance.names_it and own and offered_with(scene) == {control}
            return score, Reason.AS_BEFORE, old.is_akin_to if is_the_way else old.is_like
        if not stance.names_it and control.role != "option":
            return score, "its request names the goal", lambda sent: aim.is_named_by(sent.ending)
    return None


def offered_with(scene: Scene, *, the_question: bool = False) -> set[Control]:
    """The ways on from what was entered, or from the question that has just been asked."""
    if the_question:
        offered = [c for c in scene.fresh if c.role == "button"]
    else:
        offered = [c for field in scene.entered for c in scene.buttons_of(field)]
    offered = [c for c in offered if c.submits] or offered
    return {c for c in offered if not lexicon.steers(c.name, "cancel")}


def _only_opens_or_saves(scene: Scene, control: Control) -> bool:
    """ "Edit" leads to a form, and that form is not to be saved as it stands."""
    has_fields = any(c.form == control.form != 0 and c.editable for c in scene.view.usable)
    opens = control.navigates or "edit" in words(scene.aim.said_by(control))
    return not scene.memory.moves and (has_fields or opens)


def refines(scene: Scene, control: Control) -> bool:
    """ "As viewer", in the menu that "Share" has opened."""
    opened = scene.progress.armed and control.in_menu
    return opened and any(s.family and s.meant_by(control.name) for s in scene.open_slots)


def _stands_alone(scene: Scene, control: Control, confirming: bool) -> bool:
    if confirming:
        buttons = [c for c in scene.view.usable if c.family == "press" and scene.confirms(c)]
    else:
        buttons = [c for field in scene.entered for c in scene.buttons_of(field)]
    buttons = [c for c in buttons if c.role != "text" and not c.popup and c.checked is None]
    buttons = [c for c in buttons if not scene.stance(c).objection]
    buttons = [c for c in buttons if c.submits] or buttons
    if not any(scene.stance(c).plain for c in buttons):  # "Submit for approval", or "Save draft"
        buttons = [c for c in buttons if c.submits and scene.stance(c).names_it] or buttons
    known_as_other = lexicon.steers(control.name, "menu", "settings", "search", "elsewhere")
    stance = scene.stance(control)
    qualified = stance.names_it and stance.spare and not control.submits  # "Share on a network"
    return set(buttons) == {control} and not known_as_other and not qualified
