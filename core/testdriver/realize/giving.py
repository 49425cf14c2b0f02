"""How one control could take one argument, and how well it fits."""

import re
from functools import partial

from testdriver.evidence.surface import Op
from testdriver.realize import lexicon
from testdriver.realize.brief import SURE, Slot
from testdriver.realize.control import Control
from testdriver.realize.dates import as_asked_by, is_date, may_open_a_calendar
from testdriver.realize.fields import (
    affinity,
    answer_in,
    selects_a_row,
)
from testdriver.realize.filling import typing_score
from testdriver.realize.options import best_option
from testdriver.realize.scene import Scene
from testdriver.realize.text import fit, fold, overlap, words
from testdriver.realize.trail import Reason

PICKED = ("option", "menuitem", "treeitem")
Way = tuple[Op, str, float, float]  # what to do, with what, the value's fit, and the score


def way_to_give(scene: Scene, slot: Slot, control: Control) -> Way | None:
    liking = affinity(slot, control)
    if slot.kind == "file":
        acts = lexicon.means("acts", control.name)
        chooser = control.family == "press" and "upload" in acts and not control.submits
        if control.role == "file" or (chooser and not control.href):
            return "upload", slot.value, 1, 0.7 + 0.2 * liking + 0.1 * (control.role == "file")
        return None
    if slot.kind == "flag":
        return (_flag(slot, control, liking) if liking >= 0.7 else None) or _mode(slot, control)
    if control.family == "select":
        option = best_option(slot, [o for o in control.options if not o.disabled])
        return option and ("select", option[0].label, option[1], 0.8 * option[1] + 0.2 * liking)
    if control.family == "tick":
        return _tick(scene, slot, control)
    if control.editable:
        score = typing_score(scene, slot, control, partial(_can_be_chosen, scene))
        return ("fill", as_asked_by(control, slot.value), 1, score) if score else None
    if is_date(slot.value) and liking >= 0.6 and may_open_a_calendar(control):
        is_beside_its_field = any(
            c.editable and affinity(slot, c) and c.closeness(control) >= len(c.lineage) - 1
            for c in scene.view.usable
        )
        return None if is_beside_its_field else ("fill", slot.value, 1, 0.85 * liking)
    return _pick(scene, slot, control)


def _can_be_chosen(scene: Scene, slot: Slot) -> bool:
    takers = (c for c in scene.view.controls if c.family in ("select", "tick") and c.shown)
    return any(way_to_give(scene, slot, taker) for taker in takers)


def _flag(slot: Slot, control: Control, liking: float) -> Way | None:
    wanted = slot.value == "True"
    if answer := answer_in(control, wanted):
        return "select", answer.label, 1, liking
    return ("check" if wanted else "uncheck", "", 1, liking) if control.family == "tick" else None


def _mode(slot: Slot, control: Control) -> Way | None:
    """What was a box to tick may now be one of two tabs, toggles or entries in a list."""
    if slot.value != "True" or not slot.spellings:
        return None
    label = set(words(slot.spellings[0])) - lexicon.FILLER

    def likeness(text: str) -> float:
        return overlap(label, set(words(text)) - lexicon.FILLER)

    if option := max(control.options, key=lambda o: likeness(o.label), default=None):
        alike = likeness(option.label)
        return ("select", option.label, alike, 0.8 * alike) if alike >= 0.5 else None
    switches = control.role == "tab" or (control.role == "button" and control.checked is not None)
    alike = likeness(control.name)
    return ("click", "", alike, 0.8 * alike) if switches and alike >= 0.5 else None


def _tick(scene: Scene, slot: Slot, control: Control) -> Way | None:
    by_value = fold(control.value) == fold(slot.value) and not slot.contradicts(control.name)
    is_an_id = slot.value.isdigit() and control.role == "checkbox"
    by_value = by_value and not is_an_id
    said = control.title if slot.family else control.name
    value_fit = max(slot.meant_by(said), slot.meant_by(control.column), 0.95 * by_value)
    if not value_fit and slot.name in scene.row_bindings(control):
        said = f"{scene.aim.said_by(control) if control.name else ''} {control.column}"
        labelled = fit(control.name, control.anchor) or not lexicon.unknown_words(said, "topics")
        others = [each for each in scene.slots.values() if each is not slot]
        wrong = any(s.contradicts(said) or (s.family and s.meant_by(control.name)) for s in others)
        if not wrong and (
            labelled or "select" in words(said) or scene.aim.words & set(words(said))
        ):
            value_fit = scene.row_bindings(control)[slot.name].fit
    if not value_fit and _withholds_more(scene, slot, control):
        return "uncheck", "", SURE, 0.5
    if not value_fit or any(s.contradicts(control.column) for s in scene.slots.values()):
        return None
    untick = scene.aim.takes_away and control.checked and "radio" not in control.role
    if untick:
        return "uncheck", "", value_fit, 0.9 * value_fit
    if slot.exists and control.role == "switch" and scene.aim.acts == {"edit"}:
        return None  # a row's switch does not select it
    only_selects = selects_a_row(control) and not slot.family  # the row's own controls go first
    score = (0.6 if only_selects else 0.9) * value_fit
    return "check", "", value_fit, score + _is_in_its_set(scene, slot, control)


