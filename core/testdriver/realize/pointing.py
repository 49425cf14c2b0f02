"""A person's picks, one control at a time. Every write is held until they have seen it."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

from testdriver.evidence.surface import Move, Op, Plan
from testdriver.realize.browser.traffic import nothing
from testdriver.realize.errors import Stuck
from testdriver.realize.gate import Ruling, Standing
from testdriver.realize.page.request import is_chatter
from testdriver.realize.page.trail import Binding, Step
from testdriver.realize.path.memory import Memory, acts
from testdriver.realize.replay import exactly, watch_for
from testdriver.realize.search.candidates import candidates
from testdriver.realize.search.journal import Found
from testdriver.realize.text import render
from testdriver.realize.walk import Walk

_ENTRIES: dict[str, Op] = {"select": "select", "file": "upload"}


class Pointer:
    def __init__(self, walk: Walk, remembered: Sequence[Move]) -> None:
        self.walk, self._remembered = walk, remembered
        self.held: list[Plan] = []  # what the last pick would send
        self._ranked: dict[object, Step] = {}
        self._picks: list[int] = []  # where each begins in the trail

    def begin(self) -> None:
        """Go as far as the remembered path holds, short of its first write."""
        walk, moves = self.walk, self._remembered
        watch_for(walk, moves)
        walk.begin(live=bool(moves))
        for index, move in enumerate(moves):
            walk.memory = Memory(walk.brief, moves, index)
            if acts(move) or move is moves[-1] or not (step := exactly(walk, walk.memory, index)):
                return
            self._picks.append(len(walk.trail))
            if walk.take(step, veto=lambda _: True).held and walk.refused:
                self.back()
                return

    def offers(self) -> list[Step]:
        """The likeliest first, then all the rest. One that enters no value has yet to get one."""
        here, ranked = self.walk.here, []
        with suppress(Stuck):  # the judged run reports a doubt about the page
            ranked = [each.step for each in candidates(here, {})]
        steps = [
            s for s in ranked if not s.control or s.control.state not in ("disabled", "covered")
        ]
        self._ranked = {_key(step): step for step in steps}
        self.walk.tab.traffic.permit = nothing  # while the person thinks
        rest = [step for step in self._every_move() if _key(step) not in self._ranked]
        return sorted(steps + rest, key=_is_unlikely_to_work)

    def pick(self, step: Step, value: str = "") -> None:
        """In `value`, `{name}` stands for the argument of that name."""
        walk, begins = self.walk, len(self.walk.trail)
        step = self._giving(step, value) if value else step
        self._picks.append(begins)
        taken = walk.make(step, veto=lambda _: True)
        held = [s for each in walk.trail[begins:-1] for s in each.held if not is_chatter(s.path)]
        ruling = walk.refused[1] if walk.refused else Ruling(Standing.RELATED)
        held += taken.held if walk.refused else []
        self.held = [Found.of(walk, sent, ruling).as_plan() for sent in held]
        if taken.inert and step.op == "click" and not (step.works_a_field or held):
            del walk.trail[begins:]
            raise Stuck(f"nothing happened on pressing {step.control}")

    def send(self) -> None:
        """The pick is made again, and only a request that was shown can set its writes free."""
        walk, begins, self.held = self.walk, self._picks[-1], []
        before, made = walk.trail[walk.fixed : begins], walk.trail[begins:]
        shown = {sent.kind for taken in made for sent in taken.held}
        if walk.fixed and self._left_no_mark(begins):  # the page may be one that no address opens
            del walk.trail[begins:]
        else:
            walk.restart(whole=True)
            for taken in before:
                walk.take(taken.step, veto=lambda _: True)
        for taken in made:
            walk.take(taken.step, cleared=True, veto=lambda t: t[-1].sent[0].kind not in shown)
        if refused := walk.refused:
            self.back()
            raise Stuck(
                f"{refused[0].route({})} was not sent: {refused[1].why or 'it was not shown'}"
            )
        if walk.trail[-1].acted and walk.memory.writer + 1 < len(self._remembered):
            walk.memory = Memory(walk.brief, self._remembered, walk.memory.writer + 1)

    def back(self) -> None:
        walk, was_held, self.held = self.walk, self.held, []
        self._picks = [at for at in self._picks if walk.fixed <= at < len(walk.trail)]
        if not self._picks:
            raise Stuck("what was sent cannot be taken back" if walk.fixed else "this is the start")
        begins = self._picks.pop()
        if was_held and self._left_no_mark(begins):
            del walk.trail[begins:]
        else:
            walk.go_back(walk.steps[: begins - walk.fixed])

    def _giving(self, step: Step, value: str) -> Step:
        """A ranked move knows which argument it gives, even where the app has its own word."""
        brief = self.walk.brief
        value = value if step.op == "select" else render(value, brief.values)
        given = {
            name: Binding("input") for name, slot in brief.slots.items() if slot.value == value
        }
        made = replace(step, value=value, binds={**step.binds, **given})
        return self._ranked.get(_key(made), made)

    def _left_no_mark(self, begins: int) -> bool:
        return self.walk.trail[begins].before.appearance == self.walk.view.appearance

    def _every_move(self) -> Iterator[Step]:
        """A control in an argument's row may show only under the pointer."""
        here, rare = self.walk.here, []
        unseen = (c for c in here.view.controls if not c.shown and c.anchor and here.binds(c))
        for control in (*here.view.usable, *unseen):
            step = Step("click", control, binds=dict(here.binds(control)))
            if control.editable:
                yield replace(step, op="fill")
                rare += [Step("press", control, key) for key in ("Enter", "Tab")]
            elif control.family == "tick":
                yield replace(step, op="uncheck" if control.checked else "check")
            else:
                yield replace(step, op=_ENTRIES.get(control.family, "click"))
            if control.drags:
                yield replace(step, op="drag")
            if control.role in ("text", "clickable", "treeitem") or (control.href and step.binds):
                rare += [
                    replace(step, op="dblclick"),
                    replace(step, op="hover"),
                    replace(step, value="right"),
                ]
        yield from (*rare, Step("press", None))


def _key(step: Step) -> object:
    return step.control, step.op, step.value


def _is_unlikely_to_work(step: Step) -> bool:
    """A search tries plain text, and what is out of sight, in case. A person has seen the page."""
    control = step.control
    return bool(control and (control.role == "text" or not (control.shown or step.binds)))
