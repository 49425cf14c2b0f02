"""Which arguments the rows of one page stand for."""

from collections.abc import Mapping
from functools import cache, cached_property

from testdriver.realize.brief import SURE, Slot
from testdriver.realize.control import Control
from testdriver.realize.fingerprints import IN_ROW, fit_by_row, tiebreakers
from testdriver.realize.memory import Memory
from testdriver.realize.trail import Binding
from testdriver.realize.view import View


class RowFits:
    def __init__(self, view: View, memory: Memory) -> None:
        self._view = view
        self._memory = memory
        self._brief = memory.brief
        # Each is asked many times for each of what may be thousands of controls.
        self.bindings = cache(self._bindings)
        self._fit = cache(self._fit_of)
        self._gave = cache(memory.gave)

    def is_listed(self, control: Control) -> bool:
        """Whether some control of its build stands for an argument."""
        keys = ((name, control.shape, control.shown) for name in self._brief.slots)
        return any(key in self._best_fits for key in keys)

    def _bindings(self, control: Control) -> Mapping[str, Binding]:
        """The arguments that its name or its row stand for, where no other row does so better."""
        found = {}
        for name, slot in self._brief.slots.items():
            fit = self._fit(control, slot)
            best = self._best_fits.get((name, control.shape, control.shown), {}).get(
                control.role == "text", 0
            )
            if fit > IN_ROW and fit >= best - 0.01:
                found[name] = Binding("row", fit)
        for name, slot in self._brief.slots.items() if found and control.anchor else ():
            if name not in found and not slot.describes and slot.named_by(control.section) >= SURE:
                found[name] = Binding("row", SURE)  # rows that are grouped under headings
        told_by = tiebreakers(control, self._view, self._brief) if found else ()
        return {name: Binding("row") for name in told_by} | found

    @cached_property
    def bound_kinds(self) -> dict[tuple[str, ...], set[frozenset[str]]]:
        """For each kind of control, the sets of arguments that its rows stand for."""
        kinds: dict[tuple[str, ...], set[frozenset[str]]] = {}
        for control in self._view.controls:
            if bound := self.bindings(control):
                kinds.setdefault(control.kind, set()).add(frozenset(bound))
        return kinds

    def _fit_of(self, control: Control, slot: Slot) -> float:
        composed = "body" in slot.topics and self._memory.aim.acts & {
            "create",
            "comment",
            "message",
        }
        if slot.kind != "text" or slot.family or composed:
            return 0
        if self._memory.lookalikes.includes(slot, control.own_texts):
            return 0
        is_a_value = slot.describes or self._gave(slot)
        if is_a_value and control.role == "text" and not control.in_menu and control.anchor:
            if slot.describes or control.column:
                return 0  # a cell that shows the value
        in_row = fit_by_row(control, slot, heads=is_a_value)
        explained = max(slot.named_by(piece) for piece in (control.anchor, *control.line[:1]))
        if in_row and control.rows and not is_a_value:
            explained = max(explained, *(slot.named_by(piece) - 0.12 for piece in control.rows[0]))
        return max(slot.named_by(control.name), max(in_row, explained) if in_row else 0)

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
