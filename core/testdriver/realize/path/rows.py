"""Which arguments the rows of one page stand for, and which rows are somebody else's."""

from collections import defaultdict
from collections.abc import Mapping
from functools import cache, cached_property

from testdriver.realize.page.control import Control
from testdriver.realize.page.trail import Binding
from testdriver.realize.page.view import View
from testdriver.realize.path.fingerprints import (
    IN_ROW,
    fit_by_row,
    naming_of,
    row_slots,
    tiebreakers,
)
from testdriver.realize.path.memory import Memory
from testdriver.realize.text import Naming, words
from testdriver.realize.words import lexicon
from testdriver.realize.words.brief import SURE, Slot


class Rows:
    def __init__(self, view: View, memory: Memory) -> None:
        self._view = view
        self._memory = memory
        self._brief = memory.brief
        self._values = {slot for slot in memory.brief.slots.values() if memory.is_a_value(slot)}
        self._choices = {c.name for c in view.controls if c.family == "tick" and c.form}
        # Each is asked many times for each of what may be thousands of controls.
        self.binds = cache(self._binds)
        self._fit = cache(self._fit_of)

    def is_anothers(self, control: Control, entered: set[str]) -> bool:
        """`entered` are the arguments that have been given to a form."""
        if own := self.binds(control).keys():
            # Two people's rows may have the same title: the one that fits more arguments is meant.
            return any(own < other for other in self._bound_kinds.get(control.kind, ()))
        if named := set(row_slots(control, self._brief)):  # and another row names it better
            return bool(control.rows) or not named <= entered
        if control.says_whose and "person" in self._memory.aim.topics:
            return True  # though it may be the only row
        if not control.anchor or self._is_in_a_labelled_line(control):
            return False
        shapes = ((name, control.shape, control.shown) for name in self._brief.slots)
        is_listed = any(shape in self._best_fits for shape in shapes)
        if not self._view.is_in_every_row(control):
            is_a_title = control.name == control.anchor or (
                control.navigates and not control.in_banner
            )
            return is_listed and (is_a_title or (control.popup and bool(control.column)))
        # With no argument in any of them, these may be the sections of a form and not a list.
        alike = self._by_kind[control.kind]
        if control.submits and not is_listed and sum(c.shown for c in alike) == 1:
            return False  # the one form that has been opened
        has_its_own_form = bool(control.column and control.family != "press") and any(
            c.form != control.form for c in alike
        )
        acts_alone = is_listed or has_its_own_form or control.family == "press"
        return acts_alone and (
            control.anchor != control.section or control.kind in self._bound_kinds
        )

    def _is_in_a_labelled_line(self, control: Control) -> bool:
        """A form's field, a wizard's step, a property with its pencil, or the goal's subject."""
        label, said = control.anchor, set(words(control.anchor)) - lexicon.FILLER
        is_a_field = (control.role == "combobox" or control.popup) and not control.column
        return any(
            (
                is_a_field
                and (control.form or control.dialog)
                and label in (control.beside, control.name),
                control.form and (label.endswith(":") or lexicon.steers(control.name, "next")),
                label.lower() in control.name and label not in control.name,  # "Edit home base"
                ">dl>" in control.shape and lexicon.means("acts", control.name) == {"edit"},
                said and said <= self._memory.aim.cues and control.kind not in self._bound_kinds,
            )
        )

    def _binds(self, control: Control) -> Mapping[str, Binding]:
        """The arguments that its name or its row stand for, where no other row does so better."""
        found = {}
        for name, slot in self._brief.slots.items():
            if (fit := self._fit(control, slot)) > IN_ROW:
                best = self._best_fits.get((name, control.shape, control.shown), {})
                if fit >= best.get(control.role == "text", 0) - 0.01:
                    found[name] = Binding("row", naming_of(control, slot))
        for name, slot in self._brief.slots.items() if found and control.anchor else ():
            if name not in found and not slot.describes and slot.named_by(control.section) >= SURE:
                found[name] = Binding("row", slot.naming(control.section) or Naming.NEAR)
        told_by = tiebreakers(control, self._view, self._brief) if found else ()
        return {name: Binding("row") for name in told_by} | found

    @cached_property
    def _by_kind(self) -> dict[tuple[str, ...], list[Control]]:
        kinds = defaultdict(list)
        for control in self._view.controls:
            kinds[control.kind].append(control)
        return kinds

    @cached_property
    def _bound_kinds(self) -> dict[tuple[str, ...], set[frozenset[str]]]:
        """For each kind of control, the sets of arguments that its rows stand for."""
        kinds: dict[tuple[str, ...], set[frozenset[str]]] = {}
        for control in self._view.controls:
            if bound := self.binds(control):
                kinds.setdefault(control.kind, set()).add(frozenset(bound))
        return kinds

    def _fit_of(self, control: Control, slot: Slot) -> float:
        is_prose = "body" in slot.topics and self._memory.aim.acts & {
            "create",
            "comment",
            "message",
        }
        if slot.kind != "text" or slot.family or is_prose:
            return 0
        is_a_value = slot in self._values
        if is_a_value and control.role == "text" and control.anchor and not control.in_menu:
            return 0  # a cell that shows the value
        if not control.rows and any(map(slot.named_by, self._choices & set(control.line))):
            return slot.named_by(control.name)  # the label of a box beside it makes no row
        fit = max(slot.named_by(control.name), fit_by_row(control, slot, heads=is_a_value))
        return 0 if fit and self._memory.is_a_look_alike(slot, control.own_texts) else fit

    @cached_property
    def _best_fits(self) -> dict[tuple[str, str, bool], dict[bool, float]]:
        """By argument, shape and sight: what is on show is compared only with what is.

        Plain text is ranked apart, since it is the row and not in it.
        """
        best: dict[tuple[str, str, bool], dict[bool, float]] = {}
        for name, slot in self._brief.slots.items():
            for control in self._view.controls:
                if (control.shown or control.anchor) and (fit := self._fit(control, slot)):
                    plain = control.role == "text"
                    for shown in {False, control.shown}:
                        fits = best.setdefault((name, control.shape, shown), {})
                        fits[plain] = max(fits.get(plain, 0), fit)
        return best
