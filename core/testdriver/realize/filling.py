"""Whether an argument is to be typed into a field. Any field takes any text, so most is refusal."""

from collections.abc import Callable

from testdriver.realize import lexicon
from testdriver.realize.brief import Slot
from testdriver.realize.control import Control
from testdriver.realize.fields import (
    affinity,
    is_called_by,
    is_search,
    spelled_out,
    takes_new_password,
)
from testdriver.realize.scene import Scene
from testdriver.realize.text import fold, words
from testdriver.realize.uncovering import has_a_field_out_of_sight
from testdriver.realize.vouching import is_titled_as_the_goal


def typing_score(
    scene: Scene, slot: Slot, field: Control, can_be_chosen: Callable[[Slot], bool]
) -> float:
    """0 where it is not to be typed."""
    if field.type == "password":
        is_new = slot.kind == "secret" or lexicon.steers(" ".join(slot.cues), "password")
        first = next(c for c in scene.view.usable if takes_new_password(c) or c is field)
        return 0.8 if is_new and takes_new_password(field) and first is field else 0
    if _was_woken(scene, slot, field):
        return 0.85
    if _is_another_arguments(scene, slot, field):
        return 0
    if _is_for_something_else(scene, slot, field) or _only_points(scene, slot, field):
        return 0
    if scene.open_slots == [slot] and spelled_out(scene, field.form) == [field]:
        return max(0.85, affinity(slot, field) * 0.9)
    if liking := affinity(slot, field):
        return liking * 0.9 + 0.05 * _wins_a_tie(scene, slot, field)
    if _belongs_elsewhere(scene, slot, field):
        return 0
    return 0.5 if _is_left_over(scene, slot, field, can_be_chosen) else 0


def _wins_a_tie(scene: Scene, slot: Slot, field: Control) -> bool:
    """Of a "Headline" and a "Summary", the markup may name one. Else a title comes first."""
    fields = (c for c in scene.view.usable if c.editable and c.form == field.form)
    tied = [c for c in fields if affinity(slot, c) == affinity(slot, field)]
    named = [c for c in tied if is_called_by(slot, c)]
    return len(tied) > 1 and (named or tied[: "title" in slot.topics]) == [field]


def _was_woken(scene: Scene, slot: Slot, field: Control) -> bool:
    """The one field that the goal's decision brought, for the one argument that is left."""
    decided = scene.last is not None and scene.last.step.op == "check" and scene.last.step.arms
    woken = [control for control in scene.fresh if control.editable and not control.state]
    return decided and woken == [field] and scene.open_slots == [slot]


def _is_another_arguments(scene: Scene, slot: Slot, field: Control) -> bool:
    """The field "Patient" is not for `doctor`, though both are people."""
    label = set(words(field.name))
    base = slot.name.partition(".")[0]
    others = (name.partition(".")[0] for name in scene.brief.slots)
    return not is_called_by(slot, field) and any(
        set(words(name)) == label and not scene.slots.get(name, slot).exists
        for name in others
        if name != base
    )


def _is_for_something_else(scene: Scene, slot: Slot, field: Control) -> bool:
    asks_why = scene.progress.armed and bool(field.dialog) and "body" in slot.topics
    named = asks_why or _form_names_the_goal(scene, field)
    if scene.aim.takes_away and (not named or (scene.has_a_row(slot) and not slot.describes)):
        return True
    beside = field.form or any(
        field.closeness(button) >= len(field.lineage) - 1 for button in scene.buttons_of(field)
    )
    searches = lexicon.steers(scene.aim.verb, "search")
    wanted = searches or (named and beside and affinity(slot, field) and "body" not in slot.topics)
    wanted = wanted and not _only_narrows_a_list(scene, field)
    if is_search(field) and not wanted and field.role != "combobox":
        return True
    # What is already there is somebody's data: another person's name, perhaps.
    rewrites = not scene.aim.acts & {"grant", "revoke", "delete"} or scene.memory.moves
    is_taken = bool(field.value) and fold(field.value) != fold(slot.value)
    is_title = lexicon.means("topics", field.name) == {"title"}
    names_another = is_title and bool(scene.aim.creation or _was_met(scene, slot))
    names_another = names_another and not scene.memory.moves
    if scene.aim.creation and is_taken and not scene.memory.moves:
        # On a form for a new thing, that is only a default.
        is_default = is_called_by(slot, field) and is_titled_as_the_goal(scene, field)
        return names_another or not is_default
    is_guess = not (scene.memory.moves or slot.is_new or is_called_by(slot, field))
    is_guess = is_guess and field not in spelled_out(scene, field.form)
    was_not_typed = scene.memory.only_picks(slot) or (
        scene.memory.chose(slot) and field.role != "combobox"
    )
    return is_taken and (was_not_typed or names_another or is_guess or not rewrites)


