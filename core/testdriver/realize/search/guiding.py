"""The same search, with a model as one more source of candidates where nothing else is sure.

Its pick goes through the gate and the guards as any other does.
"""

import json
from collections import Counter
from dataclasses import replace

from testdriver.realize.errors import Stuck
from testdriver.realize.page.control import Control
from testdriver.realize.page.trail import Binding, Purpose, Step
from testdriver.realize.path.situation import Situation
from testdriver.realize.search.frontier import Node, Steps
from testdriver.realize.search.model import Answer, Model
from testdriver.realize.search.scoring import LIMITS, Candidate, scored
from testdriver.realize.search.search import Search
from testdriver.realize.text import Naming, fit, render
from testdriver.realize.widgets.fields import affinity, giving

_ASKING = 0.4  # what a question costs, beside a move
_FEW, _MOST_ENTRIES, _MOST_ASKS_OF_A_PAGE = 12, 40, 3
Entry = tuple[Control, str]  # with one of its options


class GuidedSearch(Search):
    def ask(self, model: Model, steps: Steps) -> bool:
        """From where `steps` lead. The model's own budgets end it."""
        self._model, self._asked = model, Counter[str]()
        self._picked: set[object] = set()
        self._last_move += model.calls * 8
        self._deadline += model.seconds
        self.walk.go_back(steps)
        self._doors.fork = steps
        self._expand(steps, 0)
        return self.go_on()

    def _candidates(self, here: Situation) -> list[Candidate]:
        offered = super()._candidates(here) if self.terms.moves else []
        return [each for each in offered if each.step.cost <= LIMITS["sure"]]

    def _expand(self, steps: Steps, cost: float) -> None:
        super()._expand(steps, 0)
        self._frontier.push(_ASKING - 0.01 * len(steps), steps, None)

    def _revisit(self, node: Node) -> None:
        here, page = self.walk.here, self.walk.view.appearance
        entries = [e for e in _entries(here) if (page, e[0].key, e[1]) not in self._picked]
        self._asked[page] += 1
        if not entries or self.found or self._asked[page] > _MOST_ASKS_OF_A_PAGE:
            return
        try:
            answer = self._model.ask(_question(here, entries), self.walk.consultations)
            if answer.operation == "none":
                raise Stuck(f"the model saw no way on {here.view.path}")
            if not 1 <= answer.control <= len(entries):
                raise Stuck(f"the model invented a control: there is no number {answer.control}")
        except Stuck as fault:
            self.journal.of_the_model.insert(0, str(fault))
            self._frontier.nodes.clear()
            return
        control, option = entries[answer.control - 1]
        self._picked.add((page, control.key, option))
        self._frontier.push(node.cost, node.steps, None)
        step = _refusal(here, control) or _as_a_step(here, control, option, answer)
        if isinstance(step, str):
            self.journal.of_the_model.append(f"the model's pick, {control}, was refused: {step}")
        else:
            step = replace(step, rung="model", why="the model chose it")
            self._frontier.push(0, node.steps, scored(step, {"is_asked_for": 1}))


def _entries(here: Situation) -> list[Entry]:
    controls = [c for c in here.view.usable if not (c.current or here.was_used(c))]
    if len(controls) > _FEW:  # what could never be taken only costs tokens
        controls = [
            c for c in controls if not _refusal(here, c) and (c.role != "text" or here.binds(c))
        ]
    entries = [
        (c, label)
        for c in controls
        for label in [o.label for o in c.options if not o.disabled and o.label] or [""]
    ]

    def remoteness(entry: Entry) -> tuple[bool, ...]:
        control, option = entry
        named = any(slot.meant_by(option or control.name) for slot in here.open_slots)
        near = named or control in here.fresh or here.belongs_to_entered(control)
        return not near, bool(option), control.in_navigation

    kept = set(sorted(entries, key=remoteness)[:_MOST_ENTRIES])
    return [entry for entry in entries if entry in kept]


def _question(here: Situation, entries: list[Entry]) -> str:
    shown = {
        name: s.value if s.kind in ("text", "flag") else f"<{s.kind}>"
        for name, s in here.slots.items()
    }
    owed = [f"{s.name} = {json.dumps(shown[s.name], ensure_ascii=False)}" for s in here.open_slots]
    done = [f"{t.step.op} {_described(t.step.control, '')}" for t in here.trail if t.step.control]
    return "\n".join(
        [
            f"Page: {' / '.join(here.view.headings[:2])[:160]}",
            "Controls:",
            *(f"{number}. {_described(*entry)}" for number, entry in enumerate(entries, 1)),
            f"Goal: {render(here.brief.goal, shown)}",
            f"Steps so far: {'; '.join(done) or 'none'}",
            f"Arguments still to give: {', '.join(owed) or 'none'}",
        ]
    )


def _described(control: Control, option: str) -> str:
    label = control.name or control.placeholder or control.hint
    parts = [f"{control.role} {json.dumps(label[:80], ensure_ascii=False)}"]
    parts += [f"option {json.dumps(option, ensure_ascii=False)}"] * bool(option)
    parts += [f"by {control.anchor[:40]}"] * bool(control.anchor)
    parts += [f"under {control.section[:40]}"] * bool(control.section and not control.anchor)
    return " ".join(parts + ["(checked)"] * bool(control.checked))


def _refusal(here: Situation, control: Control) -> str:
    stance = here.stance(control)
    if here.is_anothers(control):
        return "it is in another's row"
    return (
        stance.objection
        if control.family == "press" and stance.against and (stance.dangerous or not control.href)
        else ""
    )


def _as_a_step(here: Situation, control: Control, option: str, answer: Answer) -> Step | str:
    """The kind of control decides how it is operated. Only an argument is ever typed."""
    meant = [
        s for s in here.open_slots if fit(answer.argument, s.name) or fit(answer.argument, s.value)
    ]
    slot = max(meant, key=lambda each: affinity(each, control), default=None)
    label, rows = option or control.name, here.binds(control)
    if control.editable or control.role == "file":
        if slot is None or (slot.kind == "file") != (control.role == "file"):
            return "only one of the action's arguments can be entered"
        step = giving(slot, "upload" if slot.kind == "file" else "fill", control, slot.value)
        return replace(step, binds={**rows, **step.binds})
    slot = next((s for s in here.open_slots if s.meant_by(label) and not control.navigates), slot)
    step = Step("select", control, option) if option else Step("click", control)
    if control.family == "tick":
        step = Step("uncheck" if answer.operation == "uncheck" else "check", control)
    if slot and slot.contradicts(label):
        return f"it does not say {slot.value}"
    if slot and (slot.meant_by(label) or step.op != "click" or control.in_menu):
        # Another word for a level is the model's to know. Another name is another thing.
        naming = Naming.EXACT if slot.family else slot.naming(label) or Naming.NEAR
        return replace(
            step,
            binds={**rows, slot.name: Binding("input", naming)},
            guessed=not slot.meant_by(label),
        )
    finishes = here.belongs_to_entered(control) or here.confirms(control)
    return replace(
        step,
        binds=rows,
        arms=not control.navigates,
        guessed=step.op != "click",
        purpose=Purpose.FINISHES if finishes else Purpose.OTHER,
    )
