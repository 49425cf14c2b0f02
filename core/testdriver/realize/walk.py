"""Makes moves in the browser under rules 3 and 5, and keeps the trail."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from playwright.sync_api import Dialog, Error

from testdriver.evidence.redaction import keep_typed
from testdriver.evidence.surface import Consultation, Recipe
from testdriver.realize import lexicon
from testdriver.realize.brief import Brief
from testdriver.realize.control import Control
from testdriver.realize.dates import is_date
from testdriver.realize.hands import act, give_date
from testdriver.realize.interruptions import ways_out
from testdriver.realize.model import Model
from testdriver.realize.readback import was_not_kept
from testdriver.realize.recipes import recipe_for
from testdriver.realize.tab import GLANCE, LOOK, Stuck, Tab
from testdriver.realize.text import fit, placeholders
from testdriver.realize.traffic import Permit, Sent, everything, nothing
from testdriver.realize.trail import Attempt, Binding, Progress, Step, Taken
from testdriver.realize.view import View

_STATE_WORDS = {"hidden": "hidden", "invisible": "invisible to a person", "gone": "gone"}
_MOST_SCROLLS = 20
_ARRIVAL_SECONDS = 0.6
_UNDO_WINDOW = 8000  # milliseconds for which an app may keep a write back


class Doubt(Stuck):
    """Rule 4: the surface itself looks wrong."""


class Unreachable(Stuck):
    """Rule 3: the control is there, and a person could not use it."""

    def __init__(self, problem: str, state: str = "") -> None:
        super().__init__(problem)
        self.state = state


class Arrived(Exception):
    """A walk that may send nothing has come to its write."""


@dataclass(frozen=True)
class Budget:
    seconds: float = 45
    moves: int = 80
    model: Model | None = None


class Walk:
    def __init__(
        self, tab: Tab, brief: Brief, budget: Budget, *, capture: bool = False, dry: bool = False
    ) -> None:
        """A `dry` walk holds every write, and ends at the first that another would have sent."""
        self.tab = tab
        self._dry = dry
        self._wanted: Sent | None = None
        self.brief = brief
        self.budget = budget
        self.trail: list[Taken] = []
        self.attempts: list[Attempt] = []
        self._awaited: Attempt | None = None  # the page may still be answering it
        self.dismissed: list[str] = []
        self.restarts = 0
        self.consultations: list[Consultation] = []
        self.words = [
            word
            for slot in brief.slots.values()
            if slot.kind == "text"
            for word in (slot.value, *slot.spellings)
            if word.strip()
        ]
        self.old_names: list[str] = []  # see readPage in js/page.js
        self.view = View("")
        self.echoes: set[tuple[str, ...]] = set()
        self._capture = capture
        self._deadline = time.monotonic() + budget.seconds
        self._ambient: set[str] = set()  # writes that the page makes by itself
        self._entry = tab.site.url(brief.start_path)
        self.first = Progress({name: Binding("start") for name in placeholders(brief.start)})
        self._preferences: object = None
        self._incomplete = False  # something was held back since the page was opened
        self._half_done = False  # a move failed, and may have left something open

    @property
    def progress(self) -> Progress:
        return (self.trail[-1].progress if self.trail else self.first).on(self.view, self.brief)

    @property
    def fixed(self) -> int:
        """How many moves there is no going back on: all up to the last write."""
        return max((i + 1 for i, taken in enumerate(self.trail) if taken.writes), default=0)

    @property
    def steps(self) -> tuple[Step, ...]:
        """Those since the last write, which can be made again."""
        return tuple(taken.step for taken in self.trail[self.fixed :])

    @property
    def out_of_time(self) -> bool:
        return time.monotonic() > self._deadline

    @property
    def is_late(self) -> bool:
        return time.monotonic() > self._deadline - self.budget.seconds * 0.4

    def begin(self, *, live: bool) -> None:
        traffic, self._awaited, self._half_done = self.tab.traffic, None, False
        live = live and not self._dry
        traffic.permit = everything if live else nothing
        mark = len(traffic.sent)
        if not self.tab.site.allows(self._entry):
            raise Stuck(f"start={self.brief.start!r} is on another origin; add it to World.origins")
        if self.restarts and not self.fixed:
            self.tab.restore_preferences(self._preferences)
        status = self.tab.open(self._entry)
        self.look(GLANCE if live else LOOK)
        if not self.restarts:
            self._preferences = self.tab.preferences()
        if status and status >= 400 and not self.view.usable:
            raise Stuck(f"the start page {self.view.path} answered {status}")
        self._ambient |= {sent.route({}) for sent in traffic.sent[mark:] if sent.is_write}
        self._incomplete = any(sent.held for sent in traffic.sent[mark:])

    def look(self, horizon: int = GLANCE) -> View:
        self.view = self.tab.look(horizon, self.words, self.old_names)
        if self.echoes:
            self.view.controls = [c for c in self.view.controls if c.key not in self.echoes]
        if self._awaited:
            self._awaited.outcome = self.view
        return self.view

    def go_back(self, steps: Sequence[Step], *, live: bool = False) -> None:
        """Be where `steps` lead, counted from the last write."""
        fixed, here = self.fixed, self.steps
        on_the_way = len(here) <= len(steps) and all(
            a is b for a, b in zip(here, steps, strict=False)
        )
        if live or self._half_done or not on_the_way:
            self.restarts += 1
            del self.trail[fixed:]
            here = ()
            self.begin(live=live)
        for step in steps[len(here) :]:
            self._take(step, everything if live else nothing, LOOK)

    def take(self, step: Step, permit: Permit, horizon: int = LOOK) -> Taken:
        if permit is not nothing and self._incomplete and not self._dry:
            # The chosen path must run whole: a write that search held back could hide a defect.
            self.go_back(self.steps, live=True)
        taken = self._take(step, permit, horizon)
        if permit is not nothing and not taken.writes and _offers_undo(taken):
            return self.linger(_UNDO_WINDOW)
        return taken

    def linger(self, horizon: int) -> Taken:
        """Give the last move more time: its write or its answer may be on a timer."""
        last, traffic = self.trail[-1], self.tab.traffic
        mark = len(traffic.sent)
        after = self.look(horizon)
        progress = last.progress.on(after, self.brief)
        sent = [*last.sent, *traffic.sent[mark:]]
        self._incomplete |= any(each.held for each in sent)
        self.trail[-1] = replace(last, after=after, sent=sent, progress=progress)
        self._end_if_arrived()
        return self.trail[-1]

    def hold_as_rows(self) -> None:
        """What was just written now has a row of its own, and what follows must be in that row."""
        last = self.trail[-1]
        kept = {name: b for name, b in last.progress.bound.items() if b.kind != "input"}
        self.trail[-1] = replace(
            last, progress=Progress(kept, written=frozenset(last.progress.bound.keys() - kept))
        )

    def forget_last(self) -> None:
        """Take a move that did nothing off the trail."""
        self.trail.pop()

    def forget_an_echo(self) -> bool:
        """Text that repeats what was typed, and does nothing when pressed, is no suggestion."""
        *earlier, last = self.trail
        text = last.step.control
        if not (earlier and earlier[-1].step.op == "fill" and last.inert):
            return False
        if text is None or text.role != "text" or text.in_menu:
            return False
        self.echoes.add(text.key)
        self.forget_last()
        self.look()
        return True

    def clear_interruption(self, layer: int | None = None) -> bool:
        """Dismiss a banner or a popup. That is outside the path, since it may not come again."""
        for control in ways_out(self.view, layer, self.dismissed):
            if not self.tab.reach(control)["state"] and len(self.dismissed) < 20:
                # Its own request, such as a stored consent, is no part of the action.
                permit, self.tab.traffic.permit = self.tab.traffic.permit, nothing
                spoiled = self.tab.traffic.spoiled
                self._awaited = None
                act("click", control, "")
                self.dismissed.append(str(control))
                self.look(LOOK)
                self.tab.traffic.permit, self.tab.traffic.spoiled = permit, spoiled
                return True
        return False

    def scroll_until(self, found: Callable[[], object]) -> bool:
        """Like a glance, scrolling is no part of the path."""
        for _ in range(_MOST_SCROLLS):
            if not self.tab.scroll_on():
                break
            self.look(LOOK)
            if found():
                return True
        return False

    def _take(self, step: Step, permit: Permit, horizon: int) -> Taken:
        tab, traffic = self.tab, self.tab.traffic
        progress = self.progress
        recipe: Recipe | None = None
        control = step.control and self.ready(step.control)
        if control and self._capture:
            recipe = recipe_for(step, control, self.view, self.brief)
        before, mark, dialogs = self.view, len(traffic.sent), len(tab.dialogs)
        tabs, self._awaited = len(tab.context.pages), None
        traffic.permit = permit if permit in (everything, nothing) else self._sparing(permit)
        if self._dry:
            traffic.permit = partial(self._only_note, permit)
        if control and step.op == "fill" and control.type == "password":
            keep_typed(step.value)
        answers: list[str] = []
        tab.on_dialog = lambda dialog: self._answer(dialog, step, answers)
        picked = control is not None and self._act(step, control)
        if not control:
            tab.open(tab.site.url(step.value))
        after = self._arrive(before, horizon)
        sent = [
            s
            for s in traffic.sent[mark:]
            if s.route({}) not in self._ambient or permit is not nothing
        ]
        if any(s.is_write and s.route({}) not in self._ambient for s in sent):
            sent = [s for s in sent if s.route({}) not in self._ambient]
        self._incomplete |= any(s.held for s in traffic.sent[mark:])
        if answers and not step.answer:
            typed = {
                n: Binding("input") for n, s in self.brief.slots.items() if s.value == answers[0]
            }
            fresh = {name: binding for name, binding in typed.items() if name not in progress.bound}
            step = replace(step, answer=answers[0], binds={**step.binds, **fresh})
        if recipe:
            found = {
                "dialog": len(tab.dialogs) > dialogs,
                "opens_tab": len(tab.context.pages) > tabs,
                "by_calendar": picked,
            }
            recipe = recipe.model_copy(update=found)
        progress = progress.after(step, before, after, self.brief)
        taken = Taken(step, before, after, sent, tab.dialogs[dialogs:], progress, recipe, picked)
        self._note(taken, control)
        self.trail.append(taken)
        self._end_if_arrived()
        if taken.writes and after.url.startswith("http"):
            self._entry = after.url
        if was_not_kept(taken):
            raise Unreachable(f"the app did not keep what was entered in {control}")
        return taken

    def _only_note(self, permit: Permit, sent: Sent) -> bool:
        if not self._wanted and sent.route({}) not in self._ambient and permit(sent):
            self._wanted = sent
        return False

    def _end_if_arrived(self) -> None:
        if self._wanted:
            self.trail[-1] = replace(self.trail[-1], sent=[replace(self._wanted, held=False)])
            raise Arrived

    def _note(self, taken: Taken, control: Control | None) -> None:
        for attempt in self.attempts:
            if any(attempt.taken.before is earlier.before for earlier in self.trail):
                attempt.later.append(taken)
        if control and not self._incomplete:  # or what follows may be our own doing
            self._awaited = Attempt(taken, control, taken.after)
            self.attempts.append(self._awaited)

    def _arrive(self, before: View, horizon: int) -> View:
        """A single-page app may change its address well before it draws the new page."""
        after, deadline = self.look(horizon), time.monotonic() + _ARRIVAL_SECONDS
        while horizon > GLANCE and after.place != before.place and not after.texts_since(before):
            if time.monotonic() > deadline:
                break
            self.tab.pause(0.05)
            after = self.look(horizon)
        return after

    def _sparing(self, permit: Permit) -> Permit:
        """Once the expected write has gone, those that follow from it go too."""
        released = False

        def decide(sent: Sent) -> bool:
            nonlocal released
            released = released or permit(sent)
            return released

        return decide

    def ready(self, wanted: Control) -> Control:
        """The control as it is now, in view and free to be used."""
        tried: set[str] = set()
        while True:
            control = self.view.again(wanted)
            found: dict[str, Any] = self.tab.reach(control) if control else {"state": "gone"}
            state = found["state"]
            if control and not state:
                return control
            remedies: list[tuple[str, Callable[[], object]]] = [("wait", lambda: self.look(LOOK))]
            if control and state in ("hidden", "invisible"):
                remedies = [("hover", partial(self._hover_around, control))]
            if state == "covered":
                layer = found.get("layer")
                remedies.insert(0, (f"dismiss {layer}", partial(self._uncover, layer)))
            if control is None:
                remedies.append(
                    ("scroll", lambda: self.scroll_until(lambda: self.view.again(wanted)))
                )
            remedies.append(("wait longer", lambda: self.look(2500)))
            name, remedy = next(((n, r) for n, r in remedies if n not in tried), ("", None))
            if remedy is None or len(tried) > 8:
                cover = f' by "{found["cover"]}"' if found.get("cover") else ""
                raise Unreachable(f"{wanted} is {_STATE_WORDS.get(state, state)}{cover}", state)
            tried.add(name)
            remedy()

    def _hover_around(self, control: Control) -> None:
        self.tab.hover(control, "hostOf")
        self.look(LOOK)

    def _uncover(self, layer: int | None) -> None:
        if not self.clear_interruption(layer) and layer:
            self.clear_interruption()  # the layer was only the popup's backdrop

    def _act(self, step: Step, control: Control, *, may_retry: bool = True) -> bool:
        """Returns whether a date was picked in a calendar."""
        value = step.value
        if step.op == "select":
            labels = [option.label for option in control.options]
            if value not in labels or control.options[labels.index(value)].disabled:
                raise Unreachable(f'the option "{value}" of {control} cannot be chosen')
            value = str(labels.index(value))
        try:
            if step.op == "fill" and is_date(value):
                return give_date(control, value, picks=step.picks)
            act(step.op, control, value, replaces=step.replaces)
        except Error as error:
            if may_retry and "not attached" in error.message:
                self.look(LOOK)  # it was drawn again under our hand, before any event reached it
                return self._act(step, self.ready(control), may_retry=False)
            self._half_done = True
            problem = error.message.splitlines()[0]
            raise Stuck(f"could not {step.op} {control}: {problem}") from None
        return False

    def _answer(self, dialog: Dialog, step: Step, answers: list[str]) -> None:
        if dialog.type != "prompt":
            dialog.accept()
            return
        slots = [slot for slot in self.brief.slots.values() if slot.kind == "text"]
        quoted = [slot.value for slot in slots if fit(dialog.message, slot.value)]
        done = {*self.progress.bound, *step.binds}
        unbound = [slot.value for slot in slots if slot.name not in done]
        answers.append(step.answer or next(iter(unbound or quoted), dialog.default_value))
        dialog.accept(answers[-1])


def _offers_undo(taken: Taken) -> bool:
    fresh = taken.after.fresh_since(taken.before)
    return any("restore" in lexicon.means("acts", control.name) for control in fresh)
