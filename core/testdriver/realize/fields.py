"""What a field is for, by its own words and by those of its form."""

from testdriver.realize import lexicon
from testdriver.realize.brief import Slot
from testdriver.realize.control import Control, Option
from testdriver.realize.dates import is_date
from testdriver.realize.scene import Scene
from testdriver.realize.text import fold, words

_ANSWERS = dict.fromkeys(("yes", "true", "on", "ja", "oui", "si"), True)
_ANSWERS |= dict.fromkeys(("no", "false", "off", "nein", "non"), False)


def affinity(slot: Slot, control: Control) -> float:
    """How much a field's words say that it is for this argument."""
    label = f"{control.name} {control.beside}"
    own = set(words(slot.name)) & slot.cues
    best = 0.0
    for weight, text in (
        (1.0, label),
        (0.9, f"{control.placeholder} {control.column}"),
        (0.75, f"{control.field} {control.test_id} {control.id} {control.type}"),
    ):
        spare = len(lexicon.unknown_words(text, "topics", "steering") - slot.cues)
        # "Last name" and "User name" have half of `first_name`, and "First name" has all of it.
        partly = 0.15 * (len(own) > 1 and not own <= set(words(text)))
        if slot.cues & set(words(text)):
            loosely = 0.08 * own.isdisjoint(words(text)) * bool(own)
            longer = 0.05 * bool(not spare and set(words(text)) - slot.cues - lexicon.FILLER)
            best = max(best, weight * (1 - max(partly, loosely) - longer - 0.05 * min(spare, 4)))
        elif slot.topics & lexicon.means("topics", text):
            best = max(best, weight * (0.85 - partly - 0.05 * min(spare, 4)))
    if is_date(slot.value) and control.type == "date":
        return max(best, 0.7)
    if control.tag == "textarea" and "body" in slot.topics:
        titled = bool(slot.cues & set(words(f"{control.section} {control.field}")))
        return max(best, 0.95 if titled else 0.6)
    stated = lexicon.means("topics", label)
    if stated and slot.topics and not (stated & slot.topics or slot.cues & set(words(label))):
        return 0  # what a person reads outranks the field's name
    return best


def answer_in(control: Control, wanted: bool) -> Option | None:
    """A list of yes and no stands for a box to tick."""
    answers = {_ANSWERS.get(fold(o.label)): o for o in control.options if not o.disabled}
    return answers[wanted] if {True, False} <= answers.keys() else None


def is_called_by(slot: Slot, control: Control) -> bool:
    """By the argument's very words, and not by words of the same topic."""
    said = f"{control.name} {control.beside} {control.placeholder} {control.field} {control.id}"
    return not slot.cues.isdisjoint(words(said))


def spelled_out(scene: Scene, form: int) -> list[Control]:
    """The form's fields whose whole label the goal says, apart from any argument."""
    cues = frozenset().union(*(slot.cues for slot in scene.slots.values()))
    said = scene.aim.words - cues - {scene.aim.verb, scene.aim.creation}
    fields = (c for c in scene.view.usable if c.form == form and c.family in ("field", "select"))
    return [c for c in fields if (label := set(words(c.name)) - lexicon.FILLER) and label <= said]


def is_search(control: Control) -> bool:
    said = f"{control.name} {control.placeholder} {control.field} {control.id}"
    filters = control.field == "q" or ">thead>" in control.shape
    return control.role == "searchbox" or filters or lexicon.steers(said, "search")


def selects_a_row(field: Control) -> bool:
    return field.role == "checkbox" and ">tr>" in field.shape and not field.dialog


def takes_new_password(control: Control) -> bool:
    said = f"{control.name} {control.placeholder} {control.field}"
    return control.type == "password" and not lexicon.steers(said, "current")


def purpose_of(scene: Scene, control: Control) -> float | None:
    """What the field's form is for: `None` when for something else, a bonus when for the goal."""
    vouched = scene.memory.writer_name
    if scene.levels_by_heading(control) is None:
        return None
    if control.family != "press" and control.family != "tick":
        label = control.name if not is_search(control) else ""
        if scene.aim.objects_to(label, vouched) or (
            "message" in lexicon.means("acts", label) - scene.aim.acts
            and "person" in lexicon.means("topics", label)
        ):
            return None
    stances = [scene.stance(button) for button in scene.buttons_of(control)]
    together = 0.1 * any(control.form == field.form for field in scene.entered)
    if any(stance.names_it and not stance.objection for stance in stances):
        return 0.1 + together
    opened_in_row = control in scene.fresh and bool(scene.last and scene.last.step.binds)
    in_row = opened_in_row or (bool(scene.row_bindings(control)) and not control.editable)
    refusing = [stance for stance in stances if stance.objection and not stance.backs_out]
    is_a_toolbar = not control.form and len({stance.objection for stance in refusing}) > 1
    if refusing and not (in_row or is_a_toolbar) and all(stance.objection for stance in stances):
        return None
    return None if scene.aim.objects_to(control.section, vouched) and not in_row else together