def _is_in_its_set(scene: Scene, slot: Slot, radio: Control) -> float:
    """ "From" and "To" offer the same places. Markup goes first, so a wrong caption is noticed."""
    twins = (c for c in scene.view.usable if c.role == "radio" and c.name == radio.name)
    if not any(c.form == radio.form and c.section != radio.section for c in twins):
        return 0
    fields = scene.memory.fields_of(slot)
    by_markup = slot.cues & set(words(radio.field)) or any(f.field == radio.field for f in fields)
    captions = {fold(text) for field in fields for text in (field.name, field.section)}
    captions |= set(re.findall(rf"(\w+) \{{{re.escape(slot.name)}\}}", scene.brief.goal))
    by_caption = slot.cues & set(words(radio.section)) or fold(radio.section) in captions
    return 0.1 * bool(radio.field and by_markup) + 0.05 * bool(radio.section and by_caption)


def _withholds_more(scene: Scene, slot: Slot, control: Control) -> bool:
    """Where the only choice is "Allow editing", leaving it empty is how to say "read"."""
    others = [c for c in scene.view.usable if c.form == control.form and c is not control]
    labels = [
        text
        for c in others
        if c.family != "press"
        for text in (c.name, *(o.label for o in c.options))
    ]
    plain = not lexicon.unknown_words(lexicon.gist(control.name), "values", "acts", "topics")
    is_box = control.role in ("checkbox", "switch") and not scene.view.is_repeated(control)
    higher = slot.family == "read" and slot.contradicts(control.name)
    return is_box and higher and plain and not any(map(slot.meant_by, labels))


def _pick(scene: Scene, slot: Slot, control: Control) -> Way | None:
    """An option, a chip or one of a row of buttons. A link goes somewhere, and picks nothing."""
    offered = control.role in PICKED or control in scene.fresh or control.checked is not None
    goes = control.navigates and not control.in_menu
    if goes or control.popup or control.role in ("combobox", "tab"):
        return None
    if _is_a_pill(scene, slot, control):
        return "click", "", 1, 0.85
    if control.submits:
        return None
    if not slot.meant_by(control.title if slot.family else control.name):
        return ("click", "", SURE, 0.7) if _is_translated(scene, slot, control) else None
    if any(c.frame is control.frame and control.number in c.lineage for c in scene.fresh):
        return None  # a dropdown that shows its value, not the entry inside it
    stance = scene.stance(control)
    if stance.dangerous or (stance.names_it and not slot.family):
        return None
    if slot.family:
        neighbours = [c for c in scene.presses if c.closeness(control) >= len(control.lineage) - 1]
        segmented = any(c.shown and slot.contradicts(c.name) for c in neighbours)
        value_fit = slot.meant_by(control.title)
        opened = (
            scene.last and scene.last.step.why is Reason.OPENS_A_LIST and control in scene.fresh
        )
        if not (
            value_fit
            and (segmented or opened or control.role in PICKED)
            and (offered or control.form)
        ):
            return None
    elif (
        not offered
        or (control.role == "text" and "body" in slot.topics)
        or not (value_fit := slot.named_by(control.name))
        or (control.role == "text" and not control.in_menu and control.anchor)
    ):
        return None
    return "click", "", value_fit, 0.9 * value_fit - 0.05 * (control.role == "text")


def _is_a_pill(scene: Scene, slot: Slot, button: Control) -> bool:
    """One of a row of buttons, each of which is a value that a list used to offer."""
    is_a_value = scene.memory.chose(slot) if scene.memory.moves else slot.describes
    if not (is_a_value and button.role == "button" and slot.named_by(button.name) == 1):
        return False
    alike = [c for c in scene.presses if c.shape == button.shape and c.lineage == button.lineage]
    if slot.family and not any(slot.contradicts(other.name) for other in alike):
        return False  # "Edit" is a command, unless "View" stands beside it
    return len(alike) > 1 and not scene.stance(button).dangerous


def _is_translated(scene: Scene, slot: Slot, option: Control) -> bool:
    """As in a native list, an option's value counts where no label says anything."""
    if option.role != "option" or not option.value or words(option.value) != words(slot.value):
        return False
    labels = [c.name for c in scene.view.controls if c.role == "option"]
    return not slot.contradicts(option.name) and not any(map(slot.meant_by, labels))
