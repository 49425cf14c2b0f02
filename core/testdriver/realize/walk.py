"""Makes moves in the browser, asks the gate about what they send, and keeps the trail.

Replay, search, rehearsal, signing in and a person's picks all go through here.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import partial

from testdriver.evidence.surface import Consultation
from testdriver.realize import gate, widgets
from testdriver.realize.browser.recipes import recipe_for
from testdriver.realize.browser.tab import GLANCE, LATE, LOOK, STARE, Tab
from testdriver.realize.browser.traffic import everything, nothing
from testdriver.realize.errors import Stuck, Unreachable
from testdriver.realize.eyes import Eyes
from testdriver.realize.page.control import Control
from testdriver.realize.page.request import Sent, is_chatter
from testdriver.realize.page.trail import Attempt, Binding, Progress, Step, Taken
from testdriver.realize.page.view import View
from testdriver.realize.path import progress as telling
from testdriver.realize.path.fingerprints import row_slots
from testdriver.realize.path.memory import Memory
from testdriver.realize.path.situation import Situation
from testdriver.realize.path.writes import Write, counts_as_a_write
from testdriver.realize.text import fit, placeholders
from testdriver.realize.widgets.readback import was_not_kept
from testdriver.realize.words import lexicon
from testdriver.realize.words.brief import Brief

_MOST_STEPS_OF_A_WIDGET = 4
_LONG_ODDS = 0.5
Veto = Callable[[Sequence[Taken]], bool]  # given the trail as it would be. It can only hold back


class Arrived(Exception):
    """A walk that may send nothing has come to its write."""


@dataclass
class _Passage:
    """The requests of one move."""

    step: Step
    here: Situation
    cleared: bool
    veto: Veto | None
    released: Sent | None = None  # those that follow from it go too
    refused: list[tuple[Sent, gate.Ruling]] = field(default_factory=list)


class Walk:
    def __init__(self, tab: Tab, brief: Brief, *, capture: bool = False, dry: bool = False) -> None:
        """A `dry` walk holds every write, and ends at the first that another would have sent."""
        self.tab, self.brief, self.memory = tab, brief, Memory(brief)
        self.eyes = Eyes(tab, brief)
        self.trail: list[Taken] = []
        self.attempts: list[Attempt] = []
        self.consultations: list[Consultation] = []
        self.restarts = 0
        self._capture, self._dry = capture, dry
        self._entry = tab.site.url(brief.start_path)
        self._first = Progress({name: Binding("start") for name in placeholders(brief.start)})
        self._ambient: set[tuple[str, str]] = set()  # writes that the start page makes by itself
        self._owes_its_start = False  # they have only ever been held
        self.held_at_the_start: list[str] = []
        self._is_confined = True  # to the path of base_url, unless the start is outside it
        self._preferences: object = None
        self._half_done = False  # a move failed, and may have left something open
        self._landings: dict[Step, tuple[Taken, ...]] = {}
        self._passage: _Passage | None = None
        self._here: Situation | None = None

    @property
    def view(self) -> View:
        return self.eyes.view

    @property
    def here(self) -> Situation:
        known, trail = self._here, tuple(self.trail)
        if not known or (known.view, known.trail, known.memory) != (self.view, trail, self.memory):
            told = telling.on_page(
                trail[-1].progress if trail else self._first, self.view, self.brief
            )
            known = self._here = Situation(self.view, trail, told, self.memory)
        return known

    @property
    def fixed(self) -> int:
        """How many moves there is no going back on: all up to the last write."""
        return max((at for at, taken in enumerate(self.trail, 1) if taken.acted), default=0)

    @property
    def steps(self) -> tuple[Step, ...]:
        """Those since the last write, which can be made again."""
        return tuple(taken.step for taken in self.trail[self.fixed :])

    @property
    def is_whole(self) -> bool:
        """Whether nothing on the way here was held back, which could have hidden a defect."""
        return not (self._owes_its_start or any(taken.held for taken in self.trail[self.fixed :]))

    @property
    def _is_a_fair_try(self) -> bool:
        """A button is not to blame if its form was filled in against the odds."""
        entries = (step for step in self.steps if step.op == "fill" and step.recalls is None)
        return self.is_whole and all(step.cost < _LONG_ODDS for step in entries)

    @property
    def refused(self) -> tuple[Sent, gate.Ruling] | None:
        """Of what the last move was not let send, that which came nearest to going."""
        refused = self._passage.refused if self._passage else []
        return max(refused, key=lambda pair: pair[1].standing, default=None)

    def is_home(self, url: str) -> bool:
        return self.tab.site.is_home(url) if self._is_confined else self.tab.site.allows(url)

    def begin(self, *, live: bool) -> None:
        """`live` lets through what the start page sends as it opens."""
        if not self.tab.site.allows(self._entry):
            raise Stuck(f"start={self.brief.start!r} is on another origin; add it to World.origins")
        status, writes = self._open(self._entry, live=live and not self._dry)
        self._ambient |= {sent.kind for sent in writes}
        self.held_at_the_start += [
            sent.route({}) for sent in writes if sent.held and not is_chatter(sent.path)
        ]
        if not self.restarts:
            self._preferences = self.tab.preferences()
            self._is_confined = self.tab.site.is_home(self.view.url)
            self._owes_its_start = any(sent.held for sent in writes) and not self._dry
        if status and status >= 400 and not self.view.usable:
            raise Stuck(f"the start page {self.view.path} answered {status}")

    def restart(self, *, whole: bool = False) -> None:
        """Be where the last write left off. `whole` is for a plan that is about to be sent."""
        self.restarts += 1
        del self.trail[self.fixed :]
        self.begin(live=whole and self._owes_its_start)
        self._owes_its_start &= not whole

    def go_back(self, steps: Sequence[Step]) -> None:
        """Be where `steps` lead, counted from the last write, with their writes held."""
        if self._half_done or self.steps != tuple(steps[: len(self.steps)]):
            if not self._land_on_the_way(steps):
                self.restart()
        for step in steps[len(self.steps) :]:
            self.take(step, veto=lambda trail: bool(trail[-1].writes))

    def make(self, step: Step, *, cleared: bool = False, veto: Veto | None = None) -> Taken:
        """One move: the step, and those that its widget needs to take the value."""
        taken = self.take(step, cleared=cleared, veto=veto)
        for _ in range(_MOST_STEPS_OF_A_WIDGET):
            here = self.here
            owed = [*(here.slots[n] for n in taken.step.gives if n in here.slots), *here.open_slots]
            is_open = taken.step.works_a_field and not (taken.acted or taken.moved)
            following = is_open and widgets.next_step(taken, owed, here.aim.takes_away)
            if not following:
                break
            rows = {name: Binding("input", b.naming) for name, b in step.binds.items()}
            binds = {**rows, **following.binds} if following.gives else {}
            taken = self.take(replace(following, binds=binds, cost=step.cost), veto=veto)
            if taken.inert and following.control and following.control.role == "text":
                self.trail.pop()  # it only repeated what was typed
                return self.trail[-1]
        return taken

    def take(
        self, step: Step, *, cleared: bool = False, veto: Veto | None = None, horizon: int = LOOK
    ) -> Taken:
        tab, traffic = self.tab, self.tab.traffic
        control = step.control and self._ready(step, step.control)
        here, is_fair = self.here, self._is_a_fair_try
        row = row_slots(control, self.brief) if control and self._capture else None
        recipe = (
            recipe_for(step, control, here.view, self.brief, row)
            if control and row is not None
            else None
        )
        mark, dialogs, tabs = len(traffic.sent), len(tab.dialogs), len(tab.context.pages)
        passage = self._passage = _Passage(replace(step, control=control), here, cleared, veto)
        traffic.permit = partial(self._may_go, passage)
        answers: list[str] = []
        tab.accept_dialogs(partial(self._answer, passage, answers))
        picked = self._act(step, control)
        after = self.eyes.arrive(here.view, horizon)
        if recipe:
            found = {
                "dialog": len(tab.dialogs) > dialogs,
                "opens_tab": len(tab.context.pages) > tabs,
            }
            recipe = recipe.model_copy(update=found | {"by_calendar": picked})
        taken = Taken(
            step, here.view, after, (), tab.dialogs[dialogs:], recipe=recipe, picked=picked
        )
        is_anothers = bool(
            control and step.recalls is None and not cleared and here.is_anothers(control)
        )
        self.trail.append(
            replace(taken, answer="".join(answers[:1]), cleared=cleared, is_anothers=is_anothers)
        )
        taken = self._conclude(mark)
        if not (taken.acted or passage.refused) and (wait := self._patience_for(taken, here)):
            taken = self.linger(wait)
        if control:
            self._note(Attempt(taken, control, taken.after, is_spoiled=not is_fair))
        if was_not_kept(taken):
            self._fail(
                step,
                control,
                Unreachable(f"the app did not keep what was entered in {control}", "failed"),
            )
        return taken

    def linger(self, horizon: int) -> Taken:
        """Give the last move more time: its write or its answer may be on a timer."""
        assert self._passage
        mark, self.tab.traffic.permit = (
            len(self.tab.traffic.sent),
            partial(self._may_go, self._passage),
        )
        self.trail[-1] = replace(self.trail[-1], after=self.eyes.look(horizon))
        return self._conclude(mark)

    def hold_as_rows(self) -> None:
        """What was just written now has a row of its own, and what follows must be in that row."""
        told = self.trail[-1].progress.bound
        kept = {name: binding for name, binding in told.items() if binding.kind != "input"}
        progress = Progress(kept, written=frozenset(told.keys() - kept))
        self.trail[-1] = replace(self.trail[-1], progress=progress)

    def _may_go(self, passage: _Passage, sent: Sent) -> bool:
        step, here = passage.step, passage.here
        if not counts_as_a_write(sent, step, self.memory):
            return True
        if passage.released or self._is_an_aside(sent):
            return bool(passage.released or passage.cleared) and not (self._dry and sent.is_write)
        at_home = self.is_home(here.view.url)
        ruling = gate.rule(Write(sent, step, here), cleared=passage.cleared, at_home=at_home)
        as_if_sent = Taken(step, here.view, here.view, [sent], progress=here.progress, acted=True)
        if ruling.sends and not (passage.veto and passage.veto([*here.trail, as_if_sent])):
            passage.released = sent
            return not (self._dry and sent.is_write)
        passage.refused.append((sent, ruling))
        return False

    def _is_an_aside(self, sent: Sent) -> bool:
        """It goes with the action or not at all, and is never taken for the action itself."""
        values = self.brief.public.values()
        says_which = any(value in values for _, value in sent.payload) or "*" in sent.route({})
        is_routine = sent.kind in self._ambient or (is_chatter(sent.path) and not says_which)
        is_remembered = self.memory.old.writes[-1:] == (sent.route(self.brief.public),)
        return sent.is_beacon or (
            is_routine and not (is_remembered or any(v in values for _, v in sent.payload))
        )

    def _conclude(self, mark: int) -> Taken:
        """Put on the last move what has been sent since `mark`, and what it has told the app."""
        assert self._passage
        last, passage, traffic = self.trail[-1], self._passage, self.tab.traffic
        released, here = passage.released, passage.here
        new = [
            s for s in traffic.sent[mark:] if s is released or s.held or s.kind not in self._ambient
        ]
        told = telling.after(here.progress, passage.step, last.before, last.after, self.brief)
        last = replace(last, sent=[*last.sent, *new], progress=told)
        acted = released is not None and (released.is_write or not self._only_asks(last))
        last = self.trail[-1] = replace(last, acted=acted)
        if not (passage.cleared or acted):
            traffic.permit = nothing
        if released and acted and self._dry:
            self.trail[-1] = replace(last, sent=[replace(released, held=False)])
            raise Arrived
        if acted and released and released.is_write and last.after.url.startswith("http"):
            self._entry, self._owes_its_start = last.after.url, False
        elif last.after.url != last.before.url and not (told.inputs or last.held):
            self._landings[last.step] = tuple(self.trail)
        return last

    def _only_asks(self, taken: Taken) -> bool:
        """A link that might have acted has led to a form or a question."""
        if taken.step.recalls is not None and taken.step.recalls < self.memory.writer:
            return True
        brought = [c for c in taken.after.brought_since(taken.before) if not c.frames_the_page]
        ways_on = (self.memory.stance(c) for c in brought if c.role == "button" and not c.column)
        return any(way.commits or way.names_it for way in ways_on)

    def _patience_for(self, taken: Taken, here: Situation) -> int:
        """How far off a timer may be that could yet send the move's write."""
        step, control = taken.step, taken.step.control
        offers_undo = any(
            "restore" in lexicon.means("acts", c.name) for c in taken.fresh if not c.anchor
        )
        if (offers_undo and not taken.moved) or (
            step.recalls == self.memory.writer
            and self.memory.old.writes
            and (taken.inert or step.op != "click")
        ):
            return LATE
        saves_itself = control and step.gives and not taken.after.has_submit(control)
        is_replayed = taken.cleared and step.recalls is not None
        is_told = not (is_replayed or here.missing(control, step.binds))
        if control and saves_itself and is_told and not here.buttons_of(control):
            return LATE
        return STARE if (saves_itself and is_told) or (taken.inert and step.op == "click") else 0

    def _open(self, url: str, *, live: bool) -> tuple[int | None, list[Sent]]:
        traffic, self._half_done, self.eyes.awaited = self.tab.traffic, False, None
        traffic.permit, mark = everything if live else nothing, len(traffic.sent)
        if self.restarts and not self.fixed:
            self.tab.restore_preferences(self._preferences)
        status = self.tab.open(url)
        self.eyes.look(GLANCE if live else LOOK)
        return status, [sent for sent in traffic.sent[mark:] if sent.is_write]

    def _land_on_the_way(self, steps: Sequence[Step]) -> bool:
        """Open the last address that `steps` have led to, if it still looks as it did then."""
        for count in range(len(steps), 0, -1):
            trail = self._landings.get(steps[count - 1], ())
            if tuple(taken.step for taken in trail[self.fixed :]) == tuple(steps[:count]):
                self.restarts += 1
                self._open(trail[-1].after.url, live=False)
                if self.view.appearance == trail[-1].after.appearance:
                    self.trail[:] = trail
                    return True
                del self._landings[steps[count - 1]]
                return False
        return False

    def _ready(self, step: Step, wanted: Control) -> Control:
        try:
            return self.eyes.ready(wanted)
        except Unreachable as obstacle:
            self._fail(step, wanted, obstacle)
            raise

    def _act(self, step: Step, control: Control | None) -> bool:
        self.eyes.awaited = None
        if control is None and step.op == "press":
            self.tab.page.keyboard.press(step.value)
            return False
        if control is None:
            self.tab.open(self.tab.site.url(step.value))
            return False
        try:
            try:
                return self.tab.act(step, control)
            except Unreachable as obstacle:
                if obstacle.state != "gone":
                    raise
                self.eyes.look(LOOK)  # it was drawn again under our hand
                return self.tab.act(step, self.eyes.ready(control))
        except Unreachable as obstacle:
            self._half_done, self.tab.traffic.permit = True, nothing
            self._fail(step, control, obstacle)
            raise

    def _fail(self, step: Step, control: Control | None, obstacle: Unreachable) -> None:
        if control and obstacle.state not in ("gone", "hidden"):
            taken = Taken(step, self.view, self.view, progress=self.here.progress)
            self.attempts.append(
                Attempt(taken, control, self.view, str(obstacle), not self.is_whole)
            )
        raise obstacle

    def _note(self, attempt: Attempt) -> None:
        on_the_way = {taken.step for taken in self.trail[:-1]}
        for earlier in (each for each in self.attempts if each.taken.step in on_the_way):
            earlier.later.append(attempt.taken)
        self.attempts.append(attempt)
        self.eyes.awaited = attempt

    def _answer(self, passage: _Passage, answers: list[str], question: str, default: str) -> str:
        """A prompt takes an argument that is still to give, or else the one that it quotes."""
        step, told = passage.step, passage.here.progress.bound
        unbound = [n for n in self.brief.public if n not in told and n not in step.binds]
        quoted = [value for value in self.brief.public.values() if fit(question, value)]
        answers.append(
            step.answer
            or next(iter([*map(self.brief.public.__getitem__, unbound), *quoted]), default)
        )
        given = {
            name: Binding("input") for name in unbound if self.brief.public[name] == answers[-1]
        }
        passage.step = replace(step, binds={**step.binds, **given})
        return answers[-1]
