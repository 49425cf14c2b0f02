"""Rung 3: a bounded, best-first search for the next write, with every other write held back.

The page cannot be copied, so a node is the list of steps that leads to it, and going to another
branch means opening the start page again and repeating them.
"""

from collections.abc import Collection
from dataclasses import replace
from functools import partial

from testdriver.realize.arriving import clear_greeting, scroll_for_rows
from testdriver.realize.committing import in_earnest
from testdriver.realize.control import Control
from testdriver.realize.frontier import Frontier, Node
from testdriver.realize.memory import Memory
from testdriver.realize.outcomes import (
    drafted,
    gave_a_value,
    is_error_page,
    leads_nowhere,
    moved_on,
    should_lead_on,
    was_done_by_a_link,
)
from testdriver.realize.proposing import propose
from testdriver.realize.recalling import MustUse
from testdriver.realize.restraints import checked
from testdriver.realize.scene import Proposal, Scene
from testdriver.realize.shortcuts import needless_before
from testdriver.realize.tab import STARE, Stuck
from testdriver.realize.text import template
from testdriver.realize.tooltips import read_tooltips
from testdriver.realize.traffic import nothing
from testdriver.realize.trail import Reason, Step, Taken
from testdriver.realize.view import View
from testdriver.realize.walk import Doubt, Unreachable, Walk

_STEP = 0.04  # so that of two equal plans the shorter wins
_FADE = 0.6
_STRAYING = 0.5  # for leaving the page of something that the goal names
_SURELY_NEXT = 0.13
_DEEPEST = 14


class NotFound(Stuck):
    """The search ended without a way."""


class Search:
    def __init__(
        self, walk: Walk, memory: Memory, *, avoid: Collection[str] = (), bold: bool = False
    ) -> None:
        self.walk = walk
        self.memory = memory
        self.avoid = avoid  # controls whose rehearsal brought no effect
        self._bold = bold
        self._frontier = Frontier()
        self._seen: set[object] = set()
        self._half_filled: set[object] = set()  # the states of forms that have been seen
        self.must_use: MustUse = {}
        self._moves = 0
        self._behind: list[View] = []  # what these showed is not to be gone back to
        self.committed = False  # the control that should write was used: no other way may be
        self.pages: list[str] = []
        self.notes: list[str] = []
        self.best_progress: set[str] = set()

    def run(self, *, forward_only: bool = False) -> Taken:
        """Returns the move that wrote."""
        walk = self.walk
        steps = walk.steps
        if not steps and walk.view.is_shut and not walk.fixed:
            walk.clear_interruption()
        asked = walk.trail[walk.fixed :] or walk.trail[-1:]
        self._behind = [taken.before for taken in asked] if forward_only else []
        self._expand(steps, 0)
        self._seen |= {(step.control.key, at) for at, step in enumerate(steps) if step.control}
        for kept in range(0 if forward_only else len(steps)):
            self._push(0.35 + 0.1 * (len(steps) - kept), steps[:kept], None)
        stared = False
        while not self._exhausted:
            if not stared and self._frontier.least_cost > 0.6:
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
        walk = self.walk
        self._frontier.stop_waiting(is_late=self._moves > walk.budget.moves - 5 or walk.is_late)
        return self._frontier.pop_near(walk.steps)

    def _revisit(self, steps: tuple[Step, ...], cost: float) -> None:
        self._expand(steps, cost)

    def _look_again(self) -> None:
        walk = self.walk
        before = walk.view.appearance
        if walk.look(STARE).appearance != before and not walk.tab.traffic.spoiled:
            self._expand(walk.steps, 0)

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
        if taken.writes or (proposal.decisive and was_done_by_a_link(taken, self.memory)):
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
        elif not leads_nowhere(taken) and len(node.steps) < _DEEPEST:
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
        clear_greeting(walk, self.memory)
        if walk.view.place not in self.pages:
            scroll_for_rows(walk)
        scene = Scene(walk.view, walk.trail, walk.progress, self.memory)
        bound = scene.progress.bound
        state = (walk.view.appearance, frozenset((n, b.kind == "input") for n, b in bound.items()))
        paid: frozenset[object] = frozenset(
            self.must_use.keys() & {taken.step.recalls for taken in walk.trail}
        )
        paid |= {step.control for step in steps[-1:] if step.why is Reason.IS_A_PART}
        situation = (state, scene.progress.armed, paid, len(walk.echoes))
        seen = self._half_filled if scene.progress.inputs else self._seen
        if situation in seen:
            return
        seen.add(situation)
        if walk.view.place not in self.pages:
            self.pages.append(walk.view.place)
            self.notes += ["a closed shadow root could not be read"] * walk.view.sealed
        self.best_progress = max(self.best_progress, set(bound), key=len)
        if scene.progress.inputs and scene.needed <= bound.keys():
            self._frontier.put_off_other_orders(steps, {c.form for c in scene.progress.inputs})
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
        self._frontier.push(cost, steps, proposal)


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
