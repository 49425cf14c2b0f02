"""The features of giving an argument to a control. Any field takes any text, so words must tell."""

from collections.abc import Callable
from dataclasses import dataclass

from testdriver.realize.page.control import Control
from testdriver.realize.page.trail import Step
from testdriver.realize.path.situation import Situation
from testdriver.realize.text import Naming, fold, is_date, without_placeholders, words
from testdriver.realize.widgets.dropdowns import field_behind
from testdriver.realize.widgets.fields import affinity, is_search, selects_a_row
from testdriver.realize.words import lexicon
from testdriver.realize.words.brief import Slot


@dataclass(frozen=True)
class Entry:
    step: Step
    control: Control
    slot: Slot
    here: Situation

    @property
    def is_typed(self) -> bool:
        return self.step.op == "fill" and self.control.role != "combobox"

    @property
    def caption(self) -> str:
        """What says which question it answers."""
        control = self.control
        is_a_value = (
            self.step.op in ("click", "check") and not self.step.wants and self.slot.kind == "text"
        )
        return control.section if is_a_value else f"{control.name} {control.beside}"

    @property
    def liking(self) -> float:
        field = field_behind(self.control, self.here.view) or self.control
        by_caption = 0.8 * bool(self.slot.cues & set(words(self.caption)))
        return max(affinity(self.slot, field), affinity(self.slot, self.control), by_caption)


FEATURES: list[Callable[[Entry], float]] = []


def feature(measure: Callable[[Entry], float]) -> Callable[[Entry], float]:
    FEATURES.append(measure)
    return measure


@feature
def is_labelled_for_it(entry: Entry) -> float:
    """By the argument's words, or by those of the field that took it before."""
    control, said = entry.control, set(words(entry.caption)) - lexicon.FILLER
    old = [move.target for move in entry.here.memory.fields_of(entry.slot) if move.target]
    is_as_before = any(
        (target.field and target.field == control.field)
        or (said and said == set(words(without_placeholders(target.name))) - lexicon.FILLER)
        for target in old
    )
    by_markup = 0.06 * bool(entry.slot.cues & set(words(control.field)))
    is_loose = entry.step.wants and entry.step.op == "click" and not may_list_the_value(entry)
    return min(1.1, max(entry.liking, is_as_before) + by_markup) * (0.5 if is_loose else 1)


@feature
def offers_the_value(entry: Entry) -> float:
    is_chosen = entry.step.op != "fill" and not entry.step.wants and entry.slot.kind != "flag"
    return is_chosen * (0.9 if entry.control.role == "text" else 1)


@feature
def may_list_the_value(entry: Entry) -> float:
    control, here = entry.control, entry.here
    if (
        entry.slot.family
        and lexicon.value_family(control.text or control.value)
        and entry.step.wants
    ):
        return 1.7
    is_placed = (
        control.form or control.dialog or here.binds(control) or here.belongs_to_entered(control)
    )
    is_a_list = control.role == "combobox" or bool(entry.step.wants and is_placed)
    was_typed = any(move.op == "fill" for move in here.memory.fields_of(entry.slot))
    return (
        is_a_list
        * (1 if is_placed else 0.6)
        * (0.3 if was_typed or "body" in entry.slot.topics else 1)
    )


@feature
def is_the_only_empty_field(entry: Entry) -> float:
    fields = (c for c in entry.here.view.beside(entry.control) if c.editable and not c.state)
    empty = [c for c in fields if not (c.value or is_search(c))]
    required = [c for c in empty if c.required] or [c for c in empty if c.tag == "input"]
    is_prose = entry.control.tag == "textarea" and "body" not in entry.slot.topics
    return (
        entry.is_typed
        * (0.4 if is_prose else 1)
        * (1 if empty == [entry.control] else 0.7 * (required[:1] == [entry.control]))
    )


@feature
def is_named_in_the_goal(entry: Entry) -> float:
    """ "Put {who} on the watch list" names a field, though not by the argument."""
    here, label = entry.here, set(words(entry.control.name)) - lexicon.FILLER
    cues = frozenset().union(*(slot.cues for slot in here.slots.values()))
    said = here.aim.words - cues - {here.aim.verb, here.aim.creation}
    is_named = set() < label <= said or here.aim.is_noun_in(entry.control.name)  # "Assignee"
    return is_named and here.open_slots == [entry.slot]


@feature
def is_in_a_form_for_the_goal(entry: Entry) -> float:
    here = entry.here
    stances = (here.stance(button) for button in here.buttons_of(entry.control))
    says_so = any(stance.names_it and not stance.objection for stance in stances)
    return says_so or 0.8 * (here.belongs_to_entered(entry.control) or here.progress.armed)


