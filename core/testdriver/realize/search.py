"""Rung 3: a bounded, best-first search for the next write, with every other write held back.

The page cannot be copied, so a node is the list of steps that leads to it, and going to another
branch means opening the start page again and repeating them.
"""

import heapq
from collections.abc import Collection
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import count

from testdriver.realize.committing import in_earnest
from testdriver.realize.control import Control
from testdriver.realize.memory import Memory
from testdriver.realize.outcomes import (
    drafted,
    gave_a_value,
    is_error_page,
    moved_on,
    should_lead_on,
)
from testdriver.realize.proposing import propose
from testdriver.realize.recalling import MustUse
from testdriver.realize.restraints import checked
from testdriver.realize.scene import Proposal, Scene
from testdriver.realize.shortcuts import needless_before
from testdriver.realize.tab import STARE, Stuck
from testdriver.realize.text import fit, template
from testdriver.realize.tooltips import read_tooltips
from testdriver.realize.traffic import nothing
from testdriver.realize.trail import Reason, Step, Taken
from testdriver.realize.view import View
from testdriver.realize.walk import Doubt, Unreachable, Walk

_STEP = 0.04  # so that of two equal plans the shorter wins
_FADE = 0.6
_STRAYING = 0.5  # for leaving the page of something that the goal names
_RESTART = 0.15
_SURELY_NEXT = 0.13
_DEAREST = 1.9
_DEEPEST = 14
_ANOTHER_ORDER = 0.55
_PATIENCE = 14  # moves


class NotFound(Stuck):
    """The search ended without a way."""


@dataclass(order=True)
class Node:
    cost: float
    order: int
    steps: tuple[Step, ...] = field(compare=False)
    proposal: Proposal | None = field(compare=False)


