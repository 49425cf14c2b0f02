"""What a field is for, by its own words."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from functools import lru_cache

from testdriver.evidence.surface import Op
from testdriver.realize.page.control import Control
from testdriver.realize.page.trail import Binding, Step
from testdriver.realize.page.view import View
from testdriver.realize.text import Naming, is_date, words
from testdriver.realize.words import lexicon
from testdriver.realize.words.brief import Slot


@dataclass(frozen=True)
class Want:
    """An argument that is to be given on a page."""

    slot: Slot
    view: View
    others: Collection[Slot]
    fresh: Collection[Control]  # what the last move brought
    row: Mapping[str, Binding]  # the arguments that name the control's row
    takes_away: bool


def giving(slot: Slot, op: Op, control: Control, value: str = "", said: str = "") -> Step:
    """`said` is the label of what is chosen. A level may go by any word for it."""
    is_its_word = not said or (slot.family and slot.meant_by(said))
    naming = Naming.EXACT if is_its_word else naming_by(control, slot, said) or Naming.NEAR
    return Step(op, control, value, {slot.name: Binding("input", naming)})


def naming_by(control: Control, slot: Slot, said: str) -> Naming | None:
    """A button may put words around a name. A link or an entry with more words is another's."""
    is_a_label = control.role in ("button", "menuitem", "checkbox", "switch")
    return slot.naming(said, in_a_label=is_a_label or control.family == "field")


@lru_cache(maxsize=4096)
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
    if is_date(slot.value) and control.date_pattern:
        return max(best, 0.7)
    if control.tag == "textarea" and "body" in slot.topics:
        titled = bool(slot.cues & set(words(f"{control.section} {control.field}")))
        return max(best, 0.95 if titled else 0.6)
    stated = lexicon.means("topics", label)
    if stated and slot.topics and not (stated & slot.topics or slot.cues & set(words(label))):
        return 0  # what a person reads outranks the field's name
    return best


def is_search(control: Control) -> bool:
    said = f"{control.name} {control.placeholder} {control.field} {control.id}"
    filters = control.field == "q" or ">thead>" in control.shape
    return control.role == "searchbox" or filters or lexicon.steers(said, "search")


def selects_a_row(field: Control) -> bool:
    return field.role == "checkbox" and ">tr>" in field.shape and not field.dialog


def takes_new_password(control: Control) -> bool:
    said = f"{control.name} {control.placeholder} {control.field}"
    return control.type == "password" and not lexicon.steers(said, "current")