@feature
def comes_in_turn(entry: Entry) -> float:
    """Of two dates, the goal's first goes in the form's first. So does a title."""
    here, slot = entry.here, entry.slot
    alike = (
        [each for each in here.slots.values() if is_date(each.value)]
        if is_date(slot.value)
        else [slot]
    )
    alike.sort(key=lambda each: here.brief.goal.find(f"{{{each.name}}}"))
    fields = [c for c in here.view.beside(entry.control) if c.role != "text" and affinity(slot, c)]
    return (slot, entry.control) in zip(alike, fields, strict=False) and (
        1 if len(alike) > 1 else 0.1
    )


@feature
def is_a_search_box(entry: Entry) -> float:
    searches = lexicon.steers(entry.here.aim.verb, "search")
    is_a_picker = entry.control.role == "combobox" or bool(
        entry.liking and is_in_a_form_for_the_goal(entry)
    )
    return (is_search(entry.control) and not searches) * (
        0.2 if is_a_picker and "body" not in entry.slot.topics else 1
    )


@feature
def holds_something_else(entry: Entry) -> float:
    held, here = entry.control.value, entry.here
    is_taken = (
        entry.is_typed and any(map(str.isalpha, held)) and fold(held) != fold(entry.slot.value)
    )
    rewrites = entry.slot.describes or "edit" in here.aim.acts or here.memory.fields_of(entry.slot)
    was_woken = entry.control in here.fresh and here.last and here.last.step.op == "check"
    return is_taken and not was_woken and not (rewrites and entry.liking and not here.aim.creation)


@feature
def would_name_a_new_thing(entry: Entry) -> float:
    """What exists is reached by its row or its link. Typed into a form, it would name another."""
    here, slot = entry.here, entry.slot
    if here.memory.moves:
        only_points = not here.memory.fields_of(slot)
    else:
        is_a_person = "person" in slot.topics and not here.aim.takes_away
        gives_another = any(other.is_new for other in here.slots.values()) and not here.aim.creation
        only_points = (
            not slot.is_new
            and (slot.exists or gives_another)
            and not (is_a_person and not gives_another)
        )
    has_a_row = here.aim.takes_away and here.shows(slot) and not slot.describes
    return (only_points and entry.is_typed) or (has_a_row and entry.step.op in ("fill", "select"))


@feature
def is_for_something_else(entry: Entry) -> float:
    here, control, old = entry.here, entry.control, entry.here.memory.writer_name
    stances = [here.stance(button) for button in here.buttons_of(control)]
    stances = [stance for stance in stances if not stance.backs_out]
    if any(stance.names_it and not stance.objection for stance in stances) or here.binds(control):
        return entry.step.op in ("fill", "select") and here.aim.objects_to(control.name, old)
    refuse = bool(control.form and stances) and all(stance.objection for stance in stances)
    titles = (control.section, *(control.name,) * (entry.step.op in ("fill", "select")))
    return refuse or any(here.aim.objects_to(title, old) for title in titles)


@feature
def is_labelled_for_another(entry: Entry) -> float:
    """The field "Patient" is not for `doctor`, though both are people."""
    here, slot, label = entry.here, entry.slot, set(words(entry.caption)) - lexicon.FILLER
    if slot.contradicts(entry.control.section):
        return 0
    others = [
        each
        for each in here.slots.values()
        if each.name.partition(".")[0] != slot.name.partition(".")[0]
    ]
    is_anothers = any(
        label and set(words(each.name)) == label and not each.exists for each in others
    )
    if is_anothers or any(
        other.contradicts(entry.control.section) for other in others if entry.is_typed
    ):
        return not slot.cues & label or not is_anothers
    stated = (
        lexicon.means("topics", entry.caption)
        if entry.step.op == "fill" or entry.step.wants
        else set()
    )
    return 0.6 * bool(stated and slot.topics and not entry.liking)


@feature
def is_told_already(entry: Entry) -> float:
    told = entry.here.progress.bound.get(entry.slot.name)
    return bool(told and told.naming > Naming.NEAR) * (
        0.3
        if entry.liking > 0.8 and not entry.control.value and not entry.is_typed
        else 2
        if entry.is_typed
        else 1
    )


@feature
def only_selects_its_row(entry: Entry) -> float:
    control, here = entry.control, entry.here
    is_by_its_row = (
        entry.slot.name in here.binds(control) and control.family == "tick" and bool(control.anchor)
    )
    said = lexicon.unknown_words(
        here.memory.said_by(control) * control.has_words, "topics", "steering"
    )
    is_a_setting = (
        bool(said - here.aim.words - set(words(control.anchor))) or control.role == "switch"
    )
    return (is_by_its_row and not entry.step.arms) * (
        2 if is_a_setting else 1 if selects_a_row(control) else 0.7
    )


@feature
def is_in_another_form(entry: Entry) -> float:
    forms = {field.form for field in entry.here.entered if not field.anchor or field.editable}
    return (
        bool(forms - {0})
        and entry.control.form not in forms
        and entry.control not in entry.here.fresh
    )