def _only_narrows_a_list(scene: Scene, field: Control) -> bool:
    return any(c.role == "combobox" and c.number in field.lineage for c in scene.view.controls)


def _only_points(scene: Scene, slot: Slot, field: Control) -> bool:
    """Whether the argument says which thing is meant, and typing it here would name another."""
    remembered = bool(scene.memory.moves)
    if binding := scene.progress.bound.get(slot.name):
        if (slot.exists or binding.kind == "start") and not remembered:
            return True
        others = lexicon.means("topics", f"{field.name} {field.placeholder}") - slot.topics
        if field.value or is_search(field) or others or slot.named_by(field.name):
            return True
    if slot.exists and not remembered and field.role == "textbox" and "person" not in slot.topics:
        more = lexicon.unknown_words(field.name, "topics", "steering", "acts") - scene.aim.words
        if field.tag == "textarea" or more - slot.cues:
            return True  # "Forum signature" does not ask which forum
    if field.role == "combobox" or not scene.memory.only_picks(slot):
        return False
    if remembered:
        return not _form_names_the_goal(scene, field)
    stances = [scene.stance(button) for button in scene.buttons_of(field)]
    asked_for = any(stance.names_it and stance.plain for stance in stances)
    is_title = lexicon.means("topics", field.name) == {"title"}
    return (is_title and not asked_for) or (field.role == "textbox" and _has_a_link(scene, slot))


def _was_met(scene: Scene, slot: Slot) -> bool:
    """Whether something on the way here already went by this name."""
    listed = (c for taken in scene.trail for c in taken.before.controls if c.anchor or c.navigates)
    return any(fold(control.name) == fold(slot.value) for control in listed)


def _has_a_link(scene: Scene, slot: Slot) -> bool:
    if not slot.exists or "person" in slot.topics or scene.is_on_its_page:
        return False
    views = (scene.view, *(taken.before for taken in scene.trail))
    return any(c.navigates and fold(c.name) == fold(slot.value) for v in views for c in v.controls)


def _belongs_elsewhere(scene: Scene, slot: Slot, field: Control) -> bool:
    """For a field whose words say nothing of the argument."""
    if scene.memory.chose(slot) and slot.describes and field.role != "combobox":
        return True
    is_pressable = any(slot.named_by(control.name) == 1 for control in scene.presses)
    if is_pressable and lexicon.steers(scene.aim.verb, "pick"):
        return True
    is_given = slot.describes or scene.aim.acts & {"create", "grant"}
    if scene.has_a_row(slot) and not (is_given or _form_names_the_goal(scene, field)):
        return True
    fields = [c for c in scene.view.controls if c.form == field.form and c.family != "press"]
    is_comment_box = field.tag == "textarea" and len(fields) > 1
    if "body" in lexicon.means("topics", field.name) and slot.value.isdigit():
        return True
    return is_comment_box or has_a_field_out_of_sight(scene, slot)


def _is_left_over(
    scene: Scene, slot: Slot, field: Control, can_be_chosen: Callable[[Slot], bool]
) -> bool:
    """One empty field in the form, and one argument that nothing else takes."""
    editable = [control for control in scene.view.usable if control.editable]
    empty = [c for c in editable if not c.value and c.form == field.form]
    some_required = any(control.required for control in empty)
    empty = [c for c in empty if not is_search(c) and (c.required or not some_required)]
    stated = lexicon.means("topics", field.name)
    if "title" in slot.topics and field.tag == "input" and "description" in words(field.name):
        # What a thing is called may go by "Description", if that is the form's one short text.
        empty, stated = [c for c in empty if c.tag == "input"], frozenset()
    homeless = [
        other
        for other in scene.open_slots
        if other.name in scene.needed and not other.family and not can_be_chosen(other)
    ]
    was = scene.memory.topics_of(slot)
    is_for_another = stated and (slot.topics or was) and not stated & was
    return [field] in (empty, editable) and homeless == [slot] and not is_for_another


def _form_names_the_goal(scene: Scene, field: Control) -> bool:
    return any(scene.stance(button).names_it for button in scene.buttons_of(field))
