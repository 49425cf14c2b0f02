"""One action: keep to the remembered path where it holds, and search for the rest."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from testdriver.evidence.calls import Call
from testdriver.evidence.surface import Move, Plan
from testdriver.realize import guards
from testdriver.realize.browser.expectations import awaited
from testdriver.realize.browser.tab import GLANCE
from testdriver.realize.errors import NotFound, Stuck, Unreachable
from testdriver.realize.gate import Standing
from testdriver.realize.guards.impostors import refuse_a_lost_question, refuse_turncoats
from testdriver.realize.guards.legibility import bad_labels
from testdriver.realize.page.trail import Attempt, Purpose, Step, Taken
from testdriver.realize.page.view import View
from testdriver.realize.path.memory import Memory, acts, enters
from testdriver.realize.path.questions import asks_again
from testdriver.realize.replay import exactly, follow, watch_for
from testdriver.realize.search.acknowledging import acknowledgement
from testdriver.realize.search.guiding import GuidedSearch
from testdriver.realize.search.journal import Found, Journal, why_held
from testdriver.realize.search.model import Model
from testdriver.realize.search.scoring import LIMITS, Candidate
from testdriver.realize.search.search import Search, Terms
from testdriver.realize.text import placeholders
from testdriver.realize.walk import Walk

_MOST_WRITES = 6
_MOST_PLANS = 4
_NEARBY = 6  # moves that may free a remembered control: a box to tick, a field to fill or leave


@dataclass
class Ladder:
    walk: Walk
    moves: Sequence[Move]
    terms: Terms
    adapt: bool = True
    model: Model | None = None
    plan: Plan | None = None  # a person or a rehearsal has cleared it
    journal: Journal = field(default_factory=Journal)
    _waits: dict[int | None, tuple[Call, ...]] = field(default_factory=dict)
    _is_complete: bool = False
    _cleared: str = ""  # the key of `plan`

    def climb(self) -> None:
        walk, index = self.walk, 0
        watch_for(walk, (*self.moves, *(self.plan.path.moves if self.plan else ())))
        rows = [mark for move in self.moves if move.target for mark in move.target.row]
        walk.tab.skims = bool(self.moves) and all(map(placeholders, rows))
        walk.begin(live=bool(self.moves or self.plan))
        while index < len(self.moves):
            walk.memory = Memory(walk.brief, self.moves, index)
            index = self._advance(index)
        if not self.moves:
            self._search()
        self._finish()
        if objection := self._audit(walk.trail, walk.attempts):
            raise objection
        walk.tab.traffic.errors += bad_labels(walk.trail, walk.brief)
        for at, taken in enumerate(walk.trail):
            if waits := self._waits.pop(taken.step.recalls, None):
                walk.trail[at] = replace(taken, step=replace(taken.step, waits=waits))

    def _advance(self, index: int) -> int:
        """Make remembered move `index`, or repair the path from there. Returns the next index."""
        walk, move = self.walk, self.moves[index]
        if move.waits and index not in self._waits:
            self._waits[index] = awaited(walk.tab, move.waits, walk.brief.values)
            walk.eyes.look()
        step = exactly(walk, walk.memory, index)
        if step is None or self._is_used_up(step, index) or _is_past_the_last_page(step):
            return self._repair()
        if index == walk.memory.writer and (dictation := self._new_dictation(move)):
            walk.take(dictation)
            return index
        cleared = all(taken.cleared for taken in walk.here.unsent)
        try:
            if self._may_be_another_widget(step, index):
                taken = walk.make(step, cleared=cleared)
            else:
                taken = walk.take(step, cleared=cleared, horizon=GLANCE)
        except Unreachable as obstacle:
            if not self.adapt or obstacle.state in ("failed", "gone"):
                raise
            # A menu may now hold it, or it may wait for something. The guards see that it is used.
            return self._repair(None if obstacle.state in ("hidden", "invisible") else _NEARBY)
        return self._after(taken, index)

    def _new_dictation(self, move: Move) -> Step | None:
        """A question may now want a name typed, and yet leave its button switched on."""
        view = self.walk.view
        if not (self.adapt and move.target and move.only_guards) or move.page == view.signature:
            return None
        asked = acknowledgement(self.walk.here)
        return asked if asked and asked.op == "fill" else None

    def _may_be_another_widget(self, step: Step, index: int) -> bool:
        """A plain field may have become a typeahead, or a field of chips."""
        move, following = self.moves[index], self.moves[index + 1 : index + 2]
        if move.op != "fill" or move.page in ("", self.walk.view.signature):
            return False
        return not any(m.op == "press" or set(m.binds) & set(step.gives) for m in following)

    def _is_used_up(self, step: Step, index: int) -> bool:
        """A question's answer may bear the very name of the button that raised it."""
        target = self.moves[index].target
        if step.op != "click" or step.control is None or target is None:
            return False
        earlier = {move.target.shape for move in self.moves[:index] if move.target}
        return target.shape not in earlier and self.walk.here.was_used(step.control)

    def _after(self, taken: Taken, index: int) -> int:
        walk, move, control = self.walk, self.moves[index], taken.step.control
        is_last = index == len(self.moves) - 1
        if taken.acted:
            return self._after_a_write(taken, index)
        if walk.refused and not (enters(move) and index < walk.memory.writer):
            self.journal.tried(Candidate(taken.step, {}), taken, walk.refused)
            walk.go_back(walk.steps[:-1])  # it was not what it seemed
            return self._repair()
        if not (is_last or move.writes):
            _refuse_a_dead_end(taken, move)
        was_a_link = move.target and move.target.href and control and not control.navigates
        used_to_write = acts(move) or (is_last and was_a_link)
        if used_to_write and (is_last or move.op != "fill") and self.adapt:
            # It now opens or waits for something: follow that, and nothing else.
            del walk.trail[len(walk.trail) - taken.inert :]
            if not self._search(since=taken.before):
                walk.trail += [taken] * taken.inert
                return len(self.moves)  # the path ran as before; the effect will tell
            return self._next_index()
        return index + 1

    def _after_a_write(self, taken: Taken, index: int) -> int:
        """The remembered write may have come before its move."""
        walk, memory = self.walk, self.walk.memory
        if index == memory.writer or not self._is_the_old_write(taken):
            return index + 1
        if enters(self.moves[index]) and exactly(walk, memory, index + 1):
            return index + 1  # the field has saved a draft, and the form goes on
        if not taken.dialogs:
            refuse_a_lost_question(memory, taken)
        return memory.writer + 1

    def _is_the_old_write(self, taken: Taken) -> bool:
        routes = {sent.route(self.walk.brief.public) for sent in taken.writes}
        return not routes.isdisjoint(self.walk.memory.old.writes)

    def _repair(self, patience: int | None = None) -> int:
        walk, memory = self.walk, self.walk.memory
        is_told = bool(walk.fixed) and not walk.here.missing(None, {})
        if is_told and all(
            move.only_guards for move in self.moves[memory.first : memory.writer + 1]
        ):
            return memory.writer + 1  # the classifier will say that a safeguard was lost
        refuse_turncoats(memory, walk.view)
        try:
            self._search(patience=patience)
        except NotFound:
            if not is_told:
                raise
            del walk.trail[walk.fixed :]  # one write now does what two did, or no effect will come
        return self._next_index()

    def _next_index(self) -> int:
        """Later moves are done too if they only gave what a new form has already taken."""
        index = self.walk.memory.writer + 1
        earlier = {name for move in self.moves[:index] for name in move.binds}
        later = {name for move in self.moves[index:] for name in move.binds} - earlier
        return (
            len(self.moves) if self._is_complete or set() < later <= self.walk.here.given else index
        )

    def _finish(self) -> None:
        """After a write, the app may ask for confirmation, or for what is still missing."""
        walk = self.walk
        for _ in range(_MOST_WRITES):
            last = walk.trail[-1] if walk.trail and not self._is_complete else None
            if not (last and last.acted and self.adapt):
                return
            is_new = not self._is_the_old_write(last)
            if is_new and last.step.purpose is Purpose.GOES_ON and not last.step.arms:
                self._search(since=last.before)
            elif is_new and self._has_left_something_out(last):
                walk.hold_as_rows()
                self._search()
            else:
                is_asked = last.writes and asks_again(last, walk.memory)
                if not (is_asked and self._search(since=last.before)):
                    return

    def _has_left_something_out(self, last: Taken) -> bool:
        walk = self.walk
        if last.step.rung == "replay" or not walk.here.missing(None, last.step.binds):
            return False
        told = {name for taken in walk.trail for name in taken.progress.bound}
        return bool(walk.memory.needed - told)

    def _search(self, *, since: View | None = None, patience: int | None = None) -> bool:
        """Returns whether the write was made. With `since`, only what came since may be used."""
        walk, journal = self.walk, self.journal
        walk.eyes.read_every_row()
        if self.plan and self._follow(self.plan):
            return True
        if not self.adapt and self.moves:
            lost = self.moves[walk.memory.first].target
            raise Unreachable(f"the remembered path ends at {lost}, and adapting is switched off")
        kept, steps = list(walk.trail), walk.steps
        search = Search(walk, self.terms, journal, self._audit)
        if search.run(since=since, patience=patience):
            return True
        is_unsure = all(found.doubt > LIMITS["weak"] for found in search.best())
        if self.model and is_unsure and not (since or patience or journal.objection):
            earlier, search = search.found, GuidedSearch(walk, self.terms, journal, self._audit)
            if search.ask(self.model, steps):
                return True
            search.found += earlier
        if self._settle(search):
            return True
        walk.trail[:] = kept
        if since and not journal.objection:
            return False
        raise (
            journal.objection
            or self._audit(kept, walk.attempts, broken_only=True)
            or NotFound(journal.why_not_found(walk))
        )

    def _settle(self, search: Search) -> bool:
        """No write was sure. The best plan is rehearsed, or else held for a person."""
        while plans := search.best():
            search.survey(plans[0].trail)
            if not (plans := search.best()):
                break
            if plans[0].doubt > LIMITS["weak"] and any(each.ruling.sends for each in search.found):
                break  # the sure way was objected to, and that is what a person should hear
            if plans[0].ruling.sends:  # it only waited for the other routes to be looked into
                return search.send(plans[0])
            if plans[0].key == self._cleared:  # its replay lost the way, and the search refound it
                return search.send(plans[0])
            self.journal.plans = tuple(map(Found.as_plan, plans[:_MOST_PLANS]))
            if not (self.terms.rehearses and plans[0].ruling.standing is Standing.RELATED):
                self.walk.go_back([taken.step for taken in plans[0].trail[self.walk.fixed : -1]])
                held = why_held(self.journal.plans[0], self.walk.brief)
                raise Stuck("; ".join((*self.journal.of_the_model[:2], held)))
            self.journal.plans, self.journal.rehearsed = self.journal.plans[1:], plans[0].key
            self.journal.is_the_old_way = plans[0].is_the_old_way
            if search.send(plans[0]) or search.go_on():
                return True
        return False

    def _follow(self, plan: Plan) -> bool:
        """Where the plan no longer fits, or ends short of a write, a search takes over."""
        self.plan, self._cleared = None, plan.path.key
        self.journal.is_the_old_way = plan.is_the_old_way
        if not follow(self.walk, plan, self.moves):
            return False
        self._is_complete = plan.is_whole
        return plan.is_whole or not self.walk.steps

    def _audit(
        self, trail: Sequence[Taken], attempts: Sequence[Attempt], *, broken_only: bool = False
    ) -> Stuck | None:
        seen = self.walk.eyes.seen if trail or broken_only else ()
        found = guards.objections(self.walk.memory, trail, attempts, seen)
        return next(
            (each for each in found if not broken_only or isinstance(each, Unreachable)), None
        )


def _is_past_the_last_page(step: Step) -> bool:
    is_off = step.control is not None and step.control.state == "disabled"
    return is_off and step.purpose is Purpose.TURNS_THE_PAGE


def _refuse_a_dead_end(taken: Taken, move: Move) -> None:
    """Rule 3, for a move on the way to the write."""
    control = taken.step.control
    if taken.met_an_error_page:
        what = control or f"the address {taken.step.value}"
        raise Unreachable(f"{what} now leads to an error page")
    if not taken.inert or move.inert or move.op != "click":
        return
    pressed = control and control.number
    inside = (c for c in taken.before.controls if pressed in (c.number, *c.lineage[-3:]))
    if not any(c.current or c.expanded or c.checked for c in inside):  # else it was on already
        raise Unreachable(f"{control} is dead: pressing it did nothing")
