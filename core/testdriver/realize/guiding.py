"""Rung 4: the same search, with a model to propose a move wherever nothing else is sure of one.

The model's pick is one more proposal. It passes the guards that all the others pass, and it may
write only when every argument has reached the app.
"""

import json
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass

from testdriver.evidence.surface import Op
from testdriver.realize import lexicon
from testdriver.realize.brief import SURE, Slot
from testdriver.realize.control import Control
from testdriver.realize.fields import affinity, is_search, purpose_of
from testdriver.realize.model import Answer, Model
from testdriver.realize.scene import Proposal, Scene
from testdriver.realize.search import NotFound, Search
from testdriver.realize.tab import Stuck
from testdriver.realize.text import fit, render
from testdriver.realize.traffic import everything, nothing
from testdriver.realize.trail import Binding, Step

_SURE = 0.15  # the dearest proposal that is followed without asking
_ASKING = 0.4
_FEW, _MOST_ENTRIES = 12, 40
_MOST_ASKS_OF_A_PAGE = 3


class Vetoed(Exception):
    """The guards turned the model's pick down."""


@dataclass(frozen=True)
class _Entry:
    control: Control
    option: str = ""

    def __str__(self) -> str:
        control = self.control
        label = control.name or control.placeholder or control.hint
        parts = [f"{control.role} {json.dumps(label[:80], ensure_ascii=False)}"]
        parts += [f"option {json.dumps(self.option, ensure_ascii=False)}"] * bool(self.option)
        parts += [f"by {control.anchor[:40]}"] * bool(control.anchor)
        parts += [f"under {control.section[:40]}"] * bool(control.section and not control.anchor)
        parts += ["(checked)"] * bool(control.checked)
        return " ".join(parts)


class GuidedSearch(Search):
    def __init__(self, failed: Search, model: Model) -> None:
        super().__init__(failed.walk, failed.memory, avoid=failed.avoid)
        self.must_use = failed.must_use
        self._model = model
        self._picked: set[tuple[str, tuple[str, ...], str]] = set()
        self._asked = Counter[str]()

    @property
    def _exhausted(self) -> bool:
        return False  # the model's own budgets end it

    def _proposals(self, scene: Scene) -> list[Proposal]:
        sure = [p for p in super()._proposals(scene) if p.cost <= _SURE]
        return sure if self.walk.budget.moves else []

    def _expand(self, steps: tuple[Step, ...], cost: float) -> None:
        super()._expand(steps, 0)
        self._push(_ASKING - 0.01 * len(steps), steps, None)

    def _revisit(self, steps: tuple[Step, ...], cost: float) -> None:
        walk = self.walk
        scene, page = Scene(walk.view, walk.trail, walk.progress, self.memory), walk.view.appearance
        entries = [
            e for e in _entries(scene) if (page, e.control.key, e.option) not in self._picked
        ]
        self._asked[page] += 1
        if not entries or self._asked[page] > _MOST_ASKS_OF_A_PAGE:
            return
        answer = self._model.ask(_question(scene, entries), walk.consultations)
        if answer.operation == "none":
            self.notes.append(f"the model saw no way on {walk.view.path}")
            raise NotFound
        if not 1 <= answer.control <= len(entries):
            raise Stuck(f"the model invented a control: there is no number {answer.control}")
        entry = entries[answer.control - 1]
        self._picked.add((page, entry.control.key, entry.option))
        self._push(cost, steps, None)
        try:
            if proposal := self._vetted(scene, _guarded(scene, entry, answer)):
                self._push(0, steps, proposal)
        except Vetoed as veto:
            self.notes.append(f"the model's pick, {entry.control}, was refused: {veto}")


def _entries(scene: Scene) -> list[_Entry]:
    controls = [c for c in scene.view.usable if not c.current and not scene.was_used(c)]
    entries = [
        _Entry(control, option)
        for control in controls
        for option in [o.label for o in control.options if not o.disabled and o.label] or [""]
    ]
    if len(entries) > _FEW:  # what could never be taken only costs tokens
        entries = [entry for entry in entries if _may_be_taken(scene, entry)]

    def remoteness(entry: _Entry) -> tuple[bool, ...]:
        control = entry.control
        named = any(slot.meant_by(entry.option or control.name) for slot in scene.open_slots)
        near = named or control in scene.fresh or scene.belongs_to_entered(control)
        return not near, scene.is_anothers(control), bool(entry.option), control.in_navigation

    kept = set(sorted(entries, key=remoteness)[:_MOST_ENTRIES])
    return [entry for entry in entries if entry in kept]


