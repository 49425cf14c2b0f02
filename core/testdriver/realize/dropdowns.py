"""Which controls open a list, and which argument that list may offer."""

import re
from collections.abc import Iterator

from testdriver.realize import lexicon
from testdriver.realize.brief import SURE
from testdriver.realize.control import Control
from testdriver.realize.fields import affinity
from testdriver.realize.scene import Scene
from testdriver.realize.text import words
from testdriver.realize.trail import Reason

_WIDGETS = frozenset(words("select dropdown picker combobox combo selection chooser"))
_PARTS = frozenset(words("close remove clear delete item"))  # parts of one, which open nothing


def chooses_from_a_list(control: Control) -> bool:
    classes = set(words(re.sub(r"\d", " ", control.hint)))
    widget = classes & _WIDGETS and not classes & _PARTS
    return control.role == "combobox" or control.popup or bool(widget and not control.navigates)


def as_chooser(scene: Scene, control: Control) -> Iterator[tuple[float, str]]:
    chooses = chooses_from_a_list(control)
    if not chooses and control.role != "clickable":
        return
    if not chooses and control.beside and len(words(control.beside)) <= 3:
        # A chip that shows a value says what it is for only by the label beside it.
        label = set(words(control.beside))
        is_called = any(slot.cues & label for slot in scene.open_slots)
        if scene.memory.knows_label(control.beside) or (is_called and not control.navigates):
            yield 0.9, Reason.OPENS_A_LIST
    fields = [control] * chooses + fields_behind(scene, control)
    shown = control.text or control.value
    placed = scene.belongs_to_entered(control) or bool(
        scene.row_bindings(control) or control.dialog
    )
    placed = placed or any(scene.stance(button).plain for button in scene.buttons_of(control))
    for slot in (s for s in scene.open_slots if s.name not in scene.row_bindings(control)):
        shows_one = lexicon.value_family(shown) and not lexicon.unknown_words(
            shown, "values", "topics"
        )
        if (slot.family and shows_one) or any(affinity(slot, field) >= 0.7 for field in fields):
            yield 0.93 if placed else 0.6, Reason.OPENS_A_LIST
        elif (
            placed
            and not any(_is_for_another(scene, field) for field in fields)
            and any(control.form or field.role == "combobox" for field in fields)
        ):
            yield 0.7, Reason.OPENS_A_LIST


def fields_behind(scene: Scene, box: Control) -> list[Control]:
    """A dropdown library may show only a box, with the real field out of sight inside it."""
    return [
        field
        for field in scene.view.unseen_choosers
        if box.number in field.lineage[-5:] and box.tag not in ("tr", "li")
    ]


def _is_for_another(scene: Scene, field: Control) -> bool:
    stated = lexicon.means("topics", field.name) & lexicon.properties() - scene.aim.topics
    return bool(stated) or any(affinity(slot, field) >= SURE for slot in scene.slots.values())
