"""One page, with what the moves that led to it have done. The gate and the search both read it."""

from collections.abc import Mapping, Sequence
from functools import cache, cached_property
from itertools import takewhile

from testdriver.realize.page.control import Control
from testdriver.realize.page.trail import Binding, Progress, Purpose, Taken
from testdriver.realize.page.view import View
from testdriver.realize.path.fingerprints import naming_of
from testdriver.realize.path.memory import Memory
from testdriver.realize.path.questions import confirms, only_shuts_its_dialog
from testdriver.realize.path.rows import Rows
from testdriver.realize.text import Naming, is_an_id
from testdriver.realize.words import lexicon
from testdriver.realize.words.aim import WAY_BACK, Stance
from testdriver.realize.words.brief import Slot


class Situation:
    def __init__(
        self, view: View, trail: Sequence[Taken], progress: Progress, memory: Memory
    ) -> None:
        self.view = view
        self.trail = tuple(trail)
        self.progress = progress
        self.memory = memory
        self.brief, self.aim, self.slots = memory.brief, memory.aim, memory.slots
        self.last = trail[-1] if trail else None
        self.given = {name for name, b in progress.bound.items() if b.kind == "input"}
        self._rows = Rows(view, memory)
        # Each is asked many times for each of what may be thousands of controls.
        self.binds = self._rows.binds
        self.is_anothers = cache(lambda control: self._rows.is_anothers(control, self.given))
        self.stance = cache(self._stance)
        self.shows = cache(self._shows)
        self.confirms = cache(self._confirms)
        self.buttons_of = cache(self._buttons_of)

    @cached_property
    def unsent(self) -> list[Taken]:
        """The moves since the last write."""
        return list(takewhile(lambda taken: not taken.acted, reversed(self.trail)))[::-1]

    @cached_property
    def fresh(self) -> set[Control]:
        """What the last move brought into view, on the same page."""
        stayed = self.last and self.last.before.place == self.view.place
        return set(self.view.fresh_since(self.last.before)) if self.last and stayed else set()

    @cached_property
    def entered(self) -> list[Control]:
        """The fields that were given a value. A list that has closed leaves its place."""
        found = []
        for control in self.progress.inputs:
            again = self.view.again(control)
            if not (again and again.shown):
                again = max(self.view.beside(control), key=control.closeness, default=None)
                near = max(len(control.lineage) - 3, 3) if not control.form else 1
                again = again if again and control.closeness(again) >= near else None
            found += [again] if again else []
        return found

    @cached_property
    def has_only_ticked_rows(self) -> bool:
        return bool(self.entered) and all(c.family == "tick" and c.anchor for c in self.entered)

    @cached_property
    def open_slots(self) -> list[Slot]:
        return [slot for name, slot in self.slots.items() if name not in self.progress.bound]

    @cached_property
    def is_on_its_page(self) -> bool:
        return any(binding.kind in ("page", "start") for binding in self.progress.bound.values())

    @cached_property
    def cues_of_this_page(self) -> frozenset[str]:
        """On a project's own page, "Projects" leads back out."""
        about = (name for name, b in self.progress.bound.items() if b.kind == "page")
        is_a_stop = bool(self.open_slots)  # on the way to something else
        return frozenset(cue for name in about if is_a_stop for cue in self.slots[name].cues)

    @cached_property
    def strayed_into(self) -> set[str]:
        """The ids in this page's address that came from a link which named no argument."""
        ids: set[str] = set()
        for taken in self.trail:
            known = taken.step.recalls is not None or taken.step.binds or taken.acted
            if not (known or any(b.kind == "page" for b in taken.progress.bound.values())):
                ids |= set(taken.after.segments) - set(taken.before.segments)
        return set(filter(is_an_id, ids.intersection(self.view.segments)))

    def _shows(self, slot: Slot) -> bool:
        """Whether the thing itself is to be seen here, and not only one of a longer name."""
        named = (c for c in self.view.usable if slot.named_by(c.name))
        return any(naming_of(c, slot) >= Naming.IN_ITS_ROW for c in named)

    def _confirms(self, control: Control) -> bool:
        return confirms(control, self.view, self.trail, self.memory)

    def was_used(self, control: Control) -> bool:
        """On the way here. Its row's text may have changed since, but it is the same element."""
        made = (taken.step for taken in self.trail if taken.step.purpose is not Purpose.GOES_ON)
        used = [step.control for step in made if step.control]
        return any(
            c.key == control.key or _as_an_element(c) == _as_an_element(control) for c in used
        )

    def belongs_to_entered(self, control: Control) -> bool:
        return any(
            (control.form and control.form == field.form)
            or (control.dialog and control.dialog == field.dialog)
            or control in self.buttons_of(field)
            for field in self.entered
        )

    def missing(self, control: Control | None, binds: Mapping[str, Binding]) -> set[str]:
        """What would not have reached the app if this control wrote now."""
        return {
            name for name in self.memory.needed - binds.keys() if not self._holds(name, control)
        }

    def _stance(self, control: Control) -> Stance:
        if only_shuts_its_dialog(control, self.view, self.memory):
            return WAY_BACK
        confirming = self.progress.armed and self.confirms(control)
        return self.memory.stance(control, self.memory.writer_name, confirming)

    def _buttons_of(self, field: Control) -> list[Control]:
        """The buttons of its form. Without a form element, those nearest to it."""
        buttons = [c for c in self._buttons if c is not field]
        if field.form:
            own = [c for c in buttons if c.form == field.form and c.frame == field.frame]
            if field.dialog and not any(c.role == "button" for c in own):  # then in its footer
                return [c for c in buttons if c.dialog == field.dialog and c.role == "button"]
            return own
        buttons = [c for c in buttons if not (c.form or c.popup or self.is_anothers(c))]
        buttons = [c for c in buttons if c.checked is None and not lexicon.value_family(c.name)]
        nearest = max((field.closeness(c) for c in buttons), default=0)
        return [c for c in buttons if field.closeness(c) == nearest]

    @cached_property
    def _buttons(self) -> list[Control]:
        shown = (c for c in self.view.controls if c.state in ("", "disabled"))
        return [c for c in shown if c.role in ("button", "clickable") or (c.href and c.form)]

    def _holds(self, name: str, control: Control | None) -> bool:
        binding = self.progress.bound.get(name)
        if binding is None or control is None or binding.control is None:
            return binding is not None
        if binding.kind == "row" and binding.since:
            # A row that is edited in place has a field where its name stood.
            is_still_there = any(c.anchor == binding.control.anchor for c in self.view.controls)
            is_apart = is_still_there and control.anchor_differs(binding.control)
            return control in self.view.fresh_since(binding.since) and not is_apart
        if binding.kind == "page" and _in_one_table(control, binding.control):
            return not control.anchor_differs(binding.control)  # the link only filtered the list
        field = binding.kind == "input" and self.view.again(binding.control)
        if not (field and field.shown and field.form and control.form):
            return True
        asked_on = self.progress.armed and field.state == "covered" and bool(control.dialog)
        return field.form == control.form or asked_on or self.confirms(control)


def _as_an_element(control: Control) -> tuple[object, ...]:
    """A dropdown's name may take in the value that it has been given."""
    is_a_list = control.role == "combobox" or (control.popup and bool(control.form))
    return control.number, "" if is_a_list else control.label, control.shape


def _in_one_table(control: Control, other: Control) -> bool:
    table, in_row, _ = control.shape.partition(">tr>")
    same = other.shape.startswith(f"{table}>tr>") and control.section == other.section
    return bool(in_row and control.column and other.column) and same