def _may_be_taken(scene: Scene, entry: _Entry) -> bool:
    control, slots = entry.control, scene.open_slots
    if control.role == "text" and not any(s.named_by(control.name) == 1 for s in slots):
        return False
    for argument in ("", *(slot.name for slot in slots)):
        with suppress(Vetoed):
            _guarded(scene, entry, Answer(control=0, operation="click", argument=argument))
            return True
    return False


def _question(scene: Scene, entries: list[_Entry]) -> str:
    shown = {
        name: slot.value if slot.kind in ("text", "flag") else f"<{slot.kind}>"
        for name, slot in scene.slots.items()
    }
    owed = [
        f"{slot.name} = {json.dumps(shown[slot.name], ensure_ascii=False)}"
        for slot in scene.open_slots
    ]
    done = [f"{t.step.op} {t.step.control and _Entry(t.step.control)}" for t in scene.trail]
    return "\n".join(
        [
            f"Page: {' / '.join(scene.view.headings[:2])[:160]}",
            "Controls:",
            *(f"{number}. {entry}" for number, entry in enumerate(entries, 1)),
            f"Goal: {render(scene.brief.goal, shown)}",
            f"Steps so far: {'; '.join(done) or 'none'}",
            f"Arguments still to give: {', '.join(owed) or 'none'}",
        ]
    )


def _guarded(scene: Scene, entry: _Entry, answer: Answer) -> Proposal:
    control = entry.control
    if scene.is_anothers(control):
        raise Vetoed("it is in another's row")
    for wanted in scene.slots.values():
        fits = [
            wanted.named_by(other.name) for other in scene.view.usable if other.role == control.role
        ]
        if 0 < wanted.named_by(control.name) < min(max(fits), SURE):
            raise Vetoed(f"it only resembles {wanted.value}")
    stance = scene.stance(control)
    if control.family == "press" and (stance.dangerous or (stance.objection and not control.href)):
        raise Vetoed(stance.objection)
    op, value, slot = _operation(scene, entry, answer)
    binds = dict(scene.row_bindings(control)) | ({slot.name: Binding("input")} if slot else {})
    arms = op in ("click", "uncheck") and not control.navigates and slot is None
    step = Step(op, control, value, binds, rung="model", why="the model chose it", arms=arms)
    strays = scene.entered and op == "click" and control.form
    strays = strays and not (scene.belongs_to_entered(control) or scene.confirms(control))
    unfit = stance.objection or scene.aim.objects_to(control.section, scene.memory.writer_name)
    known_as_other = scene.memory.strangers(scene.view, control)
    incomplete = scene.missing(control, binds) or scene.doubtfulness(binds)
    may_write = not (incomplete or strays or unfit or known_as_other)
    return Proposal(step, 0, everything if may_write else nothing)


def _operation(scene: Scene, entry: _Entry, answer: Answer) -> tuple[Op, str, Slot | None]:
    """The kind of control decides how it is operated. Only an argument is ever typed."""
    control = entry.control
    meant = [
        s for s in scene.open_slots if fit(answer.argument, s.name) or fit(answer.argument, s.value)
    ]
    slot = max(meant, key=lambda each: affinity(each, control), default=None)
    if control.editable or control.role == "file":
        if slot is None or (slot.kind == "file") != (control.role == "file"):
            raise Vetoed("only one of the action's arguments can be entered")
        named = any(scene.stance(button).names_it for button in scene.buttons_of(control))
        adds = scene.aim.takes_away and not (named or is_search(control) or scene.progress.armed)
        overwrites = control.value and scene.aim.acts & {"grant", "revoke"}
        if adds or overwrites or purpose_of(scene, control) is None:
            raise Vetoed("that field is for something else")
        return "upload" if slot.kind == "file" else "fill", slot.value, slot
    label = entry.option or control.name
    for other in scene.open_slots:
        if other.contradicts(label) and (entry.option or control.family == "tick" or other is slot):
            raise Vetoed(f"it does not say {other.value}")
    slot = next((s for s in scene.open_slots if s.meant_by(label) and not control.navigates), slot)
    if slot and not slot.meant_by(label):
        # Another word for a level is the model's to know. Another name is another person or thing.
        is_choice = entry.option or control.family == "tick" or control.in_menu
        is_name = slot.topics & {"person", "item", "group"}
        if is_choice and is_name:
            raise Vetoed(f"it does not say {slot.value}")
        slot = slot if is_choice else None
    if entry.option:
        acts = lexicon.means("acts", entry.option)
        if slot is None and lexicon.is_destructive(acts) and not acts & scene.aim.acts:
            raise Vetoed("the goal does not name that option")
        if slot is None and scene.aim.takes_away and not scene.row_bindings(control):
            raise Vetoed("that list is for something else")
        return "select", entry.option, slot
    if control.family == "tick":
        return "uncheck" if answer.operation == "uncheck" else "check", "", slot
    return "click", "", slot
