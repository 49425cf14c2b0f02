"""One page during a search, with all that is known when choosing the next move on it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property

from testdriver.realize import lexicon
from testdriver.realize.aim import WAY_BACK, Aim, Stance
from testdriver.realize.brief import SURE, Brief, Slot
from testdriver.realize.confirming import confirms, only_shuts_its_dialog
from testdriver.realize.control import Control
from testdriver.realize.fingerprints import DOUBTFUL, row_slots
from testdriver.realize.memory import Memory
from testdriver.realize.rowfits import RowFits
from testdriver.realize.text import words
from testdriver.realize.traffic import Permit, nothing
from testdriver.realize.trail import DRAFTING, Binding, Progress, Reason, Step, Taken
from testdriver.realize.view import View


@dataclass(frozen=True)
class Proposal:
    step: Step
    cost: float  # near 0 for what is surely next, near 1 for a shot in the dark
    permit: Permit = nothing
    decisive: bool = False  # it should finish the action; if it cannot, nothing else may
    weakness: float = 0  # added to its cost for a while, in case a better plan turns up


class Scene:
    def __init__(
        self, view: View, trail: Sequence[Taken], progress: Progress, memory: Memory
    ) -> None:
        self.view = view
        self.trail = trail
        self.progress = progress
        self.memory = memory
        self.brief: Brief = memory.brief
        self.aim: Aim = memory.aim
        self.slots: dict[str, Slot] = {**memory.brief.slots, **memory.literals()}
        self.needed = memory.needed()
        self.last = trail[-1] if trail else None
        self._rows = RowFits(view, memory)
        self.row_bindings = self._rows.bindings
        # Each is asked many times for each of what may be thousands of controls.
        self.stance = cache(self._stance)
        self.is_anothers = cache(self._is_anothers)
        self.buttons_of = cache(self._buttons_of)

    @cached_property
    def fresh(self) -> set[Control]:
        """What the last move brought into view, on the same page."""
        stayed = self.last and self.last.before.place == self.view.place
        return set(self.view.fresh_since(self.last.before)) if self.last and stayed else set()

    @cached_property
    def uncovered(self) -> set[tuple[str, ...]]:
        """The keys of links that are only in view again because a list or a dialog has closed."""
        before = self.last.before.controls if self.last else ()
        return {c.key for c in before if c.state == "covered" and c.navigates}

    @cached_property
    def entered(self) -> list[Control]:
        """The fields that were given a value. A list that has closed leaves its place."""
        found = []
        for control in self.progress.inputs:
            again = self.view.again(control)
            if not (again and again.shown):
                shown = (c for c in self.view.controls if c.shown and c.form == control.form)
                again = max(shown, key=control.closeness, default=None)
                near = max(len(control.lineage) - 3, 3) if not control.form else 1
                again = again if again and control.closeness(again) >= near else None
            found += [again] if again else []
        return found

    @cached_property
    def recalled(self) -> set[int | None]:
        """The remembered moves that were made, short of those whose value the page has dropped."""
        kept = self.progress.bound.keys()
        steps = (taken.step for taken in self.trail)
        return {s.recalls for s in steps if s.op not in DRAFTING or s.binds.keys() <= kept}

    @cached_property
    def presses(self) -> list[Control]:
        return [c for c in self.view.controls if c.family == "press" and c.state != "covered"]

    @property
    def open_slots(self) -> list[Slot]:
        return [slot for name, slot in self.slots.items() if name not in self.progress.bound]

    @property
    def opened_a_site_menu(self) -> bool:
        opener = self.last and self.last.step.op == "click" and self.last.step.control
        return bool(opener and opener.in_banner and opener.role != "tab" and self.fresh)

    @property
    def is_on_its_page(self) -> bool:
        return any(binding.kind == "page" for binding in self.progress.bound.values())

    @property
    def is_astray(self) -> bool:
        """On the page of some other thing than the one that the old request was about."""
        ids = self.memory.old_write.ids
        return bool(ids and self.strayed_into - ids) and not self.is_on_its_page

    def _stance(self, control: Control) -> Stance:
        if only_shuts_its_dialog(control, self.view, self.aim):
            return WAY_BACK
        confirming = self.progress.armed and self.confirms(control)
        return self.aim.stance(control, self.memory.writer_name, confirming=confirming)

    def confirms(self, control: Control) -> bool:
        return confirms(control, self.view, self.trail, self.aim)

    def is_asked_again(self, control: Control) -> bool:
        stance = self.stance(control)
        return (
            self.progress.armed
            and self.confirms(control)
            and not (stance.objection or stance.spare)
        )

    @cached_property
    def strayed_into(self) -> set[str]:
        """The ids in this page's address that came from a link which named no argument."""
        ids: set[str] = set()
        for taken in self.trail:
            known = taken.step.recalls is not None or taken.step.binds or taken.writes
            if not (known or any(b.kind == "page" for b in taken.progress.bound.values())):
                ids |= set(taken.after.segments) - set(taken.before.segments)
        return {part for part in ids.intersection(self.view.segments) if part.isdigit()}

    def shows(self, slot: Slot) -> bool:
        """Whether the thing itself is to be seen here, and not only one of a longer name."""
        return any(
            slot.named_by(c.name) >= SURE and not slot.says_more(c.name) for c in self.view.usable
        )

    def has_a_row(self, slot: Slot) -> bool:
        return any(c.anchor and slot.name in self.row_bindings(c) for c in self.presses if c.shown)

    def was_used(self, control: Control) -> bool:
        """On the way here. Its row's text may have changed since, but it is the same element."""
        made = (taken for taken in self.trail if not self._was_an_earlier_step(taken))
        used = [taken.step.control for taken in made if taken.step.control]
        return any(
            c.key == control.key or _as_an_element(c) == _as_an_element(control) for c in used
        )

    def _was_an_earlier_step(self, taken: Taken) -> bool:
        """Each page of a wizard on the server has a "Next" that looks like the last one."""
        went_on = bool(taken.writes) and taken.step.why is Reason.GOES_ON
        return went_on and taken.before.signature != self.view.signature

    def levels_by_heading(self, control: Control) -> dict[str, Binding] | None:
        """With a form under "Editors" and one under "Viewers", the heading is the level.

        `None` under the heading of another level.
        """
        found = {}
        for slot in (slot for slot in self.open_slots if slot.family and control.editable):
            headings = {
                c.section for c in self.view.usable if c.editable and c.key[:2] == control.key[:2]
            }
            if any(map(slot.meant_by, headings)) and any(map(slot.contradicts, headings)):
                if not slot.meant_by(control.section):
                    return None
                found[slot.name] = Binding("input")
        return found

    def _is_anothers(self, control: Control) -> bool:
        """Whether it belongs to a row that is not the one that the arguments name."""
        if control.form and control.role == "combobox" and control.anchor.endswith(":"):
            return False  # a line of a form, after its label
        if own := self.row_bindings(control).keys():
            # Two people's rows may have the same title: the one that fits more arguments is meant.
            return any(own < other for other in self._rows.bound_kinds.get(control.kind, ()))
        entered = {name for name, b in self.progress.bound.items() if b.kind == "input"}
        if (named := set(row_slots(control, self.brief))) and named <= entered and not control.rows:
            return False  # it stands under a summary of what was entered
        if named:
            return True  # it nearly names an argument, and another row does so better
        if control.says_whose and any("person" in slot.topics for slot in self.slots.values()):
            return True  # though it may be the only row
        is_a_field = control.popup and bool(control.form) and control.anchor == control.beside
        typed_in = {field.form for field in self.entered if field.role == "textbox"}
        if is_a_field and control.name == control.anchor and control.form in typed_in:
            return False  # its neighbour may show an argument, once that has been chosen
        listed = self._rows.is_listed(control)
        if not self.view.is_in_every_row(control):
            shows_its_value = control.popup and bool(control.anchor and control.column)
            is_a_title = control.navigates and bool(control.anchor) and not control.in_banner
            is_a_title = is_a_title or (bool(control.name) and control.name == control.anchor)
            return listed and (shows_its_value or is_a_title)
        if self.edits_a_property(control):
            return False
        if control.form and self.stance(control).advances and not listed:
            return False  # each step of a wizard has its own Next
        if listed:
            bound = control.kind in self._rows.bound_kinds
            return bound or control.anchor != control.section
        # With no argument in any of them, these may be the sections of a form and not a list.
        in_form = any(control.form and control.form == field.form for field in self.entered)
        is_a_command = control.family == "press" and not is_a_field
        acts_alone = is_a_command or self._has_a_form_to_itself(control)
        return acts_alone and control.anchor != control.section and not in_form

    def edits_a_property(self, control: Control) -> bool:
        """A thing's page may list its properties, each by its label and with its own pencil."""
        label = control.anchor
        if not (self.is_on_its_page and label and control.role in ("button", "link")):
            return False
        is_no_name = label.lower() in control.name and label not in control.name
        is_a_label = is_no_name or ">dl>" in control.shape or self.asks_for(label)
        return is_a_label and lexicon.means("acts", self.aim.said_by(control)) == {"edit"}

    def asks_for(self, label: str) -> bool:
        said = set(words(label)) - lexicon.FILLER
        is_the_goals = any(said and said <= slot.cues | self.aim.words for slot in self.open_slots)
        return is_the_goals or bool(self.memory.knows_label(label))

    def _has_a_form_to_itself(self, control: Control) -> bool:
        """As each row of a table has, where the rows are things and not the fields of one form."""
        alike = (c for c in self.view.controls if c.kind == control.kind and c.column)
        return bool(control.column and control.form) and any(c.form != control.form for c in alike)

    def missing(self, control: Control, binds: Mapping[str, Binding]) -> set[str]:
        """What would not have reached the app if this control wrote now."""
        return {
            name
            for name in self.needed
            if (name not in binds and not self._holds(name, control))
            or self._is_mistaken(name, binds)
        }

    def _is_mistaken(self, name: str, binds: Mapping[str, Binding]) -> bool:
        """A person's name may gain a surname, but "Old Plan" does not stand in for "Plan"."""
        is_thing = name in self.slots and "item" in self.slots[name].topics
        return self.is_doubtful(name, binds) and (
            is_thing or self.memory.lookalikes.met_exactly(name) or name in self._met_exactly
        )

    @cached_property
    def _met_exactly(self) -> set[str]:
        """The things, as against people, that a link on the way here named to the letter."""
        links = {c.name for taken in self.trail for c in taken.before.controls if c.navigates}
        things = (slot for slot in self.slots.values() if "person" not in slot.topics)
        return {slot.name for slot in things if slot.value in links and not slot.value.islower()}

    def is_doubtful(self, name: str, binds: Mapping[str, Binding]) -> bool:
        return self.fit_so_far(name, binds) < DOUBTFUL

    def fit_so_far(self, name: str, binds: Mapping[str, Binding]) -> float:
        fits = (each[name].fit for each in (self.progress.bound, binds) if name in each)
        return max(fits, default=1)

    def doubtfulness(self, binds: Mapping[str, Binding]) -> float:
        """A value that only nearly matched makes a write wait for better plans to be tried."""
        return float(any(self.is_doubtful(name, binds) for name in self.needed))

    def _buttons_of(self, control: Control) -> list[Control]:
        """The buttons of its form. Without a form element, those nearest to it."""
        buttons = [c for c in self.presses if c.shown and c is not control and _is_button(c)]
        if control.form:
            own = [c for c in buttons if c.form == control.form and c.frame is control.frame]
            if control.dialog and not any(c.role == "button" for c in own):  # then in its footer
                return [c for c in buttons if c.dialog == control.dialog and c.role == "button"]
            return own
        buttons = [c for c in buttons if not c.form and not c.popup and not self.is_anothers(c)]
        buttons = [c for c in buttons if c.checked is None and not lexicon.value_family(c.name)]
        nearest = max((control.closeness(c) for c in buttons), default=0)
        return [c for c in buttons if control.closeness(c) == nearest]

    def belongs_to_entered(self, control: Control) -> bool:
        return any(
            control in self.buttons_of(field)
            or (control.dialog and control.dialog == field.dialog)
            or (control.form and control.form == field.form)
            for field in self.entered
        )

    def _has_become_a_form(self, command: Control | None, control: Control) -> bool:
        """A row that is edited in place has a field where its name stood."""
        if not (command and command.rows and control.rows):
            return False
        if any(other.anchor == command.anchor for other in self.view.controls):
            return False
        is_alike = set(command.rows[0][1:]) <= set(control.rows[0])
        return is_alike and any(not field.anchor_differs(control) for field in self.entered)

    def _holds(self, name: str, control: Control) -> bool:
        binding = self.progress.bound.get(name)
        if binding is None:
            return False
        if binding.kind == "row" and binding.since:
            is_apart = control.anchor_differs(binding.control)
            is_apart = is_apart and not self._has_become_a_form(binding.control, control)
            return control in self.view.fresh_since(binding.since) and not is_apart
        if binding.kind == "page" and binding.control and _in_one_table(control, binding.control):
            return not control.anchor_differs(binding.control)  # the link only filtered the list
        field = binding.kind == "input" and binding.control and self.view.again(binding.control)
        if not field or not field.shown or not field.form or not control.form:
            return True
        asked_on = self.progress.armed and field.state == "covered" and bool(control.dialog)
        return field.form == control.form or asked_on or self.confirms(control)


def _as_an_element(control: Control) -> tuple[object, ...]:
    """A dropdown's name may take in the value that it has been given."""
    is_a_list = control.role == "combobox" or (control.popup and bool(control.form))
    label = control.beside if is_a_list and control.beside else control.label
    return control.number, label, control.shape


def _is_button(control: Control) -> bool:
    return control.role in ("button", "clickable") or (
        control.role == "link" and bool(control.form)
    )


def _in_one_table(control: Control, other: Control) -> bool:
    table, in_row, _ = control.shape.partition(">tr>")
    same = other.shape.startswith(f"{table}>tr>") and control.section == other.section
    return bool(in_row and control.column and other.column) and same