class Search:
    def __init__(
        self, walk: Walk, memory: Memory, *, avoid: Collection[str] = (), bold: bool = False
    ) -> None:
        self.walk = walk
        self.memory = memory
        self.avoid = avoid  # controls whose rehearsal brought no effect
        self._bold = bold
        self._frontier: list[Node] = []
        self._order = count()
        self._seen: set[object] = set()
        self.must_use: MustUse = {}
        self._moves = 0
        self._waited = 0
        self._behind: list[View] = []  # what these showed is not to be gone back to
        self.committed = False  # the control that should write was used: no other way may be
        self.pages: list[str] = []
        self.notes: list[str] = []
        self.best_progress: set[str] = set()

    def run(self, *, forward_only: bool = False) -> Taken:
        """Returns the move that wrote."""
        walk = self.walk
        steps = tuple(taken.step for taken in walk.trail[walk.fixed :])
        if not steps and walk.view.is_shut:
            self._clear_popup()
        asked = walk.trail[walk.fixed :] or walk.trail[-1:]
        self._behind = [taken.before for taken in asked] if forward_only else []
        self._expand(steps, 0)
        self._seen |= {(step.control.key, at) for at, step in enumerate(steps) if step.control}
        for kept in range(0 if forward_only else len(steps)):
            self._push(0.35 + 0.1 * (len(steps) - kept), steps[:kept], None)
        stared = False
        while not self._exhausted:
            if not stared and (not self._frontier or self._frontier[0].cost > 0.6):
                stared = True  # before any long shot, make sure that the page is not just slow
                self._look_again()
            if not self._frontier:
                break
            if wrote := self._try(self._next()):
                return wrote
        if self._frontier:
            self.notes.append(f"the budget ran out after {self._moves} moves")
        self.notes[:0] = [
            f"{c} is still there, but invisible to a person" for c, _ in self.must_use.values()
        ]
        raise NotFound

    @property
    def _exhausted(self) -> bool:
        return self._moves >= self.walk.budget.moves or self.walk.out_of_time

    def _next(self) -> Node:
        """The cheapest node, or one nearly as cheap that saves opening the start page again."""
        here = tuple(taken.step for taken in self.walk.trail[self.walk.fixed :])
        self._stop_waiting()
        within = self._frontier[0].cost + _RESTART
        near = [n for n in self._frontier if n.steps == here and n.cost <= within + _slack(n)]
        node = min(near, default=self._frontier[0])
        self._frontier.remove(node)
        heapq.heapify(self._frontier)
        return node

    def _stop_waiting(self) -> None:
        """A weak plan waits for a better one, but not until the budget is gone."""
        weak = [node for node in self._frontier if node.proposal and node.proposal.weakness]
        self._waited += bool(weak)
        late = self._moves > self.walk.budget.moves - 5 or self.walk.is_late
        if weak and (late or self._waited > _PATIENCE):
            best = min(weak)
            best.cost -= best.proposal.weakness if best.proposal else 0
            best.proposal = best.proposal and replace(best.proposal, weakness=0)
            heapq.heapify(self._frontier)

    def _revisit(self, steps: tuple[Step, ...], cost: float) -> None:
        self._expand(steps, cost)

    def _clear_popup(self) -> None:
        if not self.walk.fixed:
            self.walk.clear_interruption()

    def _clear_greeting(self) -> None:
        """A page may open with a tour or a notice on top, which says nothing of the goal."""
        walk = self.walk
        last = walk.trail[-1] if walk.trail else None
        if not (last and walk.view.is_shut and last.before.place != walk.view.place):
            return
        scene = Scene(walk.view, walk.trail, walk.progress, self.memory)
        stances = [scene.stance(control) for control in walk.view.usable]
        asks = any(c.family != "press" or c.role == "combobox" for c in walk.view.usable)
        said = walk.view.texts_since(last.before) if walk.view.path == last.before.path else ""
        said += " ".join(f"{c.dialog} {c.section} {c.name}" for c in walk.view.usable)
        asks = asks or any(fit(said, value) for value in walk.brief.public.values())
        if not (asks or scene.progress.armed or any(s.names_it or s.commits for s in stances)):
            walk.clear_interruption()

    def _look_again(self) -> None:
        walk = self.walk
        before = walk.view.appearance
        if walk.look(STARE).appearance != before and not walk.tab.traffic.spoiled:
            self._expand(tuple(taken.step for taken in walk.trail[walk.fixed :]), 0)

    def _try(self, node: Node) -> Taken | None:
        walk, proposal = self.walk, node.proposal
        if proposal and not self._is_new(node, proposal.step):
            return None
        try:
            walk.go_back(node.steps)
            self._moves += proposal is not None
            known = walk.progress.bound
            taken = walk.take(proposal.step, proposal.permit) if proposal else None
        except Doubt:
            raise
        except Stuck:
            if proposal and (proposal.decisive or proposal.step.rung == "replay"):
                raise
            walk.tab.require_browser()
            return None
        if proposal is None or taken is None:
            self._revisit(node.steps, node.cost)
            return None
        if taken.writes:
            return taken
        self._rule_on(taken, proposal)
        if taken.held and taken.before.place != taken.after.place:
            self.notes.append(
                f"{taken.after.path} sent {taken.held[0].route({})} as it opened: "
                "if that only reads, say so in World.is_read"
            )
        if walk.forget_an_echo():
            self._expand(node.steps, node.cost)
        elif taken.inert and not gave_a_value(taken):
            walk.forget_last()
        elif taken.held and not (moved_on(taken) or drafted(taken)):
            self.notes.append(f"{taken.step.control} would have sent {taken.held[0].route({})}")
            self._try_in_earnest(node, taken)
        elif not is_error_page(taken) and len(node.steps) < _DEEPEST:
            # What was meant to write and asked a question instead is followed to its end.
            cost = 0 if proposal.step.arms and proposal.permit is not nothing else node.cost
            lost = known.keys() - taken.progress.bound.keys()
            self._expand((*node.steps, proposal.step), cost + _STRAYING * bool(lost))
        return None

    def _try_in_earnest(self, node: Node, taken: Taken) -> None:
        """What was only to be looked at may turn out to send the very request that is wanted."""
        trail, old = self.walk.trail[:-1], self.memory.old_write
        is_new = taken.step.recalls is None or taken.step.answer  # a prompt may stand for a form
        if not (old.is_known and is_new) or taken.step.guessed:
            return
        progress = (trail[-1].progress if trail else self.walk.first).on(taken.before, old.brief)
        scene = Scene(taken.before, trail, progress, self.memory)
        if old.is_repeated_by(taken.held[0]) and (again := in_earnest(scene, taken.step)):
            if vetted := self._vetted(scene, again):
                self._push(vetted.cost, node.steps, vetted)

    def _rule_on(self, taken: Taken, proposal: Proposal) -> None:
        """Rule 3: what should have worked and did not is reported, never worked around."""
        step = taken.step
        known = step.rung == "replay" and step.op == "click" and step.recalls is not None
        lively = known and not self.memory.moves[step.recalls or 0].inert
        if taken.fizzled and should_lead_on(self.walk.trail, self.memory):
            raise Unreachable(f"{step.control} is dead: pressing it did nothing")
        if taken.inert and step.recalls is None and step.control:
            if taken.before.is_unfinished(step.control):
                return
        if taken.inert and (lively or (proposal.decisive and self.memory.moves)):
            raise Unreachable(f"{step.control} is dead: pressing it did nothing")
        if known and is_error_page(taken):
            raise Unreachable(f"{step.control} now leads to an error page")
        guessed = any(each.step.guessed for each in self.walk.trail)
        if proposal.decisive and self.memory.moves and not (taken.held or guessed):
            self._frontier.clear()
            self.committed = True

    def _is_new(self, node: Node, step: Step) -> bool:
        """A link is followed once, from wherever it is seen, and a site's menu is opened once."""
        control = step.control
        if control is None or step.op != "click" or step.guessed:
            return True
        if (control.key, len(node.steps)) in self._seen and control.navigates:
            return False  # the search began behind it
        told = frozenset(name for each in (*node.steps, step) for name in each.binds)
        key: object
        if control.navigates and "#" not in control.href:
            key = (
                control.href,
                frozenset(step.binds),
                control.shown,
                frozenset(self.must_use.keys() & {each.recalls for each in (*node.steps, step)}),
            )
        elif control.popup and control.in_banner and step.recalls is None:
            key = (control.key, told)
        else:
            return True
        fresh = key not in self._seen
        self._seen.add(key)
        return fresh

    def _expand(self, steps: tuple[Step, ...], cost: float) -> None:
        walk = self.walk
        if walk.view.place not in self.pages and self.pages:
            walk.look(STARE)  # its rows may be on their way
        self._clear_greeting()
        self._scroll_for_rows()
        scene = Scene(walk.view, walk.trail, walk.progress, self.memory)
        bound = scene.progress.bound
        state = (walk.view.appearance, frozenset((n, b.kind == "input") for n, b in bound.items()))
        paid: frozenset[object] = frozenset(
            self.must_use.keys() & {taken.step.recalls for taken in walk.trail}
        )
        paid |= {step.control for step in steps[-1:] if step.why is Reason.IS_A_PART}
        situation = (state, scene.progress.armed, paid, len(walk.echoes))
        if situation in self._seen:
            return
        self._seen.add(situation)
        if walk.view.place not in self.pages:
            self.pages.append(walk.view.place)
            self.notes += ["a closed shadow root could not be read"] * walk.view.sealed
        self.best_progress = max(self.best_progress, set(bound), key=len)
        if scene.progress.inputs and scene.needed <= bound.keys():
            self._put_off_other_orders(steps)
        proposals = self._proposals(scene)
        if all(proposal.cost > _SURELY_NEXT for proposal in proposals) and read_tooltips(walk):
            scene = Scene(walk.view, walk.trail, walk.progress, self.memory)
            proposals = self._proposals(scene)
        for proposal in proposals:
            if any(proposal.step.control not in scene.view.fresh_since(v) for v in self._behind):
                if not _saves_a_field(scene, proposal):
                    continue
            # What a page offers says more than how it was reached, so old costs fade.
            way = steps[: len(steps) - needless_before(proposal.step, walk.trail[walk.fixed :])]
            self._push(cost * _FADE + proposal.cost + proposal.weakness + _STEP, way, proposal)

    def _put_off_other_orders(self, steps: tuple[Step, ...]) -> None:
        """Once a form is complete, there is little to gain from filling it in another order."""
        for node in self._frontier:
            on_the_way = all(a is b for a, b in zip(node.steps, steps, strict=False))
            step = node.proposal and node.proposal.step
            if step and on_the_way and step.works_a_field and step.control:
                if any(c.form == step.control.form for c in self.walk.progress.inputs):
                    node.cost = max(node.cost, _ANOTHER_ORDER)
        heapq.heapify(self._frontier)

    def _scroll_for_rows(self) -> None:
        """Once for each page that shows a list in which no argument is to be seen."""
        walk = self.walk
        slots = [s for n, s in walk.brief.slots.items() if n not in walk.progress.bound]

        def shows_one() -> bool:
            names = [control.name for control in walk.view.usable]
            things = (slot for slot in slots if not slot.family)
            return any(s.named_by(n) and not s.says_more(n) for s in things for n in names)

        listed = any(control.anchor for control in walk.view.usable)
        if slots and listed and walk.view.place not in self.pages and not shows_one():
            walk.scroll_until(shows_one)

    def _proposals(self, scene: Scene) -> list[Proposal]:
        found, tie = propose(scene, self.must_use, partial(self._vetted, scene), bold=self._bold)
        self.notes += [tie] if tie else []
        return found

    def _vetted(self, scene: Scene, proposal: Proposal) -> Proposal | None:
        step = proposal.step
        if step.control and step.control.href.startswith("http"):
            if not self.walk.tab.site.allows(step.control.href):
                return None
        if proposal.permit is nothing:
            return proposal
        if (permit := checked(scene, proposal.permit, step)) is not proposal.permit:
            proposal = replace(proposal, permit=permit)
        used = {taken.step.recalls for taken in scene.trail} | {step.recalls}
        used |= {index for index, owed in self.must_use.items() if _was_pressed(scene, *owed)}
        if step.control and template(step.control.name, scene.brief.public) in self.avoid:
            return None
        if self.must_use.keys() - used:  # writing now would be a way around it
            return (
                replace(proposal, permit=nothing, decisive=False)
                if (step.binds or step.op != "click") and not proposal.decisive
                else None
            )
        return proposal

    def _push(self, cost: float, steps: tuple[Step, ...], proposal: Proposal | None) -> None:
        if cost <= _DEAREST:
            # Later nodes win ties, which keeps the search on the page that it is on.
            heapq.heappush(
                self._frontier, Node(round(cost, 3), -next(self._order), steps, proposal)
            )


def _slack(node: Node) -> float:
    """A button that may send only the old request is quickly tried, and may end it all."""
    step = node.proposal and node.proposal.step
    if not (step and step.control and step.why is Reason.AS_BEFORE):
        return 0
    ends_a_form = step.control.submits and any(earlier.works_a_field for earlier in node.steps)
    return _RESTART * (3 if ends_a_form else bool(step.binds))


def _was_pressed(scene: Scene, control: Control, page: str) -> bool:
    """That very one, which came into sight, though it was not taken for the remembered move."""
    on_its_page = (taken.step.control for taken in scene.trail if taken.before.place == page)
    return any(
        used and (used.number, used.key) == (control.number, control.key) for used in on_its_page
    )


def _saves_a_field(scene: Scene, proposal: Proposal) -> bool:
    """A field that saved on change may have gained a button for that."""
    last, button = scene.last, proposal.step.control
    if not (last and button and proposal.decisive) or last.step.op == "click" or last.writes:
        return False
    return scene.belongs_to_entered(button) and scene.stance(button).commits
